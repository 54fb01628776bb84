package lower

import (
	"go/token"
	"go/types"
	"reflect"
	"slices"

	"golang.org/x/tools/go/ssa"

	"evalnb/kernel/internal/rt"
)

// For docs[i].Score, go/ssa has three instructions: the element's address, the
// field's address, and a load. This file makes them one operation on an rt.Place.

// foldAddresses finds the addresses that only the next operation uses, and moves them next to it.
// Only arithmetic is passed, so a panic still comes at the same moment.
func (f *function) foldAddresses(block []ssa.Instruction) {
	for i := len(block) - 2; i >= 0; i-- {
		address, ok := block[i].(ssa.Value)
		if !ok || !isFoldable(address) {
			continue
		}
		next := i + 1
		for isArithmetic(block[next]) {
			next++
		}
		if users := *address.Referrers(); len(users) == 1 && users[0] == block[next] && follows(users[0], address) {
			moved := block[i]
			copy(block[i:], block[i+1:next])
			block[next-1] = moved
			f.folded[address] = true
		}
	}
	for i, in := range block {
		if load, ok := in.(*ssa.UnOp); ok && isOnlyIndexed(load, block[i+1:]) {
			f.folded[load] = true
		}
	}
}

// isOnlyIndexed recognises the load of a cell's or a captured variable for one index
// expression, with nothing between them that writes. The index can read the variable itself.
func isOnlyIndexed(load *ssa.UnOp, rest []ssa.Instruction) bool {
	switch load.X.(type) {
	case *ssa.Global, *ssa.FreeVar:
	default:
		return false
	}
	users := *load.Referrers()
	if load.Op != token.MUL || len(users) != 1 {
		return false
	}
	if element, ok := users[0].(*ssa.IndexAddr); !ok || element.X != ssa.Value(load) || !isFoldable(element) {
		return false
	}
	for _, in := range rest {
		if in == users[0] {
			return true
		}
		if !canWait(in) { // What can wait only reads.
			return false
		}
	}
	return false
}

func isFoldable(v ssa.Value) bool {
	switch v := v.(type) {
	case *ssa.FieldAddr:
		return true
	case *ssa.IndexAddr:
		_, inSlice := v.X.Type().Underlying().(*types.Slice)
		return inSlice
	}
	return false
}

// follows reports whether an instruction goes to the address, as opposed to keeping it or passing it on.
func follows(user ssa.Instruction, address ssa.Value) bool {
	switch user := user.(type) {
	case *ssa.FieldAddr:
		return true
	case *ssa.UnOp:
		return user.Op == token.MUL
	case *ssa.Store:
		return user.Val != address && !isBlankField(address)
	}
	return false
}

// isBlankField reports whether an address is in a field named _, which stays zero.
func isBlankField(address ssa.Value) bool {
	switch address := address.(type) {
	case *ssa.FieldAddr:
		field := pointee(address.X).Underlying().(*types.Struct).Field(address.Field)
		return field.Name() == "_" || isBlankField(address.X)
	case *ssa.IndexAddr:
		return isBlankField(address.X)
	}
	return false
}

// place returns what an address points to.
func (f *function) place(address ssa.Value) rt.Place {
	if f.folded[address] || isFixed(address) {
		return f.unfold(address)
	}
	return rt.Place{Kind: rt.AtPointer, Base: f.operand(address)}
}

// unfold describes the place of a variable, field or element in terms of the instruction's operands.
func (f *function) unfold(address ssa.Value) rt.Place {
	switch in := address.(type) {
	case *ssa.FieldAddr:
		if !isFixed(in) {
			f.moveTo(in) // Any panic is the address's.
		}
		place := f.place(in.X)
		place.Offset += f.field(pointee(in.X), in.Field).Offset
		return place
	case *ssa.IndexAddr:
		size := f.typeOf(pointee(in)).Size()
		if isFixed(in) {
			place := f.place(in.X)
			place.Offset += uintptr(in.Index.(*ssa.Const).Int64()) * size
			return place
		}
		f.moveTo(in)
		kind, base := rt.InSlice, in.X
		if f.folded[in.X] {
			kind, base = rt.InVariable, in.X.(*ssa.UnOp).X
		}
		return rt.Place{Kind: kind, Base: f.operand(base), Index: f.integer(in.Index), Size: size}
	}
	return rt.Place{Kind: rt.InRegister, Base: f.local(address.(*ssa.Alloc))}
}

// addressOf puts the address of a variable, field or element into a register, if anything needs it there.
func (f *function) addressOf(address ssa.Value) {
	needsRegister := func(user ssa.Instruction) bool {
		element, ok := user.(*ssa.IndexAddr)
		return !follows(user, address) && (!ok || !isFixed(element))
	}
	element, _ := address.(*ssa.IndexAddr)
	switch {
	case f.folded[address]:
	case isFixed(address):
		if slices.ContainsFunc(*address.Referrers(), needsRegister) {
			f.op(rt.Address(f.reg(address), f.unfold(address)))
		}
	case element != nil && f.typeOf(element.X.Type()).Kind() == reflect.Pointer:
		f.op(rt.ElementAddress(f.typeOf(element.X.Type()), f.reg(element), f.operand(element.X), f.integer(element.Index)))
	default:
		f.op(rt.Address(f.reg(address), f.unfold(address)))
	}
}

func (f *function) load(in *ssa.UnOp) {
	if f.folded[in] {
		return
	}
	if to, place := f.reg(in), f.place(in.X); !isRegister(in.X, place, to) {
		f.op(rt.Load(f.typeOf(in.Type()), to, place))
	}
}

func (f *function) store(in *ssa.Store) {
	if isBlankField(in.Addr) {
		return
	}
	if from, place := f.operand(in.Val), f.place(in.Addr); !isRegister(in.Addr, place, from) {
		f.op(rt.Store(f.typeOf(pointee(in.Addr)), place, from))
	}
}

// isRegister reports whether the address is that of a whole variable which lives in r.
func isRegister(address ssa.Value, place rt.Place, r rt.Reg) bool {
	_, whole := address.(*ssa.Alloc)
	return whole && place.Kind == rt.InRegister && place.Base == r
}
