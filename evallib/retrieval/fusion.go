package retrieval

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"

	"evalnb/evallib/internal/task"
	"evalnb/evallib/retrieval/internal/lists"
)

// A FusionMethod says how several runs' opinions of a document become one score.
type FusionMethod int

const (
	// ReciprocalRank adds up 1/(K + rank) over the runs that retrieved the document.
	ReciprocalRank FusionMethod = iota
	// CombSUM adds up its scores, after each run's scores for the topic are scaled to run from 0 to 1.
	// Where they are all equal, they become 1.
	CombSUM
	// CombMNZ multiplies that sum by the number of runs that retrieved the document.
	CombMNZ
)

// Fusion makes one run out of several. Its zero value is reciprocal rank fusion with K = 60.
//
//	both := retrieval.Fusion{Depth: 1000}.Fuse("both", bm25, dense)
type Fusion struct {
	Method FusionMethod
	Depth  int     // keeps so many of each topic's fused documents; 0 keeps all
	K      float64 // for ReciprocalRank: the larger, the less the top ranks stand out; 0 means 60
}

// Fuse gives a system like any other, which answers each topic that one of the runs does.
// Equal scores are ordered as in any run, and the order of the runs makes no difference.
func (f Fusion) Fuse(name string, runs ...*System) (*System, error) {
	name, err := task.SystemName(name)
	if err = cmp.Or(err, f.check(), checkRuns(runs)); err != nil {
		return nil, err
	}
	fused := &System{name: name}
	var topics []string
	seen := map[string]bool{}
	for _, run := range runs {
		fused.source.Simulated = fused.source.Simulated || run.source.Simulated
		for _, topic := range run.set.Topics {
			if !seen[topic] {
				seen[topic], topics = true, append(topics, topic)
			}
		}
	}
	var b lists.Builder
	w := b.NewWriter()
	err = task.Serial("fusing", len(topics), func(t int) error {
		for _, d := range f.fuseTopic(topics[t], runs) {
			w.Append(0, topics[t], d.id, d.score)
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	if fused.set, _, err = b.Finish(); err != nil {
		return nil, err
	}
	return fused, nil
}

func (f Fusion) check() error {
	switch {
	case f.Method < ReciprocalRank || f.Method > CombMNZ:
		return errors.New("the Method must be retrieval.ReciprocalRank, retrieval.CombSUM or retrieval.CombMNZ")
	case f.Depth < 0:
		return fmt.Errorf("the Depth is %d; give a rank, or 0 for all", f.Depth)
	case !(f.K >= 0) || math.IsInf(f.K, 0):
		return fmt.Errorf("Fusion.K is %v; give a number above 0, such as 60", f.K)
	case f.K != 0 && f.Method != ReciprocalRank:
		return errors.New("Fusion.K is a setting of retrieval.ReciprocalRank alone; leave it out")
	}
	return nil
}

func checkRuns(runs []*System) error {
	if len(runs) == 0 {
		return errors.New("there are no runs; give some, as in runs... or runs[0], runs[1]")
	}
	if slices.ContainsFunc(runs, func(s *System) bool { return s == nil || s.set == nil }) {
		return errors.New("a run is empty; make it with a Load, Read or New function")
	}
	return nil
}

type fusedDocument struct {
	id    string
	score float64
}

func (f Fusion) fuseTopic(topic string, runs []*System) []fusedDocument {
	votes := map[string][]float64{}
	for _, run := range runs {
		list := run.set.Of(topic)
		for i, id := range list.Documents(list.Len()) {
			votes[id] = append(votes[id], f.vote(list, i))
		}
	}
	documents := make([]fusedDocument, 0, len(votes))
	for id, own := range votes {
		slices.Sort(own) // so that equal votes give equal sums, whichever runs cast them
		score := 0.0
		for _, vote := range own {
			score += vote
		}
		if f.Method == CombMNZ {
			score *= float64(len(own))
		}
		documents = append(documents, fusedDocument{id, score})
	}
	slices.SortFunc(documents, func(a, b fusedDocument) int {
		return cmp.Or(cmp.Compare(b.score, a.score), cmp.Compare(b.id, a.id))
	})
	if f.Depth > 0 {
		documents = documents[:min(f.Depth, len(documents))]
	}
	return documents
}

// vote is what one run gives the document at a position.
func (f Fusion) vote(list lists.List, position int) float64 {
	if f.Method == ReciprocalRank {
		return 1 / (cmp.Or(f.K, 60) + float64(position+1))
	}
	// Halves keep the range of huge scores finite, and an infinite score stands at the end of that range.
	half := func(i int) float64 { return max(-math.MaxFloat64, min(list.Value(i), math.MaxFloat64)) / 2 }
	high, low := half(0), half(list.Len()-1)
	if high == low {
		return 1
	}
	return (half(position) - low) / (high - low)
}
