package cell

import (
	"fmt"
	"go/ast"
	"go/types"

	"evalnb/kernel/internal/symbols"
)

// A variable hides a built-in or a package only from the code that comes after
// it. Earlier declarations are checked again and again, so each cell remembers
// which of its names had such a meaning when it ran.

// notePredeclared has the cell remember its uses of built-ins and of packages under their own names.
func (d *draft) notePredeclared() {
	for name, object := range d.info.Uses {
		path, given := givenMeaning(object)
		if p, _ := symbols.Named(unmark(name.Name)); !given || p.Path != path {
			continue
		}
		if at := d.parser.Place(name.Pos()); at.Cell == d.cell {
			d.cell.NotePredeclared(at.Offset)
		}
	}
}

// keepPredeclared reports whether a name keeps a meaning that a variable has
// hidden since, and whether that took a change to the name.
func (u *unit) keepPredeclared(name *ast.Ident) (kept, changed bool) {
	at, b := u.parser.Place(name.Pos()), u.scope.get(name.Name)
	hidden := b != nil && b.kind == kindVar
	if !at.Predeclared() {
		// A file is written without knowledge of the variables of those who include it.
		foreign := hidden && at.Cell != nil && at.Cell.Included && !b.span.Cell.Included
		return foreign && isBuiltin(name.Name) && u.pending[name.Name] == "", false
	}
	if hidden {
		if p, isPackage := symbols.Named(name.Name); isPackage {
			name.Name = u.hiddenImport(p.Path)
			return true, true
		}
	}
	return true, false
}

func isBuiltin(name string) bool { return types.Universe.Lookup(name) != nil }

func isPredeclared(name string) bool {
	_, isPackage := symbols.Named(name)
	return isPackage || isBuiltin(name)
}

// A builtinSet is the built-in and package names that a function uses. Its meaning
// ends when a declaration hides one of them. They share one meaning, so that the
// function's guard has only one flag to test.
type builtinSet struct {
	paths   map[string]string // by name; "" for a built-in
	meaning *meaning
}

// givenMeaning reports whether an object is a built-in, or a package with this path.
func givenMeaning(object types.Object) (path string, ok bool) {
	if name, isPackage := object.(*types.PkgName); isPackage {
		return name.Imported().Path(), true
	}
	return "", object != nil && object.Parent() == types.Universe
}

// builtinSet returns the meaning of the names, and a name for it.
func (s *scope) builtinSet(paths map[string]string) (string, *meaning) {
	name := mark + "builtins" + digest(fmt.Sprint(paths))
	if _, ok := s.builtinSets[name]; !ok {
		s.builtinSets[name] = builtinSet{paths, newMeaning(name, "")}
	}
	return name, s.builtinSets[name].meaning
}

// endBuiltinSets ends the meanings that a new declaration cuts short. A variable
// ends none: as in Go, it hides a name only from the statements after it.
func (s *scope) endBuiltinSets(b *binding) {
	if b == nil || b.kind == kindVar {
		return
	}
	for name, e := range s.builtinSets {
		path, used := e.paths[b.name]
		// A function has no members, so name.X still reaches the package.
		if !used || path != "" && (b.kind == kindFunc || b.path == path) {
			continue
		}
		e.meaning.name, e.meaning.gone, e.meaning.ended = b.name, true, true
		delete(s.builtinSets, name)
	}
}
