package rt

import (
	"reflect"
	"sync"
	"unsafe"

	"evalnb/kernel/internal/rt/forge"
)

// callBack is how compiled code calls a cell's function. It gives the addresses of the arguments, then of the results.
func (c *closure) callBack(values ...unsafe.Pointer) {
	fn, t := c.slot.function.Load(), currentThread()
	call := func() { t.call(fn, c, c.site, values, nil) }
	if t == nil { // Compiled code started this goroutine, as WaitGroup.Go does.
		t = &thread{run: fn.Runtime.running.Load()}
		if t.run == nil {
			t.run = fn.Runtime.newRun()
		}
		t.serve(call)
	} else if p := t.attempt(call); p != nil {
		t.escaping = p
		panic(p.value)
	}
}

// An adapter makes the compiled function through which compiled code calls a closure.
type adapter func(*closure) any

// The signatures that compiled loops call most have adapters without reflection.
// Each serves all signatures whose parameters and results are of the same classes.
var directAdapters = []adapter{
	func(c *closure) any { return func() { c.callBack() } },
	adapt1[int, bool],                         // sort.Search
	adapt1[rune, bool],                        // strings.FieldsFunc
	adapt1[rune, rune],                        // strings.Map
	adapt1[string, bool],                      // a loop over a sequence of strings
	adapt1[float64, float64],                  // a curve
	adapt1[[]float64, float64],                // a statistic
	adapt2[[]float64, []float64, float64],     // a statistic of pairs
	adapt1[unsafe.Pointer, int],               // Len
	adapt1[unsafe.Pointer, any],               // Pop
	adapt2[int, int, bool],                    // sort.Slice
	adapt3[unsafe.Pointer, int, int, bool],    // Less
	adaptProcedure2[int, int],                 // rand.Shuffle
	adaptProcedure2[unsafe.Pointer, any],      // Push
	adaptProcedure3[unsafe.Pointer, int, int], // Swap
}

// An entry is what the closures of one signature need to be called by compiled code.
type entry struct {
	signature reflect.Type
	adapt     adapter
	site      *site
}

// entries remembers entryFor: reflect.Type → *entry.
var entries sync.Map

func entryFor(signature reflect.Type) *entry {
	if known, ok := entries.Load(signature); ok {
		return known.(*entry)
	}
	args, results := inOrder(0, signature.NumIn()), inOrder(signature.NumIn(), signature.NumOut())
	e := &entry{signature: signature, adapt: adaptAny, site: newSite(signature, args, results)}
	for _, direct := range directAdapters {
		if forge.CalledAlike(signature, reflect.TypeOf(direct(nil))) {
			e.adapt = direct
		}
	}
	entries.Store(signature, e)
	return e
}

// entry is entryFor without the search, since a loop may make a closure at each turn.
func (fn *Function) entry() *entry {
	if fn.knownEntry.Load() == nil {
		fn.knownEntry.Store(entryFor(fn.Signature))
	}
	return fn.knownEntry.Load()
}

func adapt1[A, R any](c *closure) any {
	return func(a A) (r R) {
		c.callBack(unsafe.Pointer(&a), unsafe.Pointer(&r))
		return r
	}
}

func adapt2[A, B, R any](c *closure) any {
	return func(a A, b B) (r R) {
		c.callBack(unsafe.Pointer(&a), unsafe.Pointer(&b), unsafe.Pointer(&r))
		return r
	}
}

func adapt3[A, B, X, R any](c *closure) any {
	return func(a A, b B, x X) (r R) {
		c.callBack(unsafe.Pointer(&a), unsafe.Pointer(&b), unsafe.Pointer(&x), unsafe.Pointer(&r))
		return r
	}
}

func adaptProcedure2[A, B any](c *closure) any {
	return func(a A, b B) { c.callBack(unsafe.Pointer(&a), unsafe.Pointer(&b)) }
}

func adaptProcedure3[A, B, X any](c *closure) any {
	return func(a A, b B, x X) { c.callBack(unsafe.Pointer(&a), unsafe.Pointer(&b), unsafe.Pointer(&x)) }
}

// adaptAny serves any signature, by reflection.
func adaptAny(c *closure) any { return reflect.MakeFunc(c.signature, c.reflected).Interface() }

func (c *closure) reflected(args []reflect.Value) []reflect.Value {
	values := make([]unsafe.Pointer, 0, 8)
	for i, arg := range args {
		values = append(values, c.site.args[i].new())
		forge.At(arg.Type(), values[i]).Set(arg)
	}
	results := make([]reflect.Value, len(c.site.results))
	for i := range results {
		value := c.site.results[i].new()
		values = append(values, value)
		results[i] = forge.At(c.signature.Out(i), value)
	}
	c.callBack(values...)
	return results
}
