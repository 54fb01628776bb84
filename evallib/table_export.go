package evallib

import (
	"encoding/csv"
	"math"
	"slices"
	"strconv"
	"strings"

	"evalnb/evallib/internal/view"
)

// CSV gives the table with every digit of its numbers, and NA for an undefined one.
// Best values and marks follow in columns of their own, such as "map marks". Text that
// a spreadsheet would run as a formula gets a leading apostrophe. Notes are left out.
func (t *Table) CSV() string {
	marked := t.columnsWhere(func(c Cell) bool { return c.Best || c.Mark != "" })
	headings := mapSlice(t.columns, view.CSV)
	for c, heading := range t.columns {
		if marked[c] {
			headings = append(headings, view.CSV(heading+" marks"))
		}
	}
	records := [][]string{headings}
	for _, row := range t.rows {
		record := mapSlice(row, Cell.csv)
		for c, cell := range row {
			if cell.Best {
				cell.Mark = strings.TrimSpace("best " + cell.Mark)
			}
			if marked[c] {
				record = append(record, view.CSV(cell.Mark))
			}
		}
		records = append(records, record)
	}
	var b strings.Builder
	_ = csv.NewWriter(&b).WriteAll(records) // a strings.Builder never fails
	return b.String()
}

func (c Cell) csv() string {
	switch {
	case c.Format == "":
		return view.CSV(c.Text)
	case math.IsNaN(c.Value):
		return "NA"
	case math.IsInf(c.Value, 0):
		return view.CSV(strings.TrimPrefix(c.String(), "+"))
	case c.Value == math.Trunc(c.Value) && math.Abs(c.Value) < 1e15:
		return strconv.FormatFloat(c.Value, 'f', 0, 64)
	}
	return strconv.FormatFloat(c.Value, 'g', -1, 64)
}

// Markdown gives the table with its caption, notes and warnings; best values are bold.
func (t *Table) Markdown() string {
	var b strings.Builder
	if t.caption != "" {
		b.WriteString(markdownParagraph(t.caption) + "\n\n")
	}
	writeRow := func(cells []string) { b.WriteString("| " + strings.Join(cells, " | ") + " |\n") }
	writeRow(mapSlice(t.columns, view.Markdown))
	writeRow(t.alignments(":--", "--:"))
	for _, row := range t.rows {
		writeRow(mapSlice(row, Cell.markdown))
	}
	for _, line := range t.footer() {
		b.WriteString("\n" + markdownParagraph(line) + "\n")
	}
	return b.String()
}

// markdownParagraph also keeps a line's start from opening a list, a rule or a code block.
func markdownParagraph(text string) string {
	text = strings.TrimSpace(view.Markdown(text))
	rest := strings.TrimLeft(text, "0123456789")
	digits := text[:len(text)-len(rest)]
	if (digits == "" && strings.IndexAny(rest, "+-") == 0) || (digits != "" && strings.IndexAny(rest, ".)") == 0) {
		return digits + `\` + rest
	}
	return text
}

func (c Cell) markdown() string {
	text := view.Markdown(c.String())
	if c.Best {
		text = "**" + text + "**"
	}
	if c.Mark != "" {
		text += "<sup>" + view.Markdown(c.Mark) + "</sup>"
	}
	return c.indentation("&emsp;") + text
}

func (t *Table) alignments(left, right string) []string {
	return mapSlice(t.numericColumns(), func(numeric bool) string {
		if numeric {
			return right
		}
		return left
	})
}

func (t *Table) footer() []string {
	return slices.Concat(t.notes, mapSlice(t.warnings, func(w string) string { return "Warning: " + w }))
}

func mapSlice[From, To any](from []From, convert func(From) To) []To {
	to := make([]To, len(from))
	for i, v := range from {
		to[i] = convert(v)
	}
	return to
}
