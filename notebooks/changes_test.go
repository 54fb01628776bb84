package notebooks_test

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"evalnb/internal/testenv"
)

// TestChanges makes the edits that a lesson invites, and runs it again. The file testdata/changes/03.txt
// holds those for lesson 03. Each case costs a run of the lesson, so it should make all the edits that go together:
//
//	== the name of the case
//	- text that occurs once in the lesson's code
//	+ what takes its place, with \n for a new line
//	shows: text that some output must hold
//	lacks: text that no output may hold
//	fails: text of the error at which the lesson stops
//
// Unless the lesson is meant to fail, no cell may, and the solutions' answers must still be correct.
func TestChanges(t *testing.T) {
	evalnb := testenv.Binary(t)
	files, _ := filepath.Glob("testdata/changes/*.txt")
	for _, file := range files {
		number := strings.TrimSuffix(filepath.Base(file), ".txt")
		for _, change := range readSections(t, file) {
			t.Run(number+"/"+change.heading, func(t *testing.T) {
				t.Parallel()
				tryChange(t, evalnb, t.TempDir(), number, change.body)
			})
		}
	}
}

func tryChange(t *testing.T, evalnb, mirror, number, change string) {
	t.Helper()
	cells := solvedLesson(t, number)
	var old, failure string
	var shows, lacks []string
	for line := range strings.Lines(change) {
		word, text, _ := strings.Cut(strings.TrimSuffix(line, "\n"), " ")
		text = strings.ReplaceAll(text, `\n`, "\n")
		switch word {
		case "-":
			old = text
		case "+":
			replaceOnce(t, cells, old, text)
		case "shows:":
			shows = append(shows, text)
		case "lacks:":
			lacks = append(lacks, text)
		case "fails:":
			failure = text
		default:
			t.Fatalf("can't read the line %q", line)
		}
	}

	all, stoppedAt := "", ""
	for _, c := range runCells(t, evalnb, mirror, cells) {
		all += c.text()
		if c.failed() && !c.isMeantToFail() {
			stoppedAt = c.text()
			break
		}
		if strings.HasPrefix(c.ID, "check-") && !strings.HasPrefix(c.text(), "Correct: ") {
			t.Errorf("%s gives %s", c.ID, c.text())
		}
	}
	if (stoppedAt == "") != (failure == "") || !strings.Contains(stoppedAt, failure) {
		t.Errorf("want the failure %q, got\n%s", failure, stoppedAt)
	}
	for _, text := range shows {
		if !strings.Contains(all, text) {
			t.Errorf("no output holds %q", text)
		}
	}
	for _, text := range lacks {
		if strings.Contains(all, text) {
			t.Errorf("an output holds %q", text)
		}
	}
	if t.Failed() || testing.Verbose() {
		t.Log(all)
	}
}

// solvedLesson gives a lesson's code cells, with the answers from its solutions if it has any.
func solvedLesson(t *testing.T, number string) []cell {
	t.Helper()
	names, _ := filepath.Glob(number + "-*.ipynb")
	if len(names) != 1 {
		t.Fatalf("the lessons numbered %s are %v", number, names)
	}
	cells := slices.DeleteFunc(readNotebook(t, names[0]).Cells, func(c cell) bool { return c.Type != "code" })
	for i, c := range cells {
		if strings.HasPrefix(c.ID, "answer-") {
			cells[i] = readNotebook(t, "solutions/"+names[0]).cell(t, c.ID)
		}
	}
	return cells
}

func replaceOnce(t *testing.T, cells []cell, old, replacement string) {
	t.Helper()
	count := 0
	for i, c := range cells {
		count += strings.Count(string(c.Source), old)
		cells[i].Source = lines(strings.ReplaceAll(string(c.Source), old, replacement))
	}
	if count != 1 {
		t.Fatalf("%q occurs %d times in the lesson's code", old, count)
	}
}
