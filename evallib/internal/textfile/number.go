package textfile

import (
	"fmt"
	"math"
	"strconv"
	"strings"
	"unicode/utf8"
)

var powersOfTen = [...]float64{1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15}

// ParseNumber reads a finite decimal number with a point: 3, -0.5, 1e-3. The result is
// strconv's to the last bit. NaN, infinities and decimal commas are not accepted.
func ParseNumber[Text string | []byte](text Text) (float64, bool) {
	// Up to 15 digits and their power of ten are exact, so one division rounds correctly.
	var mantissa uint64
	digits, point, i := 0, -1, 0
	if len(text) > 0 && text[0] == '-' {
		i++
	}
	for ; i < len(text); i++ {
		if c := text[i]; c-'0' <= 9 {
			mantissa = mantissa*10 + uint64(c-'0')
			digits++
		} else if c == '.' && point < 0 {
			point = digits
		} else {
			break
		}
	}
	if i < len(text) || digits == 0 || digits >= len(powersOfTen) {
		return parseUnusualNumber(string(text))
	}
	value := float64(mantissa)
	if point >= 0 {
		value /= powersOfTen[digits-point]
	}
	if text[0] == '-' {
		value = -value
	}
	return value, true
}

func parseUnusualNumber(text string) (float64, bool) {
	// A word is refused at once, since strconv's error costs an allocation.
	if text == "" || text[0] > '9' && text[0] < utf8.RuneSelf || strings.ContainsAny(text, "xX_") {
		return 0, false
	}
	value, err := strconv.ParseFloat(strings.Replace(text, "−", "-", 1), 64)
	return value, err == nil && !math.IsNaN(value) && !math.IsInf(value, 0)
}

// A NumberStyle is what a file's fields show of its decimal mark. The zero value has seen none.
type NumberStyle struct{ point, comma bool }

// Observe takes note of a field that can be read in one way only, such as 0,5 or 12.25.
func (s *NumberStyle) Observe(field string) {
	mark := strings.IndexAny(field, ".,")
	if mark < 0 || MayGroupThousands(field) {
		return
	}
	if _, ok := ParseNumber(strings.Replace(field, ",", ".", 1)); ok {
		s.point, s.comma = s.point || field[mark] == '.', s.comma || field[mark] == ','
	}
}

// Parse reads a number with a decimal point or comma. 1,234 is an error unless other
// fields have shown that the comma is decimal; then 1.234 is one.
func (s NumberStyle) Parse(field string) (float64, error) {
	hasComma := strings.Contains(field, ",")
	if (hasComma && (!s.comma || s.point) || !hasComma && s.comma && !s.point) && MayGroupThousands(field) {
		return 0, fmt.Errorf("%q may be a decimal or a number of thousands; write it without a thousands separator, and decimals with a point", field)
	}
	if value, ok := ParseNumber(strings.Replace(field, ",", ".", 1)); ok {
		return value, nil
	}
	if field == "" {
		return 0, fmt.Errorf("a number is missing")
	}
	return 0, fmt.Errorf("%s is not a finite number", Excerpt(field))
}

// MayGroupThousands is true of 1,234 and 1.234.
func MayGroupThousands(field string) bool {
	if at := len(field) - len(",234"); at < 1 || field[at] != '.' && field[at] != ',' {
		return false
	}
	field = strings.TrimLeft(field, "+-−")
	mark := strings.IndexAny(field, ".,")
	return mark >= 1 && mark <= 3 && len(field) == mark+4 && field[0] != '0' &&
		strings.Trim(field[:mark], "0123456789") == "" && strings.Trim(field[mark+1:], "0123456789") == ""
}

// IsMissing reports whether a field is empty, or one of the ways to write NA.
// "None" and "no" are not among them: they are common labels.
func IsMissing(field string) bool {
	if len(field) > len("#null!") {
		return false
	}
	switch strings.ToLower(field) {
	case "", "na", "n/a", "n.a.", "#n/a", "<na>", "nan", "null", "#null!", `\n`:
		return true
	}
	return false
}

// IsNumber reports whether a field is a finite number, with a decimal point or comma.
func IsNumber(field string) bool {
	_, ok := ParseNumber(strings.Replace(field, ",", ".", 1))
	return ok
}

// IsFraction reports whether a field is a number that isn't whole, with a decimal point or comma.
func IsFraction(field string) bool {
	value, ok := ParseNumber(strings.Replace(field, ",", ".", 1))
	return ok && value != math.Trunc(value)
}
