package formula

import "math"

// ChrF (Popović 2015), from 0 to 100, as sacreBLEU computes it.
//
// Its counts are three for each order: the output's n-grams, the reference's, and the matched ones. Its
// parameters are β, and 1 for the method of the original script or 0 for sacreBLEU's own.
const ChrF = "chrf"

func init() {
	define(ChrF, Formula{
		Fits:      func(parameters []float64, counts int) bool { return len(parameters) == 2 && counts%3 == 0 },
		Undefined: "the output or the reference is empty",
		OfTotals:  func(parameters, totals []float64, _ float64) float64 { return ChrFOf(parameters, totals) },
	})
}

// ChrFOf is F of the mean precision and the mean recall over the orders that both sides have.
func ChrFOf(parameters, counts []float64) float64 {
	weight := parameters[0] * parameters[0]
	if parameters[1] == 1 {
		return meanFWithEpsilon(weight, counts)
	}
	var precision, recall, orders float64
	for i := 0; i < len(counts); i += 3 {
		if output, reference, matched := counts[i], counts[i+1], counts[i+2]; output > 0 && reference > 0 {
			precision += matched / output
			recall += matched / reference
			orders++
		}
	}
	switch {
	case orders == 0:
		return math.NaN()
	case precision == 0:
		return 0
	}
	return 100 * weightedF(weight, precision/orders, recall/orders)
}

// weightedF rounds each step as sacreBLEU does, since the best of several references is chosen by this value.
// The conversion keeps the compiler from fusing two steps.
func weightedF(weight, precision, recall float64) float64 {
	return (1 + weight) * precision * recall / (float64(weight*precision) + recall)
}

// meanFWithEpsilon is the mean of each order's F, with a tiny number in place of 0/0.
func meanFWithEpsilon(weight float64, counts []float64) float64 {
	const epsilon = 1e-16
	share := func(matched, total float64) float64 {
		if total == 0 {
			return epsilon
		}
		return matched / total
	}
	var sum float64
	for i := 0; i < len(counts); i += 3 {
		precision, recall := share(counts[i+2], counts[i]), share(counts[i+2], counts[i+1])
		if precision+recall == 0 {
			sum += epsilon
		} else {
			sum += weightedF(weight, precision, recall)
		}
	}
	return 100 * sum / float64(len(counts)/3)
}
