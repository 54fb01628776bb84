package batch

import (
	"errors"
	"fmt"
	"go/token"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"evalnb/internal/userpath"
	"evalnb/kernel/internal/cell/source"
)

// A supportingFile is copied into each submission's folder.
type supportingFile struct{ from, to string }

var includeMagic = regexp.MustCompile(`(?m)^\s*%include\s+"?([^"\n]*[^"\s])`)

// supportingFiles lists the files that the user gave, and those beside the master that its code names in a string.
// The master and the submissions are never among them.
func (a *assignment) supportingFiles(given []string, class []*submission) (files []supportingFile, err error) {
	dir := filepath.Dir(a.path)
	var roots []supportingFile
	for _, pattern := range a.namedPaths() {
		matches, _ := fs.Glob(os.DirFS(dir), pattern)
		for _, match := range matches {
			roots = append(roots, supportingFile{filepath.Join(dir, match), match})
		}
	}
	for _, path := range given {
		path, _ = filepath.Abs(userpath.Expand(path))
		roots = append(roots, supportingFile{path, placeBeside(dir, path)})
	}
	master, _ := os.Stat(a.path)
	isSecret := func(info fs.FileInfo) bool {
		return os.SameFile(info, master) || slices.ContainsFunc(class, func(s *submission) bool { return os.SameFile(info, s.info) })
	}
	for _, root := range roots {
		found, err := root.filesWithin(isSecret)
		if err != nil {
			return nil, fmt.Errorf("cannot copy the master's data: %w", err)
		}
		files = append(files, found...)
	}
	return files, nil
}

// placeBeside keeps a path's place if it is in the master's folder, and else only its name.
func placeBeside(dir, path string) string {
	dir, _ = filepath.Abs(dir)
	if relative, err := filepath.Rel(dir, path); err == nil && filepath.IsLocal(relative) {
		return relative
	}
	return filepath.Base(path)
}

// namedPaths lists the master's strings and included files that could be paths or patterns below its folder.
func (a *assignment) namedPaths() (paths []string) {
	add := func(text string) {
		// A string such as "." or "*" is more likely text, and would take the whole folder.
		hasName := strings.ContainsFunc(text, func(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) })
		if path := filepath.ToSlash(filepath.Clean(text)); hasName && filepath.IsLocal(text) && !slices.Contains(paths, path) {
			paths = append(paths, path)
		}
	}
	for _, c := range a.notebook.cells {
		if !c.runs() {
			continue
		}
		for _, found := range includeMagic.FindAllStringSubmatch(c.source, -1) {
			add(found[1])
		}
		tokens, _ := source.Scan(c.source)
		for _, t := range tokens {
			if text, err := strconv.Unquote(t.Text); t.Kind == token.STRING && err == nil {
				add(text)
			}
		}
	}
	return paths
}

// filesWithin gives the ordinary files that a file or folder consists of.
func (f supportingFile) filesWithin(skip func(fs.FileInfo) bool) (files []supportingFile, err error) {
	root, err := filepath.EvalSymlinks(f.from)
	if err != nil {
		return nil, err
	}
	err = filepath.WalkDir(root, func(path string, _ fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		if info, err := os.Stat(path); err == nil && info.Mode().IsRegular() && !skip(info) {
			within, _ := filepath.Rel(root, path)
			files = append(files, supportingFile{path, filepath.Join(f.to, within)})
		}
		return nil
	})
	return files, err
}

func copyFiles(files []supportingFile, dir string) error {
	for _, f := range files {
		if err := copyFile(f.from, filepath.Join(dir, f.to)); err != nil {
			return fmt.Errorf("cannot copy the master's data: %w", err)
		}
	}
	return nil
}

func copyFile(from, to string) error {
	original, err := os.Open(from)
	if err != nil {
		return err
	}
	defer original.Close()
	if err := os.MkdirAll(filepath.Dir(to), 0o700); err != nil {
		return err
	}
	copied, err := os.Create(to)
	if err != nil {
		return err
	}
	_, err = io.Copy(copied, original)
	return errors.Join(err, copied.Close())
}
