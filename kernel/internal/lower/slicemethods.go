package lower

import (
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"

	"evalnb/kernel/internal/rt"
)

// This file recognises the usual methods for packages sort and container/heap.
// The slice s is the receiver, what that points to, or a field of either.
//
//	Len    return len(s)
//	Less   a comparison whose keys are s[i], or fields of it
//	Swap   s[i], s[j] = s[j], s[i]

// describeMethod tells the run-time if the function is one of them, or passes a call on to one.
func (f *function) describeMethod() {
	if f.source.Signature.Recv() == nil {
		return
	}
	if isWrapper(f.source) {
		f.out.OnValue = f.methodOnValue()
		return
	}
	switch name, params := f.source.Object().Name(), len(f.source.Params); {
	case name == "Len" && params == 1:
		f.out.SliceMethod = f.lenMethod()
	case name == "Less" && params == 3 && f.source.Signature.Results().Len() == 1:
		f.out.SliceMethod = f.lessMethod()
	case name == "Swap" && params == 3:
		f.out.SliceMethod = f.swapMethod()
	}
}

// methodOnValue returns the slot of T.M for the wrapper (*T).M, which alone checks for nil.
func (f *function) methodOnValue() *rt.Slot {
	var calls []*ssa.Call
	for _, in := range f.bodyInstructions() {
		if call, ok := in.(*ssa.Call); ok {
			calls = append(calls, call)
		}
	}
	if len(calls) != 2 || calledName(calls[0]) != "ssa:wrapnilchk" {
		return nil
	}
	if method := calls[1].Call.StaticCallee(); method != nil && method.Object().Pkg() == f.unit.Package {
		return f.slot(method)
	}
	return nil
}

// A location is in a method's receiver, or in an element of a slice there.
type location struct {
	offset   uintptr
	element  *ssa.IndexAddr // nil in the receiver itself
	slice    uintptr        // the offset of that element's slice
	indirect bool           // it is in what the element points to
}

// locate returns where a value was read from.
func (f *function) locate(v ssa.Value) (at location, ok bool) {
	switch v := v.(type) {
	case *ssa.Parameter:
		return at, v == f.source.Params[0]
	case *ssa.Field:
		at, ok = f.locate(v.X)
		at.offset += f.field(v.X.Type(), v.Field).Offset
	case *ssa.UnOp:
		at, ok = f.locateAddress(v.X)
		ok = ok && v.Op == token.MUL
	}
	return at, ok
}

// locateAddress returns where an address points, or where the local that it points into was copied from.
func (f *function) locateAddress(address ssa.Value) (at location, ok bool) {
	switch address := address.(type) {
	case *ssa.Parameter:
		return at, address == f.source.Params[0]
	case *ssa.Alloc:
		return f.locate(f.soleValue(address))
	case *ssa.FieldAddr:
		at, ok = f.locateAddress(address.X)
		at.offset += f.field(pointee(address.X), address.Field).Offset
	case *ssa.IndexAddr:
		slice, found := f.locate(address.X)
		position, _ := address.Index.(*ssa.Parameter)
		at = location{element: address, slice: slice.offset}
		ok = found && slice.element == nil && isFoldable(address) && slices.Index(f.source.Params, position) > 0
	case *ssa.UnOp:
		if element, isElement := address.X.(*ssa.IndexAddr); isElement {
			at, ok = f.locateAddress(element)
			at.indirect = true
		}
	}
	return at, ok
}

// locateAll returns the places in elements that the instructions reach.
// It fails unless all only find or read parts of the receiver, and of one slice's elements.
func (f *function) locateAll(instructions []ssa.Instruction) (inElements []location, ok bool) {
	for _, instruction := range instructions {
		var at location
		switch in := instruction.(type) {
		case *ssa.Store:
			_, isLocal := in.Addr.(*ssa.Alloc)
			ok = isLocal // and so is located as well
		case *ssa.Alloc, *ssa.FieldAddr, *ssa.IndexAddr:
			at, ok = f.locateAddress(in.(ssa.Value))
		case *ssa.Field, *ssa.UnOp:
			at, ok = f.locate(in.(ssa.Value))
		default:
			ok = false
		}
		if at.element != nil {
			inElements = append(inElements, at)
			ok = ok && at.slice == inElements[0].slice
		}
		if !ok {
			return nil, false
		}
	}
	return inElements, true
}

// soleReturn returns the end of a body that has no branches, or nil.
func (f *function) soleReturn() *ssa.Return {
	blocks := f.layOut()
	if len(blocks) > 2 || len(blocks) == 2 && f.prologue == nil {
		return nil
	}
	last := blocks[len(blocks)-1].Instrs
	exit, _ := last[len(last)-1].(*ssa.Return)
	return exit
}

func (f *function) lenMethod() *rt.SliceMethod {
	exit := f.soleReturn()
	if exit == nil || len(exit.Results) != 1 {
		return nil
	}
	length, ok := exit.Results[0].(*ssa.Call)
	if !ok || calledName(length) != "len" {
		return nil
	}
	others := slices.DeleteFunc(f.bodyInstructions(), func(in ssa.Instruction) bool { return in == ssa.Instruction(length) })
	_, onlyReads := f.locateAll(others)
	_, isSlice := length.Call.Args[0].Type().Underlying().(*types.Slice)
	slice, found := f.locate(length.Call.Args[0])
	if !onlyReads || !isSlice || !found {
		return nil
	}
	return rt.LenMethod(slice.offset)
}

func (f *function) lessMethod() *rt.SliceMethod {
	c := f.asComparison(true)
	if c == nil {
		return nil
	}
	reads := slices.DeleteFunc(f.bodyInstructions(), func(in ssa.Instruction) bool { return !c.reads[in] })
	places, ok := f.locateAll(reads)
	if !ok || len(places) == 0 {
		return nil
	}
	decision := c.decision(func(key ssa.Value) uintptr {
		at, _ := f.locate(key)
		return at.offset
	})
	if decision == nil {
		return nil
	}
	return rt.LessMethod(places[0].slice, f.typeOf(pointee(places[0].element)), decision)
}

func (f *function) swapMethod() *rt.SliceMethod {
	var stores []*ssa.Store
	var others []ssa.Instruction
	for _, in := range f.bodyInstructions() {
		store, isStore := in.(*ssa.Store)
		_, isAddress := in.(*ssa.IndexAddr)
		switch {
		case isStore && !isFixed(store.Addr):
			stores = append(stores, store)
		case len(stores) > 0 && !isAddress: // It might read what has just been written.
			return nil
		default:
			others = append(others, in)
		}
	}
	places, ok := f.locateAll(others)
	isIndirect := func(at location) bool { return at.indirect }
	if !ok || f.soleReturn() == nil || len(stores) != 2 || slices.ContainsFunc(places, isIndirect) {
		return nil
	}
	to, from := movedElement(stores[0])
	backTo, backFrom := movedElement(stores[1])
	if to == from || to != backFrom || from != backTo {
		return nil
	}
	return rt.SwapMethod(places[0].slice, f.typeOf(pointee(places[0].element)))
}

// movedElement returns i and j for s[i] = s[j], and nil for any other store.
func movedElement(store *ssa.Store) (to, from ssa.Value) {
	target, toElement := store.Addr.(*ssa.IndexAddr)
	load, isLoad := store.Val.(*ssa.UnOp)
	if !toElement || !isLoad {
		return nil, nil
	}
	source, fromElement := load.X.(*ssa.IndexAddr)
	if !fromElement {
		return nil, nil
	}
	return target.Index, source.Index
}
