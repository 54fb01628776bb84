package rt

import (
	"reflect"
	"sync"
	"unsafe"

	"evalnb/kernel/internal/rt/forge"
)

// callBack is how compiled code calls a cell's function. It lets the caller
// set the frame's parameters before, and read its results after.
func (c *closure) callBack(before, after func(*Frame)) {
	fn, t := c.slot.function.Load(), currentThread()
	call := func() {
		f := t.open(fn, c.captured)
		before(f)
		after(t.execute(f))
		f.close()
	}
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
	func(c *closure) any { return func() { c.callBack(nothing, nothing) } },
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

// adapters remembers adapterFor: reflect.Type → adapter.
var adapters sync.Map

func adapterFor(signature reflect.Type) adapter {
	if known, ok := adapters.Load(signature); ok {
		return known.(adapter)
	}
	chosen := adapter(adaptAny)
	for _, direct := range directAdapters {
		if forge.CalledAlike(signature, reflect.TypeOf(direct(nil))) {
			chosen = direct
		}
	}
	adapters.Store(signature, chosen)
	return chosen
}

func nothing(*Frame) {}

func param[T any](f *Frame, i int) *T { return reg[T](f, f.function.Params[i]) }
func result[T any](f *Frame) T        { return *reg[T](f, f.function.Results[0]) }

func adapt1[A, R any](c *closure) any {
	return func(a A) (r R) {
		c.callBack(func(f *Frame) { *param[A](f, 0) = a }, func(f *Frame) { r = result[R](f) })
		return r
	}
}

func adapt2[A, B, R any](c *closure) any {
	return func(a A, b B) (r R) {
		c.callBack(func(f *Frame) { *param[A](f, 0), *param[B](f, 1) = a, b }, func(f *Frame) { r = result[R](f) })
		return r
	}
}

func adapt3[A, B, X, R any](c *closure) any {
	return func(a A, b B, x X) (r R) {
		c.callBack(
			func(f *Frame) { *param[A](f, 0), *param[B](f, 1), *param[X](f, 2) = a, b, x },
			func(f *Frame) { r = result[R](f) })
		return r
	}
}

func adaptProcedure2[A, B any](c *closure) any {
	return func(a A, b B) {
		c.callBack(func(f *Frame) { *param[A](f, 0), *param[B](f, 1) = a, b }, nothing)
	}
}

func adaptProcedure3[A, B, X any](c *closure) any {
	return func(a A, b B, x X) {
		c.callBack(func(f *Frame) { *param[A](f, 0), *param[B](f, 1), *param[X](f, 2) = a, b, x }, nothing)
	}
}

// adaptAny serves any signature, by reflection.
func adaptAny(c *closure) any { return reflect.MakeFunc(c.signature, c.reflected).Interface() }

func (c *closure) reflected(args []reflect.Value) []reflect.Value {
	results := make([]reflect.Value, c.signature.NumOut())
	c.callBack(func(f *Frame) {
		for i, r := range f.function.Params {
			forge.At(args[i].Type(), f.regs[r]).Set(args[i])
		}
	}, func(f *Frame) {
		for i, r := range f.function.Results {
			results[i] = forge.At(c.signature.Out(i), f.function.shapes[r].clone(f.regs[r]))
		}
	})
	return results
}
