package retrieval

import (
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"sort"

	"evalnb/evallib/internal/task"
	"evalnb/evallib/internal/textfile"
	"evalnb/evallib/retrieval/internal/lists"
)

// SampleJudgments keeps a random share of each topic's judgments: of those above grade 0 and of those at 0,
// and at least one of each. The others get grade -1, "pooled but unjudged". With one seed,
// a smaller sample is part of a larger one.
//
//	tenth := retrieval.SampleJudgments(gold, 0.1, 1)
func SampleJudgments(gold *Gold, share float64, seed uint64) (*Gold, error) {
	if gold == nil || gold.set == nil {
		return nil, errors.New("the gold is empty; make it with a Load, Read or New function")
	}
	if !(share > 0 && share <= 1) {
		return nil, fmt.Errorf("the share of judgments is %v; give one above 0 and up to 1, such as 0.1", share)
	}
	var b lists.Builder
	w := b.NewWriter()
	err := task.Serial("sampling judgments", len(gold.topics), func(t int) error {
		random := rand.New(rand.NewPCG(seed, uint64(t)))
		grades := slices.Clone(gold.topics[t].grades)
		positive := sort.Search(len(grades), func(i int) bool { return grades[i] <= 0 })
		for _, stratum := range [][]float64{grades[:positive], grades[positive:]} {
			kept := max(1, int(math.Round(share*float64(len(stratum)))))
			for _, i := range random.Perm(len(stratum))[min(kept, len(stratum)):] {
				stratum[i] = -1
			}
		}
		list := gold.set.At(t)
		for i, document := range list.Documents(list.Len()) {
			grade := list.Value(i)
			if i < len(grades) {
				grade = grades[i]
			}
			w.Append(0, gold.set.Topics[t], document, grade)
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	set, _, err := b.Finish()
	if err != nil {
		return nil, err
	}
	source := gold.source
	source.Preview = textfile.Preview{} // the file's first rows need not be in the sample
	part := fmt.Sprintf("%.4g%% sample, seed %d", 100*share, seed)
	sampled, err := newGold(set, source, append(slices.Clone(gold.notes), "The judgments are a random "+part+".")...)
	if err != nil {
		return nil, err
	}
	sampled.attributes, sampled.parts = gold.attributes, append(slices.Clone(gold.parts), part)
	return sampled, nil
}
