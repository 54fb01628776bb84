// Package lower turns a type-checked cell into a program for package rt.
//
// Package go/ssa decides what the code means, and instantiates its generics.
// Each SSA value gets a register, and each instruction becomes either an
// operation of rt or one of these statements for yaegi:
//
//	rA = op rB                  - ^ !
//	rA = rB op rC               arithmetic, shifts, comparisons, string +
//	rA op= rC
//	if rA { … goto L }          or: if rA op rB { … goto L }
//	L:    goto L    return
//	Do(N)                       run the Nth sequence of operations
//
// Every operand is a variable of a basic type, but that rC may be a positive
// int beside an int, or 0 in a comparison. No statement can panic.
// Whatever has no such translation is refused by name.
//
// A function goes through these steps, each in the file of its name:
//
//	schedule     orders a statement's reads and calls as the Go compiler does
//	group        moves arithmetic out from between operations
//	places       joins an address to the load or store that follows it
//	coalesce     gives a loop's variable one register
//	locals       keeps structs in registers, and spares copies of them
//	prologue     takes a guard, or a loop body's check, out of yaegi's way
//	function     writes the blocks and jumps, and leaves the rest to
//	instructions, operators, calls, entries (of maps) and shortcuts (for sorting)
//
// Last, purity, comparisons, decisions, orders and slicemethods describe the short
// functions that sorts and heaps call, so that the run-time can do without most calls.
package lower

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"

	"evalnb/kernel/internal/rt"
	"evalnb/kernel/internal/rt/forge"
)

// A Unit is a type-checked package "main" whose imports come from package symbols.
// Each type in it comes with all of its methods.
type Unit struct {
	Fset    *token.FileSet // from NewFileSet
	Files   []*ast.File
	Package *types.Package
	Info    *types.Info // from NewInfo; Compile changes it

	// Entry names the func() to run, if any. The package's initialisers run before it.
	Entry string

	// Variable gives the storage of a package-level variable. If the function
	// or its result is nil, the variable is a fresh one.
	Variable func(*types.Var) *rt.Variable

	// Declared, if not nil, is called with each named type and each struct that embeds, as it is compiled.
	Declared func(types.Type)

	// Hooks binds functions declared without a body to Go functions of the same signature.
	// Any other function or method without a body is the one that an earlier program defined.
	Hooks map[string]any

	// GuardHook names the hook that guards call first. A guard is a function's first statement, of the form
	// "if a || b { hook(…); … }", where a and b are package-level variables and the rest only calls and returns.
	GuardHook string
}

// NewInfo returns a types.Info that records all that Compile needs.
func NewInfo() *types.Info {
	return &types.Info{
		Types:        map[ast.Expr]types.TypeAndValue{},
		Instances:    map[*ast.Ident]types.Instance{},
		Defs:         map[*ast.Ident]types.Object{},
		Uses:         map[*ast.Ident]types.Object{},
		Implicits:    map[ast.Node]types.Object{},
		Selections:   map[*ast.SelectorExpr]*types.Selection{},
		Scopes:       map[ast.Node]*types.Scope{},
		FileVersions: map[*ast.File]string{},
	}
}

// A Refusal names something that a cell cannot do.
type Refusal struct {
	Position token.Position // may be invalid
	Message  string
}

func (r *Refusal) Error() string { return r.Message }

// refuse abandons the compilation; Compile recovers.
func (c *compiler) refuse(format string, args ...any) {
	panic(&Refusal{c.position, fmt.Sprintf(format, args...)})
}

// Compile lowers the unit. It changes nothing that a cell can see until the
// program is installed. Its error is a *Refusal.
func Compile(runtime *rt.Runtime, unit Unit) (program *rt.Program, err error) {
	if err := forge.Check(); err != nil {
		return nil, &Refusal{Message: err.Error()}
	}
	c := newCompiler(runtime, unit)
	defer func() {
		switch fault := recover().(type) {
		case nil:
		case *Refusal:
			program, err = nil, fault
		default:
			program, err = nil, &Refusal{c.position, fmt.Sprintf("evalnb cannot run this code: %v", fault)}
		}
	}()
	c.build()
	c.lowerAll()
	return c.program, nil
}
