package lower

import (
	"cmp"
	"go/types"
	"reflect"
	"slices"

	"golang.org/x/tools/go/ssa"

	"evalnb/kernel/internal/rt"
	"evalnb/kernel/internal/rt/forge"
)

// A shortcut is one operation that does the work of a standard function.
// Where the function is used as a value, its body in package generic still serves.
type shortcut func(argTypes []reflect.Type, args, results []rt.Reg) rt.Op

// shortcutFor returns the shortcut for a call of fn, or nil.
func shortcutFor(fn *ssa.Function) shortcut {
	name := fullName(fn)
	switch name {
	case "sort.Slice", "sort.SliceStable":
		return func(_ []reflect.Type, args, _ []rt.Reg) rt.Op {
			return rt.SortSlice(name == "sort.SliceStable", args[0], args[1])
		}
	case "generic.SlicesSortFunc", "generic.SlicesSortStableFunc":
		return func(t []reflect.Type, args, _ []rt.Reg) rt.Op {
			return rt.SortFunc(t[0], t[1], name == "generic.SlicesSortStableFunc", args[0], args[1])
		}
	case "generic.appendFromMap":
		return func(t []reflect.Type, args, results []rt.Reg) rt.Op {
			return rt.AppendFromMap(t[0], results[0], results[1], args[0], args[1])
		}
	case "generic.MapsClone":
		return func(t []reflect.Type, args, results []rt.Reg) rt.Op { return rt.CloneMap(t[0], results[0], args[0]) }
	case "generic.MapsCopy":
		return func(t []reflect.Type, args, _ []rt.Reg) rt.Op { return rt.CopyMap(t[0], t[1], args[0], args[1]) }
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

// fullName is as "strings.Compare", or empty for a function literal.
func fullName(fn *ssa.Function) string {
	if object, ok := fn.Object().(*types.Func); ok {
		return object.FullName()
	}
	return ""
}

// mapLoop describes the function if it is the sequence of maps.Keys or maps.Values.
func (f *function) mapLoop() *rt.MapLoop {
	if f.source.Parent() == nil {
		return nil
	}
	name := fullName(f.source.Parent())
	if name != "generic.MapsKeys" && name != "generic.MapsValues" {
		return nil
	}
	return &rt.MapLoop{Map: forge.MapOf(f.typeOf(pointee(f.source.FreeVars[0]))), Values: name == "generic.MapsValues"}
}

// escapes reports whether compiled code may get hold of a closure. No shortcut keeps one, or passes it on.
func escapes(closure *ssa.MakeClosure) bool {
	return slices.ContainsFunc(*closure.Referrers(), func(user ssa.Instruction) bool {
		call, ok := user.(ssa.CallInstruction)
		if !ok {
			return true
		}
		callee, isDeclared := call.Common().Value.(*ssa.Function)
		hasShortcut := call.Value() != nil && isDeclared && shortcutFor(callee) != nil // Not so after go or defer.
		return !hasShortcut && slices.Contains(call.Common().Args, ssa.Value(closure))
	})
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
		"generic.SlicesIsSorted":     slices.IsSorted[[]E],
		"generic.SlicesSort":         slices.Sort[[]E],
	}
}
