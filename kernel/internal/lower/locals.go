package lower

import (
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"

	"evalnb/kernel/internal/rt"
)

// Package go/ssa keeps a struct or array variable in memory. One whose address
// the code never takes is a local: it dies with its call, and lives in a register.

func isLocal(variable *ssa.Alloc) bool { return !variable.Heap || isArgumentArray(variable) }

// isArgumentArray recognises the array for a and b in append(s, a, b) or cmp.Or(a, b), which nothing keeps.
func isArgumentArray(array *ssa.Alloc) bool {
	slice := soleSlice(array, "varargs")
	if slice == nil || len(*slice.Referrers()) != 1 {
		return false
	}
	call, ok := (*slice.Referrers())[0].(*ssa.Call)
	if !ok {
		return false
	}
	_, isBuiltin := call.Call.Value.(*ssa.Builtin)
	callee, isFunction := call.Call.Value.(*ssa.Function)
	return isBuiltin || isFunction && shortcutFor(callee) != nil
}

// isFixed reports whether an address is at a constant offset in a local.
func isFixed(address ssa.Value) bool {
	switch address := address.(type) {
	case *ssa.Alloc:
		return isLocal(address)
	case *ssa.FieldAddr:
		return isFixed(address.X)
	case *ssa.IndexAddr:
		index, isConstant := address.Index.(*ssa.Const)
		if !isConstant || !isFixed(address.X) {
			return false
		}
		// In generic code a constant index may be out of range.
		return uint64(index.Int64()) < uint64(pointee(address.X).Underlying().(*types.Array).Len())
	}
	return false
}

// local returns the register in which a local lives.
func (f *function) local(variable *ssa.Alloc) rt.Reg {
	r, ok := f.storage[variable]
	if !ok {
		r = f.newReg(f.typeOf(pointee(variable)))
		f.storage[variable] = r
	}
	return r
}

func (f *function) allocate(in *ssa.Alloc) {
	t := f.typeOf(pointee(in))
	switch {
	case isMade(in), isArgumentArray(in):
	case !isLocal(in):
		f.op(rt.Allocate(f.storable(t), f.reg(in)))
	default:
		if !f.filled[in] {
			f.op(rt.Zero(t, f.local(in)))
		}
		f.addressOf(in)
	}
}

// shareRegisters spares copies in one block, by making a value where it is wanted:
// in the register of a result, or of a local.
func (f *function) shareRegisters(block []ssa.Instruction) {
	used := map[ssa.Value]bool{}
	for i, instruction := range block {
		switch in := instruction.(type) {
		case *ssa.Store:
			if variable, ok := in.Addr.(*ssa.Alloc); ok && isLocal(variable) {
				// A function that recovers may return a result before it is first set.
				first := variable.Block() == in.Block() && !used[variable] && f.source.Recover == nil
				f.filled[variable] = f.filled[variable] || first
				f.shareStored(in, block[max(i-1, 0)], first)
			}
		case *ssa.UnOp:
			if variable, ok := in.X.(*ssa.Alloc); ok && isLocal(variable) && isReadAtOnce(in, block[i+1:]) {
				f.assignRegister(in, f.local(variable))
			}
		case *ssa.Return:
			for j, result := range in.Results {
				if definition, ok := result.(ssa.Instruction); ok && definition.Block() == in.Block() {
					f.assignRegister(result, f.returned[j])
				}
			}
		}
		for _, operand := range instruction.Operands(nil) {
			used[*operand] = true
		}
	}
}

// shareStored gives a local the register of a value that serves only to be stored in it: a
// parameter that is its first value, or what the previous instruction loads.
func (f *function) shareStored(store *ssa.Store, previous ssa.Instruction, first bool) {
	if users := store.Val.Referrers(); users == nil || len(*users) != 1 {
		return
	}
	variable := store.Addr.(*ssa.Alloc)
	switch value := store.Val.(type) {
	case *ssa.Parameter:
		inEntry := store.Block().Index == 0 // Any other block may run again.
		if first && inEntry {
			f.storage[variable] = f.reg(value)
		}
	case *ssa.UnOp:
		if value.Op == token.MUL && previous == ssa.Instruction(value) {
			f.assignRegister(value, f.local(variable))
		}
	}
}

// isReadAtOnce reports whether the copy of a local is only an argument or a
// stored value, with nothing before that which could change a local.
func isReadAtOnce(load *ssa.UnOp, rest []ssa.Instruction) bool {
	users := *load.Referrers()
	if len(users) != 1 {
		return false
	}
	switch users[0].(type) {
	case *ssa.Call, *ssa.Store, *ssa.Lookup, *ssa.MapUpdate:
	default:
		return false
	}
	user := slices.Index(rest, users[0])
	return user >= 0 && !slices.ContainsFunc(rest[:user], func(in ssa.Instruction) bool {
		switch in.(type) {
		case *ssa.Store, *ssa.Alloc:
			return true
		}
		return false
	})
}

// assignRegister gives v the register r, unless v has one already.
func (f *function) assignRegister(v ssa.Value, r rt.Reg) {
	_, assigned := f.regs[v]
	_, isPart := v.(*ssa.Extract)
	if !assigned && !isPart && f.merged[v] == nil && f.typeOf(v.Type()) == f.regType(r) {
		f.regs[v] = r
	}
}
