// Package symbols gives the packages that a cell can use: their types for the
// type checker, their compiled values for the interpreter, and their docs.
// Each part of each package is loaded on first use, from data in the binary.
// All functions are safe for concurrent use.
package symbols

//go:generate go run ./generate

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"sync"

	"evalnb/kernel/internal/symbols/generated"
)

// A Package names a preloaded package.
type Package struct {
	Name, Path, Synopsis string
}

// Library reports whether the package is one of evalnb's own.
func (p Package) Library() bool { return strings.HasPrefix(p.Path, "evalnb/") }

// Packages lists the preloaded packages, sorted by name. No two share a name.
func Packages() []Package { return slices.Clone(sorted()) }

var sorted = sync.OnceValue(func() []Package {
	var all []Package
	for p := range maps.Values(generated.Packages) {
		all = append(all, Package{p.Name, p.Path, p.Synopsis})
	}
	slices.SortFunc(all, func(a, b Package) int { return cmp.Compare(a.Name, b.Name) })
	return all
})

// Named returns the preloaded package that a cell reaches by that name.
func Named(name string) (Package, bool) {
	all := sorted()
	i, ok := slices.BinarySearchFunc(all, name, func(p Package, name string) int { return cmp.Compare(p.Name, name) })
	if !ok {
		return Package{}, false
	}
	return all[i], true
}

// Preloaded reports whether a cell may import the path.
func Preloaded(path string) bool { return generated.Packages[path] != nil }
