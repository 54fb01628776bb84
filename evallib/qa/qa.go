// Package qa scores question answering as the TREC QA track did: factoid, list and definition questions.
//
//	gold := qa.LoadGold("key.csv")
//	systems := qa.LoadSystems("answers/*.csv")
//	qa.Evaluate(gold, systems, "mrr", "lenient_mrr")
//
// An answer is right if it equals one in the key, apart from case and spacing. Strict measures
// also ask that it cite a supporting document; lenient ones don't. Those have no reference scorer;
// exact_match and token_f1 are SQuAD 2.0's.
package qa

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"evalnb/evallib/internal/names"
	"evalnb/evallib/internal/task"
	"evalnb/evallib/internal/textfile"
)

// A Type is a kind of question. The zero Type means Factoid.
type Type string

// The types of question.
const (
	Factoid    Type = "factoid"    // has one answer, and a system ranks its guesses
	List       Type = "list"       // has several instances to find
	Definition Type = "definition" // has nuggets of information to mention
)

// A Key is a right answer to a factoid question, an instance of a list, or a nugget of a definition.
type Key struct {
	Question  string
	Type      Type     // one Key of a question is enough to give it
	Answers   []string // the ways to write it; for a nugget, its names
	Documents []string // those that support it; if there is none, any will do
	Vital     bool     // a nugget that a definition must have, not just an acceptable one
	Target    int      // how many instances a list question asks for; 0 means all
}

// An Answer is one of a system's answers to a question. The best comes first.
type Answer struct {
	Question   string
	Text       string
	Document   string   // where the system found it
	Confidence float64  // that of a question's first answer orders the questions for cws
	Nuggets    []string // the names of the nuggets that an assessor found in the text
}

// Gold is the key to some questions.
type Gold struct {
	source    textfile.Source
	ids       []string
	questions map[string]*question
	spare     []task.Attribute
	isSQuAD   bool
}

func (g *Gold) types() map[Type]bool {
	has := map[Type]bool{}
	for _, q := range g.questions {
		has[q.kind] = true
	}
	return has
}

// attributes are what the questions can be sliced by.
func (g *Gold) attributes() []task.Attribute {
	of := func(item int) *question { return g.questions[g.ids[item]] }
	return slices.Concat(g.spare, []task.Attribute{
		{Name: "type", Value: func(item int) string { return string(of(item).kind) }},
		{Name: "answerable", Value: func(item int) string { return strconv.FormatBool(of(item).isAnswerable()) }},
		task.Number("length", func(item int) int {
			if !of(item).isAnswerable() {
				return 0
			}
			return len(strings.Fields(of(item).keys[0].Answers[0]))
		}),
	})
}

// A System is one system's answers.
type System struct {
	name    string
	source  textfile.Source
	ids     []string
	answers map[string][]Answer
}

// String gives the number of questions.
func (g *Gold) String() string { return "gold standard: " + names.Count(len(g.ids), "question") }

// String gives the name and the number of questions answered.
func (s *System) String() string {
	return "system " + s.name + ": answers to " + names.Count(len(s.ids), "question")
}

// MIMEBundle shows the first rows of the file, under the roles that their columns were given.
func (g *Gold) MIMEBundle() (map[string][]byte, error) { return task.Preview(g.String(), g.source) }

// MIMEBundle shows the first rows of the file, under the roles that their columns were given.
func (s *System) MIMEBundle() (map[string][]byte, error) { return task.Preview(s.String(), s.source) }

// LoadGold reads SQuAD's JSON, NQ-open's JSON Lines, or any table with a row for each [Key]; a [Loader] lets you
// name the columns. Only question and answer are needed; | separates alternatives.
//
//	question,type,answer,documents,vital,target
//	q1,factoid,Scott|Walter Scott,d1|d7,,
//	q2,list,Spain,d2,,2
//	q3,definition,geneticist,,yes,
func LoadGold(path string) (*Gold, error) { return Loader{}.LoadGold(path) }

// ReadGold is [LoadGold] for a reader.
func ReadGold(r io.Reader) (*Gold, error) { return Loader{}.ReadGold(r) }

// LoadSystems reads one system from each file that the patterns match. A row is an [Answer], and only
// question and answer are needed. A column headed rank overrides the order of the rows.
// SQuAD's predictions, an object of ids and answers, are read too.
//
//	question,answer,document,confidence,nuggets
//	q1,Walter Scott,d7,0.9,
//	q3,He studied the genes of worms,d4,,geneticist
func LoadSystems(patterns ...string) ([]*System, error) { return Loader{}.LoadSystems(patterns...) }

// ReadSystem reads one system from a reader.
func ReadSystem(name string, r io.Reader) (*System, error) { return Loader{}.ReadSystem(name, r) }

// Name is the system's name in results.
func (s *System) Name() string { return s.name }

var errNoKey = errors.New("the gold standard has no key")

// NewGold makes a gold standard from its keys.
//
//	qa.NewGold(qa.Key{Question: "q1", Answers: []string{"Scott", "Walter Scott"}})
func NewGold(keys ...Key) (*Gold, error) {
	if len(keys) == 0 {
		return nil, errNoKey
	}
	g := &Gold{}
	for i, key := range keys {
		if err := g.add(key); err != nil {
			return nil, fmt.Errorf("key %d: %w", i+1, err)
		}
	}
	if err := g.finish(); err != nil {
		return nil, err
	}
	return g, nil
}

// NewSystem makes a system from its answers, with each question's best answer first.
//
//	qa.NewSystem("mine", qa.Answer{Question: "q1", Text: "Dickens"}, qa.Answer{Question: "q1", Text: "Scott"})
func NewSystem(name string, answers ...Answer) (*System, error) {
	name, err := task.SystemName(name)
	if err != nil {
		return nil, err
	}
	if len(answers) == 0 {
		return nil, fmt.Errorf("%s has no answer", name)
	}
	s := &System{name: name}
	for i, answer := range answers {
		if err := s.add(answer); err != nil {
			return nil, fmt.Errorf("%s, answer %d: %w", name, i+1, err)
		}
	}
	return s, nil
}
