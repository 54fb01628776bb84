package classification

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"evalnb/evallib"
	"evalnb/evallib/internal/diag"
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
	k, general, report := newKey(gold), task.NewReport(""), task.NewReport(system.name)
	e := &evaluation{key: k, wanted: []string{"accuracy"}}
	if err := e.prepare([]*System{system}); err != nil {
		return nil, err
	}
	report.AddSource(gold.source, e.prepared[system].source)
	t, err := e.pair(system, report)
	if err != nil {
		return nil, err
	}
	if t.several {
		return nil, fmt.Errorf("%w; Results.Breakdown has a row for each label", needsOneLabel("a confusion matrix"))
	}
	k.doubtGoldLabels([]*trial{t}, general)
	answers, columns := t.answers, k.labelsWith(t)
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
	if gold.source.Simulated || system.source.Simulated {
		table.Note(wording.Simulated)
	}
	said := slices.Concat(gold.source.Diagnostics, general.Diagnostics(), report.Diagnostics())
	table.Note(diag.Render(e.prepared[system].report.Diagnostics(), diag.Note)...)
	table.Warn(diag.Render(said, diag.Warning)...)
	return table, nil
}

func (t *trial) breakdown(system string, items []int) *evallib.Table {
	tallies := map[string]task.Tally{}
	for _, i := range items {
		for label := range members(t.gold[i]) {
			tallies[label] = tallies[label].WithGold(has(t.answers[i], label))
		}
		for label := range members(t.answers[i]) {
			tallies[label] = tallies[label].WithSystem(has(t.gold[i], label))
		}
	}
	return task.TableOfTallies(system+" by label", "label", tallies)
}

// needsManyItems reports whether a measure compares labels or bins, of which one item has too few.
func needsManyItems(measure string) bool {
	isAverage := strings.HasPrefix(measure, "macro_") || strings.HasPrefix(measure, "weighted_")
	return isAverage || slices.Contains([]string{"mcc", "kappa", "balanced_accuracy", "ece"}, measure)
}

func (s Scorer) explain(t *trial, system string, item int) evallib.View {
	truth, answer := t.gold[item], t.answers[item]
	verdict, given := evallib.Cell{Text: "wrong", Tone: evallib.Bad}, shown(answer)
	switch {
	case answer == truth:
		verdict = evallib.Cell{Text: "right", Tone: evallib.Good}
	case answer == Abstain:
		verdict, given = evallib.Cell{Text: "not answered", Tone: evallib.Partial}, abstained
	case overlapOf(truth, answer, nil).right > 0:
		verdict = evallib.Cell{Text: "partly right", Tone: evallib.Partial}
	}
	table := evallib.NewTable(system+", item "+t.items[item], "gold", "system", "verdict", "cost")
	table.Add(shown(truth), given, verdict, evallib.Cell{Value: s.cost(truth, answer), Format: "%g"})
	return table
}

// Labels gives package report each item's two labels, or nil if an item may have several or only scores.
func (t *trial) Labels(items []int) (gold, answers []string) {
	if t.several || t.answers == nil {
		return nil, nil
	}
	for _, item := range items {
		answer := t.answers[item]
		if answer == Abstain {
			answer = abstained
		}
		gold, answers = append(gold, t.gold[item]), append(answers, answer)
	}
	return gold, answers
}
