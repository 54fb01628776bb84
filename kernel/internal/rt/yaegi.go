package rt

import (
	"fmt"
	"io"
	"reflect"
	"unsafe"

	"github.com/traefik/yaegi/interp"

	"evalnb/kernel/internal/rt/forge"
)

// Yaegi compiles a function to a chain of closures, each of which does one
// thing to a frame and returns the next. Calling that function through yaegi's
// public interface allocates a new frame behind reflect.MakeFunc, which takes ten
// times as long as a short body does. So a Frame keeps one of yaegi's frames, and a
// call starts the chain on it.
//
// This file alone knows yaegi's private fields. It finds them by name, and go.mod pins the release:
//
//	Program.root    node.child, node.start, node.exec, node.types    frame.data

// A link is one closure of the chain. Its parameter is a frame of yaegi's.
type link func(frame unsafe.Pointer) link

// A chain is a function that yaegi has compiled.
type chain struct {
	first link
	frame reflect.Type   // yaegi's struct
	types []reflect.Type // of a frame's values: the variables as declared, then yaegi's temporaries
}

// compileChain compiles a file that ends with a function, whose body begins with
// a var statement for each of its variables. The chain starts after those.
func compileChain(source string, variables int, exports interp.Exports) (c chain, err error) {
	defer func() {
		if fault := recover(); fault != nil {
			err = fmt.Errorf("%v", fault)
		}
	}()
	interpreter := interp.New(interp.Options{Stderr: io.Discard})
	if err := interpreter.Use(exports); err != nil {
		return c, err
	}
	program, err := interpreter.Compile(source)
	if err != nil {
		return c, err
	}
	if _, err := interpreter.Execute(program); err != nil { // This makes the closures, and runs none.
		return c, err
	}
	function := lastChild(field(reflect.ValueOf(program), "root"))
	statement := field(lastChild(function), "child").Index(variables)
	first := field(field(statement, "start"), "exec")
	return chain{
		first: *(*link)(first.Addr().UnsafePointer()),
		frame: first.Type().In(0).Elem(),
		types: field(function, "types").Interface().([]reflect.Type),
	}, nil
}

// field returns a field, exported or not, of the struct behind a pointer.
func field(pointer reflect.Value, name string) reflect.Value {
	v := pointer.Elem().FieldByName(name)
	return forge.At(v.Type(), v.Addr().UnsafePointer())
}

func lastChild(node reflect.Value) reflect.Value {
	children := field(node, "child")
	return children.Index(children.Len() - 1)
}

// newFrame returns a frame of yaegi's that holds these variables.
func (c *chain) newFrame(variables []reflect.Value) unsafe.Pointer {
	values := append(make([]reflect.Value, 0, len(c.types)), variables...)
	// A statement has one operator, so no two temporaries are in use at once.
	temporaries := map[reflect.Type]reflect.Value{}
	for _, t := range c.types[len(variables):] {
		if !temporaries[t].IsValid() {
			temporaries[t] = reflect.New(t).Elem()
		}
		values = append(values, temporaries[t])
	}
	frame := reflect.New(c.frame)
	field(frame, "data").Set(reflect.ValueOf(values))
	return frame.UnsafePointer()
}

// run runs the function to its return.
func (c *chain) run(frame unsafe.Pointer) {
	for next := c.first; next != nil; {
		next = next(frame)
	}
}
