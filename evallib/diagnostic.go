package evallib

import (
	"slices"

	"evalnb/evallib/internal/diag"
)

// A Diagnostic is a warning or a note as data, for code that must act on one.
// To read them, use Warnings and Notes.
type Diagnostic struct {
	Kind     string   // such as "missing items", "cut off", "undefined" or "simulated"
	Severity string   // "warning" or "note"
	System   string   // "" if it is about the gold, or about all systems
	Against  []string // if set, it matters only beside one of these systems
	Measure  string
	Items    []string // nil unless it is about these items alone
	File     string
	Line     int
	Text     string // without its subject, which String puts in front; the wording may change
}

// String gives the whole message.
func (d Diagnostic) String() string { return diag.Diagnostic(d).String() }

// Warnings lists what you should know before trusting the numbers. One cause is said once,
// with all the systems that it concerns.
func (r *Results) Warnings() []string { return diag.Render(r.diagnostics(), diag.Warning) }

// Notes lists the definitions and settings that a table of these results must state.
// If any of the data is simulated, the first note says so.
func (r *Results) Notes() []string { return notesOf(r.diagnostics()) }

// Diagnostics gives the warnings and notes as data.
func (r *Results) Diagnostics() []Diagnostic { return published(r.diagnostics()) }

// Warnings lists the warnings of the [Results] that the scores came from, without those
// about other systems and measures.
func (s Scores) Warnings() []string { return diag.Render(s.diagnostics(), diag.Warning) }

// Notes lists the notes of the [Results] that the scores came from, such as that the data is simulated.
func (s Scores) Notes() []string { return notesOf(s.diagnostics()) }

// Diagnostics gives the warnings and notes as data.
func (s Scores) Diagnostics() []Diagnostic { return published(s.diagnostics()) }

func (r *Results) diagnostics() []diag.Diagnostic { return slices.Concat(r.said, r.caveats) }

func (s Scores) diagnostics() []diag.Diagnostic {
	if s.origin == nil {
		return nil
	}
	var own []diag.Diagnostic
	for _, list := range [][]diag.Diagnostic{s.origin.said, s.origin.caveats} {
		for _, d := range list {
			// Scores across systems have no system of their own.
			ofOtherSystem := s.system != "" && d.System != "" && d.System != s.system
			ofOtherMeasure := d.Measure != "" && d.Measure != s.measure.Name
			if !ofOtherSystem && !ofOtherMeasure {
				own = append(own, d)
			}
		}
	}
	return own
}

// notesOf says first, and in one note, what is simulated.
func notesOf(all []diag.Diagnostic) []string {
	var simulated, others []diag.Diagnostic
	for _, d := range all {
		if d.Kind == diag.Simulated {
			simulated = append(simulated, d)
		} else {
			others = append(others, d)
		}
	}
	if i := slices.IndexFunc(simulated, func(d diag.Diagnostic) bool { return d.System == "" }); i >= 0 {
		simulated = simulated[i : i+1]
	}
	return diag.Render(append(simulated, others...), diag.Note)
}

func published(all []diag.Diagnostic) []Diagnostic {
	return mapSlice(all, func(d diag.Diagnostic) Diagnostic {
		d.Against, d.Items = slices.Clone(d.Against), slices.Clone(d.Items)
		return Diagnostic(d)
	})
}
