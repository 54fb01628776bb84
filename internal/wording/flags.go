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

// Set words a cure that is a setting of a task's Scorer. It gives inGo, or under [CuresAsFlags] a --set
// for each field. These are typed as the flag takes them, as in "Tokenizer=zh", or are a bare name.
func Set(inGo string, fields ...string) string {
	if !CuresAsFlags.Load() {
		return inGo
	}
	var flags []string
	for _, field := range fields {
		name, value, hasValue := strings.Cut(field, "=")
		if hasValue {
			flags = append(flags, Flag("--set", "", name, value))
		} else {
			flags = append(flags, "--set "+FlagName(name))
		}
	}
	return strings.Join(flags, " ")
}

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
