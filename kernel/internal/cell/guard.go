package cell

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"evalnb/kernel/internal/cell/source"
)

// guard starts each function with a test that the names which it uses still
// mean what it was compiled for, and checks the unit again. Declared functions
// are refreshed as names change, but function values can't be found.
func (u *unit) guard() {
	flags := map[string]bool{}
	var guards []func()
	watch := func(function ast.Node, signature *ast.FuncType, body *ast.BlockStmt, name string) {
		if names := u.watched(body, name); len(names) > 0 {
			guards = append(guards, func() { u.insertGuard(function, signature, body, name, names, flags) })
		}
	}
	for _, name := range sortedKeys(u.funcs) {
		if decl := u.funcs[name]; decl.Body != nil {
			watch(decl, decl.Type, decl.Body, name)
		}
	}
	for n := range ast.Preorder(u.file) {
		if literal, ok := n.(*ast.FuncLit); ok {
			watch(literal, literal.Type, literal.Body, "")
		}
	}
	for _, insert := range guards {
		insert()
	}
	for _, name := range sortedKeys(flags) {
		u.decls = append(u.decls, varDecl(name, u.foreignType(types.Typ[types.Bool])))
	}
	if guards != nil {
		u.checkOnce()
	}
}

// watched lists the top-level names in a body, outside its function literals.
func (u *unit) watched(body *ast.BlockStmt, self string) []string {
	var names []string
	given := map[string]string{}
	outsideFunctions(body, func(n, _ ast.Node) {
		if selector, ok := n.(*ast.SelectorExpr); ok {
			names = append(names, u.hidingMethods(u.info.Selections[selector])...)
		}
		if id, ok := n.(*ast.Ident); ok {
			if name := u.declaredName(u.info.Uses[id]); name != self && u.meanings[name] != nil {
				names = append(names, name)
			}
			if path, ok := givenMeaning(u.info.Uses[id]); ok {
				given[unmark(id.Name)] = path
			}
		}
	})
	if len(given) > 0 {
		name, m := u.scope.builtinSet(given)
		u.meanings[name] = m
		names = append(names, name)
	}
	// An old instance of a generic method may still be reached through an interface.
	if b := u.scope.get(self); b != nil && b.generic && b.receiver != "" {
		names = append(names, self)
	}
	return distinct(names)
}

// hidingMethods lists the methods that a later cell could declare to hide a promoted
// field or method, and enters the meanings of their absence in the unit.
func (u *unit) hidingMethods(selection *types.Selection) []string {
	if selection == nil {
		return nil
	}
	var names []string
	level := []types.Type{selection.Recv()}
	for range len(selection.Index()) - 1 {
		var below []types.Type
		for _, t := range level {
			if named := namedType(t); named != nil && u.topLevel(named.Obj()) {
				name := named.Obj().Name() + "." + selection.Obj().Name()
				u.meanings[name] = u.scope.absence(name)
				names = append(names, name)
			}
			if s := structOf(t); s != nil {
				for field := range s.Fields() {
					if field.Embedded() {
						below = append(below, field.Type())
					}
				}
			}
		}
		level = below
	}
	return names
}

func flagName(name string) string { return strings.ReplaceAll(name, ".", mark) + mark + "gone" }

func (u *unit) insertGuard(function ast.Node, signature *ast.FuncType, body *ast.BlockStmt, name string, watched []string, flags map[string]bool) {
	s := site{place: u.parser.Place(function.Pos()), function: name}
	var condition ast.Expr
	for _, name := range watched {
		s.meanings = append(s.meanings, u.meanings[name])
		flags[flagName(name)] = true
		if flag := ast.NewIdent(flagName(name)); condition == nil {
			condition = flag
		} else {
			condition = &ast.BinaryExpr{X: condition, Op: token.LOR, Y: flag}
		}
	}
	var handOn []ast.Stmt
	if s.freshCopy = u.freshCopyOf(function); s.freshCopy != nil {
		handOn = forward(withReceiver(function, signature), s.freshCopy.name)
	}
	call := u.callHook(hookOutdated, number(u.sites.add(s)))
	body.List = slices.Insert(body.List, 0, ast.Stmt(&ast.IfStmt{Cond: condition, Body: block(append([]ast.Stmt{call}, handOn...)...)}))
}

// update is called by a guard that fails. It returns nil if the guarded function
// now has a fresh copy that is up to date.
func (w *workspace) update(s site) *stop {
	w.mu.Lock()
	defer w.mu.Unlock()
	var problems []source.Problem
	if s.freshCopy != nil {
		if problems = w.recompile(s.freshCopy); problems == nil {
			return nil
		}
	}
	i := slices.IndexFunc(s.meanings, func(m *meaning) bool { return m.gone && !w.mayKeepCode(s, m) })
	if i < 0 && s.freshCopy == nil {
		return nil // it keeps its code, or another goroutine has just declared the variable
	}
	what, m := s.function, s.meanings[max(i, 0)]
	if what == "" {
		what = "the function literal"
	}
	what += fmt.Sprintf(" in %s, line %d,", s.place.Cell.Name, s.place.Line())
	if !m.ended {
		return &stop{
			name:    nameStale,
			message: fmt.Sprintf("%s uses %s before its declaration has run", what, m.name),
			hint:    fmt.Sprintf("declare %s before the call", m.name),
		}
	}
	return &stop{
		name:     nameStale,
		message:  fmt.Sprintf("%s uses %s, which has been redefined since this function value was made", what, m.name),
		problems: problems,
		hint:     "run the cell that made the value again",
	}
}

// mayKeepCode reports whether a guard failed only because its own generic method was redefined, and
// all instances have followed. The old code has then been called through a method value.
func (w *workspace) mayKeepCode(s site, m *meaning) bool {
	receiver, _, _ := strings.Cut(s.function, ".")
	return m.name == s.function && !w.localInstances[receiver]
}
