package rt

import (
	"reflect"
	"runtime"
	"unsafe"

	"evalnb/kernel/internal/rt/forge"
)

// A site says where a call finds its arguments and leaves its results, among some values.
type site struct {
	args, results []transfer
	drive         func(*Frame) // if it is set, it runs in place of the function's body
}

// A transfer is a copy between one of those values and a register of the function called.
type transfer struct {
	shape
	value, register Reg
}

func newSite(signature reflect.Type, args, results []Reg) *site {
	s := new(site)
	for i, value := range args {
		s.args = append(s.args, transfer{shapeOf(signature.In(i)), value, Reg(i)})
	}
	for i, value := range results {
		s.results = append(s.results, transfer{shapeOf(signature.Out(i)), value, Reg(len(args) + i)})
	}
	return s
}

func (s *site) copyArgs(callee *Frame, values []unsafe.Pointer) {
	for i := range s.args {
		arg := &s.args[i]
		arg.copy(callee.regs[arg.register], values[arg.value])
	}
}

func (s *site) copyResults(callee *Frame, values []unsafe.Pointer) {
	for i := range s.results {
		result := &s.results[i]
		result.copy(values[result.value], callee.regs[result.register])
	}
}

// inOrder returns the numbers of n values that lie one after another.
func inOrder(first, n int) []Reg {
	regs := make([]Reg, n)
	for i := range regs {
		regs[i] = Reg(first + i)
	}
	return regs
}

// CallSlot calls the present definition of a cell's function.
func CallSlot(slot *Slot, signature reflect.Type, args, results []Reg) Op {
	at := newSite(signature, args, results)
	return func(f *Frame) { f.thread.call(slot.function.Load(), nil, at, f.regs, f.forwarded()) }
}

// forwarded is the deferrer that a function called by f has.
func (f *Frame) forwarded() *Frame {
	if f.function.Wrapper {
		return f.deferrer
	}
	return nil
}

// call is the one way into a cell's function. Most of its steps are written
// out here, since calling a function for each would add a third to the time.
func (t *thread) call(fn *Function, c *closure, at *site, values []unsafe.Pointer, deferrer *Frame) {
	// An interface calls T.M through the wrapper (*T).M, which is passed over unless it would panic.
	var receiver unsafe.Pointer
	if fn.OnValue != nil && at.drive == nil {
		if receiver = *(*unsafe.Pointer)(values[at.args[0].value]); receiver != nil {
			fn = fn.OnValue.function.Load()
		}
	}
	spare := t.spare.of(fn)
	f := *spare
	if f == nil || f.function != fn {
		f = t.restock(fn)
	}
	*spare = f.caller

	if c != nil {
		f.capture(c.captured)
	}
	args := at.args
	if receiver != nil {
		fn.shapes[0].copy(f.regs[0], receiver)
		args = args[1:]
	}
	for i := range args {
		arg := &args[i]
		arg.copy(f.regs[arg.register], values[arg.value])
	}

	f.thread, f.caller, f.step, f.deferrer = t, t.top, nil, deferrer
	f.depth, f.height = fn.level, 1
	if t.top != nil {
		f.depth, f.height = t.top.depth+fn.level, t.top.height+1
	}
	if f.depth <= 1 || f.depth > t.run.maxDepth || f.height%128 == 0 {
		t.checkDepth(f)
	}
	t.top = f
	switch {
	case at.drive != nil:
		at.drive(f)
	case fn.Defers:
		f.runGuarded()
	default:
		f.run()
	}
	t.top = f.caller
	for i := range at.results {
		result := &at.results[i]
		result.copy(values[result.value], f.regs[result.register])
	}

	// A spare frame keeps no value alive.
	for _, word := range f.pointers {
		*word = nil
	}
	for _, r := range fn.wholes {
		forge.Zero(fn.shapes[r].descriptor, f.regs[r])
	}
	if *spare != nil && (*spare).function != fn {
		giveUp(spare)
	}
	f.caller, *spare = *spare, f
}

// Dynamic is a call of a func value, a cell's or a compiled one.
type Dynamic struct {
	Function  Reg
	Signature reflect.Type
	Args      []Reg
}

// CallValue makes the call at once.
func CallValue(call Dynamic, results []Reg) Op {
	at, compiled := newSite(call.Signature, call.Args, results), newCaller(call.Signature, call.Args, results)
	return func(f *Frame) {
		function := *reg[unsafe.Pointer](f, call.Function)
		if forge.IsForward(function) {
			c := (*closure)(function)
			f.thread.call(c.slot.function.Load(), c, at, f.regs, f.forwarded())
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
	function unsafe.Pointer
	values   []unsafe.Pointer
	site     *site
	compiled forge.Caller
}

func (call Dynamic) pending() func(*Frame) pendingCall {
	args := inOrder(0, len(call.Args))
	at, compiled := newSite(call.Signature, args, nil), newCaller(call.Signature, args, nil)
	return func(f *Frame) pendingCall {
		var values []unsafe.Pointer
		if len(args) > 0 {
			values = make([]unsafe.Pointer, len(args))
		}
		for i, r := range call.Args {
			values[i] = at.args[i].clone(f.regs[r])
		}
		return pendingCall{*reg[unsafe.Pointer](f, call.Function), values, at, compiled}
	}
}

func (p *pendingCall) invoke(t *thread, deferrer *Frame) {
	if forge.IsForward(p.function) {
		c := (*closure)(p.function)
		t.call(c.slot.function.Load(), c, p.site, p.values, deferrer)
		return
	}
	p.invokeCompiled()
	t.poll()
}

func (p *pendingCall) invokeCompiled() {
	p.compiled(p.function, p.values)
	runtime.KeepAlive(p.values)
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
