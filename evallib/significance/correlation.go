package significance

import (
	"fmt"
	"math"

	"gonum.org/v1/gonum/stat/distuv"

	"evalnb/evallib"
	"evalnb/evallib/significance/internal/rank"
)

// Kendall gives Kendall's τ-b as Observed: the pairs of items that x and y order alike,
// minus those they order oppositely, over √(pairs untied in x × pairs untied in y).
// 1 is the same order and −1 the reverse. To see whether two measures rank systems alike:
//
//	significance.Kendall(res.BySystem("map"), res.BySystem("P_10"))
//
// P is a normal approximation; [Randomization.Independence] needs none.
func Kendall(x, y evallib.Scores) (*Test, error) { return Classical{}.Kendall(x, y) }

// Spearman gives Spearman's ρ as Observed: Pearson's r of the ranks, with ties sharing
// their mean rank. P is a t approximation; [Randomization.Independence] needs none.
func Spearman(x, y evallib.Scores) (*Test, error) { return Classical{}.Spearman(x, y) }

// Pearson gives Pearson's r as Observed: the covariance of x and y over the product of
// their standard deviations. P assumes normal data; [Randomization.Independence] doesn't.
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
	x, y     []float64
	names    string
	items    string
	warnings []string
}

func pairVariables(x, y evallib.Scores, common bool) (v variables, err error) {
	aligned, warnings, err := align(common, x, y)
	if err != nil {
		return v, err
	}
	if v.x, err = itemValues(aligned[0]); err != nil {
		return v, err
	}
	v.y, err = itemValues(aligned[1])
	v.names, v.items, v.warnings = x.Name()+" and "+y.Name(), counted(len(v.x), x.ItemName()), warnings
	return v, err
}

func (c Classical) correlate(coefficient Statistic, x, y evallib.Scores) (result *Test, _ error) {
	defer func() { result.inherit(x, y) }()
	if err := c.check(); err != nil {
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
	v.x, v.y = prepare(v.x), prepare(v.y)
	how, degrees := "t approximation", float64(len(v.x)-2)
	if coefficient == KendallTau {
		how = "normal approximation, corrected for ties"
	}
	t := c.newTest("test of "+s.name, v.items, how)
	t.Statistic, t.Observed, t.P = s.name+" of "+v.names, s.of(v.x, v.y), math.NaN()
	t.Items, t.Warnings = len(v.x), v.warnings
	switch {
	case math.IsNaN(t.Observed):
		t.Warnings = append(t.Warnings, fmt.Sprintf("%s is undefined: one of them has the same value throughout", t.Statistic))
	case degrees < 1:
		t.Warnings = append(t.Warnings, "p is undefined: a correlation needs 3 items or more")
	case coefficient == KendallTau:
		t.P = c.normalP(rank.Concordance(v.x, v.y), math.Sqrt(rank.ConcordanceVariance(v.x, v.y)), 0)
	default:
		t.P = c.studentP(t.Observed*math.Sqrt(degrees/((1-t.Observed)*(1+t.Observed))), degrees)
	}
	if degrees < 8 && !math.IsNaN(t.P) {
		t.Warnings = append(t.Warnings, fmt.Sprintf("p is rough with only %s; Randomization{Exact: true}.Independence gives the exact one", v.items))
	}
	return t, nil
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
