package translation

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"evalnb/evallib"
	"evalnb/evallib/internal/diag"
	"evalnb/evallib/internal/names"
	"evalnb/evallib/internal/task"
	"evalnb/evallib/internal/textfile"
)

// A Scorer holds the settings of an evaluation. The zero Scorer is the default.
type Scorer struct {
	// Custom adds measures by name. Each scores one text from the weights of its
	// significant words, and the scores are averaged.
	Custom map[string]func(gold, system map[string]float64) float64

	// CustomMeasures says that a function of Custom is lower-is-better, or pools several as counts:
	//
	//	{Name: "error_rate", Pooling: evallib.Ratio("errors", "words"), LowerIsBetter: true}
	CustomMeasures []evallib.Measure
}

func catalog() task.Catalog {
	over, under := evallib.Ratio("system_words", "excess"), evallib.Ratio("gold_words", "shortfall")
	return task.Catalog{
		{Measure: evallib.Measure{Name: "avoiding_overgeneration", Aliases: []string{"o_score"}, Pooling: over}, Usual: true,
			Meaning: "the system's significant words / its excess of weight; like precision, but it may exceed 1"},
		{Measure: evallib.Measure{Name: "avoiding_undergeneration", Aliases: []string{"u_score"}, Pooling: under}, Usual: true,
			Meaning: "the gold's significant words / the system's shortfall of weight; like recall, but it may exceed 1"},
		{Measure: evallib.Measure{Name: "combined", Aliases: []string{"s_score"}, Pooling: evallib.F(over, under, 1)}, Usual: true,
			Meaning: "the harmonic mean of those two"},
		{Measure: evallib.Measure{Name: "overgeneration", Pooling: evallib.Ratio("excess", "system_words"), LowerIsBetter: true},
			Meaning: "the excess of weight per significant word of the system; 0 is best"},
		{Measure: evallib.Measure{Name: "undergeneration", Pooling: evallib.Ratio("shortfall", "gold_words"), LowerIsBetter: true},
			Meaning: "the shortfall of weight per significant word of the gold; 0 is best"},
	}
}

// Measures lists the measures that [Evaluate] knows.
func Measures() *evallib.Table { return catalog().Table("translation") }

func init() { task.Document("translation", "Measures", catalog) }

// Evaluate scores each system against the human translation. In each translation, a word's weight in a text is
//
//	ln((P in the text − P in the other texts) × share of texts without it / P in all texts)
//
// with P its relative frequency. It is significant if that exceeds 1, and otherwise weighs 0.
// The excess adds up how far the system's weights lie above the gold's, and the shortfall how far below.
// With 6 significant words and an excess of 4, avoiding_overgeneration is 6/4; without any excess it is undefined.
func Evaluate(gold *Gold, systems []*System, measures ...string) (*evallib.Results, error) {
	return Scorer{}.Evaluate(gold, systems, measures...)
}

// Evaluate is the package's [Evaluate] with these settings.
func (s Scorer) Evaluate(gold *Gold, systems []*System, measures ...string) (*evallib.Results, error) {
	return task.Evaluate(gold, systems, measures, func(report *task.Report) (task.Plan[System, *trial], error) {
		truth, err := gold.weighed(report)
		return task.Plan[System, *trial]{
			Task: "translation", ItemName: "text", Items: gold.ids, Gold: gold.source,
			Attributes: append(slices.Clone(gold.spare), task.Number("length", gold.length)),
			Identify:   func(system *System) (string, textfile.Source) { return system.name, system.source },
			Pair: func(system *System, report *task.Report) (*trial, error) {
				return pair(gold, truth, system, report)
			},
			Menu:     func([]*trial) task.Menu { return catalog() },
			Count:    (*trial).count,
			Custom:   task.PerItem(s.Custom, s.CustomMeasures, callCustom),
			SwapSign: gold.swapSign,
			Explain:  (*trial).explain,
			Narrow:   (*trial).narrow,
		}, err
	})
}

func (g *Gold) weighed(report *task.Report) (side, error) {
	truth, err := newSide(g.texts)
	if err != nil {
		return side{}, err
	}
	if !slices.ContainsFunc(truth.weights, func(w weights) bool { return len(w) > 0 }) {
		return side{}, fmt.Errorf("no word stands out in the gold's %s; that takes about 4 different texts or more", names.Count(len(g.texts), "text"))
	}
	report.Notef("Words and weights are summed over the texts before dividing. The formulas are not confirmed against Babych et al. (2003).")
	report.Add(diag.Warnings(diag.LookAlike, names.LookAlikes("text id", g.ids)...)...)
	for _, doubt := range g.wordDoubts() {
		report.Warnf(diag.OddContent, "the gold %s", doubt)
	}
	return truth, nil
}

func (g *Gold) length(text int) int { return len(strings.FieldsFunc(g.texts[text], isBetweenWords)) }

// A trial has both translations, in the gold's order.
type trial struct {
	ids          []string
	gold, system side
}

type side struct {
	texts   []string
	weights []weights
}

func newSide(texts []string) (side, error) {
	weights, err := weigh(texts)
	return side{texts, weights}, err
}

func pair(gold *Gold, truth side, system *System, report *task.Report) (*trial, error) {
	positions, err := report.PairIDs("text", gold.ids, system.ids, "counts as undergeneration")
	if err != nil {
		return nil, err
	}
	texts := make([]string, len(positions))
	var empty []string
	for i, at := range positions {
		if at < 0 {
			continue
		}
		texts[i] = system.texts[at]
		if texts[i] == "" && len(truth.weights[i]) > 0 {
			empty = append(empty, gold.ids[i])
		}
	}
	if empty != nil {
		report.Add(diag.Warnf(diag.MissingItems, "leaves %s empty (%s), which counts as undergeneration",
			names.Count(len(empty), "text"), names.List(empty, 3)).On(empty))
	}
	report.Add(diag.Warnings(diag.OddContent, system.wordDoubts()...)...)
	gold.checkLengths(texts, report)
	output, err := newSide(texts)
	return &trial{gold.ids, truth, output}, err
}

// narrow weighs the words again, since a word's weight depends on the other texts.
func (t *trial) narrow(items []int) (*trial, error) {
	gold, goldErr := newSide(task.Pick(t.gold.texts, items))
	system, err := newSide(task.Pick(t.system.texts, items))
	return &trial{task.Pick(t.ids, items), gold, system}, cmp.Or(goldErr, err)
}

func (t *trial) count([]evallib.Measure, *task.Report) (evallib.SystemCounts, error) {
	counts := evallib.Counts{}
	for i, system := range t.system.weights {
		gold := t.gold.weights[i]
		counts["system_words"] = append(counts["system_words"], float64(len(system)))
		counts["gold_words"] = append(counts["gold_words"], float64(len(gold)))
		counts["excess"] = append(counts["excess"], system.excessOver(gold))
		counts["shortfall"] = append(counts["shortfall"], gold.excessOver(system))
	}
	return evallib.SystemCounts{Counts: counts}, nil
}

func callCustom(measure func(gold, system map[string]float64) float64, t *trial, item int) float64 {
	return measure(maps.Clone(t.gold.weights[item]), maps.Clone(t.system.weights[item]))
}

func (t *trial) explain(name string, item int) evallib.View {
	title := name + ", text " + t.ids[item]
	gold, system := t.gold.weights[item], t.system.weights[item]
	either := maps.Clone(gold)
	maps.Copy(either, system)
	gap := func(word string) float64 { return math.Abs(system[word] - gold[word]) }
	widestFirst := func(a, b string) int { return cmp.Or(cmp.Compare(gap(b), gap(a)), cmp.Compare(a, b)) }
	cell := func(v float64) evallib.Cell { return evallib.Cell{Value: v, Format: "%.4f"} }
	table := evallib.NewTable(title+": the weights of significant words", "word", "gold", "system", "excess", "shortfall")
	for _, word := range slices.SortedFunc(maps.Keys(either), widestFirst) {
		g, s := gold[word], system[word]
		excess, shortfall := cell(max(0, s-g)), cell(max(0, g-s))
		if g == 0 {
			excess.Tone = evallib.Bad
		} else if s == 0 {
			shortfall.Tone = evallib.Bad
		}
		table.Add(word, cell(g), cell(s), excess, shortfall)
	}
	table.Note(fmt.Sprintf("The system has %s and an excess of %.4f; the gold has %d, and the shortfall is %.4f. A shaded word is significant on one side only.",
		names.Count(len(system), "significant word"), system.excessOver(gold), len(gold), gold.excessOver(system)))
	return table
}
