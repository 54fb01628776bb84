package lower

import (
	"fmt"
	"go/constant"
	"go/token"
	"reflect"
	"slices"
	"strings"

	"golang.org/x/tools/go/ssa"

	"evalnb/kernel/internal/rt"
)

// A function is the state of lowering one SSA function.
type function struct {
	*compiler
	source *ssa.Function
	out    *rt.Function

	instructions [][]ssa.Instruction // of each block, in the order of evaluation
	merged       map[ssa.Value]ssa.Value
	regs         map[ssa.Value]rt.Reg
	tuples       map[ssa.Value][]rt.Reg
	interpreted  map[rt.Reg]bool
	returned     []rt.Reg                    // the registers of the function's results
	entries      map[*ssa.MapUpdate]rt.Place // those that a look-up has found
	folded       map[ssa.Value]bool          // addresses and loads that are part of a later operation
	storage      map[*ssa.Alloc]rt.Reg       // variables that live in a register
	filled       map[*ssa.Alloc]bool         // those whose first use sets all of them

	prologue *prologue

	index     int             // of the instruction in hand, in its block
	following *ssa.BasicBlock // the block that is written next
	body      strings.Builder
	sequence  []rt.Step // operations not yet written to the body
	polls     []bool    // whether each block runs a sequence, and so notices an interrupt
}

func newFunction(c *compiler) *function {
	return &function{
		compiler: c, out: c.runtime.NewFunction(),
		entries: map[*ssa.MapUpdate]rt.Place{},
		folded:  map[ssa.Value]bool{}, storage: map[*ssa.Alloc]rt.Reg{}, filled: map[*ssa.Alloc]bool{},
		regs: map[ssa.Value]rt.Reg{}, tuples: map[ssa.Value][]rt.Reg{}, interpreted: map[rt.Reg]bool{},
	}
}

func lowerFunction(c *compiler, source *ssa.Function) *rt.Function {
	f := newFunction(c)
	f.source = source
	f.out.Name, f.out.Wrapper = c.stackName(source), isWrapper(source)
	f.moveTo(source)
	f.out.Position = f.position
	f.out.Signature = c.structure(flatSignature(source.Signature))
	f.instructions = schedule(source)
	for _, block := range f.instructions {
		group(block)
		f.foldAddresses(block)
	}
	f.merged = coalesce(f.instructions)
	for _, param := range source.Params {
		f.regs[param] = f.newReg(f.typeOf(param.Type()))
	}
	for result := range f.out.Signature.Outs() {
		f.returned = append(f.returned, f.newReg(result))
	}
	for _, block := range f.instructions {
		f.shareRegisters(block)
	}
	for _, free := range source.FreeVars {
		f.out.Free = append(f.out.Free, f.reg(free))
	}
	f.captureKeptMethod()
	f.polls = make([]bool, len(source.Blocks))
	f.takePrologue()
	blocks := f.layOut()
	for i, block := range blocks {
		f.following = blocks[(i+1)%len(blocks)]
		f.block(block)
	}
	if source.Recover != nil {
		f.recovery()
	}
	f.out.Formula, f.out.Order, f.out.MapLoop = f.formula(), f.order(), f.mapLoop()
	f.describeMethod()
	return f.finish()
}

func (f *function) finish() *rt.Function {
	if body := f.body.String(); body != "Do(0)\nreturn\n" {
		f.out.Body = body
	}
	return f.out
}

// moveTo notes where in the cell the lowering is, if the node says.
func (f *function) moveTo(node interface{ Pos() token.Pos }) {
	if f.out.Name != "" && node.Pos().IsValid() {
		f.position = f.unit.Fset.Position(node.Pos())
	}
}

// op adds an operation of the run-time.
func (f *function) op(op rt.Op) {
	f.sequence = append(f.sequence, rt.Step{Op: op, Position: f.position})
}

// statement adds a statement for yaegi, after the operations that precede it.
func (f *function) statement(format string, args ...any) {
	f.flush()
	fmt.Fprintf(&f.body, format+"\n", args...)
}

func (f *function) flush() {
	if len(f.sequence) > 0 {
		fmt.Fprintf(&f.body, "Do(%d)\n", len(f.out.Sequences))
		f.out.Sequences = append(f.out.Sequences, f.sequence)
		f.sequence = nil
	}
}

// name returns yaegi's name for a register, which then lives in yaegi's frame.
func (f *function) name(r rt.Reg) string {
	if !f.interpreted[r] {
		f.interpreted[r] = true
		f.out.Interpreted = append(f.out.Interpreted, r)
	}
	return fmt.Sprint("r", int(r))
}

// isScalar reports whether yaegi may hold values of the type.
func isScalar(t reflect.Type) bool {
	return reflect.Bool <= t.Kind() && t.Kind() <= reflect.Float64 || t.Kind() == reflect.String
}

// move is to = from. Yaegi would assign through reflect, which is slower than an operation.
func (f *function) move(to, from rt.Reg) {
	if to != from {
		f.op(rt.Move(f.regType(to), to, from))
	}
}

func (f *function) block(b *ssa.BasicBlock) {
	if len(b.Preds) > 0 && !f.continuesEntry(b) {
		f.statement("L%d:", b.Index)
	}
	start, sequences := f.body.Len(), len(f.out.Sequences)
	instructions := f.instructions[b.Index]
	last := instructions[len(instructions)-1]
	test := fusedTest(instructions)
	for i, instruction := range instructions[:len(instructions)-1] {
		f.index = i
		if test == nil || instruction != ssa.Instruction(test) {
			f.moveTo(instruction)
			f.instruction(instruction)
		}
	}
	f.polls[b.Index] = len(f.sequence) > 0 || len(f.out.Sequences) > sequences

	if b.Index == 0 && f.prologue != nil {
		f.edge(f.prologue.last, f.prologue.successor)
		return
	}
	f.moveTo(last)
	switch last := last.(type) {
	case *ssa.Return:
		f.setResults(last)
		f.statement("return")
	case *ssa.Panic:
		f.panic(last)
		f.statement("return")
	case *ssa.If:
		if test != nil {
			f.statement("if %s %s %s {", f.name(f.operand(test.X)), test.Op, f.right(test))
		} else {
			f.statement("if %s {", f.name(f.operand(last.Cond)))
		}
		f.edge(b, 0)
		f.statement("goto L%d\n}", b.Succs[0].Index)
		f.leave(b, 1, start)
	case *ssa.Jump:
		f.leave(b, 0, start)
	}
}

func (f *function) setResults(exit *ssa.Return) {
	for i, result := range exit.Results {
		f.move(f.returned[i], f.operand(result))
	}
}

// fusedTest returns the comparison that a block's if statement can make itself.
func fusedTest(instructions []ssa.Instruction) *ssa.BinOp {
	n := len(instructions)
	branch, ok := instructions[n-1].(*ssa.If)
	if !ok || n < 2 {
		return nil
	}
	test, ok := instructions[n-2].(*ssa.BinOp)
	if !ok || branch.Cond != ssa.Value(test) || len(*test.Referrers()) != 1 || !isInterpreted(test) {
		return nil
	}
	return test
}

// leave ends a block with a jump, unless it can fall through. A label needs a statement.
func (f *function) leave(b *ssa.BasicBlock, successor, start int) {
	f.edge(b, successor)
	f.flush()
	if to := b.Succs[successor]; to != f.following || f.body.Len() == start {
		f.statement("goto L%d", to.Index)
	}
}

// edge sets the φ-values of a successor, all at once, and makes sure that a loop can be interrupted.
func (f *function) edge(from *ssa.BasicBlock, successor int) {
	to := from.Succs[successor]
	index := slices.Index(to.Preds, from)
	if successor == 1 && from.Succs[0] == to {
		index += 1 + slices.Index(to.Preds[index+1:], from)
	}
	var targets, sources []rt.Reg
	for _, instruction := range to.Instrs {
		phi, ok := instruction.(*ssa.Phi)
		if !ok {
			break
		}
		if target, source := f.reg(phi), f.operand(phi.Edges[index]); target != source {
			targets, sources = append(targets, target), append(sources, source)
		}
	}
	for i, source := range sources {
		if slices.Contains(targets[:i], source) {
			sources[i] = f.newReg(f.regType(source))
			f.move(sources[i], source)
		}
	}
	for i := range targets {
		f.move(targets[i], sources[i])
	}
	if to.Index <= from.Index && !f.polls[from.Index] && !f.polls[to.Index] && len(f.sequence) == 0 {
		f.op(func(*rt.Frame) {})
	}
}

// recovery lowers the block that returns a function's results after a recovered panic.
func (f *function) recovery() {
	for _, instruction := range f.source.Recover.Instrs {
		if exit, ok := instruction.(*ssa.Return); ok {
			f.setResults(exit)
		} else {
			f.instruction(instruction)
		}
	}
	f.out.Recovery, f.sequence = f.sequence, nil
}

// loopFaults words as Go does the panics that go/ssa adds to a range over a function.
var loopFaults = map[string]string{
	"yield function called after range loop exit": "runtime error: range function continued iteration after function for loop body returned false",
	"iterator call did not preserve panic":        "runtime error: range function recovered a loop body panic and did not resume panicking",
}

func (f *function) panic(p *ssa.Panic) {
	if boxed, ok := p.X.(*ssa.MakeInterface); ok && !p.Pos().IsValid() {
		if text, ok := boxed.X.(*ssa.Const); ok && loopFaults[constant.StringVal(text.Value)] != "" {
			f.op(rt.RuntimePanic(loopFaults[constant.StringVal(text.Value)]))
			return
		}
	}
	f.op(rt.Panic(f.operand(p.X)))
}
