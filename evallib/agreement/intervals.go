package agreement

import (
	"cmp"
	"math"

	"gonum.org/v1/gonum/stat/distuv"

	"evalnb/evallib/internal/diag"
	"evalnb/evallib/internal/names"
	"evalnb/evallib/internal/numeric"
)

// A sample is what an interval, or a test of two coefficients, knows of the items.
type sample struct {
	ratings *Ratings
	items   []int // those that count; nil for all

	// The coefficient's error is about the sum, over the items, of scale × (pull − the pulls' mean).
	pulls []float64
	scale float64

	// jackknife, if set, gives the values for [sample.isWithout], which only a test needs.
	jackknife func() []float64

	// The last two are exact only below fewEvents.
	size     int // the items with two ratings or more, and of those:
	disputed int // the ones whose ratings differ
	unusual  int // the ones that two coders or more did not give the commonest label

	// chanceIsSteady is set where the expected agreement hardly moves with a few rare labels.
	chanceIsSteady bool
}

// sampleOf looks at items that have two ratings or more. nil stands for all.
func (r *Ratings) sampleOf(items []int) sample {
	s := sample{ratings: r, items: items, size: cmp.Or(len(items), len(r.items))}
	nearlyAll := map[int32]int{} // by label, the items to which all coders gave it, or all but one
	most := 0
	for i := 0; i < s.size && min(s.disputed, s.unusual) < fewEvents; i++ {
		all := r.of(s.item(i))
		first, last := all[0].label, all[len(all)-1].label
		if first == all[len(all)-2].label {
			nearlyAll[first]++
		}
		if first != last && last == all[1].label {
			nearlyAll[last]++
		}
		if first != last {
			s.disputed++
		}
		most = max(most, nearlyAll[first], nearlyAll[last])
		s.unusual = i + 1 - most
	}
	return s
}

func (s *sample) item(i int) int {
	if s.items == nil {
		return i
	}
	return s.items[i]
}

// pairable gives the items that have two ratings or more, or nil if all do.
func (r *Ratings) pairable() (items []int) {
	if r.isComplete() && len(r.coders) > 1 {
		return nil
	}
	first := 0
	for first < len(r.items) && r.starts[first+1]-r.starts[first] > 1 {
		first++
	}
	for item := 0; first < len(r.items) && item < len(r.items); item++ {
		if len(r.of(item)) > 1 {
			items = append(items, item)
		}
	}
	return items
}

// isMeanOf says that the coefficient moves as the mean of these values does.
func (s *sample) isMeanOf(values []float64) {
	n := float64(len(values))
	s.pulls, s.scale = values, 1/math.Sqrt(n*(n-1))
}

// isWithout gives the coefficient without each item in turn, for the jackknife.
func (s *sample) isWithout(values []float64) {
	n := float64(len(values))
	s.pulls, s.scale = values, -math.Sqrt((n-1)/n)
}

// fewEvents is the count below which the normal approximation fails, by the usual rule for a proportion.
const fewEvents = 10

func (s *sample) areFew(count int) bool { return count < fewEvents && 2*count < s.size }

func (s *sample) hasRareLabels() bool { return !s.chanceIsSteady && s.areFew(s.unusual) }

func (s *sample) isSparse() bool { return s.hasRareLabels() || s.areFew(s.disputed) }

// surround sets a t interval from a standard error that rests on so many independent parts.
func (c *Coefficient) surround(standardError float64, parts int, how string) {
	c.surroundFrom(-1, standardError, parts, how)
}

// surroundFrom is surround for an interval that can't begin below least.
func (c *Coefficient) surroundFrom(least, standardError float64, parts int, how string) {
	const fewItems = 20
	if parts < 2 || math.IsNaN(standardError) || math.IsInf(standardError, 0) {
		c.warn(diag.Undefined, "the interval is undefined: too few items show any variation")
		return
	}
	c.StandardError = standardError
	c.note("t interval from " + how)
	value, widest := c.Value, c.sparseBounds(least)
	c.setBounds(func(confidence float64) (low, high float64) {
		margin := standardError * numeric.StudentCritical(float64(parts-1), confidence)
		low, high = widest(confidence)
		return max(min(low, value-margin), min(value, least)), min(max(high, value+margin), 1)
	})
	switch s := &c.sample; {
	case c.High-c.Low < 1e-11:
		c.warn(diag.Method, "the items all agree alike, so the interval has no width; that doesn't make the value certain")
	case c.Items < fewItems:
		c.warn(diag.Method, "with only %s the interval is rough", names.Count(c.Items, "item"))
	case s.hasRareLabels() && 2*s.unusual < fewEvents:
		c.warn(diag.Method, "%d of %s got a rare label from two coders, so the value is uncertain "+
			"and the interval is rough; rate more items that may have one", s.unusual, names.Count(s.size, "item"))
	}
}

// sparseBounds gives what a t interval must be widened to where a label or disagreement is rare.
// The standard error then rests on a handful of items, and is smallest just when they are too few.
func (c *Coefficient) sparseBounds(least float64) func(confidence float64) (low, high float64) {
	s, value := c.sample, c.Value
	switch {
	case !s.isSparse():
		return func(float64) (low, high float64) { return value, value }
	case !s.chanceIsSteady:
		c.note("widened to a score interval, since few items have a rare label or a disagreement")
		counts := s.ratings.pairableCounts()
		spread := 1 - dot(counts, counts)/math.Pow(total(counts), 2)
		return func(confidence float64) (low, high float64) { return scoreInterval(value, spread, s.size, confidence) }
	}
	c.note("widened to a binomial interval, since few items have a disagreement")
	cost := 1.0 // of a disagreement on every item
	if s.disputed > 0 {
		cost = (1 - value) * float64(s.size) / float64(s.disputed)
	} else if least < 0 {
		cost = 1 / (1 - c.Expected)
	}
	return func(confidence float64) (low, high float64) {
		low, high = numeric.BinomialInterval(s.disputed, s.size, confidence)
		return 1 - cost*high, 1 - cost*low
	}
}

// scoreInterval holds each kappa from which the value is within z standard errors, taken at that kappa as in
// Wilson's interval. The variance is that for two coders and two labels, where spread is 2p(1 − p):
// (1 − κ)·((1 − κ)(1 − 2κ) + κ(2 − κ)/spread) / items.
func scoreInterval(value, spread float64, items int, confidence float64) (low, high float64) {
	z := distuv.UnitNormal.Quantile((1 + confidence) / 2)
	edge := func(outside float64) float64 {
		inside := value
		for range 60 {
			middle := (inside + outside) / 2
			k := max(middle, 0)
			variance := (1 - k) * ((1-k)*(1-2*k) + k*(2-k)/spread) / float64(items)
			if (value-middle)*(value-middle) <= z*z*variance {
				inside = middle
			} else {
				outside = middle
			}
		}
		return inside
	}
	return edge(min(value, -1)), edge(1)
}

// binomial sets the exact interval of the share of the items that were agreed on, corrected for chance.
func (c *Coefficient) binomial(agreed []float64, chance float64) {
	count := int(total(agreed))
	c.setBounds(func(confidence float64) (low, high float64) {
		low, high = numeric.BinomialInterval(count, len(agreed), confidence)
		return (low - chance) / (1 - chance), (high - chance) / (1 - chance)
	})
	c.note("exact binomial interval")
	c.sample.isMeanOf(agreed)
	c.sample.scale /= 1 - chance
	c.sample.chanceIsSteady = true
}

// squares sums the squared deviations of values from their mean.
func squares(values []float64) float64 {
	centre, sum := total(values)/float64(len(values)), 0.0
	for _, v := range values {
		sum += (v - centre) * (v - centre)
	}
	return sum
}

// errorOfMean is the standard error of the mean of values.
func errorOfMean(values []float64) float64 {
	n := float64(len(values))
	return math.Sqrt(squares(values) / (n * (n - 1)))
}

// jackknifeError is the standard error that follows from the values without each part in turn.
func jackknifeError(without []float64) float64 { return errorOfMean(without) * float64(len(without)-1) }
