package classification

import (
	"cmp"
	"fmt"
	"slices"

	"evalnb/evallib/internal/names"
	"evalnb/evallib/internal/task"
	"evalnb/evallib/internal/textfile"
)

// MajorityBaseline is the system "majority", which gives every item the gold's commonest label
// (on a tie, the first in order). To take that label from training data, use [ConstantBaseline].
func MajorityBaseline(gold *Gold) (*System, error) {
	if err := gold.check(); err != nil {
		return nil, err
	}
	counts := frequencies(gold.labels)
	commonest := slices.MaxFunc(distinct(gold.labels), func(a, b string) int { return counts[a] - counts[b] })
	return gold.answering("majority", func(string) string { return commonest })
}

// ConstantBaseline is the system that gives every item one label. For "N" it is called "always N".
func ConstantBaseline(gold *Gold, label string) (*System, error) {
	if err := gold.check(); err != nil {
		return nil, err
	}
	label = clean(label)
	if k := newKey(gold); !k.isLabel(label) {
		return nil, names.Unknown("gold label", label, k.inUse)
	}
	return gold.answering("always "+label, func(string) string { return label })
}

// RandomBaseline is the system "random", which draws each label as often as the gold uses it.
// Its expected accuracy is Σp² over the labels' shares: 0.82 for shares of 0.9 and 0.1.
func RandomBaseline(gold *Gold, seed uint64) (*System, error) {
	if err := gold.check(); err != nil {
		return nil, err
	}
	random := task.Random(seed, "random baseline")
	return gold.answering("random", func(string) string { return gold.labels[random.IntN(len(gold.labels))] })
}

// UniformBaseline is the system "uniform", which draws each of the gold's k labels equally often.
// Its expected accuracy is 1/k.
func UniformBaseline(gold *Gold, seed uint64) (*System, error) {
	if err := gold.check(); err != nil {
		return nil, err
	}
	random, labels := task.Random(seed, "uniform baseline"), distinct(gold.labels)
	return gold.answering("uniform", func(string) string { return labels[random.IntN(len(labels))] })
}

// AgreementCeiling is the share of items on which every other annotator gave the gold's label: 0.96 if
// a second annotator differs on 4 of 100. An accuracy above it can't be measured, since people don't
// agree on the rest; reaching it is not human performance. Load each annotator's labels as a system.
// For the ceiling of another measure, pass an annotator to [Evaluate].
func AgreementCeiling(gold *Gold, annotators ...*System) (float64, error) {
	if err := cmp.Or(task.CheckArguments(gold, annotators), gold.check()); err != nil {
		return 0, err
	}
	k, disputed := newKey(gold), map[int]bool{}
	for _, annotator := range annotators {
		t, err := k.pair(annotator, task.NewReport(annotator.name))
		if err != nil {
			return 0, err
		}
		for i, answer := range t.answers {
			if answer == Abstain {
				return 0, fmt.Errorf("%s has no label for item %s; a ceiling needs every annotator's label for every item", annotator.name, gold.items()[i])
			}
			if answer != gold.labels[i] {
				disputed[i] = true
			}
		}
		if alike := names.LookAlikes("label", k.labelsWith(t)); alike != nil {
			return 0, fmt.Errorf("%s: %s", annotator.name, alike[0])
		}
	}
	return float64(len(gold.labels)-len(disputed)) / float64(len(gold.labels)), nil
}

func (g *Gold) answering(name string, answer func(truth string) string) (*System, error) {
	labels := make([]string, len(g.labels))
	for i, truth := range g.labels {
		labels[i] = answer(truth)
	}
	return newSystem(name, labelling{ids: g.ids, labels: labels, several: g.several, source: textfile.Source{Simulated: g.source.Simulated}})
}
