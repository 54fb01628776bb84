package significance

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"evalnb/evallib"
	"evalnb/evallib/internal/private"
	"evalnb/evallib/internal/task"
)

// The marks of a score against the baseline's, or against the best.
const (
	betterMark = "△"
	worseMark  = "▽"
	differMark = "†" // a test of ranks or signs can find a difference that the scores don't show
)

const baselineNote private.BaselineText = "The baseline is " + private.TheBaseline + "."

// CompactTable is the table for a paper: a row per system and a column per measure, with marks on the scores.
// With a Baseline, which is the first row, △ is significantly better and ▽ significantly worse, also where
// lower is better. Without one, scores that share a letter can't be told apart; if that takes over 26 letters,
// ▽ is significantly worse than the best. The caption names the data, and the notes explain the marks.
//
//	c.CompactTable().Digits(3).Rename("map", "MAP").Labelled("tab:main").Save("main.tex")
func (c *Comparison) CompactTable() *evallib.Table {
	systems := c.rankedSystems()
	if at := slices.Index(systems, c.Baseline); at > 0 {
		systems = slices.Insert(slices.Delete(systems, at, at+1), 0, c.Baseline)
	}
	remarks := c.remarks(baselineNote)
	columns := make([]column, len(c.families))
	for i, f := range c.families {
		columns[i] = f.valueColumn()
		if f.measure.LowerIsBetter {
			remarks.LowerIsBetter = append(remarks.LowerIsBetter, f.measure.Name)
		}
	}
	legend := c.mark(columns)

	t := evallib.NewTable(c.dataCaption(), append([]string{"system"}, c.Measures()...)...)
	for _, system := range systems {
		cells := []any{system}
		for _, column := range columns {
			cell, wasCompared := column.cells[system]
			if !wasCompared {
				cell = number(math.NaN())
			}
			cells = append(cells, cell)
		}
		t.Add(cells...)
	}
	t.Note(fmt.Sprintf("%s (%s). The best score is bold.", legend, c.briefMethod))
	if c.Baseline != "" {
		t.Note(baselineNote.Naming(c.Baseline))
	}
	t.Note(task.NotesOf(remarks)...)
	t.Warn(c.Warnings...)
	task.Follow(t, remarks)
	return t
}

// mark puts the verdicts on the scores of each family's column, and says what the marks mean.
func (c *Comparison) mark(columns []column) (legend string) {
	groups, lettered := c.letterGroups()
	if c.Baseline == "" && lettered {
		for i, f := range c.families {
			for system, letters := range f.letterColumn(groups[i]).cells {
				columns[i].mark(system, letters.Text, "")
			}
		}
		return "Scores in a column differ significantly if they share no letter"
	}

	legend = worseMark + " is significantly worse than the best"
	if c.Baseline != "" {
		legend = betterMark + " is significantly better than the baseline, and " + worseMark + " worse"
	}
	tieLegend := ""
	for i, f := range c.families {
		reference := max(f.pairs.baseline, 0)
		for s, system := range f.systems {
			k := max(f.pairs.index(s, reference), f.pairs.index(reference, s))
			switch difference := f.difference(s, reference); {
			case s == reference || !f.isSignificant(k):
			case difference == 0 || f.isContrary(k):
				columns[i].mark(system, differMark, "")
				tieLegend = "; " + differMark + " differs significantly on the items, but not in the direction of the score"
			case (difference > 0) != f.measure.LowerIsBetter:
				columns[i].mark(system, betterMark, evallib.Good)
			default:
				columns[i].mark(system, worseMark, evallib.Bad)
			}
		}
	}
	return legend + tieLegend
}

func (c column) mark(system, mark string, tone evallib.Tone) {
	cell := c.cells[system]
	cell.Mark, cell.Tone = mark, tone
	c.cells[system] = cell
}

// dataCaption is as in "Results on qrels.txt (100 topics)".
func (c *Comparison) dataCaption() string {
	items := distinctOf(c.families, func(f *family) string { return f.items })
	if where := c.families[0].where; where != "" {
		items += " " + strings.TrimSuffix(where, ", ")
	}
	if c.data == "" {
		return "Results on " + items
	}
	return fmt.Sprintf("Results on %s (%s)", c.data, items)
}

// describeBriefly is the method for a caption. It names no system, so that renaming one leaves it true.
func (c Comparer) describeBriefly(families []*family, parts int) string {
	test := distinctOf(families, func(f *family) string { return f.test })
	if slices.ContainsFunc(families, func(f *family) bool { return f.isLinearised }) {
		test += ", with a linear approximation"
	}
	if slices.ContainsFunc(families, func(f *family) bool { return f.mostShuffles > 0 }) {
		test += ", with more shuffles for a close verdict"
	}
	correction := "; " + c.Correction.name()
	switch {
	case c.Correction == Tukey: // the test's name says so
		correction = ""
	case haveOnePair(families):
		correction = "; " + c.correctionOfOnePair(parts)
	case c.Correction != Uncorrected:
		correction += " over each measure's " + distinctOf(families, func(f *family) string { return counted(f.pairs.len(), "pair") })
		if parts > 1 {
			correction += " in all " + counted(parts, "slice")
		}
	}
	return fmt.Sprintf("%s%s; p ≤ %g", test, correction, c.Level)
}
