package lower

import (
	"go/constant"
	"go/token"
	"go/types"
	"maps"
	"slices"

	"golang.org/x/tools/go/ssa"

	"evalnb/kernel/internal/rt"
)

// What a comparison makes of its keys is found by trial. It is walked through
// until it needs to know how some key compares, and then again for each of the
// three outcomes. So it does not matter how the user has spelt a tie-break.

// decision returns nil if the result depends on more than how keys compare. offset says where a key will lie.
func (c *comparison) decision(offset func(key ssa.Value) uintptr) *rt.Decision {
	trialsLeft := 200
	var explore func(outcomes map[int]int) *rt.Decision
	explore = func(outcomes map[int]int) *rt.Decision {
		if trialsLeft--; trialsLeft < 0 {
			return nil
		}
		t := trial{comparison: c, outcomes: outcomes, from: map[*ssa.BasicBlock]*ssa.BasicBlock{}}
		if result, ok := t.run(); ok {
			return rt.Answer(c.byPosition && result == 1 || !c.byPosition && result < 0)
		}
		if t.wanted == nil {
			return nil
		}
		var next [3]*rt.Decision
		for i := range next {
			more := maps.Clone(outcomes)
			more[c.term(t.wanted).number] = i - 1
			if next[i] = explore(more); next[i] == nil {
				return nil
			}
		}
		return rt.ByKey(c.typeOf(t.wanted.Type()).Kind(), offset(t.wanted), next[0], next[1], next[2])
	}
	return explore(map[int]int{})
}

// A trial is one walk through a comparison. Of an integer it knows only the sign, and a bool is 0 or 1.
type trial struct {
	*comparison
	outcomes map[int]int                         // by a key's number: the sign of the first element's less the second's
	from     map[*ssa.BasicBlock]*ssa.BasicBlock // the way that the walk has come
	wanted   ssa.Value                           // the key for want of which it stopped
}

func (t *trial) run() (result int, ok bool) {
	block := t.source.Blocks[0]
	if t.prologue != nil {
		block = t.prologue.rest()
		t.from[block] = t.prologue.last
	}
	for {
		var next *ssa.BasicBlock
		switch last := block.Instrs[len(block.Instrs)-1].(type) {
		case *ssa.Return:
			return t.value(last.Results[0])
		case *ssa.Jump:
			next = block.Succs[0]
		case *ssa.If:
			if holds, ok := t.value(last.Cond); ok {
				next = block.Succs[1-holds]
			}
		}
		if next == nil || t.from[next] != nil { // The latter is a loop.
			return 0, false
		}
		t.from[next], block = block, next
	}
}

func (t *trial) value(v ssa.Value) (result int, ok bool) {
	if c, isConstant := v.(*ssa.Const); isConstant {
		return smallConstant(c)
	}
	if t.term(v).sides != ofBoth {
		return 0, false
	}
	switch v := v.(type) {
	case *ssa.Phi:
		return t.value(v.Edges[slices.Index(v.Block().Preds, t.from[v.Block()])])
	case *ssa.UnOp:
		x, ok := t.value(v.X)
		if v.Op == token.NOT {
			return 1 - x, ok
		}
		return -x, ok && v.Op == token.SUB && isSigned(v)
	case *ssa.BinOp:
		return t.binary(v)
	case *ssa.Call:
		return t.call(v)
	}
	return 0, false
}

// smallConstant accepts a bool, -1, 0 and 1.
func smallConstant(c *ssa.Const) (result int, ok bool) {
	if hasInfo(c.Type(), types.IsBoolean) {
		return truth(constant.BoolVal(c.Value)), true
	}
	if !isSigned(c) || c.Int64() < -1 || c.Int64() > 1 {
		return 0, false
	}
	return int(c.Int64()), true
}

func isSigned(v ssa.Value) bool {
	return hasInfo(v.Type(), types.IsInteger) && !hasInfo(v.Type(), types.IsUnsigned)
}

func truth(holds bool) int {
	if holds {
		return 1
	}
	return 0
}

func (t *trial) binary(in *ssa.BinOp) (result int, ok bool) {
	_, constantFirst := in.X.(*ssa.Const)
	_, constantSecond := in.Y.(*ssa.Const)
	if !constantFirst && !constantSecond {
		sign, ok := t.compare(in.X, in.Y)
		if in.Op == token.SUB {
			return sign, ok && isSigned(in)
		}
		return holds(sign, in.Op), ok && hasInfo(in.Type(), types.IsBoolean)
	}
	x, knownX := t.value(in.X)
	y, knownY := t.value(in.Y)
	if !knownX || !knownY || !isSigned(in.X) {
		return 0, false
	}
	if in.Op == token.MUL {
		return x * y, true
	}
	// A sign can be compared only with zero.
	besideZero := constantFirst && x == 0 || constantSecond && y == 0
	return holds(x-y, in.Op), besideZero && hasInfo(in.Type(), types.IsBoolean)
}

// holds is 1 if "sign op 0" is a comparison, and true.
func holds(sign int, op token.Token) int {
	switch op {
	case token.LSS, token.LEQ, token.EQL, token.NEQ, token.GEQ, token.GTR:
		return truth(constant.Compare(constant.MakeInt64(int64(sign)), op, constant.MakeInt64(0)))
	}
	return 0
}

func (t *trial) call(in *ssa.Call) (result int, ok bool) {
	args := in.Call.Args
	switch calledName(in) {
	case "generic.CmpLess":
		sign, ok := t.compare(args[0], args[1])
		return truth(sign < 0), ok
	case "generic.CmpOr":
		candidates := variadicArguments(args[0])
		for _, candidate := range candidates {
			if result, ok = t.value(candidate); result != 0 || !ok {
				break
			}
		}
		return result, ok
	}
	return t.compare(args[0], args[1])
}

// variadicArguments lists the values that were made a slice for a call. It is empty for a slice of the user's.
func variadicArguments(v ssa.Value) []ssa.Value {
	slice, ok := v.(*ssa.Slice)
	if !ok || soleSlice(slice.X, "varargs") == nil {
		return nil
	}
	values := make([]ssa.Value, pointee(slice.X).(*types.Array).Len())
	for _, user := range *slice.X.Referrers() {
		if element, ok := user.(*ssa.IndexAddr); ok {
			values[element.Index.(*ssa.Const).Int64()] = (*element.Referrers())[0].(*ssa.Store).Val
		}
	}
	return values
}

// compare gives the sign of x less y, if they are the same key of the two elements.
func (t *trial) compare(x, y ssa.Value) (sign int, ok bool) {
	left, right := t.term(x), t.term(y)
	opposed := left.sides == ofFirst && right.sides == ofSecond || left.sides == ofSecond && right.sides == ofFirst
	if !opposed || left.number != right.number || !hasInfo(x.Type(), types.IsOrdered) {
		return 0, false
	}
	if sign, ok = t.outcomes[left.number]; !ok {
		t.wanted = x
	}
	if left.sides == ofSecond {
		sign = -sign
	}
	return sign, ok
}
