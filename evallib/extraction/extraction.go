// Package extraction scores systems that fill templates from messages, as in the MUC evaluations.
//
//	gold := extraction.NewGold(
//		extraction.Fill{Message: "m1", Slot: "company", Value: "Burns Fry Ltd."},
//		extraction.Fill{Message: "m1", Slot: "post", Value: "executive vice president"})
//	system := extraction.NewSystem("mine", extraction.Fill{Message: "m1", Slot: "company", Value: "Burns Fry"})
//	res := extraction.Evaluate(gold, []*extraction.System{system})
//	res.Explain("mine", "m1")  // each fill: correct, partial, incorrect, missing or spurious
//	res.Breakdown("mine")      // by slot
//
// An item is a message, so a significance test shuffles messages, as Chinchor's did.
package extraction

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"evalnb/evallib/internal/diag"
	"evalnb/evallib/internal/names"
	"evalnb/evallib/internal/task"
	"evalnb/evallib/internal/textfile"
)

// A Fill is one value in one slot of a template. Template only tells the templates of a message
// apart, and needn't match the gold's; leave it empty if no message has two.
// A Fill with only a Message says that there is nothing to extract from it.
// A gold Value may give alternatives: "Burns Fry Ltd. | Burns Fry".
type Fill struct{ Message, Template, Slot, Value string }

// Gold is the answer key: the right templates for each message.
type Gold struct{ corpus }

// A System is one extractor's templates.
type System struct {
	name string
	corpus
}

// Name is the system's name in results.
func (s *System) Name() string { return s.name }

// String gives the number of messages, templates and fills.
func (g *Gold) String() string { return "gold standard: " + g.summary() }

// String gives the name, and the number of messages, templates and fills.
func (s *System) String() string { return "system " + s.name + ": " + s.summary() }

// NewGold makes a gold standard from its fills. For a slice of them, write NewGold(fills...).
func NewGold(fills ...Fill) (*Gold, error) {
	b := builder{isGold: true}
	if err := b.addAll("gold", fills); err != nil {
		return nil, err
	}
	return b.gold()
}

// NewSystem makes a system from its fills.
func NewSystem(name string, fills ...Fill) (*System, error) {
	var b builder
	name, err := task.SystemName(name)
	if err = cmp.Or(err, b.addAll(name, fills)); err != nil {
		return nil, err
	}
	return &System{name, b.finish()}, nil
}

var errNoGold = errors.New("the gold standard has no fills")

func clean(text string) string { return textfile.Composed(strings.TrimSpace(text)) }

type corpus struct {
	source   textfile.Source
	ids      []string
	messages [][]template
	slots    []string          // sorted
	hasBars  bool              // some value has the mark of alternatives
	caveats  []diag.Diagnostic // each to follow the name of the gold or system
	spare    []task.Attribute
}

// A template's fills are sorted by slot and value.
type template struct {
	name  string
	fills []fill
	sizes map[string]int // the number of fills in each slot
}

type fill struct {
	slot, value string
	forms       []form // one for each alternative
}

// A form is a value made ready for comparing.
type form struct {
	written string
	folded  string // in lower case, with single spaces
	words   string // the same without punctuation around words, and with a space at each end
}

func (c *corpus) summary() string {
	templates, fills := 0, 0
	for _, message := range c.messages {
		templates += len(message)
		for _, t := range message {
			fills += len(t.fills)
		}
	}
	return fmt.Sprintf("%s, %s, %s", names.Count(len(c.ids), "message"), names.Count(templates, "template"), names.Count(fills, "fill"))
}
