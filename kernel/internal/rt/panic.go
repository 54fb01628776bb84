package rt

import (
	"unsafe"

	"evalnb/kernel/internal/rt/forge"
)

// panicking is a panic on its way through the frames of cells.
// Compiled code sees only its value.
type panicking struct {
	value any
	trace trace
}

// caught wraps what recover returned.
func (t *thread) caught(value any) *panicking {
	if p, ok := value.(*panicking); ok {
		return p
	}
	p := t.escaping
	t.escaping = nil
	if p != nil && *(*forge.Interface)(unsafe.Pointer(&p.value)) == *(*forge.Interface)(unsafe.Pointer(&value)) {
		return p
	}
	return &panicking{value, t.trace()}
}

// attempt calls body and returns its panic. Until then the frames
// that the panic has left are still the thread's, and give its call stack.
func (t *thread) attempt(body func()) (p *panicking) {
	top, finished := t.top, false
	defer func() {
		if finished {
			return
		}
		if value := recover(); value != nil {
			p = t.caught(value)
		} else if top != nil {
			top.release()
		}
		t.top = top
	}()
	body()
	finished = true
	return nil
}

// runGuarded runs a function that has deferred calls, to make if it panics.
func (f *Frame) runGuarded() {
	if p := f.thread.attempt(f.run); p != nil {
		f.unwind(p)
	}
}

// unwind makes the deferred calls of a frame that panics, and returns if one recovers.
func (f *Frame) unwind(p *panicking) {
	f.panic = p
	for len(f.deferred) > 0 {
		if p := f.thread.attempt(f.callDeferred); p != nil {
			f.panic = p
		}
	}
	if f.panic != nil {
		f.thread.top = f.caller
		panic(f.panic)
	}
	f.perform(f.function.Recovery)
}

func (f *Frame) callDeferred() {
	last := len(f.deferred) - 1
	call := f.deferred[last]
	f.deferred[last] = pendingCall{}
	f.deferred = f.deferred[:last]
	call.invoke(f.thread, f)
}

// release makes the deferred calls of compiled functions in a frame whose cell
// has been ended, so that files are closed and locks are freed. As in Go,
// os.Exit makes none.
func (f *Frame) release() {
	failure := f.thread.run.failure.Load()
	if failure == nil || failure.Kind == Exited {
		return
	}
	calls := f.deferred
	f.deferred = nil
	for _, call := range calls {
		if call.function != nil && !forge.IsForward(call.function) {
			defer func() {
				defer func() { _ = recover() }() // The cell has its failure already.
				call.invokeCompiled()
			}()
		}
	}
}

// Defer pushes a call onto the stack in the register, or the frame's own if that is None.
func Defer(call Dynamic, stack Reg) Op {
	pending := call.pending()
	return func(f *Frame) {
		owner := f
		if stack != None {
			owner = *reg[*Frame](f, stack)
		}
		owner.deferred = append(owner.deferred, pending(f))
	}
}

// DeferStack gives the frame's stack of deferred calls, for the body of a range over a function.
func DeferStack(to Reg) Op {
	return func(f *Frame) { *reg[*Frame](f, to) = f }
}

// RunDefers makes the deferred calls of a function that returns.
func RunDefers(f *Frame) {
	for len(f.deferred) > 0 {
		f.callDeferred()
	}
}

// Panic panics with an empty interface.
func Panic(value Reg) Op {
	return func(f *Frame) { panic(*reg[any](f, value)) }
}

// RuntimePanic panics with a runtime.Error.
func RuntimePanic(message string) Op {
	return func(*Frame) { panic(runtimeError(message)) }
}

// CheckLoop panics if a sequence runs the body of a loop that has ended, or that
// is running already. Either shows in an int, whose address is in the register.
func CheckLoop(state Reg, message string) Op {
	return func(f *Frame) {
		if **reg[*int](f, state) != 0 {
			panic(runtimeError(message))
		}
	}
}

// Recover is the built-in function.
func Recover(to Reg) Op {
	return func(f *Frame) { *reg[any](f, to) = f.recover() }
}

// DeferredRecover is the body of "defer recover()", which acts as a call of
// recover by the deferring function, unless that is itself panicking.
func DeferredRecover(f *Frame) {
	if f.deferrer != nil && f.deferrer.panic == nil {
		f.deferrer.recover()
	}
}

func (f *Frame) recover() any {
	if f.deferrer == nil || f.deferrer.panic == nil {
		return nil
	}
	value := f.deferrer.panic.value
	f.deferrer.panic = nil
	return value
}
