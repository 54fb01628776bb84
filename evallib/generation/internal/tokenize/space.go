// Package tokenize cuts text into tokens by the rules of sacreBLEU, rouge_score and jiwer.
//
// A tokeniser appends to a slice that the caller reuses. Its tokens are parts of the text, not copies.
package tokenize

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/cases"
	"golang.org/x/text/language"
)

// A Func appends the tokens of a text to tokens.
type Func func(tokens []string, text string) []string

// IsSpace is Python's str.isspace, which adds the separators U+001C to U+001F to Unicode's spaces.
func IsSpace(r rune) bool {
	if r < utf8.RuneSelf {
		return r == ' ' || '\t' <= r && r <= '\r' || 0x1c <= r && r <= 0x1f
	}
	return r <= 0x3000 && unicode.IsSpace(r)
}

// Trim removes the spaces at both ends.
func Trim(text string) string { return strings.TrimFunc(text, IsSpace) }

func trimEnd(text string) string { return strings.TrimRightFunc(text, IsSpace) }

// Lower is Python's str.lower. It differs from strings.ToLower on two letters:
// İ keeps its dot, and Σ becomes ς at the end of a word.
func Lower(text string) string {
	if strings.Contains(text, "İ") || strings.Contains(text, "Σ") {
		return cases.Lower(language.Und).String(text)
	}
	return strings.ToLower(text)
}

// Fields splits at spaces. It is sacreBLEU's tokeniser "none".
func Fields(tokens []string, text string) []string {
	for field := range strings.FieldsFuncSeq(text, IsSpace) {
		tokens = append(tokens, field)
	}
	return tokens
}

// Characters gives every character but spaces. It is sacreBLEU's tokeniser "char".
func Characters(tokens []string, text string) []string {
	for character := range strings.SplitSeq(text, "") {
		if r, _ := utf8.DecodeRuneInString(character); !IsSpace(r) {
			tokens = append(tokens, character)
		}
	}
	return tokens
}

// Spoken splits as jiwer does: at a plain space, or at two or more spaces of any kind.
// A lone tab or no-break space is part of a word.
func Spoken(tokens []string, text string) []string {
	text = Trim(text)
	start, gap, spaces := 0, 0, 0 // gap is where the spaces before this character begin
	for i, r := range text {
		if isPlain := ' ' < r && r < utf8.RuneSelf; !isPlain && IsSpace(r) {
			if spaces == 0 {
				gap = i
			}
			spaces++
			continue
		}
		if spaces > 1 || spaces == 1 && text[gap] == ' ' {
			tokens = append(tokens, text[start:gap])
			start = i
		}
		spaces = 0
	}
	if start < len(text) {
		tokens = append(tokens, text[start:])
	}
	return tokens
}

// ChrFWords gives the words of chrF++, which parts one ASCII punctuation mark from
// each word: the last character if it is one, else the first. "(hi)" gives "(hi" and ")".
func ChrFWords(tokens []string, text string) []string {
	const punctuation = "!\"#$%&'()*+,-./:;<=>?@[\\]^_`{|}~"
	for word := range strings.FieldsFuncSeq(text, IsSpace) {
		last := len(word) - 1
		switch {
		case last > 0 && strings.IndexByte(punctuation, word[last]) >= 0:
			tokens = append(tokens, word[:last], word[last:])
		case last > 0 && strings.IndexByte(punctuation, word[0]) >= 0:
			tokens = append(tokens, word[:1], word[1:])
		default:
			tokens = append(tokens, word)
		}
	}
	return tokens
}
