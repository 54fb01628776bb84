package formula

import (
	"cmp"
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/stat"
	"pgregory.net/rapid"
)

// byDefinition computes a formula of regression the slow way.
func byDefinition(name string, x, y []float64) float64 {
	varies := func(values []float64) bool { return len(values) > 0 && slices.Min(values) < slices.Max(values) }
	if !varies(x) || (name != R2 && !varies(y)) {
		return math.NaN()
	}
	ranksX, ranksY := make([]float64, len(x)), make([]float64, len(x))
	var xy, xx, yy float64
	for i := range x {
		for j := range x {
			a, b := float64(cmp.Compare(x[i], x[j])), float64(cmp.Compare(y[i], y[j]))
			xy, xx, yy, ranksX[i], ranksY[i] = xy+a*b, xx+a*a, yy+b*b, ranksX[i]+a, ranksY[i]+b
		}
	}
	return map[string]float64{R2: stat.RSquaredFrom(y, x, nil), Pearson: stat.Correlation(x, y, nil),
		Spearman: stat.Correlation(ranksX, ranksY, nil), Kendall: xy / math.Sqrt(xx*yy)}[name]
}

func TestRegressionEqualsItsDefinitions(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		n := rapid.IntRange(1, 9).Draw(t, "rows")
		values := rapid.SliceOfN(rapid.SampledFrom([]float64{0.1, 0.2, 0.3, -1, 7, 1000}), n, n)
		x, y := values.Draw(t, "x"), values.Draw(t, "y")
		weights := rapid.SliceOfN(rapid.SampledFrom([]float64{0, 1, 3}), n, n).Draw(t, "weights")
		var manyX, manyY []float64
		for i, w := range weights {
			manyX, manyY = append(manyX, slices.Repeat(x[i:i+1], int(w))...), append(manyY, slices.Repeat(y[i:i+1], int(w))...)
		}
		for _, name := range []string{R2, Pearson, Spearman, Kendall} {
			check := func(what string, got, want float64) {
				if math.IsNaN(got) != math.IsNaN(want) || math.Abs(got-want) > 1e-7*max(1, math.Abs(want)) {
					t.Fatalf("%s %s = %v, want %v", name, what, got, want)
				}
			}
			f, columns, whole := defined[name], [][]float64{x, y}, byDefinition(name, x, y)
			check("of all rows", f.OfRows(nil, columns)(nil), whole)
			check("with weights", f.OfRows(nil, columns)(weights), byDefinition(name, manyX, manyY))
			for i, got := range f.WithoutEach(nil, columns) {
				check("without a row", got, byDefinition(name, slices.Concat(x[:i], x[i+1:]), slices.Concat(y[:i], y[i+1:])))
			}
			if f.Standardize != nil {
				check("standardised", f.OfRows(nil, f.Standardize(nil, columns))(nil), whole)
			}
		}
	})
}
