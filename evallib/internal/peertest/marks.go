package peertest

import (
	"html"
	"regexp"
	"strings"
	"testing"

	"evalnb/evallib"
)

// Inks lists the texts of a view's drawings by their colour, each colour's in the order drawn.
func Inks(tb testing.TB, v evallib.View) map[string]string {
	tb.Helper()
	texts := map[string]string{}
	for _, text := range regexp.MustCompile(`<text [^>]*fill="([^"]*)"[^>]*>([^<]*)<`).FindAllStringSubmatch(StaysText(tb, v), -1) {
		texts[text[1]] = strings.TrimSpace(texts[text[1]] + " " + html.UnescapeString(text[2]))
	}
	return texts
}

// Says fails the test unless a view's text, however it is spaced, has each of some phrases.
func Says(tb testing.TB, v evallib.View, phrases ...string) {
	tb.Helper()
	text := strings.Join(strings.Fields(v.String()), " ")
	for _, phrase := range phrases {
		if !strings.Contains(text, phrase) {
			tb.Errorf("no %q in %s", phrase, text)
		}
	}
}
