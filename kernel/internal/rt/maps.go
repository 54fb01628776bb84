package rt

import (
	"reflect"
	"unsafe"

	"evalnb/kernel/internal/rt/forge"
)

// MakeMap is to = make(t, size); size may be None.
func MakeMap(t reflect.Type, to, size Reg) Op {
	return func(f *Frame) {
		requireRoom(mapBytes(t, f.intOr(size, 0)))
		*reg[unsafe.Pointer](f, to) = reflect.MakeMapWithSize(t, f.intOr(size, 0)).UnsafePointer()
	}
}

// Lookup is to, ok = m[key]; ok may be None.
func Lookup(t reflect.Type, to, ok, m, key Reg) Op {
	access, elem := forge.MapOf(t), shapeOf(t.Elem())
	return func(f *Frame) {
		entry := access.Find(*reg[unsafe.Pointer](f, m), f.regs[key])
		if entry != nil {
			elem.copy(f.regs[to], entry)
		} else {
			elem.zero(f.regs[to])
		}
		if ok != None {
			*reg[bool](f, ok) = entry != nil
		}
	}
}

// Update is m[key] = value.
func Update(t reflect.Type, m, key, value Reg) Op {
	access, elem := forge.MapOf(t), shapeOf(t.Elem())
	return func(f *Frame) { elem.copy(access.Insert(*reg[unsafe.Pointer](f, m), f.regs[key]), f.regs[value]) }
}

// Entry is to = &m[key], and adds the key if it is absent. The address holds until the map next changes.
func Entry(t reflect.Type, to, m, key Reg) Op {
	access := forge.MapOf(t)
	return func(f *Frame) { *reg[unsafe.Pointer](f, to) = access.Insert(*reg[unsafe.Pointer](f, m), f.regs[key]) }
}

// Delete is delete(m, key).
func Delete(t reflect.Type, m, key Reg) Op {
	access := forge.MapOf(t)
	return func(f *Frame) { access.Delete(*reg[unsafe.Pointer](f, m), f.regs[key]) }
}

type mapIterator struct {
	forge.Iterator
	ranged unsafe.Pointer
}

// RangeMap starts a loop over a map.
func RangeMap(iterator, m Reg) Op {
	return func(f *Frame) { *reg[*mapIterator](f, iterator) = &mapIterator{ranged: *reg[unsafe.Pointer](f, m)} }
}

// NextEntry advances a loop over a map; key and value may be None.
func NextEntry(t reflect.Type, iterator, ok, key, value Reg) Op {
	access, keyShape, elem := forge.MapOf(t), shapeOf(t.Key()), shapeOf(t.Elem())
	return func(f *Frame) {
		it := *reg[*mapIterator](f, iterator)
		more := access.Next(it.ranged, &it.Iterator)
		*reg[bool](f, ok) = more
		if more && key != None {
			keyShape.copy(f.regs[key], it.Key)
		}
		if more && value != None {
			elem.copy(f.regs[value], it.Element)
		}
	}
}
