package alignment_test

import (
	"fmt"
	"strings"
	"testing"

	"evalnb/evallib"
	"evalnb/evallib/alignment"
	"evalnb/evallib/internal/task"
	"evalnb/evallib/internal/tasktest"
)

func TestASliceEqualsCutDownFiles(t *testing.T) {
	truth, output := []string{"0-0 1-1 2p1", "0-1 1-0"}, []string{"0-0 2-1", "0-1 1-1 2-2", "0-0 1-0"}
	evaluate := func(items []int) *evallib.Results {
		var gold, system []string
		for _, i := range items {
			gold, system = append(gold, truth[i%2]), append(system, output[i%3])
		}
		aligners := []*alignment.System{tasktest.Must(alignment.NewSystem("s", system...))}
		return tasktest.Must(alignment.Evaluate(tasktest.Must(alignment.NewGold(gold...)), aligners, "aer", "f1"))
	}
	tasktest.SlicesEqualCutDown(t, evaluate(task.Positions(12)), evaluate)
}

func TestBeadsAreSlicedByShape(t *testing.T) {
	gold := tasktest.Must(alignment.NewGold("[0]:[0]", "[1, 2]:[1]", "[3]:[2]"))
	system := tasktest.Must(alignment.NewSystem("s", "[0]:[0]", "[1]:[1]", "[2]:[]", "[3]:[2]"))
	res := tasktest.Must(alignment.Scorer{PerBead: true}.Evaluate(gold, []*alignment.System{system}, "strict_recall"))
	merged := res.Where("shape", "2-1")
	if got := fmt.Sprint(res.Where("shape", "1-1").Value("s", "recall"), merged.Value("s", "recall"), merged.Breakdown("s").Column("system")); got != "1 0 [0 1 1]" {
		t.Errorf("got %s", got)
	}
}

func TestStatedColumnsAreObeyed(t *testing.T) {
	const records = `[{"fr": 2, "en": 1, "pair": 1, "how": "sure"}, {"fr": 1, "en": 2, "pair": 1, "how": "maybe"}]`
	loader := alignment.Loader{Sentence: "pair", Source: "en", Target: "fr", Type: "how", Layout: evallib.Layout{Rename: map[string]string{"sure": "S", "maybe": "P"}}}
	if got := tasktest.Must(loader.ReadGold(strings.NewReader(records))).String(); !strings.Contains(got, "2 links in 1 sentence pair (1 sure)") {
		t.Errorf("got %s", got)
	}
}
