package glyphs

import (
	"sort"
	"strings"
	"unicode/utf8"

	"github.com/go-text/typesetting/segmenter"
	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
)

// longest bounds the characters of a line, so that a huge name costs no more than a long one.
const longest = 400

// Shorten fits a name on one line of a width, and reports whether it had to cut it.
// It cuts the middle, since names often differ at the end.
func Shorten(style text.Style, name string, width vg.Length) (fitted string, cut bool) {
	name = Clean(name)
	if utf8.RuneCountInString(name) <= longest && style.Width(name) <= width {
		return name, false
	}
	runes := []rune(name)
	if len(runes) > 2*longest {
		runes = append(runes[:longest], runes[len(runes)-longest:]...)
	}
	letters := lettersOf(runes)
	keeping := func(n int) string {
		return strings.Join(letters[:n/2], "") + "…" + strings.Join(letters[len(letters)-(n+1)/2:], "")
	}
	tooWide := func(n int) bool { return style.Width(keeping(n+1)) > width }
	return keeping(sort.Search(min(len(letters)-1, longest), tooWide)), true
}

// lettersOf splits text where a reader would, so that a letter keeps its marks and a conjunct stays whole.
func lettersOf(runes []rune) (letters []string) {
	var s segmenter.Segmenter
	s.Init(runes)
	for each := s.GraphemeIterator(); each.Next(); {
		letters = append(letters, string(each.Grapheme().Text))
	}
	return letters
}

// phrasesOf splits text where a line may end, as after a hyphen, a slash or a Chinese character.
func phrasesOf(runes []rune) (phrases []string) {
	var s segmenter.Segmenter
	s.Init(runes)
	for each := s.LineIterator(); each.Next(); {
		phrases = append(phrases, string(each.Line().Text))
	}
	return phrases
}

// breakWord cuts a word that is wider than a line, as a path or a sentence of Chinese may be.
func breakWord(style text.Style, word string, width vg.Length) (head, tail string) {
	word = Clean(word)
	runes := []rune(word)
	if len(runes) <= longest && style.Width(word) <= width {
		return word, ""
	}
	for _, split := range []func([]rune) []string{phrasesOf, lettersOf} {
		parts := split(runes[:min(len(runes), longest)])
		fit := sort.Search(len(parts), func(n int) bool { return style.Width(strings.Join(parts[:n+1], "")) > width })
		if fit > 0 {
			head = strings.Join(parts[:fit], "")
			return head, word[len(head):]
		}
	}
	return word, ""
}

// Wrap breaks text, at spaces where it can, into at most so many lines of a width.
// It shortens what is left over, and reports whether any text was lost.
func Wrap(style text.Style, txt string, width vg.Length, most int) (wrapped string, cut bool) {
	var lines []string
	for _, paragraph := range style.Handler.Lines(txt) {
		words, fromRight := strings.Split(paragraph, " "), rightToLeft([]rune(paragraph))
		for len(words) > 0 && len(lines) < most {
			isLast := len(lines) == most-1
			n := len(words)
			if !isLast {
				n = wordsThatFit(style, words, width)
			}
			if n == 1 && !isLast {
				if head, tail := breakWord(style, words[0], width); tail != "" {
					lines, words[0] = append(lines, keepDirection(head, fromRight)), tail
					continue
				}
			}
			line, shortened := Shorten(style, strings.Join(words[:n], " "), width)
			lines, words = append(lines, keepDirection(line, fromRight)), words[n:]
			cut = cut || shortened
		}
		cut = cut || len(words) > 0
	}
	return strings.Join(lines, "\n"), cut
}

// wordsThatFit is at least 1. It adds up the words' own widths, which are remembered, before it shapes a whole line.
func wordsThatFit(style text.Style, words []string, width vg.Length) int {
	n, used, space := 1, style.Width(words[0]), style.Width(" ")
	for ; n < len(words); n++ {
		used += space + style.Width(words[n])
		if used > width {
			break
		}
	}
	for n > 1 && style.Width(strings.Join(words[:n], " ")) > width {
		n--
	}
	return n
}
