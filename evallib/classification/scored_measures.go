package classification

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"gonum.org/v1/gonum/floats"

	"evalnb/evallib"
	"evalnb/evallib/internal/diag"
	"evalnb/evallib/internal/formula"
	"evalnb/evallib/internal/names"
	"evalnb/evallib/internal/task"
)

const usualBins, mostBins = 10, formula.MostBins

// The counts of scores. Results keep them whichever measure of scores was asked for, since the curves read them.
const (
	positiveGold, positiveScore = "positive_gold", "positive_score"
	topRight, topScore          = "top_right", "top_score" // of the class with the highest score
	scoreOf                     = "score:"                 // and a label; it goes with goldOf
)

// A scoreSetting says what the measures of scores are about.
type scoreSetting struct {
	hasPositive, several bool
	classes              []string // those that are averaged
	bins                 int
}

func (e *evaluation) scoreSetting() scoreSetting {
	classes := e.key.inUse
	if len(e.Labels) > 0 {
		classes = e.Labels
	}
	return scoreSetting{e.positive != "", e.key.several, classes, cmp.Or(e.Bins, usualBins)}
}

func measuresOfScores(s scoreSetting) task.Catalog {
	var ofClasses []string
	for _, class := range s.classes {
		ofClasses = append(ofClasses, goldOf+class, scoreOf+class)
	}
	ranked, calibrated := ofClasses, []string{topRight, topScore}
	if s.hasPositive {
		ranked, calibrated = []string{positiveGold, positiveScore}, []string{positiveGold, positiveScore}
	} else if s.several {
		calibrated = ofClasses
	}
	average := func(name, meaning, rule string) task.Definition {
		return task.Proportion(name, meaning, task.Formula(rule, nil, ofClasses...))
	}
	loss := func(name, meaning string, aliases ...string) task.Definition {
		measure := evallib.Measure{Name: name, Aliases: aliases, Pooling: evallib.Mean(name), LowerIsBetter: true}
		return task.Definition{Measure: measure, Meaning: meaning}
	}
	const (
		macro    = " of each label against the rest, as a mean over the labels"
		weighted = macro + ", each weighted by its items in the gold"
		micro    = " of all pairs of an item and a label"
	)
	return task.Catalog{
		task.Proportion("auc", "the chance that a positive item scores above a negative one: the area under the ROC curve",
			task.Formula(formula.AUC, nil, ranked...), "roc_auc", "auroc"),
		task.Proportion("average_precision", "the mean, over the positive items, of the precision at their score",
			task.Formula(formula.AveragePrecision, nil, ranked...), "ap"),
		loss("log_loss", "the mean of −ln of the probability that was given to the truth", "cross_entropy"),
		loss("brier", "the mean squared error of the probabilities", "brier_score"),
		lower(task.Proportion("ece", "the mean gap between probability and outcome, in Scorer.Bins bins of equal width",
			task.Formula(formula.CalibrationError, []float64{float64(s.bins)}, calibrated...))),
		average("macro_auc", "auc"+macro, formula.AUC),
		average("weighted_auc", "auc"+weighted, formula.WeightedAUC),
		average("micro_auc", "auc"+micro, formula.MicroAUC),
		average("ovo_auc", "auc of one label against one other, as a mean over the pairs of labels", formula.PairwiseAUC),
		average("macro_average_precision", "average_precision"+macro, formula.AveragePrecision),
		average("weighted_average_precision", "average_precision"+weighted, formula.WeightedAveragePrecision),
		average("micro_average_precision", "average_precision"+micro, formula.MicroAveragePrecision),
	}.Yielding()
}

func needsProbabilities(m evallib.Measure) bool {
	return m.Name == "log_loss" || m.Name == "brier" || m.Name == "ece"
}

func readsScores(m evallib.Measure) bool {
	return needsProbabilities(m) || strings.HasSuffix(m.Name, "auc") || strings.HasSuffix(m.Name, "average_precision")
}

func usualOfScores(trials []*trial) []string {
	if slices.ContainsFunc(trials, func(t *trial) bool { return t.scored.isConfidence }) {
		return []string{"ece"}
	}
	if slices.ContainsFunc(trials, func(t *trial) bool { return !t.scored.mayBeProbabilities() }) {
		return []string{"auc", "average_precision"}
	}
	return []string{"auc", "average_precision", "log_loss", "brier", "ece"}
}

// reviewScores refuses the measures that the gold doesn't allow, and says how the others are defined.
func (e *evaluation) reviewScores(measures []evallib.Measure, report *task.Report) error {
	asksFor := func(name string) bool {
		return slices.ContainsFunc(measures, func(m evallib.Measure) bool { return m.Name == name })
	}
	noteOfEach := func(applies func(evallib.Measure) bool, text string) {
		for _, m := range measures {
			if applies(m) {
				report.Add(ofMeasure(m.Name, diag.Notef(diag.Method, "%s", text)))
			}
		}
	}
	if asksFor("ovo_auc") && e.key.several {
		return needsOneLabel("ovo_auc")
	}
	if e.Positive == "" && e.positive != "" {
		report.Notef("The positive label is %q.", e.positive)
	} else if e.positive != "" && !e.hasTwoClasses {
		report.Notef("The measures of scores take that label against the rest, unless their name says otherwise.")
	}
	setting := e.scoreSetting()
	isAveraged := func(m evallib.Measure) bool {
		return !strings.HasPrefix(m.Name, "micro_") && !needsProbabilities(m) && m.Pooling.Counts()[0] != positiveGold
	}
	if slices.ContainsFunc(measures, isAveraged) {
		noteOfEach(isAveraged, "is a mean over the labels, leaving out any for which it is 0/0.")
		isConstant := func(label string) bool { return e.key.frequency[label]%len(e.items) == 0 }
		constant := slices.DeleteFunc(slices.Clone(setting.classes), func(label string) bool { return !isConstant(label) })
		if len(constant) > 0 && len(constant) < len(setting.classes) {
			report.Warnf(diag.Undefined, "no item, or every item, has %s; "+
				"the means over the labels leave out what is 0/0 for that reason", names.List(constant, 5))
		}
	}
	about := "the probability of the positive label"
	switch {
	case e.positive == "" && e.key.several:
		about = "each label's probability"
		noteOfEach(needsProbabilities, "is a mean over the labels.")
	case e.positive == "":
		about = "the highest probability"
		if asksFor("brier") {
			report.Add(ofMeasure("brier", diag.Notef(diag.Method, "is summed over the classes, so it runs from 0 to 2.")))
		}
	}
	if asksFor("ece") {
		report.Add(ofMeasure("ece", diag.Notef(diag.Method, "puts %s into %s of equal width, closed on the right.",
			about, names.Count(setting.bins, "bin"))))
	}
	return nil
}

func ofMeasure(measure string, d diag.Diagnostic) diag.Diagnostic {
	d.Measure = measure
	return d
}

// indicators has 1 for each item that has the label, and else 0.
func indicators(sets []string, label string) []float64 {
	column := make([]float64, len(sets))
	for item, set := range sets {
		switch {
		case len(set) == 1 && len(label) == 1: // the usual 0 and 1, without a branch that can't be predicted
			column[item] = float64((uint32(set[0]^label[0]) - 1) >> 31)
		case has(set, label):
			column[item] = 1
		}
	}
	return column
}

// countScores adds the columns that the measures of scores and the curves read.
func (e *evaluation) countScores(t *trial, measures []evallib.Measure, counts evallib.Counts, report *task.Report) error {
	s := t.scored
	if at := slices.IndexFunc(measures, needsProbabilities); at >= 0 {
		if err := t.checkProbabilities(measures[at].Name, report); err != nil {
			return err
		}
	}
	if len(s.columns) > 1 && !e.key.several {
		t.doubtSums(report)
	}
	wanted := []string{positiveGold, positiveScore}
	if e.positive == "" {
		wanted = nil
		for _, class := range e.scoreSetting().classes {
			wanted = append(wanted, goldOf+class, scoreOf+class)
		}
	}
	if s.isConfidence {
		wanted = nil
	}
	if e.positive == "" && !e.key.several {
		counts[topRight], counts[topScore] = t.tops()
	}
	for _, m := range measures {
		if s.isConfidence && (m.Name != "ece" || counts[topScore] == nil) {
			return fmt.Errorf("%s needs a score for each class, and %s has only its confidence in its own label; "+
				"that gives ece, without a Positive", m.Name, s.system.name)
		}
		wanted = append(wanted, m.Pooling.Counts()...)
	}
	for _, name := range wanted {
		if counts[name] == nil {
			counts[name] = e.countOfScores(t, name, report)
		}
		if counts[name] == nil {
			return fmt.Errorf("%s has scores only for %q, and a mean over the labels needs them for each",
				s.system.name, s.classes[0])
		}
	}
	if counts[positiveScore] != nil && s.system.scores != nil {
		e.doubtDirection(t, counts[positiveGold], counts[positiveScore], report)
	}
	return nil
}

// countOfScores is nil if the system has no scores for the count's label.
func (e *evaluation) countOfScores(t *trial, name string, report *task.Report) []float64 {
	switch name {
	case positiveGold:
		return indicators(t.gold, e.positive)
	case positiveScore:
		return e.scoresOf(&t.scored.scores, e.positive)
	case "brier":
		losses := e.losses(t, halfSquaredError)
		if e.positive == "" && !e.key.several { // for many classes it is the whole sum
			floats.Scale(2, losses)
		}
		return losses
	case "log_loss":
		losses := e.losses(t, logLoss)
		e.doubtCertainty(t, report)
		return losses
	}
	if label, isScore := strings.CutPrefix(name, scoreOf); isScore {
		return e.scoresOf(&t.scored.scores, label)
	}
	return indicators(t.gold, strings.TrimPrefix(name, goldOf))
}

// tops gives for each item whether the class with the highest score is right, and that score.
func (t *trial) tops() (right, score []float64) {
	s := t.scored
	right, score = make([]float64, len(t.gold)), make([]float64, len(t.gold))
	for item, truth := range t.gold {
		if s.isConfidence {
			right[item], score[item] = one(t.answers[item] == truth), s.columns[0][item]
		} else {
			top := s.top(item)
			right[item], score[item] = one(s.classes[top] == truth), s.columns[top][item]
		}
	}
	return right, score
}

// leastProbability is where scikit-learn clips, so that one sure mistake doesn't make the log loss infinite.
const leastProbability = 0x1p-52

// A loss is what a probability costs, given whether its class is the true one (1) or not (0).
type loss func(truth, probability float64) float64

// logLoss counts only the true class.
func logLoss(truth, probability float64) float64 {
	return -truth * math.Log(max(leastProbability, min(probability, 1-leastProbability)))
}

// halfSquaredError sums to the Brier score of two classes, which counts one of their two equal errors.
func halfSquaredError(truth, probability float64) float64 {
	return (truth - probability) * (truth - probability) / 2
}

// ofLabel is the loss of a label and of its absence together.
func (l loss) ofLabel(truth, probability float64) float64 {
	probability = formula.Clipped(probability)
	return l(truth, probability) + l(1-truth, 1-probability)
}

// losses gives each item's loss: over its classes if it has a distribution, and else as a mean over the labels.
func (e *evaluation) losses(t *trial, of loss) []float64 {
	s, losses := t.scored, make([]float64, len(t.gold))
	isDistribution := !e.key.several && len(s.columns) > 1 && (e.positive == "" || e.hasTwoClasses)
	if isDistribution {
		for c, column := range s.columns {
			for item, truth := range t.gold {
				losses[item] += of(one(truth == s.classes[c]), formula.Clipped(column[item]))
			}
		}
		return losses
	}
	labels := e.scoreSetting().classes
	if e.positive != "" {
		labels = []string{e.positive}
	}
	for _, label := range labels {
		for item, probability := range e.scoresOf(&s.scores, label) {
			losses[item] += of.ofLabel(one(has(t.gold[item], label)), probability) / float64(len(labels))
		}
	}
	return losses
}

// doubtCertainty finds the items whose log loss would be infinite without clipping.
func (e *evaluation) doubtCertainty(t *trial, report *task.Report) {
	isRuledOut := func(truth, probability float64) float64 { return truth * one(probability < leastProbability) }
	var ruledOut []string
	for item, share := range e.losses(t, isRuledOut) {
		if share > 0 {
			ruledOut = append(ruledOut, t.items[item])
		}
	}
	if ruledOut != nil {
		doubt := diag.Warnf(diag.Convention, "rests on clipping: the truth has a probability of 0 for %s (%s), "+
			"which counts as 2.2e-16", names.Count(len(ruledOut), "item"), names.List(ruledOut, 3)).On(ruledOut)
		report.Add(ofMeasure("log_loss", doubt))
	}
}
