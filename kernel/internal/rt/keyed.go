package rt

import (
	"reflect"
	"slices"
	"unsafe"

	"evalnb/kernel/internal/rt/forge"
)

// A sort calls its comparison some ten times for each element. If that only
// compares keys, each element's keys are worked out once, as by Python's key=.
// The sort then runs Go's own algorithm on the same answers, and so ends in the same order.

// An Order describes a comparison that has no effect, and compares the same keys of both elements.
type Order struct {
	Decision *Decision // on a row of keys, laid out by KeyOffset

	// Reader has the comparison's parameters and free variables, and is given one element as both.
	// It reads all that the comparison could, and leaves its findings in the registers below.
	Reader *Function
	Keys   []Reg
	Calls  []*Slot // the cell's functions that it calls by name, each of which must be a Formula
	Sort   Reg     // a pointer, for RequireFormula
	// A key must stay the same while elements move. So each slice that is indexed
	// by the element's position must be the sorted one, and nothing else that is read may lie in it.
	Indexed  []Reg
	Followed []Extent
}

// A Formula describes a function that ends, and has no effect. It follows no pointer but
// its parameters, and reads no other memory that a slice could hold, except by indexing slices.
type Formula struct {
	Elements []reflect.Type // of those slices
}

// An Extent is so many bytes at the address in a register.
type Extent struct {
	Address Reg
	Size    uintptr
}

// A keyCell holds one key: a string in both words, or a number in the second.
type keyCell struct {
	_      unsafe.Pointer
	number uint64
}

// KeyOffset is where in a row the key with that index lies.
func KeyOffset(index int, kind reflect.Kind) uintptr {
	offset := uintptr(index) * unsafe.Sizeof(keyCell{})
	if kind != reflect.String {
		offset += unsafe.Offsetof(keyCell{}.number)
	}
	return offset
}

// byKeys sorts by the comparison's Order. It does nothing, and reports false, if none holds for these elements.
func (s *sorting) byKeys() bool {
	if !forge.IsForward(s.comparison) {
		return false
	}
	c := (*closure)(s.comparison)
	fn := c.slot.function.Load()
	if fn.Order == nil || fn.Guard.fails() || slices.ContainsFunc(fn.Order.Calls, s.mayNotCall) {
		return false
	}
	order, n := fn.Order, reflect.ValueOf(s.elements).Len()
	rowSize := len(order.Keys) * int(unsafe.Sizeof(keyCell{}))
	if rowSize == 0 || checkSize(float64(n)*float64(rowSize+8)) != nil {
		return false
	}
	rows, valid := unsafe.Pointer(&make([]keyCell, n*len(order.Keys))[0]), false
	read := func(reader *Frame) { valid = s.readKeys(reader, order, rows, rowSize) }
	// After a panic it is for the comparison to say whether Go gets that far, and when.
	s.thread.attempt(func() { s.thread.call(order.Reader, c, &site{drive: read}, nil, nil) })
	if !valid {
		return false
	}

	sorted := make([]int, n)
	for i := range sorted {
		sorted[i] = i
	}
	sorter := slices.SortFunc[[]int]
	if s.stable {
		sorter = slices.SortStableFunc[[]int]
	}
	t, decision := s.thread, order.Decision
	sorter(sorted, func(i, j int) int {
		t.poll()
		answer := decision.decide(unsafe.Add(rows, i*rowSize), unsafe.Add(rows, j*rowSize))
		if answer == nil { // No element has moved yet, so the comparison finds both where they were.
			answer = Answer(s.less(i, j))
		}
		if answer.isBefore {
			return -1
		}
		return 1 // The algorithms ask only whether it is negative.
	})
	rearrange(sorted, reflect.Swapper(s.elements))
	return true
}

// mayNotCall reports whether a function is no formula, or indexes a slice that could share the sorted one's memory.
func (s *sorting) mayNotCall(slot *Slot) bool {
	fn := slot.function.Load()
	if fn.Formula == nil || fn.Guard.fails() {
		return true
	}
	return slices.ContainsFunc(fn.Formula.Elements, func(element reflect.Type) bool {
		// Types are told apart by layout, since each of a cell's has several versions.
		sorted := reflect.TypeOf(s.elements).Elem()
		alike := element.Kind() == sorted.Kind() && element.Size() == sorted.Size()
		return alike || hasArray(element) || hasArray(sorted)
	})
}

// RequireFormula comes before a Reader's call of a func value. It ends the reading unless the sort may make that call.
func RequireFormula(sort, function Reg) Op {
	return func(f *Frame) {
		value := *reg[unsafe.Pointer](f, function)
		if !forge.IsForward(value) || (*reg[*sorting](f, sort)).mayNotCall((*closure)(value).slot) {
			panic("a key is no formula")
		}
	}
}

// hasArray reports whether a part of a value could be sliced.
func hasArray(t reflect.Type) bool {
	if t.Kind() == reflect.Struct {
		for field := range t.Fields() {
			if hasArray(field.Type) {
				return true
			}
		}
	}
	return t.Kind() == reflect.Array
}

// readKeys fills a row for each element, and reports whether the keys would stay the same while elements move.
func (s *sorting) readKeys(reader *Frame, order *Order, rows unsafe.Pointer, rowSize int) bool {
	elements, fn := reflect.ValueOf(s.elements), reader.function
	*reg[*sorting](reader, order.Sort) = s
	size := elements.Type().Elem().Size()
	start := elements.Pointer()
	end := start + uintptr(elements.Len())*size
	offsets := make([]uintptr, len(order.Keys))
	for k, r := range order.Keys {
		offsets[k] = KeyOffset(k, fn.Registers[r].Type.Kind())
	}
	for i := range elements.Len() {
		s.thread.poll()
		s.pass(reader, i)
		reader.run()
		for _, read := range order.Followed {
			if address := *reg[uintptr](reader, read.Address); address < end && start < address+read.Size {
				return false
			}
		}
		row := unsafe.Add(rows, i*rowSize)
		for k, r := range order.Keys {
			fn.shapes[r].copy(unsafe.Add(row, offsets[k]), reader.regs[r])
		}
	}
	return !slices.ContainsFunc(order.Indexed, func(r Reg) bool {
		return uintptr(reg[slice](reader, r).Data) != start || fn.Registers[r].Type.Elem().Size() != size
	})
}

// rearrange brings the element at from[i] to i, one cycle of the permutation at a time. It uses up from.
func rearrange(from []int, swap func(i, j int)) {
	for start := range from {
		i := start
		for from[i] != start {
			next := from[i]
			swap(i, next)
			from[i], i = i, next
		}
		from[i] = i
	}
}
