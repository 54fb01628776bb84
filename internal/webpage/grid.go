package webpage

import (
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Widths on paper, in ems of a table's type.
const (
	paperWidth  = 56  // of A4 within its margins; US Letter is wider
	cellPadding = 0.8 // on both sides together
	wrapsAt     = 14  // a long text is given this much room at least

	headingWrapsAt = 7 // the same for a heading of several words
)

// A grid is a table whose first row has its headings. It holds pieces of the source.
type grid struct {
	open string // the start tag
	rows []row
}

type row struct {
	open  string
	cells []cell
}

type cell struct {
	attributes, content string // as HTML
	text                string
	isHeading           bool
}

func (g grid) isRectangular() bool {
	isRagged := func(r row) bool { return len(r.cells) == 0 || len(r.cells) != len(g.rows[0].cells) }
	return len(g.rows) > 0 && !slices.ContainsFunc(g.rows, isRagged)
}

func (g grid) write(out *strings.Builder) {
	all := make([]int, len(g.rows[0].cells))
	for c := range all {
		all[c] = c
	}
	parts := g.parts()
	if len(parts) == 1 {
		g.writeColumns(out, all)
		return
	}
	out.WriteString(`<div class="on-screen">`)
	g.writeColumns(out, all)
	out.WriteString(`</div><div class="on-paper">`)
	for i, columns := range parts {
		if i > 0 {
			fmt.Fprintf(out, `<div class="continued">Further columns (part %d of %d)</div>`, i+1, len(parts))
		}
		g.writeColumns(out, columns)
	}
	out.WriteString("</div>")
}

func (g grid) writeColumns(out *strings.Builder, columns []int) {
	out.WriteString(g.open + "<thead>")
	for r, row := range g.rows {
		out.WriteString(row.open)
		for _, c := range columns {
			row.cells[c].write(out)
		}
		out.WriteString("</tr>\n")
		if r == 0 {
			out.WriteString(`</thead><tbody class="grid">`)
		}
	}
	out.WriteString("</tbody></table>")
}

func (c cell) write(out *strings.Builder) {
	tag, class := "td", ""
	if c.isHeading {
		tag = "th"
	}
	if c.isLong() {
		class = ` class="long"` // a class of the cell's own comes first, and wins
	}
	out.WriteString("<" + tag + c.attributes + class + ">" + c.content + "</" + tag + ">")
}

// isLong is true of words that may break anywhere. A number never does.
func (c cell) isLong() bool {
	const longestWhole, longestCompound = 12, 8
	isOver := func(text string, most int) bool {
		return utf8.RuneCountInString(text) > most && strings.ContainsFunc(text, unicode.IsLetter)
	}
	if !c.isHeading {
		return isOver(c.text, longestWhole)
	}
	// A heading wraps at its spaces anyway, but one like ndcg_cut_10 would widen a column of numbers.
	return slices.ContainsFunc(strings.Fields(c.text), func(word string) bool {
		return isOver(word, longestWhole) || (strings.Contains(word, "_") && isOver(word, longestCompound))
	})
}

// parts deals the columns out to tables that fit the paper. Each begins with the columns that name the rows.
func (g grid) parts() [][]int {
	widths := g.widths()
	if sum(widths) <= paperWidth {
		return make([][]int, 1)
	}
	var names []int
	for c := range g.namingColumns(widths) {
		names = append(names, c)
	}
	var parts [][]int
	room := 0.0
	for c := len(names); c < len(widths); c++ {
		if widths[c] > room {
			parts, room = append(parts, slices.Clone(names)), paperWidth-sum(widths[:len(names)])
		}
		parts[len(parts)-1] = append(parts[len(parts)-1], c)
		room -= widths[c]
	}
	if parts == nil {
		return make([][]int, 1)
	}
	return parts
}

// namingColumns counts the first columns that together tell the rows apart, as the two systems of a pair do.
// If that takes over half the paper, the first column has to serve.
func (g grid) namingColumns(widths []float64) int {
	names := make([]string, len(g.rows)-1)
	for c := 0; c < len(widths) && sum(widths[:c+1]) <= paperWidth/2; c++ {
		distinct := make(map[string]bool, len(names))
		for r, row := range g.rows[1:] {
			names[r] += row.cells[c].text + "\x00"
			distinct[names[r]] = true
		}
		if len(distinct) == len(names) {
			return c + 1
		}
	}
	return 1
}

// widths gives the room that each column needs.
func (g grid) widths() []float64 {
	widths := make([]float64, len(g.rows[0].cells))
	for _, row := range g.rows {
		for c, cell := range row.cells {
			width := textWidth(cell.text)
			if cell.isHeading {
				width = min(width, max(longestWord(cell.text), headingWrapsAt))
			}
			if cell.isLong() || cell.isHeading {
				width = min(width, wrapsAt)
			}
			widths[c] = max(widths[c], width+cellPadding)
		}
	}
	return widths
}

func longestWord(text string) (ems float64) {
	for word := range strings.FieldsSeq(text) {
		ems = max(ems, textWidth(word))
	}
	return ems
}

// textWidth allows for a broad font in bold, such as DejaVu Sans.
func textWidth(text string) (ems float64) {
	for _, r := range text {
		switch {
		case strings.ContainsRune(" .,-_fijlrt", r):
			ems += 0.45
		case strings.ContainsRune("mwMW%", r) || r > unicode.MaxLatin1:
			ems++
		case unicode.IsLower(r) || unicode.IsDigit(r):
			ems += 0.7
		default:
			ems += 0.85
		}
	}
	return ems
}

func sum(widths []float64) (total float64) {
	for _, width := range widths {
		total += width
	}
	return total
}
