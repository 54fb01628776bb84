package alignment

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"evalnb/evallib"
	"evalnb/evallib/internal/names"
	"evalnb/evallib/internal/view"
)

// explain draws the document's beads, and lists the gold beads that the system lacks, from one of them on.
func (t *trial) explain(system string, from int) evallib.View {
	const mostRows = 30
	var identical, overlapping int
	for _, b := range t.system.beads {
		if strict, lax := t.gold.judge(b); strict {
			identical++
		} else if lax {
			overlapping++
		}
	}
	page := &view.Page{}
	page.Heading(fmt.Sprintf("%s, document %s: of its %s, %d are the gold's and %d more overlap one",
		system, t.name, names.Count(len(t.system.beads), "bead"), identical, overlapping))
	const mostDrawn = 5000
	if len(t.gold.beads)+len(t.system.beads) <= mostDrawn {
		page.Drawing("", "the gold's beads and the system's, as paths through the two texts", t.path())
	}
	columns, hasText := []string{"gold", "system", "match"}, len(t.sentences[sourceSide]) > 0
	if hasText {
		columns = append(columns, "source", "target")
	}
	table, left := evallib.NewTable("Gold beads that the system lacks, counted from 0", columns...), 0
	for _, b := range t.gold.beads[from:] {
		strict, lax := t.system.judge(b)
		if strict {
			continue
		}
		if table.Len() == mostRows {
			left++
			continue
		}
		var instead []string
		for _, i := range t.system.near(b) {
			instead = append(instead, shorten(t.system.beads[i].String()))
		}
		verdict := evallib.Cell{Text: "none", Tone: evallib.Bad}
		if lax {
			verdict = evallib.Cell{Text: "lax", Tone: evallib.Partial}
		} else if b.isNull() {
			verdict = evallib.Cell{Text: "not in recall"}
		}
		row := []any{shorten(b.String()), names.List(instead, 4), verdict}
		if hasText {
			row = append(row, t.excerpt(b, sourceSide), t.excerpt(b, targetSide))
		}
		table.Add(row...)
	}
	if left > 0 {
		table.Note(fmt.Sprintf("%d more are not shown.", left))
	}
	if table.Len() > 0 {
		page.Add(table)
	}
	return page
}

func shorten(text string) string {
	const longest = 45
	if runes := []rune(text); len(runes) > longest {
		return string(runes[:longest-1]) + "…"
	}
	return text
}

func (d *document) excerpt(b bead, side int) string {
	var parts []string
	for _, n := range b[side][:min(len(b[side]), 3)] {
		if n < len(d.sentences[side]) {
			parts = append(parts, shorten(strings.TrimSpace(d.sentences[side][n])))
		}
	}
	return strings.Join(parts, " ¶ ")
}

// path draws each bead as the rectangle of its sentence pairs, with the source down and the target across.
func (t *trial) path() string {
	const left, top, side, legendWidth = 56.0, 44.0, 520.0, 190.0
	gold, system := t.gold.extent, t.system.extent
	rows, columns := max(gold[sourceSide], system[sourceSide], 1), max(gold[targetSide], system[targetSide], 1)
	cell := min(24, side/float64(max(rows, columns)))
	width, height := cell*float64(columns), cell*float64(rows)
	place := func(b bead) (x, y, w, h float64) {
		s, t := b[sourceSide], b[targetSide]
		return left + cell*float64(t[0]), top + cell*float64(s[0]), cell * float64(t[len(t)-1]-t[0]+1), cell * float64(s[len(s)-1]-s[0]+1)
	}
	var d drawing
	d.add(`<rect x="%v" y="%v" width="%.1f" height="%.1f" fill="none" stroke="%s"/>`, left, top, width, height, gridColour)
	step := 1
	for i := 0; cell*float64(step) < float64(8*len(strconv.Itoa(columns))+10); i++ {
		step = step * []int{4, 5, 4}[i%3] / 2 // 1, 2, 5, 10, …
	}
	for n := 0; n < max(rows, columns); n += step {
		if n < columns {
			d.text(left+cell*(float64(n)+0.5), top-10, "middle", 0, strconv.Itoa(n))
		}
		if n < rows {
			d.text(left-6, top+cell*(float64(n)+0.5), "end", 0, strconv.Itoa(n))
		}
	}
	d.text(left, 12, "start", 0, "target sentence")
	d.text(12, top, "end", -90, "source sentence")
	for _, b := range t.gold.beads {
		if !b.isNull() {
			x, y, w, h := place(b)
			d.box(x, y, w, h, sureColour)
		}
	}
	for _, b := range t.system.beads {
		if b.isNull() {
			continue
		}
		colour := wrongColour
		if strict, lax := t.gold.judge(b); strict {
			colour = rightColour
		} else if lax {
			colour = laxColour
		}
		x, y, w, h := place(b)
		inset := max(0, min(cell/4, (cell-2.5)/2))
		d.box(x+inset, y+inset, max(w-2*inset, 1.5), max(h-2*inset, 1.5), colour)
	}
	x := left + max(width, 60) + 20
	for i, entry := range [][2]string{{sureColour, "gold"}, {rightColour, "system: strict match"}, {laxColour, "system: lax match"}, {wrongColour, "system: wrong"}} {
		d.box(x, top+22*float64(i), 14, 14, entry[0])
		d.text(x+22, top+22*float64(i)+7, "start", 0, entry[1])
	}
	return d.svg(x+legendWidth, top+max(height, 100)+10)
}

// beadBreakdown counts the gold beads that are kept, and the system's that are counted with them.
func beadBreakdown(system string, trials []trial, isKept func(document, goldBead int) bool) *evallib.Table {
	type side struct{ beads, strict, lax float64 }
	shapes := map[[2]int]*[2]side{}
	add := func(whose int, b bead, other *index) {
		shape := [2]int{len(b[sourceSide]), len(b[targetSide])}
		if shapes[shape] == nil {
			shapes[shape] = &[2]side{}
		}
		s := &shapes[shape][whose]
		strict, lax := other.judge(b)
		if s.beads++; strict {
			s.strict++
		}
		if lax {
			s.lax++
		}
	}
	for document, t := range trials {
		for i, b := range t.gold.beads {
			if isKept(document, i) {
				add(0, b, t.system)
			}
		}
		for i, owner := range t.owners() {
			if isKept(document, owner) {
				add(1, t.system.beads[i], t.gold)
			}
		}
	}
	table := evallib.NewTable(system+" by the shape of beads", "shape", "gold", "strict_recall", "lax_recall", "system", "strict_precision", "lax_precision")
	byFrequency := func(a, b [2]int) int {
		return cmp.Or(cmp.Compare(shapes[b][0].beads, shapes[a][0].beads), slices.Compare(a[:], b[:]))
	}
	for _, shape := range slices.SortedFunc(maps.Keys(shapes), byFrequency) {
		row := []any{fmt.Sprintf("%d-%d", shape[0], shape[1])}
		for _, s := range shapes[shape] {
			row = append(row, int(s.beads), evallib.Cell{Value: s.strict / s.beads, Format: "%.4f"}, evallib.Cell{Value: s.lax / s.beads, Format: "%.4f"})
		}
		table.Add(row...)
	}
	table.Note("A shape is the number of source and of target sentences. Beads with an empty side count in the overall precision, but not in the overall recall.")
	return table
}
