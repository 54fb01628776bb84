package main

import (
	"errors"
	"os"
	"path/filepath"
	"testing"

	"evalnb/kernel"
)

func TestNothingIsSetUpWhereCellsCannotRun(t *testing.T) {
	unknown := errors.New("an unknown release of Go")
	checkCells = func() error { return unknown }
	t.Cleanup(func() { checkCells = kernel.Check })
	dir := t.TempDir()
	t.Setenv("JUPYTER_DATA_DIR", dir)
	for _, arguments := range [][]string{
		{"lab", "--no-browser", filepath.Join(dir, "course")},
		{"install", "--prefix", dir},
		{"report", "scores", "scores.csv", "-o", filepath.Join(dir, "out.html")},
		{"run", "notebooks/00-tour.ipynb", "-o", filepath.Join(dir, "out.ipynb")},
	} {
		command := rootCommand()
		command.SetArgs(arguments)
		if err := command.Execute(); !errors.Is(err, unknown) {
			t.Errorf("%s gave %v", arguments[0], err)
		}
	}
	if made, err := os.ReadDir(dir); err != nil || len(made) > 0 {
		t.Errorf("made %v (%v)", made, err)
	}
}
