package lower

import (
	"cmp"
	"go/types"
	"reflect"
	"slices"

	"golang.org/x/tools/go/ssa"

	"evalnb/kernel/internal/rt"
)

// A shortcut is one operation that does the work of a standard function.
// Where the function is used as a value, its body in package generic still serves.
type shortcut func(argTypes []reflect.Type, args, results []rt.Reg) rt.Op

// shortcutFor returns the shortcut for a call of fn, or nil.
func shortcutFor(fn *ssa.Function) shortcut {
	object, _ := fn.Object().(*types.Func)
	if object == nil {
		return nil
	}
	name := object.FullName()
	switch name {
	case "sort.Slice", "sort.SliceStable":
		return func(_ []reflect.Type, args, _ []rt.Reg) rt.Op {
			return rt.SortSlice(name == "sort.SliceStable", args[0], args[1])
		}
	case "generic.SlicesSortFunc", "generic.SlicesSortStableFunc":
		return func(t []reflect.Type, args, _ []rt.Reg) rt.Op {
			return rt.SortFunc(t[0], t[1], name == "generic.SlicesSortStableFunc", args[0], args[1])
		}
	case "generic.CmpCompare", "generic.CmpLess":
		return func(t []reflect.Type, args, results []rt.Reg) rt.Op {
			return rt.Compare(t[0].Kind(), name == "generic.CmpLess", results[0], args[0], args[1])
		}
	case "generic.CmpOr":
		// Comparing other types may panic, or meet an earlier version of a cell's type.
		if hasInfo(elementOf(fn), types.IsOrdered|types.IsBoolean) {
			return func(t []reflect.Type, args, results []rt.Reg) rt.Op {
				return rt.FirstNonZero(t[0], results[0], args[0])
			}
		}
	}
	if basic, ok := elementOf(fn).Underlying().(*types.Basic); ok && instances[basic.Kind()][name] != nil {
		return func(_ []reflect.Type, args, results []rt.Reg) rt.Op {
			return rt.CallCompiled(reflect.ValueOf(instances[basic.Kind()][name]), args, results)
		}
	}
	return nil
}

// elementOf returns a generic function's last type argument, which in package slices is the element's type.
func elementOf(fn *ssa.Function) types.Type {
	if args := fn.TypeArgs(); len(args) > 0 {
		return args[len(args)-1]
	}
	return types.Typ[types.Invalid]
}

// instances has the compiled code of some functions of package slices, for the commonest kinds of element.
var instances = map[types.BasicKind]map[string]any{
	types.Int:     instancesFor[int](),
	types.Int32:   instancesFor[rune](),
	types.Float64: instancesFor[float64](),
	types.String:  instancesFor[string](),
}

func instancesFor[E cmp.Ordered]() map[string]any {
	return map[string]any{
		"generic.SlicesBinarySearch": slices.BinarySearch[[]E],
		"generic.SlicesCompact":      slices.Compact[[]E],
		"generic.SlicesContains":     slices.Contains[[]E],
		"generic.SlicesEqual":        slices.Equal[[]E],
		"generic.SlicesIndex":        slices.Index[[]E],
		"generic.SlicesMax":          slices.Max[[]E],
		"generic.SlicesMin":          slices.Min[[]E],
		"generic.SlicesReverse":      slices.Reverse[[]E],
		"generic.SlicesSort":         slices.Sort[[]E],
	}
}
