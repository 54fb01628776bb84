package plots

import (
	"errors"
	"fmt"
	"image/color"
	"math"
	"slices"
	"strings"

	"evalnb/evallib"
	"evalnb/evallib/significance"
	"evalnb/plots/internal/layer"
)

// SignificanceMatrix shows which pairs of systems differ under a measure. Systems are in
// order, best first, and each cell holds the pair's corrected p, rounded up.
//
//	plots.SignificanceMatrix(significance.Compare(res), "map")
func SignificanceMatrix(comparison *significance.Comparison, measure string) *Figure {
	if comparison == nil {
		return failed("SignificanceMatrix", errors.New("the comparison is nil; get one from significance.Compare"))
	}
	var systems []string
	var pairs []significance.Pair
	if err := lookUp(func() { systems, pairs = comparison.Systems(measure), comparison.Pairs(measure) }); err != nil {
		return failed("SignificanceMatrix", err)
	}
	place := make(map[string]int, len(systems))
	for i, system := range systems {
		place[system] = i
	}
	columns, firstColumn := systems, 0
	if comparison.Baseline != "" {
		columns, firstColumn = []string{comparison.Baseline}, place[comparison.Baseline]
	}
	tests := make([]*significance.Pair, len(systems)*len(columns))
	for i, p := range pairs {
		tests[place[p.A]*len(columns)+place[p.B]-firstColumn] = &pairs[i]
		if comparison.Baseline == "" {
			tests[place[p.B]*len(columns)+place[p.A]] = &pairs[i]
		}
	}
	// Dark, light and lighter, so that they differ in grey too.
	better, worse, alike := layer.Blue, layer.Tint(layer.Orange, 0.75), layer.Tint(layer.Grey, 0.22)
	f := matrixFigure("Pairwise significance", systems, columns)
	f.height += 50
	f.width = max(f.width, usualWidth*0.7)
	f.plot.Add(layer.Cells{
		Rows: len(systems), Columns: len(columns),
		Color: func(row, column int) color.NRGBA {
			switch test := tests[row*len(columns)+column]; {
			case test == nil:
				return color.NRGBA{}
			case !test.Significant:
				return alike
			case row < firstColumn+column:
				return better
			}
			return worse
		},
		Text: func(row, column int) string {
			if test := tests[row*len(columns)+column]; test != nil {
				return shortP(test.AdjustedP)
			}
			if comparison.Baseline != "" {
				return "baseline"
			}
			return ""
		},
	})
	f.legend = []entry{{"row is better", layer.Swatch(better)}, {"row is worse", layer.Swatch(worse)}, {"not told apart", layer.Swatch(alike)}}
	f.headline = fmt.Sprintf("p of each pair’s difference in %s", measure)
	f.note, f.warnings = sentences(comparison.Method), slices.Clone(comparison.Warnings)
	f.numbers = func(*Figure) *evallib.Table {
		t := evallib.NewTable(f.kind, "a", "b", "difference", "adjusted p", "significant")
		for _, p := range pairs {
			t.Add(p.A, p.B, p.Difference, p.AdjustedP, p.Significant)
		}
		return t
	}
	return f
}

// shortP fits a cell. It rounds up, so that a p just above the level never reads as the level.
func shortP(p float64) string {
	switch {
	case math.IsNaN(p):
		return "?"
	case p < 0.001:
		return "<.001"
	case p > 0.99:
		return "1"
	case p > 0.099:
		return strings.TrimPrefix(fmt.Sprintf("%.2f", math.Ceil(p*100-1e-9)/100), "0")
	}
	return strings.TrimPrefix(fmt.Sprintf("%.3f", math.Ceil(p*1000-1e-9)/1000), "0")
}
