package plots

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"

	"gonum.org/v1/plot/vg"

	"evalnb/evallib"
	"evalnb/evallib/progress"
	"evalnb/internal/limit"
	"evalnb/plots/internal/layer"
	"evalnb/plots/internal/ticks"
)

var errNoNumbers = errors.New("there are no numbers to draw")

// Line joins your own points in the order given, with a line for each y. A NaN leaves a gap.
//
//	plots.Line(depths, precision, recall).XLabel("depth").Legend("precision", "recall")
func Line(x []float64, ys ...[]float64) *Figure { return lineFigure("Line", x, ys) }

// Sweep draws a line for each function, at the given values of its parameter.
//
//	f := func(recall float64) float64 { return 2 * 0.8 * recall / (0.8 + recall) }
//	plots.Sweep(plots.Steps(0, 1, 0.01), f).XLabel("recall").YLabel("F at precision 0.8")
func Sweep(values []float64, functions ...func(float64) float64) *Figure {
	task := progress.Start("sweeping", int64(len(values)*len(functions)))
	defer task.Finish()
	values = slices.Sorted(slices.Values(values))
	ys := make([][]float64, len(functions))
	for i, function := range functions {
		if function == nil {
			return failed("Sweep", fmt.Errorf("function %d is nil", i+1))
		}
		ys[i] = make([]float64, len(values))
		for at, value := range values {
			ys[i][at] = function(value)
			if err := task.Add(1); err != nil {
				return failed("Sweep", err)
			}
		}
	}
	return lineFigure("Sweep", values, ys)
}

// Steps gives from, from+step, … up to and including to: Steps(0, 1, 0.25) is 0, 0.25, 0.5, 0.75, 1.
// It panics if step is not above 0, or makes more than ten million values.
func Steps(from, to, step float64) []float64 {
	most := limit.Limit{Variable: "EVALNB_MAX_STEPS", Default: 10_000_000}
	last := math.Floor((to-from)/step + 1e-9)
	if !(step > 0 && last >= 0) || math.IsInf(step, 0) {
		panic(fmt.Errorf("plots.Steps(%v, %v, %v): give the lower end first, and a step above 0", from, to, step))
	}
	if last >= float64(most.Value()) {
		panic(fmt.Errorf("plots.Steps(%v, %v, %v): that makes more values than %v", from, to, step, most))
	}
	values := make([]float64, int(last)+1)
	// Rounding to a billionth of the step makes 3 × 0.1 the 0.3 that a user would type.
	scale := math.Pow(10, 9-math.Floor(math.Log10(step)))
	for i := range values {
		value := from + float64(i)*step
		if scale >= 1 && scale <= 1e22 && math.Abs(value*scale) < 1e15 {
			value = math.Round(value*scale) / scale
		}
		values[i] = min(value, to)
	}
	return values
}

func lineFigure(function string, x []float64, ys [][]float64) *Figure {
	x = slices.Clone(x)
	all := make([]series, len(ys))
	span := extentOf()
	var gaps int
	for i, y := range ys {
		if err := checkPairs(x, y); err != nil {
			return failed(function, err)
		}
		all[i] = series{Curve: evallib.Curve{X: x, Y: slices.Clone(y)}, position: i, smooth: len(x) > layer.AllMarked}
		if len(ys) > 1 {
			all[i].Name = "line " + strconv.Itoa(i+1)
		}
		span.add(y...)
		gaps += countNaN(y)
	}
	if i := slices.IndexFunc(x, math.IsNaN); i >= 0 {
		return failed(function, fmt.Errorf("value %d of x is NaN", i+1))
	}
	if span.empty() {
		return failed(function, errNoNumbers)
	}
	f := newFigure(function, "", "")
	f.spanAxes(x, span)
	f.addSeries(curveSet{all: all})
	f.warnUndefined(gaps, "point")
	f.numbers = func(labelled *Figure) *evallib.Table {
		columns := []string{cmp.Or(labelled.plot.X.Label.Text, "x")}
		for _, s := range labelled.curves.all {
			columns = append(columns, cmp.Or(s.title(), labelled.plot.Y.Label.Text, "y"))
		}
		t := evallib.NewTable(function, columns...)
		for i := range x {
			row := []any{exact(x[i])}
			for _, s := range all {
				row = append(row, s.Y[i])
			}
			t.Add(row...)
		}
		return t
	}
	return f
}

// Scatter draws a point for each pair of your own numbers, larger where pairs coincide.
// With over 5,000 points it shades by their density.
func Scatter(x, y []float64) *Figure {
	if err := checkPairs(x, y); err != nil {
		return failed("Scatter", err)
	}
	points := layer.Points{X: make([]float64, 0, len(x)), Y: make([]float64, 0, len(y)), Look: pointLook()}
	for i := range x {
		if !math.IsNaN(x[i]) && !math.IsNaN(y[i]) {
			points.X, points.Y = append(points.X, x[i]), append(points.Y, y[i])
		}
	}
	if len(points.X) == 0 {
		return failed("Scatter", errNoNumbers)
	}
	f := newFigure("Scatter", "", "")
	f.width, f.note = usualWidth*0.8, pointsNote(points)
	f.spanAxes(points.X, extentOf(points.Y))
	f.plot.X.Min, f.plot.X.Max = extentOf(points.X).rounded()
	f.plot.Add(layer.Grid{X: true}, points)
	f.warnUndefined(len(x)-len(points.X), "point")
	f.numbers = func(labelled *Figure) *evallib.Table {
		t := evallib.NewTable(f.kind, cmp.Or(labelled.plot.X.Label.Text, "x"), cmp.Or(labelled.plot.Y.Label.Text, "y"))
		for i := range points.X {
			t.Add(points.X[i], points.Y[i])
		}
		return t
	}
	return f
}

func pointLook() layer.Look {
	return layer.Look{Color: layer.Fade(layer.Blue, 0.8), Marker: layer.Circle}
}

// pointsNote explains what a reader could not guess from the points.
func pointsNote(points layer.Points) string {
	if len(points.X) > layer.MostPoints {
		return "Darker where the " + count(len(points.X), "point") + " are denser."
	}
	seen := map[[2]float64]bool{}
	for i, x := range points.X {
		seen[[2]float64{x, points.Y[i]}] = true
	}
	if len(seen) < len(points.X) {
		return "A larger point stands for several."
	}
	return ""
}

// Bars draws a named bar for each of your own numbers, from the top down.
//
//	plots.Bars([]string{"noun", "verb"}, []float64{0.91, 0.84}).XLabel("recall")
func Bars(names []string, values []float64) *Figure {
	if len(names) != len(values) {
		return failed("Bars", fmt.Errorf("%s but %s", count(len(names), "name"), count(len(values), "value")))
	}
	span := extentOf(values)
	if err := checkSize("the values", values); err != nil || span.empty() {
		return failed("Bars", cmp.Or(err, errNoNumbers))
	}
	names, values = slices.Clone(names), slices.Clone(values)
	f := rowsFigure("Bars", "", names)
	span.add(0)
	if span.low == span.high {
		span.high = 1
	}
	f.plot.X.Min, f.plot.X.Max = span.rounded()
	f.plot.X.Tick.Marker = ticks.Round{Whole: allWhole(values)}
	bars := layer.Bars{Bars: make([]layer.Bar, 0, len(values)), Color: layer.Blue, Horizontal: true}
	for i, v := range values {
		if !math.IsNaN(v) {
			bars.Bars = append(bars.Bars, layer.Bar{From: float64(i) - 0.35, To: float64(i) + 0.35, Value: v})
		}
	}
	f.plot.Add(layer.Grid{X: true}, bars, layer.Rule{Vertical: true, Look: layer.Guide()})
	f.warnUndefined(countNaN(values), "bar")
	f.numbers = func(labelled *Figure) *evallib.Table {
		t := evallib.NewTable(f.kind, "name", cmp.Or(labelled.plot.X.Label.Text, "value"))
		for i, name := range names {
			t.Add(name, values[i])
		}
		return t
	}
	return f
}

// rowsFigure has a named row for each thing, and grows with their number.
func rowsFigure(kind, valueLabel string, names []string) *Figure {
	const rowHeight, rest = 14, 80
	f := newFigure(kind, valueLabel, "")
	f.sideways, f.plot.Y.Padding = true, 3
	f.rowsHeight = rowHeight * max(3, vg.Length(len(names)))
	f.height = min(pageHeight, rest+f.rowsHeight)
	f.nameAxis(&f.plot.Y, names)
	return f
}

func (f *Figure) spanAxes(x []float64, y extent) {
	across := extentOf(x)
	f.detachAxes()
	f.plot.X.Min, f.plot.X.Max = ticks.Widen(across.low, across.high)
	f.plot.X.Tick.Marker = ticks.Round{Whole: allWhole(x) && across.low < across.high}
	// Round ends, if they cost little room.
	if low, high := across.rounded(); high-low < 1.12*(across.high-across.low) {
		f.plot.X.Min, f.plot.X.Max = low, high
	}
	f.plot.Y.Min, f.plot.Y.Max = y.rounded()
	f.leastX, f.leastY = across.low, y.low
	f.plot.Add(layer.Grid{Y: true})
}

func checkPairs(x, y []float64) error {
	if len(x) != len(y) {
		return fmt.Errorf("x has %s but y has %d", count(len(x), "value"), len(y))
	}
	return cmp.Or(checkSize("x", x), checkSize("y", y))
}

func countNaN(values []float64) (n int) {
	for _, v := range values {
		if math.IsNaN(v) {
			n++
		}
	}
	return n
}

func (f *Figure) warnUndefined(n int, noun string) {
	if n > 0 {
		f.warnings = append(f.warnings, "not drawn: "+count(n, noun)+" with an undefined (NaN) value")
	}
}
