package rt

import (
	"cmp"
	"reflect"
	"sort"
	"unsafe"

	"evalnb/kernel/internal/rt/forge"
)

// These operations are the generic standard functions that sorting and searching call most.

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

// IndexOf is to = slices.Index(x, wanted), for a slice of a basic type.
func IndexOf(t reflect.Type, to, x, wanted Reg) Op {
	equal, size := forge.Equality(t.Elem()), elementSize(t)
	return func(f *Frame) {
		s, found := reg[slice](f, x), -1
		for i := range s.Len {
			if equal(unsafe.Add(s.Data, i*size), f.regs[wanted]) {
				found = i
				break
			}
		}
		*reg[int](f, to) = found
	}
}

// SortFunc is slices.SortFunc(x, comparison), or slices.SortStableFunc. Package
// sort runs the same algorithms, so equal elements end up in the same order.
func SortFunc(t, signature reflect.Type, stable bool, x, comparison Reg) Op {
	size, args, results := elementSize(t), []Reg{0, 1}, []Reg{2}
	at, compiled := newSite(signature, args, results), newCaller(signature, args, results)
	sorter := sort.Slice
	if stable {
		sorter = sort.SliceStable
	}
	return func(f *Frame) {
		data, function := reg[slice](f, x).Data, *reg[unsafe.Pointer](f, comparison)
		var order int
		values := []unsafe.Pointer{nil, nil, unsafe.Pointer(&order)}
		sorter(forge.At(t, f.regs[x]).Interface(), func(i, j int) bool {
			values[0], values[1] = unsafe.Add(data, i*size), unsafe.Add(data, j*size)
			if forge.IsForward(function) {
				c := (*closure)(function)
				f.thread.call(c.slot.function.Load(), c, at, values, nil)
			} else {
				compiled(function, values)
			}
			f.thread.poll()
			return order < 0
		})
	}
}
