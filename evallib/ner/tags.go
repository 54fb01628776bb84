package ner

import (
	"slices"
	"strings"
)

// A Scheme is a way of writing entities as one tag per token. The zero Scheme is told from the tags.
type Scheme string

// The schemes.
const (
	IOB1  Scheme = "IOB1"  // I- opens an entity; B- only parts two neighbours of one type
	IOB2  Scheme = "IOB2"  // B- opens every entity
	IOBES Scheme = "IOBES" // B- … E-, or S- alone; BILOU is the same with L- and U-

	ioe Scheme = "IOE" // E- closes entities and nothing opens them
)

func (s Scheme) bit() uint8 {
	switch s {
	case IOB1:
		return 1
	case IOB2:
		return 2
	case IOBES:
		return 4
	}
	return 0
}

// A tag's prefix is one of B, I, E, S and O.
type tag struct {
	prefix byte
	label  string
}

// parseTag reads O, B-PER, B_PER, PER-B or a bare B.
func parseTag(text string) (tag, bool) {
	const written, meant = "BIESLUMbieslum", "BIESESIBIESESI"
	prefix := func(c byte) (byte, bool) {
		i := strings.IndexByte(written, c)
		return meant[max(i, 0)], i >= 0
	}
	switch n := len(text); {
	case text == "O":
		return tag{prefix: 'O'}, true
	case n == 1 && text[0] < 'a':
		p, ok := prefix(text[0])
		return tag{p, untyped}, ok
	case n > 2 && (text[1] == '-' || text[1] == '_'):
		p, ok := prefix(text[0])
		return tag{p, text[2:]}, ok
	case n > 2 && text[n-2] == '-' && text[n-1] < 'a':
		p, ok := prefix(text[n-1])
		return tag{p, text[:n-2]}, ok
	}
	return tag{}, false
}

func isTag(field string) bool {
	_, ok := parseTag(field)
	return ok
}

// isPrefixed is true of B-PER, but not of O or a bare B, which may be words.
func isPrefixed(field string) bool { return len(field) > 1 && isTag(field) }

// decode finds the spans that the tags spell, as conlleval and seqeval do: any tag that
// can't continue an entity opens one. It also tells the scheme.
func (c *corpus) decode() {
	if c.running {
		return
	}
	c.spans, c.omitted = make([]span, 0, c.mostSpans()), c.padding
	var openedByB, openedByI, closed int
	anyOpener := false
	for _, s := range c.sentences {
		for i := s.start; i < s.end; {
			if c.tags[i] == outside {
				i++
				continue
			}
			first := c.tagSet[c.tags[i]]
			start, last := i, first
			for i++; i < s.end && last.continuesWith(c.tagSet[c.tags[i]]); i++ {
				last = c.tagSet[c.tags[i]]
			}
			found := span{extent: extent{start, i}, label: first.label}
			afterItsType := start > s.start && c.tagSet[c.tags[start-1]].label == first.label
			switch {
			case first.prefix != 'B':
				found.brokenIn |= IOB2.bit()
				openedByI++
			case !afterItsType:
				found.brokenIn |= IOB1.bit()
				openedByB++
			}
			if first.prefix != 'S' && (first.prefix != 'B' || last.prefix != 'E') {
				found.brokenIn |= IOBES.bit()
			}
			if last.prefix == 'E' || last.prefix == 'S' {
				closed++
			}
			anyOpener = anyOpener || first.prefix == 'B' || first.prefix == 'S'
			c.spans = append(c.spans, found)
		}
	}
	switch {
	case closed > 0 && anyOpener:
		c.scheme = IOBES
	case closed > 0:
		c.scheme = ioe
	case openedByI > openedByB:
		c.scheme = IOB1
	default:
		c.scheme = IOB2
	}
}

// mostSpans is about the number of entities, to make room for them at once.
func (c *corpus) mostSpans() int {
	n, previous := len(c.sentences)/8, uint32(outside)
	for _, t := range c.tags {
		if t != outside && (previous == outside || !c.tagSet[previous].continuesWith(c.tagSet[t])) {
			n++
		}
		previous = t
	}
	return n
}

func (t tag) continuesWith(next tag) bool {
	return (t.prefix == 'B' || t.prefix == 'I') && (next.prefix == 'I' || next.prefix == 'E') && t.label == next.label
}

// wellFormed leaves out the spans whose tags the scheme doesn't allow.
func wellFormed(spans []span, scheme Scheme) []span {
	return without(spans, func(s span) bool { return s.brokenIn&scheme.bit() != 0 })
}

func countBroken(spans []span, scheme Scheme) (n int) {
	for i := range spans {
		if spans[i].brokenIn&scheme.bit() != 0 {
			n++
		}
	}
	return n
}

// without copies spans only if some must go.
func without(spans []span, drop func(span) bool) []span {
	if !slices.ContainsFunc(spans, drop) {
		return spans
	}
	return slices.DeleteFunc(slices.Clone(spans), drop)
}
