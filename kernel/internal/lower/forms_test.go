package lower_test

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"evalnb/internal/testenv"
)

// TestPrograms compares with the compiler each operation of the run-time, the
// treatment of a cell's types, and the generic standard functions.
func TestPrograms(t *testing.T) {
	paths, _ := filepath.Glob("testdata/*.go")
	if len(paths) == 0 {
		t.Fatal("no programs in testdata")
	}
	for _, path := range paths {
		t.Run(filepath.Base(path), func(t *testing.T) {
			t.Parallel()
			compare(t, path)
		})
	}
}

var (
	signedTypes   = []string{"int", "int8", "int16", "int32", "int64"}
	unsignedTypes = []string{"uint", "uint8", "uint16", "uint32", "uint64", "uintptr"}
	integerTypes  = slices.Concat(signedTypes, unsignedTypes)
	floatTypes    = []string{"float32", "float64"}
	numberTypes   = slices.Concat(integerTypes, floatTypes)
	orderedTypes  = slices.Concat(numberTypes, []string{"string"})
)

const formsPrelude = `package main

import (
	"fmt"
	"math"
)

var (
	whole = []int64{0, 1, -1, 2, 7, -7, 64, 127, -128, 255, 32767, -32768, 1<<24 + 1, math.MaxInt32, math.MinInt32, math.MaxInt64, math.MinInt64}
	reals = []float64{0, math.Copysign(0, -1), 1, -1.5, 0.1, 1.0 / 3, 1e-40, 3e38, 1e308, 5e-324, math.Inf(1), math.Inf(-1), math.NaN()}

	stringValues = []string{"", "a", "ab", "b", "é", "\xff"}
	boolValues   = []bool{false, true}
)

func each[X, Y, R any](name string, xs []X, ys []Y, form func(X, Y) R) {
	fmt.Println("==", name)
	for _, x := range xs {
		for _, y := range ys {
			func() {
				defer func() {
					if r := recover(); r != nil {
						fmt.Println(x, y, r)
					}
				}()
				fmt.Println(x, y, form(x, y))
			}()
		}
	}
}

func as[To, From ~int | ~int8 | ~int16 | ~int32 | ~int64 | ~uint | ~uint8 | ~uint16 | ~uint32 | ~uint64 | ~uintptr | ~float32 | ~float64](xs []From) (ys []To) {
	for _, x := range xs {
		ys = append(ys, To(x))
	}
	return ys
}
`

// A formsProgram applies each form to all pairs of some awkward values.
type formsProgram struct{ declarations, calls strings.Builder }

func (p *formsProgram) add(name, x, y, result, body string) {
	ys := y + "Values"
	if y == "" {
		y, ys = "int", "[]int{0}"
	}
	fmt.Fprintf(&p.calls, "each(%q, %sValues, %s, func(x %s, y %s) %s { %s })\n", name, x, ys, x, y, result, body)
}

// binary adds "rA = rB op rC" and "rA op= rC".
func (p *formsProgram) binary(x, op, y, right string) {
	name := fmt.Sprintf("%s %s %s(%s)", x, op, y, right)
	p.add(name, x, y, x, fmt.Sprintf("return x %s %s", op, right))
	p.add(name+" in place", x, y, x, fmt.Sprintf("for range 2 { x = %s(x %s %s) }; return x", x, op, right))
}

// comparison adds "rA = rB op rC" and "if rA op rB".
func (p *formsProgram) comparison(x, op, y, right string) {
	name := fmt.Sprintf("%s %s %s", x, op, right)
	p.add(name, x, y, "bool", fmt.Sprintf("return x %s %s", op, right))
	p.add("if "+name, x, y, "int", fmt.Sprintf("if x %s %s { return 1 }; return 2", op, right))
}

func (p *formsProgram) operators() {
	for _, t := range numberTypes {
		for op := range strings.FieldsSeq("+ - * /") {
			p.binary(t, op, t, "y")
		}
		p.add("-"+t, t, "", t, "return -x")
	}
	for _, t := range integerTypes {
		for op := range strings.FieldsSeq("% & | ^ &^") {
			p.binary(t, op, t, "y")
		}
		for op := range strings.FieldsSeq("<< >>") {
			p.binary(t, op, "int8", "y")
			p.binary(t, op, "uint64", "y")
		}
		p.add("^"+t, t, "", t, "return ^x")
	}
	p.binary("string", "+", "string", "y")
	p.add("!bool", "bool", "", "bool", "return !x")
	p.add("if bool", "bool", "bool", "int", "if x { return 1 }; if !y { return 2 }; return 3")
	p.comparison("bool", "==", "bool", "y")
	p.comparison("bool", "!=", "bool", "y")
	for op := range strings.FieldsSeq("== != < <= > >=") {
		for _, t := range orderedTypes {
			p.comparison(t, op, t, "y")
		}
	}
}

func (p *formsProgram) literals() {
	for op := range strings.FieldsSeq("== != < <= > >=") {
		p.comparison("int", op, "", "0")
	}
	for literal := range strings.FieldsSeq("1 7 64 70 9223372036854775807") {
		for op := range strings.FieldsSeq("+ - * / % & | ^ &^ << >>") {
			p.binary("int", op, "", literal)
		}
		for op := range strings.FieldsSeq("== != < <= > >=") {
			p.comparison("int", op, "", literal)
		}
	}
}

func (p *formsProgram) movesAndConversions() {
	for _, t := range append([]string{"bool"}, orderedTypes...) {
		p.add("swap "+t, t, t, t, "for i := 0; i < 3; i++ { x, y = y, x }; return x")
	}
	for _, t := range orderedTypes {
		p.add("min and max "+t, t, t, "[2]"+t, "return [2]"+t+"{min(x, y), max(y, x, y)}")
	}
	for _, from := range numberTypes {
		for _, to := range numberTypes {
			guard := ""
			if slices.Contains(floatTypes, from) && !slices.Contains(floatTypes, to) {
				guard = "if !(x > -1 && x < 100) { return 0 }; " // Out of range, the result depends on the processor.
			}
			p.add(from+" to "+to, from, "", to, guard+"return "+to+"(x)")
		}
	}
}

// TestForms tries every statement that yaegi is given, with every operator and type.
func TestForms(t *testing.T) {
	t.Parallel()
	var p formsProgram
	for _, name := range integerTypes {
		fmt.Fprintf(&p.declarations, "var %sValues = as[%[1]s](whole)\n", name)
	}
	for _, name := range floatTypes {
		fmt.Fprintf(&p.declarations, "var %sValues = as[%[1]s](reals)\n", name)
	}
	p.operators()
	p.literals()
	p.movesAndConversions()
	compare(t, testenv.WriteFile(t, "forms.go", formsPrelude+p.declarations.String()+"func main() {\n"+p.calls.String()+"}\n"))
}
