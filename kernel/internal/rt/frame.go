package rt

import (
	"fmt"
	"unsafe"
)

// A Frame is one call of a function. Building one is dear, so they are reused.
type Frame struct {
	function *Function
	regs     []unsafe.Pointer  // the address of each register
	shared   unsafe.Pointer    // yaegi's view of the registers, if the function has a Body
	pointers []*unsafe.Pointer // the words of the registers that can keep memory alive

	thread *thread
	caller *Frame // or, in a frame that is not in use, the next spare one
	depth  int    // counts the user's functions
	height int    // counts all
	step   *Step

	deferred []pendingCall
	deferrer *Frame     // the frame whose defer statement made this call
	panic    *panicking // the panic for which its deferred calls are running
}

// reg returns a register as a T, which must have the layout of the register's type.
func reg[T any](f *Frame, r Reg) *T { return (*T)(f.regs[r]) }

func (fn *Function) newFrame() *Frame {
	f := &Frame{function: fn, regs: make([]unsafe.Pointer, len(fn.Registers))}
	words := make([]uint64, fn.plainWords)
	for r, register := range fn.Registers {
		switch {
		case register.Constant != nil:
			f.regs[r] = register.Constant
		case register.fitsWord():
			f.regs[r], words = unsafe.Pointer(&words[0]), words[1:]
		default:
			f.regs[r] = fn.shapes[r].new()
		}
	}
	f.pointers = make([]*unsafe.Pointer, len(fn.pointers))
	for i, place := range fn.pointers {
		f.pointers[i] = (*unsafe.Pointer)(place.address(f))
	}
	if fn.Body != "" {
		f.shared = f.share()
	}
	return f
}

// spareFrames holds a thread's unused frames, which it takes without a lock.
// Each entry is a list of the frames of one function, chosen by the function's number.
type spareFrames [64]*Frame

// of returns the place of fn's list, which may hold that of another function.
func (s *spareFrames) of(fn *Function) **Frame { return &s[fn.number%uint(len(s))] }

// giveUp leaves a list of frames to any thread, or to the collector.
func giveUp(list **Frame) {
	(*list).function.frames.Put(*list)
	*list = nil
}

func (s *spareFrames) giveUpAll() {
	for i := range s {
		if s[i] != nil {
			giveUp(&s[i])
		}
	}
}

// restock makes room for the frames of fn, and returns a list of at least one.
func (t *thread) restock(fn *Function) *Frame {
	t.require(fn)
	if list := t.spare.of(fn); *list != nil {
		giveUp(list)
	}
	if f, ok := fn.frames.Get().(*Frame); ok {
		return f
	}
	fn.prepared.Do(fn.prepare)
	if fn.rejected != nil {
		Stop(fmt.Errorf("a fault of evalnb: its interpreter rejected %s: %w", fn.Name, fn.rejected))
	}
	return fn.newFrame()
}

// capture puts a closure's variables in place.
func (f *Frame) capture(captured []unsafe.Pointer) {
	fn := f.function
	for i, r := range fn.Free {
		if fn.shapes[r].class == pointerClass {
			*reg[unsafe.Pointer](f, r) = captured[i]
		} else {
			fn.shapes[r].copy(f.regs[r], captured[i])
		}
	}
}
