package exercise

func init() { lessons["2"] = lesson2 }

func lesson2() []Key {
	// weighted is F with the weight w in the place of β².
	weighted := func(p, r, w float64) float64 { return (1 + w) * p * r / (w*p + r) }
	const p, r = 8.0 / 12, 8.0 / 10
	return []Key{{
		Exercise: "2.1",
		Want:     weighted(p, r, 1),
		Start:    blank,
		Mistakes: []Mistake{
			{p, "That is the precision. F joins it with the recall."},
			{r, "That is the recall. F joins it with the precision."},
			{(p + r) / 2, "That is the ordinary mean of precision and recall. F is their harmonic mean."},
			{p * r / (p + r), "The formula has a factor of 2."},
			{0.94, "That is the accuracy."},
		},
	}, {
		Exercise: "2.2",
		Want:     func(p, r, beta float64) float64 { return weighted(p, r, beta*beta) },
		Start:    func(_, _, _ float64) float64 { return blank },
		Inputs: [][]any{
			{0.5, 0.9, 0.5}, {0.5, 0.9, 1}, {0.5, 0.9, 3}, {1, 0.5, 2}, {0.2, 0.7, 0.25}, {0.8, 0.1, 5}, {1, 1, 1.5},
		},
		Mistakes: []Mistake{
			{weighted, "The formula has β², which is beta * beta."},
			{
				func(p, r, beta float64) float64 { return weighted(r, p, beta*beta) },
				"Below the line, β² goes with the precision.",
			},
			{func(p, r, _ float64) float64 { return weighted(p, r, 1) }, "That is F1, whatever β is."},
			{
				func(p, r, beta float64) float64 { return (1+beta*beta)*p*r/beta*beta*p + r },
				"Put all that is below the line in brackets.",
			},
		},
	}, {
		Exercise: "2.3",
		Want:     (0.88 - 0.75) / (0.96 - 0.75),
		Start:    blank,
		Mistakes: []Mistake{
			{(0.92 - 0.90) / (0.95 - 0.90), "That is the lower of the two places."},
			{0.92, "That is the higher score. Give the higher place in a window."},
			{0.88, "That is the system's score. Give its place in the window."},
			{0.92 / 0.95, "Subtract the baseline from the score, and from the ceiling too."},
			{0.88 / 0.96, "Subtract the baseline from the score, and from the ceiling too."},
		},
	}}
}
