package significance

import (
	"cmp"
	"errors"
	"math"
	"slices"

	"evalnb/evallib/significance/internal/rank"
)

// A Statistic is a built-in number to test. The zero Statistic is each test's usual one.
type Statistic string

// The built-in statistics.
const (
	// Median is the median of the item scores, or the difference of two medians.
	Median Statistic = "median"

	// These are for [Randomization.Independence].
	PearsonR    Statistic = "Pearson's r"
	SpearmanRho Statistic = "Spearman's ρ"
	KendallTau  Statistic = "Kendall's τ-b"

	// AbsoluteDeviation is Σ|O−E| over a table's cells, for [Randomization.Contingency].
	AbsoluteDeviation Statistic = "absolute deviation"
)

const chiSquared Statistic = "χ²"

func (s Statistic) misfit(test, fitting string) error {
	return errors.New("the Statistic \"" + string(s) + "\" doesn't fit " + test + "; use " + fitting + " or none")
}

// A statistic is a function of two samples, with what a test must know of it.
type statistic struct {
	name   string
	of     func(x, y []float64) float64
	custom bool
}

// customStatistic hands the user's function copies, since it may well sort them.
func customStatistic(of func(x, y []float64) float64) statistic {
	return statistic{"your statistic", func(x, y []float64) float64 { return of(slices.Clone(x), slices.Clone(y)) }, true}
}

// twoSampleStatistic is the statistic of a paired or unpaired test that has one set. It may reorder its arguments.
func (r Randomization) twoSampleStatistic() (statistic, error) {
	switch {
	case r.Custom != nil:
		return customStatistic(r.Custom), nil
	case r.Statistic != Median:
		return statistic{}, r.Statistic.misfit("a test of a difference", "Median")
	}
	return statistic{name: "difference in median", of: func(x, y []float64) float64 { return selectQuantile(x, 0.5) - selectQuantile(y, 0.5) }}, nil
}

// correlation is the statistic of a test of independence, and how it reads each variable.
func (r Randomization) correlation() (s statistic, prepare func([]float64) []float64, err error) {
	s.name = string(cmp.Or(r.Statistic, PearsonR))
	switch {
	case r.Custom != nil:
		return customStatistic(r.Custom), slices.Clone, nil
	case r.Statistic == "" || r.Statistic == PearsonR:
		s.of, prepare = pearson, slices.Clone
	case r.Statistic == SpearmanRho:
		s.of, prepare = pearson, ranks
	case r.Statistic == KendallTau:
		s.of, prepare = rank.TauB, ranks
	default:
		err = r.Statistic.misfit("a test of independence", "PearsonR, SpearmanRho, KendallTau")
	}
	return s, prepare, err
}

func ranks(values []float64) []float64 { return rank.Mid(values, roundoff, 0) }

func mean(values []float64) float64 {
	sum := 0.0
	for _, v := range values {
		sum += v
	}
	return sum / float64(len(values))
}

// deviation is the standard deviation of a sample, which divides by n−1.
// It measures from the first value, so that equal values have none, however many they are.
func deviation(values []float64) float64 {
	var centre, squares float64
	for _, v := range values {
		centre += v - values[0]
	}
	centre /= float64(len(values))
	for _, v := range values {
		d := v - values[0] - centre
		squares += d * d
	}
	return math.Sqrt(squares / float64(len(values)-1))
}

// pearson is NaN if a variable is constant, but for rounding error.
func pearson(x, y []float64) float64 {
	meanX, meanY := mean(x), mean(y)
	var xx, yy, xy float64
	for i := range x {
		dx, dy := x[i]-meanX, y[i]-meanY
		xx, yy, xy = xx+dx*dx, yy+dy*dy, xy+dx*dy
	}
	if isConstant(x) || isConstant(y) {
		return math.NaN()
	}
	if xx == yy {
		return min(1, max(-1, xy/xx)) // no root, so that equal rankings give exactly 1
	}
	return min(1, max(-1, xy/math.Sqrt(xx)/math.Sqrt(yy)))
}

func isConstant(values []float64) bool {
	return !slices.ContainsFunc(values, func(v float64) bool { return math.Abs(v-values[0]) > roundoff*math.Abs(values[0]) })
}

func checkOneSample(s Statistic, custom func([]float64) float64) error {
	switch {
	case s != "" && custom != nil:
		return errors.New("set either Statistic or Custom, not both")
	case s != "" && s != Median:
		return s.misfit("one sample", "Median")
	}
	return nil
}

// oneSampleStatistic gives the function of item scores that is set, or nil for the pooled value.
func oneSampleStatistic(s Statistic, custom func([]float64) float64) (name string, of func([]float64) float64) {
	if s == Median {
		return string(s), median
	}
	return "your statistic", custom
}

func pick[T any, Index int | int32](values []T, items []Index) []T {
	picked := make([]T, len(items))
	for i, item := range items {
		picked[i] = values[item]
	}
	return picked
}

// upTo lists the numbers from 0 to n−1.
func upTo(n int) []int {
	all := make([]int, n)
	for i := range all {
		all[i] = i
	}
	return all
}
