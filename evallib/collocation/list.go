package collocation

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"evalnb/evallib"
	"evalnb/evallib/internal/diag"
	"evalnb/evallib/internal/names"
	"evalnb/evallib/internal/task"
)

// The counts that results keep for each candidate. NBest and Compare work from them alone.
const (
	trueCount = "true"
	rankCount = "rank"
	tiedCount = "first tied rank"
)

const (
	taskName   = "collocation"
	confidence = 0.95
)

// A list is a ranking of all of a stratum's candidates. Its slices run from the top down.
type list struct {
	items     []int // positions in the stratum
	labels    []bool
	firstTied []int // the first rank that has the same score
	scores    []float64
	hits      []int // the ranks of the true candidates
}

type scoredItem struct {
	item, tieOrder int
	score          float64
}

// rankIn puts candidates that have no score last, tied with each other.
func (s *System) rankIn(st *stratum, report *task.Report) (l list, err error) {
	entries, err := s.scoresIn(st, report)
	if err != nil {
		return l, err
	}
	slices.SortFunc(entries, func(a, b scoredItem) int {
		return cmp.Or(cmp.Compare(b.score, a.score), a.tieOrder-b.tieOrder) // Compare puts NaN lowest
	})
	l = listOf(entries, st.labels)
	if n := len(entries); n > 1 && l.firstTied[n-1] == 1 {
		report.Warnf(diag.OddContent, "gives all candidates the same score, so its list is just the order of the file")
	}
	return l, nil
}

// listOf takes entries that are in order, and each item's label.
func listOf(entries []scoredItem, labels []bool) list {
	n := len(entries)
	l := list{items: make([]int, n), labels: make([]bool, n), firstTied: make([]int, n), scores: make([]float64, n)}
	for i, e := range entries {
		l.items[i], l.labels[i], l.scores[i], l.firstTied[i] = e.item, labels[e.item], e.score, i+1
		if i > 0 && cmp.Compare(e.score, entries[i-1].score) == 0 {
			l.firstTied[i] = l.firstTied[i-1]
		}
	}
	l.findHits()
	return l
}

func (l *list) findHits() {
	for i, label := range l.labels {
		if label {
			l.hits = append(l.hits, i+1)
		}
	}
}

func (s *System) scoresIn(st *stratum, report *task.Report) (entries []scoredItem, err error) {
	entries = make([]scoredItem, len(st.ids))
	for item := range entries {
		entries[item] = scoredItem{item, item, math.NaN()}
	}
	var unlabelled, unscored []string
	for i, id := range s.ids {
		item, known := 0, true
		if i < len(st.gold.ids) && st.gold.ids[i] == id {
			item = st.items[i]
		} else {
			item, known = st.find(id)
		}
		if !known {
			unlabelled = append(unlabelled, id)
		} else if item >= 0 {
			if entries[item].score = s.scores[i]; !s.unordered && !math.IsNaN(s.scores[i]) {
				entries[item].tieOrder = i
			}
		}
	}
	for item, e := range entries {
		if math.IsNaN(e.score) {
			unscored = append(unscored, st.ids[item])
		}
	}
	hint := ""
	if unlabelled != nil {
		if hint = names.NearMiss(unscored, unlabelled); hint != "" {
			hint = "; " + hint
		} else if st.gold.table != nil && unscored == nil && slices.Equal(s.ids[len(s.ids)-len(unlabelled):], unlabelled) {
			hint = "; is the gold's file cut off?"
		}
		report.Warnf(diag.ExtraItems, "has %s that the gold doesn't label (%s); they are left out of its list%s",
			names.Count(len(unlabelled), "candidate"), names.List(unlabelled, 3), hint)
	}
	switch {
	case len(unlabelled) == len(s.ids):
		return nil, fmt.Errorf("%s has no candidate in common with the gold: it has %s, and the gold %s%s", s.name, names.List(s.ids, 2), names.List(st.ids, 2), hint)
	case len(unscored) == len(entries):
		return nil, fmt.Errorf("%s has a score for none of the %s", s.name, names.Count(len(entries), "candidate"))
	case unscored != nil:
		hint = ""
		if s.source.WasRead() && len(s.ids) < len(st.gold.ids) && slices.Equal(s.ids, st.gold.ids[:len(s.ids)]) {
			hint = "; is its file cut off?"
		}
		report.Add(diag.Warnf(diag.MissingItems, "has no score, or an undefined one, for %s (%s); they are ranked last%s",
			names.Count(len(unscored), "candidate"), names.List(unscored, 3), hint).On(unscored))
	}
	return entries, nil
}

func (l list) counts() evallib.Counts {
	n := len(l.items)
	labels, ranks, tied := make([]float64, n), make([]float64, n), make([]float64, n)
	for i, item := range l.items {
		if ranks[item], tied[item] = float64(i+1), float64(l.firstTied[i]); l.labels[i] {
			labels[item] = 1
		}
	}
	return evallib.Counts{trueCount: labels, rankCount: ranks, tiedCount: tied}
}

// listIn rebuilds a system's list, but for its scores, from results that may have come from a file.
func listIn(results *evallib.Results, system string) (list, error) {
	if results == nil {
		return list{}, fmt.Errorf("the results are nil; get them from %s.Evaluate", taskName)
	} else if systems := results.Systems(); !slices.Contains(systems, system) {
		return list{}, names.Unknown("system", system, systems)
	}
	foreign := fmt.Errorf("these results are not from %s.Evaluate", taskName)
	counts := results.Counts(system)
	labels, ranks, tied := counts[trueCount], counts[rankCount], counts[tiedCount]
	if labels == nil || ranks == nil || tied == nil {
		return list{}, foreign
	}
	n := len(ranks)
	l := list{items: make([]int, n), labels: make([]bool, n), firstTied: make([]int, n)}
	for item, rank := range ranks {
		if !(1 <= tied[item] && tied[item] <= rank && rank <= float64(n)) || l.firstTied[int(rank)-1] != 0 {
			return list{}, foreign
		}
		i := int(rank) - 1
		l.items[i], l.labels[i], l.firstTied[i] = item, labels[item] != 0, int(tied[item])
	}
	l.findHits()
	return l, nil
}

func checkLength(n, candidates int) error {
	if n < 1 || n > candidates {
		return fmt.Errorf("there is no %d-best list of %s", n, names.Count(candidates, "candidate"))
	}
	return nil
}

// found counts the true candidates in the top n.
func (l list) found(n int) int {
	k, _ := slices.BinarySearch(l.hits, n+1)
	return k
}

// A tieRange is what the top n would hold if the candidates tied at its end came in other orders.
type tieRange struct {
	fewest, most int
	expected     float64
}

func (l list) tiesAt(n int) tieRange {
	above := l.firstTied[n-1] - 1
	end, _ := slices.BinarySearch(l.firstTied, above+2)
	sure, tied, taken := l.found(above), end-above, n-above
	tiedTrue := l.found(end) - sure
	return tieRange{sure + max(0, taken-(tied-tiedTrue)), sure + min(taken, tiedTrue), float64(sure) + float64(taken*tiedTrue)/float64(tied)}
}

// tieWarning is empty if the order of ties makes no difference to the top n.
func (l list) tieWarning(system string, n int) []diag.Diagnostic {
	r := l.tiesAt(n)
	if r.fewest == r.most {
		return nil
	}
	warning := diag.Warnf(diag.Ties, "has tied scores at rank %d: the file's order puts %d true in its %d best, and other orders %d to %d",
		n, l.found(n), n, r.fewest, r.most)
	return []diag.Diagnostic{warning.Of(system)}
}

func (l list) ranking() *evallib.Ranking {
	var points [11]float64
	best, k := 0.0, len(l.hits)
	for level := 10; level >= 0; level-- {
		for needed := max(1, (level*len(l.hits)+9)/10); k >= needed; k-- {
			best = max(best, float64(k)/float64(l.hits[k-1]))
		}
		points[level] = best
	}
	return &evallib.Ranking{Hits: [][]int{l.hits}, Depth: len(l.items), Order: l.items, Interpolated: [][11]float64{points}}
}
