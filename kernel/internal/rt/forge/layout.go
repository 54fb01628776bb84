// Package forge makes what package reflect cannot: named types, recursive
// types, interface types and methods. Its types are ordinary Go types to all
// compiled code, so fmt, encoding/json, sort and errors treat a cell's values
// exactly as they treat a program's.
//
// It is the only package that knows how the Go run-time lays out type
// descriptors, values, maps and stacks. Check compares all of that knowledge
// with the running binary.
// Like those of reflect, its types are never freed.
package forge

import (
	"encoding/binary"
	"go/token"
	"reflect"
	"unsafe"
)

// header begins every type descriptor.
type header struct {
	size, pointerBytes uintptr
	hash               uint32
	flags              uint8
	align, fieldAlign  uint8
	kind               uint8
	equal              func(a, b unsafe.Pointer) bool
	pointerMask        *byte
	text, pointerTo    int32
}

const (
	flagMethods   = 1 << 0 // a methodTable follows the descriptor
	flagExtraStar = 1 << 1
	flagNamed     = 1 << 2
	flagDirect    = 1 << 5 // an interface holds the value itself, not its address
)

type methodTable struct {
	pkgPath         int32
	count, exported uint16
	offset, _       uint32
}

type methodEntry struct{ name, signature, viaInterface, direct int32 }

type pointerDescriptor struct {
	header
	elem *header
}

type structDescriptor struct {
	header
	pkgPath *byte
	fields  []fieldEntry
}

type fieldEntry struct {
	name *byte
	typ  *header
	_    uintptr // the offset
}

type interfaceDescriptor struct {
	header
	pkgPath *byte
	methods []interfaceEntry
}

type interfaceEntry struct{ name, signature int32 }

const word = unsafe.Sizeof(uintptr(0))

// descriptorSize is the size of a descriptor up to its method table.
func descriptorSize(kind reflect.Kind) uintptr {
	return unsafe.Sizeof(header{}) + bodySizes[kind]
}

// bodySizes has, for each kind, the size of what lies between a descriptor's
// header and its method table. It differs between releases, so Check measures it.
var bodySizes [reflect.UnsafePointer + 1]uintptr

func headerOf(t reflect.Type) *header {
	return (*header)((*Interface)(unsafe.Pointer(&t)).Data)
}

func (h *header) reflect() reflect.Type { return TypeAt(unsafe.Pointer(h)) }

func (h *header) methodTable() *methodTable {
	return (*methodTable)(unsafe.Add(unsafe.Pointer(h), descriptorSize(reflect.Kind(h.kind))))
}

// register gives a pointer the number by which descriptors refer to it, and keeps it alive.
//
//go:linkname register reflect.addReflectOff
func register(unsafe.Pointer) int32

const (
	nameExported = 1 << iota
	nameTagged
	nameQualified
	nameEmbedded
)

// encodeName writes flags, then text and tag with their lengths, then the
// number of the package's path.
func encodeName(flags byte, text, tag, pkgPath string) *byte {
	b := append(binary.AppendUvarint([]byte{flags}, uint64(len(text))), text...)
	if tag != "" {
		b[0] |= nameTagged
		b = append(binary.AppendUvarint(b, uint64(len(tag))), tag...)
	}
	if pkgPath != "" {
		b[0] |= nameQualified
		b = binary.NativeEndian.AppendUint32(b, uint32(registerText(pkgPath)))
	}
	return &b[0]
}

func registerText(text string) int32 {
	return register(unsafe.Pointer(encodeName(0, text, "", "")))
}

func registerMethodName(m Method) int32 {
	if token.IsExported(m.Name) {
		return register(unsafe.Pointer(encodeName(nameExported, m.Name, "", "")))
	}
	return register(unsafe.Pointer(encodeName(0, m.Name, "", m.PkgPath)))
}
