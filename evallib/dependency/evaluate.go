package dependency

import (
	"errors"
	"fmt"
	"slices"
	"strconv"

	"evalnb/evallib"
	"evalnb/evallib/internal/diag"
	"evalnb/evallib/internal/names"
	"evalnb/evallib/internal/task"
	"evalnb/evallib/internal/textfile"
	"evalnb/internal/wording"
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

	// CustomMeasures says that a function of Custom is lower-is-better, or pools several as counts:
	//
	//	{Name: "error_rate", Pooling: evallib.Ratio("errors", "words"), LowerIsBetter: true}
	CustomMeasures []evallib.Measure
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
	return task.Evaluate(gold, systems, measures, func(report *task.Report) (plan task.Plan[System, *tally], err error) {
		if err := s.check(gold, systems); err != nil {
			return plan, err
		}
		goldSelected, err := s.selection(&gold.corpus)
		if err == nil && !slices.Contains(goldSelected, true) {
			report.Warnf(diag.Setting, "the gold has no words that %s", s.describeSelection())
		}
		catalog, ids := s.catalog(), gold.ids()
		if gold.universal && gold.has(uposColumn) && !s.selects() {
			catalog = catalog.Usually("CLAS", "MLAS", "BLEX")
		}
		return task.Plan[System, *tally]{
			Task: "dependency", ItemName: "sentence", Items: ids, Gold: gold.source,
			Settings: s.describe(gold, systems, report), Attributes: gold.attributes(),
			Identify: func(system *System) (string, textfile.Source) { return system.name, system.source },
			Pair:     func(system *System, _ *task.Report) (*tally, error) { return s.count(gold, system, goldSelected) },
			Serial:   s.Filter != nil,
			Menu:     func([]*tally) task.Menu { return catalog },
			Review: func(_ []*tally, measures []evallib.Measure, report *task.Report) error {
				gold.checkMeasures(measures, report)
				return nil
			},
			Count: func(t *tally, measures []evallib.Measure, report *task.Report) (evallib.SystemCounts, error) {
				t.checkLabels(measures, report)
				return evallib.SystemCounts{Counts: t.counts}, nil
			},
			Custom: task.PerItem(s.Custom, s.CustomMeasures, func(measure func(Sentence) float64, t *tally, item int) float64 {
				return measure(t.sentence(item))
			}),
			Explain:   func(t *tally, name string, item int) evallib.View { return t.named(name).explain(item, ids[item]) },
			Breakdown: (*tally).breakdown,
		}, err
	})
}

func (g *Gold) attributes() []task.Attribute {
	all := append(slices.Clone(g.spare), task.Number("length", func(item int) int {
		return int(g.sentences[item].after - g.sentences[item].first)
	}))
	if g.sentences[len(g.sentences)-1].document == "" {
		return all
	}
	return append(all, task.Attribute{Name: "document", Value: func(item int) string { return g.sentences[item].document }})
}

// named gives the tally of the same system under its present name.
func (t *tally) named(name string) *tally {
	copied, judgement, aligned := *t, *t.judgement, *t.alignment
	aligned.system = &System{t.system.corpus, name}
	judgement.alignment, copied.judgement = &aligned, &judgement
	return &copied
}

func (s Scorer) check(gold *Gold, systems []*System) error {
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
		return fmt.Errorf("%s: the sentence has several roots, which Universal Dependencies forbids (%s in all); %s is the way to score it%s",
			c.place(c.manyRoots[0]), names.Count(len(c.manyRoots), "such sentence"), wording.Set("Scorer{%s}", "AllowSeveralRoots", true), hint)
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

// describe notes the settings, and gives them for provenance.
func (s Scorer) describe(gold *Gold, systems []*System, report *task.Report) map[string]string {
	settings := map[string]string{
		"subtypes":   strconv.FormatBool(s.CompareSubtypes || !gold.universal),
		"many roots": strconv.FormatBool(s.AllowSeveralRoots || !gold.universal),
	}
	if s.selects() {
		settings["selection"] = s.describeSelection()
		report.Notef("Only words that %s: the gold's for recall, the system's for precision.", s.describeSelection())
	}
	switch {
	case gold.origin != "":
		settings["heads"] = gold.origin
		report.Notef("Dependencies were made from trees by a head table; a relation is the label of the highest phrase that the word heads.")
	case !gold.universal && !s.IgnorePunctuation && gold.source.Path != "":
		report.Notef("The relations are not those of Universal Dependencies, so whole labels and all features are compared. Punctuation counts.")
	case s.CompareSubtypes:
		report.Notef("Subtypes of relations are compared.")
	}
	if slices.ContainsFunc(systems, func(s *System) bool { return !slices.Equal(s.tokens, gold.tokens) }) {
		report.Notef("Where a system has other tokens than the gold, precision and recall differ, and each score is their F1.")
	}
	return settings
}
