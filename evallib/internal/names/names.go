// Package names words the messages about names, ids and labels that don't match.
package names

import (
	"fmt"
	"slices"
	"strings"

	"evalnb/internal/wording"
)

// List joins names, giving at most a number of them and the number left out.
func List(names []string, most int) string {
	if len(names) > most {
		return fmt.Sprintf("%s and %d more", strings.Join(names[:most], ", "), len(names)-most)
	}
	return strings.Join(names, ", ")
}

// Count writes "1 topic" or "3 topics".
func Count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprint(n, " ", Plural(noun))
}

// Plural is [wording.Plural].
func Plural(noun string) string { return wording.Plural(noun) }

// Unknown is the error for a look-up of a kind ("system", "measure") that found nothing.
func Unknown(kind, name string, known []string) error {
	if len(known) == 0 {
		return fmt.Errorf("unknown %s %q: there are no %s", kind, name, Plural(kind))
	}
	hint := ""
	if near, ok := Nearest(name, known); ok {
		hint = fmt.Sprintf(" (did you mean %q?)", near)
	}
	return fmt.Errorf("unknown %s %q%s; the %s are %s", kind, name, hint, Plural(kind), List(known, 40))
}

// Index is the position of name in known. An unknown name panics, as a bad index does.
func Index(kind, name string, known []string) int {
	i := slices.Index(known, name)
	if i < 0 {
		panic(Unknown(kind, name, known))
	}
	return i
}

// Nearest finds the known name that name is most likely a slip for.
func Nearest(name string, known []string) (string, bool) {
	const longestCompared = 100
	if len(name) > longestCompared {
		return "", false
	}
	typed := []rune(strings.ToLower(name))
	best, least := "", max(1, len(typed)/3)+1
	for _, candidate := range known {
		if len(candidate) > longestCompared {
			continue
		}
		if d := editDistance(typed, []rune(strings.ToLower(candidate))); d < least {
			best, least = candidate, d
		}
	}
	return best, best != ""
}

func editDistance(a, b []rune) int {
	row := make([]int, len(b)+1)
	for j := range row {
		row[j] = j
	}
	for i := range a {
		diagonal := row[0]
		row[0] = i + 1
		for j := range b {
			replace := diagonal
			if a[i] != b[j] {
				replace++
			}
			diagonal = row[j+1]
			row[j+1] = min(replace, row[j]+1, row[j+1]+1)
		}
	}
	return row[len(b)]
}

// MeasureKey folds the spellings of a measure's name that always mean the same.
func MeasureKey(name string) string {
	return strings.ReplaceAll(strings.ToLower(strings.TrimSpace(name)), "@", "_")
}

// Duplicate finds a name that occurs twice.
func Duplicate(names []string) (string, bool) {
	seen := make(map[string]struct{}, len(names))
	for i, name := range names {
		if seen[name] = struct{}{}; len(seen) <= i {
			return name, true
		}
	}
	return "", false
}
