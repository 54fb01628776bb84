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
	keyType := t.Key()
	return func(f *Frame) {
		forge.At(t, f.regs[m]).SetMapIndex(forge.At(keyType, f.regs[key]), reflect.Value{})
	}
}

// RangeMap starts a loop over a map.
func RangeMap(t reflect.Type, iterator, m Reg) Op {
	return func(f *Frame) {
		ranged := new(*reg[unsafe.Pointer](f, m))
		*reg[*reflect.MapIter](f, iterator) = forge.At(t, unsafe.Pointer(ranged)).MapRange()
	}
}

// NextEntry advances a loop over a map; key and value may be None.
func NextEntry(t reflect.Type, iterator, ok, key, value Reg) Op {
	keyType, elemType := t.Key(), t.Elem()
	return func(f *Frame) {
		it := *reg[*reflect.MapIter](f, iterator)
		more := it.Next()
		*reg[bool](f, ok) = more
		if more && key != None {
			forge.At(keyType, f.regs[key]).SetIterKey(it)
		}
		if more && value != None {
			forge.At(elemType, f.regs[value]).SetIterValue(it)
		}
	}
}
