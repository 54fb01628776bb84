package lower_test

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"sync"
	"testing"

	"evalnb/kernel/internal/lower"
	"evalnb/kernel/internal/rt"
)

const failurePrelude = `package main; import ("fmt"; "log"; "os"; "reflect"; "slices"; "sort"; "sync"; "time"); func ready(); func stop(); func lock() *sync.Mutex; ` +
	`var _ = []any{fmt.Sprint, log.Fatal, os.Exit, reflect.TypeOf, slices.Sort[[]int], sort.Ints, time.Sleep}; `

var errStop = errors.New("stopped by the host")

// A host offers the hooks of the prelude: ready interrupts the program, and lock is the host's own.
type host struct{ mutex sync.Mutex }

func (h *host) run(t *testing.T, source string) (*rt.Failure, error) {
	t.Helper()
	unit, err := check("cell", failurePrelude+source)
	if err != nil {
		t.Fatal(err)
	}
	ctx, interrupt := context.WithCancel(t.Context())
	defer interrupt()
	unit.Hooks = map[string]any{"ready": func() { interrupt() }, "stop": func() { rt.Stop(errStop) }, "lock": func() *sync.Mutex { return &h.mutex }}
	runtime := rt.New()
	t.Cleanup(runtime.Close)
	program, err := lower.Compile(runtime, unit)
	if err != nil {
		return nil, err
	}
	return program.Run(ctx), nil
}

func stackText(failure *rt.Failure) string {
	var calls []string
	for _, call := range failure.Stack {
		calls = append(calls, fmt.Sprint(call.Function, ":", call.Position.Line))
	}
	return strings.Join(calls, " ")
}

func TestFailures(t *testing.T) {
	const swallow = "defer func() { recover() }(); "
	for _, test := range []struct {
		name, source   string
		kind           rt.Kind
		message, stack string
	}{
		{"stack", "type T struct{}\nfunc (T) M(n int) int {\nreturn 1 / n\n}\nfunc main() {\nvar i interface{ M(int) int } = &T{}\nfunc() {\ni.M(0)\n}()\n}",
			rt.Panicked, "runtime error: integer divide by zero", "T.M:3 main.func1:8 main:9"},
		{"stack through compiled code", "func main() {\nslices.SortFunc([]int{1, 2}, func(a, b int) int {\nreturn []int{}[a]\n})\n}",
			rt.Panicked, "index out of range [2] with length 0", "main.func1:3 main:2"},
		{"stack of the first panic, not of a defer", "func f() {\ndefer func() {}()\npanic(1.5)\n}\nfunc main() {\nf()\n}", rt.Panicked, "1.5", "f:3 main:6"},
		{"an error's text", "type E int; func (E) Error() string { return `mine` }; func main() { panic(E(1)) }", rt.Panicked, "mine", "main:1"},
		{"goroutine", "func main() {\ngo func() {\npanic(`lost`)\n}()\nselect {}\n}", rt.Panicked, "lost", "main.func1:3"},
		{"goroutine of compiled code", "func main() { var w sync.WaitGroup; w.Go(func() { panic(`lost`) }); w.Wait() }", rt.Panicked, "lost", "main.func1:1"},
		{"timer", "func main() { time.AfterFunc(0, func() { os.Exit(1) }); select {} }", rt.Exited, "os.Exit(1)", "main.func1:1"},
		{"os.Exit", "func main() { " + swallow + "exit := os.Exit; exit(3) }", rt.Exited, "os.Exit(3)", "main:1"},
		{"log.Fatal", "func main() { " + swallow + "log.Fatalf(`no %s`, `file`) }", rt.Exited, "no file", "main:1"},
		{"Fatal through an interface", "func main() { var l interface{ Fatal(...any) } = log.Default(); l.Fatal(`x`) }", rt.Exited, "log.Fatal", "main:1"},
		{"unlocked mutex", "func main() { var m sync.Mutex; m.Unlock() }", rt.Panicked, "unlock of unlocked mutex", "main:1"},
		{"unlocked RWMutex", "func main() { var m sync.RWMutex; m.RLock(); m.RUnlock(); m.RUnlock() }", rt.Panicked, "RUnlock of unlocked", "main:1"},
		{"unlocked RLocker", "func main() { var m sync.RWMutex; l := m.RLocker(); l.Lock(); l.Unlock(); l.Unlock() }", rt.Panicked, "RUnlock of unlocked", "main:1"},
		{"Wait without the lock", "func main() { sync.NewCond(&sync.Mutex{}).Wait() }", rt.Panicked, "unlock of unlocked mutex", "main:1"},
		{"nil function for a WaitGroup", "func main() { var w sync.WaitGroup; w.Go(nil); w.Wait() }", rt.Panicked, "nil func", "main:1"},
		{"nil function for a timer", "func main() { time.AfterFunc(0, nil); select {} }", rt.Panicked, "nil func", "main:1"},
		{"huge slice", "func main() { n := 1_000_000; _ = make([]float64, n*n) }", rt.Panicked, "EVALNB_MAX_ALLOCATION", "main:1"},
		{"hook", "type T int; func (T) String() string { stop(); return `` }; func main() { " + swallow + "fmt.Sprint(T(1)) }", rt.Stopped, errStop.Error(), "T.String:1 main:1"},
		{"recursion", "func f() int { return f() + 1 }; func main() { " + swallow + "f() }", rt.TooDeep, "limit of 100000", ""},
		{"recursion through fmt", "type T int; func (t T) String() string { return fmt.Sprint(t) }; func main() { fmt.Sprint(T(1)) }", rt.TooDeep, "recursion", ""},
		{"recursion through embedding", "type I interface{ M() }; type W struct{ I }; func main() { w := &W{}; w.I = w; w.M() }", rt.TooDeep, "recursion", "main:1"},
		{"empty loop", "func main() { ready(); for {} }", rt.Interrupted, "", ""},
		{"arithmetic loop", "func main() { " + swallow + "go ready(); for i := 1; i != 0; i |= 2 {} }", rt.Interrupted, "", ""},
		{"loop that only swaps", "func main() { go ready(); for a, b := 1, 2; a != b; a, b = b, a {} }", rt.Interrupted, "", ""},
		{"recursion without a loop", "func f(n int) { if n > 0 { f(n-1); f(n-1) } }; func main() { go ready(); f(99) }", rt.Interrupted, "", ""},
		{"comparison", "func main() { sort.Slice([]int{1, 2}, func(i, j int) bool { ready(); for {} }) }", rt.Interrupted, "", ""},
		{"sorts by keys", "func main() { go ready(); s := make([]int, 99); for { sort.Slice(s, func(i, j int) bool { return s[i] < s[j] }) } }", rt.Interrupted, "", ""},
		{"stack in a sort", "func main() {\ns := []int{1, 2}\nsort.Slice(s, func(i, j int) bool {\nreturn s[i] <\ns[j+2]\n})\n}",
			rt.Panicked, "index out of range [2] with length 2", "main.func1:5 main:3"},
		{"goto", "func main() { go ready(); again: goto again }", rt.Interrupted, "", ""},
		{"channel", "func main() { go ready(); <-make(chan int) }", rt.Interrupted, "", ""},
		{"sleep", "func main() { go ready(); time.Sleep(time.Hour) }", rt.Interrupted, "", ""},
		{"lock", "func main() { var m sync.Mutex; m.Lock(); go ready(); m.Lock() }", rt.Interrupted, "", ""},
		{"wait", "func main() { var w sync.WaitGroup; w.Add(1); go ready(); w.Wait() }", rt.Interrupted, "", ""},
	} {
		t.Run(test.name, func(t *testing.T) {
			failure, err := new(host).run(t, test.source)
			if failure == nil || failure.Kind != test.kind || !strings.Contains(failure.Message, test.message) {
				t.Fatalf("got %+v, %v; want kind %d with %q", failure, err, test.kind, test.message)
			}
			if test.stack != "" && stackText(failure) != test.stack {
				t.Errorf("stack is %s, want %s", stackText(failure), test.stack)
			}
		})
	}
}

func TestDepthLimitIsExact(t *testing.T) {
	t.Setenv("EVALNB_MAX_CALL_DEPTH", "500")
	const source = "func f(n int) { if n > 1 { f(n-1) } }; func main() { f(%d) }"
	if failure, err := new(host).run(t, fmt.Sprintf(source, 500)); failure != nil || err != nil {
		t.Errorf("500 calls: %+v, %v", failure, err)
	}
	failure, _ := new(host).run(t, fmt.Sprintf(source, 501))
	if failure == nil || len(failure.Stack)+failure.Omitted != 501 || failure.Stack[len(failure.Stack)-1].Function != "main" {
		t.Errorf("501 calls: %+v; want main and 500 calls of f", failure)
	}
}

// TestInterruptFreesLocks would hang if the loop ran on or its defer were skipped.
func TestInterruptFreesLocks(t *testing.T) {
	var h host
	failure, err := h.run(t, "func main() { go func() { lock().Lock(); defer lock().Unlock(); ready(); for {} }(); select {} }")
	if failure == nil || failure.Kind != rt.Interrupted {
		t.Fatalf("got %+v, %v", failure, err)
	}
	h.mutex.Lock()
	defer h.mutex.Unlock()
}

func TestRefusals(t *testing.T) {
	for source, want := range map[string]string{
		"func main() {\n_ = (*int)(reflect.ValueOf(new(1)).UnsafePointer()) }": "unsafe.Pointer",
		"func main() {\nfmt.Println(new([1 << 40]int)[0]) }":                   "EVALNB_MAX_ALLOCATION",
		"var big [1 << 40]int; func main() {\nfmt.Println(big[1]) }":           "EVALNB_MAX_ALLOCATION",
	} {
		_, err := new(host).run(t, source)
		if refusal, ok := errors.AsType[*lower.Refusal](err); !ok || !strings.Contains(refusal.Message, want) || refusal.Position.Line != 2 {
			t.Errorf("%s\ngot %#v, want a refusal of %s on line 2", source, err, want)
		}
	}
}
