// Package gramrel scores parsers by grammatical relations, as Carroll and Briscoe proposed.
//
//	gold := gramrel.LoadGold("gold.gr")
//	parsers := gramrel.LoadSystems("parses/*.gr")
//	res := gramrel.Evaluate(gold, parsers)
//	res.Breakdown("rasp") // the indented table, a row per relation
//
// Relations are written (ncsubj eat she _), under a sentence number, or as Prolog facts
// that end in one: ncsubj(eat, she, _, 11). A parser with relations of its own is
// scored through a [Mapping], and [FromTrees] extracts relations from a treebank.
package gramrel

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"evalnb/evallib/internal/diag"
	"evalnb/evallib/internal/names"
	"evalnb/evallib/internal/task"
	"evalnb/evallib/internal/textfile"
)

// A Relation is a name and its slots, such as ncmod with on, flag and roof. An empty slot is "_".
type Relation struct {
	Name  string
	Slots []string
}

// String writes the relation as in Carroll's files: (ncmod on flag roof).
func (r Relation) String() string {
	return "(" + strings.Join(append([]string{r.Name}, r.Slots...), " ") + ")"
}

const emptySlot = "_"

// slot is empty where a relation stops short.
func (r Relation) slot(i int) string {
	if i < len(r.Slots) {
		return r.Slots[i]
	}
	return emptySlot
}

type fact struct {
	Relation
	line int
}

type corpus struct {
	role      string // "gold", or the system's name
	ids       []string
	sentences map[string][]fact
	source    textfile.Source
	patterns  []string // by which it was extracted from trees

	hasRASPHeader bool
}

func (c *corpus) place(f fact, id string) string {
	if c.source.Path == "" || c.patterns != nil {
		return c.role + ", sentence " + id
	}
	return fmt.Sprint(c.source.Path, ":", f.line)
}

// each visits the relations in order, until visit returns an error.
func (c *corpus) each(visit func(f fact, id string) error) error {
	for _, id := range c.ids {
		for _, f := range c.sentences[id] {
			if err := visit(f, id); err != nil {
				return err
			}
		}
	}
	return nil
}

// Gold is the right relations of some sentences.
type Gold struct{ corpus }

// System is a parser's relations for the same sentences.
type System struct{ corpus }

// NewGold takes one string of relations per sentence, in either notation. The sentences
// are called "1", "2" and so on, unless the relations give numbers of their own.
//
//	gramrel.NewGold("(ncsubj eat she _) (dobj eat cake)", "ncmod(on, flag, roof).")
func NewGold(sentences ...string) (*Gold, error) {
	g := &Gold{newCorpus("gold")}
	if err := g.readTyped(sentences); err != nil {
		return nil, err
	}
	return g, nil
}

// NewSystem makes a system from sentences written as for [NewGold].
func NewSystem(name string, sentences ...string) (*System, error) {
	name, err := task.SystemName(name)
	if err != nil {
		return nil, err
	}
	s := &System{newCorpus(name)}
	if err := s.readTyped(sentences); err != nil {
		return nil, err
	}
	return s, nil
}

func newCorpus(role string) corpus { return corpus{role: role, sentences: map[string][]fact{}} }

func (c *corpus) load(open task.Opener) error {
	source, err := open(c.read)
	c.setSource(source)
	return err
}

// setSource keeps the warnings that reading left.
func (c *corpus) setSource(source textfile.Source) {
	source = source.With(c.source.Diagnostics...)
	c.source = source
}

// warn records a warning whose text begins with a verb.
func (c *corpus) warn(d diag.Diagnostic) {
	if c.role == "gold" {
		d.Text = "the gold " + d.Text
	}
	c.source = c.source.With(d)
}

func (c *corpus) readTyped(sentences []string) error {
	if len(sentences) == 0 {
		return fmt.Errorf("%s: there is no sentence", c.role)
	}
	for i, text := range sentences {
		errorf := func(_ int, format string, args ...any) error {
			return fmt.Errorf("%s, sentence %d: %w", c.role, i+1, fmt.Errorf(format, args...))
		}
		if err := c.parse(textfile.Composed(strings.ReplaceAll(text, "\r", "")), strconv.Itoa(i+1), errorf); err != nil {
			return err
		}
	}
	return nil
}

// String counts the sentences and relations.
func (g *Gold) String() string { return g.summary() }

// Name is the system's name in results.
func (s *System) Name() string { return s.role }

// String counts the sentences and relations.
func (s *System) String() string { return s.summary() }

func (c *corpus) summary() string {
	n := 0
	for _, facts := range c.sentences {
		n += len(facts)
	}
	return fmt.Sprintf("%s: %s, %s", c.role, names.Count(len(c.ids), "sentence"), names.Count(n, "relation"))
}

// Relations gives the relations of a sentence, such as "1".
func (g *Gold) Relations(sentence string) []Relation { return g.relations(sentence) }

// Relations gives the relations of a sentence, such as "1".
func (s *System) Relations(sentence string) []Relation { return s.relations(sentence) }

func (c *corpus) relations(id string) []Relation {
	facts, ok := c.sentences[id]
	if !ok {
		panic(names.Unknown("sentence", id, c.ids))
	}
	return export(facts)
}

func export(facts []fact) []Relation {
	relations := make([]Relation, len(facts))
	for i, f := range facts {
		relations[i] = Relation{f.Name, slices.Clone(f.Slots)}
	}
	return relations
}
