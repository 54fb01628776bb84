package tokenize

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// Alphanumeric is rouge_score's tokeniser, for lower-case text: runs of a to z and 0 to 9.
// All else is thrown away.
func Alphanumeric(tokens []string, text string) []string {
	start := 0
	for i := range len(text) {
		if b := text[i]; 'a' <= b && b <= 'z' || '0' <= b && b <= '9' {
			continue
		}
		if start < i {
			tokens = append(tokens, text[start:i])
		}
		start = i + 1
	}
	if start < len(text) {
		tokens = append(tokens, text[start:])
	}
	return tokens
}

// IsUnspaced reports whether r is of a script that is written without spaces between words.
func IsUnspaced(r rune) bool {
	const firstThai = 0xe00
	return r >= firstThai && unicode.In(r,
		unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Thai, unicode.Lao, unicode.Khmer, unicode.Myanmar)
}

// IsWordPart reports whether r is a letter or a digit of any script.
func IsWordPart(r rune) bool { return unicode.IsLetter(r) || unicode.IsNumber(r) }

// Unicode is Alphanumeric for every script: runs of letters and digits, with their combining marks.
// In a script without spaces, each letter is a token.
func Unicode(tokens []string, text string) []string {
	const nonJoiner, joiner = '\u200c', '\u200d' // they lie within Persian and Indic words
	start := -1
	inUnspaced := false
	for i, r := range text {
		if r >= utf8.RuneSelf && (unicode.IsMark(r) || r == nonJoiner || r == joiner) {
			continue
		}
		inWord := IsWordPart(r)
		unspaced := unicode.IsLetter(r) && IsUnspaced(r)
		if start >= 0 && (!inWord || unspaced || inUnspaced) {
			tokens = append(tokens, text[start:i])
			start = -1
		}
		if inWord && start < 0 {
			start = i
		}
		inUnspaced = unspaced
	}
	if start >= 0 {
		tokens = append(tokens, text[start:])
	}
	return tokens
}

// WordsOnly is split without the tokens that have no letter or digit.
func WordsOnly(split Func) Func {
	return func(tokens []string, text string) []string {
		before := len(tokens)
		tokens = split(tokens, text)
		kept := tokens[:before]
		for _, token := range tokens[before:] {
			if strings.ContainsFunc(token, IsWordPart) {
				kept = append(kept, token)
			}
		}
		return kept
	}
}
