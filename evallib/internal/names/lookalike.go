package names

import (
	"cmp"
	"fmt"
	"html"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

// LookAlikes warns of labels that were probably meant to be the same. It returns nil if none are.
func LookAlikes(kind string, labels []string) (warnings []string) {
	labels = slices.Compact(slices.Sorted(slices.Values(labels)))
	for _, likeness := range []struct {
		cause string
		key   func(string) string
	}{
		{"case or spacing", unspaced},
		{"punctuation, markup or the way a number is written", AlikeKey},
	} {
		first := make(map[string]string, len(labels))
		var pairs []string
		labels = slices.DeleteFunc(labels, func(label string) bool {
			key := likeness.key(label)
			other, seen := first[key]
			if seen {
				pairs = append(pairs, fmt.Sprintf("%q and %q", other, label))
			} else {
				first[key] = label
			}
			return seen
		})
		if pairs != nil {
			warnings = append(warnings, fmt.Sprintf("these %s differ only by %s, and count as different: %s", Plural(kind), likeness.cause, List(pairs, 5)))
		}
	}
	return warnings
}

// unspaced also folds full-width letters and drops invisible characters.
func unspaced(label string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsSpace(r) || r > unicode.MaxASCII && unicode.Is(unicode.Cf, r) {
			return -1
		}
		return unicode.ToLower(r)
	}, norm.NFKC.String(label))
}

var formattingTag = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)</?(a|b|i|u|p|br|em|strong|span|div|font|code|td)(\s[^<>]*)?/?>|\x1b\[[\d;]*m`)
})

// AlikeKey is the same for labels that [LookAlikes] would warn of.
// It keeps the marks that tag sets and grades give a meaning, as in PRP$, A-, -1, S' and yes?.
func AlikeKey(label string) string {
	text := label
	if strings.ContainsAny(text, "<&\x1b") {
		text = html.UnescapeString(formattingTag().ReplaceAllString(text, ""))
	}
	text = strings.TrimRight(unwrapped(strings.TrimRight(unspaced(text), ".,;")), ".,;")
	if text != "" && strings.Trim(text, "+-.0123456789") == "" {
		if number, err := strconv.ParseFloat(text, 64); err == nil && len(text) <= 15 {
			return strconv.FormatFloat(number, 'f', -1, 64)
		}
	}
	if !strings.ContainsFunc(text, unicode.IsLetter) {
		return cmp.Or(unspaced(label), label)
	}
	return withoutJoiners(text)
}

// unwrapped removes quotes and Markdown's emphasis from around a label.
func unwrapped(text string) string {
	for _, pair := range [][2]string{{`"`, `"`}, {"'", "'"}, {"“", "”"}, {"‘", "’"}, {"**", "**"}, {"*", "*"}, {"__", "__"}, {"_", "_"}, {"`", "`"}} {
		if inner, ok := strings.CutPrefix(text, pair[0]); ok {
			if inner, ok = strings.CutSuffix(inner, pair[1]); ok && inner != "" {
				text = inner
			}
		}
	}
	return text
}

// withoutJoiners drops the hyphens and underscores between letters, which stand for spaces.
func withoutJoiners(text string) string {
	if !strings.ContainsAny(text, "-_") {
		return text
	}
	runes := []rune(text)
	var kept strings.Builder
	for i, r := range runes {
		if (r == '-' || r == '_') && i > 0 && i+1 < len(runes) && unicode.IsLetter(runes[i-1]) && unicode.IsLetter(runes[i+1]) {
			continue
		}
		kept.WriteRune(r)
	}
	return kept.String()
}
