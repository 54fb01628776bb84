// Package numeric holds the statistics that curves, tasks and tests share.
package numeric

import (
	"math"

	"gonum.org/v1/gonum/mathext"
	"gonum.org/v1/gonum/stat/distuv"
)

// F weighs recall β times as much as precision. It is 0 if either is, even where the other is undefined.
func F(precision, recall, beta float64) float64 {
	if precision == 0 || recall == 0 {
		return 0
	}
	return (1 + beta*beta) * precision * recall / (beta*beta*precision + recall)
}

// BinomialInterval is the exact (Clopper-Pearson) interval for k successes in n trials.
func BinomialInterval(k, n int, confidence float64) (low, high float64) {
	tail := (1 - confidence) / 2
	low, high = 0, 1
	if k > 0 {
		low = mathext.InvRegIncBeta(float64(k), float64(n-k+1), tail)
	}
	if k < n {
		high = mathext.InvRegIncBeta(float64(k+1), float64(n-k), 1-tail)
	}
	return low, high
}

// StudentCritical is the t that leaves the given confidence between −t and t.
func StudentCritical(degrees, confidence float64) float64 {
	return distuv.StudentsT{Sigma: 1, Nu: degrees}.Quantile((1 + confidence) / 2)
}

// Fisher is Fisher's exact test of the table with rows (a, b) and (c, d). less and greater
// are the tails of a; twoSided sums the tables that are no more likely than this one.
func Fisher(a, b, c, d int) (less, greater, twoSided float64) {
	row, column, total := float64(a+b), float64(a+c), float64(a+b+c+d)
	lowest, highest := max(0, row+column-total), min(row, column)
	mode := min(max(math.Floor((row+1)*(column+1)/(total+2)), lowest), highest)
	// Probabilities relative to the mode's follow from a ratio, and end where they underflow.
	walk := func(visit func(x, weight float64)) {
		for x, w := mode, 1.0; x <= highest && w > 1e-305; x++ {
			visit(x, w)
			w *= (row - x) * (column - x) / ((x + 1) * (total - row - column + x + 1))
		}
		for x, w := mode, 1.0; x > lowest && w > 1e-305; x-- {
			w *= x * (total - row - column + x) / ((row - x + 1) * (column - x + 1))
			visit(x-1, w)
		}
	}
	var sum, observed float64
	walk(func(x, weight float64) {
		sum += weight
		if x <= float64(a) {
			less += weight
		}
		if x >= float64(a) {
			greater += weight
		}
		if x == float64(a) {
			observed = weight
		}
	})
	walk(func(_, weight float64) {
		if weight <= observed*(1+1e-7) {
			twoSided += weight
		}
	})
	return less / sum, greater / sum, twoSided / sum
}
