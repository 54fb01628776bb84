package notebooks_test

import (
	"regexp"
	"slices"
	"strings"
	"testing"

	"evalnb/internal/testenv"
)

var answerHeading = regexp.MustCompile(`^(\d+\.\d+) (right|wrong: (.+))$`)

// TestAnswers types answers into each lesson, as a student would, and runs the lesson's own check on them.
// The file testdata/answers/05.txt holds those for lesson 05, each under one of these headings:
//
//	== 5.1 right
//	== 5.1 wrong: words that the verdict must hold
//
// One kernel runs the lesson and then all its answers, which can therefore use the lesson's names.
func TestAnswers(t *testing.T) {
	evalnb := testenv.Binary(t)
	for number, name := range lessonsWithExercises(t) {
		t.Run(number, func(t *testing.T) {
			t.Parallel()
			lesson := readNotebook(t, name)
			cells := slices.DeleteFunc(slices.Clone(lesson.Cells), isNeedlessForAnswers)
			first := len(cells)
			answers := readSections(t, "testdata/answers/"+number+".txt")
			right, wrong := map[string]int{}, map[string]int{}
			var beginnings, phrases []string
			for _, answer := range answers {
				heading := answerHeading.FindStringSubmatch(answer.heading)
				if heading == nil {
					t.Fatalf("can't read the heading %q", answer.heading)
				}
				exercise, beginning := heading[1], "Not yet: "
				if heading[2] == "right" {
					beginning = "Correct: "
					right[exercise]++
				} else {
					wrong[exercise]++
				}
				beginnings, phrases = append(beginnings, beginning), append(phrases, heading[3])
				cells = append(cells, cell{Source: lines(answer.body)}, lesson.cell(t, checkID(exercise)))
			}
			for _, exercise := range lesson.exercises() {
				if right[exercise] < 1 || wrong[exercise] < 2 {
					t.Errorf("exercise %s needs a right answer and two wrong ones", exercise)
				}
			}

			ran := runCells(t, evalnb, t.TempDir(), cells)[first:]
			for i, answer := range answers {
				typed, verdict := ran[2*i], ran[2*i+1].text()
				if typed.failed() || !strings.HasPrefix(verdict, beginnings[i]) || !strings.Contains(verdict, phrases[i]) {
					t.Errorf("== %s\n%s\ngave\n%s%s", answer.heading, answer.body, typed.text(), verdict)
				}
			}
		})
	}
}

var declaration = regexp.MustCompile(`(?m)^(func|type|var|const|import) |^[\w, ]+ :?= |^for |^%`)

// isNeedlessForAnswers reports whether a cell declares nothing that an answer could use.
func isNeedlessForAnswers(c cell) bool {
	return c.Type != "code" || !declaration.MatchString(string(c.Source)) || strings.HasPrefix(c.ID, "try-")
}

var checkCall = regexp.MustCompile(`^exercise\.Course\("([\d.]+)", \w+\)$`)

// Grading relies on this form: it finds cells by their ids, and runs the master's checks.
func TestAnExerciseIsAnAnswerAndThenItsCheck(t *testing.T) {
	for _, name := range lessonsWithExercises(t) {
		t.Run(name, func(t *testing.T) {
			lesson, solutions := readNotebook(t, name), readNotebook(t, "solutions/"+name)
			if len(lesson.exercises()) == 0 || !slices.Equal(lesson.exercises(), solutions.exercises()) {
				t.Fatalf("the lesson checks %v, and its solutions %v", lesson.exercises(), solutions.exercises())
			}
			for _, exercise := range lesson.exercises() {
				check := lesson.cell(t, checkID(exercise))
				if call := checkCall.FindStringSubmatch(string(check.Source)); call == nil || call[1] != exercise {
					t.Errorf("the check of %s is %s", exercise, check.Source)
				}
				if !strings.HasPrefix(check.text(), "Not yet: the answer is still the one") {
					t.Errorf("untouched, %s gives %s", exercise, check.text())
				}
				if verdict := solutions.cell(t, check.ID).text(); !strings.HasPrefix(verdict, "Correct: ") {
					t.Errorf("solved, %s gives %s", exercise, verdict)
				}
				for _, n := range []notebook{lesson, solutions} {
					i := slices.IndexFunc(n.Cells, func(c cell) bool { return c.ID == check.ID })
					if i == 0 || n.Cells[i-1].ID != answerID(exercise) {
						t.Errorf("%s doesn't follow %s", check.ID, answerID(exercise))
					}
				}
			}
			for _, a := range lesson.Cells {
				for _, b := range solutions.Cells {
					if a.ID == b.ID && a.Source != b.Source && !strings.HasPrefix(a.ID, "answer-") {
						t.Errorf("the id %s names another cell in the solutions", a.ID)
					}
				}
			}
		})
	}
}

func TestEveryLessonWithExercisesHasSolutions(t *testing.T) {
	solved := lessonsWithExercises(t)
	for _, name := range allNotebooks(t) {
		isLesson := !strings.HasPrefix(name, "solutions/")
		if isLesson && len(readNotebook(t, name).exercises()) > 0 && solved[name[:2]] != name {
			t.Errorf("%s has no solutions", name)
		}
	}
}
