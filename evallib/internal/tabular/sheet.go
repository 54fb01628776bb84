package tabular

import (
	"fmt"
	"strings"

	"evalnb/evallib/internal/textfile"
)

func (t *Table) readSheet() error {
	name, rows, columns, err := t.file.Sheet()
	if err != nil {
		return err
	}
	if len(columns) == 1 && t.holdsPastedText(rows) {
		var text strings.Builder
		line := 0
		for _, row := range rows {
			text.WriteString(strings.Repeat("\n", row.Line-line-1) + row.Fields[0] + "\n")
			line = row.Line
		}
		t.split(text.String(), len(rows))
		t.origin = fmt.Sprintf("xlsx, sheet %q, %s", name, t.origin)
		return nil
	}
	t.origin, t.numbering = fmt.Sprintf("xlsx, sheet %q", name), columns
	var comments []Line
	for _, row := range rows {
		if t.layout.IsComment(row.Fields[0]) {
			comments = append(comments, Line{row, strings.TrimSpace(strings.Join(row.Fields, "\t"))})
		} else if filled(row.Fields) > 0 {
			t.Rows = append(t.Rows, row)
		}
	}
	t.restoreRows(comments)
	return nil
}

// holdsPastedText reports whether a sheet's only column must be lines of a table, and not values.
func (t *Table) holdsPastedText(rows []Row) bool {
	if t.layout.Separator != "" {
		return t.layout.Separator != textfile.None
	}
	isMark := func(c rune) bool { return c == ',' || c == ';' || c == '\t' }
	header := Row{Fields: strings.FieldsFunc(rows[0].Fields[0], isMark)}
	return !t.allowsOneColumn() || t.named(header) > 1
}
