// Package porter stems English words by Porter's algorithm (1980), with the changes
// that NLTK makes by default, since rouge_score's stemmed scores rest on them.
package porter

import "strings"

var irregular = map[string]string{
	"skies": "sky", "sky": "sky", "dying": "die", "lying": "lie", "tying": "tie", "news": "news", "howe": "howe",
	"inning": "inning", "innings": "inning", "outing": "outing", "outings": "outing",
	"canning": "canning", "cannings": "canning", "proceed": "proceed", "exceed": "exceed", "succeed": "succeed",
}

// Stem gives the stem of a lower-case word: "running" gives "run", and "ponies" gives "poni".
func Stem(word string) string {
	if stem, found := irregular[word]; found {
		return stem
	}
	if len(word) <= 2 {
		return word
	}
	word = dropPlural(word)
	word = dropParticiple(word)
	if stem, found := strings.CutSuffix(word, "y"); found && len(stem) > 1 && shapeOf(stem).endsInConsonant() {
		word = stem + "i"
	}
	word = shortenDoubleSuffix(word)
	word = step3.apply(word, 1)
	word = dropLastSuffix(word)
	return tidyEnd(word)
}

// A shape is what the rules ask about a stem. A y after a consonant is a vowel.
type shape struct {
	measure  int // how often a consonant follows a vowel: 0 in "tree", 1 in "trouble", 2 in "private"
	hasVowel bool
	ending   uint8 // a bit for each of the last letters, 1 for a consonant; the last letter is bit 0
}

func shapeOf(stem string) (s shape) {
	for i := range len(stem) {
		c := stem[i]
		isVowel := c == 'a' || c == 'e' || c == 'i' || c == 'o' || c == 'u' || c == 'y' && s.endsInConsonant()
		if !isVowel && i > 0 && !s.endsInConsonant() {
			s.measure++
		}
		s.ending <<= 1
		if isVowel {
			s.hasVowel = true
		} else {
			s.ending |= 1
		}
	}
	return s
}

func (s shape) endsInConsonant() bool { return s.ending&1 == 1 }

// isShort reports whether a stem is like "hop" or "us", to which a final e belongs.
func isShort(stem string) bool {
	s := shapeOf(stem)
	if s.measure != 1 {
		return false
	}
	return len(stem) == 2 || s.ending&0b111 == 0b101 && !endsInAny(stem, "w", "x", "y")
}

func endsInAny(word string, suffixes ...string) bool {
	for _, suffix := range suffixes {
		if strings.HasSuffix(word, suffix) {
			return true
		}
	}
	return false
}

// dropPlural is Porter's step 1a.
func dropPlural(word string) string {
	switch {
	case len(word) == 4 && strings.HasSuffix(word, "ies"):
		return word[:3]
	case endsInAny(word, "sses", "ies"):
		return word[:len(word)-2]
	case strings.HasSuffix(word, "ss"):
		return word
	}
	return strings.TrimSuffix(word, "s")
}

// dropParticiple is step 1b.
func dropParticiple(word string) string {
	switch {
	case len(word) == 4 && strings.HasSuffix(word, "ied"):
		return word[:3]
	case strings.HasSuffix(word, "ied"):
		return word[:len(word)-2]
	case strings.HasSuffix(word, "eed"):
		return rules{{"eed", "ee"}}.apply(word, 1)
	}
	stem, found := strings.CutSuffix(word, "ed")
	if !found {
		stem, found = strings.CutSuffix(word, "ing")
	}
	if !found || !shapeOf(stem).hasVowel {
		return word
	}
	last := len(stem) - 1
	isDoubled := last > 0 && stem[last] == stem[last-1] && shapeOf(stem).endsInConsonant()
	switch {
	case isDoubled && endsInAny(stem, "l", "s", "z"):
		return stem
	case isDoubled:
		return stem[:last]
	case endsInAny(stem, "at", "bl", "iz") || isShort(stem):
		return stem + "e"
	}
	return stem
}

// rules are suffixes with their replacements. Only the first that a word ends in is tried.
type rules []struct{ suffix, replacement string }

func (all rules) apply(word string, leastMeasure int) string {
	for _, rule := range all {
		if word[len(word)-1] != rule.suffix[len(rule.suffix)-1] { // the quick way past most rules
			continue
		}
		if stem, found := strings.CutSuffix(word, rule.suffix); found {
			if shapeOf(stem).measure < leastMeasure {
				return word
			}
			return stem + rule.replacement
		}
	}
	return word
}

var (
	step2 = rules{
		{"ational", "ate"}, {"tional", "tion"}, {"enci", "ence"}, {"anci", "ance"}, {"izer", "ize"}, {"bli", "ble"},
		{"entli", "ent"}, {"eli", "e"}, {"ousli", "ous"}, {"fulli", "ful"}, {"ization", "ize"}, {"ation", "ate"},
		{"ator", "ate"}, {"alism", "al"}, {"iveness", "ive"}, {"fulness", "ful"}, {"ousness", "ous"},
		{"aliti", "al"}, {"iviti", "ive"}, {"biliti", "ble"},
	}
	step3 = rules{
		{"icate", "ic"}, {"ative", ""}, {"alize", "al"}, {"iciti", "ic"}, {"ical", "ic"}, {"ful", ""}, {"ness", ""},
	}
	step4 = rules{
		{"al", ""}, {"ance", ""}, {"ence", ""}, {"er", ""}, {"ic", ""}, {"able", ""}, {"ible", ""}, {"ant", ""},
		{"ement", ""}, {"ment", ""}, {"ent", ""}, {"ou", ""}, {"ism", ""}, {"ate", ""}, {"iti", ""}, {"ous", ""},
		{"ive", ""}, {"ize", ""},
	}
)

// shortenDoubleSuffix is step 2.
func shortenDoubleSuffix(word string) string {
	if strings.HasSuffix(word, "logi") { // the l counts with the stem, so "geologi" is shortened too
		return rules{{"ogi", "og"}}.apply(word, 1)
	}
	return step2.apply(rules{{"alli", "al"}}.apply(word, 1), 1)
}

// dropLastSuffix is step 4.
func dropLastSuffix(word string) string {
	if endsInAny(word, "sion", "tion") {
		return rules{{"ion", ""}}.apply(word, 2)
	}
	return step4.apply(word, 2)
}

// tidyEnd is step 5.
func tidyEnd(word string) string {
	if stem, found := strings.CutSuffix(word, "e"); found && shapeOf(stem).measure > 0 && !isShort(stem) {
		word = stem
	}
	if strings.HasSuffix(word, "ll") && shapeOf(word).measure > 1 {
		return word[:len(word)-1]
	}
	return word
}
