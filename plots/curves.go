package plots

import (
	"cmp"
	"errors"
	"math"
	"slices"

	"evalnb/evallib"
	"evalnb/evallib/progress"
	"evalnb/plots/internal/glyphs"
	"evalnb/plots/internal/layer"
	"evalnb/plots/internal/ticks"
)

var errNoResults = errors.New("there are no results; get some from a task's Evaluate")

// PrecisionAtRank draws each system's precision at ranks 1 to depth, with a 95% band.
// A depth of 0 means every rank. To draw some of the systems, pass res.Select("a", "b").
// Over seven systems are drawn without bands, on an axis that fits them; to follow one,
// see [Figure.Highlight] and [Figure.SmallMultiples].
//
// Lists of collocation candidates get their baseline too, and for two of them the ranks at
// which they differ are marked. Overlapping bands don't show that two systems are alike:
// [PrecisionDifference] answers that.
func PrecisionAtRank(res *evallib.Results, depth int) *Figure {
	all, err := seriesOf(res, func(system string) (evallib.Curve, error) { return res.PrecisionCurve(system, depth) })
	if err != nil {
		return failed("PrecisionAtRank", err)
	}
	f, err := precisionFigure("Precision at each rank", res, all)
	if err != nil {
		return failed("PrecisionAtRank", err)
	}
	deepest := 0.0
	for _, s := range all {
		deepest = max(deepest, s.X[len(s.X)-1])
	}
	f.rankAxis(deepest)
	if len(all) == 2 && !math.IsNaN(all[0].Baseline) {
		if difference, err := res.DifferenceCurve(all[0].Name, all[1].Name, depth); err == nil {
			f.addRug(difference)
			f.note = sentences(f.note, "Marked ranks: "+difference.Method+", uncorrected")
			f.numbers = func(*Figure) *evallib.Table { return curveTable(f.kind, "system", all, difference.Differs) }
		}
	}
	return f.ofResults(res)
}

// InterpolatedPR draws each system's interpolated precision at recall 0, 0.1, … 1: the best
// precision at that recall or beyond. The note under it names the definition that was used.
func InterpolatedPR(res *evallib.Results) *Figure {
	all, err := seriesOf(res, res.InterpolatedCurve)
	if err != nil {
		return failed("InterpolatedPR", err)
	}
	f, err := precisionFigure("Interpolated precision at 11 recall levels", res, all)
	if err != nil {
		return failed("InterpolatedPR", err)
	}
	f.plot.X.Min, f.plot.X.Max = 0, 1
	return f.ofResults(res)
}

// PrecisionDifference draws system a's precision minus system b's at ranks 1 to depth
// (0 for all), with the 95% band of the paired difference. Where the band leaves out 0
// the rank is marked; those marks are not corrected for the number of ranks.
func PrecisionDifference(res *evallib.Results, a, b string, depth int) *Figure {
	if res == nil {
		return failed("PrecisionDifference", errNoResults)
	}
	curve, err := res.DifferenceCurve(a, b, depth)
	if err != nil {
		return failed("PrecisionDifference", err)
	}
	f := newFigure("Difference in precision at each rank", curve.XLabel, curve.YLabel)
	f.detachAxes()
	f.rankAxis(curve.X[len(curve.X)-1])
	span := extentOf(curve.Y, curve.Low, curve.High, []float64{-0.01, 0.01})
	span.low -= (span.high - span.low) * 0.06 // room for the marks
	f.plot.Y.Min, f.plot.Y.Max = span.rounded()
	f.plot.Add(layer.Grid{Y: true}, layer.Rule{Look: layer.Guide()})
	if curve.Low != nil {
		f.plot.Add(layer.Band{X: curve.X, Low: curve.Low, High: curve.High, Color: layer.Fade(layer.Dark, 0.18)})
	}
	look := layer.Look{Color: layer.Black, Width: 1.3} // no system's look, since it is none of them
	f.plot.Add(layer.Line{X: curve.X, Y: curve.Y, Look: look})
	f.legend, f.note = []entry{{glyphs.InEnglish(curve.Name), look}}, sentences(curve.Method)
	if curve.Differs != nil {
		f.addRug(curve)
		f.note = sentences(curve.Method, "Marks are not corrected for the number of ranks")
	}
	f.numbers = func(*Figure) *evallib.Table {
		return curveTable(f.kind, "system", []series{{Curve: curve}}, curve.Differs)
	}
	return f.ofResults(res)
}

func seriesOf(res *evallib.Results, curveOf func(system string) (evallib.Curve, error)) ([]series, error) {
	if res == nil || len(res.Systems()) == 0 {
		return nil, errNoResults
	}
	task := progress.Start("computing curves", int64(len(res.Systems())))
	defer task.Finish()
	var all []series
	for _, system := range res.Systems() {
		curve, err := curveOf(system)
		if err := cmp.Or(err, task.Add(1)); err != nil {
			return nil, err
		}
		all = append(all, series{Curve: curve, position: res.Position(system)})
	}
	return all, nil
}

// relatedCurves gives the curves by which many systems get their looks, so that these
// are the same in every figure of their precision. It is nil where looks don't depend on curves.
func relatedCurves(res *evallib.Results) ([][]series, error) {
	const usualDepth = 100
	if n := len(res.Systems()); n <= fewCurves || n > mostNamed {
		return nil, nil
	}
	atRank, err := seriesOf(res, func(system string) (evallib.Curve, error) { return res.PrecisionCurve(system, usualDepth) })
	if err != nil {
		return nil, err
	}
	interpolated, err := seriesOf(res, res.InterpolatedCurve)
	return [][]series{atRank, interpolated}, err
}

func precisionFigure(kind string, res *evallib.Results, all []series) (*Figure, error) {
	related, err := relatedCurves(res)
	if err != nil {
		return nil, err
	}
	f := newFigure(kind, all[0].XLabel, all[0].YLabel)
	f.detachAxes()
	f.plot.Y.Min, f.plot.Y.Max = 0, 1
	f.plot.Add(layer.Grid{Y: true})
	f.addCurves(curveSet{all: all, related: related, fitted: len(all) > fewCurves})
	if len(methodsOf(all)) > 1 {
		f.warnings = append(f.warnings, "the systems were not all scored on the same number of items, so their curves may not be comparable")
	}
	return f, nil
}

// addCurves draws systems' curves with their baselines, and gives the figure their methods and their table.
// It is the one call that a new figure of curves needs, once its axes are set.
func (f *Figure) addCurves(set curveSet) {
	const mostBaselines, mostUnsorted = 3, 3
	all, kind := set.all, f.kind
	var baselines []float64
	for _, s := range all {
		if !math.IsNaN(s.Baseline) && !slices.Contains(baselines, s.Baseline) && len(baselines) < mostBaselines {
			baselines = append(baselines, s.Baseline)
		}
	}
	f.levels = append(f.levels, baselines...)
	if len(all) > fewCurves {
		f.height = crowdHeight
	}
	set.sorted = len(all) > mostUnsorted
	f.addSeries(set)
	for _, baseline := range baselines {
		f.addRule("baseline, "+readable(baseline), layer.Rule{At: baseline, Look: layer.Guide(3, 2)})
	}
	f.note = sentences(methodsOf(all)...)
	f.numbers = func(*Figure) *evallib.Table { return curveTable(kind, "system", all, nil) }
}

func methodsOf(all []series) (methods []string) {
	for _, s := range all {
		methods = append(methods, s.Method)
	}
	return once(methods)
}

func (f *Figure) rankAxis(deepest float64) {
	f.plot.X.Min, f.plot.X.Max, f.leastX = 1, deepest, 1
	f.plot.X.Tick.Marker = ticks.Round{Ranks: true}
}

func (f *Figure) addRug(difference evallib.Curve) {
	name := "ranks with p < 0.05"
	if !slices.Contains(difference.Differs, true) {
		name += ": none"
	}
	f.plot.Add(layer.Rug{X: difference.X, Marked: difference.Differs, Color: layer.Dark})
	f.legend = append(f.legend, entry{name, layer.Look{Color: layer.Dark, Width: 4}})
}

func curveTable(caption, seriesAre string, all []series, differs []bool) *evallib.Table {
	columns := []string{seriesAre, all[0].XLabel, all[0].YLabel}
	banded := slices.ContainsFunc(all, func(s series) bool { return s.Low != nil })
	if banded {
		columns = append(columns, "low", "high")
	}
	hasBaseline := slices.ContainsFunc(all, func(s series) bool { return !math.IsNaN(s.Baseline) && s.Baseline != 0 })
	if hasBaseline {
		columns = append(columns, "baseline")
	}
	if differs != nil {
		columns = append(columns, "differs")
	}
	t := evallib.NewTable(caption, columns...)
	for _, s := range all {
		for i, x := range s.X {
			row := []any{s.Name, exact(x), s.Y[i]}
			if s.Low != nil {
				row = append(row, s.Low[i], s.High[i])
			} else if banded {
				row = append(row, math.NaN(), math.NaN())
			}
			if hasBaseline {
				row = append(row, s.Baseline)
			}
			if differs != nil {
				row = append(row, differs[i])
			}
			t.Add(row...)
		}
	}
	return t
}
