package rt

import (
	"go/token"
	"reflect"
	"unsafe"

	"evalnb/kernel/internal/rt/forge"
)

// A Callable is a function value that a cell made. Copies of one value are equal.
type Callable struct{ closure *closure }

// Position is where the function's code is written. A wrapper, or a function of a library, has none.
func (c Callable) Position() token.Position {
	if fn := c.closure.slot.function.Load(); fn.Name != "" {
		return fn.Position
	}
	return token.Position{}
}

// Callable returns the value of a variable, if that is a cell's function.
func (v *Variable) Callable() (Callable, bool) {
	if v.address == nil || v.typ.Kind() != reflect.Func {
		return Callable{}, false
	}
	function := *(*unsafe.Pointer)(v.address)
	if function == nil || !forge.IsForward(function) {
		return Callable{}, false
	}
	return Callable{(*closure)(function)}, true
}

// Callables calls found with each function value that each variable reaches.
// While goroutines of cells are busy, it doesn't look into maps.
func (r *Runtime) Callables(variables map[string]*Variable, found func(variable string, c Callable)) {
	r.waiters.Lock()
	defer r.waiters.Unlock()
	w := newWalk()
	inCell, inCompiled := r.others()
	w.ownMaps, w.compiledMaps = !inCell, !inCompiled
	for name, v := range variables {
		if v.address != nil {
			w.seen = map[place]bool{}
			w.onClosure = func(c *closure) { found(name, Callable{c}) }
			w.from(v.typ, v.address)
		}
	}
}
