// Package rt runs lowered cells.
//
// A Function has registers, each of which holds one Go value in Go's own
// layout. Yaegi runs the function's branches and loops and its arithmetic on
// numbers, strings and booleans. Everything else is an Op: compiled code that
// reads and writes registers by address. So yaegi never sees a pointer, a map,
// an interface, a call or a cell's type, which are what it gets wrong.
//
// Start with call.go, which runs a function, and yaegi.go, which joins the two parts.
//
// A cell's types are real run-time types (see package forge) and its closures
// are real func values, so values cross to compiled code as they are.
//
// An interrupt, os.Exit and the like end a cell with runtime.Goexit, which no
// recover can stop.
package rt

import (
	"context"
	"reflect"
	"sync"
	"sync/atomic"
	"unsafe"
	"weak"

	"evalnb/kernel/internal/rt/forge"
)

// A Runtime holds what outlives a cell: types, functions and goroutines.
type Runtime struct {
	running atomic.Pointer[run]
	epoch   atomic.Int64 // counts the times that types have been superseded
	waiters waiters

	mutex     sync.Mutex
	slots     map[slotKey]*Slot
	stubs     []forge.Stub
	variables []weak.Pointer[Variable]
	versions  map[reflect.Type]Version
	byKey     map[string]reflect.Type
	latest    map[string]reflect.Type // by identity
}

// New returns an empty Runtime.
func New() *Runtime {
	return &Runtime{
		slots:    map[slotKey]*Slot{},
		versions: map[reflect.Type]Version{},
		byKey:    map[string]reflect.Type{},
		latest:   map[string]reflect.Type{},
	}
}

// Close ends the goroutines of all cells and frees the methods of their types.
func (r *Runtime) Close() {
	for _, t := range threads.Range {
		if run := t.(*thread).run; run.runtime == r {
			run.fail(&Failure{Kind: Interrupted, Message: "interrupted"})
		}
	}
	r.mutex.Lock()
	defer r.mutex.Unlock()
	for _, stub := range r.stubs {
		stub.Free()
	}
	r.stubs = nil
}

// A Slot holds the present definition of a function. Calls go through it, so
// that earlier code sees a later definition.
type Slot struct{ function atomic.Pointer[Function] }

// Slot returns the slot of the function "f" or the method "T.M". The signature
// tells apart those that share the name.
func (r *Runtime) Slot(name, signature string) *Slot {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	key := slotKey{name, signature}
	if r.slots[key] == nil {
		r.slots[key] = new(Slot)
		r.slots[key].Set(&Function{Runtime: r, Name: name, undefined: true})
	}
	return r.slots[key]
}

type slotKey struct{ name, signature string }

// Set makes f the slot's definition.
func (s *Slot) Set(f *Function) { s.function.Store(f) }

// Stub returns code for a method table that calls through the slot.
// The signature has the receiver as its first parameter.
func (r *Runtime) Stub(slot *Slot, signature reflect.Type) (forge.Stub, error) {
	stub, err := forge.NewStub(unsafe.Pointer(newClosure(slot, entryFor(signature))))
	if err != nil {
		return 0, err
	}
	r.mutex.Lock()
	defer r.mutex.Unlock()
	r.stubs = append(r.stubs, stub)
	return stub, nil
}

// A Program is a lowered cell.
type Program struct {
	Runtime     *Runtime
	Definitions map[*Slot]*Function
	Types       []reflect.Type // the declared types that it uses
	Entries     []*Slot        // functions without parameters, to call in order

	install sync.Once
}

// Install makes the program's functions, methods and types the present ones.
// It may be called from a hook.
func (p *Program) Install() {
	p.install.Do(func() {
		p.Runtime.adopt(p.Types)
		for slot, function := range p.Definitions {
			slot.Set(function)
		}
	})
}

// Run installs the program and calls its entry.
// It returns soon after ctx ends, even if the cell is blocked.
func (p *Program) Run(ctx context.Context) *Failure {
	p.Install()
	return p.Runtime.start(ctx, func(t *thread) {
		for _, entry := range p.Entries {
			t.call(entry.function.Load(), nil, new(site), nil, nil)
		}
	})
}

// Call runs compiled code that calls the functions of cells, as if it were a cell.
func (r *Runtime) Call(ctx context.Context, body func()) *Failure {
	return r.start(ctx, func(*thread) { body() })
}
