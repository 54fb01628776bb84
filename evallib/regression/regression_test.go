package regression

import (
	"encoding/json"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"evalnb/evallib"
	"evalnb/evallib/internal/diag"
	"evalnb/evallib/internal/task"
	"evalnb/evallib/internal/tasktest"
	"evalnb/evallib/significance"
	"evalnb/internal/testenv"
)

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func near(t *testing.T, what string, got, want float64) {
	t.Helper()
	if !(math.Abs(got-want) <= 1e-9*math.Abs(want)) {
		t.Errorf("%s = %.13g, want %.13g", what, got, want)
	}
}

type expectation struct {
	Pearson, Spearman, RMSE, MAE, R2 float64
	Kendall                          float64    `json:"kendall_tau_b"`
	Interval                         [2]float64 `json:"pearson_95"`
	PearsonP                         float64    `json:"pearson_p"`
	SpearmanP                        float64    `json:"spearman_p"`
}

func checkReference(t *testing.T, res *evallib.Results, system string, want expectation) {
	t.Helper()
	for measure, value := range map[string]float64{"pearson": want.Pearson, "spearman": want.Spearman, "kendall": want.Kendall,
		"rmse": want.RMSE, "mae": want.MAE, "r2": want.R2} {
		near(t, system+" "+measure, res.Value(system, measure), value)
	}
	counts := res.Counts(system)
	gold, predicted := evallib.NewScores("gold", counts["gold"]), evallib.NewScores(system, counts["system"])
	pearson := must(significance.Pearson(gold, predicted))
	near(t, system+" Pearson's p", pearson.P, want.PearsonP)
	near(t, system+" Spearman's p", must(significance.Spearman(gold, predicted)).P, want.SpearmanP)
	fisher := pearson.Interval
	near(t, "Fisher's interval", fisher.Low, want.Interval[0])
	near(t, "Fisher's interval", fisher.High, want.Interval[1])
	for _, d := range res.Diagnostics() {
		// The header of the STS outputs has another separator than their rows.
		if d.Severity == diag.Warning && d.Kind != diag.SkippedLines {
			t.Error(d)
		}
	}
}

func readExpected(t *testing.T, path string, into any) {
	if err := json.Unmarshal(must(os.ReadFile(testenv.Shared(t, path))), into); err != nil {
		t.Fatal(err)
	}
}

func TestSTSEqualsSciPyAndScikitLearn(t *testing.T) {
	var expected struct{ Systems map[string]expectation }
	readExpected(t, "data/scored/sts/expected.json", &expected)
	file := func(name string) string { return testenv.Shared(t, "data/scored/sts", name) }
	res := must(Evaluate(must(LoadGold(file("sts-dev.csv"))), must(LoadSystems(file("sts-dev-output-a.csv"), file("sts-dev-output-b.csv")))))
	columns := slices.Concat(must(Loader{Value: "a"}.LoadSystems(file("joined.csv"))), must(Loader{Value: "b"}.LoadSystems(file("joined.csv"))))
	joined := must(Evaluate(must(LoadGold(file("joined.csv"))), columns))
	for i, system := range []string{"a", "b"} {
		checkReference(t, res, res.Systems()[i], expected.Systems[system])
		checkReference(t, joined, system, expected.Systems[system])
	}
}

func TestFRANKEqualsSciPyAndScikitLearn(t *testing.T) {
	var expected struct {
		Systems map[string]expectation `json:"regression_on_Factuality"`
	}
	readExpected(t, "data/scored/frank/expected.json", &expected)
	path := testenv.Shared(t, "data/scored/frank/joined.csv")
	gold := must(Loader{Value: "Factuality"}.LoadGold(path))
	for _, column := range []string{"FactCC", "Dep Entail", "QAGS", "FEQA"} {
		checkReference(t, must(Evaluate(gold, must(Loader{Value: column}.LoadSystems(path)))), "joined", expected.Systems[column])
	}
}

// simulated gives a gold standard with ties, and two systems.
func simulated(items int) (gold []float64, systems [2][]float64) {
	random := rand.New(rand.NewPCG(1, 2))
	for range items {
		truth := float64(random.IntN(11)) / 2
		gold = append(gold, truth)
		for s := range systems {
			systems[s] = append(systems[s], truth+float64(1+s)*random.NormFloat64()/2)
		}
	}
	return gold, systems
}

func evaluate(gold []float64, systems ...[]float64) *evallib.Results {
	var all []*System
	for s, values := range systems {
		all = append(all, must(NewSystem(string(rune('a'+s)), values...)))
	}
	return must(Evaluate(must(NewGold(gold...)), all))
}

func TestASliceEqualsFewerItems(t *testing.T) {
	gold, systems := simulated(30)
	systems[1][4] = math.NaN()
	tasktest.SlicesEqualCutDown(t, evaluate(gold, systems[0], systems[1]), func(items []int) *evallib.Results {
		return evaluate(task.Pick(gold, items), task.Pick(systems[0], items), task.Pick(systems[1], items))
	})
}

func TestSavedResultsAreTestedAlike(t *testing.T) {
	gold, systems := simulated(60)
	res, path := evaluate(gold, systems[0], systems[1]), filepath.Join(t.TempDir(), "results.json")
	if err := res.Save(path); err != nil {
		t.Fatal(err)
	}
	comparer := significance.Comparer{Shuffles: 199}
	before, after := must(comparer.Compare(res)), must(comparer.Compare(must(evallib.LoadResults(path))))
	for _, measure := range res.Measures() {
		if p := before.Pair("a", "b", measure); !p.Significant || p != after.Pair("a", "b", measure) {
			t.Errorf("%s: %+v, and after saving %+v", measure, p, after.Pair("a", "b", measure))
		}
	}
}

func TestLargeValuesLoseNoDigits(t *testing.T) {
	res := evaluate([]float64{1e9 + 1, 1e9 + 2, 1e9 + 3}, []float64{1e9 + 1, 1e9 + 3, 1e9 + 2})
	near(t, "pearson", res.Value("a", "pearson"), 0.5)
	near(t, "1 − r2", 1-res.Value("a", "r2"), 1)
}

func read(gold, system string) (*evallib.Results, error) {
	g, err := ReadGold(strings.NewReader(gold))
	if err != nil {
		return nil, err
	}
	s, err := ReadSystem("mine", strings.NewReader(system))
	if err != nil {
		return nil, err
	}
	return Evaluate(g, []*System{s})
}

const (
	table = "id,score\na,1\nb,2\nc,4\n"
	named = "file,set,score\na,x,1\nb,x,2\nc,x,4\n"
	lines = "1\n2\n4\n"
)

func TestFilesAsPeopleSaveThem(t *testing.T) {
	for _, files := range [][2]string{
		{table, "id,prediction\nc,4.5\na,1.5\nb,2.5\n"},
		{table, "c\t4.5\na\t1.5\nb\t2.5\n"},
		{table, "id;score\r\nc;4,5\r\na;1,5\r\nb;2,5\r\n"},
		{table, "id,score,predicted_score\nc,4,4.5\na,1,1.5\nb,2,2.5\n"},
		{table, `{"c": 4.5, "a": 1.5, "b": 2.5}`},
		{table, `{"id": "c", "pred": 4.5}` + "\n" + `{"id": "a", "pred": 1.5}` + "\n" + `{"id": "b", "pred": 25e-1}` + "\n"},
		{lines, "1.5\n2.5\n4.5\n"},
		{lines, "score\n1.5\n2.5\n4.5\n"},
		{"sentence,human,2024\nA,1,x\nB,2,y\nC,4,z\n", "1.5\n2.5\n4.5\n"},
		{"id,score,2024\na,1,7\nb,2,7\nc,4,7\n", "c,4.5\na,1.5\nb,2.5\n"},
		{lines, "[1.5, 2.5, 4.5]"},
		{"file,rank,score\na,1,1\nb,2,2\nc,3,4\n", "file,rank,pred\na,2,1.5\nb,1,2.5\nc,3,4.5\n"},
		{lines, ",0\n0,1.5\n1,2.5\n2,4.5\n"},
		{"y_true,y_pred\n1,1.5\n2,2.5\n4,4.5\n", "y_true,y_pred\n1,1.5\n2,2.5\n4,4.5\n"},
	} {
		res, err := read(files[0], files[1])
		if err != nil || res.Value("mine", "mae") != 0.5 || res.Warnings() != nil {
			t.Errorf("%q: %v, %v", files, res, err)
		}
	}
}

func TestWhatIsWrongIsSaid(t *testing.T) {
	var tenths, wholes, rising, falling string
	for i := range 10 {
		rising, falling = rising+fmt.Sprintf("g%d,x,%d\n", i, i), falling+fmt.Sprintf("g%d,x,%d\n", 9-i, i)
		tenths, wholes = tenths+fmt.Sprintln(float64(i)/10), wholes+fmt.Sprintln(i)
	}
	for _, c := range [][3]string{
		{table, "id,score\na,1\nb,high\nc,3\n", "mine:3"},
		{table, "id,score\na,1\nb,inf\nc,3\n", "mine:3"},
		{table, "id,score\na,1\nb,1e200\nc,3\n", "too large"},
		{table, "id,score\na,1\na,2\n", "appears twice (first on line 2)"},
		{table, "id,score\nx,1\ny,2\n", "no item in common"},
		{table, "id,score\na,2\nb,3\n", "lacks 1 item"},
		{table, "id,score\na,2\nb,NA\nc,3\n", "has no value for 1 item (b)"},
		{table, "id,score\na,2\nb,2\nc,2\n", "must both vary"},
		{table, "id,score,bert\na,1,2\nb,2,3\nc,4,4\n", `the gold's own values, in the column score; if the system's are in another column, use regression.Loader{Value: "bert"}`},
		{table, "id,bert,gpt\na,1,2\nb,2,3\nc,4,4\n", `Loader{Value: "gpt"}`},
		{table, "2\n3\n5\n", "by position"},
		{"id,score\na,1\nb,\nc,4\n", table, "Missing:"},
		{lines, "1\n2\n", "cut off"},
		{lines, "bert\n2\n3\n5\n", "Header: true"},
		{lines, "0\n1\n2\n3\n", "Header: true"},
		{lines, "1,5\n1,25\n4,5\n", "decimal comma"},
		{",score\n2,1\n0,2\n1,4\n", ",pred\n0,1\n1,2\n2,5\n", `Item: "none"`},
		{named, "file,set,pred\nb,x,2.5\na,x,1.5\nc,x,4.5\n", `2 rows paired with another file`},
		{named, "clip,set,pred\nb,x,2.5\na,x,1.5\nc,x,4.5\n", `Loader{Item: "clip"}`},
		{"group,set,score\n" + strings.Repeat(rising, 2), "group,set,pred\n" + rising + falling, "put both files in one order"},
		{"0\n1\n2\n4\n", "0\n1.5\n2.0\n4.5\n", "Header: true"},
		{wholes, tenths, "if their scales differ"},
	} {
		res, err := read(c[0], c[1])
		if said := fmt.Sprint(err); !strings.Contains(said, c[2]) && (err != nil || !strings.Contains(res.String(), c[2])) {
			t.Errorf("%q: %v, %v", c, res, err)
		}
	}
}

func TestItemsWithoutAValueAreLeftOut(t *testing.T) {
	gold := must(Loader{Layout: evallib.Layout{Missing: []string{"-1"}}}.ReadGold(strings.NewReader("1\n-1\n2\n4\n8\n")))
	res := must(Evaluate(gold, []*System{must(NewSystem("a", 2, 9, 4, 8, math.NaN())), must(NewSystem("b", 1, 9, 2, 5, 7))}))
	near(t, "pearson", res.Value("a", "pearson"), 1)
	near(t, "mae", res.Value("a", "mae"), 7.0/3)
	if _, err := significance.Compare(res); err == nil || !strings.Contains(err.Error(), "CommonItems") {
		t.Errorf("systems with different items are compared: %v", err)
	}
	common := must(significance.Comparer{CommonItems: true, Shuffles: 99}.Compare(res, "r2"))
	near(t, "the difference on the common items", common.Pair("b", "a", "r2").Difference, (21-1)/(14.0/3))
}

func BenchmarkScaleEvaluate(b *testing.B) {
	tasktest.Scale(b, "items", 50_000, func(items int) func() error {
		gold, systems := simulated(items)
		return func() error {
			_, err := evaluate(gold, systems[0]).MIMEBundle()
			return err
		}
	})
}
