package cell

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"evalnb/kernel/internal/cell/source"
)

// A freshCopy is a function's text compiled again under a hidden name. An old
// function value whose guard fails hands its calls on to its fresh copy.
type freshCopy struct {
	name   string
	span   source.Span // from the parameters to the end of the body; all of a method
	method bool        // the copy takes the receiver as its first parameter
	key    string      // of its signature
}

// freshCopyOf declares a function's fresh copy, or returns nil if the function can't
// be compiled on its own: it is generic, or uses a local name from outside.
func (u *unit) freshCopyOf(function ast.Node) *freshCopy {
	var parameters token.Pos
	var signature types.Type
	name, method := "func", false
	switch f := function.(type) {
	case *ast.FuncLit:
		parameters, signature = f.Type.Params.Pos(), u.info.TypeOf(f)
	case *ast.FuncDecl:
		declared := u.info.Defs[f.Name].(*types.Func).Signature()
		if declared.TypeParams().Len()+declared.RecvTypeParams().Len() > 0 {
			return nil
		}
		name, parameters, signature = f.Name.Name, f.Type.Params.Pos(), declared
		if method = f.Recv != nil; method {
			all := slices.AppendSeq([]*types.Var{declared.Recv()}, declared.Params().Variables())
			flat := types.NewTuple(all...)
			parameters = f.Pos()
			signature = types.NewSignatureType(nil, nil, nil, flat, declared.Results(), declared.Variadic())
		}
	}
	storedType := storeType(signature)
	if storedType == nil || u.capturesLocals(function) {
		return nil
	}
	t := &freshCopy{span: u.parser.Span(parameters, function.End()), method: method, key: typeKey(signature)}
	t.name = name + mark + digest(t.key+t.span.Text())
	if !u.reached[t.name] {
		u.reached[t.name] = true
		u.add(&ast.FuncDecl{Name: ast.NewIdent(t.name), Type: storedType.spell(u).(*ast.FuncType)})
	}
	return t
}

func (u *unit) capturesLocals(function ast.Node) bool {
	for n := range ast.Preorder(function) {
		if id, ok := n.(*ast.Ident); ok {
			object := u.info.Uses[id]
			isLocal := object != nil && declaredInCell(object) && object.Parent() != nil && !u.topLevel(object)
			if isLocal && (object.Pos() < function.Pos() || object.Pos() >= function.End()) {
				return true
			}
		}
	}
	return false
}

// parse returns the declaration of the copy.
func (t *freshCopy) parse(parser *source.Parser) *ast.FuncDecl {
	if t.method {
		decl, _ := parser.Declaration(t.span)
		f := decl.(*ast.FuncDecl)
		return &ast.FuncDecl{Name: identAt(f.Name.Pos(), t.name), Type: withReceiver(f, f.Type), Body: f.Body}
	}
	f := parser.Literal(t.span)
	return &ast.FuncDecl{Name: identAt(f.Type.Params.Pos(), t.name), Type: f.Type, Body: f.Body}
}

// withReceiver returns a function's signature with any receiver as the first parameter.
// It gives a blank name to those that have none.
func withReceiver(function ast.Node, signature *ast.FuncType) *ast.FuncType {
	flat, parameters := *signature, *signature.Params
	if decl, ok := function.(*ast.FuncDecl); ok && decl.Recv != nil {
		parameters.List = slices.Concat(decl.Recv.List, parameters.List)
	}
	for _, field := range parameters.List {
		if field.Names == nil {
			field.Names = []*ast.Ident{identAt(field.Pos(), "_")}
		}
	}
	flat.Params = &parameters
	return &flat
}

// forward returns statements that leave the work of a function to another.
func forward(signature *ast.FuncType, to string) []ast.Stmt {
	call := callAround(to)
	for _, field := range signature.Params.List {
		for _, name := range field.Names {
			if name.Name == "_" {
				name.Name = fmt.Sprint(mark, "parameter", len(call.Args))
			}
			call.Args = append(call.Args, ast.NewIdent(name.Name))
		}
		if ellipsis, ok := field.Type.(*ast.Ellipsis); ok {
			call.Ellipsis = ellipsis.Pos()
		}
	}
	if signature.Results.NumFields() == 0 {
		return []ast.Stmt{&ast.ExprStmt{X: call}, &ast.ReturnStmt{}}
	}
	return []ast.Stmt{&ast.ReturnStmt{Results: []ast.Expr{call}}}
}

// recompile installs a fresh copy, unless it is there and up to date.
func (w *workspace) recompile(t *freshCopy) []source.Problem {
	reliesOn, installed := w.freshCopies[t.name]
	if installed && !slices.ContainsFunc(reliesOn, func(m *meaning) bool { return m.gone }) {
		return nil
	}
	u := newUnit(w.scope)
	u.generics = true
	decl := t.parse(u.parser)
	u.add(decl)
	for u.check(); u.stubStale(nil); {
		u.check()
	}
	if len(u.problems) > 0 {
		return u.explainAll()
	}
	if typeKey(u.info.Defs[decl.Name].Type()) != t.key {
		return []source.Problem{{Place: t.span.Place(), Message: "the types of its parameters or results have changed"}}
	}
	var meanings []*meaning
	for _, name := range u.watched(decl.Body, "") {
		meanings = append(meanings, u.meanings[name])
	}
	u.markAddressed()
	if u.guard(); len(u.problems) > 0 {
		return u.explainAll()
	}
	program, problem := w.compile(u, "", nil)
	if problem != nil {
		return []source.Problem{*problem}
	}
	program.Install()
	w.freshCopies[t.name] = meanings
	return nil
}
