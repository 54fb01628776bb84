package rt

import (
	"unsafe"

	"evalnb/kernel/internal/rt/forge"
)

// A closure's address is a func value that compiled code can call. Cells
// recognise it and call its function without reflection.
type closure struct {
	forge.Forward
	slot   *Slot
	*entry // for calls from compiled code
	// captured has, for each free variable, its value if that is a pointer and else the address of a copy.
	captured []unsafe.Pointer
	room     [3]unsafe.Pointer // for captured, if it fits
}

func newClosure(slot *Slot, entry *entry) *closure {
	c := &closure{slot: slot, entry: entry}
	function := entry.adapt(c)
	c.Forward = forge.ForwardTo(words(&function).Data)
	return c
}

// MakeClosure binds the free variables of the function in the slot.
// Unless compiled code may get hold of the closure, that is given no way to call it.
func MakeClosure(to Reg, slot *Slot, bindings []Reg, escapes bool) Op {
	return func(f *Frame) {
		var c *closure
		if escapes {
			c = newClosure(slot, slot.function.Load().entry())
		} else {
			c = &closure{Forward: forge.ForwardTo(nil), slot: slot}
		}
		c.captured = c.room[:0]
		for _, r := range bindings {
			if s := &f.function.shapes[r]; s.class == pointerClass {
				c.captured = append(c.captured, *reg[unsafe.Pointer](f, r))
			} else {
				c.captured = append(c.captured, s.clone(f.regs[r]))
			}
		}
		*reg[*closure](f, to) = c
	}
}

// FunctionValue gives the slot's present definition as a value, which a later definition does not change.
func FunctionValue(to Reg, slot *Slot) Op {
	return func(f *Frame) {
		fn := slot.function.Load()
		f.thread.require(fn)
		if fn.value.Load() == nil {
			fixed := new(Slot)
			fixed.Set(fn)
			fn.value.Store(newClosure(fixed, fn.entry()))
		}
		*reg[*closure](f, to) = fn.value.Load()
	}
}
