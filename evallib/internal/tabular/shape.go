package tabular

import (
	"slices"
	"strconv"
	"strings"

	"evalnb/evallib/internal/names"
	"evalnb/evallib/internal/textfile"
)

// settleShape takes the title and the header off the rows, and makes a rectangle of the rest.
func (t *Table) settleShape() error {
	if len(t.Rows) == 0 {
		return t.file.Errorf(0, "the file has no rows, only comments or separators")
	}
	if t.Format == textfile.Text || t.Format == textfile.XLSX {
		t.dropTitle()
		t.nameRowNames()
	}
	t.measure()
	for i := range t.Rows {
		if err := t.square(&t.Rows[i]); err != nil {
			return err
		}
	}
	t.dropMargins()
	if t.layout.Transposed {
		t.transpose()
	}
	if t.hasHeader() {
		t.takeHeader()
	}
	if len(t.Rows) == 0 && t.named(t.Header) == 0 && t.spec.Orders == nil {
		return t.file.Errorf(t.Header.Line, "the first row must name the columns, and there are no rows under it")
	}
	if len(t.Rows) == 0 {
		return t.file.Errorf(t.Header.Line, "there are no rows under the header")
	}
	return nil
}

// commonWidth is the commonest number of fields; on a tie, that of the later rows. Sure rows outvote all others.
func (t *Table) commonWidth() (width int) {
	rows := t.Rows[:min(len(t.Rows), sampleRows)]
	if len(rows) > 0 && !slices.ContainsFunc(rows, func(row Row) bool { return len(row.Fields) != len(rows[0].Fields) }) {
		return len(rows[0].Fields)
	}
	votes := map[int]int{}
	for _, row := range rows {
		n := len(row.Fields)
		if width > 0 && t.file.IsUnended(row.Line) && t.isSureRow(t.Rows[0]) {
			break // it may be cut off
		}
		if votes[n]++; t.spec.IsRow != nil && t.spec.IsRow(row.Fields) {
			votes[n] += sampleRows
		}
		if votes[n] >= votes[width] {
			width = n
		}
	}
	return width
}

func (t *Table) measure() {
	first := t.Rows[0].Fields
	t.usualWidth, t.fileWidth, t.namedWidth = t.commonWidth(), len(first), len(first)
	for t.namedWidth > 0 && first[t.namedWidth-1] == "" {
		t.namedWidth--
	}
	isMostOfIt := t.usualWidth < t.namedWidth && 2*t.usualWidth > t.fileWidth
	t.rowsAreShort = isMostOfIt && len(t.Rows) > 2 && t.Separator != textfile.Spaces && !hasNumber(t.Rows[0])
	if t.spec.Ragged && !t.layout.Transposed && !t.namesRoles(t.Rows[0]) {
		t.fileWidth = t.usualWidth
	}
}

// square gives a row the first one's width. Only empty fields may be dropped, and only last ones made up:
// editors strip the tabs from the end of a line, and some exports leave the last columns off every row.
func (t *Table) square(row *Row) error {
	t.warnOfSpreadsheetError(*row)
	n, width := len(row.Fields), t.fileWidth
	if n == width || t.spec.Ragged && !t.layout.Transposed {
		return nil
	}
	if n > width && filled(row.Fields[width:]) == 0 {
		row.Fields = row.Fields[:width]
		return nil
	}
	isStripped := t.Separator == textfile.Tab && n > 1 && !t.file.IsUnended(row.Line)
	isAsShortAsAll := t.rowsAreShort && n >= t.usualWidth
	if n > width || t.room <= 0 || n < t.namedWidth && !isStripped && !isAsShortAsAll {
		return t.file.Errorf(row.Line, "the row has %s, but line %d has %d (separated by %v)%s",
			names.Count(n, "field"), t.firstLine(), width, t.Separator, t.raggedCure(*row))
	}
	if n < t.namedWidth && !t.warnedOfShortRows {
		t.file.Warnf(row.Line, "the row has %s of %d; the rest were read as empty", names.Count(n, "field"), width)
		t.warnedOfShortRows = isAsShortAsAll
	}
	t.room -= width - n
	row.Fields = append(row.Fields, make([]string, width-n)...)
	return nil
}

func (t *Table) firstLine() int {
	if t.HasHeader() {
		return t.Header.Line
	}
	return t.Rows[0].Line
}

func (t *Table) raggedCure(row Row) string {
	switch {
	case t.layout.Separator == "" && t.allowsOneColumn() && min(len(row.Fields), t.fileWidth) == 1:
		return "; if each line is one value, use " + t.With("Layout.Separator", textfile.None)
	case t.fileWidth != t.usualWidth:
		return "; if the table begins here, use " + t.With("Layout.Skip", row.Line-1)
	}
	return ""
}

// dropMargins removes the empty columns that a spreadsheet leaves on either side.
func (t *Table) dropMargins() {
	isEmpty := func(column int) bool {
		return !slices.ContainsFunc(t.Rows, func(row Row) bool { return column < len(row.Fields) && row.Fields[column] != "" })
	}
	end := t.fileWidth
	for t.margin < end-1 && isEmpty(t.margin) {
		t.margin++
	}
	for end > t.margin+1 && isEmpty(end-1) {
		end--
	}
	t.Width = end - t.margin
	for i := 0; t.Width < t.fileWidth && i < len(t.Rows); i++ {
		t.trim(&t.Rows[i])
	}
}

func (t *Table) trim(row *Row) {
	fields := row.Fields[min(t.margin, len(row.Fields)):]
	for len(fields) > t.Width && fields[len(fields)-1] == "" {
		fields = fields[:len(fields)-1]
	}
	row.Fields = fields
}

func (t *Table) transpose() {
	turned := make([]Row, t.Width)
	for column := range turned {
		turned[column] = Row{Line: t.Rows[0].Line, Fields: make([]string, len(t.Rows))}
		for i, row := range t.Rows {
			turned[column].Fields[i] = row.Fields[column]
		}
	}
	t.Rows, t.Width = turned, len(t.Rows)
	t.margin, t.numbering = 0, nil
	if t.headings == headerPresent {
		t.headings = headerUnknown
	}
	t.origin += ", transposed"
}

// nameRowNames mends the header that R writes, which has no heading over the row names.
func (t *Table) nameRowNames() {
	first, width := t.Rows[0], t.commonWidth()
	if !t.standsOverRowNames(width) {
		return
	}
	if !t.isSurelyOverRowNames() {
		t.file.Doubtf(first.Line, "the header is one name short, so the first column was taken for row names; "+
			"if this line is a title, use %s", t.With("Layout.Skip", first.Line))
	}
	t.Rows[0].Fields = append([]string{""}, first.Fields...)
	if !first.IsNameless(t.Rows[1]) {
		t.headings = headerPresent
	}
}

func (t *Table) standsOverRowNames(width int) bool {
	first := t.Rows[0]
	if len(t.Rows) < 2 || len(first.Fields) != width-1 || t.layout.NoHeader || t.isSureRow(first) {
		return false
	}
	return t.isSurelyOverRowNames() || width > 2 && !hasNumber(first) && hasNumber(t.Rows[1]) && t.spec.IsRow == nil
}

// isSurelyOverRowNames goes by R's quotes or the usual headings, above first fields that all differ.
func (t *Table) isSurelyOverRowNames() bool {
	first, below := t.Rows[0], t.Rows[1:min(len(t.Rows), sampleRows)]
	isQuoted := func(row Row) bool { return strings.HasPrefix(t.topLines[row.Line], `"`) }
	_, err := strconv.Atoi(below[0].Fields[0])
	areNumbered := err == nil
	isHeader := t.layout.Header || first.IsNameless(below[0]) || t.named(first) > 1 || t.named(first) == len(first.Fields)
	isFromR := isQuoted(first) && isQuoted(below[0]) && (areNumbered || len(first.Fields) > 1)
	isDataBelow := t.named(below[0]) == 0 || t.named(below[0]) == 1 && t.named(first) > 2 // a winner may be "model_a"
	return (isHeader || isFromR) && isDataBelow && Column{table: t}.differsIn(below)
}

func hasNumber(row Row) bool { return slices.ContainsFunc(row.Fields, textfile.IsNumber) }

// warnOfSpreadsheetError leaves out #N/A, which is a way to write a missing value.
func (t *Table) warnOfSpreadsheetError(row Row) {
	for _, field := range row.Fields {
		if t.warnedOfFormula || !strings.HasPrefix(field, "#") || t.layout.IsMissing(field) {
			continue
		}
		if slices.Contains([]string{"#DIV/0!", "#VALUE!", "#REF!", "#NAME?", "#NUM!", "#SPILL!"}, field) {
			t.warnedOfFormula = true
			t.file.Warnf(row.Line, "%s is a spreadsheet's error, not a value; mend the formula and save the file again", field)
		}
	}
}
