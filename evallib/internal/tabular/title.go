package tabular

import (
	"slices"
	"strings"
	"unicode"

	"evalnb/evallib/internal/textfile"
)

// dropTitle removes the lines above the table, with a warning that says which.
func (t *Table) dropTitle() {
	width := t.commonWidth()
	for dropped := 0; t.layout.MayHaveTitle() && dropped < textfile.MostTitleLines && t.startsWithTitle(width); dropped++ {
		t.top = t.Rows[0].Line
		t.file.WarnOfTitle(t.top, strings.TrimRight(t.textOf(t.Rows[0]), ",; \t"))
		t.Rows = t.Rows[1:]
	}
}

func (t *Table) textOf(row Row) string {
	if text, ok := t.topLines[row.Line]; ok {
		return text
	}
	return strings.TrimSpace(strings.Join(row.Fields, "\t"))
}

func (t *Table) startsWithTitle(width int) bool {
	first := t.Rows[0]
	switch {
	case len(t.Rows) < 2 || t.isSureRow(first):
		return false
	case len(first.Fields) == width-1 && t.isSurelyOverRowNames():
		return false
	case t.spec.IsRow != nil:
		return t.isTitleAboveSureRows(width)
	case len(t.Rows) < 3:
		return false
	case width == 1 && t.isTitleOfList():
		return true
	case width == 1 && len(first.Fields) == 1:
		return false
	}
	return t.isTitleByShape(width) || t.isSplitProse(width)
}

func (t *Table) isSureRow(row Row) bool { return t.spec.IsRow != nil && t.spec.IsRow(row.Fields) }

// isTitleAboveSureRows keeps a header, and a damaged row, which shares a field with those below.
func (t *Table) isTitleAboveSureRows(width int) bool {
	first := t.Rows[0]
	isAsWide := len(first.Fields) == width && filled(first.Fields) > 1
	switch {
	case t.named(first) > 1 || t.named(first) == width || first.IsNameless(t.Rows[1]):
		return false
	case t.named(t.Rows[1]) > 1 && !t.isSureRow(t.Rows[1]):
		return true
	case isAsWide && (t.named(first) > 0 || t.recurs(first)):
		return false
	}
	isWords := textfile.IsTitle(t.textOf(first)) || len(strings.Fields(t.textOf(first))) > width && !hasNumber(first)
	return isWords && first.Fields[0] != t.Rows[1].Fields[0]
}

// isTitleOfList finds lines above a single column that stand over its header, or end in one far longer than any value.
func (t *Table) isTitleOfList() bool {
	words := func(row Row) int { return len(strings.Fields(strings.Join(row.Fields, " "))) }
	for i, row := range t.Rows[:min(len(t.Rows)-2, textfile.MostTitleLines)] {
		isHeader := words(row) < 3 && isSureHeading(row.Fields[0])
		if !textfile.IsTitle(t.textOf(row)) || isHeader || t.recurs(row) {
			return false
		}
		below := t.Rows[i+1:]
		isAsLong := func(other Row) bool { return words(other)+2 > words(row) }
		isFarLonger := t.spec.Orders != nil && !slices.ContainsFunc(below, isAsLong)
		if isFarLonger || words(below[0]) < 3 && isSureHeading(below[0].Fields[0]) {
			return true
		}
	}
	return false
}

func (t *Table) isTitleByShape(width int) bool {
	first, next, n := t.Rows[0], t.Rows[1], len(t.Rows[0].Fields)
	switch {
	case width > 1 && filled(first.Fields) == 1 && first.Fields[0] != "":
		return !areAlikeIDs(first.Fields[0], next.Fields[0])
	case t.isPlainlyHeader(next) && !t.isPlainlyHeader(first) && !t.recurs(next):
		return true
	case n == width || t.isPlainlyHeader(first) && t.named(first) > 1:
		return false
	case !hasNumber(next) && hasNumber(t.Rows[2]):
		return true // the header comes next
	case t.Separator == textfile.Spaces && n > width:
		return n > width+1 || !hasNumber(first)
	}
	return n < width-1
}

// areAlikeIDs is true of t7 and t12, which differ only in their digits.
func areAlikeIDs(a, b string) bool {
	letters := func(id string) string { return strings.Join(strings.FieldsFunc(id, unicode.IsDigit), "0") }
	return a != b && letters(a) == letters(b) && hasDigit(a) && hasDigit(b)
}

func hasDigit(text string) bool { return strings.ContainsFunc(text, unicode.IsDigit) }

// recurs reports whether a field of the row stands again below it, as data does and headings don't.
func (t *Table) recurs(row Row) bool {
	for _, other := range t.Rows[:min(len(t.Rows), sampleRows)] {
		isRepeatedHeader := len(row.Fields) > 1 && slices.Equal(other.Fields, row.Fields)
		isBelow := other.Line > row.Line || t.Format == textfile.JSON && t.HasHeader() // whose rows may share a line
		if !isBelow || isRepeatedHeader {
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

// isSplitProse finds a title that its own commas have split: a space follows them, as it doesn't in the
// next row. If it is as wide as the table it may be the header, so something else must show that it isn't.
func (t *Table) isSplitProse(width int) bool {
	first, next, third := t.Rows[0], t.Rows[1], t.Rows[2]
	if t.Separator != textfile.Comma && t.Separator != textfile.Semicolon {
		return false
	}
	isSpaced := func(row Row) bool { return strings.Contains(t.textOf(row), string(rune(t.Separator))+" ") }
	if !textfile.IsTitle(first.Fields[0]) || !isSpaced(first) || isSpaced(next) || t.named(first) > 0 {
		return false
	}
	standsApart := next.Line > first.Line+1 && third.Line == next.Line+1
	isDataBelow := standsApart || hasNumber(third) || t.recurs(third) && len(t.Rows) > 20
	headerFollows := !hasNumber(next) && !t.recurs(next) && isDataBelow
	if headerFollows || len(first.Fields) != width && !hasNumber(first) {
		return true
	}
	t.file.Doubtf(first.Line, "this line was read as part of the table; if it is a title, use %s",
		t.With("Layout.Skip", first.Line))
	return false
}
