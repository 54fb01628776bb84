package translation

import (
	"io"

	"evalnb/evallib"
	"evalnb/evallib/internal/tabular"
	"evalnb/evallib/internal/task"
	"evalnb/evallib/internal/textfile"
)

// A Loader says how files are laid out. A role takes a heading, a dotted path in JSON, or a column's
// number from 1. What you leave unset is worked out from the file.
//
//	translation.Loader{Item: "doc", Text: "output"}.LoadSystems("out/*.jsonl")
type Loader struct {
	Item   string // the text's id
	Text   string
	Layout evallib.Layout
}

// LoadGold reads a table with the columns id and text, and a row for each whole text.
func LoadGold(path string) (*Gold, error) { return Loader{}.LoadGold(path) }

// ReadGold is [LoadGold] for a reader.
func ReadGold(r io.Reader) (*Gold, error) { return Loader{}.ReadGold(r) }

// LoadSystems reads one system from each file that the patterns match, in the format of [LoadGold].
func LoadSystems(patterns ...string) ([]*System, error) { return Loader{}.LoadSystems(patterns...) }

// ReadSystem reads one system from a reader.
func ReadSystem(name string, r io.Reader) (*System, error) { return Loader{}.ReadSystem(name, r) }

// LoadGold is the package's [LoadGold] with these settings.
func (l Loader) LoadGold(path string) (*Gold, error) { return format.With(l).LoadGold(path) }

// ReadGold is the package's [ReadGold] with these settings.
func (l Loader) ReadGold(r io.Reader) (*Gold, error) { return format.With(l).ReadGold(r) }

// LoadSystems is the package's [LoadSystems] with these settings.
func (l Loader) LoadSystems(patterns ...string) ([]*System, error) {
	return format.With(l).LoadSystems(patterns)
}

// ReadSystem is the package's [ReadSystem] with these settings.
func (l Loader) ReadSystem(name string, r io.Reader) (*System, error) {
	return format.With(l).ReadSystem(name, r)
}

// MIMEBundle shows the file's first rows under their roles.
func (g *Gold) MIMEBundle() (map[string][]byte, error) { return task.Preview(g.String(), g.source) }

// MIMEBundle shows the file's first rows under their roles.
func (s *System) MIMEBundle() (map[string][]byte, error) { return task.Preview(s.String(), s.source) }

var format = task.Format[Gold, System]{
	Gold: func(open task.Opener) (g *Gold, err error) {
		g = &Gold{}
		g.source, err = open(g.parse)
		return g, err
	},
	System: func(name string, open task.Opener) (s *System, err error) {
		s = &System{name: name}
		s.source, err = open(s.parse)
		return s, err
	},
}

var spec = tabular.Spec{Roles: []tabular.Role{
	{Name: "Item", Headings: []string{"id", "document", "doc"}, ID: true},
	{Name: "Text", Headings: []string{"text", "translation"}, Answer: true},
}}

func (c *corpus) parse(f *textfile.File) error {
	t, err := tabular.Read(f, spec)
	if err != nil {
		return err
	}
	item, text := t.Column("Item"), t.Column("Text")
	ids, err := t.IDs("text", "put each whole text in one row", item)
	if err != nil {
		return err
	}
	for i, row := range t.Rows {
		c.add(ids[i], text.Value(row))
	}
	c.hasScores = t.Confidences().Found()
	c.spare = task.SpareColumns(t, item)
	return nil
}
