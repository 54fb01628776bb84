package lists

import "unsafe"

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

func newRefs(n int) []ref {
	refs := make([]ref, n)
	if size := n * int(unsafe.Sizeof(ref(0))); size >= 2*hugePage {
		preferHugePages(unsafe.Slice((*byte)(unsafe.Pointer(&refs[0])), size))
	}
	return refs
}
