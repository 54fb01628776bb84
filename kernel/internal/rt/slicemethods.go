package rt

import (
	"container/heap"
	"reflect"
	"sort"
	"unsafe"

	"evalnb/kernel/internal/rt/forge"
)

// Packages sort and container/heap call Len, Less and Swap many times for each
// element. Where these are the usual one-liners on a slice, their work is done here without a call.

// A SliceMethod describes such a Len, Less or Swap.
type SliceMethod struct {
	offset uintptr // of the slice, in the receiver
	size   int     // of an element

	decision *Decision // of Less, on the fields of an element
	indirect bool      // or of what it points to
	pointers []bool    // for Swap: which words of an element are pointers
}

// LenMethod describes a method that returns the length of the slice at an offset in its receiver.
func LenMethod(offset uintptr) *SliceMethod { return &SliceMethod{offset: offset} }

// LessMethod describes a method that compares two elements of that slice, or their fields.
func LessMethod(offset uintptr, element reflect.Type, decision *Decision) *SliceMethod {
	indirect := element.Kind() == reflect.Pointer
	return &SliceMethod{offset: offset, size: int(element.Size()), decision: decision, indirect: indirect}
}

const wordSize = 8

// SwapMethod describes a method that swaps two elements of that slice. It is nil unless they are whole words.
func SwapMethod(offset uintptr, element reflect.Type) *SliceMethod {
	offsets, listed := forge.PointerWords(element)
	if !listed || element.Align() != wordSize {
		return nil
	}
	pointers := make([]bool, element.Size()/wordSize)
	for _, offset := range offsets {
		pointers[offset/wordSize] = true
	}
	return &SliceMethod{offset: offset, size: int(element.Size()), pointers: pointers}
}

// elements returns the addresses of two elements, or nil if the method would panic.
func (m *SliceMethod) elements(receiver unsafe.Pointer, i, j int) (first, second unsafe.Pointer) {
	s := (*slice)(unsafe.Add(receiver, m.offset))
	if uint(i) >= uint(s.Len) || uint(j) >= uint(s.Len) {
		return nil, nil
	}
	return unsafe.Add(s.Data, i*m.size), unsafe.Add(s.Data, j*m.size)
}

// A delegate stands in for a cell's sort.Interface or heap.Interface.
// It passes on each call that no SliceMethod settles.
type delegate struct {
	sortable sort.Interface
	heap     heap.Interface

	thread             *thread
	receiver           unsafe.Pointer
	length, less, swap *SliceMethod
}

func (d *delegate) Len() int {
	if d.length == nil {
		return d.sortable.Len()
	}
	return (*slice)(unsafe.Add(d.receiver, d.length.offset)).Len
}

func (d *delegate) Less(i, j int) bool {
	if d.less == nil {
		return d.sortable.Less(i, j)
	}
	d.thread.poll()
	first, second := d.less.elements(d.receiver, i, j)
	if first != nil && d.less.indirect {
		first, second = *(*unsafe.Pointer)(first), *(*unsafe.Pointer)(second)
	}
	if first != nil && second != nil {
		if answer := d.less.decision.decide(first, second); answer != nil {
			return answer.isBefore
		}
	}
	return d.sortable.Less(i, j)
}

func (d *delegate) Swap(i, j int) {
	var first, second unsafe.Pointer
	if d.swap != nil {
		first, second = d.swap.elements(d.receiver, i, j)
	}
	if first == nil {
		d.sortable.Swap(i, j)
		return
	}
	for word, isPointer := range d.swap.pointers {
		x, y := unsafe.Add(first, word*wordSize), unsafe.Add(second, word*wordSize)
		if isPointer {
			exchange((*unsafe.Pointer)(x), (*unsafe.Pointer)(y))
		} else {
			exchange((*uint64)(x), (*uint64)(y))
		}
	}
}

func exchange[T any](x, y *T) { *x, *y = *y, *x }

func (d *delegate) Push(x any) { d.heap.Push(x) }
func (d *delegate) Pop() any   { return d.heap.Pop() }

// delegateFor returns a delegate for the methods of a value.
func delegateFor(sortable sort.Interface) *delegate {
	t := currentThread()
	if t == nil {
		return &delegate{sortable: sortable}
	}
	d := t.spareDelegate
	if t.spareDelegate = nil; d == nil {
		d = &delegate{thread: t}
	}
	d.sortable = sortable
	if value := (*forge.Interface)(unsafe.Pointer(&sortable)); value.Data != nil {
		table := (*forge.Table)(value.Type)
		d.receiver = value.Data
		d.length, d.less, d.swap = sliceMethod(table, 0), sliceMethod(table, 1), sliceMethod(table, 2)
	}
	return d
}

// done keeps a delegate for the next call, since a loop may push to a heap at each turn.
func (d *delegate) done() {
	if t := d.thread; t != nil {
		*d = delegate{thread: t}
		t.spareDelegate = d
	}
}

// sliceMethod describes the present code of a method, or is nil.
func sliceMethod(table *forge.Table, index int) *SliceMethod {
	method := table.Method(index)
	if !forge.IsForward(method) {
		return nil
	}
	fn := (*closure)(method).slot.function.Load()
	if fn.OnValue != nil {
		fn = fn.OnValue.function.Load()
	}
	if fn.Guard.fails() {
		return nil
	}
	return fn.SliceMethod
}

var reversedType = reflect.TypeOf(sort.Reverse(nil))

// delegated is the value to give to package sort. It looks through sort.Reverse.
func delegated(sortable sort.Interface) sort.Interface {
	if reflect.TypeOf(sortable) == reversedType {
		if inner, ok := reflect.ValueOf(sortable).Elem().Field(0).Interface().(sort.Interface); ok {
			return sort.Reverse(delegated(inner))
		}
	}
	return delegateFor(sortable)
}

func delegateForHeap(h heap.Interface) *delegate {
	d := delegateFor(h)
	d.heap = h
	return d
}

func heapInit(h heap.Interface) {
	d := delegateForHeap(h)
	heap.Init(d)
	d.done()
}

func heapPush(h heap.Interface, x any) {
	d := delegateForHeap(h)
	heap.Push(d, x)
	d.done()
}

func heapPop(h heap.Interface) any {
	d := delegateForHeap(h)
	popped := heap.Pop(d)
	d.done()
	return popped
}

func heapRemove(h heap.Interface, i int) any {
	d := delegateForHeap(h)
	removed := heap.Remove(d, i)
	d.done()
	return removed
}

func heapFix(h heap.Interface, i int) {
	d := delegateForHeap(h)
	heap.Fix(d, i)
	d.done()
}
