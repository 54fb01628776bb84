package constituency

import (
	"slices"

	"evalnb/evallib"
	"evalnb/evallib/internal/task"
)

// Measures lists the measures that [Evaluate] knows.
func Measures() *evallib.Table { return Scorer{}.catalog().Table("constituency") }

func init() { task.Document("constituency", "Measures", Scorer{}.catalog) }

func (s Scorer) catalog() task.Catalog {
	brackets := func(prefix, of, matched, system, gold string) task.Catalog {
		return task.PRF(prefix, of, evallib.Ratio(matched, system).OrZero(), evallib.Ratio(matched, gold).OrZero())
	}
	labelled := brackets("", "labelled brackets", "matched", "system", "gold")
	unlabelled := brackets("unlabelled_", "brackets, whatever their labels,", "same_span", "system", "gold")
	for i := range labelled {
		name := labelled[i].Name
		labelled[i].Aliases = append(labelled[i].Aliases, "labelled_"+name, "labeled_"+name, "L"+labelled[i].Aliases[0])
		unlabelled[i].Aliases = []string{"unlabeled_" + name, "U" + labelled[i].Aliases[0]}
	}
	crossing := evallib.Mean("crossing")
	if s.CountFailures {
		crossing = evallib.Ratio("crossing", "parsed") // no parse must not look like no crossing
	}
	return slices.Concat(labelled, unlabelled, task.Catalog{
		{
			Measure: evallib.Measure{Name: "crossing", Aliases: []string{"CB", "average_crossing"}, Unit: "brackets", Pooling: crossing, LowerIsBetter: true},
			Meaning: "system brackets per sentence that overlap a gold bracket with neither inside the other",
		},
		task.Proportion("no_crossing", "the share of sentences with no crossing bracket", evallib.Mean("no_crossing"), "0CB"),
		task.Proportion("two_or_less_crossing", "the share of sentences with at most two", evallib.Mean("two_or_less_crossing"), "2CB"),
		task.Proportion("exact_match", "the share of sentences with precision and recall 1", evallib.Mean("exact_match"), "complete_match", "exact", "EX"),
		task.Proportion("tagging_accuracy", "the share of scored words with the right tag", evallib.Ratio("right_tags", "tagged_words"), "tagging", "POS"),
		task.Proportion("leaf_ancestor", "the mean over sentences of their words' mean lineage similarity", evallib.Mean("leaf_ancestor"), "LA", "LAM"),
		task.Proportion("leaf_ancestor_words", "the mean lineage similarity of all words", evallib.Ratio("leaf_ancestor_sum", "leaves")),
	},
		brackets("short_", "labelled brackets in sentences up to the cut-off, usually 40 words,", "short_matched", "short_system", "short_gold"),
	).Usually("precision", "recall", "f1", "crossing", "exact_match")
}
