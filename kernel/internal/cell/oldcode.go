package cell

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"evalnb/kernel/internal/cell/source"
	"evalnb/kernel/internal/rt"
)

// A function value keeps the code that it was taken from. A user who edits a
// measure and evaluates it with a stored scorer would get the old numbers, so a
// cell that redefines a function ends by naming the variables that hold the old one.

// oldCode is what it takes to find those variables.
type oldCode struct {
	// taken has the functions of which a value may exist, and for each the last
	// cell that took one in a statement with a certain variable.
	taken     map[string]map[string]int
	earlier   map[string][]definition // that a variable may still hold
	redefined map[string]bool         // since the last notices
	// assigned has the statements that may have given a variable the function which it holds.
	assigned map[string][]source.Span
}

func newOldCode() oldCode {
	return oldCode{map[string]map[string]int{}, map[string][]definition{}, map[string]bool{}, map[string][]source.Span{}}
}

// A definition is a declared function, or the function that a variable held.
type definition struct {
	code  source.Span
	value rt.Callable // a variable's
}

// matches reports whether a function value is the definition, or a literal that is part of it.
func (d definition) matches(c rt.Callable) bool {
	if d.value != (rt.Callable{}) {
		return c == d.value
	}
	return d.contains(c)
}

func (d definition) contains(c rt.Callable) bool {
	place, ok := d.code.Cell.Locate(c.Position())
	return ok && d.code.Contains(place)
}

// sameAs reports whether a name's present definition repeats this one, as when a cell is run again.
func (d definition) sameAs(present definition) bool {
	if d.value == (rt.Callable{}) {
		return slices.Equal(words(d.code), words(present.code))
	}
	if d.value == present.value {
		return true
	}
	// The same statement may give a variable another function, unless it spells that out.
	spellsOut := present.value != rt.Callable{} && d.contains(d.value) && present.contains(present.value)
	return spellsOut && slices.Equal(words(d.code), words(present.code)) && d.offset() == present.offset()
}

// offset says where among the words of its statement a variable's function literal begins.
func (d definition) offset() int {
	place, _ := d.code.Cell.Locate(d.value.Position())
	before := d.code
	before.End = place.Offset
	return len(words(before))
}

// words is code without its comments and layout.
func words(code source.Span) []string {
	var list []string
	tokens, _ := source.Scan(code.Text())
	for _, t := range tokens {
		if t.Kind == token.DEFINE {
			list = append(list, token.ASSIGN.String())
		} else if t.Kind != token.COMMENT && t.Kind != token.SEMICOLON {
			list = append(list, t.Kind.String()+t.Text)
		}
	}
	return list
}

// code is the text that defines a name.
func (b *binding) code() source.Span {
	if b.statement.Cell != nil {
		return b.statement
	}
	return b.span
}

// noteTaken records the functions of which a checked cell makes values.
func (o oldCode) noteTaken(d *draft) {
	note := func(name string, variables []string) {
		if o.taken[name] == nil {
			o.taken[name] = map[string]int{}
		}
		for _, variable := range variables {
			o.taken[name][variable] = d.cell.Number
		}
	}
	for _, statement := range d.entry.Body.List {
		taken, variables := d.functionValues(statement)
		for _, name := range taken {
			note(name, variables)
		}
	}
	for name, decl := range d.funcs {
		if !d.own[name] {
			continue
		}
		taken, _ := d.functionValues(decl.Body)
		for n := range ast.Preorder(decl.Body) {
			if _, isLiteral := n.(*ast.FuncLit); isLiteral {
				taken = append(taken, name)
			}
		}
		for _, name := range taken {
			note(name, nil)
		}
	}
}

// functionValues lists the top-level functions that a node does more with than
// call for a plain result, and the top-level variables that it uses.
func (u *unit) functionValues(root ast.Node) (taken, variables []string) {
	called := map[*ast.Ident]bool{}
	for n := range ast.Preorder(root) {
		switch n := n.(type) {
		case *ast.CallExpr:
			if !is[*types.Signature](u.info.TypeOf(n)) {
				called[calledIdent(n)] = true
			}
		case *ast.Ident:
			object := u.info.Uses[n]
			name := unmark(u.declaredName(object))
			if name == "" {
				continue
			}
			if _, isVariable := object.(*types.Var); isVariable {
				variables = append(variables, name)
			}
			if is[*types.Signature](object.Type()) && !called[n] {
				taken = append(taken, name)
			}
		}
	}
	return distinct(taken), distinct(variables)
}

func calledIdent(call *ast.CallExpr) *ast.Ident {
	if selector, ok := call.Fun.(*ast.SelectorExpr); ok {
		return selector.Sel
	}
	name, _ := call.Fun.(*ast.Ident)
	return name
}

// definitionOf returns what a name stands for, if that is a cell's function.
func (o oldCode) definitionOf(b *binding) (d definition, isFunction bool) {
	if b == nil {
		return d, false
	}
	d.code, isFunction = b.code(), b.kind == kindFunc
	if b.kind == kindVar {
		d.value, isFunction = b.meaning.storage.Callable()
		for _, statement := range o.assigned[b.name] {
			if isFunction && (definition{code: statement}).contains(d.value) {
				d.code = statement
			}
		}
	}
	return d, isFunction
}

// assignedNames gives each name on the left of an =, with those of a cell's statements in which it is.
// That some may be local does no harm, since a variable that keeps its value gets no notice.
func assignedNames(parser *source.Parser, statements []ast.Stmt) map[string][]source.Span {
	assigned := map[string][]source.Span{}
	for _, statement := range statements {
		for n := range ast.Preorder(statement) {
			assignment, ok := n.(*ast.AssignStmt)
			if !ok || assignment.Tok != token.ASSIGN {
				continue
			}
			for _, left := range assignment.Lhs {
				if name, ok := ast.Unparen(left).(*ast.Ident); ok {
					assigned[name.Name] = append(assigned[name.Name], parser.Span(statement.Pos(), statement.End()))
				}
			}
		}
	}
	return assigned
}

// noteRedefined keeps the definitions that a cell is about to replace, by declaring a name or assigning to it.
func (o oldCode) noteRedefined(s *scope, declared []string, assigned map[string][]source.Span) {
	for _, name := range distinct(slices.Concat(declared, sortedKeys(assigned))) {
		if o.taken[name] == nil {
			continue
		}
		statements := assigned[name]
		if old := s.committed(name); old.usable() {
			if earlier, isFunction := o.definitionOf(old); isFunction {
				o.earlier[name] = append(o.earlier[name], earlier)
				o.redefined[name] = true
				statements = append(statements, earlier.code)
			}
		}
		o.assigned[name] = statements
	}
}

// oldCodeNotices names the variables that hold a function which has just been redefined.
func (w *workspace) oldCodeNotices(cell int) (notices []string) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if len(w.old.redefined) == 0 {
		return nil
	}
	held := w.heldFunctions()
	for _, name := range sortedKeys(w.old.redefined) {
		var holders []string
		var stillHeld []definition
		present, _ := w.old.definitionOf(w.scope.get(name))
		for _, earlier := range w.old.earlier[name] {
			found := holdersOf(earlier, held)
			if len(found) > 0 {
				stillHeld = append(stillHeld, earlier)
			}
			if present.code.Cell == nil || !earlier.sameAs(present) {
				// A new function may well be built on the old one.
				holders = append(holders, slices.DeleteFunc(found, func(v string) bool { return v == name })...)
			}
		}
		w.old.earlier[name] = stillHeld
		if len(holders) > 0 {
			notices = append(notices, w.oldCodeNotice(name, distinct(holders), cell))
		}
	}
	clear(w.old.redefined)
	return notices
}

// heldFunctions gives the function values that each variable reaches.
func (w *workspace) heldFunctions() map[string][]rt.Callable {
	variables := map[string]*rt.Variable{}
	for name, b := range w.scope.names {
		if b.usable() && b.kind == kindVar {
			variables[name] = b.meaning.storage
		}
	}
	held := map[string][]rt.Callable{}
	w.runtime.Callables(variables, func(name string, c rt.Callable) { held[name] = append(held[name], c) })
	return held
}

func holdersOf(earlier definition, held map[string][]rt.Callable) (holders []string) {
	for variable, functions := range held {
		if slices.ContainsFunc(functions, earlier.matches) {
			holders = append(holders, variable)
		}
	}
	return holders
}

func (w *workspace) oldCodeNotice(name string, holders []string, cell int) string {
	var lines []string
	for i, variable := range holders {
		if i == maxProblems {
			lines = append(lines, fmt.Sprintf("and so do %d more variables", len(holders)-i))
			break
		}
		again := w.scope.get(variable).span.Cell.Number
		if stored := w.old.taken[name][variable]; stored > again && stored != cell {
			again = stored
		}
		lines = append(lines, fmt.Sprintf(
			"%s was redefined, but %s still holds the old %[1]s; run cell %[3]d again to use the new one",
			name, variable, again))
	}
	return strings.Join(lines, "\n")
}
