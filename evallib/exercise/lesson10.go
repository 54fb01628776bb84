package exercise

func init() { lessons["10"] = lesson10 }

func lesson10() []Key {
	// meanOf gives a function that averages a term over the answers, given the right ones so far and the rank.
	meanOf := func(term func(isRight bool, found, rank int) float64) func([]bool) float64 {
		return func(right []bool) float64 {
			found, sum := 0, 0.0
			for i, isRight := range right {
				if isRight {
					found++
				}
				sum += term(isRight, found, i+1)
			}
			return sum / float64(len(right))
		}
	}
	const reciprocals = 1 + 1.0/3 + 1.0/2 + 0 + 1
	return []Key{{
		Exercise: "10.1",
		Want:     reciprocals / 5,
		Start:    blank,
		Mistakes: []Mistake{
			{reciprocals / 4, "The question without a right answer counts in the mean too."},
			{reciprocals, "That is the sum. Divide it by the number of questions."},
			{4.0 / 7, "That is 1 over the mean rank. Take each reciprocal first, and then the mean."},
			{2.0 / 5, "Only rank 1 has scored. Did you divide whole numbers? In Go 1/3 is 0: write 1.0/3."},
		},
	}, {
		Exercise: "10.2",
		Want:     meanOf(func(_ bool, found, rank int) float64 { return float64(found) / float64(rank) }),
		Start:    func([]bool) float64 { return blank },
		Inputs: [][]any{
			{ranking(4, 2, 4)}, {ranking(4, 1, 2)}, {ranking(3)}, {ranking(1, 1)},
			{ranking(7, 1, 3, 4)}, {ranking(6, 6)}, {ranking(5, 1, 2, 3, 4, 5)},
		},
		Mistakes: []Mistake{
			{
				meanOf(func(isRight bool, found, rank int) float64 {
					return oneIf(isRight) * float64(found) / float64(rank)
				}),
				"Every answer adds a term to the sum, a wrong one too.",
			},
			{
				meanOf(func(isRight bool, _, _ int) float64 { return oneIf(isRight) }),
				"That is the accuracy, in which the order plays no part.",
			},
			{
				meanOf(func(_ bool, found, rank int) float64 { return float64(found / rank) }),
				"Did you divide whole numbers? Write float64(found) / float64(i+1).",
			},
		},
	}, {
		Exercise: "10.3",
		Want:     1,
		Start:    5,
		Mistakes: []Mistake{
			{2, "There wordy is still ahead, though only a little."},
			{3, "There wordy is still ahead."},
			{4, "There wordy is still ahead."},
		},
	}}
}
