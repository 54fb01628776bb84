package cell

import (
	"go/ast"
	"go/types"
	"slices"
	"strings"
)

// warnOfIndex warns of "for grade := range grades" and "for g := range grades", which give the positions.
func (d *draft) warnOfIndex(loop *ast.RangeStmt) {
	key, ok := loop.Key.(*ast.Ident)
	t := d.info.TypeOf(loop.X)
	if !ok || !is[*types.Slice](t) && !is[*types.Array](t) {
		return
	}
	if loop.Value != nil {
		if d.isSwapped(loop) {
			d.warnOf(key.Pos(), d.text(key)+" is an index of "+d.text(loop.X)+", not an element", d.swapBack(loop))
		}
		return
	}
	name, list := strings.ToLower(unmark(key.Name)), strings.ToLower(lastWord(d.text(loop.X)))
	isSingular := list == name+"s" || list == name+"es" || list == strings.TrimSuffix(name, "y")+"ies"
	isShort := strings.HasPrefix(list, name) || strings.HasSuffix(list, name+"s") && len(name) > 2 ||
		slices.Contains([]string{"x", "v", "val", "value", "elem", "element"}, name)
	// A name that merely could be an element's is taken for one only if nothing else is to be had from the position.
	mayBeElement := isShort && !isIndexName(name) && is[*types.Basic](elementOf(t)) && d.usedOnlyAsValue(loop, key)
	if (isSingular || mayBeElement) && !d.usesAsIndex(loop, key) && !d.passesAsPosition(loop, key) {
		d.warnOf(key.Pos(), d.text(key)+" is an index of "+d.text(loop.X)+", not an element",
			"for the elements, write "+d.loopOverElements(loop))
	}
}

func isIndexName(name string) bool {
	return slices.Contains(strings.Fields("i j k n ix idx index pos position"), strings.ToLower(unmark(name)))
}

// elementOf returns the type of the second value of a loop over t, or nil.
func elementOf(t types.Type) types.Type {
	if !is[*types.Slice](t) && !is[*types.Array](t) && !is[*types.Map](t) {
		return nil
	}
	return t.Underlying().(interface{ Elem() types.Type }).Elem()
}

// usesAsIndex reports whether the loop takes an element or a part of a list by its key.
func (u *unit) usesAsIndex(loop *ast.RangeStmt, key *ast.Ident) bool {
	list := types.ExprString(loop.X)
	for n := range ast.Preorder(loop.Body) {
		switch n := n.(type) {
		case *ast.IndexExpr:
			// An element may well be the key of another map.
			otherMap := is[*types.Map](u.info.TypeOf(n.X)) && types.ExprString(n.X) != list
			if !otherMap && slices.Contains(mentions(n.Index), key.Name) {
				return true
			}
		case *ast.SliceExpr:
			if slices.Contains(mentions(n), key.Name) && !slices.Contains(mentions(n.X), key.Name) {
				return true
			}
		}
	}
	return false
}

// passesAsPosition reports whether the loop hands its key to an int parameter, which an element wouldn't fit.
func (u *unit) passesAsPosition(loop *ast.RangeStmt, key *ast.Ident) bool {
	if hasInfo(elementOf(u.info.TypeOf(loop.X)), types.IsInteger) {
		return false
	}
	for n := range ast.Preorder(loop.Body) {
		call, ok := n.(*ast.CallExpr)
		if !ok || !is[*types.Signature](u.info.TypeOf(call.Fun)) || u.info.Types[call.Fun].IsBuiltin() {
			continue
		}
		parameters := u.info.TypeOf(call.Fun).Underlying().(*types.Signature).Params()
		for i, argument := range call.Args[:min(len(call.Args), parameters.Len())] {
			if types.ExprString(argument) == key.Name && hasInfo(parameters.At(i).Type(), types.IsInteger) {
				return true
			}
		}
	}
	return false
}

// usedOnlyAsValue reports whether the loop uses its key, and hands it to no function that might index with it.
func (u *unit) usedOnlyAsValue(loop *ast.RangeStmt, key *ast.Ident) bool {
	for n := range ast.Preorder(loop.Body) {
		call, ok := n.(*ast.CallExpr)
		if !ok || u.info.Types[call.Fun].IsType() || u.info.Types[call.Fun].IsBuiltin() {
			continue
		}
		callee := u.info.Uses[calleeName(call)]
		isPlain := callee != nil && callee.Pkg() != nil && (callee.Pkg().Path() == "fmt" || callee.Pkg().Path() == "math")
		if !isPlain && slices.Contains(mentions(call), key.Name) {
			return false
		}
	}
	return slices.Contains(mentions(loop.Body), key.Name)
}

func (u *unit) loopOverElements(loop *ast.RangeStmt) string {
	return "for _, " + u.text(loop.Key) + " := range " + u.text(loop.X)
}

// takeElements advises on a loop whose one variable was meant for the elements.
func (u *unit) takeElements(loop *ast.RangeStmt) string {
	got, wanted := "positions", "elements"
	if is[*types.Map](u.info.TypeOf(loop.X)) {
		got, wanted = "keys", "values"
	}
	return "with one name, range gives the " + got + "; for the " + wanted + ", write " + u.loopOverElements(loop)
}

// isSwapped is true for "for rank, i := range ranks".
func (u *unit) isSwapped(loop *ast.RangeStmt) bool {
	key, _ := loop.Key.(*ast.Ident)
	if key == nil || loop.Value == nil || !is[*types.Slice](u.info.TypeOf(loop.X)) {
		return false
	}
	isSingular := strings.EqualFold(lastWord(u.text(loop.X)), u.text(key)+"s")
	return isSingular && u.text(loop.Value) == "i" && !u.usesAsIndex(loop, key)
}

func (u *unit) swapBack(loop *ast.RangeStmt) string {
	return "the position comes first: for " + u.text(loop.Value) + ", " + u.text(loop.Key) + " := range " + u.text(loop.X)
}
