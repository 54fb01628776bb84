package rt

import (
	"cmp"
	"reflect"
	"sort"
	"unsafe"

	"evalnb/kernel/internal/rt/forge"
)

// These operations are the standard functions that sort, and those that comparisons call most.

// Compare is to = cmp.Compare(x, y), or to = cmp.Less(x, y).
func Compare(kind reflect.Kind, less bool, to, x, y Reg) Op {
	if kind == reflect.String {
		return compare[string](less, to, x, y)
	}
	return numerics[kind].compare(less, to, x, y)
}

func compare[T cmp.Ordered](less bool, to, x, y Reg) Op {
	if less {
		return func(f *Frame) { *reg[bool](f, to) = cmp.Less(*reg[T](f, x), *reg[T](f, y)) }
	}
	return func(f *Frame) { *reg[int](f, to) = cmp.Compare(*reg[T](f, x), *reg[T](f, y)) }
}

// FirstNonZero is to = cmp.Or(values...), for a slice or array of a basic type.
func FirstNonZero(t reflect.Type, to, values Reg) Op {
	elem, equal, size, read := shapeOf(t.Elem()), forge.Equality(t.Elem()), elementSize(t), view(t, values)
	return func(f *Frame) {
		s, chosen := read(f), unsafe.Pointer(&zeros)
		for i := range s.Len {
			if value := unsafe.Add(s.Data, i*size); !equal(value, chosen) {
				chosen = value
				break
			}
		}
		elem.copy(f.regs[to], chosen)
	}
}

// SortFunc is slices.SortFunc(x, comparison), or slices.SortStableFunc. Package
// sort runs the same algorithms, so equal elements end up in the same order.
func SortFunc(t, signature reflect.Type, stable bool, x, comparison Reg) Op {
	size, comparisons := elementSize(t), newRepeater(signature)
	return func(f *Frame) {
		elements := *reg[slice](f, x)
		if elements.Len < 2 {
			return
		}
		var order int
		values := []unsafe.Pointer{nil, nil, unsafe.Pointer(&order)}
		choose := func(i, j int) {
			values[0], values[1] = unsafe.Add(elements.Data, i*size), unsafe.Add(elements.Data, j*size)
		}
		s := sorting{f.thread, forge.At(t, f.regs[x]).Interface(), stable, *reg[unsafe.Pointer](f, comparison), nil, nil}
		s.pass = func(reader *Frame, i int) {
			choose(i, i)
			comparisons.site.copyArgs(reader, values)
		}
		comparisons.repeat(f.thread, s.comparison, values, func(compare func()) {
			s.less = func(i, j int) bool {
				choose(i, j)
				compare()
				return order < 0
			}
			s.run()
		})
	}
}

// SortSlice is sort.Slice(x, less), or sort.SliceStable.
func SortSlice(stable bool, x, less Reg) Op {
	comparisons := newRepeater(reflect.TypeFor[func(i, j int) bool]())
	return func(f *Frame) {
		s := sorting{f.thread, *reg[any](f, x), stable, *reg[unsafe.Pointer](f, less), nil, nil}
		if v := reflect.ValueOf(s.elements); v.Kind() != reflect.Slice || v.Len() < 2 {
			s.byCalls() // It panics, or has nothing to compare.
			return
		}
		var a, b int
		var isLess bool
		values := []unsafe.Pointer{unsafe.Pointer(&a), unsafe.Pointer(&b), unsafe.Pointer(&isLess)}
		s.pass = func(reader *Frame, i int) { *reg[int](reader, 0), *reg[int](reader, 1) = i, i }
		comparisons.repeat(f.thread, s.comparison, values, func(compare func()) {
			s.less = func(i, j int) bool {
				a, b = i, j
				compare()
				return isLess
			}
			s.run()
		})
	}
}

// A sorting is one call of those four.
type sorting struct {
	thread     *thread
	elements   any
	stable     bool
	comparison unsafe.Pointer
	less       func(i, j int) bool        // calls the comparison
	pass       func(reader *Frame, i int) // makes one element both arguments of an Order's Reader
}

func (s *sorting) run() {
	if !s.byKeys() {
		s.byCalls()
	}
}

func (s *sorting) byCalls() {
	if s.stable {
		sort.SliceStable(s.elements, s.less)
	} else {
		sort.Slice(s.elements, s.less)
	}
}

// A repeater calls a function many times over, as a sort does, all in one frame.
type repeater struct {
	site     *site
	compiled forge.Caller
}

func newRepeater(signature reflect.Type) repeater {
	args, results := inOrder(0, signature.NumIn()), inOrder(signature.NumIn(), signature.NumOut())
	return repeater{newSite(signature, args, results), newCaller(signature, args, results)}
}

// repeat runs a loop, and gives it a way to call the func value. The arguments and then the results are at values.
func (r repeater) repeat(t *thread, function unsafe.Pointer, values []unsafe.Pointer, loop func(call func())) {
	if !forge.IsForward(function) {
		loop(func() { r.compiled(function, values) })
		return
	}
	c := (*closure)(function)
	drive := func(f *Frame) {
		loop(func() {
			t.poll()
			r.site.copyArgs(f, values)
			if f.function.Defers {
				f.runGuarded()
			} else {
				f.run()
			}
			r.site.copyResults(f, values)
		})
	}
	t.call(c.slot.function.Load(), c, &site{drive: drive}, nil, nil)
}
