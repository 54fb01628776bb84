package formula

import "math"

// These score a classifier from three counts for each label: matched, system, gold.
// Items that the system leaves without a label count as one more class of its own.
const (
	MatthewsCorrelation = "matthews_correlation"
	CohensKappa         = "cohens_kappa"
	HammingLoss         = "hamming_loss" // its parameter is the number of labels, or 0 for those in use
)

func init() {
	define(MatthewsCorrelation, Formula{
		Fits:      takesLabels(0),
		Undefined: "the gold or the system has only one label",
		OfTotals: func(_, totals []float64, items float64) float64 {
			s := sumsOfLabels(totals)
			unanswered := items - s.answered
			spreadOfSystem := items*items - s.systemSquares - unanswered*unanswered
			spreadOfGold := items*items - s.goldSquares
			return overPositive(s.matched*items-s.products, math.Sqrt(spreadOfSystem*spreadOfGold))
		},
	})
	define(CohensKappa, Formula{
		Fits:      takesLabels(0),
		Undefined: "both sides give every item the same label",
		OfTotals: func(_, totals []float64, items float64) float64 {
			s := sumsOfLabels(totals)
			return overPositive(s.matched*items-s.products, items*items-s.products)
		},
	})
	define(HammingLoss, Formula{
		Fits:      takesLabels(1),
		Undefined: "neither side has a label",
		OfTotals: func(labels, totals []float64, items float64) float64 {
			s := sumsOfLabels(totals)
			return overPositive(s.answered+s.gold-2*s.matched, items*max(labels[0], s.inUse))
		},
	})
}

func takesLabels(parameters int) func([]float64, int) bool {
	return func(given []float64, counts int) bool { return len(given) == parameters && counts%3 == 0 }
}

// labelSums are sums over the labels. products is that of system × gold.
type labelSums struct {
	matched, answered, gold, inUse       float64
	products, systemSquares, goldSquares float64
}

func sumsOfLabels(totals []float64) (s labelSums) {
	for i := 0; i < len(totals); i += 3 {
		matched, system, gold := totals[i], totals[i+1], totals[i+2]
		s.matched += matched
		s.answered += system
		s.gold += gold
		s.products += system * gold
		s.systemSquares += system * system
		s.goldSquares += gold * gold
		if system+gold > 0 {
			s.inUse++
		}
	}
	return s
}

func overPositive(numerator, denominator float64) float64 {
	if denominator > 0 {
		return numerator / denominator
	}
	return math.NaN()
}
