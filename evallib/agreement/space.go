package agreement

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"evalnb/evallib"
	"evalnb/evallib/internal/diag"
	"evalnb/evallib/internal/names"
	"evalnb/evallib/progress"
)

// A space is a Distance applied to the labels of some ratings.
type space struct {
	name     string
	between  func(a, b int32) float64
	largest  float64
	warnings []diag.Diagnostic

	sortsSets bool // labels such as p|q and q|p occur, and are one set to this distance

	// shortcut, if not nil, is spread without a look at every pair. It pays from so many labels on.
	shortcut     func(labels []int32, weights, out []float64)
	shortcutFrom int

	all     []int32 // every label
	scratch []float64
	task    *progress.Task
	err     error // set when interrupted
}

// withSpace calls use, and then returns its result unless the work was interrupted.
func withSpace(r *Ratings, d Distance, use func(*space) *Coefficient) (*Coefficient, error) {
	s := &space{all: make([]int32, len(r.labels)), task: progress.Start("Measuring agreement", 0)}
	defer s.task.Finish()
	for l := range s.all {
		s.all[l] = int32(l)
	}
	if err := s.define(r, d); err != nil {
		return nil, err
	}
	c := use(s)
	if s.err != nil {
		return nil, s.err
	}
	if s.sortsSets { // so the setting that would sort them is not needed
		c.Diagnostics = slices.DeleteFunc(c.Diagnostics, func(d evallib.Diagnostic) bool { return d.Kind == diag.Setting })
		c.Warnings = diag.Render(unpublished(c.Diagnostics), diag.Warning)
	}
	c.distance = s.name
	c.say(s.warnings...)
	return c, nil
}

func (s *space) define(r *Ratings, d Distance) error {
	metric, isMetric := d.(BuiltinDistance)
	s.name = string(metric) + " distance"
	switch f, isFunc := d.(DistanceFunc); {
	case d == nil || (isFunc && f == nil):
		return errors.New("the distance is nil; use one such as agreement.Nominal")
	case !isMetric:
		s.name = "your distance"
		return s.tabulate(r.labels, func(a, b int32) float64 { return d.Between(r.labels[a], r.labels[b]) })
	case metric == Nominal:
		s.defineNominal()
		return nil
	case metric == MASI || metric == Jaccard:
		return s.defineSets(r, metric)
	case !slices.Contains([]BuiltinDistance{Ordinal, Interval, Quadratic, Linear, Ratio}, metric):
		return fmt.Errorf("unknown distance %q; use agreement.Nominal, Ordinal, Interval, Ratio, Linear, Quadratic, MASI or Jaccard", string(metric))
	}
	if err := r.checkNumbers("the " + s.name); err != nil {
		return err
	}
	x := r.numbers
	if r.hasScale {
		s.name += " on the scale " + names.List(r.labels, 10)
	}
	switch {
	case metric == Ordinal:
		x, metric = midRanks(r.pairableCounts()), Interval
	case metric == Ratio && x[0] < 0:
		return fmt.Errorf("the ratio distance needs numbers from 0 up, but one label is %s; use agreement.Interval", r.labels[0])
	}
	s.between = func(a, b int32) float64 { return metric.betweenNumbers(x[a], x[b]) }
	s.largest = s.between(0, int32(len(x)-1))
	switch metric {
	case Linear:
		s.shortcut = line(x).spreadLinear
	case Interval, Quadratic:
		s.shortcut = line(x).spreadSquared
	case Ratio:
		s.shortcut, s.shortcutFrom = line(x).spreadRatio, 1000
	}
	return nil
}

func (s *space) defineNominal() {
	s.largest = 1
	s.between = func(a, b int32) float64 {
		if a == b {
			return 0
		}
		return 1
	}
	s.shortcut = func(_ []int32, weights, out []float64) {
		all := total(weights)
		for i, own := range weights {
			out[i] = all - own
		}
	}
}

func (s *space) defineSets(r *Ratings, metric BuiltinDistance) error {
	const joiners = ",;+#"
	labels := r.labels
	sets, several := make([][]string, len(labels)), false
	for l, label := range labels {
		sets[l] = members(label)
		several = several || len(sets[l]) > 1
	}
	doubted, _, _ := reordered(labels)
	s.sortsSets = doubted == "|"
	i := slices.IndexFunc(labels, func(label string) bool { return strings.ContainsAny(label, joiners) })
	if i >= 0 && !several && doubted == "" && r.call.Layout().ListSeparator == "" {
		mark := string(labels[i][strings.IndexAny(labels[i], joiners)])
		s.warnings = r.warningf(diag.LayoutDoubt, "the label %q counts as a set of one; if it is several, %s",
			labels[i], r.cure("Layout.ListSeparator", mark, "separate them with |"))
	}
	return s.tabulate(labels, func(a, b int32) float64 { return metric.betweenSets(sets[a], sets[b]) })
}

// tabulate checks a distance on every pair of labels, and keeps the values if they fit in memory.
func (s *space) tabulate(labels []string, between func(a, b int32) float64) error {
	const mostKept = 2048
	var table []float64
	n := int32(len(labels))
	if s.between = between; n <= mostKept {
		table = make([]float64, n*n)
		s.between = func(a, b int32) float64 { return table[a*n+b] }
	}
	for a := range n {
		for b := range a + 1 {
			d, back := between(a, b), between(b, a)
			switch {
			case !(d >= 0 && d < 1e100):
				return fmt.Errorf("the distance between %q and %q is %v; it must be a number from 0 up", labels[a], labels[b], d)
			case a == b && d != 0:
				return fmt.Errorf("the distance between %q and itself is %v; it must be 0 (a distance is not a similarity)", labels[a], d)
			case !(math.Abs(d-back) <= 1e-12*d):
				return fmt.Errorf("the distance from %q to %q is %v, but %v the other way; they must be equal", labels[a], labels[b], d, back)
			}
			if s.largest = max(s.largest, d); table != nil {
				table[a*n+b], table[b*n+a] = d, d
			}
		}
		if err := s.task.Add(1); err != nil {
			return err
		}
	}
	return nil
}

// spread sets out[i] to the weighted sum of the distances from labels[i] to all of labels, which ascend.
func (s *space) spread(labels []int32, weights, out []float64) {
	const worthReporting = 64
	if s.shortcut != nil && len(labels) >= s.shortcutFrom {
		s.shortcut(labels, weights, out)
		return
	}
	clear(out)
	for i, a := range labels {
		for j, b := range labels[:i] {
			d := s.between(a, b)
			out[i], out[j] = out[i]+weights[j]*d, out[j]+weights[i]*d
		}
		if i >= worthReporting {
			if s.err = s.task.Add(1); s.err != nil {
				return
			}
		}
	}
}

// reach gives each label's weighted sum of distances to all labels.
func (s *space) reach(weights []float64) []float64 {
	out := make([]float64, len(weights))
	s.spread(s.all, weights, out)
	return out
}

// within sums the distances of an item's ordered pairs of ratings.
func (s *space) within(p *profile) float64 {
	if len(p.labels) <= 1 {
		return 0
	}
	s.scratch = slices.Grow(s.scratch[:0], len(p.labels))[:len(p.labels)]
	s.spread(p.labels, p.counts, s.scratch)
	return dot(p.counts, s.scratch)
}

// agreement puts a disagreement on the scale where the most distant labels have 0.
func (s *space) agreement(disagreement float64) float64 {
	if disagreement == 0 {
		return 1
	}
	return 1 - disagreement/s.largest
}

// A line gives each label's place, ascending.
type line []float64

func (x line) spreadSquared(labels []int32, weights, out []float64) {
	// Measuring from a label in use keeps large, close numbers exact.
	origin := x[labels[max(0, slices.IndexFunc(weights, func(w float64) bool { return w > 0 }))]]
	var weight, centre, squares float64
	for i, label := range labels {
		weight, centre = weight+weights[i], centre+weights[i]*(x[label]-origin)
	}
	centre /= weight
	for i, label := range labels {
		d := x[label] - origin - centre
		out[i], squares = weight*d*d, squares+weights[i]*d*d
	}
	for i := range out {
		out[i] += squares
	}
}

func (x line) spreadLinear(labels []int32, weights, out []float64) {
	var weight, sum float64
	out[0] = 0
	for i := 1; i < len(labels); i++ {
		weight += weights[i-1]
		out[i] = out[i-1] + weight*(x[labels[i]]-x[labels[i-1]])
	}
	weight = 0
	for i := len(labels) - 2; i >= 0; i-- {
		weight += weights[i+1]
		sum += weight * (x[labels[i+1]] - x[labels[i]])
		out[i] += sum
	}
}

// spreadRatio uses 1/(a+b)² = ∫ t²·exp(−t·a)·exp(−t·b) d(ln t), which leaves a sum of weighted squared
// differences at each t. The trapezoid rule is exact to rounding error at this step.
func (x line) spreadRatio(labels []int32, weights, out []float64) {
	const step = 0.22
	smallest, largest := x[labels[0]], x[labels[len(labels)-1]]
	if smallest == 0 {
		smallest = x[labels[1]]
	}
	clear(out)
	decay, damped, squared := make([]float64, len(labels)), make([]float64, len(labels)), make([]float64, len(labels))
	for logT := math.Log(1e-8 / largest); logT < math.Log(50)-math.Log(max(smallest, 1e-100)); logT += step {
		t, alive := math.Exp(logT), false
		for i, label := range labels {
			decay[i] = math.Exp(-t * x[label])
			damped[i] = weights[i] * decay[i]
			alive = alive || damped[i] > 0
		}
		if !alive {
			return
		}
		x.spreadSquared(labels, damped, squared)
		for i := range out {
			out[i] += step * t * t * decay[i] * squared[i]
		}
	}
}

// midRanks places labels so that their squared difference is the ordinal distance.
func midRanks(counts []float64) []float64 {
	ranks, below := make([]float64, len(counts)), 0.0
	for l, count := range counts {
		ranks[l], below = below+count/2, below+count
	}
	return ranks
}

// pairableCounts counts each label over the items that have two ratings or more.
func (r *Ratings) pairableCounts() []float64 {
	counts := make([]float64, len(r.labels))
	for item := range r.items {
		if ratings := r.of(item); len(ratings) > 1 {
			for _, x := range ratings {
				counts[x.label]++
			}
		}
	}
	return counts
}

func total(values []float64) float64 {
	sum := 0.0
	for _, v := range values {
		sum += v
	}
	return sum
}
