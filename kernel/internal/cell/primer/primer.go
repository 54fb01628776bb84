// Package primer explains Go's keywords, built-in names and operators to someone who has never written Go.
package primer

import (
	_ "embed"
	"maps"
	"slices"
	"strings"
	"sync"
)

// In the text, "== " starts an entry and lists its words. Indented lines are an example that runs as a cell,
// and "// =>" in it gives what it shows.
//
//go:embed primer.txt
var text string

var entries = sync.OnceValue(func() map[string]string {
	byWord := map[string]string{}
	for _, entry := range strings.Split("\n"+text, "\n== ")[1:] {
		words, body, _ := strings.Cut(entry, "\n")
		for word := range strings.FieldsSeq(words) {
			byWord[word] = strings.TrimSpace(body)
		}
	}
	return byWord
})

// Explain returns the entry for a word, or "".
func Explain(word string) string { return entries()[word] }

// Words lists all that has an entry, sorted.
func Words() []string { return slices.Sorted(maps.Keys(entries())) }
