package rt

import (
	"cmp"
	"go/token"
	"reflect"
	"unsafe"
)

type number interface {
	int | int8 | int16 | int32 | int64 | uint | uint8 | uint16 | uint32 | uint64 | float32 | float64
}

// numeric holds the operations on one real number type.
type numeric struct {
	convert func(kind reflect.Kind, to, from Reg) Op
	extreme func(largest bool, to, x, y Reg) Op
	compare func(less bool, to, x, y Reg) Op
	outcome func(x, y unsafe.Pointer) outcome
	isZero  func(*Frame, Reg) bool
	isBelow func(*Frame, Reg) bool // zero
}

func numericOf[T number]() numeric {
	return numeric{
		convertFrom[T], extreme[T], compare[T], compareNumbers[T],
		func(f *Frame, r Reg) bool { return *reg[T](f, r) == 0 },
		func(f *Frame, r Reg) bool { return *reg[T](f, r) < 0 },
	}
}

var numerics = map[reflect.Kind]numeric{
	reflect.Int: numericOf[int](), reflect.Int8: numericOf[int8](), reflect.Int16: numericOf[int16](),
	reflect.Int32: numericOf[int32](), reflect.Int64: numericOf[int64](),
	reflect.Uint: numericOf[uint](), reflect.Uint8: numericOf[uint8](), reflect.Uint16: numericOf[uint16](),
	reflect.Uint32: numericOf[uint32](), reflect.Uint64: numericOf[uint64](), reflect.Uintptr: numericOf[uint](),
	reflect.Float32: numericOf[float32](), reflect.Float64: numericOf[float64](),
}

// ConvertNumber is to = T(from), between two real or two complex types.
func ConvertNumber(toKind, fromKind reflect.Kind, to, from Reg) Op {
	switch fromKind {
	case reflect.Complex64:
		return func(f *Frame) { *reg[complex128](f, to) = complex128(*reg[complex64](f, from)) }
	case reflect.Complex128:
		return func(f *Frame) { *reg[complex64](f, to) = complex64(*reg[complex128](f, from)) }
	}
	return numerics[fromKind].convert(toKind, to, from)
}

func convertFrom[From number](kind reflect.Kind, to, from Reg) Op {
	return map[reflect.Kind]func(to, from Reg) Op{
		reflect.Int: convert[int, From], reflect.Int8: convert[int8, From], reflect.Int16: convert[int16, From],
		reflect.Int32: convert[int32, From], reflect.Int64: convert[int64, From],
		reflect.Uint: convert[uint, From], reflect.Uint8: convert[uint8, From], reflect.Uint16: convert[uint16, From],
		reflect.Uint32: convert[uint32, From], reflect.Uint64: convert[uint64, From], reflect.Uintptr: convert[uint, From],
		reflect.Float32: convert[float32, From], reflect.Float64: convert[float64, From],
	}[kind](to, from)
}

func convert[To, From number](to, from Reg) Op {
	return func(f *Frame) { *reg[To](f, to) = To(*reg[From](f, from)) }
}

// Extreme is to = max(x, y) or to = min(x, y).
func Extreme(kind reflect.Kind, largest bool, to, x, y Reg) Op {
	if kind == reflect.String {
		return extreme[string](largest, to, x, y)
	}
	return numerics[kind].extreme(largest, to, x, y)
}

func extreme[T cmp.Ordered](largest bool, to, x, y Reg) Op {
	if largest {
		return func(f *Frame) { *reg[T](f, to) = max(*reg[T](f, x), *reg[T](f, y)) }
	}
	return func(f *Frame) { *reg[T](f, to) = min(*reg[T](f, x), *reg[T](f, y)) }
}

// These are variables so that the faults below happen, and Go raises its own errors.
var zero, minusOne = 0, -1

// CheckDivisor panics if an integer is zero. Yaegi would too, but could not say where.
func CheckDivisor(kind reflect.Kind, x Reg) Op {
	if kind == reflect.Int {
		return func(f *Frame) {
			if *reg[int](f, x) == 0 {
				_ = 1 / zero
			}
		}
	}
	isZero := numerics[kind].isZero
	return func(f *Frame) {
		if isZero(f, x) {
			_ = 1 / zero
		}
	}
}

// CheckShift panics if an integer is negative.
func CheckShift(kind reflect.Kind, x Reg) Op {
	isBelow := numerics[kind].isBelow
	return func(f *Frame) {
		if isBelow(f, x) {
			_ = 1 << minusOne
		}
	}
}

// ComplexArithmetic is to = x op y, or to = -x if y is None.
func ComplexArithmetic(kind reflect.Kind, op token.Token, to, x, y Reg) Op {
	if kind == reflect.Complex64 {
		return complexArithmetic[complex64](op, to, x, y)
	}
	return complexArithmetic[complex128](op, to, x, y)
}

func complexArithmetic[T complex64 | complex128](op token.Token, to, x, y Reg) Op {
	switch {
	case y == None:
		return func(f *Frame) { *reg[T](f, to) = -*reg[T](f, x) }
	case op == token.ADD:
		return func(f *Frame) { *reg[T](f, to) = *reg[T](f, x) + *reg[T](f, y) }
	case op == token.SUB:
		return func(f *Frame) { *reg[T](f, to) = *reg[T](f, x) - *reg[T](f, y) }
	case op == token.MUL:
		return func(f *Frame) { *reg[T](f, to) = *reg[T](f, x) * *reg[T](f, y) }
	}
	return func(f *Frame) { *reg[T](f, to) = *reg[T](f, x) / *reg[T](f, y) }
}

// MakeComplex is to = complex(x, y).
func MakeComplex(kind reflect.Kind, to, x, y Reg) Op {
	if kind == reflect.Complex64 {
		return func(f *Frame) { *reg[complex64](f, to) = complex(*reg[float32](f, x), *reg[float32](f, y)) }
	}
	return func(f *Frame) { *reg[complex128](f, to) = complex(*reg[float64](f, x), *reg[float64](f, y)) }
}
