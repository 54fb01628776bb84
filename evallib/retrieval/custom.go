package retrieval

import (
	"slices"

	"evalnb/evallib"
	"evalnb/evallib/internal/task"
)

// A Ranking is one system's list for one topic, with its judgments: what your own measure
// gets. The first five slices have an element for each rank, so Relevant[0] is about rank 1.
// They are empty for a topic that the run lacks.
//
//	func firstHit(r retrieval.Ranking) float64 {
//		for i, relevant := range r.Relevant {
//			if relevant {
//				return 1 / float64(i+1)
//			}
//		}
//		return 0
//	}
type Ranking struct {
	Relevant  []bool    // whether the grade reaches the Scorer's RelevanceLevel
	Judged    []bool    // whether the gold gives it a grade of 0 or more
	Grades    []float64 // 0 for an unjudged document
	Documents []string
	Scores    []float64 // the system's own

	Topic         string
	TotalRelevant int       // R: all the topic's relevant documents, retrieved or not
	IdealGrades   []float64 // all the topic's grades above 0, highest first
}

// Found counts the relevant documents in the top k.
func (r Ranking) Found(k int) int {
	found := 0
	for _, relevant := range r.Relevant[:max(0, min(k, len(r.Relevant)))] {
		if relevant {
			found++
		}
	}
	return found
}

// Precision is Found(k) / k, as P_k is. It is 0 if k is.
func (r Ranking) Precision(k int) float64 { return float64(r.Found(k)) / float64(max(1, k)) }

// Recall is Found(k) / TotalRelevant, as recall_k is. It is 0 if nothing is relevant.
func (r Ranking) Recall(k int) float64 { return float64(r.Found(k)) / float64(max(1, r.TotalRelevant)) }

func (j *job) ranking(system, topic int) Ranking {
	t, position := j.topic(system, topic)
	n := t.Retrieved
	r := Ranking{
		Relevant: make([]bool, n), Judged: make([]bool, n), Grades: make([]float64, n), Documents: make([]string, n), Scores: make([]float64, n),
		Topic: j.gold.set.Topics[topic], TotalRelevant: t.Relevant, IdealGrades: t.Grades,
	}
	if zero := slices.Index(t.Grades, 0); zero >= 0 {
		r.IdealGrades = t.Grades[:zero]
	}
	r.IdealGrades = slices.Clone(r.IdealGrades)
	list := j.systems[system].set.Of(r.Topic)
	for i := range n {
		r.Documents[i], r.Scores[i] = string(list.Document(position(i+1))), t.Score(i+1)
	}
	for _, e := range t.Pooled {
		if i := e.Rank - 1; e.Grade >= 0 {
			r.Relevant[i], r.Judged[i], r.Grades[i] = e.Grade >= t.Level, true, e.Grade
		}
	}
	return r
}

// scoreCustom gives each call a Ranking of its own, which it is free to change.
func (j *job) scoreCustom(systems []evallib.SystemCounts) error {
	topics := len(j.gold.topics)
	for _, m := range j.measures {
		if m.Score != nil {
			continue
		}
		err := task.Serial("computing "+m.Name, len(systems)*topics, func(i int) error {
			if s, topic := systems[i/topics], i%topics; s.Skipped == nil || !s.Skipped[topic] {
				s.Counts[m.Name][topic] = j.Custom[m.Name](j.ranking(i/topics, topic))
			}
			return nil
		})
		if err != nil {
			return err
		}
	}
	return nil
}
