package plots

import (
	"cmp"
	"errors"
	"fmt"
	"image/color"
	"math"
	"slices"

	"evalnb/evallib"
	"evalnb/evallib/meta"
	"evalnb/evallib/significance"
	"evalnb/plots/internal/layer"
	"evalnb/plots/internal/ticks"
)

// DiscriminativePower draws the share of the pairs of systems that each measure tells apart, at each
// significance level. The higher line belongs to the more discriminating measure.
//
//	plots.DiscriminativePower(meta.DiscriminativePower(res))
func DiscriminativePower(d *meta.Discrimination) *Figure {
	if d == nil {
		return noStudy("DiscriminativePower", "meta.DiscriminativePower")
	}
	f := studyFigure("Discriminative power", d.Curves(), d.Table())
	if f.err == nil {
		f.addRule("level "+readable(d.Level), layer.Rule{At: d.Level, Vertical: true, Look: layer.Guide(3, 2)})
	}
	return f.YRange(0, 1)
}

// SwapRate draws how often two sets of items put a pair of systems in opposite orders, by the size of the sets.
//
//	plots.SwapRate(meta.SwapRate(res))
func SwapRate(swaps *meta.Swaps) *Figure {
	if swaps == nil {
		return noStudy("SwapRate", "meta.SwapRate")
	}
	return studyFigure("Swap rate", swaps.Curves(), swaps.Table())
}

// Generalizability draws the generalizability coefficient and dependability by the number of items, with 95% bands.
//
//	plots.Generalizability(meta.Generalizability(res, "map"))
func Generalizability(r *meta.Reliability) *Figure {
	if r == nil {
		return noStudy("Generalizability", "meta.Generalizability")
	}
	return studyFigure("Generalizability", r.Curves(), r.Table()).YRange(0, 1)
}

// Robustness draws how like the ranking with all judgments each measure's ranking is with fewer.
//
//	plots.Robustness(meta.ByPoolDepth(gold, runs, "map", "bpref")).LogX()
func Robustness(r *meta.Robustness) *Figure {
	if r == nil {
		return noStudy("Robustness", "meta.ByPoolDepth or meta.ByJudgments")
	}
	return studyFigure("Ranking with fewer judgments", r.Curves(), r.Table())
}

// Power draws the chance of a significant result by the number of items, from two systems' scores in a pilot.
//
//	plots.Power(significance.Power{Difference: 0.02}, a, b)
func Power(plan significance.Power, a, b evallib.Scores) *Figure {
	curve, err := plan.Curve(a, b)
	if err != nil {
		return failed("Power", err)
	}
	f := Curves(curve)
	f.kind = "Power"
	if f.err == nil {
		wanted := cmp.Or(plan.Power, 0.8)
		f.addRule("power "+readable(wanted), layer.Rule{At: wanted, Look: layer.Guide(3, 2)})
	}
	return f.ofScores(a, b).YRange(0, 1)
}

// Correlations draws Kendall's τ-b between the rankings under each two measures.
//
//	plots.Correlations(meta.Correlations(res))
func Correlations(c *meta.CorrelationMatrix) *Figure {
	if c == nil {
		return noStudy("Correlations", "meta.Correlations")
	}
	measures, table := c.Measures(), c.Table()
	tau := func(row, column int) float64 { return c.Tau(measures[row], measures[column]) }
	f := matrixFigure("Correlations of measures", measures, measures)
	f.height += 50
	f.width = max(f.width, usualWidth*0.7)
	f.plot.Add(layer.Cells{
		Rows: len(measures), Columns: len(measures),
		Color: func(row, column int) color.NRGBA {
			switch value := tau(row, column); {
			case math.IsNaN(value):
				return layer.Tint(layer.Grey, 0.22)
			case value < 0:
				return layer.Tint(layer.Orange, value*value)
			default: // squares set apart the high values, which are the usual ones
				return layer.Tint(layer.Blue, value*value)
			}
		},
		Text: func(row, column int) string {
			if math.IsNaN(tau(row, column)) {
				return "?"
			}
			return ticks.Fixed(tau(row, column), 2)
		},
	})
	f.headline = "Kendall’s τ-b between rankings of the systems"
	f.numbers = func(*Figure) *evallib.Table { return c.Table() }
	return f.ofTable(table)
}

// LeaveOneOut draws how much each run's score changes when the pool is made without it.
//
//	plots.LeaveOneOut(retrieval.LeaveOneOut(gold, runs, 10, "map"))
func LeaveOneOut(table *evallib.Table) *Figure {
	if table == nil || !slices.Contains(table.Columns(), "system") || !slices.Contains(table.Columns(), "change") {
		return failed("LeaveOneOut", errors.New("give the table of retrieval.LeaveOneOut"))
	}
	sorted := table.SortBy("change")
	systems := make([]string, sorted.Len())
	for row := range systems {
		systems[row] = sorted.Cell(row, "system").String()
	}
	f := Bars(systems, sorted.Column("change")).XLabel("change when left out")
	f.kind, f.headline = "Left out of the pool", table.Caption()
	return f.ofTable(table)
}

func noStudy(kind, source string) *Figure {
	return failed(kind, fmt.Errorf("there is nothing to draw; give the result of %s", source))
}

func studyFigure(kind string, curves []evallib.Curve, table *evallib.Table) *Figure {
	f := Curves(curves...)
	f.kind = kind
	return f.ofTable(table)
}

func (f *Figure) ofTable(table *evallib.Table) *Figure {
	return f.inherit(table.Notes(), table.Warnings(), false)
}
