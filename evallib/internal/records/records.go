// Package records reads a table whose columns are found by their headings.
package records

import (
	"slices"
	"strings"

	"evalnb/evallib/internal/names"
	"evalnb/evallib/internal/textfile"
)

// A Column is known by its first heading, and may be written with any of them.
type Column struct {
	headings []string
	required bool
	isAnswer bool
	side     string // whose files have the column, if this one should not
}

// Required is a column that the header must have.
func Required(headings ...string) Column { return Column{headings: headings, required: true} }

// Answer is the required column that a heading such as prediction or gold stands for.
func Answer(headings ...string) Column {
	return Column{headings: headings, required: true, isAnswer: true}
}

// find prefers the author's own column to one that was carried along.
func (c Column) find(header textfile.Row, author textfile.Author) int {
	own := c.headings
	if c.isAnswer {
		own = append(slices.Clone(own), "")
	}
	if at := header.FindBy(author, own...); at >= 0 && c.side == "" {
		return at
	}
	return header.Find(c.headings...)
}

// Optional is a column that reads as empty if the header lacks it.
func Optional(headings ...string) Column { return Column{headings: headings} }

// OfOtherSide is a column that nothing reads, and that suggests the file is of another side, such as "a system".
func OfOtherSide(side string, headings ...string) Column {
	return Column{headings: headings, side: side}
}

// A Record is a row under the header.
type Record struct {
	row       textfile.Row
	table     *textfile.Table
	positions map[string]int
}

// Line is the record's line in the file.
func (r Record) Line() int { return r.row.Line }

// Has reports whether the header has a column.
func (r Record) Has(column string) bool { _, ok := r.positions[column]; return ok }

// Text is the field in a column.
func (r Record) Text(column string) string {
	if !r.Has(column) {
		return ""
	}
	return r.row.Fields[r.positions[column]]
}

// Given is [Record.Text] for a column in which R and its kin write NA for an empty field. NaN is kept: it comes of a fault.
func (r Record) Given(column string) string {
	if text := r.Text(column); !textfile.IsMissing(text) || strings.EqualFold(text, "NaN") {
		return text
	}
	return ""
}

// Number is the number in a column, or ifEmpty if none is given. Its error has the file and line.
func (r Record) Number(column string, ifEmpty float64) (float64, error) {
	if r.Given(column) == "" {
		return ifEmpty, nil
	}
	return r.table.Number(r.row, r.positions[column])
}

// Read gives the file's records. It warns of a column that nothing reads, since that may be a misspelt one.
func Read(f *textfile.File, author textfile.Author, columns ...Column) ([]Record, error) {
	table, err := f.ReadTable()
	if err != nil {
		return nil, err
	}
	header, positions, used := table.Rows[0], map[string]int{}, map[int]bool{}
	var known []string
	for _, c := range columns {
		if c.side == "" {
			known = append(known, c.headings[0])
		}
	}
	for _, c := range columns {
		switch at := c.find(header, author); {
		case at >= 0 && c.side != "":
			used[at] = true
			f.Warnf(header.Line, "the column %s belongs to %s, and is ignored; check that the gold and the system are not swapped", textfile.Excerpt(header.Fields[at]), c.side)
		case at >= 0:
			positions[c.headings[0]], used[at] = at, true
		case c.required:
			return nil, f.Errorf(header.Line, "there is no column headed %q; the first row must name the columns (%s), but it is %s",
				c.headings[0], strings.Join(known, ", "), textfile.Excerpt(strings.Join(header.Fields, " ")))
		}
	}
	var unused []string
	for at, heading := range header.Fields {
		if !used[at] && (at > 0 || heading != "") { // row numbers have no heading
			unused = append(unused, textfile.Excerpt(heading))
		}
	}
	if unused != nil {
		f.Warnf(header.Line, "the scores ignore %s (%s); they read %s", names.Count(len(unused), "column"), names.List(unused, 5), strings.Join(known, ", "))
	}
	if _, err := table.TakeHeader(); err != nil {
		return nil, err
	}
	all := make([]Record, len(table.Rows))
	for i, row := range table.Rows {
		all[i] = Record{row, table, positions}
	}
	return all, nil
}
