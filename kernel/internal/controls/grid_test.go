package controls

import (
	"math/rand/v2"
	"slices"
	"testing"
)

func TestThinningKeepsTheLimitAndTheStart(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 500 {
		var p Panel
		whole := 1
		for range 1 + random.IntN(4) {
			n := 1 + random.IntN(30)
			kind := []Kind{Slider, Choice}[random.IntN(2)]
			p.Controls = append(p.Controls, Control{Kind: kind, Positions: n, Start: random.IntN(n)})
			whole *= n
		}
		most := 1 + random.IntN(600)
		grid := p.Thin(most)
		if n := len(grid.Settings()); n > most || (whole <= most && n != whole) {
			t.Fatalf("%+v: %d settings of %d, for at most %d", p, n, whole, most)
		}
		for i, kept := range grid {
			c := p.Controls[i]
			rises := slices.IsSorted(kept) && len(slices.Compact(slices.Clone(kept))) == len(kept)
			if !rises || !slices.Contains(kept, c.Start) || kept[len(kept)-1] >= c.Positions {
				t.Fatalf("%+v keeps %v", c, kept)
			}
			hasEnds := kept[0] == 0 && kept[len(kept)-1] == c.Positions-1
			if c.Kind == Slider && len(kept) > 2 && !hasEnds {
				t.Fatalf("%+v loses an end in %v", c, kept)
			}
		}
	}
}

func TestASlidersNumbersAreThoseTyped(t *testing.T) {
	c := Control{Kind: Slider, From: -0.3, Step: 0.1, Decimals: 1, Positions: 7}
	for position, want := range []float64{-0.3, -0.2, -0.1, 0, 0.1, 0.2, 0.3} {
		if got := c.Number(position); got != want || c.Nearest(want) != position {
			t.Errorf("position %d is %v, want %v", position, got, want)
		}
	}
}
