package translation

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"evalnb/evallib"
	"evalnb/evallib/internal/names"
	"evalnb/evallib/internal/task"
)

// A Scorer holds the settings of an evaluation. The zero Scorer is the default.
type Scorer struct {
	// Custom adds measures by name. Each scores one text from the weights of its
	// significant words, and the scores are averaged.
	Custom map[string]func(gold, system map[string]float64) float64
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
	known, err := task.WithCustom(catalog(), s.Custom)
	if err = cmp.Or(task.CheckArguments(gold, systems), err); err != nil {
		return nil, err
	}
	e := evallib.Evaluation{Task: "translation", ItemName: "text", Items: gold.ids, Notes: []string{
		"Words and weights are summed over the texts before dividing. The formulas are not confirmed against Babych et al. (2003).",
	}}
	if e.Measures, err = known.Select(measures); err != nil {
		return nil, err
	}
	truth, err := weigh(gold.texts)
	if err != nil {
		return nil, err
	}
	if !slices.ContainsFunc(truth, func(w weights) bool { return len(w) > 0 }) {
		return nil, fmt.Errorf("no word stands out in the gold's %s; that takes about 4 different texts or more", names.Count(len(truth), "text"))
	}
	e.Warnings = names.LookAlikes("text id", gold.ids)
	task.AddInput(&e, "gold", gold.source)
	e.Warnings = slices.Concat(e.Warnings, gold.wordWarnings("the gold"), task.SwapSigns(systems, gold.swapSign))
	outputs := make([][]weights, len(systems))
	for i, system := range systems {
		if outputs[i], err = addSystem(&e, gold, truth, system); err != nil {
			return nil, err
		}
	}
	err = task.CountCustom(&e, s.Custom, func(measure func(gold, system map[string]float64) float64, system, item int) float64 {
		return measure(maps.Clone(truth[item]), maps.Clone(outputs[system][item]))
	})
	if err != nil {
		return nil, err
	}
	e.Explain = func(system, item int) evallib.View {
		return explain(e.Systems[system].Name+", text "+e.Items[item], truth[item], outputs[system][item])
	}
	return evallib.NewResults(e)
}

func addSystem(e *evallib.Evaluation, gold *Gold, truth []weights, system *System) ([]weights, error) {
	task.AddInput(e, system.name, system.source)
	positions, warnings, err := names.Pair(system.name, "text", e.Items, system.ids)
	if err != nil {
		return nil, err
	}
	for _, warning := range warnings {
		e.Warnings = append(e.Warnings, strings.Replace(warning, "which costs recall", "which counts as undergeneration", 1))
	}
	texts := make([]string, len(positions))
	var empty []string
	for i, at := range positions {
		if at < 0 {
			continue
		}
		if texts[i] = system.texts[at]; texts[i] == "" && len(truth[i]) > 0 {
			empty = append(empty, e.Items[i])
		}
	}
	if empty != nil {
		e.Warnings = append(e.Warnings, fmt.Sprintf("%s leaves %s empty (%s), which counts as undergeneration", system.name, names.Count(len(empty), "text"), names.List(empty, 3)))
	}
	e.Warnings = append(append(e.Warnings, system.wordWarnings(system.name)...), gold.lengthWarnings(system.name, texts)...)
	output, err := weigh(texts)
	if err != nil {
		return nil, err
	}
	counts := evallib.Counts{}
	for i, w := range output {
		counts["system_words"] = append(counts["system_words"], float64(len(w)))
		counts["gold_words"] = append(counts["gold_words"], float64(len(truth[i])))
		counts["excess"] = append(counts["excess"], w.excessOver(truth[i]))
		counts["shortfall"] = append(counts["shortfall"], truth[i].excessOver(w))
	}
	e.Systems = append(e.Systems, evallib.SystemCounts{Name: system.name, Counts: counts})
	return output, nil
}

func explain(title string, gold, system weights) *evallib.Table {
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
