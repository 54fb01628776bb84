package rt

import (
	"fmt"
	"math"
	"os"
	"reflect"
	"sync/atomic"

	"evalnb/internal/limit"
	"evalnb/kernel/internal/memory"
)

// allocation, if it is set, takes the place of the memory that is left.
var allocation = limit.Limit{Variable: "EVALNB_MAX_ALLOCATION", Default: 64 << 30, Bytes: true}

// GuardsMemory reports whether sizes are weighed against the memory that is left.
func GuardsMemory() bool { return os.Getenv(allocation.Variable) == "" }

const (
	neverCounted = 4 << 10 // such values pile up slowly enough for the worker's watch
	neverRefused = 1 << 20
	worthAsking  = 16 << 20 // asking the system takes about as long as filling a few MiB
	goRefuses    = 1 << 48  // above this Go itself panics, or ignores a map's size
)

// CheckSize refuses a value for which there is no room: Go would end the
// process for want of memory, and every variable would go with it.
func CheckSize(bytes uintptr) error { return checkSize(float64(bytes)) }

// checkSize takes a float, in which a product of sizes can't overflow.
func checkSize(bytes float64) error {
	switch {
	case bytes < neverRefused:
	case !GuardsMemory():
		if bytes > float64(allocation.Value()) {
			return fmt.Errorf("one value of %.0f bytes is larger than %s", bytes, allocation)
		}
	case bytes >= worthAsking:
		if room, fits := memory.Fits(bytes); !fits {
			return fmt.Errorf("out of memory: this needs %s, more than %s; ask for less (or set %s to try anyway)",
				memory.Amount(bytes), room, allocation.Variable)
		}
	}
	return nil
}

// requireRoom ends the cell unless so many bytes can be allocated.
func requireRoom(bytes float64) {
	if bytes >= neverCounted && bytes <= goRefuses {
		weigh(bytes)
	}
}

func weigh(bytes float64) {
	err := checkSize(bytes)
	if bytes < worthAsking && err == nil {
		err = checkPile(int64(bytes))
	}
	if err != nil {
		abort(&Failure{Kind: Panicked, Message: err.Error(), NoMemory: true})
	}
}

// unweighed is the bytes that were granted without asking the system, since it was last asked.
var unweighed atomic.Int64

// checkPile weighs smaller values together. The rows of a grid can take a GiB of addresses in a few milliseconds.
func checkPile(bytes int64) error {
	if unweighed.Add(bytes) < worthAsking {
		return nil
	}
	unweighed.Store(0)
	if !GuardsMemory() {
		return nil
	}
	if room, fits := memory.FitsInPieces(2 * worthAsking); !fits {
		return fmt.Errorf("out of memory: there is only %s; the variables are kept, so set a large one to nil", room)
	}
	return nil
}

// CheckJoin ends the cell unless there is room for the string x + y.
func CheckJoin(x, y Reg) Op {
	return func(f *Frame) { requireRoom(float64(len(*reg[string](f, x)) + len(*reg[string](f, y)))) }
}

// mapBytes is the memory of a map made for so many entries. Its tables come in
// powers of two, are at most 7/8 full, and have a control byte for each entry.
func mapBytes(t reflect.Type, entries int) float64 {
	if entries < 1024 {
		return 0
	}
	slots := math.Exp2(math.Ceil(math.Log2(float64(entries) * 8 / 7)))
	return slots * float64(t.Key().Size()+t.Elem().Size()+1)
}

// elementBytes is the memory of so many elements of a slice or channel of type t.
func elementBytes(t reflect.Type, n int) float64 { return float64(n) * float64(t.Elem().Size()) }

// grownCapacity is about the capacity of a large slice once append has grown it to so many elements.
func grownCapacity(capacity, needed int) float64 { return float64(max(needed, capacity+capacity/4)) }
