package significance

// An item can have counts but no score of its own: F is 0/0 on a sentence without entities,
// rightly left alone. Pooled values need no care. This file serves what reads the items' scores.

import (
	"fmt"
	"math"
	"slices"
	"strconv"

	"evalnb/evallib"
	"evalnb/evallib/internal/names"
)

// definedRows lists the items of aligned scores on which all are defined, and warns of the others.
// A count that is no number is an error: that is damage, not 0/0.
func definedRows(scores ...evallib.Scores) (rows []int, warnings []string, err error) {
	first := scores[0]
	isLeftOut := make([]bool, first.Len())
	var whose []string
	for _, s := range scores {
		values := s.Values()
		if slices.ContainsFunc(values, math.IsNaN) {
			whose = append(whose, s.Name())
			if hasRule(s.Measure().Pooling) {
				if _, err := newSample(s); err != nil {
					return nil, nil, err
				}
			}
		}
		for i, v := range values {
			if math.Abs(v) >= largestScore {
				return nil, nil, unusable(s, i, v)
			}
			isLeftOut[i] = isLeftOut[i] || math.IsNaN(v)
		}
	}
	for i, out := range isLeftOut {
		if !out {
			rows = append(rows, i)
		}
	}
	switch lost := first.Len() - len(rows); {
	case len(rows) == 0:
		return nil, nil, noOwnScores(first.ItemName(), whose...)
	case lost > 0:
		warnings = []string{fmt.Sprintf("a score is undefined on %s of %s (%s), which are left out",
			commas(lost), counted(first.Len(), first.ItemName()), names.List(whose, 2))}
	}
	return rows, warnings, nil
}

func noOwnScores(itemName string, whose ...string) error {
	return fmt.Errorf("there is no %s with a score of its own under %s; test the pooled value with Randomization{}.Paired",
		itemName, names.List(whose, 2))
}

// definedValues gives the items' own scores on the rows that [definedRows] lists.
func definedValues(scores ...evallib.Scores) (values [][]float64, rows []int, warnings []string, err error) {
	if rows, warnings, err = definedRows(scores...); err != nil {
		return nil, nil, nil, err
	}
	for _, s := range scores {
		values = append(values, pick(s.Values(), rows))
	}
	return values, rows, warnings, nil
}

// keepDefined narrows samples of the same items to those on which all have a score.
func keepDefined(samples ...*sample) (rows []int, warnings []string, err error) {
	scores := make([]evallib.Scores, len(samples))
	for i, s := range samples {
		scores[i] = s.Scores
	}
	if rows, warnings, err = definedRows(scores...); err != nil || warnings == nil {
		return rows, nil, err
	}
	for _, s := range samples {
		narrowed, err := newSample(s.Subset(itemIDs(s.Scores, rows)...))
		if err != nil {
			return nil, nil, err
		}
		if s.clusters != nil { // they may be those of the other side
			narrowed.cluster(newClustering(pick(s.clusters.names, pick(s.clusters.of, rows))))
		}
		*s = *narrowed
	}
	return rows, warnings, nil
}

// keepDefinedApart is [keepDefined] for two groups of different items. The rows count a's first.
func (p *pairing) keepDefinedApart() (rows []int, err error) {
	offset := 0
	for _, s := range []*sample{p.a, p.b} {
		items := s.Len()
		kept, warnings, err := keepDefined(s)
		if err != nil {
			return nil, err
		}
		for _, row := range kept {
			rows = append(rows, offset+row)
		}
		offset, p.warnings = offset+items, append(p.warnings, warnings...)
	}
	return rows, nil
}

func itemIDs(s evallib.Scores, rows []int) []string {
	if ids := s.Items(); ids != nil {
		return pick(ids, rows)
	}
	ids := make([]string, len(rows))
	for i, row := range rows {
		ids[i] = strconv.Itoa(row + 1)
	}
	return ids
}

// signs counts the items on which one side is greater, equal or less.
type signs struct {
	greater, ties, less int
	byErrors            int // how many of the greater and less had no scores to tell them apart
}

func (s signs) total() int { return s.greater + s.ties + s.less }

// countSigns leaves out an item with an undefined score. Where neither side has anything right,
// so that each score is 0 or undefined, byErrors may tell the sides apart; it can be nil.
func countSigns(x, y []float64, byErrors func(item int) float64) (s signs) {
	for i := range x {
		d, noise := x[i]-y[i], roundoff*(math.Abs(x[i])+math.Abs(y[i]))
		if byErrors != nil && !(math.Abs(x[i]) > 0) && !(math.Abs(y[i]) > 0) {
			if lead := byErrors(i); lead != 0 {
				d, noise = lead, 0
				s.byErrors++
			}
		}
		switch {
		case d > noise:
			s.greater++
		case d < -noise:
			s.less++
		case !math.IsNaN(d):
			s.ties++
		}
	}
	return s
}

// byErrors returns a function for an item on which one side has all the other's counts and more,
// as when it invents two entities where the other invents none. It gives what the item adds to
// a's pooled value minus b's, and 0 for any other item. For a mean or a rule on rows it returns nil.
func (p pairing) byErrors() func(item int) float64 {
	if p.a == nil || p.b == nil || p.a.isMonotone() || p.a.isOnRows() {
		return nil
	}
	contribution := p.contributor(p.a.columns, p.b.columns)
	return func(item int) float64 {
		var aHasMore, bHasMore bool
		for c, column := range p.a.columns {
			aHasMore = aHasMore || column[item] > p.b.columns[c][item]
			bHasMore = bHasMore || column[item] < p.b.columns[c][item]
		}
		if aHasMore == bHasMore {
			return 0
		}
		return contribution(item)
	}
}
