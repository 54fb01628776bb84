package evallib

import (
	"slices"
	"strings"

	"evalnb/evallib/internal/view"
)

// String gives the whole table as aligned text. A * marks the best values.
func (t *Table) String() string {
	t = t.folded()
	grid := make([][]string, len(t.rows)+1)
	numeric := t.numericColumns()
	for c := range t.columns {
		for r, text := range t.textColumn(c, numeric[c]) {
			grid[r] = append(grid[r], text)
		}
	}
	var lines []string
	if t.caption != "" {
		lines = append(lines, view.Clean(t.caption))
	}
	lines = append(lines, mapSlice(t.lead, view.Clean)...)
	for _, row := range grid {
		lines = append(lines, strings.TrimRight(strings.Join(row, "  "), " "))
	}
	if slices.Contains(t.columnsWhere(func(c Cell) bool { return c.Best }), true) {
		lines = append(lines, "* best")
	}
	for _, note := range t.notes {
		lines = append(lines, view.Clean(note))
	}
	for _, warning := range t.warnings {
		lines = append(lines, "Warning: "+view.Clean(warning))
	}
	return strings.Join(lines, "\n")
}

// textColumn pads the heading and cells of a column to one width. Marks hang to the right of the digits.
func (t *Table) textColumn(c int, alignRight bool) []string {
	texts, marks := []string{view.Clean(t.columns[c])}, []string{""}
	for _, row := range t.rows {
		mark := view.Clean(row[c].Mark)
		if row[c].Best {
			mark = "*" + mark
		}
		texts, marks = append(texts, row[c].indentation("  ")+view.Clean(row[c].String())), append(marks, mark)
	}
	if alignRight {
		pad(texts, true)
	}
	for i := range texts {
		texts[i] += marks[i]
	}
	pad(texts, false)
	return texts
}

func pad(texts []string, onLeft bool) {
	// One huge cell must not widen every row.
	const widestPadded = 200
	widest := 0
	for _, text := range texts {
		if width := view.Width(text); width <= widestPadded {
			widest = max(widest, width)
		}
	}
	for i, text := range texts {
		if space := strings.Repeat(" ", max(0, widest-view.Width(text))); onLeft {
			texts[i] = space + text
		} else {
			texts[i] = text + space
		}
	}
}
