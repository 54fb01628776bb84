package generation

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"evalnb/evallib/generation/internal/tokenize"
)

// traits are what one side's texts look like, for the warnings. They are counted once, on loading.
type traits struct {
	// Numbers of texts. Empty ones are left out.
	texts, endInSpacedStop, withSubwordMarks, withLineBreaks, withSeveralSentences, mostlyBeyondASCII int

	// Numbers of characters.
	letters, capitals, small, beyondASCII, unspaced, han, spaces, punctuation, looseAccents int

	sentenceTags []string
}

func traitsOf(texts []string) (t traits) {
	var ascii [utf8.RuneSelf]int
	for _, text := range texts {
		if text = tokenize.Trim(text); text != "" {
			t.observe(text, &ascii)
		}
	}
	for r, n := range ascii {
		t.add(rune(r), n)
	}
	return t
}

func (t *traits) observe(text string, ascii *[utf8.RuneSelf]int) {
	before, plain := t.beyondASCII, 0
	for _, r := range text {
		if r < utf8.RuneSelf {
			ascii[r]++
			plain++
		} else {
			t.add(r, 1)
		}
	}
	countIf := func(count *int, condition bool) {
		if condition {
			*count++
		}
	}
	t.texts++
	countIf(&t.mostlyBeyondASCII, t.beyondASCII-before > plain)
	countIf(&t.endInSpacedStop, strings.HasSuffix(text, " ."))
	countIf(&t.withSubwordMarks, strings.Contains(text, "@@ ") || strings.HasPrefix(text, "▁"))
	countIf(&t.withLineBreaks, strings.Contains(text, "\n"))
	countIf(&t.withSeveralSentences, strings.Contains(text, ". "))
	if !strings.Contains(text, "<") {
		return
	}
	for _, tag := range []string{"<n>", "<q>", "<t>", "</t>"} {
		if strings.Contains(text, tag) && !slices.Contains(t.sentenceTags, tag) {
			t.sentenceTags = append(t.sentenceTags, tag)
		}
	}
}

// add counts a character that occurs n times.
func (t *traits) add(r rune, n int) {
	const firstHan, lastHan, firstAccent, lastAccent = 0x4e00, 0x9fff, 0x300, 0x36f
	switch {
	case r == ' ':
		t.spaces += n
		return
	case firstAccent <= r && r <= lastAccent:
		t.looseAccents += n
		return
	case firstHan <= r && r <= lastHan:
		t.han += n
		t.unspaced += n
	case unicode.IsLower(r):
		t.small += n
	case unicode.IsUpper(r):
		t.capitals += n
	case !unicode.IsLetter(r):
		if strings.ContainsRune(".,?!。，？！", r) { // not the ' and - that transcripts keep within words
			t.punctuation += n
		}
		return
	case tokenize.IsUnspaced(r):
		t.unspaced += n
	}
	t.letters += n
	if r >= utf8.RuneSelf {
		t.beyondASCII += n
	}
}

// isUnspaced reports whether the texts are in a script without spaces. A third of the letters is enough,
// since one Chinese character says as much as several Latin letters.
func (t traits) isUnspaced() bool { return 3*t.unspaced > t.letters }

// isSegmented reports whether someone has put spaces between the words of such a script.
func (t traits) isSegmented() bool { return 5*t.spaces > t.letters }

// isChinese tells Chinese from Japanese, in which half of the letters are kana.
func (t traits) isChinese() bool { return 10*t.han > 9*t.unspaced }

func (t traits) script() string { return either(t.isChinese(), "Chinese", "a script without spaces") }

// looksTokenised is sacreBLEU's sign, 100 segments that end in " .", or else most of a small set.
func (t traits) looksTokenised() bool {
	return t.endInSpacedStop >= 100 || 2*t.endInSpacedStop > t.texts
}

// isBeyondASCII passes over the odd café in English. One letter in 70 of German is beyond ASCII.
func (t traits) isBeyondASCII() bool {
	return 400*(t.beyondASCII+t.looseAccents) > t.letters || t.mostlyBeyondASCII > 0
}

// casing is "" for a script without case.
func (t traits) casing() string {
	switch {
	case t.capitals > 0 && t.small > 0:
		return "in mixed case"
	case t.capitals > 0:
		return "in capitals"
	case t.small > 0:
		return "in lower case"
	}
	return ""
}
