package classification

import (
	"cmp"
	"fmt"
	"slices"

	"evalnb/evallib"
	"evalnb/evallib/internal/task"
	"evalnb/internal/limit"
	"evalnb/internal/wording"
)

const abstained = "(abstained)"

// ConfusionMatrix is the contingency table of the gold's labels, in rows, and the system's, in columns.
// Abstentions have a last column of their own. plots.ConfusionMatrix draws it.
func ConfusionMatrix(gold *Gold, system *System) (*evallib.Table, error) {
	if err := cmp.Or(task.CheckArguments(gold, []*System{system}), gold.check()); err != nil {
		return nil, err
	}
	k := newKey(gold)
	answers, warnings, err := k.answers(system)
	if err != nil {
		return nil, err
	}
	columns := k.labelsWith(answers)
	if most := (limit.Limit{Variable: "EVALNB_MAX_MATRIX_LABELS", Default: 2000}); int64(len(columns)) > most.Value() {
		return nil, fmt.Errorf("a confusion matrix of %d labels is over %v; Results.Breakdown has a row for each label", len(columns), most)
	}
	headings := slices.Concat([]string{`gold \ system`}, columns)
	if slices.Contains(answers, Abstain) {
		columns, headings = append(columns, Abstain), append(headings, abstained)
	}
	counts := map[string]map[string]int{}
	for _, truth := range k.inUse {
		counts[truth] = map[string]int{}
	}
	for i, truth := range gold.labels {
		counts[truth][answers[i]]++
	}
	table, row := evallib.NewTable("Confusion matrix of "+system.name, headings...), make([]any, len(headings))
	var none any = evallib.Cell{Format: "%.0f"}
	err = task.Serial("counting confusions", len(k.inUse), func(i int) error {
		truth := k.inUse[i]
		row[0] = truth
		for at, answer := range columns {
			cell := evallib.Cell{Value: float64(counts[truth][answer]), Format: "%.0f"}
			if answer == truth {
				cell.Tone = evallib.Good
			}
			if row[at+1] = none; cell.Value > 0 || answer == truth {
				row[at+1] = cell
			}
		}
		table.Add(row...)
		return nil
	})
	if err != nil {
		return nil, err
	}
	if gold.simulated || system.simulated {
		table.Note(wording.Simulated)
	}
	var inputs evallib.Evaluation
	task.AddInput(&inputs, "gold", gold.source)
	task.AddInput(&inputs, system.name, system.source)
	table.Warn(slices.Concat(inputs.Warnings, k.warnings(), warnings)...)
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
