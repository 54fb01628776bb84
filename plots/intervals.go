package plots

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"

	"evalnb/evallib"
	"evalnb/evallib/progress"
	"evalnb/evallib/significance"
	"evalnb/internal/lent"
	"evalnb/plots/internal/layer"
)

// Intervals draws each system's value under a measure, best first, with the 95% interval
// of [significance.ConfidenceInterval]. Two intervals can overlap although the systems
// differ significantly: [SignificanceMatrix] shows which do.
//
//	plots.Intervals(res, "accuracy").Baseline(0.52).Ceiling(0.97)
func Intervals(res *evallib.Results, measure string) *Figure {
	scores, err := scoresOf(res, measure)
	if err != nil {
		return failed("Intervals", err)
	}
	scores = bestFirst(scores)
	m := scores[0].Measure()
	intervals := make([]*significance.Interval, len(scores))
	work := progress.Start("computing intervals", int64(len(scores)))
	defer work.Finish()
	for i, s := range scores {
		if err := work.Add(1); err != nil {
			return failed("Intervals", err)
		}
		if math.IsNaN(s.Value()) {
			intervals[i] = &significance.Interval{Value: math.NaN(), Low: math.NaN(), High: math.NaN()}
		} else if intervals[i], err = significance.ConfidenceInterval(s); err != nil {
			return failed("Intervals", err)
		}
		intervals[i].Name = s.System()
		intervals[i].Method = lent.PlainMethod(intervals[i]) // the results' own note says what is simulated
	}
	return intervalFigure("Intervals", "system", m, intervals, func(system string) layer.Look {
		if len(scores) > mostNamed {
			return layer.LookOf(0)
		}
		return layer.LookOf(res.Position(system))
	}).ofResults(res)
}

// bestFirst sorts scores by their pooled values, with the undefined last.
func bestFirst(scores []evallib.Scores) []evallib.Scores {
	merit := map[string]float64{}
	for _, s := range scores {
		merit[s.System()] = s.Value()
		if s.Measure().LowerIsBetter {
			merit[s.System()] *= -1
		}
	}
	return slices.SortedStableFunc(slices.Values(scores), func(a, b evallib.Scores) int {
		return cmp.Compare(merit[b.System()], merit[a.System()])
	})
}

// IntervalsOf draws intervals that you have computed, in the order given, such as those of
// [significance.Bootstrap] or of differences between systems.
func IntervalsOf(intervals ...*significance.Interval) *Figure {
	if len(intervals) == 0 || slices.Contains(intervals, nil) {
		return failed("IntervalsOf", errors.New("give one or more intervals, none of them nil"))
	}
	return intervalFigure("IntervalsOf", "name", evallib.Measure{}, intervals, func(string) layer.Look { return layer.LookOf(0) })
}

func intervalFigure(function, rowsAre string, measure evallib.Measure, intervals []*significance.Interval, lookOf func(name string) layer.Look) *Figure {
	const mostMethods = 3
	var names, methods, warnings []string
	var ranges layer.Ranges
	span, undefined := extentOf(), 0
	for _, in := range intervals {
		numbers := []float64{in.Value, in.Low, in.High}
		if err := checkSize("the interval of "+in.Name, numbers); err != nil {
			return failed(function, err)
		}
		span.add(numbers...)
		undefined += countNaN(numbers[:1])
		names, ranges = append(names, in.Name), append(ranges, layer.Range{Value: in.Value, Low: in.Low, High: in.High, Look: lookOf(in.Name)})
		methods, warnings = append(methods, in.Method), append(warnings, in.Warnings...)
	}
	if span.empty() {
		return failed(function, errors.New("every value is undefined"))
	}
	f := rowsFigure("Values with their intervals", measure.Name, names)
	f.plot.X.Min, f.plot.X.Max = span.rounded()
	f.plot.Y.Padding, f.leastX = 6, span.low
	f.plot.Add(layer.Grid{X: true, Y: true}, ranges)
	if methods = once(methods); len(methods) > mostMethods {
		methods = append(methods[:mostMethods], fmt.Sprintf("and %d more", len(methods)-mostMethods))
	}
	f.note, f.warnings = sentences(methods...), once(warnings)
	f.warnUndefined(undefined, rowsAre)
	f.numbers = func(*Figure) *evallib.Table {
		t := evallib.NewTable(f.kind, rowsAre, cmp.Or(measure.Name, "value"), "low", "high")
		for i, r := range ranges {
			t.Add(names[i], r.Value, r.Low, r.High)
		}
		return t
	}
	return f
}
