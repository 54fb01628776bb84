package rt

import (
	"reflect"
	"unsafe"

	"evalnb/kernel/internal/rt/forge"
)

// A class is a layout that is copied without the help of Go's run-time.
type class uint8

const (
	otherClass class = iota
	byteClass
	halfWordClass
	wordClass
	pointerClass
	stringClass
	sliceClass
)

// A shape is what it takes to allocate, copy and clear the values of a type.
type shape struct {
	descriptor unsafe.Pointer
	class      class
}

func shapeOf(t reflect.Type) shape {
	s := shape{descriptor: forge.Descriptor(t)}
	switch {
	case forge.IsDirect(t):
		s.class = pointerClass
	case t.Kind() == reflect.String:
		s.class = stringClass
	case t.Kind() == reflect.Slice:
		s.class = sliceClass
	case t.Size() == 1:
		s.class = byteClass
	case t.Size() == 4 && t.Align() == 4:
		s.class = halfWordClass
	case t.Size() == 8 && t.Align() == 8 && !forge.HasPointers(t):
		s.class = wordClass
	}
	return s
}

// copy is short enough to be inlined.
func (s *shape) copy(to, from unsafe.Pointer) {
	if s.class == wordClass {
		*(*uint64)(to) = *(*uint64)(from)
	} else {
		s.copyOther(to, from)
	}
}

func (s *shape) copyOther(to, from unsafe.Pointer) {
	switch s.class {
	case halfWordClass:
		*(*uint32)(to) = *(*uint32)(from)
	case pointerClass:
		*(*unsafe.Pointer)(to) = *(*unsafe.Pointer)(from)
	case stringClass:
		*(*string)(to) = *(*string)(from)
	case sliceClass:
		*(*slice)(to) = *(*slice)(from)
	case byteClass:
		*(*byte)(to) = *(*byte)(from)
	default:
		forge.Copy(s.descriptor, to, from)
	}
}

var zeros slice

func (s *shape) zero(p unsafe.Pointer) {
	if s.class == otherClass {
		forge.Zero(s.descriptor, p)
	} else {
		s.copy(p, unsafe.Pointer(&zeros))
	}
}

func (s *shape) new() unsafe.Pointer { return forge.New(s.descriptor) }

func (s *shape) clone(from unsafe.Pointer) unsafe.Pointer {
	p := s.new()
	s.copy(p, from)
	return p
}

// nowhere is never set. Following it raises Go's own nil dereference.
var nowhere *unsafe.Pointer

// pointer returns the pointer in a register, and panics if it is nil.
func (f *Frame) pointer(r Reg) unsafe.Pointer {
	p := *(*unsafe.Pointer)(f.regs[r])
	if p == nil {
		return *nowhere
	}
	return p
}

// Allocate is to = new(t).
func Allocate(t reflect.Type, to Reg) Op {
	s, bytes := shapeOf(t), float64(t.Size())
	return func(f *Frame) {
		requireRoom(bytes)
		*reg[unsafe.Pointer](f, to) = s.new()
	}
}

// Zero gives a register the zero value.
func Zero(t reflect.Type, to Reg) Op {
	s := shapeOf(t)
	return func(f *Frame) { s.zero(f.regs[to]) }
}

// CheckReceiver panics if a method of T is called through a nil *T.
func CheckReceiver(pointer Reg, message string) Op {
	return func(f *Frame) {
		if *reg[unsafe.Pointer](f, pointer) == nil {
			panic(runtimeError(message))
		}
	}
}

// IsNil is to = (x == nil) == want. All that can be nil shows it in its first word.
func IsNil(to, x Reg, want bool) Op {
	return func(f *Frame) { *reg[bool](f, to) = (*reg[unsafe.Pointer](f, x) == nil) == want }
}

// Equal is to = (x == y) == want, for a type that is not an interface.
func Equal(t reflect.Type, to, x, y Reg, want bool) Op {
	equal := forge.Equality(t)
	return func(f *Frame) { *reg[bool](f, to) = equal(f.regs[x], f.regs[y]) == want }
}
