package ner

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"sort"
	"strconv"
	"strings"

	"evalnb/evallib/internal/marked"
	"evalnb/evallib/internal/names"
	"evalnb/evallib/internal/task"
	"evalnb/evallib/internal/textfile"
)

// A corpus is what a gold standard and a system both are. Tokens are numbered through the whole of it.
type corpus struct {
	origin    string // for messages
	source    textfile.Source
	text      marked.Text
	sentences []sentence
	ids       []string // nil if the items are numbered
	unit      string   // what an item is, if not a sentence
	lineEach  bool     // an item's tokens are all on its line of the file
	spans     []span   // sorted, with the first reading of each choice
	documents []document
	spare     []task.Attribute

	// Each token may have a tag, as a position in tagSet.
	layerTags
	tagSet    []tag
	otherSide *layerTags // of a joint file
	scheme    Scheme
	joint     bool // the file has both sides

	// What else the columns show of who made them, and whether the file is whole.
	hasScores, unclosed bool
	otherReading        string // how to score another column, should these tags be the gold's

	// With offsets, a gold keeps its texts as they were written, and a system without any its records.
	texts    []string
	unplaced []record

	// running marks text that we split into tokens ourselves, so that it pairs by characters.
	running bool
	choices []choice
	omitted []extent
}

// layerTags are the tags of one column.
type layerTags struct {
	tags    []uint32
	padding []extent
	column  string // as a Loader names it
	heading string // "" if the user chose the column
}

type extent struct{ start, end int }

func (e extent) length() int { return e.end - e.start }

func (e extent) shared(other extent) int {
	return max(0, min(e.end, other.end)-max(e.start, other.start))
}

type sentence struct {
	extent
	line int
}

// A document is a run of sentences.
type document struct {
	id            string
	firstSentence int
}

// A class is a category with its type and subtype, of which the last two may be empty.
type class [3]string

type span struct {
	extent
	label string
	// classes is nil unless the entity is vague or has a type under its category.
	classes []class
	// ragged marks a system's span that begins or ends inside a token of the gold.
	ragged bool
	// brokenIn has a bit for each Scheme that doesn't allow the span's tags.
	brokenIn uint8
}

// A choice is a stretch that can be marked in several ways, all of them right.
type choice struct {
	extent
	readings [][]span
}

// parseClasses reads parallel lists such as "LOCAL|PESSOA" and "HUMANO|POVO".
func parseClasses(categories, types, subtypes string) []class {
	classes := make([]class, strings.Count(categories, "|")+1)
	for level, list := range []string{categories, types, subtypes} {
		for i, name := range strings.Split(list, "|") {
			if i < len(classes) {
				classes[i][level] = strings.Clone(strings.TrimSpace(name))
			}
		}
	}
	return classes
}

const untyped = "_"

func classified(start, end int, classes []class) span {
	s := span{extent: extent{start, end}, label: cmp.Or(classes[0][0], untyped)}
	if len(classes) > 1 || classes[0][1] != "" {
		s.classes = classes
	}
	return s
}

func (s span) allClasses() []class {
	if s.classes != nil || s.label == untyped {
		return s.classes
	}
	return []class{{s.label}}
}

func (s span) allows(label string) bool {
	return s.label == label || slices.ContainsFunc(s.classes, func(c class) bool { return c[0] == label })
}

func compareExtents(a, b *span) int {
	switch {
	case a.start != b.start:
		return a.start - b.start
	case a.end != b.end:
		return b.end - a.end
	case a.ragged == b.ragged:
		return 0
	case a.ragged:
		return 1
	}
	return -1
}

func compareSpans(a, b *span) int {
	if order := compareExtents(a, b); order != 0 {
		return order
	}
	return strings.Compare(a.label, b.label)
}

func sortSpans(spans []span) {
	slices.SortStableFunc(spans, func(a, b span) int { return compareSpans(&a, &b) })
}

// startingIn gives those of the sorted spans that begin in e.
func startingIn(spans []span, e extent) []span {
	from := sort.Search(len(spans), func(i int) bool { return spans[i].start >= e.start })
	to := from
	for to < len(spans) && spans[to].start < e.end {
		to++
	}
	return spans[from:to]
}

func labelsOf(lists ...[]span) []string {
	const few = 8 // among which a search is quicker than a map
	var first []string
	seen := map[string]bool{}
	for _, spans := range lists {
		for i := range spans {
			if label := spans[i].label; !slices.Contains(first, label) {
				if seen[label] = true; len(first) < few {
					first = append(first, label)
				}
			}
		}
	}
	return slices.Sorted(maps.Keys(seen))
}

func (c *corpus) types() []string {
	types := labelsOf(c.spans)
	for _, r := range c.unplaced {
		for _, e := range r.entities {
			types = append(types, e.label)
		}
	}
	return types
}

// everyReading gives the spans in a stretch with those of all alternatives, and a vague one once per category.
func (c *corpus) everyReading(in extent) []span {
	if !c.running {
		return startingIn(c.spans, in)
	}
	all := slices.Clone(startingIn(c.spans, in))
	first := sort.Search(len(c.choices), func(i int) bool { return c.choices[i].start >= in.start })
	for i := first; i < len(c.choices) && c.choices[i].start < in.end; i++ {
		all = append(all, slices.Concat(c.choices[i].readings[1:]...)...)
	}
	for _, s := range all {
		for _, class := range s.classes {
			all = append(all, span{label: cmp.Or(class[0], untyped)})
		}
	}
	return all
}

// endSentence closes the sentence that began on line, unless it has no tokens.
func (c *corpus) endSentence(line int) bool {
	start := 0
	if n := len(c.sentences); n > 0 {
		start = c.sentences[n-1].end
	}
	if c.text.Len() > start {
		c.sentences = append(c.sentences, sentence{extent{start, c.text.Len()}, line})
	}
	return c.text.Len() > start
}

func (c *corpus) isEmpty() bool { return len(c.sentences) == 0 && c.unplaced == nil }

func (c *corpus) itemName() string { return cmp.Or(c.unit, "sentence") }

// keepDistinctIDs numbers the items instead if their ids don't tell them apart.
func (c *corpus) keepDistinctIDs() {
	if _, repeats := names.Duplicate(c.ids); repeats || slices.Contains(c.ids, "") {
		c.ids = nil
	}
}

func (c *corpus) items() []string {
	if c.ids != nil {
		return c.ids
	}
	items := make([]string, len(c.sentences))
	for i := range items {
		items[i] = strconv.Itoa(i + 1)
	}
	return items
}

// attributes are what the items can be sliced by.
func (c *corpus) attributes() []task.Attribute {
	all := []task.Attribute{
		task.Number("length", func(item int) int { return c.sentences[item].end - c.sentences[item].start }),
		task.Number("entities", func(item int) int { return len(startingIn(c.spans, c.sentences[item].extent)) }),
	}
	if c.documents != nil {
		all = append(all, task.Attribute{Name: "document", Value: c.documentOf})
	}
	return slices.Concat(c.spare, all)
}

func (c *corpus) documentOf(item int) string {
	after := sort.Search(len(c.documents), func(i int) bool { return c.documents[i].firstSentence > item })
	if after == 0 {
		return "0"
	}
	return c.documents[after-1].id
}

// beginDocument puts the sentences from the next one on in a new document, which is numbered if it has no id.
func (c *corpus) beginDocument(id string) {
	c.documents = append(c.documents, document{cmp.Or(id, strconv.Itoa(len(c.documents)+1)), len(c.sentences)})
}

// place says where a token is, for a message.
func (c *corpus) place(token int) string {
	i := min(sort.Search(len(c.sentences), func(i int) bool { return c.sentences[i].end > token }), len(c.sentences)-1)
	switch s := c.sentences[i]; {
	case s.line == 0:
		return fmt.Sprintf("%s, sentence %d", c.origin, i+1)
	case c.running || c.lineEach:
		return fmt.Sprint(c.origin, ":", s.line)
	default:
		return fmt.Sprint(c.origin, ":", s.line+min(token, s.end-1)-s.start)
	}
}
