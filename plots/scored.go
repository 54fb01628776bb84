package plots

import (
	"fmt"
	"slices"
	"strings"

	"gonum.org/v1/plot/vg"

	"evalnb/evallib"
	"evalnb/evallib/classification"
	"evalnb/plots/internal/layer"
)

// ROC draws each system's true positive rate against its false positive rate, as its threshold falls.
// The results must have a measure of scores, such as auc. Many labels are drawn as their micro average;
// for one of them, evaluate with it as classification.Scorer's Positive.
func ROC(res *evallib.Results) *Figure {
	all, err := scoredSeries(res, classification.ROCCurve)
	if err != nil {
		return failed("ROC", err)
	}
	f := unitSquare("ROC curves", all, "chance")
	f.note = sentences(f.note, areas("Area under the curve", all))
	return f.ofMeasure(res, "auc")
}

// PrecisionRecall draws each system's precision against its recall, as its threshold falls. The lines are steps,
// so that the area under each is its average precision; the baseline is the share of positive items.
// Many labels are drawn as by [ROC]. For ranked lists, see [InterpolatedPR].
func PrecisionRecall(res *evallib.Results) *Figure {
	all, err := scoredSeries(res, classification.PrecisionRecallCurve)
	if err != nil {
		return failed("PrecisionRecall", err)
	}
	drawn := slices.Clone(all)
	for i := range drawn {
		drawn[i].X, drawn[i].Y = inSteps(all[i].X, all[i].Y)
	}
	f := unitSquare("Precision and recall", drawn, "")
	f.note = sentences(f.note, areas("Average precision", drawn))
	f.numbers = func(*Figure) *evallib.Table { return curveTable(f.kind, "system", all, nil) }
	return f.ofMeasure(res, "average_precision")
}

// Calibration draws how often each system's probabilities came true, in the bins of ece. Below the diagonal
// they were too high. A band is wide where a bin has few items; over three systems are drawn without bands.
func Calibration(res *evallib.Results) *Figure {
	all, err := scoredSeries(res, classification.CalibrationCurve)
	if err != nil {
		return failed("Calibration", err)
	}
	f := unitSquare("Calibration", all, "calibrated")
	if len(all) > fewHighlighted && len(all) <= fewCurves {
		f = f.Bands(false)
	}
	return f.ofMeasure(res, "ece")
}

// ofMeasure gives a figure what the results say of its own measure, and not what they say of the others.
func (f *Figure) ofMeasure(res *evallib.Results, measure string) *Figure {
	if !slices.Contains(res.Measures(), measure) {
		measure = res.Measures()[0]
	}
	var scores []evallib.Scores
	for _, system := range res.Systems() {
		scores = append(scores, res.Scores(system, measure))
	}
	return f.ofScores(scores...)
}

func scoredSeries(res *evallib.Results, curveOf func(*evallib.Results, string) (evallib.Curve, error)) ([]series, error) {
	return seriesOf(res, func(system string) (evallib.Curve, error) { return curveOf(res, system) })
}

// unitSquare draws curves of two shares. diagonal names the line on which the two are equal, or is "".
func unitSquare(kind string, all []series, diagonal string) *Figure {
	f := newFigure(kind, all[0].XLabel, all[0].YLabel)
	f.detachAxes()
	f.plot.X.Min, f.plot.X.Max, f.plot.Y.Min, f.plot.Y.Max = 0, 1, 0, 1
	f.plot.Add(layer.Grid{X: true, Y: true})
	guide := layer.Guide(3, 2)
	if diagonal != "" {
		f.plot.Add(layer.Line{X: []float64{0, 1}, Y: []float64{0, 1}, Look: guide})
	}
	f.aspect, f.width, f.height = 1, 5*vg.Inch, 4.8*vg.Inch
	f.addCurves(curveSet{all: all})
	if len(all) > fewCurves {
		f.width, f.height = usualWidth, 5.4*vg.Inch
	}
	if diagonal != "" {
		f.legend = append(slices.Clip(f.legend), entry{diagonal, guide})
	}
	return f
}

// inSteps holds each point's y back to the x before it. The first point only says where the line begins.
func inSteps(xs, ys []float64) (stepX, stepY []float64) {
	for i := 1; i < len(xs); i++ {
		if xs[i] > xs[i-1] {
			stepX, stepY = append(stepX, xs[i-1]), append(stepY, ys[i])
		}
		stepX, stepY = append(stepX, xs[i]), append(stepY, ys[i])
	}
	return stepX, stepY
}

// areas lists the area under each of a few curves.
func areas(name string, all []series) string {
	if len(all) > fewCurves {
		return ""
	}
	var parts []string
	for _, s := range all {
		area := 0.0
		for i := 1; i < len(s.X); i++ {
			area += (s.X[i] - s.X[i-1]) * (s.Y[i] + s.Y[i-1]) / 2
		}
		parts = append(parts, fmt.Sprintf("%s %.3f", s.Name, area))
	}
	return name + ": " + strings.Join(parts, ", ")
}
