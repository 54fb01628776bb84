package rt

import (
	"cmp"
	"fmt"
	"io"
	"reflect"
	"strconv"
	"sync"
	"unsafe"

	"github.com/traefik/yaegi/interp"
)

// Yaegi compiles a function to a graph of nodes, and then each node to a closure
// that does one thing to a frame and returns the next closure. Its public ways into
// and out of that chain go through reflect, and take far longer than a short body does. So:
//
//   - a call starts the chain itself, on a frame of yaegi's that is kept with the Frame;
//   - the statement Do(N) gets a closure that runs sequence N;
//   - nodes that do nothing, such as goto, are passed over.
//
// This file alone knows yaegi's private fields. It finds them by name, and go.mod pins the release.

// A link is one closure of the chain. Its parameter is a frame of yaegi's.
type link func(frame unsafe.Pointer) link

// A chain is a function that yaegi has compiled.
type chain struct {
	first link
	types []reflect.Type // of a frame's values: the variables as declared, then yaegi's temporaries
}

// A node stands for yaegi's struct of that name.
type node struct{ _ byte }

// private says where yaegi keeps what is needed here.
type private struct {
	root                           uintptr // in a Program
	child, ident, findex, types    uintptr // in a node
	start, tnext, fnext, gen, exec uintptr // in a node
	data, owner                    uintptr // in a frame
	// frame is yaegi's frame followed by its owner, a *Frame.
	frame reflect.Type
}

var layout = sync.OnceValue(func() *private {
	field := func(t reflect.Type, name string) reflect.StructField {
		found, ok := t.FieldByName(name)
		if !ok {
			panic(fmt.Sprintf("yaegi's %s has no field %s", t, name))
		}
		return found
	}
	root := field(reflect.TypeFor[interp.Program](), "root")
	inNode := func(name string) uintptr { return field(root.Type.Elem(), name).Offset }
	frame := field(root.Type.Elem(), "exec").Type.In(0).Elem()
	owned := reflect.StructOf([]reflect.StructField{
		{Name: "Frame", Type: frame},
		{Name: "Owner", Type: reflect.TypeFor[unsafe.Pointer]()},
	})
	return &private{
		root:  root.Offset,
		child: inNode("child"), ident: inNode("ident"), findex: inNode("findex"), types: inNode("types"),
		start: inNode("start"), tnext: inNode("tnext"), fnext: inNode("fnext"),
		gen: inNode("gen"), exec: inNode("exec"),
		data: field(frame, "data").Offset, owner: owned.Field(1).Offset, frame: owned,
	}
})

func fieldAt[T, Struct any](p *Struct, offset uintptr) *T {
	return (*T)(unsafe.Add(unsafe.Pointer(p), offset))
}

func (n *node) children() []*node { return *fieldAt[[]*node](n, layout().child) }
func (n *node) lastChild() *node  { return n.children()[len(n.children())-1] }
func (n *node) text() string      { return *fieldAt[string](n, layout().ident) }
func (n *node) slot() int         { return *fieldAt[int](n, layout().findex) }
func (n *node) start() *node      { return *fieldAt[*node](n, layout().start) }

// next is the node that follows, or follows a true condition. otherwise follows a false one.
func (n *node) next() **node      { return fieldAt[*node](n, layout().tnext) }
func (n *node) otherwise() **node { return fieldAt[*node](n, layout().fnext) }

// generator is the function that gives the node its link.
func (n *node) generator() *func(*node) { return fieldAt[func(*node)](n, layout().gen) }
func (n *node) link() *link             { return fieldAt[link](n, layout().exec) }

// action tells nodes that do different things apart.
func (n *node) action() uintptr { return reflect.ValueOf(*n.generator()).Pointer() }

// made returns the link that has been made for the node. After the last node there is none.
func (n *node) made() link {
	if n == nil {
		return nil
	}
	return *n.link()
}

func (n *node) walk(visit func(*node)) {
	visit(n)
	for _, child := range n.children() {
		child.walk(visit)
	}
}

// exports declares Do, for yaegi's type checker. It is never called.
var exports = interp.Exports{"rt/rt": {"Do": reflect.ValueOf(func(int) {})}}

// compileChain compiles fn.Source(), in an interpreter of its own that goes when the function goes.
func compileChain(fn *Function) (c chain, err error) {
	defer func() {
		if fault := recover(); fault != nil {
			err = fmt.Errorf("%v", fault)
		}
	}()
	interpreter := interp.New(interp.Options{Stderr: io.Discard})
	if err := interpreter.Use(exports); err != nil {
		return c, err
	}
	program, err := interpreter.Compile(fn.Source())
	if err != nil {
		return c, err
	}
	function := (*fieldAt[*node](program, layout().root)).lastChild()
	body := function.lastChild()
	// The var statements are left out: they would replace the variables.
	first := passOverIdle(body, body.children()[len(fn.Interpreted)].start())
	connect := linkSequences(body, fn.Sequences)
	if _, err := interpreter.Execute(program); err != nil { // This makes the links, and runs none.
		return c, err
	}
	connect()
	return chain{first.made(), *fieldAt[[]reflect.Type](function, layout().types)}, nil
}

// passOverIdle makes each node lead straight to the next that does something, or to
// nil for a return. It gives the first such node from start. Every loop has a Do, so the search ends.
func passOverIdle(body, start *node) *node {
	idle := body.action()               // A block's own node does nothing.
	ending := body.lastChild().action() // Source ends with a return.
	busy := func(n *node) *node {
		for n != nil && (n.action() == idle || n.copiesToItself()) {
			n = *n.next()
		}
		if n == nil || n.action() == ending {
			return nil
		}
		return n
	}
	body.walk(func(n *node) {
		*n.next() = busy(*n.next())
		// A condition needs a node for "otherwise", or yaegi would take it for a plain comparison.
		if other := *n.otherwise(); other != nil {
			*n.otherwise() = cmp.Or(busy(other), other)
		}
	})
	return busy(start)
}

// copiesToItself recognises the assignment in rA = rB < rC, whose comparison has written to rA's slot already.
func (n *node) copiesToItself() bool {
	parts := n.children()
	return len(parts) == 2 && len(parts[1].children()) > 0 && parts[0].slot() == parts[1].slot()
}

// linkSequences has each Do(N) run its sequence.
// Call the result once all links are made, to tell these what follows them.
func linkSequences(body *node, sequences [][]Step) (connect func()) {
	following := map[*node]*link{}
	body.walk(func(n *node) {
		if parts := n.children(); len(parts) == 2 && parts[0].text() == "Do" {
			number, _ := strconv.Atoi(parts[1].text())
			next := new(link)
			following[n] = next
			*n.generator() = func(n *node) { *n.link() = sequenceLink(sequences[number], next) }
		}
	})
	return func() {
		for n, next := range following {
			*next = (*n.next()).made()
		}
	}
}

// sequenceLink runs steps, and is where interrupts are noticed.
func sequenceLink(steps []Step, next *link) link {
	owner := layout().owner
	return func(frame unsafe.Pointer) link {
		f := *(**Frame)(unsafe.Add(frame, owner))
		f.thread.poll()
		f.perform(steps)
		return *next
	}
}

// newFrame returns a frame of yaegi's that holds these variables.
func (c *chain) newFrame(owner *Frame, variables []reflect.Value) unsafe.Pointer {
	values := append(make([]reflect.Value, 0, len(c.types)), variables...)
	// A statement has one operator, so no two temporaries are in use at once.
	temporaries := map[reflect.Type]reflect.Value{}
	for _, t := range c.types[len(variables):] {
		if !temporaries[t].IsValid() {
			temporaries[t] = reflect.New(t).Elem()
		}
		values = append(values, temporaries[t])
	}
	frame := (*byte)(reflect.New(layout().frame).UnsafePointer())
	*fieldAt[[]reflect.Value](frame, layout().data) = values
	*fieldAt[*Frame](frame, layout().owner) = owner
	return unsafe.Pointer(frame)
}

// run runs the function to its return.
func (c *chain) run(frame unsafe.Pointer) {
	for next := c.first; next != nil; {
		next = next(frame)
	}
}
