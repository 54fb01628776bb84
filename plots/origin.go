package plots

import (
	"slices"

	"evalnb/evallib"
	"evalnb/internal/lent"
)

// ofResults gives a figure the notes and warnings of the results that it draws.
func (f *Figure) ofResults(res *evallib.Results) *Figure {
	return f.inherit(printable(res.Diagnostics()), res.Warnings(), isSimulated(res.Diagnostics()))
}

func (f *Figure) ofScores(scores ...evallib.Scores) *Figure {
	var first, notes, warnings []string
	for _, s := range scores {
		own := printable(s.Diagnostics())
		if isSimulated(s.Diagnostics()) {
			first, own = append(first, own[0]), own[1:]
		}
		notes, warnings = append(notes, own...), append(warnings, s.Warnings()...)
	}
	if first == nil {
		return f.inherit(notes, warnings, false)
	}
	return f.inherit(append([]string{withFullStops(once(first)...)}, notes...), warnings, true)
}

// printable leaves out which columns of which file were read, and what the warnings count. That helps to check
// results, but a figure goes to readers who have neither the files nor the warnings.
func printable(said []evallib.Diagnostic) []string {
	isForTheAuthor := func(d evallib.Diagnostic) bool { return d.Kind == "columns" || d.Kind == "warning scope" }
	return lent.Notes(slices.DeleteFunc(slices.Clone(said), isForTheAuthor))
}

func isSimulated(said []evallib.Diagnostic) bool {
	return slices.ContainsFunc(said, func(d evallib.Diagnostic) bool { return d.Kind == "simulated" })
}

// inherit puts the first note of simulated data, which says so, before the figure's own.
// A long note that is shortened then keeps it. A note may begin with a name, such as bleu, so it gets no capital.
func (f *Figure) inherit(notes, warnings []string, simulated bool) *Figure {
	notes, ownAt := once(notes), 0
	if simulated {
		ownAt = 1
	}
	f.note = withFullStops(slices.Insert(notes, ownAt, sentences(f.note))...)
	f.warnings = once(slices.Concat(f.warnings, warnings))
	return f
}

// once leaves out repeated and empty lines.
func once(lines []string) (distinct []string) {
	seen := map[string]bool{"": true}
	for _, line := range lines {
		if !seen[line] {
			seen[line], distinct = true, append(distinct, line)
		}
	}
	return distinct
}
