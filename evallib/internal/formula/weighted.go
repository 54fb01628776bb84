package formula

import "evalnb/evallib/internal/numeric"

// These average a score over labels, each weighted by its number in the gold. Their counts are
// three for each label: matched, system, gold. A label's 0/0 counts as 0, as in scikit-learn.
const (
	WeightedPrecision = "weighted_precision"
	WeightedRecall    = "weighted_recall"
	WeightedF         = "weighted_f" // its parameter is β
)

func init() {
	define(WeightedPrecision, bySupport(0, func(_ []float64, precision, _ float64) float64 { return precision }))
	define(WeightedRecall, bySupport(0, func(_ []float64, _, recall float64) float64 { return recall }))
	define(WeightedF, bySupport(1, func(beta []float64, precision, recall float64) float64 {
		return numeric.F(precision, recall, beta[0])
	}))
}

func bySupport(parameters int, score func(parameters []float64, precision, recall float64) float64) Formula {
	return Formula{
		Fits:      func(given []float64, counts int) bool { return takes(parameters, 0)(given, counts%3) },
		Undefined: "the gold has nothing to weigh the labels by",
		OfTotals: func(parameters, totals []float64, _ float64) float64 {
			var sum, support float64
			for i := 0; i < len(totals); i += 3 {
				matched, system, gold := totals[i], totals[i+1], totals[i+2]
				support += gold
				if matched > 0 {
					sum += gold * score(parameters, matched/system, matched/gold)
				}
			}
			return sum / support
		},
	}
}
