package rt

import (
	"reflect"
	"unsafe"

	"evalnb/kernel/internal/rt/forge"
)

// CallSlot calls the present definition of a cell's function.
func CallSlot(slot *Slot, args, results []Reg) Op {
	return func(f *Frame) {
		f.thread.call(slot.function.Load(), nil, f.regs, args, results, f.forwarded())
	}
}

// forwarded is the deferrer that a function called by f has.
func (f *Frame) forwarded() *Frame {
	if f.function.Wrapper {
		return f.deferrer
	}
	return nil
}

func (t *thread) call(fn *Function, captured, regs []unsafe.Pointer, args, results []Reg, deferrer *Frame) {
	callee := t.open(fn, captured)
	callee.deferrer = deferrer
	for i, r := range fn.Params {
		fn.shapes[r].copy(callee.regs[r], regs[args[i]])
	}
	t.execute(callee)
	for i, to := range results {
		r := fn.Results[i]
		fn.shapes[r].copy(regs[to], callee.regs[r])
	}
	callee.close()
}

// Dynamic is a call of a func value, a cell's or a compiled one.
type Dynamic struct {
	Function  Reg
	Signature reflect.Type
	Args      []Reg
}

// CallValue makes the call at once.
func CallValue(call Dynamic, results []Reg) Op {
	compiled := newCaller(call.Signature, call.Args, results)
	return func(f *Frame) {
		function := *reg[unsafe.Pointer](f, call.Function)
		if forge.IsForward(function) {
			c := (*closure)(function)
			f.thread.call(c.slot.function.Load(), c.captured, f.regs, call.Args, results, f.forwarded())
			return
		}
		compiled(function, f.regs)
		f.thread.poll()
	}
}

// CallCompiled calls a function of a preloaded package, or a hook.
func CallCompiled(function reflect.Value, args, results []Reg) Op {
	compiled, address := newCaller(function.Type(), args, results), words(new(function.Interface())).Data
	return func(f *Frame) {
		compiled(address, f.regs)
		f.thread.poll()
	}
}

// newCaller returns the quickest way to call compiled functions of a signature.
func newCaller(signature reflect.Type, args, results []Reg) forge.Caller {
	if direct := forge.NewCaller(signature, args, results); direct != nil {
		return direct
	}
	return func(function unsafe.Pointer, regs []unsafe.Pointer) {
		callCompiled(forge.At(signature, unsafe.Pointer(&function)), regs, args, results)
	}
}

// A pendingCall is the function and arguments of a go or defer statement.
type pendingCall struct {
	function  unsafe.Pointer
	signature reflect.Type
	values    []unsafe.Pointer
	args      []Reg // 0, 1, 2, …
}

func (call Dynamic) pending() func(*Frame) *pendingCall {
	shapes, args := make([]shape, len(call.Args)), make([]Reg, len(call.Args))
	for i := range args {
		shapes[i], args[i] = shapeOf(call.Signature.In(i)), Reg(i)
	}
	return func(f *Frame) *pendingCall {
		values := make([]unsafe.Pointer, len(args))
		for i, r := range call.Args {
			values[i] = shapes[i].clone(f.regs[r])
		}
		return &pendingCall{*reg[unsafe.Pointer](f, call.Function), call.Signature, values, args}
	}
}

func (p *pendingCall) compiled() reflect.Value {
	return forge.At(p.signature, unsafe.Pointer(&p.function))
}

func (p *pendingCall) invoke(t *thread, deferrer *Frame) {
	if forge.IsForward(p.function) {
		c := (*closure)(p.function)
		t.call(c.slot.function.Load(), c.captured, p.values, p.args, nil, deferrer)
		return
	}
	callCompiled(p.compiled(), p.values, p.args, nil)
	t.poll()
}

// Go makes the call on a new goroutine.
func Go(call Dynamic) Op {
	pending := call.pending()
	return func(f *Frame) {
		p, t := pending(f), &thread{run: f.thread.run}
		if p.function == nil {
			f.thread.abort(&Failure{Kind: Panicked, Message: "go of nil func value"})
		}
		go t.serve(func() { p.invoke(t, nil) })
	}
}

// callCompiled reads arguments as the types that the function declares, which
// need only have the layout of the registers' types.
func callCompiled(function reflect.Value, regs []unsafe.Pointer, args, results []Reg) {
	signature := function.Type()
	in := make([]reflect.Value, 0, 6)
	for i, r := range args {
		in = append(in, forge.At(signature.In(i), regs[r]))
	}
	var out []reflect.Value
	if signature.IsVariadic() {
		out = function.CallSlice(in)
	} else {
		out = function.Call(in)
	}
	for i, r := range results {
		forge.At(signature.Out(i), regs[r]).Set(out[i])
	}
}
