package marked

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"evalnb/evallib/internal/view"
)

// MostShown is the number of tokens after which a view cuts a text.
const MostShown = 3000

// A notation writes a stretch of text with its spans.
type notation struct {
	escape      func(string) string
	open, close func(Span) string
}

func plainNotation() notation {
	return notation{view.Clean, func(s Span) string { return "[" + view.Clean(s.Label) + " " }, func(Span) string { return "]" }}
}

func htmlNotation() notation {
	return notation{
		escape: view.HTML,
		open: func(s Span) string {
			return `<span style="padding:0.1em 0.25em;border:1px solid rgba(128,128,128,0.55);border-radius:4px;color:#111;background-color:` + s.Background + `">`
		},
		close: func(s Span) string {
			// The space parts the label from the last word where an export drops the styles.
			return `<b style="font-size:70%;margin-left:0.1em">&nbsp;` + view.HTML(s.Label) + "</b></span>"
		},
	}
}

// within sorts the spans that start between start and end, outermost first, and cuts them at end.
func within(spans []Span, start, end int) []Span {
	var kept []Span
	for _, s := range spans {
		if s.End = min(s.End, end); s.Start >= start && s.Start < s.End {
			kept = append(kept, s)
		}
	}
	slices.SortStableFunc(kept, func(a, b Span) int { return cmp.Or(a.Start-b.Start, b.End-a.End) })
	return kept
}

// render needs sorted spans. Where two cross, the inner one is closed and opened again.
func (t *Text) render(n notation, start, end int, spans []Span) string {
	var b strings.Builder
	var open []Span
	for i := start; i < end; i++ {
		if i > start && !t.isGlued(i) {
			b.WriteByte(' ')
		}
		for ; len(spans) > 0 && spans[0].Start == i; spans = spans[1:] {
			open = append(open, spans[0])
			b.WriteString(n.open(spans[0]))
		}
		b.WriteString(n.escape(t.shown(i)))
		ends := func(s Span) bool { return s.End == i+1 }
		if first := slices.IndexFunc(open, ends); first >= 0 {
			for _, s := range slices.Backward(open[first:]) {
				b.WriteString(n.close(s))
			}
			open = slices.DeleteFunc(open, ends)
			for _, s := range open[first:] {
				b.WriteString(n.open(s))
			}
		}
	}
	return b.String()
}

func cut(start, end int) (int, string) {
	if end-start <= MostShown {
		return end, ""
	}
	return start + MostShown, fmt.Sprintf(" … (%d more tokens)", end-start-MostShown)
}
