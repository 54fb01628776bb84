// Package constituency scores phrase-structure parses against a treebank: by
// Parseval, as EVALB computes it, and by the leaf-ancestor measure.
//
//	gold := constituency.LoadGold("gold.mrg")
//	parsers := constituency.LoadSystems("parses/*.trees")
//	res := constituency.Evaluate(gold, parsers)
//	res.Explain("stanford", "4") // both trees, with the wrong brackets marked
//
// Trees are written one a line or indented, in round or square brackets, with or
// without labels and tags. Sentences pair by position and are called "1", "2" and so on.
package constituency

import (
	"fmt"

	"evalnb/evallib/internal/names"
	"evalnb/evallib/internal/task"
	"evalnb/evallib/internal/tree"
)

type trees = tree.Holder

// Gold is a treebank.
type Gold struct{ trees }

// System is a parser's trees for the sentences of a treebank.
type System struct{ trees }

// NewGold makes a treebank from one string per sentence:
//
//	constituency.NewGold("[S [N1 two [N1 tax revision] bills] were passed]")
func NewGold(trees ...string) (*Gold, error) { return asGold(tree.New("", trees)) }

// NewSystem makes a system from one string per sentence; "" is a failed parse.
func NewSystem(name string, trees ...string) (*System, error) {
	name, err := task.SystemName(name)
	if err != nil {
		return nil, err
	}
	return asSystem(tree.New(name, trees))
}

func asGold(b *tree.Bank, err error) (*Gold, error) {
	if err != nil {
		return nil, err
	}
	return &Gold{tree.Hold(b)}, nil
}

func asSystem(b *tree.Bank, err error) (*System, error) {
	if err != nil {
		return nil, err
	}
	return &System{tree.Hold(b)}, nil
}

// String counts the trees and words, and says how the brackets were read.
func (g *Gold) String() string { return "treebank: " + summary(tree.Of(g)) }

// Name is the system's name in results.
func (s *System) Name() string { return tree.Of(s).Name }

// String counts the trees and words, and says how the brackets were read.
func (s *System) String() string { return s.Name() + ": " + summary(tree.Of(s)) }

func summary(b *tree.Bank) string {
	return fmt.Sprintf("%s, %s (%v)", names.Count(len(b.Trees), "sentence"), names.Count(b.WordCount(), "word"), b.Notation)
}

// A Notation says what the first item in a bracket is. The zero Notation is told from the trees.
type Notation int

// The notations.
const (
	Tagged     Notation = iota + 1 // (NP (DT a) (NN man))
	Untagged                       // (NP a man)
	Unlabelled                     // (a man)
)
