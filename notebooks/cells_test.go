package notebooks_test

// This file reads notebooks and files of cases, and runs cells, for the tests beside it.

import (
	"encoding/json"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"evalnb/internal/testenv"
)

type notebook struct{ Cells []cell }

type cell struct {
	ID       string
	Type     string `json:"cell_type"`
	Metadata struct{ Tags []string }
	Source   lines
	Outputs  []output
}

type output struct {
	Type      string `json:"output_type"`
	Text      lines
	Data      map[string]lines
	Traceback []string
}

// lines is nbformat's text: a string, or a list of them.
type lines string

func (l *lines) UnmarshalJSON(text []byte) error {
	var parts []string
	if json.Unmarshal(text, &parts) == nil {
		*l = lines(strings.Join(parts, ""))
		return nil
	}
	return json.Unmarshal(text, (*string)(l))
}

func readNotebook(t *testing.T, path string) notebook {
	t.Helper()
	content, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	var n notebook
	if err := json.Unmarshal(content, &n); err != nil {
		t.Fatal(err)
	}
	return n
}

// shown lists each output's kind, forms and text. Images differ in their last bits between processors.
func (n notebook) shown() (outputs []string) {
	for _, cell := range n.Cells {
		for _, o := range cell.Outputs {
			forms := strings.Join(slices.Sorted(maps.Keys(o.Data)), " ")
			outputs = append(outputs, o.Type+" "+forms+"\n"+string(o.Text+o.Data["text/plain"]+o.Data["text/markdown"]))
		}
	}
	return outputs
}

func (n notebook) cell(t *testing.T, id string) cell {
	t.Helper()
	i := slices.IndexFunc(n.Cells, func(c cell) bool { return c.ID == id })
	if i < 0 {
		t.Fatalf("no cell has the id %s", id)
	}
	return n.Cells[i]
}

// exercises gives the numbers of a notebook's exercises, such as "5.3", from the ids of its checks.
func (n notebook) exercises() (numbers []string) {
	for _, c := range n.Cells {
		if number, ok := strings.CutPrefix(c.ID, "check-"); ok {
			numbers = append(numbers, strings.ReplaceAll(number, "-", "."))
		}
	}
	return numbers
}

func answerID(exercise string) string { return "answer-" + strings.ReplaceAll(exercise, ".", "-") }
func checkID(exercise string) string  { return "check-" + strings.ReplaceAll(exercise, ".", "-") }

// text gives all that a cell showed, with its errors.
func (c cell) text() (text string) {
	for _, o := range c.Outputs {
		text += string(o.Text+o.Data["text/plain"]) + strings.Join(o.Traceback, "\n") + "\n"
	}
	return text
}

func (c cell) failed() bool {
	return slices.ContainsFunc(c.Outputs, func(o output) bool { return o.Type == "error" })
}

func (c cell) isMeantToFail() bool { return slices.Contains(c.Metadata.Tags, "raises-exception") }

// lessonsWithExercises gives the file of each lesson that has solutions, by the two digits that begin its name.
func lessonsWithExercises(t *testing.T) map[string]string {
	t.Helper()
	solutions, _ := filepath.Glob("solutions/*.ipynb")
	if len(solutions) == 0 {
		t.Fatal("no lesson has solutions")
	}
	lessons := map[string]string{}
	for _, path := range solutions {
		lessons[filepath.Base(path)[:2]] = filepath.Base(path)
	}
	return lessons
}

// runCells runs code cells in one kernel, also past those that fail, and gives them with their outputs.
// Data sets come from the folder mirror.
func runCells(t *testing.T, evalnb, mirror string, cells []cell) []cell {
	t.Helper()
	var stored []map[string]any
	for _, c := range cells {
		stored = append(stored, map[string]any{
			"cell_type": "code", "source": string(c.Source), "outputs": []any{}, "execution_count": nil,
			"metadata": map[string]any{"tags": []string{"raises-exception"}},
		})
	}
	content, err := json.Marshal(map[string]any{
		"cells": stored, "metadata": map[string]any{}, "nbformat": 4, "nbformat_minor": 4,
	})
	if err != nil {
		t.Fatal(err)
	}
	path := testenv.WriteFile(t, "cells.ipynb", string(content))
	runInPlace(t, evalnb, mirror, path)
	ran := slices.Clone(cells)
	for i, c := range readNotebook(t, path).Cells {
		ran[i].Outputs = c.Outputs
	}
	return ran
}

func runInPlace(t *testing.T, evalnb, mirror, path string) {
	t.Helper()
	command := exec.Command(evalnb, "run", path, "-o", path, "--png-only")
	command.Env = append(os.Environ(), "EVALNB_DATA="+mirror)
	if out, err := command.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
}

// A section is a line that begins with "== ", and the text under it.
type section struct{ heading, body string }

// readSections reads a file of cases. What precedes the first heading is a comment.
func readSections(t *testing.T, path string) (sections []section) {
	t.Helper()
	content, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	for _, part := range strings.Split("\n"+string(content), "\n== ")[1:] {
		heading, body, _ := strings.Cut(part, "\n")
		sections = append(sections, section{heading, strings.TrimSpace(body)})
	}
	return sections
}
