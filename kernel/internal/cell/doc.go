// Package cell runs the cells of a notebook, and gives help while they are typed.
//
// A session keeps each declaration as source text, and each variable as storage.
// For a cell it builds a small Go package of the cell's code and the
// declarations that it reaches, rewritten where the rules of a cell differ from
// Go's. The type checker has the last word on that package, and lower compiles it.
//
// # An example
//
// Cell 1 was "least := 2". Cell 2 is:
//
//	func gain(grade int) int {
//		if grade < least {
//			return 0
//		}
//		return grade * grade
//	}
//	n := strconv.Atoi("3")
//	gain(n)
//
// Package source splits it into the declaration and the two statements. The
// declaration enters the scope on trial (declare.go, settle.go), and the
// statements become the body of a function (draft.go). The first type check
// finds that Atoi's error is left out (errorresults.go), that n is an int
// (variables.go) and that gain(n) is to be shown (show.go). The package is then
// in effect this, where ǁǁ marks a made-up name:
//
//	import "strconv" // since the cell names it
//	var least int    // cell 1's storage
//	var n int        // new storage
//	var leastǁǁgone bool
//
//	func gain(grade int) int {
//		if leastǁǁgone { // the guard, for a stored value of gain
//			ǁǁoutdated(2) // compiles a fresh copy, or stops the cell
//			return gainǁǁ5e1c(grade)
//		}
//		…
//	}
//
//	func cellǁǁ() {
//		n = ǁǁ0(strconv.Atoi("3")) // stops the cell on an error
//		ǁǁdeclare(0)               // only now do later cells know n
//		ǁǁresult(1, gain(n))
//	}
//
// Package lower gives each value a register, and leaves to yaegi only the
// branches and the arithmetic. Do runs compiled operations, and so does the guard.
// For gain, yaegi gets the declarations of the registers and this, without the comments:
//
//	Do(0) // r4 = least
//	if r0 < r4 {
//		goto L3
//	}
//	goto L4
//	L3:
//	Do(1) // r1 = 0
//	return
//	L4:
//	r1 = r0 * r0
//	return
//
// If cell 3 is "least = 1" or "least := 1", gain reads the same storage and
// nothing is compiled again. "const least = 1" ends the meaning that least had:
// leastǁǁgone becomes true, and gain is compiled again from its text
// (refresh.go). A value of the old gain that was stored somewhere fails its
// guard, and from then on calls a fresh copy (guard.go, freshcopy.go).
//
// # Words
//
//   - A binding is a top-level name's declaration, and a scope holds them all.
//   - A unit is a Go package put together for one check or one program; a draft is that of a cell.
//   - A meaning is what compiled code relies on: a name's type, signature or constant value.
//   - A guard tests that the meanings which a function uses still hold.
//   - A fresh copy is an old function's text, compiled for the present meanings.
//   - A stored type is a variable's type, in a form that any later unit can spell.
//   - A hook is a function through which a cell's code calls this package; a site is one such call.
package cell
