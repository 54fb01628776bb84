package dependency

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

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
	goldSelected := s.selection(&gold.corpus)
	if !slices.Contains(goldSelected, true) {
		e.Warnings = append(e.Warnings, "the gold has no words that "+s.describeSelection())
	}
	each, tallies := task.Parallel, make([]*tally, len(systems))
	if s.Filter != nil || len(s.Custom) > 0 {
		each = task.Serial
	}
	if err := each("scoring parsers", len(systems), func(i int) (err error) {
		tallies[i], err = s.count(gold, systems[i], goldSelected, e.Measures)
		return err
	}); err != nil {
		return nil, err
	}
	task.AddInput(&e, "gold", gold.source)
	e.Warnings = append(e.Warnings, gold.warnings(e.Measures)...)
	for i, t := range tallies {
		e.Systems[i], t.counts = evallib.SystemCounts{Name: t.system.name, Counts: t.counts}, nil
		task.AddInput(&e, t.system.name, t.system.source)
		e.Warnings = append(e.Warnings, t.warnings()...)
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
	for _, c := range append([]*System{{gold.corpus, "gold"}}, systems...) {
		if len(c.manyRoots) > 0 && gold.universal && !s.AllowSeveralRoots {
			return fmt.Errorf("%s: the sentence has several roots, which Universal Dependencies forbids (%s in all); Scorer{AllowSeveralRoots: true} scores it anyway",
				c.place(c.manyRoots[0]), names.Count(len(c.manyRoots), "such sentence"))
		}
	}
	return s.checkSelection(gold, systems)
}

func (s Scorer) count(gold *Gold, system *System, goldSelected []bool, measures []evallib.Measure) (*tally, error) {
	j, err := s.judge(gold, system)
	if err != nil {
		return nil, err
	}
	t := &tally{j, goldSelected, s.selection(&system.corpus), evallib.Counts{}}
	t.countSpans("Tokens", "tokens", gold.tokens, system.tokens)
	t.countSpans("Sentences", "sentences", gold.sentenceSpans(), system.sentenceSpans())
	t.countWords(s)
	for _, m := range measures {
		if score, ok := s.Custom[m.Name]; ok {
			if err := t.countCustom(m.Name, score); err != nil {
				return nil, err
			}
		}
	}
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

// has reports whether a column is filled in anywhere.
func (c *corpus) has(column int) bool {
	for i := range c.words {
		if c.field(&c.words[i], column) != "_" {
			return true
		}
	}
	return false
}

// warnings are for measures that the gold gives nothing to compare with.
func (g *Gold) warnings(measures []evallib.Measure) []string {
	needs := map[string]int{"UPOS": uposColumn, "XPOS": xposColumn, "UFeats": featsColumn, "Lemmas": lemmaColumn, "BLEX": lemmaColumn, "LAS": relationColumn, "LA": relationColumn}
	var warnings []string
	for _, m := range measures {
		name, _, _ := strings.Cut(m.Name, "_")
		if column, ok := needs[name]; ok && !g.has(column) {
			warnings = append(warnings, fmt.Sprintf("the gold has only _ in column %d, so %s says nothing about that column", column+1, m.Name))
		}
		if !g.universal && (name == "CLAS" || name == "MLAS" || name == "BLEX") {
			warnings = append(warnings, fmt.Sprintf("the gold's relations are not those of Universal Dependencies, so %s misses content words", m.Name))
		}
	}
	return warnings
}

func (t *tally) warnings() []string {
	var warnings []string
	for _, lookAlike := range names.LookAlikes("relation", slices.Concat(t.gold.relations, t.system.relations)) {
		warnings = append(warnings, t.system.name+" and the gold: "+lookAlike)
	}
	for _, renamed := range [][2]string{{"dobj", "obj"}, {"obj", "dobj"}} {
		if slices.Contains(t.system.relations, renamed[0]) && !slices.Contains(t.gold.relations, renamed[0]) && slices.Contains(t.gold.relations, renamed[1]) {
			warnings = append(warnings, fmt.Sprintf("%s writes %s where the gold has %s: they seem to follow different versions of the scheme, which lowers LAS", t.system.name, renamed[0], renamed[1]))
		}
	}
	if t.gold.universal && !t.system.universal {
		warnings = append(warnings, t.system.name+" has many relations that are not those of Universal Dependencies, as the gold's are; they count as wrong")
	}
	return warnings
}
