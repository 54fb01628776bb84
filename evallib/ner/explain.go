package ner

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"evalnb/evallib"
	"evalnb/evallib/internal/marked"
	"evalnb/evallib/internal/view"
)

// A verdict is what became of a pair of spans, or of one without a partner.
type verdict struct {
	gold, system *span
	name         string
	tone         evallib.Tone
}

// entity is the gold's span, or the system's if it is spurious.
func (v verdict) entity() *span { return cmp.Or(v.gold, v.system) }

func (v verdict) isCorrect() bool { return v.tone == evallib.Good }

func (m *matching) verdicts() []verdict {
	var all []verdict
	for g, s := range m.ofGold {
		v := verdict{&m.gold[g], nil, "missed", evallib.Bad}
		if s != unpaired {
			v.system, v.tone = &m.system[s], evallib.Partial
			switch sameExtent, sameType := m.agreement(g); {
			case sameExtent && sameType:
				v.name, v.tone = "correct", evallib.Good
			case sameExtent:
				v.name = "wrong type"
			case sameType:
				v.name = "wrong extent"
			default:
				v.name = "wrong type and extent"
			}
		}
		all = append(all, v)
	}
	for s, g := range m.ofSystem {
		if g == unpaired {
			all = append(all, verdict{nil, &m.system[s], "spurious", evallib.Bad})
		}
	}
	slices.SortStableFunc(all, func(a, b verdict) int { return a.entity().start - b.entity().start })
	return all
}

// shownLabel has every category of a vague entity.
func (s span) shownLabel() string {
	labels := []string{s.label}
	for _, c := range s.classes {
		if c[0] != "" && !slices.Contains(labels, c[0]) {
			labels = append(labels, c[0])
		}
	}
	return strings.Join(labels, "|")
}

func (t *trial) explain(name string, item int) evallib.View {
	var m matching
	t.match(&m, item)
	backgrounds := map[evallib.Tone]string{evallib.Good: "#b8e4d6", evallib.Partial: "#f9e6b3", evallib.Bad: "#f4bfa3"}
	table := evallib.NewTable("", "gold", "system", "verdict", "exact", "muc", "partial")
	var gold, system []marked.Span
	for _, v := range m.verdicts() {
		show := func(s *span, list *[]marked.Span) string {
			if s == nil {
				return ""
			}
			*list = append(*list, marked.Span{Start: s.start, End: s.end, Label: s.shownLabel(), Background: backgrounds[v.tone]})
			return "[" + s.shownLabel() + " " + t.gold.text.Brief(s.start, s.end) + "]"
		}
		var credit tally
		if v.gold != nil && v.system != nil {
			credit = tally{one(v.isCorrect()), one(compareExtents(v.gold, v.system) == 0),
				one(v.gold.label == v.system.label), 1}
		}
		number := func(value float64) evallib.Cell { return evallib.Cell{Value: value, Format: "%.1f"} }
		table.Add(show(v.gold, &gold), show(v.system, &system), evallib.Cell{Text: v.name, Tone: v.tone},
			number(credit.matched), number(credit.muc()), number(credit.partial()))
	}
	page := &view.Page{}
	page.Heading(fmt.Sprintf("%s, %s %s: %.0f correct, of %d in the gold and %d from the system",
		name, t.gold.itemName(), t.ids[item], m.tally().matched, len(m.gold), len(m.system)))
	in := t.sentences[item]
	page.Raw(t.gold.text.ShowPair(in.start, in.end, gold, system))
	if table.Len() > 0 {
		table.Note("Above, the system's entities are under the gold's. The numbers are each pair's credit under three ways of scoring.")
		page.Add(table)
	}
	return page
}
