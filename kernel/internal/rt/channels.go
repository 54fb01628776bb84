package rt

import (
	"reflect"
	"unsafe"

	"evalnb/kernel/internal/rt/forge"
)

// MakeChannel is to = make(t, size).
func MakeChannel(t reflect.Type, to, size Reg) Op {
	both := reflect.ChanOf(reflect.BothDir, t.Elem())
	return func(f *Frame) {
		n := *reg[int](f, size)
		if n < 0 {
			_ = make(chan struct{}, n)
		}
		requireRoom(elementBytes(t, n))
		*reg[unsafe.Pointer](f, to) = reflect.MakeChan(both, n).UnsafePointer()
	}
}

// CloseChannel is close(channel).
func CloseChannel(channel Reg) Op {
	return func(f *Frame) { close(*reg[chan struct{}](f, channel)) }
}

// A Case sends Value on a channel of type Type, or receives into it.
type Case struct {
	Type           reflect.Type
	Send           bool
	Channel, Value Reg
}

// Select is a select statement, or a lone send or receive. It sets chosen to
// the index of a case, or -1 for the default, and ok as a receive does; both
// may be None. A cell that is ended stops waiting.
func Select(cases []Case, blocking bool, chosen, ok Reg) Op {
	return func(f *Frame) {
		i, received, open := f.choose(cases, blocking)
		if i >= 0 && !cases[i].Send {
			forge.At(cases[i].Type.Elem(), f.regs[cases[i].Value]).Set(received)
		}
		if chosen != None {
			*reg[int](f, chosen) = i
		}
		if ok != None {
			*reg[bool](f, ok) = open
		}
	}
}

func (f *Frame) choose(cases []Case, blocking bool) (chosen int, received reflect.Value, open bool) {
	choices := make([]reflect.SelectCase, 0, 4)
	for _, c := range cases {
		choice := reflect.SelectCase{Dir: reflect.SelectRecv, Chan: forge.At(c.Type, f.regs[c.Channel])}
		if c.Send {
			choice.Dir, choice.Send = reflect.SelectSend, forge.At(c.Type.Elem(), f.regs[c.Value])
		}
		choices = append(choices, choice)
	}
	last := reflect.SelectCase{Dir: reflect.SelectDefault}
	if blocking {
		last = reflect.SelectCase{Dir: reflect.SelectRecv, Chan: reflect.ValueOf(f.thread.run.failed)}
	}
	func() {
		defer f.thread.wait()()
		chosen, received, open = reflect.Select(append(choices, last))
	}()
	f.thread.poll()
	if chosen == len(cases) {
		return -1, reflect.Value{}, false
	}
	return chosen, received, open
}
