// Generate writes the package symbols/generated. It does not import that
// package, so it also mends files that no longer compile.
package main

import (
	"bytes"
	"fmt"
	"go/token"
	goversion "go/version"
	"os"
	"path/filepath"
	"runtime"
	"strings"

	"golang.org/x/tools/go/gcexportdata"

	"evalnb/internal/version"
)

const (
	sourceSuffix = ".gen.go"
	typesSuffix  = ".types"
)

func main() {
	files, err := generate()
	if err == nil {
		err = write("generated", files)
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, "generate:", err)
		os.Exit(1)
	}
}

// generate returns the content of each file, by its path in the output folder.
func generate() (map[string][]byte, error) {
	if goversion.Lang(runtime.Version()) != version.Go {
		// The files would name functions that an earlier release lacks.
		return nil, fmt.Errorf("cells see the library of %s: set GOTOOLCHAIN=%[1]s.8", version.Go)
	}
	loaded, err := loadPackages()
	if err != nil {
		return nil, err
	}
	files, err := foreignDocs(loaded)
	if err != nil {
		return nil, err
	}
	for _, p := range loaded {
		base := baseName(p.PkgPath)
		if files[base+sourceSuffix], err = source(p, base+typesSuffix); err != nil {
			return nil, fmt.Errorf("%s: %w", p.PkgPath, err)
		}
		// An empty file set leaves out file names and line numbers.
		var data bytes.Buffer
		if err := gcexportdata.Write(&data, token.NewFileSet(), p.Types); err != nil {
			return nil, fmt.Errorf("%s: %w", p.PkgPath, err)
		}
		files[filepath.Join("types", base+typesSuffix)] = data.Bytes()
	}
	return files, nil
}

// baseName starts the names of a package's files.
func baseName(path string) string {
	return strings.ReplaceAll(strings.TrimPrefix(path, "gonum.org/v1/"), "/", "-")
}

// present lists the generated files in dir.
func present(dir string) ([]string, error) {
	var names []string
	for _, pattern := range []string{"*" + sourceSuffix, filepath.Join("types", "*"), filepath.Join(docsFolder, "*")} {
		paths, err := filepath.Glob(filepath.Join(dir, pattern))
		if err != nil {
			return nil, err
		}
		for _, path := range paths {
			names = append(names, strings.TrimPrefix(path, dir+string(filepath.Separator)))
		}
	}
	return names, nil
}

func write(dir string, files map[string][]byte) error {
	old, err := present(dir)
	if err != nil {
		return err
	}
	for _, name := range old {
		if files[name] == nil {
			if err := os.Remove(filepath.Join(dir, name)); err != nil {
				return err
			}
		}
	}
	for name, content := range files {
		path := filepath.Join(dir, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			return err
		}
		if err := os.WriteFile(path, content, 0o644); err != nil {
			return err
		}
	}
	return nil
}
