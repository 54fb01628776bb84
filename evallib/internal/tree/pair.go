package tree

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"evalnb/evallib/internal/names"
)

// Pair gives the banks in notations that agree, and each system with one tree for each of the gold's.
// A notation other than 0 is imposed on all of them.
func Pair(gold *Bank, systems []*Bank, notation Notation) (*Bank, []*Bank, error) {
	if len(gold.Trees) == 0 {
		return nil, nil, errors.New("the gold standard has no trees; load it first")
	}
	var err error
	if notation != 0 {
		if gold, err = gold.As(notation); err != nil {
			return nil, nil, err
		}
	} else {
		for _, system := range systems {
			gold = gold.inTheLightOf(system)
		}
	}
	paired := make([]*Bank, len(systems))
	for i, system := range systems {
		if notation == 0 {
			system = system.inTheLightOf(gold)
		} else if system, err = system.As(notation); err != nil {
			return nil, nil, err
		}
		if paired[i], err = system.alignedWith(gold); err != nil {
			return nil, nil, err
		}
	}
	return gold, paired, nil
}

// inTheLightOf corrects a guess that a few short trees left open: [S [N1 Ann] [V1 left]]
// has no tags if the other side has phrases called N1, and [I [saw [a man]]] no labels
// if that gives the other side's words.
func (b *Bank) inTheLightOf(other *Bank) *Bank {
	if b.Notation == other.Notation {
		return b
	}
	reread, err := b.As(other.Notation)
	if err != nil {
		return b
	}
	if !b.beginsLike(other) && reread.beginsLike(other) || b.Notation == Tagged && other.Notation == Untagged && b.tagsArePhrasesIn(other) {
		return reread
	}
	return b
}

func (b *Bank) beginsLike(other *Bank) bool {
	for i := range min(len(b.Trees), len(other.Trees)) {
		s, t := &b.Trees[i], &other.Trees[i]
		if len(s.Words) > 0 && len(t.Words) > 0 {
			return len(s.Words) == len(t.Words) && s.Text(0) == t.Text(0)
		}
	}
	return false
}

func (b *Bank) tagsArePhrasesIn(other *Bank) bool {
	isPhrase := map[string]bool{}
	for _, label := range other.Labels {
		isPhrase[label] = true
	}
	phrases := 0
	for _, t := range b.Trees {
		for _, w := range t.Words {
			if isPhrase[b.Labels[w.Tag]] {
				phrases++
			}
		}
	}
	return 2*phrases >= b.WordCount()
}

func (b *Bank) alignedWith(gold *Bank) (*Bank, error) {
	if len(b.Trees) == len(gold.Trees) {
		return b, nil
	} else if filled, ok := b.withBlanksAsFailures(gold); ok {
		return filled, nil
	}
	return nil, fmt.Errorf("%s has %s and the gold standard %d%s", cmp.Or(b.Source.Path, b.Name), names.Count(len(b.Trees), "tree"), len(gold.Trees), b.whyTheyPart(gold))
}

// withBlanksAsFailures takes blank lines for failed parses, as EVALB does, if they make up the other's number of trees.
func (b *Bank) withBlanksAsFailures(other *Bank) (*Bank, bool) {
	if len(b.Trees) > len(other.Trees) || b.indented {
		return nil, false
	}
	filled := *b
	filled.Trees = slices.Clone(b.Trees)
	for _, line := range b.blanks {
		if _, blankInOther := slices.BinarySearch(other.blanks, line); !blankInOther || other.indented {
			filled.Trees = append(filled.Trees, Tree{Line: line})
		}
	}
	slices.SortStableFunc(filled.Trees, func(s, t Tree) int { return cmp.Compare(s.Line, t.Line) })
	for n := len(filled.Trees); n > len(other.Trees) && len(filled.Trees[n-1].Words) == 0; n-- {
		filled.Trees = filled.Trees[:n-1]
	}
	return &filled, len(filled.Trees) == len(other.Trees)
}

func (b *Bank) whyTheyPart(gold *Bank) string {
	const advice = "; write (()) for a sentence that has no parse"
	i := b.firstDifference(gold)
	switch filled, ok := gold.withBlanksAsFailures(b); {
	case i < 0 && len(b.Trees) < len(gold.Trees):
		return ", so it may be cut off" + advice
	case i < 0:
		return ", so the gold standard may be cut off"
	case ok && b.firstDifference(filled) < 0:
		return ", which has blank lines in place of the others, as a parser's output does: are gold and system swapped?"
	}
	return fmt.Sprintf(", and their words first differ in tree %d, on line %d%s", i+1, b.Trees[i].Line, advice)
}

// firstDifference is the first tree in which both have words, but not the same, or -1.
func (b *Bank) firstDifference(other *Bank) int {
	for i := range min(len(b.Trees), len(other.Trees)) {
		if len(b.Trees[i].Words) > 0 && len(other.Trees[i].Words) > 0 && !slices.Equal(b.Spoken(i), other.Spoken(i)) {
			return i
		}
	}
	return -1
}

// Spoken gives the words of tree i without traces.
func (b *Bank) Spoken(i int) []string {
	t := &b.Trees[i]
	words := make([]string, 0, len(t.Words))
	for j, w := range t.Words {
		if b.Labels[w.Tag] != Trace {
			words = append(words, t.Text(j))
		}
	}
	return words
}
