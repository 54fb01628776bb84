package classification

import (
	"cmp"

	"evalnb/evallib"
	"evalnb/evallib/internal/numeric"
)

// An overlap counts an item's labels, among those that are averaged.
type overlap struct{ right, system, gold float64 }

func overlapOf(truth, answer string, chosen map[string]int) (o overlap) {
	for label := range members(truth) {
		if len(chosen) == 0 || chosen[label] > 0 {
			o.gold++
			o.right += one(has(answer, label))
		}
	}
	for label := range members(answer) {
		o.system += one(len(chosen) == 0 || chosen[label] > 0)
	}
	return o
}

func one(holds bool) float64 {
	if holds {
		return 1
	}
	return 0
}

// An item's 0/0 counts as 0, as in scikit-learn.
func (o overlap) precision() float64     { return o.right / max(o.system, 1) }
func (o overlap) recall() float64        { return o.right / max(o.gold, 1) }
func (o overlap) f(beta float64) float64 { return numeric.F(o.precision(), o.recall(), beta) }
func (o overlap) jaccard() float64       { return o.right / max(o.system+o.gold-o.right, 1) }

// counters give each count of an item from its true labels and the system's, apart from the counts of single labels.
func (s Scorer) counters() map[string]func(truth, answer string) float64 {
	chosen, positive := frequencies(s.Labels), s.Positive
	return map[string]func(t, a string) float64{
		"correct":            func(t, a string) float64 { return one(a == t) },
		"wrong":              func(t, a string) float64 { return one(a != t && a != Abstain) },
		"answered":           func(_, a string) float64 { return one(a != Abstain) },
		"abstained":          func(_, a string) float64 { return one(a == Abstain) },
		"cost":               s.cost,
		"right":              func(t, a string) float64 { return overlapOf(t, a, chosen).right },
		"system":             func(_, a string) float64 { return overlapOf("", a, chosen).system },
		"gold":               func(t, _ string) float64 { return overlapOf(t, "", chosen).gold },
		"positive_right":     func(t, a string) float64 { return one(has(t, positive) && has(a, positive)) },
		"positive_system":    func(_, a string) float64 { return one(has(a, positive)) },
		"positive_gold":      func(t, _ string) float64 { return one(has(t, positive)) },
		"false_positive":     func(t, a string) float64 { return one(!has(t, positive) && has(a, positive)) },
		"negative":           func(t, _ string) float64 { return one(!has(t, positive)) },
		ofItem + "precision": func(t, a string) float64 { return overlapOf(t, a, chosen).precision() },
		ofItem + "recall":    func(t, a string) float64 { return overlapOf(t, a, chosen).recall() },
		ofItem + "f1":        func(t, a string) float64 { return overlapOf(t, a, chosen).f(1) },
		ofItem + "fbeta":     func(t, a string) float64 { return overlapOf(t, a, chosen).f(cmp.Or(s.Beta, 1)) },
		ofItem + "jaccard":   func(t, a string) float64 { return overlapOf(t, a, chosen).jaccard() },
	}
}

// count gives the columns that the measures read.
func (s Scorer) count(t *trial, measures []evallib.Measure) evallib.Counts {
	counts, counters, needsLabels := evallib.Counts{}, s.counters(), false
	for _, m := range measures {
		for _, name := range m.Pooling.Counts() {
			if counts[name] != nil {
				continue
			}
			column, counter := make([]float64, len(t.gold)), counters[name]
			counts[name], needsLabels = column, needsLabels || counter == nil
			for i := 0; counter != nil && i < len(column); i++ {
				column[i] = counter(t.gold[i], t.answers[i])
			}
		}
	}
	if needsLabels {
		t.eachLabelCount(func(count string, item int) {
			if column := counts[count]; column != nil {
				column[item] = 1
			}
		})
	}
	return counts
}

func (s Scorer) cost(truth, answer string) float64 {
	if cost, ok := s.Costs[truth][answer]; ok {
		return cost
	}
	return one(answer != truth)
}

// eachLabelCount reports every 1 among the counts of single labels.
func (t *trial) eachLabelCount(add func(count string, item int)) {
	type countNames struct{ right, system, gold, seen string }
	known := map[string]*countNames{}
	namesOf := func(label string) *countNames {
		named := known[label]
		if named == nil {
			named = &countNames{rightOf + label, systemOf + label, goldOf + label, seenOf + label}
			known[label] = named
		}
		return named
	}
	for i, truth := range t.gold {
		for label := range members(truth) {
			counts := namesOf(label)
			add(counts.gold, i)
			add(counts.seen, i)
		}
		for label := range members(t.answers[i]) {
			counts := namesOf(label)
			add(counts.system, i)
			if has(truth, label) {
				add(counts.right, i)
			} else {
				add(counts.seen, i)
			}
		}
	}
}

// valuesOf gives measures of the labels' counts without keeping a count for every item and label.
func (t *trial) valuesOf(measures []evallib.Measure) map[string]float64 {
	if len(measures) == 0 {
		return nil
	}
	sums, values := map[string]float64{}, map[string]float64{}
	t.eachLabelCount(func(count string, _ int) { sums[count]++ })
	for _, m := range measures {
		var totals []float64
		for _, name := range m.Pooling.Counts() {
			totals = append(totals, sums[name])
		}
		values[m.Name] = m.Pooling.Pool(totals, float64(len(t.gold)))
	}
	return values
}
