package classification

import (
	"cmp"
	"fmt"
	"slices"

	"evalnb/evallib"
	"evalnb/evallib/internal/task"
	"evalnb/internal/wording"
)

const abstained = "(abstained)"

// Contingency counts the items by the gold's label, in rows, and the system's, in columns.
// Abstentions have a last column of their own. plots.ConfusionMatrix draws it.
func Contingency(gold *Gold, system *System) (*evallib.Table, error) {
	if err := cmp.Or(task.CheckArguments(gold, []*System{system}), gold.check()); err != nil {
		return nil, err
	}
	k := newKey(gold)
	answers, warnings, err := k.answers(system)
	if err != nil {
		return nil, err
	}
	columns := k.labelsWith(answers)
	const mostLabels = 1000
	if len(columns) > mostLabels {
		return nil, fmt.Errorf("a contingency table holds up to %d labels, and there are %d; Results.Breakdown has a row for each", mostLabels, len(columns))
	}
	headings := slices.Concat([]string{`gold \ system`}, columns)
	if slices.Contains(answers, Abstain) {
		columns, headings = append(columns, Abstain), append(headings, abstained)
	}
	counts := map[[2]string]int{}
	for i, truth := range gold.labels {
		counts[[2]string{truth, answers[i]}]++
	}
	table := evallib.NewTable("Contingency table of "+system.name, headings...)
	for _, truth := range k.inUse {
		row := []any{truth}
		for _, answer := range columns {
			cell := evallib.Cell{Value: float64(counts[[2]string{truth, answer}]), Format: "%.0f"}
			if answer == truth {
				cell.Tone = evallib.Good
			}
			row = append(row, cell)
		}
		table.Add(row...)
	}
	if gold.simulated || system.simulated {
		table.Note(wording.Simulated)
	}
	table.Warn(slices.Concat(gold.source.Warnings, system.source.Warnings, k.warnings(), warnings)...)
	return table, nil
}

func breakdown(system string, gold, answers []string) *evallib.Table {
	tallies := map[string]task.Tally{}
	for i, truth := range gold {
		answer := answers[i]
		if tallies[truth] = tallies[truth].WithGold(answer == truth); answer != Abstain {
			tallies[answer] = tallies[answer].WithSystem(answer == truth)
		}
	}
	return task.TableOfTallies(system+" by label", "label", tallies)
}

func (s Scorer) explain(system, item, truth, answer string) evallib.View {
	verdict := evallib.Cell{Text: "wrong", Tone: evallib.Bad}
	switch answer {
	case truth:
		verdict = evallib.Cell{Text: "right", Tone: evallib.Good}
	case Abstain:
		verdict = evallib.Cell{Text: "not answered", Tone: evallib.Partial}
	}
	table := evallib.NewTable(system+", item "+item, "gold", "system", "verdict", "cost")
	table.Add(truth, cmp.Or(answer, abstained), verdict, evallib.Cell{Value: s.cost(truth, answer), Format: "%g"})
	return table
}
