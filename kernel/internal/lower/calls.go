package lower

import (
	"go/constant"
	"go/types"
	"reflect"

	"golang.org/x/tools/go/ssa"

	"evalnb/kernel/internal/rt"
	"evalnb/kernel/internal/rt/forge"
)

func (f *function) call(in *ssa.Call) {
	results := f.results(in)
	switch callee := in.Call.Value.(type) {
	case *ssa.Builtin:
		f.builtin(callee.Name(), in.Call.Args, f.operands(in.Call.Args), results)
	case *ssa.Function:
		if shortcut := shortcutFor(callee); shortcut != nil {
			args := f.operands(in.Call.Args)
			f.op(shortcut(f.regTypes(args), args, results))
		} else if compiled, ok := f.compiled(callee); ok {
			f.op(rt.CallCompiled(compiled, f.operands(in.Call.Args), results))
		} else if f.callsByValue(callee) {
			f.op(rt.CallValue(f.dynamic(in.Common()), results))
		} else {
			signature := f.structure(flatSignature(callee.Signature))
			f.op(rt.CallSlot(f.slot(callee), signature, f.operands(in.Call.Args), results))
		}
	default:
		f.op(rt.CallValue(f.dynamic(in.Common()), results))
	}
}

// dynamic turns any call into that of a func value.
func (f *function) dynamic(call *ssa.CallCommon) rt.Dynamic {
	args := f.operands(call.Args)
	if call.IsInvoke() {
		signature := f.structure(withReceiver(types.Typ[types.UnsafePointer], call.Signature()))
		method, receiver := f.newReg(signature), f.newReg(pointerType)
		f.op(rt.Method(call.Method.Name(), methodIndex(call), method, receiver, f.operand(call.Value)))
		return rt.Dynamic{Function: method, Signature: signature, Args: append([]rt.Reg{receiver}, args...)}
	}
	var function rt.Reg
	if builtin, ok := call.Value.(*ssa.Builtin); ok {
		function = f.builtinValue(builtin, call.Args, args)
	} else {
		function = f.operand(call.Value)
	}
	return rt.Dynamic{Function: function, Signature: f.regType(function), Args: args}
}

// methodIndex is the place of the called method in its interface's table.
func methodIndex(call *ssa.CallCommon) int {
	key := func(m *types.Func) forge.Method { return forge.Method{Name: m.Name(), PkgPath: pathOf(m)} }
	index := 0
	for m := range call.Value.Type().Underlying().(*types.Interface).Methods() {
		if m.Id() != call.Method.Id() && forge.CompareMethods(key(m), key(call.Method)) < 0 {
			index++
		}
	}
	return index
}

// builtinValue wraps a built-in function in a function, for go and defer.
func (f *function) builtinValue(builtin *ssa.Builtin, values []ssa.Value, args []rt.Reg) rt.Reg {
	wrapper := newFunction(f.compiler)
	var params, results []rt.Reg
	for _, arg := range args {
		params = append(params, wrapper.newReg(f.regType(arg)))
	}
	for _, t := range f.tuple(builtin.Type().(*types.Signature).Results()) {
		results = append(results, wrapper.newReg(t))
	}
	wrapper.out.Signature = reflect.FuncOf(f.regTypes(args), nil, false)
	if builtin.Name() == "recover" {
		wrapper.op(rt.DeferredRecover)
	} else {
		wrapper.builtin(builtin.Name(), values, params, results)
	}
	wrapper.statement("return")
	slot, r := new(rt.Slot), f.newReg(wrapper.out.Signature)
	slot.Set(wrapper.finish())
	f.op(rt.FunctionValue(r, slot))
	return r
}

func (f *function) builtin(name string, values []ssa.Value, args, results []rt.Reg) {
	var t reflect.Type
	if len(args) > 0 {
		t = f.regType(args[0])
	}
	switch name {
	case "len", "cap":
		f.length(name, t, results[0], args[0])
	case "append":
		f.op(rt.Append(f.regType(results[0]), f.regType(args[1]), results[0], args[0], args[1]))
	case "copy":
		f.op(rt.CopySlice(t, f.regType(args[1]), results[0], args[0], args[1]))
	case "clear":
		f.op(rt.Clear(t, args[0]))
	case "delete":
		f.op(rt.Delete(t, args[0], args[1]))
	case "close":
		f.op(rt.CloseChannel(args[0]))
	case "min", "max":
		best := args[0]
		for _, arg := range args[min(1, len(args)-1):] {
			f.op(rt.Extreme(t.Kind(), name == "max", results[0], best, arg))
			best = results[0]
		}
	case "complex":
		f.op(rt.MakeComplex(f.regType(results[0]).Kind(), results[0], args[0], args[1]))
	case "real":
		f.op(rt.Field(reflect.StructField{Type: f.regType(results[0])}, results[0], args[0]))
	case "imag":
		f.op(rt.Field(reflect.StructField{Type: f.regType(results[0]), Offset: t.Size() / 2}, results[0], args[0]))
	case "print", "println":
		f.op(rt.Print(f.regTypes(args), args, name == "println"))
	case "panic":
		f.op(rt.Panic(args[0]))
	case "recover":
		f.op(rt.Recover(results[0]))
	case "ssa:deferstack":
		f.out.Defers = true
		f.op(rt.DeferStack(results[0]))
	case "ssa:wrapnilchk":
		method := constant.StringVal(values[2].(*ssa.Const).Value)
		f.op(rt.CheckReceiver(args[0], "value method "+t.Elem().String()+"."+method+" called using nil *"+t.Elem().Name()+" pointer"))
		f.move(results[0], args[0])
	default:
		f.refuse("the built-in function %s is not available in a cell", name)
	}
}

func (f *function) length(name string, t reflect.Type, to, x rt.Reg) {
	if t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	switch {
	case t.Kind() == reflect.Array:
		f.move(to, f.constant(reflect.ValueOf(t.Len())))
	case name == "len":
		f.op(rt.Length(t, to, x))
	default:
		f.op(rt.Capacity(t, to, x))
	}
}
