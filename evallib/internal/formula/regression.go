package formula

import (
	"math"
	"slices"
)

// The formulas of regression. RMSE takes the squared errors; the others take the gold's values and the system's.
const (
	RMSE     = "rmse"
	R2       = "r2"
	Pearson  = "pearson"
	Spearman = "spearman"
	Kendall  = "kendall"
)

const bothMustVary = "the gold's values and the system's must both vary"

func init() {
	define(RMSE, Formula{Fits: takes(0, 1), Undefined: "it needs an item",
		OfTotals: func(_, totals []float64, items float64) float64 { return math.Sqrt(max(0, totals[0]) / items) }})
	define(R2, Formula{Fits: takes(0, 2), Undefined: "the gold's values must vary",
		OfRows: ofMoments(moments.r2), WithoutEach: momentsWithoutEach(moments.r2)})
	define(Pearson, Formula{Fits: takes(0, 2), Undefined: bothMustVary,
		OfRows: ofMoments(moments.pearson), WithoutEach: momentsWithoutEach(moments.pearson), Standardize: standardScores})
}

// moments are the means of some rows, with their sums of squares and products around those means.
type moments struct {
	n, meanX, meanY float64
	xx, yy, xy      float64
	errors          float64 // Σ(x − y)²
}

// momentsOf measures from the first row that counts. Equal values then have no spread at all,
// and large ones lose no digits.
func momentsOf(x, y, weights []float64) (m moments) {
	first := slices.IndexFunc(weights, func(w float64) bool { return w > 0 })
	if first < 0 {
		return m
	}
	x, y = x[:len(weights)], y[:len(weights)]
	x0, y0 := x[first], y[first]
	var n, sumX, sumY float64
	for i, w := range weights {
		n, sumX, sumY = n+w, sumX+w*(x[i]-x0), sumY+w*(y[i]-y0)
	}
	shiftX, shiftY := sumX/n, sumY/n
	var xx, yy, xy, errors float64
	for i, w := range weights {
		dx, dy, miss := x[i]-x0-shiftX, y[i]-y0-shiftY, x[i]-y[i]
		xx, yy, xy, errors = xx+w*dx*dx, yy+w*dy*dy, xy+w*dx*dy, errors+w*miss*miss
	}
	return moments{n, x0 + shiftX, y0 + shiftY, xx, yy, xy, errors}
}

func (m moments) pearson() float64 { return correlation(m.xy, m.xx, m.yy) }

func correlation(xy, xx, yy float64) float64 {
	if !(xx > 0 && yy > 0) {
		return math.NaN()
	}
	scale := math.Sqrt(xx * yy) // one root, so that a straight line gives exactly 1
	if scale < 1e-150 || math.IsInf(scale, 0) {
		scale = math.Sqrt(xx) * math.Sqrt(yy)
	}
	return min(1, max(-1, xy/scale))
}

func (m moments) r2() float64 {
	if !(m.xx > 0) {
		return math.NaN()
	}
	return 1 - m.errors/m.xx
}

func unitWeights(n int) []float64 { return slices.Repeat([]float64{1}, n) }

func ofMoments(value func(moments) float64) func([]float64, [][]float64) Weighted {
	return func(_ []float64, columns [][]float64) Weighted {
		return func(weights []float64) float64 {
			if weights == nil {
				weights = unitWeights(len(columns[0]))
			}
			return value(momentsOf(columns[0], columns[1], weights))
		}
	}
}

func momentsWithoutEach(value func(moments) float64) func([]float64, [][]float64) []float64 {
	return func(_ []float64, columns [][]float64) []float64 {
		x, y, weights := columns[0], columns[1], unitWeights(len(columns[0]))
		all, values := momentsOf(x, y, weights), make([]float64, len(x))
		for i := range values {
			dx, dy, share := x[i]-all.meanX, y[i]-all.meanY, all.n/(all.n-1)
			rest := moments{xx: all.xx - share*dx*dx, yy: all.yy - share*dy*dy, xy: all.xy - share*dx*dy}
			rest.errors = all.errors - (x[i]-y[i])*(x[i]-y[i])
			// Subtracting a row that holds nearly all the spread would leave rounding error. Few rows can.
			if rest.xx < all.xx/100 || rest.yy < all.yy/100 {
				weights[i] = 0
				rest = momentsOf(x, y, weights)
				weights[i] = 1
			}
			values[i] = value(rest)
		}
		return values
	}
}

// standardScores gives the system's values a mean of 0 and a variance of 1.
func standardScores(_ []float64, columns [][]float64) [][]float64 {
	m := momentsOf(columns[0], columns[1], unitWeights(len(columns[0])))
	deviation, scores := math.Sqrt(m.yy/m.n), make([]float64, len(columns[1]))
	for i, v := range columns[1] {
		scores[i] = (v - m.meanY) / deviation
	}
	return [][]float64{columns[0], scores}
}
