package constituency_test

import (
	"testing"

	"evalnb/evallib"
	"evalnb/evallib/constituency"
	"evalnb/evallib/internal/task"
	"evalnb/evallib/internal/tasktest"
)

func TestASliceEqualsCutDownFiles(t *testing.T) {
	truth := []string{"(S (NP (N a)) (VP (V b) (NP (N c))))", "(S (NP (D a) (N b)) (VP (V c)))"}
	output := []string{"(S (NP (N a) (N b)) (VP (V c)))", "(S (X (D a)) (VP (V b) (N c)))", "(S (NP (N a)) (VP (V b) (NP (N c))))", "", "(S (N a) (N b) (N c))"}
	evaluate := func(items []int) *evallib.Results {
		var gold, system []string
		for _, i := range items {
			gold, system = append(gold, truth[i%2]), append(system, output[i%5])
		}
		parsers := []*constituency.System{tasktest.Must(constituency.NewSystem("s", system...))}
		return tasktest.Must(constituency.Evaluate(tasktest.Must(constituency.NewGold(gold...)), parsers, "f1", "crossing", "leaf_ancestor"))
	}
	tasktest.SlicesEqualCutDown(t, evaluate(task.Positions(12)), evaluate)
}
