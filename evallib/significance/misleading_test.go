package significance

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/stat/distuv"
	"pgregory.net/rapid"

	"evalnb/evallib"
)

// resultsOf makes results of systems "a", "b" and so on, with items "1", "2" and so on.
func resultsOf(measure evallib.Measure, systems ...evallib.Counts) *evallib.Results {
	e := evallib.Evaluation{Measures: []evallib.Measure{measure}}
	for i := range systems[0][measure.Pooling.Counts()[0]] {
		e.Items = append(e.Items, fmt.Sprint(i+1))
	}
	for s, counts := range systems {
		e.Systems = append(e.Systems, evallib.SystemCounts{Name: string(rune('a' + s)), Counts: counts})
	}
	return must(evallib.NewResults(e))
}

func meanOf(name string) evallib.Measure {
	return evallib.Measure{Name: name, Pooling: evallib.Mean(name)}
}

// discordant gives two systems' right and wrong answers.
func discordant(onlyA, onlyB, neither int) *evallib.Results {
	runs := func(first, second float64) evallib.Counts {
		return evallib.Counts{"m": slices.Concat(slices.Repeat([]float64{first}, onlyA), slices.Repeat([]float64{second}, onlyB), make([]float64, neither))}
	}
	return resultsOf(meanOf("m"), runs(1, 0), runs(0, 1))
}

// The binomial gives 0.0490 for 13 against 4, and 0.0522 for 19 against 8.
func TestACloseVerdictIsTheSameForAnySeed(t *testing.T) {
	for counts, want := range map[[2]int]bool{{13, 4}: true, {19, 8}: false} {
		results := discordant(counts[0], counts[1], 10)
		for seed := range uint64(8) {
			test := must(Randomization{Seed: seed}.Paired(results.Scores("a", "m"), results.Scores("b", "m")))
			c := must(Comparer{Seed: seed}.Compare(results))
			tukey := must(Comparer{Seed: seed, Correction: Tukey}.Compare(results))
			if (test.P <= 0.05) != want || c.Pair("a", "b", "m").Significant != want || tukey.Pair("a", "b", "m").Significant != want {
				t.Errorf("%v, seed %d:\n%v\n%v\n%v", counts, seed, test, c, tukey)
			}
		}
	}
	results := discordant(13, 4, 10)
	if c := must(Compare(results)); !strings.Contains(c.Method, "where the verdict was close") {
		t.Error(c.Method)
	}
	stated := must(Randomization{Shuffles: 9999}.Paired(results.Scores("a", "m"), results.Scores("b", "m")))
	if stated.Shuffles != 9999 || !warns(stated.Warnings, "within sampling error") {
		t.Error(stated)
	}
	for _, c := range []Comparer{{Shuffles: 9999}, {Test: Randomization{Shuffles: 9999}.Paired}} {
		if got := must(c.Compare(results)).Warnings; len(got) != 1 || !warns(got, "within sampling error") {
			t.Errorf("%q", got)
		}
	}
}

func TestAPAtTheFloorShowsAsABound(t *testing.T) {
	results := discordant(40, 0, 0)
	test, c := must(Randomization{}.Paired(results.Scores("a", "m"), results.Scores("b", "m"))), must(Comparer{Baseline: "b"}.Compare(results))
	if !strings.Contains(test.String(), "p < 0.0001") || !strings.Contains(c.Table().String(), "<0.0001") || c.Warnings != nil {
		t.Errorf("%v\n%v", test, c)
	}
	if c := must(Compare(discordant(5, 3, 0))); strings.Contains(c.String(), "<") {
		t.Error(c)
	}
}

func TestItemsWithoutAScoreGoByErrorsOrAreLeftOut(t *testing.T) {
	// On items 1 to 3 there is nothing to find: a invents 0, 1 and 0 entities, and b 2, 3 and 0.
	gold := []float64{0, 0, 0, 2, 2, 4, 1}
	results := resultsOf(fMeasure(),
		evallib.Counts{"gold": gold, "system": {0, 1, 0, 2, 2, 4, 1}, "matched": {0, 0, 0, 1, 2, 1, 1}},
		evallib.Counts{"gold": gold, "system": {2, 3, 0, 2, 2, 4, 2}, "matched": {0, 0, 0, 2, 2, 3, 1}})
	a, b := results.Scores("a", "F"), results.Scores("b", "F")
	if p := must(Compare(results)).Pair("a", "b", "F"); p.Wins != 3 || p.Ties != 1 || p.Losses != 2 {
		t.Errorf("%+v", p)
	}
	if sign := must(Sign(a, b)); sign.Observed != 3 || sign.Items != 6 || !warns(sign.Warnings, "1 of 7") {
		t.Error(sign)
	}
	x, y := plain(0, 0.5, 1, 0.25, 1), plain(0, 1, 1, 0.75, 2.0/3)
	few := Randomization{Shuffles: 99, Statistic: Median}
	for _, run := range []func(a, b evallib.Scores) (*Test, error){Pearson, Spearman, Kendall, few.Paired,
		Randomization{Shuffles: 99}.Independence, Bootstrap{Replicates: 99, Statistic: Median}.Shift} {
		got, want := must(run(a, b)), must(run(x, y))
		near(t, got.Name, got.Observed, want.Observed)
		near(t, got.Name+" p", got.P, want.P)
		if !warns(got.Warnings, "undefined on 2 of 7") {
			t.Error(got)
		}
	}
	few.Strata = [][]string{slices.Repeat([]string{"x", "y"}, 7)}
	near(t, "unpaired items", float64(must(few.Unpaired(a, b)).Items), 11)
	wantError(t, second(Sign(plain(1, math.NaN()), plain(1, 2))), "item 2")
	wantError(t, second(Pearson(plain(1, math.NaN(), 3), plain(1, 2, 3))), "item 2")
}

func TestMeasuresThatAgreeCorrelatePositively(t *testing.T) {
	named := func(name string, lower bool, values ...float64) evallib.Scores {
		m := meanOf(name)
		m.LowerIsBetter = lower
		return must(evallib.NewCountScores("", nil, evallib.Counts{name: values}, m))
	}
	accuracy, errors := named("accuracy", false, 1, 2, 3, 4), named("errors", true, 8, 6, 4, 2)
	for _, run := range []func(a, b evallib.Scores) (*Test, error){Kendall, Spearman, Pearson, Randomization{Exact: true}.Independence} {
		near(t, "opposite directions", must(run(errors, accuracy)).Observed, 1)
		near(t, "one direction", must(run(errors, errors)).Observed, 1)
		near(t, "plain numbers", must(run(plain(1, 2, 3, 4), errors)).Observed, -1)
		if test := must(run(accuracy, errors)); !strings.Contains(test.Method, "lower is better for errors") {
			t.Error(test)
		}
	}
}

func TestExactRankCorrelationsEqualEnumeration(t *testing.T) {
	near(t, "three items", must(Spearman(plain(1, 2, 3), plain(1, 2, 3))).P, 1.0/3)
	eleven := plain(1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11)
	near(t, "equal rankings", must(Spearman(eleven, eleven)).P, 2.0/39916800)
	rapid.Check(t, func(t *rapid.T) {
		n := rapid.IntRange(3, 6).Draw(t, "items")
		values := rapid.SliceOfN(rapid.SampledFrom([]float64{1, 2, 3, 4, 5, 6}), n, n).Filter(func(v []float64) bool { return !isConstant(v) })
		x, y := plain(values.Draw(t, "x")...), plain(values.Draw(t, "y")...)
		side := rapid.SampledFrom([]Alternative{TwoSided, Greater, Less}).Draw(t, "side")
		for _, statistic := range []Statistic{KendallTau, SpearmanRho} {
			want := must(Randomization{Exact: true, Statistic: statistic, Alternative: side}.Independence(x, y)).P
			if got := must(Classical{Alternative: side}.correlate(statistic, x, y)).P; math.Abs(got-want) > 1e-12 {
				t.Fatalf("%s: p = %v, want %v", statistic, got, want)
			}
		}
	})
}

func TestTheShiftTestCountsTies(t *testing.T) {
	results, hits := discordant(4, 0, 96), distuv.Binomial{N: 100, P: 0.04}
	for seed := range uint64(3) {
		test := must(Bootstrap{Replicates: 49_999, Seed: seed}.Shift(results.Scores("a", "m"), results.Scores("b", "m")))
		sampledNear(t, "shift", test, hits.Prob(0)+hits.Survival(7))
	}
}

func TestAStatisticWithoutADirectionHasOneTail(t *testing.T) {
	gap := func(x, y []float64) float64 { return math.Abs(mean(x) - mean(y)) }
	squared := func(x, y []float64) float64 { return math.Pow(pearson(x, y), 2) }
	x := plain(1, 5, 9.3, 2, 4, 7)
	for _, y := range []evallib.Scores{plain(5, 1, 2, 9.3, 7, 4), plain(3, 8, 9, 7, 6, 12)} {
		for name, run := range map[string]func(Randomization, evallib.Scores, evallib.Scores) (*Test, error){
			"paired": Randomization.Paired, "unpaired": Randomization.Unpaired, "independence": Randomization.Independence} {
			r := Randomization{Exact: true, Custom: gap}
			if name == "independence" {
				r.Custom = squared
			}
			got := must(run(r, x, y))
			r.Alternative = Greater
			near(t, name, got.P, must(run(r, x, y)).P)
		}
	}
	ratio := Randomization{Exact: true, Custom: func(x, y []float64) float64 { return mean(x) / mean(y) }}
	near(t, "a ratio keeps both tails", must(ratio.Paired(x, plain(2, 6, 10, 3, 5, 8))).P, 2.0/64)
}

// The coverage is summed over the binomial's outcomes, so it is no estimate.
func TestTheIntervalOfFewDiscordantItemsKeepsItsLevel(t *testing.T) {
	const items = 100
	for _, truth := range []float64{0.01, 0.02, 0.04, 0.08} {
		coverage := 0.0
		for onlyA := range 30 {
			results := discordant(onlyA, 0, items-onlyA)
			a, b := results.Scores("a", "m"), results.Scores("b", "m")
			i := must(DifferenceInterval(a, b))
			if i.Low <= truth && truth <= i.High {
				coverage += distuv.Binomial{N: items, P: truth}.Prob(float64(onlyA))
			}
			if (i.Low > 0) != (must(McNemar(a, b)).P <= 0.05) {
				t.Errorf("%d against 0: %v", onlyA, i)
			}
			near(t, "Compare's interval", must(Comparer{Shuffles: 99}.Compare(results)).Pair("a", "b", "m").Low, i.Low)
		}
		if coverage < 0.94 {
			t.Errorf("a difference of %v is covered %v of the time", truth, coverage)
		}
	}
	x, none := plain(append(make([]float64, 96), 0.5, 0.4, 0.5, 0.6)...), plain(make([]float64, 100)...)
	for _, i := range []*Interval{must(DifferenceInterval(x, none)), must(Bootstrap{}.DifferenceInterval(x, none))} {
		if !warns(i.Warnings, "differ on only 4") {
			t.Error(i)
		}
	}
}

// A macro average over rare labels is far from a sum over the items.
func TestPairsThatASumFitsPoorlyAreShuffled(t *testing.T) {
	const labels, items = 6, 120
	random := rand.New(rand.NewPCG(1, 1))
	var parts []evallib.Pooling
	for l := range labels {
		parts = append(parts, evallib.Ratio(fmt.Sprint("right", l), fmt.Sprint("given", l)).OrZero())
	}
	var systems []evallib.Counts
	for s := range 12 {
		counts := evallib.Counts{}
		for l := range labels {
			given, right := make([]float64, items), make([]float64, items)
			for i := 4 * l; i < 4*l+4; i++ {
				if random.Float64() < float64(s+1)/13 {
					given[i], right[i] = 1, 1
				}
			}
			counts[fmt.Sprint("given", l)], counts[fmt.Sprint("right", l)] = given, right
		}
		systems = append(systems, counts)
	}
	results := resultsOf(evallib.Measure{Name: "m", Pooling: evallib.MeanOf(parts...)}, systems...)
	c := Comparer{Level: 0.05}
	f := must(c.newFamily(results, "m"))
	if err := c.testPairs(f); err != nil || f.shuffledMisfits == 0 {
		t.Fatal(err, f.shuffledMisfits)
	}
	for k, p := range f.p {
		a, b := f.pairs.at(k)
		want := must(Randomization{Shuffles: 9999, Seed: 1}.Paired(f.samples[a].Scores, f.samples[b].Scores)).P
		if ratio := max(p, 0.005) / max(want, 0.005); ratio > 1.6 || ratio < 1/1.6 {
			t.Errorf("%s: p = %v, but shuffles give %v", f.pairName(k), p, want)
		}
	}
}
