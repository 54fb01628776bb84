// Package glossary holds what the library says of the names that are given to it as strings: its measures.
// Each task adds a section, and the kernel's help reads them.
package glossary

import (
	"cmp"
	"slices"
)

// A Term explains one measure.
type Term struct {
	Name    string
	Aliases []string
	Meaning string // a phrase
	Details string // sentences, or ""
	Better  string // "higher", "lower", or "" if neither is
}

// A Section holds the terms of one task. Its functions are called only when help is wanted.
type Section struct {
	Package  string // the name by which a cell knows it
	Function string // of the package, to read more: it lists the terms, or computes them

	Terms func() []Term
	// Find gives the terms that the task takes a name for, with the name's parameters filled in.
	Find func(name string) []Term
}

var sections []Section

// Add is for a package's init function.
func Add(s Section) { sections = append(sections, s) }

// Sections lists the sections, sorted by package.
func Sections() []Section {
	return slices.SortedStableFunc(slices.Values(sections), func(a, b Section) int {
		return cmp.Compare(a.Package, b.Package)
	})
}
