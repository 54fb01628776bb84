package qa

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"evalnb/evallib"
	"evalnb/evallib/internal/names"
	"evalnb/evallib/internal/task"
)

// A Scorer holds the settings of an evaluation. The zero Scorer is the default.
type Scorer struct {
	// Depth is the last rank that earns anything in mrr and lenient_mrr; 0 means 5.
	Depth int

	// Beta is the β of nugget_f; 0 means 5, as in TREC 2003. Later years used 3.
	Beta float64

	// Match decides whether an answer agrees with one in the key, in place of equality apart from case and spacing.
	Match func(key, answer string) bool

	// Custom adds measures by name. Each scores one question, and the scores are averaged.
	Custom map[string]func(keys []Key, answers []Answer) float64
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
	if err := task.CheckArguments(gold, systems); err != nil {
		return nil, err
	}
	if len(gold.ids) == 0 {
		return nil, errNoKey
	}
	if s.Depth < 0 || !(s.Beta >= 0) || math.IsInf(s.Beta*s.Beta, 0) {
		return nil, fmt.Errorf("the Depth is %d and the Beta %v; both must be finite, and not below 0", s.Depth, s.Beta)
	}
	s.Depth, s.Beta = cmp.Or(s.Depth, 5), cmp.Or(s.Beta, 5)
	e, err := s.begin(gold, measures)
	if err != nil {
		return nil, err
	}
	judgements := make([][]judgement, len(systems))
	for i, system := range systems {
		if judgements[i], err = s.addSystem(e, gold, system); err != nil {
			return nil, err
		}
	}
	systems = slices.Clone(systems)
	err = task.CountCustom(e, s.Custom, func(measure func([]Key, []Answer) float64, system, item int) float64 {
		return measure(copies(gold.questions[gold.ids[item]].keys, systems[system].answers[gold.ids[item]]))
	})
	if err != nil {
		return nil, err
	}
	e.Explain = func(system, item int) evallib.View {
		id := gold.ids[item]
		return judgements[system][item].explain(systems[system].name+", question "+id, gold.questions[id], systems[system].answers[id])
	}
	e.Breakdown = func(system int) *evallib.Table { return breakdown(systems[system].name, gold, judgements[system]) }
	return evallib.NewResults(*e)
}

func (s Scorer) begin(gold *Gold, measures []string) (*evallib.Evaluation, error) {
	e := &evallib.Evaluation{Task: "qa", ItemName: "question", Items: gold.ids,
		Settings: map[string]string{"Depth": fmt.Sprint(s.Depth), "Beta": fmt.Sprint(s.Beta), "Match": "equal apart from case and spacing"}}
	if s.Match != nil {
		e.Settings["Match"] = "custom"
	}
	has, cites := map[Type]bool{}, false
	for _, q := range gold.questions {
		has[q.kind], cites = true, cites || q.needsDocument()
	}
	known, err := task.WithCustom(catalog(has), s.Custom)
	if err != nil {
		return nil, err
	}
	if e.Measures, err = known.Select(measures); err != nil {
		return nil, err
	}
	if wants(e, "mrr", "lenient_mrr") {
		e.Notes = append(e.Notes, fmt.Sprintf("Reciprocal ranks count to rank %d.", s.Depth))
	}
	if wants(e, "nugget_f", "trec2003") {
		e.Notes = append(e.Notes, fmt.Sprintf("Nugget F has β = %v.", s.Beta))
	}
	if !cites && (has[Factoid] || has[List]) {
		e.Notes = append(e.Notes, "The key names no supporting documents, so strict and lenient scores are the same.")
	}
	task.AddInput(e, "gold", gold.source)
	e.Warnings = append(e.Warnings, names.LookAlikes("question", gold.ids)...)
	return e, checkTypes(e.Measures, has)
}

func wants(e *evallib.Evaluation, anyOf ...string) bool {
	return slices.ContainsFunc(e.Measures, func(m evallib.Measure) bool { return slices.Contains(anyOf, m.Name) })
}

func (q *question) needsDocument() bool {
	return q.kind != Definition && len(q.citing[""]) < len(q.keys)
}

func (s Scorer) addSystem(e *evallib.Evaluation, gold *Gold, system *System) ([]judgement, error) {
	task.AddInput(e, system.name, system.source)
	_, warnings, err := names.Pair(system.name, "question", gold.ids, system.ids)
	if err != nil {
		return nil, err
	}
	e.Warnings = append(e.Warnings, slices.Concat(warnings, system.doubts(gold))...)
	counts, judgements := evallib.Counts{}, make([]judgement, len(gold.ids))
	column := func(name string) []float64 {
		if counts[name] == nil {
			counts[name] = make([]float64, len(gold.ids))
		}
		return counts[name]
	}
	rightFirst := map[string]float64{} // of every factoid question
	err = task.Serial("judging answers", len(gold.ids), func(i int) (err error) {
		id := gold.ids[i]
		q := gold.questions[id]
		if judgements[i], err = s.judge(q, system.answers[id]); err != nil {
			return fmt.Errorf("%s, question %s: %w", system.name, id, err)
		}
		for _, score := range judgements[i].scores {
			column(score.measure)[i] = score.value
		}
		if column(q.kind.countName())[i] = 1; q.kind == Factoid {
			rightFirst[id] = counts["accuracy"][i]
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	e.Warnings = append(e.Warnings, system.documentWarning(gold, judgements)...)
	if s.Match == nil {
		e.Warnings = append(e.Warnings, system.nearMisses(gold, judgements)...)
	}
	result := evallib.SystemCounts{Name: system.name, Counts: counts}
	if wants(e, "cws") {
		var bets []bet
		for _, id := range system.ids {
			if right, ok := rightFirst[id]; ok {
				bets = append(bets, bet{system.answers[id][0].Confidence, right})
			}
		}
		score, tied := confidenceWeighted(bets, len(rightFirst))
		if result.Values = map[string]float64{"cws": score}; tied {
			e.Warnings = append(e.Warnings, system.name+" gives right and wrong answers the same confidence, or none, so cws depends on the order in which it lists the questions")
		}
	}
	e.Systems = append(e.Systems, result)
	return judgements, nil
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

func breakdown(system string, gold *Gold, judgements []judgement) *evallib.Table {
	table := evallib.NewTable(system+": answers by type of question", "type", string(correct), string(unsupported), string(repeated), string(incorrect))
	for _, kind := range []Type{Factoid, List} {
		n := map[verdict]int{}
		for i, id := range gold.ids {
			if gold.questions[id].kind == kind {
				for _, v := range judgements[i].verdicts {
					n[v]++
				}
			}
		}
		table.Add(string(kind), n[correct], n[unsupported], n[repeated], n[incorrect])
	}
	return table
}
