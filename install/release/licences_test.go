package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestEveryLinkedModuleHasItsLicence(t *testing.T) {
	dir := t.TempDir()
	if err := copyLicences(dir, "../..", append(os.Environ(), "CGO_ENABLED=0")); err != nil {
		t.Fatal(err)
	}
	for path, want := range map[string]string{
		"NOTICES.txt":                      "The Go Authors",
		"gonum.org/v1/gonum/LICENSE":       "The Gonum Authors",
		"github.com/traefik/yaegi/LICENSE": "Apache License",
	} {
		if text, err := os.ReadFile(filepath.Join(dir, path)); !strings.Contains(string(text), want) {
			t.Errorf("%s lacks %q: %v", path, want, err)
		}
	}
}
