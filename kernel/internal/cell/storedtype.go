package cell

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strconv"

	"evalnb/kernel/internal/symbols"
)

// A storedType spells a type in a later unit. Each unit has its own objects for the
// cells' types, so it names those; a library's types, which may be unexported
// or hidden by a user's name, it hands over as objects.
type storedType struct {
	spell speller
	names []string // the cells' types that it mentions
}

type speller func(u *unit) ast.Expr

// storeType returns nil for a type that can't be spelt outside the function
// that it comes from.
func storeType(t types.Type) *storedType {
	var m typeStorer
	spell := m.of(t)
	if m.failed {
		return nil
	}
	return &storedType{spell, m.names}
}

type typeStorer struct {
	names  []string
	failed bool
}

func (m *typeStorer) of(t types.Type) speller {
	switch t := types.Unalias(t).(type) {
	case *types.Basic:
		m.failed = m.failed || t.Kind() == types.Invalid
		return handOver(t)
	case *types.Named:
		return m.named(t)
	case *types.Pointer:
		element := m.of(t.Elem())
		return func(u *unit) ast.Expr { return &ast.StarExpr{X: element(u)} }
	case *types.Slice:
		element := m.of(t.Elem())
		return func(u *unit) ast.Expr { return &ast.ArrayType{Elt: element(u)} }
	case *types.Array:
		element, length := m.of(t.Elem()), t.Len()
		return func(u *unit) ast.Expr { return &ast.ArrayType{Len: number(length), Elt: element(u)} }
	case *types.Map:
		key, element := m.of(t.Key()), m.of(t.Elem())
		return func(u *unit) ast.Expr { return &ast.MapType{Key: key(u), Value: element(u)} }
	case *types.Chan:
		element, direction := m.of(t.Elem()), directions[t.Dir()]
		return func(u *unit) ast.Expr { return &ast.ChanType{Dir: direction, Value: element(u)} }
	case *types.Signature:
		parameters, results := m.tuple(t.Params(), t.Variadic()), m.tuple(t.Results(), false)
		return func(u *unit) ast.Expr { return &ast.FuncType{Params: parameters.list(u), Results: results.list(u)} }
	case *types.Struct:
		return m.structure(t)
	case *types.Interface:
		return m.methods(t)
	}
	m.failed = true
	return nil
}

var directions = map[types.ChanDir]ast.ChanDir{
	types.SendRecv: ast.SEND | ast.RECV, types.SendOnly: ast.SEND, types.RecvOnly: ast.RECV,
}

func handOver(t types.Type) speller {
	return func(u *unit) ast.Expr { return u.foreignType(t) }
}

func (m *typeStorer) byName(name string) speller {
	if !slices.Contains(m.names, name) {
		m.names = append(m.names, name)
	}
	return func(*unit) ast.Expr { return ast.NewIdent(name) }
}

func (m *typeStorer) named(t *types.Named) speller {
	name := t.Obj()
	if !declaredInCell(name) {
		return m.instance(handOver(t.Origin()), t)
	}
	m.failed = m.failed || name.Parent() != name.Pkg().Scope()
	return m.instance(m.byName(name.Name()), t)
}

func (m *typeStorer) instance(origin speller, t *types.Named) speller {
	if t.TypeArgs().Len() == 0 {
		return origin
	}
	var arguments []speller
	for argument := range t.TypeArgs().Types() {
		arguments = append(arguments, m.of(argument))
	}
	return func(u *unit) ast.Expr {
		instance := &ast.IndexListExpr{X: origin(u)}
		for _, argument := range arguments {
			instance.Indices = append(instance.Indices, argument(u))
		}
		return instance
	}
}

type storedField struct {
	name, tag string
	variadic  bool
	spell     speller
}

type storedFields []storedField

func (fields storedFields) list(u *unit) *ast.FieldList {
	list := &ast.FieldList{}
	for _, f := range fields {
		field := &ast.Field{Type: f.spell(u)}
		if f.name != "" {
			field.Names = []*ast.Ident{ast.NewIdent(f.name)}
		}
		if f.tag != "" {
			field.Tag = &ast.BasicLit{Kind: token.STRING, Value: strconv.Quote(f.tag)}
		}
		if f.variadic {
			field.Type = &ast.Ellipsis{Elt: field.Type}
		}
		list.List = append(list.List, field)
	}
	return list
}

func (m *typeStorer) tuple(t *types.Tuple, variadic bool) storedFields {
	var fields storedFields
	for i := range t.Len() {
		field, typ := storedField{name: unmark(t.At(i).Name())}, t.At(i).Type()
		if !token.IsIdentifier(field.name) {
			field.name = "_"
		}
		if t.At(0).Name() == "" {
			field.name = ""
		}
		if variadic && i == t.Len()-1 {
			field.variadic, typ = true, typ.Underlying().(*types.Slice).Elem()
		}
		field.spell = m.of(typ)
		fields = append(fields, field)
	}
	return fields
}

func unspeakable(member types.Object) bool { return !member.Exported() && !declaredInCell(member) }

func (m *typeStorer) structure(t *types.Struct) speller {
	var fields storedFields
	for i := range t.NumFields() {
		switch field := t.Field(i); {
		case unspeakable(field):
			return handOver(t)
		case field.Embedded():
			fields = append(fields, storedField{tag: t.Tag(i), spell: m.embedded(field.Name(), field.Type())})
		default:
			fields = append(fields, storedField{name: field.Name(), tag: t.Tag(i), spell: m.of(field.Type())})
		}
	}
	return func(u *unit) ast.Expr { return &ast.StructType{Fields: fields.list(u)} }
}

// embedded spells a type so that it gives the field its name.
func (m *typeStorer) embedded(name string, t types.Type) speller {
	if pointer, ok := t.(*types.Pointer); ok {
		element := m.embedded(name, pointer.Elem())
		return func(u *unit) ast.Expr { return &ast.StarExpr{X: element(u)} }
	}
	spell := func(*unit) ast.Expr { return ast.NewIdent(name) }
	if declared, ok := t.(interface{ Obj() *types.TypeName }); ok && declared.Obj().Pkg() != nil {
		switch path := declared.Obj().Pkg().Path(); {
		case path == packagePath:
			m.of(t)
			spell = m.byName(name)
		case symbols.Preloaded(path):
			spell = func(u *unit) ast.Expr {
				return &ast.SelectorExpr{X: ast.NewIdent(u.hiddenImport(path)), Sel: ast.NewIdent(name)}
			}
		default:
			m.failed = true
		}
	}
	if named, ok := t.(*types.Named); ok {
		return m.instance(spell, named)
	}
	return spell
}

func (m *typeStorer) methods(t *types.Interface) speller {
	if t.Empty() {
		return handOver(anyType)
	}
	var methods storedFields
	for method := range t.Methods() {
		if unspeakable(method) {
			return handOver(t)
		}
		methods = append(methods, storedField{name: method.Name(), spell: m.of(method.Type())})
	}
	return func(u *unit) ast.Expr { return &ast.InterfaceType{Methods: methods.list(u)} }
}
