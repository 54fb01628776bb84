package batch

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"evalnb/internal/testenv"
)

func TestACheckRunsWhereTheStudentHasIt(t *testing.T) {
	t.Parallel()
	c := newClassroom(t)
	const untouched = "share := -1.0\n" + shareCheck
	then := func(cells []object, more ...string) []object {
		for _, source := range more {
			cells = append(cells, code(source))
		}
		return cells
	}
	const needsHelper = "func third() float64 { return eighths(3) }\nshare := third()\n" + shareCheck +
		"\nfmt.Println(share)\nfunc eighths(n float64) float64 { return n / 8 }"
	for student, cells := range map[string][]object{
		"copied":    then(homework(untouched, rightDouble, doubleCheck), rightShare+"\nexercise.Check( share,0.375 )"),
		"split":     slices.Insert(homework("// mine", rightDouble, doubleCheck), 2, code(rightShare+"\n"+shareCheck)),
		"played on": homework(rightShare+"\n"+shareCheck+"\nshare *= 100", rightDouble, doubleCheck),
		"retried":   then(homework(rightShare+"\n"+shareCheck, rightDouble, doubleCheck), untouched),
		"helper":    homework(needsHelper, rightDouble, doubleCheck),
		"too late":  then(homework(untouched, rightDouble, doubleCheck), rightShare),
		"wrong":     then(homework(untouched, rightDouble, doubleCheck), "share := 0.5\n"+shareCheck),
	} {
		c.notebook("in/"+student+".ipynb", cells...)
	}
	c.notebook("in/renamed.ipynb", homework("mine := 0.375\nexercise.Check(mine, 0.375)", rightDouble, doubleCheck)...)
	marks := c.grade(Grader{})
	wantAll(t, marks["renamed"]["problem"], "the check 1.1, line 1, column 16: undefined: share")
	wantMarks(t, marks, map[string]string{
		"copied": "1 2 ok", "split": "1 2 ok", "played on": "1 2 ok", "retried": "1 2 ok", "helper": "1 2 ok",
		"too late": "0 2 misplaced", "wrong": "0 2 ok", "renamed": "0 2 error",
	}, "1.1", "1.2", "status")
	wantAll(t, c.read("marks-feedback/too late.html"), "an answer must come before its check")
}

func TestChecksBetweenStatementsSeeTheirOwnValues(t *testing.T) {
	t.Parallel()
	c := classroom{t, t.TempDir()}
	cells := func(first, second int, want string) []object {
		return []object{
			withID("a", code(fmt.Sprintf("x := %d.0\nexercise.Check(x, 1)\nx = %d\nexercise.Check(x, 2)", first, second))),
			withID("b", code(want+"\nexercise.Check(x, want)\nwant = 7", "locked")),
		}
	}
	c.notebook("master.ipynb", cells(1, 2, "want := 2.0")...)
	c.notebook("in/right.ipynb", cells(1, 2, "want := 2.0")...)
	c.notebook("in/own data.ipynb", append(cells(2, 1, "want := 1.0"), code("want := x\nexercise.Check(x, want)"))...)
	var log strings.Builder
	wantMarks(t, c.grade(Grader{Log: &log}), map[string]string{"right": "3", "own data": "0"}, "total")
	wantAll(t, log.String(), "The master itself earns 3 of 3")
}

func TestACheckThatEveryAnswerWouldPassIsRefused(t *testing.T) {
	t.Parallel()
	c := classroom{t, t.TempDir()}
	c.notebook("in/a.ipynb", code("x := 2.0"))
	for check, want := range map[string]string{
		"fmt.Println(exercise.Check(x, 1))":                    "can't be seen",
		"key := exercise.Key{Want: 1}\nv := key.Check(x)":      "can't be seen",
		"func test() { exercise.Check(x, 1) }\ntest()":         "can't be seen",
		"score := 0.0\nif x == 1 { score = 1 }\nscore":         "no partial credit",
		"exercise.Check(x, 1)\ndisplay.Show(exercise.Check())": "can't be seen",
	} {
		c.notebook("master.ipynb", code("x := 1.0"), code(check, "check"))
		wantAll(t, fmt.Sprint(c.try(Grader{})), want)
	}

	c.notebook("master.ipynb", code("x := 1.0"), code("x == 1", "check"), code("x == 2", "check"),
		code("if v := exercise.Check(x, 1); !v.Correct { panic(v.Message) }\nfmt.Println(x)", "check"))
	var log strings.Builder
	wantMarks(t, c.grade(Grader{Log: &log}), map[string]string{"a": "0 1 0"}, "check 1", "check 2", "check 3")
	wantAll(t, log.String(), "the master passes check 1, check 3, but not check 2")
}

func TestAChecksOwnNamesAreNotTheStudents(t *testing.T) {
	t.Parallel()
	c := classroom{t, t.TempDir()}
	const check = `exercise.Key{
		Want:   func(scores []float64) float64 { p := scores[0]; return p },
		Inputs: [][]any{{[]float64{1, 2}}},
	}.Check(first)`
	const answer = "func first(xs []float64) float64 { return xs[0] }"
	c.notebook("master.ipynb", code("p := 1"), code(answer), code(check))
	c.notebook("in/a.ipynb", code("scores := []float64{3}"), code(answer), code(check))
	var log strings.Builder
	wantMarks(t, c.grade(Grader{Log: &log}), map[string]string{"a": "1 ok"}, "total", "status")
	if strings.Contains(log.String(), "Warning") {
		t.Error(log.String())
	}
}

func TestWhatGetsNoMarksIsNamed(t *testing.T) {
	t.Parallel()
	c := classroom{t, t.TempDir()}
	byHand := func(id string, cell object) object {
		cell["metadata"] = object{"nbgrader": object{"grade_id": id, "grade": true, "solution": true, "points": 4}}
		return cell
	}
	cells := []object{code(rightShare + "\n" + shareCheck), byHand("essay", prose("Why?")), byHand("plot", code("n := 1"))}
	c.notebook("master.ipynb", cells...)
	c.notebook("in/alice/master.ipynb", cells...)
	c.file("in/alice/notes.txt", "")
	c.file("in/bob/week1.pdf", "")
	c.file("in/carol.ipynb.txt", "")
	var log strings.Builder
	c.grade(Grader{Log: &log})
	others := []string{filepath.Join(c.dir, "in", "bob"), filepath.Join(c.dir, "in", "carol.ipynb.txt")}
	wantAll(t, log.String(), "marked by hand: essay, plot.", "alice/master.ipynb: 1 of 1", fmt.Sprintf("%q", others))
}

// answered gives a lesson's cells with the solutions' answers to the exercises that are picked.
func answered(tb testing.TB, lesson string, picked func(exercise int) bool) (cells []object) {
	tb.Helper()
	read := func(folder string) []*notebookCell {
		n, err := readNotebook(filepath.Join(testenv.Root(tb), "notebooks", folder, lesson))
		if err != nil {
			tb.Fatal(err)
		}
		return n.cells
	}
	solutions, exercise := read("solutions"), 0
	inSolutions := indexBy(solutions, cellID)
	for _, c := range read(".") {
		if strings.HasPrefix(cellID(c), "answer-") {
			if picked(exercise) {
				c = solutions[inSolutions[cellID(c)]]
			}
			exercise++
		}
		cells = append(cells, c.object())
	}
	return cells
}

func TestALessonOrItsSolutionsServeAsMaster(t *testing.T) {
	t.Parallel()
	const lesson = "01-just-enough-go.ipynb"
	for _, folder := range []string{".", "solutions"} {
		c := classroom{t, filepath.Join(testenv.Root(t), "notebooks", folder)}
		master := c.read(lesson)
		c.dir = t.TempDir()
		c.file("master.ipynb", master)
		cells := answered(t, lesson, func(exercise int) bool { return exercise != 1 })
		c.notebook("in/as given.ipynb", cells...)
		cells = slices.DeleteFunc(cells, func(cell object) bool { return strings.HasPrefix(fmt.Sprint(cell["id"]), "check-") })
		for i, cell := range cells {
			cell["id"] = fmt.Sprint("cell-", i)
		}
		c.notebook("in/renumbered.ipynb", cells...)
		wantMarks(t, c.grade(Grader{}), map[string]string{"as given": "1 0 1 ok", "renumbered": "1 0 1 ok"},
			"1.1", "1.2", "1.3", "status")
	}
}
