package meta_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"evalnb/evallib"
	"evalnb/evallib/internal/formula"
	"evalnb/evallib/internal/task"
	"evalnb/evallib/meta"
	"evalnb/evallib/retrieval"
	"evalnb/evallib/significance"
)

func wantText(t *testing.T, text, part string) {
	t.Helper()
	if !strings.Contains(text, part) {
		t.Errorf("%q lacks %q", text, part)
	}
}

func complaint[T any](_ T, err error) string { return fmt.Sprint(err) }

// resultsOf scores systems s0, s1, … under "score", under "error", which is 1 − score and better when lower,
// and under "ratio", which is score pooled as a ratio of totals.
func resultsOf(systems ...[]float64) *evallib.Results {
	e := evallib.Evaluation{Task: "test", ItemName: "item", Measures: []evallib.Measure{
		{Name: "score", Pooling: evallib.Mean("score")},
		{Name: "error", Pooling: evallib.Mean("error"), LowerIsBetter: true},
		{Name: "ratio", Pooling: evallib.Ratio("score", "one")},
	}}
	for i := range systems[0] {
		e.Items = append(e.Items, fmt.Sprint("i", i))
	}
	for s, scores := range systems {
		counts := evallib.Counts{"score": scores, "one": slices.Repeat([]float64{1}, len(scores))}
		for _, score := range scores {
			counts["error"] = append(counts["error"], 1-score)
		}
		e.Systems = append(e.Systems, evallib.SystemCounts{Name: fmt.Sprint("s", s), Counts: counts})
	}
	return must(evallib.NewResults(e))
}

func simulated(systems, items int) (scores [][]float64) {
	random := rand.New(rand.NewPCG(1, 2))
	for s := range systems {
		scores = append(scores, make([]float64, items))
		for i := range items {
			scores[s][i] = random.Float64()/2 + 0.3*float64(s)/float64(systems) + 0.05*float64(i%4)
		}
	}
	return scores
}

// tripled has each item three times over, as a cluster, and so knows no more than the plain scores do.
func tripled(scores [][]float64) *evallib.Results {
	var repeated [][]float64
	for _, own := range scores {
		repeated = append(repeated, slices.Repeat(own, 3))
	}
	res, groups := resultsOf(repeated...), evallib.NewTable("", "item", "group")
	for i, item := range res.Items() {
		groups.Add(item, fmt.Sprint("g", i%len(scores[0])))
	}
	return must(res.Annotate(groups)).Clustered("group")
}

func TestSwapRateAgainstEnumeration(t *testing.T) {
	// The difference is +, +, − and 0. Of the 6 pairs of items, 2 disagree and 3 hold the tie.
	res := resultsOf([]float64{0.5, 0.7, 0.1, 0.1 + 0.2}, []float64{0.4, 0.3, 0.3, 0.3})
	swaps := must(meta.Study{Trials: 20_000}.SwapRate(res))
	for _, measure := range res.Measures() {
		near(t, measure+" at 1", swaps.Rate(measure, 1), 2.0/6, 0.015)
		near(t, measure+" τ", swaps.Tau(measure, 1), -1.0/3, 0.04)
		near(t, measure+" at 2", swaps.Rate(measure, 2), 2.0/3, 0.015) // the sums are +.5|−.2, −.1|+.4 and +.1|+.2
	}
	near(t, "tied", swaps.Table().Cell(0, "tied").Value, 0.5, 0.015)
}

func TestDiscriminativePowerCountsSignificantPairs(t *testing.T) {
	res := resultsOf(simulated(8, 40)...)
	want := 0.0
	for a, first := range res.Systems() {
		for _, second := range res.Systems()[:a] {
			if must(significance.PairedT(res.Scores(first, "score"), res.Scores(second, "score"))).P <= 0.05 {
				want += 1.0 / 28
			}
		}
	}
	near(t, "by t", must(meta.Study{Test: significance.PairedT}.DiscriminativePower(res, "error")).Share("error"), want, 1e-12)
	near(t, "by shuffles", must(meta.DiscriminativePower(res)).Share("ratio"), want, 1.01/28)
	if corrected := must(meta.Study{Corrected: true}.DiscriminativePower(res)).Share("score"); corrected >= want {
		t.Errorf("with Holm's correction the share is %v, and without %v", corrected, want)
	}
}

func TestLowerIsBetterAgreesWithItsMirror(t *testing.T) {
	res := resultsOf(simulated(8, 5)...)
	near(t, "τ-b", must(meta.Correlations(res)).Tau("score", "error"), 1, 1e-12)
	other := resultsOf(simulated(8, 3)...)
	want := must(significance.TauAP(res.BySystem("score"), other.BySystem("score"))).Observed
	near(t, "τ_AP", must(significance.TauAP(res.BySystem("error"), other.BySystem("score"))).Observed, want, 1e-12)
	near(t, "τ_AP of two", must(significance.TauAP(res.BySystem("error"), other.BySystem("error"))).Observed, want, 1e-12)
}

func TestTauAPMindsTheTop(t *testing.T) {
	truth := evallib.NewScores("truth", []float64{4, 3, 2, 1})
	near(t, "top", must(significance.TauAP(truth, evallib.NewScores("x", []float64{3, 4, 2, 1}))).Observed, 1.0/3, 1e-12)
	near(t, "end", must(significance.TauAP(truth, evallib.NewScores("x", []float64{4, 3, 1, 2}))).Observed, 7.0/9, 1e-12)
}

func TestCopiesInAClusterAddNothing(t *testing.T) {
	scores := simulated(6, 30)
	plain, clustered := resultsOf(scores...), tripled(scores)
	plan := significance.Power{Difference: 0.03}
	want, items := must(meta.Generalizability(plain, "score")), must(plan.Items(plain.Scores("s0", "score"), plain.Scores("s1", "score")))
	for _, measure := range plain.Measures() {
		got := must(meta.Generalizability(clustered, measure))
		near(t, measure+" coefficient", got.Coefficient, want.Coefficient, 1e-9)
		near(t, measure+" dependability", got.Dependability, want.Dependability, 1e-9)
		near(t, measure+" needed", got.ItemsNeeded, 3*want.ItemsNeeded-1, 1)
		near(t, measure+" swaps", must(meta.SwapRate(clustered, measure)).Rate(measure, 10), must(meta.SwapRate(plain)).Rate("score", 10), 1e-12)
		needed := must(plan.Items(clustered.Scores("s0", measure), clustered.Scores("s1", measure)))
		near(t, measure+" items for power", float64(needed), float64(3*items), 0)
	}
	wantText(t, must(meta.DiscriminativePower(clustered)).Method, "30 clusters")
}

func TestAMeasureOnRows(t *testing.T) {
	const items = 400
	random := rand.New(rand.NewPCG(3, 4))
	e := evallib.Evaluation{Task: "test", ItemName: "item",
		Measures: []evallib.Measure{{Name: "r", Pooling: task.Formula(formula.Pearson, nil, "gold", "own")}}}
	gold := make([]float64, items)
	for i := range gold {
		gold[i], e.Items = random.NormFloat64(), append(e.Items, fmt.Sprint(i))
	}
	for s, signal := range []float64{0, 0, 5} {
		counts := evallib.Counts{"gold": gold}
		for _, value := range gold {
			counts["own"] = append(counts["own"], signal*value+random.NormFloat64())
		}
		e.Systems = append(e.Systems, evallib.SystemCounts{Name: fmt.Sprint("s", s), Counts: counts})
	}
	res := must(evallib.NewResults(e))
	// Each r of pure noise has the variance 1/n, and power 0.8 takes 2.8 standard errors of their difference.
	detectable := must(significance.Power{}.Detectable(res.Scores("s0", "r"), res.Scores("s1", "r")))
	near(t, "the least difference", detectable, 2.8*math.Sqrt(2.0/items), 0.03)
	near(t, "the residual", must(meta.Generalizability(res.Select("s0", "s1"), "r")).ResidualVariance, 1, 0.3)
	near(t, "the swap rate", must(meta.Study{Trials: 50}.SwapRate(res.Select("s0", "s2"))).Rate("r", 25), 0, 0)
}

func TestWhatCannotBeAnswered(t *testing.T) {
	res, same := resultsOf(simulated(3, 10)...), resultsOf([]float64{0.1, 0.7, 0.3}, []float64{0.1, 0.7, 0.3})
	a, b := res.Scores("s0", "score"), res.Scores("s1", "score")
	for _, c := range [][2]string{
		{complaint(meta.SwapRate(nil)), "no results"},
		{complaint(meta.SwapRate(res, "scor")), "score"},
		{complaint(meta.SwapRate(res.Select("s0"))), "2 systems"},
		{complaint(meta.Study{Sizes: []int{6}}.SwapRate(res)), "from 1 to 5"},
		{complaint(meta.Correlations(res, "score")), "2 measures"},
		{complaint(meta.Generalizability(res.Subset("i0"), "score")), "2 items"},
		{complaint(meta.Generalizability(same, "score")), "no ranking"},
		{complaint(meta.Study{Target: 95}.Generalizability(res, "score")), "between 0 and 1"},
		{complaint(significance.Power{Difference: 0.1}.Items(a, a)), "doesn't vary"},
		{complaint(significance.Power{Power: 80}.Items(a, b)), "between 0 and 1"},
		{complaint(significance.Power{Difference: 1e-9}.Items(a, b)), "would take over"},
		{must(meta.Correlations(same)).String(), "undefined"},
	} {
		wantText(t, c[0], c[1])
	}
	crossed := must(meta.Generalizability(resultsOf([]float64{0, 1, 0, 1}, []float64{1, 0, 1, 0}), "score"))
	near(t, "the items for systems that don't differ", crossed.ItemsNeeded, math.Inf(1), 0)
	wantText(t, crossed.String(), "no more than chance")
	parallel := must(meta.Generalizability(resultsOf([]float64{0.1, 0.5, 0.3}, []float64{0.2, 0.6, 0.4}), "score"))
	near(t, "the coefficient without a residual", parallel.Coefficient, 1, 0)
}

func collection() (*retrieval.Gold, []*retrieval.System) {
	quality := map[string]float64{"a": 0.2, "b": 0.21, "c": 0.22, "d": 0.23, "e": 0.24, "f": 0.25}
	gold, runs, err := retrieval.Simulator{Topics: 10, Seed: 1}.Simulate(quality)
	return must(gold, err), runs
}

func TestFewerJudgments(t *testing.T) {
	gold, runs := collection()
	ranking := func(gold *retrieval.Gold) evallib.Scores {
		return must(retrieval.Evaluate(gold, runs, "map")).BySystem("map")
	}
	full, shallow := ranking(gold), ranking(must(retrieval.Pool(gold, runs, 2)))
	want := must(significance.Kendall(full, shallow))
	wantText(t, want.Statistic, "map (all judgments) and map (pool of 6 systems to depth 2)")
	byDepth := must(meta.ByPoolDepth(gold, runs, "map", "bpref"))
	near(t, "τ at depth 2", byDepth.Tau("AP", 2), want.Observed, 0)
	wantText(t, byDepth.String(), "simulated")

	sampled := must(meta.Study{Shares: []float64{1, 0.1}, Trials: 1, Seed: 7}.ByJudgments(gold, runs, "map"))
	tenth := ranking(must(retrieval.SampleJudgments(gold, 0.1, 7)))
	near(t, "τ with a tenth", sampled.Tau("map", 0.1), must(significance.Kendall(full, tenth)).Observed, 0)
	near(t, "τ with all", sampled.Tau("map", 1), 1, 1e-12)
	wantText(t, complaint(meta.Study{Shares: []float64{10}}.ByJudgments(gold, runs)), "up to 1")
}

func TestSamplesOfJudgmentsAreStratifiedAndNested(t *testing.T) {
	grades := map[string]float64{}
	for i := range 110 {
		grades[fmt.Sprint("d", i)] = float64(2 * (i / 100))
	}
	gold := must(retrieval.NewGold(map[string]map[string]float64{"q": grades}))
	few, more := must(retrieval.SampleJudgments(gold, 0.02, 1)), must(retrieval.SampleJudgments(gold, 0.5, 1))
	wantText(t, few.String(), "3 judgments for 1 topic, 1 with a grade above 0")
	wantText(t, more.String(), "55 judgments for 1 topic, 5 with a grade above 0")
	for document, grade := range few.Grades("q") {
		if grade >= 0 && (grade != grades[document] || more.Grades("q")[document] != grade) {
			t.Errorf("%s has grade %v in the small sample only", document, grade)
		}
	}
}

func TestFusionWorkedByHand(t *testing.T) {
	a := must(retrieval.NewScoredSystem("a", map[string]map[string]float64{"q": {"x": 10, "y": 4, "z": 2}, "r": {"x": 3}}))
	b := must(retrieval.NewScoredSystem("b", map[string]map[string]float64{"q": {"y": -1, "w": -2, "z": -5}}))
	for method, want := range map[retrieval.FusionMethod]map[string]float64{
		retrieval.ReciprocalRank: {"x": 1.0 / 61, "y": 1.0/62 + 1.0/61, "z": 2.0 / 63, "w": 1.0 / 62},
		retrieval.CombSUM:        {"x": 1, "y": 1.25, "z": 0, "w": 0.75},
		retrieval.CombMNZ:        {"x": 1, "y": 2.5, "z": 0, "w": 0.75},
	} {
		got := must(retrieval.Fusion{Method: method}.Fuse("both", a, b)).Scores("q")
		for document, score := range want {
			near(t, fmt.Sprint(method, document), got[document], score, 1e-15)
		}
	}
	cut := must(retrieval.Fusion{Depth: 2}.Fuse("both", b, a))
	wantText(t, fmt.Sprint(cut.Documents("q"), cut.Documents("r")), "[y z] [x]")
	wantText(t, complaint(retrieval.Fusion{}.Fuse("none")), "no runs")
	wantText(t, complaint(retrieval.Fusion{}.Fuse("nil", a, nil)), "empty")

	overlap := must(retrieval.RankBiasedOverlap(a, a, b))
	near(t, "a run's overlap with itself", overlap.Value("a", "rbo"), 1, 1e-12)
	wantText(t, overlap.String(), "b lacks 1 topic")
}
