// Package measure holds the retrieval measures: their names, parameters and formulas.
package measure

import (
	"slices"
	"sort"
)

// An Entry is a retrieved document that the judgments list.
type Entry struct {
	Rank  int     // from 1
	Grade float64 // negative if it was pooled but not judged
}

// Settings are what measures need to know beyond one topic.
type Settings struct {
	Level          float64 // the lowest grade that is relevant
	TopGrade       float64
	CollectionSize int // 0 if unknown
	Interpolation  Interpolation
}

// A Topic is the judged ranking that every measure reads. It lists only the documents
// that the judgments know, so scoring costs nothing for the rest.
type Topic struct {
	*Settings
	Retrieved int
	Pooled    []Entry   // by rank
	Grades    []float64 // of all judged documents, retrieved or not, descending
	Hits      []int     // the ranks of the relevant documents
	Relevant  int

	// Run holds the scores, at the positions that Position gives.
	Run interface{ Value(position int) float64 }

	moved func(rank int) int // nil until documents are removed
}

// Position finds a rank's document in the run's list, counting from 0.
func (t *Topic) Position(rank int) int {
	if t.moved == nil {
		return rank - 1
	}
	return t.moved(rank)
}

// Score gives the system's score at a rank.
func (t *Topic) Score(rank int) float64 { return t.Run.Value(t.Position(rank)) }

// Cut keeps the top documents.
func (t *Topic) Cut(depth int) {
	if t.Retrieved > depth {
		t.Retrieved = depth
		t.Pooled = t.Pooled[:sort.Search(len(t.Pooled), func(i int) bool { return t.Pooled[i].Rank > depth })]
	}
}

// Remove takes out the document at a rank, and those below it move up.
func (t *Topic) Remove(removed int) {
	before := *t
	t.Retrieved, t.Pooled = t.Retrieved-1, nil
	for _, e := range before.Pooled {
		if e.Rank > removed {
			t.Pooled = append(t.Pooled, Entry{e.Rank - 1, e.Grade})
		} else if e.Rank < removed {
			t.Pooled = append(t.Pooled, e)
		}
	}
	t.moved = func(rank int) int {
		if rank >= removed {
			rank++
		}
		return before.Position(rank)
	}
}

// KeepJudged removes the unjudged documents.
func (t *Topic) KeepJudged() {
	before := *t
	kept := slices.DeleteFunc(slices.Clone(t.Pooled), func(e Entry) bool { return e.Grade < 0 })
	t.Retrieved, t.Pooled = len(kept), make([]Entry, len(kept))
	for i, e := range kept {
		t.Pooled[i] = Entry{Rank: i + 1, Grade: e.Grade}
	}
	t.moved = func(rank int) int { return before.Position(kept[rank-1].Rank) }
}

// Count fills Hits and Relevant from the other fields.
func (t *Topic) Count() {
	t.Relevant = sort.Search(len(t.Grades), func(i int) bool { return t.Grades[i] < t.Level })
	t.Hits = nil
	if most := min(t.Relevant, len(t.Pooled)); most > 0 {
		t.Hits = make([]int, 0, most)
	}
	for _, e := range t.Pooled {
		if e.Grade >= t.Level {
			t.Hits = append(t.Hits, e.Rank)
		}
	}
}

func (t *Topic) hitsWithin(k int) int {
	n, _ := slices.BinarySearch(t.Hits, k+1)
	return n
}

func (t *Topic) judgedWithin(k int) (n int) {
	for _, e := range t.Pooled {
		if e.Rank <= k && e.Grade >= 0 {
			n++
		}
	}
	return n
}

// share follows trec_eval in making 0/0 zero. Evaluate warns of the topics where that happens.
func share[Part, Whole int | float64](part Part, whole Whole) float64 {
	if whole == 0 {
		return 0
	}
	return float64(part) / float64(whole)
}

// UnretrievedWithGrade counts the documents with a grade above 0 that the ranking lacks.
func (t *Topic) UnretrievedWithGrade() int {
	n := sort.Search(len(t.Grades), func(i int) bool { return t.Grades[i] <= 0 })
	for _, e := range t.Pooled {
		if e.Grade > 0 {
			n--
		}
	}
	return n
}
