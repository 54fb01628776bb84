package exercise

func init() { lessons["14"] = lesson14 }

func lesson14() []Key {
	return []Key{
		{
			Exercise: "14.1", Want: aucWithTiesWorth(0.5),
			Start: func(positives, negatives []float64) float64 { return blank },
			Inputs: [][]any{
				{[]float64{0.9, 0.4}, []float64{0.6, 0.1}},
				{[]float64{0.3, 0.8, 0.7}, []float64{0.2, 0.75, 0.1, 0.5}},
				{[]float64{0.5, 0.9}, []float64{0.5, 0.2, 0.5}},
				{[]float64{-2}, []float64{3, 1}},
			},
			Mistakes: []Mistake{
				{aucWithTiesWorth(0), "A tie counts a half, and yours counts nothing."},
				{aucWithTiesWorth(1), "A tie counts a half, and yours counts as a win."},
				{func(positives, negatives []float64) float64 { return aucWithTiesWorth(0.5)(negatives, positives) },
					"Count the pairs in which the positive's score is the higher."},
			},
		},
		{
			Exercise: "14.2", Want: 90.0 / (90 + 495), Start: blank,
			Mistakes: []Mistake{
				{0.90 / 0.95, "That would hold if half of the mail were spam. Here the wanted mail is 99 times as common."},
				{90.0 / 495, "Divide by all the flagged messages, the spam among them."},
				{90.0 / (90 + 500), "Of 10,000 messages, 9,900 are wanted."},
				{0.9, "That is the recall."},
			},
		},
		{
			Exercise: "14.3", Want: (0.01 + 0.16 + 0.64 + 0.01) / 4, Start: blank,
			Mistakes: []Mistake{
				{0.01 + 0.16 + 0.64 + 0.01, "That is the sum. Take the mean."},
				{(0.1 + 0.4 + 0.8 + 0.1) / 4, "Square each gap first."},
				{(0.01 + 0.16 + 0.04 + 0.81) / 4, "For a wanted message the truth is 0, so the gap is the probability itself."},
			},
		},
	}
}

func aucWithTiesWorth(tie float64) func(positives, negatives []float64) float64 {
	return func(positives, negatives []float64) float64 {
		wins := 0.0
		for _, p := range positives {
			for _, n := range negatives {
				if p > n {
					wins++
				} else if p == n {
					wins += tie
				}
			}
		}
		return wins / float64(len(positives)*len(negatives))
	}
}
