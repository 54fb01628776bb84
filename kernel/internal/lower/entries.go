package lower

import (
	"golang.org/x/tools/go/ssa"

	"evalnb/kernel/internal/rt"
)

// For counts[word]++, go/ssa has a look-up, arithmetic and an update. They share one search of the map.

func (f *function) lookup(in *ssa.Lookup) {
	t, m, key := f.typeOf(in.X.Type()), f.operand(in.X), f.operand(in.Index)
	value, ok := f.commaOK(in)
	update := f.updateAfter(in)
	if update == nil {
		f.op(rt.Lookup(t, value, ok, m, key))
		return
	}
	entry := rt.Place{Kind: rt.AtPointer, Base: f.newReg(pointerType)}
	f.entries[update] = entry
	f.op(rt.Entry(t, entry.Base, m, key))
	f.op(rt.Load(t.Elem(), value, entry))
}

func (f *function) update(in *ssa.MapUpdate) {
	t := f.typeOf(in.Map.Type())
	if entry, found := f.entries[in]; found {
		f.op(rt.Store(t.Elem(), entry, f.operand(in.Value)))
	} else {
		f.op(rt.Update(t, f.operand(in.Map), f.operand(in.Key), f.operand(in.Value)))
	}
}

// updateAfter returns the update of the same entry that follows a look-up with only
// arithmetic between them, so that nothing can panic or change the map. Else it is nil.
func (f *function) updateAfter(in *ssa.Lookup) *ssa.MapUpdate {
	block := f.instructions[in.Block().Index]
	next := f.index + 1
	for isArithmetic(block[next]) {
		next++
	}
	update, ok := block[next].(*ssa.MapUpdate)
	if !ok || in.CommaOk || update.Map != in.X || update.Key != in.Index {
		return nil
	}
	return update
}
