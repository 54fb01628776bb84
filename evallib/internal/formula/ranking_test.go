package formula

import (
	"math"
	"math/rand/v2"
	"testing"
)

func TestAUCWithoutSortingEqualsTheSortedOne(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for name, draw := range map[string]func() float64{
		"normal":      random.NormFloat64,
		"few values":  func() float64 { return math.Copysign(float64(random.IntN(3)), random.NormFloat64()) },
		"any size":    func() float64 { return math.Ldexp(random.NormFloat64(), random.IntN(2000)-1000) },
		"last digits": func() float64 { return 1 + math.Ldexp(float64(random.IntN(9)), -52+random.IntN(40)) },
	} {
		for _, rows := range []int{9, 300, 5000, 70_001} {
			gold, scores := make([]float64, rows), make([]float64, rows)
			for row := range gold {
				gold[row], scores[row] = float64(row%3%2), draw()
			}
			got, _ := unsortedAUC(gold, scores)
			if want, _ := rank(gold, scores, rows).auc(unitWeights(rows)); got != want {
				t.Errorf("%s, %d rows: got %v; want %v", name, rows, got, want)
			}
		}
	}
}

func TestBinsAreClosedOnTheRight(t *testing.T) {
	for bins := 1; bins < 60; bins++ {
		for bin := range bins {
			edge := float64(bin+1) / float64(bins)
			if Bin(edge, bins) != bin || Bin(math.Nextafter(edge, 2), bins) != min(bin+1, bins-1) {
				t.Errorf("%v is not the right edge of bin %d of %d", edge, bin, bins)
			}
		}
	}
}
