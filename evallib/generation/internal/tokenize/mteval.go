package tokenize

// The tokenisers that descend from NIST's mteval script. The references apply a series of
// regular expressions; one pass over the characters gives the same tokens.

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// A class says how a character behaves.
type class uint8

const (
	letter     class = iota // stays in its word
	space                   // ends a word
	alone                   // is always a token
	digit                   // stays in its word, and may hold a mark there
	mark                    // is a token unless it lies within a number, as in 3.5
	hyphen                  // is a token after a digit
	apostrophe              // begins a token in a final 's
)

// A scheme is the rules of one tokeniser.
type scheme struct {
	ascii [utf8.RuneSelf]class
	other func(rune) class
	// padded says that the reference puts a space at both ends of the text,
	// which parts the full stop from a final "2021."
	padded bool
}

func newScheme(padded bool, classOf func(rune) class) *scheme {
	s := &scheme{other: classOf, padded: padded}
	for r := range rune(utf8.RuneSelf) {
		s.ascii[r] = classOf(r)
	}
	return s
}

// first gives the class and the size of the first character.
func (s *scheme) first(text string) (class, int) {
	if text[0] < utf8.RuneSelf {
		return s.ascii[text[0]], 1
	}
	r, size := utf8.DecodeRuneInString(text)
	return s.other(r), size
}

// skipLetters gives the end of the ASCII letters from position i. Most of the time is spent here.
func (s *scheme) skipLetters(text string, i int) int {
	for i < len(text) && text[i] < utf8.RuneSelf && s.ascii[text[i]] == letter {
		i++
	}
	return i
}

// holdsMark reports whether a mark stays joined to the rest of the text.
func (s *scheme) holdsMark(rest string) bool {
	if rest == "" {
		return !s.padded
	}
	next, _ := s.first(rest)
	return next == digit
}

func (s *scheme) split(tokens []string, text string) []string {
	start := 0
	// The references part a mark from a character before it that is not a digit. Their matches
	// can't overlap, so a mark that was parted in this way doesn't part the next: "a..5" gives a . .5
	partsMark := s.padded
	afterDigit := false
	for i := 0; i < len(text); {
		if end := s.skipLetters(text, i); end > i {
			i, partsMark, afterDigit = end, true, false
			if i == len(text) {
				break
			}
		}
		kind, size := s.first(text[i:])
		end := i + size
		isToken := kind == alone
		switch kind {
		case mark:
			isToken = partsMark || !s.holdsMark(text[end:])
		case hyphen:
			isToken = afterDigit
		}
		if isToken || kind == space || kind == apostrophe && isPossessive(text[i:]) {
			if start < i {
				tokens = append(tokens, text[start:i])
			}
			start = end
			if isToken {
				tokens = append(tokens, text[i:end])
			} else if kind == apostrophe {
				start = i
			}
		}
		afterDigit = kind == digit
		if kind == mark {
			partsMark = !partsMark
		} else {
			partsMark = !afterDigit
		}
		i = end
	}
	if start < len(text) {
		tokens = append(tokens, text[start:])
	}
	return tokens
}

const asciiSymbols = "!\"#$%&()*+/:;<=>?@[\\]^_`{|}~"

func westernClass(r rune) class {
	switch {
	case IsSpace(r):
		return space
	case r >= utf8.RuneSelf:
		return letter
	case '0' <= r && r <= '9':
		return digit
	case r == '.' || r == ',':
		return mark
	case r == '-':
		return hyphen
	case strings.ContainsRune(asciiSymbols, r):
		return alone
	}
	return letter
}

func internationalClass(r rune) class {
	switch {
	case unicode.IsLetter(r):
		return letter
	case IsSpace(r):
		return space
	case unicode.IsNumber(r):
		return digit
	case unicode.IsPunct(r):
		return mark
	case unicode.IsSymbol(r):
		return alone
	}
	return letter
}

// chineseRanges are what sacreBLEU's "zh" splits. The first is a slip for Extension B, which is
// therefore left whole. It holds curly quotes and dashes, and every published score rests on it.
var chineseRanges = ranges{
	{0x2001, 0x2a6d}, {0x2e80, 0x2fdf}, {0x2ff0, 0x303f}, {0x3100, 0x312f}, {0x31a0, 0x31ef},
	{0x3200, 0x4db5}, {0x4e00, 0x9fbb}, {0xf900, 0xfa2d}, {0xfa30, 0xfa6a}, {0xfa70, 0xfad9},
	{0xfe10, 0xfe1f}, {0xfe30, 0xfe4f}, {0xff00, 0xffef},
}

// ranges holds the first and last character of each range, in rising order.
type ranges [][2]rune

func (all ranges) has(r rune) bool {
	for _, one := range all {
		if r <= one[1] {
			return r >= one[0]
		}
	}
	return false
}

func chineseClass(r rune) class {
	if chineseRanges.has(r) && !IsSpace(r) {
		return alone
	}
	return westernClass(r)
}

var (
	western       = newScheme(true, westernClass)
	international = newScheme(false, internationalClass)
	chinese       = newScheme(false, chineseClass)
)

// unescape replaces one entity after another, so "&amp;lt;" ends as "<".
func unescape(text string) string {
	if !strings.Contains(text, "&") {
		return text
	}
	text = strings.ReplaceAll(text, "&quot;", `"`)
	text = strings.ReplaceAll(text, "&amp;", "&")
	text = strings.ReplaceAll(text, "&lt;", "<")
	return strings.ReplaceAll(text, "&gt;", ">")
}

// V13a is sacreBLEU's default tokeniser, "13a". It parts ASCII punctuation from words.
func V13a(tokens []string, text string) []string {
	text = strings.ReplaceAll(trimEnd(text), "<skipped>", "")
	text = strings.ReplaceAll(text, "-\n", "")
	return western.split(tokens, unescape(text))
}

// International is sacreBLEU's "intl". It parts the punctuation and symbols of all scripts from words.
func International(tokens []string, text string) []string {
	return international.split(tokens, trimEnd(text))
}

// Chinese is sacreBLEU's "zh". Each Chinese character is a token, and the rest is split as by 13a.
func Chinese(tokens []string, text string) []string { return chinese.split(tokens, Trim(text)) }
