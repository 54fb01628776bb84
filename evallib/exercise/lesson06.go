package exercise

import (
	"fmt"
	"math"

	"evalnb/evallib/gramrel"
)

func init() { lessons["6"] = lesson6 }

func lesson6() []Key {
	costing := func(cost float64) func(string, string) float64 {
		return func(string, string) float64 { return cost }
	}
	return []Key{{
		Exercise: "6.1",
		Want:     2.0 * 3 / (4 + 5),
		Start:    blank,
		Mistakes: []Mistake{
			{3.0 / 4, "That is the precision."},
			{3.0 / 5, "That is the recall."},
			{2.0 * 2 / (3 + 4), "S is a phrase too."},
			{2.0 * 4 / (4 + 5), "A phrase matches only if it ends at the same word too. Look at the VP."},
			{(3.0/4 + 3.0/5) / 2, "That is the ordinary mean of precision and recall. F is their harmonic mean."},
		},
	}, {
		Exercise: "6.2",
		Want:     costing(2),
		Start:    costing(0.5),
		// The scorer asks only about labels that differ.
		Inputs: [][]any{{"NP", "N1"}, {"NP", "PP"}, {"VP", "V1"}, {"S", "SBAR"}, {"ADJP", "S"}},
		Mistakes: []Mistake{
			{costing(1), "That is the cost of one step, and there are two."},
			{costing(3), "That is more than deleting and inserting cost together."},
			{func(gold, system string) float64 {
				if gold[0] == system[0] {
					return 0.5
				}
				return 2
			}, "That is the lesson's cost, which is kind to labels that begin alike."},
		},
	}, {
		Exercise: "6.3",
		Judge:    judgeRecallRule,
		Start:    "iobj(P, V, N) -> pobj(V, N, P)",
	}}
}

// judgeRecallRule tries a rule on sentences of one relation, which the parser has right or wrong in each way.
func judgeRecallRule(rule string) string {
	notAsked := math.NaN()
	sentences := []struct {
		gold, parser string
		recall       float64
	}{
		{"iobj(on, rely, luck)", "pobj(rely, luck, on)", 1},
		{"ncmod(after, sleep, lunch)", "pobj(sleep, lunch, after)", 1},
		{"iobj(on, put, shelf)", "modpp(cup, shelf, on)", 0},
		{"iobj(on, put, shelf)", "pobj(see, shelf, on)", 0},
		{"iobj(on, put, shelf)", "pobj(put, cup, on)", 0},
		{"iobj(on, put, shelf)", "pobj(put, shelf, under)", 0},
		{"ncmod(at, eat, noon)", "modpp(soup, noon, at)", 0},
		{"ncmod(at, eat, noon)", "pobj(want, noon, at)", 0},
		{"ncmod(at, eat, noon)", "pobj(eat, home, at)", 0},
		{"ncmod(at, eat, noon)", "pobj(eat, noon, before)", 0},
		{"dobj(put, cup, _)", "obj(put, cup)", notAsked},
	}
	scorer := gramrel.Scorer{Mappings: []gramrel.Mapping{{
		Name: "verb_pp", Precision: []string{"pobj(V, N, P) -> iobj(P, V, N)"}, Recall: []string{rule},
	}}}
	var golds, parses []string
	for _, s := range sentences {
		golds, parses = append(golds, s.gold+"."), append(parses, s.parser+".")
	}
	gold := must(gramrel.NewGold(golds...))
	parser := must(gramrel.NewSystem("parser", parses...))
	res, err := scorer.Evaluate(gold, []*gramrel.System{parser}, "verb_pp_recall")
	if err != nil {
		return unusable(err)
	}
	verb := func(recall float64) string {
		switch {
		case math.IsNaN(recall):
			return "leave it out of recall"
		case recall == 0:
			return "count it as missed"
		}
		return "count it as found"
	}
	for i, recall := range res.Scores("parser", "verb_pp_recall").Values() {
		if s := sentences[i]; verb(recall) != verb(s.recall) {
			return fmt.Sprintf("if the gold has %s and the parser %s, your rule would %s, and should %s.",
				s.gold, s.parser, verb(recall), verb(s.recall))
		}
	}
	return ""
}
