package qa

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"evalnb/evallib"
	"evalnb/evallib/internal/diag"
	"evalnb/evallib/internal/names"
	"evalnb/evallib/internal/task"
	"evalnb/evallib/internal/textfile"
)

// A Scorer holds the settings of an evaluation. The zero Scorer is the default.
type Scorer struct {
	// Depth is the last rank that earns anything in mrr and lenient_mrr; 0 means 5.
	Depth int

	// Beta is the β of nugget_f; 0 means 5, as in TREC 2003. Later years used 3.
	Beta float64

	// Match decides whether an answer agrees with one in the key, in place of equality apart from case and spacing.
	// It doesn't change exact_match and token_f1, which keep SQuAD's rules.
	Match func(key, answer string) bool

	// Custom adds measures by name. Each scores one question, and the scores are averaged.
	Custom map[string]func(keys []Key, answers []Answer) float64

	// CustomMeasures says that a function of Custom is lower-is-better, or pools several as counts:
	//
	//	{Name: "error_rate", Pooling: evallib.Ratio("errors", "words"), LowerIsBetter: true}
	CustomMeasures []evallib.Measure
}

// Evaluate scores each system's answers. With no measures named it gives the usual ones for the
// gold's types of question; [Measures] lists them all. A question left unanswered scores 0.
//
// If the first right answers to three questions are at rank 1, at rank 2 and nowhere, mrr is (1 + 1/2 + 0) / 3.
func Evaluate(gold *Gold, systems []*System, measures ...string) (*evallib.Results, error) {
	return Scorer{}.Evaluate(gold, systems, measures...)
}

// Evaluate is the package's [Evaluate] with these settings.
func (s Scorer) Evaluate(gold *Gold, systems []*System, measures ...string) (*evallib.Results, error) {
	return task.Evaluate(gold, systems, measures, func(*task.Report) (plan task.Plan[System, *trial], err error) {
		if len(gold.ids) == 0 {
			return plan, errNoKey
		}
		if s.Depth < 0 || !(s.Beta >= 0) || math.IsInf(s.Beta*s.Beta, 0) {
			return plan, fmt.Errorf("the Depth is %d and the Beta %v; both must be finite, and not below 0", s.Depth,
				s.Beta)
		}
		s.Depth, s.Beta = cmp.Or(s.Depth, 5), cmp.Or(s.Beta, 5)
		known := catalog(gold.types(), gold.isSQuAD)
		plan = task.Plan[System, *trial]{
			Task: "qa", ItemName: "question", Items: gold.ids, Gold: gold.source,
			Settings: s.settings(), Attributes: gold.attributes(),
			Identify: func(system *System) (string, textfile.Source) { return system.name, system.source },
			Pair:     func(system *System, report *task.Report) (*trial, error) { return s.pair(gold, system, report) },
			Menu:     func([]*trial) task.Menu { return known },
			Review:   s.review, Count: s.count, Serial: s.Match != nil,
			Custom:  task.PerItem(s.Custom, s.CustomMeasures, callCustom),
			Explain: (*trial).explain, Breakdown: (*trial).breakdown,
		}
		if known.IsWanted(measures, "cws") {
			plan.Narrow = (*trial).narrow
		}
		return plan, nil
	})
}

func (s Scorer) settings() map[string]string {
	match := "equal apart from case and spacing"
	if s.Match != nil {
		match = "custom"
	}
	return map[string]string{"Depth": fmt.Sprint(s.Depth), "Beta": fmt.Sprint(s.Beta), "Match": match}
}

// A trial is a system's response to each of the gold's questions, or to some of them.
type trial struct {
	gold      *Gold
	system    *System
	responses []response
}

// A response is all that a system answered to a question.
type response struct {
	id       string
	question *question
	answers  []Answer // nil if the system lacks the question
	position int      // among the system's questions
	judgement
}

func (s Scorer) pair(gold *Gold, system *System, report *task.Report) (*trial, error) {
	positions, err := report.PairIDs("question", gold.ids, system.ids, "counts as wrong")
	if err != nil {
		return nil, gold.withCure(err, system)
	}
	t := &trial{gold, system, make([]response, len(gold.ids))}
	for i, id := range gold.ids {
		t.responses[i] = response{id: id, question: gold.questions[id], answers: system.answers[id],
			position: positions[i]}
	}
	return t, s.judgeAll(t)
}

// withCure helps a system that has no id in common with the gold, since it names the questions by their words.
func (g *Gold) withCure(err error, system *System) error {
	for _, q := range g.questions {
		if system.answers[q.wording] != nil {
			return fmt.Errorf("%w; to pair the questions by their words, use %s", err,
				g.source.Call.With(textfile.Settings{"Item": "question"}))
		}
	}
	return err
}

func (s Scorer) judgeAll(t *trial) error {
	return task.Serial("judging answers", len(t.responses), func(i int) (err error) {
		r := &t.responses[i]
		if r.judgement, err = s.judge(r.question, r.answers); err != nil {
			return fmt.Errorf("%s, question %s: %w", t.system.name, r.id, err)
		}
		return nil
	})
}

// narrow is for cws, which orders the questions of a slice anew.
func (t *trial) narrow(items []int) (*trial, error) {
	return &trial{t.gold, t.system, task.Pick(t.responses, items)}, nil
}

func (s Scorer) review(trials []*trial, measures []evallib.Measure, report *task.Report) error {
	gold := trials[0].gold
	has := gold.types()
	if wants(measures, "mrr", "lenient_mrr") {
		report.Notef("Reciprocal ranks count to rank %d.", s.Depth)
	}
	if wants(measures, "nugget_f", "trec2003") {
		report.Notef("Nugget F has β = %v.", s.Beta)
	}
	if wants(measures, exactMatch, tokenF1) {
		report.Notef("%s and %s score the first answer by SQuAD 2.0's rules, as fractions.", exactMatch, tokenF1)
	}
	cites := slices.ContainsFunc(gold.ids, func(id string) bool { return gold.questions[id].needsDocument() })
	if !cites && (has[Factoid] || has[List]) && !onlySQuAD(measures) {
		report.Notef("The key names no supporting documents, so strict and lenient scores are the same.")
	}
	report.Add(diag.Warnings(diag.LookAlike, names.LookAlikes("question", gold.ids)...)...)
	return checkTypes(measures, has)
}

func wants(measures []evallib.Measure, anyOf ...string) bool {
	return slices.ContainsFunc(measures, func(m evallib.Measure) bool { return slices.Contains(anyOf, m.Name) })
}

func (q *question) needsDocument() bool {
	return q.kind != Definition && len(q.citing[""]) < len(q.keys)
}

func (s Scorer) count(t *trial, measures []evallib.Measure, report *task.Report) (evallib.SystemCounts, error) {
	result := evallib.SystemCounts{Counts: evallib.Counts{}}
	set := func(name string, row int, value float64) {
		if result.Counts[name] == nil {
			result.Counts[name] = make([]float64, len(t.responses))
		}
		result.Counts[name][row] = value
	}
	for _, m := range measures { // a slice may lack a type of question
		for _, count := range m.Pooling.Counts() {
			set(count, 0, 0)
		}
	}
	wantsSQuAD := wants(measures, exactMatch, tokenF1)
	for i, r := range t.responses {
		set(r.question.kind.countName(), i, 1)
		scores := r.scores
		if wantsSQuAD {
			scores = slices.Concat(scores, r.squadScores())
		}
		for _, score := range scores {
			set(score.measure, i, score.value)
		}
	}
	t.doubtOrder(report)
	if !onlySQuAD(measures) {
		t.doubtDocuments(report)
		t.doubtNuggets(report)
	}
	if !onlySQuAD(measures) && s.Match == nil {
		t.doubtSpelling(report)
	}
	if wantsSQuAD {
		t.reportMissing(result.Counts, report)
	}
	if wants(measures, "cws") {
		score, tied := t.confidenceWeighted()
		if result.Values = map[string]float64{"cws": score}; tied {
			report.Warnf(diag.Ties, "gives right and wrong answers the same confidence, or none, "+
				"so cws depends on the order in which it lists the questions")
		}
	}
	return result, nil
}

func callCustom(measure func([]Key, []Answer) float64, t *trial, item int) float64 {
	return measure(copies(t.responses[item].question.keys, t.responses[item].answers))
}

// copies keeps a user's measure from changing the gold or a system.
func copies(keys []Key, answers []Answer) ([]Key, []Answer) {
	keys, answers = slices.Clone(keys), slices.Clone(answers)
	for i, key := range keys {
		keys[i].Answers, keys[i].Documents = slices.Clone(key.Answers), slices.Clone(key.Documents)
	}
	for i, answer := range answers {
		answers[i].Nuggets = slices.Clone(answer.Nuggets)
	}
	return keys, answers
}

func (t *trial) breakdown(system string, items []int) *evallib.Table {
	table := evallib.NewTable(system+": answers by type of question",
		"type", string(correct), string(unsupported), string(repeated), string(incorrect))
	for _, kind := range []Type{Factoid, List} {
		n := map[verdict]int{}
		for _, item := range items {
			if r := t.responses[item]; r.question.kind == kind {
				for _, v := range r.verdicts {
					n[v]++
				}
			}
		}
		table.Add(string(kind), n[correct], n[unsupported], n[repeated], n[incorrect])
	}
	return table
}
