package cell

import (
	"go/ast"
	"go/token"
	"go/types"
	"iter"
)

// markAddressed notes the top-level variables to which the unit makes a pointer.
func (u *unit) markAddressed() {
	for n := range ast.Preorder(u.file) {
		if variable := u.addressTaken(n); u.topLevel(variable) {
			if m := u.meanings[variable.Name()]; m != nil {
				m.addressed = true
			}
		}
	}
}

// shared yields the variables that a pointer or a function literal refers to.
func (u *unit) shared(root ast.Node) iter.Seq[types.Object] {
	return func(yield func(types.Object) bool) {
		var literalEnd token.Pos
		for n := range ast.Preorder(root) {
			variable := u.addressTaken(n)
			switch n := n.(type) {
			case *ast.FuncLit:
				literalEnd = max(literalEnd, n.End())
			case *ast.Ident:
				if n.Pos() < literalEnd {
					variable = u.info.Uses[n]
				}
			}
			if variable != nil && !yield(variable) {
				return
			}
		}
	}
}

// addressTaken returns the variable into which a node makes a pointer, or nil.
func (u *unit) addressTaken(n ast.Node) types.Object {
	switch n := n.(type) {
	case *ast.UnaryExpr:
		if n.Op == token.AND {
			return u.variableHolding(n.X)
		}
	case *ast.SliceExpr:
		if is[*types.Array](u.info.TypeOf(n.X)) {
			return u.variableHolding(n.X)
		}
	case *ast.SelectorExpr:
		if s := u.info.Selections[n]; s != nil && s.Kind() == types.MethodVal && !is[*types.Pointer](s.Recv()) {
			if receiver := s.Obj().(*types.Func).Signature().Recv(); receiver != nil && is[*types.Pointer](receiver.Type()) {
				return u.variableHolding(n.X)
			}
		}
	}
	return nil
}

// variableHolding returns the variable in whose own memory e lies, or nil.
func (u *unit) variableHolding(e ast.Expr) types.Object {
	switch e := ast.Unparen(e).(type) {
	case *ast.Ident:
		return u.info.Uses[e]
	case *ast.SelectorExpr:
		if is[*types.Struct](u.info.TypeOf(e.X)) {
			return u.variableHolding(e.X)
		}
	case *ast.IndexExpr:
		if is[*types.Array](u.info.TypeOf(e.X)) {
			return u.variableHolding(e.X)
		}
	}
	return nil
}

// is reports whether t's underlying type is of the kind T.
func is[T types.Type](t types.Type) bool {
	if t == nil {
		return false
	}
	_, ok := t.Underlying().(T)
	return ok
}
