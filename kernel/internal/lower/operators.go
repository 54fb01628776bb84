package lower

import (
	"go/constant"
	"go/token"
	"go/types"
	"reflect"
	"strconv"

	"golang.org/x/tools/go/ssa"

	"evalnb/kernel/internal/rt"
)

func hasInfo(t types.Type, info types.BasicInfo) bool {
	basic, ok := t.Underlying().(*types.Basic)
	return ok && basic.Info()&info != 0
}

// isInterpreted reports whether yaegi does the operation.
func isInterpreted(in *ssa.BinOp) bool { return hasInfo(in.X.Type(), types.IsOrdered|types.IsBoolean) }

func (f *function) binary(in *ssa.BinOp) {
	if isInterpreted(in) {
		f.arithmetic(in)
		return
	}
	to, x, y := f.reg(in), f.operand(in.X), f.operand(in.Y)
	t, equal := f.regType(x), in.Op == token.EQL
	switch {
	case in.Op != token.EQL && in.Op != token.NEQ:
		f.op(rt.ComplexArithmetic(t.Kind(), in.Op, to, x, y))
	case isNil(in.Y):
		f.op(rt.IsNil(to, x, equal))
	case isNil(in.X):
		f.op(rt.IsNil(to, y, equal))
	case t.Kind() == reflect.Interface:
		f.op(rt.EqualInterfaces(t, f.regType(y), to, x, y, equal))
	default:
		f.op(rt.Equal(t, to, x, y, equal))
	}
}

func isNil(v ssa.Value) bool {
	c, ok := v.(*ssa.Const)
	return ok && c.IsNil()
}

func (f *function) arithmetic(in *ssa.BinOp) {
	if joinsStrings(in) {
		f.op(rt.CheckJoin(f.operand(in.X), f.operand(in.Y)))
	} else if needsGuard(in) {
		check := rt.CheckShift
		if in.Op == token.QUO || in.Op == token.REM {
			check = rt.CheckDivisor
		}
		f.op(check(f.typeOf(in.Y.Type()).Kind(), f.operand(in.Y)))
	}
	to, x := f.reg(in), f.operand(in.X)
	if to == x && !hasInfo(in.Type(), types.IsBoolean) {
		f.statement("%s %s= %s", f.name(to), in.Op, f.right(in))
	} else {
		f.statement("%s = %s %s %s", f.name(to), f.name(x), in.Op, f.right(in))
	}
}

// right names the right operand. Yaegi reads a literal faster than a variable,
// but is trusted with none but a positive int beside an int, and 0 in a comparison.
func (f *function) right(in *ssa.BinOp) string {
	if c, ok := in.Y.(*ssa.Const); ok && f.typeOf(in.X.Type()).Kind() == reflect.Int {
		n, exact := constant.Int64Val(constant.ToInt(c.Value))
		if exact && (n > 0 || n == 0 && hasInfo(in.Type(), types.IsBoolean)) {
			return strconv.FormatInt(n, 10)
		}
	}
	return f.name(f.operand(in.Y))
}

func joinsStrings(in *ssa.BinOp) bool { return hasInfo(in.Type(), types.IsString) }

// needsGuard reports whether the operation can panic, or fill the memory. The run-time then checks it first.
func needsGuard(in *ssa.BinOp) bool {
	if !hasInfo(in.Y.Type(), types.IsInteger) {
		return joinsStrings(in)
	}
	if c, ok := in.Y.(*ssa.Const); ok && constant.Sign(c.Value) > 0 {
		return false
	}
	shifts := in.Op == token.SHL || in.Op == token.SHR
	return in.Op == token.QUO || in.Op == token.REM || shifts && !hasInfo(in.Y.Type(), types.IsUnsigned)
}

func (f *function) unary(in *ssa.UnOp) {
	x := f.operand(in.X)
	switch t := f.regType(x); {
	case in.Op == token.ARROW:
		value, ok := f.commaOK(in)
		f.op(rt.Select([]rt.Case{{Type: t, Channel: x, Value: value}}, true, rt.None, ok))
	case isScalar(t):
		f.statement("%s = %s%s", f.name(f.reg(in)), in.Op, f.name(x))
	default:
		f.op(rt.ComplexArithmetic(t.Kind(), in.Op, f.reg(in), x, rt.None))
	}
}

func (f *function) convert(in *ssa.Convert) {
	to, from := f.reg(in), f.operand(in.X)
	switch toType, fromType := f.regType(to), f.regType(from); {
	case toType.Kind() == reflect.UnsafePointer || fromType.Kind() == reflect.UnsafePointer:
		f.refuse("a cell cannot convert to or from unsafe.Pointer")
	case toType.Kind() == fromType.Kind():
		f.move(to, from)
	case toType.Kind() == reflect.String:
		f.op(rt.ToString(fromType, to, from))
	case fromType.Kind() == reflect.String:
		f.op(rt.FromString(toType, to, from))
	default:
		f.op(rt.ConvertNumber(toType.Kind(), fromType.Kind(), to, from))
	}
}

// changeType lowers a conversion that keeps the value.
func (f *function) changeType(in, x ssa.Value) {
	to, from := f.reg(in), f.operand(x)
	switch toType, fromType := f.regType(to), f.regType(from); {
	case toType.Kind() == reflect.Interface:
		f.op(rt.ChangeInterface(toType, fromType, to, from))
	case toType.Size() != fromType.Size() || toType.Kind() == reflect.Pointer && toType.Elem().Size() != fromType.Elem().Size():
		f.refuse("a cell cannot convert %s to %s on this system", fromType, toType)
	default:
		f.move(to, from)
	}
}
