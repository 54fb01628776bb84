package classification

import (
	"fmt"
	"math"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"evalnb/evallib"
	. "evalnb/evallib/internal/peertest"
	"evalnb/evallib/significance"
)

// labelsOf reads a label from each letter; _ is an abstention.
func labelsOf(letters string) []string {
	labels := strings.Split(letters, "")
	for i, label := range labels {
		labels[i] = strings.Trim(label, "_")
	}
	return labels
}

func pairOf(gold, system string) (*Gold, []*System) {
	return Must(NewGold(labelsOf(gold)...)), []*System{Must(NewSystem("s", labelsOf(system)...))}
}

func TestWorkedCase(t *testing.T) {
	// a: 3 right of 4 answers and 5 items. b: 2 of 4 and 3. c: 1 of 1 and 2.
	gold, systems := pairOf("aaaaabbbcc", "aaab_bbacb")
	scorer := Scorer{Positive: "b", Beta: 2, Costs: map[string]map[string]float64{"a": {"b": 5, Abstain: 0.5}, "b": {"a": 0}},
		Custom: map[string]func(gold, system string) float64{"macro_mine": func(g, s string) float64 { return float64(len(g + s)) }}}
	for measure, want := range map[string]float64{
		"accuracy": 0.6, "error_rate": 0.3, "coverage": 0.9, "abstentions": 1, "answered_accuracy": 6.0 / 9, "cost": (5 + 0.5 + 0 + 1) / 10,
		"precision": 0.5, "recall": 2.0 / 3, "f1": 4.0 / 7, "fbeta": 10.0 / 16, "fallout": 2.0 / 7, "macro_mine": 1.9,
		"micro_precision": 6.0 / 9, "micro_recall": 0.6, "micro_f1": 12.0 / 19, "micro_fbeta": 30.0 / 49,
		"macro_precision": (0.75 + 0.5 + 1) / 3, "macro_recall": (0.6 + 2.0/3 + 0.5) / 3,
		"macro_f1": (6.0/9 + 4.0/7 + 2.0/3) / 3, "macro_fbeta": (15.0/24 + 10.0/16 + 5.0/9) / 3,
	} {
		res := Must(scorer.Evaluate(gold, systems, measure))
		Near(t, measure, res.Value("s", measure), want, 1e-12)
		if len(res.Warnings()) > 0 {
			t.Errorf("needless warnings: %q", res.Warnings())
		}
	}
	res := Must(Scorer{Labels: []string{"c", "b"}}.Evaluate(gold, systems))
	Near(t, "micro precision of b and c", res.Value("s", "micro_precision"), 3.0/5, 1e-12)
	Near(t, "macro precision of b and c", res.Value("s", "macro_precision"), 0.75, 1e-12)
	Near(t, "recall of a", res.Breakdown("s").Value("a", "recall"), 0.6, 1e-12)
	path := filepath.Join(t.TempDir(), "results.json")
	if err := res.Save(path); err != nil {
		t.Fatal(err)
	}
	Near(t, "saved", Must(evallib.LoadResults(path)).Value("s", "macro_precision"), 0.75, 1e-12)

	table := Must(ConfusionMatrix(gold, systems[0]))
	for column, want := range map[string][]float64{"a": {3, 1, 0}, "b": {1, 2, 1}, "c": {0, 0, 1}, abstained: {1, 0, 0}} {
		if got := table.Column(column); !slices.Equal(got, want) {
			t.Errorf("column %s = %v, want %v", column, got, want)
		}
	}
}

// plainMacro gives macro precision, recall and F1 straight from their definitions.
func plainMacro(gold, system []string) (means [3]float64) {
	labels := distinct(slices.Concat(gold, system))
	for _, label := range labels {
		var right, inGold, inSystem float64
		for i := range gold {
			if gold[i] == label {
				inGold++
			}
			if system[i] == label {
				if inSystem++; gold[i] == label {
					right++
				}
			}
		}
		for i, score := range []float64{right / max(inSystem, 1), right / max(inGold, 1), 2 * right / (inGold + inSystem)} {
			means[i] += score / float64(len(labels))
		}
	}
	return means
}

func randomLabels(random *rand.Rand, n int, letters string) []string {
	labels, pool := []string{"a"}, labelsOf(letters)
	for len(labels) < n {
		labels = append(labels, pool[random.IntN(len(pool))])
	}
	return labels
}

func TestMacroAveragesAndTheirExactTest(t *testing.T) {
	const items = 7
	random := rand.New(rand.NewPCG(1, 2))
	for range 40 {
		gold, x, y := randomLabels(random, items, "aabc"), randomLabels(random, items, "abd_"), randomLabels(random, items, "abce")
		res := Must(Evaluate(Must(NewGold(gold...)), []*System{Must(NewSystem("x", x...)), Must(NewSystem("y", y...))}))
		for m, measure := range []string{"macro_precision", "macro_recall", "macro_f1"} {
			Near(t, measure, res.Value("x", measure), plainMacro(gold, x)[m], 1e-12)
			observed, extreme := math.Abs(plainMacro(gold, x)[m]-plainMacro(gold, y)[m]), 0.0
			for swaps := range 1 << items {
				a, b := slices.Clone(x), slices.Clone(y)
				for i := range items {
					if swaps>>i&1 == 1 {
						a[i], b[i] = b[i], a[i]
					}
				}
				if math.Abs(plainMacro(gold, a)[m]-plainMacro(gold, b)[m]) >= observed-1e-12 {
					extreme++
				}
			}
			test := Must(significance.Randomization{Exact: true}.Paired(res.Scores("x", measure), res.Scores("y", measure)))
			Near(t, "p of "+measure, test.P, extreme/(1<<items), 1e-12)
		}
	}
}

func manyLabels(items, labels int) (gold, system []string) {
	for i := range items {
		gold, system = append(gold, strconv.Itoa(i%labels)), append(system, strconv.Itoa((i+i%7/5)%labels))
	}
	return gold, system
}

func TestManyLabelsKeepTheirValues(t *testing.T) {
	gold, system := manyLabels(6000, 2000)
	res := Must(Evaluate(Must(NewGold(gold...)), []*System{Must(NewSystem("s", system...))}))
	Near(t, "macro_f1", res.Value("s", "macro_f1"), plainMacro(gold, system)[2], 1e-12)
	Warned(t, res, "can't be tested")
}

func TestLimitsAreNamedAndCanBeRaised(t *testing.T) {
	gold, systems := pairOf("abc", "abc")
	for variable, try := range map[string]func() string{
		"EVALNB_MAX_LABEL_COUNTS":  func() string { return fmt.Sprint(Evaluate(gold, systems)) },
		"EVALNB_MAX_MATRIX_LABELS": func() string { return fmt.Sprint(ConfusionMatrix(gold, systems[0])) },
		"EVALNB_MAX_SIMULATED":     func() string { return fmt.Sprint(Simulator{Items: 3}.Simulate(nil)) },
	} {
		for value, refused := range map[string]bool{"2": true, "9": false} {
			if t.Setenv(variable, value); strings.Contains(try(), variable) != refused {
				t.Errorf("with %s=%s: %s", variable, value, try())
			}
		}
	}
}

func TestBaselinesAndBounds(t *testing.T) {
	gold := Must(NewGold(labelsOf(strings.Repeat("aaaaaaaaab", 2000))...))
	res := Must(Evaluate(gold, []*System{Must(MajorityBaseline(gold)), Must(RandomBaseline(gold, 0)), Must(UniformBaseline(gold, 0)),
		Must(ConstantBaseline(gold, "b"))}, "accuracy"))
	for system, want := range map[string]float64{"majority": 0.9, "random": 0.82, "uniform": 0.5, "always b": 0.1} {
		Near(t, system, res.Value(system, "accuracy"), want, 0.015)
	}
	window := Must(Window{0.75, 0.96}.Table(res, "accuracy"))
	Near(t, "place", window.Value("majority", "place"), 15.0/21, 1e-12)
	Near(t, "shortfall", window.Value("majority", "shortfall"), 0.06, 1e-12)
	small, annotators := pairOf("aabb", "abbb")
	Near(t, "ceiling", Must(AgreementCeiling(small, annotators[0], Must(NewSystem("t", labelsOf("abba")...)))), 0.5, 0)
	Near(t, "shortfall", Must(Shortfall(0.82, 0.96)), 0.14, 1e-12)
	Near(t, "twice the shortfall", Must(Shortfall(0.5, 1))/Must(Shortfall(0.75, 1)), 2, 0)
	_, err := Shortfall(0.96, 0.82)
	Refused(t, err, "above the ceiling")
	Near(t, "series", Must(SeriesBound(0.6, 0.6)), 0.36, 1e-12)
	Near(t, "gain", Must(GainBound(0.1, 0.8)), 0.02, 1e-12)
	for want, w := range map[string]Window{"0.75": {75, 96}, "swapped": {0.9, 0.7}, "different": {}} {
		_, err := w.Table(res, "accuracy")
		Refused(t, err, want)
	}
}

func TestSimulator(t *testing.T) {
	simulator := Simulator{Items: 20_000, Abstains: 0.1}
	gold, systems, err := simulator.Simulate(map[string]float64{"a": 0.9, "b": 0.5})
	if err != nil {
		t.Fatal(err)
	}
	const chance = 0.7*0.7 + 0.2*0.2 + 0.07*0.07 + 0.03*0.03
	Near(t, "accuracy", Must(Evaluate(gold, systems, "accuracy")).Value("b", "accuracy"), 0.5+0.5*0.9*chance, 0.015)
	if _, alone, _ := simulator.Simulate(map[string]float64{"b": 0.5}); !slices.Equal(alone[0].labels, systems[1].labels) {
		t.Error("a system's draws depend on the other systems")
	}
}

func TestBadSettings(t *testing.T) {
	gold, systems := pairOf("ab", "ab")
	for _, c := range []struct {
		scorer        Scorer
		measure, want string
	}{
		{Scorer{}, "f1", "Positive"}, {Scorer{}, "macro_fbeta", "Beta"}, {Scorer{Beta: -1}, "acc", "Beta"},
		{Scorer{Positive: "A"}, "f1", `"A"`}, {Scorer{Labels: []string{"z"}}, "acc", `"z"`},
		{Scorer{Costs: map[string]map[string]float64{"a": {"b": math.NaN()}}}, "cost", "finite"},
	} {
		_, err := c.scorer.Evaluate(gold, systems, c.measure)
		Refused(t, err, c.want)
	}
	Warned(t, Must(Scorer{Costs: map[string]map[string]float64{"a": {"B": 2}}}.Evaluate(gold, systems)), "never apply")
}

func TestLabelsStayText(t *testing.T) {
	labels := []string{"<script>", "$&\a語"}
	gold, system := Must(NewGold(labels...)), Must(NewSystem("<script>", labels...))
	res := Must(Scorer{Positive: "<script>"}.Evaluate(gold, []*System{system}))
	for _, v := range []evallib.View{res, res.Breakdown("<script>"), res.Explain("<script>", "1"), Must(ConfusionMatrix(gold, system))} {
		StaysText(t, v)
	}
}

func TestSimulatedDataSaysSo(t *testing.T) {
	const note = "The data is simulated."
	gold, systems, err := Simulator{}.Simulate(map[string]float64{"a": 0.5})
	if err != nil {
		t.Fatal(err)
	}
	if res := Must(Evaluate(gold, systems)); !strings.Contains(res.String(), note) {
		t.Errorf("no note in\n%s", res)
	}
	if res := Must(Evaluate(Must(NewGold(gold.labels...)), []*System{Must(NewSystem("a", gold.labels...))})); strings.Contains(res.String(), note) {
		t.Errorf("typed data is called simulated in\n%s", res)
	}
}
