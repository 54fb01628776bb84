package regression

import (
	"fmt"
	"math"
	"slices"

	"evalnb/evallib"
	"evalnb/evallib/internal/diag"
	"evalnb/evallib/internal/formula"
	"evalnb/evallib/internal/names"
	"evalnb/evallib/internal/task"
	"evalnb/evallib/internal/textfile"
)

// A Scorer holds the settings of an evaluation. The zero Scorer is the default.
type Scorer struct {
	// Custom adds measures by name. Each scores one item from its two values, and the scores are averaged.
	Custom map[string]func(gold, system float64) float64

	// CustomMeasures says that a function of Custom is lower-is-better, or pools several as counts:
	//
	//	{Name: "error_rate", Pooling: evallib.Ratio("errors", "words"), LowerIsBetter: true}
	CustomMeasures []evallib.Measure
}

func ofBoth(name string) evallib.Pooling { return task.Formula(name, nil, "gold", "system") }

func catalog() task.Catalog {
	return task.Catalog{
		{Measure: evallib.Measure{Name: "pearson", Aliases: []string{"pearsonr"}, Pooling: ofBoth(formula.Pearson)}, Usual: true,
			Meaning: "Pearson's r: how near the values lie to a rising line, on any scale"},
		{Measure: evallib.Measure{Name: "spearman", Aliases: []string{"spearmanr"}, Pooling: ofBoth(formula.Spearman)}, Usual: true,
			Meaning: "Spearman's ρ: Pearson's r of the ranks, with ties sharing their mean rank"},
		{Measure: evallib.Measure{Name: "kendall", Aliases: []string{"kendall_tau_b"}, Pooling: ofBoth(formula.Kendall)}, Usual: true,
			Meaning: "Kendall's τ-b: pairs of items ordered as in the gold, minus those ordered oppositely, allowing for ties"},
		{Measure: evallib.Measure{Name: "rmse", Pooling: task.Formula(formula.RMSE, nil, "squared_error"), LowerIsBetter: true}, Usual: true,
			Meaning: "the root of the mean squared error, in the values' unit; 0 is best"},
		{Measure: evallib.Measure{Name: "mae", Pooling: evallib.Mean("absolute_error"), LowerIsBetter: true}, Usual: true,
			Meaning: "the mean absolute error; 0 is best"},
		{Measure: evallib.Measure{Name: "r2", Pooling: ofBoth(formula.R2)}, Usual: true,
			Meaning: "1 − the squared errors / those of always giving the gold's mean; it can be negative, and is not pearson squared"},
	}
}

// Measures lists the measures that [Evaluate] knows.
func Measures() *evallib.Table { return catalog().Table("regression") }

func init() { task.Document("regression", "Measures", catalog) }

// Evaluate scores each system against the gold, by the measures named or else by all six. Items pair
// by id, or by position if a side has no ids. An item without a prediction is left out, with a warning.
//
// For the gold 1, 2, 3 and the predictions 2, 4, 6, pearson is 1, mae is (1 + 2 + 3) / 3 = 2,
// and r2 is 1 − 14/2 = −6. A correlation is undefined if either side has one value throughout.
func Evaluate(gold *Gold, systems []*System, measures ...string) (*evallib.Results, error) {
	return Scorer{}.Evaluate(gold, systems, measures...)
}

// Evaluate is the package's [Evaluate] with these settings.
func (s Scorer) Evaluate(gold *Gold, systems []*System, measures ...string) (*evallib.Results, error) {
	return task.Evaluate(gold, systems, measures, func(report *task.Report) (task.Plan[System, *trial], error) {
		items, nameOf := gold.items(), namesOf(systems)
		gold.describe(items, report)
		return task.Plan[System, *trial]{
			Task: "regression", ItemName: "item", Items: items, Gold: gold.source,
			Attributes: append(slices.Clone(gold.spare), task.Attribute{Name: "gold", Value: gold.text}),
			Identify:   func(system *System) (string, textfile.Source) { return nameOf[system], system.source },
			Pair:       func(system *System, report *task.Report) (*trial, error) { return gold.pair(items, system, report) },
			Menu:       func([]*trial) task.Menu { return catalog() },
			Count:      (*trial).count,
			Custom:     task.PerItem(s.Custom, s.CustomMeasures, callCustom),
			Explain:    (*trial).explain,
		}, nil
	})
}

// namesOf names systems after their columns where they are columns of one file, and so share its name.
func namesOf(systems []*System) map[*System]string {
	nameOf, first := map[*System]string{}, map[string]*System{}
	for _, system := range systems {
		other, isTaken := first[system.name]
		switch {
		case !isTaken:
			first[system.name], nameOf[system] = system, system.name
		case system.source.SameBytes(other.source) && system.column != other.column:
			nameOf[system], nameOf[other] = system.column, other.column
		default:
			nameOf[system] = system.name
		}
	}
	return nameOf
}

func (g *Gold) describe(items []string, report *task.Report) {
	var unknown []string
	for i, v := range g.values {
		if math.IsNaN(v) {
			unknown = append(unknown, items[i])
		}
	}
	if unknown != nil {
		report.Add(diag.Notef(diag.Method, "Left out %s without a gold value.", names.Count(len(unknown), "item")).On(unknown))
	}
}

// text gives an item's gold value as an attribute.
func (g *Gold) text(item int) string {
	if math.IsNaN(g.values[item]) {
		return ""
	}
	return fmt.Sprint(g.values[item])
}

func (t *trial) count(measures []evallib.Measure, report *task.Report) (evallib.SystemCounts, error) {
	n := len(t.items)
	gold, system, absolute, squared := make([]float64, n), make([]float64, n), make([]float64, n), make([]float64, n)
	skipped := make([]bool, n)
	for i := range n {
		if skipped[i] = t.isSkipped(i); !skipped[i] {
			miss := t.system[i] - t.gold[i]
			gold[i], system[i], absolute[i], squared[i] = t.gold[i], t.system[i], math.Abs(miss), miss*miss
		}
	}
	counts := evallib.SystemCounts{Counts: evallib.Counts{"gold": gold, "system": system, "absolute_error": absolute, "squared_error": squared}}
	if slices.Contains(skipped, true) {
		counts.Skipped = skipped
	}
	if slices.ContainsFunc(measures, needsScale) {
		t.checkScale([][]float64{gold, system}, report)
	}
	return counts, nil
}

func needsScale(m evallib.Measure) bool { return m.Name == "rmse" || m.Name == "mae" || m.Name == "r2" }

// checkScale warns of a system that follows the gold closely, yet is farther from it than the gold's own mean.
func (t *trial) checkScale(columns [][]float64, report *task.Report) {
	const fewestItems, closely = 10, 0.7
	weights, scored := make([]float64, len(t.items)), 0
	for i := range weights {
		if !t.isSkipped(i) {
			weights[i] = 1
			scored++
		}
	}
	value := func(name string) float64 { return task.OfRows(ofBoth(name))(columns)(weights) }
	if scored >= fewestItems && value(formula.R2) < 0 && value(formula.Pearson) > closely {
		report.Warnf(diag.OddContent, "runs %s and the gold %s; if their scales differ, only the correlations mean anything",
			span(t.system), span(t.gold))
	}
}

func callCustom(measure func(gold, system float64) float64, t *trial, item int) float64 {
	return measure(t.gold[item], t.system[item])
}

func (t *trial) explain(name string, item int) evallib.View {
	table := evallib.NewTable(name+", item "+t.items[item], "side", "value", "rank")
	table.Add("gold", t.gold[item], t.rank(t.gold, item))
	table.Add("system", t.system[item], t.rank(t.system, item))
	if t.isSkipped(item) {
		table.Warn("a side has no value, so the scores leave this item out")
		return table
	}
	table.Add("error", t.system[item]-t.gold[item], nil)
	table.Note("Rank 1 is the lowest of all the items that were scored; ties share their mean rank.")
	return table
}

func (t *trial) rank(values []float64, item int) evallib.Cell {
	if t.isSkipped(item) {
		return evallib.Cell{}
	}
	rank := 0.5
	for i, v := range values {
		switch {
		case t.isSkipped(i):
		case v < values[item]:
			rank++
		case v == values[item]:
			rank += 0.5
		}
	}
	return evallib.Cell{Value: rank, Format: "%.1f"}
}
