package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"golang.org/x/tools/go/packages"
)

const (
	docsFolder = "docs"
	goSource   = "Go's standard library"
)

// A docsFile holds the doc comments of a package that is not ours.
// They are kept as data, which costs nothing until it is read, and changes only with their source.
type docsFile struct {
	Source, Version, Copyright string
	Comments                   map[string]string
}

// foreignDocs returns a file for each package that is not ours, and one with their licences.
func foreignDocs(loaded []*packages.Package) (map[string][]byte, error) {
	files := map[string][]byte{}
	licences := map[string]string{} // by source
	for _, p := range loaded {
		if foreign[p.PkgPath] == "" {
			continue
		}
		source, version, root := origin(p)
		licence, err := os.ReadFile(filepath.Join(root, "LICENSE"))
		if err != nil {
			return nil, err
		}
		licences[source] = strings.TrimSpace(string(licence))
		copyright, _, _ := strings.Cut(licences[source], "\n")
		comments, err := docComments(p)
		if err != nil {
			return nil, err
		}
		var text bytes.Buffer
		encoder := json.NewEncoder(&text)
		encoder.SetEscapeHTML(false)
		encoder.SetIndent("", "\t")
		if err := encoder.Encode(docsFile{source, version, copyright, comments}); err != nil {
			return nil, err
		}
		files[filepath.Join(docsFolder, baseName(p.PkgPath)+".json")] = text.Bytes()
	}
	files[filepath.Join(docsFolder, "NOTICES.txt")] = notices(licences)
	return files, nil
}

// origin says which work a package is part of, and where that lies.
func origin(p *packages.Package) (source, version, root string) {
	if p.Module != nil {
		return p.Module.Path, p.Module.Version, p.Module.Dir
	}
	below := filepath.Join("src", p.PkgPath)
	return goSource, runtime.Version(), strings.TrimSuffix(filepath.Dir(p.GoFiles[0]), below)
}

func notices(licences map[string]string) []byte {
	text := []byte("evalnb holds the code and the doc comments of these works, under their own licences.\n")
	for _, source := range slices.Sorted(maps.Keys(licences)) {
		text = fmt.Appendf(text, "\n== %s ==\n\n%s\n", source, licences[source])
	}
	return text
}
