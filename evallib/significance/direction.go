package significance

import (
	"math"
	"slices"

	"evalnb/evallib"
)

// hasDirection reports whether a measure says which of two scores is better. Plain numbers don't.
func hasDirection(m evallib.Measure) bool {
	return m.LowerIsBetter || (m.Name != "" && !m.Descriptive)
}

// orient makes a correlation of two measures positive when they agree on what is better:
// if lower is better for just one of them, that one is negated.
func (v *variables) orient(x, y evallib.Scores) {
	mx, my := x.Measure(), y.Measure()
	if !hasDirection(mx) || !hasDirection(my) || mx.LowerIsBetter == my.LowerIsBetter {
		return
	}
	turned, values := x, v.x
	v.names = "−(" + x.Name() + ") and " + y.Name()
	if my.LowerIsBetter {
		turned, values = y, v.y
		v.names = x.Name() + " and −(" + y.Name() + ")"
	}
	for i := range values {
		values[i] = -values[i]
	}
	v.orientation = "; lower is better for " + turned.Name() + ", so it is negated, and +1 means that the measures agree"
}

// isDistance reports whether a user's statistic of two groups is 0 for equal groups and ignores
// which is higher, as |mean x − mean y| does. All of an effect then lies in one tail.
func isDistance(of func(x, y []float64) float64, x, y []float64) bool {
	all := slices.Sorted(slices.Values(slices.Concat(x, y)))
	low, high := all[:len(x)], all[len(x):]
	apart := of(low, high)
	if apart == 0 { // the halves may be equally spread, which is no distance for a statistic of spread
		low, high = x, y
		apart = of(low, high)
	}
	return isUndirected(apart, of(high, low)) && !(math.Abs(of(low, low)) > 1e-9*math.Abs(apart))
}

// isStrength reports whether a user's statistic of two variables is the same for a falling relation
// as for a rising one, as r² is.
func isStrength(of func(x, y []float64) float64, x, y []float64) bool {
	x, y = slices.Sorted(slices.Values(x)), slices.Sorted(slices.Values(y))
	mirrored := make([]float64, len(y))
	for i, v := range y {
		mirrored[i] = y[0] + y[len(y)-1] - v
	}
	return isUndirected(of(x, y), of(x, mirrored))
}

func isUndirected(forward, backward float64) bool {
	return forward != 0 && math.Abs(forward-backward) <= 1e-9*math.Abs(forward)
}
