package rt

import (
	"reflect"
	"unsafe"

	"evalnb/kernel/internal/rt/forge"
)

// A migration walks what the variables reach, and gives each interface value
// the latest version of its type.
type migration struct {
	runtime  *Runtime
	seen     map[visited]bool
	relevant map[reflect.Type]bool
	changes  int
}

type visited struct {
	typ     reflect.Type
	address unsafe.Pointer
	length  int
}

func newMigration(r *Runtime) *migration {
	return &migration{runtime: r, seen: map[visited]bool{}, relevant: map[reflect.Type]bool{}}
}

// transparent lists the packages whose structs are entered. Those of others
// may be in use by goroutines that we know nothing of.
var transparent = map[string]bool{
	"": true, "main": true, "container/list": true, "container/ring": true, "errors": true, "fmt": true,
}

// mayHoldInterface errs towards true for a recursive type.
func (m *migration) mayHoldInterface(t reflect.Type) bool {
	if answer, known := m.relevant[t]; known {
		return answer
	}
	m.relevant[t] = true
	answer := false
	switch t.Kind() {
	case reflect.Interface, reflect.Func:
		answer = true
	case reflect.Pointer, reflect.Slice, reflect.Array:
		answer = m.mayHoldInterface(t.Elem())
	case reflect.Map:
		answer = m.mayHoldInterface(t.Key()) || m.mayHoldInterface(t.Elem())
	case reflect.Struct:
		for field := range t.Fields() {
			answer = answer || transparent[t.PkgPath()] && m.mayHoldInterface(field.Type)
		}
	}
	m.relevant[t] = answer
	return answer
}

func (m *migration) first(t reflect.Type, address unsafe.Pointer, length int) bool {
	key := visited{t, address, length}
	if address == nil || m.seen[key] {
		return false
	}
	m.seen[key] = true
	return true
}

func (m *migration) visit(t reflect.Type, p unsafe.Pointer) {
	if !m.mayHoldInterface(t) {
		return
	}
	switch t.Kind() {
	case reflect.Interface:
		m.visitInterface(t, p)
	case reflect.Pointer:
		if target := *(*unsafe.Pointer)(p); m.first(t, target, 0) {
			m.visit(t.Elem(), target)
		}
	case reflect.Slice:
		if s := *(*slice)(p); m.first(t, s.Data, s.Cap) {
			m.visitElements(t.Elem(), s.Data, s.Cap)
		}
	case reflect.Array:
		m.visitElements(t.Elem(), p, t.Len())
	case reflect.Struct:
		for field := range t.Fields() {
			m.visit(field.Type, unsafe.Add(p, field.Offset))
		}
	case reflect.Map:
		if m.first(t, *(*unsafe.Pointer)(p), 0) {
			m.visitMap(forge.At(t, p))
		}
	case reflect.Func:
		if function := *(*unsafe.Pointer)(p); m.first(nil, function, 0) && forge.IsForward(function) {
			m.visitClosure((*closure)(function))
		}
	}
}

func (m *migration) visitElements(elem reflect.Type, data unsafe.Pointer, n int) {
	for i := range uintptr(n) {
		m.visit(elem, unsafe.Add(data, i*elem.Size()))
	}
}

func (m *migration) visitInterface(t reflect.Type, p unsafe.Pointer) {
	concrete := reflect.TypeOf(dynamic(p, t.NumMethod() > 0))
	if concrete == nil {
		return
	}
	w := (*forge.Interface)(p)
	if word := typeWord(m.runtime.upgrade(t), m.runtime.upgrade(concrete)); word != nil && word != w.Type {
		w.Type = word
		m.changes++
	}
	if forge.IsDirect(concrete) {
		m.visit(concrete, unsafe.Pointer(&w.Data))
	} else {
		m.visit(concrete, w.Data)
	}
}

func (m *migration) visitMap(v reflect.Value) {
	type entry struct{ oldKey, key, value reflect.Value }
	var changed []entry
	for oldKey, oldValue := range v.Seq2() {
		key, value := reflect.New(oldKey.Type()), reflect.New(oldValue.Type())
		key.Elem().Set(oldKey)
		value.Elem().Set(oldValue)
		before := m.changes
		m.visit(oldKey.Type(), key.UnsafePointer())
		m.visit(oldValue.Type(), value.UnsafePointer())
		if m.changes != before && oldKey.Equal(oldKey) { // An entry under NaN cannot be replaced.
			changed = append(changed, entry{oldKey, key.Elem(), value.Elem()})
		}
	}
	for _, e := range changed {
		v.SetMapIndex(e.oldKey, reflect.Value{})
		v.SetMapIndex(e.key, e.value)
	}
}

func (m *migration) visitClosure(c *closure) {
	fn := c.slot.function.Load()
	for i, r := range fn.Free {
		if t := fn.Registers[r].Type; forge.IsDirect(t) {
			m.visit(t, unsafe.Pointer(&c.captured[i]))
		} else {
			m.visit(t, c.captured[i])
		}
	}
}
