package collocation

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"evalnb/evallib"
	"evalnb/evallib/internal/task"
	"evalnb/evallib/internal/tasktest"
)

func TestASliceEqualsCutDownFiles(t *testing.T) {
	candidates := must(Simulator{Candidates: 200, Seed: 3}.Simulate()).Candidates()
	scorer := Scorer{Custom: map[string]func([]bool) float64{"true": func(labels []bool) float64 { return float64(countTrue(labels[:5])) }}}
	evaluate := func(items []int) *evallib.Results {
		gold := must(NewGold(task.Pick(candidates, items)...))
		return must(scorer.Evaluate(gold, must(Rank(gold, "t", "frequency")), "P_20", "recall_50", "AP", "Rprec", "true"))
	}
	whole := evaluate(task.Positions(len(candidates)))
	tasktest.SlicesEqualCutDown(t, whole, evaluate)

	path := filepath.Join(t.TempDir(), "saved.json")
	if err := whole.Save(path); err != nil {
		t.Fatal(err)
	}
	defer func() {
		if cause := fmt.Sprint(recover()); !strings.Contains(cause, "slice them before they are saved") {
			t.Errorf("slicing a saved list gave %s", cause)
		}
	}()
	must(evallib.LoadResults(path)).Subset(whole.Items()[:30]...)
}

func TestASliceWarnsOfItsOwnTies(t *testing.T) {
	const table = "candidate,label,score\na,1,9\nb,1,9\nc,0,9\nd,1,5\ne,0,5\n"
	loader := Loader{Score: "score"}
	gold, system := must(loader.ReadGold(strings.NewReader(table))), must(loader.ReadSystem("s", strings.NewReader(table)))
	res := must(Evaluate(gold, []*System{system}, "P_2")).Rename("s", "new")
	for want, items := range map[string][]string{
		"[]": {"a", "b", "e"},
		"[new has tied scores at rank 2: the file's order puts 1 true in its 2 best, and other orders 0 to 1]": {"c", "d", "e"},
	} {
		if got := fmt.Sprint(res.Subset(items...).Warnings()); got != want {
			t.Errorf("%v: got %s, want %s", items, got, want)
		}
	}
}

func TestClustersAreNotIgnoredInSilence(t *testing.T) {
	gold := must(Simulator{Candidates: 50, Seed: 3}.Simulate())
	res := must(Evaluate(gold, must(Rank(gold, "t", "MI")), "AP")).Clustered("frequency")
	_, ofTable := NBest(res, 10)
	_, ofTest := Compare(res, "t", "MI", 10)
	for _, said := range []any{ofTable, ofTest, must(res.PrecisionCurve("t", 5)).Method, must(res.DifferenceCurve("t", "MI", 5)).Method} {
		if !strings.Contains(strings.ToLower(fmt.Sprint(said)), "cluster") {
			t.Errorf("got %v", said)
		}
	}
}

func TestStatedColumnsAreObeyed(t *testing.T) {
	const records = `{"v": "make", "n": "do", "svc": 0, "idiom": 1, "p": 0.5, "kind": "a"}
{"v": "take", "n": "care", "svc": 1, "idiom": 0, "p": 0.01, "kind": "b"}`
	_, err := ReadGold(strings.NewReader(records))
	if want := `collocation.Loader{Label: "idiom"}.ReadGold(r)`; !strings.Contains(fmt.Sprint(err), want) {
		t.Errorf("got %v, want %s", err, want)
	}
	loader := Loader{Candidate: []string{"v", "n"}, Label: "svc", Rank: "p"}
	gold, system := must(loader.ReadGold(strings.NewReader(records))), must(loader.ReadSystem("s", strings.NewReader(records)))
	res := must(Evaluate(gold, []*System{system}, "P_1"))
	if got := fmt.Sprint(res.Items(), res.Value("s", "P_1"), res.Where("kind", "a").Value("s", "P_1")); got != "[make do take care] 1 0" {
		t.Errorf("got %s", got)
	}
}

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}
