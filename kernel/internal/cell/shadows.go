package cell

import (
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
	"slices"
)

// Inside braces, "sum := sum + x" makes a second variable and leaves the first as it was. Hiding a
// variable is often meant, so there is a warning only where the code makes no sense that way:
//
//   - the new variable is never read, which the Go compiler would refuse;
//   - in a loop, it is computed from, or set after a test of, a variable that starts at zero and never changes.

// variableUses is what one function does with its variables.
type variableUses struct {
	read, changed, startsAtZero map[types.Object]bool
}

// warnOfShadows looks at a function's body, or at the cell's statements.
func (d *draft) warnOfShadows(body *ast.BlockStmt) {
	var uses *variableUses // worked out when it is first needed
	ast.PreorderStack(body, nil, func(n ast.Node, stack []ast.Node) bool {
		statement, ok := n.(*ast.AssignStmt)
		if !ok || statement.Tok != token.DEFINE || !standsInBlock(stack) {
			return true
		}
		for _, left := range statement.Lhs {
			name, _ := left.(*ast.Ident)
			inner, _ := d.info.Defs[name].(*types.Var)
			outer := d.hiddenBy(inner, statement)
			if outer == nil {
				continue
			}
			if uses == nil {
				uses = d.usesIn(body)
			}
			isUpdate := d.reads(statement, outer)
			// A function's own variables may have any name, whatever the cells have declared.
			isOutside := d.declaredName(outer) != "" && body != d.entry.Body || leavesFunction(stack, outer)
			neverRead := !uses.read[inner] && (isUpdate || !isOutside)
			startsAtZero := uses.startsAtZero[outer] || body == d.entry.Body && d.holdsZero(outer)
			stuck := startsAtZero && !uses.changed[outer] && d.inLoopBelow(stack, outer) &&
				(isUpdate || d.isTested(stack, outer))
			if neverRead || stuck {
				d.warnOf(name.Pos(), ":= makes a new "+d.text(name)+" that ends with these braces; the one outside doesn't change",
					"to change that one, write = in place of :=")
			}
		}
		return true
	})
}

// standsInBlock is false in the header of an if, a for or a switch, where := can't be taken for =.
func standsInBlock(stack []ast.Node) bool {
	switch stack[len(stack)-1].(type) {
	case *ast.BlockStmt, *ast.CaseClause:
		return true
	}
	return false
}

// hiddenBy returns the variable that a new one hides and could have been assigned to, or nil.
func (d *draft) hiddenBy(inner *types.Var, statement *ast.AssignStmt) *types.Var {
	if inner == nil || inner.Parent() == nil || inner.Parent() == d.info.Scopes[d.entry.Type] {
		return nil
	}
	for _, name := range []string{inner.Name(), inner.Name() + mark} { // see variableName
		_, object := inner.Parent().Parent().LookupParent(name, statement.Pos())
		outer, ok := object.(*types.Var)
		if !ok || types.Identical(outer.Type(), errorType) {
			continue
		}
		bothNumbers := hasInfo(outer.Type(), types.IsNumeric) && hasInfo(inner.Type(), types.IsNumeric)
		if bothNumbers || types.Identical(outer.Type(), inner.Type()) {
			return outer
		}
	}
	return nil
}

func (u *unit) usesIn(body *ast.BlockStmt) *variableUses {
	uses := &variableUses{map[types.Object]bool{}, map[types.Object]bool{}, map[types.Object]bool{}}
	targets := map[ast.Expr]bool{}
	for n := range ast.Preorder(body) {
		switch n := n.(type) {
		case *ast.ValueSpec:
			for i, name := range n.Names {
				uses.startsAtZero[u.info.Defs[name]] = n.Values == nil || len(n.Values) == len(n.Names) && u.isStart(n.Values[i])
			}
		case *ast.AssignStmt:
			for i, left := range n.Lhs {
				targets[left] = true
				if name, ok := left.(*ast.Ident); ok && u.info.Defs[name] != nil {
					uses.startsAtZero[u.info.Defs[name]] = len(n.Rhs) == len(n.Lhs) && u.isStart(n.Rhs[i])
				}
			}
		case *ast.IncDecStmt:
			targets[n.X] = true
		case *ast.Ident:
			if targets[n] {
				uses.changed[u.info.Uses[n]] = true
			} else {
				uses.read[u.info.Uses[n]] = true
			}
		}
	}
	return uses
}

// isStart is true for what a sum, a count or a list starts as.
func (u *unit) isStart(e ast.Expr) bool {
	if literal, ok := e.(*ast.CompositeLit); ok {
		return len(literal.Elts) == 0 && is[*types.Slice](u.info.TypeOf(e))
	}
	value := u.info.Types[e].Value
	return value != nil && hasInfo(u.info.TypeOf(e), types.IsNumeric) && constant.Sign(value) == 0
}

// holdsZero reports whether a variable is a number that an earlier cell left at zero.
func (u *unit) holdsZero(variable *types.Var) bool {
	b := u.scope.get(unmark(u.declaredName(variable)))
	if b == nil || b.kind != kindVar || !hasInfo(variable.Type(), types.IsNumeric) {
		return false
	}
	value := b.meaning.storage.Value()
	return value.IsValid() && value.IsZero()
}

func (u *unit) reads(node ast.Node, variable *types.Var) bool {
	for n := range ast.Preorder(node) {
		if name, ok := n.(*ast.Ident); ok && u.info.Uses[name] == variable {
			return true
		}
	}
	return false
}

// isTested reports whether the innermost if compares the variable, as in "if p > best".
func (u *unit) isTested(stack []ast.Node, variable *types.Var) bool {
	if len(stack) < 2 {
		return false
	}
	choice, ok := stack[len(stack)-2].(*ast.IfStmt)
	return ok && u.reads(choice.Cond, variable)
}

// inLoopBelow reports whether the stack has a loop that starts after the variable's declaration.
func (u *unit) inLoopBelow(stack []ast.Node, variable *types.Var) bool {
	return slices.ContainsFunc(stack, func(n ast.Node) bool {
		switch n.(type) {
		case *ast.ForStmt, *ast.RangeStmt:
			return n.Pos() > variable.Pos() || u.declaredName(variable) != ""
		}
		return false
	})
}

// leavesFunction reports whether the stack has a function literal that the variable lies outside of.
func leavesFunction(stack []ast.Node, variable *types.Var) bool {
	return slices.ContainsFunc(stack, func(n ast.Node) bool {
		_, isLiteral := n.(*ast.FuncLit)
		return isLiteral && (variable.Pos() < n.Pos() || variable.Pos() >= n.End())
	})
}
