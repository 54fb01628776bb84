package plots

import (
	"fmt"
	"math"
	"slices"
	"testing"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"

	"evalnb/evallib"
	"evalnb/evallib/collocation"
	"evalnb/evallib/significance"
)

// show times making a figure and all the forms that a notebook gets: SVG, PNG, PDF and text.
func show(b *testing.B, name string, figure func() *Figure) {
	b.Run(name, func(b *testing.B) {
		b.ReportAllocs()
		var bundle map[string][]byte
		for b.Loop() {
			bundle = must(figure().MIMEBundle())
		}
		b.ReportMetric(float64(len(bundle["image/svg+xml"]))/1000, "SVG-kB")
	})
}

// atBothSizes shows the figures that jobs names at a size and at ten times that.
func atBothSizes(b *testing.B, usual int, jobs func(n int, job func(name string, figure func() *Figure))) {
	for _, times := range []int{1, 10} {
		jobs(usual*times, func(name string, figure func() *Figure) { show(b, fmt.Sprintf("%s/%dx", name, times), figure) })
	}
}

func BenchmarkMainJob(b *testing.B) {
	res := robust(b)
	first := res.Scores("aplrob03a", "map")
	test := must(significance.Randomization{Seed: 1}.Paired(first, res.Scores("uwmtCR0", "map")))
	show(b, "PrecisionAtRank", func() *Figure { return PrecisionAtRank(res, 100) })
	show(b, "InterpolatedPR", func() *Figure { return InterpolatedPR(res) })
	show(b, "RankScatter", func() *Figure { return RankScatter(first, res.Scores("aplrob03a", "P_10")) })
	show(b, "NullDistribution", func() *Figure { return NullDistribution(test) })
}

func ownPlotOf[P plot.Plotter](newPlotter func(plotter.XYer) (P, error), x, y []float64) *plot.Plot {
	own, points := plot.New(), make(plotter.XYs, len(x))
	for i := range points {
		points[i] = plotter.XY{X: x[i], Y: y[i]}
	}
	own.Add(must(newPlotter(points)))
	return own
}

func BenchmarkScalePoints(b *testing.B) {
	atBothSizes(b, 100_000, func(n int, job func(string, func() *Figure)) {
		steps, x, y := Steps(1, float64(n), 1), normal(n, 1), normal(n, 2)
		first, second := evallib.NewScores("a", x), evallib.NewScores("b", y)
		line, scatter, names := ownPlotOf(plotter.NewLine, steps, y), ownPlotOf(plotter.NewScatter, x, y), numbered(n)
		shuffled := &significance.Test{Observed: 2, Shuffles: n, Null: &significance.NullDistribution{
			Values: slices.Sorted(slices.Values(x)), Shares: slices.Repeat([]float64{1 / float64(n)}, n), Below: -2, Above: 2}}
		job("Line", func() *Figure { return Line(steps, y) })
		job("Sweep", func() *Figure { return Sweep(Steps(1, float64(n), 1), math.Sqrt) })
		job("Scatter", func() *Figure { return Scatter(x, y) })
		job("Bars", func() *Figure { return Bars(names, y) })
		job("Histogram", func() *Figure { return Histogram(x) })
		job("Differences", func() *Figure { return Differences(first, second) })
		job("RankScatter", func() *Figure { return RankScatter(first, second) })
		job("NullDistribution", func() *Figure { return NullDistribution(shuffled) })
		job("FromPlotLine", func() *Figure { return FromPlot(line) })
		job("FromPlotScatter", func() *Figure { return FromPlot(scatter) })
	})
}

func BenchmarkScaleRanks(b *testing.B) {
	atBothSizes(b, 2000, func(n int, job func(string, func() *Figure)) {
		gold := must(collocation.Simulator{Candidates: n, Seed: 1}.Simulate())
		res := must(collocation.Evaluate(gold, must(collocation.Rank(gold, "t", "MI"))))
		job("PrecisionAtRank", func() *Figure { return PrecisionAtRank(res, 0) })
		job("PrecisionDifference", func() *Figure { return PrecisionDifference(res, res.Systems()[0], res.Systems()[1], 0) })
	})
}

func BenchmarkScaleSystems(b *testing.B) {
	atBothSizes(b, 100, func(n int, job func(string, func() *Figure)) {
		res, labels := simulated(numbered(n)...), confusions(numbered(n)...)
		compared := must(significance.Comparer{Baseline: "system 1", Test: significance.PairedT}.Compare(res, "map"))
		var intervals []*significance.Interval
		for _, system := range res.Systems() {
			intervals = append(intervals, must(significance.ConfidenceInterval(res.Scores(system, "map"))))
		}
		job("PrecisionAtRank", func() *Figure { return PrecisionAtRank(res, 0) })
		job("InterpolatedPR", func() *Figure { return InterpolatedPR(res) })
		job("Intervals", func() *Figure { return Intervals(res, "map") })
		job("IntervalsOf", func() *Figure { return IntervalsOf(intervals...) })
		job("RankScatter", func() *Figure { return RankScatter(res.BySystem("map"), res.BySystem("P_10")) })
		job("DifferenceFromMedian", func() *Figure { return DifferenceFromMedian(res, "system 1", "map") })
		job("SignificanceMatrix", func() *Figure { return SignificanceMatrix(compared, "map") })
		job("ConfusionMatrix", func() *Figure { return ConfusionMatrix(labels) })
		job("KappaByPrevalence", func() *Figure { return KappaByPrevalence(Steps(1/float64(n), 1, 1/float64(n))...) })
	})
}

func BenchmarkScalePanels(b *testing.B) {
	atBothSizes(b, 2, func(n int, job func(string, func() *Figure)) {
		job("Grid", func() *Figure { return Grid(4, slices.Repeat([]*Figure{simple()}, n)...) })
	})
}

func BenchmarkScalePairs(b *testing.B) {
	// The pairs grow tenfold when the systems grow by the root of ten.
	atBothSizes(b, 4000, func(cells int, job func(string, func() *Figure)) {
		res := simulated(numbered(int(math.Sqrt(float64(cells))))...)
		compared := must(significance.Comparer{Test: significance.PairedT}.Compare(res, "map"))
		job("SignificanceMatrix", func() *Figure { return SignificanceMatrix(compared, "map") })
	})
}
