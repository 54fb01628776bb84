package lower

import (
	"go/token"
	"slices"

	"golang.org/x/tools/go/ssa"

	"evalnb/kernel/internal/rt"
)

// Two kinds of function begin with a test that the user did not write, and that
// nearly always passes. In yaegi it would take as long as a short body does, so the run-time makes it.
//
//	if flag1 || flag2 { hook(); … }    a guard (see Unit.GuardHook)
//	if jump != ready { panic(…) }      in the body of a loop that ranges over a function

// A prologue is such a test. The entry block makes its first part.
type prologue struct {
	skipped   []*ssa.BasicBlock // its other parts, and what follows a failure
	last      *ssa.BasicBlock   // its last part
	successor int               // by which that leads to the rest of the function
}

func (p *prologue) rest() *ssa.BasicBlock { return p.last.Succs[p.successor] }

// isSkipped reports whether a block is left out of the function's body.
func (f *function) isSkipped(b *ssa.BasicBlock) bool {
	return b == f.source.Recover || f.prologue != nil && slices.Contains(f.prologue.skipped, b)
}

// takePrologue lowers the function's prologue, if it has one, and takes its test out of the entry block.
func (f *function) takePrologue() {
	entry := f.source.Blocks[0]
	branch, ok := entry.Instrs[len(entry.Instrs)-1].(*ssa.If)
	switch {
	case !ok:
	case entry.Succs[1].Comment == "yield-invalid":
		f.takeLoopCheck(entry, branch.Cond.(*ssa.BinOp))
	case f.callsGuardHook(entry.Succs[0]):
		f.takeGuard(entry, branch.Cond.(*ssa.UnOp))
	}
}

func (f *function) callsGuardHook(b *ssa.BasicBlock) bool {
	call, ok := b.Instrs[0].(*ssa.Call)
	return ok && call.Call.StaticCallee() != nil && call.Call.StaticCallee() == f.main.Func(f.unit.GuardHook)
}

func (f *function) removeFromEntry(instructions ...ssa.Instruction) {
	isRemoved := func(in ssa.Instruction) bool { return slices.Contains(instructions, in) }
	f.instructions[0] = slices.DeleteFunc(f.instructions[0], isRemoved)
}

func (f *function) takeLoopCheck(entry *ssa.BasicBlock, test *ssa.BinOp) {
	jump := test.X.(*ssa.UnOp)
	f.removeFromEntry(jump, test)
	f.prologue = &prologue{skipped: []*ssa.BasicBlock{entry.Succs[1]}, last: entry, successor: 0}
	f.op(rt.CheckLoop(f.operand(jump.X), loopFaults["yield function called after range loop exit"]))
}

func (f *function) takeGuard(entry *ssa.BasicBlock, firstFlag *ssa.UnOp) {
	f.removeFromEntry(firstFlag)
	failed := entry.Succs[0]
	f.prologue = &prologue{skipped: []*ssa.BasicBlock{failed}, successor: 1}
	f.out.Guard = new(rt.Guard)
	for test := entry; slices.Contains(failed.Preds, test); test = test.Succs[1] {
		flag := test.Instrs[len(test.Instrs)-1].(*ssa.If).Cond.(*ssa.UnOp)
		if flag.Op != token.MUL {
			panic("a guard tests what is no flag")
		}
		f.out.Guard.Flags = append(f.out.Guard.Flags, (*bool)(f.address(flag.X.(*ssa.Global))))
		if f.prologue.last = test; test != entry {
			f.prologue.skipped = append(f.prologue.skipped, test)
		}
	}

	// The entry block only puts parameters and results in place, which may be done twice.
	for _, instruction := range slices.Concat(f.instructions[0], f.instructions[failed.Index]) {
		f.moveTo(instruction)
		switch in := instruction.(type) {
		case *ssa.If, *ssa.Jump:
		case *ssa.Return:
			f.setResults(in)
			f.out.Guard.Returns = true
		default:
			f.instruction(in)
		}
	}
	f.out.Guard.Steps, f.sequence = f.sequence, nil
}

// layOut lists the blocks of the function's body, with the rest straight after a prologue.
func (f *function) layOut() []*ssa.BasicBlock {
	blocks := slices.DeleteFunc(slices.Clone(f.source.Blocks), f.isSkipped)
	if f.prologue != nil {
		rest := f.prologue.rest()
		i := slices.Index(blocks, rest)
		blocks = slices.Insert(slices.Delete(blocks, i, i+1), 1, rest)
	}
	return blocks
}

// continuesEntry reports whether only a prologue leads to the block, so that it needs no label.
func (f *function) continuesEntry(b *ssa.BasicBlock) bool {
	isElsewhere := func(from *ssa.BasicBlock) bool { return from.Index != 0 && !f.isSkipped(from) }
	return f.prologue != nil && b == f.prologue.rest() && !slices.ContainsFunc(b.Preds, isElsewhere)
}
