package cell

// Warnings of habits from Python and R that compile in Go, and do something else.

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"evalnb/kernel/internal/cell/source"
)

func (d *draft) warnOf(at token.Pos, message, advice string) {
	d.warnings = append(d.warnings, source.Problem{Place: d.parser.Place(at), Message: "warning: " + message, Hint: advice})
}

// warnOfCall warns of print(xs), which shows an address, and of string(n), which gives a character.
func (d *draft) warnOfCall(call *ast.CallExpr) {
	callee := d.info.Uses[calleeName(call)]
	if callee == nil || callee.Parent() != types.Universe {
		return
	}
	for _, argument := range call.Args {
		t := d.info.TypeOf(argument)
		switch name := callee.Name(); {
		case (name == "print" || name == "println") && (is[*types.Slice](t) || is[*types.Map](t)):
			d.warnOf(call.Pos(), name+" shows where "+d.text(argument)+" is stored, not what it holds",
				"write fmt.Println("+d.text(argument)+")")
		case name == "string" && t == types.Typ[types.Int]:
			d.warnOf(call.Pos(), "string of an int gives the character with that code, not its digits",
				"write fmt.Sprint("+d.text(argument)+"), or string(rune(n)) for the character")
		}
	}
}

// warnOfUncalled warns of a last expression such as res.Systems, which shows an address.
func (d *draft) warnOfUncalled(shown ast.Expr) {
	selector, ok := shown.(*ast.SelectorExpr)
	if !ok {
		return
	}
	if _, isFunction := d.info.Uses[selector.Sel].(*types.Func); isFunction {
		d.warnOf(selector.Sel.Pos(), d.text(selector)+" is a function, and was not called",
			"call it with brackets, or read about it with ?"+d.text(selector))
	}
}

// warnOfFloorDivision warns of "share := found // total" and "mid := n // 2". A comment
// that is just another number is more likely the result, so that one is taken only for a middle.
func (d *draft) warnOfFloorDivision(statement *ast.AssignStmt) {
	value := statement.Rhs[len(statement.Rhs)-1]
	end := d.parser.Place(value.End())
	if end.Cell == nil || d.info.TypeOf(value) != types.Typ[types.Int] || d.info.Types[value].Value != nil {
		return
	}
	rest := strings.TrimLeft(end.Cell.Text[end.Offset:], " ")
	if !strings.HasPrefix(rest, "//") {
		return
	}
	comment, _, _ := strings.Cut(rest[len("//"):], "\n")
	comment = strings.TrimSpace(comment)
	isMiddle := slices.Contains([]string{"mid", "middle", "half"}, d.text(statement.Lhs[0]))
	if comment == "2" && isMiddle && !strings.Contains(d.text(value), "/") || d.isDivisor(comment, statement) {
		d.warnOf(value.End(), "// starts a comment, so nothing is divided", "divide with /, which on two ints drops the remainder")
	}
}

// isDivisor reports whether a comment is nothing but an int variable that the statement doesn't name.
func (d *draft) isDivisor(comment string, statement *ast.AssignStmt) bool {
	isNamed := slices.ContainsFunc(mentions(statement), func(name string) bool { return unmark(name) == comment })
	if !token.IsIdentifier(comment) || isNamed {
		return false
	}
	if b := d.scope.get(comment); b != nil {
		return b.kind == kindVar && b.summary == "int"
	}
	_, object := d.scopeAt(statement).LookupParent(comment, statement.Pos())
	variable, ok := object.(*types.Var)
	return ok && variable.Type() == types.Typ[types.Int]
}

// scopeAt returns the scope of the variable that a statement sets, which is near enough to the statement's own.
func (d *draft) scopeAt(statement *ast.AssignStmt) *types.Scope {
	if name, ok := statement.Lhs[0].(*ast.Ident); ok {
		if object := d.info.ObjectOf(name); object != nil && object.Parent() != nil {
			return object.Parent()
		}
	}
	return d.pkg.Scope()
}
