package exercise

import "fmt"

func init() { lessons["9"] = lesson9 }

func lesson9() []Key {
	// passFrom gives the distance that is 1 between a pass and a fail.
	passFrom := func(mark string) func(a, b string) float64 {
		return func(a, b string) float64 { return oneIf((a >= mark) != (b >= mark)) }
	}
	var ratings [][]any
	for _, a := range "12345" {
		for _, b := range "12345" {
			ratings = append(ratings, []any{string(a), string(b)})
		}
	}
	const chance = 0.65*0.55 + 0.35*0.45
	return []Key{{
		Exercise: "9.1",
		Want:     kappa(0.8, chance),
		Start:    blank,
		Mistakes: []Mistake{
			{0.8, "That is the observed agreement. Correct it for chance."},
			{chance, "That is the agreement that chance would give. Put it into the formula."},
			{kappa(0.8, 0.5), "Chance is a half only if a coder uses both labels equally often."},
			{kappa(0.8, 0.6*0.6+0.4*0.4), "That is Scott's pi, which pools the coders. Cohen keeps each one's shares."},
			{kappa(0.8, 0.65*0.55), "They can agree by chance on acknowledge too."},
		},
	}, {
		Exercise: "9.2",
		Judge:    judgeLowestKappa,
		Start:    [][]int{{45, 5}, {5, 45}},
	}, {
		Exercise: "9.3",
		Want:     passFrom("3"),
		Start:    func(a, b string) float64 { return oneIf(a != b) },
		Inputs:   ratings,
		Mistakes: []Mistake{
			{passFrom("4"), "A rating of 3 passes too."},
			{
				func(a, b string) float64 { return 1 - passFrom("3")(a, b) },
				"It is the other way round: the same decision is a distance of 0.",
			},
			{func(a, b string) float64 { return oneIf(a < "3" || b < "3") }, "Two fails are the same decision too."},
		},
	}}
}

func kappa(observed, chance float64) float64 { return (observed - chance) / (1 - chance) }

func oneIf(condition bool) float64 {
	if condition {
		return 1
	}
	return 0
}

func judgeLowestKappa(counts [][]int) string {
	if len(counts) != 2 || len(counts[0]) != 2 || len(counts[1]) != 2 {
		return "the table needs two rows of two counts."
	}
	both, onlyFirst, onlySecond, neither := counts[0][0], counts[0][1], counts[1][0], counts[1][1]
	items, agreed := both+onlyFirst+onlySecond+neither, both+neither
	switch {
	case min(both, onlyFirst, onlySecond, neither) < 0:
		return "a count can't be negative."
	case items != 100:
		return fmt.Sprintf("the table has %d items, and should have 100.", items)
	case agreed != 90:
		return fmt.Sprintf("the coders agree on %d items, and should agree on 90.", agreed)
	}
	first, second := float64(both+onlyFirst)/100, float64(both+onlySecond)/100
	value := kappa(0.9, first*second+(1-first)*(1-second))
	// Chance agreement is highest when each coder gives one label 95 times.
	if lowest := kappa(0.9, 0.95*0.95+0.05*0.05); !within(value-lowest, functionTolerance) {
		return fmt.Sprintf("its kappa is %.4f, and can be lower.", value)
	}
	return ""
}
