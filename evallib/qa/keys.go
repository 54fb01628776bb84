package qa

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"evalnb/evallib/internal/textfile"
)

type question struct {
	kind          Type
	wording       string // if the file has it beside the id
	target, vital int
	keys          []Key
	keysOf        map[string][]int  // by folded answer
	alike         map[string]string // a right answer, by its likenessKey
	citing        map[string][]int  // by supporting document; under "", the keys that any will do for
}

func fold(text string) string { return strings.ToLower(strings.Join(strings.Fields(text), " ")) }

func tidy(text string) string { return textfile.Composed(strings.TrimSpace(text)) }

// tidyAll copies the texts that aren't blank.
func tidyAll(texts []string) []string {
	var kept []string
	for _, text := range texts {
		if text = tidy(text); text != "" {
			kept = append(kept, text)
		}
	}
	return kept
}

var errType = errors.New("is not factoid, list or definition")

func (g *Gold) add(key Key) error {
	key.Question, key.Answers, key.Documents = tidy(key.Question), tidyAll(key.Answers), tidyAll(key.Documents)
	key.Type = Type(fold(string(key.Type)))
	switch {
	case key.Question == "":
		return errors.New("the question has no id")
	case key.Answers == nil:
		return errors.New("the answer is empty; write NIL for a question that has none")
	case !slices.Contains([]Type{"", Factoid, List, Definition}, key.Type):
		return fmt.Errorf("the type %s %w", textfile.Excerpt(string(key.Type)), errType)
	case key.Target < 0:
		return fmt.Errorf("the target %d is below 0", key.Target)
	}
	if g.questions == nil {
		g.questions = map[string]*question{}
	}
	q := g.questions[key.Question]
	if q == nil {
		q = &question{keysOf: map[string][]int{}, citing: map[string][]int{}, alike: map[string]string{}}
		g.ids, g.questions[key.Question] = append(g.ids, key.Question), q
	}
	q.kind, q.target = cmp.Or(q.kind, key.Type), cmp.Or(q.target, key.Target)
	if cmp.Or(key.Type, q.kind) != q.kind || cmp.Or(key.Target, q.target) != q.target {
		return fmt.Errorf("question %s was given another type or target before", key.Question)
	}
	for _, answer := range key.Answers {
		q.index(q.keysOf, fold(answer))
		q.alike[likenessKey(answer)] = answer
	}
	for _, document := range key.Documents {
		q.index(q.citing, document)
	}
	if key.Documents == nil {
		q.index(q.citing, "")
	}
	if q.keys = append(q.keys, key); key.Vital {
		q.vital++
	}
	return nil
}

// index lists under a text the key that is about to be added.
func (q *question) index(in map[string][]int, text string) {
	if keys := in[text]; keys == nil || keys[len(keys)-1] != len(q.keys) {
		in[text] = append(keys, len(q.keys))
	}
}

func (g *Gold) finish() error {
	for _, id := range g.ids {
		q := g.questions[id]
		q.kind = cmp.Or(q.kind, Factoid)
		switch {
		case q.kind == Definition && q.vital == 0:
			return fmt.Errorf("the definition question %s has no vital nugget, so its recall would be 0/0", id)
		case q.kind != Definition && q.vital > 0:
			return fmt.Errorf("question %s has a vital nugget, but its type is %s, not definition", id, q.kind)
		case q.kind != List && q.target > 0:
			return fmt.Errorf("question %s has a target, but its type is %s, not list", id, q.kind)
		case q.target > len(q.keys):
			return fmt.Errorf("question %s asks for %d instances, but the key has %d; give each instance a row", id, q.target, len(q.keys))
		}
		for i, key := range q.keys {
			q.keys[i].Type, q.keys[i].Target = q.kind, q.target
			for _, answer := range key.Answers {
				if q.kind != Factoid && len(q.keysOf[fold(answer)]) > 1 {
					return fmt.Errorf("the %s question %s has %s in two rows, so it would count twice; merge them", q.kind, id, textfile.Excerpt(answer))
				}
			}
		}
	}
	return nil
}

func (s *System) add(a Answer) error {
	a.Question, a.Text, a.Document, a.Nuggets = tidy(a.Question), tidy(a.Text), tidy(a.Document), tidyAll(a.Nuggets)
	switch {
	case a.Question == "":
		return errors.New("the question has no id")
	case math.IsNaN(a.Confidence):
		return errors.New("the confidence is NaN")
	case a.Text == "" && a.Nuggets != nil:
		return errors.New("the answer has nuggets but no text, and nugget precision needs its length")
	}
	if s.answers == nil {
		s.answers = map[string][]Answer{}
	}
	if s.answers[a.Question] == nil {
		s.ids = append(s.ids, a.Question)
	}
	s.answers[a.Question] = append(s.answers[a.Question], a)
	return nil
}

// inRankOrder refuses ranks with gaps or repeats, since an answer's position is what is scored.
func inRankOrder(answers []Answer, ranks []float64) ([]Answer, error) {
	if math.IsInf(slices.Min(ranks), 1) {
		return answers, nil
	}
	first := min(max(slices.Min(ranks), 0), 1)
	ordered := make([]Answer, len(answers))
	for i, rank := range ranks {
		at := rank - first
		if at < 0 || at >= float64(len(ordered)) || at != math.Trunc(at) || ordered[int(at)].Question != "" {
			return nil, errors.New("the ranks must be 1, 2, 3 and so on, with no gap or repeat")
		}
		ordered[int(at)] = answers[i]
	}
	return ordered, nil
}
