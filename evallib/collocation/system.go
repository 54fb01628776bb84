package collocation

import (
	"fmt"
	"maps"
	"math"
	"slices"

	"evalnb/evallib/internal/names"
	"evalnb/evallib/internal/task"
	"evalnb/evallib/internal/textfile"
)

// A System ranks candidates by a score, highest first.
// [Rank], [RankBy] and [RankByColumn] make systems from the gold itself.
type System struct {
	name      string
	ids       []string
	scores    []float64
	unordered bool // ids came from a map, so ties follow the gold's order
	source    textfile.Source
}

// NewSystem takes each candidate's score. Ties keep the gold's order.
//
//	collocation.NewSystem("mine", map[string]float64{"strong tea": 7.1, "the tea": 0.4})
func NewSystem(name string, scores map[string]float64) (*System, error) {
	name, err := task.SystemName(name)
	if err != nil {
		return nil, err
	} else if len(scores) == 0 {
		return nil, fmt.Errorf("%s: there are no scores", name)
	}
	s := &System{name: name, unordered: true}
	for _, id := range slices.Sorted(maps.Keys(scores)) {
		if math.IsNaN(scores[id]) {
			return nil, fmt.Errorf("%s: the score of %q is NaN", name, id)
		}
		s.ids, s.scores = append(s.ids, textfile.Composed(id)), append(s.scores, scores[id])
	}
	if id, found := names.Duplicate(s.ids); found {
		return nil, fmt.Errorf("%s: the candidate %q appears twice, with its accents written in two ways", name, id)
	}
	return s, nil
}

// Name is what results call the system.
func (s *System) Name() string { return s.name }

// Scores gives each candidate's score.
func (s *System) Scores() map[string]float64 {
	scores := make(map[string]float64, len(s.ids))
	for i, id := range s.ids {
		scores[id] = s.scores[i]
	}
	return scores
}

// String counts the candidates.
func (s *System) String() string {
	if s == nil {
		return "no system"
	}
	return fmt.Sprintf("%s: scores for %s", s.name, names.Count(len(s.ids), "candidate"))
}
