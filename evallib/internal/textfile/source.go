package textfile

import (
	"cmp"
	"slices"
	"strings"

	"evalnb/evallib/internal/diag"
)

// A Source is what a loaded value remembers of where it came from.
// The zero Source is a value built in a cell.
type Source struct {
	Path        string
	Digest      *Digest // nil unless bytes were read
	Layout      string  // how the file was read, for provenance; "" if there was nothing to choose
	Preview     Preview
	Answers     Answers
	Call        Call // for a doubt that arises only beside another file
	Simulated   bool
	Diagnostics []diag.Diagnostic
}

// Name is the path, or says that there is none.
func (s Source) Name() string { return cmp.Or(s.Path, "(given as values)") }

// WasRead reports whether the value came from a file or a reader.
func (s Source) WasRead() bool { return s.Digest != nil }

// SameBytes reports whether both were read from the same bytes.
func (s Source) SameBytes(other Source) bool {
	return s.WasRead() && other.WasRead() && s.Digest.Equal(other.Digest)
}

// OtherAnswers gives the call that scores each of a system's spare columns, or "". It leaves out
// those that the gold has too, unless one file holds both sides.
func (s Source) OtherAnswers(gold Source) string {
	const mostCalls = 4
	var calls []string
	for _, column := range s.Answers.Spare {
		if len(calls) < mostCalls && (!slices.Contains(gold.Answers.Spare, column) || s.SameBytes(gold)) {
			calls = append(calls, s.Call.With(Settings{s.Answers.Role: column}))
		}
	}
	return strings.Join(calls, " or ")
}

// With gives a copy that also holds these diagnostics.
func (s Source) With(more ...diag.Diagnostic) Source {
	s.Diagnostics = slices.Concat(s.Diagnostics, more)
	return s
}

// Warnings words the warnings among the diagnostics.
func (s Source) Warnings() []string { return diag.Render(s.Diagnostics, diag.Warning) }
