package glyphs

import (
	"slices"
	"strings"
	"testing"

	"evalnb/internal/testenv"
)

func setWithFonts(t *testing.T, text string) []Placed {
	t.Helper()
	line, _ := Set(primary(), text)
	if slices.ContainsFunc(line, func(g Placed) bool { return g.Missing }) {
		testenv.Missing(t, "fonts for Arabic and Indic scripts, such as Debian's fonts-noto-core")
	}
	return line
}

func sameShapes(a, b []Placed) bool {
	return slices.EqualFunc(a, b, func(a, b Placed) bool { return a.Glyph == b.Glyph })
}

// The orders are worked out by the rules of UAX #9. As in its examples, capitals stand for letters from right to left.
func TestOrderOfMixedText(t *testing.T) {
	hebrew := func(text string) string {
		return strings.Map(func(r rune) rune {
			if 'A' <= r && r <= 'Z' {
				return 'א' + r - 'A'
			}
			return r
		}, text)
	}
	for typed, seen := range map[string]string{
		"ABC":               "CBA",
		"run ABC DEF won":   "run FED CBA won",
		"ABC bm25 DEF":      "FED bm25 CBA",
		"ABC 25":            "25 CBA",
		"run ABC 25 DEF ok": "run FED 25 CBA ok",
		"run ABC 25 won":    "run 25 CBA won",
		"12 ABC":            "CBA 12",
		"\u200EABC won":     "CBA won",
	} {
		var got []rune
		for _, g := range setWithFonts(t, hebrew(typed)) {
			if g.Rune != '\u200E' {
				got = append(got, g.Rune)
			}
		}
		if string(got) != hebrew(seen) {
			t.Errorf("%s is drawn as %+q, want %s", typed, string(got), seen)
		}
	}
	line, brackets := setWithFonts(t, hebrew("A (B)")), setWithFonts(t, "()")
	if line[0].Glyph != brackets[0].Glyph || line[2].Glyph != brackets[1].Glyph {
		t.Error("brackets are not mirrored")
	}
}

func TestArabicIsJoined(t *testing.T) {
	const lam, zeroWidthNonJoiner = "ل", "\u200C"
	line, alone := setWithFonts(t, lam+lam+lam), setWithFonts(t, lam)
	forms := map[*Glyph]bool{alone[0].Glyph: true}
	for _, g := range line {
		forms[g.Glyph] = true
	}
	if len(forms) != 4 {
		t.Errorf("a letter alone, first, in the middle and last has %d forms, want 4", len(forms))
	}
	if apart := setWithFonts(t, lam+zeroWidthNonJoiner+lam); apart[0].Glyph != alone[0].Glyph {
		t.Error("letters are joined across a non-joiner")
	}
}

func TestDevanagariIsShaped(t *testing.T) {
	const ka, vowelI, ksha = "क", "ि", "क्ष"
	if line := setWithFonts(t, ka+vowelI); len(line) != 2 || !sameShapes(line[1:], setWithFonts(t, ka)) {
		t.Error("the vowel i doesn't stand before its consonant")
	}
	if line := setWithFonts(t, ksha); len(line) != 1 {
		t.Errorf("the conjunct is %d glyphs, want 1", len(line))
	}
}

func TestCutsKeepSyllablesWhole(t *testing.T) {
	const syllable = "क्षि"
	setWithFonts(t, syllable)
	shortened, _ := Shorten(Style(10), strings.Repeat(syllable, 30), 70)
	wrapped, _ := Wrap(Style(10), strings.Repeat(syllable, 30), 70, 3)
	if rest := strings.ReplaceAll(shortened+wrapped, syllable, ""); strings.Trim(rest, "…\n") != "" {
		t.Errorf("%q and %q hold parts of syllables", shortened, wrapped)
	}
}

func TestWrappedLinesKeepTheirDirection(t *testing.T) {
	wrapped, _ := Wrap(Style(10), "the best system is שלום by far", 90, 3)
	if want := "the best system is\n\u200Eשלום by far"; wrapped != want {
		t.Errorf("got %+q, want %+q", wrapped, want)
	}
}

func TestWrappingBreaksANameAtItsJoints(t *testing.T) {
	if got, _ := Wrap(Style(10), "organisation/model-70B", 70, 2); got != "organisation/\nmodel-70B" {
		t.Errorf("got %q", got)
	}
}
