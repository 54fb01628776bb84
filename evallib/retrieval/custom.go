package retrieval

import "slices"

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

// ranking gives each call a Ranking of its own, which a user's function is free to change.
func (tr *trial) ranking(topic int) Ranking {
	t := tr.topic(topic)
	n := t.Retrieved
	r := Ranking{
		Relevant: make([]bool, n), Judged: make([]bool, n), Grades: make([]float64, n), Documents: make([]string, n), Scores: make([]float64, n),
		Topic: tr.gold.set.Topics[topic], TotalRelevant: t.Relevant, IdealGrades: t.Grades,
	}
	if zero := slices.Index(t.Grades, 0); zero >= 0 {
		r.IdealGrades = t.Grades[:zero]
	}
	r.IdealGrades = slices.Clone(r.IdealGrades)
	list := tr.system.set.Of(r.Topic)
	for i := range n {
		r.Documents[i], r.Scores[i] = string(list.Document(t.Position(i+1))), t.Score(i+1)
	}
	for _, e := range t.Pooled {
		if i := e.Rank - 1; e.Grade >= 0 {
			r.Relevant[i], r.Judged[i], r.Grades[i] = e.Grade >= t.Level, true, e.Grade
		}
	}
	return r
}
