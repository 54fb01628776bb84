// Package dependency scores dependency parses as the CoNLL 2018 shared task did,
// even where the system has split the text into other words and sentences.
//
//	gold := dependency.LoadGold("en_ewt-ud-test.conllu")
//	parsers := dependency.LoadSystems("parses/*.conllu")
//	res := dependency.Evaluate(gold, parsers, "UAS", "LAS")
//	res.Breakdown("udpipe") // by relation
//
// Files are CoNLL-U or CoNLL-X. The items are the gold's sentences, called by their
// sent_id, or else "1", "2" and so on. [FromTrees] makes dependencies of phrase structure.
package dependency

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"evalnb/evallib/internal/names"
	"evalnb/evallib/internal/task"
	"evalnb/evallib/internal/textfile"
)

// Gold is a dependency treebank.
type Gold struct{ corpus }

// System is a parser's analysis of the same text.
type System struct {
	corpus
	name string
}

// NewGold makes a treebank from one string per sentence. A word is written form/head/relation,
// where head is the position of its head, from 1, or 0 for the root. The relation may be left out.
//
//	dependency.NewGold("She/2/nsubj left/0/root early/2/advmod")
func NewGold(sentences ...string) (*Gold, error) {
	g := &Gold{}
	if err := g.readTyped("gold", sentences); err != nil {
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
	s := &System{name: name}
	if err := s.readTyped(name, sentences); err != nil {
		return nil, err
	}
	return s, nil
}

func (c *corpus) readTyped(role string, sentences []string) error {
	var text strings.Builder
	var sentenceOfLine []int
	for i, sentence := range sentences {
		words := strings.Fields(textfile.Composed(sentence))
		if len(words) == 0 {
			return fmt.Errorf("%s, sentence %d: there is no word", role, i+1)
		}
		for j, word := range words {
			form, head, relation, ok := splitTyped(word)
			if !ok {
				return fmt.Errorf("%s, sentence %d: %s is not form/head/relation, as in She/2/nsubj", role, i+1, textfile.Excerpt(word))
			}
			writeWord(&text, j+1, form, "_", head, relation)
			sentenceOfLine = append(sentenceOfLine, i+1)
		}
		text.WriteString("\n")
		sentenceOfLine = append(sentenceOfLine, i+1)
	}
	return c.parse(text.String(), func(line int, format string, args ...any) error {
		if line == 0 {
			return fmt.Errorf("%s: there is no sentence", role)
		}
		return fmt.Errorf("%s, sentence %d: %w", role, sentenceOfLine[line-1], fmt.Errorf(format, args...))
	})
}

// splitTyped works from the right, since a form may hold a slash.
func splitTyped(word string) (form string, head int, relation string, ok bool) {
	parts := strings.Split(word, "/")
	for at := len(parts) - 1; at >= max(len(parts)-2, 1); at-- {
		if head, err := strconv.Atoi(parts[at]); err == nil {
			return strings.Join(parts[:at], "/"), head, strings.Join(parts[at+1:], ""), true
		}
	}
	return "", 0, "", false
}

func writeWord(text *strings.Builder, id int, form, tag string, head int, relation string) {
	fmt.Fprintf(text, "%d\t%s\t_\t_\t%s\t_\t%d\t%s\t_\t_\n", id, form, cmp.Or(tag, "_"), head, cmp.Or(relation, "_"))
}

// String counts the sentences and words.
func (g *Gold) String() string { return "treebank: " + g.summary() }

// Name is the system's name in results.
func (s *System) Name() string { return s.name }

// String counts the sentences and words.
func (s *System) String() string { return s.name + ": " + s.summary() }

func (c *corpus) summary() string {
	return names.Count(len(c.sentences), "sentence") + ", " + names.Count(len(c.words), "word")
}

// A Word is a line of a treebank, as a filter or a custom measure sees it.
type Word struct {
	Position                          int // in its sentence, from 1
	Form, Lemma, UPOS, XPOS, Features string
	Head                              int    // the head's position; 0 for the root
	Relation                          string // with its subtype, as in nsubj:pass
	Distance                          int    // 1 if the head is a neighbour; 0 for the root
	HeadForm, HeadUPOS                string
}
