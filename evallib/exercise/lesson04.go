package exercise

import (
	"math"

	"evalnb/evallib/collocation"
)

func init() { lessons["4"] = lesson4 }

func lesson4() []Key {
	mi := func(c collocation.Counts) float64 { return math.Log2(c.F / c.Expected()) }
	// Fisher's two-sided p for the tables 14 6 / 6 14 and 198 302 / 190 310, as SciPy's fisher_exact gives it.
	const unshared, whole = 0.025644777, 0.649666660
	return []Key{{
		Exercise: "4.1",
		Want:     (16 - 2) / math.Sqrt(16),
		Start:    blank,
		Mistakes: []Mistake{
			{2, "That is E. Put it into the formula for t."},
			{3, "That is MI, and also what 14 / 4 gives in Go, which divides whole numbers."},
			{14 / math.Sqrt2, "Divide by the root of f, not of E."},
			{14.0 / 16, "Divide by the square root of f."},
			{16 - 2.0/4, "Put f - E in brackets."},
			{4, "Your E is 0. Did you divide whole numbers? Write a million as 1e6, and multiply first."},
		},
	}, {
		Exercise: "4.2",
		Want:     func(c collocation.Counts) float64 { return math.Log2(c.F * c.F * c.F / c.Expected()) },
		Start:    mi,
		Inputs: [][]any{
			{collocation.Counts{F: 30, F1: 900, F2: 400, N: 1e6}},
			{collocation.Counts{F: 3, F1: 200, F2: 3, N: 1e6}},
			{collocation.Counts{F: 40, F1: 60000, F2: 400, N: 2e6}},
			{collocation.Counts{F: 1, F1: 500, F2: 700, N: 5000}},
		},
		Mistakes: []Mistake{
			{
				func(c collocation.Counts) float64 { return math.Log(c.F * c.F * c.F / c.Expected()) },
				"math.Log is the natural logarithm. Use math.Log2.",
			},
			{func(c collocation.Counts) float64 { return math.Pow(mi(c), 3) }, "Cube the frequency, not MI."},
			{func(c collocation.Counts) float64 { return 3 * mi(c) }, "Cube the frequency alone, not E too."},
		},
	}, {
		Exercise: "4.3",
		Want:     unshared,
		Start:    blank,
		Mistakes: []Mistake{
			{whole, "That is the test on the whole lists. Set the shared candidates aside."},
			{unshared / 2, "That is one-sided, and the lesson's test is two-sided."},
			{0.173919976, "Fisher takes each list's true and false candidates, not its true ones and its total."},
		},
	}}
}
