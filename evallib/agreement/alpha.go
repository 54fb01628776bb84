package agreement

import (
	"math"
)

// Alpha is Krippendorff's alpha, 1 − Do/De: the mean distance between two ratings of one
// item, over that between any two ratings. It takes any number of coders and missing
// ratings. An item with one rating is left out, and each other rating weighs the same.
//
//	agreement.Alpha(ratings, agreement.Nominal)
//
// One dissent among otherwise equal ratings gives exactly 0: chance would do no worse.
func Alpha(ratings *Ratings, distance Distance) (*Coefficient, error) {
	if err := ratings.checkPairs(); err != nil {
		return nil, err
	}
	return withSpace(ratings, distance, func(space *space) *Coefficient {
		c := ratings.start("Krippendorff's alpha")
		c.note(space.name)
		counts := ratings.pairableCounts()
		reach := space.reach(counts)
		n, anyPairs := total(counts), dot(counts, reach)

		// An item's share of each sum is all that the jackknife needs.
		type share struct{ size, observed, anyPairs float64 }
		shares, observed := make([]share, 0, c.Items), 0.0
		for _, p := range ratings.profiles {
			if p.size > 1 && space.err == nil {
				within := space.within(p)
				shares = append(shares, share{p.size, within / (p.size - 1), 2*p.sum(reach) - within})
				observed += within / (p.size - 1)
			}
		}
		if !c.correct(observed/n, anyPairs/(n*(n-1)), space.agreement) {
			return c
		}
		without := make([]float64, len(shares))
		for i, item := range shares {
			if without[i] = math.NaN(); anyPairs-item.anyPairs > 1e-12*anyPairs {
				without[i] = 1 - (n-item.size-1)*(observed-item.observed)/(anyPairs-item.anyPairs)
			}
		}
		c.sample.isWithout(without)
		c.surround(jackknifeError(without), len(without), "the jackknife over items")
		return c
	})
}
