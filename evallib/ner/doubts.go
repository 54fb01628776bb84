package ner

import (
	"fmt"
	"slices"
	"unicode"
	"unicode/utf8"

	"evalnb/evallib/internal/names"
	"evalnb/evallib/internal/textfile"
)

// swapSign says what suggests that a system is the gold standard.
func (g *Gold) swapSign(s *System) string {
	const rarer, enoughEntities = 5, 20
	broken := countBroken(g.spans, g.scheme)
	switch {
	case textfile.AuthorOf(g.heading) == textfile.System:
		return fmt.Sprintf("the gold's tags are headed %q", g.heading)
	case textfile.AuthorOf(s.heading) == textfile.Annotators:
		return fmt.Sprintf("the system's tags are headed %q", s.heading)
	case g.hasScores && !s.hasScores:
		return "only the gold has a confidence after each tag"
	case !s.running && len(s.spans) > 0 && rarer*countBroken(s.spans, s.scheme) < broken:
		sign := fmt.Sprintf("the gold's tags break %s %s, and the system's %s", g.scheme, names.Count(broken, "time"), names.Count(countBroken(s.spans, s.scheme), "time"))
		if g.joint {
			sign += "; a joint file has the gold's column first"
		}
		return sign
	case s.source.Path != "" && !s.lineEach && s.allowsChoice() && !g.allowsChoice():
		return "only the system has alternatives, or vague, optional or omitted entities"
	case g.joint && s.otherSide == nil && len(s.spans) >= enoughEntities &&
		slices.EqualFunc(g.spans, s.spans, func(a, b span) bool { return compareSpans(&a, &b) == 0 }):
		return "the gold is a joint file, and the system equals its gold column"
	}
	return ""
}

func (c *corpus) allowsChoice() bool {
	return c.running && (len(c.choices)+len(c.omitted) > 0 || slices.ContainsFunc(c.spans, func(s span) bool { return len(s.classes) > 1 }))
}

// endsInMidSentence is the one sign of a cut in a joint file, which has no second file to differ from.
func (c *corpus) endsInMidSentence() bool {
	const enoughSentences = 10
	stops := func(s sentence) bool {
		last := c.text.Token(s.end - 1)
		r, _ := utf8.DecodeLastRune(last)
		return unicode.In(r, unicode.Sentence_Terminal, unicode.Quotation_Mark, unicode.Pe) || string(last) == documentStart
	}
	n, stopped := len(c.sentences), 0
	if !c.unclosed || n <= enoughSentences || stops(c.sentences[n-1]) {
		return false
	}
	for _, s := range c.sentences[:n-1] {
		if stops(s) {
			stopped++
		}
	}
	return 10*stopped >= 9*(n-1)
}
