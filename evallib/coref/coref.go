// Package coref scores coreference and anaphora resolution.
//
//	gold := coref.LoadGold("key.conll")
//	systems := coref.LoadSystems("responses/*.conll")
//	res := coref.Evaluate(gold, systems)   // muc_f1, b3_f1, ceafe_f1 and their mean, conll
//	res.Explain("rules", res.Items()[0])   // the chains of a document, in its text
//
// A mention is a stretch of words, and a chain holds the mentions of one entity. The counts are
// those of the CoNLL-2012 reference scorer, and an item is a document.
// For anaphors judged one by one, see [EvaluateAnaphora].
package coref

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"

	"evalnb/evallib/internal/marked"
	"evalnb/evallib/internal/names"
	"evalnb/evallib/internal/task"
	"evalnb/evallib/internal/textfile"
)

// Gold holds the true chains of some documents; it is also called the key.
type Gold struct{ corpus }

// A System holds one resolver's chains; it is also called the response.
type System struct {
	name string
	corpus
}

// Name is the system's name in results.
func (s *System) Name() string { return s.name }

// String gives the numbers of documents, chains and mentions.
func (g *Gold) String() string { return "gold standard: " + g.summary() }

// String gives the name, and the numbers of documents, chains and mentions.
func (s *System) String() string { return "system " + s.name + ": " + s.summary() }

// MIMEBundle shows the first rows of the file, under the roles that their columns were given.
func (g *Gold) MIMEBundle() (map[string][]byte, error) { return task.Preview(g.String(), g.source) }

// MIMEBundle shows the first rows of the file, under the roles that their columns were given.
func (s *System) MIMEBundle() (map[string][]byte, error) { return task.Preview(s.String(), s.source) }

// LoadGold reads a CoNLL-2012 file: documents between "#begin document" and "#end document", with
// a word on each line and brackets such as (3, 3) or (3) in its last column.
// A document's id is its name, followed by " part 1" and so on for the parts after the first.
// It also reads CorefUD's CoNLL-U and OntoNotes' jsonlines; a [Loader] lets you name the columns.
func LoadGold(path string) (*Gold, error) { return Loader{}.LoadGold(path) }

// ReadGold is [LoadGold] for a reader.
func ReadGold(r io.Reader) (*Gold, error) { return Loader{}.ReadGold(r) }

// LoadSystems reads one system from each file that the patterns match, and names it after the file.
func LoadSystems(patterns ...string) ([]*System, error) { return Loader{}.LoadSystems(patterns...) }

// ReadSystem reads one system from a reader.
func ReadSystem(name string, r io.Reader) (*System, error) { return Loader{}.ReadSystem(name, r) }

// NewGold makes a gold standard with one document for each string. A document is either links
// and chains between names, or a text with each mention in brackets, its entity first:
//
//	coref.NewGold("A-B B-C B-D")   // three links, which make the chain A-B-C-D
//	coref.NewGold("A-B-C D-E F")   // two chains and a singleton
//	coref.NewGold("[1 Mary] lost [2 [1 her] keys], but [1 she] found [2 them].")
func NewGold(documents ...string) (*Gold, error) {
	g := &Gold{}
	if err := g.readTyped("gold", documents); err != nil {
		return nil, err
	}
	return g, nil
}

// NewSystem makes a system from documents written as for [NewGold], in the gold's order.
func NewSystem(name string, documents ...string) (*System, error) {
	name, err := task.SystemName(name)
	s := &System{name: name}
	if err := cmp.Or(err, s.readTyped(name, documents)); err != nil {
		return nil, err
	}
	return s, nil
}

type corpus struct {
	origin    string // for messages
	source    textfile.Source
	documents []*document
	columns   int // of a file's first word
	isCoNLL   bool
	spare     []task.Attribute
}

// A mention covers the tokens from start up to end.
type mention struct{ start, end int }

type chain []mention

type document struct {
	id     string
	line   int
	text   marked.Text
	chains []chain // in the order in which their entities first appear
	// named marks a document typed as links, whose tokens are the names of its mentions.
	named bool
	// wordless marks a system's document that has only the positions of its mentions.
	wordless bool
}

func (c *corpus) ids() []string {
	ids := make([]string, len(c.documents))
	for i, d := range c.documents {
		ids[i] = d.id
	}
	return ids
}

// attributes are what the documents can be sliced by.
func (c *corpus) attributes() []task.Attribute {
	return slices.Concat(c.spare, []task.Attribute{
		task.Number("length", func(item int) int { return c.documents[item].text.Len() }),
		task.Number("mentions", func(item int) int { return mentionsIn(c.documents[item].chains) }),
		task.Number("chains", func(item int) int { return len(c.documents[item].chains) }),
		{Name: "document", Value: func(item int) string { // the parts of one document are not independent
			name, _, _ := strings.Cut(c.documents[item].id, " part ")
			return name
		}},
	})
}

func (c *corpus) size() (chains, singletons, mentions int) {
	for _, d := range c.documents {
		for _, chain := range d.chains {
			if chains, mentions = chains+1, mentions+len(chain); len(chain) == 1 {
				singletons++
			}
		}
	}
	return chains, singletons, mentions
}

func (c *corpus) summary() string {
	chains, singletons, mentions := c.size()
	return fmt.Sprintf("%s, %s in %s (%s)", names.Count(len(c.documents), "document"),
		names.Count(mentions, "mention"), names.Count(chains, "chain"), names.Count(singletons, "singleton"))
}
