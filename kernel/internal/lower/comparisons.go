package lower

import (
	"fmt"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"
)

// Most functions that are given to a sort read the same keys of both elements, and compare them:
//
//	func(a, b string) int { return cmp.Or(cmp.Compare(score[b], score[a]), strings.Compare(a, b)) }
//
// This file recognises them, decisions.go finds what they make of their keys, here score[x]
// and x, and orders.go lowers them. Any other comparison is called as it stands.

// A comparison is a function that has no effect, and looks at its two elements one at a time but to compare them.
type comparison struct {
	*function
	first, second *ssa.Parameter
	byPosition    bool // the parameters are the elements' indexes

	terms   map[ssa.Value]term
	numbers map[form]int
	reads   map[ssa.Instruction]bool // those that involve one element, or none
}

// A term says how a value is made. Values have one number if they are made alike, of whichever element.
type term struct {
	number int
	sides  sides
}

// sides are the elements that a value depends on.
type sides uint8

const (
	ofFirst sides = 1 << iota
	ofSecond
	ofBoth = ofFirst | ofSecond
)

// A form is an operation, and the numbers of its operands.
type form struct {
	operation any
	kind      types.BasicKind // of its result
	operands  string
}

// asComparison takes the function's last two parameters for the elements. It returns nil for any other function.
func (f *function) asComparison(byPosition bool) *comparison {
	params := f.source.Params
	c := &comparison{
		function: f, first: params[len(params)-2], second: params[len(params)-1], byPosition: byPosition,
		terms: map[ssa.Value]term{}, numbers: map[form]int{}, reads: map[ssa.Instruction]bool{},
	}
	if slices.ContainsFunc(f.layOut(), endsInPanic) {
		return nil
	}
	instructions := slices.DeleteFunc(f.bodyInstructions(), buildsArguments)
	for _, in := range instructions {
		if !f.isPure(in) {
			return nil
		}
	}
	for _, in := range instructions {
		value, _ := in.(ssa.Value)
		if store, ok := in.(*ssa.Store); ok {
			value = store.Addr
		}
		switch {
		case c.term(value).sides != ofBoth:
			c.reads[in] = true
		case !cannotPanic(in):
			return nil
		}
	}
	if byPosition && (!c.onlyIndexes(c.first) || !c.onlyIndexes(c.second)) {
		return nil
	}
	return c
}

// endsInPanic finds a panic that perhaps only a NaN leads to. Go would have moved some elements by then.
func endsInPanic(b *ssa.BasicBlock) bool {
	_, panics := b.Instrs[len(b.Instrs)-1].(*ssa.Panic)
	return panics
}

// cannotPanic is asked of what involves both elements, since a sort by keys leaves that out.
func cannotPanic(in ssa.Instruction) bool {
	if call, ok := in.(*ssa.Call); ok {
		return comparesKeys(call)
	}
	return isPhi(in) || isArithmetic(in)
}

// onlyIndexes reports whether a position serves only to index slices that are the same for all elements.
func (c *comparison) onlyIndexes(position *ssa.Parameter) bool {
	return !slices.ContainsFunc(c.users(position), func(user ssa.Instruction) bool {
		element, ok := user.(*ssa.IndexAddr)
		return !ok || !isFoldable(element) || c.term(element.X).sides != 0
	})
}

func (c *comparison) term(v ssa.Value) term {
	t, known := c.terms[v]
	if known {
		return t
	}
	operation, operands := c.operation(v)
	shape := form{operation: operation}
	if basic, ok := v.Type().Underlying().(*types.Basic); ok {
		shape.kind = basic.Kind()
	}
	for _, operand := range operands {
		var part term
		if *operand != nil {
			part = c.term(*operand)
		}
		t.sides |= part.sides
		shape.operands += fmt.Sprint(part.number, " ")
	}
	call, isCall := v.(*ssa.Call)
	_, isPhi := v.(*ssa.Phi)
	switch {
	case v == ssa.Value(c.first):
		t.sides = ofFirst
	case v == ssa.Value(c.second):
		t.sides = ofSecond
	case isPhi, isCall && comparesKeys(call):
		t.sides = ofBoth
	}
	if c.numbers[shape] == 0 {
		c.numbers[shape] = len(c.numbers) + 1
	}
	t.number = c.numbers[shape]
	c.terms[v] = t
	return t
}

// operation returns something that is equal for values which are made in the same way of their operands.
func (c *comparison) operation(v ssa.Value) (operation any, operands []*ssa.Value) {
	if v == ssa.Value(c.first) || v == ssa.Value(c.second) {
		return "element", nil
	}
	var detail any
	switch v := v.(type) {
	case *ssa.Parameter, *ssa.FreeVar, *ssa.Global, *ssa.Function, *ssa.Phi:
		return v, nil
	case *ssa.Builtin:
		return v.Name(), nil
	case *ssa.Const:
		if v.Value == nil {
			return v, nil
		}
		return "constant " + v.Value.ExactString(), nil
	case *ssa.Alloc:
		return "variable", []*ssa.Value{new(c.soleValue(v))}
	case *ssa.BinOp:
		detail = v.Op
	case *ssa.UnOp:
		detail = v.Op
	case *ssa.Field:
		detail = v.Field
	case *ssa.FieldAddr:
		detail = v.Field
	case *ssa.Extract:
		detail = v.Index
	}
	return fmt.Sprintf("%T %v", v, detail), v.(ssa.Instruction).Operands(nil)
}
