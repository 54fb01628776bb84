package exercise

// This file compares, converts and copies answers of any type.

import (
	"math"
	"reflect"
	"regexp"
	"strings"
)

// A tuple is the arguments or the results of a call.
type tuple []any

func isNumber(v reflect.Value) bool { return v.CanInt() || v.CanUint() || v.CanFloat() }

func isList(v reflect.Value) bool { return v.Kind() == reflect.Slice || v.Kind() == reflect.Array }

func float(v reflect.Value) float64 { return v.Convert(reflect.TypeFor[float64]()).Float() }

// kindOf says what sort of answer a value is, in a student's words.
func kindOf(value any) string {
	v := reflect.ValueOf(value)
	switch {
	case value == nil:
		return "nil"
	case isNumber(v):
		return "a number"
	case isList(v):
		return "a list"
	case v.Kind() == reflect.String:
		return "a text in quotes"
	case v.Kind() == reflect.Bool:
		return "a truth value"
	case v.Kind() == reflect.Func:
		return "a function"
	case v.Kind() == reflect.Map:
		return "a map"
	}
	return "a " + v.Type().String()
}

func within(gap, limit float64) bool { return gap <= limit*(1+1e-9) }

// distance is the largest gap between the numbers in two values. It is infinite if they differ in anything else.
// A word may be spelled in any of the ways that [foldWord] allows.
func distance(a, b any) float64 { return gapBetween(reflect.ValueOf(a), reflect.ValueOf(b), foldWord) }

// resultDistance is [distance] for a function's results. Their text must be exact, as its case or spaces may be the exercise.
func resultDistance(a, b any) float64 {
	return gapBetween(reflect.ValueOf(a), reflect.ValueOf(b), func(text string) string { return text })
}

func gapBetween(a, b reflect.Value, fold func(string) string) float64 {
	if a.Kind() == reflect.Interface {
		a = a.Elem()
	}
	if b.Kind() == reflect.Interface {
		b = b.Elem()
	}
	gap, equal := 0.0, true
	switch {
	case !a.IsValid() || !b.IsValid():
		equal = a.IsValid() == b.IsValid()
	case isNumber(a) && isNumber(b):
		x, y := float(a), float(b)
		equal = math.IsNaN(x) == math.IsNaN(y)
		if x < y || x > y {
			gap = math.Abs(x - y)
		}
	case a.Kind() == reflect.String && b.Kind() == reflect.String:
		equal = fold(a.String()) == fold(b.String())
	case isList(a) && isList(b):
		equal = a.Len() == b.Len()
		for i := range min(a.Len(), b.Len()) {
			gap = max(gap, gapBetween(a.Index(i), b.Index(i), fold))
		}
	case a.Kind() == reflect.Map && b.Kind() == reflect.Map && a.Type().Key() == b.Type().Key():
		equal = a.Len() == b.Len()
		for key, value := range a.Seq2() {
			gap = max(gap, gapBetween(value, b.MapIndex(key), fold))
		}
	case a.Type() != b.Type():
		equal = false
	case a.Kind() == reflect.Struct:
		a, b = clone(a), clone(b) // to make their fields addressable
		for i := range a.NumField() {
			gap = max(gap, gapBetween(field(a, i), field(b, i), fold))
		}
	default:
		equal = reflect.DeepEqual(a.Interface(), b.Interface())
	}
	if !equal {
		return math.Inf(1)
	}
	return gap
}

var (
	spacing = regexp.MustCompile("[\\s_@'\"`]+")
	// A hyphen or full stop after a letter is spelling; elsewhere it may be a sign or a decimal point.
	joiner = regexp.MustCompile(`(\pL)[-.]+`)
)

// foldWord is the same for "P@30", "p_30" and "P-30".
func foldWord(word string) string {
	word = joiner.ReplaceAllString(strings.ToLower(word), "$1")
	return strings.TrimSuffix(spacing.ReplaceAllString(word, ""), ".")
}

// convert gives a copy of v that has the type t. Numbers change type if they keep their value, also within lists.
func convert(v reflect.Value, t reflect.Type) (converted reflect.Value, ok bool) {
	if v.Kind() == reflect.Interface {
		v = v.Elem()
	}
	converted = reflect.New(t).Elem()
	switch {
	case !v.IsValid():
		return converted, t.Kind() == reflect.Slice || t.Kind() == reflect.Map
	case v.Type().AssignableTo(t):
		converted.Set(clone(v))
		return converted, true
	case isNumber(v) && isNumber(converted):
		converted = v.Convert(t)
		return converted, float(converted) == float(v)
	case isList(v) && t.Kind() == reflect.Slice:
		for i := range v.Len() {
			element, ok := convert(v.Index(i), t.Elem())
			if !ok {
				return converted, false
			}
			converted = reflect.Append(converted, element)
		}
		return converted, true
	}
	return converted, false
}

// clone copies a value with all its slices and maps. It doesn't follow pointers.
func clone(v reflect.Value) reflect.Value {
	c := reflect.New(v.Type()).Elem()
	c.Set(v)
	switch {
	case v.IsZero():
	case isList(v):
		if v.Kind() == reflect.Slice {
			c.Set(reflect.MakeSlice(v.Type(), v.Len(), v.Len()))
			reflect.Copy(c, v)
		}
		if isPlain(v.Type().Elem()) {
			break
		}
		for i := range v.Len() {
			c.Index(i).Set(clone(v.Index(i)))
		}
	case v.Kind() == reflect.Map:
		c.Set(reflect.MakeMap(v.Type()))
		for key, value := range v.Seq2() {
			c.SetMapIndex(key, clone(value))
		}
	case v.Kind() == reflect.Struct:
		for i := range c.NumField() {
			field(c, i).Set(clone(field(c, i)))
		}
	case v.Kind() == reflect.Interface:
		c.Set(clone(v.Elem()))
	}
	return c
}

func isPlain(t reflect.Type) bool {
	return isNumber(reflect.Zero(t)) || t.Kind() == reflect.Bool || t.Kind() == reflect.String
}

// field gives a field of an addressable struct, even one with a lower-case name, as a cell's types often have.
func field(v reflect.Value, i int) reflect.Value {
	return reflect.NewAt(v.Field(i).Type(), v.Field(i).Addr().UnsafePointer()).Elem()
}
