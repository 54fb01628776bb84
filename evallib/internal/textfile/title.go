package textfile

import (
	"regexp"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"
)

// IsTitle reports whether a line is words or a date, and none of it data: it has no tab or bar,
// no bracket but for one remark such as (2019), and begins with a letter or a year.
// Quotes or rows of = around it, and the separators that a spreadsheet pads it with, don't count.
func IsTitle(line string) bool {
	if _, declares := declaredSeparator(line); declares {
		return false
	}
	line = strings.Trim(strings.TrimRight(line, ",; \t"), "\"=* \t")
	words := strings.Fields(line)
	if len(words) == 0 || strings.ContainsAny(line, "\t|[]{<") || len(words) > 1 && words[1][0] == '(' {
		return false
	}
	if first, _ := utf8.DecodeRuneInString(line); !unicode.IsLetter(first) {
		return datedTitle().MatchString(line)
	}
	brackets := strings.Count(line, "(")
	return !strings.ContainsAny(strings.TrimRight(words[0], ",;"), `(,;"`) && brackets <= 1 && brackets == strings.Count(line, ")")
}

var datedTitle = sync.OnceValue(func() *regexp.Regexp {
	const date, year, words = `(\d{4}-\d\d-\d\d|\d\d?[./]\d\d?[./]\d{4})( \d\d:[\d:]+)?`, `(19|20)\d\d`, `(,? \pL{2,})`
	return regexp.MustCompile(`^(` + date + words + `*|` + year + words + `+)$`)
})

// WarnOfTitle says that a line was skipped.
func (f *File) WarnOfTitle(line int, text string) {
	f.Warnf(line, "skipped as a title: %s", Excerpt(strings.TrimSpace(text)))
}

// MostTitleLines is the longest title that a reader skips.
const MostTitleLines = 10

// UnderTitle is for a format in which # begins a comment: each line of a title above the content becomes one.
// isContent, which may be nil, claims the format's own lines that look like a title.
func (f *File) UnderTitle(text string, isContent func(line string) bool) string {
	var above strings.Builder
	number, titles := 0, 0
	for line := range strings.Lines(text) {
		number++
		if content := strings.TrimSpace(line); titles < MostTitleLines && IsTitle(content) && (isContent == nil || !isContent(content)) {
			f.WarnOfTitle(number, content)
			above.WriteString("# ")
			titles++
		} else if content != "" && content[0] != '#' {
			break
		}
		above.WriteString(line)
	}
	if titles == 0 {
		return text
	}
	return above.String() + text[above.Len()-titles*len("# "):]
}
