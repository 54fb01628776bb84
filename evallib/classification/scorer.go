package classification

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"evalnb/evallib"
	"evalnb/evallib/internal/names"
	"evalnb/evallib/internal/task"
	"evalnb/internal/limit"
	"evalnb/internal/wording"
)

// A Scorer holds the settings of an evaluation. The zero Scorer is the default.
type Scorer struct {
	// Positive is the label that precision, recall, f1, fbeta and fallout are about.
	Positive string

	// Labels limits the micro and macro averages to these, as when "other" should earn nothing.
	Labels []string

	// Beta is the β of the fbeta measures: 2 favours recall, 0.5 precision.
	Beta float64

	// Costs gives the cost of a confusion, by the gold's label and then the system's, which may be
	// [Abstain]. Where it is silent, a right answer costs 0 and anything else 1.
	//
	//	Costs: map[string]map[string]float64{"ham": {"spam": 10, classification.Abstain: 0.5}}
	Costs map[string]map[string]float64

	// Custom adds measures by name. Each scores one item from its two labels, and the scores are averaged.
	Custom map[string]func(gold, system string) float64
}

// Evaluate scores each system against the gold. An abstention costs recall and accuracy, but not precision.
//
// A micro average sums the counts of all labels, so common labels weigh most. A macro average is the
// mean of each label's own score, so all weigh the same. [Measures] lists the measures.
func Evaluate(gold *Gold, systems []*System, measures ...string) (*evallib.Results, error) {
	return Scorer{}.Evaluate(gold, systems, measures...)
}

// Evaluate is the package's [Evaluate] with these settings.
func (s Scorer) Evaluate(gold *Gold, systems []*System, measures ...string) (*evallib.Results, error) {
	if err := cmp.Or(task.CheckArguments(gold, systems), gold.check()); err != nil {
		return nil, err
	}
	k := newKey(gold)
	e := evallib.Evaluation{Task: "classification", ItemName: "item", Items: gold.items(), Systems: make([]evallib.SystemCounts, len(systems)), Warnings: k.warnings()}
	task.AddInput(&e, "gold", gold.source)
	answers, warnings := make([][]string, len(systems)), make([][]string, len(systems))
	err := task.Parallel("pairing items", len(systems), func(i int) (err error) {
		answers[i], warnings[i], err = k.answers(systems[i])
		return err
	})
	if err != nil {
		return nil, err
	}
	for i, system := range systems {
		task.AddInput(&e, system.name, system.source)
		e.Systems[i].Name, e.Warnings = system.name, append(e.Warnings, warnings[i]...)
	}
	labels := k.labelsWith(answers...)
	if s, err = s.settled(&e, k, labels); err != nil {
		return nil, err
	}
	if len(s.Labels) > 0 {
		labels = s.Labels
	}
	abstains := slices.ContainsFunc(answers, func(a []string) bool { return slices.Contains(a, Abstain) })
	if e.Measures, err = s.measures(labels, abstains, measures); err != nil {
		return nil, err
	}
	s.describe(&e, abstains)
	if gold.simulated || slices.ContainsFunc(systems, func(system *System) bool { return system.simulated }) {
		e.Notes = append(e.Notes, wording.Simulated)
	}
	if err := s.count(&e, gold.labels, answers, len(labels)); err != nil {
		return nil, err
	}
	e.Explain = func(system, item int) evallib.View {
		return s.explain(e.Systems[system].Name, e.Items[item], gold.labels[item], answers[system][item])
	}
	e.Breakdown = func(system int) *evallib.Table {
		return breakdown(e.Systems[system].Name, gold.labels, answers[system])
	}
	return evallib.NewResults(e)
}

// settled checks the settings, and gives a copy that later changes to the user's maps don't reach.
func (s Scorer) settled(e *evallib.Evaluation, k key, labels []string) (Scorer, error) {
	if !(s.Beta >= 0) || math.IsInf(s.Beta*s.Beta, 0) {
		return s, fmt.Errorf("Scorer.Beta must be a number above 0, not %v", s.Beta)
	}
	if slices.Contains(cleaned(s.Labels), Abstain) {
		return s, fmt.Errorf("Scorer.Labels has an empty label: %q", s.Labels)
	}
	s.Positive, s.Labels = clean(s.Positive), distinct(cleaned(s.Labels))
	for _, label := range append([]string{s.Positive}, s.Labels...) {
		if label != "" && k.frequency[label] == 0 {
			return s, names.Unknown("gold label", label, k.inUse)
		}
	}
	costs, known := map[string]map[string]float64{}, frequencies(labels)
	var unused []string
	for truth, row := range s.Costs {
		truth = clean(truth)
		costs[truth] = map[string]float64{}
		if k.frequency[truth] == 0 {
			unused = append(unused, cmp.Or(truth, `""`))
		}
		for answer, cost := range row {
			if math.IsNaN(cost) || math.IsInf(cost, 0) {
				return s, fmt.Errorf("the cost of taking %q for %q is %v; give a finite number", truth, answer, cost)
			}
			answer = clean(answer)
			if costs[truth][answer] = cost; answer != Abstain && known[answer] == 0 {
				unused = append(unused, answer)
			}
		}
	}
	if unused != nil {
		e.Warnings = append(e.Warnings, fmt.Sprintf("the costs name labels that don't occur (%s), so those costs never apply; the gold has %s", names.List(distinct(unused), 5), names.List(k.inUse, 8)))
	}
	s.Costs = costs
	return s, nil
}

func (s Scorer) usual(abstains bool) []string {
	usual, prefixes := []string{"accuracy"}, []string{"micro_", "macro_"}
	if abstains {
		usual = append(usual, "coverage")
	}
	if s.Positive != "" {
		prefixes = []string{""}
	}
	for _, prefix := range prefixes {
		// Otherwise micro precision and recall only repeat the accuracy.
		if prefix != "micro_" || abstains || len(s.Labels) > 0 {
			usual = append(usual, prefix+"precision", prefix+"recall")
		}
		if usual = append(usual, prefix+"f1"); s.Beta > 0 {
			usual = append(usual, prefix+"fbeta")
		}
	}
	if len(s.Costs) > 0 {
		usual = append(usual, "cost")
	}
	return usual
}

func (s Scorer) measures(labels []string, abstains bool, wanted []string) ([]evallib.Measure, error) {
	all, err := task.WithCustom(catalog(labels, cmp.Or(s.Beta, 1)).Usually(s.usual(abstains)...), s.Custom)
	if err != nil {
		return nil, err
	}
	measures, err := all.Select(wanted)
	for _, m := range measures {
		switch {
		case s.Custom[m.Name] != nil:
		case s.Positive == "" && slices.Contains([]string{"precision", "recall", "f1", "fbeta", "fallout"}, m.Name):
			return nil, fmt.Errorf("%s is about one label: name it, as in Scorer{Positive: %q}, or ask for an average such as macro_f1", m.Name, labels[0])
		case s.Beta == 0 && strings.HasSuffix(m.Name, "fbeta"):
			return nil, fmt.Errorf("%s needs a β, as in Scorer{Beta: 2}", m.Name)
		}
	}
	return measures, err
}

func (s Scorer) describe(e *evallib.Evaluation, abstains bool) {
	e.Settings = map[string]string{"Positive": s.Positive, "Labels": fmt.Sprintf("%q", s.Labels), "Beta": fmt.Sprint(s.Beta), "Costs": fmt.Sprint(s.Costs)}
	note := func(applies bool, text string) {
		if applies {
			e.Notes = append(e.Notes, text)
		}
	}
	note(s.Positive != "", fmt.Sprintf("The positive label is %q.", s.Positive))
	note(s.Beta > 0, fmt.Sprintf("β is %g.", s.Beta))
	note(len(s.Labels) > 0, "Averages are over "+names.List(s.Labels, 12)+".")
	note(len(s.Labels) == 0 && slices.ContainsFunc(e.Measures, isMacro), "A macro average is the mean over the labels that the gold or that system uses.")
	note(abstains, "An abstention costs recall and accuracy, but not precision.")
}

// labelCountLimit bounds items × labels × systems, since a macro average keeps up to four counts for each.
var labelCountLimit = limit.Limit{Variable: "EVALNB_MAX_LABEL_COUNTS", Default: 10_000_000}

func (s Scorer) count(e *evallib.Evaluation, gold []string, answers [][]string, labels int) error {
	macros := slices.DeleteFunc(slices.Clone(e.Measures), func(m evallib.Measure) bool { return !isMacro(m) })
	valuesOnly := len(macros) > 0 && float64(len(gold))*float64(labels)*float64(len(answers)) > float64(labelCountLimit.Value())
	err := task.Parallel("scoring", len(answers), func(i int) error {
		system := &e.Systems[i]
		system.Counts = s.countItems(e.Measures, gold, answers[i])
		if valuesOnly {
			system.Values = macroValues(macros, gold, answers[i])
		} else if len(macros) > 0 {
			countLabels(system.Counts, macros, gold, answers[i])
		}
		return nil
	})
	if err != nil {
		return err
	}
	if valuesOnly {
		for i, m := range e.Measures {
			if isMacro(m) {
				e.Measures[i].Pooling = evallib.Pooling{}
			}
		}
		e.Warnings = append(e.Warnings, fmt.Sprintf("the macro averages count 0/0 as 0 and keep no counts per item, so they can't be tested: items × labels × systems is over %v; or evaluate fewer systems at a time", labelCountLimit))
	}
	return task.CountCustom(e, s.Custom, func(measure func(gold, system string) float64, system, item int) float64 {
		return measure(gold[item], answers[system][item])
	})
}
