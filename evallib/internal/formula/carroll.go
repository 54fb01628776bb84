package formula

import (
	"math"
	"slices"
)

// CarrollMacroPrecision adds up the precisions of the kinds of relation that the system has, and divides by the
// number of kinds that the gold has, as Carroll's scorer does. Its counts are three for each kind: right, system, gold.
const CarrollMacroPrecision = "carroll_macro_precision"

func init() {
	define(CarrollMacroPrecision, Formula{
		Fits:      func(parameters []float64, counts int) bool { return len(parameters) == 0 && counts%3 == 0 },
		Undefined: "the gold has no relation",
		OfTotals:  carrollMacroPrecision,
	})
}

func carrollMacroPrecision(_, totals []float64, _ float64) float64 {
	sum, kinds := 0.0, 0.0
	for row := range slices.Chunk(totals, 3) {
		right, system, gold := row[0], row[1], row[2]
		if system > 0 {
			sum += right / system
		}
		if gold > 0 {
			kinds++
		}
	}
	if kinds == 0 {
		return math.NaN()
	}
	return sum / kinds
}
