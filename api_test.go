package main

import (
	"flag"
	"fmt"
	"go/types"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/spf13/pflag"
	"golang.org/x/tools/go/packages"
)

var record = flag.Bool("record", false, "add what is new in the public interface to "+recordedInterface)

// The record is text, one promise a line, because the export data that apidiff
// compares is not readable across versions of its tools.
const recordedInterface = "docs/interface.txt"

func TestThePublicInterfaceOnlyGrows(t *testing.T) {
	content, err := os.ReadFile(recordedInterface)
	if err != nil {
		t.Fatal(err)
	}
	recorded := strings.FieldsFunc(string(content), func(r rune) bool { return r == '\n' })
	current := slices.Concat(commandFeatures(), packageFeatures(t), measureFeatures(), variableFeatures(t))
	slices.Sort(current)
	for _, feature := range recorded {
		if _, kept := slices.BinarySearch(current, feature); !kept {
			t.Errorf("removed or changed, which breaks users' notebooks: %s", feature)
		}
	}
	added := slices.DeleteFunc(slices.Clone(current), func(feature string) bool { return slices.Contains(recorded, feature) })
	switch {
	case len(added) == 0 || t.Failed():
	case *record:
		if err := os.WriteFile(recordedInterface, []byte(strings.Join(current, "\n")+"\n"), 0o644); err != nil {
			t.Fatal(err)
		}
	default:
		t.Errorf("these are new; to keep them for good, run go test . -record:\n%s", strings.Join(added, "\n"))
	}
}

func commandFeatures() (features []string) {
	for _, command := range rootCommand().Commands() {
		if command.Hidden {
			continue
		}
		features = append(features, "command "+command.Use)
		command.Flags().VisitAll(func(f *pflag.Flag) {
			features = append(features, fmt.Sprintf("command %s --%s %s = %q", command.Name(), f.Name, f.Value.Type(), f.DefValue))
			if f.Shorthand != "" {
				features = append(features, fmt.Sprintf("command %s -%s is --%s", command.Name(), f.Shorthand, f.Name))
			}
		})
	}
	return features
}

func packageFeatures(t *testing.T) (features []string) {
	t.Helper()
	all, err := packages.Load(&packages.Config{Mode: packages.NeedName}, "./...")
	if err != nil {
		t.Fatal(err)
	}
	var public []string
	for _, p := range all {
		if p.Name != "main" && !strings.Contains(p.PkgPath, "/internal/") {
			public = append(public, p.PkgPath)
		}
	}
	loaded, err := packages.Load(&packages.Config{Mode: packages.NeedName | packages.NeedTypes}, public...)
	if err != nil || packages.PrintErrors(loaded) > 0 {
		t.Fatal("the packages don't load: ", err)
	}
	for _, p := range loaded {
		for _, name := range p.Types.Scope().Names() {
			for _, feature := range objectFeatures(p.Types.Scope().Lookup(name)) {
				features = append(features, strings.TrimPrefix(p.PkgPath, "evalnb/")+" "+feature)
			}
		}
	}
	return features
}

func objectFeatures(object types.Object) []string {
	if !object.Exported() {
		return nil
	}
	switch object := object.(type) {
	case *types.Const:
		return []string{fmt.Sprintf("const %s %s = %s", object.Name(), spell(object.Type()), object.Val().ExactString())}
	case *types.TypeName:
		return typeFeatures(object.Name(), object.Type())
	}
	return []string{object.Name() + " " + spell(object.Type())}
}

func typeFeatures(name string, t types.Type) (features []string) {
	if fields, ok := t.Underlying().(*types.Struct); ok {
		features = append(features, "type "+name+" struct")
		for field := range fields.Fields() {
			if field.Exported() {
				features = append(features, fmt.Sprintf("type %s field %s %s", name, field.Name(), spell(field.Type())))
			}
		}
		if types.Comparable(t) {
			features = append(features, "type "+name+" is comparable")
		}
	} else {
		// An interface is spelt whole, since even an added method breaks those who implement it.
		features = append(features, "type "+name+" "+spell(t.Underlying()))
	}
	for method := range types.NewMethodSet(types.NewPointer(t)).Methods() {
		if m := method.Obj(); m.Exported() {
			receiver := "*" + name
			if types.NewMethodSet(t).Lookup(m.Pkg(), m.Name()) != nil {
				receiver = name
			}
			features = append(features, fmt.Sprintf("type %s method (%s).%s %s", name, receiver, m.Name(), spell(m.Type())))
		}
	}
	return features
}

// spell leaves out a function's parameter names, which callers can't depend on.
func spell(t types.Type) string {
	if signature, ok := t.(*types.Signature); ok {
		unnamed := func(tuple *types.Tuple) *types.Tuple {
			var variables []*types.Var
			for v := range tuple.Variables() {
				variables = append(variables, types.NewParam(0, nil, "", v.Type()))
			}
			return types.NewTuple(variables...)
		}
		t = types.NewSignatureType(nil, nil, nil, unnamed(signature.Params()), unnamed(signature.Results()), signature.Variadic())
	}
	return types.TypeString(t, (*types.Package).Name)
}
