package task

import (
	"io"

	"evalnb/evallib/internal/textfile"
)

// An Opener passes one input, a file or a reader, to parse.
type Opener = func(parse func(*textfile.File) error) (textfile.Source, error)

// File opens a path.
func File(path string) Opener {
	return func(parse func(*textfile.File) error) (textfile.Source, error) { return textfile.Load(path, parse) }
}

// Reader opens r, which messages call name.
func Reader(name string, r io.Reader) Opener {
	return func(parse func(*textfile.File) error) (textfile.Source, error) { return textfile.Read(name, r, parse) }
}

// By fixes the side of a parser that reads both.
func By(author textfile.Author, parse func(*textfile.File, textfile.Author) error) func(*textfile.File) error {
	return func(f *textfile.File) error { return parse(f, author) }
}

// A Format says how a task parses its two kinds of input, and gives the task's four readers.
// System gets a name that [SystemName] has passed.
type Format[Gold, System any] struct {
	Gold   func(open Opener) (*Gold, error)
	System func(name string, open Opener) (*System, error)
}

// LoadGold reads the gold standard in a file.
func (f Format[Gold, System]) LoadGold(path string) (*Gold, error) {
	return nilOnError(f.Gold(File(path)))
}

// ReadGold reads a gold standard from r.
func (f Format[Gold, System]) ReadGold(r io.Reader) (*Gold, error) {
	return nilOnError(f.Gold(Reader("gold", r)))
}

// LoadSystems reads a system from each file that the patterns match, several at a time.
func (f Format[Gold, System]) LoadSystems(patterns []string) ([]*System, error) {
	return loadSystems(patterns, func(name, path string) (*System, error) { return f.system(name, File(path)) })
}

// ReadSystem reads one system from r.
func (f Format[Gold, System]) ReadSystem(name string, r io.Reader) (*System, error) {
	return f.system(name, Reader(name, r))
}

func (f Format[Gold, System]) system(name string, open Opener) (*System, error) {
	name, err := SystemName(name)
	if err != nil {
		return nil, err
	}
	return nilOnError(f.System(name, open))
}

func nilOnError[T any](value *T, err error) (*T, error) {
	if err != nil {
		return nil, err
	}
	return value, nil
}
