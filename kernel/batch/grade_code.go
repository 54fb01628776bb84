package batch

// This file finds the checks in a cell's code, and the names that they use.

import (
	"go/ast"
	"go/parser"
	"go/token"
	"slices"
	"strings"

	"evalnb/kernel/internal/cell/source"
)

// A piece is a part of a cell, and the checks that follow it. The rest of the cell
// and the checks are spaces in its code, so that it keeps its lines and columns.
type piece struct {
	code   string
	checks []string
}

// cutAtChecks takes out the statements that are a call of package exercise. A statement after a check
// starts a new piece, since it may change the answer, unless the code so far needs a later declaration.
func cutAtChecks(code string) (pieces []piece) {
	var (
		items  = source.Items(code)
		left   = []byte(code)
		start  int // of the piece
		checks []string
	)
	endPiece := func(end int) {
		part := slices.Clone(left[:end])
		source.Blank(part[:start])
		pieces = append(pieces, piece{string(part), checks})
		start, checks = end, nil
	}
	for i, item := range items {
		from, to := span(item, code)
		switch {
		case isCheck(item, code[from:to]):
			checks = append(checks, code[from:to])
			source.Blank(left[from:to])
		case checks != nil && from < to && !needsLater(items[:i], items[i:]):
			endPiece(from)
		}
	}
	endPiece(len(code))
	return pieces
}

// span gives an item's place in the code, without its semicolon.
func span(item []source.Token, code string) (from, to int) {
	if last := item[len(item)-1]; last.Kind == token.SEMICOLON {
		return item[0].Offset, last.Offset
	}
	return item[0].Offset, len(code)
}

// needsLater reports whether the earlier items name a function, type or constant that a later one declares.
func needsLater(earlier, later [][]source.Token) bool {
	declared := map[string]bool{}
	for _, item := range later {
		declares := slices.Contains([]token.Token{token.FUNC, token.TYPE, token.CONST}, item[0].Kind)
		if declares && len(item) > 1 && item[1].Kind == token.IDENT {
			declared[item[1].Text] = true
		}
	}
	isDeclared := func(t source.Token) bool { return declared[t.Text] }
	return slices.ContainsFunc(earlier, func(item []source.Token) bool { return slices.ContainsFunc(item, isDeclared) })
}

func isCheck(item []source.Token, text string) bool {
	if !startsCheck(item) {
		return false
	}
	expression, err := parser.ParseExpr(text)
	_, isCall := expression.(*ast.CallExpr)
	return err == nil && isCall
}

// startsCheck reports whether the tokens begin with a name of package exercise other than Seal.
func startsCheck(tokens []source.Token) bool {
	return len(tokens) > 2 && tokens[0].Text == "exercise" && tokens[1].Kind == token.PERIOD && tokens[2].Text != "Seal"
}

// usesChecks finds a check that is no statement of its own, as one in a loop is.
func usesChecks(code string) bool {
	tokens, _ := source.Scan(code)
	for i := range tokens {
		if startsCheck(tokens[i:]) {
			return true
		}
	}
	return false
}

// withoutSpacing is the same for two statements that differ only in spaces and line breaks.
func withoutSpacing(code string) string { return strings.Join(strings.Fields(code), "") }

// syntaxOf parses each declaration and statement of a cell, and passes over those that aren't Go.
func syntaxOf(code string) (nodes []ast.Node) {
	for _, item := range source.Items(code) {
		from, to := span(item, code)
		text := code[from:to]
		if file, err := parser.ParseFile(token.NewFileSet(), "", "package p;"+text, 0); err == nil {
			nodes = append(nodes, file)
		} else if function, err := parser.ParseExpr("func() {" + text + "\n}"); err == nil {
			if literal, ok := function.(*ast.FuncLit); ok {
				nodes = append(nodes, literal.Body)
			}
		}
	}
	return nodes
}

// losesVerdict reports whether a verdict would go unseen, as one that is printed or made in a function does.
// Code that reads a verdict's field Correct decides for itself.
func losesVerdict(code string) (loses bool) {
	if !usesChecks(code) || strings.Contains(code, ".Correct") {
		return false
	}
	for _, root := range syntaxOf(code) {
		ast.PreorderStack(root, nil, func(n ast.Node, stack []ast.Node) bool {
			if givesVerdict(n) {
				_, standsAlone := stack[len(stack)-1].(*ast.ExprStmt)
				loses = loses || !standsAlone || slices.ContainsFunc(stack, isFunction)
			}
			return true
		})
	}
	return loses
}

func givesVerdict(n ast.Node) bool {
	call, ok := n.(*ast.CallExpr)
	if !ok {
		return false
	}
	callee, ok := call.Fun.(*ast.SelectorExpr)
	return ok && slices.Contains([]string{"Check", "CheckAll", "Course", "Sealed"}, callee.Sel.Name)
}

func isFunction(n ast.Node) bool {
	switch n.(type) {
	case *ast.FuncDecl, *ast.FuncLit:
		return true
	}
	return false
}

// outsideNames lists the names that code uses and doesn't declare, other than those of fields and methods.
func outsideNames(code string) (names []string) {
	own := ownNames(code)
	tokens, _ := source.Scan(code)
	for i, t := range tokens {
		isSelected := i > 0 && tokens[i-1].Kind == token.PERIOD
		if t.Kind == token.IDENT && !isSelected && !own[t.Text] && !slices.Contains(names, t.Text) {
			names = append(names, t.Text)
		}
	}
	return names
}

// ownNames gives the variables and parameters that code declares anywhere.
func ownNames(code string) map[string]bool {
	own := map[string]bool{}
	add := func(names ...ast.Expr) {
		for _, e := range names {
			if name, ok := e.(*ast.Ident); ok {
				own[name.Name] = true
			}
		}
	}
	for _, root := range syntaxOf(code) {
		for n := range ast.Preorder(root) {
			switch n := n.(type) {
			case *ast.AssignStmt:
				if n.Tok == token.DEFINE {
					add(n.Lhs...)
				}
			case *ast.RangeStmt:
				add(n.Key, n.Value)
			case *ast.Field:
				for _, name := range n.Names {
					add(name)
				}
			case *ast.ValueSpec:
				for _, name := range n.Names {
					add(name)
				}
			}
		}
	}
	return own
}
