// Package ner scores taggers of named entities, and of other spans such as chunks.
//
//	gold := ner.LoadGold("test.conll")
//	systems := ner.LoadSystems("output/*.conll")
//	res := ner.Evaluate(gold, systems)     // precision, recall and f1 of exact spans
//	res.Explain("crf", "12")               // sentence 12, with its spans highlighted
//	ner.CompareScorings(gold, systems)     // the same output under every way of scoring
//
// It reads IOB1, IOB2, IOBES or BILOU tags in columns, in lists or in CoNLL-U; entities by character
// offsets; MUC's inline ENAMEX and HAREM's XML.
// An item is a sentence, or a document in markup that has DOC elements.
package ner

import (
	"errors"
	"fmt"
	"io"

	"evalnb/evallib/internal/names"
	"evalnb/evallib/internal/task"
)

// Gold is a text with its true entities.
type Gold struct{ corpus }

// A System is one tagger's entities in the gold's text.
type System struct {
	name string
	corpus
}

// Name is the system's name in results.
func (s *System) Name() string { return s.name }

// String gives the numbers of sentences, tokens and entities.
func (g *Gold) String() string { return "gold standard: " + g.summary() }

// String gives the name, and the numbers of sentences, tokens and entities.
func (s *System) String() string { return "system " + s.name + ": " + s.summary() }

// MIMEBundle shows the first rows of the file, under the roles that their columns were given.
func (g *Gold) MIMEBundle() (map[string][]byte, error) { return task.Preview(g.String(), g.source) }

// MIMEBundle shows the first rows of the file, under the roles that their columns were given.
func (s *System) MIMEBundle() (map[string][]byte, error) { return task.Preview(s.String(), s.source) }

// LoadGold reads a gold standard, telling its format by content; a [Loader] lets you state it. In columns,
// a line has a token first and a tag such as B-PER last, and a blank line ends a sentence. If the last two
// columns have the same entity types, the file is conlleval's joint one, and the gold is the last but one.
func LoadGold(path string) (*Gold, error) { return Loader{}.LoadGold(path) }

// ReadGold is [LoadGold] for a reader.
func ReadGold(r io.Reader) (*Gold, error) { return Loader{}.ReadGold(r) }

// LoadSystems reads one system from each file that the patterns match, and names it after
// the file. The formats are those of [LoadGold]; the last column of tags is the system's.
func LoadSystems(patterns ...string) ([]*System, error) { return Loader{}.LoadSystems(patterns...) }

// ReadSystem reads one system from a reader.
func ReadSystem(name string, r io.Reader) (*System, error) { return Loader{}.ReadSystem(name, r) }

// LoadJoint reads conlleval's input, whose last two columns are the gold's tag and the system's.
// A header such as "token predicted gold" may put them the other way round.
//
//	gold, systems := ner.LoadJoint("output.txt")
func LoadJoint(path string) (*Gold, []*System, error) { return Loader{}.LoadJoint(path) }

// NewGold makes a gold standard from sentences with their entities in brackets, type first:
//
//	ner.NewGold("[ORG U.N.] official [PER Ekeus] heads for [LOC Baghdad]")
//
// Entities may nest, and [LOC|ORG Brussels] is a vague one, for which either type is right.
func NewGold(sentences ...string) (*Gold, error) { return asGold(typed("gold", sentences)) }

// NewSystem makes a system from the gold's sentences, bracketed as for [NewGold].
func NewSystem(name string, sentences ...string) (*System, error) {
	c, err := typed(name, sentences)
	return asSystem(name, c, err)
}

func asGold(c *corpus, err error) (*Gold, error) {
	if err != nil {
		return nil, err
	}
	c.otherSide = nil
	c.decode()
	return &Gold{*c}, nil
}

func asSystem(name string, c *corpus, err error) (*System, error) {
	if err != nil {
		return nil, err
	}
	if name, err = task.SystemName(name); err != nil {
		return nil, err
	}
	c.decode()
	return &System{name, *c}, nil
}

func typed(origin string, sentences []string) (*corpus, error) {
	c := &corpus{origin: origin, running: true}
	for i, text := range sentences {
		spans, err := c.text.WriteBrackets(text, false)
		if err == nil && !c.endSentence(0) {
			err = errors.New("it is empty")
		}
		if err != nil {
			return nil, fmt.Errorf("%s, sentence %d: %w", origin, i+1, err)
		}
		for _, s := range spans {
			classes := parseClasses(s.Label, "", "")
			c.spans = append(c.spans, classified(s.Start, s.End, classes))
		}
	}
	if len(sentences) == 0 {
		return nil, fmt.Errorf(`%s: there is no sentence; give one such as "[PER Mary] left"`, origin)
	}
	sortSpans(c.spans)
	return c, nil
}

func (c *corpus) summary() string {
	if c.unplaced != nil {
		return "offsets for " + names.Count(len(c.unplaced), "text")
	}
	text := fmt.Sprintf("%s, %s, %s", names.Count(len(c.sentences), c.itemName()), names.Count(c.text.Len(), "token"), names.Count(len(c.spans), "entity"))
	if types := labelsOf(c.spans); len(types) > 0 {
		text += " (" + names.List(types, 10) + ")"
	}
	if c.source.Simulated {
		text += ", simulated"
	}
	return text
}
