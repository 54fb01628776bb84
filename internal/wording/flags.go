package wording

import (
	"encoding/csv"
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync/atomic"
)

// CuresAsFlags is set while "evalnb report" runs its cells. Whoever typed that command has no
// Go call to change, so a doubt then names the flag that cures it.
var CuresAsFlags atomic.Bool

// Cure gives the one of two wordings that the user can act on.
func Cure(inGo, asFlags string) string {
	if CuresAsFlags.Load() {
		return asFlags
	}
	return inGo
}

// A Constant is a value that is written as it is, such as alignment.FromOne.
type Constant string

// GoString leaves out the quotes.
func (c Constant) GoString() string { return string(c) }

// Set words a cure that gives values to fields of a task's Scorer; the arguments are a name and a value in turn.
// In Go they stand in place of the %s of call, such as "Scorer{%s}". Under [CuresAsFlags] each is a --set.
func Set(call string, fieldsAndValues ...any) string {
	var inGo, flags []string
	for pair := range slices.Chunk(fieldsAndValues, 2) {
		field := fmt.Sprint(pair[0])
		inGo = append(inGo, fmt.Sprintf("%s: %#v", field, pair[1]))
		flags = append(flags, Flag("--set", "", field, pair[1]))
	}
	return Cure(strings.Replace(call, "%s", strings.Join(inGo, ", "), 1), strings.Join(flags, " "))
}

// Setting names a field of a task's Scorer, or under [CuresAsFlags] its flag.
func Setting(field string) string { return Cure("Scorer."+field, "--set "+FlagName(field)) }

// Flag writes the flag that gives a value to a field, ready to paste into a shell.
func Flag(flag, prefix, field string, value any) string {
	setting := prefix + FlagName(field) + "=" + flagValue(value)
	if !regexp.MustCompile(`^[\pL\pN_.:=,/+-]+$`).MatchString(setting) {
		setting = "'" + strings.ReplaceAll(setting, "'", `'\''`) + "'"
	}
	return flag + " " + setting
}

// FlagName writes NoHeader as no-header, and TERAsian as ter-asian.
func FlagName(field string) string {
	field = strings.Replace(field, "ChrF", "Chrf", 1)
	field = regexp.MustCompile(`([A-Z]+)([A-Z][a-z])`).ReplaceAllString(field, "$1-$2")
	return strings.ToLower(regexp.MustCompile(`([a-z])([A-Z])`).ReplaceAllString(field, "$1-$2"))
}

func flagValue(value any) string {
	var text strings.Builder
	switch value := value.(type) {
	case map[string]string:
		encoder := json.NewEncoder(&text)
		encoder.SetEscapeHTML(false)
		_ = encoder.Encode(value) // a Builder takes any strings
	case []string:
		if slices.Equal(value, []string{""}) { // which an empty line can't tell from no value
			return `""`
		}
		_ = csv.NewWriter(&text).WriteAll([][]string{value})
	default:
		return strings.ReplaceAll(fmt.Sprint(value), "\t", `\t`)
	}
	return strings.TrimSuffix(text.String(), "\n")
}
