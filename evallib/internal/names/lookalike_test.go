package names

import (
	"strings"
	"testing"
)

func TestLabelsMeantToBeTheSame(t *testing.T) {
	const spacing, marks = "case or spacing", "punctuation, markup"
	for _, c := range []struct{ a, b, cause string }{
		{"ORG", "org", spacing}, {"not relevant", "not  relevant ", spacing}, {"ORG", "ＯＲＧ", spacing},
		{"yes", "yes\u200b", spacing}, {"a b", "a\u00a0b", spacing},
		{"ORG", "org.", marks}, {"yes", "<b>yes</b>", marks}, {"yes", `<span class="x">Yes</span><br/>`, marks},
		{"yes", "**yes**", marks}, {"yes", "`yes`", marks}, {"yes", `"yes".`, marks}, {"yes", "“yes”", marks},
		{"R&D", "R&amp;D", marks}, {"yes", "yes&nbsp;", marks}, {"not relevant", "not_relevant", marks},
		{"yes", "\x1b[1;32myes\x1b[0m", marks}, {"1", "1.0", marks}, {"1", "01", marks}, {"2", "**2**", marks},
	} {
		if got := LookAlikes("label", []string{c.a, "other", c.b}); len(got) != 1 || !strings.Contains(got[0], c.cause) {
			t.Errorf("%q and %q: got %q, want one warning of %s", c.a, c.b, got, c.cause)
		}
	}
}

func TestTagSetsHaveNoLookAlikes(t *testing.T) {
	labels := strings.Fields("PRP PRP$ WP WP$ . , : ; ... `` '' \" # $ * ** _ -LRB- -NONE- NONE S S' A A+ A- C C++ C# " +
		"1 -1 1.5 15 0.15 1-2 12 yes yes? <unk> unk <s> <p> <b> $. $, nmod nmod:poss 12345678901234567890 12345678901234567891")
	if got := LookAlikes("label", labels); got != nil {
		t.Errorf("got %q, want no warning", got)
	}
}
