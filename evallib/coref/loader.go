package coref

import (
	"bytes"
	"io"

	"evalnb/evallib"
	"evalnb/evallib/internal/tabular"
	"evalnb/evallib/internal/task"
	"evalnb/evallib/internal/textfile"
)

// A Loader says how files are laid out. In CoNLL-2012's columns, name one by its number from 1;
// in JSON Lines, by its key or a dotted path.
//
//	coref.Loader{Chains: "5"}.LoadGold("key.conll")
//	coref.Loader{Item: "name", Chains: "output.clusters"}.LoadSystems("out/*.jsonl")
type Loader struct {
	// Item holds a document's id. CoNLL's files have it in a comment instead.
	Item string

	// Token holds a word, or a document's list of words or sentences.
	Token string

	// Chains holds brackets such as (3), or a document's chains as lists of [first, last] tokens from 0.
	Chains string

	Layout evallib.Layout
}

// LoadGold is the package's [LoadGold] for a file with this layout.
func (l Loader) LoadGold(path string) (*Gold, error) { return format.With(l).LoadGold(path) }

// ReadGold is the package's [ReadGold] with this layout.
func (l Loader) ReadGold(r io.Reader) (*Gold, error) { return format.With(l).ReadGold(r) }

// LoadSystems is the package's [LoadSystems] for files with this layout.
func (l Loader) LoadSystems(patterns ...string) ([]*System, error) {
	return format.With(l).LoadSystems(patterns)
}

// ReadSystem is the package's [ReadSystem] with this layout.
func (l Loader) ReadSystem(name string, r io.Reader) (*System, error) {
	return format.With(l).ReadSystem(name, r)
}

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

// parse tells the notations apart: CoNLL-2012, CorefUD, or a table with a document in each row.
func (c *corpus) parse(f *textfile.File) error {
	c.origin = f.Name
	start, kind := f.Peek().Data, tabular.FormatOf(f)
	isText := kind == textfile.Text
	switch {
	case isText && bytes.Contains(start, []byte("begin document")):
	case isText && (bytes.Contains(start, []byte("Entity=")) || bytes.Contains(start, []byte("# newdoc"))):
		return c.readColumns(f, true)
	case kind == textfile.JSON || kind == textfile.Parquet || bytes.Contains(start, []byte("[[[")):
		return c.readRecords(f)
	}
	return c.readColumns(f, false)
}
