package evallib

import "evalnb/evallib/internal/private"

func (t *Table) abridge(lead []string, folds []private.Fold) { t.lead, t.folds = lead, folds }

// folded gives the table as it is shown, with one row for each fold.
func (t *Table) folded() *Table {
	if len(t.folds) == 0 {
		return t
	}
	shown := *t
	shown.rows, shown.folds = nil, nil
	next := 0
	for _, fold := range t.folds {
		row := make([]Cell, len(t.columns))
		for c, text := range fold.Texts {
			row[c].Text = text
		}
		shown.rows = append(shown.rows, t.rows[next:fold.Start]...)
		shown.rows = append(shown.rows, row)
		next = fold.End
	}
	shown.rows = append(shown.rows, t.rows[next:]...)
	return &shown
}
