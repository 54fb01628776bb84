package textfile

import (
	"cmp"
	"slices"

	"evalnb/evallib/internal/diag"
)

// A Source is what a loaded value remembers of where it came from.
// The zero Source is a value built in a cell.
type Source struct {
	Path        string
	Digest      *Digest // nil unless bytes were read
	Layout      string  // how the file was read, for provenance; "" if there was nothing to choose
	Preview     Preview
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

// With gives a copy that also holds these diagnostics.
func (s Source) With(more ...diag.Diagnostic) Source {
	s.Diagnostics = slices.Concat(s.Diagnostics, more)
	return s
}

// Warnings words the warnings among the diagnostics.
func (s Source) Warnings() []string { return diag.Render(s.Diagnostics, diag.Warning) }

// An Input is assignable to evallib.Input, which this package can't name: evallib imports it.
type Input = struct{ Role, Name, SHA256 string }

// Input describes the source for a result's provenance. It waits for the SHA-256.
func (s Source) Input(role string) Input {
	return Input{Role: role, Name: s.Name(), SHA256: s.Digest.SHA256()}
}
