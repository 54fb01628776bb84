package cell

import (
	"go/ast"
	"go/types"
	"slices"
)

// A stored value prints and behaves by its run-time type, which holds the
// methods of the type and of all that it contains. So when a method changes,
// the types that lead to it are compiled again, whether or not a cell names
// them: a struct that embeds its receiver, and each instance of a generic one.

// A compiledType is one that some program has given a run-time type.
type compiledType struct {
	*storedType
	meanings []*meaning // of its names
}

// noteType records a type that the unit's program has compiled.
func (w *workspace) noteType(u *unit, t types.Type) {
	named, isNamed := t.(*types.Named)
	if isNamed && !declaredInCell(named.Obj()) {
		return
	}
	stored := storeType(t)
	if stored == nil {
		if isNamed && named.TypeArgs().Len() > 0 {
			w.localInstances[named.Obj().Name()] = true
		}
		return
	}
	compiled := compiledType{storedType: stored}
	for _, name := range stored.names {
		compiled.meanings = append(compiled.meanings, w.scope.meaningOf(name))
	}
	key := typeKey(t)
	w.compiledTypes[key], u.compiledTypes[key] = compiled, true
}

// refreshTypes compiles again the types that lead to one of the named methods, but for those that are up to date.
func (w *workspace) refreshTypes(names []string, upToDate map[string]bool) {
	methods := slices.DeleteFunc(slices.Clone(names), func(name string) bool {
		b := w.scope.names[name]
		return b == nil || b.receiver == ""
	})
	if len(methods) == 0 {
		return
	}
	touched := map[string]bool{}
	retyped, _ := w.scope.affected(methods, nil)
	for _, name := range retyped {
		touched[name] = true
	}
	for _, method := range methods {
		touched[w.scope.names[method].receiver] = true
	}
	var outdated []compiledType
	for _, key := range sortedKeys(w.compiledTypes) {
		switch t := w.compiledTypes[key]; {
		case !t.existsIn(w.scope):
			delete(w.compiledTypes, key)
		case !upToDate[key] && slices.ContainsFunc(t.names, func(name string) bool { return touched[name] }):
			outdated = append(outdated, t)
		}
	}
	if len(outdated) == 0 || w.compileTypes(outdated...) {
		return
	}
	// One of them may no longer meet a constraint. Its old methods then refuse to run.
	for _, t := range outdated {
		if !w.compileTypes(t) {
			for _, name := range t.names {
				w.localInstances[name] = true
			}
		}
	}
}

func (t compiledType) existsIn(s *scope) bool {
	return slices.EqualFunc(t.names, t.meanings, func(name string, m *meaning) bool {
		return m != nil && s.meaningOf(name) == m
	})
}

// compileTypes installs a function that has the types as its parameters, and reports whether that worked.
func (w *workspace) compileTypes(list ...compiledType) bool {
	u := newUnit(w.scope)
	u.generics = true
	parameters := &ast.FieldList{}
	for _, t := range list {
		parameters.List = append(parameters.List, &ast.Field{Type: &ast.StarExpr{X: t.spell(u)}})
	}
	u.add(&ast.FuncDecl{Name: ast.NewIdent(mark + "types"), Type: &ast.FuncType{Params: parameters}, Body: block()})
	for u.check(); u.stubStale(nil); {
		u.check()
	}
	if len(u.problems) > 0 {
		return false
	}
	u.markAddressed()
	if u.guard(); len(u.problems) > 0 {
		return false
	}
	program, problem := w.compile(u, "", nil)
	if problem != nil {
		return false
	}
	program.Install()
	return true
}
