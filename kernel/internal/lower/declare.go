package lower

import (
	"go/types"
	"reflect"
	"strconv"

	"evalnb/kernel/internal/rt"
	"evalnb/kernel/internal/rt/forge"
)

// declare returns a type that reflect cannot build: a named one, or a struct
// that embeds. It is made once for each version, but its methods are lowered
// in every program that uses it, since their bodies may have changed.
func (c *compiler) declare(t types.Type, text, pkgPath string) reflect.Type {
	if known, ok := c.types.At(t).(reflect.Type); ok {
		return known // working out its text led back to it
	}
	if c.unit.Declared != nil {
		c.unit.Declared(t)
	}
	onValue, onPointer := c.methodSet(t, t), c.methodSet(t, types.NewPointer(t))
	version := c.version(t)
	result := c.runtime.Version(version)
	if result != nil {
		c.types.Set(t, result)
		c.program.Types = append(c.program.Types, result)
		c.revisit(t, append(onValue, onPointer...))
		return result
	}

	draft := forge.Declare(forge.Declaration{
		Text: text, PkgPath: pkgPath, Layout: c.layout(t), Methods: len(onValue), PointerMethods: len(onPointer),
	})
	result = draft.Type()
	c.types.Set(t, result)
	draft.Define(c.structure(t.Underlying()))

	var valueMethods, pointerMethods []forge.Method
	viaPointer := map[string]forge.Stub{}
	for _, selection := range onPointer {
		m := c.implementation(selection)
		viaPointer[selection.Obj().Id()] = m.Direct
		pointerMethods = append(pointerMethods, m)
	}
	for _, selection := range onValue {
		m := c.implementation(selection)
		if !forge.IsDirect(result) {
			m.ViaInterface = viaPointer[selection.Obj().Id()]
		}
		valueMethods = append(valueMethods, m)
	}
	draft.SetMethods(valueMethods, pointerMethods)
	slots := map[*rt.Slot]string{}
	for _, selection := range append(onValue, onPointer...) {
		method := c.ssa.MethodValue(selection)
		slots[c.slot(method)] = declaredName(method)
	}
	c.declared = append(c.declared, rt.Version{Type: result, Identity: c.identity(t), Key: version, Methods: slots})
	c.program.Types = append(c.program.Types, result)
	return result
}

// revisit brings into the program the types and methods that a known type leads to.
func (c *compiler) revisit(t types.Type, methods []*types.Selection) {
	if s, ok := t.Underlying().(*types.Struct); ok {
		c.fields(s)
	} else {
		c.structure(t.Underlying())
	}
	for _, selection := range methods {
		c.structure(selection.Type())
		c.slot(c.ssa.MethodValue(selection))
	}
}

// methodSet lists the methods that t, or the pointer to it, is given. Unexported
// methods of compiled types cannot be called, and so are not promoted.
func (c *compiler) methodSet(t, receiver types.Type) []*types.Selection {
	if named, ok := t.(*types.Named); ok && named.Obj().Pkg() != c.unit.Package || types.IsInterface(t) {
		return nil
	}
	var list []*types.Selection
	for selection := range c.ssa.MethodSets.MethodSet(receiver).Methods() {
		m := selection.Obj().(*types.Func)
		if m.Exported() || m.Pkg() == c.unit.Package || types.IsInterface(m.Signature().Recv().Type()) {
			list = append(list, selection)
		}
	}
	return list
}

func (c *compiler) implementation(selection *types.Selection) forge.Method {
	signature := selection.Type().(*types.Signature)
	stub, err := c.runtime.Stub(c.slot(c.ssa.MethodValue(selection)), c.structure(withReceiver(selection.Recv(), signature)))
	if err != nil {
		c.refuse("%v", err)
	}
	m := c.method(selection.Obj().(*types.Func))
	m.Direct, m.ViaInterface = stub, stub
	return m
}

// argumentText is the "[int,main.T]" in the name of an instance, spelt as the
// compiler spells it: with the paths of packages, with a number after a local
// type, and with a semicolon after the arguments of an enclosing function.
func (c *compiler) argumentText(t *types.Named) string {
	args := c.typeArguments(t)
	text := ""
	for i, arg := range args {
		switch i {
		case 0:
			text += "["
		case len(args) - t.TypeArgs().Len():
			text += ";"
		default:
			text += ","
		}
		text += qualifiedText(c.typeOf(arg))
		if named, ok := types.Unalias(arg).(*types.Named); ok && c.locals[named.Obj().Pos()].number > 0 {
			text += "·" + strconv.Itoa(c.locals[named.Obj().Pos()].number)
		}
	}
	if text == "" {
		return ""
	}
	return text + "]"
}

func qualifiedText(t reflect.Type) string {
	switch {
	case t.PkgPath() != "" && t.Name() != "":
		return t.PkgPath() + "." + t.Name()
	case t.Kind() == reflect.Pointer:
		return "*" + qualifiedText(t.Elem())
	case t.Kind() == reflect.Slice:
		return "[]" + qualifiedText(t.Elem())
	case t.Kind() == reflect.Map:
		return "map[" + qualifiedText(t.Key()) + "]" + qualifiedText(t.Elem())
	}
	return t.String()
}
