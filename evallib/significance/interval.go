package significance

import (
	"fmt"
	"math"
	"slices"

	"evalnb/evallib"
	"evalnb/evallib/internal/names"
	"evalnb/evallib/internal/numeric"
	"evalnb/evallib/internal/view"
)

// An Interval is a value with the range in which the true one plausibly lies, taking
// the items as a random sample. Two systems' intervals can overlap although they differ
// significantly: look at the interval of their difference.
type Interval struct {
	Name             string // what Value is: "bm25 map"
	Value, Low, High float64
	Confidence       float64 // 0.95 for a 95% interval

	Method   string // for a caption
	Warnings []string

	Diagnostics []evallib.Diagnostic // what the results said of these systems, as data

	plainMethod string // without what the results add to it
}

func (i *Interval) headline() string {
	return fmt.Sprintf("%s = %v, %s interval %v to %v", i.Name, number(i.Value), percent(i.Confidence), number(i.Low), number(i.High))
}

func (i *Interval) page() *view.Page {
	return view.Summary(i.headline(), []string{i.Method + "."}, i.Warnings)
}

// String gives the value, its interval, the method and any warnings.
func (i *Interval) String() string { return i.page().String() }

// MIMEBundle shows the interval in a notebook.
func (i *Interval) MIMEBundle() (map[string][]byte, error) { return i.page().MIMEBundle() }

// ConfidenceInterval gives a system's value with a 95% interval by the method that fits:
// exact binomial for a proportion of items that are right or wrong, t for any other
// mean or sum, and else the percentile bootstrap with seed 0. See also [Bootstrap.ConfidenceInterval].
// For Clustered results a mean gets t with a cluster-robust standard error, and the bootstrap draws clusters.
func ConfidenceInterval(s evallib.Scores) (*Interval, error) {
	return Classical{}.ConfidenceInterval(s)
}

// DifferenceInterval gives a's value minus b's on the same items, with a 95% interval:
// paired t for a mean or sum, and else the percentile bootstrap with seed 0. For items that are
// right (1) or wrong (0), of which fewer than 20 differ, it is Bonett and Price's interval.
func DifferenceInterval(a, b evallib.Scores) (*Interval, error) {
	return Classical{}.DifferenceInterval(a, b)
}

// BinomialInterval is the exact (Clopper-Pearson) 95% interval of a proportion.
// 8 successes in 10 trials give 0.444 to 0.975.
func BinomialInterval(successes, trials int) (*Interval, error) {
	return Classical{}.BinomialInterval(successes, trials)
}

// BinomialInterval is the function [BinomialInterval] with these settings.
func (c Classical) BinomialInterval(successes, trials int) (*Interval, error) {
	if err := c.check(); err != nil {
		return nil, err
	}
	if err := checkCounts(successes, trials); err != nil {
		return nil, err
	}
	if trials == 0 || successes > trials {
		return nil, fmt.Errorf("%d successes in %d trials is no proportion; give the successes first", successes, trials)
	}
	i := &Interval{Name: fmt.Sprintf("%d/%d", successes, trials), Value: float64(successes) / float64(trials), Confidence: c.Confidence}
	i.Low, i.High = numeric.BinomialInterval(successes, trials, c.Confidence)
	i.Method = fmt.Sprintf("%s exact binomial (Clopper-Pearson) interval", percent(c.Confidence))
	return i, nil
}

// ConfidenceInterval is the function [ConfidenceInterval] with these settings.
func (c Classical) ConfidenceInterval(s evallib.Scores) (result *Interval, _ error) {
	defer func() { result.inherit(s) }()
	if err := c.check(); err != nil {
		return nil, err
	}
	x, err := single(s)
	if err != nil {
		return nil, err
	}
	if !x.isLinear() {
		return Bootstrap{Confidence: c.Confidence}.confidenceInterval(s)
	}
	if x.isRightOrWrong() {
		i, err := c.BinomialInterval(int(x.totals[0]), x.Len())
		if err == nil {
			i.Name, i.Method = s.Name(), i.Method+" over "+x.items()
		}
		return i, err
	}
	if err := x.checkSeveral(); err != nil {
		return nil, err
	}
	i := x.tInterval(x.mean(), c.Confidence)
	if i.Name, i.Value = s.Name(), x.value(); s.Measure().Unit == evallib.Proportion && i.Value >= 0 && i.Value <= 1 {
		i.Low, i.High = max(i.Low, 0), min(i.High, 1)
	}
	return i, nil
}

// DifferenceInterval is the function [DifferenceInterval] with these settings.
func (c Classical) DifferenceInterval(a, b evallib.Scores) (result *Interval, _ error) {
	defer func() { result.inherit(a, b) }()
	if err := c.check(); err != nil {
		return nil, err
	}
	p, err := pair(a, b, c.CommonItems)
	if err != nil {
		return nil, err
	}
	if !p.a.isLinear() {
		return Bootstrap{Confidence: c.Confidence, CommonItems: c.CommonItems}.differenceInterval(a, b)
	}
	if err := p.a.checkSeveral(); err != nil {
		return nil, err
	}
	i := p.tInterval(p.meanDifference(), c.Confidence)
	low, high, areFew := fewDiscordantInterval(p.a.columns[0], p.b.columns[0], c.Confidence)
	if areFew && p.a.mayBeProportion() {
		i.Low, i.High, i.Warnings = low, high, nil
		i.Method = fmt.Sprintf("%s Bonett-Price interval for paired proportions over %s", percent(c.Confidence), p.a.items())
	} else {
		i.Warnings = append(i.Warnings, p.fewDiffer()...)
	}
	i.Warnings = slices.Concat(p.warnings, i.Warnings, p.againstMcNemar(i))
	return i, nil
}

func (s *sample) checkSeveral() error {
	if s.unitCount() < 2 {
		return fmt.Errorf("%s has one %s; it takes 2 %s or more to see how they vary", s.Name(), s.unitName(), names.Plural(s.unitName()))
	}
	return nil
}

func (s *sample) isRightOrWrong() bool {
	return isBinary(s.columns[0]) && s.mayBeProportion() && s.Measure().Unit == evallib.Proportion
}

// An estimate is a mean with its standard error.
type estimate struct{ value, standardError, degrees float64 }

func estimateMean(values []float64, noise float64) estimate {
	n := float64(len(values))
	return estimate{settle(mean(values), noise), settle(deviation(values), noise) / math.Sqrt(n), n - 1}
}

func (s *sample) mean() estimate { return s.estimate(s.columns[0], s.itemTolerance()) }

func (p pairing) meanDifference() estimate {
	return p.a.estimate(subtract(p.a.columns[0], p.b.columns[0]), p.itemTolerance())
}

// itemTolerance is the rounding error that an item's score may carry.
func (s *sample) itemTolerance() float64 { return roundoff * magnitude(s.columns[0]) }

func (p pairing) itemTolerance() float64 { return p.a.itemTolerance() + p.b.itemTolerance() }

func (s *sample) tInterval(e estimate, confidence float64) *Interval {
	margin, scale := e.standardError*numeric.StudentCritical(e.degrees, confidence), 1.0
	if s.pooling.IsSum() {
		scale = float64(s.Len())
	}
	i := &Interval{Value: scale * e.value, Low: scale * (e.value - margin), High: scale * (e.value + margin), Confidence: confidence}
	i.Method = fmt.Sprintf("%s %st interval over %s%s", percent(confidence), s.robust(), s.items(), s.logs())
	i.Warnings = s.fewClustersForT()
	if margin == 0 {
		i.Warnings = append(i.Warnings, "the items don't vary, so the interval has no width; that doesn't make the value certain")
	}
	return i
}

func (p pairing) tInterval(e estimate, confidence float64) *Interval {
	i := p.a.tInterval(e, confidence)
	if i.Name = p.label(); p.a.pooling.IsGeometricMean() {
		i.Name = "difference in log " + p.a.quantity() + " (" + p.sides() + ")"
	}
	return i
}
