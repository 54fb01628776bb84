package generation

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"evalnb/evallib"
	"evalnb/evallib/internal/diag"
	"evalnb/evallib/internal/names"
	"evalnb/evallib/internal/task"
	"evalnb/evallib/internal/textfile"
)

// A Loader says how files are read. The zero Loader works it out.
// A column is named by its heading, its dotted path in JSON, or its number from 1.
//
//	generation.Loader{Item: "doc_id", Text: "response.text"}.LoadSystems("out/*.jsonl")
type Loader struct {
	// Item is the column of ids, or "none" to pair the segments by their order.
	Item string

	// Text is the column of texts. For the gold, a pattern such as "ref*" takes several references.
	Text string

	// Layout's Separator is "none" for one text a line, whatever the line holds,
	// and " " for an id, a space and the text, as Kaldi writes.
	Layout evallib.Layout
}

// LoadGold reads one file for each reference. A file has one segment a line, or an id, a tab and the text,
// or is a table with a column such as text or reference. Text is taken exactly as it is:
// a blank line is an empty segment, and # begins no comment.
func LoadGold(paths ...string) (*Gold, error) { return Loader{}.LoadGold(paths...) }

// ReadGold is [LoadGold] for readers.
func ReadGold(references ...io.Reader) (*Gold, error) { return Loader{}.ReadGold(references...) }

// LoadSystems reads one system from each file that the patterns match, in the formats of [LoadGold].
func LoadSystems(patterns ...string) ([]*System, error) { return Loader{}.LoadSystems(patterns...) }

// ReadSystem reads one system from a reader.
func ReadSystem(name string, r io.Reader) (*System, error) { return Loader{}.ReadSystem(name, r) }

// LoadGold is the package's [LoadGold] with these settings.
func (l Loader) LoadGold(paths ...string) (*Gold, error) {
	var quoted []string
	for _, path := range paths {
		quoted = append(quoted, strconv.Quote(path))
	}
	call := textfile.Call{Loader: l, Method: "LoadGold", Arguments: strings.Join(quoted, ", "),
		Author: textfile.Annotators}
	var files []task.Opener
	for _, pattern := range paths {
		matches, err := textfile.Expand(pattern)
		if err != nil {
			return nil, err
		}
		for _, path := range matches {
			files = append(files, task.FileFor(call, path))
		}
	}
	return readGold(files)
}

// ReadGold is the package's [ReadGold] with these settings.
func (l Loader) ReadGold(references ...io.Reader) (*Gold, error) {
	call := textfile.Call{Loader: l, Method: "ReadGold", Author: textfile.Annotators}
	var files []task.Opener
	for i, r := range references {
		files = append(files, task.ReaderFor(call, referenceRole(i), r))
	}
	return readGold(files)
}

// LoadSystems is the package's [LoadSystems] with these settings.
func (l Loader) LoadSystems(patterns ...string) ([]*System, error) {
	return format.With(l).LoadSystems(patterns)
}

// ReadSystem is the package's [ReadSystem] with these settings.
func (l Loader) ReadSystem(name string, r io.Reader) (*System, error) {
	return format.With(l).ReadSystem(name, r)
}

var format = task.Format[Gold, System]{System: func(name string, open task.Opener) (*System, error) {
	read, err := readFile(open)
	if err != nil {
		return nil, err
	}
	s := &System{name: name, segments: read.segments, outputs: slices.Concat(read.texts...)}
	s.traits = traitsOf(s.outputs)
	return s, nil
}}

// referenceRole names a file of references, counted from 0, in messages and provenance.
func referenceRole(i int) string {
	if i == 0 {
		return "gold"
	}
	return fmt.Sprint("reference ", i+1)
}

func readGold(files []task.Opener) (*Gold, error) {
	if len(files) == 0 {
		return nil, errors.New("name a file for each reference")
	}
	first, err := readFile(files[0])
	if err != nil {
		return nil, err
	}
	g := &Gold{segments: first.segments, references: first.texts}
	for _, open := range files[1:] {
		next, err := readFile(open)
		if err != nil {
			return nil, err
		}
		if err := g.addReferences(next); err != nil {
			return nil, err
		}
	}
	g.traits = traitsOf(slices.Concat(g.references...))
	return g, nil
}

func (g *Gold) addReferences(next *content) error {
	name, first := next.source.Name(), g.source.Name()
	if len(next.ids) != len(g.ids) {
		return fmt.Errorf("%s has %s, but %s has %d; every reference must cover the same segments",
			name, names.Count(len(next.ids), "segment"), first, len(g.ids))
	}
	if next.hasIDs != g.hasIDs {
		return fmt.Errorf("only one of %s and %s has ids, so their segments can't be joined; to go by their order, "+
			"use %s",
			first, name, g.source.Call.With(textfile.Settings{"Item": textfile.None}))
	}
	position := make(map[string]int, len(next.ids))
	for at, id := range next.ids {
		position[id] = at
	}
	for i, id := range g.ids {
		at, found := position[id]
		if !found {
			return fmt.Errorf("%s lacks segment %s of %s; every reference must cover the same segments",
				name, textfile.Excerpt(id), first)
		}
		g.references[i] = slices.Concat(g.references[i], next.texts[at])
	}
	if g.source.SameBytes(next.source) || slices.ContainsFunc(g.further, next.source.SameBytes) {
		next.source = next.source.With(diag.Warnf(diag.OddContent, "this reference is given twice").At(name, 0))
	}
	g.further = append(g.further, next.source)
	g.attributes = append(g.attributes, attributesAt(next.attributes, g.ids, position)...)
	return nil
}

// attributesAt puts a further file's attributes in the order of ids.
func attributesAt(attributes []task.Attribute, ids []string, position map[string]int) (moved []task.Attribute) {
	for _, a := range attributes {
		moved = append(moved,
			task.Attribute{Name: a.Name, IsGiven: true, Value: func(i int) string { return a.Value(position[ids[i]]) }})
	}
	return moved
}
