package forge

import (
	"reflect"
	"unsafe"
)

// An Interface is the two words of an interface value. Type is a descriptor if
// the interface has no methods, and a *Table if it has.
type Interface struct{ Type, Data unsafe.Pointer }

// A Slice is the three words of any slice.
type Slice struct {
	Data     unsafe.Pointer
	Len, Cap int
}

// A String is the two words of a string.
type String struct {
	Data unsafe.Pointer
	Len  int
}

// A Table holds the code of a concrete type for the methods of an interface.
type Table struct {
	Interface, Concrete unsafe.Pointer
	_                   uint32
	first               uintptr
}

// Method returns a func value for the i-th method. It takes the interface's
// Data before the method's own parameters.
func (t *Table) Method(i int) unsafe.Pointer {
	entry := unsafe.Add(unsafe.Pointer(&t.first), uintptr(i)*word)
	if stub, ok := stubAt(*(*uintptr)(entry)); ok {
		return stub.target()
	}
	return entry
}

// Descriptor returns the address of t's descriptor.
func Descriptor(t reflect.Type) unsafe.Pointer { return unsafe.Pointer(headerOf(t)) }

// TypeAt is the inverse of Descriptor.
func TypeAt(descriptor unsafe.Pointer) reflect.Type {
	return reflect.TypeOf(*(*any)(unsafe.Pointer(&Interface{Type: descriptor})))
}

// IsDirect reports whether an interface holds a value of type t itself, and not its address.
func IsDirect(t reflect.Type) bool { return headerOf(t).flags&flagDirect != 0 }

// HasPointers reports whether a value of type t can keep memory alive.
func HasPointers(t reflect.Type) bool { return headerOf(t).pointerBytes != 0 }

// PointerWords lists the offsets of the pointers in a value of type t. It gives up on an array
// of several, and on a struct of another package than main, whose other fields may vouch for them.
func PointerWords(t reflect.Type) (offsets []uintptr, listed bool) {
	if !HasPointers(t) {
		return nil, true
	}
	switch t.Kind() {
	case reflect.Interface:
		return []uintptr{0, word}, true
	case reflect.Array:
		if t.Len() > 1 {
			return nil, false
		}
		return PointerWords(t.Elem())
	case reflect.Struct:
		if t.PkgPath() != "" && t.PkgPath() != "main" {
			return nil, false
		}
		for field := range t.Fields() {
			inner, listed := PointerWords(field.Type)
			if !listed {
				return nil, false
			}
			for _, offset := range inner {
				offsets = append(offsets, field.Offset+offset)
			}
		}
		return offsets, true
	}
	return []uintptr{0}, true
}

// Equality returns the == of a comparable type, on addresses.
func Equality(t reflect.Type) func(a, b unsafe.Pointer) bool { return headerOf(t).equal }

type value struct {
	typ     *header
	pointer unsafe.Pointer
	flags   uintptr
}

// At is reflect.NewAt(t, p).Elem() without the search for the pointer type.
func At(t reflect.Type, p unsafe.Pointer) reflect.Value {
	const indirect, addressable = 1 << 7, 1 << 8
	h := headerOf(t)
	return *(*reflect.Value)(unsafe.Pointer(&value{h, p, uintptr(h.kind) | indirect | addressable}))
}

// New allocates a zero value of the type with that descriptor.
//
//go:linkname New reflect.unsafe_New
func New(descriptor unsafe.Pointer) unsafe.Pointer

// NewArray allocates n zero values of the type with that descriptor.
//
//go:linkname NewArray reflect.unsafe_NewArray
func NewArray(descriptor unsafe.Pointer, n int) unsafe.Pointer

// CopySlice is copy(to, from), for elements of the type with that descriptor.
//
//go:linkname CopySlice reflect.typedslicecopy
//go:noescape
func CopySlice(descriptor unsafe.Pointer, to, from Slice) int

// Copy assigns a value of the type with that descriptor.
//
//go:linkname Copy reflect.typedmemmove
//go:noescape
func Copy(descriptor, to, from unsafe.Pointer)

// Zero clears a value of the type with that descriptor.
//
//go:linkname Zero reflect.typedmemclr
//go:noescape
func Zero(descriptor, p unsafe.Pointer)
