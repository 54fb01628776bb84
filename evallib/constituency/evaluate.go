package constituency

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"evalnb/evallib"
	"evalnb/evallib/internal/diag"
	"evalnb/evallib/internal/task"
	"evalnb/evallib/internal/textfile"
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

	// CustomMeasures says that a function of Custom is lower-is-better, or pools several as counts:
	//
	//	{Name: "error_rate", Pooling: evallib.Ratio("errors", "words"), LowerIsBetter: true}
	CustomMeasures []evallib.Measure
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
	return task.Evaluate(gold, systems, measures, func(report *task.Report) (task.Plan[System, *tree.Bank], error) {
		s, goldBank, banks, err := s.prepare(gold, systems)
		if err != nil {
			return task.Plan[System, *tree.Bank]{}, err
		}
		j := &job{Scorer: s, gold: goldBank, settings: map[string]string{}}
		return task.Plan[System, *tree.Bank]{
			Task: "constituency", ItemName: "sentence", Items: goldBank.IDs(), Gold: goldBank.Source,
			OtherInputs: j.parameterFile(), Settings: j.settings,
			Attributes: []task.Attribute{task.Number("length", func(item int) int { return len(goldBank.Spoken(item)) })},
			Identify:   func(system *System) (string, textfile.Source) { return system.Name(), tree.Of(system).Source },
			Pair: func(system *System, _ *task.Report) (*tree.Bank, error) {
				return banks[slices.Index(systems, system)], nil
			},
			Serial: s.ReplacementCost != nil,
			Menu:   j.menu,
			Review: j.review,
			Count:  j.count,
			Custom: task.PerItem(s.Custom, s.CustomMeasures, j.callCustom),
			Explain: func(bank *tree.Bank, name string, item int) evallib.View {
				named := *bank
				named.Name = name
				return s.compare(goldBank, &named).explain(item, j.plan)
			},
			Breakdown: func(bank *tree.Bank, name string, items []int) *evallib.Table {
				return s.compare(goldBank, bank).breakdown(name, items)
			},
		}, nil
	})
}

// A job is one call of Evaluate.
type job struct {
	Scorer
	gold     *tree.Bank
	settings map[string]string
	plan     plan
	inHand   *comparison // of the system that custom measures are being called for
}

func (j *job) parameterFile() []task.Input {
	if !j.Parameters.source.WasRead() {
		return nil
	}
	return []task.Input{{Role: "parameters", Source: j.Parameters.source}}
}

func (j *job) menu(banks []*tree.Bank) task.Menu {
	isUntagged := func(b *tree.Bank) bool { return b.Notation != tree.Tagged }
	if isUntagged(j.gold) || slices.ContainsFunc(banks, isUntagged) {
		return j.catalog()
	}
	return j.catalog().Usually("tagging_accuracy")
}

func (j *job) count(bank *tree.Bank, _ []evallib.Measure, report *task.Report) (evallib.SystemCounts, error) {
	c := j.compare(j.gold, bank)
	counts, err := c.count(j.plan, report)
	if root := j.freeRoot(bank); root != "" {
		report.Warnf(diag.Setting, "%s", root)
	}
	c.checkLabels(j.plan, report)
	return counts, err
}

func (j *job) callCustom(measure func(Sentence) float64, bank *tree.Bank, item int) float64 {
	if j.inHand == nil || j.inHand.system.bank != bank {
		j.inHand = j.compare(j.gold, bank)
	}
	j.inHand.turnTo(item)
	return measure(j.inHand.sentence())
}

// prepare checks the settings and gives a copy that the caller can't change afterwards.
func (s Scorer) prepare(gold *Gold, systems []*System) (Scorer, *tree.Bank, []*tree.Bank, error) {
	var err error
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

func (s Scorer) planFor(measures []evallib.Measure) plan {
	p := plan{parseval: len(s.Custom) > 0}
	for _, m := range measures {
		if strings.HasPrefix(m.Name, "leaf_ancestor") {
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

// review plans the work for the chosen measures, and describes it.
func (j *job) review(_ []*tree.Bank, measures []evallib.Measure, report *task.Report) error {
	j.plan = j.planFor(measures)
	if root := j.freeRoot(j.gold); root != "" {
		report.Warnf(diag.Setting, "the gold %s", root)
	}
	j.describe(j.gold, j.plan, j.settings, report)
	return nil
}

func (s Scorer) describe(gold *tree.Bank, p plan, settings map[string]string, report *task.Report) {
	maps.Copy(settings, map[string]string{
		"parameters": s.Parameters.String(), "notation": gold.Notation.String(), "max length": strconv.Itoa(s.MaxLength),
		"count failures": strconv.FormatBool(s.CountFailures), "GEIG": strconv.FormatBool(s.GEIG),
	})
	note := func(applies bool, text string) {
		if applies {
			report.Notef("%s", text)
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
		settings["replacement cost"], settings["trim lineages"] = cost, strconv.FormatBool(s.TrimLineages)
		note(true, "Leaf-ancestor includes punctuation; replacing a label costs "+cost+".")
	}
}
