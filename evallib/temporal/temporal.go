// Package temporal compares annotations of when things happen, written as Allen's relations between intervals.
//
//	a := temporal.NewAnnotation("arrive before eat", "eat meets|overlaps leave")
//	a.Closure()  // adds: arrive before leave
//	temporal.Compare(a, temporal.NewAnnotation("arrive before leave"))
//
// Annotations are compared by what they mean, not by what they state. For a corpus use
// [LoadGold], [LoadSystems] and [Evaluate]. There is no reference scorer.
package temporal

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"

	"evalnb/evallib/internal/names"
	"evalnb/evallib/internal/task"
	"evalnb/evallib/internal/textfile"
)

// Gold has the true annotation of each document.
type Gold struct{ corpus }

// A System has one system's or annotator's annotation of each document.
type System struct {
	name string
	corpus
}

type corpus struct {
	source    textfile.Source
	ids       []string
	documents map[string]*Annotation
	// These are known of a file only.
	rows      []statement
	hasScores bool
	spare     []task.Attribute
}

// A statement is the pair of intervals that a row of a file relates.
type statement struct {
	document string
	pair
}

// String gives the number of documents.
func (g *Gold) String() string { return "gold standard: " + names.Count(len(g.ids), "document") }

// String gives the name and the number of documents.
func (s *System) String() string {
	return "system " + s.name + ": " + names.Count(len(s.ids), "document")
}

// Annotation gives a document's annotation. An unknown document panics.
func (g *Gold) Annotation(document string) *Annotation { return g.annotation(document) }

// Annotation gives a document's annotation. An unknown document panics.
func (s *System) Annotation(document string) *Annotation { return s.annotation(document) }

func (c *corpus) annotation(document string) *Annotation {
	a, ok := c.documents[textfile.Composed(document)]
	if !ok {
		panic(names.Unknown("document", document, c.ids))
	}
	return a
}

// Name is the system's name in results.
func (s *System) Name() string { return s.name }

// NewGold makes a gold standard from each document's statements, written as for [NewAnnotation].
//
//	temporal.NewGold(map[string][]string{"d1": {"arrive before eat", "eat meets leave"}})
func NewGold(documents map[string][]string) (*Gold, error) {
	g := &Gold{}
	if err := g.fill(documents); err != nil {
		return nil, err
	}
	return g, nil
}

// NewSystem makes a system from statements written as for [NewGold].
func NewSystem(name string, documents map[string][]string) (*System, error) {
	name, err := task.SystemName(name)
	s := &System{name: name}
	if err := cmp.Or(err, s.fill(documents)); err != nil {
		return nil, err
	}
	return s, nil
}

func (c *corpus) document(id string) *Annotation {
	if c.documents == nil {
		c.documents = map[string]*Annotation{}
	}
	if c.documents[id] == nil {
		c.ids, c.documents[id] = append(c.ids, id), &Annotation{}
	}
	return c.documents[id]
}

func (c *corpus) fill(documents map[string][]string) error {
	if len(documents) == 0 {
		return errors.New("there is no document")
	}
	for _, id := range slices.Sorted(maps.Keys(documents)) {
		if err := c.document(textfile.Composed(id)).addStatements(documents[id]); err != nil {
			return fmt.Errorf("document %s: %w", id, err)
		}
	}
	return nil
}
