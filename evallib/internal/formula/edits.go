package formula

import "math"

// Rates of edits. Each follows its reference scorer where the reference is empty.
const (
	// TER takes the edits and the reference's length, and is in percent. Any edit to an empty reference makes it 100.
	TER = "ter"
	// ErrorRate is WER or CER, and takes the same. For an empty reference it is the number of insertions.
	ErrorRate = "error_rate"
	// WIL takes the hits, the reference's length and the output's. It is 1 if one side is empty.
	WIL = "wil"
)

func init() {
	const bothEmpty = "the output and the reference are empty"
	define(TER, Formula{Fits: takes(0, 2), Undefined: bothEmpty, OfTotals: editRate})
	define(ErrorRate, Formula{Fits: takes(0, 2), Undefined: bothEmpty, OfTotals: errorRate})
	define(WIL, Formula{Fits: takes(0, 3), Undefined: bothEmpty, OfTotals: informationLost})
}

func editRate(_, totals []float64, _ float64) float64 {
	edits, length := totals[0], totals[1]
	// A mean of three references' lengths leaves rounding behind when a test takes it from a total.
	const rounding = 1e-6
	if length < rounding {
		length = edits
	}
	return 100 * (edits / length)
}

func errorRate(_, totals []float64, _ float64) float64 {
	edits, length := totals[0], totals[1]
	if length == 0 && edits > 0 {
		return edits
	}
	return edits / length
}

func informationLost(_, totals []float64, _ float64) float64 {
	hits, reference, output := totals[0], totals[1], totals[2]
	switch {
	case reference == 0 && output == 0:
		return math.NaN()
	case hits == 0:
		return 1
	}
	return 1 - hits/reference*(hits/output)
}
