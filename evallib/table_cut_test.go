package evallib_test

import (
	"fmt"
	"strings"
	"testing"
	"unicode/utf8"

	"evalnb/evallib"
)

func TestHugeTablesAreCutOnlyWhenShown(t *testing.T) {
	for _, c := range []struct {
		rows, columns int
		text, note    string
	}{
		{1000, 1000, "x", "The first 200 of 1000 rows.\nThe first 50 of 1000 columns."},
		{2, 5000, "x", "The first 100 of 5000 columns."},
		{0, 5000, "x", "The first 100 of 5000 columns."},
		{3, 2, strings.Repeat("é", 1<<19), "Long texts are cut"},
		{200, 50, strings.Repeat("é", 100), "Long texts are cut"},
	} {
		var headings []string
		var row []any
		for i := range c.columns {
			headings, row = append(headings, fmt.Sprint("c", i)), append(row, c.text)
		}
		table := evallib.NewTable("", headings...)
		for range c.rows {
			table.Add(row...)
		}
		bundle := must(table.MIMEBundle())
		wantContains(t, string(bundle["text/plain"]), c.note)
		if size := len(bundle["text/plain"]) + len(bundle["text/html"]); size > 1<<20 || !utf8.Valid(bundle["text/html"]) {
			t.Errorf("%d by %d shows as %d bytes, or not as UTF-8", c.rows, c.columns, size)
		}
		if whole := strings.Count(table.CSV(), c.text); whole != c.rows*c.columns {
			t.Errorf("%d by %d has %d whole cells after it was shown", c.rows, c.columns, whole)
		}
	}
}
