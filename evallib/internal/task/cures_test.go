package task_test

import (
	"fmt"
	"strings"
	"testing"

	"evalnb/evallib"
	"evalnb/evallib/generation"
	"evalnb/evallib/internal/tasktest"
	"evalnb/evallib/qa"
)

func TestTheGoldsAnswersInASystemsFileAreNamed(t *testing.T) {
	const gold = `{"id": 1, "answer": "a b", "text": "a b"}` + "\n" + `{"id": 2, "answer": "c", "text": "c"}` + "\n"
	evaluate := map[string]func(system string) (*evallib.Results, error){
		`qa.Loader{Answer: "bart"}`: func(system string) (*evallib.Results, error) {
			s := tasktest.Must(qa.ReadSystem("s", strings.NewReader(system)))
			return qa.Evaluate(tasktest.Must(qa.ReadGold(strings.NewReader(gold))), []*qa.System{s})
		},
		`generation.Loader{Text: "bart"}`: func(system string) (*evallib.Results, error) {
			s := tasktest.Must(generation.ReadSystem("s", strings.NewReader(system)))
			return generation.Evaluate(tasktest.Must(generation.ReadGold(strings.NewReader(gold))), []*generation.System{s})
		},
	}
	carried := strings.ReplaceAll(gold, "}", `, "bart": "x"}`)
	for cure, evaluate := range evaluate {
		for system, isDoubted := range map[string]bool{carried: true, strings.ReplaceAll(carried, `"c"`, `"d"`): false} {
			said := fmt.Sprint(tasktest.Must(evaluate(system)).Warnings())
			if strings.Contains(said, cure) != isDoubted {
				t.Errorf("%s: got %s; want %s: %v", system, said, cure, isDoubted)
			}
		}
	}
}

func TestAFileWithoutItsHeaderIsOfferedNumberedColumns(t *testing.T) {
	const rows = "q1,Paris\nq2,Rome\n"
	const cure = `qa.Loader{Item: "1", Answer: "2", Layout: evallib.Layout{NoHeader: true}}.ReadGold(r)`
	if _, err := qa.ReadGold(strings.NewReader(rows)); err == nil || !strings.Contains(err.Error(), cure) {
		t.Errorf("got %v; want %s", err, cure)
	}
	gold := tasktest.Must(qa.Loader{Item: "1", Answer: "2", Layout: evallib.Layout{NoHeader: true}}.ReadGold(strings.NewReader(rows)))
	if !strings.Contains(gold.String(), "2 questions") {
		t.Errorf("got %v", gold)
	}
}
