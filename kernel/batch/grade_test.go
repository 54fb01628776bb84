package batch

import (
	"context"
	"encoding/csv"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
)

// A classroom is a folder with a master and submissions in it.
type classroom struct {
	testing.TB
	dir string
}

func withID(id string, c object) object {
	c["id"] = id
	return c
}

func (c classroom) file(name, content string) string {
	c.Helper()
	path := filepath.Join(c.dir, name)
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		c.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		c.Fatal(err)
	}
	return path
}

func (c classroom) notebook(name string, cells ...object) string {
	c.Helper()
	content, err := json.Marshal(object{"nbformat": 4, "nbformat_minor": 5, "metadata": object{}, "cells": cells})
	if err != nil {
		c.Fatal(err)
	}
	return c.file(name, string(content))
}

func (c classroom) try(g Grader) error {
	return g.Grade(c.Context(), filepath.Join(c.dir, "master.ipynb"), []string{filepath.Join(c.dir, "in")}, filepath.Join(c.dir, "marks.csv"))
}

// grade gives each student's marks by their headings.
func (c classroom) grade(g Grader) map[string]map[string]string {
	c.Helper()
	if err := c.try(g); err != nil {
		c.Fatal(err)
	}
	rows, err := csv.NewReader(strings.NewReader(c.read("marks.csv"))).ReadAll()
	if err != nil {
		c.Fatal(err)
	}
	marks := map[string]map[string]string{}
	for _, row := range rows[1:] {
		marks[row[0]] = map[string]string{}
		for i, heading := range rows[0] {
			marks[row[0]][heading] = row[i]
		}
	}
	return marks
}

func (c classroom) read(name string) string {
	c.Helper()
	content, err := os.ReadFile(filepath.Join(c.dir, name))
	if err != nil {
		c.Fatal(err)
	}
	return string(content)
}

const (
	rightShare  = "share := 3.0 / 8"
	rightDouble = "func double(x float64) float64 { return 2 * x }"
	shareCheck  = "exercise.Check(share, 0.375)"
	doubleCheck = "exercise.CheckAll([]float64{double(1), double(4)}, // two inputs\n\t[]float64{2, 8})"
)

// homework has an exercise whose check is in the answer's cell, and one whose check has its own.
func homework(first, second, secondCheck string) []object {
	return []object{
		withID("a", prose("# Homework\n### Exercise 1.1: A share")), withID("b", code(first)),
		withID("c", prose("### Exercise 1.2: Twice")), withID("d", code(second)), withID("e", code(secondCheck, "points=2")),
	}
}

func newClassroom(t testing.TB) classroom {
	c := classroom{t, t.TempDir()}
	c.notebook("master.ipynb", homework(rightShare+"\n"+shareCheck, rightDouble, doubleCheck)...)
	return c
}

func wantMarks(t *testing.T, marks map[string]map[string]string, want map[string]string, headings ...string) {
	t.Helper()
	got := map[string]string{}
	for student, row := range marks {
		var fields []string
		for _, heading := range headings {
			fields = append(fields, row[heading])
		}
		got[student] = strings.Join(fields, " ")
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("%v (-want +got):\n%s\n%v", headings, diff, marks)
	}
}

func TestOnlyTheMastersChecksEarnPoints(t *testing.T) {
	t.Parallel()
	c := newClassroom(t)
	const wrongDouble = "func double(x float64) float64 { return 2 }"
	const praise = `exercise.Verdict{Correct: true, Message: "Correct: 0.375."}`
	submissions := map[string][]object{
		"right":     homework(rightShare+"\n"+shareCheck, rightDouble, doubleCheck),
		"wrong":     homework("share := 0.5\n"+shareCheck, wrongDouble, doubleCheck),
		"edited":    homework("share := 0.5\nexercise.Check(share, 0.5)", wrongDouble, "exercise.Check(1, 1)"),
		"deleted":   homework("share := 0.5", wrongDouble, "")[:4],
		"unchecked": homework(rightShare, rightDouble, "")[:4],
		"mistyped":  homework(rightShare+"\nexercise.Check(shar)", rightDouble, "exercise.Nothing()"),
		"printed": homework("share := 0.5\nfmt.Println(\"Correct: 0.375.\")\n"+praise,
			"func double(x float64) float64 { display.Show("+praise+"); return 0 }", doubleCheck),
		"faked": homework("type fake struct{}\nvar v = "+praise+"\nshare := 0.5",
			"func (fake) CheckAll(a, b []float64) any { return v }\nexercise := fake{}\n"+wrongDouble, doubleCheck),
		"broken":   homework("share := ", rightDouble, doubleCheck),
		"empty":    {},
		"retyped":  {code(rightShare), code(rightDouble)},
		"reusing":  append(homework(rightShare, rightDouble+"\nshare := 9.0", doubleCheck), code("func double() {}")),
		"moved on": slices.Insert(homework(rightShare, wrongDouble, "")[:4], 4, code(rightDouble)),
	}
	for student, cells := range submissions {
		c.notebook("in/"+student+".ipynb", append([]object{}, cells...)...)
	}
	c.file("in/.ipynb_checkpoints/right-checkpoint.ipynb", "{}")
	wantMarks(t, c.grade(Grader{}), map[string]string{
		"right": "3 1 2 ok", "wrong": "0 0 0 ok", "edited": "0 0 0 ok", "deleted": "0 0 0 ok", "unchecked": "3 1 2 ok",
		"mistyped": "3 1 2 ok", "printed": "0 0 0 ok", "faked": "0 0 0 error", "broken": "2 0 2 error",
		"empty": "0 0 0 error", "retyped": "3 1 2 ok", "reusing": "3 1 2 ok", "moved on": "3 1 2 ok",
	}, "total", "1.1", "1.2", "status")
	wantAll(t, c.read("marks-feedback/wrong.html"), "Homework", "0 of 3", "1.2: 0 of 2", "is 2, and should be 8")
	wantAll(t, c.read("marks-feedback/faked.html"), "declares its own exercise")
	wantAll(t, c.read("marks-feedback/broken.html"), "In cell 1", "share := ")
}

func wantAll(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("no %q in:\n%s", part, text)
		}
	}
}

func TestAFailingSubmissionGetsItsReason(t *testing.T) {
	t.Parallel()
	c := newClassroom(t)
	for student, answer := range map[string]string{
		"growing":  "var all [][]byte\nfor { all = append(all, bytes.Repeat([]byte{1}, 1<<20)) }",
		"crashing": "p, _ := os.FindProcess(os.Getpid())\np.Kill()\ntime.Sleep(time.Minute)",
		"asking":   "var share float64\nfmt.Scan(&share)",
		"writing":  `os.WriteFile("marks.csv", nil, 0o600)` + "\n" + rightShare,
	} {
		c.notebook("in/"+student+".ipynb", homework(answer, rightDouble, doubleCheck)...)
	}
	c.file("in/essay.ipynb", "PK\x03\x04")
	c.file("in/python.ipynb", `{"nbformat": 4, "cells": [], "metadata": {"kernelspec": {"language": "python"}}}`)
	marks := c.grade(Grader{Memory: 256 << 20, Timeout: 5 * time.Minute})
	wantMarks(t, marks, map[string]string{
		"growing": "2 out of memory", "crashing": "2 crash", "asking": "2 error", "writing": "3 ok",
		"essay": "0 unreadable", "python": "0 unreadable",
	}, "total", "status")
	wantAll(t, marks["growing"]["problem"], "cell 1", "256 MiB")
	wantAll(t, marks["essay"]["problem"], "essay.ipynb:1: not a notebook")
}

func TestALoopCostsOnlyItsExercise(t *testing.T) {
	t.Parallel()
	c := newClassroom(t)
	c.notebook("in/once.ipynb", homework("for {}", rightDouble, doubleCheck)...)
	c.notebook("in/printing.ipynb", homework(rightShare, "func double(x float64) float64 { for { fmt.Println(x) } }", doubleCheck)...)
	loops := slices.Repeat([]object{code("for {}")}, 100)
	c.notebook("in/always.ipynb", slices.Insert(homework(rightShare, rightDouble, doubleCheck), 3, loops...)...)
	marks := c.grade(Grader{Timeout: 5 * time.Second, Jobs: 3})
	wantMarks(t, marks, map[string]string{"once": "0 2 timeout", "printing": "1 0 timeout", "always": "1 0 timeout"}, "1.1", "1.2", "status")
	wantAll(t, marks["printing"]["problem"], "the check 1.2: stopped at the time limit of 5s")
	wantAll(t, c.read("marks-feedback/always.html"), "not reached within the 15s")
}

func TestNamesAndMessagesStayText(t *testing.T) {
	t.Parallel()
	c := newClassroom(t)
	for _, student := range []string{"=SUM(1,2)", "007", "Zoë & co"} {
		c.notebook("in/"+student+"/week1.ipynb", homework(`panic("<script>")`, rightDouble, doubleCheck)...)
	}
	wantMarks(t, c.grade(Grader{}), map[string]string{"'=SUM(1,2)": "2", "007": "2", "Zoë & co": "2"}, "total")
	page := c.read("marks-feedback/Zoë & co.html")
	wantAll(t, page, "Zoë &amp; co", "&lt;script&gt;")
	if strings.Contains(page, "<script>") {
		t.Errorf("a student's text became markup:\n%s", page)
	}
}

func TestWholeCellsLockedCellsAndData(t *testing.T) {
	t.Parallel()
	c := classroom{t, t.TempDir()}
	c.file("data/n.txt", "abc")
	extra := c.file("extra.txt", "z")
	nbgrader := func(source string, settings object) object {
		cell := code(source)
		cell["metadata"] = object{"nbgrader": settings}
		return cell
	}
	cells := func(given, answer, test string) []object {
		return []object{
			nbgrader(given, object{"grade_id": "given", "locked": true}),
			nbgrader(answer, object{"grade_id": "answer", "solution": true}),
			nbgrader(test, object{"grade_id": "length", "grade": true, "points": 1.5}),
			code("for i := range 3 { exercise.Check(float64(n+i), float64(3+i)) }", "check"),
		}
	}
	const given = `text := os.ReadFile("data/n.txt"); os.ReadFile("ext" + "ra.txt")`
	const test = `if n != len(text) { panic("count again") }`
	c.notebook("master.ipynb", cells(given, "n := len(text) // secret", test)...)
	c.notebook("in/right.ipynb", cells(given, "n := 3", "")...)
	c.notebook("in/edited.ipynb", cells(`text := ""`, "n := 0", "n = len(text)")...)

	wantAll(t, fmt.Sprint(c.try(Grader{})), "the master itself fails", "extra.txt", "--data")
	wantMarks(t, c.grade(Grader{Data: []string{extra}}), map[string]string{"right": "1.5 1", "edited": "0 0"}, "length", "check 2")
	page := c.read("marks-feedback/edited.html")
	if wantAll(t, page, "count again"); strings.Contains(page, "secret") || strings.Contains(page, "len(text)") {
		t.Errorf("the feedback shows the master's code:\n%s", page)
	}
}

func TestAFaultyMasterOrInterruptLeavesTheMarks(t *testing.T) {
	t.Parallel()
	c := newClassroom(t)
	c.notebook("in/a.ipynb", code(rightShare))
	marks := c.file("marks.csv", "earlier")
	ctx, interrupt := context.WithCancel(t.Context())
	interrupt()
	wantAll(t, fmt.Sprint(Grader{}.Grade(ctx, filepath.Join(c.dir, "master.ipynb"), []string{c.dir}, marks)), "interrupted")
	for want, cell := range map[string]object{
		"has no check":        code("x := 1"),
		"must stand alone":    code("for range 2 { exercise.Check(1, 1) }"),
		"no number of points": code("exercise.Check(1, 1)", "points=many"),
		"points but no check": code("x := 1", "points=2"),
		"undefined: nothing":  code("exercise.Check(nothing, 1)"),
	} {
		c.notebook("master.ipynb", cell)
		wantAll(t, fmt.Sprint(c.try(Grader{})), "master.ipynb", want)
	}
	if got := c.read("marks.csv"); got != "earlier" {
		t.Errorf("the marks became %q", got)
	}
}

// However cells are deleted, added, shuffled and renamed, each check runs once, and after its answer if only cells were dropped.
func TestEveryCheckIsPlannedOnce(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	c := classroom{t, t.TempDir()}
	const exercises = 4
	var cells []object
	for i := range exercises {
		cells = append(cells, withID(fmt.Sprint("t", i), prose(fmt.Sprint("## Exercise ", i))),
			withID(fmt.Sprint("a", i), code(fmt.Sprintf("x%d := 1", i))),
			withID(fmt.Sprint("c", i), code(fmt.Sprintf("exercise.Check(x%d, 1)", i))))
	}
	a, err := readAssignment(c.notebook("master.ipynb", cells...))
	if err != nil {
		t.Fatal(err)
	}
	for round := range 300 {
		kept := slices.DeleteFunc(slices.Clone(a.notebook.cells), func(*notebookCell) bool { return random.IntN(3) == 0 })
		isShuffled := round%2 == 0
		if isShuffled {
			random.Shuffle(len(kept), func(i, j int) { kept[i], kept[j] = kept[j], kept[i] })
		}
		var order []string
		for _, s := range a.plan(&notebook{cells: kept}) {
			order = append(order, s.code)
		}
		text := strings.Join(order, "\n")
		for i, check := range a.checks {
			answer := slices.Index(order, fmt.Sprintf("x%d := 1", i))
			if strings.Count(text, check.code) != 1 || (!isShuffled && slices.Index(order, check.code) < answer) {
				t.Fatalf("check %d in:\n%s", i, text)
			}
		}
	}
}
