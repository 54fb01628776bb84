package retrieval

import (
	"errors"
	"maps"
	"slices"
	"sort"
	"strings"

	"evalnb/evallib"
	"evalnb/evallib/internal/diag"
	"evalnb/evallib/internal/names"
	"evalnb/evallib/internal/private"
	"evalnb/evallib/internal/task"
	"evalnb/evallib/internal/textfile"
	"evalnb/evallib/retrieval/internal/measure"
)

// Evaluate scores each system on each of the gold's topics. Name measures as trec_eval does
// ("map", "P_10", "ndcg_cut.5,10", "all_trec") as papers do ("AP", "P@10", "nDCG@10", "MRR@10"),
// or as ir_measures and ranx do ("AP(rel=2)", "map@100-l2").
// With none it gives map, P_10, Rprec, recip_rank and ndcg_cut_10. [Scorer] has the settings.
func Evaluate(gold *Gold, systems []*System, measures ...string) (*evallib.Results, error) {
	return Scorer{}.Evaluate(gold, systems, measures...)
}

// Evaluate is the package's [Evaluate] with these settings.
func (s Scorer) Evaluate(gold *Gold, systems []*System, measures ...string) (*evallib.Results, error) {
	return s.evaluate(gold, systems, measures, nil)
}

func (s Scorer) evaluate(gold *Gold, systems []*System, wanted []string, withheld selection) (*evallib.Results, error) {
	if err := checkArguments(gold, systems); err != nil {
		return nil, err
	}
	settings, err := s.settings(gold)
	if err != nil {
		return nil, err
	}
	menu, err := s.newMenu(wanted)
	if err != nil {
		return nil, err
	}
	s.Custom = maps.Clone(s.Custom)
	j := &job{Scorer: s, settings: settings, gold: gold, menu: menu, withheld: withheld}
	return task.Evaluate(gold, systems, wanted, func(report *task.Report) (task.Plan[System, *trial], error) {
		j.reportOnGold(report)
		noteMeaningOfHits(wanted, report)
		return j.plan(), nil
	})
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

// A job is one call of Evaluate. Its results keep it, to explain a topic later.
type job struct {
	Scorer
	settings *measure.Settings
	gold     *Gold
	menu     *menu
	measures []measure.Measure // the built-in ones that were chosen

	// withheld, if set, picks documents whose judgments a system is scored without.
	withheld selection
}

func (j *job) plan() task.Plan[System, *trial] {
	callCustom := func(score func(Ranking) float64, tr *trial, topic int) float64 { return score(tr.ranking(topic)) }
	recorded := j.recorded(j.settings)
	if j.gold.parts != nil {
		recorded[private.GoldPart] = strings.Join(j.gold.parts, ", then ")
	}
	return task.Plan[System, *trial]{
		Task: "retrieval", ItemName: "topic", Items: j.gold.set.Topics, Gold: j.gold.source,
		Settings:      recorded,
		Interpolation: j.settings.Interpolation.String(),
		Attributes:    j.attributes(),

		Identify: func(s *System) (string, textfile.Source) { return s.name, s.source },
		Pair:     j.pair,
		Menu:     func([]*trial) task.Menu { return j.menu },
		Review:   j.review,
		Count:    (*trial).count,
		Custom:   task.PerItem(j.Custom, j.CustomMeasures, callCustom),
		Explain:  (*trial).explain,
	}
}

func (j *job) attributes() (all []task.Attribute) {
	for _, a := range j.gold.attributes {
		value := func(topic int) string { return a.ByTopic[j.gold.set.Topics[topic]] }
		all = append(all, task.Attribute{Name: a.Name, Value: value, IsGiven: true})
	}
	relevant := func(topic int) int {
		grades := j.gold.topics[topic].grades
		return sort.Search(len(grades), func(i int) bool { return grades[i] < j.settings.Level })
	}
	judged := func(topic int) int { return len(j.gold.topics[topic].grades) }
	return append(all, task.Number("relevant", relevant), task.Number("judged", judged))
}

func (j *job) review(trials []*trial, chosen []evallib.Measure, report *task.Report) error {
	var traits measure.Traits
	for _, m := range chosen {
		j.measures = append(j.measures, *j.menu.byName[m.Name])
		traits |= j.menu.byName[m.Name].Traits
	}
	j.note(report, j.settings, traits)
	// This is no warning, since many collections judge only some of their topics.
	unjudged := 0
	for _, tr := range trials {
		unjudged = max(unjudged, len(tr.match.extra))
	}
	if unjudged > 0 {
		report.Add(diag.Notef(diag.ExtraItems, "Topics that the gold doesn't judge are not scored: up to %d in a run.", unjudged))
	}
	return warnOfDepths(trials, report)
}

func (j *job) reportOnGold(report *task.Report) {
	for _, note := range j.gold.notes {
		report.Notef("%s", note)
	}
	var barren []string
	for t, topic := range j.gold.topics {
		if len(topic.grades) == 0 || topic.grades[0] < j.settings.Level {
			barren = append(barren, j.gold.set.Topics[t])
		}
	}
	if barren != nil {
		report.Add(diag.Warnf(diag.Convention, "the gold has no document of grade %v or more for %s (%s); "+
			"these score 0 where a measure needs one, and count in the mean",
			j.settings.Level, names.Count(len(barren), "topic"), names.List(barren, 5)).On(barren))
	}
	if j.gold.fractional && j.RelevanceLevel == 0 {
		report.Warnf(diag.Setting, "the gold has fractional grades: gains use them as they are (trec_eval would "+
			"truncate them), and relevant means grade 1 or more unless you set RelevanceLevel")
	}
}

// noteMeaningOfHits is for the one name that means something else in ranx.
func noteMeaningOfHits(wanted []string, report *task.Report) {
	isHits := func(name string) bool {
		if !strings.HasPrefix(names.MeasureKey(name), "hits") {
			return false
		}
		found, err := measure.Parse(name)
		return err == nil && found[0].Family == "success"
	}
	if slices.ContainsFunc(wanted, isHits) {
		report.Notef("hits@k is success_k, which is 0 or 1 for a topic. ranx's hits@k is k × P_k.")
	}
}
