// Package source holds the text of cells: it splits and parses them, and says
// where something is in the words of a notebook, "cell 3, line 2, column 5".
package source

import (
	"fmt"
	"go/token"
	"slices"
	"strings"
	"sync/atomic"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/width"
)

// A Cell is the text of one run of a cell.
type Cell struct {
	Number   int    // of the cell to run again
	Name     string // "cell 3", or the file that it includes
	Included bool
	Text     string

	filename string        // in token positions; unlike Number, it is never used twice
	lines    []int         // the offset at which each line starts
	lengths  map[int]int64 // see FixLength

	predeclared map[int]bool // see NotePredeclared
}

var cellsMade atomic.Int64

// NewCell indexes a cell's text.
func NewCell(number int, text string) *Cell { return NewIncluded(number, "", text) }

// NewIncluded indexes text that the cell of that number includes. If origin is empty, it is the cell's own.
func NewIncluded(number int, origin, text string) *Cell {
	text = strings.TrimPrefix(text, "\uFEFF")
	c := &Cell{Number: number, Name: origin, Included: origin != "", Text: text, lines: []int{0}}
	if origin == "" {
		c.Name = fmt.Sprint("cell ", number)
	}
	c.filename = fmt.Sprint(c.Name, Mark, cellsMade.Add(1))
	for i := range len(text) {
		if text[i] == '\n' {
			c.lines = append(c.lines, i+1)
		}
	}
	return c
}

// NameOf returns the name of the cell that a position lies in, if any.
func NameOf(p token.Position) (name string, ok bool) {
	name, _, ok = strings.Cut(p.Filename, Mark)
	return name, ok
}

// Locate returns the place of a position, if it lies in this cell.
func (c *Cell) Locate(p token.Position) (Place, bool) {
	if p.Filename != c.filename || p.Line < 1 || p.Line > len(c.lines) {
		return Place{}, false
	}
	return Place{c, min(c.lines[p.Line-1]+max(p.Column-1, 0), len(c.Text))}, true
}

// A Span is the bytes Text[Start:End] of a cell.
type Span struct {
	Cell       *Cell
	Start, End int
}

// Text returns the bytes that the span covers.
func (s Span) Text() string { return s.Cell.Text[s.Start:s.End] }

// Place returns the start of the span.
func (s Span) Place() Place { return Place{s.Cell, s.Start} }

// Contains reports whether the place is in the span or at its end.
func (s Span) Contains(p Place) bool {
	return p.Cell == s.Cell && s.Start <= p.Offset && p.Offset <= s.End
}

// A Place is a byte offset in a cell. The zero Place is nowhere.
type Place struct {
	Cell   *Cell
	Offset int
}

// Line counts from 1.
func (p Place) Line() int {
	line, exact := slices.BinarySearch(p.Cell.lines, p.Offset)
	if exact {
		line++
	}
	return line
}

// Around returns the text of the place's line before and after it.
func (p Place) Around() (before, after string) {
	after, _, _ = strings.Cut(p.Cell.Text[p.Offset:], "\n")
	return p.Cell.Text[p.Cell.lines[p.Line()-1]:p.Offset], strings.TrimSuffix(after, "\r")
}

// String counts the column in characters, as an editor does.
func (p Place) String() string {
	before, _ := p.Around()
	return fmt.Sprintf("%s, line %d, column %d", p.Cell.Name, p.Line(), utf8.RuneCountInString(before)+1)
}

// Excerpt returns the source line, cut if it is long, and a caret under the place.
func (p Place) Excerpt() (line, caret string) {
	const indent, context = "    ", 100
	before, after := p.Around()
	left, right := printable(strings.TrimLeft(before, " \t")), printable(after)
	if len(left) > context {
		left = append([]rune("..."), left[len(left)-context:]...)
	}
	if len(right) > context {
		right = append(right[:context], []rune("...")...)
	}
	columns := 0
	for _, r := range left {
		switch kind := width.LookupRune(r).Kind(); {
		case kind == width.EastAsianWide || kind == width.EastAsianFullwidth:
			columns += 2
		case !unicode.Is(unicode.Mn, r):
			columns++
		}
	}
	return indent + string(left) + string(right), indent + strings.Repeat(" ", columns) + "^"
}

// printable keeps tabs and terminal escapes from moving the caret.
func printable(text string) []rune {
	runes := []rune(text)
	for i, r := range runes {
		if unicode.IsControl(r) {
			runes[i] = ' '
		}
	}
	return runes
}

// A Problem is a message about a place, with advice if there is any.
type Problem struct {
	Place   Place
	Message string
	Hint    string
}

// Lines returns the problem as a compiler would report it.
func (p Problem) Lines() []string {
	lines := strings.Split(p.Message, "\n")
	if p.Place.Cell != nil {
		lines[0] = p.Place.String() + ": " + lines[0]
		line, caret := p.Place.Excerpt()
		lines = append(lines, line, caret)
	}
	if p.Hint != "" {
		lines = append(lines, strings.Split("hint: "+p.Hint, "\n")...)
	}
	return lines
}
