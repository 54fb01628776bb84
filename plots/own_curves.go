package plots

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"evalnb/evallib"
	"evalnb/plots/internal/layer"
	"evalnb/plots/internal/ticks"
)

// Curves draws any curves together, with their bands and baselines: from different results,
// or of your own making. Each may have its own X. A NaN leaves a gap, and a Baseline of 0 is none.
//
//	before, _ := old.PrecisionCurve("bm25", 100)
//	after, _ := res.PrecisionCurve("bm25", 100)
//	plots.Curves(before, after).Legend("2003", "2004")
func Curves(curves ...evallib.Curve) *Figure {
	if len(curves) == 0 {
		return failed("Curves", errors.New("there are no curves; get one from a result, as with res.PrecisionCurve"))
	}
	var all []series
	var xLabels, yLabels []string
	across, up, gaps, whole := extentOf(), extentOf(), 0, true
	for i, name := range distinctNames(curves) {
		c := copyOf(curves[i])
		if err := checkCurve(c); err != nil {
			return failed("Curves", fmt.Errorf("%s: %w", name, err))
		}
		c.Name = name
		all = append(all, series{Curve: c, position: i})
		xLabels, yLabels = append(xLabels, c.XLabel), append(yLabels, c.YLabel)
		across.add(c.X...)
		up.add(c.Y...)
		gaps, whole = gaps+countNaN(c.Y), whole && allWhole(c.X)
	}
	if up.empty() {
		return failed("Curves", errNoNumbers)
	}
	xLabels, yLabels = once(xLabels), once(yLabels)
	f := newFigure("Curves", strings.Join(xLabels, " / "), strings.Join(yLabels, " / "))
	f.spanAxes([]float64{across.low, across.high}, up)
	f.plot.X.Tick.Marker = ticks.Round{Whole: whole && across.low < across.high}
	if slices.ContainsFunc(all, func(s series) bool { return s.Differs != nil }) { // differences are read against 0
		f.levels = []float64{0}
		f.plot.Add(layer.Rule{Look: layer.Guide()})
	}
	f.addCurves(curveSet{all: all, fitted: true})
	f.warnUndefined(gaps, "point")
	if len(xLabels) > 1 {
		f.warnings = append(f.warnings, "the curves run along different things, on one axis: "+strings.Join(xLabels, ", "))
	}
	f.numbers = func(labelled *Figure) *evallib.Table {
		headed := slices.Clone(all)
		headed[0].XLabel, headed[0].YLabel = cmp.Or(labelled.plot.X.Label.Text, "x"), cmp.Or(labelled.plot.Y.Label.Text, "y")
		return curveTable(f.kind, "curve", headed, nil)
	}
	return f
}

// distinctNames numbers the curves that have no name, or that of an earlier one.
func distinctNames(curves []evallib.Curve) []string {
	names, taken := make([]string, len(curves)), map[string]bool{}
	for i, c := range curves {
		name := cmp.Or(c.Name, fmt.Sprint("curve ", i+1))
		for taken[name] {
			name = fmt.Sprintf("%s (%d)", name, i+1)
		}
		names[i], taken[name] = name, true
	}
	return names
}

// copyOf gives a curve that shares no numbers with the user's.
func copyOf(c evallib.Curve) evallib.Curve {
	for _, values := range []*[]float64{&c.X, &c.Y, &c.Low, &c.High} {
		*values = append([]float64(nil), *values...)
	}
	if c.Baseline == 0 { // a field that was left out
		c.Baseline = math.NaN()
	}
	return c
}

func checkCurve(c evallib.Curve) error {
	if err := checkPairs(c.X, c.Y); err != nil {
		return err
	}
	if len(c.X) == 0 {
		return errNoNumbers
	}
	if i := slices.IndexFunc(c.X, math.IsNaN); i >= 0 {
		return fmt.Errorf("value %d of x is NaN", i+1)
	}
	if banded := c.Low != nil || c.High != nil; banded && (len(c.Low) != len(c.X) || len(c.High) != len(c.X)) {
		return fmt.Errorf("x has %s but Low has %d and High %d; give both for every point, or neither",
			count(len(c.X), "value"), len(c.Low), len(c.High))
	}
	for i, low := range c.Low {
		if low > c.High[i] {
			return fmt.Errorf("at point %d, Low (%v) is above High (%v)", i+1, low, c.High[i])
		}
	}
	return cmp.Or(checkSize("Low", c.Low), checkSize("High", c.High), checkSize("Baseline", []float64{c.Baseline}))
}
