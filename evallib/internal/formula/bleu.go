package formula

import "math"

// BLEU (Papineni et al. 2002), from 0 to 100, as sacreBLEU computes it.
//
// Its counts are the output's length, the reference's, the matched n-grams of each order, and the output's
// n-grams of each order. Its parameters are a smoothing method and that method's value.
// BrevityPenalty takes the two lengths.
const (
	BLEU           = "bleu"
	BrevityPenalty = "brevity_penalty"
)

// BLEU's ways to smooth an order without a match (Chen and Cherry 2014). The numbers are saved with results.
const (
	SmoothNone  = 0 // BLEU is 0
	SmoothExp   = 1 // the first such order counts 1/2 of a match, the next 1/4, and so on
	SmoothFloor = 2 // it counts the value
	SmoothAddK  = 3 // the value is added to the matches and the total of every order but the first
)

func init() {
	define(BLEU, Formula{
		Fits: func(parameters []float64, counts int) bool {
			return len(parameters) == 2 && counts >= 4 && counts%2 == 0
		},
		Undefined: "the output is too short to have n-grams of every order",
		OfTotals:  func(parameters, totals []float64, _ float64) float64 { return bleu(parameters, totals, false) },
	})
	define(BrevityPenalty, Formula{
		Fits:     takes(0, 2),
		OfTotals: func(_, totals []float64, _ float64) float64 { return brevityPenalty(totals[0], totals[1]) },
	})
}

// SentenceBLEU is BLEU over only the orders that the output is long enough to have.
func SentenceBLEU(parameters, counts []float64) float64 { return bleu(parameters, counts, true) }

func brevityPenalty(output, reference float64) float64 {
	if output >= reference {
		return 1
	}
	return math.Exp(1 - reference/output)
}

func bleu(parameters, counts []float64, skipsMissingOrders bool) float64 {
	method, value := parameters[0], parameters[1]
	orders := len(counts)/2 - 1
	matches, totals := counts[2:2+orders], counts[2+orders:]
	if matches[0] == 0 && (totals[0] > 0 || skipsMissingOrders) {
		return 0 // no smoothing helps an output without a right word
	}
	product, share := 1.0, 1.0
	for n, matched := range matches {
		total := totals[n]
		if method == SmoothAddK && n > 0 {
			matched += value
			total += value
		}
		if total == 0 && skipsMissingOrders {
			orders = n
			break
		} else if total == 0 {
			return math.NaN()
		}
		switch {
		case matched == 0 && method == SmoothExp:
			share /= 2
			matched = share
		case matched == 0 && method == SmoothFloor:
			matched = value
		}
		product *= matched / total
	}
	return 100 * brevityPenalty(counts[0], counts[1]) * root(product, orders)
}

func root(x float64, n int) float64 {
	if n == 4 { // the usual case, in a fraction of Pow's time
		return math.Sqrt(math.Sqrt(x))
	}
	return math.Pow(x, 1/float64(n))
}
