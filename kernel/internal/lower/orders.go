package lower

import (
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"

	"evalnb/kernel/internal/rt"
)

// This file gives a comparison its rt.Order: a decision, and a function that works out one element's keys.

// order describes a function that sort.Slice or slices.SortFunc could call, or is nil.
func (f *function) order() *rt.Order {
	params, results := f.source.Params, f.source.Signature.Results()
	if len(params) != 2 || results.Len() != 1 || !types.Identical(params[0].Type(), params[1].Type()) {
		return nil
	}
	byPosition := types.Identical(results.At(0).Type(), types.Typ[types.Bool])
	if !byPosition && !types.Identical(results.At(0).Type(), types.Typ[types.Int]) {
		return nil
	}
	c := f.asComparison(byPosition)
	if c == nil {
		return nil
	}
	var keys []ssa.Value
	decision := c.decision(func(key ssa.Value) uintptr {
		i := slices.IndexFunc(keys, func(known ssa.Value) bool { return c.term(known).number == c.term(key).number })
		if i < 0 {
			i, keys = len(keys), append(keys, key)
		}
		return rt.KeyOffset(i, f.typeOf(key.Type()).Kind())
	})
	if decision == nil {
		return nil
	}
	order := c.lowerReads(keys)
	order.Decision = decision
	return order
}

// lowerReads makes a function without branches of all that the comparison reads.
func (c *comparison) lowerReads(keys []ssa.Value) *rt.Order {
	reader, order := newFunction(c.compiler), new(rt.Order)
	reader.source, reader.instructions = c.source, c.instructions
	for _, param := range c.source.Params {
		reader.reg(param)
	}
	for _, free := range c.source.FreeVars {
		reader.out.Free = append(reader.out.Free, reader.reg(free))
	}
	order.Sort = reader.newReg(pointerType)
	for _, in := range c.bodyInstructions() {
		if !c.reads[in] {
			continue
		}
		if function := calledValue(in); function != nil {
			reader.op(rt.RequireFormula(order.Sort, reader.operand(function)))
		}
		reader.index = slices.Index(c.instructions[in.Block().Index], in)
		reader.instruction(in)
		if element, ok := in.(*ssa.IndexAddr); ok && c.isElement(element) {
			order.Indexed = append(order.Indexed, reader.operand(element.X))
		}
		if callee := c.cellCallee(in); callee != nil {
			order.Calls = append(order.Calls, c.slot(callee))
		}
		for _, address := range followedBy(in) {
			if !c.isOwn(address) {
				size := c.typeOf(pointee(address)).Size()
				order.Followed = append(order.Followed, rt.Extent{Address: reader.operand(address), Size: size})
			}
		}
	}
	order.Keys = reader.operands(keys)
	reader.statement("return")
	order.Reader = reader.finish()
	return order
}

// followedBy lists the addresses that an instruction may read at.
func followedBy(instruction ssa.Instruction) (addresses []ssa.Value) {
	switch in := instruction.(type) {
	case *ssa.UnOp:
		if in.Op == token.MUL {
			addresses = append(addresses, in.X)
		}
	case *ssa.Call:
		for _, arg := range in.Call.Args {
			if isPointer(arg) {
				addresses = append(addresses, arg)
			}
		}
	}
	return addresses
}

// isElement recognises &docs[i].
func (c *comparison) isElement(address *ssa.IndexAddr) bool {
	return c.byPosition && (address.Index == ssa.Value(c.first) || address.Index == ssa.Value(c.second))
}

// isOwn reports whether an address lies in a local, or in one of the two elements.
func (c *comparison) isOwn(address ssa.Value) bool {
	switch address := address.(type) {
	case *ssa.Alloc:
		return true
	case *ssa.FieldAddr:
		return c.isOwn(address.X)
	case *ssa.IndexAddr:
		return c.isElement(address) || c.isOwn(address.X)
	}
	return false
}
