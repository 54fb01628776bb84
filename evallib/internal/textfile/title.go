package textfile

import (
	"regexp"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"evalnb/evallib/internal/diag"
)

// IsTitle reports whether a line is words or a date, and none of it data: it has no tab or bar,
// no bracket but for one remark such as (2019), and begins with a letter or a year.
// Quotes or rows of = around it, and the separators that a spreadsheet pads it with, don't count.
func IsTitle(line string) bool {
	if _, declares := DeclaredSeparator(line); declares {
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
	f.Report(line, diag.Warnf(diag.SkippedLines, "skipped as a title: %s", Excerpt(strings.TrimSpace(text))))
}

// WarnOfRepeatedHeader says that a line was skipped.
func (f *File) WarnOfRepeatedHeader(line int) {
	f.Report(line, diag.Warnf(diag.SkippedLines,
		"the header appears again, as where two files were joined, and was skipped"))
}

// MostTitleLines is the longest title that a reader skips.
const MostTitleLines = 10

// SkipsAsTitle is for a line above a notation's first content, which the parser can't use.
// It reports whether the line is a title, and then warns that it was skipped.
func (f *File) SkipsAsTitle(line int, text string) bool {
	if !f.Layout.MayHaveTitle() || f.titles >= MostTitleLines || !IsTitle(text) {
		return false
	}
	f.titles++
	f.WarnOfTitle(line, text)
	return true
}

// UnderTitle is for a notation in which # begins a comment. Each line of a title above the content becomes one,
// as does each line with a stated comment mark.
// isContent, which may be nil, claims the notation's own lines that look like a title.
func (f *File) UnderTitle(text string, isContent func(line string) bool) string {
	var marked strings.Builder
	number, read, isAbove := 0, 0, true
	for line := range strings.Lines(text) {
		number++
		content := strings.TrimSpace(line)
		switch {
		case content == "" || content[0] == '#':
		case f.Layout.IsComment(content):
			marked.WriteString("# ")
		case isAbove && (isContent == nil || !isContent(content)) && f.SkipsAsTitle(number, content):
			marked.WriteString("# ")
		default:
			isAbove = false
		}
		if !isAbove && f.Layout.Comment == "" {
			break
		}
		marked.WriteString(line)
		read += len(line)
	}
	if marked.Len() == read {
		return text
	}
	return marked.String() + text[read:]
}
