package measure

import (
	"cmp"
	"math"
	"slices"
	"sort"
)

// A quantisation turns a grade into an amount of relevance between 0 and 1.
type quantisation func(t *Topic, grade float64) float64

func binaryRelevance(t *Topic, grade float64) float64 { return oneIf(grade >= t.Level) }

func strictRelevance(t *Topic, grade float64) float64 { return oneIf(grade > 0 && grade >= t.TopGrade) }

func generalisedRelevance(t *Topic, grade float64) float64 { return share(max(0, grade), t.TopGrade) }

func oneIf(condition bool) float64 {
	if condition {
		return 1
	}
	return 0
}

// A level is a group of tied documents, as amounts of relevance and of its lack.
type level struct{ relevant, other float64 }

// tieLevels groups the ranking by score, and gives the topic's total relevance. If the
// collection's size is known, the documents that were not retrieved are a last level.
func (q quantisation) tieLevels(t *Topic) (levels []level, total float64) {
	for _, grade := range t.Grades {
		total += q(t, grade)
	}
	below, found := t.Pooled, 0.0
	for rank := 1; rank <= t.Retrieved; rank++ {
		if rank == 1 || t.Score(rank) != t.Score(rank-1) {
			levels = append(levels, level{})
		}
		amount := 0.0
		if len(below) > 0 && below[0].Rank == rank {
			amount, below = q(t, below[0].Grade), below[1:]
		}
		last := &levels[len(levels)-1]
		last.relevant, last.other, found = last.relevant+amount, last.other+1-amount, found+amount
	}
	if t.CollectionSize > 0 {
		levels = append(levels, level{total - found, float64(t.CollectionSize-t.Retrieved) - (total - found)})
	}
	return levels, total
}

// searchLength is Cooper's j + s·i/(r+1): the non-relevant documents that a reader can expect
// to meet before having the relevance wanted. It is infinite if the levels hold too little.
func searchLength(levels []level, wanted float64) float64 {
	if wanted == 0 {
		return 0
	}
	passed, slack := 0.0, 1e-12*wanted // 0.07 × 100 must not ask for an eighth document
	for _, l := range levels {
		if l.relevant > 0 && wanted <= l.relevant+slack {
			return passed + wanted*l.other/(l.relevant+1)
		}
		passed, wanted = passed+l.other, wanted-l.relevant
	}
	return math.Inf(1)
}

// expectedSearchLength wants k relevant documents, or all if there are fewer.
func expectedSearchLength(t *Topic, k int) float64 {
	levels, total := quantisation(binaryRelevance).tieLevels(t)
	return searchLength(levels, min(float64(k), total))
}

// precall is the mean, over levels x of recall, of P(rel|retr) = x·n / (x·n + esl).
func (q quantisation) precall(t *Topic, recalls ...float64) float64 {
	levels, total := q.tieLevels(t)
	sum := 0.0
	for _, x := range recalls {
		sum += share(x*total, x*total+searchLength(levels, x*total))
	}
	return sum / float64(len(recalls))
}

func (q quantisation) precallAt(t *Topic, recall float64) float64 { return q.precall(t, recall) }

// meanPrecall averages over recall 0.01, 0.02, … 1, as INEX did.
func (q quantisation) meanPrecall(t *Topic) float64 {
	var recalls [100]float64
	for i := range recalls {
		recalls[i] = float64(i+1) / float64(len(recalls))
	}
	return q.precall(t, recalls[:]...)
}

// ReorderTies puts the documents of each tie in the best order for the system, or in the worst.
func (t *Topic) ReorderTies(best bool) {
	t.Pooled = slices.Clone(t.Pooled)
	for rest := t.Pooled; len(rest) > 0; {
		score := t.Score(rest[0].Rank)
		first := 1 + sort.Search(t.Retrieved, func(i int) bool { return t.Score(i+1) <= score })
		last := sort.Search(t.Retrieved, func(i int) bool { return t.Score(i+1) < score })
		tie := rest[:sort.Search(len(rest), func(i int) bool { return rest[i].Rank > last })]
		slices.SortFunc(tie, func(a, b Entry) int { return cmp.Compare(b.Grade, a.Grade) })
		if !best {
			slices.Reverse(tie)
			first = last + 1 - len(tie)
		}
		for i := range tie {
			tie[i].Rank = first + i
		}
		rest = rest[len(tie):]
	}
}
