//go:build unix

package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"evalnb/internal/testenv"
)

// command runs a program in a folder, and gives what it printed.
func command(t *testing.T, dir string, words ...string) string {
	t.Helper()
	run := exec.CommandContext(t.Context(), words[0], words[1:]...)
	run.Dir = dir
	out, err := run.CombinedOutput()
	if err != nil {
		t.Fatalf("%s: %v\n%s", strings.Join(words, " "), err, out)
	}
	return string(out)
}

func needsAFreshBuild(t *testing.T) {
	if os.Getenv("CI") != "true" {
		t.Skip("compiles everything again, which takes minutes; set CI=true to run it")
	}
}

func TestTheBinaryOfAReleaseArchiveStandsAlone(t *testing.T) {
	needsAFreshBuild(t)
	dir := t.TempDir()
	t.Chdir(testenv.Root(t))
	name, _, err := archive(dir, runtime.GOOS+"/"+runtime.GOARCH)
	if err != nil {
		t.Fatal(err)
	}
	command(t, dir, testenv.Program(t, "tar"), "-xzf", name)
	tryInstalled(t, filepath.Join(dir, strings.TrimSuffix(name, ".tar.gz"), "evalnb"))
}

func TestTheBinaryFromAGitURLStandsAlone(t *testing.T) {
	needsAFreshBuild(t)
	dir := t.TempDir()
	clone := filepath.Join(dir, "clone")
	command(t, dir, testenv.Program(t, "git"), "clone", "--quiet", "--depth=1", "file://"+testenv.Root(t), clone)
	t.Setenv("GOBIN", dir)
	t.Setenv("CGO_ENABLED", "0") // with -trimpath, so that it shares compiled packages with the archive
	command(t, clone, "go", "install", "-trimpath", ".")
	if err := os.RemoveAll(clone); err != nil {
		t.Fatal(err)
	}
	tryInstalled(t, filepath.Join(dir, "evalnb"))
}

// tryInstalled runs the tour, a report and a grading in an empty folder, with no Go and no other program at hand.
func tryInstalled(t *testing.T, evalnb string) {
	dir := t.TempDir()
	t.Setenv("PATH", "")
	t.Setenv("GOROOT", dir)
	t.Setenv("HOME", dir)
	want := func(text, part string) {
		t.Helper()
		if !strings.Contains(text, part) {
			t.Errorf("no %q in:\n%.2000s", part, text)
		}
	}
	read := func(name string) string {
		content, err := os.ReadFile(filepath.Join(dir, name))
		if err != nil {
			t.Fatal(err)
		}
		return string(content)
	}

	command(t, dir, evalnb, "course", "course", "--solutions")
	command(t, dir, evalnb, "run", "course/00-tour.ipynb", "-o", "tour.html")
	want(read("tour.html"), "data:image/svg+xml")

	gold := testenv.WriteFile(t, "gold.csv", "id,label\n1,a\n2,b\n3,a\n4,b\n")
	system := testenv.WriteFile(t, "mine.csv", "id,label\n1,a\n2,b\n3,a\n4,a\n")
	command(t, dir, evalnb, "report", "classification", gold, system, "--measures", "accuracy", "-o", "report.html")
	want(read("report.html"), "0.7500")

	const lesson, solved = "course/02-precision-and-recall.ipynb", "course/solutions/02-precision-and-recall.ipynb"
	command(t, dir, evalnb, "grade", lesson, solved, lesson, "-o", "marks.csv")
	want(read("marks.csv"), "\nsolutions/02-precision-and-recall,3,3,")
	want(read("marks.csv"), "\n02-precision-and-recall,0,3,")
}
