package meta

import (
	"math"
	"testing"

	"evalnb/evallib/significance"
)

func TestAnUndefinedDifferenceHidesNoOther(t *testing.T) {
	v := sumUp([]significance.Pair{{Difference: -0.3}, {Difference: math.NaN()}, {Difference: 0.1}})
	if v.largestMissed != 0.3 {
		t.Errorf("the largest missed difference is %v, want 0.3", v.largestMissed)
	}
}
