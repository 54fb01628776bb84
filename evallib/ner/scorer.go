package ner

import (
	"cmp"
	"fmt"
	"slices"
	"sort"
	"strings"

	"evalnb/evallib"
	"evalnb/evallib/internal/names"
	"evalnb/evallib/internal/task"
	"evalnb/evallib/internal/textfile"
	"evalnb/internal/limit"
)

// The averages over types keep four counts for each type in each sentence.
var typeLimit = limit.Limit{Variable: "EVALNB_MAX_ENTITY_TYPES", Default: 1000}

// A Scorer holds the settings of an evaluation. The zero Scorer is the default.
type Scorer struct {
	// Types keeps only the entities of these types, in the gold and in the systems.
	Types []string

	// Strict drops the entities whose tags break their scheme, such as an I-PER after O in IOB2,
	// from every measure. The strict_ measures do so without it.
	Strict bool

	// Scheme is what strict mode holds all tags to. Unset, it is told from the files.
	Scheme Scheme

	// HAREMOptions gives the harem_ measures the number of labels there were to choose from:
	// categories under "", types under "LOCAL", subtypes under "LOCAL/HUMANO".
	// What it lacks is counted in the gold.
	HAREMOptions map[string]int

	// Custom adds measures by name. Each scores one sentence, and the scores are averaged.
	Custom map[string]func(gold, system []Entity) float64
}

// An Entity is a span as a custom measure sees it. It covers the tokens of its sentence
// from Start up to End, counted from 0.
type Entity struct {
	Start, End int
	Type, Text string
}

// Evaluate scores each system against the gold. With no measures it gives precision, recall and f1
// of exact spans, pooled over all sentences, as conlleval and seqeval do. [Measures] lists the rest.
//
// Finding 2 of 4 entities with 3 guesses is precision 2/3, recall 2/4 and f1 4/7.
func Evaluate(gold *Gold, systems []*System, measures ...string) (*evallib.Results, error) {
	return Scorer{}.Evaluate(gold, systems, measures...)
}

// Evaluate is the package's [Evaluate] with these settings.
func (s Scorer) Evaluate(gold *Gold, systems []*System, measures ...string) (*evallib.Results, error) {
	trials, err := s.prepare(gold, systems)
	if err != nil {
		return nil, err
	}
	types, support := typesIn(gold, trials)
	known, err := task.WithCustom(catalog(types, support), s.Custom)
	if err != nil {
		return nil, err
	}
	e := evallib.Evaluation{
		Task: "ner", ItemName: gold.itemName(), Items: gold.items(), Settings: s.settings(),
		Systems:   make([]evallib.SystemCounts, len(systems)),
		Explain:   func(system, item int) evallib.View { return trials[system].explain(item) },
		Breakdown: func(system int) *evallib.Table { return trials[system].breakdown() },
	}
	if e.Measures, err = known.Select(measures); err != nil {
		return nil, err
	}
	n := needsOf(e.Measures)
	if n.types && int64(len(types)) > typeLimit.Value() {
		return nil, fmt.Errorf("there are %d entity types to average over, which is more than %v; is the last column really tags? Scorer.Types can choose some", len(types), typeLimit)
	}
	err = task.Parallel("scoring entities", len(trials), func(i int) error {
		e.Systems[i] = evallib.SystemCounts{Name: systems[i].name, Counts: trials[i].count(n, types)}
		return nil
	})
	if err != nil {
		return nil, err
	}
	if err := s.countCustom(&e, trials); err != nil {
		return nil, err
	}
	n.strict = n.strict || s.Strict
	s.annotate(&e, gold, trials, n)
	e.Warnings = append(e.Warnings, task.SwapSigns(systems, gold.swapSign)...)
	return evallib.NewResults(e)
}

func (s Scorer) check(gold *Gold, systems []*System) error {
	if err := task.CheckArguments(gold, systems); err != nil {
		return err
	}
	if len(gold.sentences) == 0 || slices.ContainsFunc(systems, func(s *System) bool { return len(s.sentences) == 0 }) {
		return fmt.Errorf("the gold standard or a system is empty; make them with LoadGold and LoadSystems, or NewGold and NewSystem")
	}
	if s.Scheme != "" && s.Scheme.bit() == 0 {
		return names.Unknown("scheme", string(s.Scheme), []string{string(IOB1), string(IOB2), string(IOBES)})
	}
	for parent, n := range s.HAREMOptions {
		if n < 1 {
			return fmt.Errorf("HAREMOptions[%q] is %d; there must be at least 1 label to choose", parent, n)
		}
	}
	return nil
}

func (s Scorer) prepare(gold *Gold, systems []*System) ([]*trial, error) {
	if err := s.check(gold, systems); err != nil {
		return nil, err
	}
	all := gold.everyReading()
	var only []string
	for _, label := range s.Types {
		only = append(only, textfile.Composed(label))
	}
	for _, label := range only {
		has := func(s span) bool { return s.label == label }
		if !slices.ContainsFunc(all, has) && !slices.ContainsFunc(systems, func(s *System) bool { return slices.ContainsFunc(s.spans, has) }) {
			return nil, names.Unknown("entity type", label, labelsOf(all))
		}
	}
	counted := optionsIn(all, s.HAREMOptions)
	scored := func(spans []span) []span { return keepScored(spans, gold.omitted, only) }
	trials := make([]*trial, len(systems))
	return trials, task.Parallel("pairing tokens", len(systems), func(i int) error {
		p, err := place(gold, systems[i])
		if err != nil {
			return err
		}
		p.spans = scored(p.spans)
		t := &trial{placement: p, gold: &gold.corpus, system: systems[i], options: counted, only: only}
		t.goldSpans = counted.resolve(t.gold, p.spans, scored)
		t.goldScheme, t.systemScheme = cmp.Or(s.Scheme, gold.scheme), cmp.Or(s.Scheme, systems[i].scheme)
		// Against IOB2, entities that open with I- are mistakes and not a scheme.
		if t.goldScheme == IOB2 && t.systemScheme == IOB1 {
			t.systemScheme = IOB2
		}
		if s.Strict {
			t.goldSpans, t.spans = wellFormed(t.goldSpans, t.goldScheme), wellFormed(t.spans, t.systemScheme)
		}
		trials[i] = t
		return nil
	})
}

// keepScored leaves out the spans that touch omitted text or have none of the wanted types.
func keepScored(spans []span, omitted []extent, only []string) []span {
	if len(omitted) > 0 {
		spans = without(spans, func(s span) bool {
			i := sort.Search(len(omitted), func(i int) bool { return omitted[i].end > s.start })
			return i < len(omitted) && omitted[i].start < s.end
		})
	}
	if only == nil {
		return spans
	}
	var kept []span
	for _, s := range spans {
		if s.classes != nil {
			if classes := slices.DeleteFunc(slices.Clone(s.classes), func(c class) bool { return !slices.Contains(only, c[0]) }); len(classes) > 0 {
				s.classes, s.label = classes, classes[0][0]
			}
		}
		if slices.Contains(only, s.label) {
			kept = append(kept, s)
		}
	}
	sortSpans(kept)
	return kept
}

// typesIn gives the types that any side has, at least one, and the gold's number of each.
func typesIn(gold *Gold, trials []*trial) (types []string, support []float64) {
	var lists [][]span
	for i, t := range trials {
		if lists = append(lists, t.spans); i == 0 || gold.running {
			lists = append(lists, t.goldSpans)
		}
	}
	scored := trials[0].goldSpans
	if gold.running {
		scored = keepScored(gold.spans, gold.omitted, trials[0].only)
	}
	if types = labelsOf(append(lists, scored)...); len(types) == 0 {
		types = []string{untyped}
	}
	support = make([]float64, len(types))
	for _, s := range scored {
		support[sort.SearchStrings(types, s.label)]++
	}
	return types, support
}

func (s Scorer) countCustom(e *evallib.Evaluation, trials []*trial) error {
	return task.CountCustom(e, s.Custom, func(measure func(gold, system []Entity) float64, system, item int) float64 {
		t := trials[system]
		in := t.gold.sentences[item].extent
		entities := func(spans []span) (list []Entity) {
			for _, s := range startingIn(spans, in) {
				list = append(list, Entity{s.start - in.start, s.end - in.start, s.label, t.gold.text.Words(s.start, s.end)})
			}
			return list
		}
		return measure(entities(t.goldSpans), entities(t.spans))
	})
}

func (s Scorer) settings() map[string]string {
	settings := map[string]string{"Types": cmp.Or(strings.Join(s.Types, ", "), "all"), "Scheme": cmp.Or(string(s.Scheme), "told from the tags")}
	settings["Strict"] = fmt.Sprint(s.Strict)
	if len(s.HAREMOptions) > 0 {
		settings["HAREMOptions"] = fmt.Sprint(s.HAREMOptions)
	}
	return settings
}
