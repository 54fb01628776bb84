package notebooks_test

import (
	"flag"
	"io/fs"
	"os"
	"path/filepath"
	"testing"

	"github.com/google/go-cmp/cmp"

	"evalnb/internal/testenv"
	"evalnb/notebooks"
)

var update = flag.Bool("update", false, "store the notebooks' outputs anew")

const largestNotebook = 600 << 10

// run executes a copy of a notebook in an empty folder, with no data to be had, and gives the result's path.
func run(t *testing.T, evalnb, name string) string {
	t.Helper()
	content, err := fs.ReadFile(notebooks.Files(), name)
	if err != nil {
		t.Fatal(err)
	}
	path := testenv.WriteFile(t, filepath.Base(name), string(content))
	runInPlace(t, evalnb, t.TempDir(), path)
	return path
}

func allNotebooks(t *testing.T) []string {
	t.Helper()
	course, _ := fs.Glob(notebooks.Files(), "*.ipynb")
	solutions, _ := fs.Glob(notebooks.Files(), "solutions/*.ipynb")
	if len(course) == 0 {
		t.Fatal("no notebook is embedded")
	}
	return append(course, solutions...)
}

func TestStoredOutputsAreCurrent(t *testing.T) {
	evalnb := testenv.Binary(t)
	for _, name := range allNotebooks(t) {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			fresh := run(t, evalnb, name)
			content, err := os.ReadFile(fresh)
			if err == nil && *update {
				err = os.WriteFile(name, content, 0o644)
			}
			if err != nil {
				t.Fatal(err)
			}
			if len(content) > largestNotebook {
				t.Errorf("%s has %d KiB", name, len(content)>>10)
			}
			if diff := cmp.Diff(readNotebook(t, name).shown(), readNotebook(t, fresh).shown()); diff != "" {
				t.Errorf("stale (-stored +fresh); check the prose, then run go test ./notebooks -update:\n%s", diff)
			}
		})
	}
}
