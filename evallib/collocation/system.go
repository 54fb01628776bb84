package collocation

import (
	"fmt"
	"io"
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

// LoadSystems reads a system from each file that the patterns match, and names it after its file.
// The file is a table with a header: the candidate's words, as in the gold, and a column "score" or "rank".
func LoadSystems(patterns ...string) ([]*System, error) { return format.LoadSystems(patterns) }

// ReadSystem is [LoadSystems] for one reader.
func ReadSystem(name string, r io.Reader) (*System, error) { return format.ReadSystem(name, r) }

func readSystem(name string, open task.Opener) (s *System, err error) {
	s = &System{name: name}
	s.source, err = open(s.parse)
	return s, err
}

func (s *System) parse(f *textfile.File) error {
	t, err := readTable(f)
	if err != nil {
		return err
	}
	idColumns := t.idColumns()
	if idColumns == nil {
		return t.errorf(t.header, `no column holds the candidates; add one called "candidate"`)
	}
	if s.ids, err = t.ids(idColumns); err != nil {
		return err
	}
	score, rank := t.header.Find("score"), t.header.Find("rank")
	switch last := len(t.header.Fields) - 1; {
	case score >= 0:
	case rank >= 0:
		s.scores, err = t.scores(rank)
		for i := range s.scores {
			s.scores[i] = -s.scores[i]
		}
		return err
	case t.header.Find("label", "is_colloc") >= 0:
		return t.errorf(t.header, "this looks like the gold, with a column of labels; load it with LoadGold, and take its scores with RankByColumn")
	case isLowerBetter(t.header.Fields[last]):
		return t.errorf(t.header, `call the column %s "rank" if its lowest values are the best, or else "score"`, textfile.Excerpt(t.header.Fields[last]))
	case last == len(idColumns) && !slices.Contains(idColumns, last):
		score = last
	default:
		return t.errorf(t.header, `call the column that ranks the candidates "score" or "rank"`)
	}
	if s.scores, err = t.scores(score); err == nil && rank >= 0 {
		s.checkRanks(f, t, rank)
	} else if err == nil && onlyRise(s.scores) {
		f.Warnf(0, "the scores rise down the file; candidates are ordered by score, highest first, so if these are p-values, negate them, and if ranks, call the column \"rank\"")
	}
	return err
}

func onlyRise(scores []float64) bool {
	const manyScores = 10
	return slices.IsSorted(scores) && len(slices.Compact(slices.Clone(scores))) >= manyScores
}

func (s *System) checkRanks(f *textfile.File, t *table, column int) {
	ranks, err := t.scores(column)
	for i := 1; err == nil && i < len(ranks); i++ {
		if (ranks[i]-ranks[i-1])*(s.scores[i]-s.scores[i-1]) > 0 {
			f.Warnf(t.rows[i].Line, "the scores run against the rank column; candidates are ordered by score, highest first, so if the scores are p-values, negate them")
			return
		}
	}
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
