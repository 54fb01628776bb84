package constituency

import (
	"io"

	"evalnb/evallib"
	"evalnb/evallib/internal/task"
	"evalnb/evallib/internal/tree"
)

// A Loader says how files are laid out. Of a Layout, trees use Encoding, Skip and Comment.
//
//	constituency.Loader{Layout: evallib.Layout{Encoding: "gb18030"}}.LoadGold("ctb.mrg")
type Loader struct {
	Layout evallib.Layout
}

// LoadGold reads a treebank from a file.
func LoadGold(path string) (*Gold, error) { return Loader{}.LoadGold(path) }

// ReadGold is [LoadGold] for a reader.
func ReadGold(r io.Reader) (*Gold, error) { return Loader{}.ReadGold(r) }

// LoadSystems reads one system from each file that the patterns match, such as "parses/*.trees".
// A failed parse is written (()), or as a blank line.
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
func (g *Gold) MIMEBundle() (map[string][]byte, error) {
	return task.Preview(g.String(), tree.Of(g).Source)
}

// MIMEBundle shows the start of the file as it was read.
func (s *System) MIMEBundle() (map[string][]byte, error) {
	return task.Preview(s.String(), tree.Of(s).Source)
}

var format = task.Format[Gold, System]{
	Gold:   func(open task.Opener) (*Gold, error) { return asGold(tree.Read("", open)) },
	System: func(name string, open task.Opener) (*System, error) { return asSystem(tree.Read(name, open)) },
}
