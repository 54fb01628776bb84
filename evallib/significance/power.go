package significance

import (
	"cmp"
	"fmt"
	"math"
	"sort"

	"evalnb/evallib"
	"evalnb/evallib/internal/names"
	"evalnb/evallib/internal/numeric"
)

// Power plans an experiment from a pilot: two systems' scores on the items that you have. It takes from them
// how much the difference varies, and answers for the paired t test.
//
//	significance.Power{Difference: 0.02}.Items(a, b) // the items needed
//	significance.Power{}.Detectable(a, b)            // the least difference that these items can show
//
// For a pooled measure such as F or BLEU the variation is the jackknife's. With Clustered results, new items
// are taken to come in clusters like the pilot's.
type Power struct {
	// Difference is the true difference that you don't want to miss, on the measure's scale. Its sign is ignored.
	// 0 means the pilot's own, which is often too hopeful.
	Difference float64

	Power       float64     // the wanted chance of a significant result; 0 means 0.8
	Level       float64     // the test's; 0 means 0.05
	Alternative Alternative // a one-sided test is taken to look in the right direction
	CommonItems bool        // pair only the items that both sides scored
}

// Items is the least number of items with which the test has the wanted power.
func (p Power) Items(a, b evallib.Scores) (int, error) {
	x, err := p.pilot(a, b)
	if err != nil {
		return 0, err
	}
	units, err := x.unitsFor(x.Power.Power)
	return x.itemsIn(units), err
}

// Detectable is the least true difference for which the test has the wanted power, with as many items as a and b have.
func (p Power) Detectable(a, b evallib.Scores) (float64, error) {
	x, err := p.pilot(a, b)
	if err != nil {
		return math.NaN(), err
	}
	low, high := 0.0, x.deviation
	for x.chance(high, x.units) < x.Power.Power {
		high *= 2
	}
	for range 60 {
		if middle := (low + high) / 2; x.chance(middle, x.units) < x.Power.Power {
			low = middle
		} else {
			high = middle
		}
	}
	return high, nil
}

// Chance is the power itself: the chance of a significant result with as many items as a and b have,
// if the systems truly differ by Difference.
func (p Power) Chance(a, b evallib.Scores) (float64, error) {
	x, err := p.pilot(a, b)
	if err != nil {
		return math.NaN(), err
	}
	return x.chance(x.Difference, x.units), nil
}

// Curve gives the power by the number of items, up to twice those that are needed. plots.Power draws it.
func (p Power) Curve(a, b evallib.Scores) (evallib.Curve, error) {
	const steps = 100
	x, err := p.pilot(a, b)
	if err != nil {
		return evallib.Curve{}, err
	}
	needed, err := x.unitsFor(x.Power.Power)
	if err != nil {
		return evallib.Curve{}, err
	}
	c := evallib.Curve{Name: fmt.Sprintf("a true difference of %.4g", x.Difference), Baseline: math.NaN(),
		XLabel: names.Plural(a.ItemName()), YLabel: "power"}
	c.Method = fmt.Sprintf("Power %g takes %s. Paired t test, %v, at level %g; the %s varies as it does on %s",
		x.Power.Power, counted(x.itemsIn(needed), a.ItemName()), x.Alternative, x.Level, x.label(), x.a.items())
	for units := 2; units <= 2*needed; units += max(1, 2*needed/steps) {
		c.X, c.Y = append(c.X, float64(x.itemsIn(units))), append(c.Y, x.chance(x.Difference, units))
	}
	return c, nil
}

// A pilot is the settings, filled in, and what the scores say of the variation.
type pilot struct {
	Power
	pairing
	units     int
	deviation float64 // of the difference, for one unit
}

func (p Power) pilot(a, b evallib.Scores) (x pilot, err error) {
	var badPower, badLevel error
	p.Power, badPower = proportion("Power", p.Power, 0.8)
	p.Level, badLevel = proportion("Level", p.Level, usualLevel)
	if err := cmp.Or(badPower, badLevel, p.Alternative.check()); err != nil {
		return x, err
	}
	switch {
	case isUndefined(p.Difference) || math.IsInf(p.Difference, 0):
		return x, fmt.Errorf("the Difference is %v; give a number such as 0.02", p.Difference)
	case p.Level >= 0.5 || p.Power <= p.Level:
		return x, fmt.Errorf("the Level is %v and the Power %v; the level must be below both 0.5 and the power",
			p.Level, p.Power)
	}
	if x.pairing, err = pair(a, b, p.CommonItems); err != nil {
		return x, err
	}
	x.Power, x.units = p, x.a.unitCount()
	switch {
	case x.units < 2:
		return x, fmt.Errorf("power needs a pilot of 2 %s or more", names.Plural(x.a.unitName()))
	case x.a.pooling.IsSum():
		return x, fmt.Errorf("%s is a total, so a difference in it grows with the items; use a mean", a.Name())
	}
	x.Difference = math.Abs(cmp.Or(p.Difference, x.difference()))
	standardError := x.errorOfDifference()
	if !(standardError > x.tolerance()) {
		return x, fmt.Errorf("the %s doesn't vary over the %s, or is undefined without one of them, "+
			"so they can't tell the power",
			x.label(), x.a.items())
	}
	x.deviation = standardError * math.Sqrt(float64(x.units))
	return x, nil
}

// errorOfDifference is the t test's for a mean, and otherwise the jackknife's.
func (p pairing) errorOfDifference() float64 {
	const mostGroupsOfRows = 200 // each costs a pass over all the rows
	if p.a.pooling.IsMean() {
		return p.meanDifference().standardError
	}
	groups := p.a.unitCount()
	if p.a.isOnRows() {
		groups = min(groups, mostGroupsOfRows)
	}
	differences := subtract(p.a.withoutEachGroup(groups), p.b.withoutEachGroup(groups))
	n, mean, squares := float64(groups), 0.0, 0.0
	for _, d := range differences {
		mean += d / n
	}
	for _, d := range differences {
		squares += (d - mean) * (d - mean)
	}
	return math.Sqrt(squares * (n - 1) / n)
}

// withoutEachGroup gives the value without each unit. For a rule on rows the units are dealt into so many groups.
func (s *sample) withoutEachGroup(groups int) []float64 {
	values := make([]float64, groups)
	if s.isOnRows() {
		valueOf, weights := s.ofRows(s.columns), make([]float64, s.Len())
		for g := range values {
			for item := range weights {
				weights[item] = 1
				if s.clusters.unitOf(item)%groups == g {
					weights[item] = 0
				}
			}
			values[g] = valueOf(weights)
		}
		return values
	}
	totals := make([]float64, len(s.totals))
	for unit, size := range s.unitSizes() {
		for c, total := range s.totals {
			totals[c] = total - s.units[c][unit]
		}
		values[unit] = s.pooling.Pool(totals, float64(s.Len())-size)
	}
	return values
}

func (x pilot) itemsIn(units int) int {
	return int(math.Ceil(float64(units) * float64(x.a.Len()) / float64(x.units)))
}

func (x pilot) unitsFor(power float64) (int, error) {
	const mostUnits = 1_000_000_000
	if x.Difference == 0 {
		return 0, fmt.Errorf("the %s is 0; set the Difference that you want to detect", x.label())
	}
	enough := 2
	for x.chance(x.Difference, enough) < power {
		if enough > mostUnits {
			return 0, fmt.Errorf("a difference of %g would take over %s", x.Difference, counted(mostUnits, x.a.unitName()))
		}
		enough *= 2
	}
	return sort.Search(enough, func(n int) bool { return n >= 2 && x.chance(x.Difference, n) >= power }), nil
}

// chance is the probability that a noncentral t passes the critical value. That t is (Z + shift) / S, where
// degrees · S² is χ², so this averages a normal tail over the density of S, by Simpson's rule.
func (x pilot) chance(difference float64, units int) float64 {
	const steps, reach, nearlyNormal = 4000, 12, 1e7
	degrees, shift := float64(units-1), difference/x.deviation*math.Sqrt(float64(units))
	confidence := 1 - x.Level
	if x.Alternative != TwoSided {
		confidence = 1 - 2*x.Level
	}
	critical := numeric.StudentCritical(min(degrees, nearlyNormal), confidence)
	spread := reach / math.Sqrt(2*degrees)
	low, high := max(0, 1-spread), 1+spread
	var rejected, all float64
	for i := range steps + 1 {
		s := max(low+(high-low)*float64(i)/steps, math.SmallestNonzeroFloat32)
		weight := math.Exp((degrees-1)*math.Log(s) - degrees*(s-1)*(s+1)/2)
		if i > 0 && i < steps {
			weight *= float64(2 + 2*(i%2))
		}
		tails := math.Erfc((critical*s-shift)/math.Sqrt2) / 2
		if x.Alternative == TwoSided {
			tails += math.Erfc((critical*s+shift)/math.Sqrt2) / 2
		}
		rejected, all = rejected+weight*tails, all+weight
	}
	return rejected / all
}
