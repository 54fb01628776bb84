package lists

import (
	"slices"
	"sync"
	"unsafe"
)

// An arena holds a large file's rows in a few slabs. Asking the system for its memory
// page by page would take a sixth of the time that loading does.
type arena struct {
	free []byte
	used int
}

const hugePage = 2 << 20

// take gives exactly what is asked for until the file has proved large, so a thousand small runs waste nothing.
func (a *arena) take(size int) []byte {
	if a.used += size; a.used < 4*hugePage {
		return make([]byte, size)
	}
	if len(a.free) < size {
		a.free = make([]byte, max(size, min(a.used/2, 16*hugePage)))
		preferHugePages(a.free)
	}
	taken := a.free[:size:size]
	a.free = a.free[size:]
	return taken
}

// newRefs has all cores touch a large slice. Else the one that groups the rows would wait for each page.
func newRefs(n int) []ref {
	const refSize = int(unsafe.Sizeof(ref(0)))
	refs := make([]ref, n)
	if n*refSize < 2*hugePage {
		return refs
	}
	preferHugePages(unsafe.Slice((*byte)(unsafe.Pointer(&refs[0])), n*refSize))
	var touching sync.WaitGroup
	for page := range slices.Chunk(refs, hugePage/refSize) {
		touching.Go(func() { page[0] = follows })
	}
	touching.Wait()
	return refs
}
