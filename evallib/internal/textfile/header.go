package textfile

import (
	"slices"
	"strconv"
	"strings"
	"unicode"
)

// TakeHeader removes the first row and returns it. A table with nothing under it is an error.
// Where files were joined, the header's repeats go too.
func (t *Table) TakeHeader() (Row, error) {
	header := t.Rows[0]
	t.Rows = slices.DeleteFunc(t.Rows[1:], func(row Row) bool {
		repeats := len(row.Fields) > 1 && slices.Equal(row.Fields, header.Fields)
		if repeats {
			t.file.WarnOfRepeatedHeader(row.Line)
		}
		return repeats
	})
	if len(t.Rows) == 0 {
		return header, t.file.Errorf(header.Line, "there are no rows under the header")
	}
	return header, nil
}

const (
	idHeadings    = "id item itemid topic topicid qid queryid"
	otherHeadings = "query question document doc docid message sentence token word w1 w2 coder annotator rater label tag class category" +
		" gold system prediction score rank grade answer text template slot value first relation second source target start length"
)

func isOneOf(headings, field string) bool { return Words{FoldHeading(field)}.Has(headings) }

// usualHeadings counts the fields that name a column in some task's tables.
func (r Row) usualHeadings() (n int) {
	for _, field := range r.Fields[:min(len(r.Fields), 20)] {
		if isOneOf(idHeadings, field) || isOneOf(otherHeadings, field) {
			n++
		}
	}
	return n
}

// isPlainlyHeader asks for more than one usual heading, which could be a label such as "question".
func (r Row) isPlainlyHeader() bool {
	return !r.hasNumber() && (r.usualHeadings() > 1 || len(r.Fields) > 1 && isOneOf(idHeadings, r.Fields[0]))
}

// dropTitle removes the lines above the table, with a warning that says which.
func (t *Table) dropTitle(text string, width int) {
	for dropped := 0; dropped < MostTitleLines && len(t.Rows) > 2; dropped++ {
		first := t.Rows[0]
		if !t.startsWithTitle(width) && !t.startsWithProse(text, width) {
			return
		}
		t.file.WarnOfTitle(first.Line, strings.TrimRight(lineAt(text, first.Line), ",; \t\n"))
		t.Rows = t.Rows[1:]
	}
}

func (t *Table) startsWithTitle(width int) bool {
	first, next, n := t.Rows[0], t.Rows[1], len(t.Rows[0].Fields)
	switch {
	case width > 1 && filled(first.Fields) == 1 && first.Fields[0] != "":
		return !areAlikeIDs(first.Fields[0], next.Fields[0])
	case next.isPlainlyHeader() && !first.isPlainlyHeader() && !t.recurs(next):
		return true
	case n == width:
		return false
	case !next.hasNumber() && t.Rows[2].hasNumber():
		return true // the header comes next
	case t.Separator == Spaces && n > width:
		return n > width+1 || !first.hasNumber()
	}
	return n < width-1
}

// areAlikeIDs is true of t7 and t12, which differ only in their digits.
func areAlikeIDs(a, b string) bool {
	letters := func(id string) string { return strings.Join(strings.FieldsFunc(id, unicode.IsDigit), "0") }
	return a != b && letters(a) == letters(b) && strings.ContainsFunc(a, unicode.IsDigit) && strings.ContainsFunc(b, unicode.IsDigit)
}

// recurs reports whether a field of the row stands again below it, as data does and headings don't.
func (t *Table) recurs(row Row) bool {
	for _, other := range t.Rows[:min(len(t.Rows), 1000)] {
		if other.Line <= row.Line || slices.Equal(other.Fields, row.Fields) {
			continue
		}
		for i, field := range row.Fields[:min(len(row.Fields), len(other.Fields))] {
			if field != "" && field == other.Fields[i] {
				return true
			}
		}
	}
	return false
}

// startsWithProse finds a title that its own commas have split: a space follows them, as it doesn't in the
// next row. If it is as wide as the table it may be the header, so something else must show that it isn't.
func (t *Table) startsWithProse(text string, width int) bool {
	first, next := t.Rows[0], t.Rows[1]
	isSpaced := func(row Row) bool { return strings.Contains(lineAt(text, row.Line), string(rune(t.Separator))+" ") }
	if t.Separator != Comma && t.Separator != Semicolon || !IsTitle(first.Fields[0]) || !isSpaced(first) || isSpaced(next) {
		return false
	}
	standsApart := next.Line > first.Line+1 && t.Rows[2].Line == next.Line+1
	headerFollows := !next.hasNumber() && !t.recurs(next) && (standsApart || t.Rows[2].hasNumber() || t.recurs(t.Rows[2]) && len(t.Rows) > 20)
	switch {
	case first.usualHeadings() > 0:
		return false
	case headerFollows || len(first.Fields) != width && !first.hasNumber():
		return true
	}
	t.file.Warnf(first.Line, "this line was read as part of the table; if it is a title, begin it with # and a space")
	return false
}

func lineAt(text string, number int) string {
	for line := range strings.Lines(text) {
		if number--; number == 0 {
			return line
		}
	}
	return ""
}

// nameRowNames mends the header that R writes, which has no heading over the row names.
func (t *Table) nameRowNames(width int) {
	if first := t.Rows[0]; len(t.Rows) > 1 && width > 2 && len(first.Fields) == width-1 && !first.hasNumber() && t.Rows[1].hasNumber() {
		t.file.Warnf(first.Line, "the header is one name short, so the first column was taken for row names")
		t.Rows[0].Fields = append([]string{""}, first.Fields...)
	}
}

// unnameIndex takes back the heading that pandas and R make up for a column that had none.
func (t *Table) unnameIndex() {
	header := t.Rows[0].Fields
	for i, heading := range header[:min(len(header)-1, 2)] {
		if heading == "Unnamed: 0" || heading == "...1" {
			header[i] = ""
		}
	}
}

// DropRowNumbers removes the first columns while they have no heading and hold whole numbers, if the
// header has one of these names for ids. It is for a reader that would take any other column for data.
func (t *Table) DropRowNumbers(idHeadings ...string) {
	isText := func(row Row) bool { _, err := strconv.Atoi(row.Fields[0]); return err != nil }
	for t.Rows[0].Fields[0] == "" && t.Rows[0].Find(idHeadings...) > 0 && !slices.ContainsFunc(t.Rows[1:], isText) {
		for i, row := range t.Rows {
			t.Rows[i].Fields = row.Fields[1:]
		}
	}
}
