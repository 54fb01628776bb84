package cell

import (
	"fmt"
	"go/ast"
	"go/token"
	"slices"
	"strconv"

	"evalnb/kernel/internal/cell/hint"
	"evalnb/kernel/internal/cell/source"
	"evalnb/kernel/internal/symbols"
)

// declarations is what a cell declares besides variables. All of it holds from
// the cell's start, as at the top level of a Go file.
type declarations struct {
	parser *source.Parser
	scope  *scope

	places   map[string]source.Place // of each declared name
	names    []string                // in the cell's order
	inits    []*ast.FuncDecl
	blanks   []ast.Decl // to be checked, but not kept
	problems []source.Problem
}

// declare enters the declarations in the scope, unchecked.
func declare(s *scope, parser *source.Parser, decls []ast.Decl) *declarations {
	d := &declarations{parser: parser, scope: s, places: map[string]source.Place{}}
	for _, decl := range decls {
		if decl, ok := decl.(*ast.GenDecl); ok {
			d.group(decl)
		}
	}
	for _, decl := range decls {
		if decl, ok := decl.(*ast.FuncDecl); ok {
			d.function(decl)
		}
	}
	return d
}

func (d *declarations) fail(at ast.Node, message, advice string) {
	d.problems = append(d.problems, source.Problem{Place: d.parser.Place(at.Pos()), Message: message, Hint: advice})
}

func (d *declarations) span(n ast.Node) source.Span { return d.parser.Span(n.Pos(), n.End()) }

func (d *declarations) bind(name *ast.Ident, b binding) {
	if first, taken := d.places[b.name]; taken {
		d.problems = append(d.problems, redeclared(b.name, first, d.parser.Place(name.Pos())))
		return
	}
	d.places[b.name] = d.parser.Place(name.Pos())
	d.names = append(d.names, b.name)
	d.scope.set(b)
}

func redeclared(name string, one, other source.Place) source.Problem {
	if other.Offset < one.Offset {
		one, other = other, one
	}
	return source.Problem{
		Place:   other,
		Message: fmt.Sprintf("%s redeclared in this cell (first on line %d)", name, one.Line()),
		Hint:    "a name can be declared again only in a later cell",
	}
}

func (d *declarations) group(decl *ast.GenDecl) {
	bound := len(d.names)
	var last *ast.ValueSpec
	for _, spec := range decl.Specs {
		switch spec := spec.(type) {
		case *ast.ImportSpec:
			d.importSpec(spec)
		case *ast.TypeSpec:
			d.typeSpec(spec)
		case *ast.ValueSpec:
			if last == nil || spec.Values != nil {
				last = spec
			}
			typeUses := mentions(&ast.ValueSpec{Type: last.Type, Values: last.Values})
			for _, name := range spec.Names {
				if name.Name != "_" {
					d.bind(name, binding{name: name.Name, kind: kindConst, span: d.span(decl), typeUses: typeUses})
				}
			}
		}
	}
	if decl.Tok == token.CONST && len(d.names) == bound {
		d.blanks = append(d.blanks, decl)
	}
}

func (d *declarations) typeSpec(spec *ast.TypeSpec) {
	if spec.Name.Name == "_" {
		d.blanks = append(d.blanks, &ast.GenDecl{Tok: token.TYPE, Specs: []ast.Spec{spec}})
		return
	}
	b := binding{name: spec.Name.Name, kind: kindType, span: d.span(spec), typeUses: mentions(spec)}
	if target, ok := ast.Unparen(spec.Type).(*ast.Ident); ok && spec.Assign.IsValid() {
		b.aliasOf = target.Name
	}
	d.bind(spec.Name, b)
}

func (d *declarations) importSpec(spec *ast.ImportSpec) {
	path, _ := strconv.Unquote(spec.Path.Value)
	pkg, err := symbols.Import(path)
	if err != nil {
		message, advice := hint.Import(path)
		d.fail(spec.Path, message, advice)
		return
	}
	name := identAt(spec.Pos(), pkg.Name())
	if spec.Name != nil {
		name = spec.Name
	}
	switch name.Name {
	case "_":
	case ".":
		for _, member := range pkg.Scope().Names() {
			if b := d.scope.names[member]; token.IsExported(member) && (d.places[member].Cell == nil || b.path != path || !b.member) {
				d.bind(identAt(spec.Pos(), member), binding{name: member, kind: kindImport, span: d.span(spec), path: path, member: true})
			}
		}
	default:
		b, repeated := d.scope.names[name.Name], d.places[name.Name].Cell != nil
		needless := b == nil && name.Name == pkg.Name() || repeated && b.path == path
		if !needless {
			d.bind(name, binding{name: name.Name, kind: kindImport, span: d.span(spec), path: path})
		}
	}
}

func (d *declarations) function(decl *ast.FuncDecl) {
	name := decl.Name.Name
	switch {
	case decl.Recv != nil && decl.Recv.NumFields() != 1:
		d.fail(decl.Recv, "a method must have one receiver", "")
		return
	case name == "_":
		d.blanks = append(d.blanks, decl)
		return
	case name == "init" && decl.Recv == nil:
		if decl.Type.TypeParams.NumFields()+decl.Type.Params.NumFields()+decl.Type.Results.NumFields() > 0 {
			d.fail(decl.Name, "func init must have no arguments and no return values", "")
		}
		d.inits = append(d.inits, decl)
		return
	}
	b := binding{
		name: name, kind: kindFunc, span: d.span(decl), header: d.parser.Span(decl.Pos(), decl.Body.Pos()),
		typeUses: mentions(decl.Type), generic: decl.Type.TypeParams != nil,
	}
	if decl.Recv != nil {
		b.receiver, b.generic = d.receiver(decl.Recv.List[0].Type)
		b.name = b.receiver + "." + name
		b.typeUses = distinct(slices.Concat(b.typeUses, mentions(decl.Recv), []string{b.receiver}))
	}
	d.bind(decl.Name, b)
}

// receiver returns the name of the type that a method belongs to.
func (d *declarations) receiver(typ ast.Expr) (name string, generic bool) {
	for n := range ast.Preorder(typ) {
		switch n := n.(type) {
		case *ast.IndexExpr, *ast.IndexListExpr:
			generic = true
		case *ast.Ident:
			name = n.Name
			for seen := map[string]bool{}; !seen[name]; {
				seen[name] = true
				if b := d.scope.get(name); b != nil && b.aliasOf != "" {
					name = b.aliasOf
				}
			}
			return name, generic
		}
	}
	return "_", false
}
