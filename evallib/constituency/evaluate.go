package constituency

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"evalnb/evallib"
	"evalnb/evallib/internal/task"
	"evalnb/evallib/internal/tree"
)

// A Scorer holds settings. The zero Scorer is EVALB with [DefaultParameters].
type Scorer struct {
	// Parameters say what is deleted and what is equal; see [LoadParameters].
	Parameters *Parameters

	// MaxLength leaves out longer sentences, from all measures; 0 keeps all. The length
	// is the gold's, with punctuation and without traces.
	MaxLength int

	// CountFailures scores a sentence as all wrong if it has no parse, or one with other words.
	// EVALB leaves it out, so that a parser loses nothing by giving up.
	CountFailures bool

	// GEIG, after the Grammar Evaluation Interest Group, removes English auxiliaries, infinitival "to" and
	// "not" before brackets are compared, and counts once a bracket that then repeats the one around it.
	GEIG bool

	// ReplacementCost is the leaf-ancestor cost of replacing one label, or mark, by a different one.
	// Inserting or deleting costs 1. If nil it is 0.5 when the first letters agree, else 2.
	ReplacementCost func(gold, system string) float64

	// TrimLineages cuts NP-SBJ to NP for leaf-ancestor too, as Parseval always does.
	TrimLineages bool

	// Notation overrides the guess of whether the trees have labels and tags.
	Notation Notation

	// Custom adds measures of your own, by name. Each scores one sentence; the mean is reported.
	Custom map[string]func(Sentence) float64
}

// A Sentence is what a custom measure sees: the words and brackets that are left after deletion.
type Sentence struct {
	Words        []string
	Gold, System []Bracket
}

// A Bracket covers Words[Start:End] of a [Sentence].
type Bracket struct {
	Label      string // without function tags: NP for NP-SBJ
	Start, End int
	Matched    bool // the other side has the same bracket
}

// Evaluate scores each system against the treebank, as EVALB does. With no measures named it gives
// precision, recall, f1, crossing, exact_match and, if the trees have tags, tagging_accuracy; see [Measures].
func Evaluate(gold *Gold, systems []*System, measures ...string) (*evallib.Results, error) {
	return Scorer{}.Evaluate(gold, systems, measures...)
}

// Evaluate is the package's [Evaluate] with these settings.
func (s Scorer) Evaluate(gold *Gold, systems []*System, measures ...string) (*evallib.Results, error) {
	s, goldBank, banks, err := s.prepare(gold, systems)
	if err != nil {
		return nil, err
	}
	catalog := s.catalog()
	if !slices.ContainsFunc(append(banks, goldBank), func(b *tree.Bank) bool { return b.Notation != tree.Tagged }) {
		catalog = catalog.Usually("tagging_accuracy")
	}
	if catalog, err = task.WithCustom(catalog, s.Custom); err != nil {
		return nil, err
	}
	e := evallib.Evaluation{Task: "constituency", ItemName: "sentence", Items: goldBank.IDs(), Systems: make([]evallib.SystemCounts, len(banks))}
	if e.Measures, err = catalog.Select(measures); err != nil {
		return nil, err
	}
	p := s.plan(e.Measures)
	warnings := make([][]string, len(banks))
	if err := p.each("scoring parsers", len(banks), func(i int) (err error) {
		c := s.compare(goldBank, banks[i])
		e.Systems[i], warnings[i], err = c.count(p)
		warnings[i] = slices.Concat(warnings[i], s.warnOfRoot(banks[i]), c.warnOfLabels(p))
		return err
	}); err != nil {
		return nil, err
	}
	var c *comparison
	if err := task.CountCustom(&e, s.Custom, func(measure func(Sentence) float64, system, item int) float64 {
		if c == nil || c.system.bank != banks[system] {
			c = s.compare(goldBank, banks[system])
		}
		if e.Systems[system].Skipped[item] {
			return 0
		}
		c.turnTo(item)
		return measure(c.sentence())
	}); err != nil {
		return nil, err
	}
	task.AddInput(&e, "gold", goldBank.Source)
	e.Warnings = slices.Concat(e.Warnings, s.Parameters.warnings, s.warnOfRoot(goldBank))
	for i, bank := range banks {
		task.AddInput(&e, bank.Name, bank.Source)
		e.Warnings = append(e.Warnings, warnings[i]...)
	}
	s.describe(&e, goldBank, p)
	e.Explain = func(system, item int) evallib.View { return s.compare(goldBank, banks[system]).explain(item, p) }
	e.Breakdown = func(system int) *evallib.Table { return s.compare(goldBank, banks[system]).breakdown() }
	return evallib.NewResults(e)
}

// prepare checks the settings and gives a copy that the caller can't change afterwards.
func (s Scorer) prepare(gold *Gold, systems []*System) (Scorer, *tree.Bank, []*tree.Bank, error) {
	err := task.CheckArguments(gold, systems)
	s.Parameters = cmp.Or(s.Parameters, DefaultParameters()).clone()
	switch {
	case s.MaxLength < 0 || s.Parameters.CutOff < 0:
		err = fmt.Errorf("a sentence length can't be %d", min(s.MaxLength, s.Parameters.CutOff))
	case s.Notation < 0 || s.Notation > Unlabelled:
		err = fmt.Errorf("there is no notation %d; use Tagged, Untagged or Unlabelled", s.Notation)
	}
	if err != nil {
		return s, nil, nil, err
	}
	goldBank, banks, err := tree.Pair(tree.Of(gold), tree.AllOf(systems), tree.Notation(s.Notation))
	return s, goldBank, banks, err
}

// A plan is the work that the chosen measures need.
type plan struct {
	parseval, leafAncestor, short bool
	each                          func(label string, n int, work func(int) error) error
}

func (s Scorer) plan(measures []evallib.Measure) plan {
	var p plan
	for _, m := range measures {
		if _, ok := s.Custom[m.Name]; ok {
			p.parseval = true
		} else if strings.HasPrefix(m.Name, "leaf_ancestor") {
			p.leafAncestor = true
		} else {
			p.parseval, p.short = true, p.short || strings.HasPrefix(m.Name, "short_")
		}
	}
	if p.each = task.Parallel; s.ReplacementCost != nil {
		p.each = task.Serial
	}
	return p
}

func (s Scorer) describe(e *evallib.Evaluation, gold *tree.Bank, p plan) {
	e.Settings = map[string]string{
		"parameters": s.Parameters.String(), "notation": gold.Notation.String(), "max length": strconv.Itoa(s.MaxLength),
		"count failures": strconv.FormatBool(s.CountFailures), "GEIG": strconv.FormatBool(s.GEIG),
	}
	note := func(applies bool, text string) {
		if applies {
			e.Notes = append(e.Notes, text)
		}
	}
	note(gold.Notation != tree.Tagged, fmt.Sprintf("The gold was read as %v.", gold.Notation))
	note(s.Parameters.String() != DefaultParameters().String(), fmt.Sprintf("Parameters: %v.", s.Parameters))
	note(s.MaxLength > 0, fmt.Sprintf("Only sentences of at most %d words.", s.MaxLength))
	note(p.short, fmt.Sprintf("Short sentences have at most %d words.", s.Parameters.CutOff))
	note(s.GEIG && p.parseval, "Auxiliaries and negation are removed before brackets are compared.")
	if p.leafAncestor {
		cost := "0.5 if the first letters agree, else 2"
		if s.ReplacementCost != nil {
			cost = "what your function gives"
		}
		e.Settings["replacement cost"], e.Settings["trim lineages"] = cost, strconv.FormatBool(s.TrimLineages)
		note(true, "Leaf-ancestor includes punctuation; replacing a label costs "+cost+".")
	}
}
