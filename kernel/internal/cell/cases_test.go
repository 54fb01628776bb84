package cell

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"evalnb/internal/testenv"
)

func readAll(t *testing.T, dir string) map[string]string {
	t.Helper()
	paths, _ := filepath.Glob(filepath.Join(dir, "*.txt"))
	if len(paths) == 0 {
		t.Fatalf("no cases in %s", dir)
	}
	files := map[string]string{}
	for _, path := range paths {
		data, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		files[strings.TrimSuffix(filepath.Base(path), ".txt")] = string(data)
	}
	return files
}

func TestSharedCells(t *testing.T) {
	files := readAll(t, testenv.Shared(t, "cells"))
	for name, text := range readAll(t, testenv.Shared(t, "faults/cells")) {
		if !strings.HasPrefix(name, "stats-") { // those are the library's
			files[name] = text
		}
	}
	for _, name := range sortedKeys(files) {
		t.Run(name, func(t *testing.T) {
			cells, wantPrinted, _ := strings.Cut(files[name], "-- stdout --\n")
			cells, wantError, rejected := strings.Cut(cells, "-- error --\n")
			n, printed := newNotebook(t), ""
			for code := range strings.SplitSeq(cells, "-- cell --\n") {
				o := n.run(code)
				printed += o.printed
				if rejected && o.err != nil {
					if !strings.Contains(o.err.Message, strings.TrimSpace(wantError)) {
						t.Errorf("got %s\nwant %s", o.traceback(), wantError)
					}
					return
				}
				if fails := strings.HasPrefix(code, "// This cell fails."); fails != (o.err != nil) {
					t.Fatalf("cell %d should fail: %v; got %s", n.count, fails, o.traceback())
				}
			}
			if rejected {
				t.Errorf("no cell was rejected with %s", wantError)
			} else if printed != wantPrinted {
				t.Errorf("printed\n%swant\n%s", printed, wantPrinted)
			}
		})
	}
}

// TestRules runs the notebooks in testdata. Each starts with "=== name", and
// "--" ends a cell. In a cell, "//> " starts a line of its whole transcript,
// "//! " a part of its error, and "//~ " a part of its notices.
func TestRules(t *testing.T) {
	files := readAll(t, "testdata")
	for _, file := range sortedKeys(files) {
		for _, text := range strings.Split(files[file], "=== ")[1:] {
			name, cells, _ := strings.Cut(text, "\n")
			t.Run(file+"/"+name, func(t *testing.T) {
				n := newNotebook(t)
				for cell := range strings.SplitSeq(cells, "\n--\n") {
					checkCell(t, n, cell)
				}
			})
		}
	}
}

func checkCell(t *testing.T, n *notebook, cell string) {
	t.Helper()
	var code, transcript string
	var errorParts, noticeParts []string
	for line := range strings.SplitSeq(strings.TrimSpace(cell), "\n") {
		if text, ok := strings.CutPrefix(line, "//> "); ok {
			transcript += text + "\n"
		} else if text, ok := strings.CutPrefix(line, "//! "); ok {
			errorParts = append(errorParts, text)
		} else if text, ok := strings.CutPrefix(line, "//~ "); ok {
			noticeParts = append(noticeParts, text)
		} else {
			code += line + "\n"
		}
	}
	o := n.run(strings.TrimSuffix(code, "\n"))
	expect := func(what, got string, parts []string) {
		if parts == nil && got != "" || marked(got) {
			t.Fatalf("cell %d:\n%sunexpected %s: %s", n.count, code, what, got)
		}
		for _, part := range parts {
			if !strings.Contains(got, part) {
				t.Fatalf("cell %d:\n%s%s lacks %q: %s", n.count, code, what, part, got)
			}
		}
	}
	expect("error", o.traceback(), errorParts)
	expect("notice", o.notices, noticeParts)
	if o.transcript != transcript {
		t.Fatalf("cell %d:\n%sgot\n%swant\n%s", n.count, code, o.transcript, transcript)
	}
}
