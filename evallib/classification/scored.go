package classification

import (
	"fmt"
	"math"
	"slices"

	"evalnb/evallib/internal/names"
	"evalnb/evallib/internal/task"
)

// scores are a system's numbers for its items: one column, or one for each class. A missing one is NaN.
type scores struct {
	columns  [][]float64
	headings []string // "" for a column without one
	classes  []string // of the columns; nil until they are stated, or found beside the gold

	isConfidence bool // the one column is the probability of the system's own label
	wereFound    bool // in a file for which the Loader names none
}

// NewScoredSystem makes a system from its score for each item, in the gold's order: the higher it is, the likelier
// the item is positive. log_loss, brier and ece need probabilities. NaN is a missing score.
//
//	classification.NewScoredSystem("filter", 0.9, 0.6, 0.2, 0.7)
func NewScoredSystem(name string, scores ...float64) (*System, error) {
	return newScoredSystem(name, nil, [][]float64{slices.Clone(scores)})
}

// NewMultiScoredSystem makes a system from a row for each item, with a score for each class.
//
//	classification.NewMultiScoredSystem("bert", []string{"neg", "neu", "pos"},
//		[][]float64{{0.7, 0.2, 0.1}, {0.1, 0.1, 0.8}})
func NewMultiScoredSystem(name string, classes []string, rows [][]float64) (*System, error) {
	if len(classes) == 0 {
		return nil, fmt.Errorf("%s has no classes; name one for each score in a row", name)
	}
	for item, row := range rows {
		if len(row) != len(classes) {
			return nil, fmt.Errorf("%s has %s for item %d, and %d classes",
				name, names.Count(len(row), "score"), item+1, len(classes))
		}
	}
	columns := make([][]float64, len(classes))
	for class := range columns {
		columns[class] = make([]float64, len(rows))
		for item, row := range rows {
			columns[class][item] = row[class]
		}
	}
	return newScoredSystem(name, cleaned(classes), columns)
}

func newScoredSystem(name string, classes []string, columns [][]float64) (*System, error) {
	name, err := task.SystemName(name)
	if err != nil {
		return nil, err
	}
	if len(columns[0]) == 0 {
		return nil, fmt.Errorf("%s has no items", name)
	}
	for _, column := range columns {
		for item, score := range column {
			if math.Abs(score) > math.MaxFloat64 {
				return nil, fmt.Errorf("%s has the score %v for item %d; give a finite number", name, score, item+1)
			}
		}
	}
	own := &scores{columns: columns, classes: classes, headings: make([]string, len(columns))}
	return &System{name, labelling{scores: own}}, nil
}

// WithLabels gives a scored system its own label for each item. Measures such as accuracy then use these,
// and not the labels that follow from the scores.
func (s *System) WithLabels(labels ...string) (*System, error) {
	if len(labels) != s.size() {
		return nil, fmt.Errorf("%s has %s, and there are %d labels", s.name, names.Count(s.size(), "item"), len(labels))
	}
	labelled := *s
	labelled.labels, labelled.heading, labelled.several = cleaned(labels), "prediction", false
	return &labelled, nil
}

// size is the number of items.
func (l *labelling) size() int {
	if l.scores != nil {
		return len(l.scores.columns[0])
	}
	return max(len(l.labels), len(l.lines))
}

// A span describes the scores that are not missing.
type span struct {
	lowest, highest float64
	hasMissing      bool
}

func spanOf(columns ...[]float64) span {
	s := span{lowest: math.Inf(1), highest: math.Inf(-1)}
	for _, column := range columns {
		for _, score := range column {
			if score >= s.lowest && score <= s.highest {
				continue
			}
			if math.IsNaN(score) {
				s.hasMissing = true
			} else {
				s.lowest, s.highest = min(s.lowest, score), max(s.highest, score)
			}
		}
	}
	return s
}

// roundingSlack is how far rounding may take a probability beyond 0 or 1, or a sum of them from 1.
const roundingSlack = 0.0005

func (s span) mayBeProbabilities() bool {
	return s.lowest >= -roundingSlack && s.highest <= 1+roundingSlack
}

// opposite gives the scores of the other one of two classes.
func opposite(column []float64) []float64 {
	whole := one(spanOf(column).mayBeProbabilities())
	other := make([]float64, len(column))
	for item, score := range column {
		other[item] = whole - score
	}
	return other
}

// isMissing reports whether an item lacks any of its scores.
func (s *scores) isMissing(item int) bool {
	return slices.ContainsFunc(s.columns, func(column []float64) bool { return math.IsNaN(column[item]) })
}

// top gives the first of an item's highest scores.
func (s *scores) top(item int) (column int) {
	for c, scores := range s.columns {
		if scores[item] > s.columns[column][item] {
			column = c
		}
	}
	return column
}

// fallInEachRow is false of two classes, or of a few items, where that may well be chance.
func (s *scores) fallInEachRow() bool {
	const fewItems = 10
	for c, column := range s.columns[1:] {
		for item, score := range column {
			if score > s.columns[c][item] {
				return false
			}
		}
	}
	return len(s.columns) > 2 && len(s.columns[0]) >= fewItems
}

// of gives a class's scores, or nil.
func (s *scores) of(class string) []float64 {
	if at := slices.Index(s.classes, class); at >= 0 {
		return s.columns[at]
	}
	return nil
}
