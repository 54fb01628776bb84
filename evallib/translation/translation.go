// Package translation scores machine translation for use in information extraction, after
// Babych, Hartley and Atwell (2003): does it make the same words stand out in each text as a human translation does?
//
//	gold := translation.LoadGold("human.tsv")
//	systems := translation.LoadSystems("mt/*.tsv")
//	translation.Evaluate(gold, systems)
//
// The formulas, given at [Evaluate], are not confirmed against the paper, and there is no reference scorer.
package translation

import (
	"cmp"
	"errors"
	"strconv"

	"evalnb/evallib/internal/names"
	"evalnb/evallib/internal/task"
	"evalnb/evallib/internal/textfile"
)

// Gold is a human translation of some texts.
type Gold struct{ corpus }

// A System is a machine translation of the same texts.
type System struct {
	name string
	corpus
}

type corpus struct {
	source     textfile.Source
	ids, texts []string
	hasScores  bool
	spare      []task.Attribute
	traits
}

// String gives the number of texts.
func (g *Gold) String() string { return "gold standard: " + names.Count(len(g.ids), "text") }

// String gives the name and the number of texts.
func (s *System) String() string { return "system " + s.name + ": " + names.Count(len(s.ids), "text") }

// Name is the system's name in results.
func (s *System) Name() string { return s.name }

// NewGold makes a gold standard from texts, whose ids are "1", "2" and so on.
func NewGold(texts ...string) (*Gold, error) {
	g := &Gold{}
	if err := g.number(texts); err != nil {
		return nil, err
	}
	return g, nil
}

// NewSystem makes a system from its translations, in the gold's order.
func NewSystem(name string, texts ...string) (*System, error) {
	name, err := task.SystemName(name)
	s := &System{name: name}
	if err := cmp.Or(err, s.number(texts)); err != nil {
		return nil, err
	}
	return s, nil
}

func (c *corpus) add(id, text string) {
	c.ids, c.texts = append(c.ids, id), append(c.texts, text)
	c.observe(text)
}

func (c *corpus) number(texts []string) error {
	if len(texts) == 0 {
		return errors.New("there is no text")
	}
	for i, text := range texts {
		c.add(strconv.Itoa(i+1), textfile.Composed(text))
	}
	return nil
}
