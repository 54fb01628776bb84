package exercise

import (
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"
)

const (
	mostElements   = 16
	mostCharacters = 300
	mostLevels     = 5 // of lists within lists
)

// show writes a value for a verdict: briefly, with texts in quotes, and without the fields that are unset.
func show(value any) string {
	if several, ok := value.(tuple); ok {
		var parts []string
		for _, one := range several {
			parts = append(parts, show(one))
		}
		if len(parts) == 1 {
			return parts[0]
		}
		return "(" + strings.Join(parts, ", ") + ")"
	}
	return shorten(describe(reflect.ValueOf(value), 0))
}

func describe(v reflect.Value, level int) string {
	var parts []string
	switch {
	case !v.IsValid():
		return "nil"
	case level > mostLevels:
		return "…"
	case v.Kind() == reflect.Interface:
		return describe(v.Elem(), level)
	case v.CanFloat():
		return number(v.Float())
	case v.Kind() == reflect.String:
		return strconv.Quote(v.String())
	case v.Kind() == reflect.Func:
		return "a function"
	case isList(v):
		for i := range min(v.Len(), mostElements) {
			parts = append(parts, describe(v.Index(i), level+1))
		}
		if v.Len() > mostElements {
			parts = append(parts, fmt.Sprintf("and %d more", v.Len()-mostElements))
		}
		return "[" + strings.Join(parts, ", ") + "]"
	case v.Kind() == reflect.Map:
		for key, value := range v.Seq2() {
			parts = append(parts, describe(key, level+1)+": "+describe(value, level+1))
		}
		slices.Sort(parts)
		return "{" + strings.Join(parts, ", ") + "}"
	case v.Kind() == reflect.Struct:
		for i := range v.NumField() {
			if !v.Field(i).IsZero() {
				parts = append(parts, v.Type().Field(i).Name+": "+describe(v.Field(i), level+1))
			}
		}
		return "{" + strings.Join(parts, ", ") + "}"
	}
	return fmt.Sprint(v)
}

func shorten(text string) string {
	if runes := []rune(text); len(runes) > mostCharacters {
		return string(runes[:mostCharacters]) + "…"
	}
	return text
}
