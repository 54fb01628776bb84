package exercise

func init() { lessons["5"] = lesson5 }

func lesson5() []Key {
	// adjust gives a function that applies a step to each p, given its position, their number, and the result before.
	adjust := func(step func(p, i, m, before float64) float64) func([]float64) []float64 {
		return func(sorted []float64) (adjusted []float64) {
			before := 0.0
			for i, p := range sorted {
				before = step(p, float64(i), float64(len(sorted)), before)
				adjusted = append(adjusted, before)
			}
			return adjusted
		}
	}
	return []Key{{
		Exercise:  "5.1",
		Want:      (26.0 + 1) / (999 + 1),
		Start:     blank,
		Tolerance: 1e-6,
		Mistakes: []Mistake{
			{27.0 / 999, "The analyst's own portfolio counts below the line too."},
			{26.0 / 1000, "The analyst's own portfolio counts above the line too."},
			{26.0 / 999, "The analyst's own portfolio counts too, above and below the line."},
		},
	}, {
		Exercise: "5.2",
		Want:     6,
		Start:    blank,
		Mistakes: []Mistake{
			{5, "That would do for a one-sided test. Losing on every topic is just as extreme."},
			{7, "That is enough, but fewer will do."},
			{8, "That is enough, but fewer will do."},
		},
	}, {
		Exercise: "5.3",
		Want:     adjust(func(p, i, m, before float64) float64 { return min(1, max(before, p*(m-i))) }),
		Start:    func(sorted []float64) []float64 { return sorted },
		Inputs: [][]any{
			{[]float64{0.01, 0.04, 0.3}},
			{[]float64{0.004, 0.02, 0.022, 0.6, 0.7}},
			{[]float64{0.03}},
			{[]float64{0.02, 0.02, 0.02, 0.02}},
			{[]float64{0.6, 0.9}},
			{[]float64{0.001, 0.008, 0.009, 0.01, 0.011, 0.04, 0.5}},
		},
		Mistakes: []Mistake{
			{
				adjust(func(p, _, m, _ float64) float64 { return min(1, p*m) }),
				"That is Bonferroni's correction. Holm's factor falls by 1 at each step.",
			},
			{
				adjust(func(p, i, m, _ float64) float64 { return min(1, p*(m-i)) }),
				"No result may be below the one before.",
			},
			{
				adjust(func(p, i, m, before float64) float64 { return max(before, p*(m-i)) }),
				"No result may be above 1.",
			},
			{
				adjust(func(p, i, m, _ float64) float64 { return p * (m - i) }),
				"No result may be above 1, or below the one before.",
			},
			{
				adjust(func(p, i, m, before float64) float64 { return min(1, max(before, p*(m-i+1))) }),
				"Positions count from 0, so the factor is len(sorted) - i.",
			},
		},
	}}
}
