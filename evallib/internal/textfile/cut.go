package textfile

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"evalnb/evallib/internal/diag"
)

// signOfCut says why the last field of some lines, the last of which had no line end, looks
// unfinished beside those above it. It returns "" if it doesn't: many whole files end that way.
func signOfCut(lines []byte) string {
	const mostCompared = 1000
	var fields []string
	for len(lines) > 0 && len(fields) <= mostCompared {
		start := bytes.LastIndexByte(lines[:len(lines)-1], '\n') + 1
		line := bytes.TrimSpace(lines[start:])
		if len(line) > 0 && line[0] != '#' {
			fields = append(fields, lastField(line))
		} else if fields == nil {
			return ""
		}
		lines = lines[:start]
	}
	if len(fields) < 3 || slices.Contains(fields[1:], fields[0]) {
		return ""
	}
	last, above := fields[0], fields[1:]
	switch {
	case last == "":
		return "its last field is the only empty one"
	case IsNumber(last):
		if decimals, ok := usualDecimals(above); ok && countDecimals(last) < decimals {
			return fmt.Sprintf("%s has fewer decimals than the numbers above it", Excerpt(last))
		}
	default:
		if whole, ok := completedLabel(last, above); ok {
			return fmt.Sprintf("%s is only the start of %s", Excerpt(last), Excerpt(whole))
		}
	}
	return ""
}

// lastField keeps a decimal comma where something else separates the fields.
func lastField(line []byte) string {
	field := line[bytes.LastIndexAny(line, " \t;")+1:]
	if len(field) == len(line) || !IsNumber(string(field)) {
		field = field[bytes.LastIndexByte(field, ',')+1:]
	}
	return string(bytes.Trim(field, `"`))
}

// usualDecimals is the number of decimals below which a number stands out from these.
func usualDecimals(fields []string) (decimals int, ok bool) {
	const fewest, trailingZeros = 3, 3
	var counts []int
	for _, field := range fields {
		if IsNumber(field) {
			counts = append(counts, countDecimals(field))
		}
	}
	if len(counts) < fewest {
		return 0, false
	}
	if decimals = slices.Min(counts); decimals != slices.Max(counts) {
		return decimals - trailingZeros, true
	}
	// A few numbers such as 0.5 and 2.5 don't show that 3 would have been written 3.0.
	return decimals, decimals > 2 || len(counts) >= 20
}

func countDecimals(number string) int {
	if mark := strings.IndexAny(number, ".,"); mark >= 0 {
		return len(number) - mark - 1
	}
	return 0
}

// completedLabel finds the label that begins with start, if the fields are labels and not free text or ids.
func completedLabel(start string, fields []string) (label string, ok bool) {
	counts := map[string]int{}
	for _, field := range fields {
		counts[field]++
	}
	const fewLabels = 5
	if len(counts) > max(fewLabels, len(fields)/5) || !strings.ContainsFunc(start, unicode.IsLetter) {
		return "", false
	}
	at := slices.IndexFunc(fields, func(field string) bool { return strings.HasPrefix(field, start) })
	if at < 0 {
		return "", false
	}
	return fields[at], true
}

func (f *File) warnOfCut(storedSize int64) {
	// A full disk or a killed program leaves whole buffers.
	const buffer = 4096
	line, sign := int(f.blocks.unendedLine.Load()), f.blocks.signOfCut
	if sign == "" && storedSize%buffer == 0 {
		sign = "the file's size is a multiple of 4,096 bytes"
	}
	if line > 0 && sign != "" && !f.startsAsJSON { // whose brackets would show a cut
		f.Report(line, diag.Warnf(diag.CutOff, "this last line has no line end, and %s: is the file cut off?", sign))
	}
}

// EndsUnended reports, once the file has been read, whether its last line had no line end.
func (f *File) EndsUnended() bool { return f.blocks.unendedLine.Load() > 0 }

// IsUnended reports whether a line is the file's last, and has no line end.
func (f *File) IsUnended(line int) bool { return int64(line) == f.blocks.unendedLine.Load() }
