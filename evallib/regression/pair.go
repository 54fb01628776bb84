package regression

import (
	"fmt"
	"math"
	"slices"
	"strconv"

	"evalnb/evallib/internal/diag"
	"evalnb/evallib/internal/names"
	"evalnb/evallib/internal/task"
	"evalnb/evallib/internal/textfile"
)

// A trial has a system's value for each of the gold's items. Either side's is NaN where there is none.
type trial struct {
	items        []string
	gold, system []float64
}

func (t *trial) isSkipped(item int) bool {
	return math.IsNaN(t.gold[item]) || math.IsNaN(t.system[item])
}

// No number could stand in for a prediction that is missing, so its item is skipped.
const effectOfMissing = "its scores leave out, so they don't compare with those of all items"

func (g *Gold) pair(items []string, system *System, report *task.Report) (*trial, error) {
	positions, err := g.positions(system, report)
	if err != nil {
		return nil, err
	}
	t := &trial{items: items, gold: g.values, system: make([]float64, len(items))}
	var unanswered []string
	scored, equal := 0, 0
	for i, at := range positions {
		t.system[i] = math.NaN()
		if at >= 0 {
			t.system[i] = system.values[at]
		}
		switch {
		case !t.isSkipped(i):
			scored++
		case at >= 0 && !math.IsNaN(t.gold[i]):
			unanswered = append(unanswered, items[i])
		}
		if t.system[i] == t.gold[i] {
			equal++
		}
	}
	if scored == 0 {
		return nil, fmt.Errorf("%s has a value for none of the gold's items", system.name)
	}
	if unanswered != nil {
		report.Add(diag.Warnf(diag.MissingItems, "has no value for %s (%s), which %s",
			names.Count(len(unanswered), "item"), names.List(unanswered, 3), effectOfMissing).On(unanswered))
	}
	isCopy := system.source.SameBytes(g.source) && system.source.Layout == g.source.Layout // the driver says so
	if equal == scored && system.source.WasRead() && !isCopy {
		report.Warnf(diag.SameAsGold, "has the gold's own values, in the column %s%s",
			system.column, task.HintAtOtherAnswers(g.source, system.source))
	}
	return t, nil
}

// positions gives the system's row for each of the gold's items, or -1.
func (g *Gold) positions(system *System, report *task.Report) ([]int, error) {
	if g.ids == nil || system.ids == nil {
		return g.byPosition(system, report)
	}
	positions, err := report.PairIDs("item", g.ids, system.ids, effectOfMissing)
	// A new data frame of predictions counts its rows afresh, while the gold keeps the index that it had before a split.
	if !system.isIndex || !countsRows(system.ids) || len(system.ids) != len(g.ids) || slices.Equal(system.ids, g.ids) {
		return positions, err
	}
	cure := func(item string) string { return system.source.Call.With(textfile.Settings{"Item": item}) }
	return nil, fmt.Errorf("the index of %s only counts its rows, and the gold's ids differ; if its rows are in the gold's order, use %s, "+
		"and if the index holds the ids, %s", system.name, cure(textfile.None), cure("1"))
}

// countsRows reports whether ids count up from 0 or from 1.
func countsRows(ids []string) bool {
	first := 0
	if ids[0] == "1" {
		first = 1
	}
	for i, id := range ids {
		if id != strconv.Itoa(first+i) {
			return false
		}
	}
	return true
}

func (g *Gold) byPosition(system *System, report *task.Report) ([]int, error) {
	if len(system.values) != len(g.values) {
		return nil, fmt.Errorf("%s has %s and the gold has %d, but without ids on both sides they pair by position%s",
			system.name, names.Count(len(system.values), "item"), len(g.values), g.whyUnequal(system))
	}
	isStated := slices.Contains(slices.Concat(g.source.Call.Stated("Item"), system.source.Call.Stated("Item")), textfile.None)
	idsGoUnused := (system.ids != nil && !countsRows(system.ids)) || (g.ids != nil && !countsRows(g.ids) && system.source.WasRead())
	if idsGoUnused && !isStated {
		report.Warnf(diag.LayoutDoubt, "pairs with the gold by position, since only one of them has ids")
	}
	if !isStated {
		report.CheckOrder(len(g.values), g.side(), system.side())
	}
	return task.Positions(len(g.values)), nil
}

func (s *series) side() task.Side { return task.Side{Source: s.source, Spare: s.spare} }

func (g *Gold) whyUnequal(system *System) string {
	longer, shorter := &system.series, &g.series
	if len(longer.values) < len(shorter.values) {
		longer, shorter = shorter, longer
	}
	switch {
	case len(longer.values) == len(shorter.values)+1 && longer.source.WasRead() && longer.values[0] == 0:
		return fmt.Sprintf("; if the first 0 in %s is the header that pandas gives a column without a name, use %s",
			longer.source.Name(), longer.source.Call.With(textfile.Settings{"Layout.Header": true}))
	case shorter.source.WasRead():
		return "; is " + shorter.source.Name() + " cut off? Blank lines are skipped, so write NA for a missing value"
	}
	return ""
}
