package rt

import (
	"go/token"
	"reflect"
	"sync"
	"sync/atomic"
	"unsafe"

	"evalnb/kernel/internal/rt/forge"
)

// A Reg is an index into a function's registers.
type Reg int

// None stands for an operand that is absent.
const None Reg = -1

// A Register holds one value in each call of a function.
type Register struct {
	Type     reflect.Type
	Constant unsafe.Pointer // the address of its value, if that never changes
}

func (r Register) fitsWord() bool { return r.Type.Size() <= 8 && !forge.HasPointers(r.Type) }

// An Op is one operation of the compiled run-time.
type Op func(*Frame)

// A Step is an Op and the place in a cell that it comes from.
type Step struct {
	Op       Op
	Position token.Position
}

// A Function is a lowered function.
type Function struct {
	Runtime  *Runtime
	Name     string // empty if it is not the user's, which keeps it off call stacks
	Position token.Position
	Wrapper  bool // it only passes a call on, so recover looks through it
	Defers   bool // it has defer statements

	Signature reflect.Type // with any receiver as the first parameter
	Registers []Register   // the parameters, then the results, then the rest
	Free      []Reg        // those that a closure fills
	Variables []*Variable  // those that it uses, kept for as long as it may run

	// Body is the Go statements that yaegi runs. In them the variable rN is
	// register N, which must be listed in Interpreted, and Do(N) runs Sequences[N].
	// It is empty if the function is its one sequence and nothing more.
	Body        string
	Interpreted []Reg
	Sequences   [][]Step
	Recovery    []Step // sets the results after a recovered panic
	Guard       *Guard // is tested before Body, if it is not nil

	// These say what some short functions do, so that a loop of the run-time need not call them.
	Formula     *Formula
	Order       *Order
	SliceMethod *SliceMethod
	OnValue     *Slot // T.M, if this is the wrapper (*T).M
	MapLoop     *MapLoop

	undefined  bool // it only fills an empty slot
	number     uint // see spareFrames
	frames     sync.Pool
	value      atomic.Pointer[closure]
	knownEntry atomic.Pointer[entry]

	// The rest is left until the first call, which many functions never get.
	prepared   sync.Once
	chain      chain   // Body, compiled
	rejected   error   // why it could not be
	shapes     []shape // of the registers
	plainWords int     // how many registers fit a word that is no pointer
	pointers   []Place // the words to clear after a call
	wholes     []Reg   // the registers to clear whole
	level      int     // what a call adds to the depth: 1 for the user's functions
}

// A Guard has steps to run if any of its flags is set when a function is called.
type Guard struct {
	Flags   []*bool
	Steps   []Step
	Returns bool // the steps take the place of the body
}

func (g *Guard) fails() bool {
	if g != nil {
		for _, flag := range g.Flags {
			if *flag {
				return true
			}
		}
	}
	return false
}

var functionCount atomic.Uint32

// NewFunction returns a function to be filled in.
func (r *Runtime) NewFunction() *Function {
	return &Function{Runtime: r, number: uint(functionCount.Add(1))}
}

func (t *thread) require(fn *Function) {
	if fn.undefined {
		t.abort(&Failure{Kind: Stale, Message: fn.Name + " has changed since the value that needs it was made; run the cell that made the value again"})
	}
}

func (fn *Function) prepare() {
	for r, register := range fn.Registers {
		fn.shapes = append(fn.shapes, shapeOf(register.Type))
		if register.Constant != nil {
			continue
		}
		if register.fitsWord() {
			fn.plainWords++
		}
		offsets, listed := forge.PointerWords(register.Type)
		if !listed {
			fn.wholes = append(fn.wholes, Reg(r))
		}
		for _, offset := range offsets {
			fn.pointers = append(fn.pointers, Place{Kind: InRegister, Base: Reg(r), Offset: offset})
		}
	}
	if fn.Name != "" {
		fn.level = 1
	}
	if fn.Body != "" {
		fn.chain, fn.rejected = compileChain(fn)
	}
}
