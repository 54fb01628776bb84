package translation

import (
	"fmt"
	"math"
	"strings"
	"testing"

	"evalnb/evallib"
	"evalnb/evallib/internal/task"
	"evalnb/evallib/internal/tasktest"
)

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

var (
	goldRows   = [][]string{{"ID", "Text"}, {"a", "The café"}, {"b", "the dog"}, {"c", "the owl"}, {"d", "the fox"}, {"e", "the bee"}}
	systemRows = [][]string{{"id", "text"}, {"e", "the bee"}, {"a", "the CAFÉ."}, {"b", "big hound"}, {"c", "the owl"}, {"d", "the fox"}}
)

// A word that occurs once weighs ln((1/2 − 0) × 4/5 / (1/10)) = ln 4; "the" is never significant.
// The system has six such words, two of them in excess, and lacks one of the gold's five.
func TestWorkedCase(t *testing.T) {
	gold, system := must(ReadGold(strings.NewReader(tasktest.CSV(goldRows)))), must(ReadSystem("s", strings.NewReader(tasktest.CSV(systemRows))))
	scorer := Scorer{Custom: map[string]func(gold, system map[string]float64) float64{"dog": func(g, _ map[string]float64) float64 { return g["dog"] }}}
	res := must(scorer.Evaluate(gold, []*System{system}, "o_score", "u_score", "combined", "overgeneration", "undergeneration", "dog"))
	w := math.Log(4)
	tasktest.Values(t, res, map[string]float64{"o_score": 3 / w, "u_score": 5 / w, "combined": 3.75 / w, "overgeneration": w / 3, "undergeneration": w / 5, "dog": w / 5})
	if len(res.Warnings()) > 0 {
		t.Errorf("warnings: %v", res.Warnings())
	}
	if got, want := res.Explain("s", "b").String(), fmt.Sprintf("2 significant words and an excess of %.4f", 2*w); !strings.Contains(got, want) {
		t.Errorf("%s\nlacks %q", got, want)
	}
}

// x is 3 of the first text's 4 words and 1 of the other 36, and 8 of the 10 texts lack it.
func TestWordInSeveralTexts(t *testing.T) {
	got := must(weigh(strings.Split("x x x a,x a a a"+strings.Repeat(",a a a a", 8), ",")))
	if math.Abs(got[0]["x"]-math.Log((3.0/4-1.0/36)*0.8/0.1)) > 1e-12 || len(got[0]) != 1 || len(got[1]) != 0 {
		t.Errorf("got %v", got)
	}
}

func TestMistakes(t *testing.T) {
	gold, same := must(ReadGold(strings.NewReader(tasktest.CSV(goldRows)))), must(ReadSystem("s", strings.NewReader(tasktest.CSV(goldRows))))
	if res := must(Evaluate(gold, []*System{same})); !math.IsNaN(res.Value("s", "combined")) || len(res.Warnings()) < 2 {
		t.Errorf("the gold against itself gave %v", res)
	}
	if _, err := Evaluate(must(NewGold("a cat", "a dog")), []*System{same}); !strings.Contains(fmt.Sprint(err), "no word stands out") {
		t.Errorf("got %v", err)
	}
	for text, want := range map[string]string{"id,text\n1,a\n1,b\n": "appears twice", "1,a\n2,b\n": "NoHeader: true"} {
		if _, err := ReadGold(strings.NewReader(text)); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("%q: got %v", text, err)
		}
	}
}

func TestProseIsNotSplitAtItsSpacesOrCommas(t *testing.T) {
	text := `"Well," he said, "it rains; again."`
	if gold := must(ReadGold(strings.NewReader("id\ttext\n1\t" + text + "\n2\t" + text + "\n3\t" + text + "\n"))); len(gold.texts) != 3 || gold.texts[0] != text {
		t.Errorf("got %q", gold.texts)
	}
}

var files = tasktest.Task[Gold, System]{
	LoadGold: LoadGold, ReadGold: ReadGold, LoadSystems: LoadSystems, ReadSystem: ReadSystem, Evaluate: Evaluate,
	GoldRows: goldRows, SystemRows: systemRows,
}

func TestOrdinaryFiles(t *testing.T) { files.OrdinaryFiles(t) }

func FuzzRead(f *testing.F) { files.Fuzz(f) }

func TestASliceEqualsCutDownFiles(t *testing.T) {
	golds := strings.Split("a cat,a dog,a red owl,a fox,a bee,a red hen,a cow,a pig,an ant,a bat", ",")
	outputs := strings.Split("a cat,big hound,a owl,a fox,a red bee,a hen,a cow,a hog,a ant,the bat", ",")
	evaluate := func(items []int) *evallib.Results {
		system := must(NewSystem("s", task.Pick(outputs, items)...))
		return must(Evaluate(must(NewGold(task.Pick(golds, items)...)), []*System{system}, "combined", "overgeneration"))
	}
	tasktest.SlicesEqualCutDown(t, evaluate(task.Positions(len(golds))), evaluate)
}
