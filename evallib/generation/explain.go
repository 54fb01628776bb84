package generation

import (
	"fmt"
	"math"
	"strings"

	"evalnb/evallib"
	"evalnb/evallib/generation/internal/edit"
	"evalnb/evallib/internal/marked"
	"evalnb/evallib/internal/view"
)

// explain shows a segment as each of the measures saw it.
func (t *trial) explain(system string, segment int) evallib.View {
	page := &view.Page{}
	page.Heading(system + ", segment " + t.gold.ids[segment])
	for _, a := range t.gold.attributes {
		if strings.EqualFold(a.Name, "source") || strings.EqualFold(a.Name, "src") {
			addText(page, "source", a.Value(segment))
		}
	}
	references, output := t.gold.references[segment], t.outputs[segment]
	for r, reference := range references {
		addText(page, referenceLabel(r, len(references)), reference)
	}
	addText(page, "output", output)
	page.NeedsStyles()
	w := &workspace{longest: math.MaxInt64, mostPairs: math.MaxInt64} // what was scored is within the limits
	for _, f := range t.used {
		f.explain(page, w, references, output)
	}
	return page
}

func referenceLabel(r, references int) string {
	return either(references == 1, "reference", fmt.Sprint("reference ", r+1))
}

const (
	labelWidth = len("reference 1  ")
	markLegend = "A mark's number is the length of the longest matched n-gram that its tokens lie in."
	rowStyle   = `<div style="max-width:70em;text-align:left;line-height:1.8;padding-left:6.5em;text-indent:-6.5em">`
)

func padded(text string, width int) string {
	return text + strings.Repeat(" ", max(0, width-view.Width(text)))
}

// addRow adds a labelled text, whose HTML the caller has escaped. It may run from right to left.
func addRow(page *view.Page, label, text, html string) {
	page.Raw(padded(label, labelWidth)+text, rowStyle+
		`<i style="display:inline-block;width:6.5em;text-indent:0;opacity:0.7">`+label+`</i><span `+
		`dir="auto">`+html+"</span></div>")
}

func addText(page *view.Page, label, text string) {
	const longest = 10 * marked.MostShown
	if len(text) > longest {
		text = strings.ToValidUTF8(text[:longest], "") + " …"
	}
	text = strings.ReplaceAll(text, "\n", " ↵ ")
	addRow(page, label, view.Clean(text), view.HTML(text))
}

func more(hidden int) string {
	if hidden <= 0 {
		return ""
	}
	return fmt.Sprintf(" … (%d more)", hidden)
}

// spaced puts a space after each token.
func spaced(tokens []string) []string {
	for i := range tokens[:min(len(tokens), marked.MostShown)] {
		tokens[i] += " "
	}
	return tokens
}

// addMatches shows pieces of text, and marks each run that lies in matched n-grams of one length, up to order.
func addMatches(page *view.Page, label string, pieces []string, lengths []int, order int) {
	var text, html strings.Builder
	shown := min(len(pieces), marked.MostShown)
	for start, end := 0, 0; start < shown; start = end {
		length := lengths[start]
		for end < shown && lengths[end] == length {
			end++
		}
		whole := strings.Join(pieces[start:end], "")
		run := strings.TrimRight(whole, " ")
		gap := whole[len(run):]
		if length == 0 {
			text.WriteString(view.Clean(run) + gap)
			html.WriteString(view.HTML(run) + gap)
			continue
		}
		number := either(order > 1, fmt.Sprint(length), "")
		fmt.Fprintf(&text, "[%s]%s%s", view.Clean(run), number, gap)
		fmt.Fprintf(&html,
			`<span style="padding:0.1em 0.15em;border-radius:3px;background-color:rgba(0,158,115,%.2f)">%s`+
				`<span style="vertical-align:sub;font-size:65%%;opacity:0.7">%s</span></span>%s`,
			0.06+0.3*float64(length)/float64(order), view.HTML(run), number, gap)
	}
	rest := more(len(pieces) - shown)
	addRow(page, label, strings.TrimRight(text.String(), " ")+rest, html.String()+rest)
}

// addAlignment shows the output under the reference, with S, D or I under each substitution, deletion and insertion.
// Every line of a long segment has the labels.
func addAlignment(page *view.Page, label string, reference, output []string, ops []edit.Op, gap string) {
	shown := ops[:min(len(ops), marked.MostShown)]
	labels := []string{label, "output", ""}
	var text, html strings.Builder
	var lines [3]string
	var columns [][]string
	flush := func() {
		for i, line := range lines {
			text.WriteString(strings.TrimRight(padded(labels[i], labelWidth)+line, " ") + "\n")
		}
		html.WriteString(view.StackedHTML(labels, columns))
		lines, columns = [3]string{}, nil
	}
	for s := range steps(shown, reference, output) {
		cells := s.cells()
		width := max(view.Width(cells[0]), view.Width(cells[1]), 1)
		// Without gaps, the margins of a column still take a character's room.
		if lines[0] != "" && view.Width(lines[0])+width+len(columns)*(1-len(gap)) > view.LineWidth {
			flush()
		}
		for i, cell := range cells {
			lines[i] += padded(cell, width) + gap
		}
		columns = append(columns, s.html())
	}
	flush()
	rest := more(len(ops) - len(shown))
	page.Raw(text.String()+rest, html.String()+rest)
}

// cells gives the three lines of a step: the reference, the output and the letter of the edit.
func (s step) cells() [3]string {
	show := func(token string) string {
		if token == " " && s.op != edit.Hit {
			return "␣"
		}
		return either(token == "", "*", view.Clean(token))
	}
	return [3]string{show(s.reference), show(s.output), [...]string{"", "S", "D", "I"}[s.op]}
}

// html gives the three lines of a step, with an edit's tokens tinted.
func (s step) html() []string {
	cells := s.cells()
	tinted := func(token string) string {
		if s.op == edit.Hit {
			return view.HTML(token)
		}
		background := either(cells[2] == "S", view.PartialBackground, view.BadBackground)
		return `<span style="padding:0.1em;border-radius:3px;background-color:` + background + `">` + view.HTML(token) + "</span>"
	}
	return []string{tinted(cells[0]), tinted(cells[1]), `<b style="font-size:70%">` + cells[2] + "</b>"}
}
