package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"go/token"
	"go/types"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/tools/go/gcexportdata"

	"evalnb/internal/testenv"
)

func TestGeneratedFilesAreCurrent(t *testing.T) {
	testenv.GoOfCells(t)
	const advice = "run: go generate ./kernel/internal/symbols"
	dir := filepath.Join("..", "generated")
	want, err := generate()
	if err != nil {
		t.Fatal(err)
	}
	names, err := present(dir)
	if err != nil {
		t.Fatal(err)
	}
	for _, name := range names {
		if want[name] == nil {
			t.Errorf("%s is left over; %s", name, advice)
		}
	}
	for name, fresh := range want {
		stored, err := os.ReadFile(filepath.Join(dir, name))
		switch {
		case err != nil:
			t.Errorf("%v; %s", err, advice)
		case strings.HasSuffix(name, typesSuffix):
			if diff := cmp.Diff(visibleAPI(t, stored), visibleAPI(t, fresh)); diff != "" {
				t.Errorf("%s is stale; %s\n%s", name, advice, diff)
			}
		case filepath.Dir(name) == docsFolder && !fromSameRelease(stored, fresh):
			// A patch release of Go may reword a comment.
		case !bytes.Equal(stored, fresh):
			t.Errorf("%s is stale; %s", name, advice)
		}
		isProse := filepath.Dir(name) == docsFolder
		if !isProse && (bytes.Contains(fresh, []byte(".go\x00")) || bytes.Contains(fresh, []byte("$GOROOT"))) {
			t.Errorf("%s holds the name of a source file", name)
		}
	}
}

// fromSameRelease is false for the docs of the standard library in two releases of Go.
func fromSameRelease(stored, fresh []byte) bool {
	var a, b docsFile
	if json.Unmarshal(stored, &a) != nil || json.Unmarshal(fresh, &b) != nil {
		return true
	}
	return a.Source != goSource || a.Version == b.Version
}

// visibleAPI describes all that a cell can see of export data. Unexported
// fields and methods, which a patch release of Go may change, are left out.
func visibleAPI(t *testing.T, data []byte) []string {
	t.Helper()
	pkg, err := gcexportdata.Read(bytes.NewReader(data), token.NewFileSet(), map[string]*types.Package{}, "p")
	if err != nil {
		t.Fatal(err)
	}
	d := description{seen: map[types.Type]bool{}}
	for _, name := range pkg.Scope().Names() {
		object := pkg.Scope().Lookup(name)
		if c, ok := object.(*types.Const); ok {
			d.lines = append(d.lines, name+" = "+c.Val().ExactString())
		}
		d.member("", object)
	}
	slices.Sort(d.lines)
	return d.lines
}

type description struct {
	lines []string
	seen  map[types.Type]bool
}

func (d *description) member(owner string, object types.Object) {
	if object.Exported() {
		d.lines = append(d.lines, fmt.Sprintf("%s.%s %s", owner, object.Name(), object.Type()))
		d.follow(object.Type())
	}
}

func (d *description) follow(t types.Type) {
	if d.seen[t] {
		return
	}
	d.seen[t] = true
	switch t := types.Unalias(t).(type) {
	case *types.Named:
		d.named(t.Origin())
	case *types.Signature:
		for _, tuple := range []*types.Tuple{t.Params(), t.Results()} {
			for v := range tuple.Variables() {
				d.follow(v.Type())
			}
		}
	case *types.Map:
		d.follow(t.Key())
		d.follow(t.Elem())
	case interface{ Elem() types.Type }:
		d.follow(t.Elem())
	}
}

func (d *description) named(t *types.Named) {
	d.seen[t] = true
	d.lines = append(d.lines, fmt.Sprint(t, " comparable: ", types.Comparable(t)))
	if s, ok := t.Underlying().(*types.Struct); ok {
		for field := range s.Fields() {
			d.member(t.String(), field)
		}
	} else {
		d.lines = append(d.lines, fmt.Sprint(t, " is ", t.Underlying()))
		d.follow(t.Underlying())
	}
	for _, receiver := range []types.Type{t, types.NewPointer(t)} {
		for method := range types.NewMethodSet(receiver).Methods() {
			d.member(receiver.String(), method.Obj())
		}
	}
}
