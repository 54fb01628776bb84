package forge

import (
	"reflect"
	"unsafe"
)

// A Map reaches the elements of the maps of one type as compiled code does,
// through the run-time's own functions. It knows nothing of a map's insides.
type Map struct {
	descriptor unsafe.Pointer
	keys       keyClass
}

// A keyClass is a kind of key for which the run-time has quicker functions.
type keyClass uint8

const (
	otherKeys keyClass = iota
	stringKeys
	keysOf64Bits
	keysOf32Bits
)

// MapOf returns the Map for a map type.
func MapOf(t reflect.Type) Map {
	// A map keeps a larger element apart, and the quicker functions do not expect that.
	const largestElement = 128
	m := Map{descriptor: Descriptor(t)}
	if t.Elem().Size() > largestElement {
		return m
	}
	switch key := t.Key(); {
	case key.Kind() == reflect.String:
		m.keys = stringKeys
	case key.Kind() < reflect.Int || key.Kind() > reflect.Uintptr:
	case key.Size() == 8:
		m.keys = keysOf64Bits
	case key.Size() == 4:
		m.keys = keysOf32Bits
	}
	return m
}

// Find returns the address of the element for the key at an address, or nil if there is none.
func (t Map) Find(m, key unsafe.Pointer) unsafe.Pointer {
	var element unsafe.Pointer
	var found bool
	switch t.keys {
	case stringKeys:
		element, found = findString(t.descriptor, m, *(*string)(key))
	case keysOf64Bits:
		element, found = find64(t.descriptor, m, *(*uint64)(key))
	case keysOf32Bits:
		element, found = find32(t.descriptor, m, *(*uint32)(key))
	default:
		element, found = find(t.descriptor, m, key)
	}
	if !found {
		return nil
	}
	return element
}

// Insert is Find, but adds the key if it is absent. It panics for a nil map.
func (t Map) Insert(m, key unsafe.Pointer) unsafe.Pointer {
	switch t.keys {
	case stringKeys:
		return insertString(t.descriptor, m, *(*string)(key))
	case keysOf64Bits:
		return insert64(t.descriptor, m, *(*uint64)(key))
	case keysOf32Bits:
		return insert32(t.descriptor, m, *(*uint32)(key))
	}
	return insert(t.descriptor, m, key)
}

// Delete removes the key, if it is there.
func (t Map) Delete(m, key unsafe.Pointer) { remove(t.descriptor, m, key) }

// MapLength is len(m).
//
//go:linkname MapLength reflect.maplen
func MapLength(m unsafe.Pointer) int

// CloneMap is maps.Clone, for a map that is not nil.
//
//go:linkname CloneMap maps.clone
func CloneMap(m any) any

// An Iterator is a loop over a map, in the layout that the run-time keeps for other packages.
type Iterator struct {
	Key, Element unsafe.Pointer // of the present entry
	descriptor   unsafe.Pointer
	_            unsafe.Pointer // the run-time's own state
}

// Next moves an iterator, which begins as zero, to the map's next entry. It reports whether there is one.
func (t Map) Next(m unsafe.Pointer, it *Iterator) bool {
	if it.descriptor == nil {
		startIterator(t.descriptor, m, it)
	} else {
		advanceIterator(it)
	}
	return it.Key != nil
}

//go:linkname startIterator runtime.mapiterinit
func startIterator(descriptor, m unsafe.Pointer, it *Iterator)

//go:linkname advanceIterator runtime.mapiternext
func advanceIterator(it *Iterator)

//go:linkname remove runtime.mapdelete
func remove(descriptor, m, key unsafe.Pointer)

//go:linkname find runtime.mapaccess2
func find(descriptor, m, key unsafe.Pointer) (unsafe.Pointer, bool)

//go:linkname findString runtime.mapaccess2_faststr
func findString(descriptor, m unsafe.Pointer, key string) (unsafe.Pointer, bool)

//go:linkname find64 runtime.mapaccess2_fast64
func find64(descriptor, m unsafe.Pointer, key uint64) (unsafe.Pointer, bool)

//go:linkname find32 runtime.mapaccess2_fast32
func find32(descriptor, m unsafe.Pointer, key uint32) (unsafe.Pointer, bool)

//go:linkname insert runtime.mapassign
func insert(descriptor, m, key unsafe.Pointer) unsafe.Pointer

//go:linkname insertString runtime.mapassign_faststr
func insertString(descriptor, m unsafe.Pointer, key string) unsafe.Pointer

//go:linkname insert64 runtime.mapassign_fast64
func insert64(descriptor, m unsafe.Pointer, key uint64) unsafe.Pointer

//go:linkname insert32 runtime.mapassign_fast32
func insert32(descriptor, m unsafe.Pointer, key uint32) unsafe.Pointer
