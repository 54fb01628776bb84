package exercise

import (
	"slices"
	"strings"
)

func init() { lessons["1"] = lesson1 }

func lesson1() []Key {
	// ofFirstHit gives a function that scores the position of the first relevant document.
	ofFirstHit := func(score func(position float64) float64) func([]bool) float64 {
		return func(hits []bool) float64 {
			if position := slices.Index(hits, true); position >= 0 {
				return score(float64(position))
			}
			return 0
		}
	}
	// ofTags gives a function that scores the count of the commonest tag, of the tags, and of the different ones.
	ofTags := func(score func(most, all, different float64) float64) func([]string) float64 {
		return func(tags []string) float64 {
			counts, most := map[string]float64{}, 0.0
			for _, tag := range tags {
				counts[tag]++
				most = max(most, counts[tag])
			}
			return score(most, float64(len(tags)), float64(len(counts)))
		}
	}
	return []Key{{
		Exercise: "1.1",
		Want:     3.0 / 8,
		Start:    blank,
		Mistakes: []Mistake{
			{8.0 / 3, "Divide the other way: a share is the part over the whole."},
			{3.0 / 6, "That is the lesson's precision. Divide by all the relevant documents."},
			{5.0 / 8, "That is the share that it missed."},
		},
	}, {
		Exercise: "1.2",
		Want:     ofFirstHit(func(i float64) float64 { return 1 / (i + 1) }),
		Start:    func([]bool) float64 { return blank },
		Inputs: [][]any{
			{ranking(5, 4, 5)}, {ranking(3, 1, 3)}, {ranking(2)}, {ranking(4, 2, 3)},
			{ranking(9, 9)}, {ranking(7, 3, 6, 7)}, {ranking(1, 1)}, {ranking(0)},
		},
		Mistakes: []Mistake{
			{ofFirstHit(func(i float64) float64 { return 1 / i }), "Positions count from 0, so the rank is i+1."},
			{ofFirstHit(func(i float64) float64 { return i + 1 }), "That is the rank. Give 1 divided by it."},
			{
				ofFirstHit(func(i float64) float64 { return float64(1 / (int(i) + 1)) }),
				"Only rank 1 scores. Either you divide whole numbers, where 1 / float64(i+1) is needed, " +
					"or you return 0 inside the loop, before the later documents are seen.",
			},
			{func(hits []bool) float64 {
				last := 0.0
				for i, hit := range hits {
					if hit {
						last = 1 / float64(i+1)
					}
				}
				return last
			}, "That is the last relevant document. Return at the first."},
		},
	}, {
		Exercise: "1.3",
		Want:     ofTags(func(most, all, _ float64) float64 { return most / all }),
		Start:    func([]string) float64 { return blank },
		Inputs: [][]any{
			{strings.Fields("DET NOUN VERB NOUN NOUN")},
			{strings.Fields("VERB VERB VERB VERB NOUN DET")},
			{strings.Fields("DET NOUN VERB ADV")},
			{strings.Fields("ADJ ADJ")},
			{strings.Fields("NOUN PRON VERB PRON NOUN PRON PRON PRON ADP")},
			{strings.Fields("NOUN VERB VERB DET NOUN")},
			{strings.Fields("DET NOUN ADJ VERB ADJ PRON NOUN ADJ ADP")},
		},
		Mistakes: []Mistake{
			{ofTags(func(most, _, _ float64) float64 { return most }), "That is the count. Divide it by len(tags)."},
			{
				ofTags(func(most, _, different float64) float64 { return most / different }),
				"Divide by the number of tags in the list, not by the number of different ones.",
			},
			{
				ofTags(func(_, all, _ float64) float64 { return 3 / all }),
				"The commonest tag doesn't always occur 3 times: count it.",
			},
		},
	}}
}

// ranking says which of so many documents are relevant: those at the ranks given.
func ranking(length int, relevantRanks ...int) []bool {
	hits := make([]bool, length)
	for _, rank := range relevantRanks {
		hits[rank-1] = true
	}
	return hits
}
