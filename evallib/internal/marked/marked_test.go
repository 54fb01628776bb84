package marked

import (
	"strings"
	"testing"
)

func TestBracketsAreShownAsTyped(t *testing.T) {
	for _, typed := range []string{"[PER Mary]'s dog left.", "at [TIME 1:30 [LOC Chicago] time]", "去[LOC 北京]了"} {
		var text Text
		spans, err := text.WriteBrackets(typed, true)
		if got, _ := text.ShowPair(0, text.Len(), spans, spans); err != nil || got != "gold:   "+typed+"\nsystem: "+typed {
			t.Errorf("got %q, %v; want %q", got, err, typed)
		}
	}
}

func TestBadBrackets(t *testing.T) {
	for typed, want := range map[string]string{
		"[PER Mary": "never closed", "Mary]": "closes nothing", "[Mary]": "a label", "[PER ]": "no words", "a [": "a label",
		strings.Repeat("[A ", 10_001): "EVALNB_MAX_NESTING",
	} {
		if _, err := new(Text).WriteBrackets(typed, false); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.20q: got %v, want %q", typed, err, want)
		}
	}
}

func TestCrossingSpansStayBalanced(t *testing.T) {
	var text Text
	text.Write("a <b> c", false)
	got, html := text.ShowPair(0, 3, []Span{{Start: 0, End: 2, Label: "X"}, {Start: 1, End: 3, Label: "<Y>"}}, nil)
	if want := "gold:   [X a [<Y> <b>]][<Y>  c]\nsystem: a <b> c"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
	if strings.Count(html, "<span") != strings.Count(html, "</span>") || strings.Contains(html, "<Y>") || strings.Contains(html, "<b>") {
		t.Errorf("bad HTML: %s", html)
	}
}

func TestEveryLineOfALongSentenceHasItsLabels(t *testing.T) {
	typed := strings.TrimSpace(strings.Repeat("they met [PER Mary Smith] at noon ", 20))
	var text Text
	spans, err := text.WriteBrackets(typed, false)
	if err != nil {
		t.Fatal(err)
	}
	shown, html := text.ShowPair(0, text.Len(), spans, nil)
	var gold []string
	for pair := range strings.SplitSeq(shown, "\n\n") {
		above, below, _ := strings.Cut(pair, "\n")
		line, isLabelled := strings.CutPrefix(above, "gold:   ")
		if !isLabelled || !strings.HasPrefix(below, "system: ") || len(above) > 80 {
			t.Errorf("a line is too long, or lacks its labels:\n%s", pair)
		}
		gold = append(gold, line)
	}
	if got := strings.Join(gold, " "); got != typed {
		t.Errorf("the lines make up %q", got)
	}
	if strings.Count(html, ">gold<") != len(gold) || strings.Count(html, ">system<") != len(gold) {
		t.Errorf("%d lines, but the HTML is %s", len(gold), html)
	}
}
