package rt

import (
	"context"
	"fmt"
	"io"
	"log"
	"os"
	"reflect"
	"sort"
	"strings"
	"sync"
	"sync/atomic"
	"time"
	"unsafe"
)

// StandIn returns what a cell calls in place of a compiled function, given its
// full name. These would end the process, or could not be interrupted, or would
// write out of order, or would call the cell needlessly, or are methods of a generic type and so were never compiled.
func StandIn(name string) (reflect.Value, bool) {
	function, ok := standIns[name]
	return reflect.ValueOf(function), ok
}

var standIns = map[string]any{
	"os.Exit": func(code int) {
		abort(&Failure{Kind: Exited, Message: fmt.Sprintf("os.Exit(%d) ended the cell", code)})
	},
	"log.Fatal":             func(v ...any) { fatal(log.Default(), fmt.Sprint(v...)) },
	"log.Fatalf":            func(format string, v ...any) { fatal(log.Default(), fmt.Sprintf(format, v...)) },
	"log.Fatalln":           func(v ...any) { fatal(log.Default(), fmt.Sprintln(v...)) },
	"(*log.Logger).Fatal":   func(l *log.Logger, v ...any) { fatal(l, fmt.Sprint(v...)) },
	"(*log.Logger).Fatalf":  func(l *log.Logger, format string, v ...any) { fatal(l, fmt.Sprintf(format, v...)) },
	"(*log.Logger).Fatalln": func(l *log.Logger, v ...any) { fatal(l, fmt.Sprintln(v...)) },

	"time.Sleep": sleep,

	"sort.Sort":             func(data sort.Interface) { sort.Sort(delegated(data)) },
	"sort.Stable":           func(data sort.Interface) { sort.Stable(delegated(data)) },
	"container/heap.Init":   heapInit,
	"container/heap.Push":   heapPush,
	"container/heap.Pop":    heapPop,
	"container/heap.Remove": heapRemove,
	"container/heap.Fix":    heapFix,

	"gonum.org/v1/gonum/optimize.Minimize": minimize,

	"fmt.Fprint":   func(w io.Writer, v ...any) (int, error) { return fmt.Fprint(redirected(w), v...) },
	"fmt.Fprintln": func(w io.Writer, v ...any) (int, error) { return fmt.Fprintln(redirected(w), v...) },
	"fmt.Fprintf": func(w io.Writer, format string, v ...any) (int, error) {
		return fmt.Fprintf(redirected(w), format, v...)
	},
	"io.WriteString":         func(w io.Writer, s string) (int, error) { return io.WriteString(redirected(w), s) },
	"(*os.File).Write":       func(f *os.File, p []byte) (int, error) { return redirected(f).Write(p) },
	"(*os.File).WriteString": func(f *os.File, s string) (int, error) { return io.WriteString(redirected(f), s) },

	"(*sync.Mutex).Lock":      lockMutex,
	"(*sync.Mutex).Unlock":    unlockMutex,
	"(*sync.RWMutex).Lock":    lockForWriting,
	"(*sync.RWMutex).Unlock":  unlockForWriting,
	"(*sync.RWMutex).RLock":   func(m *sync.RWMutex) { readLocker{m}.Lock() },
	"(*sync.RWMutex).RUnlock": func(m *sync.RWMutex) { readLocker{m}.Unlock() },
	"(*sync.RWMutex).RLocker": func(m *sync.RWMutex) sync.Locker { return readLocker{m} },
	"(*sync.Cond).Wait":       wait,

	"(*sync.WaitGroup).Go": func(group *sync.WaitGroup, f func()) { group.Go(startable(f)) },
	"time.AfterFunc":       func(d time.Duration, f func()) *time.Timer { return time.AfterFunc(d, startable(f)) },
	"context.AfterFunc":    func(ctx context.Context, f func()) func() bool { return context.AfterFunc(ctx, startable(f)) },

	"(*sync/atomic.Pointer[T]).Load":           atomic.LoadPointer,
	"(*sync/atomic.Pointer[T]).Store":          atomic.StorePointer,
	"(*sync/atomic.Pointer[T]).Swap":           atomic.SwapPointer,
	"(*sync/atomic.Pointer[T]).CompareAndSwap": atomic.CompareAndSwapPointer,
}

// methodStandIns finds the stand-in for a method called through an interface.
// Its key is the concrete type, and then the method's name.
var methodStandIns = map[reflect.Type]map[string]unsafe.Pointer{}

func init() {
	for _, t := range []reflect.Type{reflect.TypeFor[*log.Logger](), reflect.TypeFor[*sync.Mutex](), reflect.TypeFor[*sync.RWMutex]()} {
		methodStandIns[t] = map[string]unsafe.Pointer{}
		for _, name := range []string{"Fatal", "Fatalf", "Fatalln", "Lock", "RLock", "Unlock", "RUnlock"} {
			if function, ok := standIns[fmt.Sprintf("(%s).%s", t, name)]; ok {
				methodStandIns[t][name] = words(&function).Data
			}
		}
	}
}

func fatal(logger *log.Logger, text string) {
	logger.Print(text)
	abort(&Failure{Kind: Exited, Message: "log.Fatal ended the cell: " + strings.TrimSpace(text)})
}

func sleep(d time.Duration) {
	t := currentThread()
	if t == nil {
		time.Sleep(d)
		return
	}
	defer t.wait()()
	select {
	case <-time.After(d):
	case <-t.run.failed:
		t.exit()
	}
}

// startable returns f, unless a goroutine that called it would end the process.
func startable(f func()) func() {
	if f == nil {
		abort(&Failure{Kind: Panicked, Message: "go of nil func value"})
	}
	return f
}
