package ner

import (
	"slices"
	"strings"

	"evalnb/evallib/internal/tabular"
	"evalnb/evallib/internal/textfile"
)

// A grid puts the fields of a row in their columns. CoNLL's files have no quotes, so a token such as
// New York or a type such as B-Person Name makes a row too long, and a token that is a space too short.
type grid struct {
	width          int
	token          int   // its column, or -1
	tagColumns     []int // the columns that are read; nil until they are known
	splitsAtSpaces bool
	endsInTags     bool
}

// newGrid takes the width from the rows that end in O, since those have no type to be split.
func newGrid(t *tabular.Table, rows []tabular.Row) grid {
	g := grid{width: t.Width, splitsAtSpaces: t.Separator == textfile.Spaces || t.Separator == textfile.Tab &&
		!t.Quoted}
	widths, others := map[int]int{}, 0
	for _, row := range rows {
		if n := len(row.Fields); row.Fields[n-1] == "O" {
			widths[n]++
		} else if slices.Contains(row.Fields[1:], "O") && !slices.ContainsFunc(row.Fields, isPrefixed) {
			others++
		}
	}
	g.endsInTags = t.Separator == textfile.Spaces && len(widths) > 0 && others == 0
	for width, n := range widths {
		if g.endsInTags && width < g.width && n > widths[g.width] && !t.HasHeader() {
			g.width = width
		}
	}
	t.Width = g.width
	return g
}

// squared leaves a row short if it lacks a tag.
func (g *grid) squared(fields []string) []string {
	if len(fields) == g.width {
		return fields
	}
	if len(fields) == 1 && g.width > 1 && g.splitsAtSpaces { // spaces in a file of tabs
		fields = textfile.Fields(nil, fields[0])
	}
	fields = g.withTypesJoined(fields)
	token, extra := max(g.token, 0), len(fields)-g.width
	isTagged := func(shift int) bool {
		return g.tagColumns != nil && !slices.ContainsFunc(g.tagColumns, func(at int) bool {
			return at+shift < 0 || at+shift >= len(fields) || !isTag(fields[at+shift])
		})
	}
	switch {
	case extra == 0 || isTagged(0) && !isTagged(extra): // last columns that only some rows have
		return fields
	case extra > 0:
		words := fields[token : token+extra+1]
		return slices.Concat(fields[:token], []string{strings.Join(words, " ")}, fields[token+extra+1:])
	case !isTagged(extra) || token >= slices.Min(g.tagColumns):
		return fields
	case token < slices.Min(g.tagColumns)+extra:
		token++ // it is there, and a column after it isn't
	}
	return slices.Insert(slices.Clone(fields), min(token, len(fields)), make([]string, -extra)...)
}

// withTypesJoined gives a tag back the words that follow it.
func (g *grid) withTypesJoined(fields []string) []string {
	if !g.endsInTags || len(fields) <= g.width {
		return fields
	}
	joined := slices.Clone(fields[:1])
	for _, field := range fields[1:] {
		last := len(joined) - 1
		if last > 0 && isPrefixed(joined[last]) && field != "O" && !isPrefixed(field) && !isFraction(field) {
			joined[last] += " " + field
		} else {
			joined = append(joined, field)
		}
	}
	return joined
}
