package cell

// Advice on errors for which the message and the line are not enough: it reads the syntax tree and the types.

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"regexp"
	"slices"
	"strings"
)

// adviseOnSlip returns a hint for the error, or "". The path is to the identifier at the error, if there is one.
func (u *unit) adviseOnSlip(err types.Error, path []ast.Node) string {
	around := u.nodesAround(err.Pos)
	for _, advise := range []func() string{
		func() string { return u.adviseOnHidden(err, path) },
		func() string { return u.adviseOnPower(err, around) },
		func() string { return u.adviseOnChain(err, around) },
		func() string { return u.adviseOnRange(err, around) },
		func() string { return u.adviseOnWholeStart(err, around) },
		func() string { return u.adviseOnQuotient(err, around) },
		func() string { return u.adviseOnLastValue(err) },
	} {
		if advice := advise(); advice != "" {
			return advice
		}
	}
	return ""
}

// nodesAround returns the statements and the binary expressions that hold a position, innermost first.
func (u *unit) nodesAround(pos token.Pos) (around []ast.Node) {
	const deepest = 100 // finding where a node starts takes as long as the node is deep
	for _, decl := range u.decls {
		ast.PreorderStack(decl, nil, func(n ast.Node, stack []ast.Node) bool {
			switch n.(type) {
			case *ast.BinaryExpr, ast.Stmt:
				if n.Pos().IsValid() && n.Pos() <= pos && pos < n.End() {
					around = append(around, n)
				}
			}
			return len(stack) < deepest
		})
	}
	slices.Reverse(around)
	return around
}

// text writes an expression as the user did.
func (u *unit) text(e ast.Expr) string { return u.plainMessage(types.ExprString(e)) }

var typesConflict = regexp.MustCompile(`truncated|mismatched types|^cannot use|operator \S+ not defined|cannot convert`)

// adviseOnHidden is for a variable that has a function's or a type's name, and for the reverse.
func (u *unit) adviseOnHidden(err types.Error, path []ast.Node) string {
	if len(path) < 2 || isSelected(path) {
		return ""
	}
	object := u.info.Uses[path[0].(*ast.Ident)]
	if _, isBuiltin := object.(*types.Builtin); isBuiltin && !isCalled(path) {
		return fmt.Sprintf("%s is one of Go's functions, and no cell that has run declares a variable of that name; "+
			"declare one with :=, best under another name", object.Name())
	}
	misused := strings.Contains(err.Msg, "cannot call") || strings.Contains(err.Msg, "is not a type")
	if _, isVariable := object.(*types.Var); !isVariable || !misused {
		return ""
	}
	name := unmark(object.Name())
	earlier := u.scope.committed(name)
	isEarlier := u.declaredName(object) != "" && earlier != nil && earlier.kind == kindVar
	switch {
	case isBuiltin(name) && isEarlier:
		return fmt.Sprintf("the variable %s of %s hides Go's own %[1]s: rename it there, then run %%reset and the cells again",
			name, earlier.span.Cell.Name)
	case isBuiltin(name):
		return fmt.Sprintf("your variable %s hides Go's own %[1]s: give the variable another name", name)
	case !isCalled(path):
		return ""
	case is[*types.Slice](object.Type()) || is[*types.Map](object.Type()):
		return "take an element with square brackets: " + name + "[…]"
	}
	return name + " is a variable: to multiply, write *; " +
		"if it has taken a function's name, rename it and run the function's cell again"
}

func isCalled(path []ast.Node) bool {
	call, ok := path[1].(*ast.CallExpr)
	return ok && call.Fun == path[0]
}

// adviseOnPower is for 0.8^i, which Go takes for a float that should have been an integer.
func (u *unit) adviseOnPower(err types.Error, around []ast.Node) (advice string) {
	i := slices.IndexFunc(around, isStatement)
	if i < 0 || !typesConflict.MatchString(err.Msg) {
		return ""
	}
	ast.Inspect(around[i], func(n ast.Node) bool {
		if e, ok := n.(*ast.BinaryExpr); ok && e.Op == token.XOR {
			base, exponent := powerOperands(e)
			if u.isFloat(base) || u.isFloat(exponent) || u.looksLikePower(e) {
				advice = "^ is exclusive or, not a power: write " + u.powerCall(e)
			}
		}
		_, isBlock := n.(*ast.BlockStmt)
		return advice == "" && !isBlock
	})
	return advice
}

func isStatement(n ast.Node) bool {
	_, ok := n.(ast.Stmt)
	return ok
}

// adviseOnChain is for a >= "3" == b >= "3" and 0 < x < 1, which Go reads from left to right.
func (u *unit) adviseOnChain(err types.Error, around []ast.Node) string {
	var operands []ast.Expr
	var operators []token.Token
	for _, n := range around {
		if e, ok := n.(*ast.BinaryExpr); ok && isComparison(e) && isComparison(e.X) {
			operands, operators = comparisonChain(e)
		}
	}
	if operands == nil || !typesConflict.MatchString(err.Msg) {
		return ""
	}
	link := func(i int) string {
		return u.text(operands[i]) + " " + operators[i].String() + " " + u.text(operands[i+1])
	}
	if e, ok := operands[1].(*ast.BinaryExpr); ok && (e.Op == token.AND || e.Op == token.OR) {
		return "write && for and, and || for or; a single & or | works on the bits of integers"
	}
	if len(operators) == 3 && (operators[1] == token.EQL || operators[1] == token.NEQ) {
		return fmt.Sprintf("Go reads comparisons from left to right, so bracket them: (%s) %s (%s)",
			link(0), operators[1], link(2))
	}
	links := make([]string, len(operators))
	for i := range links {
		links[i] = link(i)
	}
	return "comparisons can't be chained: write " + strings.Join(links, " && ")
}

func isComparison(e ast.Expr) bool {
	binary, ok := e.(*ast.BinaryExpr)
	return ok && binary.Op.Precedence() == token.EQL.Precedence()
}

func comparisonChain(e ast.Expr) (operands []ast.Expr, operators []token.Token) {
	if !isComparison(e) {
		return []ast.Expr{e}, nil
	}
	binary := e.(*ast.BinaryExpr)
	operands, operators = comparisonChain(binary.X)
	return append(operands, binary.Y), append(operators, binary.Op)
}

// adviseOnRange is for "for hit := range hits { if hit {". It tries the loop with "_, hit",
// and advises that if it mends the error.
func (u *unit) adviseOnRange(err types.Error, around []ast.Node) string {
	for _, n := range around {
		loop, ok := n.(*ast.RangeStmt)
		if ok && u.isSwapped(loop) {
			return u.swapBack(loop)
		}
		if !ok || loop.Value != nil || loop.Tok != token.DEFINE {
			continue
		}
		key, _ := loop.Key.(*ast.Ident)
		element := elementOf(u.info.TypeOf(loop.X))
		// In 1/(i+1), i is meant as the position, though a float would compile.
		if key == nil || element == nil || isIndexName(key.Name) && hasInfo(element, types.IsNumeric) {
			continue
		}
		if !u.usesAsIndex(loop, key) && u.mendedByElements(loop, err) {
			return u.takeElements(loop)
		}
	}
	return ""
}

func (u *unit) mendedByElements(loop *ast.RangeStmt, err types.Error) bool {
	const largest = 20_000 // expressions; a second check of a huge cell would keep the user waiting
	if len(u.info.Types) > largest {
		return false
	}
	key := loop.Key
	loop.Key, loop.Value = identAt(key.Pos(), "_"), key
	defer func() { loop.Key, loop.Value = key, nil }()
	trial := *u
	trial.checkOnce()
	return !slices.ContainsFunc(trial.problems, func(left types.Error) bool { return left.Pos == err.Pos })
}

// adviseOnWholeStart is for "sum := 0" followed by "sum += 0.5". Converting the fraction would lose it.
func (u *unit) adviseOnWholeStart(err types.Error, around []ast.Node) string {
	i := slices.IndexFunc(around, isStatement)
	if i < 0 || !typesConflict.MatchString(err.Msg) || !strings.Contains(err.Msg, "float") {
		return ""
	}
	assignment, ok := around[i].(*ast.AssignStmt)
	if !ok || assignment.Tok == token.DEFINE || len(assignment.Lhs) != 1 {
		return ""
	}
	target, _ := assignment.Lhs[0].(*ast.Ident)
	if target == nil || u.info.TypeOf(target) != types.Typ[types.Int] {
		return ""
	}
	return fmt.Sprintf("%s is an int, which holds no fraction: declare it with a decimal point, as in %[1]s := 0.0",
		unmark(target.Name))
}

// adviseOnQuotient is for a division of ints where a float is wanted. Converting the whole would hide the slip.
func (u *unit) adviseOnQuotient(err types.Error, around []ast.Node) string {
	if !typesConflict.MatchString(err.Msg) || !strings.Contains(err.Msg, "float64") {
		return ""
	}
	for _, n := range around {
		if assignment, ok := n.(*ast.AssignStmt); ok && assignment.Pos() == err.Pos {
			n = assignment.Rhs[0]
		}
		if e, ok := n.(*ast.BinaryExpr); ok {
			if q := u.division(e.X, e.Op, e.OpPos, e.Y, e); q != nil {
				return "Go never converts a number by itself, and ints divide to an int: " + q.warning.Hint
			}
		}
	}
	return ""
}

// adviseOnLastValue is for a function that ends with its result, as in R.
func (u *unit) adviseOnLastValue(err types.Error) string {
	lacksReturn := slices.ContainsFunc(u.problems, func(p types.Error) bool { return p.Msg == "missing return" })
	if lacksReturn && strings.HasSuffix(err.Msg, " is not used") && !strings.HasPrefix(err.Msg, "append(") {
		return "a function gives its result only with return"
	}
	return ""
}
