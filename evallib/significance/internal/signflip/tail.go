package signflip

import (
	"cmp"
	"math"
	"math/bits"
	"math/cmplx"
	"slices"
)

// convolve is the chance that a random subset of the steps sums to at most most.
// It counts the subsets of each half of the items apart, which keeps the sums small for longer.
func (t *Test) convolve(most int) float64 {
	t.counts = slices.Grow(t.counts[:0], 2*(most+1))[:2*(most+1)]
	first, second, half := t.counts[:most+1], t.counts[most+1:], len(t.steps)/2
	countSubsets(first, t.steps[:half])
	countSubsets(second, t.steps[half:])
	var subsets, fitting float64
	for room, count := range first { // a place is also what its sum leaves of most
		fitting += second[most-room]
		subsets += count * fitting
	}
	return math.Ldexp(subsets, -len(t.steps))
}

// countSubsets counts the subsets of steps by their sum, which is 0 in the last of counts and
// grows towards the first. That way round, one pass forwards reads only what it hasn't yet written.
func countSubsets(counts []float64, steps []int) {
	clear(counts)
	last, reached := len(counts)-1, 0
	counts[last] = 1
	for _, w := range steps {
		if w > last {
			continue
		}
		reached = min(reached+w, last)
		from := counts[last-reached+w:]
		to := counts[last-reached:][:len(from)]
		for ; len(from) >= 8 && len(to) >= 8; from, to = from[8:], to[8:] {
			to[0] += from[0]
			to[1] += from[1]
			to[2] += from[2]
			to[3] += from[3]
			to[4] += from[4]
			to[5] += from[5]
			to[6] += from[6]
			to[7] += from[7]
		}
		for i, count := range from {
			to[i] += count
		}
	}
}

// A level is the items that have one number of steps.
type level struct {
	steps        int
	items, decay float64
}

func (t *Test) levels(tilt float64) []level {
	size := slices.Max(t.steps) + 1
	t.counts = slices.Grow(t.counts[:0], size)[:size]
	clear(t.counts)
	for _, w := range t.steps {
		t.counts[w]++
	}
	var levels []level
	for w, items := range t.counts {
		if items > 0 {
			levels = append(levels, level{w, items, math.Exp(-tilt * float64(w))})
		}
	}
	slices.SortFunc(levels, func(a, b level) int { return cmp.Or(cmp.Compare(b.items, a.items), a.steps-b.steps) })
	return levels
}

// invert gives what [Test.convolve] does, in time that suits many items. The chance is the
// coefficient of z^most in G(z)/(1−z), where G(z) = Π (1+z^steps)/2. It is read off as a mean over
// points on a circle that passes near the saddle point, at nearly all of which G is negligible.
// The mean also picks up the coefficients a whole turn away, but those weigh less than e^−36.
func (t *Test) invert(most int, mean, deviation float64) float64 {
	const negligible = -36
	tilt := max((mean-float64(most))/deviation, 3) / deviation
	turn := 1 << bits.Len(uint(12*deviation))
	if len(t.circle) < turn {
		t.circle = make([]complex128, turn)
		for i := range t.circle {
			t.circle[i] = cmplx.Rect(1, 2*math.Pi*float64(i)/float64(turn))
		}
	}
	stride := len(t.circle) / turn
	point := func(j int) complex128 { return t.circle[(j&(turn-1))*stride] }
	levels := t.levels(tilt)
	matters := func(j int) bool {
		bound := 0.0 // on ln |G| here, less its largest value
		for _, l := range levels {
			if bound -= l.items * l.decay * (1 - real(point(j*l.steps))) / ((1 + l.decay) * (1 + l.decay)); bound < negligible {
				return false
			}
		}
		return true
	}
	sum := 0.0
	for j := range turn/2 + 1 {
		if !matters(j) {
			continue
		}
		logarithm := complex(tilt*float64(most), 0)
		for _, l := range levels {
			logarithm += complex(l.items, 0) * cmplx.Log((1+complex(l.decay, 0)*point(j*l.steps))/2)
		}
		term := real(cmplx.Exp(logarithm) * point(-j*most) / (1 - complex(math.Exp(-tilt), 0)*point(j)))
		if sum += term; j > 0 && j < turn/2 { // for its mirror image on the lower half
			sum += term
		}
	}
	return sum / float64(turn)
}
