package cell

import (
	"context"
	"go/ast"
	"go/types"
	"slices"
	"strings"

	"evalnb/kernel/internal/cell/source"
)

// entryName names the function that holds a cell's statements.
const entryName = "cell" + mark

// A draft is a cell on its way from text to a checked Go package.
//
// Its statements are checked twice. First they are the body of a function, so
// that Go's own scoping says what each name means and which type each new
// variable has. Then those variables move to the package level, where the
// cell's functions and later cells see them, and all is checked as it will run.
type draft struct {
	*unit
	cell     *source.Cell
	declared *declarations
	own      map[string]bool // the names in declared
	entry    *ast.FuncDecl
	last     ast.Stmt // the statement whose value is the cell's result

	steps     [][]binding // the variables that each top-level declaration declares
	warnings  []source.Problem
	quotients quotients
}

// newDraft enters a parsed cell's declarations in the scope, tentatively. The
// draft is usable for completion even if there are problems.
func newDraft(u *unit, cell *source.Cell, syntax source.Syntax) (*draft, []source.Problem) {
	d := &draft{unit: u, cell: cell, entry: syntax.Statements, own: map[string]bool{}}
	d.entry.Name.Name = entryName
	d.declared = declare(u.scope, u.parser, syntax.Declarations)
	for _, name := range d.declared.names {
		d.own[name] = true
	}
	u.scope.renewed = map[string]bool{}
	for _, statement := range d.entry.Body.List {
		for _, name := range declaredBy(statement) {
			u.scope.renewed[name.Name] = true
		}
	}
	problems := u.scope.settle(d.declared.names, d.own)
	d.arrangeStatements()
	if problems != nil {
		problems = d.blameVariables(problems)
	}
	if d.declared.problems != nil {
		problems = d.declared.problems
	}
	return d, problems
}

// blameVariables explains why a constant or a type can't see the cell's variables.
func (d *draft) blameVariables(problems []source.Problem) []source.Problem {
	for i, p := range problems {
		name := strings.TrimSuffix(p.Message, " or missing type constraint")
		name = strings.TrimPrefix(strings.TrimPrefix(name, "undefined: "), "undefined array length ")
		if d.scope.renewed[name] {
			problems[i] = notConstant(name, p.Place)
		}
	}
	return problems
}

func notConstant(name string, at source.Place) source.Problem {
	return source.Problem{
		Place:   at,
		Message: name + " is not constant: it is a variable of this cell",
		Hint:    "constants and types are declared before the cell's statements run; declare " + name + " with const",
	}
}

// checkStatements makes the first check, supplying the error results that
// calls leave out. A call's type may be known only once the one before is mended.
func (d *draft) checkStatements(ctx context.Context) {
	d.add(d.entry)
	for d.check(); len(d.problems) > 0 && ctx.Err() == nil && d.supplyErrors(); {
		d.check()
	}
}

// finish checks and rewrites the cell until it is ready to compile.
func (d *draft) finish(ctx context.Context) []source.Problem {
	d.checkStatements(ctx)
	// An unused value may yet be shown; the second check has the last word.
	d.problems = slices.DeleteFunc(d.problems, func(p types.Error) bool { return strings.HasSuffix(p.Msg, " is not used") })
	if len(d.problems) > 0 {
		return d.explainAll()
	}
	d.warnOfShadows(d.entry.Body)
	d.markAddressed()
	var shown ast.Expr
	if last, ok := d.last.(*ast.ExprStmt); ok {
		shown = last.X
	}
	d.showValues()
	if problems := d.hoistVariables(); problems != nil {
		return problems
	}

	d.includeFunctions()
	for d.check(); d.stubStale(d.own); {
		d.check()
	}
	if len(d.problems) > 0 {
		return d.explainAll()
	}
	for _, name := range d.declared.names {
		if d.funcs[name] != nil {
			d.recordUses(name)
			d.warnOfShadows(d.funcs[name].Body)
		}
	}
	d.notePredeclared()
	d.warnOfArithmetic(shown)
	d.markAddressed()
	d.guard()
	return d.explainAll()
}

// includeFunctions adds all that the cell declares, with the bodies.
func (d *draft) includeFunctions() {
	for _, name := range d.declared.names {
		if d.include(name); d.funcs[name] != nil {
			d.includeBody(name)
		}
	}
	for _, decl := range d.declared.blanks {
		d.add(decl)
	}
	d.includeGenericBodies()
}
