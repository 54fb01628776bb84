package exercise

import (
	"fmt"
	"math"
	"slices"

	"evalnb/evallib/meta"
	"evalnb/evallib/retrieval"
	"evalnb/evallib/significance"
)

func init() { lessons["11"] = lesson11 }

func lesson11() []Key {
	// sumOf gives a measure that adds a weight for each relevant document, by its position.
	sumOf := func(weight func(position float64) float64) func(retrieval.Ranking) float64 {
		return func(r retrieval.Ranking) (sum float64) {
			for i, relevant := range r.Relevant {
				sum += oneIf(relevant) * weight(float64(i))
			}
			return sum
		}
	}
	rankings := [][]any{
		{judged(3, 1, 3)}, {judged(4, 2)}, {judged(2)}, {judged(5, 1, 2, 3, 4, 5)},
		{judged(12, 4, 7, 12)}, {judged(40, 2, 25, 33)}, {judged(0)},
	}
	return []Key{{
		Exercise: "11.1",
		Want:     sumOf(func(i float64) float64 { return 0.2 * math.Pow(0.8, i) }),
		Start:    func(retrieval.Ranking) float64 { return blank },
		Inputs:   rankings,
		Mistakes: []Mistake{
			{sumOf(func(i float64) float64 { return math.Pow(0.8, i) }), "Multiply the sum by 0.2."},
			{
				sumOf(func(i float64) float64 { return 0.2 * math.Pow(0.8, i-1) }),
				"Positions count from 0, so i is k-1 already.",
			},
			{
				sumOf(func(i float64) float64 { return 0.2 * math.Pow(0.8, i+1) }),
				"The first document is always read, so its weight is 0.8 to the power of 0.",
			},
		},
	}, {
		Exercise: "11.2",
		Want:     "P_30",
		Also:     []any{30, "30", "precision at 30", "precision@30", "P at 30"},
		Start:    "",
		Mistakes: []Mistake{
			{"P_1", "One document a topic leaves the most to luck. The most stable has the highest τ."},
			{"P_5", "One of the others has a higher τ."},
		},
	}, {
		Exercise: "11.3",
		Judge:    judgePerverse,
		Start:    func(r retrieval.Ranking) float64 { return r.Precision(1) },
		Inputs:   rankings,
	}}
}

// judged gives a ranking with every field filled in, since a right answer may read any of them.
func judged(length int, relevantRanks ...int) retrieval.Ranking {
	total := len(relevantRanks) + 1 // one is never retrieved
	r := retrieval.Ranking{
		Relevant:      ranking(length, relevantRanks...),
		Judged:        slices.Repeat([]bool{true}, length),
		Topic:         "q",
		TotalRelevant: total,
		IdealGrades:   slices.Repeat([]float64{1}, total),
	}
	for i, relevant := range r.Relevant {
		r.Grades = append(r.Grades, oneIf(relevant))
		r.Documents = append(r.Documents, fmt.Sprint("d", i+1))
		r.Scores = append(r.Scores, float64(length-i))
	}
	return r
}

// judgePerverse tries a measure on the test bed with which the lesson comes.
func judgePerverse(measure func(retrieval.Ranking) float64) string {
	quality := map[string]float64{}
	for i := range 12 {
		quality[fmt.Sprintf("s%02d", i+1)] = 0.15 + 0.02*float64(i)
	}
	gold, runs, err := retrieval.Simulator{Topics: 100, Seed: 1}.Simulate(quality)
	if err != nil {
		panic(err)
	}
	scorer := retrieval.Scorer{Custom: map[string]func(retrieval.Ranking) float64{"yours": measure}}
	res, err := scorer.Evaluate(gold, runs, "yours", "map")
	if err != nil {
		return unusable(err)
	}
	means := res.BySystem("yours")
	if slices.ContainsFunc(means.Values(), func(v float64) bool { return math.IsNaN(v) || math.IsInf(v, 0) }) {
		return "your measure is undefined on some topics, as after a division by 0. Give those a score too."
	}
	if slices.Min(means.Values()) == slices.Max(means.Values()) {
		return "your measure gives every system the same score, so it ranks none."
	}
	if tau := must(significance.Kendall(means, res.BySystem("map"))).Observed; !(tau < -0.8) {
		return fmt.Sprintf("its τ with MAP is %.3f, and must be below -0.8.", tau)
	}
	if power := must(meta.DiscriminativePower(res, "yours")).Share("yours"); power < 0.5 {
		return fmt.Sprintf("it ranks the systems backwards, but its power is %.3f, and must be 0.5 or more.", power)
	}
	return ""
}
