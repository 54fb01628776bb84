package retrieval

import (
	"fmt"
	"math"
	"slices"

	"evalnb/evallib/internal/diag"
	"evalnb/evallib/internal/names"
	"evalnb/evallib/internal/task"
	"evalnb/evallib/retrieval/internal/lists"
	"evalnb/evallib/retrieval/internal/measure"
)

// tiesAmong looks only beside the documents that have a grade, since the order of the rest changes no score.
func tiesAmong(pooled []measure.Entry, ranked lists.List) (ties tieKind) {
	for _, e := range pooled {
		if e.Grade <= 0 {
			continue
		}
		at := e.Rank - 1
		own := ranked.Value(at)
		for _, beside := range [2]int{at - 1, at + 1} {
			if beside >= 0 && beside < ranked.Len() {
				other := ranked.Value(beside)
				ties.exact = ties.exact || other == own
				ties.asFloat32 = ties.asFloat32 || other != own && float32(other) == float32(own)
			}
		}
	}
	return ties
}

// reportTies takes each measure's value on each topic.
func (tr *trial) reportTies(columns [][]float64, report *task.Report) error {
	var tied []int
	var tiedIDs, nearlyTied []string
	for t, ties := range tr.match.ties {
		if ties.exact {
			tied, tiedIDs = append(tied, t), append(tiedIDs, tr.gold.set.Topics[t])
		}
		if ties.asFloat32 {
			nearlyTied = append(nearlyTied, tr.gold.set.Topics[t])
		}
	}
	if nearlyTied != nil {
		report.Add(diag.Notef(diag.Convention, "has scores that tie only as float32. trec_eval 9 and pytrec_eval "+
			"order those by id, so their values can differ slightly.").On(nearlyTied))
	}
	ranges, err := tr.wideRanges(tied, columns)
	if ranges != nil {
		ties, documents := tr.countTied()
		report.Add(diag.Warnf(diag.Convention, "has tied scores for %d of its %s, which are ordered by id; "+
			"in another order, on all %s, %s", ties, names.Count(documents, "document"),
			names.Count(len(tr.gold.topics), "topic"), names.List(ranges, 8)).On(tiedIDs))
	}
	return err
}

// wideRanges scores the tied topics in their worst and best order, and words the ranges that are worth knowing.
// Of a long list such as all_trec it takes only the first measures, since no more would be shown.
func (tr *trial) wideRanges(tied []int, columns [][]float64) (ranges []string, err error) {
	const mostMeasures = 12
	var worst, best []scoredMeasure
	for i, m := range tr.measures {
		if tied != nil && len(best) < mostMeasures && !m.Has(measure.Descriptive|measure.ReadsTies) {
			worst = append(worst, scoredMeasure{m, slices.Clone(columns[i])})
			best = append(best, scoredMeasure{m, slices.Clone(columns[i])})
		}
	}
	if best == nil {
		return nil, nil
	}
	err = inBatches("reordering ties", 2*len(tied), func(job int) {
		topic, isBest, measures := tied[job/2], job%2 == 0, worst
		if isBest {
			measures = best
		}
		t := tr.uncut(topic)
		t.ReorderTies(isBest)
		tr.limited(t, tr.Depth)
		for _, m := range measures {
			m.values[topic] = m.Score(t)
		}
	})
	// Nearly every real run has a few ties.
	const leastWidth, leastShare = 0.01, 0.05
	for i, m := range best {
		one, other := tr.pooled(worst[i]), tr.pooled(m)
		low, high := min(one, other), max(one, other)
		if width := high - low; width >= leastWidth && width >= leastShare*math.Abs(high) {
			ranges = append(ranges, fmt.Sprintf("%s could be %.4f to %.4f", m.Name, low, high))
		}
	}
	return ranges, err
}

// A scoredMeasure has a value for each topic, which is 0 for one that is skipped.
type scoredMeasure struct {
	measure.Measure
	values []float64
}

func (tr *trial) pooled(m scoredMeasure) float64 {
	total, topics := 0.0, len(m.values)
	for _, value := range m.values {
		total += value
	}
	if tr.skipped != nil {
		topics -= len(tr.match.missing)
	}
	return m.Pooling.Pool([]float64{total}, float64(topics))
}

// countTied counts, in the gold's topics, the documents that share their score with another, and all.
func (tr *trial) countTied() (tied, documents int) {
	for _, topic := range tr.gold.set.Topics {
		list := tr.system.set.Of(topic)
		documents += list.Len()
		for i := range list.Len() {
			if i > 0 && list.Value(i-1) == list.Value(i) || i+1 < list.Len() && list.Value(i+1) == list.Value(i) {
				tied++
			}
		}
	}
	return tied, documents
}
