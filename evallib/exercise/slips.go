package exercise

// This file recognises the slips that can happen in any exercise.

import (
	"math"
	"reflect"
	"slices"
)

// nearShare is how far off, as a share of the right number, a near miss can be.
const nearShare = 0.02

// slipHint gives a space and a sentence if one slip explains all the numbers in got, and otherwise "".
func slipHint(got, want []any) string {
	a, b := leaves(got), leaves(want)
	if len(a) != len(b) || slices.Equal(a, b) {
		return ""
	}
	switch {
	case slices.ContainsFunc(a, math.IsNaN) && !slices.ContainsFunc(b, math.IsNaN):
		return " NaN means \"not a number\", and comes from a step such as dividing 0 by 0."
	case truncates(a, b):
		return " Did you divide whole numbers? In Go 3 / 8 is 0: write 3.0 / 8, or float64(a) / float64(b)."
	case slices.EqualFunc(a, b, func(x, y float64) bool { return math.Abs(y) <= 1 && isNear(x/100, y) }):
		return " Give a fraction, not a percentage."
	case slices.EqualFunc(a, b, isNear):
		return " It is close. If you rounded, keep more decimals, or let Go do the arithmetic."
	}
	return ""
}

// truncates reports whether got is want without its decimals.
func truncates(got, want []float64) bool {
	return slices.EqualFunc(got, want, func(x, y float64) bool { return x == math.Trunc(y) })
}

func isNear(got, want float64) bool {
	roundsAlike := got != 0 && math.Abs(got-math.Round(want*100)/100) < 1e-9
	return roundsAlike || math.Abs(got-want) <= nearShare*math.Abs(want)
}

// leaves lists the numbers in a value and in the lists within it.
func leaves(value any) (numbers []float64) {
	v := reflect.ValueOf(value)
	if isNumber(v) {
		return []float64{float(v)}
	}
	if isList(v) {
		for i := range v.Len() {
			numbers = append(numbers, leaves(v.Index(i).Interface())...)
		}
	}
	return numbers
}
