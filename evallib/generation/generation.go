package generation

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"unicode/utf8"

	"evalnb/evallib/internal/names"
	"evalnb/evallib/internal/task"
	"evalnb/evallib/internal/textfile"
)

// Gold holds one or more references for each segment. A segment is whatever is scored as
// one piece: a sentence, a summary or an utterance.
type Gold struct {
	segments
	references [][]string
	further    []textfile.Source // the files after the first
}

// A System holds one output for each segment.
type System struct {
	name string
	segments
	outputs []string
}

type segments struct {
	source textfile.Source
	ids    []string // "1", "2" and so on, unless hasIDs
	hasIDs bool
	traits traits

	attributes []task.Attribute // a table's other columns
}

func (s segments) side() task.Side { return task.Side{Source: s.source, Spare: s.attributes} }

// NewGold makes a gold standard from one list of texts for each reference. The segments' ids are "1", "2" and so on.
//
//	generation.NewGold([]string{"The cat sat.", "It rained."}, []string{"A cat sat.", "Rain fell."})
func NewGold(references ...[]string) (*Gold, error) {
	if len(references) == 0 {
		return nil, errors.New("there is no reference; give a list of texts for each")
	}
	g := &Gold{segments: numbered(len(references[0])), references: make([][]string, len(references[0]))}
	all := make([]string, len(references)*len(g.ids))
	for r, texts := range references {
		if len(texts) != len(g.ids) {
			return nil,
				fmt.Errorf("reference %d has %s, but reference 1 has %d; each list is one reference for all segments",
					r+1, names.Count(len(texts), "segment"), len(g.ids))
		}
		if err := checkTexts(texts); err != nil {
			return nil, fmt.Errorf("reference %d: %w", r+1, err)
		}
		for i, text := range texts {
			start := i * len(references)
			all[start+r] = text
			g.references[i] = all[start : start+len(references)]
		}
	}
	g.traits = traitsOf(all)
	return g, nil
}

// NewSystem makes a system from its outputs, in the gold's order.
func NewSystem(name string, outputs []string) (*System, error) {
	name, err := task.SystemName(name)
	if err != nil {
		return nil, err
	}
	if err := checkTexts(outputs); err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	s := &System{name: name, segments: numbered(len(outputs)), outputs: slices.Clone(outputs)}
	s.traits = traitsOf(outputs)
	return s, nil
}

func checkTexts(texts []string) error {
	if len(texts) == 0 {
		return errors.New("there is no segment")
	}
	for i, text := range texts {
		if !utf8.ValidString(text) {
			return fmt.Errorf("segment %d is not UTF-8: %s", i+1, textfile.Excerpt(text))
		}
	}
	return nil
}

func numbered(n int) segments {
	ids := make([]string, n)
	for i := range ids {
		ids[i] = strconv.Itoa(i + 1)
	}
	return segments{ids: ids}
}

// Name is the system's name in results.
func (s *System) Name() string { return s.name }

// String gives the numbers of segments and references.
func (g *Gold) String() string {
	references := "varying numbers of references"
	if n, isFixed := g.referenceCount(); isFixed {
		references = names.Count(n, "reference") + " each"
	}
	return "gold standard: " + names.Count(len(g.ids), "segment") + " with " + references
}

// String gives the name and the number of segments.
func (s *System) String() string {
	return "system " + s.name + ": " + names.Count(len(s.ids), "segment")
}

// MIMEBundle shows the first segments as they were read.
func (g *Gold) MIMEBundle() (map[string][]byte, error) { return task.Preview(g.String(), g.source) }

// MIMEBundle shows the first segments as they were read.
func (s *System) MIMEBundle() (map[string][]byte, error) { return task.Preview(s.String(), s.source) }

// withoutEmptyReferences leaves a segment one empty reference if it has no other.
func (g *Gold) withoutEmptyReferences() *Gold {
	kept := *g
	kept.references = make([][]string, len(g.references))
	for i, references := range g.references {
		kept.references[i] = slices.DeleteFunc(slices.Clone(references), isEmpty)
		if len(kept.references[i]) == 0 {
			kept.references[i] = references[:1]
		}
	}
	return &kept
}

func (g *Gold) referenceCount() (n int, isFixed bool) {
	for _, references := range g.references {
		if n > 0 && len(references) != n {
			return 0, false
		}
		n = len(references)
	}
	return n, true
}
