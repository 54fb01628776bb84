// Package signflip computes the paired randomization test of a sum without shuffling.
//
// The sizes of the items' differences are rounded to whole steps. Their sum under random
// signs then has a distribution that convolution gives exactly, however far out its tail.
// The rounding never looks at a sign, so the test of the rounded sum is itself a
// randomization test, and keeps its level exactly.
package signflip

import (
	"math"
	"slices"
)

// LeastP is given for any p below it, which the arithmetic could not tell from 0.
const LeastP = 1e-12

// A Test holds working space, for one goroutine.
type Test struct {
	steps  []int // each differing item's size
	counts []float64
	circle []complex128

	// IsCoarse reports that the last P rounded most differences beyond recognition, beside a few huge ones.
	IsCoarse bool
}

// P is the two-sided p of the differences' sum. observed is what that sum stands for:
// where it is clearly nearer to 0 than the rounded sum, it is tested in that sum's place.
func (t *Test) P(differences []float64, observed float64) float64 {
	step, differing := stepOf(differences)
	if t.IsCoarse = false; differing == 0 {
		return 1
	}
	small := 0
	for _, d := range differences {
		if d != 0 && math.Abs(d) < step/2 {
			small++
		}
	}
	t.IsCoarse = 4*small > 3*differing
	signed := t.round(differences, step, differing)
	total, squares := 0, 0.0
	for _, w := range t.steps {
		total, squares = total+w, squares+float64(w)*float64(w)
	}
	spread := math.Sqrt(squares)
	const slack = 1.0 / 40 // about twice the error that rounding makes, in standard deviations
	reach := min(math.Abs(signed), math.Copysign(1, signed)*observed/step+slack*spread)
	switch {
	case !(reach > 0) || observed == 0:
		return 1
	case 2*math.Exp(-reach*reach/(2*squares)) <= LeastP: // Hoeffding's bound
		return LeastP
	}
	// The sum reaches so far when the items whose sign is turned weigh at most this.
	most := int((float64(total) - reach) / 2)
	const manyItems = 200
	if len(t.steps) > manyItems {
		return min(1, max(LeastP, 2*t.invert(most, float64(total)/2, spread/2)))
	}
	return min(1, max(LeastP, 2*t.convolve(most)))
}

// stepOf chooses the unit of rounding: a sixteenth of a typical difference or less, or else one
// of which all are multiples, as 0.1 is for precision at 10.
func stepOf(differences []float64) (step float64, differing int) {
	roots, largest, smallest := 0.0, 0.0, math.Inf(1)
	for _, d := range differences {
		if size := math.Abs(d); size > 0 {
			if differing, roots = differing+1, roots+math.Sqrt(size); size > largest {
				largest = size
			}
			if size < smallest {
				smallest = size
			}
		}
	}
	if differing == 0 {
		return 0, 0
	}
	// The mean of the roots follows the many small differences rather than a few large ones.
	n := float64(differing)
	typical := (roots / n) * (roots / n)
	step = max(typical/max(16, 800/n), largest/max(4096, 256*math.Sqrt(n)))
	const mostParts = 64
	for parts := 1.0; parts <= mostParts && smallest/parts >= step/2; parts++ {
		per := parts / smallest
		if !slices.ContainsFunc(differences, func(d float64) bool { return math.Abs(d*per-math.RoundToEven(d*per)) > 1e-6 }) {
			return smallest / parts, differing
		}
	}
	return step, differing
}

// round sets t.steps, and returns their sum with the differences' signs.
func (t *Test) round(differences []float64, step float64, differing int) (signed float64) {
	// Equal differences would all be rounded the same way, which adds up over many items.
	const manyItems = 100
	t.steps = t.steps[:0]
	carried := 0.0
	for _, d := range differences {
		if d == 0 {
			continue
		}
		size := math.Abs(d)/step + carried
		whole := math.Floor(size + 0.5)
		if differing > manyItems {
			carried = size - whole
		} else {
			whole = max(whole, 1) // beside one huge difference, the small ones still decide
		}
		if whole > 0 {
			t.steps, signed = append(t.steps, int(whole)), signed+math.Copysign(whole, d)
		}
	}
	return signed
}
