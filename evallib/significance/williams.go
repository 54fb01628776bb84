package significance

import (
	"fmt"
	"math"
	"slices"

	"evalnb/evallib"
	"evalnb/evallib/internal/formula"
	"evalnb/evallib/internal/names"
	"evalnb/evallib/internal/task"
)

// Williams tests whether two systems correlate equally well with the same gold values. It allows for
// the correlation between the systems themselves: the higher that is, the smaller a difference it can find.
// Observed is t, with n − 3 degrees of freedom.
//
//	significance.Williams(res.Scores("a", "pearson"), res.Scores("b", "pearson"))
//
// It assumes normal data, and for spearman it is an approximation on the ranks.
// [Bootstrap.DifferenceInterval] assumes neither, and serves kendall too.
func Williams(a, b evallib.Scores) (*Test, error) { return Classical{}.Williams(a, b) }

// Williams is the function [Williams] with these settings.
func (c Classical) Williams(a, b evallib.Scores) (result *Test, _ error) {
	defer func() { result.inherit(a, b) }()
	const instead = "use Bootstrap{}.DifferenceInterval or Randomization{}.Paired"
	if err := c.check(); err != nil {
		return nil, err
	}
	if err := refuseClusters("Williams' test", instead, a, b); err != nil {
		return nil, err
	}
	p, err := pair(a, b, c.CommonItems)
	if err != nil {
		return nil, err
	}
	is := func(name string) bool { return p.a.pooling.SameRule(task.Formula(name, nil, "gold", "system")) }
	switch {
	case !is(formula.Pearson) && !is(formula.Spearman):
		return nil, fmt.Errorf("the measure for Williams' test is regression's pearson or spearman, but %s is %v; %s", a.Name(), p.a.pooling, instead)
	case !slices.Equal(p.a.columns[0], p.b.columns[0]):
		return nil, fmt.Errorf("%s and %s were scored against different gold values, and Williams' test needs the same; %s", a.Name(), b.Name(), instead)
	case p.a.Len() < 4:
		return nil, fmt.Errorf("it takes 4 %s or more for Williams' test", names.Plural(a.ItemName()))
	}
	between := p.a.ofRows([][]float64{p.a.columns[1], p.b.columns[1]})(nil)
	degrees := float64(p.a.Len() - 3)
	t := c.newTest("Williams' test", p.a.items(), fmt.Sprintf("%.0f degrees of freedom; the systems correlate at %.4f", degrees, between))
	t.Statistic, t.Items, t.Warnings = "t for the "+p.label(), p.a.Len(), p.warnings
	if p.difference() != 0 {
		t.Observed = williams(p.a.value(), p.b.value(), between, float64(p.a.Len()))
	}
	if t.P = math.NaN(); isUndefined(t.Observed) {
		t.Observed = math.NaN()
		t.Warnings = append(t.Warnings, "t is undefined: each of the three variables follows exactly from the others")
		return t, nil
	}
	t.P = c.studentP(t.Observed, degrees)
	return t, nil
}

// williams is t for two correlations with a third variable, given that between the two.
func williams(first, second, between, n float64) float64 {
	determinant := max(0, 1-first*first-second*second-between*between+2*first*second*between)
	middle := (first + second) / 2
	apart := 1 - between
	spread := 2*(n-1)/(n-3)*determinant + middle*middle*apart*apart*apart
	return (first - second) * math.Sqrt((n-1)*(1+between)/spread)
}
