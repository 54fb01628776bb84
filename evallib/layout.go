package evallib

import (
	"fmt"
	"math"
	"strings"

	"evalnb/evallib/internal/diag"
	"evalnb/evallib/internal/tabular"
	"evalnb/evallib/internal/textfile"
)

// A Layout says how a file is laid out. Every task's Loader has one. What you state is obeyed,
// and what you leave unset is worked out from the file.
//
//	classification.Loader{Layout: evallib.Layout{Separator: "|", Skip: 2}}.LoadGold("labels.txt")
type Layout struct {
	// Format is "text", "csv", "tsv", "json", "jsonl", "xlsx", "parquet" or "npy".
	Format string

	// Separator lies between the fields of a line, such as "," or "\t". " " is any run of spaces
	// and tabs, and "none" makes each line one field.
	Separator string

	// Encoding is a name such as "utf-8", "windows-1251" or "shift_jis".
	Encoding string

	// Sheet is the name of a workbook's sheet, or its number from 1.
	Sheet string

	// Rows is the dotted path of the list that holds the rows of a JSON file, such as "data.answers".
	Rows string

	// Skip is the number of lines above the content, such as a title.
	Skip int

	// Header says that the first row names the columns, and NoHeader that it is data.
	// With either, or with Skip, no line is taken for a title.
	Header   bool
	NoHeader bool

	// Comment begins the lines to leave out. It is "#" unless set; "none" keeps every line.
	Comment string

	// Transposed swaps rows and columns, as for ratings with a row for each coder.
	Transposed bool

	// Missing lists what means no value, in place of NA, N/A, NaN and null. An empty field always does.
	// A number matches however it is spelt: -99 and -99.0.
	Missing []string

	// Rename gives labels and other values new names as they are read: {"Pos": "pos"}. Ids keep theirs.
	Rename map[string]string

	// ListSeparator joins several values in one field, as "#" does in anger#fear.
	ListSeparator string
}

// LoadTable reads a table with a header, in any of the formats of [Layout]. A column of numbers holds
// numbers, but every field shows as the file has it, so an id such as 007 keeps its zeros.
func LoadTable(path string) (*Table, error) { return Layout{}.LoadTable(path) }

// LoadTable is the function [LoadTable] for a file with this layout.
func (l Layout) LoadTable(path string) (*Table, error) {
	spec := tabular.Spec{Roles: []tabular.Role{{Name: "Item", Headings: tabular.IDHeadings(), Optional: true}}}
	call := textfile.Call{Loader: l, Method: "LoadTable", Arguments: fmt.Sprintf("%q", path)}
	table := NewTable(diag.FileName(path))
	source, err := call.Load(path, func(f *textfile.File) error {
		read, err := tabular.Read(f, spec)
		if err == nil {
			table.fill(read)
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	table.Warn(source.Warnings()...)
	return table, nil
}

func (t *Table) fill(read *tabular.Table) {
	columns := read.Columns()
	t.rows = make([][]Cell, len(read.Rows))
	for i := range t.rows {
		t.rows[i] = make([]Cell, len(columns))
	}
	for c, column := range columns {
		t.columns = append(t.columns, column.Name())
		text := column.Value
		if column.At == max(read.Column("Item").At, 0) {
			text = column.Text
		}
		holdsNumbers := true
		for i, row := range read.Rows {
			cell := Cell{Text: text(row)}
			if column.IsMissing(row) {
				cell.Value = math.NaN()
			} else if holdsNumbers {
				cell, holdsNumbers = numberAsWritten(cell.Text, column)
			}
			t.rows[i][c] = cell
		}
		for i := 0; !holdsNumbers && i < len(t.rows); i++ {
			t.rows[i][c] = Cell{Text: t.rows[i][c].Text}
		}
	}
}

// numberAsWritten gives a cell that shows a field's number with as many decimals as the field has.
// It refuses a whole number that wouldn't show as written, such as 007 or an id of 19 digits.
func numberAsWritten(field string, column tabular.Column) (cell Cell, isNumber bool) {
	value, err := column.ParseNumber(field)
	if err != nil {
		return Cell{Text: field}, false
	}
	cell = Cell{Text: field, Value: value, Format: wholeFormat}
	mark := strings.IndexAny(field, ".,")
	switch {
	case strings.ContainsAny(field, "eE"):
		cell.Format = "%g"
	case mark >= 0:
		cell.Format = fmt.Sprintf("%%.%df", len(field)-mark-1)
	case cell.String() != field:
		return Cell{Text: field}, false
	}
	return cell, true
}
