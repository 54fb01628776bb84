package retrieval

import (
	"errors"
	"fmt"
	"slices"

	"evalnb/evallib"
	"evalnb/evallib/internal/names"
	"evalnb/evallib/internal/task"
	"evalnb/evallib/internal/textfile"
	"evalnb/evallib/retrieval/internal/lists"
	"evalnb/evallib/retrieval/internal/measure"
)

// Pool gives the judgments that assessors would have made had they seen only the top depth
// documents of these systems. A pooled document that the gold doesn't judge gets grade -1,
// "pooled but unjudged". A topic that no system answers is left out.
//
//	shallow := retrieval.Pool(gold, runs, 10)
func Pool(gold *Gold, systems []*System, depth int) (*Gold, error) {
	pooled, _, err := pool(gold, systems, depth)
	return pooled, err
}

// pool also gives, for each topic of the new gold, the documents that only one system contributed.
func pool(gold *Gold, systems []*System, depth int) (pooled *Gold, unique []map[string]bool, err error) {
	if err := checkArguments(gold, systems); err != nil {
		return nil, nil, err
	}
	if depth < 1 {
		return nil, nil, fmt.Errorf("the pool's depth is %d; give 1 or more", depth)
	}
	var b lists.Builder
	w := b.NewWriter()
	err = task.Serial("pooling", len(gold.topics), func(t int) error {
		if alone := gold.poolTopic(w, t, systems, depth); len(alone) > 0 {
			unique = append(unique, alone)
		}
		return nil
	})
	if err != nil {
		return nil, nil, err
	}
	set, _, err := b.Finish()
	if err != nil {
		return nil, nil, err
	} else if set.Rows == 0 {
		return nil, nil, errors.New("the systems have no topic in common with the gold, so the pool is empty")
	}
	note := fmt.Sprintf("The judgments are those of a pool of %s to depth %d", names.Count(len(systems), "system"), depth)
	if lost := len(gold.topics) - len(set.Topics); lost > 0 {
		note += fmt.Sprintf(", without %s that none answers", names.Count(lost, "topic"))
	}
	source := gold.source
	source.Preview = textfile.Preview{} // the file's first rows need not be in the pool
	if pooled, err = newGold(set, source, append(slices.Clone(gold.notes), note+".")...); err != nil {
		return nil, nil, err
	}
	pooled.attributes = gold.attributes
	part := fmt.Sprintf("pool of %s to depth %d", names.Count(len(systems), "system"), depth)
	pooled.parts = append(slices.Clone(gold.parts), part)
	return pooled, unique, nil
}

// poolTopic writes one topic's pool, and says of each document whether one system alone brought it.
func (g *Gold) poolTopic(w *lists.Writer, t int, systems []*System, depth int) map[string]bool {
	topic, alone := g.set.Topics[t], map[string]bool{}
	for _, system := range systems {
		list := system.set.Of(topic)
		for i := range min(depth, list.Len()) {
			if isAlone, seen := alone[string(list.Document(i))]; seen {
				if isAlone {
					alone[string(list.Document(i))] = false
				}
				continue
			}
			document := string(list.Document(i))
			alone[document] = true
			grade := -1.0
			if at := g.topics[t].index.Find(document); at >= 0 {
				grade = g.set.At(t).Value(at)
			}
			w.Append(0, topic, document, grade)
		}
	}
	return alone
}

// LeaveOneOut tests a pool for bias against systems that didn't contribute to it. It pools all
// the systems to a depth, and scores each one twice: on that pool, and on the pool without the
// documents that it alone contributed. The table has the columns "unique relevant", "pooled",
// "left out", "change", "rank" and "rank left out".
//
//	retrieval.LeaveOneOut(gold, runs, 10, "map")
func LeaveOneOut(gold *Gold, systems []*System, depth int, measure string) (*evallib.Table, error) {
	return Scorer{}.LeaveOneOut(gold, systems, depth, measure)
}

// LeaveOneOut is the package's [LeaveOneOut] with these settings.
func (s Scorer) LeaveOneOut(gold *Gold, systems []*System, depth int, measure string) (*evallib.Table, error) {
	pooled, unique, err := pool(gold, systems, depth)
	if err != nil {
		return nil, err
	}
	if len(systems) < 2 {
		return nil, errors.New("leaving one system out of the pool needs at least two")
	}
	inPool, err := s.Evaluate(pooled, systems, measure)
	if err != nil {
		return nil, err
	}
	if found := inPool.Measures(); len(found) != 1 {
		return nil, fmt.Errorf("%q stands for %d measures; name one, such as %s", measure, len(found), found[0])
	}
	isUnique := func(ranked lists.List, topic, rank int) bool {
		return rank <= depth && unique[topic][string(ranked.Document(rank-1))]
	}
	leftOut, err := s.evaluate(pooled, systems, []string{measure}, isUnique)
	if err != nil {
		return nil, err
	}
	uniqueRelevant := make([]int, len(systems))
	for i, system := range systems {
		if uniqueRelevant[i], err = s.countRelevant(pooled, system, isUnique); err != nil {
			return nil, err
		}
	}
	return biasTable(inPool, leftOut, uniqueRelevant), nil
}

// A selection picks some of the documents that systems retrieved.
type selection func(ranked lists.List, topic, rank int) bool

// withhold takes from a topic the judgments of some documents that the system retrieved.
func withhold(t *measure.Topic, isWithheld func(rank int) bool) {
	lost := map[float64]int{}
	t.Pooled = slices.DeleteFunc(slices.Clone(t.Pooled), func(e measure.Entry) bool {
		if !isWithheld(e.Rank) {
			return false
		}
		lost[e.Grade]++
		return true
	})
	if len(lost) == 0 {
		return
	}
	kept := make([]float64, 0, len(t.Grades))
	for rest := t.Grades; len(rest) > 0; {
		same := 1
		for same < len(rest) && rest[same] == rest[0] {
			same++
		}
		kept, rest = append(kept, rest[lost[rest[0]]:same]...), rest[same:]
	}
	t.Grades = kept
}

func biasTable(inPool, leftOut *evallib.Results, uniqueRelevant []int) *evallib.Table {
	m := inPool.Scores(inPool.Systems()[0], inPool.Measures()[0]).Measure()
	before, after := inPool.BySystem(m.Name).Values(), leftOut.BySystem(m.Name).Values()
	rank := func(system int, value float64) int {
		ahead := 0
		for other, v := range before {
			if other != system && v != value && (v < value) == m.LowerIsBetter {
				ahead++
			}
		}
		return ahead + 1
	}
	t := evallib.NewTable(m.Name+" with each system in the pool and left out of it", "system", "unique relevant", "pooled", "left out", "change", "rank", "rank left out")
	total := 0.0
	for i, system := range inPool.Systems() {
		change := after[i] - before[i]
		total += change
		t.Add(system, uniqueRelevant[i], before[i], after[i], evallib.Cell{Value: change, Format: "%+.4f"}, rank(i, before[i]), rank(i, after[i]))
	}
	t.Note(fmt.Sprintf("The mean change is %+.4f. A system's rank left out is against the others' pooled scores.", total/float64(len(before))))
	t.Note(inPool.Notes()...)
	t.Warn(inPool.Warnings()...)
	return t
}

func (s Scorer) countRelevant(gold *Gold, system *System, isPicked selection) (n int, err error) {
	m, err := system.matchWith(gold)
	if err != nil {
		return 0, err
	}
	for topic, entries := range m.pooled {
		ranked := system.set.Of(gold.set.Topics[topic])
		for _, e := range entries {
			if e.Grade >= s.level() && isPicked(ranked, topic, e.Rank) {
				n++
			}
		}
	}
	return n, nil
}
