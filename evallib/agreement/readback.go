package agreement

import (
	"errors"
	"fmt"
	"maps"
	"slices"

	"evalnb/evallib"
	"evalnb/evallib/classification"
	"evalnb/evallib/internal/diag"
	"evalnb/evallib/internal/names"
	"evalnb/evallib/internal/private"
	"evalnb/evallib/internal/task"
	"evalnb/evallib/internal/textfile"
)

// LabelsOf gives a coder's label for each of [Ratings.Items], with "" where there is none.
func (r *Ratings) LabelsOf(coder string) []string {
	own := int32(names.Index("coder", textfile.Composed(coder), r.coders))
	labels := make([]string, len(r.items))
	for item := range r.items {
		for _, x := range r.of(item) {
			if x.coder == own {
				labels[item] = r.labels[x.label]
			}
		}
	}
	return labels
}

// Table has a row for each rating: item, coder, label and the item's attributes.
// [LoadRatings] reads what its Save writes.
func (r *Ratings) Table() *evallib.Table {
	own := []string{"item", "coder", "label"}
	attributes := keep(r.attributes, func(a attribute) bool { return !slices.Contains(own, a.name) })
	for _, a := range attributes {
		own = append(own, a.name)
	}
	t := evallib.NewTable(r.headline(), own...)
	for item, id := range r.items {
		byCoder := slices.SortedFunc(slices.Values(r.of(item)), func(a, b rating) int { return int(a.coder - b.coder) })
		for _, x := range byCoder {
			cells := []any{cellOf(id), cellOf(r.coders[x.coder]), cellOf(r.labels[x.label])}
			for _, a := range attributes {
				cells = append(cells, cellOf(a.values[item]))
			}
			t.Add(cells...)
		}
	}
	return footnoted(t, r.diagnostics())
}

// cellOf makes a number of a plainly written one, so that it can be computed with, and -1 is saved as -1.
func cellOf(text string) evallib.Cell {
	if value, ok := number(text); ok && canonical(text) == text {
		return evallib.Cell{Text: text, Value: value, Format: "%.15g"}
	}
	return evallib.Cell{Text: text}
}

// Majority makes a gold standard of each item's commonest label, with the items' ids and attributes.
// An item on which labels tie is left out, with a warning.
// Of sets, it takes each label that more than half of the coders gave.
//
//	classification.Evaluate(ratings.Majority(), classification.LoadSystems("out/*.csv"))
func (r *Ratings) Majority() (*classification.Gold, error) {
	if r == nil {
		return nil, errNoRatings
	}
	gold := private.Labelled{IDs: r.items, Labels: make([][]string, len(r.items)), AreSets: r.hasSets()}
	sets, rule := r.sets(), "each item's commonest label"
	if gold.AreSets {
		rule = "the labels that more than half of an item's coders gave"
	}
	var tied []string
	once := 0
	for item, p := range r.profiles {
		most := slices.Max(p.counts)
		first := slices.Index(p.counts, most)
		switch {
		case gold.AreSets:
			votes := p.votes(sets)
			gold.Labels[item] = keep(append([]string{}, slices.Sorted(maps.Keys(votes))...),
				func(label string) bool { return 2*votes[label] > p.size })
		case slices.Contains(p.counts[first+1:], most):
			tied = append(tied, r.items[item])
		default:
			gold.Labels[item] = []string{r.labels[p.labels[first]]}
		}
		if p.size == 1 {
			once++
		}
	}
	if len(tied) == len(r.items) {
		return nil, errors.New("no item has a majority: the commonest labels tie on every one")
	}
	if once > 0 {
		rule += fmt.Sprintf(" (%s with one rating)", names.Count(once, "item"))
	}
	gold.Diagnostics = append(r.diagnostics(), diag.Notef(diag.Method,
		"The gold is %s, from %s.", rule, names.Count(len(r.coders), "coder")))
	for i := range gold.Diagnostics {
		gold.Diagnostics[i].Against = nil // it names coders here, and would name systems there
	}
	if tied != nil {
		gold.Diagnostics = append(gold.Diagnostics, diag.Warnf(diag.MissingItems,
			"the gold leaves out %s on which labels tie (%s); they are the hard ones, "+
				"so scores on the rest may be too high",
			names.Count(len(tied), "item"), names.List(tied, 3)))
	}
	for _, a := range r.attributes {
		gold.Attributes = append(gold.Attributes, task.Column(a.name, a.values))
	}
	gold.Name = "the majority of the ratings"
	if r.path != "" {
		gold.Name = "the majority of " + r.path
	}
	return private.NewGold.(func(private.Labelled) *classification.Gold)(gold), nil
}
