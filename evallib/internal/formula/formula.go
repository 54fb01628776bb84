// Package formula holds the pooling rules that are not built from ratios and means, such as BLEU and AUC.
//
// Saved results name a formula, so a released one never changes its name or the order of
// its counts and parameters. Each file defines a family, and task.Formula makes a Pooling of one.
package formula

// A Formula has either OfTotals or OfRows. Neither may change its arguments, and both give NaN for 0/0.
type Formula struct {
	// Fits checks the parameters and the number of counts, which a damaged file may have wrong.
	Fits func(parameters []float64, counts int) bool

	// Undefined says when the value is 0/0, as in "it needs items of both classes".
	Undefined string

	// OfTotals gives the value from each count's total. A test calls it once per shuffle, on all cores.
	OfTotals func(parameters, totals []float64, items float64) float64

	// OfRows is for a measure that no totals can give. It does once, such as sorting,
	// what all the resamples of these columns share.
	OfRows func(parameters []float64, columns [][]float64) Weighted

	// WithoutEach may go with OfRows. It gives the value with each row left out in turn,
	// which otherwise takes quadratic time.
	WithoutEach func(parameters []float64, columns [][]float64) []float64

	// Standardize goes with an OfRows that ignores the scale of a system's scores. It gives columns with
	// the same value on a scale that all systems share, such as ranks, so that a test can swap their rows.
	Standardize func(parameters []float64, columns [][]float64) [][]float64
}

// Weighted gives the value that the rows would have if row i occurred weights[i] times,
// a whole number that may be 0. Nil weights are all 1. It is safe for concurrent use.
type Weighted func(weights []float64) float64

var defined = map[string]Formula{}

// define is for a file's init function.
func define(name string, f Formula) { defined[name] = f }

// Find looks a formula up by its saved name.
func Find(name string) (Formula, bool) {
	f, ok := defined[name]
	return f, ok
}

// takes makes the Fits of a formula with fixed numbers of parameters and counts.
func takes(parameters, counts int) func([]float64, int) bool {
	return func(given []float64, n int) bool { return len(given) == parameters && n == counts }
}
