package evallib

import (
	"fmt"
	"math"
	"slices"

	"evalnb/evallib/internal/names"
	"evalnb/evallib/internal/view"
)

// Explain shows an item's scores, what else your files say of it, such as its text, and why it got those scores.
// Results loaded from a file show its counts. [Save] writes the explanation to a file.
func (r *Results) Explain(system, item string) View {
	s, i := r.systemIndex(system), r.scores[0][0].row(item)
	kept := r.kept[s]
	lead := r.itemAttributes(i)
	if scores := r.itemScores(s, i); scores != "" {
		lead = slices.Insert(lead, 0, scores)
	}
	if kept.Explain == nil {
		return leadWith(lead, r.itemCounts(s, i))
	}
	return leadWith(lead, kept.Explain(system, kept.items[i]))
}

// itemAttributes has a line for each attribute that the user's files give an item.
func (r *Results) itemAttributes(i int) (lines []string) {
	const longest = 5000 // bytes: about a page
	for _, a := range r.attributes {
		if !a.IsGiven {
			continue
		}
		if text, _ := a.excerpt(i, longest); text != "" {
			lines = append(lines, a.Name+": "+text)
		}
	}
	return lines
}

func (r *Results) itemCounts(s, i int) *Table {
	system := r.e.Systems[s]
	t := NewTable(fmt.Sprintf("%s on %s %s", system.Name, r.e.ItemName, r.scores[s][0].id(i)), "count", "value")
	for _, name := range system.Counts.names() {
		t.Add(name, countCell(system.Counts[name][i]))
	}
	if r.scores[s][0].isSkipped(i) {
		t.Warn("the scorer skipped this " + r.e.ItemName)
	}
	return t
}

// itemScores lists the scores that an item has, or is "" if it has none.
func (r *Results) itemScores(s, i int) string {
	const mostShown = 30
	var listed []string
	for _, scores := range r.scores[s] {
		if r.misleadsOnOneItem(s, scores.measure) {
			continue
		}
		value := scores.itemValue(i, make([]float64, len(scores.columns)))
		if !math.IsNaN(value) {
			listed = append(listed, scores.measure.Name+" "+scores.measure.cell(value).String())
		}
	}
	if listed == nil {
		return ""
	}
	return "Scores: " + names.List(listed, mostShown)
}

// misleadsOnOneItem is true of a measure such as kappa. Only the task knows which these are,
// so results without one, as from a file, trust just the measures that are made of the items' scores.
func (r *Results) misleadsOnOneItem(s int, m Measure) bool {
	kept := r.kept[s]
	if kept.Explain == nil {
		return !m.Pooling.IsMean() && !m.Pooling.IsSum() && !m.Pooling.IsGeometricMean()
	}
	return kept.PooledOnly != nil && kept.PooledOnly(m.Name)
}

// leadWith puts lines under an explanation's heading. A type of the user's own stays as it is.
func leadWith(lines []string, explanation View) View {
	if lines == nil {
		return explanation
	}
	switch shown := explanation.(type) {
	case *Table:
		led := *shown
		led.lead = slices.Concat(lines, shown.lead)
		return &led
	case *view.Page:
		for _, line := range slices.Backward(lines) {
			shown.Lead(line)
		}
	}
	return explanation
}
