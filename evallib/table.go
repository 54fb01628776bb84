package evallib

import (
	"fmt"
	"math"
	"os"
	"slices"

	"evalnb/evallib/internal/names"
	"evalnb/evallib/internal/private"
	"evalnb/evallib/internal/view"
	"evalnb/internal/atomicfile"
	"evalnb/internal/webpage"
)

// A Table shows as HTML and as text, and exports to CSV, Markdown and LaTeX.
//
//	t := evallib.NewTable("Precision by depth", "depth", "precision")
//	t.Add(10, 0.43)
type Table struct {
	caption         string
	columns         []string
	rows            [][]Cell
	notes, warnings []string

	label     string // for LaTeX's \ref
	spansPage bool   // of a two-column paper

	remarks remarks

	// An explanation has these: lines between the caption and the rows, and rows that are shown as one.
	lead  []string
	folds []private.Fold
}

// NewTable starts a table with these column headings.
func NewTable(caption string, columns ...string) *Table {
	return &Table{caption: caption, columns: slices.Clone(columns)}
}

// Add appends a row, with one value per column: a number, a [Cell], or anything
// else, which shows as fmt.Sprint would print it.
func (t *Table) Add(values ...any) {
	if len(values) != len(t.columns) {
		panic(fmt.Errorf("a row of %s for a table of %s (%s)",
			names.Count(len(values), "value"), names.Count(len(t.columns), "column"), names.List(t.columns, 10)))
	}
	row := make([]Cell, len(values))
	for i, value := range values {
		row[i] = cellOf(value)
	}
	t.rows = append(t.rows, row)
}

// Note adds lines under the table.
func (t *Table) Note(notes ...string) { t.notes = append(t.notes, notes...) }

// Warn adds warnings under the table.
func (t *Table) Warn(warnings ...string) { t.warnings = append(t.warnings, warnings...) }

// Caption is the line above the table.
func (t *Table) Caption() string { return t.caption }

// Columns gives the column headings.
func (t *Table) Columns() []string { return slices.Clone(t.columns) }

// Warnings gives the warnings under the table.
func (t *Table) Warnings() []string { return slices.Clone(t.warnings) }

// Notes lists the lines under the table that aren't warnings.
func (t *Table) Notes() []string { return slices.Clone(t.notes) }

// Len is the number of rows.
func (t *Table) Len() int { return len(t.rows) }

// Cell gives the cell in a row, counted from 0, and a named column.
func (t *Table) Cell(row int, column string) Cell {
	return t.rows[row][names.Index("column", column, t.columns)]
}

// Value gives the number in a named column of the row whose first cell reads row.
func (t *Table) Value(row, column string) float64 {
	headings := make([]string, len(t.rows))
	for i, cells := range t.rows {
		headings[i] = cells[0].String()
	}
	i := names.Index("row", row, headings)
	if slices.Contains(headings[i+1:], row) {
		panic(fmt.Errorf("several rows begin with %q; pick one by its number with Cell", row))
	}
	cell := t.Cell(i, column)
	if cell.Format == "" {
		panic(fmt.Errorf("row %q has the text %q in column %q, not a number", row, cell.Text, column))
	}
	return cell.Value
}

// Column gives the numbers in a named column, with NaN for text.
func (t *Table) Column(column string) []float64 {
	c := names.Index("column", column, t.columns)
	values := make([]float64, len(t.rows))
	for i, row := range t.rows {
		if values[i] = row[c].Value; row[c].Format == "" {
			values[i] = math.NaN()
		}
	}
	return values
}

// Save writes the whole table in the format that path ends in: .csv, .md, .tex, .html or .txt.
// A further .gz, .bz2 or .zst compresses it. A .tex file has the warnings only as comments, so they are printed too.
func (t *Table) Save(path string) error {
	var content string
	switch atomicfile.Format(path) {
	case ".csv":
		content = t.CSV()
	case ".md":
		content = t.Markdown()
	case ".tex":
		content = t.LaTeX()
	case ".html":
		content = webpage.Document(view.Clean(t.caption), t.html())
	case ".txt":
		content = t.String() + "\n"
	default:
		return fmt.Errorf("cannot tell a format from %s: end it in .csv, .md, .tex, .html or .txt", path)
	}
	if err := atomicfile.SaveBytes(path, []byte(content)); err != nil {
		return err
	}
	if atomicfile.Format(path) == ".tex" {
		for _, warning := range t.shownWarnings() {
			fmt.Fprintf(os.Stderr, "Warning: %s: %s\n", path, view.Clean(warning))
		}
	}
	return nil
}

func (t *Table) transposed(corner string) *Table {
	turned := *t
	turned.columns, turned.rows = []string{corner}, nil
	for _, row := range t.rows {
		turned.columns = append(turned.columns, row[0].String())
	}
	for c := 1; c < len(t.columns); c++ {
		cells := []Cell{{Text: t.columns[c]}}
		for _, row := range t.rows {
			cells = append(cells, row[c])
		}
		turned.rows = append(turned.rows, cells)
	}
	return &turned
}

// columnsWhere reports for each column whether any of its cells passes the test.
func (t *Table) columnsWhere(test func(Cell) bool) []bool {
	found := make([]bool, len(t.columns))
	for _, row := range t.rows {
		for c, cell := range row {
			found[c] = found[c] || test(cell)
		}
	}
	return found
}

func (t *Table) numericColumns() []bool {
	return t.columnsWhere(func(c Cell) bool { return c.Format != "" })
}

// markedColumns are those of numbers in which some have a mark.
func (t *Table) markedColumns() []bool {
	return t.columnsWhere(func(c Cell) bool { return c.Format != "" && c.Mark != "" })
}
