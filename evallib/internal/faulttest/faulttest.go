// Package faulttest runs the cases of ../shared/faults/files: small files that were once misread, each with
// the result that is right. A task's test does in Go what the case's cell does:
//
//	c := faulttest.Open(t, "cls-name-the-column-b")
//	c.Holds(faulttest.Shown(score(Loader{}))) // or, if the case needs a setting:
//	c.IsCuredBy(faulttest.Shown(score(Loader{})), cure, faulttest.Shown(score(cure)))
package faulttest

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"evalnb/evallib"
	"evalnb/evallib/internal/textfile"
	"evalnb/internal/testenv"
)

// A Case is one folder of files, with its want.txt.
type Case struct {
	t    *testing.T
	name string
	want string
}

// Open makes a case's folder the working one, until the test ends.
func Open(t *testing.T, name string) Case {
	t.Helper()
	folder := testenv.Shared(t, "faults", "files", name)
	want, err := os.ReadFile(filepath.Join(folder, "want.txt"))
	if err != nil {
		t.Fatal(err)
	}
	t.Chdir(folder)
	return Case{t, name, strings.TrimSpace(string(want))}
}

// Shown is what the usual cell shows: the first system's value of the first measure, and the results; or the error.
func Shown(res *evallib.Results, err error) string {
	if err != nil {
		return err.Error()
	}
	return fmt.Sprintf("%.4f\n%v", res.Value(res.Systems()[0], res.Measures()[0]), res)
}

// Holds checks what a cell shows: that it begins with the wanted value, or names the wanted cause.
func (c Case) Holds(shown string) {
	c.t.Helper()
	word, isCause := strings.CutPrefix(c.want, "SAYS ")
	value := strings.TrimSpace(strings.TrimPrefix(c.want, "STATE"))
	if isCause && !strings.Contains(shown, word) || !isCause && !strings.HasPrefix(shown, value) {
		c.t.Errorf("%s: want %q; got\n%s", c.name, c.want, shown)
	}
}

// IsCuredBy checks that a cell shows a Loader, as Go source, and that the case holds with that Loader.
func (c Case) IsCuredBy(shown string, loader any, cured string) {
	c.t.Helper()
	source, _, _ := strings.Cut(textfile.Call{Loader: loader, Method: "\n"}.With(nil), "\n")
	if !strings.Contains(shown, source) {
		c.t.Errorf("%s: want the call %s in\n%s", c.name, source, shown)
	}
	c.Holds(cured)
}
