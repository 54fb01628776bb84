package cell

import (
	"go/ast"
	"go/token"
	"go/types"
	"strconv"
)

// warnOfPower warns of 2^grade, 3^k and x^2. A ^ that is made a float is a power whatever its operands.
func (d *draft) warnOfPower(e ast.Expr, madeFloat bool) {
	xor, ok := ast.Unparen(e).(*ast.BinaryExpr)
	if !ok || xor.Op != token.XOR || !d.looksLikePower(xor) && (!madeFloat || d.worksOnBits(xor)) {
		return
	}
	d.warnOf(xor.OpPos, "^ is exclusive or, not a power: 2^3 is 1", "for a power, write "+d.powerCall(xor))
}

// powerOperands returns what stands next to a ^. In "sum + 2^grade" Go's left operand is the whole sum.
func powerOperands(xor *ast.BinaryExpr) (base, exponent ast.Expr) {
	base, exponent = xor.X, xor.Y
	for left, ok := base.(*ast.BinaryExpr); ok; left, ok = base.(*ast.BinaryExpr) {
		base = left.Y
	}
	for right, ok := exponent.(*ast.BinaryExpr); ok; right, ok = exponent.(*ast.BinaryExpr) {
		exponent = right.X
	}
	return base, exponent
}

// looksLikePower is true for a small base, and for a square or a cube.
func (u *unit) looksLikePower(xor *ast.BinaryExpr) bool {
	base, exponent := powerOperands(xor)
	return (isDecimalIn(base, 2, 10) || isDecimalIn(exponent, 2, 3)) && !u.worksOnBits(xor)
}

// worksOnBits goes by the signs of a hash or a mask: an unsigned type, or another operator on bits beside the ^.
func (u *unit) worksOnBits(xor *ast.BinaryExpr) bool {
	for _, operand := range []ast.Expr{xor.X, xor.Y} {
		if e, ok := ast.Unparen(operand).(*ast.BinaryExpr); ok {
			switch e.Op {
			case token.AND, token.OR, token.AND_NOT, token.SHL, token.SHR:
				return true
			}
		}
		if u.info.Types[operand].Value == nil && hasInfo(u.info.TypeOf(operand), types.IsUnsigned) {
			return true
		}
	}
	return false
}

func isDecimalIn(e ast.Expr, low, high int) bool {
	literal, ok := e.(*ast.BasicLit)
	if !ok {
		return false
	}
	n, err := strconv.Atoi(literal.Value)
	return err == nil && low <= n && n <= high
}

// powerCall writes the call of math.Pow that was meant.
func (u *unit) powerCall(xor *ast.BinaryExpr) string {
	argument := func(e ast.Expr) string {
		e = ast.Unparen(e)
		if _, isLiteral := e.(*ast.BasicLit); isLiteral || u.isFloat(e) {
			return u.text(e)
		}
		return "float64(" + u.text(e) + ")"
	}
	base, exponent := powerOperands(xor)
	return "math.Pow(" + argument(base) + ", " + argument(exponent) + ")"
}

func (u *unit) isFloat(e ast.Expr) bool {
	if literal, ok := ast.Unparen(e).(*ast.BasicLit); ok {
		return literal.Kind == token.FLOAT
	}
	return hasInfo(u.info.TypeOf(e), types.IsFloat)
}
