package cell

import (
	"cmp"
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"

	"golang.org/x/tools/go/ast/astutil"

	"evalnb/kernel/internal/cell/source"
)

// A quotient is a division of integers that may drop a remainder. It outlives
// its cell, so it holds nothing of the unit.
type quotient struct {
	warning    source.Problem
	byConstant bool
}

// quotients knows which variables hold a quotient and which functions return
// one. It reads code in the written order, which is enough for a warning.
type quotients struct {
	*unit
	locals map[types.Object]*quotient
	named  map[string]*quotient // the top-level names that this cell sets
}

// keep hands what the cell has set on to later cells.
func (q *quotients) keep() {
	for name, held := range q.named {
		if q.scope.quotients[name] = held; held == nil {
			delete(q.scope.quotients, name)
		}
	}
}

func (q *quotients) heldBy(name *ast.Ident) *quotient {
	object := q.info.ObjectOf(name)
	topLevel := unmark(q.declaredName(object))
	if topLevel == "" {
		return q.locals[object]
	}
	if held, ok := q.named[topLevel]; ok {
		return held
	}
	return q.scope.quotients[topLevel]
}

func (q *quotients) assign(target ast.Expr, held *quotient) {
	name, ok := target.(*ast.Ident)
	if !ok {
		return
	}
	if object := q.info.ObjectOf(name); q.declaredName(object) != "" {
		q.named[unmark(object.Name())] = held
	} else if object != nil {
		q.locals[object] = held
	}
}

// follow visits a function's body and notes its assignments on the way. It
// returns a quotient that the function returns, or nil.
func (q *quotients) follow(body *ast.BlockStmt, visit func(ast.Node)) (returned *quotient) {
	literals := map[ast.Expr]*quotient{}
	assignAll := func(target func(int) ast.Expr, n int, values []ast.Expr) {
		held := make([]*quotient, n)
		for i := 0; i < n && n == len(values); i++ {
			held[i] = cmp.Or(literals[values[i]], q.in(values[i]))
		}
		for i := range n {
			q.assign(target(i), held[i])
		}
	}
	astutil.Apply(body, func(c *astutil.Cursor) bool {
		literal, ok := c.Node().(*ast.FuncLit)
		if ok {
			literals[literal] = q.follow(literal.Body, visit)
		}
		visit(c.Node())
		return !ok
	}, func(c *astutil.Cursor) bool {
		switch n := c.Node().(type) {
		case *ast.ValueSpec:
			assignAll(func(i int) ast.Expr { return n.Names[i] }, len(n.Names), n.Values)
		case *ast.AssignStmt:
			switch x, y := n.Lhs[0], n.Rhs[0]; n.Tok {
			case token.ADD_ASSIGN, token.SUB_ASSIGN, token.MUL_ASSIGN, token.QUO_ASSIGN:
				q.assign(x, cmp.Or(q.division(x, n.Tok, n.TokPos, y, x), q.in(y), q.in(x)))
			default:
				assignAll(func(i int) ast.Expr { return n.Lhs[i] }, len(n.Lhs), n.Rhs)
			}
		case *ast.IncDecStmt:
			q.assign(n.X, nil) // rounding up is deliberate
		case *ast.ReturnStmt:
			if len(n.Results) == 1 {
				returned = cmp.Or(returned, q.in(n.Results[0]))
			}
		}
		return true
	})
	return returned
}

// in returns a quotient that e's value comes from by plain arithmetic, or nil.
func (q *quotients) in(e ast.Expr) *quotient {
	switch e := ast.Unparen(e).(type) {
	case *ast.Ident:
		if hasInfo(q.info.TypeOf(e), types.IsInteger) {
			return q.heldBy(e)
		}
	case *ast.CallExpr:
		if name := calleeName(e); name != nil && hasInfo(q.info.TypeOf(e), types.IsInteger) {
			return q.heldBy(name)
		}
	case *ast.UnaryExpr:
		if e.Op == token.SUB {
			return q.in(e.X)
		}
	case *ast.BinaryExpr:
		switch e.Op {
		case token.ADD, token.SUB, token.MUL, token.QUO:
			if own := q.division(e.X, e.Op, e.OpPos, e.Y, e); own != nil {
				return own
			}
			return cmp.Or(q.in(e.X), q.in(e.Y))
		}
	}
	return nil
}

// division returns the quotient that an operation makes, or nil.
func (u *unit) division(left ast.Expr, op token.Token, at token.Pos, right, whole ast.Expr) *quotient {
	if op != token.QUO && op != token.QUO_ASSIGN || !hasInfo(u.info.TypeOf(left), types.IsInteger) || !hasInfo(u.info.TypeOf(right), types.IsInteger) {
		return nil
	}
	if named := namedType(u.info.TypeOf(whole)); named != nil && !declaredInCell(named.Obj()) {
		return nil // a time.Duration, say
	}
	x, y, result := u.info.Types[left].Value, u.info.Types[right].Value, u.info.Types[whole].Value
	if x != nil && y != nil && (result == nil || constant.Compare(constant.BinaryOp(result, token.MUL, y), token.EQL, x)) {
		return nil
	}
	return &quotient{byConstant: y != nil, warning: source.Problem{
		Place:   u.parser.Place(at),
		Message: "warning: " + u.text(left) + " " + op.String() + " " + u.text(right) + " divides integers, so the remainder is dropped",
		Hint:    "for a fraction, write float64(" + u.text(ast.Unparen(left)) + ") / float64(" + u.text(ast.Unparen(right)) + ")",
	}}
}
