package evallib

import (
	"fmt"
	"slices"
)

// mostRowsLeftOut bounds the quadratic way of leaving each row out, for a rule on rows that has no quicker one.
const mostRowsLeftOut = 5000

// withoutEach gives the pooled value with each item left out in turn. No item may be skipped.
func (s Scores) withoutEach() []float64 {
	p := s.measure.Pooling
	if !p.onRows() {
		return s.totalsWithoutEach(upTo(s.length), s.length)
	}
	if quick := p.rule.formula().WithoutEach; quick != nil {
		return quick(p.rule.Parameters, p.formulaColumns(s.columns))
	}
	if s.length > mostRowsLeftOut {
		panic(fmt.Errorf("%s must be computed again for each item, which is done for at most %d; take a slice, or another measure",
			s.measure.Name, mostRowsLeftOut))
	}
	valueOf := p.ofRows()(s.columns)
	weights, values := slices.Repeat([]float64{1}, s.length), make([]float64, s.length)
	for i := range values {
		weights[i] = 0
		values[i] = valueOf(weights)
		weights[i] = 1
	}
	return values
}

// effects says how much of a's value minus b's each item accounts for. Both have the same items, none skipped.
// For a mean it would be the item's difference over n, and the effects would add up to the whole.
func effects(a, b Scores) []float64 {
	gap, effects := a.Value()-b.Value(), make([]float64, a.length)
	// Swapping an item between the systems turns its effect round, which moves the gap by twice the effect.
	gapWith, times := swappedGap(a, b), 2.0
	if a.measure.Pooling.onRows() {
		restOfA, restOfB := a.withoutEach(), b.withoutEach()
		gapWith, times = func(i int) float64 { return restOfA[i] - restOfB[i] }, 1
	}
	for i := range effects {
		differs := false
		for c := range a.columns {
			differs = differs || a.columns[c][i] != b.columns[c][i]
		}
		if differs {
			effects[i] = (gap - gapWith(i)) / times
		}
	}
	return effects
}

func swappedGap(a, b Scores) func(item int) float64 {
	totalsOfA, items := a.totals()
	totalsOfB, _ := b.totals()
	ofA, ofB := make([]float64, len(totalsOfA)), make([]float64, len(totalsOfB))
	return func(i int) float64 {
		for c := range ofA {
			moved := b.columns[c][i] - a.columns[c][i]
			ofA[c], ofB[c] = totalsOfA[c]+moved, totalsOfB[c]-moved
		}
		return a.measure.Pooling.Pool(ofA, items) - b.measure.Pooling.Pool(ofB, items)
	}
}

func (s Scores) isEmptyAt(item int) bool {
	hasCount := func(column []float64) bool { return column[item] != 0 }
	return s.measure.Pooling.CanPool() && !slices.ContainsFunc(s.columns, hasCount)
}
