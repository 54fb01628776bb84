package textfile

import (
	"slices"
	"strings"

	"evalnb/evallib/internal/names"
)

// A Table is a delimited file or a spreadsheet, without its comments, empty rows and title.
// The header, if it has one, is the first row until [Table.TakeHeader].
type Table struct {
	Rows      []Row
	Separator Separator

	file    *File
	numbers *NumberStyle
}

// ReadTable reads the whole file as a table, which has at least one row.
func (f *File) ReadTable() (*Table, error) {
	text, err := f.ReadAll()
	if err != nil {
		return nil, err
	}
	return f.TableOf(text, DetectSeparator(text))
}

// TableOf is [File.ReadTable] for a reader that has seen the text and chosen the separator.
func (f *File) TableOf(text string, separator Separator) (*Table, error) {
	t := &Table{Separator: separator, file: f}
	hashRows := t.split(text)
	if len(t.Rows) == 0 {
		return nil, f.Errorf(0, "the file has no rows, only comments or separators")
	}
	width := commonWidth(t.Rows)
	t.restoreHashRows(hashRows, width)
	t.dropTitle(text, width)
	t.nameRowNames(width)
	if err := t.square(len(text)); err != nil {
		return nil, err
	}
	t.dropEmptyColumns()
	t.unnameIndex()
	t.warnOfSpreadsheetErrors()
	return t, nil
}

// split fills t.Rows, and returns apart the rows that begin with #.
func (t *Table) split(text string) (hashRows []Row) {
	t.Rows = make([]Row, 0, strings.Count(text[:min(len(text), 64<<20)], "\n")/2)
	var store, fields []string
	for line := 1; text != ""; line++ {
		end := strings.IndexByte(text, '\n')
		first := line
		var open bool
		fields, open = t.Separator.Split(fields[:0], text[:end])
		isHash := strings.HasPrefix(strings.TrimLeft(text[:end], " \t"), "#")
		if open && !isHash {
			if joined, longer, ok := t.Separator.SplitAcrossLines(text); ok && !t.areWholeRows(text[:longer]) {
				fields, line, end = joined, line+strings.Count(text[:longer], "\n"), longer
			}
		}
		_, declares := DeclaredSeparator(text[:end])
		isRule := t.Separator == Bar && (IsMarkdownRule(text[:end]) || strings.HasPrefix(text, "```"))
		text = text[end+1:]
		if filled(fields) == 0 || isRule || (declares && len(t.Rows) == 0) {
			continue
		}
		if cap(store)-len(store) < len(fields) {
			store = make([]string, 0, max(len(fields), min(1<<14, 64+2*cap(store))))
		}
		store = append(store, fields...)
		row := Row{first, slices.Clip(store[len(store)-len(fields):])}
		if isHash {
			hashRows = append(hashRows, row)
		} else {
			t.Rows = append(t.Rows, row)
		}
	}
	return hashRows
}

// areWholeRows tells tab-separated rows with stray quotes, which are common, from one row with a quoted line break.
func (t *Table) areWholeRows(lines string) bool {
	if t.Separator != Tab {
		return false
	}
	first, _, _ := strings.Cut(lines, "\n")
	tabs := strings.Count(first, "\t")
	fitsAbove := len(t.Rows) > 0 && tabs+1 == len(t.Rows[len(t.Rows)-1].Fields)
	for line := range strings.Lines(lines) {
		if strings.Count(line, "\t") != tabs && !IsEmptyRow(strings.TrimSuffix(line, "\n")) {
			return fitsAbove && strings.Count(lines, "\t") > tabs
		}
	}
	return len(t.Rows) == 0 || fitsAbove
}

func filled(fields []string) int {
	n := 0
	for _, field := range fields {
		if field != "" {
			n++
		}
	}
	return n
}

// commonWidth is the commonest number of fields; on a tie, that of the later rows.
func commonWidth(rows []Row) int {
	counts := map[int]int{}
	width := 0
	for _, row := range rows[:min(len(rows), 1000)] {
		n := len(row.Fields)
		if counts[n]++; counts[n] >= counts[width] {
			width = n
		}
	}
	return width
}

// restoreHashRows tells comments from rows such as "#metoo,1,0", and from a first column headed "#".
func (t *Table) restoreHashRows(hashRows []Row, width int) {
	firstLine, restored, warned := t.Rows[0].Line, false, false
	for _, row := range hashRows {
		start := row.Fields[0]
		switch {
		case len(row.Fields) != width || filled(row.Fields) < 2:
		case start == "#" && t.Separator != Spaces && row.Line < firstLine:
			t.Rows, restored = append(t.Rows, row), true
		case start == "#" && t.Separator == Spaces:
		case strings.HasPrefix(start, "# "):
			t.file.Warnf(row.Line, "this line was skipped as a comment, though it has as many fields as a row; remove its # to have it read")
		default:
			if !warned {
				t.file.Warnf(row.Line, "this line begins with # but was read as a row, as are any like it; a comment begins with # and a space")
			}
			t.Rows, restored, warned = append(t.Rows, row), true, true
		}
	}
	if restored {
		slices.SortFunc(t.Rows, func(a, b Row) int { return a.Line - b.Line })
	}
}

func (r Row) hasNumber() bool { return slices.ContainsFunc(r.Fields, IsNumber) }

// square gives every row the first one's width. Only empty fields may be dropped, and none is made up,
// except that editors strip the tabs from the end of a line.
func (t *Table) square(size int) error {
	first := t.Rows[0]
	width, named := len(first.Fields), len(first.Fields)
	for named > 0 && first.Fields[named-1] == "" {
		named--
	}
	room := 1<<22 + 4*size // for made-up fields: a huge header over short rows is no table
	for i, row := range t.Rows {
		switch n := len(row.Fields); {
		case n == width:
		case n > width && filled(row.Fields[width:]) == 0:
			t.Rows[i].Fields = row.Fields[:width]
		case n < width && room > 0 && (n >= named || t.Separator == Tab && n > 1 && int64(row.Line) != t.file.blocks.unendedLine.Load()):
			if room -= width - n; n < named {
				t.file.Warnf(row.Line, "the row has %s of %d; the rest were read as empty", names.Count(n, "field"), width)
			}
			t.Rows[i].Fields = append(row.Fields, make([]string, width-n)...)
		default:
			return t.file.Errorf(row.Line, "the row has %s, but line %d has %d (separated by %v)", names.Count(n, "field"), first.Line, width, t.Separator)
		}
	}
	return nil
}

// dropEmptyColumns removes the margins that a spreadsheet leaves on either side.
func (t *Table) dropEmptyColumns() {
	isEmpty := func(column int) bool {
		return !slices.ContainsFunc(t.Rows, func(row Row) bool { return row.Fields[column] != "" })
	}
	from, to := 0, len(t.Rows[0].Fields)
	for from < to-1 && isEmpty(from) {
		from++
	}
	for to > from+1 && isEmpty(to-1) {
		to--
	}
	for i, row := range t.Rows {
		t.Rows[i].Fields = row.Fields[from:to]
	}
}

// warnOfSpreadsheetErrors leaves out #N/A, which is a way to write a missing value.
func (t *Table) warnOfSpreadsheetErrors() {
	failures := []string{"#DIV/0!", "#VALUE!", "#REF!", "#NAME?", "#NUM!", "#SPILL!"}
	for _, row := range t.Rows {
		for _, field := range row.Fields {
			if strings.HasPrefix(field, "#") && slices.Contains(failures, field) {
				t.file.Warnf(row.Line, "%s is a spreadsheet's error, not a value; mend the formula and save the file again", field)
				return
			}
		}
	}
}

// Number reads a field as a finite number, with the table's decimal mark. Its error has the file and line.
func (t *Table) Number(row Row, column int) (float64, error) {
	field := row.Fields[column]
	if value, ok := ParseNumber(field); ok && !MayGroupThousands(field) {
		return value, nil
	}
	if t.numbers == nil {
		t.numbers = &NumberStyle{}
		for _, row := range t.Rows {
			for _, field := range row.Fields {
				t.numbers.Observe(field)
			}
		}
	}
	value, err := t.numbers.Parse(field)
	if err != nil {
		return 0, t.file.Errorf(row.Line, "column %d: %w", column+1, err)
	}
	return value, nil
}
