package testenv

import (
	goversion "go/version"
	"os/exec"
	"runtime"
	"strings"
	"testing"

	"evalnb/internal/version"
)

// GoOfCells skips a test that reads the Go installation, unless that is the release which cells see.
func GoOfCells(tb testing.TB) {
	tb.Helper()
	if goversion.Lang(runtime.Version()) != version.Go {
		tb.Skipf("needs %s, whose language and library cells see; this is %s", version.Go, runtime.Version())
	}
}

// LaTeX returns the path of pdflatex, which must have the files: packages such as "booktabs.sty", and fonts.
func LaTeX(tb testing.TB, files ...string) string {
	tb.Helper()
	pdflatex, finder := Program(tb, "pdflatex"), Program(tb, "kpsewhich")
	for _, file := range files {
		if path, _ := exec.Command(finder, file).Output(); strings.TrimSpace(string(path)) == "" {
			Missing(tb, "pdflatex with "+file)
		}
	}
	return pdflatex
}
