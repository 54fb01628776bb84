package plots

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/plot"

	"evalnb/evallib"
	"evalnb/evallib/progress"
	"evalnb/plots/internal/glyphs"
	"evalnb/plots/internal/layer"
	"evalnb/plots/internal/ticks"
)

// Differences draws a bar for each item, a's score minus b's, from the largest to the smallest.
// It shows whether a gain is spread over the items or comes from a few.
func Differences(a, b evallib.Scores) *Figure {
	pairs, undefined, err := pairsOf(a, b)
	if err != nil {
		return failed("Differences", err)
	}
	sorted := make([]pair, len(pairs))
	for i, p := range ascending(len(pairs), func(i int) float64 { return -pairs[i].difference() }) {
		sorted[i] = pairs[p.index]
	}
	pairs = sorted
	first, second, shared := shortNames(a, b)
	measure := evallib.Measure{Descriptive: true}
	if a.Measure().Name == b.Measure().Name {
		measure = a.Measure()
	}
	f := differenceFigure("Difference on each "+a.ItemName(), pairs, first, second, a.ItemName(), measure)
	if len(pairs) > mostNamedItems {
		f.plot.X.Tick.Marker = plot.ConstantTicks(nil) // in this order, every tenth name would tell nothing
	}
	f.plot.X.Label.Text = count(len(pairs), a.ItemName()) + ", in order of difference"
	if measure.Name == "" {
		f.headline = shared
	}
	f.warnUndefined(undefined, a.ItemName())
	return f.ofScores(a, b)
}

// DifferenceFromMedian is TREC's graph of a system's score on each item minus the median of
// all the systems in res on that item. The items keep their order.
func DifferenceFromMedian(res *evallib.Results, system, measure string) *Figure {
	scores, err := scoresOf(res, measure)
	if err == nil {
		err = lookUp(func() { res.Scores(system, measure) })
	}
	if err == nil && len(scores) < 2 {
		err = errors.New("a median needs the results of several systems")
	}
	if err == nil {
		scores, err = evallib.Align(scores...)
	}
	if err != nil {
		return failed("DifferenceFromMedian", err)
	}
	values := make([][]float64, len(scores))
	for i, s := range scores {
		values[i] = s.Values()
	}
	medians, column := make([]float64, len(values[0])), make([]float64, len(values))
	work := progress.Start("computing medians", int64(len(medians)))
	defer work.Finish()
	for item := range medians {
		if err := work.Add(1); err != nil {
			return failed("DifferenceFromMedian", err)
		}
		for i := range values {
			column[i] = values[i][item]
		}
		slices.Sort(column) // NaN first
		if medians[item] = (column[(len(column)-1)/2] + column[len(column)/2]) / 2; math.IsNaN(column[0]) {
			medians[item] = math.NaN()
		}
	}
	own := scores[slices.Index(res.Systems(), res.Scores(system, measure).System())]
	pairs, undefined, err := definedPairs(own.Items(), own.Values(), medians)
	if err != nil {
		return failed("DifferenceFromMedian", err)
	}
	f := differenceFigure("Difference from the median on each "+own.ItemName(), pairs, own.System(), "median", own.ItemName(), own.Measure())
	f.note = fmt.Sprintf("The median is of %s on each %s, this one included.", count(len(scores), "system"), own.ItemName())
	f.warnUndefined(undefined, own.ItemName())
	return f.ofResults(res)
}

// mostNamedItems is the number of bars that can each have a name. Of more, the longest are labelled.
const mostNamedItems = 50

func extremeLabels(pairs []pair) layer.Labels {
	const eachSide, samples = 3, 16
	var labels layer.Labels
	for _, sign := range []float64{1, -1} {
		for _, i := range largest(len(pairs), eachSide, func(i int) float64 { return sign * pairs[i].difference() }) {
			labels.Labels = append(labels.Labels, layer.Label{X: float64(i), Y: pairs[i].difference(), Text: pairs[i].item})
		}
	}
	for i := 0; i < len(pairs); i += 1 + len(pairs)/(layer.MostPoints/samples) {
		for sample := 1.0; sample <= samples; sample++ {
			labels.X, labels.Y = append(labels.X, float64(i)), append(labels.Y, pairs[i].difference()*sample/samples)
		}
	}
	return labels
}

func differenceFigure(kind string, pairs []pair, first, second, itemName string, measure evallib.Measure) *Figure {
	f := newFigure(kind, itemName, "difference")
	if measure.Name != "" {
		f.plot.Y.Label.Text = "difference in " + measure.Name
	}
	above, below := layer.Bars{Color: layer.Blue}, layer.Bars{Color: layer.Vermilion}
	rising := 0
	for _, p := range pairs {
		if p.difference() > 0 {
			rising++
		}
	}
	above.Bars, below.Bars = make([]layer.Bar, 0, rising), make([]layer.Bar, 0, len(pairs)-rising)
	span, items := extentOf([]float64{0}), make([]string, len(pairs))
	for i, p := range pairs {
		at := float64(i)
		bar := layer.Bar{From: at - 0.4, To: at + 0.4, Value: p.difference()}
		if bar.Value > 0 {
			above.Bars = append(above.Bars, bar)
		} else if bar.Value < 0 {
			below.Bars = append(below.Bars, bar)
		}
		span.add(bar.Value)
		items[i] = p.item
	}
	f.nameAxis(&f.plot.X, items)
	f.plot.X.Padding, f.plot.Y.Padding = 3, 3
	f.plot.Y.Min, f.plot.Y.Max = span.rounded()
	f.plot.Add(layer.Grid{Y: true}, above, below, layer.Rule{Look: layer.Guide()})
	if len(pairs) > mostNamedItems {
		f.manyItems = true
		f.plot.Add(extremeLabels(pairs))
	}

	up, down := first+" better", second+" better"
	switch {
	case measure.Descriptive || measure.Name == "":
		up, down = first+" higher", second+" higher"
	case measure.LowerIsBetter:
		up, down = down, up
	}
	f.legend = []entry{
		{glyphs.InEnglish(up) + ": " + ticks.Grouped(len(above.Bars)), layer.Swatch(above.Color)},
		{glyphs.InEnglish(down) + ": " + ticks.Grouped(len(below.Bars)), layer.Swatch(below.Color)},
	}
	if ties := len(pairs) - len(above.Bars) - len(below.Bars); ties > 0 {
		f.legend = append(f.legend, entry{"equal: " + ticks.Grouped(ties), layer.Guide()})
	}
	f.numbers = func(*Figure) *evallib.Table {
		t := evallib.NewTable(kind, itemName, first, second, "difference")
		for _, p := range pairs {
			t.Add(p.item, p.a, p.b, p.difference())
		}
		return t
	}
	return f
}

// scoresOf gives every system's Scores under a measure.
func scoresOf(res *evallib.Results, measure string) (scores []evallib.Scores, err error) {
	if res == nil || len(res.Systems()) == 0 {
		return nil, errNoResults
	}
	err = lookUp(func() {
		for _, system := range res.Systems() {
			scores = append(scores, res.Scores(system, measure))
		}
	})
	return scores, err
}

// lookUp turns the panic of an unknown name into the figure's error.
func lookUp(find func()) (err error) {
	defer func() {
		switch cause := recover().(type) {
		case nil:
		case error:
			err = cause
		default:
			err = fmt.Errorf("%v", cause)
		}
	}()
	find()
	return nil
}
