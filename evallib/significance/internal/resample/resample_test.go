package resample

import (
	"fmt"
	"math"
	"slices"
	"testing"
)

func TestOneColumnAndSeveralDrawTheSameSamples(t *testing.T) {
	for _, items := range []int{1, 3, 10, 1 << 15, 1<<15 + 1} {
		dense, sparse := make([]float64, items), make([]float64, items)
		for i := range dense {
			dense[i] = float64(i)
		}
		sparse[items/2] = 1
		job, drawn := Job{Steps: 4, Batch: 3, Serial: true}, make([]int32, items)
		for _, columns := range [][][]float64{{dense}, {dense, sparse}} {
			err := NewSampler(columns).Run(job, 3, func(sample int, totals []float64) {
				Draw(3, sample, drawn)
				for c, column := range columns {
					want := 0.0
					for _, item := range drawn {
						want += column[item]
					}
					if totals[c] != want {
						t.Errorf("%d items: column %d sums to %v, want %v", items, c, totals[c], want)
					}
				}
			})
			if err != nil {
				t.Fatal(err)
			}
		}
	}
}

func TestEveryOutcomeIsEquallyLikely(t *testing.T) {
	arrangement := Arrangement{Labels: []int{0, 1, 2, 0, 0, 1}, Strata: [][]int{{0, 1, 2}, {3, 4, 5}}}
	for name, c := range map[string]struct {
		outcomes int
		draw     func(i int) string
	}{
		"bootstrap": {3125, func(i int) string { drawn := make([]int32, 5); Draw(1, i, drawn); return fmt.Sprint(drawn) }},
		"shuffle": {18, func(i int) string {
			labels := make([]int, 6)
			arrangement.Shuffled(1, i, labels)
			return fmt.Sprint(labels)
		}},
		"distinct": {60, func(i int) string {
			stream, drawn := NewStream(1, i), make([]int32, 3)
			stream.Distinct(5, drawn, map[int]int{})
			return fmt.Sprint(drawn)
		}},
	} {
		const each = 30
		seen, chiSquared := map[string]float64{}, 0.0
		for i := range each * c.outcomes {
			seen[c.draw(i)]++
		}
		for _, count := range seen {
			chiSquared += (count - each) * (count - each) / each
		}
		if degrees := float64(c.outcomes - 1); len(seen) != c.outcomes || math.Abs(chiSquared-degrees) > 4*math.Sqrt(2*degrees) {
			t.Errorf("%s: %d of %d outcomes, χ² = %v", name, len(seen), c.outcomes, chiSquared)
		}
	}
}

func TestEnumeratorGivesEachArrangementOnce(t *testing.T) {
	a := Arrangement{Labels: []int{2, 0, 1, 7, 7, 1, 0, 1}, Strata: [][]int{{0, 1, 2}, {3, 4}, {5, 6, 7}}}
	var seen []string
	next := a.Enumerator()
	for range 6 * 3 {
		seen = append(seen, fmt.Sprint(next()))
	}
	if slices.Sort(seen); len(slices.Compact(seen)) != 18 || math.Abs(math.Exp2(a.Log2Count())-18) > 1e-9 {
		t.Errorf("%v arrangements: %v", math.Exp2(a.Log2Count()), seen)
	}
}
