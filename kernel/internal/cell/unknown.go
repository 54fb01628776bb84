package cell

import (
	"fmt"
	"go/ast"
	"go/types"
	"slices"
	"strings"

	"evalnb/kernel/internal/cell/hint"
	"evalnb/kernel/internal/symbols"
)

// adviseOnUnknown says what is known of an undefined name that stands alone, or "".
func (u *unit) adviseOnUnknown(path []ast.Node) string {
	name := path[0].(*ast.Ident)
	if advice := u.declaredLater(name, path); advice != "" {
		return advice
	}
	if line := u.endedDeclaration(name); line > 0 {
		return fmt.Sprintf("the %s of line %d lives only inside its loop, block or function; "+
			"to keep a value, declare the variable before the braces, and set it with = inside them", name.Name, line)
	}
	if failed := u.scope.lastFailed; slices.Contains(failed.names, name.Name) {
		return fmt.Sprintf("cell %d failed before it declared %s; mend that cell and run it again", failed.number, name.Name)
	}
	if call, ok := path[1].(*ast.CallExpr); ok {
		callee, _ := u.info.Uses[calleeName(call)].(*types.Func)
		takesMeasure := callee != nil && strings.Contains(parameterAt(callee, call, name), "measure")
		if takesMeasure && !call.Ellipsis.IsValid() && describeMeasure(name.Name, "") != "" {
			return fmt.Sprintf("a measure's name goes in quotes: %q", name.Name)
		}
	}
	if hint.Near(name.Name, u.scope.ownNames()) == nil {
		return adviseOnPackage(path)
	}
	return ""
}

// declaredLater advises on a name that the cell's statements declare further down.
func (u *unit) declaredLater(name *ast.Ident, path []ast.Node) string {
	entry, ok := path[len(path)-1].(*ast.FuncDecl)
	if !ok || entry.Name.Name != entryName {
		return ""
	}
	for _, statement := range entry.Body.List {
		for _, declared := range declaredBy(statement) {
			if declared.Name == name.Name && statement.End() > name.Pos() {
				return name.Name + " can be used only after the statement that declares it; " +
					"if a cell above declares it too, run that cell first"
			}
		}
	}
	return ""
}

// endedDeclaration returns the last line of the cell that declares the name in a block that has ended, or 0.
func (u *unit) endedDeclaration(name *ast.Ident) (line int) {
	at := u.parser.Place(name.Pos())
	for declared, object := range u.info.Defs {
		variable, ok := object.(*types.Var)
		if !ok || declared.Name != name.Name || variable.Parent() == nil || variable.Parent().Contains(name.Pos()) {
			continue
		}
		if place := u.parser.Place(declared.Pos()); place.Cell != nil && place.Cell == at.Cell && place.Offset < at.Offset {
			line = max(line, place.Line())
		}
	}
	return line
}

// candidatesFor lists the names that would fit where an undefined one stands alone.
// A built-in or a package that would not is no likelier for being spelt alike: "runs" is not "rune".
func (u *unit) candidatesFor(path []ast.Node) (names []string) {
	for _, object := range u.choicesAt(path) {
		fits := true
		switch object.(type) {
		case *types.Builtin:
			fits = isCalled(path)
		case *types.TypeName:
			fits = isCalled(path) || standsForType(path)
		case *types.PkgName:
			fits = false
		}
		if fits {
			names = append(names, unmark(object.Name()))
		}
	}
	names = append(names, u.scope.ownNames()...)
	if selector, ok := path[1].(*ast.SelectorExpr); ok {
		for _, p := range symbols.Packages() {
			if hint.Near(path[0].(*ast.Ident).Name, []string{p.Name}) != nil && hasMember(p, selector.Sel.Name) {
				names = append(names, p.Name)
			}
		}
	}
	return names
}

func hasMember(p symbols.Package, name string) bool {
	pkg, err := symbols.Import(p.Path)
	isIt := func(member string) bool { return strings.EqualFold(member, name) }
	return err == nil && slices.ContainsFunc(pkg.Scope().Names(), isIt)
}

func standsForType(path []ast.Node) bool {
	switch parent := path[1].(type) {
	case *ast.Field, *ast.ArrayType, *ast.MapType, *ast.ChanType, *ast.Ellipsis,
		*ast.StarExpr, *ast.TypeSpec, *ast.TypeAssertExpr:
		return true
	case *ast.ValueSpec:
		return parent.Type == path[0]
	case *ast.CompositeLit:
		return parent.Type == path[0]
	}
	return false
}

// adviseOnPackage is for Println or Scorer without the name of its package.
func adviseOnPackage(path []ast.Node) string {
	const most = 4
	name := path[0].(*ast.Ident)
	if !name.IsExported() || !isCalled(path) && !standsForType(path) {
		return ""
	}
	exact, _ := exportsEnding(name.Name)
	found := namesOf(slices.DeleteFunc(exact, func(e export) bool { return e.owner != nil }))
	switch {
	case len(found) == 0:
		return ""
	case len(found) > most:
		return fmt.Sprintf("put its package first, as in %s; ?%s lists them", found[0], name.Name)
	}
	return "put its package first: " + strings.Join(found, " or ")
}

// ownNames lists the live top-level names.
func (s *scope) ownNames() []string {
	var names []string
	for name, b := range s.names {
		if b.usable() && b.receiver == "" {
			names = append(names, name)
		}
	}
	return distinct(names)
}
