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
	"io"
	"strconv"

	"evalnb/evallib/internal/names"
	"evalnb/evallib/internal/records"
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
	traits
}

// String gives the number of texts.
func (g *Gold) String() string { return "gold standard: " + names.Count(len(g.ids), "text") }

// String gives the name and the number of texts.
func (s *System) String() string { return "system " + s.name + ": " + names.Count(len(s.ids), "text") }

// LoadGold reads a table with the columns id and text, and a row for each whole text.
func LoadGold(path string) (*Gold, error) { return format.LoadGold(path) }

// ReadGold is [LoadGold] for a reader.
func ReadGold(r io.Reader) (*Gold, error) { return format.ReadGold(r) }

// LoadSystems reads one system from each file that the patterns match, in the format of [LoadGold].
func LoadSystems(patterns ...string) ([]*System, error) { return format.LoadSystems(patterns) }

// ReadSystem reads one system from a reader.
func ReadSystem(name string, r io.Reader) (*System, error) { return format.ReadSystem(name, r) }

var format = task.Format[Gold, System]{
	Gold: func(open task.Opener) (g *Gold, err error) {
		g = &Gold{}
		g.source, err = open(task.By(textfile.Annotators, g.parse))
		return g, err
	},
	System: func(name string, open task.Opener) (s *System, err error) {
		s = &System{name: name}
		s.source, err = open(task.By(textfile.System, s.parse))
		return s, err
	},
}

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

func (c *corpus) parse(f *textfile.File, author textfile.Author) error {
	rows, err := records.Read(f, author, records.Required("id", "document", "doc"), records.Answer("text", "translation"),
		records.Optional("confidence", "score", "probability"))
	if err != nil {
		return err
	}
	lines := map[string]int{}
	for _, row := range rows {
		id := row.Text("id")
		if id == "" {
			return f.Errorf(row.Line(), "the text has no id")
		}
		if first, seen := lines[id]; seen {
			return f.Errorf(row.Line(), "text %s appears twice (first on line %d); put each whole text in one row", textfile.Excerpt(id), first)
		}
		lines[id], c.hasScores = row.Line(), row.Has("confidence")
		c.add(id, row.Text("text"))
	}
	return nil
}
