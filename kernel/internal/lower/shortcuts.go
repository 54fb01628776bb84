package lower

import (
	"go/types"
	"reflect"

	"golang.org/x/tools/go/ssa"

	"evalnb/kernel/internal/rt"
)

// A shortcut is one operation that does the work of a function of package
// generic. The function's body still serves where it is used as a value.
type shortcut func(argTypes []reflect.Type, args, results []rt.Reg) rt.Op

// shortcutFor returns the shortcut for a call of fn, or nil.
func shortcutFor(fn *ssa.Function) shortcut {
	origin := fn.Origin()
	if origin == nil || origin.Pkg == nil || origin.Pkg.Pkg.Path() != genericPackage {
		return nil
	}
	// Comparing other types may panic, or meet an earlier version of a cell's type.
	element := fn.TypeArgs()[len(fn.TypeArgs())-1]
	isBasic := hasInfo(element, types.IsOrdered|types.IsBoolean)
	switch name := origin.Name(); {
	case name == "CmpCompare" || name == "CmpLess":
		return func(t []reflect.Type, args, results []rt.Reg) rt.Op {
			return rt.Compare(t[0].Kind(), name == "CmpLess", results[0], args[0], args[1])
		}
	case name == "CmpOr" && isBasic:
		return func(t []reflect.Type, args, results []rt.Reg) rt.Op {
			return rt.FirstNonZero(t[0], results[0], args[0])
		}
	case name == "SlicesIndex" && isBasic:
		return func(t []reflect.Type, args, results []rt.Reg) rt.Op {
			return rt.IndexOf(t[0], results[0], args[0], args[1])
		}
	case name == "SlicesSortFunc" || name == "SlicesSortStableFunc":
		return func(t []reflect.Type, args, _ []rt.Reg) rt.Op {
			return rt.SortFunc(t[0], t[1], name == "SlicesSortStableFunc", args[0], args[1])
		}
	}
	return nil
}
