package cell

import (
	"fmt"
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/types/typeutil"

	"evalnb/kernel/internal/symbols"
)

// describeObject gives an object's declaration, doc comment and members. The owner is
// the type that declares a field or a method, and ownComment is the comment of a cell's name.
func describeObject(object types.Object, owner *types.Named, ownComment string) string {
	doc, link := ownComment, ""
	var credits []string
	if pkg := object.Pkg(); pkg != nil && !declaredInCell(object) {
		doc = symbols.Doc(pkg.Path(), docName(object, owner))
		credits = append(credits, creditText(pkg.Path()))
		if !strings.HasPrefix(pkg.Path(), "evalnb/") {
			link = onlineDocs + pkg.Path() + "#" + docName(object, owner)
		}
	}
	if named := namedType(object.Type()); named != nil && named.Obj().Pkg() != nil {
		credits = append(credits, creditText(named.Obj().Pkg().Path()))
	}
	footer := strings.Join(nonEmpty(append(firstOfEach(credits), link)), "\n")
	return paragraphs(declarationText(object, owner), doc, membersText(object), footer)
}

const onlineDocs = "https://pkg.go.dev/"

// docName is the name under which symbols.Doc knows an object.
func docName(object types.Object, owner *types.Named) string {
	if owner == nil {
		return object.Name()
	}
	return owner.Obj().Name() + "." + object.Name()
}

// creditText goes under doc comments that are not ours.
func creditText(path string) string {
	if credit := symbols.Credit(path); credit != "" {
		return credit + "\n?licences gives the terms."
	}
	return ""
}

func describePackage(path string) string {
	pkg, err := symbols.Import(path)
	if err != nil {
		return ""
	}
	var names []string
	for _, object := range exported(pkg) {
		names = append(names, object.Name())
	}
	title := fmt.Sprintf("package %s // %q", pkg.Name(), path)
	return paragraphs(title, symbols.Doc(path, ""), wrap(names), creditText(path))
}

func declarationText(object types.Object, owner *types.Named) string {
	switch object := object.(type) {
	case *types.Const:
		return unmark(types.ObjectString(object, qualify)) + " = " + object.Val().String()
	case *types.TypeName:
		// A library's members are listed below, without the unexported ones.
		if !declaredInCell(object) && is[*types.Struct](object.Type()) {
			return "type " + typeText(object.Type()) + " struct"
		}
	case *types.Var:
		if object.IsField() && owner != nil {
			return "field " + typeText(owner) + "." + object.Name() + " " + typeText(object.Type())
		}
	case *types.Func:
		if receiver := object.Signature().Recv(); receiver != nil {
			return fmt.Sprintf("func (%s) %s", strings.TrimSpace(receiver.Name()+" "+typeText(receiver.Type())), methodText(object))
		}
	}
	return unmark(types.ObjectString(object, qualify))
}

func methodText(method types.Object) string {
	return method.Name() + strings.TrimPrefix(typeText(method.Type()), "func")
}

// membersText lists the fields and methods of a type, or of a variable's type.
func membersText(object types.Object) string {
	named := namedType(object.Type())
	if named == nil || named.Obj().Pkg() == nil {
		return ""
	}
	owner := named.Obj()
	var about string
	if _, isType := object.(*types.TypeName); !isType {
		about = symbols.Doc(owner.Pkg().Path(), owner.Name())
	}
	var fields, methods []string
	if s := structOf(named); s != nil {
		for field := range s.Fields() {
			if unspeakable(field) {
				continue
			}
			fields = append(fields, field.Name()+" "+typeText(field.Type()))
			for line := range strings.Lines(symbols.Doc(owner.Pkg().Path(), owner.Name()+"."+field.Name())) {
				fields = append(fields, "    "+strings.TrimSuffix(line, "\n"))
			}
		}
	}
	for _, method := range typeutil.IntuitiveMethodSet(named, nil) {
		if !unspeakable(method.Obj()) {
			methods = append(methods, methodText(method.Obj()))
		}
	}
	return paragraphs(about, section("Fields:", fields), section("Methods:", methods))
}

func section(title string, lines []string) string {
	if lines == nil {
		return ""
	}
	return title + "\n" + indented(strings.Join(lines, "\n"))
}

func paragraphs(texts ...string) string { return strings.Join(nonEmpty(texts), "\n\n") }

func nonEmpty(texts []string) []string {
	return slices.DeleteFunc(texts, func(text string) bool { return text == "" })
}

func indented(text string) string { return "    " + strings.ReplaceAll(text, "\n", "\n    ") }

// wrap joins names with commas, in lines.
func wrap(names []string) string { return fill(strings.Join(names, ", ")) }

// fill breaks text into lines of a width that suits a tooltip.
func fill(text string) string {
	const width = 76
	var lines []string
	for word := range strings.FieldsSeq(text) {
		if last := len(lines) - 1; last >= 0 && len(lines[last])+len(word) < width {
			lines[last] += " " + word
		} else {
			lines = append(lines, word)
		}
	}
	return strings.Join(lines, "\n")
}
