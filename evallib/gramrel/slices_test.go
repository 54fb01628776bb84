package gramrel_test

import (
	"testing"

	"evalnb/evallib"
	"evalnb/evallib/gramrel"
	"evalnb/evallib/internal/task"
	"evalnb/evallib/internal/tasktest"
)

func TestASliceEqualsCutDownFiles(t *testing.T) {
	truth := []string{"(ncsubj eat she _) (dobj eat cake)", "(ncmod _ cake big) (det cake a)"}
	output := []string{"(ncsubj eat she _) (obj2 eat cake)", "(ncmod _ cake big)", "(dobj eat cake) (det cake a) (aux eat will)"}
	evaluate := func(items []int) *evallib.Results {
		var gold, system []string
		for _, i := range items {
			gold, system = append(gold, truth[i%2]), append(system, output[i%3])
		}
		parsers := []*gramrel.System{tasktest.Must(gramrel.NewSystem("s", system...))}
		scorer := gramrel.Scorer{Hierarchy: gramrel.RASPHierarchy()}
		return tasktest.Must(scorer.Evaluate(tasktest.Must(gramrel.NewGold(gold...)), parsers, "f1", "macro_precision", "macro_f1"))
	}
	tasktest.SlicesEqualCutDown(t, evaluate(task.Positions(12)), evaluate)
}
