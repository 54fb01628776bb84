package cell

import (
	"go/ast"
	"go/token"
	"go/types"
	"regexp"
	"slices"
	"strings"

	"evalnb/kernel/internal/cell/hint"
	"evalnb/kernel/internal/cell/source"
)

// explainAll returns the problems of the last check in the user's terms.
func (u *unit) explainAll() []source.Problem {
	var problems []source.Problem
	for i, err := range u.problems {
		if i < 2*maxProblems {
			problems = append(problems, u.explain(err))
		} else { // only counted
			problems = append(problems, source.Problem{Place: u.parser.Place(err.Pos), Message: unmark(err.Msg)})
		}
	}
	return problems
}

func (u *unit) explain(err types.Error) source.Problem {
	problem := source.Problem{Place: u.parser.Place(err.Pos), Message: u.plainMessage(err.Msg)}
	path := u.pathTo(err.Pos)
	isUnknown := strings.Contains(problem.Message, "undefined") || strings.HasPrefix(problem.Message, "unknown field")
	if len(path) < 2 || !isUnknown {
		if problem.Hint = u.adviseOnSlip(err, path); problem.Hint == "" {
			problem.Hint = hint.Check(problem, nil)
		}
		return problem
	}
	if b := u.scope.names[u.bindingName(path)]; b != nil && b.problem != nil {
		problem.Message, problem.Hint = problem.Message+": "+b.problem.Message, b.problem.Hint
		return problem
	}

	var candidates []string
	if isSelected(path) || strings.HasPrefix(problem.Message, "unknown field") {
		for _, object := range u.choicesAt(path) {
			candidates = append(candidates, unmark(object.Name()))
		}
		problem.Hint = u.adviseOnRange(err, u.nodesAround(err.Pos))
	} else {
		candidates = u.candidatesFor(path)
		problem.Hint = u.adviseOnUnknown(path)
	}
	if problem.Hint == "" {
		problem.Hint = hint.Check(problem, candidates)
	}
	return problem
}

// plainMessage takes our own doings out of the type checker's message.
func (u *unit) plainMessage(message string) string {
	for _, call := range slices.Backward(u.wrapped) {
		message = strings.ReplaceAll(message, types.ExprString(call), types.ExprString(call.Args[0]))
	}
	return unmark(hookArgument.ReplaceAllString(message, ""))
}

var hookArgument = regexp.MustCompile(` in argument to ` + mark + `\w+`)

// bindingName returns the top-level name that an identifier would refer to.
func (u *unit) bindingName(path []ast.Node) string {
	name := path[0].(*ast.Ident).Name
	if !isSelected(path) {
		return name
	}
	if named := namedType(u.info.TypeOf(path[1].(*ast.SelectorExpr).X)); named != nil && declaredInCell(named.Obj()) {
		return named.Obj().Name() + "." + name
	}
	return ""
}

func isSelected(path []ast.Node) bool {
	selector, ok := path[1].(*ast.SelectorExpr)
	return ok && selector.Sel == path[0]
}

// namedType returns t, or what it points to, as a named type; else nil.
func namedType(t types.Type) *types.Named {
	if pointer, ok := types.Unalias(t).(*types.Pointer); ok {
		t = pointer.Elem()
	}
	named, _ := types.Unalias(t).(*types.Named)
	return named
}

// pathTo returns the identifier at pos and the nodes around it, innermost first.
func (u *unit) pathTo(pos token.Pos) []ast.Node {
	var path []ast.Node
	for _, decl := range u.decls {
		ast.PreorderStack(decl, nil, func(n ast.Node, stack []ast.Node) bool {
			if name, ok := n.(*ast.Ident); ok && name.Pos() == pos && pos.IsValid() && unmark(name.Name) != "" {
				path = append(slices.Clone(stack), n)
				slices.Reverse(path)
			}
			return path == nil
		})
	}
	return path
}
