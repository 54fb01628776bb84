package alignment

import (
	"fmt"
	"io"
	"strings"

	"evalnb/evallib"
	"evalnb/evallib/internal/task"
	"evalnb/evallib/internal/textfile"
)

// A Loader says how files are laid out. The roles are for a table with a row for each link. Each takes
// a heading, a dotted path in JSON, or a column's number from 1. What you leave unset is worked out from the file.
//
//	alignment.Loader{Sentence: "snt", Source: "en", Target: "fr"}.LoadGold("links.csv")
type Loader struct {
	Sentence, Source, Target string
	Type                     string // S for a sure link, P for a possible one
	Layout                   evallib.Layout
}

// LoadGold reads a gold standard in one of three formats, told by content:
//
//	0-0 1-2 2p1    a line for each pair of sentences; p or ? marks a possible link (Pharaoh)
//	7 1 2 S        a line for each link: sentence, source, target, and S or P (NAACL)
//	[0]:[0, 1]     a line for each bead of source and target sentences
func LoadGold(path string) (*Gold, error) { return Loader{}.LoadGold(path) }

// ReadGold is [LoadGold] for a reader.
func ReadGold(r io.Reader) (*Gold, error) { return Loader{}.ReadGold(r) }

// LoadSystems reads one system from each file that the patterns match, and names it after the file.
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

// MIMEBundle shows the start of the file as it was read.
func (g *Gold) MIMEBundle() (map[string][]byte, error) { return task.Preview(g.String(), g.source()) }

// MIMEBundle shows the start of the file as it was read.
func (s *System) MIMEBundle() (map[string][]byte, error) { return task.Preview(s.String(), s.source()) }

var format = task.Format[Gold, System]{
	Gold: func(open task.Opener) (*Gold, error) { return asGold(read(open)) },
	System: func(name string, open task.Opener) (*System, error) {
		c, err := read(open)
		return asSystem(name, c, err)
	},
}

// LoadGoldDocuments reads a sentence alignment that has a file for each document.
// The files that a pattern matches are taken in the order of their paths.
func LoadGoldDocuments(patterns ...string) (*Gold, error) {
	return Loader{}.LoadGoldDocuments(patterns...)
}

// LoadSystemDocuments reads one system from a file for each document, in the gold's order.
func LoadSystemDocuments(name string, patterns ...string) (*System, error) {
	return Loader{}.LoadSystemDocuments(name, patterns...)
}

// LoadGoldDocuments is the package's [LoadGoldDocuments] with these settings.
func (l Loader) LoadGoldDocuments(patterns ...string) (*Gold, error) {
	return asGold(l.loadDocuments(patterns))
}

// LoadSystemDocuments is the package's [LoadSystemDocuments] with these settings.
func (l Loader) LoadSystemDocuments(name string, patterns ...string) (*System, error) {
	c, err := l.loadDocuments(patterns)
	return asSystem(name, c, err)
}

func read(open task.Opener) (*corpus, error) {
	c := &corpus{}
	source, err := open(c.parse)
	c.sources = []textfile.Source{source}
	return c, err
}

func (l Loader) loadDocuments(patterns []string) (*corpus, error) {
	files, err := textfile.SystemFiles(patterns...)
	if err != nil {
		return nil, err
	}
	all := &corpus{origin: strings.Join(patterns, ", ")}
	for _, file := range files {
		c, err := read(task.FileFor(textfile.Call{Loader: l, Method: "LoadGold"}, file.Path))
		if err != nil {
			return nil, err
		}
		if c.documents == nil {
			return nil, fmt.Errorf("%s has no beads such as [0]:[0, 1]; read a word alignment with LoadGold or LoadSystems", file.Path)
		}
		c.documents[0].name, all.hasScores = file.Name, all.hasScores || c.hasScores
		all.documents, all.sources = append(all.documents, c.documents[0]), append(all.sources, c.sources[0])
	}
	return all, nil
}

// source is that of the first file, with what was said of them all.
func (c *corpus) source() (first textfile.Source) {
	for i, source := range c.sources {
		if i == 0 {
			first = source
		} else {
			first = first.With(source.Diagnostics...)
		}
	}
	return first
}

// laterFiles are those that [corpus.source] leaves out of provenance.
func (c *corpus) laterFiles(role string) (inputs []task.Input) {
	for _, source := range c.sources[min(1, len(c.sources)):] {
		source.Diagnostics = nil
		inputs = append(inputs, task.Input{Role: role, Source: source})
	}
	return inputs
}
