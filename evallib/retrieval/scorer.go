package retrieval

import (
	"cmp"
	"errors"
	"fmt"
	"math"

	"evalnb/evallib"
	"evalnb/evallib/internal/task"
	"evalnb/evallib/retrieval/internal/measure"
)

// A Scorer holds settings. Its zero value is the default, which is trec_eval -c
// with the textbook's interpolation.
//
//	retrieval.Scorer{RelevanceLevel: 2}.Evaluate(gold, runs, "map")
type Scorer struct {
	// RelevanceLevel is the lowest grade that is relevant (trec_eval's -l): 1 if unset,
	// or [AnyGrade]. Graded measures such as nDCG ignore it.
	RelevanceLevel float64
	// Depth scores only each topic's top documents (-M); 0 scores all.
	Depth int
	// JudgedOnly removes unjudged documents from the rankings (-J), after Depth has cut them.
	JudgedOnly bool
	// DropOwnDocument removes from each ranking the document that has the topic's id, before Depth cuts it.
	// BEIR does so, since the queries of ArguAna and Quora are in the collection.
	DropOwnDocument bool
	// SkipMissingTopics leaves out the topics that a run lacks, which otherwise score 0.
	SkipMissingTopics bool
	// Interpolation is the definition of interpolated precision.
	Interpolation Interpolation
	// TopGrade is the top of the scale, for err and the INEX measures; if unset, the gold's highest grade.
	TopGrade float64
	// CollectionSize is the number of documents (-N). With it, esl and the INEX measures
	// treat those not retrieved as tied in last place.
	CollectionSize int

	// Custom holds your own measures by name. Each gives one topic's score, and results take the mean.
	//
	//	top := func(r retrieval.Ranking) float64 { return r.Precision(1) }
	//	retrieval.Scorer{Custom: map[string]func(retrieval.Ranking) float64{"top": top}}.Evaluate(gold, runs, "top", "map")
	Custom map[string]func(Ranking) float64
	// CustomMeasures says more of those: that lower is better, or that two are counts whose totals are divided.
	//
	//	[]evallib.Measure{{Name: "wait", LowerIsBetter: true}, {Name: "yield", Pooling: evallib.Ratio("found", "read")}}
	CustomMeasures []evallib.Measure
}

// AnyGrade is the RelevanceLevel at which grade 0 is relevant too, as with trec_eval -l0.
// A RelevanceLevel of 0 means unset, and so 1.
const AnyGrade = -1

// An Interpolation says how many of a topic's R relevant documents reach recall L.
// Interpolated precision is the best precision from that document on.
type Interpolation int

// The three definitions in use. With 3 relevant documents, recall 0.4 needs 2, 2 and 1
// of them, and recall 0.7 needs 3, 2 and 2.
const (
	Textbook   Interpolation = iota // ceil(L·R)
	TrecEval9                       // trunc(L·R + 0.9)
	TrecEval10                      // round(L·R)
)

// Measures lists the measures that [Evaluate] knows.
func Measures() *evallib.Table { return measure.Table() }

func (s Scorer) settings(gold *Gold) (*measure.Settings, error) {
	switch {
	case !(s.RelevanceLevel >= 0 || s.RelevanceLevel == AnyGrade):
		return nil, fmt.Errorf("RelevanceLevel is %v; give a grade above 0, or retrieval.AnyGrade", s.RelevanceLevel)
	case s.Depth < 0:
		return nil, fmt.Errorf("the Depth is %d; give a rank, or 0 for all", s.Depth)
	case s.Interpolation < Textbook || s.Interpolation > TrecEval10:
		return nil, errors.New("the Interpolation must be retrieval.Textbook, retrieval.TrecEval9 or retrieval.TrecEval10")
	case s.TopGrade != 0 && (!(s.TopGrade >= gold.topGrade) || math.IsInf(s.TopGrade, 0)):
		return nil, fmt.Errorf("TopGrade is %v, but the gold's highest grade is %v", s.TopGrade, gold.topGrade)
	case s.CollectionSize < 0:
		return nil, fmt.Errorf("CollectionSize is %d; give the number of documents", s.CollectionSize)
	}
	return &measure.Settings{
		Level:          s.level(),
		TopGrade:       cmp.Or(s.TopGrade, gold.topGrade),
		CollectionSize: s.CollectionSize,
		Interpolation:  measure.Interpolation(s.Interpolation),
	}, nil
}

func (s Scorer) level() float64 { return max(0, cmp.Or(s.RelevanceLevel, 1)) }

// recorded gives every setting that affects the numbers.
func (s Scorer) recorded(settings *measure.Settings) map[string]string {
	return map[string]string{
		"RelevanceLevel":    fmt.Sprint(settings.Level),
		"Depth":             fmt.Sprint(s.Depth),
		"JudgedOnly":        fmt.Sprint(s.JudgedOnly),
		"DropOwnDocument":   fmt.Sprint(s.DropOwnDocument),
		"SkipMissingTopics": fmt.Sprint(s.SkipMissingTopics),
		"Interpolation":     settings.Interpolation.String(),
		"TopGrade":          fmt.Sprint(settings.TopGrade),
		"CollectionSize":    fmt.Sprint(s.CollectionSize),
	}
}

// note states the settings that a reader of the table must know.
func (s Scorer) note(report *task.Report, settings *measure.Settings, traits measure.Traits) {
	note := func(applies bool, text string) {
		if applies {
			report.Notef("%s", text)
		}
	}
	note(settings.Level != 1, fmt.Sprintf("Relevant means grade %v or more.", settings.Level))
	note(s.DropOwnDocument, "A document with its topic's id is removed from the rankings.")
	note(s.Depth > 0, fmt.Sprintf("Rankings are cut at depth %d.", s.Depth))
	note(s.JudgedOnly, "Unjudged documents are removed from the rankings.")
	note(traits.Has(measure.Interpolated), settings.Interpolation.Note())
	note(traits.Has(measure.UsesTopGrade), fmt.Sprintf("The top grade is %v.", settings.TopGrade))
}
