package significance

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"evalnb/evallib"
	"evalnb/evallib/internal/names"
	"evalnb/evallib/significance/internal/rank"
)

// Classical holds the settings of the tests and intervals that come from a formula.
// The zero value is two-sided, with 95% intervals.
//
//	significance.Classical{Alternative: significance.Greater}.Wilcoxon(a, b)
type Classical struct {
	Alternative Alternative
	Confidence  float64 // of intervals, which are always two-sided; 0 means 0.95
	CommonItems bool    // pair only the items that both sides scored, with a warning

	// Approximation replaces the exact p of Wilcoxon, Sign, McNemar, Kendall and Spearman.
	Approximation Approximation

	// Pratt makes Wilcoxon rank the zero differences too, before it drops them.
	Pratt bool

	// Untuned makes PredictionPowered give the judge its full weight.
	Untuned bool
}

// An Approximation replaces an exact p-value, to reproduce what other tools print.
// The zero Approximation is none.
type Approximation int

// For McNemar's test these are the χ² test without and with Edwards's correction.
// For Spearman's ρ either gives the t approximation.
const (
	Normal Approximation = iota + 1
	NormalWithContinuity
)

func (a Approximation) describe() (how string, continuity float64) {
	switch a {
	case Normal:
		return "normal approximation", 0
	case NormalWithContinuity:
		return "normal approximation with continuity correction", 0.5
	}
	return "exact", 0
}

func (c *Classical) check() (err error) {
	if c.Approximation < 0 || c.Approximation > NormalWithContinuity {
		return fmt.Errorf("unknown Approximation %d: use significance.Normal or NormalWithContinuity", c.Approximation)
	}
	c.Confidence, err = proportion("Confidence", c.Confidence, 0.95)
	return cmp.Or(err, c.Alternative.check())
}

func (c Classical) newTest(name, items, how string) *Test {
	return &Test{Name: name, Alternative: c.Alternative, Method: method(name, c.Alternative, items, how)}
}

// PairedT is Student's t test of the items' differences a − b. Observed is
// t = mean / (standard deviation / √n), and Interval holds the mean difference.
// The measure must be a mean or a sum; a geometric mean is tested on its logs.
func PairedT(a, b evallib.Scores) (*Test, error) { return Classical{}.PairedT(a, b) }

// WelchT is the t test of two independent samples whose variances may differ.
// Observed is t = (mean a − mean b) / √(var a / n + var b / m).
func WelchT(a, b evallib.Scores) (*Test, error) { return Classical{}.WelchT(a, b) }

// Wilcoxon is the signed-rank test. It drops the items that tie, ranks the others by
// |a − b|, and sums the ranks where a is greater: that is Observed. P is exact, with
// tied ranks too, for up to 500 such items. The measure must be as for [PairedT].
func Wilcoxon(a, b evallib.Scores) (*Test, error) { return Classical{}.Wilcoxon(a, b) }

// Sign tests whether a is greater on as many items as b, leaving out ties. Observed is
// the number where a is greater; 8 against 2 gives p = 0.109. For a pooled measure such
// as F it is about the items' own scores, not about the pooled value. Where neither system
// has anything right, so that each score is 0 or undefined, their errors decide. Any other item
// with an undefined score is left out, with a warning.
func Sign(a, b evallib.Scores) (*Test, error) { return Classical{}.Sign(a, b) }

func (s *sample) checkMean(test string) error {
	if s.isLinear() || s.pooling.IsGeometricMean() {
		return nil
	}
	return fmt.Errorf("%s needs a mean of item scores, but %s is %v; use significance.Randomization or Bootstrap, which pool the counts again",
		test, s.Name(), s.pooling)
}

// logs words the scale on which a mean is tested.
func (s *sample) logs() string {
	if s.pooling.IsGeometricMean() {
		return ", on the logarithms"
	}
	return ""
}

func (c *Classical) pairMeans(test string, a, b evallib.Scores) (pairing, error) {
	if err := c.check(); err != nil {
		return pairing{}, err
	}
	p, err := pair(a, b, c.CommonItems)
	if err != nil {
		return p, err
	}
	return p, p.a.checkMean(test)
}

// itemDifferences gives x − y, with 0 where they differ only by rounding error.
func itemDifferences(into, x, y []float64) []float64 {
	differences := subtractInto(into, x, y)
	for i, d := range differences {
		differences[i] = settle(d, roundoff*(math.Abs(x[i])+math.Abs(y[i])))
	}
	return differences
}

// PairedT is the function [PairedT] with these settings.
func (c Classical) PairedT(a, b evallib.Scores) (result *Test, _ error) {
	defer func() { result.inherit(a, b) }()
	p, err := c.pairMeans("the t test", a, b)
	if err != nil {
		return nil, err
	}
	if p.a.unitCount() < 2 {
		return nil, fmt.Errorf("the t test needs 2 %s or more", names.Plural(p.a.unitName()))
	}
	e := p.meanDifference()
	p.warnings = append(p.warnings, p.fewDiffer()...)
	t := c.newTest(p.a.robust()+"paired t test", p.a.items(), fmt.Sprintf("%g degrees of freedom%s", e.degrees, p.a.logs()))
	t.Items = p.a.Len()
	return c.student(t, p, e), nil
}

// WelchT is the function [WelchT] with these settings.
func (c Classical) WelchT(a, b evallib.Scores) (result *Test, _ error) {
	defer func() { result.inherit(a, b) }()
	if err := c.check(); err != nil {
		return nil, err
	}
	p, err := separate(a, b)
	if err != nil {
		return nil, err
	}
	if err := p.a.checkMean("the t test"); err != nil {
		return nil, err
	}
	if min(p.a.unitCount(), p.b.unitCount()) < 2 || p.a.pooling.IsSum() {
		return nil, fmt.Errorf("an unpaired t test needs two means, each of 2 %s or more", names.Plural(p.a.unitName()))
	}
	p.warnIfPaired("PairedT")
	x, y := p.a.mean(), p.b.mean()
	e := estimate{settle(x.value-y.value, p.itemTolerance()), math.Hypot(x.standardError, y.standardError), x.degrees + y.degrees}
	if e.standardError > 0 {
		e.degrees = 1 / (math.Pow(x.standardError/e.standardError, 4)/x.degrees + math.Pow(y.standardError/e.standardError, 4)/y.degrees)
	}
	t := c.newTest("Welch's t test", p.groups(), fmt.Sprintf("%.1f degrees of freedom%s", e.degrees, p.a.logs()))
	t.Items = p.a.Len() + p.b.Len()
	return c.student(t, p, e), nil
}

func (p pairing) groups() string {
	if p.a.clusters != nil {
		return p.a.items() + " and " + p.b.items()
	}
	return commas(p.a.Len()) + " and " + p.b.items()
}

func (c Classical) student(t *Test, p pairing, e estimate) *Test {
	t.Statistic, t.Warnings = "t for the "+p.label(), p.warnings
	t.Warnings = joinWarnings(t.Warnings, slices.Concat(p.a.fewClustersForT(), p.b.fewClustersForT()))
	t.Interval = p.tInterval(e, c.Confidence)
	if e.standardError == 0 {
		t.Observed, t.P = math.NaN(), math.NaN()
		t.Warnings = append(t.Warnings, "t is undefined: it divides by the variation among items, and there is none; a randomization test has no such need")
		return t
	}
	t.Observed = e.value / e.standardError
	t.P = c.studentP(t.Observed, e.degrees)
	return t
}

// Wilcoxon is the function [Wilcoxon] with these settings.
func (c Classical) Wilcoxon(a, b evallib.Scores) (result *Test, _ error) {
	defer func() { result.inherit(a, b) }()
	const mostExact = 500
	if err := refuseClusters("Wilcoxon's test", usePaired, a, b); err != nil {
		return nil, err
	}
	p, err := c.pairMeans("Wilcoxon's test", a, b)
	if err != nil {
		return nil, err
	}
	differences := itemDifferences(nil, p.a.columns[0], p.b.columns[0])
	zeros := "zero differences ranked, then dropped (Pratt)"
	if !c.Pratt {
		differences, zeros = slices.DeleteFunc(differences, func(d float64) bool { return d == 0 }), "zero differences dropped"
	}
	sizes := make([]float64, len(differences))
	for i, d := range differences {
		sizes[i] = math.Abs(d)
	}
	var signed []float64
	var positive, total, squares float64
	for i, r := range rank.Mid(sizes, 0, p.itemTolerance()/100) {
		if differences[i] != 0 {
			signed, total, squares = append(signed, r), total+r, squares+r*r
		}
		if differences[i] > 0 {
			positive += r
		}
	}
	switch {
	case len(signed) == 0:
		c.Approximation = 0
	case c.Approximation == 0 && total > mostExact*(mostExact+1)/2:
		c.Approximation = NormalWithContinuity
	}
	how, continuity := c.Approximation.describe()
	t := c.newTest("Wilcoxon signed-rank test", p.a.items(), how+"; "+zeros+p.a.logs())
	t.Statistic, t.Observed = "sum of positive ranks ("+p.sides()+")", positive
	t.Items, t.Warnings, t.Exact = p.a.Len(), p.warnings, c.Approximation == 0
	t.leaning = positive - total/2
	if t.Exact {
		t.P = c.Alternative.p(rank.SignedTails(signed, positive))
	} else {
		t.P = c.normalP(positive-total/2, math.Sqrt(squares)/2, continuity)
	}
	return t, nil
}

// Sign is the function [Sign] with these settings.
func (c Classical) Sign(a, b evallib.Scores) (result *Test, _ error) {
	defer func() { result.inherit(a, b) }()
	if err := refuseClusters("the sign test", usePaired, a, b); err != nil {
		return nil, err
	}
	s, items, warnings, err := itemSigns(a, b, c.CommonItems)
	if err != nil {
		return nil, err
	}
	if s.total() == 0 {
		return nil, noOwnScores(a.ItemName(), a.Name(), b.Name())
	}
	counts := fmt.Sprintf("%d greater, %d tied, %d less", s.greater, s.ties, s.less)
	if s.byErrors > 0 {
		counts += fmt.Sprintf("; %d of them by errors, where neither has anything right", s.byErrors)
	}
	t, err := c.coinTest("sign test", fmt.Sprintf("%s (%s)", counted(s.total(), a.ItemName()), counts), s.greater, s.less)
	if err != nil {
		return nil, err
	}
	t.Statistic = fmt.Sprintf("%s where %s > %s", names.Plural(a.ItemName()), a.Name(), b.Name())
	t.Items, t.Warnings, t.leaning = s.total(), warnings, float64(s.greater-s.less)
	if lost := items - s.total(); lost > 0 {
		t.Warnings = append(t.Warnings, fmt.Sprintf("a score is undefined on %s of %s, which are left out",
			commas(lost), counted(items, a.ItemName())))
	}
	return t, nil
}

// itemSigns compares a with b on each of the items that they share.
func itemSigns(a, b evallib.Scores, common bool) (s signs, items int, warnings []string, err error) {
	aligned, warnings, err := align(common, a, b)
	if err != nil {
		return s, 0, nil, err
	}
	a, b = aligned[0], aligned[1]
	var p pairing
	if a.Measure().Pooling.SameRule(b.Measure().Pooling) {
		var errA, errB error
		p.a, errA = newSample(a)
		p.b, errB = newSample(b)
		err = cmp.Or(errA, errB)
	} else {
		_, _, err = definedRows(a, b)
	}
	if err != nil {
		return s, 0, nil, err
	}
	return countSigns(a.Values(), b.Values(), p.byErrors()), a.Len(), warnings, nil
}
