package retrieval

import (
	"fmt"
	"slices"
	"sync/atomic"

	"evalnb/evallib/internal/names"
	"evalnb/evallib/internal/task"
	"evalnb/evallib/internal/textfile"
	"evalnb/evallib/retrieval/internal/formats"
	"evalnb/evallib/retrieval/internal/lists"
)

// A System is a run: for each topic, documents in ranked order.
type System struct {
	name   string
	set    *lists.Set
	source textfile.Source

	lastMatch atomic.Pointer[match] // spares a second Evaluate the look-ups
}

func readSystem(name string, open task.Opener) (s *System, err error) {
	s = &System{name: name}
	s.source, err = open(func(f *textfile.File) (err error) {
		s.set, err = formats.ReadRun(f)
		return err
	})
	return s, err
}

// NewSystem takes, for each topic, the documents from best to worst.
//
//	retrieval.NewSystem("mine", map[string][]string{"q1": {"d3", "d1", "d7"}})
func NewSystem(name string, rankings map[string][]string) (*System, error) {
	scores := make(map[string]map[string]float64, len(rankings))
	for topic, documents := range rankings {
		if document, found := names.Duplicate(documents); found {
			return nil, fmt.Errorf("%s: %w", name, &lists.DuplicateError{Topic: topic, Document: document})
		}
		scores[topic] = make(map[string]float64, len(documents))
		for i, document := range documents {
			scores[topic][document] = float64(len(documents) - i)
		}
	}
	return NewScoredSystem(name, scores)
}

// NewScoredSystem takes, for each topic, each document's score. Higher is better, and scores may tie.
//
//	retrieval.NewScoredSystem("mine", map[string]map[string]float64{"q1": {"d3": 2.5, "d1": 1, "d7": 1}})
func NewScoredSystem(name string, scores map[string]map[string]float64) (*System, error) {
	name, err := task.SystemName(name)
	if err != nil {
		return nil, err
	}
	set, err := setOf(scores, "score")
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	return &System{name: name, set: set}, nil
}

// Name is what results call the system.
func (s *System) Name() string { return s.name }

// Topics gives the ids of the topics that the run answers.
func (s *System) Topics() []string { return slices.Clone(s.set.Topics) }

// Documents gives a topic's documents from best to worst, in the order that they are scored.
func (s *System) Documents(topic string) []string {
	list := listOf(s.set, topic)
	return list.Documents(list.Len())
}

// Scores gives the system's score for each document that it retrieved for a topic.
func (s *System) Scores(topic string) map[string]float64 { return valuesOf(listOf(s.set, topic)) }

// String counts the topics and documents.
func (s *System) String() string {
	if s == nil || s.set == nil {
		return "no run"
	}
	summary := fmt.Sprintf("%s: %s for %s", s.name, names.Count(s.set.Rows, "document"), names.Count(len(s.set.Topics), "topic"))
	if s.source.Simulated {
		summary += " (simulated)"
	}
	return summary
}

// MIMEBundle shows the counts, and the file's first rows under their roles.
func (s *System) MIMEBundle() (map[string][]byte, error) {
	if s == nil {
		s = &System{}
	}
	return task.Preview(s.String(), s.source)
}
