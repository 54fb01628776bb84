package textfile

import (
	"slices"
	"strings"
)

// DetectSeparator finds the separator that splits some lines most evenly. One column gives Tab.
func DetectSeparator(lines []string) Separator {
	if len(lines) > 0 {
		if s, ok := DeclaredSeparator(lines[0]); ok {
			return s
		}
	}
	if slices.ContainsFunc(lines[:min(len(lines), MostTitleLines+2)], IsMarkdownRule) {
		return Bar
	}
	lines = belowTitle(lines)
	best, bestFit := Tab, 0
	for _, s := range []Separator{Tab, Semicolon, Comma} {
		if fit := s.fit(lines); fit > bestFit {
			best, bestFit = s, fit
		}
	}
	// Fields often hold spaces, so spaces separate only where nothing else does:
	// in lines that mix them with tabs, or whose commas are decimal ones.
	fit := Spaces.fit(lines)
	switch {
	case 2*fit <= len(lines):
	case 2*bestFit <= len(lines) && fit > bestFit, best == Tab && fit > bestFit, best == Comma && fit >= bestFit && commasAreDecimal(lines):
		return Spaces
	}
	return best
}

// belowTitle leaves out what may be a title, whose words could make spaces look the best separator.
func belowTitle(lines []string) []string {
	first := slices.IndexFunc(lines, func(line string) bool { return !IsTitle(line) })
	if first < 0 || first > MostTitleLines || first+2 > len(lines) || !strings.ContainsAny(lines[first], "\t,;") {
		return lines
	}
	return lines[first:]
}

// IsMarkdownRule finds the line under a Markdown table's header, such as |---|--:|.
func IsMarkdownRule(line string) bool {
	return strings.Trim(line, "|-: ") == "" && strings.Contains(line, "|") && strings.Contains(line, "--")
}

// fit counts the lines that have the commonest number of fields above one.
func (s Separator) fit(lines []string) int {
	widths := map[int]int{}
	most := 0
	var fields []string
	for _, line := range lines {
		if fields, _ = s.Split(fields[:0], line); len(fields) > 1 {
			widths[len(fields)]++
			most = max(most, widths[len(fields)])
		}
	}
	return most
}

func commasAreDecimal(lines []string) bool {
	for _, line := range lines {
		for _, field := range Fields(nil, line) {
			if !IsNumber(strings.Trim(field, `"`)) && strings.Contains(strings.TrimSuffix(field, ","), ",") {
				return false
			}
		}
		if strings.Count(line, ", ") > 1 {
			return false
		}
	}
	return strings.Contains(lines[len(lines)-1], ",") && !strings.Contains(lines[len(lines)-1], ", ")
}

// DeclaredSeparator reads the "sep=;" line that Excel understands.
func DeclaredSeparator(line string) (Separator, bool) {
	value, ok := strings.CutPrefix(strings.ToLower(strings.Trim(line, `"`)), "sep=")
	if !ok || len(value) != 1 {
		return 0, false
	}
	return Separator(value[0]), true
}

// IsEmptyRow reports whether a line holds only separators.
func IsEmptyRow(line string) bool { return strings.Trim(line, " \t,;") == "" }
