package evallib

import (
	"fmt"
	"strings"
	"unicode"

	"evalnb/evallib/internal/view"
)

// html uses only the elements that nbconvert's sanitiser lets through. It shows any other,
// such as th or sup, as raw text, and it drops the styles.
func (t *Table) html() string {
	t = t.folded()
	var b strings.Builder
	b.WriteString("<div>")
	if t.caption != "" {
		b.WriteString(view.NoteHTML(t.caption))
	}
	for _, line := range t.lead {
		b.WriteString(view.NoteHTML(line))
	}
	b.WriteString(`<div style="overflow-x:auto"><table style="margin:0.3em 0;table-layout:auto">`)
	b.WriteString(`<tr style="border-bottom:1px solid gray">`)
	alignments, markWidths := t.alignments("text-align:left", "text-align:right"), t.markWidths()
	for c, heading := range t.columns {
		fmt.Fprintf(&b, `<td role="columnheader" style="%s"><b>%s</b>%s</td>`,
			alignments[c], view.HTML(heading), markHTML("", markWidths[c]))
	}
	b.WriteString("</tr>\n")
	for _, row := range t.rows {
		b.WriteString("<tr>")
		for c, cell := range row {
			fmt.Fprintf(&b, `<td style="%s%s">%s%s</td>`,
				alignments[c], cell.style(), cell.html(), markHTML(cell.Mark, markWidths[c]))
		}
		b.WriteString("</tr>\n")
	}
	b.WriteString("</table></div>")
	for _, note := range t.notes {
		b.WriteString(view.NoteHTML(note))
	}
	for _, warning := range t.warnings {
		b.WriteString(view.WarningHTML(warning))
	}
	b.WriteString("</div>")
	return b.String()
}

// markWidths gives the room for the marks in each column of numbers, in ems of the marks' type.
// Each cell leaves that much, so that the digits line up.
func (t *Table) markWidths() []float64 {
	widths, isMarked := make([]float64, len(t.columns)), t.markedColumns()
	for _, row := range t.rows {
		for c, cell := range row {
			if !isMarked[c] {
				continue
			}
			width := 0.0
			for _, r := range view.Clean(cell.Mark) {
				if isNarrow := r == '†' || (r <= unicode.MaxASCII && !unicode.IsUpper(r) && r != 'm' && r != 'w'); isNarrow {
					width += 0.65
				} else {
					width++
				}
			}
			widths[c] = max(widths[c], width)
		}
	}
	return widths
}

func markHTML(mark string, width float64) string {
	const raised = `<span style="display:inline-block;min-width:%.2fem;font-size:75%%;line-height:1;` +
		`vertical-align:super;text-align:left"> %s</span>`
	switch {
	case mark != "": // the space shows only where the style is dropped, and there keeps the mark from the digits
		return fmt.Sprintf(raised, width, view.HTML(mark))
	case width > 0:
		return fmt.Sprintf(`<span style="font-size:75%%;padding-left:%.2fem"></span>`, width)
	}
	return ""
}

func (c Cell) html() string {
	text := view.HTML(c.String())
	if c.Best {
		text = "<b>" + text + "</b>"
	}
	return c.indentation("&emsp;") + text
}

func (c Cell) style() string {
	if c.Format != "" { // or 1e-12 would break at its hyphen, and a mark could leave its number
		return ";white-space:nowrap" + c.Tone.style()
	}
	return c.Tone.style()
}

func (t Tone) style() string {
	switch t {
	case Good:
		return ";background-color:" + view.GoodBackground
	case Bad:
		return ";background-color:" + view.BadBackground
	case Partial:
		return ";background-color:" + view.PartialBackground
	}
	return ""
}
