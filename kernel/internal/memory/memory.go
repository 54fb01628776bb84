// Package memory says how much more memory this process may use.
//
// Go ends a process whose allocation fails, and the system kills one that
// outgrows its share. Either would lose a notebook's variables, so a large
// allocation is weighed before it is made.
package memory

import (
	"fmt"
	"runtime/debug"
	"runtime/metrics"
	"sync"
	"sync/atomic"
)

// A Room is the memory that one limit leaves.
type Room struct {
	Bytes int64
	Limit string // such as "the machine's memory"
}

// String ends a message such as "that is more than …".
func (r Room) String() string {
	return fmt.Sprintf("the %s left of %s", Amount(float64(r.Bytes)), r.Limit)
}

// Amount writes a number of bytes for people.
func Amount(bytes float64) string {
	switch {
	case bytes < 1<<30:
		return fmt.Sprintf("%.0f MiB", max(bytes, 0)/(1<<20))
	case bytes < 1<<40:
		return fmt.Sprintf("%.1f GiB", bytes/(1<<30))
	}
	return fmt.Sprintf("%.4g TiB", bytes/(1<<40))
}

// A bound is one limit on the process, as the system reports it.
type bound struct {
	name        string
	total, free int64
	// addresses is true if the limit counts address space, touched or not.
	addresses bool
}

var ownLimit atomic.Int64

// Limit lets the process use at most so many bytes, whatever the system allows.
func Limit(bytes int64) { ownLimit.Store(bytes) }

// allBounds is the system's bounds and the process's own.
func allBounds() []bound {
	total := ownLimit.Load()
	if total == 0 {
		return bounds()
	}
	name := "the " + Amount(float64(total)) + " that this notebook may use"
	return append(bounds(), bound{name: name, total: total, free: total})
}

// reserve is kept back for the kernel's own work. Go takes address space 64 MiB at a time.
const reserve = 128 << 20

// room is what the bound leaves to a process that holds so much, and whose freed memory is in so many pieces.
func (b bound) room(h holdings, pieces int64) int64 {
	if b.addresses {
		// Go keeps the addresses of freed memory, but one value can't span those and new ones.
		unused := b.free - reserve
		return max(unused, (h.idle+h.released)/pieces+min(unused, 0))
	}
	// The system doesn't count a page until it is written, and Go does.
	return min(b.free+h.idle, b.total-h.used) - min(reserve, b.total/8)
}

// holdings is the memory that Go's run-time has taken from the system.
type holdings struct {
	used     int64 // garbage included
	idle     int64 // free, and still ours
	released int64 // free, and given back
}

func held() holdings {
	samples := []metrics.Sample{
		{Name: "/memory/classes/total:bytes"},
		{Name: "/memory/classes/heap/free:bytes"},
		{Name: "/memory/classes/heap/released:bytes"},
	}
	metrics.Read(samples)
	value := func(i int) int64 { return int64(samples[i].Value.Uint64()) }
	return holdings{used: value(0) - value(1) - value(2), idle: value(1), released: value(2)}
}

// Used returns the bytes that the process uses, garbage included.
func Used() int64 { return held().used }

func tightest(bounds []bound, h holdings, pieces int64) Room {
	// Where the system doesn't say, this much is surely a slip.
	least := Room{64 << 30, "the memory that evalnb assumes"}
	for i, b := range bounds {
		if room := b.room(h, pieces); i == 0 || room < least.Bytes {
			least = Room{room, b.name}
		}
	}
	return least
}

// Fits reports whether one value of so many bytes can be had, if need be by collecting the garbage.
func Fits(bytes float64) (Room, bool) {
	// Go doesn't tell how its freed memory lies. A value of a size that was made
	// before, as when a cell is run again, takes the place of that one.
	pieces := int64(4)
	if _, again := granted.Load(bytes); again {
		pieces = 1
	}
	room, ok := fits(bytes, pieces)
	if ok {
		granted.Store(bytes, true)
	}
	if ok && bytes >= large {
		largeGrants.Add(1)
	}
	return room, ok
}

// granted holds the sizes that have fitted.
var granted sync.Map

// large is the size from which a value's own weighing also leaves room for the small ones around it.
const large = 32 << 20

var largeGrants atomic.Int64

// LargeGrants counts the large values that [Fits] has allowed.
func LargeGrants() int64 { return largeGrants.Load() }

// FitsInPieces is Fits for many small values.
func FitsInPieces(bytes float64) (Room, bool) { return fits(bytes, 1) }

func fits(bytes float64, pieces int64) (Room, bool) {
	room := tightest(allBounds(), held(), pieces)
	if bytes <= float64(room.Bytes) {
		return room, true
	}
	if h := held(); bytes > float64(room.Bytes+h.used+h.idle+h.released) {
		return room, false // whatever a collection frees
	}
	debug.FreeOSMemory()
	room = tightest(allBounds(), held(), pieces)
	return room, bytes <= float64(room.Bytes)
}

// Ceiling returns the most that the process could use if it were alone, or 0 if that is unknown.
func Ceiling() int64 {
	var ceiling int64
	for _, b := range allBounds() {
		most := b.total
		if b.addresses {
			most = b.free + Used() // Go reserves over a GiB of addresses that hold no values
		}
		if ceiling == 0 || most < ceiling {
			ceiling = most
		}
	}
	return ceiling
}
