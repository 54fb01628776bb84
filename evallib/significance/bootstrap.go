package significance

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat/distuv"

	"evalnb/evallib"
	"evalnb/internal/limit"
)

// Bootstrap draws samples of the items with replacement, as many as there are, and
// computes the statistic of each: a replicate. The zero value gives 95% percentile
// intervals of the pooled value from 9,999 replicates.
//
// With few items its intervals are too narrow and its tests reject too often: at the
// 5% level, about 10% of true null hypotheses with 10 items. It warns below 50.
// Of Clustered results it draws whole clusters, and it is their number that counts.
type Bootstrap struct {
	Replicates int
	Seed       uint64

	Confidence  float64      // of intervals; 0 means 0.95
	Kind        IntervalKind // of intervals
	Alternative Alternative  // of tests
	CommonItems bool         // pair only the items that both sides scored, with a warning

	// Statistic may be Median, and Custom gives your own function of the item scores.
	// Set one at most; without either, the statistic is the measure's pooled value.
	Statistic Statistic
	Custom    func(values []float64) float64
}

// An IntervalKind is a way to turn replicates into an interval.
type IntervalKind int

const (
	// Percentile takes the replicates' quantiles: 2.5% and 97.5% for 95%.
	Percentile IntervalKind = iota
	// BCa moves those quantiles to correct for bias and skew.
	BCa
	// Basic mirrors the percentile interval around the estimate.
	Basic
)

func (k IntervalKind) name() string { return [...]string{"percentile", "BCa", "basic"}[k] }

func (b *Bootstrap) check() error {
	most := limit.Limit{Variable: "EVALNB_MAX_REPLICATES", Default: 100_000_000} // each is kept, to be sorted
	switch {
	case b.Kind < Percentile || b.Kind > Basic:
		return fmt.Errorf("unknown Kind %d: use significance.Percentile, BCa or Basic", b.Kind)
	case b.Replicates == 1:
		return errors.New("one replicate can't vary; give a number of Replicates such as 9999, or leave it out")
	case int64(b.Replicates) > most.Value():
		return fmt.Errorf("%s Replicates are more than %v", commas(b.Replicates), most)
	}
	var badCount, badConfidence error
	b.Replicates, badCount = draws("Replicates", b.Replicates)
	b.Confidence, badConfidence = proportion("Confidence", b.Confidence, 0.95)
	return cmp.Or(badCount, badConfidence, b.Alternative.check(), checkOneSample(b.Statistic, b.Custom))
}

// ConfidenceInterval gives a system's value with its bootstrap interval.
func (b Bootstrap) ConfidenceInterval(s evallib.Scores) (result *Interval, _ error) {
	defer func() { result.inherit(s) }()
	return b.confidenceInterval(s)
}

func (b Bootstrap) confidenceInterval(s evallib.Scores) (*Interval, error) {
	r, err := b.resampleOne(s)
	if err != nil {
		return nil, err
	}
	return r.interval()
}

// DifferenceInterval gives x's value minus y's with its bootstrap interval.
// Both are computed on the same sample of items each time.
func (b Bootstrap) DifferenceInterval(x, y evallib.Scores) (result *Interval, _ error) {
	defer func() { result.inherit(x, y) }()
	return b.differenceInterval(x, y)
}

func (b Bootstrap) differenceInterval(x, y evallib.Scores) (*Interval, error) {
	r, err := b.resamplePair(x, y)
	if err != nil {
		return nil, err
	}
	return r.interval()
}

// Shift tests whether x and y differ on the same items. It takes Observed from each
// replicate of x − y, and counts those that are then at least as extreme as Observed.
// To test one system against a fixed value, let y have that value for every item.
// [Randomization.Paired] is the safer test.
func (b Bootstrap) Shift(x, y evallib.Scores) (result *Test, _ error) {
	defer func() { result.inherit(x, y) }()
	return untilSettled("Replicates", b.Replicates, func(replicates int) (*Test, error) {
		b.Replicates = replicates
		return b.shift(x, y)
	})
}

func (b Bootstrap) shift(x, y evallib.Scores) (*Test, error) {
	r, err := b.resamplePair(x, y)
	if err != nil {
		return nil, err
	}
	t := r.newTest("bootstrap shift test")
	t.drawCost = r.drawCost
	if !math.IsNaN(t.P) {
		// The replicates' own mean carries sampling error, which would break their ties with Observed.
		for i := range r.replicates {
			r.replicates[i] -= r.observed
		}
		tallies := t.tallies(r.tolerance, true)
		tallies.Add(0, r.replicates, nil, 1)
		t.count(tallies, true)
	}
	return t, nil
}

// Normal is like [Bootstrap.Shift], but takes Observed, divided by the replicates'
// standard deviation, to be standard normal.
func (b Bootstrap) Normal(x, y evallib.Scores) (result *Test, _ error) {
	defer func() { result.inherit(x, y) }()
	r, err := b.resamplePair(x, y)
	if err != nil {
		return nil, err
	}
	t := r.newTest("bootstrap normal test")
	if !math.IsNaN(t.P) {
		t.P = 1
		if !r.isFlat() {
			t.P = Classical{Alternative: b.Alternative}.normalP(t.Observed, deviation(r.replicates), 0)
		}
	}
	return t, nil
}

// fewToDraw words the number of units if they are too few for the bootstrap. Otherwise it gives "".
func (s *sample) fewToDraw() string {
	const few = 50
	if s.clusters == nil && s.Len() < few {
		return s.items()
	}
	return s.clusters.few(few)
}

func (s *sample) narrowBootstrap() []string {
	if few := s.fewToDraw(); few != "" {
		return []string{"with only " + few + " a bootstrap interval tends to be too narrow"}
	}
	return nil
}

func (r *resampling) how() string {
	return fmt.Sprintf("%s, seed %d", counted(r.Replicates, "replicate"), r.Seed)
}

func (r *resampling) isFlat() bool {
	return r.replicates[len(r.replicates)-1]-r.replicates[0] <= r.tolerance
}

func (r *resampling) newTest(name string) *Test {
	first := r.samples[0]
	t := &Test{Name: name, Statistic: r.name, Observed: r.observed, Alternative: r.Alternative, Items: first.Len(),
		Method: method(name, r.Alternative, first.items(), r.how()), settings: r.how(), drawName: "replicate", Warnings: r.warnings}
	if few := first.fewToDraw(); few != "" {
		t.Warnings = append(t.Warnings, fmt.Sprintf("with only %s a bootstrap test rejects too often (at the 5%% level, about 10%% of the time with 10); prefer Randomization", few))
	}
	if r.isFlat() && r.observed != 0 {
		t.P = math.NaN()
		t.Warnings = append(t.Warnings, "p is undefined: all replicates are equal, so they say nothing about chance")
	}
	return t
}

func (r *resampling) interval() (*Interval, error) {
	first := r.samples[0]
	i := &Interval{Name: r.name, Value: r.observed, Confidence: r.Confidence, Warnings: r.warnings}
	kind, low, high := r.Kind, (1-r.Confidence)/2, (1+r.Confidence)/2
	if kind == BCa {
		jackknife, err := r.jackknife()
		if err != nil {
			return nil, err
		}
		if adjust, why := r.biasCorrection(jackknife); why == "" {
			low, high = adjust(low), adjust(high)
		} else {
			kind = Percentile
			i.Warnings = append(i.Warnings, "the BCa interval is undefined, because "+why+"; this is the percentile interval")
		}
	}
	if i.Low, i.High = quantile(r.replicates, low), quantile(r.replicates, high); kind == Basic {
		i.Low, i.High = 2*i.Value-i.High, 2*i.Value-i.Low
	}
	i.Method = fmt.Sprintf("%s %v bootstrap interval over %s; %s", percent(r.Confidence), kind.name(), first.items(), r.how())
	i.Warnings = append(i.Warnings, first.narrowBootstrap()...)
	if i.High-i.Low <= r.tolerance {
		i.Warnings = append(i.Warnings, "the replicates hardly vary, so the interval has no width; that doesn't make the value certain")
	} else if min(low, 1-high)*float64(len(r.replicates)+1) < 0.999 {
		i.Warnings = append(i.Warnings, "an end of the interval lies beyond the most extreme replicate; raise Replicates")
	}
	return i, nil
}

// biasCorrection gives BCa's map from a quantile to the one to use, or why there is none.
func (r *resampling) biasCorrection(jackknife []float64) (adjust func(float64) float64, why string) {
	below, _ := slices.BinarySearch(r.replicates, r.observed-r.tolerance)
	notAbove, _ := slices.BinarySearch(r.replicates, math.Nextafter(r.observed+r.tolerance, math.Inf(1)))
	normal := distuv.UnitNormal
	bias := normal.Quantile(float64(below+notAbove) / float64(2*len(r.replicates)))
	centre := mean(jackknife)
	var squares, cubes float64
	for _, v := range jackknife {
		d := centre - v
		squares, cubes = squares+d*d, cubes+d*d*d
	}
	acceleration := cubes / (6 * math.Pow(squares, 1.5))
	reach := normal.Quantile((1 + r.Confidence) / 2)
	switch {
	case slices.Max(jackknife)-slices.Min(jackknife) <= r.tolerance:
		return nil, "leaving out any one item gives the same value"
	case math.IsNaN(acceleration):
		return nil, "leaving out an item makes the statistic undefined"
	case math.IsInf(bias, 0):
		return nil, "all replicates lie on one side of the estimate"
	case max(acceleration*(bias+reach), acceleration*(bias-reach)) >= 1:
		return nil, "the data are too skewed for it"
	}
	return func(share float64) float64 {
		z := bias + normal.Quantile(share)
		return normal.CDF(bias + z/(1-acceleration*z))
	}, ""
}
