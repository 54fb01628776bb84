package significance

import (
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"

	"evalnb/evallib"
	"evalnb/evallib/internal/formula"
	"evalnb/evallib/internal/names"
	"evalnb/evallib/internal/task"
)

// DeLong tests whether two systems have the same AUC on the same items of two classes.
// Observed is z, and Interval holds the difference of the AUCs, as in pROC's roc.test.
//
//	significance.DeLong(res.Scores("a", "auc"), res.Scores("b", "auc"))
//
// It is a normal approximation, and warns if a class has few items. For those, for a mean
// over several classes and for average precision, use [Randomization.Paired].
func DeLong(a, b evallib.Scores) (*Test, error) { return Classical{}.DeLong(a, b) }

// DeLongInterval gives one system's AUC with DeLong's 95% interval, as pROC's ci.auc does.
func DeLongInterval(s evallib.Scores) (*Interval, error) { return Classical{}.DeLongInterval(s) }

// DeLong is the function [DeLong] with these settings.
func (c Classical) DeLong(a, b evallib.Scores) (result *Test, _ error) {
	defer func() { result.inherit(a, b) }()
	const instead = "use Bootstrap{}.DifferenceInterval or Randomization{}.Paired"
	if err := c.check(); err != nil {
		return nil, err
	}
	if err := refuseClusters("DeLong's test", instead, a, b); err != nil {
		return nil, err
	}
	p, err := pair(a, b, c.CommonItems)
	if err != nil {
		return nil, err
	}
	warnings, err := p.a.checkAUC(instead)
	if err != nil {
		return nil, err
	}
	gold := p.a.columns[0]
	if !slices.Equal(gold, p.b.columns[0]) {
		return nil, fmt.Errorf("%s and %s have different positive items, and DeLong's test needs the same; "+
			"score them against one gold, with one Positive", a.Name(), b.Name())
	}
	gaps := subtract(formula.Placements(gold, p.a.columns[1]), formula.Placements(gold, p.b.columns[1]))
	difference, standardError := p.a.value()-p.b.value(), errorOfPlacements(gold, gaps)
	t := c.newTest("DeLong's test", p.a.items(), "normal approximation")
	t.Statistic, t.Items, t.Warnings = "z for the "+p.label(), p.a.Len(), slices.Concat(p.warnings, warnings)
	t.Interval = c.deLongInterval(p.label(), difference, standardError, p.a)
	switch {
	case standardError > 0:
		t.Observed = difference / standardError
	case difference != 0:
		t.Observed, t.P = math.NaN(), math.NaN()
		t.Warnings = append(t.Warnings, "z is undefined: every item shows the same difference; use Randomization{}.Paired")
		return t, nil
	}
	t.P = c.normalP(t.Observed, 1, 0)
	return t, nil
}

// DeLongInterval is the function [DeLongInterval] with these settings.
func (c Classical) DeLongInterval(s evallib.Scores) (result *Interval, _ error) {
	defer func() { result.inherit(s) }()
	const instead = "use ConfidenceInterval"
	if err := c.check(); err != nil {
		return nil, err
	}
	if err := refuseClusters("DeLong's interval", instead, s); err != nil {
		return nil, err
	}
	x, err := single(s)
	if err != nil {
		return nil, err
	}
	warnings, err := x.checkAUC(instead)
	if err != nil {
		return nil, err
	}
	gold := x.columns[0]
	i := c.deLongInterval(s.Name(), x.value(), errorOfPlacements(gold, formula.Placements(gold, x.columns[1])), x)
	i.Low, i.High, i.Warnings = max(i.Low, 0), min(i.High, 1), append(warnings, i.Warnings...)
	return i, nil
}

func (c Classical) deLongInterval(name string, value, standardError float64, s *sample) *Interval {
	margin := standardError * distuv.UnitNormal.Quantile((1+c.Confidence)/2)
	i := &Interval{Name: name, Value: value, Low: value - margin, High: value + margin, Confidence: c.Confidence}
	i.Method = fmt.Sprintf("%s DeLong interval over %s", percent(c.Confidence), s.items())
	if margin == 0 {
		i.Warnings = []string{"the items don't vary, so the interval has no width; that doesn't make the value certain"}
	}
	return i
}

// checkAUC refuses what DeLong's variance is not defined for.
func (s *sample) checkAUC(instead string) (warnings []string, err error) {
	const fewItems = 10
	if !s.pooling.SameRule(task.Formula(formula.AUC, nil, "gold", "score")) {
		return nil, fmt.Errorf("the measure for DeLong's method is the auc of one positive class, but %s is %v; "+
			"name the class in classification.Scorer's Positive, or %s", s.Name(), s.pooling, instead)
	}
	rarer := min(int(s.totals[0]), s.Len()-int(s.totals[0]))
	if rarer < 2 {
		return nil, fmt.Errorf("it takes 2 %s of each class for DeLong's method, and one class has %d",
			names.Plural(s.ItemName()), rarer)
	}
	if rarer < fewItems {
		warnings = append(warnings, fmt.Sprintf("one class has only %s, so the normal approximation is rough",
			names.Count(rarer, s.ItemName())))
	}
	return warnings, nil
}

// errorOfPlacements is DeLong's standard error. An AUC is the mean of either class's placements,
// each taken as a share of the other class, and its variance is the sum of those of the two means.
func errorOfPlacements(gold, placements []float64) float64 {
	var ofClass [2][]float64
	for item, placement := range placements {
		class := int(gold[item]) & 1
		ofClass[class] = append(ofClass[class], placement)
	}
	variance := 0.0
	for class, own := range ofClass {
		others := float64(len(ofClass[1-class]))
		variance += stat.Variance(own, nil) / (others * others) / float64(len(own))
	}
	return math.Sqrt(variance)
}
