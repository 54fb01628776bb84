package generation

// What the first lines of a file say about its layout.

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"evalnb/evallib/internal/textfile"
)

// areIDsAndTabs reports whether lines are an id, a tab and a text. An editor may have stripped the tab before
// an empty text. In a file that is named .tsv, one line with a tab is enough.
func areIDsAndTabs(lines []string, isNamedTSV bool) bool {
	withTab := 0
	for _, line := range lines {
		id, _, hasTab := strings.Cut(line, "\t")
		if hasTab && isNamedTSV {
			return true
		}
		if !isID(id) {
			return false
		}
		if hasTab {
			withTab++
		}
	}
	return 2*withTab >= len(lines)
}

// haveSeveralTabs tells further columns from the odd tab within a text.
func haveSeveralTabs(lines []string) bool {
	several := 0
	for _, line := range lines {
		if strings.Count(strings.TrimRight(line, "\t"), "\t") > 1 {
			several++
		}
	}
	return 2*several > len(lines)
}

func isID(field string) bool { return field != "" && !strings.Contains(strings.TrimSpace(field), " ") }

// kaldiID is a word such as utt7 or 1089-134686-0001, but neither a number nor the "1." of a list.
var kaldiID = regexp.MustCompile(`^[\w.-]*(\d[\w.-]*[a-zA-Z_-]|[a-zA-Z_-][\w.-]*\d)[\w.-]*$`)

func areKaldiLines(lines []string) bool {
	const fewest = 2
	seen := map[string]bool{}
	hasText := false
	for _, line := range lines {
		id, text, _ := strings.Cut(line, " ")
		if seen[id] || !kaldiID.MatchString(id) {
			return false
		}
		seen[id] = true
		hasText = hasText || text != ""
	}
	return hasText && len(lines) >= fewest
}

// doubtQuotes warns where a program has quoted the texts of a file without a header.
func doubtQuotes(f *textfile.File, lines []string) {
	quoted, doubled := 0, false
	for _, line := range lines {
		_, text, _ := strings.Cut(line, "\t")
		if !strings.Contains(text, `"`) {
			continue
		}
		if len(text) < 2 || text[0] != '"' || text[len(text)-1] != '"' {
			return
		}
		quoted++
		doubled = doubled || strings.Contains(text[1:len(text)-1], `""`)
	}
	if doubled || quoted == len(lines) && quoted > 1 {
		f.Doubtf(0, "the quotes around texts were read as part of them; if a program added them, use %s",
			f.Call.With(textfile.Settings{"Layout.Format": textfile.TSV}))
	}
}

func hasDigit(field string) bool { return strings.ContainsAny(field, "0123456789") }

// fewestToDoubt is how many lines it takes for a pattern to be more than chance.
const fewestToDoubt = 3

// doubtHeader warns of a first id that is the only one without a digit.
func doubtHeader(f *textfile.File, lines []string) {
	lacksDigit := func(line string) bool {
		id, _, _ := strings.Cut(line, "\t")
		return !hasDigit(id)
	}
	standsOut := lacksDigit(lines[0]) && !slices.ContainsFunc(lines[1:], lacksDigit)
	if standsOut && len(lines) >= fewestToDoubt && !f.Layout.NoHeader {
		f.Doubtf(0, "%s was read as a segment; if it is a header, use %s",
			textfile.Excerpt(lines[0]), f.Call.With(textfile.Settings{"Layout.Header": true}))
	}
}

// doubtIDs warns of ids that would be scored as words: a different number before each line,
// or an id in brackets after it, as sclite has.
func doubtIDs(f *textfile.File, lines []string) {
	numbers, bracketed := map[int]bool{}, map[string]bool{}
	for _, line := range lines {
		words := strings.Fields(line)
		if n, err := strconv.Atoi(words[0]); err == nil && len(words) > 1 {
			numbers[n] = true
		}
		last := words[len(words)-1]
		if id := strings.Trim(last, "()"); last == "("+id+")" && kaldiID.MatchString(id) {
			bracketed[id] = true
		}
	}
	switch {
	case len(lines) < fewestToDoubt:
	case len(numbers) == len(lines):
		f.Doubtf(0, "the number before each line was read as a word; if it is an id, use %s", withSeparator(f, " "))
	case len(bracketed) == len(lines):
		f.Doubtf(0, "the id in brackets after each line was read as a word; put it first, with a tab after it")
	}
}

// doubtTabs warns of several texts on each line, such as a source and its translation, or several references.
func doubtTabs(f *textfile.File, lines []string) {
	isOneText := func(line string) bool { return !strings.Contains(strings.TrimSpace(line), "\t") }
	if len(lines) >= fewestToDoubt && !slices.ContainsFunc(lines, isOneText) {
		f.Doubtf(0, "each line has a tab, and was read as one text; for one column, use a call such as %s; "+
			"for several references, give each a file, or head the columns ref1, ref2 and so on",
			f.Call.With(textfile.Settings{"Text": "2", "Item": textfile.None}))
	}
}
