package exercise

import "math"

func init() { lessons["15"] = lesson15 }

func lesson15() []Key {
	square := func(x float64) float64 { return x * x }
	return []Key{
		{
			Exercise: "15.1",
			Want:     func(s, d float64) float64 { return square(2.8 * s / d) },
			Start:    func(s, d float64) float64 { return blank },
			Inputs:   [][]any{{0.5, 0.1}, {0.54, 0.04}, {0.3, 0.09}, {12.0, 5.0}},
			Mistakes: []Mistake{
				{func(s, d float64) float64 { return 2.8 * s / d }, "Square the whole bracket."},
				{func(s, d float64) float64 { return 2.8 * s * s / (d * d) }, "The 2.8 is squared too."},
				{func(s, d float64) float64 { return math.Ceil(square(2.8 * s / d)) }, "Don't round the result."},
			},
		},
		{
			Exercise: "15.2", Want: 1100 / (1 + 10*0.15), Start: blank,
			Mistakes: []Mistake{
				{100 / (1 + 10*0.15), "n is the number of all the questions, not of the passages."},
				{1100 / (1 + 11*0.15), "The formula has m − 1."},
				{1100 / (1 + 99*0.15), "m is the number of questions on one passage."},
				{1 + 10*0.15, "That is the divisor. Divide the number of questions by it."},
			},
		},
		{
			Exercise: "15.3", Want: 1 - 7.0/10*6/9, Start: blank, Tolerance: 0.005,
			Mistakes: []Mistake{
				{1 - 0.7*0.7, "That could pick the same try twice. After one failure, 6 of the 9 that are left fail."},
				{7.0 / 10 * 6 / 9, "That is the chance that both fail."},
				{3.0 / 10 * 2 / 9, "That is the chance that both pass."},
				{0.6, "Adding the two chances counts twice the picks in which both pass."},
			},
		},
	}
}
