package cell

import (
	"go/ast"
	"go/types"
	"slices"

	"evalnb/kernel/internal/cell/source"
)

// refresh compiles again the functions that depend on the changed names, so
// that they see the new meaning or, when called, say why they can't. It
// passes over the functions to skip, and the types that are up to date.
func (w *workspace) refresh(changed []string, skip, upToDate map[string]bool) {
	_, names := w.scope.affected(changed, skip)
	names = slices.DeleteFunc(names, func(name string) bool { return w.scope.get(name) == nil })
	if len(names) > 0 {
		w.refreshFunctions(names)
	}
	// The body of a generic method is compiled with each instance of its type.
	generic := slices.DeleteFunc(names, func(name string) bool { return !w.scope.get(name).generic })
	w.refreshTypes(slices.Concat(changed, generic), upToDate)
}

func (w *workspace) refreshFunctions(names []string) {
	refused := map[string]source.Problem{}
	for {
		u := newUnit(w.scope)
		u.generics = true
		for _, name := range names {
			u.includeBody(name)
		}
		for name, problem := range refused {
			u.stub(name, []source.Problem{problem})
		}
		for u.check(); u.stubStale(nil); {
			u.check()
		}
		for _, name := range names {
			u.recordUses(name)
		}
		w.scope.commit()
		u.markAddressed()
		if u.guard(); len(u.problems) > 0 {
			return // the old code stays, and its guards stop it
		}
		program, problem := w.compile(u, "", nil)
		if problem == nil {
			program.Install()
			return
		}
		i := slices.IndexFunc(names, func(name string) bool { return w.scope.get(name).span.Contains(problem.Place) })
		if i < 0 || refused[names[i]].Message != "" {
			return
		}
		refused[names[i]] = *problem
	}
}

// stubStale replaces the bodies that no longer check, except those of the
// functions to keep, and reports whether there were any.
func (u *unit) stubStale(keep map[string]bool) bool {
	stale := map[string][]source.Problem{}
	for _, problem := range u.problems {
		b := u.ownerAt(problem.Pos)
		if b != nil && b.kind == kindFunc && !keep[b.name] && u.funcs[b.name].Body != nil && !isStub(u.funcs[b.name]) {
			stale[b.name] = append(stale[b.name], u.explain(problem))
		}
	}
	for _, name := range sortedKeys(stale) {
		u.stub(name, stale[name])
	}
	return len(stale) > 0
}

func (u *unit) stub(name string, problems []source.Problem) {
	decl := u.funcs[name]
	site := u.sites.add(site{place: u.scope.get(name).span.Place(), function: name, problems: problems})
	decl.Body = block(u.callHook(hookStale, number(site)), &ast.ForStmt{Body: block()})
}

func isStub(decl *ast.FuncDecl) bool { return !decl.Body.Lbrace.IsValid() }

// recordUses notes which names a function's body depends on.
func (u *unit) recordUses(name string) {
	b := *u.scope.get(name)
	b.bodyUses = nil
	if decl := u.funcs[name]; isStub(decl) {
		// Any name in it may be the one that mends it.
		whole, _ := source.NewParser().Declaration(b.span)
		b.bodyUses = mentions(whole)
	} else {
		for n := range ast.Preorder(decl.Body) {
			if id, ok := n.(*ast.Ident); ok && u.topLevel(u.info.Uses[id]) {
				b.bodyUses = append(b.bodyUses, unmark(id.Name))
			}
		}
		b.bodyUses = distinct(b.bodyUses)
	}
	u.scope.set(b)
}

// declaredName returns the name under which the unit declares an object, or "".
func (u *unit) declaredName(object types.Object) string {
	if method, ok := object.(*types.Func); ok && method.Signature().Recv() != nil {
		if b := u.ownerAt(method.Pos()); declaredInCell(method) && b != nil && b.receiver != "" {
			return b.name
		}
		return ""
	}
	if object != nil && (object.Parent() == u.pkg.Scope() || u.members[object.Name()] == object) {
		return object.Name()
	}
	return ""
}
