package gramrel

import (
	"slices"
	"strings"

	"evalnb/evallib/progress"
)

// A solver looks for relations in one side of a sentence.
type solver struct {
	facts []fact
	index *index // built on first use, for a long sentence
	work  *progress.Task
	steps int
	err   error // once it is set, what solve returns means nothing
}

// interrupted is asked at each relation tried, since one rule can try every combination of them.
func (s *solver) interrupted() bool {
	const stepsPerReport = 256
	if s.steps++; s.err == nil && s.steps%stepsPerReport == 0 {
		s.err = s.work.Add(0)
	}
	return s.err != nil
}

type binding struct{ variable, word string }

func (t term) value(bound []binding) (string, bool) {
	for _, b := range bound {
		if b.variable == t.variable {
			return b.word, true
		}
	}
	return t.word, t.word != ""
}

// solve calls then for each way of meeting the condition, until it returns true.
// Unless first is none, the condition's first relation must be that one.
func (s *solver) solve(c *condition, first int, bound []binding, then func([]binding) bool) bool {
	switch c.kind {
	case isAmong:
		word, _ := c.terms[0].value(bound)
		return slices.ContainsFunc(c.terms[1:], func(t term) bool { other, _ := t.value(bound); return word == other }) && then(bound)
	case isNot:
		return !s.solve(c.parts[0], none, bound, succeed) && then(bound)
	case isAny:
		return slices.ContainsFunc(c.parts, func(p *condition) bool { return s.solve(p, first, bound, then) })
	case isAll:
		return s.solveAll(c.parts, first, bound, then)
	}
	if first != none {
		bound, fits := c.bind(s.facts[first].Relation, bound)
		return fits && then(bound)
	}
	met := false
	s.each(c, bound, func(r Relation) bool {
		after, fits := c.bind(r, bound)
		met = s.interrupted() || fits && then(after)
		return met || fits && len(after) == len(bound) // with no new variable, another would fare the same
	})
	return met
}

func succeed([]binding) bool { return true }

func (s *solver) solveAll(parts []*condition, first int, bound []binding, then func([]binding) bool) bool {
	if len(parts) == 0 {
		return then(bound)
	}
	return s.solve(parts[0], first, bound, func(bound []binding) bool { return s.solveAll(parts[1:], none, bound, then) })
}

// each tries the relations that may fit a condition, until try returns true.
func (s *solver) each(c *condition, bound []binding, try func(Relation) bool) bool {
	if len(s.facts) < worthIndexing {
		return slices.ContainsFunc(s.facts, func(f fact) bool { return try(f.Relation) })
	}
	if s.index == nil {
		s.index = newIndex(distinct(s.facts))
	}
	var demands []demand
	for slot, t := range c.terms {
		if word, known := t.value(bound); known {
			demands = append(demands, demand{slot: slot, word: word, exact: t.variable == "", fits: func(other string) bool { return t.accepts(word, other) }})
		}
	}
	return s.index.groups(c.name, demands, func(group []int) bool {
		return slices.ContainsFunc(group, func(i int) bool { return try(s.index.relations[i]) })
	})
}

func distinct(facts []fact) (relations []Relation) {
	seen := make(map[string]bool, len(facts))
	for _, f := range facts {
		if key := f.Name + "\n" + strings.Join(f.Slots, "\n"); !seen[key] {
			seen[key], relations = true, append(relations, f.Relation)
		}
	}
	return relations
}

// accepts takes a word in a rule literally, and a variable's value as Carroll's scorer would.
func (t term) accepts(value, word string) bool {
	return value == word || t.variable != "" && sameWord(value, word)
}

// bind gives values to the condition's new variables, if the relation fits it.
func (c *condition) bind(r Relation, bound []binding) (after []binding, fits bool) {
	if r.Name != c.name {
		return nil, false
	}
	bound = slices.Clip(bound)
	for i, t := range c.terms {
		if word, known := t.value(bound); !known && t.variable != "" {
			bound = append(bound, binding{t.variable, r.slot(i)})
		} else if known && !t.accepts(word, r.slot(i)) {
			return nil, false
		}
	}
	return bound, true
}

func newSolver(facts []fact, work *progress.Task) *solver { return &solver{facts: facts, work: work} }
