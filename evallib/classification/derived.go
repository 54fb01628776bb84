package classification

import (
	"evalnb/evallib/internal/private"
	"evalnb/evallib/internal/textfile"
)

func init() { private.NewGold = derivedGold }

// derivedGold makes a gold standard with ids of its own, as the majority of some ratings has.
func derivedGold(from private.Labelled) *Gold {
	l := labelling{several: from.AreSets, unlabelled: map[string]bool{}}
	l.source = textfile.Source{Path: from.Name, Diagnostics: from.Diagnostics}
	for row, id := range from.IDs {
		if from.Labels[row] == nil {
			l.unlabelled[id] = true
		} else {
			l.rows, l.ids, l.labels = append(l.rows, row), append(l.ids, id), append(l.labels, setOf(from.Labels[row]))
		}
	}
	for _, attribute := range from.Attributes {
		values := make([]string, len(l.rows))
		for i, row := range l.rows {
			values[i] = attribute.Value(row)
		}
		l.spare = append(l.spare, spareColumn{attribute.Name, values})
	}
	if len(l.unlabelled) == 0 {
		l.unlabelled, l.rows = nil, nil
	}
	return &Gold{l}
}
