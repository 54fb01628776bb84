package lower

import (
	"go/constant"
	"go/types"
	"reflect"
	"slices"
	"unsafe"

	"golang.org/x/tools/go/ssa"

	"evalnb/kernel/internal/rt"
	"evalnb/kernel/internal/symbols"
)

func (f *function) newReg(t reflect.Type) rt.Reg {
	f.out.Registers = append(f.out.Registers, rt.Register{Type: f.storable(t)})
	return rt.Reg(len(f.out.Registers) - 1)
}

// storable returns t, unless a value of it would be too large.
func (f *function) storable(t reflect.Type) reflect.Type {
	if err := rt.CheckSize(t.Size()); err != nil {
		f.refuse("%v", err)
	}
	return t
}

func (f *function) regType(r rt.Reg) reflect.Type { return f.out.Registers[r].Type }

func (f *function) regTypes(regs []rt.Reg) []reflect.Type {
	list := make([]reflect.Type, len(regs))
	for i, r := range regs {
		list[i] = f.regType(r)
	}
	return list
}

// constant returns a register that always holds v.
func (f *function) constant(v reflect.Value) rt.Reg {
	held := reflect.New(v.Type())
	held.Elem().Set(v)
	r := f.newReg(v.Type())
	f.out.Registers[r].Constant = held.UnsafePointer()
	return r
}

// reg returns the register of a parameter or of an instruction's result.
func (f *function) reg(v ssa.Value) rt.Reg {
	if leader := f.merged[v]; leader != nil {
		v = leader
	}
	if part, ok := v.(*ssa.Extract); ok {
		return f.results(part.Tuple)[part.Index]
	}
	r, ok := f.regs[v]
	if !ok {
		r = f.newReg(f.typeOf(v.Type()))
		f.regs[v] = r
	}
	return r
}

// results returns a register for each value that an instruction gives.
func (f *function) results(v ssa.Value) []rt.Reg {
	tuple, ok := v.Type().(*types.Tuple)
	if !ok {
		return []rt.Reg{f.reg(v)}
	}
	if f.tuples[v] == nil {
		for _, t := range f.tuple(tuple) {
			f.tuples[v] = append(f.tuples[v], f.newReg(t))
		}
	}
	return f.tuples[v]
}

// commaOK returns the registers of a value and of the flag that may go with it.
func (f *function) commaOK(v ssa.Value) (value, ok rt.Reg) {
	results := append(slices.Clone(f.results(v)), rt.None)
	return results[0], results[1]
}

// operand returns a register that holds v here and now.
func (f *function) operand(v ssa.Value) rt.Reg {
	switch v := v.(type) {
	case nil:
		return rt.None
	case *ssa.Const:
		return f.constant(f.literal(v))
	case *ssa.Global:
		if _, ok := f.regs[v]; !ok {
			f.regs[v] = f.constant(reflect.NewAt(f.typeOf(v.Type()).Elem(), f.address(v)))
		}
	case *ssa.Function:
		if compiled, ok := f.compiled(v); ok {
			return f.constant(compiled)
		}
		if v == f.keptMethod(f.source) {
			return f.regs[v]
		}
		r := f.newReg(f.structure(flatSignature(v.Signature)))
		if f.keptMethod(v) != nil {
			f.makeClosure(r, v, nil, true)
		} else {
			f.op(rt.FunctionValue(r, f.slot(v)))
		}
		return r
	}
	return f.reg(v)
}

func (f *function) operands(values []ssa.Value) []rt.Reg {
	regs := make([]rt.Reg, len(values))
	for i, v := range values {
		regs[i] = f.operand(v)
	}
	return regs
}

// integer is operand for an index or a size, which may be of any integer type.
func (f *function) integer(v ssa.Value) rt.Reg {
	r := f.operand(v)
	if r == rt.None || f.regType(r).Kind() == reflect.Int {
		return r
	}
	converted := f.newReg(intType)
	f.op(rt.ConvertNumber(reflect.Int, f.regType(r).Kind(), converted, r))
	return converted
}

func (f *function) literal(c *ssa.Const) reflect.Value {
	v := reflect.New(f.storable(f.typeOf(c.Type()))).Elem()
	float := func(x constant.Value) float64 {
		if v.Kind() == reflect.Float32 || v.Kind() == reflect.Complex64 {
			rounded, _ := constant.Float32Val(x)
			return float64(rounded) + 0 // A constant is never -0.
		}
		rounded, _ := constant.Float64Val(x)
		return rounded + 0
	}
	switch {
	case c.Value == nil:
	case v.Kind() == reflect.Bool:
		v.SetBool(constant.BoolVal(c.Value))
	case v.Kind() == reflect.String:
		v.SetString(constant.StringVal(c.Value))
	case v.CanInt():
		v.SetInt(c.Int64())
	case v.CanUint():
		v.SetUint(c.Uint64())
	case v.CanFloat():
		v.SetFloat(float(constant.Real(c.Value)))
	default:
		v.SetComplex(complex(float(constant.Real(c.Value)), float(constant.Imag(c.Value))))
	}
	return v
}

// address returns the storage of a package-level variable.
func (f *function) address(g *ssa.Global) unsafe.Pointer {
	if g.Pkg != f.main {
		v, ok := symbols.Value(g.Pkg.Pkg.Path(), g.Name())
		if !ok {
			f.refuse("%s is not available in a cell", g)
		}
		return v.Addr().UnsafePointer()
	}
	v := f.variables[g]
	if v == nil && f.unit.Variable != nil {
		v = f.unit.Variable(g.Object().(*types.Var))
	}
	if v == nil {
		v = new(rt.Variable)
	}
	f.variables[g] = v
	f.out.Variables = append(f.out.Variables, v)
	address, err := f.runtime.Address(v, f.storable(f.typeOf(g.Type()).Elem()), f.identity(g.Type()))
	if err != nil {
		f.refuse("cannot use %s: %v", g.Name(), err)
	}
	return address
}
