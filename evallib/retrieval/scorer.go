package retrieval

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"evalnb/evallib"
	"evalnb/evallib/internal/names"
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
		Level:          max(0, cmp.Or(s.RelevanceLevel, 1)),
		TopGrade:       cmp.Or(s.TopGrade, gold.topGrade),
		CollectionSize: s.CollectionSize,
		Interpolation:  measure.Interpolation(s.Interpolation),
	}, nil
}

// measures resolves names. A user's own measures join the usual ones when none is named.
func (s Scorer) measures(wanted []string) ([]measure.Measure, error) {
	own := slices.Sorted(maps.Keys(s.Custom))
	for _, name := range own {
		if _, err := measure.Parse(name); err == nil {
			return nil, fmt.Errorf("your measure %q has the name of a built-in one; call it something else, such as %q", name, "my_"+name)
		} else if strings.TrimSpace(name) == "" || s.Custom[name] == nil {
			return nil, fmt.Errorf("your measure %q needs a name and a function", name)
		}
	}
	if len(wanted) == 0 {
		wanted = append(measure.Usual(), own...)
	}
	var all []measure.Measure
	position := map[string]int{}
	for _, name := range wanted {
		found, err := parseMeasure(name, own)
		if err != nil {
			return nil, err
		}
		for _, m := range found {
			if m.Family == "utility" && s.CollectionSize == 0 && weighsTheRest(m.Parameters) {
				return nil, fmt.Errorf("%s counts the documents that were rightly left out, so it needs Scorer.CollectionSize", m.Name)
			}
			if at, seen := position[m.Name]; seen {
				all[at].Aliases = append(all[at].Aliases, m.Aliases...)
			} else {
				position[m.Name], all = len(all), append(all, m)
			}
		}
	}
	return all, nil
}

func parseMeasure(name string, own []string) ([]measure.Measure, error) {
	i := slices.Index(own, name)
	if i < 0 {
		i = slices.IndexFunc(own, func(o string) bool { return names.MeasureKey(o) == names.MeasureKey(name) })
	}
	if i >= 0 {
		return []measure.Measure{{Measure: evallib.Measure{Name: own[i], Pooling: evallib.Mean(own[i])}}}, nil
	}
	found, err := measure.Parse(name)
	if _, unknown := errors.AsType[*measure.UnknownError](err); unknown {
		err = measure.Unknown(name, own)
	}
	return found, err
}

func weighsTheRest(weights string) bool {
	last, _ := strconv.ParseFloat(strings.TrimSpace(weights[strings.LastIndex(weights, ",")+1:]), 64)
	return last != 0
}

// describe records the settings in e, and notes those that a reader of its table must know.
func (s Scorer) describe(e *evallib.Evaluation, settings *measure.Settings, traits measure.Traits) {
	e.Interpolation = settings.Interpolation.String()
	e.Settings = map[string]string{
		"RelevanceLevel": fmt.Sprint(settings.Level), "Depth": fmt.Sprint(s.Depth), "JudgedOnly": fmt.Sprint(s.JudgedOnly),
		"SkipMissingTopics": fmt.Sprint(s.SkipMissingTopics), "Interpolation": e.Interpolation,
		"TopGrade": fmt.Sprint(settings.TopGrade), "CollectionSize": fmt.Sprint(s.CollectionSize),
	}
	note := func(applies bool, text string) {
		if applies {
			e.Notes = append(e.Notes, text)
		}
	}
	note(settings.Level != 1, fmt.Sprintf("Relevant means grade %v or more.", settings.Level))
	note(s.Depth > 0, fmt.Sprintf("Rankings are cut at depth %d.", s.Depth))
	note(s.JudgedOnly, "Unjudged documents are removed from the rankings.")
	note(traits.Has(measure.Interpolated), settings.Interpolation.Note())
	note(traits.Has(measure.UsesTopGrade), fmt.Sprintf("The top grade is %v.", settings.TopGrade))
}
