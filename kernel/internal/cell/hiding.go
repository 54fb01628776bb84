package cell

import (
	"fmt"
	"go/types"
)

// An exposure is the built-in and package names that a function uses. Its life
// ends when a declaration hides one of them. They share one life, so that the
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

// exposure returns the life of the names, and a name for it.
func (s *scope) builtinSet(paths map[string]string) (string, *meaning) {
	name := mark + "exposure" + digest(fmt.Sprint(paths))
	if _, ok := s.builtinSets[name]; !ok {
		s.builtinSets[name] = builtinSet{paths, newMeaning(name, "")}
	}
	return name, s.builtinSets[name].meaning
}

// endBuiltinSets ends the lives that a new declaration cuts short. A variable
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
