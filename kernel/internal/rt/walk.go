package rt

import (
	"reflect"
	"strings"
	"sync"
	"unsafe"

	"evalnb/kernel/internal/rt/forge"
)

// A walk visits the interface values and closures that some values reach, also
// inside compiled types. It can't see what a compiled closure has captured.
type walk struct {
	// upgrade, if not nil, gives the type that a value of some type is to have from now on.
	upgrade   func(reflect.Type) reflect.Type
	onClosure func(*closure)

	// Go ends the process if a map is read while another goroutine writes it.
	ownMaps, compiledMaps bool

	seen    map[place]bool
	queue   []place // behind pointers; a long list would overflow the stack
	changes int

	relevant map[reflect.Type]bool
	fields   map[reflect.Type][]reflect.StructField
}

// A place holds so many values of a type in a row.
type place struct {
	typ     reflect.Type
	address unsafe.Pointer
	length  int
}

func newWalk() *walk {
	return &walk{
		seen:     map[place]bool{},
		relevant: map[reflect.Type]bool{},
		fields:   map[reflect.Type][]reflect.StructField{},
	}
}

// from visits all that the value at p reaches.
func (w *walk) from(t reflect.Type, p unsafe.Pointer) {
	w.visit(t, p)
	for len(w.queue) > 0 {
		next := w.queue[len(w.queue)-1]
		w.queue = w.queue[:len(w.queue)-1]
		w.visitElements(next)
	}
}

// first reports whether a place is met for the first time.
func (w *walk) first(at place) bool {
	if at.address == nil || w.seen[at] {
		return false
	}
	w.seen[at] = true
	return true
}

func (w *walk) later(at place) {
	if w.first(at) {
		w.queue = append(w.queue, at)
	}
}

var (
	syncMapType      = reflect.TypeFor[sync.Map]()
	reflectValueType = reflect.TypeFor[reflect.Value]()
	reflectTypeType  = reflect.TypeOf(reflect.TypeFor[int]())
)

// pointerTarget returns T for an atomic.Pointer[T], whose first field is a [0]*T, and else nil.
func pointerTarget(t reflect.Type) reflect.Type {
	if t.PkgPath() != "sync/atomic" || !strings.HasPrefix(t.Name(), "Pointer[") {
		return nil
	}
	if first := t.Field(0).Type; first.Kind() == reflect.Array && first.Elem().Kind() == reflect.Pointer {
		return first.Elem().Elem()
	}
	return nil
}

// enters reports whether the walk looks at a field of a struct.
func (w *walk) enters(t reflect.Type, field reflect.StructField) bool {
	switch path := t.PkgPath(); {
	case path == "" || path == "main":
		return true
	case path == "reflect" || path == "runtime" || strings.HasPrefix(path, "internal/"):
		return false
	case path == "context": // a timer may be writing its other fields
		return field.Anonymous || field.Name == "key" || field.Name == "val" || field.Name == "c"
	}
	// An exported map, such as a Scorer's Custom, is the cell's to write.
	return w.compiledMaps || field.IsExported() || field.Type.Kind() != reflect.Map
}

// isRelevant reports whether a value of the type can lead to an interface value or a closure.
func (w *walk) isRelevant(t reflect.Type) bool {
	answer, known := w.relevant[t]
	if !known {
		answer = w.search(t, map[reflect.Type]bool{})
		w.relevant[t] = answer
	}
	return answer
}

func (w *walk) search(t reflect.Type, searched map[reflect.Type]bool) bool {
	if searched[t] {
		return false
	}
	searched[t] = true
	switch t.Kind() {
	case reflect.Interface, reflect.Func:
		return true
	case reflect.Pointer, reflect.Slice, reflect.Array, reflect.Chan:
		return w.search(t.Elem(), searched)
	case reflect.Map:
		return w.ownMaps && (w.search(t.Key(), searched) || w.search(t.Elem(), searched))
	case reflect.Struct:
		if t == syncMapType || t == reflectValueType {
			return true
		}
		for field := range t.Fields() {
			if w.enters(t, field) && w.search(field.Type, searched) {
				return true
			}
		}
	}
	return false
}

func (w *walk) visit(t reflect.Type, p unsafe.Pointer) {
	if p == nil || !w.isRelevant(t) {
		return
	}
	switch t.Kind() {
	case reflect.Interface:
		w.visitInterface(t, p)
	case reflect.Pointer:
		w.later(place{t.Elem(), *(*unsafe.Pointer)(p), 1})
	case reflect.Slice:
		s := *(*slice)(p)
		w.later(place{t.Elem(), s.Data, s.Cap})
	case reflect.Chan:
		buffer, length := forge.ChannelBuffer(forge.At(t, p))
		w.later(place{t.Elem(), buffer, length})
	case reflect.Array:
		w.visitElements(place{t.Elem(), p, t.Len()})
	case reflect.Struct:
		w.visitStruct(t, p)
	case reflect.Map:
		if w.first(place{t, *(*unsafe.Pointer)(p), 0}) {
			w.visitMap(forge.At(t, p))
		}
	case reflect.Func:
		if function := *(*unsafe.Pointer)(p); w.first(place{address: function}) && forge.IsForward(function) {
			w.visitClosure((*closure)(function))
		}
	}
}

func (w *walk) visitElements(at place) {
	for i := range uintptr(at.length) {
		w.visit(at.typ, unsafe.Add(at.address, i*at.typ.Size()))
	}
}

func (w *walk) visitStruct(t reflect.Type, p unsafe.Pointer) {
	switch t {
	case syncMapType:
		w.visitSyncMap((*sync.Map)(p))
		return
	case reflectValueType:
		if v := (*reflect.Value)(p); w.upgrade != nil && v.IsValid() && v.Kind() != reflect.Func {
			forge.Retype(v, w.upgrade(v.Type()))
			w.changes++
		}
		return
	}
	for _, field := range w.fieldsOf(t) {
		w.visit(field.Type, unsafe.Add(p, field.Offset))
	}
}

// fieldsOf lists the fields that are worth a visit.
func (w *walk) fieldsOf(t reflect.Type) []reflect.StructField {
	fields, known := w.fields[t]
	if known {
		return fields
	}
	for field := range t.Fields() {
		if target := pointerTarget(t); target != nil && field.Type.Kind() == reflect.UnsafePointer {
			field.Type = reflect.PointerTo(target)
		}
		if w.enters(t, field) && w.isRelevant(field.Type) {
			fields = append(fields, field)
		}
	}
	w.fields[t] = fields
	return fields
}

func (w *walk) visitInterface(t reflect.Type, p unsafe.Pointer) {
	value := dynamic(p, t.NumMethod() > 0)
	if value == nil {
		return
	}
	concrete, held := reflect.TypeOf(value), (*forge.Interface)(p)
	switch {
	case w.upgrade == nil:
	case concrete == reflectTypeType:
		w.replace(&held.Data, forge.Descriptor(w.upgrade(value.(reflect.Type))))
	default:
		w.replace(&held.Type, typeWord(w.upgrade(t), w.upgrade(concrete)))
	}
	if forge.IsDirect(concrete) {
		w.visit(concrete, unsafe.Pointer(&held.Data))
	} else {
		w.visit(concrete, held.Data)
	}
}

func (w *walk) replace(word *unsafe.Pointer, with unsafe.Pointer) {
	if with != nil && with != *word {
		*word = with
		w.changes++
	}
}

// visitEntry visits copies of an entry's key and value, and reports whether they are to replace it.
func (w *walk) visitEntry(key, value reflect.Value) bool {
	before := w.changes
	w.visit(key.Type(), key.Addr().UnsafePointer())
	w.visit(value.Type(), value.Addr().UnsafePointer())
	return w.changes != before && key.Equal(key) // an entry under NaN can't be found again
}

func (w *walk) visitMap(m reflect.Value) {
	type entry struct{ oldKey, key, value reflect.Value }
	var changed []entry
	for oldKey, oldValue := range m.Seq2() {
		key, value := reflect.New(oldKey.Type()).Elem(), reflect.New(oldValue.Type()).Elem()
		key.Set(oldKey)
		value.Set(oldValue)
		if w.visitEntry(key, value) {
			changed = append(changed, entry{oldKey, key, value})
		}
	}
	for _, e := range changed {
		m.SetMapIndex(e.oldKey, reflect.Value{})
		m.SetMapIndex(e.key, e.value)
	}
}

func (w *walk) visitSyncMap(m *sync.Map) {
	type entry struct{ oldKey, key, value any }
	var changed []entry
	for key, value := range m.Range {
		e := entry{key, key, value}
		if w.visitEntry(reflect.ValueOf(&e.key).Elem(), reflect.ValueOf(&e.value).Elem()) {
			changed = append(changed, e)
		}
	}
	for _, e := range changed {
		m.Delete(e.oldKey)
		m.Store(e.key, e.value)
	}
}

func (w *walk) visitClosure(c *closure) {
	if w.onClosure != nil {
		w.onClosure(c)
	}
	fn := c.slot.function.Load()
	for i, r := range fn.Free {
		if t := fn.Registers[r].Type; forge.IsDirect(t) {
			w.later(place{t, unsafe.Pointer(&c.captured[i]), 1})
		} else {
			w.later(place{t, c.captured[i], 1})
		}
	}
}
