package rt

import (
	"reflect"
	"sync"
	"weak"
)

// migrate gives each interface value that the variables and the waiting
// goroutines reach the latest version of its type.
func (r *Runtime) migrate(variables []weak.Pointer[Variable]) {
	upgraded := map[reflect.Type]reflect.Type{}
	w := newWalk()
	w.upgrade = func(t reflect.Type) reflect.Type {
		if upgraded[t] == nil {
			upgraded[t] = r.upgrade(t)
		}
		return upgraded[t]
	}
	r.waiters.Lock()
	defer r.waiters.Unlock()
	_, inCompiled := r.others()
	w.ownMaps, w.compiledMaps = true, !inCompiled
	for _, pointer := range variables {
		if v := pointer.Value(); v != nil {
			w.from(v.typ, v.address)
		}
	}
	for t := range r.waiters.threads {
		for f := t.top; f != nil; f = f.caller {
			for i, register := range f.function.Registers {
				w.from(register.Type, f.regs[i])
			}
		}
	}
}

// waiters are the goroutines of cells that wait for a channel or a clock. None
// goes on while the lock is held, so their values are then safe to walk.
type waiters struct {
	sync.Mutex
	threads map[*thread]bool
}

// wait counts the thread among the waiters until end is called.
func (t *thread) wait() (end func()) {
	if t.main {
		return func() {} // no later cell runs while this one waits
	}
	w := &t.run.runtime.waiters
	w.Lock()
	defer w.Unlock()
	if w.threads == nil {
		w.threads = map[*thread]bool{}
	}
	w.threads[t] = true
	return func() {
		w.Lock()
		defer w.Unlock()
		delete(w.threads, t)
	}
}

// others reports whether a goroutine besides the caller's may be running a cell's code, and whether
// one may be running compiled code, as that of a failed cell still can. The caller holds the waiters' lock.
func (r *Runtime) others() (inCell, inCompiled bool) {
	own := currentThread()
	for _, found := range threads.Range {
		if t := found.(*thread); t != own && t.run.runtime == r && !r.waiters.threads[t] {
			inCell, inCompiled = inCell || t.run.failure.Load() == nil, true
		}
	}
	return inCell, inCompiled
}
