package exercise

import "math"

func init() { lessons["16"] = lesson16 }

func lesson16() []Key {
	return []Key{
		{
			Exercise: "16.1",
			Want:     func(a, b float64) float64 { return 1 / (1 + math.Pow(10, (b-a)/400)) },
			Start:    func(a, b float64) float64 { return blank },
			Inputs:   [][]any{{1400.0, 1000.0}, {1000.0, 1000.0}, {1100.0, 1070.0}, {890.0, 1100.0}},
			Mistakes: []Mistake{
				{func(a, b float64) float64 { return 1 / (1 + math.Pow(10, (a-b)/400)) },
					"That is b's chance. Mind the minus in the power."},
				{func(a, b float64) float64 { return 1 / (1 + math.Exp((b-a)/400)) }, "The power is of 10, not of e."},
			},
		},
		{
			Exercise: "16.2", Want: 400 * math.Log10(4), Start: blank, Tolerance: 0.5,
			Mistakes: []Mistake{
				{400 * math.Log(4), "math.Log is the natural logarithm. Use math.Log10."},
				{400 * math.Log10(0.8), "Divide the wins by the losses, not by all the battles."},
				{200 * math.Log10(4), "That is its lead over the mean. Give its lead over the other system."},
			},
		},
		{
			Exercise: "16.3", Want: 0.74 - (0.70 - 0.55), Start: blank,
			Mistakes: []Mistake{
				{0.74 + (0.70 - 0.55), "The judge is too kind, so the correction must lower its share."},
				{0.55, "That is people's share alone. Start from the judge's share of the other answers."},
				{0.74 * 0.55 / 0.70, "Subtract the judge's excess, rather than scaling by it."},
			},
		},
	}
}
