package classification

import (
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"evalnb/evallib/internal/diag"
	"evalnb/evallib/internal/formula"
	"evalnb/evallib/internal/names"
	"evalnb/evallib/internal/task"
)

// A scoredTrial has a system's scores for each of the gold's items.
type scoredTrial struct {
	scores
	span
	system  *System
	rows    []int  // the system's row for each item, or -1; nil if they are in one order
	skipped []bool // the items without scores; nil if there are none
}

// pairScores is [key.pair] for an evaluation that needs scores. It pairs the labels only if they are needed too.
func (e *evaluation) pairScores(system *System, report *task.Report) (t *trial, err error) {
	k, s := e.key, system.scores
	needsAnswers := e.needsLabels || s == nil || s.isConfidence
	isInOrder := !k.source.WasRead() && !system.source.WasRead() && k.ids == nil && system.size() == len(k.labels)
	t = &trial{gold: k.labels, several: k.several}
	var rows []int
	if !e.needsLabels {
		k.effectOfMissing = "its scores leave out"
	}
	if needsAnswers || !isInOrder {
		if rows, err = k.positions(system, report); err != nil {
			return nil, err
		}
	}
	if needsAnswers {
		if t, err = k.pairAt(rows, system, report); err != nil {
			return nil, err
		}
	}
	t.scored = &scoredTrial{system: system, rows: rows}
	if s == nil {
		report.Warnf(diag.OddContent, "has only labels, which count as scores of 1 and 0; "+
			"its values can't be compared with those of graded scores")
		t.scored.scores = e.scoresOfLabels(t)
	} else {
		t.scored.scores = s.inOrder(rows)
	}
	if t.scored.isConfidence && e.hasTwoClasses {
		t.scored.scores = e.scoresOfConfidence(t)
	}
	t.scored.span = spanOf(t.scored.columns...)
	return t, e.skipUnscored(t, report)
}

// inOrder gives the scores at these rows.
func (s scores) inOrder(rows []int) scores {
	if rows == nil {
		return s
	}
	s.columns = slices.Clone(s.columns)
	for c, column := range s.columns {
		s.columns[c] = make([]float64, len(rows))
		for item, row := range rows {
			if s.columns[c][item] = math.NaN(); row >= 0 {
				s.columns[c][item] = column[row]
			}
		}
	}
	return s
}

func (e *evaluation) scoresOfLabels(t *trial) (s scores) {
	s.classes = e.key.labelsWith(t)
	for _, class := range s.classes {
		column := indicators(t.answers, class)
		for item, answer := range t.answers {
			if answer == Abstain {
				column[item] = math.NaN()
			}
		}
		s.columns = append(s.columns, column)
	}
	return s
}

// scoresOfConfidence gives the probability of the positive one of two classes.
func (e *evaluation) scoresOfConfidence(t *trial) scores {
	column := slices.Clone(t.scored.columns[0])
	for item, answer := range t.answers {
		if !e.key.isLabel(answer) {
			column[item] = math.NaN()
		} else if answer != e.positive {
			column[item] = 1 - column[item]
		}
	}
	return scores{columns: [][]float64{column}, classes: []string{e.positive}}
}

// skipUnscored leaves out the items that lack a score, since no score stands for an abstention.
func (e *evaluation) skipUnscored(t *trial, report *task.Report) error {
	s := t.scored
	if !s.hasMissing {
		return nil
	}
	s.skipped = make([]bool, len(t.gold))
	var all, inFile []string
	for item, id := range e.items {
		if s.skipped[item] = s.isMissing(item); !s.skipped[item] {
			continue
		}
		if all = append(all, id); s.rows == nil || s.rows[item] >= 0 {
			inFile = append(inFile, id)
		}
	}
	switch {
	case len(all) == len(t.gold):
		return fmt.Errorf("%s has no score for any item of the gold", s.system.name)
	case e.needsLabels:
		return fmt.Errorf("%s has no score for %s (%s). Measures of scores leave those out, and measures of labels "+
			"count them as abstentions, so ask for the two kinds in separate calls",
			s.system.name, names.Count(len(all), "item"), names.List(all, 3))
	case inFile != nil:
		report.Add(diag.Warnf(diag.MissingItems, "has no score for %s (%s), which its values leave out",
			names.Count(len(inFile), "item"), names.List(inFile, 3)).On(inFile))
	}
	return nil
}

func (s *scoredTrial) isSkipped(item int) bool { return s.skipped != nil && s.skipped[item] }

// place names an item for a message, with its file and line if there are any.
func (t *trial) place(item int) string {
	s := t.scored
	if s.system.lines == nil || s.rows == nil {
		return "item " + t.items[item]
	}
	return fmt.Sprintf("%s:%d", s.system.source.Name(), s.system.lines[s.rows[item]])
}

// checkProbabilities refuses scores outside 0 to 1 for a measure that needs probabilities, unless rounding explains them.
func (t *trial) checkProbabilities(measure string, report *task.Report) error {
	s := t.scored
	if s.lowest >= 0 && s.highest <= 1 {
		return nil
	}
	var clipped []string
	for item, id := range t.items {
		isOutside := false
		for _, column := range s.columns {
			if score := column[item]; score < -roundingSlack || score > 1+roundingSlack {
				return fmt.Errorf("%s needs probabilities, from 0 to 1, and %s has %g (%s); divide percentages by 100, "+
					"put logits through a sigmoid or softmax, or ask for auc and average_precision, which take any scores",
					measure, s.system.name, score, t.place(item))
			}
			isOutside = isOutside || column[item] < 0 || column[item] > 1
		}
		if isOutside {
			clipped = append(clipped, id)
		}
	}
	report.Add(diag.Warnf(diag.OddContent, "has probabilities just outside 0 to 1 for %s (they run from %g to %g); "+
		"log_loss, brier and ece clip them", names.Count(len(clipped), "item"), s.lowest, s.highest).On(clipped))
	return nil
}

// doubtSums is for items of one class each, whose probabilities should sum to 1.
func (t *trial) doubtSums(report *task.Report) {
	var off []string
	worst, worstSum := 0, 1.0
	for item, id := range t.items {
		sum := 0.0
		for _, column := range t.scored.columns {
			sum += column[item]
		}
		if math.Abs(sum-1) > roundingSlack {
			off = append(off, id)
		}
		if math.Abs(sum-1) > math.Abs(worstSum-1) {
			worst, worstSum = item, sum
		}
	}
	if off != nil {
		report.Add(diag.Warnf(diag.OddContent, "has scores that don't sum to 1 for %s, such as %.4g (%s); they are used as "+
			"they are, so add any class that is missing, and put logits through a softmax",
			names.Count(len(off), "item"), worstSum, t.place(worst)).On(off))
	}
}

// doubtDirection finds scores that are worse than chance, as those of the other class are. A sample shows it.
func (e *evaluation) doubtDirection(t *trial, gold, scores []float64, report *task.Report) {
	const mostItems, standardErrors = 2000, 3
	var sample []int
	for item := 0; item < len(gold); item += 1 + len(gold)/mostItems {
		if !t.scored.isSkipped(item) {
			sample = append(sample, item)
		}
	}
	gold, scores = task.Pick(gold, sample), task.Pick(scores, sample)
	items, positives := float64(len(gold)), floats.Sum(gold)
	pairs := positives * (items - positives)
	rightPairs := floats.Sum(formula.Placements(gold, scores)) / 2
	byChance := math.Sqrt(pairs * (items + 1) / 12) // the standard deviation of Mann and Whitney's U
	if rightPairs >= pairs/2-standardErrors*byChance {
		return
	}
	cure := "check which label they are for"
	if system := t.scored.system; system.source.WasRead() && e.hasTwoClasses && len(system.scores.classes) == 1 {
		cure = "if they are for the other label, use " + system.with("Classes", e.key.otherThan(system.scores.classes[0]))
	}
	report.Warnf(diag.OddContent, "has lower scores for the items labelled %q than for the others; %s", e.positive, cure)
}
