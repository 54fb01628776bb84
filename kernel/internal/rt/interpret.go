package rt

import (
	"fmt"
	"reflect"
	"strings"
	"unsafe"

	"github.com/traefik/yaegi/interp"

	"evalnb/kernel/internal/rt/forge"
)

// A sequence is some steps and the frame to run them in.
type sequence struct {
	frame *Frame
	steps []Step
}

// Yaegi runs a sequence by "converting" it to the type do. Its hook for
// conversions calls us directly, many times faster than it calls a function.
type do *sequence

func conversionHook(_, to reflect.Type) func(from, to reflect.Value) {
	if to != reflect.TypeFor[do]() {
		return nil
	}
	return perform
}

// perform runs a sequence. It is where interrupts are noticed.
func perform(from, _ reflect.Value) {
	s := (*sequence)(forge.PointerIn(from))
	s.frame.thread.poll()
	s.frame.perform(s.steps)
}

func (f *Frame) perform(steps []Step) {
	for i := range steps {
		step := &steps[i]
		f.step = step
		step.Op(f)
	}
}

var exports = interp.Exports{
	"rt/rt": {
		"Sequence": reflect.ValueOf((**sequence)(nil)),
		"Do":       reflect.ValueOf((*do)(nil)),
	},
	"github.com/traefik/yaegi/yaegi": {"convert": reflect.ValueOf(conversionHook)},
}

// Source is all that yaegi is given of the function.
func (fn *Function) Source() string {
	var variables strings.Builder
	for _, r := range fn.Interpreted {
		kind := fn.Registers[r].Type.Kind()
		if kind == reflect.Uintptr {
			kind = reflect.Uint
		}
		fmt.Fprintf(&variables, "var r%d %s\n", r, kind)
	}
	for i := range fn.Sequences {
		fmt.Fprintf(&variables, "var s%d Sequence\n", i)
	}
	return fmt.Sprintf("package cell\nimport . \"rt\"\nfunc Run() {\n%s%s}\n", &variables, fn.Body)
}

// interpret compiles the function in an interpreter of its own, which goes when the function goes.
func (fn *Function) interpret() {
	if fn.Body != "" {
		fn.chain, fn.rejected = compileChain(fn.Source(), len(fn.Interpreted)+len(fn.Sequences), exports)
	}
}

// share gives yaegi a frame whose variables are f's own registers, and its sequences.
func (f *Frame) share() unsafe.Pointer {
	fn := f.function
	variables := make([]reflect.Value, 0, len(fn.Interpreted)+len(fn.Sequences))
	for i, r := range fn.Interpreted {
		variables = append(variables, forge.At(fn.chain.types[i], f.regs[r]))
	}
	sequences := make([]sequence, len(fn.Sequences))
	for i, steps := range fn.Sequences {
		sequences[i] = sequence{f, steps}
		variables = append(variables, reflect.ValueOf(&sequences[i]))
	}
	return fn.chain.newFrame(variables)
}

// run runs the function's body.
func (f *Frame) run() {
	if f.shared != nil {
		f.function.chain.run(f.shared)
		return
	}
	f.thread.poll()
	f.perform(f.function.Sequences[0])
}
