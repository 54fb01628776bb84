package dependency

import (
	"slices"
	"sort"
	"strconv"
	"strings"

	"evalnb/evallib/internal/names"
	"evalnb/evallib/internal/task"
	"evalnb/evallib/internal/textfile"
)

// The columns that are kept. CoNLL-X has CPOSTAG and POSTAG for UPOS and XPOS.
const (
	idColumn = iota
	formColumn
	lemmaColumn
	uposColumn
	xposColumn
	featsColumn
	headColumn
	relationColumn
	keptColumns
)

const (
	root      = -1 // the head of a root
	unaligned = -2 // a word's partner, if it has none
	unparsed  = -3 // the head of a word whose sentence has no parse
)

// A span is a stretch of a corpus's characters, in bytes.
type span struct{ start, end int32 }

// A word points into the file's text, so that reading copies nothing and the collector scans nothing.
type word struct {
	at        int
	ends      [keptColumns]int32 // of each column, from at
	span                         // of its token
	head      int32              // in the corpus
	sentence  int32
	class     relationClass
	multiword bool
}

type sentence struct {
	span
	id, document string
	first, after int32 // its words
	line         int
}

type corpus struct {
	text       string
	characters []byte // all tokens, without spaces
	words      []word
	tokens     []span
	sentences  []sentence
	source     textfile.Source
	spare      []task.Attribute

	universal bool     // the relations are those of Universal Dependencies
	manyRoots []int32  // the sentences that have them
	origin    string   // how it was made, if not read
	relations []string // distinct, with subtypes

	generator     string // the comment in which a parser names itself
	hasEmptyNodes bool
}

func (c *corpus) field(w *word, column int) string {
	from := w.at
	if column > 0 {
		from += int(w.ends[column-1]) + 1
	}
	return c.text[from : w.at+int(w.ends[column])]
}

// relation is a word's label, without its subtype if cut is set.
func (c *corpus) relation(w *word, cut bool) string {
	if cut {
		return withoutSubtype(c.field(w, relationColumn))
	}
	return c.field(w, relationColumn)
}

func withoutSubtype(relation string) string {
	if i := strings.IndexByte(relation, ':'); i >= 0 {
		return relation[:i]
	}
	return relation
}

func (c *corpus) distance(i int) int {
	if head := int(c.words[i].head); head >= 0 {
		return max(head-i, i-head)
	}
	return 0
}

func (c *corpus) export(i int) Word {
	w := &c.words[i]
	first := int(c.sentences[w.sentence].first)
	exported := Word{
		Position: i - first + 1, Form: c.field(w, formColumn), Lemma: c.field(w, lemmaColumn), UPOS: c.field(w, uposColumn),
		XPOS: c.field(w, xposColumn), Features: c.field(w, featsColumn), Relation: c.field(w, relationColumn), Distance: c.distance(i),
	}
	if w.head >= 0 {
		head := &c.words[w.head]
		exported.Head, exported.HeadForm, exported.HeadUPOS = int(w.head)-first+1, c.field(head, formColumn), c.field(head, uposColumn)
	}
	return exported
}

// wordsIn gives the words that begin in a span.
func (c *corpus) wordsIn(s span) (first, end int) {
	from := func(offset int32) int {
		return sort.Search(len(c.words), func(i int) bool { return c.words[i].start >= offset })
	}
	return from(s.start), from(s.end)
}

// ids are the sent_ids, if every sentence has its own.
func (c *corpus) ids() []string {
	ids := make([]string, len(c.sentences))
	for i, s := range c.sentences {
		ids[i] = strings.Clone(s.id)
	}
	if _, repeated := names.Duplicate(ids); repeated || slices.Contains(ids, "") {
		for i := range ids {
			ids[i] = strconv.Itoa(i + 1)
		}
	}
	return ids
}

type relationClass int8

const (
	foreign relationClass = iota
	content
	functional
	otherUniversal
)

// classify follows the CoNLL 2018 scorer, which counts version 1's own relations as neither content nor function.
func classify(relation string) relationClass {
	switch relation {
	case "nsubj", "obj", "iobj", "csubj", "ccomp", "xcomp", "obl", "vocative", "expl", "dislocated", "advcl", "advmod", "discourse", "nmod", "appos",
		"nummod", "acl", "amod", "conj", "fixed", "flat", "compound", "list", "parataxis", "orphan", "goeswith", "reparandum", "root", "dep":
		return content
	case "aux", "cop", "mark", "det", "clf", "case", "cc":
		return functional
	case "punct", "dobj", "nsubjpass", "csubjpass", "auxpass", "neg", "name", "mwe", "foreign", "remnant":
		return otherUniversal
	}
	return foreign
}

func isUniversalFeature(feature string) bool {
	switch name, _, _ := strings.Cut(feature, "="); name {
	case "PronType", "NumType", "Poss", "Reflex", "Foreign", "Abbr", "Gender", "Animacy", "Number", "Case", "Definite",
		"Degree", "VerbForm", "Mood", "Tense", "Aspect", "Voice", "Evident", "Polarity", "Person", "Polite":
		return true
	}
	return false
}
