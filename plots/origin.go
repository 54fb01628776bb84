package plots

import (
	"slices"
	"strings"

	"evalnb/evallib"
	"evalnb/internal/wording"
)

// ofResults gives a figure the notes and warnings of the results that it draws.
func (f *Figure) ofResults(res *evallib.Results) *Figure {
	if len(res.Systems()) > mostNamed {
		return f.inherit(res.Notes(), res.Warnings())
	}
	// Scores leave out the warnings about the systems that Select has dropped.
	var scores []evallib.Scores
	for _, system := range res.Systems() {
		scores = append(scores, res.Scores(system, res.Measures()[0]))
	}
	return f.ofScores(scores...)
}

func (f *Figure) ofScores(scores ...evallib.Scores) *Figure {
	var notes, warnings []string
	for _, s := range scores {
		notes, warnings = append(notes, s.Notes()...), append(warnings, s.Warnings()...)
	}
	return f.inherit(notes, warnings)
}

// inherit puts the word of simulated data first, where a long note that is shortened keeps it.
func (f *Figure) inherit(notes, warnings []string) *Figure {
	var first, last []string
	for _, note := range once(notes) {
		if wording.SaysSimulated(note) {
			first = append(first, note)
		} else {
			last = append(last, note)
		}
	}
	if first != nil {
		f.note = strings.Replace(f.note, wording.SimulatedMethod, "", 1)
	}
	f.note, f.warnings = sentences(slices.Concat(first, []string{f.note}, last)...), once(slices.Concat(f.warnings, warnings))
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
