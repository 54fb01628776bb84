package rt

import (
	"reflect"
	"unsafe"
)

// A Place is where a load or a store goes: a variable, or a field within it.
type Place struct {
	Kind        PlaceKind
	Base, Index Reg
	Size        uintptr // of an element
	Offset      uintptr // of the field
}

// A PlaceKind says how a Place's variable is found.
type PlaceKind uint8

// The kinds of place.
const (
	InRegister PlaceKind = iota // Base itself
	AtPointer                   // *Base, which panics for nil
	InSlice                     // Base[Index], which panics out of range
	InVariable                  // (*Base)[Index], for the address of a variable that holds a slice
)

func (f *Frame) inRegister(base Reg, offset uintptr) unsafe.Pointer {
	return unsafe.Add(f.regs[base], offset)
}

func (f *Frame) atPointer(base Reg, offset uintptr) unsafe.Pointer {
	return unsafe.Add(f.pointer(base), offset)
}

// element returns the address of a field in an element of the slice at an address.
func (f *Frame) element(address unsafe.Pointer, index Reg, size, offset uintptr) unsafe.Pointer {
	s, i := (*slice)(address), *(*int)(f.regs[index])
	_ = (*(*[]struct{})(address))[i] // fails with Go's own message
	return unsafe.Add(s.Data, uintptr(i)*size+offset)
}

func (p *Place) address(f *Frame) unsafe.Pointer {
	switch p.Kind {
	case InRegister:
		return f.inRegister(p.Base, p.Offset)
	case AtPointer:
		return f.atPointer(p.Base, p.Offset)
	case InSlice:
		return f.element(f.regs[p.Base], p.Index, p.Size, p.Offset)
	}
	return f.element(*reg[unsafe.Pointer](f, p.Base), p.Index, p.Size, p.Offset)
}

// Address is to = &place.
func Address(to Reg, place Place) Op {
	return func(f *Frame) { *reg[unsafe.Pointer](f, to) = place.address(f) }
}

// Move is to = from.
func Move(t reflect.Type, to, from Reg) Op { return Load(t, to, Place{Kind: InRegister, Base: from}) }

// Field is to = from.field.
func Field(field reflect.StructField, to, from Reg) Op {
	return Load(field.Type, to, Place{Kind: InRegister, Base: from, Offset: field.Offset})
}

// Load is to = place.
func Load(t reflect.Type, to Reg, place Place) Op {
	s := shapeOf(t)
	if typed, ok := typedAccess[s.class]; ok {
		return typed.load(to, place)
	}
	return func(f *Frame) { s.copy(f.regs[to], place.address(f)) }
}

// Store is place = from.
func Store(t reflect.Type, place Place, from Reg) Op {
	s := shapeOf(t)
	if typed, ok := typedAccess[s.class]; ok {
		return typed.store(place, from)
	}
	return func(f *Frame) { s.copy(place.address(f), f.regs[from]) }
}

// typedAccess has loads and stores that make no call, for the commonest layouts.
var typedAccess = map[class]struct {
	load  func(Reg, Place) Op
	store func(Place, Reg) Op
}{
	byteClass:     {load[byte], store[byte]},
	halfWordClass: {load[uint32], store[uint32]},
	wordClass:     {load[uint64], store[uint64]},
	pointerClass:  {load[unsafe.Pointer], store[unsafe.Pointer]},
	stringClass:   {load[string], store[string]},
	sliceClass:    {load[slice], store[slice]},
}

func load[T any](to Reg, p Place) Op {
	base, index, size, offset := p.Base, p.Index, p.Size, p.Offset
	switch p.Kind {
	case InRegister:
		return func(f *Frame) { *(*T)(f.regs[to]) = *(*T)(f.inRegister(base, offset)) }
	case AtPointer:
		return func(f *Frame) { *(*T)(f.regs[to]) = *(*T)(f.atPointer(base, offset)) }
	case InSlice:
		return func(f *Frame) { *(*T)(f.regs[to]) = *(*T)(f.element(f.regs[base], index, size, offset)) }
	}
	return func(f *Frame) {
		*(*T)(f.regs[to]) = *(*T)(f.element(*(*unsafe.Pointer)(f.regs[base]), index, size, offset))
	}
}

func store[T any](p Place, from Reg) Op {
	base, index, size, offset := p.Base, p.Index, p.Size, p.Offset
	switch p.Kind {
	case InRegister:
		return func(f *Frame) { *(*T)(f.inRegister(base, offset)) = *(*T)(f.regs[from]) }
	case AtPointer:
		return func(f *Frame) { *(*T)(f.atPointer(base, offset)) = *(*T)(f.regs[from]) }
	case InSlice:
		return func(f *Frame) { *(*T)(f.element(f.regs[base], index, size, offset)) = *(*T)(f.regs[from]) }
	}
	return func(f *Frame) {
		*(*T)(f.element(*(*unsafe.Pointer)(f.regs[base]), index, size, offset)) = *(*T)(f.regs[from])
	}
}
