package rt

import (
	"fmt"
	"reflect"
	"sync"
	"sync/atomic"
	"unsafe"

	"evalnb/kernel/internal/rt/forge"
)

func words(v *any) *forge.Interface { return (*forge.Interface)(unsafe.Pointer(v)) }

// dynamic returns the interface value at p as an empty interface.
func dynamic(p unsafe.Pointer, hasMethods bool) (v any) {
	w := *(*forge.Interface)(p)
	if hasMethods && w.Type != nil {
		w.Type = (*forge.Table)(w.Type).Concrete
	}
	*words(&v) = w
	return v
}

type typePair struct{ iface, concrete reflect.Type }

// typeWords caches typeWord. Types are never freed, and so neither are these.
var typeWords sync.Map

// typeWord returns the first word of an iface that holds a concrete, or nil if it cannot hold one.
func typeWord(iface, concrete reflect.Type) unsafe.Pointer {
	if iface.NumMethod() == 0 {
		return forge.Descriptor(concrete)
	}
	if cached, ok := typeWords.Load(typePair{iface, concrete}); ok {
		return cached.(unsafe.Pointer)
	}
	var word unsafe.Pointer
	if concrete.Implements(iface) {
		holder := reflect.New(iface)
		holder.Elem().Set(reflect.Zero(concrete))
		word = (*forge.Interface)(holder.UnsafePointer()).Type
	}
	typeWords.Store(typePair{iface, concrete}, word)
	return word
}

// currentWord is typeWord for the latest versions of both types, or else for the given ones.
func (r *Runtime) currentWord(iface, concrete reflect.Type) unsafe.Pointer {
	if word := typeWord(r.current(iface), r.current(concrete)); word != nil {
		return word
	}
	return typeWord(iface, concrete)
}

// MakeInterface is to = iface(from), for a concrete type.
func MakeInterface(iface, concrete reflect.Type, to, from Reg) Op {
	type known struct {
		epoch int64
		word  unsafe.Pointer
	}
	var cache atomic.Pointer[known]
	s := shapeOf(concrete)
	return func(f *Frame) {
		r := f.function.Runtime
		k := cache.Load()
		if epoch := r.epoch.Load(); k == nil || k.epoch != epoch {
			k = &known{epoch, r.currentWord(iface, concrete)}
			cache.Store(k)
		}
		if s.class == pointerClass {
			*reg[forge.Interface](f, to) = forge.Interface{Type: k.word, Data: *reg[unsafe.Pointer](f, from)}
		} else {
			*reg[forge.Interface](f, to) = forge.Interface{Type: k.word, Data: s.clone(f.regs[from])}
		}
	}
}

// ChangeInterface is to = toType(from), for an interface that is known to fit.
func ChangeInterface(toType, fromType reflect.Type, to, from Reg) Op {
	hasMethods := fromType.NumMethod() > 0
	return func(f *Frame) {
		v := dynamic(f.regs[from], hasMethods)
		w := *words(&v)
		if v != nil {
			if w.Type = f.function.Runtime.currentWord(toType, reflect.TypeOf(v)); w.Type == nil {
				f.thread.abort(&Failure{Kind: Stale, Message: fmt.Sprintf("the methods of %T have changed, and it is no longer a %s", v, toType)})
			}
		}
		*reg[forge.Interface](f, to) = w
	}
}

// Assert is to, ok = from.(toType). If ok is None, it panics in place of setting it false.
func Assert(toType, fromType reflect.Type, to, ok, from Reg) Op {
	s, hasMethods, toInterface := shapeOf(toType), fromType.NumMethod() > 0, toType.Kind() == reflect.Interface
	return func(f *Frame) {
		r := f.function.Runtime
		v := dynamic(f.regs[from], hasMethods)
		w, fits := *words(&v), false
		switch {
		case v == nil:
		case toInterface:
			w.Type = typeWord(r.current(toType), r.current(reflect.TypeOf(v)))
			fits = w.Type != nil
		default:
			fits = r.isSame(reflect.TypeOf(v), toType)
		}
		switch {
		case !fits && ok == None:
			panic(assertionError(toType, fromType, reflect.TypeOf(v)))
		case !fits:
			s.zero(f.regs[to])
		case toInterface:
			*reg[forge.Interface](f, to) = w
		case s.class == pointerClass:
			*reg[unsafe.Pointer](f, to) = w.Data
		default:
			s.copy(f.regs[to], w.Data)
		}
		if ok != None {
			*reg[bool](f, ok) = fits
		}
	}
}

func assertionError(want, static, have reflect.Type) runtimeError {
	const prefix = "interface conversion: "
	switch {
	case have == nil && want.Kind() == reflect.Interface:
		return runtimeError(prefix + "interface is nil, not " + want.String())
	case have == nil:
		return runtimeError(fmt.Sprintf("%s%s is nil, not %s", prefix, static, want))
	case want.Kind() == reflect.Interface:
		return runtimeError(fmt.Sprintf("%s%s is not %s: missing method %s", prefix, have, want, missingMethod(want, have)))
	case have.String() == want.String():
		return runtimeError(fmt.Sprintf("%s%s is %s, not %s (types from different scopes)", prefix, static, have, want))
	}
	return runtimeError(fmt.Sprintf("%s%s is %s, not %s", prefix, static, have, want))
}

func missingMethod(iface, concrete reflect.Type) string {
	zero := reflect.Zero(concrete)
	for wanted := range iface.Methods() {
		if m := zero.MethodByName(wanted.Name); !m.IsValid() || m.Type() != wanted.Type {
			return wanted.Name
		}
	}
	return ""
}

// EqualInterfaces is to = (x == y) == want.
func EqualInterfaces(xType, yType reflect.Type, to, x, y Reg, want bool) Op {
	xMethods, yMethods := xType.NumMethod() > 0, yType.NumMethod() > 0
	return func(f *Frame) {
		a, b := dynamic(f.regs[x], xMethods), dynamic(f.regs[y], yMethods)
		if r := f.function.Runtime; r.epoch.Load() > 0 && a != nil && b != nil &&
			r.isSame(reflect.TypeOf(a), reflect.TypeOf(b)) {
			words(&b).Type = words(&a).Type
		}
		*reg[bool](f, to) = (a == b) == want
	}
}

// Method finds the index-th method of an interface value: a func value, and
// the pointer that it takes as its first argument.
func Method(name string, index int, function, receiver, from Reg) Op {
	standIns := map[unsafe.Pointer]unsafe.Pointer{}
	for t, methods := range methodStandIns {
		if standIn := methods[name]; standIn != nil {
			standIns[forge.Descriptor(t)] = standIn
		}
	}
	return func(f *Frame) {
		table := (*forge.Table)(f.pointer(from))
		method := standIns[table.Concrete]
		if method == nil {
			method = table.Method(index)
		}
		*reg[unsafe.Pointer](f, function), *reg[unsafe.Pointer](f, receiver) = method, reg[forge.Interface](f, from).Data
	}
}
