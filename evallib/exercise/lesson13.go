package exercise

import "math"

func init() { lessons["13"] = lesson13 }

func lesson13() []Key {
	return []Key{
		{
			Exercise: "13.1", Want: 3.0 / 5, Start: blank,
			Mistakes: []Mistake{
				{1.0, "Clip the counts: a word counts at most as often as the reference has it."},
				{3.0 / 6, "That is the recall. Divide by the length of the output."},
				{2.0 / 5, `The reference has "the" twice, so it can count twice.`},
			},
		},
		{
			Exercise: "13.2",
			Want:     func(c, r float64) float64 { return min(1, math.Exp(1-r/c)) },
			Start:    func(c, r float64) float64 { return blank },
			Inputs:   [][]any{{9.0, 10.0}, {5.0, 20.0}, {12.0, 12.0}, {15.0, 10.0}, {980.0, 1000.0}},
			Mistakes: []Mistake{
				{func(c, r float64) float64 { return math.Exp(1 - r/c) },
					"An output that is too long gets no bonus: its penalty is 1."},
				{func(c, r float64) float64 { return min(1, math.Exp(1-c/r)) }, "The fraction is r over c."},
			},
		},
		{
			Exercise: "13.3", Want: 4.0 / 6, Start: blank, Tolerance: 0.005,
			Mistakes: []Mistake{
				{4.0 / 8, "Divide by the number of words that were said, not by those that were written."},
				{2.0 / 6, "Count the added words too, beside those that were replaced."},
				{1.0, "Replacing a word is one error, not a dropped word and an added one."},
				{4, "That is the number of errors. Divide it by the number of words that were said."},
			},
		},
	}
}
