package dependency

import (
	"errors"
	"fmt"
	"slices"
	"strconv"

	"evalnb/evallib"
	"evalnb/evallib/internal/names"
	"evalnb/evallib/internal/task"
)

// A Scorer holds settings. The zero Scorer is the CoNLL 2018 scorer.
//
// The first five fields select words, and a word must satisfy all that are set. Each side selects by its
// own analysis: recall is over the gold's selected words, precision over the system's.
//
//	dependency.Scorer{Relations: []string{"nsubj", "obj"}, MinDistance: 7}.Evaluate(gold, parsers, "LAS")
type Scorer struct {
	Relations                []string        // "nsubj" includes nsubj:pass
	MinDistance, MaxDistance int             // from the head, in words; 0 is no bound. Either leaves out the root.
	IgnorePunctuation        bool            // leaves out words made of punctuation marks, as CoNLL-X did
	Filter                   func(Word) bool // keeps the words for which it is true

	// CompareSubtypes makes nmod:poss differ from nmod. Outside Universal Dependencies it always does.
	CompareSubtypes bool

	// AllowSeveralRoots scores a sentence with several roots, which Universal Dependencies forbids.
	// In other treebanks that is always allowed.
	AllowSeveralRoots bool

	// Custom adds measures of your own, by name. Each scores one sentence; the mean is reported.
	Custom map[string]func(Sentence) float64
}

// A Sentence is what a custom measure sees: all of a gold sentence's words, and the system's words that begin in it.
type Sentence struct{ Gold, System []Word }

// Evaluate scores each system against the treebank, as the CoNLL 2018 scorer does. With no measures
// named it gives UAS and LAS, and for Universal Dependencies CLAS, MLAS and BLEX; see [Measures].
func Evaluate(gold *Gold, systems []*System, measures ...string) (*evallib.Results, error) {
	return Scorer{}.Evaluate(gold, systems, measures...)
}

// Evaluate is the package's [Evaluate] with these settings.
func (s Scorer) Evaluate(gold *Gold, systems []*System, measures ...string) (*evallib.Results, error) {
	if err := s.check(gold, systems); err != nil {
		return nil, err
	}
	catalog, err := task.WithCustom(s.catalog(), s.Custom)
	if err != nil {
		return nil, err
	}
	if gold.universal && gold.has(uposColumn) && !s.selects() {
		catalog = catalog.Usually("CLAS", "MLAS", "BLEX")
	}
	e := evallib.Evaluation{Task: "dependency", ItemName: "sentence", Items: gold.ids(), Systems: make([]evallib.SystemCounts, len(systems))}
	if e.Measures, err = catalog.Select(measures); err != nil {
		return nil, err
	}
	goldSelected, err := s.selection(&gold.corpus)
	if err != nil {
		return nil, err
	} else if !slices.Contains(goldSelected, true) {
		e.Warnings = append(e.Warnings, "the gold has no words that "+s.describeSelection())
	}
	each, tallies, warnings := task.Parallel, make([]*tally, len(systems)), make([][]string, len(systems))
	if s.Filter != nil {
		each = task.Serial
	}
	if err := each("scoring parsers", len(systems), func(i int) (err error) {
		if tallies[i], err = s.count(gold, systems[i], goldSelected); err == nil {
			warnings[i] = tallies[i].warnings(e.Measures)
		}
		return err
	}); err != nil {
		return nil, err
	}
	task.AddInput(&e, "gold", gold.source)
	e.Warnings = append(e.Warnings, gold.warnings(e.Measures)...)
	for i, t := range tallies {
		e.Systems[i], t.counts = evallib.SystemCounts{Name: t.system.name, Counts: t.counts}, nil
		task.AddInput(&e, t.system.name, t.system.source)
		e.Warnings = append(e.Warnings, warnings[i]...)
	}
	if err := task.CountCustom(&e, s.Custom, func(measure func(Sentence) float64, system, item int) float64 {
		return measure(tallies[system].sentence(item))
	}); err != nil {
		return nil, err
	}
	s.describe(&e, gold, systems)
	ids := e.Items
	e.Explain = func(system, item int) evallib.View { return tallies[system].explain(item, ids[item]) }
	e.Breakdown = func(system int) *evallib.Table { return tallies[system].breakdown() }
	return evallib.NewResults(e)
}

func (s Scorer) check(gold *Gold, systems []*System) error {
	if err := task.CheckArguments(gold, systems); err != nil {
		return err
	}
	if len(gold.words) == 0 || slices.ContainsFunc(systems, func(s *System) bool { return len(s.words) == 0 }) {
		return errors.New("the gold standard or a system has no sentences; load it first")
	}
	for i, c := range append([]*System{{gold.corpus, "gold"}}, systems...) {
		if len(c.manyRoots) == 0 || !gold.universal || s.AllowSeveralRoots {
			continue
		}
		hint := ""
		if i == 0 && slices.ContainsFunc(systems, func(s *System) bool { return len(s.manyRoots) == 0 }) {
			hint = ", unless gold and system are swapped"
		}
		return fmt.Errorf("%s: the sentence has several roots, which Universal Dependencies forbids (%s in all); Scorer{AllowSeveralRoots: true} is the way to score it%s",
			c.place(c.manyRoots[0]), names.Count(len(c.manyRoots), "such sentence"), hint)
	}
	return s.checkSelection(gold, systems)
}

func (s Scorer) count(gold *Gold, system *System, goldSelected []bool) (*tally, error) {
	j, err := s.judge(gold, system)
	if err != nil {
		return nil, err
	}
	systemSelected, err := s.selection(&system.corpus)
	if err != nil {
		return nil, err
	}
	t := &tally{j, goldSelected, systemSelected, evallib.Counts{}}
	t.countSpans("Tokens", "tokens", gold.tokens, system.tokens)
	t.countSpans("Sentences", "sentences", gold.sentenceSpans(), system.sentenceSpans())
	t.countWords(s)
	return t, nil
}

func (s Scorer) describe(e *evallib.Evaluation, gold *Gold, systems []*System) {
	e.Settings = map[string]string{"subtypes": strconv.FormatBool(s.CompareSubtypes || !gold.universal), "many roots": strconv.FormatBool(s.AllowSeveralRoots || !gold.universal)}
	if s.selects() {
		e.Settings["selection"] = s.describeSelection()
		e.Notes = append(e.Notes, "Only words that "+s.describeSelection()+": the gold's for recall, the system's for precision.")
	}
	if gold.origin != "" {
		e.Settings["heads"] = gold.origin
		e.Notes = append(e.Notes, "Dependencies were made from trees by a head table; a relation is the label of the highest phrase that the word heads.")
	} else if !gold.universal && !s.IgnorePunctuation && gold.source.Path != "" {
		e.Notes = append(e.Notes, "The relations are not those of Universal Dependencies, so whole labels and all features are compared. Punctuation counts.")
	} else if s.CompareSubtypes {
		e.Notes = append(e.Notes, "Subtypes of relations are compared.")
	}
	if slices.ContainsFunc(systems, func(s *System) bool { return !slices.Equal(s.tokens, gold.tokens) }) {
		e.Notes = append(e.Notes, "Where a system has other tokens than the gold, precision and recall differ, and each score is their F1.")
	}
}
