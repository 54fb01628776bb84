package task

import (
	"fmt"
	"slices"

	"evalnb/evallib/internal/diag"
	"evalnb/evallib/internal/names"
)

// A Report collects diagnostics, about one system or about the whole evaluation.
//
// What is said of a system leaves out its name, and begins with a verb: "lacks 3 topics".
// Systems that share a text are then named together.
type Report struct {
	system string
	said   []diag.Diagnostic
}

// Add records diagnostics. In a system's report they are about that system.
func (r *Report) Add(diagnostics ...diag.Diagnostic) {
	for _, d := range diagnostics {
		if r.system != "" {
			d.System = r.system
		}
		r.said = append(r.said, d)
	}
}

// Warnf records a warning.
func (r *Report) Warnf(kind, format string, args ...any) { r.Add(diag.Warnf(kind, format, args...)) }

// Notef records a definition or setting that a table of the results must state, as a sentence.
func (r *Report) Notef(format string, args ...any) { r.Add(diag.Notef(diag.Method, format, args...)) }

// Diagnostics gives what was recorded.
func (r *Report) Diagnostics() []diag.Diagnostic { return slices.Clone(r.said) }

// NewReport starts a report outside [Evaluate], about a system or, with "", about none.
func NewReport(system string) *Report { return &Report{system: system} }

// PairIDs gives, for each of the gold's ids, its position among those of the report's system, or -1.
// It warns of missing items, with their effect, as in "costs recall", and of extra ones.
// No id in common is an error.
func (r *Report) PairIDs(itemName string, goldIDs, systemIDs []string, effect string) ([]int, error) {
	if slices.Equal(goldIDs, systemIDs) {
		return Positions(len(goldIDs)), nil
	}
	unpaired := make(map[string]int, len(systemIDs))
	for i, id := range systemIDs {
		unpaired[id] = i
	}
	positions := make([]int, len(goldIDs))
	var missing []string
	for i, id := range goldIDs {
		at, found := unpaired[id]
		if !found {
			at = -1
			missing = append(missing, id)
		}
		positions[i] = at
		delete(unpaired, id)
	}
	extra := slices.DeleteFunc(slices.Clone(systemIDs), func(id string) bool { _, ok := unpaired[id]; return !ok })
	hint := names.NearMiss(missing, extra)
	if hint != "" {
		hint = "; " + hint
	}
	if len(missing) == len(goldIDs) {
		return nil, fmt.Errorf("%s has no %s in common with the gold: it has %s, and the gold has %s%s",
			r.system, itemName, names.List(extra, 3), names.List(missing, 3), hint)
	}
	if len(missing) > 0 {
		r.Add(diag.Warnf(diag.MissingItems, "lacks %s of the gold (%s), which %s%s",
			names.Count(len(missing), itemName), names.List(missing, 3), effect, hint).On(missing))
	}
	if len(extra) > 0 {
		r.Warnf(diag.ExtraItems, "has %s that the gold lacks (%s), which the scores ignore",
			names.Count(len(extra), itemName), names.List(extra, 3))
	}
	return positions, nil
}

// Positions gives 0, 1, … n-1.
func Positions(n int) []int {
	positions := make([]int, n)
	for i := range positions {
		positions[i] = i
	}
	return positions
}

// Pick gives the values at these positions.
func Pick[T any](values []T, positions []int) []T {
	picked := make([]T, len(positions))
	for i, at := range positions {
		picked[i] = values[at]
	}
	return picked
}
