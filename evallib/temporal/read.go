package temporal

import (
	"io"
	"strings"

	"evalnb/evallib"
	"evalnb/evallib/internal/tabular"
	"evalnb/evallib/internal/task"
	"evalnb/evallib/internal/textfile"
)

// A Loader says how files are laid out. A role takes a heading, a dotted path in JSON, or a column's
// number from 1. What you leave unset is worked out from the file.
//
//	temporal.Loader{First: "e1", Relation: "label", Second: "e2"}.LoadSystems("out/*.jsonl")
type Loader struct {
	Document                string // "none" makes all rows one document
	First, Relation, Second string
	Layout                  evallib.Layout
}

// LoadGold reads a table with a row for each statement. Without a document column it is one document.
//
//	document,first,relation,second
//	d1,arrive,before,eat
//	d1,eat,meets|overlaps,leave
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
	{Name: "Document", Headings: []string{"document", "doc", "docid"}, Optional: true},
	{Name: "First", Headings: []string{"first", "source", "from"}},
	{Name: "Relation", Headings: []string{"relation", "relations"}, Answer: true},
	{Name: "Second", Headings: []string{"second", "target", "to"}},
}}

func (c *corpus) parse(f *textfile.File) error {
	t, err := tabular.Read(f, spec)
	if err != nil {
		return err
	}
	document, relation := t.Column("Document"), t.Column("Relation")
	for _, row := range t.Rows {
		id := "1"
		if document.Found() {
			id = document.Text(row)
		}
		if id == "" {
			return f.Errorf(row.Line, "the row names no document")
		}
		first, second := t.Column("First").Text(row), t.Column("Second").Text(row)
		alternatives, _ := relation.List(row)
		if err := c.document(id).add(first, strings.Join(alternatives, "|"), second); err != nil {
			return f.Errorf(row.Line, "%w", err)
		}
		c.rows = append(c.rows, statement{id, pair{min(first, second), max(first, second)}})
	}
	c.hasScores = t.Confidences().Found()
	if document.Found() {
		c.spare = task.SpareColumns(t, document)
	} else if !c.hasScores || len(t.Spare()) > 1 {
		task.DoubtUnnamed(t, "Document", "all rows are one document")
	}
	return nil
}
