package evallib

import (
	"fmt"
	"slices"

	"evalnb/evallib/internal/view"
)

// What a notebook shows of a table. More than this stalls a browser.
const (
	rowsShown     = 200
	columnsShown  = 100
	cellsShown    = 10_000
	textShown     = 128 << 10 // bytes, in all cells and headings
	warningsShown = 20
)

// MIMEBundle shows the table as HTML and as text. A large one is cut to 200 rows,
// 100 columns and 10,000 cells, and says so; Save writes all of it.
func (t *Table) MIMEBundle() (map[string][]byte, error) { return t.bundle(rowsShown), nil }

func (t *Table) bundle(rows int) map[string][]byte {
	t = t.folded()
	rows = min(rows, len(t.rows))
	columns := min(len(t.columns), columnsShown, cellsShown/max(rows, 1))
	cut := t.topLeft(rows, columns)

	var notes []string
	if rows < len(t.rows) {
		notes = append(notes, fmt.Sprintf("The first %d of %d rows.", rows, len(t.rows)))
	}
	if columns < len(t.columns) {
		notes = append(notes, fmt.Sprintf("The first %d of %d columns.", columns, len(t.columns)))
	}
	if cut.shortenTexts() {
		notes = append(notes, "Long texts are cut at the …")
	}
	cut.notes = append(notes, t.notes...)
	cut.warnings = t.shownWarnings()
	return view.Bundle(cut.String(), cut.html())
}

func (t *Table) shownWarnings() []string {
	more := len(t.warnings) - warningsShown
	if more <= 1 {
		return t.warnings
	}
	return append(slices.Clone(t.warnings[:warningsShown]), fmt.Sprintf("%d more; Warnings() lists them all", more))
}

// topLeft copies the first rows and columns.
func (t *Table) topLeft(rows, columns int) *Table {
	cut := *t
	cut.columns = slices.Clone(t.columns[:columns])
	cut.rows = make([][]Cell, rows)
	for r := range cut.rows {
		cut.rows[r] = slices.Clone(t.rows[r][:columns])
	}
	return &cut
}

// shortenTexts cuts the longest texts until all fit in textShown, and reports whether it cut any.
func (t *Table) shortenTexts() (shortened bool) {
	var texts []*string
	for c := range t.columns {
		texts = append(texts, &t.columns[c])
		for _, row := range t.rows {
			texts = append(texts, &row[c].Text)
		}
	}
	// Shortest first, so that the room that a short text leaves goes to the longer ones.
	slices.SortStableFunc(texts, func(a, b *string) int { return len(*a) - len(*b) })
	room := textShown
	for i, text := range texts {
		if share := room / (len(texts) - i); len(*text) > share {
			*text = wholeCharacters(*text, share-len("…")) + "…"
			shortened = true
		}
		room -= len(*text)
	}
	return shortened
}

// wholeCharacters returns the characters of text that end within so many bytes.
func wholeCharacters(text string, bytes int) string {
	end := 0
	for start := range text {
		if start > bytes {
			break
		}
		end = start
	}
	return text[:end]
}
