package lower

import (
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"

	"evalnb/kernel/internal/rt"
)

// This file tells which code has no effect, so that a sort may run it less often than Go would.

// bodyInstructions lists the function's instructions, each after its operands, without prologue and jumps.
func (f *function) bodyInstructions() (all []ssa.Instruction) {
	for _, b := range f.source.DomPreorder() {
		if block := f.instructions[b.Index]; !f.isSkipped(b) {
			all = append(all, block[:len(block)-1]...)
		}
	}
	return all
}

// users lists the instructions of the function's body that use a value.
func (f *function) users(v ssa.Value) []ssa.Instruction {
	isSkipped := func(user ssa.Instruction) bool { return f.isSkipped(user.Block()) }
	return slices.DeleteFunc(slices.Clone(*v.Referrers()), isSkipped)
}

// buildsArguments recognises the steps that make the arguments of cmp.Or a slice.
func buildsArguments(in ssa.Instruction) bool {
	var address ssa.Value
	switch in := in.(type) {
	case *ssa.Store:
		address = in.Addr
	case *ssa.Slice:
		address = in.X
	case ssa.Value:
		address = in
	}
	array, ok := root(address).(*ssa.Alloc)
	return ok && isArgumentArray(array)
}

// isPure reports whether an instruction changes nothing, and gives the same result wherever the elements lie.
func (f *function) isPure(instruction ssa.Instruction) bool {
	switch in := instruction.(type) {
	case *ssa.Phi, *ssa.BinOp, *ssa.Field, *ssa.Index, *ssa.Lookup, *ssa.Extract, *ssa.ChangeType:
		return true
	case *ssa.UnOp:
		return in.Op != token.ARROW
	case *ssa.Convert:
		return hasInfo(in.X.Type(), types.IsOrdered) && hasInfo(in.Type(), types.IsOrdered)
	case *ssa.Slice:
		return hasInfo(in.Type(), types.IsString)
	case *ssa.FieldAddr, *ssa.IndexAddr:
		return f.isOnlyFollowed(in.(ssa.Value))
	case *ssa.Alloc:
		return f.soleValue(in) != nil && f.isOnlyFollowed(in)
	case *ssa.Store:
		variable, ok := in.Addr.(*ssa.Alloc)
		return ok && f.soleValue(variable) != nil
	case *ssa.Call:
		return isPureCall(in) || comparesKeys(in) || f.mayCallFormula(in)
	}
	return false
}

// isOnlyFollowed reports whether nothing takes an address for a value, as to compare it.
func (f *function) isOnlyFollowed(address ssa.Value) bool {
	return !slices.ContainsFunc(f.users(address), func(user ssa.Instruction) bool {
		_, indexes := user.(*ssa.IndexAddr)
		return !indexes && !follows(user, address) && !f.mayCallFormula(user)
	})
}

// soleValue returns the value of a local that is set once, before any other use. Else it is nil.
func (f *function) soleValue(variable *ssa.Alloc) ssa.Value {
	users := f.users(variable)
	setsIt := func(in ssa.Instruction) bool {
		store, ok := in.(*ssa.Store)
		return ok && store.Addr == ssa.Value(variable)
	}
	block := variable.Block().Instrs
	first := slices.IndexFunc(block, func(in ssa.Instruction) bool { return slices.Contains(users, in) })
	if variable.Heap || first < 0 || !setsIt(block[first]) {
		return nil
	}
	if slices.ContainsFunc(users, func(in ssa.Instruction) bool { return setsIt(in) && in != block[first] }) {
		return nil
	}
	return block[first].(*ssa.Store).Val
}

// calledName is the name of the built-in function that is called, or the full name of a declared one.
func calledName(call *ssa.Call) string {
	switch callee := call.Call.Value.(type) {
	case *ssa.Builtin:
		return callee.Name()
	case *ssa.Function:
		return fullName(callee)
	}
	return ""
}

// isPureCall recognises functions whose results depend only on numbers, strings and lengths.
func isPureCall(call *ssa.Call) bool {
	switch calledName(call) {
	case "len", "min", "max",
		"math.Abs", "math.Ceil", "math.Exp", "math.Floor", "math.Hypot", "math.IsInf", "math.IsNaN", "math.Log",
		"math.Log10", "math.Log1p", "math.Log2", "math.Max", "math.Min", "math.Pow", "math.Round", "math.Sqrt",
		"strconv.Atoi", "strconv.Itoa", "strconv.ParseFloat", "strconv.ParseInt",
		"strings.Contains", "strings.Count", "strings.Cut", "strings.CutPrefix", "strings.CutSuffix",
		"strings.HasPrefix", "strings.HasSuffix", "strings.Index", "strings.LastIndex", "strings.ToLower",
		"strings.ToUpper", "strings.Trim", "strings.TrimLeft", "strings.TrimPrefix", "strings.TrimRight",
		"strings.TrimSpace", "strings.TrimSuffix", "unicode/utf8.RuneCountInString":
		return true
	}
	return false
}

func comparesKeys(call *ssa.Call) bool {
	switch calledName(call) {
	case "generic.CmpCompare", "generic.CmpLess", "strings.Compare":
		return true
	case "generic.CmpOr":
		return hasInfo(call.Type(), types.IsInteger|types.IsBoolean)
	}
	return false
}

// mayCallFormula recognises the calls of which only the run-time knows whether they have an effect.
func (f *function) mayCallFormula(in ssa.Instruction) bool {
	return f.cellCallee(in) != nil || calledValue(in) != nil
}

// calledValue returns the func value that an instruction calls, or nil.
func calledValue(in ssa.Instruction) ssa.Value {
	call, ok := in.(*ssa.Call)
	if !ok || call.Call.IsInvoke() {
		return nil
	}
	switch call.Call.Value.(type) {
	case *ssa.Function, *ssa.Builtin:
		return nil
	}
	return call.Call.Value
}

// cellCallee returns the cell's function that an instruction calls by name, or nil. A later cell may redefine it.
func (f *function) cellCallee(in ssa.Instruction) *ssa.Function {
	call, ok := in.(*ssa.Call)
	if !ok {
		return nil
	}
	callee, ok := call.Call.Value.(*ssa.Function)
	if !ok || callee.Object() == nil || callee.Object().Pkg() != f.unit.Package || !f.isRedefinable(callee) {
		return nil
	}
	return callee
}

// formula describes the function if it is an rt.Formula, and is nil otherwise. A formula calls no other function of a cell.
func (f *function) formula() *rt.Formula {
	for _, param := range f.source.Params {
		if isPointer(param) && !f.isOnlyFollowed(param) {
			return nil
		}
	}
	formula := new(rt.Formula)
	for _, in := range f.bodyInstructions() {
		load, isUnary := in.(*ssa.UnOp)
		if !f.isPure(in) || f.mayCallFormula(in) || isUnary && load.Op == token.MUL && !isAtHand(load.X) {
			return nil
		}
		if element, ok := in.(*ssa.IndexAddr); ok {
			formula.Elements = append(formula.Elements, f.typeOf(pointee(element)))
		}
	}
	if mayLoopForever(f.source) {
		return nil
	}
	return formula
}

// mayLoopForever searches in depth for a jump to a block on the way there, other than in a range over a slice or a number.
func mayLoopForever(fn *ssa.Function) bool {
	entered, left := make([]bool, len(fn.Blocks)), make([]bool, len(fn.Blocks))
	var search func(*ssa.BasicBlock) bool
	search = func(b *ssa.BasicBlock) bool {
		if entered[b.Index] {
			return !left[b.Index] && b.Comment != "rangeindex.loop" && b.Comment != "rangeint.body"
		}
		entered[b.Index] = true
		found := slices.ContainsFunc(b.Succs, search)
		left[b.Index] = true
		return found
	}
	return search(fn.Blocks[0])
}

func isPointer(v ssa.Value) bool {
	_, ok := v.Type().Underlying().(*types.Pointer)
	return ok
}

// isAtHand reports whether an address lies in a local, in what a parameter points to,
// in a variable that no slice can hold, or in an element of a slice.
func isAtHand(address ssa.Value) bool {
	switch address := address.(type) {
	case *ssa.Alloc, *ssa.Parameter:
		return true
	case *ssa.FieldAddr:
		return isAtHand(address.X)
	case *ssa.IndexAddr:
		return !isPointer(address.X) || isAtHand(address.X)
	case *ssa.Global, *ssa.FreeVar:
		switch pointee(address).Underlying().(type) {
		case *types.Struct, *types.Array:
			return false
		}
		return true
	}
	return false
}
