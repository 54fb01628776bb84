package view

import "strings"

// LineWidth is the number of characters after which [StackedHTML]'s callers begin a new line. It fits on A4 paper.
const LineWidth = 72

// StackedHTML is one line of a text in several versions, each beside its label. A column holds
// a piece of the text in every version, as escaped HTML. On a narrow screen a piece wraps within
// its row, so it stays beside its label.
func StackedHTML(labels []string, columns [][]string) string {
	const cell = "padding:0.15em 0.15em;border:0;vertical-align:top;text-align:left;line-height:1.7;white-space:normal;max-width:none"
	var b strings.Builder
	b.WriteString(`<div style="overflow-x:auto"><table style="margin:0.2em 0 0.5em;border:0;table-layout:auto;font-size:inherit">`)
	for row, label := range labels {
		b.WriteString(`<tr style="background-color:transparent;border:0">`)
		b.WriteString(`<td style="` + cell + `;padding-right:1em;white-space:nowrap;font-style:italic;opacity:0.7">` + HTML(label) + "</td>")
		for _, column := range columns {
			b.WriteString(`<td style="` + cell + `">` + column[row] + "</td>")
		}
		b.WriteString("</tr>")
	}
	b.WriteString("</table></div>")
	return b.String()
}
