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
}

func newClosure(slot *Slot, entry *entry, captured []unsafe.Pointer) *closure {
	c := &closure{slot: slot, entry: entry, captured: captured}
	function := entry.adapt(c)
	c.Forward = forge.ForwardTo(words(&function).Data)
	return c
}

// MakeClosure binds the free variables of the function in the slot.
func MakeClosure(to Reg, slot *Slot, bindings []Reg) Op {
	return func(f *Frame) {
		captured := make([]unsafe.Pointer, len(bindings))
		for i, r := range bindings {
			if s := &f.function.shapes[r]; s.class == pointerClass {
				captured[i] = *reg[unsafe.Pointer](f, r)
			} else {
				captured[i] = s.clone(f.regs[r])
			}
		}
		*reg[*closure](f, to) = newClosure(slot, slot.function.Load().entry(), captured)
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
			fn.value.Store(newClosure(fixed, fn.entry(), nil))
		}
		*reg[*closure](f, to) = fn.value.Load()
	}
}
