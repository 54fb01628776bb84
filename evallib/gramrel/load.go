package gramrel

import (
	"io"

	"evalnb/evallib"
	"evalnb/evallib/internal/task"
)

// A Loader says how files are laid out. Of a Layout, relations use Encoding, Skip and Comment.
//
//	gramrel.Loader{Layout: evallib.Layout{Skip: 3}}.LoadGold("gold.gr")
type Loader struct {
	Layout evallib.Layout
}

// LoadGold reads relations in Carroll's format or as Prolog facts.
func LoadGold(path string) (*Gold, error) { return Loader{}.LoadGold(path) }

// ReadGold is [LoadGold] for a reader.
func ReadGold(r io.Reader) (*Gold, error) { return Loader{}.ReadGold(r) }

// LoadSystems reads one system from each file that the patterns match, such as "parses/*.gr".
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
func (g *Gold) MIMEBundle() (map[string][]byte, error) { return task.Preview(g.String(), g.source) }

// MIMEBundle shows the start of the file as it was read.
func (s *System) MIMEBundle() (map[string][]byte, error) { return task.Preview(s.String(), s.source) }

var format = task.Format[Gold, System]{
	Gold: func(open task.Opener) (*Gold, error) {
		g := &Gold{newCorpus("gold")}
		return g, g.load(open)
	},
	System: func(name string, open task.Opener) (*System, error) {
		s := &System{newCorpus(name)}
		return s, s.load(open)
	},
}
