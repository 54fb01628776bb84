package rt

import (
	"fmt"
	"go/token"
	"strings"
)

// A Kind says how a cell failed.
type Kind int

// The ways in which a cell fails.
const (
	Panicked    Kind = iota + 1 // a panic that nothing recovered, on any goroutine
	Interrupted                 // the context ended
	Exited                      // os.Exit or log.Fatal
	TooDeep                     // the limit on call depth
	Stale                       // code or a value that a redefinition has left unusable
	Stopped                     // a hook called Stop
)

// A Failure says why a cell ended early.
type Failure struct {
	Kind      Kind
	Message   string // for a panic, what Go prints after "panic: "
	Err       error  // the argument of Stop, or a panic's value if it is an error
	Goroutine bool   // whether it happened on a goroutine other than the cell's own
	NoMemory  bool   // whether a value was refused for want of memory
	Stack     []Call // innermost first; the user's functions only
	Omitted   int    // calls left out of a very deep Stack, before its last
}

// A Call is one level of a call stack.
type Call struct {
	Function string // "f", "T.M", "f.func1"; the entry function under its own name
	Position token.Position
}

// Stop ends the calling cell with a Failure of kind Stopped that holds err.
// A hook calls it; it does not return, and recover does not see it.
func Stop(err error) {
	abort(&Failure{Kind: Stopped, Message: fmt.Sprint(err), Err: err})
}

// A trace is a call stack as a Failure holds it.
type trace struct {
	calls   []Call
	omitted int
}

const tracedCalls = 40

// trace lists the innermost calls and the outermost one, in a time that does not depend on the depth.
func (t *thread) trace() trace {
	var calls []Call
	f := t.top
	for ; f != nil && len(calls) < tracedCalls; f = f.caller {
		if f.function.Name != "" {
			calls = append(calls, f.call())
		}
	}
	if f == nil || f.depth == 0 {
		return trace{calls, 0}
	}
	return trace{append(calls, t.outermost.call()), f.depth - 1}
}

func (f *Frame) call() Call {
	if f.step == nil {
		return Call{f.function.Name, f.function.Position}
	}
	return Call{f.function.Name, f.step.Position}
}

// describePanic gives a panic's value as text. It may call the value's methods.
func describePanic(value any) string {
	switch value.(type) {
	case error, fmt.Stringer, string:
		return fmt.Sprint(value)
	}
	typed := fmt.Sprintf("%T", value)
	if !strings.Contains(typed, ".") {
		return fmt.Sprint(value)
	}
	return fmt.Sprintf("%s(%+v)", typed, value)
}

// A runtimeError is a run-time panic that compiled Go cannot be made to raise for us.
type runtimeError string

func (e runtimeError) Error() string { return string(e) }
func (runtimeError) RuntimeError()   {}
