package generation

import (
	"fmt"
	"slices"
	"strings"
	"sync"

	"evalnb/evallib"
	"evalnb/evallib/generation/internal/tokenize"
	"evalnb/evallib/internal/diag"
	"evalnb/evallib/internal/names"
	"evalnb/evallib/internal/task"
	"evalnb/evallib/internal/textfile"
)

// A trial has a system's outputs in the gold's order.
type trial struct {
	*evaluation
	system  *System
	outputs []string
}

func (e *evaluation) pair(system *System, report *task.Report) (*trial, error) {
	positions, err := e.gold.positionsIn(system, report)
	if err != nil {
		return nil, err
	}
	t := &trial{e, system, make([]string, len(positions))}
	var empty []string
	for i, at := range positions {
		if at < 0 {
			continue
		}
		t.outputs[i] = system.outputs[at]
		if isEmpty(t.outputs[i]) && !slices.ContainsFunc(e.gold.references[i], isEmpty) {
			empty = append(empty, e.gold.ids[i])
		}
	}
	if empty != nil {
		report.Add(diag.Warnf(diag.MissingItems, "leaves %s empty (%s)",
			names.Count(len(empty), "segment"), names.List(empty, 3)).On(empty))
	}
	return t, nil
}

func isEmpty(text string) bool { return tokenize.Trim(text) == "" }

// positionsIn finds each segment among a system's: by id if both sides have ids, and else by order.
func (g *Gold) positionsIn(system *System, report *task.Report) ([]int, error) {
	if g.hasIDs && system.hasIDs {
		return report.PairIDs("segment", g.ids, system.ids, "counts as empty output")
	}
	if len(system.ids) != len(g.ids) {
		return nil, g.unequalCounts(system)
	}
	if g.hasIDs != system.hasIDs && !slices.Equal(g.ids, system.ids) {
		if slices.Equal(slices.Sorted(slices.Values(g.ids)), slices.Sorted(slices.Values(system.ids))) {
			return report.PairIDs("segment", g.ids, system.ids, "") // the ids are the other side's line numbers
		}
		report.Warnf(diag.LayoutDoubt, "was paired with the gold by the order of the segments, since only %s has ids",
			either(g.hasIDs, "the gold", "the system"))
	}
	isStated := slices.Contains(slices.Concat(g.source.Call.Stated("Item"), system.source.Call.Stated("Item")), textfile.None)
	if !isStated {
		report.CheckOrder(len(g.ids), g.side(), system.side())
	}
	return task.Positions(len(g.ids)), nil
}

func (g *Gold) unequalCounts(system *System) error {
	unit := either(system.source.WasRead() && !system.hasIDs, "line", "segment")
	ours, theirs := system.name, "the gold"
	if system.source.WasRead() {
		ours = system.source.Name()
	}
	if g.source.WasRead() && g.source.Name() != referenceRole(0) {
		theirs += ", " + g.source.Name() + ","
	}
	hint := "without ids on both sides they are paired by order, and a blank line is an empty segment"
	shorter := min(len(g.ids), len(system.ids))
	surplus := slices.Concat(system.outputs[shorter:], slices.Concat(g.references[shorter:]...))
	if isEmpty(strings.Join(surplus, "")) {
		hint = "the longer one ends in blank lines, each of which is an empty segment"
	}
	return fmt.Errorf("%s has %s, but %s has %d; %s", ours, names.Count(len(system.ids), unit), theirs, len(g.ids),
		hint)
}

func (t *trial) count(_ []evallib.Measure, report *task.Report) (evallib.SystemCounts, error) {
	t.reviewSystem(report)
	counts := evallib.Counts{}
	columns := make([][][]float64, len(t.used))
	for f, family := range t.used {
		for _, name := range family.counts() {
			counts[name] = make([]float64, len(t.outputs))
			columns[f] = append(columns[f], counts[name])
		}
	}
	const batchSize = 32
	workspaces := sync.Pool{New: func() any { return newWorkspace() }}
	err := task.Parallel("scoring "+t.system.name, (len(t.outputs)+batchSize-1)/batchSize, func(batch int) error {
		w := workspaces.Get().(*workspace)
		defer workspaces.Put(w)
		for i := batch * batchSize; i < min((batch+1)*batchSize, len(t.outputs)); i++ {
			if err := t.countSegment(w, i, columns); err != nil {
				return fmt.Errorf("%s, segment %s: %w", t.system.name, t.gold.ids[i], err)
			}
		}
		return nil
	})
	return evallib.SystemCounts{Counts: counts}, err
}

func (t *trial) countSegment(w *workspace, segment int, columns [][][]float64) error {
	w.rougeTexts = w.rougeTexts[:0]
	for f, family := range t.used {
		w.row = resized(w.row, len(columns[f]))
		if err := family.count(w, t.gold.references[segment], t.outputs[segment], w.row); err != nil {
			return err
		}
		for c, column := range columns[f] {
			column[segment] = w.row[c]
		}
	}
	return nil
}
