package retrieval

import (
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"sort"

	"evalnb/evallib"
	"evalnb/evallib/internal/names"
	"evalnb/evallib/internal/task"
	"evalnb/evallib/retrieval/internal/measure"
)

// Evaluate scores each system on each of the gold's topics. Name measures as trec_eval does
// ("map", "P_10", "ndcg_cut.5,10", "all_trec") or as papers do ("AP", "P@10", "nDCG@10", "MRR@10").
// With none it gives map, P_10, Rprec, recip_rank and ndcg_cut_10. [Scorer] has the settings.
func Evaluate(gold *Gold, systems []*System, measures ...string) (*evallib.Results, error) {
	return Scorer{}.Evaluate(gold, systems, measures...)
}

// Evaluate is the package's [Evaluate] with these settings.
func (s Scorer) Evaluate(gold *Gold, systems []*System, measures ...string) (*evallib.Results, error) {
	j, err := s.newJob(gold, systems, measures)
	if err != nil {
		return nil, err
	}
	return j.results()
}

// A job is one call of Evaluate. Its results keep it, to explain a topic later.
type job struct {
	Scorer
	settings *measure.Settings
	gold     *Gold
	systems  []*System
	matches  []*match
	measures []measure.Measure // those that are numbers
	grades   *gradeString      // nil unless relstring was asked for

	// withheld, if set, picks documents whose judgments a system is scored without.
	withheld func(system, topic, rank int) bool
}

func checkArguments(gold *Gold, systems []*System) error {
	if err := task.CheckArguments(gold, systems); err != nil {
		return err
	}
	if gold.set == nil || slices.ContainsFunc(systems, func(s *System) bool { return s.set == nil }) {
		return errors.New("the gold or a system is empty; make it with a Load, Read or New function")
	}
	return nil
}

func (s Scorer) newJob(gold *Gold, systems []*System, wanted []string) (*job, error) {
	if err := checkArguments(gold, systems); err != nil {
		return nil, err
	}
	settings, err := s.settings(gold)
	if err != nil {
		return nil, err
	}
	measures, err := s.measures(wanted)
	if err != nil {
		return nil, err
	}
	s.Custom = maps.Clone(s.Custom)
	j := &job{Scorer: s, settings: settings, gold: gold, systems: slices.Clone(systems), matches: make([]*match, len(systems))}
	j.grades = gradeStringAmong(measures)
	j.measures = slices.DeleteFunc(measures, func(m measure.Measure) bool { return m.Has(measure.Text) })
	if len(j.measures) == 0 {
		return nil, errors.New("runid and relstring are text, not scores; name another measure too")
	}
	return j, task.Parallel("judging systems", len(systems), func(i int) (err error) {
		j.matches[i], err = systems[i].matchWith(gold)
		return err
	})
}

// topic applies the settings to one ranking. position finds a rank's document in the run's list.
func (j *job) topic(system, topic int) (t *measure.Topic, position func(rank int) int) {
	list := j.systems[system].set.Of(j.gold.set.Topics[topic])
	t = &measure.Topic{Settings: j.settings, Retrieved: list.Len(), Pooled: j.matches[system].pooled[topic], Grades: j.gold.topics[topic].grades}
	if j.withheld != nil {
		withhold(t, func(rank int) bool { return j.withheld(system, topic, rank) })
	}
	if j.Depth > 0 && t.Retrieved > j.Depth {
		t.Retrieved = j.Depth
		t.Pooled = t.Pooled[:sort.Search(len(t.Pooled), func(i int) bool { return t.Pooled[i].Rank > j.Depth })]
	}
	position = func(rank int) int { return rank - 1 }
	if j.JudgedOnly {
		kept := slices.DeleteFunc(slices.Clone(t.Pooled), func(e measure.Entry) bool { return e.Grade < 0 })
		t.Retrieved, t.Pooled = len(kept), make([]measure.Entry, len(kept))
		for i, e := range kept {
			t.Pooled[i] = measure.Entry{Rank: i + 1, Grade: e.Grade}
		}
		position = func(rank int) int { return kept[rank-1].Rank - 1 }
	}
	t.Score = func(rank int) float64 { return list.Value(position(rank)) }
	t.Count()
	return t, position
}

func (j *job) results() (*evallib.Results, error) {
	e := evallib.Evaluation{
		Task: "retrieval", ItemName: "topic", Items: j.gold.set.Topics,
		Systems: make([]evallib.SystemCounts, len(j.systems)), Notes: slices.Clone(j.gold.notes),
	}
	var traits measure.Traits
	for _, m := range j.measures {
		e.Measures, traits = append(e.Measures, m.Measure), traits|m.Traits
	}
	err := task.Parallel("scoring systems", len(j.systems), func(i int) (err error) {
		e.Systems[i], err = j.score(i)
		return err
	})
	if err != nil {
		return nil, err
	}
	if err := j.scoreCustom(e.Systems); err != nil {
		return nil, err
	}
	if slices.ContainsFunc(j.systems, func(s *System) bool { return s.simulated }) && !slices.Contains(e.Notes, simulatedNote) {
		e.Notes = append(e.Notes, simulatedNote)
	}
	j.describe(&e, j.settings, traits)
	e.Notes = append(e.Notes, j.unjudgedTopicsNote()...)
	task.AddInput(&e, "gold", j.gold.source)
	e.Warnings = append(e.Warnings, j.goldWarnings()...)
	for i, system := range j.systems {
		task.AddInput(&e, system.name, system.source)
		e.Warnings = append(e.Warnings, j.systemWarnings(i)...)
	}
	e.Explain = func(system, topic int) evallib.View { return j.explain(system, topic, e.Systems[system]) }
	return evallib.NewResults(e)
}

func (j *job) score(system int) (evallib.SystemCounts, error) {
	n := len(j.gold.topics)
	ranking := &evallib.Ranking{Hits: make([][]int, n), Interpolated: make([][11]float64, n)}
	s := evallib.SystemCounts{Name: j.systems[system].name, Counts: evallib.Counts{}, Ranking: ranking, Skipped: j.skipped(system)}
	columns := make([][]float64, len(j.measures))
	for i, m := range j.measures {
		columns[i] = make([]float64, n)
		s.Counts[m.Pooling.Counts()[0]] = columns[i]
	}
	recordGrades := j.grades.recorder(s.Counts, n)
	retrieved, known := make([]int, n), make([]int, n)
	err := inBatches("scoring "+s.Name, n, func(topic int) {
		if s.Skipped != nil && s.Skipped[topic] {
			return
		}
		t, _ := j.topic(system, topic)
		for i, m := range j.measures {
			if m.Score != nil {
				columns[i][topic] = m.Score(t)
			}
		}
		recordGrades(topic, t)
		ranking.Hits[topic], ranking.Interpolated[topic] = t.Hits, t.ElevenPoints()
		retrieved[topic], known[topic] = t.Retrieved, t.Retrieved+t.UnretrievedWithGrade()
	})
	if err != nil {
		return s, err
	}
	ranking.Depth = slices.Max(retrieved)
	if most := slices.Max(known); j.CollectionSize > 0 && j.CollectionSize < most {
		return s, fmt.Errorf("CollectionSize is %d, but %s and the gold name %d documents for topic %s", j.CollectionSize, s.Name, most, j.gold.set.Topics[slices.Index(known, most)])
	}
	for i, m := range j.measures {
		if topic := slices.Index(columns[i], math.Inf(1)); m.Family == "esl" && topic >= 0 {
			return s, fmt.Errorf("%s retrieved too few relevant documents for %s on topic %s; set Scorer.CollectionSize, so that the search can go on among the rest", s.Name, m.Name, j.gold.set.Topics[topic])
		}
	}
	return s, nil
}

func (j *job) skipped(system int) []bool {
	missing := j.matches[system].missing
	if !j.SkipMissingTopics || missing == nil {
		return nil
	}
	skipped := make([]bool, len(j.gold.topics))
	for _, topic := range missing {
		t, _ := j.gold.set.Find(topic)
		skipped[t] = true
	}
	return skipped
}

func (j *job) goldWarnings() (warnings []string) {
	var barren []string
	for t, topic := range j.gold.topics {
		if len(topic.grades) == 0 || topic.grades[0] < j.settings.Level {
			barren = append(barren, j.gold.set.Topics[t])
		}
	}
	if barren != nil {
		warnings = append(warnings, fmt.Sprintf("the gold has no document of grade %v or more for %s (%s); these score 0 where a measure needs one, and count in the mean",
			j.settings.Level, names.Count(len(barren), "topic"), names.List(barren, 5)))
	}
	if j.gold.fractional && j.RelevanceLevel == 0 {
		warnings = append(warnings, "the gold has fractional grades: gains use them as they are (trec_eval would truncate them), and relevant means grade 1 or more unless you set RelevanceLevel")
	}
	return warnings
}

func (j *job) systemWarnings(system int) []string {
	m := j.matches[system]
	if m.missing == nil {
		return m.warnings
	}
	effect := "they count as empty rankings, which score 0"
	if j.SkipMissingTopics {
		effect = "they are left out of its means"
	}
	return append(slices.Clone(m.warnings), fmt.Sprintf("%s lacks %d of the gold's %s (%s); %s",
		j.systems[system].name, len(m.missing), names.Count(len(j.gold.topics), "topic"), names.List(m.missing, 5), effect))
}

// unjudgedTopicsNote is no warning, since many collections judge only some of their topics.
func (j *job) unjudgedTopicsNote() []string {
	most := 0
	for _, m := range j.matches {
		most = max(most, len(m.extra))
	}
	if most == 0 {
		return nil
	}
	return []string{fmt.Sprintf("Topics that the gold doesn't judge are not scored: up to %d in a run.", most)}
}
