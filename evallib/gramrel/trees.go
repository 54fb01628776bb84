package gramrel

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"evalnb/evallib/constituency"
	"evalnb/evallib/internal/diag"
	"evalnb/evallib/internal/names"
	"evalnb/evallib/internal/task"
	"evalnb/evallib/internal/tree"
	"evalnb/evallib/progress"
)

// FromTrees extracts relations from a treebank, and from any systems' trees, by patterns in the manner of tgrep:
//
//	gold, parsers := gramrel.FromTrees(treebank, parses, nil,
//		"dobj(V, N): VP < (/^VB/=V $. @NP=N)",
//		"ncsubj(V, N, _): @S < @NP=N <+(VP) (VP=V !< VP)")
//
// Before the colon is the relation. A slot with a capital is the head word of the node captured by =Name, or, for
// a trace, of its antecedent. A nil table is [constituency.PennHeads].
//
// A node is a label or word, NP|PP, @NP (with any function tags), /regexp/, __ (any), !NP (any other), or =Name
// (an earlier capture). Every link after a node applies to that node; brackets start a new one.
//
//	A < B    B is a child of A        A > B    B is the parent
//	A << B   a descendant             A >> B   an ancestor
//	A <, B   the first child          A <- B   the last (<: only, <# head; also with >)
//	A <<, B  a leftmost descendant    A <<- B  a rightmost (also with >>)
//	A <+(C) B  a descendant through Cs only (also >+)
//	A $ B    a sister                 A $. B   the next ($.. a later, $, the previous, $,, an earlier)
//	A . B    B comes right after A    A .. B   anywhere after (, and ,, before)
//	A !< B   no such link             A [< B | < C]  either
func FromTrees(gold *constituency.Gold, systems []*constituency.System, heads constituency.HeadTable, patterns ...string) (*Gold, []*System, error) {
	if len(patterns) == 0 {
		return nil, nil, errors.New("there is no pattern; write one as in dobj(V, N): VP < /^VB/=V < NP=N")
	}
	extractions := make([]extraction, len(patterns))
	for i, pattern := range patterns {
		var err error
		if extractions[i], err = parseExtraction(pattern); err != nil {
			return nil, nil, err
		}
	}
	if heads == nil {
		heads = constituency.PennHeads()
	}
	finder, banks, err := tree.ForHeadFinding(gold, systems, heads)
	if err != nil {
		return nil, nil, err
	}
	extracted := make([]*System, len(banks))
	if err := task.Parallel("searching trees", len(banks), func(i int) error {
		s := &System{newCorpus(cmp.Or(banks[i].Name, "gold"))}
		s.patterns, extracted[i] = slices.Clone(patterns), s
		s.setSource(banks[i].Source)
		return s.extract(banks[i], banks[0], extractions, finder)
	}); err != nil {
		return nil, nil, err
	}
	return &Gold{extracted[0].corpus}, extracted[1:], nil
}

func (c *corpus) extract(bank, gold *tree.Bank, extractions []extraction, heads tree.Heads) error {
	work := progress.Start("searching "+c.role, int64(len(bank.Trees)))
	defer work.Finish()
	used := make([]bool, len(extractions))
	var unparsed, reworded []string
	for i, id := range bank.IDs() {
		if c.add(id); len(bank.Trees[i].Words) == 0 {
			unparsed = append(unparsed, id)
		} else if bank != gold && len(gold.Trees[i].Words) > 0 && !slices.Equal(bank.Spoken(i), gold.Spoken(i)) {
			reworded = append(reworded, id)
		}
		s, seen := newSearch(bank.Nodes(i), heads, work), map[string]bool{}
		for j, e := range extractions {
			for at := 1; at < len(s.nodes) && s.err == nil; at++ {
				s.matchNode(e.top, at, func() bool {
					r, identity, ok := s.relation(e)
					if used[j] = true; ok && !seen[identity] {
						seen[identity] = true
						c.add(id, fact{r, bank.Trees[i].Line})
					}
					return false
				})
			}
		}
		if err := cmp.Or(s.err, work.Add(1)); err != nil {
			return err
		}
	}
	if len(unparsed) > 0 {
		c.warn(diag.Warnf(diag.MissingItems, "has no parse of %s (%s), and so no relations there",
			names.Count(len(unparsed), "sentence"), names.List(unparsed, 5)).On(unparsed))
	}
	if len(reworded) > 0 {
		c.warn(diag.Warnf(diag.OddContent, "has other words than the gold in %s (%s), and relations with those words can't match",
			names.Count(len(reworded), "sentence"), names.List(reworded, 5)).On(reworded))
	}
	for j, pattern := range c.patterns {
		if !used[j] {
			c.warn(diag.Warnf(diag.Setting, "has no match for the pattern %q", pattern))
		}
	}
	return nil
}

// relation fills the slots from the captures. Its identity is the same for all matches that join the same words of the sentence.
func (s *search) relation(e extraction) (r Relation, identity string, ok bool) {
	r, identity = Relation{Name: e.name}, e.name
	for _, slot := range e.slots {
		word, at := slot.word, tree.None
		if slot.variable != "" {
			if at = s.wordOf(s.capturedAs(slot.variable)); at == tree.None {
				return r, "", false
			}
			word = s.nodes[at].Label
		}
		r.Slots, identity = append(r.Slots, word), fmt.Sprint(identity, " ", word, " ", at)
	}
	return r, identity, true
}
