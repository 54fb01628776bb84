package classification

import (
	"slices"
	"strings"

	"evalnb/evallib"
	"evalnb/evallib/internal/formula"
	"evalnb/evallib/internal/task"
)

// Measures lists the measures that [Evaluate] knows.
func Measures() *evallib.Table {
	table := listed().Usually(Scorer{}.usual(false, false)...).Table("classification")
	table.Note("precision, recall, f1, fbeta and fallout need Scorer.Positive, and each fbeta needs Scorer.Beta.",
		"With several labels an item, accuracy asks for exactly the gold's labels.",
		"auc and the measures under it need scores; log_loss, brier and ece need probabilities.")
	return table
}

// listed has every measure, whatever the data.
func listed() task.Catalog {
	labels := []string{"a label"}
	return catalog(labelSet{all: labels, averaged: labels}, 1)
}

func init() { task.Document("classification", "Measures", listed) }

// A labelSet has the labels of an evaluation.
type labelSet struct {
	all, averaged []string
	fixed         []string // those that have a column, and count even if no item has them
}

// The counts of one label are named by a prefix and the label. Either side's use of it makes it seen.
const rightOf, systemOf, goldOf, seenOf = "right:", "system:", "gold:", "seen:"

func catalog(labels labelSet, beta float64) task.Catalog {
	return slices.Concat(firstMeasures(labels, beta), furtherMeasures(labels, beta),
		measuresOfScores(scoreSetting{classes: labels.all, bins: usualBins}))
}

// furtherMeasures give way to a user's measures of their names.
func furtherMeasures(labels labelSet, beta float64) task.Catalog {
	return slices.Concat(weightedAverages(labels, beta), chanceCorrected(labels), measuresOfSets(labels)).Yielding()
}

func firstMeasures(labels labelSet, beta float64) task.Catalog {
	pooled := func(prefix, of, counts string) task.Catalog {
		p, r := evallib.Ratio(counts+"right", counts+"system").OrZero(), evallib.Ratio(counts+"right", counts+"gold").OrZero()
		return fourMeasures(prefix, of, p, r, evallib.F(p, r, 1), evallib.F(p, r, beta))
	}
	return slices.Concat(
		task.Catalog{
			task.Proportion("accuracy", "the share of items labelled right; an abstention is not right", evallib.Mean("correct"), "acc"),
			lower(task.Proportion("error_rate", "the share of items labelled wrong; an abstention is not wrong", evallib.Mean("wrong"))),
			task.Proportion("coverage", "the share of items answered", evallib.Mean("answered")),
			task.Proportion("answered_accuracy", "the share of answered items labelled right", evallib.Ratio("correct", "answered")),
			lower(task.Definition{Measure: evallib.Measure{Name: "abstentions", Unit: "items", Pooling: evallib.Sum("abstained")}, Meaning: "the number of items not answered"}),
			lower(task.Definition{Measure: evallib.Measure{Name: "cost", Pooling: evallib.Mean("cost")}, Meaning: "the mean cost of an item, by Scorer.Costs"}),
		},
		pooled("", "for the positive label", "positive_"),
		task.Catalog{lower(task.Proportion("fallout", "the share of other items that were given the positive label", evallib.Ratio("false_positive", "negative"), "fpr"))},
		pooled("micro_", "from counts summed over the labels", ""),
		macroAverages(labels, beta),
	)
}

func lower(d task.Definition) task.Definition {
	d.LowerIsBetter = true
	return d
}

func fourMeasures(prefix, of string, precision, recall, f1, fBeta evallib.Pooling) task.Catalog {
	return task.Catalog{
		task.Proportion(prefix+"precision", "the share of answers that are right, "+of, precision, prefix+"P"),
		task.Proportion(prefix+"recall", "the share of the gold's items that were found, "+of, recall, prefix+"R"),
		task.Proportion(prefix+"f1", "2PR / (P + R), "+of, f1, prefix+"F"),
		task.Proportion(prefix+"fbeta", "(1 + β²)PR / (β²P + R), "+of, fBeta),
	}
}

func macroAverages(labels labelSet, beta float64) task.Catalog {
	var precisions, recalls, f1s, fBetas []evallib.Pooling
	isFixed := frequencies(labels.fixed)
	for _, label := range labels.averaged {
		p, r := evallib.Ratio(rightOf+label, systemOf+label), evallib.Ratio(rightOf+label, goldOf+label)
		precision, recall, f1, fBeta := p.OrZero(), r.OrZero(), evallib.F(p, r, 1), evallib.F(p, r, beta)
		if isFixed[label] > 0 {
			f1, fBeta = f1.OrZero(), fBeta.OrZero()
		} else {
			precision, recall = precision.Where(seenOf+label), recall.Where(seenOf+label)
		}
		precisions, recalls = append(precisions, precision), append(recalls, recall)
		f1s, fBetas = append(f1s, f1), append(fBetas, fBeta)
	}
	mean := evallib.MeanOfDefined
	return fourMeasures("macro_", "as a mean over the labels", mean(precisions...), mean(recalls...), mean(f1s...), mean(fBetas...))
}

// countsOf names the three counts that a formula takes for each label.
func countsOf(labels []string) []string {
	counts := make([]string, 0, 3*len(labels))
	for _, label := range labels {
		counts = append(counts, rightOf+label, systemOf+label, goldOf+label)
	}
	return counts
}

func weightedAverages(labels labelSet, beta float64) task.Catalog {
	counts := countsOf(labels.averaged)
	rule := func(name string, parameters ...float64) evallib.Pooling {
		return task.Formula(name, parameters, counts...)
	}
	return fourMeasures("weighted_", "as a mean over the labels, each weighted by its items in the gold",
		rule(formula.WeightedPrecision), rule(formula.WeightedRecall), rule(formula.WeightedF, 1), rule(formula.WeightedF, beta))
}

// chanceCorrected are the measures that a constant answer can't do well on.
func chanceCorrected(labels labelSet) task.Catalog {
	counts := countsOf(labels.all)
	var recalls []evallib.Pooling
	for _, label := range labels.all {
		recalls = append(recalls, evallib.Ratio(rightOf+label, goldOf+label))
	}
	mcc := task.Formula(formula.MatthewsCorrelation, nil, counts...).OrZero()
	return task.Catalog{
		task.Proportion("balanced_accuracy", "the mean recall of the gold's labels", evallib.MeanOfDefined(recalls...)),
		{Measure: evallib.Measure{Name: "mcc", Aliases: []string{"matthews_corrcoef", "matthews_correlation"}, Pooling: mcc},
			Meaning: "Matthews' correlation of the two labellings, from −1 to 1; chance gives 0"},
		{Measure: evallib.Measure{Name: "kappa", Aliases: []string{"cohen_kappa"}, Pooling: task.Formula(formula.CohensKappa, nil, counts...)},
			Meaning: "Cohen's κ: (accuracy − chance) / (1 − chance), with chance from each side's shares of the labels"},
	}
}

// measuresOfSets are for items with several labels.
func measuresOfSets(labels labelSet) task.Catalog {
	const of = "as a mean over the items, each with its own labels"
	fixed := min(len(labels.fixed), len(labels.averaged))
	hamming := task.Formula(formula.HammingLoss, []float64{float64(fixed)}, countsOf(labels.averaged)...)
	mean := func(name string) evallib.Pooling { return evallib.Mean(ofItem + name) }
	return append(fourMeasures(ofItem, of, mean("precision"), mean("recall"), mean("f1"), mean("fbeta")),
		task.Proportion(ofItem+"jaccard", "labels of both sides / labels of either, "+of, mean("jaccard"), "jaccard"),
		lower(task.Proportion("hamming_loss", "the share of decisions on an item and a label that are wrong", hamming)))
}

// ofItem begins the measures that score each item's set of labels, as scikit-learn's average="samples" does.
const ofItem = "samples_"

// readsLabels reports whether a measure needs counts for each label.
func readsLabels(m evallib.Measure) bool {
	switch m.Name {
	case "balanced_accuracy", "mcc", "kappa", "hamming_loss":
		return true
	}
	return !readsScores(m) && (strings.HasPrefix(m.Name, "macro_") || strings.HasPrefix(m.Name, "weighted_"))
}
