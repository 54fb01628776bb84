package lower

import (
	"go/token"
	"go/types"
	"reflect"
	"slices"

	"golang.org/x/tools/go/ssa"

	"evalnb/kernel/internal/rt"
)

// instruction lowers any instruction but the last of a block.
func (f *function) instruction(instruction ssa.Instruction) {
	switch in := instruction.(type) {
	case *ssa.Phi, *ssa.Extract, *ssa.DebugRef:
		// A φ is set on the edges that lead to it, and a tuple's parts are registers already.
	case *ssa.BinOp:
		f.binary(in)
	case *ssa.UnOp:
		if in.Op == token.MUL {
			f.load(in)
		} else {
			f.unary(in)
		}
	case *ssa.Convert:
		f.convert(in)
	case *ssa.ChangeType:
		f.changeType(in, in.X)
	case *ssa.ChangeInterface:
		f.changeType(in, in.X)
	case *ssa.MakeInterface:
		iface, concrete := f.typeOf(in.Type()), f.typeOf(in.X.Type())
		if !concrete.Implements(iface) {
			f.refuse("a cell cannot use %s as %s, because it needs an unexported method of a compiled type", concrete, iface)
		}
		f.op(rt.MakeInterface(iface, concrete, f.reg(in), f.operand(in.X)))
	case *ssa.TypeAssert:
		value, ok := f.commaOK(in)
		f.op(rt.Assert(f.typeOf(in.AssertedType), f.typeOf(in.X.Type()), value, ok, f.operand(in.X)))
	case *ssa.SliceToArrayPointer:
		f.op(rt.ArrayPointer(f.typeOf(in.Type()).Elem().Len(), f.reg(in), f.operand(in.X)))

	case *ssa.Alloc:
		f.allocate(in)
	case *ssa.Store:
		f.store(in)
	case *ssa.Field:
		f.op(rt.Field(f.field(in.X.Type(), in.Field), f.reg(in), f.operand(in.X)))
	case *ssa.FieldAddr, *ssa.IndexAddr:
		f.addressOf(in.(ssa.Value))
	case *ssa.Index:
		f.op(rt.Element(f.typeOf(in.X.Type()), f.reg(in), f.operand(in.X), f.integer(in.Index)))
	case *ssa.Slice:
		f.slice(in)
	case *ssa.MakeSlice:
		f.op(rt.MakeSlice(f.typeOf(in.Type()), f.reg(in), f.integer(in.Len), f.integer(in.Cap)))

	case *ssa.MakeMap:
		f.op(rt.MakeMap(f.typeOf(in.Type()), f.reg(in), f.integer(in.Reserve)))
	case *ssa.Lookup:
		f.lookup(in)
	case *ssa.MapUpdate:
		f.update(in)
	case *ssa.Range:
		if t := f.typeOf(in.X.Type()); t.Kind() == reflect.Map {
			f.op(rt.RangeMap(f.reg(in), f.operand(in.X)))
		} else {
			f.op(rt.RangeString(f.reg(in), f.operand(in.X)))
		}
	case *ssa.Next:
		f.next(in)

	case *ssa.MakeChan:
		f.op(rt.MakeChannel(f.typeOf(in.Type()), f.reg(in), f.integer(in.Size)))
	case *ssa.Send:
		send := rt.Case{Type: f.typeOf(in.Chan.Type()), Send: true, Channel: f.operand(in.Chan), Value: f.operand(in.X)}
		f.op(rt.Select([]rt.Case{send}, true, rt.None, rt.None))
	case *ssa.Select:
		f.selection(in)

	case *ssa.MakeClosure:
		f.makeClosure(f.reg(in), in.Fn.(*ssa.Function), in.Bindings, escapes(in))
	case *ssa.Call:
		f.call(in)
	case *ssa.Go:
		f.op(rt.Go(f.dynamic(in.Common())))
	case *ssa.Defer:
		f.out.Defers = true
		f.op(rt.Defer(f.dynamic(in.Common()), f.operand(in.DeferStack)))
	case *ssa.RunDefers:
		f.op(rt.RunDefers)
	default:
		f.refuse("a cell cannot run this kind of operation (%T)", in)
	}
}

func pointee(v ssa.Value) types.Type { return v.Type().Underlying().(*types.Pointer).Elem() }

// isMade recognises the array that go/ssa slices for a make of constant capacity.
func isMade(v ssa.Value) bool { return soleSlice(v, "makeslice") != nil }

// soleSlice returns the slice of an array that go/ssa made for that purpose.
// A variable may have the same name, but is not sliced where it is declared.
func soleSlice(v ssa.Value, purpose string) *ssa.Slice {
	if array, ok := v.(*ssa.Alloc); ok && array.Comment == purpose {
		for _, user := range slices.Backward(*array.Referrers()) {
			if slice, ok := user.(*ssa.Slice); ok && (slice.Pos() == array.Pos() || !slice.Pos().IsValid()) {
				return slice
			}
		}
	}
	return nil
}

func (f *function) slice(in *ssa.Slice) {
	if array, ok := in.X.(*ssa.Alloc); ok && isArgumentArray(array) {
		f.regs[in] = f.local(array) // The operation takes the array itself.
		return
	}
	if isMade(in.X) {
		capacity := int(pointee(in.X).(*types.Array).Len())
		f.op(rt.MakeSlice(f.typeOf(in.Type()), f.reg(in), f.integer(in.High), f.constant(reflect.ValueOf(capacity))))
		return
	}
	f.op(rt.Slice(f.typeOf(in.X.Type()), f.reg(in), f.operand(in.X), f.integer(in.Low), f.integer(in.High), f.integer(in.Max)))
}

// next gives the key and value their own types, which go/ssa omits for one that is not used.
func (f *function) next(in *ssa.Next) {
	results, iterator := f.results(in), f.operand(in.Iter)
	retype := func(key, value reflect.Type) {
		f.out.Registers[results[1]].Type, f.out.Registers[results[2]].Type = key, value
	}
	if in.IsString {
		retype(intType, reflect.TypeFor[rune]())
		f.op(rt.NextRune(iterator, results[0], results[1], results[2]))
		return
	}
	t := f.typeOf(in.Iter.(*ssa.Range).X.Type())
	retype(t.Key(), t.Elem())
	wanted := []rt.Reg{results[0], rt.None, rt.None}
	for _, user := range *in.Referrers() {
		if part := user.(*ssa.Extract); len(*part.Referrers()) > 0 {
			wanted[part.Index] = results[part.Index]
		}
	}
	f.op(rt.NextEntry(t, iterator, wanted[0], wanted[1], wanted[2]))
}

func (f *function) selection(in *ssa.Select) {
	results := f.results(in)
	received := results[2:]
	var cases []rt.Case
	for _, state := range in.States {
		c := rt.Case{Type: f.typeOf(state.Chan.Type()), Send: state.Dir == types.SendOnly, Channel: f.operand(state.Chan)}
		if c.Send {
			c.Value = f.operand(state.Send)
		} else {
			c.Value, received = received[0], received[1:]
		}
		cases = append(cases, c)
	}
	f.op(rt.Select(cases, in.Blocking, results[0], results[1]))
}
