package names

import (
	"fmt"
	"slices"
	"strings"
	"unicode"
)

// NearMiss explains why ids found only in the gold and ids found only in a system
// may be the same ones: case, zero padding or a prefix. It returns "" if none look so.
func NearMiss(goldOnly, systemOnly []string) string {
	return NearMissBetween("the gold's", goldOnly, "the system's", systemOnly)
}

// NearMissBetween is [NearMiss] for two sides that are called otherwise, as in "A's".
func NearMissBetween(whose string, goldOnly []string, whoseOther string, systemOnly []string) string {
	nearMiss := func(id, other, cause string) string {
		return fmt.Sprintf("%s %q and %s %q differ only by %s", whose, id, whoseOther, other, cause)
	}
	for _, likeness := range []struct {
		cause string
		key   func(string) string
	}{
		{"case or spacing", func(id string) string { return strings.ToLower(strings.TrimSpace(id)) }},
		{"zero padding", unpadded},
	} {
		if g, s, ok := firstMatch(goldOnly, systemOnly, likeness.key, likeness.key); ok {
			return nearMiss(g, s, likeness.cause)
		}
	}
	for _, strip := range []func(string) string{afterLetters, afterSeparator} {
		stripped := func(id string) string { return unpadded(strip(id)) }
		for _, keys := range [][2]func(string) string{{unpadded, stripped}, {stripped, unpadded}} {
			if g, s, ok := firstMatch(goldOnly, systemOnly, keys[0], keys[1]); ok {
				return nearMiss(g, s, "a prefix")
			}
		}
	}
	return ""
}

func firstMatch(gold, system []string, goldKey, systemKey func(string) string) (g, s string, found bool) {
	keys := make(map[string]string, len(gold))
	for _, id := range slices.Backward(gold) {
		keys[goldKey(id)] = id
	}
	for _, id := range system {
		if key := systemKey(id); key != "" && keys[key] != "" && keys[key] != id {
			return keys[key], id, true
		}
	}
	return "", "", false
}

// unpadded drops the leading zeros of each number in id, and the ".0" that spreadsheets add.
func unpadded(id string) string {
	id = strings.TrimSuffix(strings.ToLower(strings.TrimSpace(id)), ".0")
	isDigit := func(i int) bool { return i < len(id) && id[i] >= '0' && id[i] <= '9' }
	var b strings.Builder
	inNumber := false
	for i := range len(id) {
		if id[i] == '0' && !inNumber && isDigit(i+1) {
			continue
		}
		inNumber = isDigit(i)
		b.WriteByte(id[i])
	}
	return b.String()
}

func afterLetters(id string) string {
	return strings.TrimLeftFunc(id, func(r rune) bool { return !unicode.IsDigit(r) })
}

// afterSeparator takes no decimal point for a separator: 0.1 is not a spelling of 1.
func afterSeparator(id string) string {
	if at := strings.IndexAny(id, "_-:/."); at > 0 && id[at] == '.' && strings.Trim(id[:at], "0123456789") == "" {
		return id
	}
	return id[strings.IndexAny(id, "_-:/.")+1:]
}
