package main

import (
	"cmp"
	"go/ast"
	"go/doc"
	"go/parser"
	"go/token"
	"strings"

	"golang.org/x/tools/go/packages"
)

// docComments returns a package's doc comments by "Name" or "Type.Member",
// and its own under "".
func docComments(p *packages.Package) (map[string]string, error) {
	comments := docIndex{}
	for _, path := range p.GoFiles {
		file, err := parser.ParseFile(token.NewFileSet(), path, nil, parser.ParseComments|parser.SkipObjectResolution)
		if err != nil {
			return nil, err
		}
		if file.Doc != nil {
			comments[""] = strings.TrimSpace(file.Doc.Text())
		}
		for _, decl := range file.Decls {
			switch decl := decl.(type) {
			case *ast.FuncDecl:
				comments.add(receiverPrefix(decl), decl.Name, decl.Doc)
			case *ast.GenDecl:
				comments.addSpecs(decl)
			}
		}
	}
	return comments, nil
}

type docIndex map[string]string

func (d docIndex) add(prefix string, name *ast.Ident, comment *ast.CommentGroup) {
	if name.IsExported() && comment != nil && (prefix == "" || token.IsExported(prefix)) {
		d[prefix+name.Name] = strings.TrimSpace(comment.Text())
	}
}

func (d docIndex) addSpecs(decl *ast.GenDecl) {
	for _, spec := range decl.Specs {
		switch spec := spec.(type) {
		case *ast.ValueSpec:
			for _, name := range spec.Names {
				d.add("", name, valueComment(spec, decl))
			}
		case *ast.TypeSpec:
			d.add("", spec.Name, cmp.Or(spec.Doc, decl.Doc))
			switch t := spec.Type.(type) {
			case *ast.StructType:
				d.addMembers(spec.Name.Name, t.Fields)
			case *ast.InterfaceType:
				d.addMembers(spec.Name.Name, t.Methods)
			}
		}
	}
}

// valueComment prefers a constant's or a variable's own comment to its group's, unless it is
// just an address, as those of math.Pi and math.E are.
func valueComment(spec *ast.ValueSpec, group *ast.GenDecl) *ast.CommentGroup {
	if strings.HasPrefix(spec.Comment.Text(), "https://") {
		return cmp.Or(spec.Doc, group.Doc)
	}
	return cmp.Or(spec.Doc, spec.Comment, group.Doc)
}

func (d docIndex) addMembers(typeName string, members *ast.FieldList) {
	for _, member := range members.List {
		for _, name := range member.Names {
			d.add(typeName+".", name, cmp.Or(member.Doc, member.Comment))
		}
	}
}

func receiverPrefix(decl *ast.FuncDecl) string {
	if decl.Recv != nil {
		for node := range ast.Preorder(decl.Recv.List[0].Type) {
			if name, ok := node.(*ast.Ident); ok {
				return name.Name + "."
			}
		}
	}
	return ""
}

// synopsisOf turns "Package ner scores named entities. …" into "scores named entities".
func synopsisOf(name, comment string) string {
	sentence := new(doc.Package).Synopsis(comment)
	return strings.TrimSuffix(strings.TrimPrefix(sentence, "Package "+name+" "), ".")
}
