package rt

import (
	"fmt"
	"reflect"
	"strings"
	"unsafe"

	"evalnb/kernel/internal/rt/forge"
)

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
	return fmt.Sprintf("package cell\nimport . \"rt\"\nfunc Run() {\n%s%sreturn\n}\n", &variables, fn.Body)
}

// share gives yaegi a frame whose variables are f's own registers.
func (f *Frame) share() unsafe.Pointer {
	fn := f.function
	variables := make([]reflect.Value, len(fn.Interpreted))
	for i, r := range fn.Interpreted {
		variables[i] = forge.At(fn.chain.types[i], f.regs[r])
	}
	return fn.chain.newFrame(f, variables)
}

// run runs the function's body.
func (f *Frame) run() {
	if guard := f.function.Guard; guard.fails() {
		if f.perform(guard.Steps); guard.Returns {
			return
		}
	}
	if f.shared != nil {
		f.function.chain.run(f.shared)
		return
	}
	f.thread.poll()
	f.perform(f.function.Sequences[0])
}

func (f *Frame) perform(steps []Step) {
	for i := range steps {
		step := &steps[i]
		f.step = step
		step.Op(f)
	}
}
