package batch

import (
	"encoding/csv"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"evalnb/internal/testenv"
)

const nbgraderSettings = `c = get_config()
c.CourseDirectory.course_id = "evaluation"
c.ClearSolutions.code_stub = {"go": "// your answer"}
`

// BenchmarkGradeBesideNbgrader marks 40 submissions, or 3 with -short, of a lesson that computes little and of one
// that computes much. nbgrader runs the same notebooks in this kernel, one at a time, so ours is timed that way too.
func BenchmarkGradeBesideNbgrader(b *testing.B) {
	b.Run("light", func(b *testing.B) { gradeBesideNbgrader(b, "02-precision-and-recall.ipynb") })
	b.Run("heavy", func(b *testing.B) { gradeBesideNbgrader(b, "05-significance.ipynb") })
}

func gradeBesideNbgrader(b *testing.B, lesson string) {
	nbgrader, evalnb := testenv.Peer(b, "EVALNB_NBGRADER", "nbgrader"), testenv.Binary(b)
	students := 40
	if testing.Short() {
		students = 3
	}
	for b.Loop() {
		c := classroom{b, b.TempDir()}
		want := c.handIn(lesson, students)
		c.file("nbgrader_config.py", nbgraderSettings)
		c.timed(evalnb, "install", "--prefix", c.dir)
		c.timed(nbgrader, "generate_assignment", "week")

		theirs := c.timed(nbgrader, "autograde", "week")
		c.timed(nbgrader, "export", "--to", "grades.csv")
		c.wantTotals("grades.csv", "student_id", "score", want)
		b.ReportMetric(theirs, "nbgrader-s")

		for suffix, jobs := range map[string]string{"": "0", "-one-job": "1"} {
			ours := c.timed(evalnb, "grade", "source/week/lesson.ipynb", "submitted", "--jobs", jobs, "-o", "marks.csv")
			c.wantTotals("marks.csv", "student", "total", want)
			b.ReportMetric(ours, "s"+suffix)
			b.ReportMetric(theirs/ours, "x-faster"+suffix)
		}
	}
}

// handIn lays out a lesson of three exercises as nbgrader does, and gives each student's number of right answers.
func (c classroom) handIn(lesson string, students int) map[string]float64 {
	c.forNbgrader("source/week/lesson.ipynb", answered(c, lesson, func(int) bool { return true }))
	right := map[string]float64{}
	for i := range students {
		student := fmt.Sprintf("s%02d", i)
		right[student] = 0
		cells := answered(c, lesson, func(exercise int) bool {
			isSolved := (7+3*i)>>exercise&1 == 1 // each eight students have all the combinations
			if isSolved {
				right[student]++
			}
			return isSolved
		})
		c.forNbgrader("submitted/"+student+"/week/lesson.ipynb", cells)
	}
	return right
}

// forNbgrader writes a lesson whose checks are autograder tests. nbgrader sees only errors, so they panic.
func (c classroom) forNbgrader(name string, cells []object) {
	for _, cell := range cells {
		id := fmt.Sprint(cell["id"])
		isAnswer, isCheck := strings.HasPrefix(id, "answer-"), strings.HasPrefix(id, "check-")
		settings := object{"schema_version": 3, "grade_id": id, "solution": isAnswer, "grade": isCheck, "locked": isCheck}
		if isCheck {
			check := strings.Join(cell["source"].([]string), "")
			cell["source"], settings["points"] = "if v := "+check+"; !v.Correct { panic(v.Message) }", 1
		}
		if isAnswer || isCheck {
			cell["metadata"] = object{"nbgrader": settings}
		}
	}
	metadata := object{"kernelspec": object{"name": "evalnb", "display_name": "Go (evalnb)", "language": "go"}}
	content, err := json.Marshal(object{"nbformat": 4, "nbformat_minor": 5, "metadata": metadata, "cells": cells})
	if err != nil {
		c.Fatal(err)
	}
	c.file(name, string(content))
}

// timed runs a program in the classroom, and gives the seconds that it took.
func (c classroom) timed(program string, arguments ...string) float64 {
	c.Helper()
	command := exec.CommandContext(c.Context(), program, arguments...)
	command.Dir = c.dir
	// nbgrader calls other programs of its own environment by name.
	path := filepath.Dir(program) + string(os.PathListSeparator) + os.Getenv("PATH")
	command.Env = append(os.Environ(), "PATH="+path, "JUPYTER_PATH="+filepath.Join(c.dir, "share", "jupyter"))
	start := time.Now()
	if out, err := command.CombinedOutput(); err != nil {
		c.Fatalf("%v: %v\n%s", command, err, out)
	}
	return time.Since(start).Seconds()
}

func (c classroom) wantTotals(file, studentHeading, totalHeading string, want map[string]float64) {
	c.Helper()
	rows, err := csv.NewReader(strings.NewReader(c.read(file))).ReadAll()
	if err != nil || len(rows) != 1+len(want) {
		c.Fatalf("%s has %d rows for %d students: %v", file, len(rows), len(want), err)
	}
	for _, row := range rows[1:] {
		student, total := row[slices.Index(rows[0], studentHeading)], row[slices.Index(rows[0], totalHeading)]
		if got, err := strconv.ParseFloat(total, 64); err != nil || got != want[student] {
			c.Errorf("%s gives %s %s points, want %v", file, student, total, want[student])
		}
	}
}
