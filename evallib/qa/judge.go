package qa

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"evalnb/evallib"
	"evalnb/evallib/internal/numeric"
	"evalnb/evallib/internal/textfile"
)

type verdict string

const (
	correct     verdict = "correct"
	unsupported verdict = "unsupported"
	repeated    verdict = "repeated"
	incorrect   verdict = "incorrect"
)

// charactersPerNugget is how much text each nugget found may take before precision falls.
const charactersPerNugget = 100

// A judgement is of all that a system answered to one question.
type judgement struct {
	verdicts []verdict
	found    []bool // for each key
	scores   []score
}

type score struct {
	measure string
	value   float64
}

func (s Scorer) judge(q *question, answers []Answer) (judgement, error) {
	j := judgement{found: make([]bool, len(q.keys))}
	if q.kind == Definition {
		err := j.scoreDefinition(q, answers, s.Beta)
		return j, err
	}
	for _, answer := range answers {
		j.verdicts = append(j.verdicts, j.verdictOn(q, s.matches(q, answer.Text), answer.Document))
	}
	if q.kind == List {
		j.scoreList(q)
	} else {
		j.scoreFactoid(s.Depth)
	}
	return j, nil
}

// verdictOn books an answer under the first key that it matches and that its document supports.
// In a list, that is the first one not yet found.
func (j *judgement) verdictOn(q *question, matches []int, document string) verdict {
	if len(matches) == 0 {
		return incorrect
	}
	v := unsupported
	for _, supported := range [][]int{q.citing[document], q.citing[""]} {
		shorter, longer := matches, supported
		if len(longer) < len(shorter) {
			shorter, longer = longer, shorter
		}
		for _, at := range shorter {
			if _, both := slices.BinarySearch(longer, at); !both {
				continue
			}
			if v = repeated; !j.found[at] || q.kind != List {
				j.found[at] = true
				return correct
			}
		}
	}
	return v
}

// matches gives the keys that a text agrees with.
func (s Scorer) matches(q *question, text string) (keys []int) {
	if s.Match == nil || text == "" {
		return q.keysOf[fold(text)]
	}
	for at, key := range q.keys {
		if slices.ContainsFunc(key.Answers, func(right string) bool { return s.Match(right, text) }) {
			keys = append(keys, at)
		}
	}
	return keys
}

func (j *judgement) scoreFactoid(depth int) {
	upTo := func(depth int, accepted ...verdict) float64 {
		at := slices.IndexFunc(j.verdicts, func(v verdict) bool { return slices.Contains(accepted, v) })
		if at < 0 || at >= depth {
			return 0
		}
		return 1 / float64(at+1)
	}
	j.scores = []score{{"mrr", upTo(depth, correct)}, {"lenient_mrr", upTo(depth, correct, unsupported)},
		{"accuracy", upTo(1, correct)}, {"lenient_accuracy", upTo(1, correct, unsupported)}}
}

func (j *judgement) scoreList(q *question) {
	target := cmp.Or(q.target, len(q.keys))
	var distinct, withinTarget float64
	for i, v := range j.verdicts {
		if v != correct {
			continue
		}
		if distinct++; i < target {
			withinTarget++
		}
	}
	precision, recall := distinct/float64(max(len(j.verdicts), 1)), distinct/float64(len(q.keys))
	j.scores = []score{{"list_accuracy", withinTarget / float64(target)},
		{"instance_precision", precision}, {"instance_recall", recall}, {"instance_f1", numeric.F(precision, recall, 1)}}
}

func (j *judgement) scoreDefinition(q *question, answers []Answer, beta float64) error {
	var length, allowance, vital float64
	for _, answer := range answers {
		length += float64(utf8.RuneCountInString(strings.Join(strings.Fields(answer.Text), "")))
		for _, nugget := range answer.Nuggets {
			keys := q.keysOf[fold(nugget)]
			if keys == nil {
				return fmt.Errorf("the key has no nugget %s; name a nugget as the key's answer column does", textfile.Excerpt(nugget))
			}
			if at := keys[0]; !j.found[at] {
				j.found[at], allowance = true, allowance+charactersPerNugget
				if q.keys[at].Vital {
					vital++
				}
			}
		}
	}
	precision, recall := min(1, allowance/max(length, 1)), vital/float64(q.vital)
	j.scores = []score{{"nugget_precision", precision}, {"nugget_recall", recall}, {"nugget_f", numeric.F(precision, recall, beta)}}
	return nil
}

func (t *trial) explain(system string, item int) evallib.View {
	r := t.responses[item]
	j, q, answers := r.judgement, r.question, r.answers
	table := evallib.NewTable(fmt.Sprintf("%s, question %s (%s)", system, r.id, q.kind), "rank", "answer",
		"document", "judged")
	tones := map[verdict]evallib.Tone{correct: evallib.Good, unsupported: evallib.Partial, repeated: evallib.Partial, incorrect: evallib.Bad}
	for i, answer := range answers {
		judged := evallib.Cell{Text: cmp.Or(strings.Join(answer.Nuggets, " | "), "no nugget")}
		if q.kind != Definition {
			judged = evallib.Cell{Text: string(j.verdicts[i]), Tone: tones[j.verdicts[i]]}
		}
		table.Add(i+1, answer.Text, answer.Document, judged)
	}
	answered := q.kind == Factoid && slices.Contains(j.verdicts, correct)
	for at, key := range q.keys {
		if j.found[at] || answered {
			continue
		}
		judged := evallib.Cell{Text: "missed", Tone: evallib.Bad}
		if q.kind == Definition && !key.Vital {
			judged = evallib.Cell{Text: "missed, not vital"}
		}
		table.Add("key", strings.Join(key.Answers, " | "), strings.Join(key.Documents, " | "), judged)
	}
	if q.wording != "" {
		table.Note(q.wording)
	}
	return table
}
