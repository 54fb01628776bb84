package significance

import (
	"fmt"
	"math"

	"gonum.org/v1/gonum/stat/distuv"

	"evalnb/evallib"
	"evalnb/evallib/significance/internal/rank"
	"evalnb/internal/lent"
)

// Kendall gives Kendall's τ-b as Observed: the pairs of items that x and y order alike,
// minus those they order oppositely, over √(pairs untied in x × pairs untied in y).
// 1 is the same order and −1 the reverse. To see whether two measures rank systems alike:
//
//	significance.Kendall(res.BySystem("map"), res.BySystem("P_10"))
//
// Between two measures, +1 means that they agree on what is better: if lower is better for just
// one of them, that one is negated. Plain numbers are taken as they are. An item with an
// undefined score is left out, with a warning.
//
// P is exact for up to 10 items, and beyond that a normal approximation.
func Kendall(x, y evallib.Scores) (*Test, error) { return Classical{}.Kendall(x, y) }

// Spearman gives Spearman's ρ as Observed: Pearson's r of the ranks, with ties sharing
// their mean rank. P is exact for up to 10 items, and beyond that a t approximation.
// Measures are oriented as for [Kendall].
func Spearman(x, y evallib.Scores) (*Test, error) { return Classical{}.Spearman(x, y) }

// Pearson gives Pearson's r as Observed: the covariance of x and y over the product of
// their standard deviations. P and Interval assume normal data; [Randomization.Independence] doesn't.
// Measures are oriented as for [Kendall].
func Pearson(x, y evallib.Scores) (*Test, error) { return Classical{}.Pearson(x, y) }

// Kendall is the function [Kendall] with these settings.
func (c Classical) Kendall(x, y evallib.Scores) (*Test, error) { return c.correlate(KendallTau, x, y) }

// Spearman is the function [Spearman] with these settings.
func (c Classical) Spearman(x, y evallib.Scores) (*Test, error) {
	return c.correlate(SpearmanRho, x, y)
}

// Pearson is the function [Pearson] with these settings.
func (c Classical) Pearson(x, y evallib.Scores) (*Test, error) { return c.correlate(PearsonR, x, y) }

// variables are two scores for each item, under any measures.
type variables struct {
	x, y   []float64
	paired int   // the items that both scored
	rows   []int // those of them on which both scores are defined

	names, items string
	orientation  string // for the method; "" unless one variable is negated
	warnings     []string
}

func pairVariables(x, y evallib.Scores, common bool) (v variables, err error) {
	aligned, loss, err := align(common, x, y)
	if err != nil {
		return v, err
	}
	values, rows, undefined, err := definedValues(aligned...)
	if err != nil {
		return v, err
	}
	first, second := lent.DistinctNames(x, y)
	return variables{x: values[0], y: values[1], paired: aligned[0].Len(), rows: rows,
		names: first + " and " + second, items: counted(len(rows), x.ItemName()), warnings: append(loss, undefined...)}, nil
}

func (c Classical) correlate(coefficient Statistic, x, y evallib.Scores) (result *Test, _ error) {
	defer func() { result.inherit(x, y) }()
	if err := c.check(); err != nil {
		return nil, err
	}
	if err := refuseClusters("the test of "+string(coefficient), useUnclustered, x, y); err != nil {
		return nil, err
	}
	v, err := pairVariables(x, y, c.CommonItems)
	if err != nil {
		return nil, err
	}
	s, prepare, err := Randomization{Statistic: coefficient}.correlation()
	if err != nil {
		return nil, err
	}
	v.orient(x, y)
	v.x, v.y = prepare(v.x), prepare(v.y)
	isExact := coefficient != PearsonR && c.Approximation == 0 && len(v.x) <= rank.MostExact
	how := "t approximation"
	switch {
	case isExact:
		how = "exact, over all pairings"
	case coefficient == KendallTau:
		how = "normal approximation, corrected for ties"
	}
	t := c.newTest("test of "+s.name, v.items, how+v.orientation)
	t.Statistic, t.Observed, t.P = s.name+" of "+v.names, s.of(v.x, v.y), math.NaN()
	t.Items, t.Warnings = len(v.x), v.warnings
	switch {
	case math.IsNaN(t.Observed):
		t.Warnings = append(t.Warnings, fmt.Sprintf("%s is undefined: one of them has the same value throughout", t.Statistic))
	case t.Items < 3:
		t.Warnings = append(t.Warnings, "p is undefined: a correlation needs 3 items or more")
	case isExact && coefficient == KendallTau:
		t.P, t.Exact = c.Alternative.p(rank.KendallTails(v.x, v.y)), true
	case isExact:
		t.P, t.Exact = c.Alternative.p(rank.SpearmanTails(v.x, v.y)), true
	default:
		t.P = c.approximateP(coefficient, t.Observed, v)
		if coefficient == PearsonR && t.Items > 3 {
			t.Interval = c.fisherInterval(t, v.items)
		}
		if t.Items < 10 {
			t.Warnings = append(t.Warnings, fmt.Sprintf("p is rough with only %s; Randomization{Exact: true}.Independence gives the exact one", v.items))
		}
	}
	return t, nil
}

// fisherInterval takes atanh r to be normal, with the variance 1/(n − 3).
func (c Classical) fisherInterval(t *Test, items string) *Interval {
	z, margin := math.Atanh(t.Observed), distuv.UnitNormal.Quantile((1+c.Confidence)/2)/math.Sqrt(float64(t.Items-3))
	return &Interval{Name: t.Statistic, Value: t.Observed, Low: math.Tanh(z - margin), High: math.Tanh(z + margin), Confidence: c.Confidence,
		Method: fmt.Sprintf("%s interval by Fisher's z over %s", percent(c.Confidence), items)}
}

func (c Classical) approximateP(coefficient Statistic, r float64, v variables) float64 {
	if coefficient == KendallTau {
		return c.normalP(rank.Concordance(v.x, v.y), math.Sqrt(rank.ConcordanceVariance(v.x, v.y)), 0)
	}
	degrees := float64(len(v.x) - 2)
	p := c.studentP(r*math.Sqrt(degrees/((1-r)*(1+r))), degrees)
	if coefficient == SpearmanRho && c.Approximation == 0 { // t gives 0 for equal rankings, which chance can give too
		least := rank.LeastTail(v.x, v.y)
		return max(p, c.Alternative.p(least, least))
	}
	return p
}

// normalP tests a deviation from the null mean, moved toward it by continuity.
func (c Classical) normalP(deviation, standardError, continuity float64) float64 {
	below := func(x float64) float64 { return math.Erfc(-x/standardError/math.Sqrt2) / 2 }
	return c.Alternative.p(below(deviation+continuity), below(continuity-deviation))
}

func (c Classical) studentP(t, degrees float64) float64 {
	student := distuv.StudentsT{Sigma: 1, Nu: degrees}
	return c.Alternative.p(student.CDF(t), student.CDF(-t))
}
