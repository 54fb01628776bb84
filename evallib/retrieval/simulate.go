package retrieval

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"evalnb/evallib/internal/names"
	"evalnb/evallib/internal/task"
	"evalnb/evallib/internal/textfile"
	"evalnb/evallib/retrieval/internal/lists"
	"evalnb/evallib/retrieval/internal/simulate"
	"evalnb/internal/limit"
)

// A Simulator makes up a collection and systems to practise on. Topics differ in
// difficulty and in their number of relevant documents, and systems tend to make the same
// mistakes. Every document is judged, so the gold is the truth that a [Pool] only samples.
type Simulator struct {
	Topics    int // 50 if unset
	Documents int // the size of the collection; 2,000 if unset
	Relevant  int // the median number of relevant documents per topic; 25 if unset, or a tenth of a small collection
	Depth     int // the length of each ranking; 100 if unset
	TopGrade  int // relevant documents get grades from 1 to this, the higher ones rarer; 1 if unset

	// Unusual names systems whose mistakes are all their own. They find relevant
	// documents that the others don't, so a pool made without them underrates them.
	Unusual []string

	Seed uint64
}

// Simulate makes a system for each name, in alphabetical order. Its quality is the MAP that it
// has in the long run; on a sample of topics it scores higher or lower by chance, so two systems
// of equal quality are a true null hypothesis. Adding a system doesn't change the others.
//
//	gold, runs := retrieval.Simulator{Seed: 1}.Simulate(map[string]float64{"weak": 0.2, "strong": 0.3})
func (s Simulator) Simulate(quality map[string]float64) (*Gold, []*System, error) {
	model, err := s.model()
	if err != nil {
		return nil, nil, err
	}
	systemNames := slices.Sorted(maps.Keys(quality))
	if len(systemNames) == 0 || slices.ContainsFunc(systemNames, func(name string) bool { return strings.TrimSpace(name) == "" }) {
		return nil, nil, errors.New(`give each system a name and a quality, as in map[string]float64{"A": 0.3}`)
	}
	for _, name := range s.Unusual {
		if _, ok := quality[name]; !ok {
			return nil, nil, fmt.Errorf("in Unusual: %w", names.Unknown("system", name, systemNames))
		}
	}
	scale := model.Calibrate()
	skills := make([]float64, len(systemNames))
	for i, name := range systemNames {
		if skills[i], err = scale.Skill(quality[name]); err != nil {
			return nil, nil, fmt.Errorf("system %s: %w", name, err)
		}
	}
	collection, err := model.Collection(cmp.Or(s.Topics, 50))
	if err != nil {
		return nil, nil, err
	}
	source := textfile.Source{Path: fmt.Sprintf("(simulated with seed %d)", s.Seed), Simulated: true}
	systems := make([]*System, len(systemNames))
	err = task.Parallel("simulating systems", len(systems), func(i int) error {
		name := systemNames[i]
		set, err := collection.Run(name, skills[i], slices.Contains(s.Unusual, name))
		systems[i] = &System{name: textfile.Composed(name), set: set, source: source}
		return err
	})
	var truth *lists.Set
	if err == nil {
		truth, err = collection.Judgments()
	}
	if err != nil {
		return nil, nil, err
	}
	gold, err := newGold(truth, source)
	if err != nil {
		return nil, nil, err
	}
	return gold, systems, nil
}

func (s Simulator) model() (simulate.Model, error) {
	const highestGrade = 10
	most := limit.Limit{Variable: "EVALNB_MAX_SIMULATED_JUDGMENTS", Default: 50_000_000}
	m := simulate.Model{Documents: cmp.Or(s.Documents, 2000), TopGrade: cmp.Or(s.TopGrade, 1), Seed: s.Seed}
	m.Relevant, m.Depth = cmp.Or(s.Relevant, min(25, max(1, m.Documents/10))), cmp.Or(s.Depth, min(100, m.Documents))
	switch judgments := float64(cmp.Or(s.Topics, 50)) * float64(m.Documents); {
	case min(s.Topics, s.Documents, s.Relevant, s.Depth, s.TopGrade) < 0:
		return m, errors.New("a Simulator's numbers can't be negative")
	case m.Relevant > m.Documents/2:
		return m, fmt.Errorf("at most half of the %d Documents can be Relevant, not %d", m.Documents, m.Relevant)
	case m.Depth > m.Documents:
		return m, fmt.Errorf("the Depth of %d is more than the %d Documents", m.Depth, m.Documents)
	case m.TopGrade > highestGrade:
		return m, fmt.Errorf("TopGrade is %d; simulated grades run from 1 to at most %d", m.TopGrade, highestGrade)
	case judgments > float64(most.Value()):
		return m, fmt.Errorf("every document is judged for every topic, which makes %.0f judgments; the most is %v", judgments, most)
	}
	return m, nil
}
