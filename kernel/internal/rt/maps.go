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

// CloneMap is to = maps.Clone(from).
func CloneMap(t reflect.Type, to, from Reg) Op {
	return func(f *Frame) {
		m := *reg[unsafe.Pointer](f, from)
		if m != nil {
			requireRoom(mapBytes(t, forge.MapLength(m)))
			m = reflect.ValueOf(forge.CloneMap(forge.At(t, f.regs[from]).Interface())).UnsafePointer()
		}
		*reg[unsafe.Pointer](f, to) = m
	}
}

// CopyMap is maps.Copy(to, from).
func CopyMap(toType, fromType reflect.Type, to, from Reg) Op {
	target, source, elem := forge.MapOf(toType), forge.MapOf(fromType), shapeOf(toType.Elem())
	return func(f *Frame) {
		var it forge.Iterator
		for source.Next(*reg[unsafe.Pointer](f, from), &it) {
			f.thread.poll()
			elem.copy(target.Insert(*reg[unsafe.Pointer](f, to), it.Key), it.Element)
		}
	}
}

// A MapLoop describes the sequence that maps.Keys or maps.Values gives. Its one free variable holds the map.
type MapLoop struct {
	Map    forge.Map
	Values bool
}

// AppendFromMap is to, ok = slices.AppendSeq(x, sequence), true if the sequence is a MapLoop. Else ok is false.
func AppendFromMap(t reflect.Type, to, ok, x, sequence Reg) Op {
	elem, size := shapeOf(t.Elem()), elementSize(t)
	return func(f *Frame) {
		var loop *MapLoop
		function := *reg[unsafe.Pointer](f, sequence)
		if function != nil && forge.IsForward(function) {
			loop = (*closure)(function).slot.function.Load().MapLoop
		}
		if *reg[bool](f, ok) = loop != nil; loop == nil {
			return
		}
		s, m := reg[slice](f, to), *(*unsafe.Pointer)((*closure)(function).captured[0])
		*s = *reg[slice](f, x)
		var it forge.Iterator
		for loop.Map.Next(m, &it) {
			if s.Len == s.Cap {
				f.thread.poll()
				requireRoom(float64(size) * grownCapacity(s.Cap, s.Len+1))
				forge.At(t, f.regs[to]).Grow(1)
			}
			part := it.Key
			if loop.Values {
				part = it.Element
			}
			elem.copy(unsafe.Add(s.Data, s.Len*size), part)
			s.Len++
		}
	}
}
