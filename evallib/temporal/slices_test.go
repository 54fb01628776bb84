package temporal

import (
	"fmt"
	"strings"
	"testing"

	"evalnb/evallib"
	"evalnb/evallib/internal/task"
	"evalnb/evallib/internal/tasktest"
)

func TestASliceEqualsCutDownFiles(t *testing.T) {
	relations := []string{"before", "meets", "during", "before|meets", "after"}
	evaluate := func(documents []int) *evallib.Results {
		truth, output := map[string][]string{}, map[string][]string{}
		for _, i := range documents {
			truth[fmt.Sprint("d", i)] = []string{"a " + relations[i%3] + " b", "b before c"}
			output[fmt.Sprint("d", i)] = []string{"a " + relations[i%5] + " b", "b " + relations[i%2] + " c"}
		}
		return must(Evaluate(must(NewGold(truth)), []*System{must(NewSystem("s", output))}))
	}
	tasktest.SlicesEqualCutDown(t, evaluate(task.Positions(10)), evaluate)
}

func TestAColumnThatMayNameTheDocumentsIsDoubted(t *testing.T) {
	const rows = "file,e1,label,e2\nx,a,<,b\ny,a,>,b\n"
	loader := Loader{First: "e1", Relation: "label", Second: "e2", Layout: evallib.Layout{Rename: map[string]string{"<": "before", ">": "after"}}}
	if got := fmt.Sprint(must(loader.ReadSystem("s", strings.NewReader(strings.Replace(rows, "y,a", "y,c", 1)))).source.Warnings()); !strings.Contains(got, `Document: "file"`) {
		t.Errorf("got %s", got)
	}
	loader.Document = "file"
	if gold := must(loader.ReadGold(strings.NewReader(rows))); len(gold.ids) != 2 || gold.source.Warnings() != nil {
		t.Errorf("got %v, %q", gold, gold.source.Warnings())
	}
}
