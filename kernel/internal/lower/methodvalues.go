package lower

import (
	"strings"

	"golang.org/x/tools/go/ssa"

	"evalnb/kernel/internal/rt"
)

// A method value, s.F, and a method expression, S.F, keep the code that the
// method had when they were evaluated. For each, go/ssa makes a wrapper that
// calls the method. Here the wrapper captures the method as a function value,
// after its other free variables, and calls that.

// keptMethod returns the cell's method that fn keeps, or nil if fn is no such wrapper.
func (c *compiler) keptMethod(fn *ssa.Function) *ssa.Function {
	if fn == nil || !strings.HasSuffix(fn.Name(), "$bound") && !strings.HasSuffix(fn.Name(), "$thunk") {
		return nil
	}
	for _, in := range fn.Blocks[0].Instrs {
		call, ok := in.(*ssa.Call)
		if !ok {
			continue
		}
		if callee := call.Call.StaticCallee(); callee != nil && callee.Object().Pkg() == c.unit.Package {
			return callee
		}
	}
	return nil
}

// captureKeptMethod gives the function, if it keeps a method, the free variable that holds it.
func (f *function) captureKeptMethod() {
	if method := f.keptMethod(f.source); method != nil {
		f.regs[method] = f.newReg(f.structure(flatSignature(method.Signature)))
		f.out.Free = append(f.out.Free, f.regs[method])
	}
}

// callsByValue reports whether a call of a known function must go through a function value.
func (f *function) callsByValue(callee *ssa.Function) bool {
	return callee == f.keptMethod(f.source) || f.keptMethod(callee) != nil
}

// makeClosure is to = fn, with its free variables bound.
func (f *function) makeClosure(to rt.Reg, fn *ssa.Function, bindings []ssa.Value, escapes bool) {
	captured := f.operands(bindings)
	if method := f.keptMethod(fn); method != nil {
		captured = append(captured, f.operand(method))
	}
	f.op(rt.MakeClosure(to, f.slot(fn), captured, escapes))
}
