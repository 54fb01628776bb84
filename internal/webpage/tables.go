package webpage

import (
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

// Tables prepares the tables in a piece of HTML for [Style]. Their headings repeat on each sheet of paper,
// long texts may break anywhere, and a table that is wider than the paper is printed in parts.
// Only a plain grid with a row of headings is changed, and all else stays as it is.
func Tables(fragment string) string {
	if !strings.Contains(fragment, "<table") {
		return fragment
	}
	var out strings.Builder
	s := scanner{Tokenizer: html.NewTokenizer(strings.NewReader(fragment)), source: fragment}
	copied := 0
	for s.next() {
		if !s.opens(atom.Table) {
			continue
		}
		start := s.start
		if g, isPlain := s.grid(); isPlain {
			out.WriteString(fragment[copied:start])
			g.write(&out)
			copied = s.end
		}
	}
	return out.String() + fragment[copied:]
}

// A scanner reads tokens, and knows where each is in the source.
type scanner struct {
	*html.Tokenizer
	source string

	kind       html.TokenType
	tag        atom.Atom
	start, end int
}

func (s *scanner) next() bool {
	s.kind, s.tag = s.Next(), 0
	s.start, s.end = s.end, s.end+len(s.Raw())
	if s.kind == html.StartTagToken || s.kind == html.EndTagToken {
		name, _ := s.TagName()
		s.tag = atom.Lookup(name)
	}
	return s.kind != html.ErrorToken
}

func (s *scanner) raw() string               { return s.source[s.start:s.end] }
func (s *scanner) opens(tag atom.Atom) bool  { return s.kind == html.StartTagToken && s.tag == tag }
func (s *scanner) closes(tag atom.Atom) bool { return s.kind == html.EndTagToken && s.tag == tag }

// grid reads the table that has just been opened, up to its end or to the first thing that a plain grid lacks.
func (s *scanner) grid() (g grid, isPlain bool) {
	g.open = s.raw()
	for s.next() {
		switch {
		case s.closes(atom.Table):
			return g, g.isRectangular() && g.rows[0].cells[0].isHeading
		case s.opens(atom.Tr):
			g.rows = append(g.rows, row{open: s.raw()})
		case (s.opens(atom.Td) || s.opens(atom.Th)) && g.rows != nil:
			c, isPlain := s.cell()
			if !isPlain {
				return g, false
			}
			last := &g.rows[len(g.rows)-1]
			last.cells = append(last.cells, c)
		case s.closes(atom.Tr), s.tag == atom.Thead, s.tag == atom.Tbody, strings.TrimSpace(s.raw()) == "":
		default:
			return g, false
		}
	}
	return g, false
}

func (s *scanner) cell() (c cell, isPlain bool) {
	tag, contentStart := s.tag, s.end
	c.attributes, c.isHeading = s.source[s.start+len("<td"):s.end-len(">")], tag == atom.Th
	for more := c.attributes != ""; more; {
		var key, value []byte
		switch key, value, more = s.TagAttr(); string(key) {
		case "colspan", "rowspan":
			return c, false
		case "role":
			c.isHeading = c.isHeading || string(value) == "columnheader"
		}
	}
	var text strings.Builder
	for s.next() {
		switch {
		case s.closes(tag):
			c.content, c.text = s.source[contentStart:s.start], strings.TrimSpace(text.String())
			return c, true
		case s.tag == atom.Table, s.tag == atom.Tr, s.tag == atom.Td, s.tag == atom.Th:
			return c, false
		case s.kind == html.TextToken:
			text.Write(s.Text())
		}
	}
	return c, false
}
