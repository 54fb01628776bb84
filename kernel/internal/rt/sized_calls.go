package rt

import (
	"fmt"
	"math/big"
	"reflect"
)

// Sized returns a compiled function, given with its full name, as a cell calls
// it: if it allocates as much as an argument says, that is weighed first.
func Sized(name string, function reflect.Value) reflect.Value {
	size := sizes[name]
	if size == nil {
		return function
	}
	return reflect.MakeFunc(function.Type(), func(args []reflect.Value) []reflect.Value {
		bytes := size(args)
		if bytes > goRefuses {
			panic(runtimeError(fmt.Sprintf("runtime error: size out of range in a call of %s", name)))
		}
		requireRoom(bytes)
		return function.Call(args)
	})
}

// A sizer gives the bytes that a call will allocate. A receiver is argument 0.
type sizer func(args []reflect.Value) float64

const matPath = "gonum.org/v1/gonum/mat."

var sizes = map[string]sizer{
	"strings.Repeat":          product(1, 0, 1),
	"bytes.Repeat":            product(1, 0, 1),
	"(*strings.Builder).Grow": product(1, 1),
	"(*bytes.Buffer).Grow":    product(1, 1),
	"bufio.NewReaderSize":     product(1, 1),
	"bufio.NewWriterSize":     product(1, 1),
	"container/ring.New":      product(32, 0),

	"math/rand/v2.Perm":         product(8, 0),
	"(*math/rand/v2.Rand).Perm": product(8, 1),

	"strconv.FormatFloat":   product(2, 2),
	"strconv.AppendFloat":   product(2, 3),
	"strconv.FormatComplex": product(4, 2),

	"(*math/big.Int).Lsh":         product(1.0/8, 2),
	"(*math/big.Int).SetBit":      product(1.0/8, 2),
	"(*math/big.Int).Exp":         power,
	"(*math/big.Float).Text":      product(2, 2),
	"(*math/big.Float).Append":    product(2, 3),
	"(*math/big.Rat).FloatString": product(2, 1),

	"reflect.MakeSlice":       ofType(reflect.Slice, elementBytes, 2),
	"reflect.MakeChan":        ofType(reflect.Chan, elementBytes, 1),
	"reflect.MakeMapWithSize": ofType(reflect.Map, mapBytes, 1),
	"reflect.New":             oneValue,
	"reflect.Zero":            oneValue,
	"(reflect.Value).Grow": func(args []reflect.Value) float64 {
		if v := args[0].Interface().(reflect.Value); v.Kind() == reflect.Slice {
			return elementBytes(v.Type(), int(args[1].Int()))
		}
		return 0
	},

	matPath + "NewDense":        unlessGiven(product(8, 0, 1)),
	matPath + "NewCDense":       unlessGiven(product(16, 0, 1)),
	matPath + "NewVecDense":     unlessGiven(product(8, 0)),
	matPath + "NewDiagDense":    unlessGiven(product(8, 0)),
	matPath + "NewDiagonalRect": unlessGiven(band(1)),
	matPath + "NewSymDense":     unlessGiven(product(8, 0, 0)),
	matPath + "NewTriDense":     unlessGiven(product(8, 0, 0)),
	matPath + "NewTridiag":      unlessGiven(product(24, 0)),
	matPath + "NewBandDense":    unlessGiven(band(1, 2, 3)),
	matPath + "NewSymBandDense": unlessGiven(band(0, 1)),
	matPath + "NewTriBandDense": unlessGiven(band(0, 1)),

	"(*" + matPath + "Dense).ReuseAs":        product(8, 1, 2),
	"(*" + matPath + "CDense).ReuseAs":       product(16, 1, 2),
	"(*" + matPath + "VecDense).ReuseAsVec":  product(8, 1),
	"(*" + matPath + "SymDense).ReuseAsSym":  product(8, 1, 1),
	"(*" + matPath + "TriDense).ReuseAsTri":  product(8, 1, 1),
	"(*" + matPath + "Dense).Permutation":    product(8, 1, 1),
	"(*" + matPath + "Dense).Grow":           grownMatrix(8, 1, 2),
	"(*" + matPath + "CDense).Grow":          grownMatrix(16, 1, 2),
	"(*" + matPath + "SymDense).GrowSym":     grownMatrix(8, 1, 1),
	"(*" + matPath + "Dense).Mul":            matrixProduct,
	"gonum.org/v1/plot/plotter.NewHist":      product(24, 1),
	"gonum.org/v1/plot/plotter.NewHistogram": product(24, 1),
}

// magnitude is a number, or the length of a text. A negative one is left for the function to refuse.
func magnitude(v reflect.Value) float64 {
	switch {
	case v.CanInt():
		return float64(max(v.Int(), 0))
	case v.CanUint():
		return float64(v.Uint())
	}
	return float64(v.Len())
}

// product multiplies the bytes of a unit by the arguments at these places.
func product(unit float64, places ...int) sizer {
	return func(args []reflect.Value) float64 {
		bytes := unit
		for _, i := range places {
			bytes *= magnitude(args[i])
		}
		return bytes
	}
}

// unlessGiven is for a constructor that allocates only if its last argument is nil.
func unlessGiven(size sizer) sizer {
	return func(args []reflect.Value) float64 {
		if !args[len(args)-1].IsNil() {
			return 0
		}
		return size(args)
	}
}

// band is for a matrix that stores, in each row, its diagonal and so many elements beside it.
func band(columns int, beside ...int) sizer {
	return func(args []reflect.Value) float64 {
		width := 1.0
		for _, i := range beside {
			width += magnitude(args[i])
		}
		return 8 * min(magnitude(args[0]), magnitude(args[columns])+width-1) * width
	}
}

// ofType is for a function whose first argument is a reflect.Type of a container.
func ofType(kind reflect.Kind, bytes func(reflect.Type, int) float64, count int) sizer {
	return func(args []reflect.Value) float64 {
		if t, ok := args[0].Interface().(reflect.Type); ok && t.Kind() == kind {
			return bytes(t, int(args[count].Int()))
		}
		return 0
	}
}

func oneValue(args []reflect.Value) float64 {
	if t, ok := args[0].Interface().(reflect.Type); ok {
		return float64(t.Size())
	}
	return 0
}

// power is for z.Exp(x, y, m), whose result has about y times the bits of x unless there is a modulus.
func power(args []reflect.Value) float64 {
	x, y, m := args[1].Interface().(*big.Int), args[2].Interface().(*big.Int), args[3].Interface().(*big.Int)
	if m != nil && m.Sign() != 0 || x.BitLen() < 2 {
		return 0
	}
	exponent, _ := y.Float64()
	return exponent * float64(x.BitLen()-1) / 8
}

type matrix interface{ Dims() (rows, columns int) }

func grownMatrix(unit float64, moreRows, moreColumns int) sizer {
	return func(args []reflect.Value) float64 {
		rows, columns := args[0].Interface().(matrix).Dims()
		return unit * (float64(rows) + magnitude(args[moreRows])) * (float64(columns) + magnitude(args[moreColumns]))
	}
}

// matrixProduct is for m.Mul(a, b), where a column times a row is an easy slip.
func matrixProduct(args []reflect.Value) float64 {
	if rows, _ := args[0].Interface().(matrix).Dims(); rows > 0 || args[1].IsNil() || args[2].IsNil() {
		return 0
	}
	rows, _ := args[1].Interface().(matrix).Dims()
	_, columns := args[2].Interface().(matrix).Dims()
	return 8 * float64(rows) * float64(columns)
}
