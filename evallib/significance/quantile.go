package significance

import (
	"math"
	"math/bits"
	"slices"
)

func median(values []float64) float64 { return selectQuantile(slices.Clone(values), 0.5) }

// quantile interpolates linearly between the order statistics.
func quantile(sorted []float64, share float64) float64 {
	whole, part := math.Modf(share * float64(len(sorted)-1))
	if i := int(whole); part > 0 {
		return sorted[i] + part*(sorted[i+1]-sorted[i])
	}
	return sorted[int(whole)]
}

// selectQuantile is quantile for values in any order, which it changes. It sorts no more than it must.
func selectQuantile(values []float64, share float64) float64 {
	i := int(share * float64(len(values)-1))
	if settleAt(values, i); i+1 < len(values) {
		settleAt(values[i+1:], 0)
	}
	return quantile(values, share)
}

// settleAt puts at place k the value that sorting would, with none larger before it and none smaller after.
func settleAt(values []float64, k int) {
	const few = 12
	for tries := 2 * bits.Len(uint(len(values))); len(values) > few && tries > 0; tries-- {
		a, b, c := values[0], values[len(values)/2], values[len(values)-1]
		pivot := max(min(a, b), min(max(a, b), c))
		below := moveFirst(values, pivot)
		if below == 0 { // so that equal values make progress
			if below = moveFirst(values, math.Nextafter(pivot, math.Inf(1))); k < below {
				return
			}
		}
		if k < below {
			values = values[:below]
		} else {
			values, k = values[below:], k-below
		}
	}
	slices.Sort(values)
}

// moveFirst moves the values below bound to the front, and counts them. It has no branch to mispredict.
func moveFirst(values []float64, bound float64) (count int) {
	for i, v := range values {
		values[i], values[count] = values[count], v
		isBelow := 0
		if v < bound {
			isBelow = 1
		}
		count += isBelow
	}
	return count
}

// addMediansWithout adds to each of sums a multiple of the median of values without the one at its place.
// That depends only on where the value lies among the middle two or three.
func addMediansWithout(sums, values []float64, multiple float64) {
	sorted, rest := slices.Sorted(slices.Values(values)), len(values)-1
	for i, gone := range values {
		remaining := func(place int) float64 {
			if sorted[place] >= gone {
				place++
			}
			return sorted[place]
		}
		sums[i] += multiple * quantile([]float64{remaining((rest - 1) / 2), remaining(rest / 2)}, 0.5)
	}
}
