package significance

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"

	"evalnb/evallib"
	"evalnb/evallib/internal/names"
	"evalnb/evallib/significance/internal/resample"
)

// Unpaired tests whether two groups of different items differ. A shuffle deals all items, or clusters,
// into two groups of the same sizes and pools each. Observed is a's value minus b's.
// The null distribution need not be centred on 0, so a two-sided P is twice the smaller tail.
func (r Randomization) Unpaired(a, b evallib.Scores) (result *Test, _ error) {
	defer func() { result.inherit(a, b) }()
	return r.settled(func(r Randomization) (*Test, error) { return r.unpaired(a, b) })
}

func (r Randomization) unpaired(a, b evallib.Scores) (*Test, error) {
	shuffles, err := r.check()
	if err != nil {
		return nil, err
	}
	p, err := separate(a, b)
	if err != nil {
		return nil, err
	}
	p.warnIfPaired("Randomization.Paired")
	if r.Strata != nil {
		if err := refuseClusters("a test with Strata", "leave out one of the two", a, b); err != nil {
			return nil, err
		}
	}
	items := p.a.Len() + p.b.Len()
	rows := upTo(items)
	if !r.isPooled() {
		if rows, err = p.keepDefinedApart(); err != nil {
			return nil, err
		}
	}
	if r.Strata, err = r.strataOf(rows, items); err != nil {
		return nil, err
	}
	t := r.newTest("unpaired randomization test", p.groups(), shuffles)
	t.Items, t.Warnings, t.Statistic = p.a.Len()+p.b.Len(), p.warnings, p.label()
	test := permutation{Randomization: r, shuffles: shuffles, tolerance: p.tolerance(), custom: p.a.pooling.IsCustom(), newStatistic: p.regrouper}
	test.Labels = slices.Concat(slices.Repeat([]int{0}, p.a.unitCount()), slices.Repeat([]int{1}, p.b.unitCount()))
	if p.a.isOnRows() {
		test.newStatistic = p.regroupRows()
	}
	test.items = t.Items
	t.Warnings = append(t.Warnings, p.fewClustersToDeal()...)
	test.Arrangement.Strata = r.stratify(t, len(test.Labels))
	if !r.isPooled() {
		if err := test.splitValues(t, p); err != nil {
			return nil, err
		}
	}
	return test.run(t)
}

// pairedStatistic treats each unit as a stratum of two sides.
func (r Randomization) pairedStatistic(t *Test, p pairing, shuffles int) (*Test, error) {
	s, x, y, err := r.sides(t, p)
	if err != nil {
		return nil, err
	}
	test := permutation{Randomization: r, shuffles: shuffles, custom: s.custom, dataSize: max(magnitude(x), magnitude(y))}
	test.symmetric = !s.custom || test.isOneTailed(t, func() bool { return isDistance(s.of, x, y) })
	differs := make([]bool, p.a.unitCount())
	for i := range x {
		if x[i] != y[i] {
			differs[p.a.clusters.unitOf(i)] = true
		}
	}
	test.Labels, test.items = slices.Repeat([]int{0, 1}, len(differs)), 2*len(x)
	for unit := range differs {
		if differs[unit] {
			test.Arrangement.Strata = append(test.Arrangement.Strata, []int{2 * unit, 2*unit + 1})
		}
	}
	test.newStatistic = func() func([]int) float64 {
		sides := resample.Grid(2, len(x))
		return func(labels []int) float64 {
			for i := range x {
				side := labels[2*p.a.clusters.unitOf(i)]
				sides[side][i], sides[1-side][i] = x[i], y[i]
			}
			return s.of(sides[0], sides[1])
		}
	}
	return test.run(t)
}

// sides gives the chosen statistic and the item scores that it reads, and names it in t.
func (r Randomization) sides(t *Test, p pairing) (s statistic, x, y []float64, err error) {
	if s, err = r.twoSampleStatistic(); err != nil {
		return s, nil, nil, err
	}
	if t.Statistic = s.name + " (" + p.sides() + ")"; s.custom {
		t.Statistic = s.name + " of " + p.a.Name() + " and " + p.b.Name()
	}
	return s, p.a.Values(), p.b.Values(), nil
}

// isOneTailed reports whether a two-sided test has a user's statistic without a direction, and says so in t.
// Doubling its smaller tail would make an unusually small distance significant.
func (r Randomization) isOneTailed(t *Test, hasNoDirection func() bool) bool {
	if r.Custom == nil || r.Alternative != TwoSided || !hasNoDirection() {
		return false
	}
	t.Method += "; your statistic has no direction, so p counts the shuffles in which it is at least as far from 0"
	return true
}

func (test *permutation) splitValues(t *Test, p pairing) error {
	s, x, y, err := test.sides(t, p)
	if err != nil {
		return err
	}
	all, unitOf := slices.Concat(x, y), p.unitsApart()
	test.symmetric = test.isOneTailed(t, func() bool { return isDistance(s.of, x, y) })
	test.custom, test.tolerance, test.dataSize = s.custom, 0, magnitude(all)
	test.newStatistic = func() func([]int) float64 {
		var groups [2][]float64
		return func(labels []int) float64 {
			groups[0], groups[1] = groups[0][:0], groups[1][:0]
			for i, unit := range unitOf {
				group := labels[unit]
				groups[group] = append(groups[group], all[i])
			}
			return s.of(groups[0], groups[1])
		}
	}
	return nil
}

// regrouper returns a function that pools each group of units, labelled 0 and 1, and subtracts.
func (p pairing) regrouper() func(labels []int) float64 {
	totals := resample.Grid(2, len(p.a.columns))
	sizesOfA, sizesOfB := p.a.unitSizes(), p.b.unitSizes()
	isClustered := p.a.clusters != nil || p.b.clusters != nil
	return func(labels []int) float64 {
		for c := range p.a.units {
			totals[0][c], totals[1][c] = sumByLabel(labels, p.a.units[c], p.b.units[c])
		}
		first, second := float64(p.a.Len()), float64(p.b.Len())
		if isClustered {
			first, second = sumByLabel(labels, sizesOfA, sizesOfB)
		}
		return p.a.pooling.Pool(totals[0], first) - p.a.pooling.Pool(totals[1], second)
	}
}

// sumByLabel takes a label, 0 or 1, for each of a's values and then for each of b's.
func sumByLabel(labels []int, a, b []float64) (first, second float64) {
	var sums [2]float64
	for i, count := range a {
		sums[labels[i]&1] += count
	}
	for i, count := range b {
		sums[labels[len(a)+i]&1] += count
	}
	return sums[0], sums[1]
}

// Independence tests whether two variables of the same items are unrelated, by
// shuffling y against x. The statistic is Pearson's r unless another is set.
// A two-sided P is twice the smaller tail. Measures are oriented as for [Kendall], except for Custom.
//
//	significance.Randomization{Alternative: significance.Less}.Independence(turnout, spread)
func (r Randomization) Independence(x, y evallib.Scores) (result *Test, _ error) {
	defer func() { result.inherit(x, y) }()
	return r.settled(func(r Randomization) (*Test, error) { return r.independence(x, y) })
}

func (r Randomization) independence(x, y evallib.Scores) (*Test, error) {
	shuffles, err := r.check()
	if err != nil {
		return nil, err
	}
	s, prepare, err := r.correlation()
	if err != nil {
		return nil, err
	}
	if err := refuseClusters("a test of independence", useUnclustered, x, y); err != nil {
		return nil, err
	}
	v, err := pairVariables(x, y, r.CommonItems)
	if err != nil {
		return nil, err
	}
	if r.Strata, err = r.strataOf(v.rows, v.paired); err != nil {
		return nil, err
	}
	if !s.custom {
		v.orient(x, y)
	}
	t := r.newTest("randomization test of independence", v.items, shuffles)
	t.Method += v.orientation
	t.Items, t.Warnings, t.Statistic = len(v.x), v.warnings, s.name+" of "+v.names
	v.x, v.y = prepare(v.x), prepare(v.y)
	test := permutation{Randomization: r, shuffles: shuffles, custom: s.custom, dataSize: max(magnitude(v.x), magnitude(v.y))}
	test.Arrangement.Strata = r.stratify(t, t.Items)
	test.symmetric = r.isOneTailed(t, func() bool { return isStrength(s.of, v.x, v.y) })
	if !s.custom && t.Items > 1 { // the error of a correlation follows the data's size over their spread
		test.tolerance = roundoff * (magnitude(v.x)/deviation(v.x) + magnitude(v.y)/deviation(v.y))
	}
	// Moving x against y tries the same pairings, and an exact test has fewer if x has more ties.
	test.rearrange(s, v.x, v.y, false)
	if other := test; r.Exact && !s.custom {
		if other.rearrange(s, v.y, v.x, true); other.Log2Count() < test.Log2Count() {
			test = other
		}
	}
	return test.run(t)
}

// rearrange labels the items by their values of moving, so that equal values make one arrangement.
func (test *permutation) rearrange(s statistic, fixed, moving []float64, swapped bool) {
	levels := slices.Compact(slices.Sorted(slices.Values(moving)))
	test.Labels = make([]int, len(moving))
	for i, value := range moving {
		test.Labels[i], _ = slices.BinarySearch(levels, value)
	}
	test.newStatistic = func() func([]int) float64 {
		moved := make([]float64, len(moving))
		return func(labels []int) float64 {
			for i, level := range labels {
				moved[i] = levels[level]
			}
			if swapped {
				return s.of(moved, fixed)
			}
			return s.of(fixed, moved)
		}
	}
}

// strataOf checks that Strata label all the items, and keeps the labels of those that are tested.
func (r Randomization) strataOf(rows []int, items int) (strata [][]string, err error) {
	for v, labels := range r.Strata {
		if len(labels) != items {
			return nil, fmt.Errorf("variable %d of Strata has %s, but the test has %s; give one label for each item that was scored",
				v+1, counted(len(labels), "label"), counted(items, "item"))
		}
		strata = append(strata, pick(labels, rows))
	}
	return strata, nil
}

// stratify groups the test's items by their labels in Strata, and says so in its method.
func (r Randomization) stratify(t *Test, units int) [][]int {
	for _, labels := range r.Strata {
		t.Warnings = append(t.Warnings, names.LookAlikes("stratum label", labels)...)
	}
	var strata [][]int
	position := map[string]int{}
	for item := range units {
		var key []byte
		for _, labels := range r.Strata {
			key = strconv.AppendQuote(key, labels[item])
		}
		if _, seen := position[string(key)]; !seen {
			position[string(key)], strata = len(strata), append(strata, nil)
		}
		at := position[string(key)]
		strata[at] = append(strata[at], item)
	}
	if len(r.Strata) > 0 {
		t.Method += fmt.Sprintf("; shuffled within each stratum, of %s", commas(len(strata)))
	}
	return strata
}

// A permutation is a test that rearranges labels.
type permutation struct {
	Randomization
	resample.Arrangement
	shuffles int
	items    int // that the statistic reads, if they are more than the labels

	newStatistic func() func(labels []int) float64 // each has its own working space
	custom       bool                              // it calls a user's function
	symmetric    bool                              // a two-sided test counts the statistic's distance from 0

	tolerance float64 // 0 if it must be estimated, from dataSize and some shuffles
	dataSize  float64
}

func (test permutation) run(t *Test) (*Test, error) {
	cost := 8 * max(len(test.Labels), test.items)
	if test.custom {
		cost *= interpretedCost
	}
	t.drawCost = cost / 2
	job := resample.Job{Label: "Shuffling", Steps: test.shuffles, Batch: resample.BatchSize(cost), Serial: test.custom || test.Exact}
	log2 := test.Log2Count()
	if test.Exact {
		if err := checkArrangements(log2); err != nil {
			return nil, err
		}
		job.Label, job.Steps = "Trying every arrangement", int(math.Round(math.Exp2(log2)))
	}
	if t.Observed = test.newStatistic()(test.Labels); isUndefined(t.Observed) {
		return nil, errors.New(t.Statistic + " is undefined on the real data, as it is when a variable has one value throughout")
	}
	if log2 == 0 && len(test.Randomization.Strata) > 0 {
		t.Warnings = append(t.Warnings, "no stratum has anything to shuffle, so p is 1 whatever the data")
	}
	if test.tolerance == 0 {
		if err := test.estimateTolerance(t.Observed, job); err != nil {
			return nil, err
		}
	}
	t.Observed = settle(t.Observed, test.tolerance)
	tallies, next := t.tallies(test.tolerance, test.symmetric), test.Enumerator()
	err := job.RunWith(func() func(resample.Batch) error {
		statistic, labels := test.newStatistic(), make([]int, len(test.Labels))
		return func(batch resample.Batch) error {
			values := make([]float64, batch.Len())
			for i := range values {
				if test.Exact {
					labels = next()
				} else {
					test.Shuffled(test.Seed, batch.From+i, labels)
				}
				values[i] = statistic(labels)
			}
			tallies.Add(batch.Lane, values, nil, 1)
			return nil
		}
	})
	if err != nil {
		return nil, err
	}
	t.count(tallies, test.symmetric)
	return t, nil
}

const pilotDraws = 32

func (test *permutation) estimateTolerance(observed float64, job resample.Job) error {
	pilot := make([]float64, pilotDraws)
	job.Steps = len(pilot)
	err := job.RunWith(func() func(resample.Batch) error {
		statistic, labels := test.newStatistic(), make([]int, len(test.Labels))
		return func(batch resample.Batch) error {
			for i := batch.From; i < batch.To; i++ {
				test.Shuffled(0, i, labels)
				pilot[i] = statistic(labels)
			}
			return nil
		}
	})
	test.tolerance = statisticTolerance(observed, pilot, test.dataSize)
	return err
}
