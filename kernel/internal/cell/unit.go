package cell

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"evalnb/kernel/internal/cell/source"
	"evalnb/kernel/internal/symbols"
)

// A unit is a Go package put together for one check or one program: some new
// code and the live declarations that it reaches. Earlier functions come
// without their bodies, so a unit's size doesn't grow with the notebook's.
type unit struct {
	scope  *scope
	parser *source.Parser

	decls    []ast.Decl
	reached  map[string]bool
	meanings map[string]*meaning      // by the name that the unit declares
	owners   map[*token.File]*binding // of each parsed piece
	funcs    map[string]*ast.FuncDecl
	groups   map[source.Span]bool    // of constants
	imports  map[string]string       // paths by name
	members  map[string]types.Object // that a dot imports
	foreign  map[types.Type]string
	pending  map[string]string // the hidden names of variables that the cell is about to declare
	hooks    map[string]any
	sites    *sites
	wrapped  []*ast.CallExpr // the calls around those that leave out their error
	generics bool            // whether generic functions come with their bodies
	hides    bool            // whether a variable is named after a built-in or a package

	compiledTypes map[string]bool // by typeKey

	// The results of the last check.
	file     *ast.File
	pkg      *types.Package
	info     *types.Info
	problems []types.Error
}

func newUnit(s *scope) *unit {
	return &unit{
		scope: s, parser: source.NewParser(), sites: &sites{},
		reached: map[string]bool{}, meanings: map[string]*meaning{}, owners: map[*token.File]*binding{},
		funcs: map[string]*ast.FuncDecl{}, groups: map[source.Span]bool{}, imports: map[string]string{},
		foreign: map[types.Type]string{}, pending: map[string]string{}, hooks: map[string]any{},
		members: map[string]types.Object{}, compiledTypes: map[string]bool{},
	}
}

// add puts a declaration in the unit, with all that it reaches.
func (u *unit) add(decl ast.Decl) {
	u.decls = append(u.decls, decl)
	u.reach(decl)
}

func (u *unit) reach(node ast.Node) {
	for _, name := range mentions(node) {
		u.include(name)
	}
	for n := range ast.Preorder(node) {
		if selector, ok := n.(*ast.SelectorExpr); ok {
			if name, ok := selector.X.(*ast.Ident); ok && u.scope.get(name.Name) == nil {
				if p, ok := symbols.Named(name.Name); ok {
					u.imports[p.Name] = p.Path
				}
			}
		}
	}
}

// include adds the live declaration of a name, if there is one.
func (u *unit) include(name string) {
	b := u.scope.get(name)
	if b == nil || u.reached[name] {
		return
	}
	u.reached[name] = true
	u.meanings[variableName(b)] = b.meaning
	switch b.kind {
	case kindImport:
		if b.member {
			pkg, _ := symbols.Import(b.path)
			u.members[name] = pkg.Scope().Lookup(name)
		} else {
			u.imports[name] = b.path
		}
	case kindVar:
		u.hides = u.hides || isPredeclared(name)
		u.add(varDecl(variableName(b), b.storedType.spell(u)))
	case kindConst:
		u.includeConstants(b)
	case kindType:
		u.add(u.own(b, u.parser.TypeSpec(b.span)))
		for _, method := range u.scope.methodsOf(name) {
			u.include(method)
		}
	case kindFunc:
		header, _ := u.parser.Declaration(b.header)
		u.funcs[name] = header.(*ast.FuncDecl)
		u.add(u.own(b, header))
		if b.generic && u.generics {
			u.includeBody(name)
		}
	}
}

// variableName hides the two names that Go keeps for functions, and a variable
// that is named after a built-in, which earlier code still needs.
func variableName(b *binding) string {
	if b.kind != kindFunc && keptForFunctions(b.name) || b.kind == kindVar && isBuiltin(b.name) {
		return b.name + mark
	}
	return b.name
}

func keptForFunctions(name string) bool { return name == "init" || name == "main" }

func (u *unit) own(b *binding, decl ast.Decl) ast.Decl {
	u.owners[u.parser.Files.File(decl.Pos())] = b
	return decl
}

// ownerAt returns the live declaration that holds a position, or nil.
func (u *unit) ownerAt(pos token.Pos) *binding { return u.owners[u.parser.Files.File(pos)] }

func (u *unit) includeBody(name string) {
	u.include(name)
	b, decl := u.scope.get(name), u.funcs[name]
	if decl.Body == nil {
		whole, _ := u.parser.Declaration(b.span)
		*decl = *u.own(b, whole).(*ast.FuncDecl)
		u.reach(decl)
	}
}

// includeGenericBodies readies the unit for compiling, which instantiates them.
func (u *unit) includeGenericBodies() {
	u.generics = true
	for _, name := range sortedKeys(u.funcs) {
		if u.scope.get(name).generic {
			u.includeBody(name)
		}
	}
}

// includeConstants adds the group that declares b. Members that now mean
// something else become blanks, so that iota counts as before.
func (u *unit) includeConstants(b *binding) {
	if u.groups[b.span] {
		return
	}
	u.groups[b.span] = true
	decl, _ := u.parser.Declaration(b.span)
	var last ast.ValueSpec
	spelledOut := false
	for _, spec := range decl.(*ast.GenDecl).Specs {
		spec := spec.(*ast.ValueSpec)
		if spec.Values != nil {
			last = *spec
		} else if spelledOut {
			spec.Type, spec.Values = last.Type, last.Values
		}
		for i, name := range spec.Names {
			if member := u.scope.get(name.Name); name.Name == "_" || member != nil && member.span == b.span {
				continue
			}
			spelledOut, name.Name = true, "_"
			if len(spec.Names) == 1 {
				spec.Type, spec.Values = nil, []ast.Expr{number(0)}
			} else if spec.Type == nil && i < len(spec.Values) {
				spec.Values = slices.Clone(spec.Values)
				spec.Values[i] = number(0)
			}
		}
	}
	u.add(u.own(b, decl))
}

// foreignType returns a name for a type that no cell declared.
func (u *unit) foreignType(t types.Type) *ast.Ident {
	if u.foreign[t] == "" {
		u.foreign[t] = fmt.Sprint(mark, "type", len(u.foreign))
	}
	return ast.NewIdent(u.foreign[t])
}

// hiddenImport returns a name for a package that no user's name can hide.
func (u *unit) hiddenImport(path string) string {
	pkg, _ := symbols.Import(path)
	name := pkg.Name() + mark + "package"
	u.imports[name] = path
	return name
}
