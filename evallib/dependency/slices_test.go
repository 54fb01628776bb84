package dependency_test

import (
	"fmt"
	"strings"
	"testing"

	"evalnb/evallib"
	"evalnb/evallib/dependency"
	"evalnb/evallib/internal/task"
	"evalnb/evallib/internal/tasktest"
)

func TestASliceEqualsCutDownFiles(t *testing.T) {
	truth := []string{"She/2/nsubj left/0/root", "Dogs/2/nsubj chase/0/root cats/2/obj", "Go/0/root home/1/advmod"}
	output := []string{"She/2/obj left/0/root", "Dogs/3/compound chase/3/amod cats/0/root", "Go/0/root ho/1/advmod me/1/obj"}
	evaluate := func(items []int) *evallib.Results {
		var gold, system []string
		for _, i := range items {
			gold, system = append(gold, truth[i%3]), append(system, [][]string{truth, output}[i%2][i%3])
		}
		parser := tasktest.Must(dependency.NewSystem("s", system...))
		return tasktest.Must(dependency.Evaluate(tasktest.Must(dependency.NewGold(gold...)), []*dependency.System{parser}, "UAS", "LAS", "Tokens"))
	}
	tasktest.SlicesEqualCutDown(t, evaluate(task.Positions(12)), evaluate)
}

func TestStatedColumnsAreObeyed(t *testing.T) {
	const records = `{"doc": "a", "n": 1, "w": "She", "h": 2, "rel": "nsubj", "guess": {"h": 0}}
{"doc": "a", "n": 2, "w": "left", "h": 0, "rel": "root", "guess": {"h": 1}}
{"doc": "b", "n": 1, "w": "Go", "h": 0, "rel": "root", "guess": {"h": 0}}`
	loader := dependency.Loader{Position: "n", Form: "w", Head: "h", Relation: "rel"}
	gold := tasktest.Must(loader.ReadGold(strings.NewReader(records)))
	loader.Head = "guess.h"
	res := tasktest.Must(dependency.Evaluate(gold, []*dependency.System{tasktest.Must(loader.ReadSystem("s", strings.NewReader(records)))}, "UAS"))
	if got := fmt.Sprint(res.Where("doc", "a").Value("s", "UAS"), res.Where("length", "1").Value("s", "UAS"), res.Warnings()); got != "0 1 []" {
		t.Errorf("got %s", got)
	}
	if shown := res.Rename("s", "mine").Explain("mine", "1").String(); !strings.Contains(shown, "Sentence 1, mine") {
		t.Errorf("the explanation is %s", shown)
	}
}
