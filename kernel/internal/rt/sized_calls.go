package rt

import (
	"fmt"
	"math"
	"math/big"
	"os"
	"reflect"

	"gonum.org/v1/gonum/mat"
)

// Sized returns a compiled function, given with its full name, as a cell calls
// it: if it allocates as much as an argument says, that is weighed first.
func Sized(name string, function reflect.Value) reflect.Value {
	if weighed, ok := sizedText[name]; ok {
		return reflect.ValueOf(weighed)
	}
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
	"os.ReadFile":             fileSize,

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
	"gonum.org/v1/plot/plotter.NewHist":      product(24, 1),
	"gonum.org/v1/plot/plotter.NewHistogram": product(24, 1),

	// These can make a huge matrix of modest ones, as when rows and columns are mixed up.
	matPath + "DenseCopyOf":                     matrixOf(rows(0), columns(0)),
	"(*" + matPath + "Dense).CloneFrom":         matrixOf(rows(1), columns(1)),
	"(*" + matPath + "Dense).Mul":               ifEmpty(matrixOf(rows(1), columns(2))),
	"(*" + matPath + "Dense).Outer":             ifEmpty(matrixOf(vectorLength(2), vectorLength(3))),
	"(*" + matPath + "Dense).Kronecker":         ifEmpty(matrixOf(rows(1), columns(1), rows(2), columns(2))),
	"(*" + matPath + "SymDense).SymOuterK":      ifEmpty(matrixOf(rows(2), rows(2))),
	"(*" + matPath + "QR).QTo":                  matrixOf(rows(0), rows(0)),
	"(*" + matPath + "LQ).Factorize":            matrixOf(columns(1), columns(1)),
	"(*" + matPath + "SVD).Factorize":           singularVectors,
	"gonum.org/v1/gonum/stat.CovarianceMatrix":  ifEmpty(matrixOf(columns(1), columns(1))),
	"gonum.org/v1/gonum/stat.CorrelationMatrix": ifEmpty(matrixOf(columns(1), columns(1))),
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

// dimensions are those of a matrix, or zero for nil, which is left for the function to refuse.
func dimensions(v reflect.Value) (rows, columns float64) {
	if v.IsNil() {
		return 0, 0
	}
	r, c := v.Interface().(matrix).Dims()
	return float64(r), float64(c)
}

// A side is a dimension of one of a call's arguments.
type side func(args []reflect.Value) float64

func rows(place int) side {
	return func(args []reflect.Value) float64 {
		n, _ := dimensions(args[place])
		return n
	}
}

func columns(place int) side {
	return func(args []reflect.Value) float64 {
		_, n := dimensions(args[place])
		return n
	}
}

func vectorLength(place int) side {
	return func(args []reflect.Value) float64 { return math.Max(dimensions(args[place])) }
}

// matrixOf is for a matrix with as many elements as the product of the sides.
func matrixOf(sides ...side) sizer {
	return func(args []reflect.Value) float64 {
		bytes := 8.0
		for _, side := range sides {
			bytes *= side(args)
		}
		return bytes
	}
}

// ifEmpty is for a call that allocates only if its first argument is an empty matrix.
func ifEmpty(size sizer) sizer {
	return func(args []reflect.Value) float64 {
		if rows(0)(args) > 0 {
			return 0
		}
		return size(args)
	}
}

// singularVectors is for svd.Factorize(a, kind), whose full U and V are square.
func singularVectors(args []reflect.Value) (bytes float64) {
	r, c := dimensions(args[1])
	kind := mat.SVDKind(args[2].Int())
	if kind&mat.SVDFullU != 0 {
		bytes += 8 * r * r
	}
	if kind&mat.SVDFullV != 0 {
		bytes += 8 * c * c
	}
	return bytes
}

func fileSize(args []reflect.Value) float64 {
	info, err := os.Stat(args[0].String())
	if err != nil {
		return 0
	}
	return float64(info.Size())
}
