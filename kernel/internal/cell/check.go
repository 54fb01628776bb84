package cell

import (
	"cmp"
	"errors"
	"go/ast"
	"go/token"
	"go/types"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"evalnb/internal/version"
	"evalnb/kernel/internal/lower"
	"evalnb/kernel/internal/symbols"
)

// check type-checks the unit, once more whenever that shows a name to mean
// something other than it would in Go.
func (u *unit) check() {
	for u.checkOnce(); u.resolveNames(); {
		u.checkOnce()
	}
	if len(u.problems) == 0 {
		u.refuseEndlessInterfaces()
	}
}

// refuseEndlessInterfaces makes a check that Go leaves to the compiler.
func (u *unit) refuseEndlessInterfaces() {
	for e, recorded := range u.info.Types {
		if t, ok := recorded.Type.(*types.Interface); ok && recorded.IsType() && t.NumEmbeddeds() > 0 && writeKey(t).endless {
			u.record(types.Error{Pos: e.Pos(), Msg: "invalid recursive type: anonymous interface refers to itself"})
		}
	}
}

func (u *unit) checkOnce() {
	var imports []ast.Decl
	for _, name := range sortedKeys(u.imports) {
		path := &ast.BasicLit{Kind: token.STRING, Value: strconv.Quote(u.imports[name])}
		spec := &ast.ImportSpec{Name: ast.NewIdent(name), Path: path}
		imports = append(imports, &ast.GenDecl{Tok: token.IMPORT, Specs: []ast.Spec{spec}})
	}
	u.file = &ast.File{Name: ast.NewIdent(packagePath), Decls: append(imports, u.decls...)}
	u.pkg, u.info, u.problems = types.NewPackage(packagePath, packagePath), lower.NewInfo(), nil
	for t, name := range u.foreign {
		u.pkg.Scope().Insert(types.NewTypeName(token.NoPos, nil, name, t))
	}
	for _, member := range u.members {
		u.pkg.Scope().Insert(member)
	}
	config := &types.Config{
		GoVersion: version.Go, Importer: symbols.Importer{}, DisableUnusedImportCheck: true, Error: u.record,
	}
	checker := types.NewChecker(config, u.parser.Files, u.pkg, u.info)
	if err := checker.Files([]*ast.File{u.file}); err != nil && len(u.problems) == 0 && u.generics && len(u.info.Instances) > 0 {
		// After any error, even one that a cell may make, the checker doesn't
		// look for endless instantiation. A second round does just that.
		_ = checker.Files(nil) // errors go to record
	}
}

// record keeps an error, unless it is one that a cell may make.
func (u *unit) record(err error) {
	problem, _ := errors.AsType[types.Error](err)
	switch message := problem.Msg; {
	case strings.HasPrefix(message, "\t"): // points to another place for the error before
	case problem.Soft && unusedName.MatchString(message):
	case strings.HasSuffix(message, "missing function body"):
	default:
		u.problems = append(u.problems, problem)
	}
}

var unusedName = regexp.MustCompile(`^(declared and not used: \S+|(label )?\S+ declared and not used)$`)

// resolveNames applies what the last check found out about names, and reports
// whether it changed any.
func (u *unit) resolveNames() bool {
	if len(u.problems)+len(u.pending) == 0 && !u.hides {
		return false
	}
	undefined := map[token.Pos]bool{}
	for _, problem := range u.problems {
		undefined[problem.Pos] = undefined[problem.Pos] || strings.HasPrefix(problem.Msg, "undefined: ")
	}
	changed := false
	for _, decl := range u.decls {
		var body *ast.BlockStmt
		if f, ok := decl.(*ast.FuncDecl); ok && f.Name.Name != entryName {
			body = f.Body
		}
		ast.PreorderStack(decl, nil, func(n ast.Node, stack []ast.Node) bool {
			name, ok := n.(*ast.Ident)
			if !ok {
				return true
			}
			selector, _ := stack[len(stack)-1].(*ast.SelectorExpr)
			if selector != nil && selector.Sel == name {
				return true
			}
			object := u.info.Uses[name]
			if object == nil && undefined[name.Pos()] || u.topLevel(object) {
				if kept, renamed := u.keepPredeclared(name); renamed {
					changed = true
					return true
				} else if !kept && u.findVariable(name, len(stack) > 1 && stack[1] == body) {
					changed = true
					return true
				}
			}
			if selector != nil && object != nil && u.findPackage(name, selector.Sel) {
				changed = true
			}
			return true
		})
	}
	return changed
}

// topLevel reports whether a name was looked up outside all functions.
func (u *unit) topLevel(object types.Object) bool {
	if object == nil {
		return false
	}
	_, isPackage := object.(*types.PkgName)
	return isPackage || u.members[object.Name()] == object || object.Parent() == u.pkg.Scope() || object.Parent() == types.Universe
}

// findVariable points a name at a variable that the unit declares under a hidden name.
func (u *unit) findVariable(name *ast.Ident, inFunction bool) bool {
	switch {
	case inFunction && u.pending[name.Name] != "":
		name.Name = u.pending[name.Name]
	case u.meanings[name.Name+mark] != nil:
		name.Name += mark
	default:
		return false
	}
	return true
}

// findPackage lets name.member reach the preloaded package of that name when
// the user's name has no such member.
func (u *unit) findPackage(name, member *ast.Ident) bool {
	p, preloaded := symbols.Named(unmark(name.Name))
	if !preloaded || u.info.Uses[member] != nil {
		return false
	}
	switch object := u.info.Uses[name].(type) {
	case *types.PkgName:
		if object.Imported().Scope().Lookup(member.Name) != nil {
			return false
		}
	default:
		if !valid(object.Type()) {
			return false
		}
		if found, index, _ := types.LookupFieldOrMethod(object.Type(), true, u.pkg, member.Name); found != nil || index != nil {
			return false
		}
	}
	pkg, err := symbols.Import(p.Path)
	if err != nil || !member.IsExported() || pkg.Scope().Lookup(member.Name) == nil {
		return false
	}
	name.Name = u.hiddenImport(p.Path)
	return true
}

func sortedKeys[K cmp.Ordered, V any](m map[K]V) []K { return slices.Sorted(maps.Keys(m)) }
