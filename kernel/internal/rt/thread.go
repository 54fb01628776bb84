package rt

import (
	"context"
	"fmt"
	"runtime"
	"sync"
	"sync/atomic"
	"time"

	"evalnb/internal/limit"
	"evalnb/kernel/internal/rt/forge"
)

var callDepth = limit.Limit{Variable: "EVALNB_MAX_CALL_DEPTH", Default: 100_000}

// A run is one execution of a cell, with the goroutines that it starts. They
// outlive a cell that succeeds, and end with one that fails.
type run struct {
	runtime  *Runtime
	maxDepth int
	failure  atomic.Pointer[Failure]
	failed   chan struct{}
}

func (r *Runtime) newRun() *run {
	return &run{runtime: r, maxDepth: int(callDepth.Value()), failed: make(chan struct{})}
}

// fail reports whether this is the run's first failure, which is the one that counts.
func (r *run) fail(failure *Failure) bool {
	first := r.failure.CompareAndSwap(nil, failure)
	if first {
		close(r.failed)
	}
	return first
}

// A thread is the state of a goroutine that runs a cell's code.
type thread struct {
	run            *run
	main           bool
	goroutine      uintptr
	spare          spareFrames
	spareDelegate  *delegate
	top, outermost *Frame
	escaping       *panicking // the panic last handed to compiled code
	last           trace      // where the thread was when it found its run failed
}

// threads finds the thread again when compiled code calls back: forge.Goroutine() → *thread.
var threads sync.Map

// recent is the thread that was found last, if it still runs. A sort asks for it at each comparison.
var recent atomic.Pointer[thread]

func currentThread() *thread {
	goroutine := forge.Goroutine()
	if t := recent.Load(); t != nil && t.goroutine == goroutine {
		return t
	}
	found, _ := threads.Load(goroutine)
	t, _ := found.(*thread)
	recent.Store(t)
	return t
}

// grace is how long a failed cell may take to unwind before it is left behind.
// One that is blocked in compiled code ends when that returns.
const grace = 300 * time.Millisecond

func (r *Runtime) start(ctx context.Context, body func(*thread)) *Failure {
	interrupted := &Failure{Kind: Interrupted, Message: "interrupted"}
	if ctx.Err() != nil {
		return interrupted
	}
	t := &thread{run: r.newRun(), main: true}
	defer r.running.Store(r.running.Swap(t.run))
	done := make(chan struct{})
	go func() {
		defer close(done)
		t.serve(func() { body(t) })
	}()
	select {
	case <-done:
	case <-t.run.failed:
	case <-ctx.Done():
		t.run.fail(interrupted)
	}
	if t.run.failure.Load() == nil {
		return nil
	}
	failure := *t.run.failure.Load()
	select {
	case <-done:
		if failure.Kind == Interrupted {
			failure.Stack, failure.Omitted = t.last.calls, t.last.omitted
		}
	case <-time.After(grace):
	}
	if ctx.Err() != nil && failure.Kind != Interrupted {
		// The library saw the interrupt first, and returned an error.
		interrupted.Stack, interrupted.Omitted = failure.Stack, failure.Omitted
		return interrupted
	}
	return &failure
}

// serve makes the calling goroutine the thread's while body runs. A panic ends the cell and the goroutine.
func (t *thread) serve(body func()) {
	t.goroutine = forge.Goroutine()
	threads.Store(t.goroutine, t)
	defer func() {
		threads.Delete(t.goroutine)
		recent.CompareAndSwap(t, nil)
		t.spare.giveUpAll()
	}()
	p := t.attempt(body)
	if p == nil {
		return
	}
	err, _ := p.value.(error)
	t.report(&Failure{Kind: Panicked, Message: describePanic(p.value), Err: err}, p.trace)
	runtime.Goexit()
}

// report fails the thread's run, and the cell that is running now if that is a later one.
func (t *thread) report(failure *Failure, at trace) {
	failure.Goroutine, failure.Stack, failure.Omitted = !t.main, at.calls, at.omitted
	if !t.run.fail(failure) {
		return
	}
	if running := t.run.runtime.running.Load(); running != nil {
		running.fail(failure)
	} else {
		fmt.Fprintln(Stderr, "a goroutine of an earlier cell has failed:", failure.Message)
	}
}

// abort ends the cell and the goroutine.
func (t *thread) abort(failure *Failure) {
	t.report(failure, t.trace())
	runtime.Goexit()
}

// abort is thread.abort for compiled code, which may be on a goroutine of its own.
func abort(failure *Failure) {
	if t := currentThread(); t != nil {
		t.abort(failure)
	}
	fmt.Fprintln(Stderr, "a goroutine has failed:", failure.Message)
	runtime.Goexit()
}

// poll ends the goroutine if its cell has failed.
func (t *thread) poll() {
	if t.run.failure.Load() != nil {
		t.exit()
	}
}

func (t *thread) exit() {
	if t.last.calls == nil {
		t.last = t.trace()
	}
	runtime.Goexit()
}

// maxStack leaves a margin below the 512 MiB past which Go kills the process.
const maxStack = 480 << 20

// checkDepth looks at a frame that is about to become the innermost.
func (t *thread) checkDepth(f *Frame) {
	if f.depth == 1 && f.function.level == 1 {
		t.outermost = f
	}
	const question = "; is a recursion endless?"
	// The cell's own statements are the first level, and no call.
	if f.depth-1 > t.run.maxDepth {
		t.abort(&Failure{Kind: TooDeep, Message: "calls are nested deeper than " + callDepth.String() + question})
	}
	if forge.StackInUse() > maxStack {
		message := fmt.Sprintf("calls nested %d deep have filled the stack", f.height)
		t.abort(&Failure{Kind: TooDeep, Message: message + question})
	}
}
