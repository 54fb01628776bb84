package rt

import (
	"fmt"
	"math"
	"reflect"
	"unsafe"

	"evalnb/kernel/internal/rt/forge"
)

type slice = forge.Slice

// bounds returns a slice that takes no memory, so that indexing or slicing it
// checks bounds and fails with Go's own message.
func bounds(length, capacity int) []struct{} {
	return *(*[]struct{})(unsafe.Pointer(&slice{Data: unsafe.Pointer(&zeros), Len: length, Cap: capacity}))
}

// view returns a reader of a string, slice, array or pointer to an array as a slice.
func view(t reflect.Type, x Reg) func(*Frame) slice {
	switch t.Kind() {
	case reflect.String:
		return func(f *Frame) slice {
			s := *reg[string](f, x)
			return slice{Data: unsafe.Pointer(unsafe.StringData(s)), Len: len(s), Cap: len(s)}
		}
	case reflect.Array:
		n := t.Len()
		return func(f *Frame) slice { return slice{Data: f.regs[x], Len: n, Cap: n} }
	case reflect.Pointer:
		n := t.Elem().Len()
		return func(f *Frame) slice { return slice{Data: f.pointer(x), Len: n, Cap: n} }
	}
	return func(f *Frame) slice { return *reg[slice](f, x) }
}

func elementSize(t reflect.Type) int {
	switch t.Kind() {
	case reflect.String:
		return 1
	case reflect.Pointer:
		t = t.Elem()
	}
	return int(t.Elem().Size())
}

// ElementAddress is to = &x[index], for a pointer to an array.
func ElementAddress(t reflect.Type, to, x, index Reg) Op {
	size := elementSize(t)
	n := t.Elem().Len()
	return func(f *Frame) {
		array, i := f.pointer(x), *reg[int](f, index)
		_ = bounds(n, n)[i]
		*reg[unsafe.Pointer](f, to) = unsafe.Add(array, i*size)
	}
}

// Element is to = x[index], for an array or a string.
func Element(t reflect.Type, to, x, index Reg) Op {
	if t.Kind() == reflect.String {
		return func(f *Frame) { *reg[byte](f, to) = (*reg[string](f, x))[*reg[int](f, index)] }
	}
	elem, n, size := shapeOf(t.Elem()), t.Len(), elementSize(t)
	return func(f *Frame) {
		i := *reg[int](f, index)
		_ = bounds(n, n)[i]
		elem.copy(f.regs[to], unsafe.Add(f.regs[x], i*size))
	}
}

func (f *Frame) intOr(r Reg, absent int) int {
	if r == None {
		return absent
	}
	return *reg[int](f, r)
}

// Slice is to = x[low:high:limit]; any of the three may be None.
func Slice(t reflect.Type, to, x, low, high, limit Reg) Op {
	if t.Kind() == reflect.String {
		return func(f *Frame) {
			s := *reg[string](f, x)
			*reg[string](f, to) = s[f.intOr(low, 0):f.intOr(high, len(s))]
		}
	}
	read, size, isArray := view(t, x), elementSize(t), t.Kind() == reflect.Pointer
	return func(f *Frame) {
		s := read(f)
		i, j := f.intOr(low, 0), f.intOr(high, s.Len)
		if isArray {
			checkArrayBounds(s.Len, j, limit != None, f.intOr(limit, j))
		}
		part := bounds(s.Len, s.Cap)
		if limit == None {
			part = part[i:j]
		} else {
			part = part[i:j:*reg[int](f, limit)]
		}
		if cap(part) > 0 { // Never point past the end.
			s.Data = unsafe.Add(s.Data, i*size)
		}
		*reg[slice](f, to) = slice{Data: s.Data, Len: len(part), Cap: cap(part)}
	}
}

// checkArrayBounds words the one fault for which Go speaks of an array's length, not its capacity.
func checkArrayBounds(length, high int, full bool, limit int) {
	switch {
	case full && limit > length:
		panic(runtimeError(fmt.Sprintf("runtime error: slice bounds out of range [::%d] with length %d", limit, length)))
	case !full && high > length:
		panic(runtimeError(fmt.Sprintf("runtime error: slice bounds out of range [:%d] with length %d", high, length)))
	}
}

// MakeSlice is to = make(t, length, capacity).
func MakeSlice(t reflect.Type, to, length, capacity Reg) Op {
	const addressSpace int64 = 1 << 48
	elem, size, most := forge.Descriptor(t.Elem()), elementSize(t), math.MaxInt
	if size > 0 {
		most = int(min(addressSpace/int64(size), math.MaxInt))
	}
	return func(f *Frame) {
		n, c := *reg[int](f, length), *reg[int](f, capacity)
		switch {
		case n < 0 || n > most:
			panic(runtimeError("runtime error: makeslice: len out of range"))
		case c < n || c > most:
			panic(runtimeError("runtime error: makeslice: cap out of range"))
		}
		requireRoom(float64(c * size))
		*reg[slice](f, to) = slice{Data: forge.NewArray(elem, c), Len: n, Cap: c}
	}
}

// Length is to = len(x), for a string, slice, map or channel.
func Length(t reflect.Type, to, x Reg) Op {
	if t.Kind() == reflect.String || t.Kind() == reflect.Slice {
		return func(f *Frame) { *reg[int](f, to) = reg[forge.String](f, x).Len }
	}
	if t.Kind() == reflect.Map {
		return func(f *Frame) { *reg[int](f, to) = forge.MapLength(*reg[unsafe.Pointer](f, x)) }
	}
	return func(f *Frame) { *reg[int](f, to) = forge.At(t, f.regs[x]).Len() }
}

// Capacity is to = cap(x), for a slice or channel.
func Capacity(t reflect.Type, to, x Reg) Op {
	return func(f *Frame) { *reg[int](f, to) = forge.At(t, f.regs[x]).Cap() }
}

// Append is to = append(x, more...), where more may be an array.
func Append(t, moreType reflect.Type, to, x, more Reg) Op {
	general := appendAll(t, moreType, to, x, more)
	if moreType.Kind() != reflect.Array || moreType.Len() != 1 {
		return general
	}
	elem, size := shapeOf(t.Elem()), elementSize(t)
	return func(f *Frame) {
		s := *reg[slice](f, x)
		if s.Len == s.Cap {
			general(f)
			return
		}
		elem.copy(unsafe.Add(s.Data, s.Len*size), f.regs[more])
		s.Len++
		*reg[slice](f, to) = s
	}
}

// appendAll grows a slice just as Go does.
func appendAll(t, moreType reflect.Type, to, x, more Reg) Op {
	elem, size, read := shapeOf(t.Elem()), elementSize(t), view(moreType, more)
	return func(f *Frame) {
		added, s := read(f), reg[slice](f, to)
		*s = *reg[slice](f, x)
		if added.Len == 0 {
			return
		}
		if added.Len > s.Cap-s.Len {
			if s.Len+added.Len < 0 {
				panic(runtimeError("runtime error: growslice: len out of range"))
			}
			requireRoom(float64(size) * grownCapacity(s.Cap, s.Len+added.Len))
			forge.At(t, f.regs[to]).Grow(added.Len)
		}
		end := unsafe.Add(s.Data, s.Len*size)
		s.Len += added.Len
		if added.Len == 1 {
			elem.copy(end, added.Data)
		} else {
			forge.CopySlice(elem.descriptor, slice{Data: end, Len: added.Len, Cap: added.Len}, added)
		}
	}
}

// CopySlice is count = copy(to, from).
func CopySlice(t, fromType reflect.Type, count, to, from Reg) Op {
	elem, read := forge.Descriptor(t.Elem()), view(fromType, from)
	return func(f *Frame) { *reg[int](f, count) = forge.CopySlice(elem, *reg[slice](f, to), read(f)) }
}

// Clear is clear(x), for a slice or map.
func Clear(t reflect.Type, x Reg) Op {
	return func(f *Frame) { forge.At(t, f.regs[x]).Clear() }
}

// ArrayPointer is to = (*[length]T)(x).
func ArrayPointer(length int, to, x Reg) Op {
	return func(f *Frame) {
		s := reg[slice](f, x)
		if s.Len < length {
			panic(runtimeError(fmt.Sprintf(
				"runtime error: cannot convert slice with length %d to array or pointer to array with length %d", s.Len, length)))
		}
		*reg[unsafe.Pointer](f, to) = s.Data
	}
}
