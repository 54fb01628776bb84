package cell

import (
	"go/ast"
	"go/types"
	"strings"
)

// warnOfArithmetic warns of what compiles but means something else in Python or R: a division
// of integers that gives a float or a number that the user sees, and the slips of powers.go,
// ranges.go and habits.go. Shown is the last expression, or nil.
func (d *draft) warnOfArithmetic(shown ast.Expr) {
	d.quotients = quotients{unit: d.unit, locals: map[types.Object]*quotient{}, named: map[string]*quotient{}}
	q := &d.quotients
	for _, name := range d.declared.names {
		q.named[name] = nil
	}
	// The first round learns what the functions return, whatever their order.
	for _, visit := range []func(ast.Node){func(ast.Node) {}, d.warnAt} {
		for _, name := range d.declared.names {
			if decl := d.funcs[name]; decl != nil {
				q.named[name] = q.follow(decl.Body, visit)
			}
		}
	}
	q.follow(d.entry.Body, d.warnAt)
	d.warn(q.in(shown))
	d.warnOfUncalled(shown)
}

func (d *draft) warnAt(n ast.Node) {
	switch n := n.(type) {
	case *ast.BinaryExpr:
		d.warnOfPower(n, false)
	case *ast.RangeStmt:
		d.warnOfIndex(n)
	case *ast.AssignStmt:
		d.warnOfFloorDivision(n)
	case *ast.CallExpr:
		d.warnOfCall(n)
		if callee := d.info.Types[n.Fun]; callee.IsType() && hasInfo(callee.Type, types.IsFloat) && len(n.Args) == 1 {
			d.warn(d.quotients.in(n.Args[0]))
			d.warnOfPower(n.Args[0], true)
		} else if d.prints(n) {
			for _, argument := range n.Args {
				// A variable that holds n/2 is more likely an index than a ratio.
				if q := d.quotients.in(argument); q != nil && (!q.byConstant || d.parser.Span(argument.Pos(), argument.End()).Contains(q.warning.Place)) {
					d.warn(q)
				}
			}
		}
	}
	// A constant becomes a float without a conversion.
	if e, ok := n.(ast.Expr); ok && d.info.Types[e].Value != nil && hasInfo(d.info.TypeOf(e), types.IsFloat) {
		d.warn(d.constantQuotient(e))
	}
}

// constantQuotient returns e, or an operand of it, if that is a division that
// dropped a remainder. The rest of e is visited in its own turn.
func (d *draft) constantQuotient(e ast.Expr) *quotient {
	binary, ok := ast.Unparen(e).(*ast.BinaryExpr)
	if !ok {
		return nil
	}
	if q := d.division(binary.X, binary.Op, binary.OpPos, binary.Y, binary); q != nil {
		return q
	}
	for _, operand := range []ast.Expr{binary.X, binary.Y} {
		if !hasInfo(d.info.TypeOf(operand), types.IsFloat) {
			if q := d.quotients.in(operand); q != nil {
				return q
			}
		}
	}
	return nil
}

// prints reports whether a call shows its arguments to the user.
func (d *draft) prints(call *ast.CallExpr) bool {
	callee := d.info.Uses[calleeName(call)]
	if callee == nil || callee.Pkg() == nil {
		return false
	}
	switch name := callee.Name(); callee.Pkg().Path() {
	case "fmt", "log":
		return strings.Contains(strings.ToLower(name), "print")
	case "evalnb/kernel/display":
		return name == "Show"
	case "evalnb/evallib":
		return name == "Add"
	}
	return false
}

func (d *draft) warn(q *quotient) {
	if q != nil {
		d.warnings = append(d.warnings, q.warning)
	}
}
