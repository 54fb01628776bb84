package ner

import (
	"cmp"
	"fmt"
	"maps"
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

	// CustomMeasures says that a function of Custom is lower-is-better, or pools several as counts:
	//
	//	{Name: "error_rate", Pooling: evallib.Ratio("errors", "words"), LowerIsBetter: true}
	CustomMeasures []evallib.Measure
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
	return task.Evaluate(gold, systems, measures, func(*task.Report) (plan task.Plan[System, *trial], err error) {
		if err := s.check(gold, systems); err != nil {
			return plan, err
		}
		k, err := s.newKey(gold, systems)
		if err != nil {
			return plan, err
		}
		plan = task.Plan[System, *trial]{
			Task: "ner", ItemName: gold.itemName(), Items: k.items, Gold: gold.source,
			Settings: s.settings(), Attributes: gold.attributes(),
			Identify: func(system *System) (string, textfile.Source) { return system.name, system.source },
			Pair:     k.pair,
			Menu: func(trials []*trial) task.Menu {
				k.types = typesIn(trials)
				return catalog(k.types)
			},
			Review: k.review, Count: (*trial).count,
			Custom:   task.PerItem(s.Custom, s.CustomMeasures, callCustom),
			SwapSign: gold.swapSign, Explain: (*trial).explain, Breakdown: (*trial).breakdown,
		}
		if catalog([]string{untyped}).IsWanted(measures, "harem_precision", "harem_recall", "harem_f1") {
			plan.Narrow = (*trial).narrow
		}
		return plan, nil
	})
}

func (s Scorer) check(gold *Gold, systems []*System) error {
	if gold.isEmpty() || slices.ContainsFunc(systems, (*System).isEmpty) {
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

// A key is the gold with the settings that all its trials share.
type key struct {
	gold         *corpus
	items        []string
	isStrict     bool
	scheme       Scheme   // as it was stated
	only         []string // the types to score; nil for all
	goldTypes    []string
	types        []string // those that any side has
	givenOptions options
	allOptions   options
}

func (s Scorer) newKey(gold *Gold, systems []*System) (*key, error) {
	all := gold.everyReading(extent{0, gold.text.Len()})
	k := &key{
		gold: &gold.corpus, items: gold.items(), isStrict: s.Strict, scheme: s.Scheme, goldTypes: labelsOf(all),
		givenOptions: maps.Clone(s.HAREMOptions), allOptions: optionsIn(all, s.HAREMOptions),
	}
	for _, label := range s.Types {
		label = textfile.Composed(label)
		has := func(system *System) bool { return slices.Contains(system.types(), label) }
		if !slices.Contains(k.goldTypes, label) && !slices.ContainsFunc(systems, has) {
			return nil, names.Unknown("entity type", label, k.goldTypes)
		}
		k.only = append(k.only, label)
	}
	return k, nil
}

func (k *key) scored(spans []span) []span { return keepScored(spans, k.gold.omitted, k.only) }

func (k *key) pair(system *System, report *task.Report) (*trial, error) {
	p, err := place(k.gold, system, report)
	if err != nil {
		return nil, err
	}
	t := &trial{key: k, placement: p, sentences: k.gold.sentences, ids: k.items, options: k.allOptions}
	t.spans = k.scored(t.spans)
	t.goldSpans = t.options.resolve(k.gold, t.spans, k.scored)
	t.goldScheme, t.systemScheme = cmp.Or(k.scheme, k.gold.scheme), cmp.Or(k.scheme, t.writtenScheme)
	// Against IOB2, entities that open with I- are mistakes and not a scheme.
	if t.goldScheme == IOB2 && t.systemScheme == IOB1 {
		t.systemScheme = IOB2
	}
	if k.isStrict {
		t.goldSpans, t.spans = wellFormed(t.goldSpans, t.goldScheme), wellFormed(t.spans, t.systemScheme)
	}
	return t, nil
}

// narrow counts HAREM's options again, since they are the labels that the gold's items use.
func (t *trial) narrow(items []int) (*trial, error) {
	part := *t
	part.sentences, part.ids = task.Pick(t.sentences, items), task.Pick(t.ids, items)
	var all []span
	for _, s := range part.sentences {
		all = append(all, t.gold.everyReading(s.extent)...)
	}
	part.options = optionsIn(all, t.givenOptions)
	return &part, nil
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

// typesIn gives the types that any side has, and at least one.
func typesIn(trials []*trial) []string {
	var lists [][]span
	for i, t := range trials {
		if lists = append(lists, t.spans); i == 0 || t.gold.running {
			lists = append(lists, t.goldSpans)
		}
	}
	if types := labelsOf(lists...); len(types) > 0 {
		return types
	}
	return []string{untyped}
}

func callCustom(measure func(gold, system []Entity) float64, t *trial, item int) float64 {
	in := t.sentences[item].extent
	entities := func(spans []span) (list []Entity) {
		for _, s := range startingIn(spans, in) {
			list = append(list,
				Entity{s.start - in.start, s.end - in.start, s.label, t.gold.text.Words(s.start, s.end)})
		}
		return list
	}
	return measure(entities(t.goldSpans), entities(t.spans))
}

func (s Scorer) settings() map[string]string {
	settings := map[string]string{"Types": cmp.Or(strings.Join(s.Types, ", "), "all"), "Scheme": cmp.Or(string(s.Scheme), "told from the tags")}
	settings["Strict"] = fmt.Sprint(s.Strict)
	if len(s.HAREMOptions) > 0 {
		settings["HAREMOptions"] = fmt.Sprint(s.HAREMOptions)
	}
	return settings
}
