package evallib

import (
	"fmt"
	"slices"
	"strings"

	"evalnb/evallib/internal/view"
)

// The narrowest column and page of the usual two-column styles, in points.
const (
	latexColumn = 219
	latexPage   = 450
)

// LaTeX gives a table environment for \usepackage{booktabs}. The notes join the caption, the warnings
// go into comments above it, and best values are bold. A table that is too wide for its place makes
// itself tighter and smaller, and then wraps its headings and names.
func (t *Table) LaTeX() string {
	environment, room := "table", latexColumn
	if t.spansPage {
		environment, room = "table*", latexPage
	}
	tabular := latexTabular{Table: t, numeric: t.numericColumns(), marked: t.markedColumns(), wrapped: -1}
	var body string
	if t.latexWidth() <= room {
		body = tabular.String()
	} else {
		body = tabular.fitted()
	}
	float := fmt.Sprintf("\\begin{%s}\n\\centering\n%s%s\n\\end{%[1]s}\n", environment, t.latexCaption(), body)

	var comments strings.Builder
	for _, warning := range t.warnings {
		comments.WriteString(view.LaTeXComment("Warning: " + warning))
	}
	if len(t.warnings) > 0 {
		for _, note := range t.remarks.onWarnings() {
			comments.WriteString(view.LaTeXComment(note))
		}
	}
	if view.NeedsUnicodeEngine(float) {
		comments.WriteString(view.LaTeXComment("Some letters here need XeLaTeX or LuaLaTeX, and a font that has them."))
	}
	return comments.String() + float
}

func (t *Table) latexCaption() string {
	var sentences []string
	notes := slices.DeleteFunc(t.Notes(), isIn(t.remarks.onWarnings()))
	for _, sentence := range append([]string{t.caption}, notes...) {
		if sentence = strings.TrimSpace(sentence); sentence == "" {
			continue
		}
		if !strings.ContainsAny(sentence[len(sentence)-1:], ".?!") {
			sentence += "."
		}
		sentences = append(sentences, sentence)
	}
	// Without a caption, a label would have no number to refer to.
	if sentences == nil && t.label == "" {
		return ""
	}
	// A name keeps its straight quotes, but prose has apostrophes.
	prose := strings.ReplaceAll(strings.Join(sentences, " "), "'s ", "’s ")
	caption := `\caption{` + view.LaTeX(prose) + "}\n"
	if t.label != "" {
		caption += `\label{` + t.label + "}\n"
	}
	return caption + "\\smallskip\n"
}

// latexWidth is a generous guess, in points. It only spares a narrow table the code that fits a wide one.
func (t *Table) latexWidth() int {
	const padding, indent = 12, 12
	total := 0
	for c, heading := range t.columns {
		text, mark := view.LaTeXWidth(heading), 0
		for _, row := range t.rows {
			text = max(text, view.LaTeXWidth(row[c].String())+indent*row[c].Indent)
			mark = max(mark, view.LaTeXWidth(row[c].Mark))
		}
		total += padding + text + mark
	}
	return total
}

// A latexTabular writes a table's grid.
type latexTabular struct {
	*Table
	numeric, marked []bool // by column

	isFitted bool
	wrapped  int // the column whose cells may wrap, or -1
}

// fitted lets TeX measure the table and take each step that is needed, since only TeX knows the
// paper's fonts and widths. The macros are local to the table, and need no package.
func (l latexTabular) fitted() string {
	l.isFitted, l.wrapped = true, l.longestTextColumn()
	grid := l.String()
	lines := []string{
		`\def\fittable{` + grid + `}`,
		`% Each step is taken only if the table is still too wide.`,
		`\def\fitstep#1{\sbox0{\fittable}\ifdim\wd0>\linewidth#1\fi}`,
	}
	steps := []string{`\fitstep{\setlength{\tabcolsep}{3pt}}`, `\fitstep{\small}`, `\fitstep{\footnotesize}`}
	if slices.ContainsFunc(l.columns, func(heading string) bool { _, _, ok := halves(heading); return ok }) {
		lines = append(lines, `\def\fithead#1#2{#1#2}`)
		steps = append(steps, `\fitstep{\def\fithead#1#2{\begin{tabular}[b]{@{}r@{}}#1\\#2\end{tabular}}}`)
	}
	if l.wrapped >= 0 {
		lines = append(lines, `\def\fitname#1{#1}`)
		steps = append(steps,
			`\fitstep{\def\fitname#1{}\sbox0{\fittable}% The names get the room that the rest leaves.`,
			`  \edef\fitroom{\the\dimexpr\linewidth-\wd0}\ifdim\fitroom<5em\def\fitroom{5em}\fi`,
			`  \def\fitname#1{\parbox[t]{\fitroom}{\raggedright\hangindent=0.5em\strut#1\strut}}}`)
	}
	cure := "ForPage, Keep or Digits"
	if l.spansPage {
		cure = "Keep or Digits"
	}
	steps = append(steps,
		`\fitstep{\setlength{\tabcolsep}{2pt}}`,
		`\fitstep{\PackageWarning{evalnb}{Use `+cure+` for the table that is too wide}}`)
	return strings.Join(slices.Concat(lines, steps, []string{`\fittable`}), "\n")
}

// longestTextColumn is -1 if no text is long enough to gain by wrapping.
func (l latexTabular) longestTextColumn() int {
	column, longest := -1, view.LaTeXWidth("a short name")
	for _, row := range l.rows {
		for c, cell := range row {
			if width := view.LaTeXWidth(cell.Text); !l.numeric[c] && width > longest {
				column, longest = c, width
			}
		}
	}
	return column
}

func (l latexTabular) String() string {
	var b strings.Builder
	b.WriteString(`\begin{tabular}{` + l.columnTypes() + "}\n\\toprule\n")
	writeRow := func(cell func(c int) string) {
		b.WriteString(strings.Join(mapSlice(upTo(len(l.columns)), cell), " & ") + " \\\\\n")
	}
	writeRow(l.heading)
	b.WriteString("\\midrule\n")
	for _, row := range l.rows {
		writeRow(func(c int) string { return l.cell(c, row[c]) })
	}
	b.WriteString("\\bottomrule\n\\end{tabular}")
	return b.String()
}

// columnTypes gives the marks of numbers a column of their own, so that the digits line up.
func (l latexTabular) columnTypes() string {
	types := l.alignments("l", "r")
	for c := range types {
		if l.marked[c] {
			types[c] += "@{}l"
		}
	}
	if l.isFitted {
		return "@{}" + strings.Join(types, "") + "@{}"
	}
	return strings.Join(types, "")
}

func (l latexTabular) heading(c int) string {
	text := view.LaTeX(l.columns[c])
	if c == l.wrapped {
		text = `\fitname{` + view.BreakableLaTeX(l.columns[c]) + `}`
	} else if above, below, ok := halves(l.columns[c]); ok && l.isFitted {
		text = `\fithead{` + view.LaTeX(above) + `}{` + view.LaTeX(below) + `}`
	}
	if l.marked[c] {
		text += " &"
	}
	return text
}

// halves cuts a long heading after the separator that is nearest to its middle.
func halves(heading string) (above, below string, ok bool) {
	const longestWhole = 8
	if view.Width(heading) <= longestWhole {
		return "", "", false
	}
	longer := len(heading)
	for i, r := range heading {
		if size := max(i+1, len(heading)-i-1); strings.ContainsRune(" _-/", r) && size < longer {
			above, below, longer = heading[:i+1], heading[i+1:], size
		}
	}
	return above, below, below != ""
}

func (l latexTabular) cell(c int, cell Cell) string {
	var text string
	switch {
	case cell.Format != "":
		text = view.LaTeX(strings.ReplaceAll(cell.String(), "-", "−"))
	case c == l.wrapped:
		text = view.BreakableLaTeX(cell.Text)
	default:
		text = view.LaTeX(cell.Text)
	}
	if cell.Best {
		text = `\textbf{` + text + `}`
	}
	if l.marked[c] {
		text += " &"
	}
	if cell.Mark != "" {
		text += `\textsuperscript{` + view.LaTeX(cell.Mark) + `}`
	}
	text = cell.indentation(`\quad `) + text
	if c == l.wrapped {
		return `\fitname{` + text + `}`
	}
	return text
}
