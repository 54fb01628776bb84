package significance

import (
	"slices"
	"strings"

	"evalnb/evallib"
	"evalnb/internal/wording"
)

// inherit passes on what the scores' results warned of, since one who only tests never sees those.
func (t *Test) inherit(scores ...evallib.Scores) {
	if t != nil {
		inherit(&t.Method, &t.Warnings, scores)
		t.Interval.inherit(scores...)
	}
}

func (i *Interval) inherit(scores ...evallib.Scores) {
	if i != nil {
		inherit(&i.Method, &i.Warnings, scores)
	}
}

func inherit(method *string, warnings *[]string, scores []evallib.Scores) {
	for _, s := range scores {
		*method, *warnings = markSimulated(*method, s.Notes()), joinWarnings(*warnings, s.Warnings())
	}
}

func markSimulated(method string, notes []string) string {
	if slices.ContainsFunc(notes, wording.SaysSimulated) && !strings.HasSuffix(method, wording.SimulatedMethod) {
		return method + wording.SimulatedMethod
	}
	return method
}

// joinWarnings appends those of more that are new.
func joinWarnings(warnings, more []string) []string {
	if len(more) == 0 {
		return warnings
	}
	seen := make(map[string]bool, len(warnings))
	for _, warning := range warnings {
		seen[warning] = true
	}
	for _, warning := range more {
		if !seen[warning] {
			seen[warning], warnings = true, append(warnings, warning)
		}
	}
	return warnings
}
