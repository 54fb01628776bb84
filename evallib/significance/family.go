package significance

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"sort"

	"evalnb/evallib"
	"evalnb/evallib/internal/names"
	"evalnb/evallib/internal/numeric"
	"evalnb/evallib/significance/internal/resample"
	"evalnb/evallib/significance/internal/signflip"
)

// A family is the tests of one measure. It keeps only a few numbers for each pair,
// of which there may be half a million, and works out the rest when asked.
type family struct {
	measure evallib.Measure
	systems []string // best first
	pairs   pairList
	level   float64
	part    int    // the slice, if the results were sliced
	where   string // begins a warning about that slice

	// These are by system.
	samples            []*sample
	values, tolerances []float64
	itemValues         [][]float64
	replicates         [][]float64 // of the bootstrap; nil where t gives the intervals

	p, adjusted []float64 // by pair
	tallies     []tally   // by pair; nil if no p was sampled
	leanings    []float64 // by pair, as in a Test; nil unless the user chose the test
	critical    float64   // t's

	// These are for the caption.
	items, test, intervals string
	isLinearised           bool // a sum over the items was tested in the measure's place
	shuffledMisfits        int  // the pairs that were shuffled since a computed p was a poor guide
	mostShuffles           int  // for a verdict in doubt; 0 if there was none

	warnings []string
}

// A pairList numbers the pairs that are tested: all, row by row, or those with a baseline.
type pairList struct {
	systems  int
	baseline int // -1 if there is none
}

func (l pairList) len() int {
	if l.baseline >= 0 {
		return l.systems - 1
	}
	return l.rowStart(l.systems)
}

func (l pairList) rowStart(a int) int { return a * (2*l.systems - a - 1) / 2 }

func (l pairList) at(k int) (a, b int) {
	if l.baseline < 0 {
		a = sort.Search(l.systems, func(a int) bool { return l.rowStart(a+1) > k })
		return a, a + 1 + k - l.rowStart(a)
	}
	if k >= l.baseline {
		k++
	}
	return k, l.baseline
}

// index is the inverse of at, or -1 if a is not tested against b in this order.
func (l pairList) index(a, b int) int {
	switch {
	case l.baseline < 0 && a < b:
		return l.rowStart(a) + b - a - 1
	case b != l.baseline || a == b:
		return -1
	case a > b:
		return a - 1
	}
	return a
}

func (c Comparer) newFamily(results *evallib.Results, measure string) (*family, error) {
	var scores []evallib.Scores
	f := &family{measure: results.Scores(results.Systems()[0], measure).Measure(), level: c.Level}
	switch {
	case f.measure.Descriptive:
		return nil, untestable{fmt.Errorf("%s describes the data and doesn't rank systems, so it has no test", measure)}
	case !hasRule(f.measure.Pooling):
		return nil, untestable{fmt.Errorf("%s is not pooled from its items, so they can't be shuffled", measure)}
	case c.Correction == Tukey && !f.measure.Pooling.CanPool():
		return nil, untestable{fmt.Errorf("%s is not pooled from totals, which the Tukey test needs; use another Correction", measure)}
	}
	for _, system := range results.Systems() {
		switch s := results.Scores(system, measure); {
		case !isUndefined(s.Value()):
			scores = append(scores, s)
		case system == c.Baseline:
			return nil, untestable{fmt.Errorf("%s is undefined for the baseline, so it has no test", measure)}
		default:
			f.warnings = append(f.warnings, s.Name()+" is undefined, so it is compared with no other")
		}
	}
	if len(scores) < 2 {
		return nil, untestable{fmt.Errorf("%s is defined for fewer than 2 systems, so it has no test", measure)}
	}
	scores, loss, err := align(c.CommonItems, scores...)
	if err != nil {
		return nil, err
	}
	for _, s := range scores {
		x, err := newSample(s)
		if err == nil {
			err = x.checkDefined()
		}
		if err != nil {
			return nil, err
		}
		f.samples = append(f.samples, x)
	}
	slices.SortStableFunc(f.samples, func(a, b *sample) int {
		if f.measure.LowerIsBetter {
			a, b = b, a
		}
		return cmp.Compare(b.value(), a.value())
	})
	for _, s := range f.samples {
		f.systems, f.values = append(f.systems, s.System()), append(f.values, s.value())
		f.tolerances, f.itemValues = append(f.tolerances, s.tolerance()), append(f.itemValues, s.Values())
	}
	f.items, f.warnings = f.samples[0].items(), append(f.warnings, loss...)
	f.pairs = pairList{len(f.systems), slices.Index(f.systems, c.Baseline)}
	return f, nil
}

func (f *family) length() int { return len(f.itemValues[0]) }

func (f *family) tolerance(a, b int) float64 { return f.tolerances[a] + f.tolerances[b] }

func (f *family) difference(a, b int) float64 {
	return settle(f.values[a]-f.values[b], f.tolerance(a, b))
}

// isSignificant has a margin that keeps 3 × (1/60) from missing 0.05.
func (f *family) isSignificant(k int) bool { return f.adjusted[k] <= f.level*(1+roundoff) }

// isContrary reports whether pair k's test found a difference the other way than that of the values,
// as when a system wins most items narrowly and loses a few by far.
func (f *family) isContrary(k int) bool {
	return f.leanings != nil && f.isSignificant(k) && f.leanings[k]*f.difference(f.pairs.at(k)) < 0
}

func (f *family) warnOfContraryPairs() {
	var contrary []string
	for k := range f.leanings {
		if f.isContrary(k) {
			contrary = append(contrary, f.pairName(k))
		}
	}
	if contrary != nil {
		f.warn(fmt.Sprintf("%s: for %s, the test favours the system whose value is worse, so it doesn't show that the other is better",
			f.measure.Name, names.List(contrary, 3)))
	}
}

func (f *family) warn(warnings ...string) { f.warnings = joinWarnings(f.warnings, warnings) }

func (f *family) pairName(k int) string {
	a, b := f.pairs.at(k)
	return f.systems[a] + " − " + f.systems[b]
}

// verdict is the part of a Pair that takes no work.
func (f *family) verdict(k int) Pair {
	a, b := f.pairs.at(k)
	p := Pair{A: f.systems[a], B: f.systems[b], Difference: f.difference(a, b)}
	p.P, p.AdjustedP, p.Significant = f.p[k], f.adjusted[k], f.isSignificant(k)
	p.AtFloor = p.P == signflip.LeastP || (f.tallies != nil && f.tallies[k].isAtFloor())
	return p
}

// prepareIntervals does the work that all pairs' intervals share.
func (f *family) prepareIntervals(seed uint64) (err error) {
	const replicates = 1999
	switch first, confidence := f.samples[0], 1-f.level; {
	case first.unitCount() < 2:
		f.intervals = "One " + first.unitName() + " gives no interval"
	case first.isLinear():
		f.intervals = percent(confidence) + " " + first.robust() + "paired t intervals, not corrected"
		if first.mayBeProportion() && slices.ContainsFunc(f.itemValues, isBinary) {
			f.intervals += fmt.Sprintf("; Bonett-Price intervals where under %d items are right for only one system", fewDiscordant)
		}
		f.critical = numeric.StudentCritical(float64(first.unitCount()-1), confidence)
		if few := first.clusters.few(fewForRobustT); few != "" {
			f.warn("with only " + few + " the intervals tend to be too narrow")
		}
	default:
		f.intervals = fmt.Sprintf("%s percentile bootstrap intervals (%s replicates, seed %d), not corrected", percent(confidence), commas(replicates), seed)
		f.replicates, err = f.bootstrap(seed, replicates)
		if first.clusters != nil {
			f.warn(first.narrowBootstrap()...)
		}
	}
	return err
}

// bootstrap gives each system's value on the same samples of the items.
func (f *family) bootstrap(seed uint64, replicates int) ([][]float64, error) {
	first, pooled := f.samples[0], resample.Grid(len(f.samples), replicates)
	newJob := func(cost int) resample.Job {
		return resample.Job{Label: "Resampling", Steps: replicates, Batch: resample.BatchSize(cost), Serial: first.pooling.IsCustom()}
	}
	if first.isOnRows() {
		values := weighed(f.samples)
		return pooled, first.drawRows(newJob(4*len(values)*first.rowCost()), seed, func(i int, weights []float64) {
			for s, valueOf := range values {
				pooled[s][i] = valueOf(weights)
			}
		})
	}
	var columns [][]float64
	for _, s := range f.samples {
		columns = append(columns, s.units...)
	}
	width := len(first.columns)
	return pooled, first.drawTotals(columns, newJob, seed, func(i int, totals []float64, items float64) {
		for s := range pooled {
			pooled[s][i] = first.pooling.Pool(totals[s*width:][:width], items)
		}
	})
}

// describe gives the pairs numbered from up to to. An interrupt panics, as in any look-up.
func (f *family) describe(from, to int) []Pair {
	pairs, cost := make([]Pair, to-from), 8*f.length()
	if f.replicates != nil {
		cost += 16 * len(f.replicates[0])
	}
	job := resample.Job{Label: "Intervals of " + f.measure.Name, Steps: len(pairs), Batch: resample.BatchSize(cost),
		Serial: f.measure.Pooling.IsCustom()}
	err := job.Run(func(batch resample.Batch) error {
		var scratch []float64
		for i := batch.From; i < batch.To; i++ {
			k, p := from+i, &pairs[i]
			a, b := f.pairs.at(k)
			*p = f.verdict(k)
			p.Low, p.High = f.interval(a, b, &scratch)
			s := countSigns(f.itemValues[a], f.itemValues[b], pairing{a: f.samples[a], b: f.samples[b]}.byErrors())
			p.Wins, p.Ties, p.Losses = s.greater, s.ties, s.less
			if f.measure.LowerIsBetter {
				p.Wins, p.Losses = p.Losses, p.Wins
			}
		}
		return nil
	})
	if err != nil {
		panic(err)
	}
	return pairs
}

func (f *family) interval(a, b int, scratch *[]float64) (low, high float64) {
	switch first := f.samples[0]; {
	case first.unitCount() < 2:
	case f.replicates == nil:
		x, y := f.itemValues[a], f.itemValues[b]
		if low, high, ok := fewDiscordantInterval(x, y, 1-f.level); ok && first.mayBeProportion() {
			return low, high
		}
		*scratch = subtractInto(*scratch, x, y)
		e, n := first.estimate(*scratch, roundoff*(magnitude(x)+magnitude(y))), 1.0
		if f.measure.Pooling.IsSum() {
			n = float64(f.length())
		}
		return n * (e.value - f.critical*e.standardError), n * (e.value + f.critical*e.standardError)
	default:
		*scratch = slices.DeleteFunc(subtractInto(*scratch, f.replicates[a], f.replicates[b]), isUndefined)
		if len(*scratch) > 0 {
			return selectQuantile(*scratch, f.level/2), selectQuantile(*scratch, 1-f.level/2)
		}
	}
	return math.NaN(), math.NaN()
}
