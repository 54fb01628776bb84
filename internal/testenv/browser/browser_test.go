package browser

import (
	"slices"
	"testing"
)

func TestACellThatLostADigitIsMissed(t *testing.T) {
	cells := []string{"30", "3", "3", "", "a-long-name", "fit", "0.31 †", "89"}
	got := lost(cells, "3 30 a-long-\nname ﬁt 0.31† 8\n")
	if want := []string{"3", "89"}; !slices.Equal(got, want) {
		t.Errorf("lost %q, want %q", got, want)
	}
}
