package exercise

func init() { lessons["3"] = lesson3 }

func lesson3() []Key {
	// bestPrecision is the highest precision at a relevant document, among those whose number is kept.
	bestPrecision := func(ranks []int, keep func(found float64) bool) (best float64) {
		for i, rank := range ranks {
			if found := float64(i + 1); keep(found) {
				best = max(best, found/float64(rank))
			}
		}
		return best
	}
	const (
		precisions     = 1.0/2 + 2.0/3 + 3.0/6 + 4.0/10
		trueAP         = (1 + 1 + 3.0/4 + 4.0/15) / 4
		poolPrecisions = 1.0/4 + 2.0/15
	)
	return []Key{{
		Exercise: "3.1",
		Want:     precisions / 5,
		Start:    blank,
		Mistakes: []Mistake{
			{precisions / 4, "The document that was never found counts in R too."},
			{precisions, "That is the sum of the precisions. Divide it by R."},
			{(1.0/2 + 1.0/3 + 1.0/6 + 1.0/10) / 5, "At the second relevant document two have been found, and so on."},
			{1.0 / 2 / 5, "Each fraction needs its own decimal point: in Go 2/3 is 0."},
		},
	}, {
		Exercise: "3.2",
		Want: func(ranks []int, level float64) float64 {
			return bestPrecision(ranks, func(found float64) bool { return found/float64(len(ranks)) >= level })
		},
		Start: func([]int, float64) float64 { return blank },
		// A level equals a recall only where both are exact in binary, so that any way to compare them agrees.
		Inputs: [][]any{
			{[]int{2, 3, 9, 10}, 0}, {[]int{2, 3, 9, 10}, 0.5}, {[]int{2, 3, 9, 10}, 0.6}, {[]int{2, 3, 9, 10}, 1},
			{[]int{1, 4, 15}, 0.3}, {[]int{1, 4, 15}, 0.4}, {[]int{1, 4, 15}, 0.7}, {[]int{1, 4, 15}, 1},
			{[]int{1, 5, 6, 7, 20, 40}, 0.2}, {[]int{1, 5, 6, 7, 20, 40}, 0.9}, {[]int{8}, 0.1}, {[]int{8}, 1},
		},
		Mistakes: []Mistake{
			{func(ranks []int, level float64) float64 {
				return bestPrecision(ranks, func(found float64) bool { return found/4 >= level })
			}, "R is 4 only in the lesson's example. Here it is len(ranks)."},
			{func(ranks []int, level float64) float64 {
				return bestPrecision(ranks, func(found float64) bool { return found/float64(len(ranks)) > level })
			}, "A recall that equals the level counts too."},
			{func(ranks []int, level float64) float64 {
				for i, rank := range ranks {
					if found := float64(i + 1); found/float64(len(ranks)) >= level {
						return found / float64(rank)
					}
				}
				return 0
			}, "That is the precision where the level is first reached. A later one may be higher."},
		},
	}, {
		Exercise: "3.3",
		Want:     trueAP - poolPrecisions/2,
		Start:    blank,
		Mistakes: []Mistake{
			{trueAP - poolPrecisions/4, "The pool knows only two relevant documents, so its R is 2."},
			{poolPrecisions/2 - trueAP, "Subtract the other way: the true AP is the higher."},
			{poolPrecisions / 2, "That is the measured AP. Subtract it from the true one."},
			{trueAP, "That is the true AP. Subtract the measured one."},
			{trueAP - (3.0/4+4.0/15)/2, "The two unjudged documents count as mistakes, so rank 4 holds the first hit."},
		},
	}}
}
