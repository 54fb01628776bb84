package symbols

import (
	"go/constant"
	"go/types"
	"io/fs"
	"os"
	"reflect"
	"strings"
	"testing"
)

func TestEveryNameHasItsCompiledTwin(t *testing.T) {
	for _, p := range Packages() {
		pkg, err := Import(p.Path)
		if err != nil {
			t.Fatal(err)
		}
		if named, _ := Named(pkg.Name()); named != p {
			t.Errorf("the name %s leads to %v, want %v", pkg.Name(), named, p)
		}
		for _, name := range pkg.Scope().Names() {
			f, ok := pkg.Scope().Lookup(name).(*types.Func)
			if !ok || f.Signature().TypeParams().Len() > 0 {
				continue
			}
			if v, ok := Value(p.Path, name); !ok || v.Type().NumIn() != f.Signature().Params().Len() {
				t.Errorf("%s has no compiled value that fits", f)
			}
		}
	}
}

func TestVariablesAreAddressable(t *testing.T) {
	if v, _ := Value("os", "Stdout"); v.Addr().Interface() != &os.Stdout {
		t.Error("os.Stdout is a copy")
	}
}

func TestTypeFindsWhatAPackageLeadsTo(t *testing.T) {
	if got, _ := Type("io/fs", "FileMode"); got != reflect.TypeFor[fs.FileMode]() {
		t.Errorf("fs.FileMode is %v", got)
	}
	if _, err := Import("gonum.org/v1/gonum/stat"); err != nil {
		t.Fatal(err)
	}
	if got, ok := Type("gonum.org/v1/gonum/mat", "Dense"); !ok || got.Name() != "Dense" {
		t.Errorf("mat.Dense is %v", got)
	}
	if got, ok := Type("fmt", "Nothing"); ok {
		t.Errorf("fmt.Nothing is %v", got)
	}
}

func TestConstantsAreThisPlatforms(t *testing.T) {
	pkg, err := Import("os")
	if err != nil {
		t.Fatal(err)
	}
	for name, want := range map[string]int64{"O_CREATE": int64(os.O_CREATE), "PathSeparator": os.PathSeparator} {
		c := pkg.Scope().Lookup(name).(*types.Const)
		if got, _ := constant.Int64Val(c.Val()); got != want || c.Type() == nil {
			t.Errorf("%v = %d, want %d", c, got, want)
		}
	}
}

func TestEveryPackageHasDocs(t *testing.T) {
	for _, p := range Packages() {
		if doc := Doc(p.Path, ""); !strings.Contains(doc, "Package "+p.Name) {
			t.Errorf("the doc of %s is %q", p.Path, doc)
		}
		credit := Credit(p.Path)
		if p.Library() != (credit == "") {
			t.Errorf("the credit of %s is %q", p.Path, credit)
		}
		_, copyright, _ := strings.Cut(credit, "Copyright")
		if !p.Library() && (copyright == "" || !strings.Contains(Notices(), copyright)) {
			t.Errorf("the notices lack the licence for %q", credit)
		}
	}
	if doc := Doc("encoding/csv", "Reader.Comma"); !strings.Contains(doc, "field delimiter") {
		t.Errorf("the doc of csv.Reader.Comma is %q", doc)
	}
}

func TestOtherPackagesAreRefused(t *testing.T) {
	if _, err := Import("net/http"); err == nil || Preloaded("net/http") {
		t.Error("net/http is preloaded")
	}
}
