package exercise

func init() { lessons["18"] = lesson18 }

func lesson18() []Key {
	return []Key{
		{
			Exercise: "18.1", Want: (8.0 - 2) / 10, Start: blank,
			Mistakes: []Mistake{
				{8.0 / 10, "That is the share of pairs in the same order. Subtract the share in opposite orders."},
				{2.0 / 10, "Two of the ten pairs are in opposite orders. Subtract their share from that of the others."},
			},
		},
		{
			Exercise: "18.2",
			Want:     shareOfPairs(func(gap, otherGap float64) bool { return gap*otherGap < 0 }),
			Start:    func(one, other []float64) float64 { return blank },
			Inputs: [][]any{
				{[]float64{0.1, 0.2, 0.3}, []float64{0.2, 0.1, 0.4}},
				{[]float64{0.4, 0.1, 0.3, 0.2}, []float64{0.1, 0.2, 0.5, 0.3}},
				{[]float64{0.2, 0.2, 0.5, 0.4}, []float64{0.3, 0.1, 0.4, 0.4}},
				{[]float64{0.2, 0.2, 0.4}, []float64{0.1, 0.3, 0.2}},
				{[]float64{0.1, 0.2}, []float64{0.6, 0.5}},
			},
			Mistakes: []Mistake{
				{shareOfPairs(func(gap, otherGap float64) bool { return gap*otherGap <= 0 }), tieIsNoSwap},
				{shareOfPairs(func(gap, otherGap float64) bool { return (gap > 0) != (otherGap > 0) }), tieIsNoSwap},
				{shareOfPairs(func(gap, otherGap float64) bool { return (gap < 0) != (otherGap < 0) }), tieIsNoSwap},
				{shareOfPairs(func(gap, otherGap float64) bool { return gap*otherGap > 0 }),
					"That is the share of pairs in the same order."},
			},
		},
		{
			Exercise: "18.3", Want: 124, Start: blank,
			Mistakes: []Mistake{
				{123.5, "Round up to a whole number of topics."},
				{123, "With that many the coefficient is still just below 0.95."},
			},
		},
	}
}

const tieIsNoSwap = "A pair that ties in either set is not swapped."

// shareOfPairs gives the share of the pairs of systems whose gaps on the two sets meet a condition.
func shareOfPairs(counts func(gap, otherGap float64) bool) func(one, other []float64) float64 {
	return func(one, other []float64) float64 {
		pairs, counted := 0.0, 0.0
		for i := range one {
			for j := range i {
				pairs++
				if counts(one[i]-one[j], other[i]-other[j]) {
					counted++
				}
			}
		}
		return counted / pairs
	}
}
