package coref

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"evalnb/evallib"
	"evalnb/evallib/internal/diag"
	"evalnb/evallib/internal/names"
	"evalnb/evallib/internal/task"
	"evalnb/evallib/internal/textfile"
	"evalnb/evallib/internal/view"
)

// An Anaphor is an expression that may point back, such as a pronoun, with what is true of it.
type Anaphor struct {
	ID string
	// Antecedents are the right answers. An expression that only looks like an anaphor,
	// as the "it" of "it rains" does, has none.
	Antecedents []string
	// Candidates counts the possible antecedents, and Agreeing those of them that agree with the
	// anaphor in gender and number. Only the non-trivial and critical success rates need them.
	Candidates, Agreeing int
}

// A Resolver is one system's answers: the antecedent that it chose, by the anaphor's ID.
// An anaphor without an answer was not attempted.
type Resolver struct {
	Name    string
	Answers map[string]string
}

// AnaphoraMeasures lists the measures that [EvaluateAnaphora] knows.
func AnaphoraMeasures() *evallib.Table { return anaphoraCatalog().Table("anaphora resolution") }

func init() { task.Document("coref", "AnaphoraMeasures", anaphoraCatalog) }

func anaphoraCatalog() task.Catalog {
	precision, recall := evallib.Ratio("correct", "attempted"), evallib.Ratio("correct", "anaphors")
	falseAnaphors := evallib.Measure{Name: "false_anaphors", Unit: "expressions", Pooling: evallib.Sum("false_anaphors"), LowerIsBetter: true}
	return task.Catalog{
		task.Proportion("precision", "correct / attempted, where an answer for a false anaphor is a wrong attempt", precision, "P"),
		task.Proportion("recall", "correct / all anaphors", recall, "R"),
		task.Proportion("f1", "the harmonic mean of precision and recall", evallib.F(precision, recall, 1), "F"),
		task.Proportion("anaphor_precision", "correct / true anaphors attempted", evallib.Ratio("correct", "anaphors_attempted")),
		task.Proportion("success_rate", "correct / all anaphors, Mitkov's name for recall", recall),
		task.Proportion("nontrivial_success_rate", "success on the anaphors with several candidates", evallib.Ratio("nontrivial_correct", "nontrivial"), "non_trivial_success_rate"),
		task.Proportion("critical_success_rate", "success on the anaphors with several candidates that agree", evallib.Ratio("critical_correct", "critical")),
		{Measure: falseAnaphors, Meaning: "the expressions that got an antecedent though they are not anaphors"},
	}.Usually("precision", "recall", "success_rate", "false_anaphors")
}

// EvaluateAnaphora scores resolvers anaphor by anaphor, with Mitkov's measures. A resolver that tries
// 8 of 10 anaphors and gets 6 right has precision 6/8, and recall and success_rate 6/10.
// With no measures it gives these, false_anaphors and, if Candidates are given, the non-trivial and
// critical success rates.
//
//	gold := []coref.Anaphor{{ID: "she", Antecedents: []string{"Mary"}}, {ID: "it"}}
//	nearest := coref.Resolver{Name: "nearest", Answers: map[string]string{"she": "Mary", "it": "Oslo"}}
//	coref.EvaluateAnaphora(gold, []coref.Resolver{nearest})
func EvaluateAnaphora(gold []Anaphor, resolvers []Resolver, measures ...string) (*evallib.Results, error) {
	gold, counted, err := checkedAnaphors(gold)
	if err != nil {
		return nil, err
	}
	known := anaphoraCatalog()
	if counted {
		known = known.Usually("nontrivial_success_rate", "critical_success_rate")
	}
	var ids []string
	for _, a := range gold {
		ids = append(ids, a.ID)
	}
	if id, twice := names.Duplicate(ids); twice {
		return nil, fmt.Errorf("two anaphors have the ID %q; tell them apart, as in it1 and it2", id)
	}
	systems := make([]*Resolver, len(resolvers))
	for i, r := range resolvers {
		if r.Name, err = task.SystemName(r.Name); err != nil {
			return nil, fmt.Errorf("resolver %d: %w", i+1, err)
		}
		systems[i] = &r
	}
	plan := task.Plan[Resolver, []judgement]{
		Task: "anaphora", ItemName: "expression", Items: ids,
		Attributes: []task.Attribute{{Name: "kind", Value: func(item int) string { return gold[item].kind() }}},
		Identify:   func(r *Resolver) (string, textfile.Source) { return r.Name, textfile.Source{} },
		Pair:       func(r *Resolver, _ *task.Report) ([]judgement, error) { return judge(gold, ids, *r) },
		Menu:       func([][]judgement) task.Menu { return known },
		Count:      countJudgements,
		Explain:    func(judged []judgement, _ string, item int) evallib.View { return judged[item].explain() },
		Breakdown:  anaphoraBreakdown,
	}
	return task.Evaluate(&gold, systems, measures, func(*task.Report) (task.Plan[Resolver, []judgement], error) {
		return plan, nil
	})
}

// checkedAnaphors copies the gold, and reports whether it counts candidates.
func checkedAnaphors(gold []Anaphor) (copied []Anaphor, counted bool, err error) {
	if len(gold) == 0 {
		return nil, false, errors.New("there is no anaphor in the gold")
	}
	counted = slices.ContainsFunc(gold, func(a Anaphor) bool { return a.Candidates > 0 })
	for i, a := range gold {
		switch {
		case a.ID == "":
			return nil, false, fmt.Errorf("anaphor %d has no ID", i+1)
		case a.Agreeing < 0 || a.Agreeing > a.Candidates:
			return nil, false, fmt.Errorf("anaphor %s has %d agreeing candidates of %d", a.ID, a.Agreeing, a.Candidates)
		case counted && len(a.Antecedents) > 0 && a.Candidates == 0:
			return nil, false, fmt.Errorf("anaphor %s has no count of Candidates, though others have; give it for all or for none", a.ID)
		case slices.Contains(a.Antecedents, ""):
			return nil, false, fmt.Errorf("anaphor %s has an empty antecedent; a false anaphor has none at all", a.ID)
		}
		a.ID, a.Antecedents = textfile.Composed(a.ID), slices.Clone(a.Antecedents)
		for j, antecedent := range a.Antecedents {
			a.Antecedents[j] = textfile.Composed(antecedent)
		}
		copied = append(copied, a)
	}
	return copied, counted, nil
}

type judgement struct {
	Anaphor
	answer string
}

func judge(gold []Anaphor, ids []string, r Resolver) ([]judgement, error) {
	answers := map[string]string{}
	for id, answer := range r.Answers {
		answers[textfile.Composed(id)] = textfile.Composed(answer)
	}
	judged := make([]judgement, len(gold))
	for i, a := range gold {
		judged[i] = judgement{a, answers[a.ID]}
		delete(answers, a.ID)
	}
	if len(answers) > 0 {
		unknown := names.Unknown("anaphor", slices.Min(slices.Collect(maps.Keys(answers))), ids)
		return nil, fmt.Errorf("%s: %w (list a false anaphor in the gold, without antecedents)", r.Name, unknown)
	}
	return judged, nil
}

func (a Anaphor) isAnaphor() bool { return len(a.Antecedents) > 0 }

func (j judgement) isCorrect() bool { return slices.Contains(j.Antecedents, j.answer) }

func (j judgement) nearMiss() string {
	if j.answer == "" || j.isCorrect() {
		return ""
	}
	return names.Likeness("antecedent", j.Antecedents, []string{j.answer})
}

func countJudgements(judged []judgement, _ []evallib.Measure, report *task.Report) (evallib.SystemCounts, error) {
	if at := slices.IndexFunc(judged, func(j judgement) bool { return j.nearMiss() != "" }); at >= 0 {
		report.Warnf(diag.LookAlike, "is counted wrong for %s, though %s", judged[at].ID, judged[at].nearMiss())
	}
	counts := evallib.Counts{}
	for row, j := range judged {
		count := func(name string, is bool) {
			if row == 0 {
				counts[name] = make([]float64, len(judged))
			}
			if is {
				counts[name][row] = 1
			}
		}
		attempted, correct := j.answer != "", j.isCorrect()
		nontrivial, critical := j.isAnaphor() && j.Candidates > 1, j.isAnaphor() && j.Agreeing > 1
		count("anaphors", j.isAnaphor())
		count("attempted", attempted)
		count("correct", correct)
		count("anaphors_attempted", attempted && j.isAnaphor())
		count("false_anaphors", attempted && !j.isAnaphor())
		count("nontrivial", nontrivial)
		count("nontrivial_correct", nontrivial && correct)
		count("critical", critical)
		count("critical_correct", critical && correct)
	}
	return evallib.SystemCounts{Counts: counts}, nil
}

func (a Anaphor) kind() string {
	switch {
	case !a.isAnaphor():
		return "not an anaphor"
	case a.Agreeing > 1:
		return "critical"
	case a.Candidates > 1:
		return "non-trivial, settled by agreement"
	case a.Candidates == 1:
		return "trivial"
	}
	return "anaphor"
}

func (j judgement) explain() evallib.View {
	verdict := evallib.Cell{Text: "wrong", Tone: evallib.Bad}
	switch {
	case j.isCorrect():
		verdict = evallib.Cell{Text: "correct", Tone: evallib.Good}
	case j.answer == "" && j.isAnaphor():
		verdict = evallib.Cell{Text: "not attempted", Tone: evallib.Partial}
	case j.answer == "":
		verdict = evallib.Cell{Text: "rightly left alone", Tone: evallib.Good}
	}
	table := evallib.NewTable("", "expression", "kind", "antecedents", "answer", "verdict")
	table.Add(j.ID, j.kind(), strings.Join(j.Antecedents, ", "), j.answer, verdict)
	page := &view.Page{}
	page.Add(table)
	return page
}

func anaphoraBreakdown(judged []judgement, system string, items []int) *evallib.Table {
	type row struct{ all, attempted, correct int }
	rows := map[string]row{}
	for _, j := range task.Pick(judged, items) {
		r := rows[j.kind()]
		if r.all++; j.answer != "" {
			r.attempted++
		}
		if j.isCorrect() {
			r.correct++
		}
		rows[j.kind()] = r
	}
	table := evallib.NewTable(system+" by kind of expression", "kind", "expressions", "attempted", "correct")
	for _, kind := range slices.Sorted(maps.Keys(rows)) {
		table.Add(kind, rows[kind].all, rows[kind].attempted, rows[kind].correct)
	}
	return table
}
