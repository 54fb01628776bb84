package cell

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"evalnb/kernel/internal/cell/primer"
	"evalnb/kernel/internal/cell/source"
	"evalnb/kernel/internal/symbols"
)

// Inspect describes the name, keyword or measure at the cursor, a byte offset,
// or else the function or struct type in whose brackets the cursor is.
func (s *Session) Inspect(code string, cursor int) (text string, found bool) {
	w := s.workspace.Load()
	code, cursor = typed(code, cursor)
	start, end := wordAround(code, cursor)
	around := textAt(code, cursor)
	inCode := around.Kind != token.STRING && around.Kind != token.COMMENT
	if around.Kind == token.STRING {
		text = w.describeString(code, around.Offset, stringEnd(code, around.Offset, cursor))
	} else if inCode && token.IsKeyword(code[start:end]) {
		text = primer.Explain(code[start:end])
	}
	for _, offset := range subjects(code, cursor) {
		if text == "" {
			text = w.describeWord(code, offset)
		}
	}
	// A name may lack its package, and a measure its quotes.
	name := code[len(strings.TrimRightFunc(code[:start], func(r rune) bool { return r == '.' || inWord(r) })):end]
	if text == "" && inCode && isDotted(name) {
		text = s.describeName(name, describeMeasure(name, ""))
	}
	return text, text != ""
}

// describeWord describes the name at an offset, as the code around it has it.
func (w *workspace) describeWord(code string, offset int) (text string) {
	if start, end := wordAround(code, offset); token.IsIdentifier(code[start:end]) {
		w.probe(code, start, end, func(u *unit, path []ast.Node) { text = u.describeAt(path) })
	}
	return text
}

// stringEnd returns the offset after the string that opens at code[quote], or the cursor if it isn't closed.
func stringEnd(code string, quote, cursor int) int {
	if i := strings.IndexAny(code[cursor:], code[quote:quote+1]+"\n"); i >= 0 && code[cursor+i] != '\n' {
		return cursor + i + 1
	}
	return cursor
}

// subjects returns the offsets at which the user may want help, likeliest first.
func subjects(code string, cursor int) []int {
	const maxBrackets = 3
	var offsets []int
	if text := textAt(code, cursor); text.Kind == token.STRING || text.Kind == token.COMMENT {
		cursor = text.Offset
	} else {
		offsets = append(offsets, cursor)
	}
	if before := code[:cursor]; strings.HasSuffix(before, ".") || strings.HasSuffix(before, ")") {
		cursor--
		offsets = append(offsets, cursor)
	}
	tokens, _ := source.Scan(code[:cursor])
	open, _ := source.Unclosed(tokens)
	for _, bracket := range slices.Backward(open[max(len(open)-maxBrackets, 0):]) {
		offsets = append(offsets, bracket.Offset)
	}
	return offsets
}

func (u *unit) describeAt(path []ast.Node) string {
	name := path[0].(*ast.Ident)
	object, owner := u.info.ObjectOf(name), (*types.Named)(nil)
	if isSelected(path) {
		object, owner = u.selected(path[1].(*ast.SelectorExpr))
	} else if field, ok := object.(*types.Var); ok && field.IsField() && literalAt(path) != nil {
		owner = namedType(u.info.TypeOf(literalAt(path)))
	}
	switch object := object.(type) {
	case nil:
		if p, ok := symbols.Named(name.Name); ok && !isSelected(path) {
			return describePackage(p.Path)
		}
		return ""
	case *types.PkgName:
		return describePackage(object.Imported().Path())
	case *types.Func:
		if receiver := object.Signature().Recv(); receiver != nil {
			owner = namedType(receiver.Type())
		}
	}
	switch {
	case object.Parent() == types.Universe:
		return primer.Explain(object.Name())
	case !valid(object.Type()):
		return ""
	}
	return describeObject(object, owner, u.ownComment(object))
}

// selected returns what x.Name stands for and, for a field, the type that declares it.
// Unlike Go, it finds a field of a type too: retrieval.Scorer.Depth.
func (u *unit) selected(selector *ast.SelectorExpr) (object types.Object, owner *types.Named) {
	t := u.info.TypeOf(selector.X)
	switch x := selector.X.(type) {
	case *ast.Ident:
		if outer := u.info.Uses[x]; !valid(t) && outer != nil {
			t = outer.Type()
		}
	case *ast.SelectorExpr:
		if !valid(t) {
			if outer, _ := u.selected(x); outer != nil {
				t = outer.Type()
			}
		}
	}
	if !valid(t) {
		return u.info.Uses[selector.Sel], nil
	}
	object, index, _ := types.LookupFieldOrMethod(t, true, u.pkg, selector.Sel.Name)
	if object == nil {
		return nil, nil
	}
	for _, i := range index[:len(index)-1] {
		t = structOf(t).Field(i).Type()
	}
	return object, namedType(t)
}

// ownComment returns the comment above a cell's declaration.
func (u *unit) ownComment(object types.Object) string {
	if object.Pkg() == nil || !declaredInCell(object) {
		return ""
	}
	if b := u.scope.get(unmark(u.declaredName(object))); b != nil {
		return commentAbove(b.span.Place())
	}
	return ""
}

func commentAbove(place source.Place) string {
	before, _ := place.Around()
	var comment []string
	for _, line := range slices.Backward(slices.Collect(strings.Lines(place.Cell.Text[:place.Offset-len(before)]))) {
		text, ok := strings.CutPrefix(strings.TrimSpace(line), "//")
		if !ok {
			break
		}
		comment = slices.Insert(comment, 0, strings.TrimPrefix(text, " "))
	}
	return strings.Join(comment, "\n")
}
