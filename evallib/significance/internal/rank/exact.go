package rank

// The exact null distributions of Spearman's and Kendall's statistics, ties included.
// The ranks of y are dealt to the items in ascending order of x, a group of tied items at a time.
// What a group adds to the statistic depends only on the set of ranks dealt before it,
// so there is one distribution for each such set, not one value for each of n! pairings.

import (
	"math"
	"math/bits"
	"slices"
)

// MostExact is the largest number of items for [SpearmanTails] and [KendallTails].
const MostExact = 10

// SpearmanTails gives the shares of all pairings of two mid-rankings whose ρ is at most, and at least, theirs.
func SpearmanTails(x, y []float64) (lower, upper float64) {
	return tails(x, func(rankInX float64, _ uint, item int) int { return int(4 * rankInX * y[item]) })
}

// KendallTails is [SpearmanTails] for τ.
func KendallTails(x, y []float64) (lower, upper float64) {
	below, above := make([]uint, len(y)), make([]uint, len(y))
	for i := range y {
		for j := range y {
			if y[j] < y[i] {
				below[i] |= 1 << j
			} else if y[j] > y[i] {
				above[i] |= 1 << j
			}
		}
	}
	return tails(x, func(_ float64, dealt uint, item int) int {
		return bits.OnesCount(dealt&below[item]) - bits.OnesCount(dealt&above[item])
	})
}

// A spread counts the ways to each value of a statistic, from least up.
type spread struct {
	least int
	ways  []float64
}

// add counts the ways of other, with its values moved by gain.
func (s *spread) add(other spread, gain int) {
	first := other.least + gain
	if s.ways == nil {
		s.least = first
	}
	if first < s.least {
		s.least, s.ways = first, append(make([]float64, s.least-first), s.ways...)
	}
	if missing := first - s.least + len(other.ways) - len(s.ways); missing > 0 {
		s.ways = append(s.ways, make([]float64, missing)...)
	}
	into := s.ways[first-s.least:]
	for i, ways := range other.ways {
		into[i] += ways
	}
}

// tails takes what the statistic gains when item's rank in y goes to an item with rankInX, after the set dealt.
func tails(x []float64, gain func(rankInX float64, dealt uint, item int) int) (lower, upper float64) {
	gainOf := func(rankInX float64, dealt, group uint) (sum int) {
		for ; group != 0; group &= group - 1 {
			sum += gain(rankInX, dealt, bits.TrailingZeros(group))
		}
		return sum
	}
	all := uint(1)<<len(x) - 1
	spreads := make([]spread, all+1)
	spreads[0].ways = []float64{1}
	observed, before := 0, uint(0)
	for _, rankInX := range slices.Compact(slices.Sorted(slices.Values(x))) {
		var tied uint
		for i := range x {
			if x[i] == rankInX {
				tied |= 1 << i
			}
		}
		for dealt := range all {
			if bits.OnesCount(dealt) != bits.OnesCount(before) {
				continue
			}
			left := all &^ dealt
			for group := left; group != 0; group = (group - 1) & left {
				if bits.OnesCount(group) == bits.OnesCount(tied) {
					spreads[dealt|group].add(spreads[dealt], gainOf(rankInX, dealt, group))
				}
			}
		}
		observed += gainOf(rankInX, before, tied)
		before |= tied
	}
	total := 0.0
	for i, ways := range spreads[all].ways {
		total += ways
		if spreads[all].least+i <= observed {
			lower += ways
		}
		if spreads[all].least+i >= observed {
			upper += ways
		}
	}
	return lower / total, upper / total
}

// LeastTail is the share of all pairings that only exchange tied items. No tail is smaller.
func LeastTail(x, y []float64) float64 {
	logFactorial := func(n float64) float64 {
		log, _ := math.Lgamma(n + 1)
		return log
	}
	logWays := func(ranks []float64) (sum float64) {
		for _, size := range Ties(ranks) {
			if size > 1 {
				sum += logFactorial(size)
			}
		}
		return sum
	}
	return math.Exp(max(logWays(x), logWays(y)) - logFactorial(float64(len(x))))
}
