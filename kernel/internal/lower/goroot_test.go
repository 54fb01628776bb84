package lower_test

import (
	"flag"
	"go/build"
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"evalnb/internal/testenv"
	"evalnb/kernel/internal/symbols"
)

var (
	allOfGOROOT  = flag.Bool("goroot.all", false, "run all eligible programs of $GOROOT/test but the stress tests, not one in ten")
	longOfGOROOT = flag.Bool("goroot.long", false, "also run the stress tests of $GOROOT/test, which take minutes each")
)

// tooLong are stress tests, of many millions of calls. They do not count towards the 95%.
var tooLong = map[string]bool{
	"abi/fibish.go": true, "abi/fibish_closure.go": true, "abi/uglyfib.go": true, "copy.go": true, "divmod.go": true,
	"fixedbugs/issue13169.go": true, "fixedbugs/issue16249.go": true, "fixedbugs/issue59680.go": true,
}

// stopping are programs that stop with an error: see docs/refused.md.
var stopping = map[string]bool{"fixedbugs/issue72844.go": true, "fixedbugs/issue73476.go": true}

var runDirective = regexp.MustCompile(`(?m)^// run\r?$`)

// eligible reports whether a file is a whole program to run here that imports only preloaded packages.
func eligible(path string) bool {
	source, err := os.ReadFile(path)
	if err != nil || !runDirective.Match(source) || strings.HasSuffix(filepath.Dir(path), ".dir") {
		return false
	}
	if matches, _ := build.Default.MatchFile(filepath.Split(path)); !matches {
		return false
	}
	file, err := parser.ParseFile(token.NewFileSet(), path, source, parser.ImportsOnly)
	if err != nil {
		return false
	}
	for _, spec := range file.Imports {
		if !symbols.Preloaded(strings.Trim(spec.Path.Value, "\"`")) {
			return false
		}
	}
	return true
}

// TestGOROOT runs the compiler's own test programs.
func TestGOROOT(t *testing.T) {
	t.Parallel()
	testenv.GoOfCells(t)
	goroot, err := output(t, nil, testenv.Program(t, "go"), "env", "GOROOT")
	if err != nil {
		t.Fatal(err)
	}
	root := filepath.Join(strings.TrimSpace(goroot), "test")
	var names []string
	err = fs.WalkDir(os.DirFS(root), ".", func(name string, _ fs.DirEntry, err error) error {
		if strings.HasSuffix(name, ".go") && eligible(filepath.Join(root, name)) {
			names = append(names, name)
		}
		return err
	})
	if err != nil || len(names) == 0 {
		t.Skip("this Go installation has no test folder")
	}
	passing := len(names) - len(tooLong) - len(stopping)
	t.Logf("%d of %d eligible programs must pass", passing, len(names))
	if passing*100 < len(names)*95 {
		t.Error("that is under 95%")
	}
	for i, name := range names {
		wanted := *allOfGOROOT || i%10 == 0 || stopping[name]
		if tooLong[name] {
			wanted = *longOfGOROOT
		}
		if !wanted {
			continue
		}
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			path := filepath.Join(root, name)
			want, _ := os.ReadFile(strings.TrimSuffix(path, ".go") + ".out") // no file means no output
			got, err := interpreted(t, path)
			if stopping[name] {
				if err == nil || !strings.Contains(got, "stopped: ") {
					t.Errorf("did not stop with an error; printed\n%s", got)
				}
			} else if err != nil || got != strings.ReplaceAll(string(want), "\r\n", "\n") {
				t.Errorf("%v; printed\n%swant\n%s", err, got, want)
			}
		})
	}
}
