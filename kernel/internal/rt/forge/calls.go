package forge

import (
	"reflect"
	"slices"
	"unsafe"
)

// This file calls compiled functions without reflection, which takes some 200 ns a call.
//
// Go passes arguments and results in the processor's registers: integers and
// pointers in one series, floats in another, a string, slice or struct word by word
// (src/cmd/compile/abi-internal.md). A function ignores the registers that it does not
// need. So any function with few enough arguments can be called as one that takes them all.

const (
	integerRegisters = 9 // amd64 has that many, and arm64 more
	floatRegisters   = 4 // both have more
)

// A Caller calls a func value. Its arguments and results are among values, by address.
// The arguments must stay where they are until it returns: that keeps what they point to alive.
type Caller func(function unsafe.Pointer, values []unsafe.Pointer)

// NewCaller returns a Caller for functions of one signature. The numbers say which of
// the values are arguments and results. It returns nil for a signature that needs reflection.
func NewCaller[Index ~int](signature reflect.Type, args, results []Index) Caller {
	var c call
	for i, value := range args {
		if !c.addArgument(signature.In(i), int(value), 0) {
			return nil
		}
	}
	if len(c.integers) > integerRegisters || len(c.floats) > floatRegisters || len(results) != signature.NumOut() {
		return nil
	}
	var classes []class
	for i, value := range results {
		c.results = append(c.results, int(value))
		classes = append(classes, classOf(signature.Out(i)))
	}
	switch {
	case len(classes) == 0:
		return c.withoutResult
	case len(classes) <= 2 && callers[classes[0]] != nil:
		second := noClass
		if len(classes) == 2 {
			second = classes[1]
		}
		if caller := callers[classes[0]][second]; caller != nil {
			return caller(&c)
		}
	case len(classes) == 3 && [3]class(classes) == [3]class{stringClass, stringClass, byteClass}:
		return c.withThreeResults
	}
	return nil
}

// A class is a set of types that are passed and returned alike.
type class uint8

const (
	noClass class = iota // stands for no value
	byteClass
	halfWordClass
	wordClass
	floatClass
	pointerClass
	stringClass
	sliceClass
	interfaceClass
	otherClass
)

func classOf(t reflect.Type) class {
	switch t.Kind() {
	case reflect.Bool, reflect.Int8, reflect.Uint8:
		return byteClass
	case reflect.Int32, reflect.Uint32:
		return halfWordClass
	case reflect.Int, reflect.Int64, reflect.Uint, reflect.Uint64, reflect.Uintptr:
		return wordClass
	case reflect.Float64:
		return floatClass
	case reflect.Pointer, reflect.UnsafePointer, reflect.Map, reflect.Chan, reflect.Func:
		return pointerClass
	case reflect.String:
		return stringClass
	case reflect.Slice:
		return sliceClass
	case reflect.Interface:
		return interfaceClass
	}
	return otherClass
}

// CalledAlike reports whether a function of one signature can stand in for one of the other.
func CalledAlike(a, b reflect.Type) bool {
	sameClass := func(x, y reflect.Type) bool { return classOf(x) == classOf(y) && classOf(x) != otherClass }
	return slices.EqualFunc(slices.Collect(a.Ins()), slices.Collect(b.Ins()), sameClass) &&
		slices.EqualFunc(slices.Collect(a.Outs()), slices.Collect(b.Outs()), sameClass)
}

// A call says where the registers are filled from, and where the results go.
type call struct {
	integers, floats []piece
	results          []int
}

// A piece is the part of an argument that goes into one register.
type piece struct {
	value        int
	offset, size uintptr
}

func (c *call) addArgument(t reflect.Type, value int, offset uintptr) (fits bool) {
	switch classOf(t) {
	case floatClass:
		c.floats = append(c.floats, piece{value, offset, t.Size()})
	case otherClass:
		if t.Kind() != reflect.Struct || t.Size() == 0 {
			return false
		}
		for field := range t.Fields() {
			if !c.addArgument(field.Type, value, offset+field.Offset) {
				return false
			}
		}
	default:
		for part := uintptr(0); part < t.Size(); part += word {
			c.integers = append(c.integers, piece{value, offset + part, min(t.Size(), word)})
		}
	}
	return true
}

type registers struct {
	n [integerRegisters]uintptr
	x [floatRegisters]float64
}

func (c *call) fill(r *registers, values []unsafe.Pointer) {
	for i, p := range c.integers {
		switch address := unsafe.Add(values[p.value], p.offset); p.size {
		case word:
			r.n[i] = *(*uintptr)(address)
		case 1:
			r.n[i] = uintptr(*(*uint8)(address))
		default:
			r.n[i] = uintptr(*(*uint32)(address))
		}
	}
	for i, p := range c.floats {
		r.x[i] = *(*float64)(unsafe.Add(values[p.value], p.offset))
	}
}

// invoke calls the function. Several results come back as the fields of a struct do.
// R has the results' own pointers, so the collector never misses one.
func invoke[R any](c *call, function unsafe.Pointer, values []unsafe.Pointer) R {
	var r registers
	c.fill(&r, values)
	n, x := &r.n, &r.x
	f := *(*func(_, _, _, _, _, _, _, _, _ uintptr, _, _, _, _ float64) R)(unsafe.Pointer(&function))
	return f(n[0], n[1], n[2], n[3], n[4], n[5], n[6], n[7], n[8], x[0], x[1], x[2], x[3])
}

// callers has a maker of Callers for each class of first result, and of second.
var callers = map[class]map[class]func(*call) Caller{
	byteClass:      callersFor[uint8](),
	halfWordClass:  callersFor[uint32](),
	wordClass:      callersFor[uint64](),
	floatClass:     callersFor[float64](),
	pointerClass:   callersFor[unsafe.Pointer](),
	stringClass:    callersFor[string](),
	sliceClass:     callersFor[[]byte](),
	interfaceClass: callersFor[Interface](),
}

func callersFor[R any]() map[class]func(*call) Caller {
	return map[class]func(*call) Caller{
		noClass:        withResult[R],
		byteClass:      withTwoResults[R, uint8],
		wordClass:      withTwoResults[R, uint64],
		interfaceClass: withTwoResults[R, Interface],
	}
}

func (c *call) withoutResult(function unsafe.Pointer, values []unsafe.Pointer) {
	invoke[struct{}](c, function, values)
}

func withResult[R any](c *call) Caller {
	to := c.results[0]
	return func(function unsafe.Pointer, values []unsafe.Pointer) {
		*(*R)(values[to]) = invoke[R](c, function, values)
	}
}

type pair[A, B any] struct {
	first  A
	second B
}

func withTwoResults[A, B any](c *call) Caller {
	return func(function unsafe.Pointer, values []unsafe.Pointer) {
		both := invoke[pair[A, B]](c, function, values)
		*(*A)(values[c.results[0]]) = both.first
		*(*B)(values[c.results[1]]) = both.second
	}
}

// withThreeResults is for strings.Cut and its like.
func (c *call) withThreeResults(function unsafe.Pointer, values []unsafe.Pointer) {
	all := invoke[pair[pair[string, string], bool]](c, function, values)
	*(*string)(values[c.results[0]]) = all.first.first
	*(*string)(values[c.results[1]]) = all.first.second
	*(*bool)(values[c.results[2]]) = all.second
}
