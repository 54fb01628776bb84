package output

import (
	"fmt"
	"strconv"

	"gonum.org/v1/gonum/mat"

	"evalnb/evallib"
)

// matrixTable lays out one of gonum's matrices, and returns nil for an empty one.
func matrixTable(m mat.Matrix) *evallib.Table {
	rows, columns := m.Dims()
	if rows == 0 || columns == 0 {
		return nil
	}
	headings := []string{"row"}
	for c := range min(columns, columnsShown) {
		headings = append(headings, strconv.Itoa(c))
	}
	table := evallib.NewTable("", headings...)
	for r := range min(rows, rowsShown) {
		line := []any{strconv.Itoa(r)}
		for c := range min(columns, columnsShown) {
			line = append(line, m.At(r, c))
		}
		table.Add(line...)
	}
	if rows > rowsShown {
		table.Note(fmt.Sprintf("The first %d of %d rows.", rowsShown, rows))
	}
	if columns > columnsShown {
		table.Note(fmt.Sprintf("The first %d of %d columns.", columnsShown, columns))
	}
	return table
}
