package task

import (
	"cmp"
	"io"
	"strconv"
	"strings"

	"evalnb/evallib"
	"evalnb/evallib/internal/diag"
	"evalnb/evallib/internal/textfile"
)

// An Opener passes one input, a file or a reader, to parse.
type Opener = func(parse func(*textfile.File) error) (textfile.Source, error)

// FileFor opens a path for a Loader's method. The call's Arguments are the path unless set.
func FileFor(call textfile.Call, path string) Opener {
	call.Arguments = cmp.Or(call.Arguments, strconv.Quote(path))
	return func(parse func(*textfile.File) error) (textfile.Source, error) { return call.Load(path, parse) }
}

// ReaderFor opens r, which messages call name, for a Loader's method. The call's Arguments are r unless set.
func ReaderFor(call textfile.Call, name string, r io.Reader) Opener {
	call.Arguments = cmp.Or(call.Arguments, "r")
	return func(parse func(*textfile.File) error) (textfile.Source, error) { return call.Read(name, r, parse) }
}

// A Format says how a task parses its two kinds of input, and gives the task's four readers.
// System gets a name that [SystemName] has passed.
type Format[Gold, System any] struct {
	Gold   func(open Opener) (*Gold, error)
	System func(name string, open Opener) (*System, error)

	loader any
}

// With gives the readers that obey a task's Loader: see [textfile.Call].
func (f Format[Gold, System]) With(loader any) Format[Gold, System] {
	f.loader = loader
	return f
}

func (f Format[Gold, System]) call(method string, author textfile.Author) textfile.Call {
	return textfile.Call{Loader: f.loader, Method: method, Author: author}
}

// LoadGold reads the gold standard in a file.
func (f Format[Gold, System]) LoadGold(path string) (*Gold, error) {
	return nilOnError(f.Gold(FileFor(f.call("LoadGold", textfile.Annotators), path)))
}

// ReadGold reads a gold standard from r.
func (f Format[Gold, System]) ReadGold(r io.Reader) (*Gold, error) {
	return nilOnError(f.Gold(ReaderFor(f.call("ReadGold", textfile.Annotators), "gold", r)))
}

// LoadSystems reads a system from each file that the patterns match, several at a time.
func (f Format[Gold, System]) LoadSystems(patterns []string) ([]*System, error) {
	call := f.call("LoadSystems", textfile.System)
	if len(patterns) == 1 { // so that a doubt about all its files is said once
		call.Arguments = strconv.Quote(patterns[0])
	}
	return loadSystems(patterns, func(name, path string) (*System, error) { return f.system(name, FileFor(call, path)) })
}

// ReadSystem reads one system from r.
func (f Format[Gold, System]) ReadSystem(name string, r io.Reader) (*System, error) {
	call := f.call("ReadSystem", textfile.System)
	call.Arguments = strconv.Quote(name) + ", r"
	return f.system(name, ReaderFor(call, name, r))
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

// Preview is how a loaded value shows: a summary, the first rows under their roles, and what was said of the file.
func Preview(summary string, source textfile.Source) (map[string][]byte, error) {
	if len(source.Preview.Headings) == 0 {
		lines := append([]string{summary}, source.Warnings()...)
		return map[string][]byte{"text/plain": []byte(strings.Join(lines, "\nWarning: "))}, nil
	}
	table := evallib.NewTable(summary, source.Preview.Headings...)
	for _, fields := range source.Preview.Rows {
		row := make([]any, len(fields))
		for i, field := range fields {
			row[i] = field
		}
		table.Add(row...)
	}
	table.Note("The first rows of " + source.Name() + ".")
	table.Note(diag.Render(source.Diagnostics, diag.Note)...)
	table.Warn(source.Warnings()...)
	return table.MIMEBundle()
}
