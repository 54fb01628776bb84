package tabular

import (
	"regexp"
	"strings"
	"sync"
)

// This file reads the other ways in which Python prints several values, since pandas writes them so into CSV.

const pythonString = `'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*"`

// numPyScalar also matches a plain string, so that nothing inside one is taken for a scalar.
var numPyScalar = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`np\.\w+\((` + pythonString + `|[^()]*)\)|(` + pythonString + `)`)
})

// withoutNumPyTypes turns NumPy 2's [np.str_('a'), np.int64(3)] into ['a', 3].
func withoutNumPyTypes(list string) string { return numPyScalar().ReplaceAllString(list, "$1$2") }

// Bare numbers are left out: (0, 1) may well be one label, an interval or a point.
var tupleOrSet = sync.OnceValue(func() *regexp.Regexp {
	const element = `(?:` + pythonString + `|np\.\w+\([^()]*\))`
	const more = `(?:, ` + element + `)`
	return regexp.MustCompile(`^(?:\(\)|\(` + element + `(?:,|` + more + `+)\)|\{` + element + more + `*\})$`)
})

// MayBeList is a quick test that spares most fields the work of [Column.List].
func MayBeList(field string) bool {
	return field != "" && (field[0] == '[' || field[0] == '(' || field[0] == '{' || field == "set()")
}

// asList turns the tuple ('a', 'b') and the set {'a', 'b'} into a list, and leaves any other field as it is.
func asList(field string) string {
	if field == "set()" {
		return "[]"
	}
	isBracketed := strings.HasPrefix(field, "(") || strings.HasPrefix(field, "{")
	if isBracketed && tupleOrSet().MatchString(field) {
		return "[" + field[1:len(field)-1] + "]"
	}
	return field
}
