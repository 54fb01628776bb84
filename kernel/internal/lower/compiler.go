package lower

import (
	"go/ast"
	"go/token"
	"go/types"
	"reflect"
	"strings"

	"golang.org/x/tools/go/ssa"
	"golang.org/x/tools/go/types/typeutil"

	"evalnb/kernel/internal/rt"
	"evalnb/kernel/internal/symbols"
)

// A compiler lowers one unit. Nothing in its program refers back to it.
type compiler struct {
	runtime  *rt.Runtime
	unit     Unit
	ssa      *ssa.Program
	main     *ssa.Package
	program  *rt.Program
	position token.Position // of what is being lowered
	current  *ssa.Function

	types     typeutil.Map // to reflect.Type
	declared  []rt.Version
	locals    map[token.Pos]localType
	localArgs map[*types.TypeName][]types.Type
	variables map[*ssa.Global]*rt.Variable
	slots     map[*ssa.Function]*rt.Slot
	queue     []*ssa.Function
}

func newCompiler(runtime *rt.Runtime, unit Unit) *compiler {
	return &compiler{
		runtime:   runtime,
		unit:      unit,
		program:   &rt.Program{Runtime: runtime, Definitions: map[*rt.Slot]*rt.Function{}},
		locals:    localTypes(unit),
		localArgs: map[*types.TypeName][]types.Type{},
		variables: map[*ssa.Global]*rt.Variable{},
		slots:     map[*ssa.Function]*rt.Slot{},
	}
}

// build makes the SSA form of the unit.
func (c *compiler) build() {
	c.ssa = ssa.NewProgram(c.unit.Fset, ssa.InstantiateGenerics|ssa.BareInits)
	c.main = c.ssa.CreatePackage(c.unit.Package, c.unit.Files, c.unit.Info, false)
	c.supplyGenerics()
	c.keepLoopDefers()
	c.createUsedPackages(c.unit.Info)
	c.main.Build()
}

// createUsedPackages tells go/ssa of the packages whose functions or variables the code names.
func (c *compiler) createUsedPackages(info *types.Info) {
	for _, object := range info.Uses {
		switch object.(type) {
		case *types.Func, *types.Var:
			if pkg := object.Pkg(); pkg != nil && object.Parent() == pkg.Scope() && c.ssa.Package(pkg) == nil {
				c.ssa.CreatePackage(pkg, nil, nil, true)
			}
		}
	}
}

// lowerAll lowers the unit's functions and all that they lead to.
func (c *compiler) lowerAll() {
	if start := c.main.Func("init"); len(start.Blocks) > 1 || len(start.Blocks[0].Instrs) > 1 {
		c.program.Entries = append(c.program.Entries, c.slot(start))
	}
	if c.unit.Entry != "" {
		c.program.Entries = append(c.program.Entries, c.slot(c.main.Func(c.unit.Entry)))
	}
	for _, file := range c.unit.Files {
		for _, decl := range file.Decls {
			if decl, ok := decl.(*ast.FuncDecl); ok && decl.Body != nil && decl.Name.Name != "_" {
				if fn := c.ssa.FuncValue(c.unit.Info.Defs[decl.Name].(*types.Func)); fn.TypeParams().Len() == 0 {
					c.slot(fn)
				}
			}
		}
	}
	for len(c.queue) > 0 {
		fn := c.queue[0]
		c.queue, c.current = c.queue[1:], fn
		c.program.Definitions[c.slots[fn]] = lowerFunction(c, fn)
	}
	// Only now, so that a refusal leaves behind no type that refers to an unfinished one.
	for _, version := range c.declared {
		c.runtime.Remember(version)
	}
}

// slot returns the slot through which fn is called, and sees to it that fn is lowered.
func (c *compiler) slot(fn *ssa.Function) *rt.Slot {
	if slot := c.slots[fn]; slot != nil {
		return slot
	}
	slot := new(rt.Slot)
	if c.isRedefinable(fn) {
		slot = c.runtime.Slot(declaredName(fn), c.identity(append([]types.Type{flatSignature(fn.Signature)}, fn.TypeArgs()...)...))
	}
	c.slots[fn] = slot
	if len(fn.Blocks) > 0 {
		c.queue = append(c.queue, fn)
	}
	return slot
}

func (c *compiler) isRedefinable(fn *ssa.Function) bool {
	switch {
	case fn.Signature.Recv() != nil:
		return true
	case fn.Object() == nil || isWrapper(fn):
		return false
	}
	return fn.Object().Pkg() == c.unit.Package && fn.Name() != c.unit.Entry && fn.Object().Name() != "init"
}

// isWrapper reports whether go/ssa made fn to pass a call on to a method.
func isWrapper(fn *ssa.Function) bool { return fn.Object() != nil && fn.Syntax() == nil }

// declaredName is "f" or "T.M".
func declaredName(fn *ssa.Function) string {
	receiver := fn.Signature.Recv()
	if receiver == nil {
		return fn.Object().Name()
	}
	t := types.Unalias(receiver.Type())
	if pointer, ok := t.(*types.Pointer); ok {
		t = types.Unalias(pointer.Elem())
	}
	if named, ok := t.(*types.Named); ok {
		return named.Obj().Name() + "." + fn.Object().Name()
	}
	return "struct." + fn.Object().Name()
}

// stackName is fn's name on a call stack, or "" if the user did not write it.
func (c *compiler) stackName(fn *ssa.Function) string {
	if parent := fn.Parent(); parent != nil {
		name := c.stackName(parent)
		if _, isLoopBody := fn.Syntax().(*ast.RangeStmt); name == "" || isLoopBody {
			return name
		}
		return name + ".func" + fn.Name()[strings.LastIndex(fn.Name(), "$")+1:]
	}
	switch {
	case fn == c.main.Func("init"):
		return "init"
	case isWrapper(fn) || fn.Object().Pkg() != c.unit.Package:
		return ""
	}
	return declaredName(fn)
}

// compiled returns the compiled code behind fn, if it is a hook or belongs to a preloaded package.
func (c *compiler) compiled(fn *ssa.Function) (reflect.Value, bool) {
	if len(fn.Blocks) > 0 {
		return reflect.Value{}, false
	}
	object := fn.Object().(*types.Func).Origin()
	receiver := fn.Signature.Recv()
	if object.Pkg() == c.unit.Package {
		hook, ok := c.unit.Hooks[object.Name()]
		return reflect.ValueOf(hook), ok && receiver == nil
	}
	if standIn, ok := rt.StandIn(object.FullName()); ok {
		return standIn, true
	}
	if receiver == nil {
		if function, ok := symbols.Value(object.Pkg().Path(), object.Name()); ok {
			return rt.Sized(object.FullName(), function), true
		}
	} else if method, ok := c.typeOf(receiver.Type()).MethodByName(object.Name()); ok {
		return rt.Sized(object.FullName(), method.Func), true
	}
	c.refuse("%s is not available in a cell", object.FullName())
	return reflect.Value{}, false
}

// flatSignature makes a method's receiver its first parameter.
func flatSignature(signature *types.Signature) *types.Signature {
	if signature.Recv() == nil {
		return signature
	}
	return withReceiver(signature.Recv().Type(), signature)
}

func withReceiver(receiver types.Type, signature *types.Signature) *types.Signature {
	params := []*types.Var{types.NewParam(token.NoPos, nil, "", receiver)}
	for param := range signature.Params().Variables() {
		params = append(params, param)
	}
	return types.NewSignatureType(nil, nil, nil, types.NewTuple(params...), signature.Results(), signature.Variadic())
}
