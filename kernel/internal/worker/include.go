package worker

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"evalnb/internal/userpath"
	"evalnb/kernel/internal/cell"
	"evalnb/kernel/internal/output"
)

// A runner runs code as a cell. The origin names code that comes from a file.
type runner func(code, origin string) *cell.Error

// An includedFile is one that is being included.
type includedFile struct {
	name string // for messages: as it was typed, below the folder of the file that includes it
	info os.FileInfo
}

// An includedCell is a Go file, or one cell of a notebook.
type includedCell struct{ origin, code string }

// include runs a Go file or the cells of a notebook, in the file's own folder.
// The files that have led to it are given outermost first.
func (c *child) include(typed string, within []includedFile, run runner) *cell.Error {
	path := userpath.Expand(typed)
	file := includedFile{name: typed}
	if len(within) == 0 {
		path = c.find(path)
	} else if !filepath.IsAbs(path) {
		file.name = filepath.Join(filepath.Dir(within[len(within)-1].name), typed)
	}
	cells, err := file.read(path, within)
	if err != nil {
		return cell.NewError("IncludeError", fmt.Sprintf("cannot include %s: %v", file.name, err))
	}
	leave, err := enter(filepath.Dir(path))
	if err != nil {
		return cell.NewError("IncludeError", fmt.Sprintf("cannot include %s: %v", file.name, err))
	}
	defer leave()
	if isNotebook(path) {
		defer c.hideOutput()()
	}
	within = append(slices.Clone(within), file)
	for _, included := range cells {
		if failed := c.runIncluded(included, within, run); failed != nil {
			return failed
		}
	}
	return nil
}

// find looks in the working folder, and then beside the notebook.
func (c *child) find(path string) string {
	if _, err := os.Stat(path); err == nil || filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(c.home, path)
}

func enter(folder string) (leave func(), err error) {
	before, err := os.Getwd()
	if err != nil {
		return nil, err
	}
	return func() { _ = os.Chdir(before) }, os.Chdir(folder) // a folder that has gone can't be returned to
}

// runIncluded obeys only the magics that affect what a file declares. Above all, %reset must not reach the includer.
func (c *child) runIncluded(included includedCell, within []includedFile, run runner) *cell.Error {
	calls, rest := cutMagics(included.code)
	if err := checkMagics(calls, rest); err != nil {
		return cell.NewError("MagicError", included.origin+": "+err.Error())
	}
	for _, call := range calls {
		switch call.name {
		case "include":
			if failed := c.include(unquote(call.argument), within, run); failed != nil {
				failed.Traceback = append(failed.Traceback, "included from "+included.origin)
				return failed
			}
		case "cd":
			if err := c.changeFolder(call.argument); err != nil {
				return cell.NewError("MagicError", included.origin+": "+err.Error())
			}
		}
	}
	return run(rest, included.origin)
}

// hideOutput drops standard output and displays until restore is called.
func (c *child) hideOutput() (restore func()) {
	set := func(hidden bool) {
		c.hidden.Store(hidden)
		c.send(event{HidePrints: &hidden})
	}
	before := c.hidden.Load()
	set(true)
	return func() { set(before) }
}

func isNotebook(path string) bool { return strings.EqualFold(filepath.Ext(path), ".ipynb") }

func (f *includedFile) read(path string, within []includedFile) (cells []includedCell, err error) {
	if !isNotebook(path) && !strings.EqualFold(filepath.Ext(path), ".go") {
		return nil, errors.New("its name must end in .go or .ipynb")
	}
	f.info, err = os.Stat(path)
	switch {
	case errors.Is(err, os.ErrNotExist):
		folder, _ := filepath.Abs(filepath.Dir(path))
		return nil, fmt.Errorf("there is no such file in %s", folder)
	case err != nil:
		return nil, cmp.Or(errors.Unwrap(err), err)
	case !f.info.Mode().IsRegular():
		return nil, errors.New("it is not a file")
	case f.info.Size() > output.MessageLimit.Value():
		return nil, fmt.Errorf("it is larger than %s", output.MessageLimit)
	}
	if err := f.checkCycle(within); err != nil {
		return nil, err
	}
	text, err := readText(path)
	if err != nil {
		return nil, cmp.Or(errors.Unwrap(err), err)
	}
	if isNotebook(path) {
		return notebookCells(f.name, text)
	}
	return []includedCell{{f.name, string(text)}}, nil
}

func (f *includedFile) checkCycle(within []includedFile) error {
	start := slices.IndexFunc(within, func(outer includedFile) bool { return os.SameFile(outer.info, f.info) })
	if start < 0 {
		return nil
	}
	var names []string
	for _, outer := range within[start:] {
		names = append(names, outer.name)
	}
	return fmt.Errorf("the files form a cycle: %s includes %s", strings.Join(names, " includes "), f.name)
}

func readText(path string) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer closeAll(file)
	return io.ReadAll(transform.NewReader(file, unicode.BOMOverride(transform.Nop)))
}

// notebookCells numbers the cells that hold code from 1.
func notebookCells(name string, text []byte) ([]includedCell, error) {
	var notebook struct {
		Metadata struct{ Kernelspec struct{ Language string } }
		Cells    []struct {
			Type     string `json:"cell_type"`
			Source   cellSource
			Metadata struct{ Tags []string }
		}
	}
	if err := json.Unmarshal(text, &notebook); err != nil {
		return nil, fmt.Errorf("it is not a notebook: %w", err)
	}
	if notebook.Cells == nil {
		return nil, errors.New(`it is not a notebook of format 4: it has no "cells"`)
	}
	if language := notebook.Metadata.Kernelspec.Language; language != "" && !strings.EqualFold(language, "go") {
		return nil, fmt.Errorf("it is a notebook in %s, not in Go", language)
	}
	var cells []includedCell
	number := 0
	for _, c := range notebook.Cells {
		code := string(c.Source)
		if c.Type != "code" || strings.TrimSpace(code) == "" {
			continue
		}
		number++
		_, asksForHelp := HelpQuery(code)
		skipped := slices.Contains(c.Metadata.Tags, "skip-execution") || slices.Contains(c.Metadata.Tags, "skip-include")
		if !asksForHelp && !skipped && !slices.Contains(c.Metadata.Tags, "raises-exception") {
			cells = append(cells, includedCell{fmt.Sprintf("%s, cell %d", name, number), code})
		}
	}
	return cells, nil
}

// A cellSource is stored as one string or as a list of lines.
type cellSource string

func (s *cellSource) UnmarshalJSON(data []byte) error {
	var lines []string
	if json.Unmarshal(data, &lines) != nil {
		return json.Unmarshal(data, (*string)(s))
	}
	*s = cellSource(strings.Join(lines, ""))
	return nil
}

// completeIncluded offers the folders, Go files and notebooks for a cursor that follows "%include ".
func completeIncluded(code string, cursor int) (cell.Completion, bool) {
	line := code[strings.LastIndexByte(code[:cursor], '\n')+1 : cursor]
	argument, ok := strings.CutPrefix(strings.TrimLeft(line, " \t"), "%include ")
	if !ok {
		return cell.Completion{}, false
	}
	prefix := strings.TrimLeft(argument, " \"'`")
	matches := slices.DeleteFunc(cell.Files(prefix), func(m cell.Match) bool {
		return !isNotebook(m.Text) && !strings.HasSuffix(m.Text, ".go") && !strings.HasSuffix(m.Text, "/")
	})
	return cell.Completion{Start: cursor - len(prefix), End: cursor, Matches: matches}, true
}
