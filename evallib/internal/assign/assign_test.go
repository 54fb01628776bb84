package assign

import (
	"context"
	"errors"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"evalnb/evallib/internal/tasktest"
	"evalnb/evallib/progress"
)

func bruteForce(edges []Edge, row, rows int, used uint) float64 {
	if row == rows {
		return 0
	}
	best := bruteForce(edges, row+1, rows, used)
	for _, e := range edges {
		if e.Row == row && used&(1<<e.Column) == 0 {
			best = max(best, e.Weight+bruteForce(edges, row+1, rows, used|1<<e.Column))
		}
	}
	return best
}

func TestBestEqualsBruteForce(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for range 3000 {
		rows, columns := 1+random.IntN(6), 1+random.IntN(6)
		edges := make([]Edge, random.IntN(25))
		for i := range edges {
			edges[i] = Edge{random.IntN(rows), random.IntN(columns), float64(random.IntN(7)-1) / float64(1+random.IntN(3))}
		}
		total, usedRows, usedColumns := 0.0, map[int]bool{}, map[int]bool{}
		for _, e := range Best(edges) {
			if usedRows[e.Row] || usedColumns[e.Column] || !slices.Contains(edges, e) {
				t.Fatalf("%v: %v can't be chosen", edges, e)
			}
			usedRows[e.Row], usedColumns[e.Column] = true, true
			total += e.Weight
		}
		if want := bruteForce(edges, 0, rows, 0); math.Abs(total-want) > 1e-9 {
			t.Fatalf("%v: total %v, want %v", edges, total, want)
		}
	}
}

func TestBestIgnoresWeightsThatAreNotNumbers(t *testing.T) {
	got := Best([]Edge{{0, 0, math.NaN()}, {0, 1, math.Inf(1)}, {1, 1, 2}})
	if want := []Edge{{1, 1, 2}}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestSearchIsInterrupted(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer progress.Watch(ctx, nil)()
	cancel()
	if _, err := Search([]Edge{{0, 0, 1}}, progress.Start("pairing", 0)); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func BenchmarkScaleBest(b *testing.B) {
	tasktest.Scale(b, "sparse", 10_000, func(rows int) func() error {
		random := rand.New(rand.NewPCG(1, 1))
		edges := make([]Edge, 3*rows)
		for i := range edges {
			edges[i] = Edge{i / 3, random.IntN(rows), float64(1 + random.IntN(5))}
		}
		return func() error { _, err := Search(edges, new(progress.Task)); return err }
	})
}
