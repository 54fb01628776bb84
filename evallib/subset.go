package evallib

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"evalnb/evallib/internal/diag"
	"evalnb/evallib/internal/groups"
	"evalnb/evallib/internal/names"
)

// Where keeps the items whose attribute has one of these values. The slice is Results again,
// equal to those of files with only these items.
//
//	res.Where("set", "hard")
//	res.Where("length", "10 to 20") // numbers also take "< 10" and ">= 20"
//
// An unknown attribute, or a value that no item has, panics with those that exist.
func (r *Results) Where(attribute string, values ...string) *Results {
	whole, a := r.using(attribute)
	if len(values) == 0 {
		panic(fmt.Errorf("name the values of %s to keep; By(%q) shows them", a.Name, a.Name))
	}
	rows, err := groups.Matching(whole.valuesOf(a), values)
	if err != nil {
		panic(fmt.Errorf("no %s has that %s: %w", r.e.ItemName, a.Name, err))
	}
	return whole.slice(rows, whose(a.Name, values...), whole.subjects())
}

func whose(attribute string, values ...string) string {
	return fmt.Sprintf(", those whose %s is %s", attribute, names.List(values, 10))
}

// Subset keeps the items with these ids, in this order. See [Results.Where].
func (r *Results) Subset(items ...string) *Results {
	if len(items) == 0 {
		panic(fmt.Errorf("the subset is empty; name at least one %s", r.e.ItemName))
	}
	if err := checkDistinct(r.e.ItemName, items); err != nil {
		panic(err)
	}
	return r.slice(mapSlice(items, r.scores[0][0].row), "", r.subjects())
}

// slice gives the results of some items; which describes them for a note. subjects are [Results.subjects].
func (r *Results) slice(rows []int, which string, subjects []map[string]int) *Results {
	part := r.reordered(rows)
	part.said = r.saidOf(part.e.Items, subjects)
	if len(rows) < len(r.e.Items) {
		if err := part.recount(); err != nil {
			panic(err)
		}
	}
	note := diag.Notef(diag.Slice, "A slice: %d of %s%s.", len(rows), names.Count(len(r.e.Items), r.e.ItemName), which)
	part.said = append(part.said, note)
	isWarning := func(d diag.Diagnostic) bool { return d.Severity == diag.Warning }
	if slices.ContainsFunc(part.said, isWarning) && !diag.Has(part.said, diag.WarningScope) {
		part.said = append(part.said, diag.Notef(diag.WarningScope, "Warnings about the files also count what is outside the slice."))
	}
	if err := part.build(); err != nil {
		panic(err)
	}
	part.findCaveats()
	return part
}

// reordered picks the rows of everything that has one per item. It needs building, and recounting if rows are missing.
func (r *Results) reordered(rows []int) *Results {
	part := *r
	part.e.Items = pick(r.e.Items, rows)
	part.attributes = mapSlice(r.attributes, func(a attribute) attribute {
		whole := a.Value
		a.Value = func(item int) string { return whole(rows[item]) }
		return a
	})
	part.e.Systems, part.kept = slices.Clone(r.e.Systems), slices.Clone(r.kept)
	for s := range part.e.Systems {
		system, kept := &part.e.Systems[s], &part.kept[s]
		system.Counts, system.Skipped = system.Counts.take(rows), pick(system.Skipped, rows)
		if !system.Ranking.isOneList() || len(rows) == len(r.e.Items) {
			system.Ranking = system.Ranking.take(rows)
		}
		kept.items, kept.itemValues = pick(kept.items, rows), Counts(kept.itemValues).take(rows)
	}
	return &part
}

// recount replaces what held only for all the items together.
func (r *Results) recount() error {
	for s := range r.e.Systems {
		system, kept := &r.e.Systems[s], &r.kept[s]
		kept.wholeBreakdown = nil
		if kept.Narrow != nil {
			counts, narrowed, err := kept.Narrow(kept.items)
			if err != nil {
				return err
			}
			counts.Name = system.Name
			*system, kept.detail, kept.items = counts, narrowed, upTo(len(r.e.Items))
			kept.itemValues = nil
			r.replaceTies(system.Name, narrowed.Ties)
			continue
		}
		if r.countedTogether {
			return errors.New("each item of these results was counted in the light of all the others, so a slice needs the data: slice them before they are saved or merged")
		}
		system.Values = map[string]float64{}
		for _, m := range r.e.Measures {
			if m.Pooling.rule == nil {
				system.Values[m.Name] = math.NaN()
			}
		}
	}
	return nil
}

// replaceTies is for a system that was counted again, in whose shorter list other scores tie.
func (r *Results) replaceTies(system string, ties []diag.Diagnostic) {
	r.said = slices.DeleteFunc(r.said, func(d diag.Diagnostic) bool { return d.Kind == diag.Ties && d.System == system })
	for _, d := range ties {
		r.said = append(r.said, d.Of(system))
	}
}

// subjects has, for each thing that the task said, the items that it is about. Many slices share them.
func (r *Results) subjects() []map[string]int {
	return mapSlice(r.said, func(d diag.Diagnostic) map[string]int { return positions(d.Items) })
}

// saidOf drops the diagnostics that are only about other items than these.
func (r *Results) saidOf(items []string, subjects []map[string]int) []diag.Diagnostic {
	var said []diag.Diagnostic
	for i, d := range r.said {
		if d.Items != nil {
			d.Items = nil
			for _, id := range items {
				if _, isSubject := subjects[i][id]; isSubject {
					d.Items = append(d.Items, id)
				}
			}
			if len(d.Items) == 0 {
				continue
			}
		}
		said = append(said, d)
	}
	return said
}
