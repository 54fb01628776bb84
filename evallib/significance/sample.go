package significance

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"evalnb/evallib"
	"evalnb/evallib/internal/formula"
	"evalnb/evallib/internal/names"
	"evalnb/evallib/internal/task"
)

// roundoff is the share of the data's size within which two results tie. It has to
// scale with the scores, not with their difference: 0.3−0.2 and 0.8−0.7 are one value.
const roundoff = 1e-13

// largestScore keeps squares and products finite.
const largestScore = 1e150

// A sample is Scores without their skipped items, ready for arithmetic.
type sample struct {
	evallib.Scores
	pooling evallib.Pooling
	columns [][]float64 // by item, in the order that pooling takes them
	totals  []float64
	sizes   []float64 // each column's Σ|count|

	clusters *clustering
	units    [][]float64 // the columns, summed by cluster if there are any

	ofRows func(columns [][]float64) formula.Weighted // nil if totals give the value
}

// hasRule reports whether a measure's value can be computed again from some of its items.
func hasRule(p evallib.Pooling) bool { return p.CanPool() || task.OfRows(p) != nil }

func newSample(s evallib.Scores) (*sample, error) {
	pooling := s.Measure().Pooling
	if !hasRule(pooling) {
		return nil, fmt.Errorf("%s is not pooled from its %s (it is a measure of a whole ranking, or its own rule was not saved), so it has no such test or interval",
			cmp.Or(s.Name(), "an empty Scores"), names.Plural(s.ItemName()))
	}
	x := &sample{Scores: s, pooling: pooling, ofRows: task.OfRows(pooling)}
	counts := s.Counts()
	for _, name := range pooling.Counts() {
		var total, size float64
		for i, count := range counts[name] {
			if !(math.Abs(count) < largestScore) {
				return nil, unusable(s, i, count)
			}
			total, size = total+count, size+math.Abs(count)
		}
		x.columns, x.totals, x.sizes = append(x.columns, counts[name]), append(x.totals, total), append(x.sizes, size)
	}
	x.cluster(newClustering(s.Clusters()))
	return x, nil
}

func unusable(s evallib.Scores, item int, value float64) error {
	id := fmt.Sprint(item + 1)
	if ids := s.Items(); ids != nil {
		id = ids[item]
	}
	return fmt.Errorf("%s is %v for %s %s, which can't be tested; mend that score or leave the %[3]s out with Subset",
		s.Name(), number(value), s.ItemName(), id)
}

// align pairs scores by item. The warnings say what common left out.
func align(common bool, scores ...evallib.Scores) ([]evallib.Scores, []string, error) {
	aligned, loss, err := evallib.AlignCommon(scores...)
	switch {
	case err != nil || loss == "":
		return aligned, nil, err
	case !common:
		return nil, nil, fmt.Errorf("the scores don't cover the same items: %s; set CommonItems: true to use those that all have", loss)
	}
	return aligned, []string{"only the common items are used: " + loss}, nil
}

// single prepares Scores that are paired with no others.
func single(s evallib.Scores) (*sample, error) {
	aligned, _, err := align(false, s)
	if err != nil {
		return nil, err
	}
	return newSample(aligned[0])
}

// A pairing is two samples of the same items, pooled by the same rule.
type pairing struct {
	a, b     *sample
	warnings []string
}

func pair(a, b evallib.Scores, common bool) (p pairing, err error) {
	aligned, warnings, err := align(common, a, b)
	if err != nil {
		return p, err
	}
	if p.a, err = newSample(aligned[0]); err != nil {
		return p, err
	}
	if p.b, err = newSample(aligned[1]); err != nil {
		return p, err
	}
	p.warnings = warnings
	err = cmp.Or(p.check(), p.shareClusters())
	return p, err
}

// separate is pair for samples of different items.
func separate(a, b evallib.Scores) (p pairing, err error) {
	if p.a, err = single(a); err != nil {
		return p, err
	}
	if p.b, err = single(b); err != nil {
		return p, err
	}
	err = cmp.Or(p.check(), p.checkSeparateClusters())
	return p, err
}

// warnIfPaired is for a test of two groups, which throws away what pairing the items would tell.
func (p *pairing) warnIfPaired(better string) {
	if ids := p.a.Items(); ids != nil && slices.Equal(ids, p.b.Items()) {
		p.warnings = append(p.warnings, fmt.Sprintf("%s and %s have the same %s, but this test takes them to be different ones, so p is likely too large; use %s",
			p.a.Name(), p.b.Name(), names.Plural(p.a.ItemName()), better))
	}
}

func (p *pairing) check() error {
	if !p.a.pooling.SameRule(p.b.pooling) {
		return fmt.Errorf("%s is pooled as %v, but %s as %v; compare scores of one measure", p.a.Name(), p.a.pooling, p.b.Name(), p.b.pooling)
	}
	if a, b := p.a.Measure().Name, p.b.Measure().Name; a != "" && b != "" && names.MeasureKey(a) != names.MeasureKey(b) {
		p.warnings = append(p.warnings, fmt.Sprintf("%s and %s are different measures, so their difference is not one between systems", p.a.Name(), p.b.Name()))
	}
	return cmp.Or(p.a.checkDefined(), p.b.checkDefined())
}

func (s *sample) checkDefined() error {
	if v := s.value(); math.IsNaN(v) || math.IsInf(v, 0) {
		return fmt.Errorf("%s is undefined (%v gives no number), so it has no test or interval", s.Name(), s.pooling)
	}
	return nil
}

func (s *sample) value() float64 {
	if s.isOnRows() {
		return s.Value()
	}
	return s.pooling.Pool(s.totals, float64(s.Len()))
}

// isLinear reports whether the pooled value is a multiple of one total.
func (s *sample) isLinear() bool { return s.pooling.IsMean() || s.pooling.IsSum() }

// tolerance is the rounding error that the pooled value may carry.
func (s *sample) tolerance() float64 {
	if s.isLinear() {
		return roundoff * s.pooling.Pool(s.sizes, float64(s.Len()))
	}
	if s.isOnRows() { // a correlation near 0 carries the error of terms near 1
		return 10 * roundoff * max(1, math.Abs(s.value()))
	}
	return 10 * roundoff * math.Abs(s.value())
}

func (s *sample) items() string {
	if s.clusters != nil {
		return counted(s.Len(), s.ItemName()) + " in " + counted(s.unitCount(), "cluster")
	}
	return counted(s.Len(), s.ItemName())
}

func counted(n int, noun string) string {
	if n != 1 {
		noun = names.Plural(noun)
	}
	return commas(n) + " " + noun
}

func (p pairing) difference() float64 { return settle(p.a.value()-p.b.value(), p.tolerance()) }

func (p pairing) tolerance() float64 { return p.a.tolerance() + p.b.tolerance() }

// settle turns rounding error around 0 into 0.
func settle(v, tolerance float64) float64 {
	if math.Abs(v) <= tolerance {
		return 0
	}
	return v
}

// sides names the two samples in the order of subtraction.
func (p pairing) sides() string {
	if p.a.System() == p.b.System() || p.a.Measure().Name != p.b.Measure().Name {
		return p.a.Name() + " − " + p.b.Name()
	}
	return p.a.System() + " − " + p.b.System()
}

func (p pairing) label() string {
	if p.a.Measure().Name != p.b.Measure().Name {
		return "difference (" + p.sides() + ")"
	}
	return fmt.Sprintf("difference in %s (%s)", p.a.quantity(), p.sides())
}

func (s *sample) quantity() string {
	if s.pooling.IsMean() {
		return cmp.Or(s.Measure().Name, "mean")
	}
	return cmp.Or(s.Measure().Name, s.pooling.String())
}

func subtract(x, y []float64) []float64 { return subtractInto(nil, x, y) }

func subtractInto(differences, x, y []float64) []float64 {
	differences = slices.Grow(differences[:0], len(x))[:len(x)]
	for i := range x {
		differences[i] = x[i] - y[i]
	}
	return differences
}

func magnitude(values []float64) float64 {
	largest := 0.0
	for _, v := range values {
		if size := math.Abs(v); size > largest {
			largest = size
		}
	}
	return largest
}

// proportion reads a setting such as Confidence, whose zero value means the usual one.
func proportion(setting string, value, usual float64) (float64, error) {
	if !(value >= 0 && value < 1) {
		return 0, fmt.Errorf("%s is %v; it must lie between 0 and 1, as %v does", setting, value, usual)
	}
	return cmp.Or(value, usual), nil
}

const usualDraws = 9999

// draws reads a setting such as Shuffles, whose zero value means the usual number.
func draws(setting string, value int) (int, error) {
	if value < 0 || int64(value) > 1<<53 {
		return 0, fmt.Errorf("%s is %d; give a number such as %d, or leave it out", setting, value, usualDraws)
	}
	return cmp.Or(value, usualDraws), nil
}
