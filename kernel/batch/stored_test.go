package batch

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func TestASkippedCellKeepsItsOutputs(t *testing.T) {
	skipped := code("panic(`slow`)", "skip-execution")
	skipped["outputs"] = []object{
		{"output_type": "stream", "name": "stderr", "text": []string{"a <b>\n", "c\n"}},
		{
			"output_type": "execute_result", "execution_count": 99, "metadata": object{"other": 1.5},
			"data": object{"text/html": []string{"<table>", "</table>"}, "application/json": object{"map": 0.25}},
		},
		{
			"output_type": "display_data", "data": object{"image/png": "AAAA\nBBBB\n"},
			"metadata": object{"image/png": object{"width": 320}},
		},
		{"output_type": "error", "ename": "panic", "evalue": "old", "traceback": []string{"\x1b[31mpanic\x1b[0m: old"}},
	}
	bare := object{"cell_type": "code", "source": "1", "metadata": object{"tags": []string{"skip-execution"}}}
	path := write(t, code("1"), skipped, bare, code("2"), code("panic(1)"), skipped)
	page := filepath.Join(t.TempDir(), "page.html")
	before, err := readNotebook(path)
	if err != nil {
		t.Fatal(err)
	}
	for _, out := range []string{path, page} {
		wantError(t, Runner{}.Run(t.Context(), path, out), "stopped in cell 3")
	}
	after, err := readNotebook(path)
	if err != nil {
		t.Fatal(err)
	}
	for _, i := range []int{1, 5} {
		for _, key := range []string{"outputs", "execution_count"} {
			if diff := cmp.Diff(before.cells[i].fields[key], after.cells[i].fields[key]); diff != "" {
				t.Errorf("cell %d, %s: %s", i, key, diff)
			}
		}
	}
	if _, hasCount := after.cells[2].fields["execution_count"]; !hasCount || after.cells[2].fields["outputs"] == nil {
		t.Errorf("not a valid cell: %v", after.cells[2].fields)
	}
	for _, want := range []string{
		"\"stderr\">\na &lt;b&gt;\nc\n", "<table></table>", `width="320" src="data:image/png;base64,AAAABBBB"`, "\npanic: old<",
	} {
		if got := strings.Count(read(t, page), want); got != 2 {
			t.Errorf("the page has %q %d times, want 2", want, got)
		}
	}
}

func TestAnExpectedErrorIsPrinted(t *testing.T) {
	var printed strings.Builder
	path := write(t, code("fmt.Print(`so far`)\npanic(`first`)", "raises-exception"), code("7"), code("panic(`last`)"))
	wantError(t, Runner{Echo: &printed}.Run(t.Context(), path, ""), "last")
	got := printed.String()
	inOrder := strings.HasPrefix(got, "so far\n") && strings.HasSuffix(got, "\n7\n")
	if !inOrder || !strings.Contains(got, "first") || strings.Contains(got, "last") {
		t.Errorf("printed %q", got)
	}
}

func TestAnOutputThatCannotBeWrittenIsRefusedBeforeAnyCell(t *testing.T) {
	path := write(t, code("fmt.Print(`ran`)"))
	before := read(t, path)
	folder := filepath.Join(t.TempDir(), "report.html")
	if chmodErr, mkdirErr := os.Chmod(path, 0o444), os.Mkdir(folder, 0o755); chmodErr != nil || mkdirErr != nil {
		t.Fatal(chmodErr, mkdirErr)
	}
	var printed strings.Builder
	wantError(t, Runner{Echo: &printed}.Run(t.Context(), path, path), "read-only")
	wantError(t, Runner{Echo: &printed}.Run(t.Context(), path, folder), "a folder")
	if printed.Len() > 0 || read(t, path) != before {
		t.Errorf("printed %q, and the notebook is\n%s", printed.String(), read(t, path))
	}
}
