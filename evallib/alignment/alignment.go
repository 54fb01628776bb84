// Package alignment scores aligners of words and of sentences in translated text.
//
//	gold := alignment.LoadGold("enfr.gold")
//	systems := alignment.LoadSystems("enfr.system-*")
//	alignment.Scorer{GoldBase: alignment.FromOne}.Evaluate(gold, systems)  // precision, recall, aer
//
// A word alignment has links such as 0-0 1-2, and an item is a pair of sentences. A sentence
// alignment has beads such as [0]:[0, 1], and an item is a document. The files tell which it is.
package alignment

import (
	"fmt"
	"strings"

	"evalnb/evallib/internal/names"
	"evalnb/evallib/internal/task"
	"evalnb/evallib/internal/textfile"
)

// Gold is a true alignment of words or of sentences.
type Gold struct{ corpus }

// A System is one aligner's output.
type System struct {
	name string
	corpus
}

// Name is the system's name in results.
func (s *System) Name() string { return s.name }

// String says what is aligned, and how much.
func (g *Gold) String() string { return "gold standard: " + g.summary() }

// String gives the name, what is aligned, and how much.
func (s *System) String() string { return "system " + s.name + ": " + s.summary() }

// NewGold makes a gold standard from lines as a file would have them. The words may come first:
//
//	alignment.NewGold("the green house ||| la maison verte ||| 0-0 1-2 2-1 0p1")
//	alignment.NewGold("[0]:[0]", "[1, 2]:[1]", "[3]:[]")
func NewGold(lines ...string) (*Gold, error) { return asGold(typed("gold", lines)) }

// NewSystem makes a system from lines written as for [NewGold].
func NewSystem(name string, lines ...string) (*System, error) {
	c, err := typed(name, lines)
	return asSystem(name, c, err)
}

func asGold(c *corpus, err error) (*Gold, error) {
	if err != nil {
		return nil, err
	}
	if c.isEmpty() {
		return nil, fmt.Errorf("%s: there is no link or bead", c.origin)
	}
	return &Gold{*c}, nil
}

func asSystem(name string, c *corpus, err error) (*System, error) {
	if err != nil {
		return nil, err
	}
	if name, err = task.SystemName(name); err != nil {
		return nil, err
	}
	return &System{name, *c}, nil
}

// A corpus has pairs if it aligns words, and documents if it aligns sentences.
type corpus struct {
	origin    string // for messages
	sources   []textfile.Source
	texts     []textfile.Source
	pairs     []pair
	documents []document
	numbered  bool // the NAACL format, whose words count from 1
	hasScores bool // beside the links or beads
	// mayLackLinks marks a file whose last sentence a cut could have shortened, and left well formed.
	mayLackLinks bool
}

// A Link joins a source word to a target word, both counted from 0.
type Link struct{ Source, Target int }

// A Bead joins some source sentences to some target sentences, all counted from 0. A side may be empty.
type Bead struct{ Source, Target []int }

// A pair is a sentence and its translation. Its links are sorted, and distinct.
type pair struct {
	number, line int
	sure, all    []Link
	words        [2][]string
}

// A bead joins some source sentences to some target sentences. Each side is sorted, and may be empty.
type bead [2][]int

type document struct {
	name      string
	file      string // empty if it was typed
	beads     []bead
	sentences [2][]string
}

const sourceSide, targetSide = 0, 1

func sideName(side int) string { return [...]string{"source", "target"}[side] }

func (c *corpus) size() (sure, all, beads int) {
	for _, p := range c.pairs {
		sure, all = sure+len(p.sure), all+len(p.all)
	}
	for _, d := range c.documents {
		beads += len(d.beads)
	}
	return sure, all, beads
}

func (c *corpus) isEmpty() bool {
	_, all, beads := c.size()
	return all+beads == 0
}

func (c *corpus) summary() string {
	sure, all, beads := c.size()
	if c.documents != nil {
		return fmt.Sprintf("sentence alignment, %s in %s", names.Count(beads, "bead"), names.Count(len(c.documents), "document"))
	}
	text := fmt.Sprintf("word alignment, %s in %s", names.Count(all, "link"), names.Count(len(c.pairs), "sentence pair"))
	if sure < all {
		text += fmt.Sprintf(" (%d sure)", sure)
	}
	return text
}

func typed(origin string, lines []string) (*corpus, error) {
	c := &corpus{origin: origin, sources: []textfile.Source{{}}}
	if len(lines) == 0 {
		return nil, fmt.Errorf(`%s: there is no line; give one such as "0-0 1-1"`, origin)
	}
	r := reader{corpus: c}
	for i, line := range strings.Split(textfile.Composed(strings.Join(lines, "\n")), "\n") {
		if err := r.readLine(line, i+1); err != nil {
			return nil, fmt.Errorf("%s, line %d: %w", origin, i+1, err)
		}
	}
	r.finish()
	return c, nil
}
