package classification

import (
	"cmp"
	"math"
	"slices"

	"evalnb/evallib"
	"evalnb/evallib/internal/formula"
	"evalnb/evallib/internal/task"
)

// breakdownOfScores has the measures of each label against the rest, after those of the system's labels if there are any.
func (e *evaluation) breakdownOfScores(t *trial, system string, items []int) *evallib.Table {
	if t.scored.isConfidence {
		return t.breakdown(system, items)
	}
	items = slices.DeleteFunc(slices.Clone(items), t.scored.isSkipped)
	truths := task.Pick(t.gold, items)
	table := evallib.NewTable(system+" by label", "label", "gold")
	if e.needsLabels {
		table = t.breakdown(system, items)
	} else {
		frequency := labelFrequencies(truths)
		for _, label := range e.key.inUse {
			if frequency[label] > 0 {
				table.Add(label, frequency[label])
			}
		}
	}
	measures := []string{"auc", "average_precision"}
	if t.scored.mayBeProbabilities() {
		measures = append(measures, "log_loss", "brier", "ece")
	}
	wider := evallib.NewTable(table.Caption(), slices.Concat(table.Columns(), measures)...)
	for row := range table.Len() {
		var cells []any
		for _, column := range table.Columns() {
			cells = append(cells, table.Cell(row, column))
		}
		label, values := table.Cell(row, "label").Text, slices.Repeat([]float64{math.NaN()}, len(measures))
		if column := e.scoresOf(&t.scored.scores, label); column != nil && e.key.isLabel(label) {
			values = e.valuesOfLabel(indicators(truths, label), task.Pick(column, items))
		}
		for _, value := range values[:len(measures)] {
			cells = append(cells, value)
		}
		wider.Add(cells...)
	}
	wider.Note(table.Notes()...)
	wider.Note("The measures of scores take each label against the rest.")
	wider.Warn(table.Warnings()...)
	return wider
}

// valuesOfLabel gives auc, average_precision, log_loss, brier and ece.
func (e *evaluation) valuesOfLabel(gold, scores []float64) []float64 {
	ofRows := func(name string, parameters ...float64) float64 {
		return task.OfRows(task.Formula(name, parameters, "gold", "score"))([][]float64{gold, scores})(nil)
	}
	mean := func(of loss) (sum float64) {
		for item, score := range scores {
			sum += of.ofLabel(gold[item], score)
		}
		return sum / float64(len(scores))
	}
	return []float64{ofRows(formula.AUC), ofRows(formula.AveragePrecision), mean(logLoss), mean(halfSquaredError),
		ofRows(formula.CalibrationError, float64(cmp.Or(e.Bins, usualBins)))}
}

// explainScores shows an item's highest scores, and those of its true labels.
func (e *evaluation) explainScores(t *trial, system string, item int) evallib.View {
	const mostShown = 10
	s, truth := t.scored, t.gold[item]
	table := evallib.NewTable(system+", item "+t.items[item], "label", "score", "gold")
	classes := s.classes
	if s.isConfidence {
		classes = t.answers[item : item+1]
	}
	order := task.Positions(len(classes))
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(s.columns[b][item], s.columns[a][item]) })
	for place, c := range order {
		if has(truth, classes[c]) {
			table.Add(classes[c], s.columns[c][item], evallib.Cell{Text: "yes", Tone: evallib.Good})
		} else if place < mostShown {
			table.Add(classes[c], s.columns[c][item], "no")
		}
	}
	table.Note("The gold has: " + cmp.Or(shown(truth), "no label") + ".")
	if t.answers != nil {
		table.Note("The system gives: " + cmp.Or(shown(t.answers[item]), "no label") + ".")
	}
	if s.isSkipped(item) {
		table.Warn("a score is missing, so the item is left out")
	}
	return table
}
