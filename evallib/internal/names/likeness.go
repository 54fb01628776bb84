package names

import (
	"slices"
	"strings"
)

// Likeness explains why names that only a system has may be the gold's, by [NearMiss] or else by [LookAlikes].
// It returns "" if none look so.
func Likeness(kind string, gold, systemOnly []string) string {
	if hint := NearMiss(gold, systemOnly); hint != "" {
		return hint
	}
	ofGold := LookAlikes(kind, gold)
	ofBoth := LookAlikes(kind, slices.Concat(gold, systemOnly))
	return strings.Join(slices.DeleteFunc(ofBoth, func(warning string) bool { return slices.Contains(ofGold, warning) }), "; ")
}
