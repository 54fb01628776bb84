package tree

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode"

	"evalnb/evallib/internal/diag"
	"evalnb/evallib/internal/names"
)

type headSearch struct {
	fromRight bool
	wanted    [][]string // categories in order of preference; those in one group are equal
}

// Heads finds the head child of each phrase.
type Heads map[string][]headSearch

// ForHeadFinding compiles a head table and pairs the systems' trees with the gold's, which come first in banks.
// What there is to warn of is in each bank's Source.
func ForHeadFinding[Gold, System interface {
	Holding
	comparable
}](gold Gold, systems []System, table map[string]string) (heads Heads, banks []*Bank, err error) {
	if gold == *new(Gold) || slices.Contains(systems, *new(System)) {
		return nil, nil, errors.New("the treebank or a system is nil; load it first")
	}
	if heads, err = compileHeads(table); err != nil {
		return nil, nil, err
	}
	goldBank, paired, err := Pair(Of(gold), AllOf(systems), 0)
	if err != nil {
		return nil, nil, err
	}
	banks = []*Bank{goldBank.withWarnings(heads.warnings(goldBank))}
	for _, system := range paired {
		banks = append(banks, system.withWarnings(slices.Concat(SwapWarnings(goldBank, system), LookAlikes(goldBank, system))))
	}
	return heads, banks, nil
}

func (b *Bank) withWarnings(warnings []diag.Diagnostic) *Bank {
	warned := *b
	warned.Source = b.Source.With(warnings...)
	return &warned
}

// compileHeads reads a table such as {"VP": "left VBD VP", "NP": "right NN|NNS; left NP"}.
func compileHeads(table map[string]string) (Heads, error) {
	heads := Heads{}
	for _, label := range slices.Sorted(maps.Keys(table)) {
		for part := range strings.SplitSeq(table[label], ";") {
			fields := strings.Fields(part)
			if len(fields) == 0 || fields[0] != "left" && fields[0] != "right" {
				return nil, fmt.Errorf("the head rule for %s is %q; each part must begin with left or right, as in \"right NN|NNS; left NP\"", label, table[label])
			}
			search := headSearch{fromRight: fields[0] == "right"}
			for _, group := range fields[1:] {
				search.wanted = append(search.wanted, strings.Split(group, "|"))
			}
			heads[label] = append(heads[label], search)
		}
	}
	return heads, nil
}

// Find gives for each node its head child, and the node of its head word. Both are None
// for a node that holds only traces; a word is its own head word.
func (h Heads) Find(nodes []Node) (child, word []int) {
	child, word = make([]int, len(nodes)), make([]int, len(nodes))
	var spoken []int
	for i := len(nodes) - 1; i >= 0; i-- {
		n := &nodes[i]
		child[i], word[i] = None, None
		spoken = spoken[:0]
		for _, c := range n.Children {
			if word[c] != None {
				spoken = append(spoken, c)
			}
		}
		if n.Kind == WordNode && nodes[n.Parent].Label != Trace {
			word[i] = i
		} else if len(spoken) > 0 {
			child[i] = h.choose(nodes, n, spoken, word)
			word[i] = word[child[i]]
		}
	}
	return child, word
}

func (h Heads) choose(nodes []Node, n *Node, children, word []int) int {
	first := func(fromRight bool, fits func(c int) bool) (int, bool) {
		for i := range children {
			if fromRight {
				i = len(children) - 1 - i
			}
			if fits(children[i]) {
				return children[i], true
			}
		}
		return children[0], false
	}
	searches, listed := h[n.Category()]
	if !listed {
		searches = h["*"]
	}
	for _, search := range searches {
		for _, group := range search.wanted {
			if c, ok := first(search.fromRight, func(c int) bool { return slices.Contains(group, nodes[c].Category()) }); ok {
				return c
			}
		}
	}
	isContent := func(c int) bool { return !IsPunctuation(nodes[word[c]].Label) }
	if len(searches) == 0 {
		if c, ok := first(false, func(c int) bool { return nodes[c].Kind != PhraseNode && isContent(c) }); ok {
			return c
		}
	}
	c, _ := first(len(searches) > 0 && searches[len(searches)-1].fromRight, isContent)
	return c
}

// IsPunctuation reports whether a word is made of punctuation marks, or of the backticks that open a quotation.
func IsPunctuation(word string) bool {
	return !strings.ContainsFunc(word, func(r rune) bool { return r != '`' && !unicode.IsPunct(r) })
}

// warnings names the categories in a bank that cover several words somewhere but have no rule.
func (h Heads) warnings(b *Bank) []diag.Diagnostic {
	if _, hasDefault := h["*"]; hasDefault {
		return nil
	}
	branches := make([]bool, len(b.Labels))
	for _, t := range b.Trees {
		for _, p := range t.Phrases {
			branches[p.Label] = branches[p.Label] || p.End-p.Start > 1
		}
	}
	unruled := map[string]bool{}
	for i, label := range b.Labels {
		if _, listed := h[Category(label)]; branches[i] && !listed && !IsWrapper(label) {
			unruled[Category(label)] = true
		}
	}
	if len(unruled) == 0 {
		return nil
	}
	return diag.Warnings(diag.Setting, "the head table has no rule for "+names.List(slices.Sorted(maps.Keys(unruled)), 8)+", so the first word in such a phrase is taken for its head")
}
