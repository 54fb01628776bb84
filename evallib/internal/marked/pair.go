package marked

import (
	"strings"

	"evalnb/evallib/internal/view"
)

// A stretch is some tokens that no span leaves, with the spans in them.
type stretch struct {
	start, end   int
	gold, system []Span
}

func (s stretch) isPlain() bool { return len(s.gold)+len(s.system) == 0 }

// stretches cuts the tokens wherever neither side has a span across. It needs sorted spans.
func stretches(start, end int, gold, system []Span) (all []stretch) {
	for from := start; from < end; {
		to, g, s := from+1, 0, 0
		for {
			if g < len(gold) && gold[g].Start < to {
				to, g = max(to, gold[g].End), g+1
			} else if s < len(system) && system[s].Start < to {
				to, s = max(to, system[s].End), s+1
			} else {
				break
			}
		}
		all = append(all, stretch{from, to, gold[:g], system[:s]})
		from, gold, system = to, gold[g:], system[s:]
	}
	return all
}

// lines breaks stretches into lines, and joins a line's neighbouring plain ones.
func (t *Text) lines(all []stretch) [][]stretch {
	lines, used := [][]stretch{nil}, 0
	for _, s := range all {
		gold, system := t.versions(plainNotation(), s)
		width := 1 + max(view.Width(gold), view.Width(system))
		if used > 0 && used+width > view.LineWidth && !t.isGlued(s.start) {
			lines, used = append(lines, nil), 0
		}
		used += width
		line := &lines[len(lines)-1]
		if last := len(*line) - 1; last >= 0 && (*line)[last].isPlain() && s.isPlain() {
			(*line)[last].end = s.end
		} else {
			*line = append(*line, s)
		}
	}
	return lines
}

func (t *Text) versions(n notation, s stretch) (gold, system string) {
	return t.render(n, s.start, s.end, s.gold), t.render(n, s.start, s.end, s.system)
}

// ShowPair gives the tokens from start up to end with the gold's spans and a system's, in brackets and as HTML.
// A long text is broken into lines, and each has "gold" and "system" beside it.
// The HTML repeats only the stretches that either side has marked.
func (t *Text) ShowPair(start, end int, gold, system []Span) (text, html string) {
	end, more := cut(start, end)
	var texts []string
	var page strings.Builder
	for _, line := range t.lines(stretches(start, end, within(gold, start, end), within(system, start, end))) {
		whole := stretch{}
		var columns [][]string
		for i, s := range line {
			if i == 0 {
				whole.start = s.start
			}
			whole.end = s.end
			whole.gold, whole.system = append(whole.gold, s.gold...), append(whole.system, s.system...)
			above, below := t.versions(htmlNotation(), s)
			if s.isPlain() {
				below = ""
			}
			columns = append(columns, []string{above, below})
		}
		above, below := t.versions(plainNotation(), whole)
		texts = append(texts, "gold:   "+above+"\nsystem: "+below)
		page.WriteString(view.StackedHTML([]string{"gold", "system"}, columns))
	}
	return strings.Join(texts, "\n\n") + more, page.String() + more
}
