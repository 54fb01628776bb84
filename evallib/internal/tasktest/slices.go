package tasktest

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"evalnb/evallib"
)

// SlicesEqualCutDown checks, on seeded random subsets, that a slice of whole has the values and breakdowns
// that cutDown gives: the evaluation of files that hold only the items at those positions, in their order.
func SlicesEqualCutDown(t *testing.T, whole *evallib.Results, cutDown func(items []int) *evallib.Results) {
	t.Helper()
	random, all := rand.New(rand.NewPCG(1, 2)), whole.Items()
	for range 10 {
		items := random.Perm(len(all))[:len(all)/2+random.IntN(len(all)-len(all)/2)]
		slices.Sort(items)
		var ids []string
		for _, item := range items {
			ids = append(ids, all[item])
		}
		got, want := whole.Subset(ids...), cutDown(items)
		for _, system := range want.Systems() {
			for _, measure := range want.Measures() {
				g, w := got.Value(system, measure), want.Value(system, measure)
				if math.IsNaN(g) != math.IsNaN(w) || math.Abs(g-w) > 1e-9 {
					t.Errorf("%s %s on the items %v: the slice gives %v, and the cut-down files %v", system, measure, ids, g, w)
				}
			}
			if g, w := breakdownOf(got, system), breakdownOf(want, system); g != w {
				t.Errorf("%s on the items %v: the slice's breakdown is\n%s\nand the cut-down files'\n%s", system, ids, g, w)
			}
			if got.Explain(system, ids[len(ids)-1]).String() == "" {
				t.Errorf("%s: the slice explains nothing", system)
			}
		}
	}
}

// breakdownOf is "" for a task that has none.
func breakdownOf(res *evallib.Results, system string) (csv string) {
	defer func() { _ = recover() }()
	return res.Breakdown(system).CSV()
}

// Must gives a call's value, and panics with its error.
func Must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}
