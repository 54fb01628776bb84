package significance

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"evalnb/evallib"
)

func computed(f *family) []float64 {
	p, _, err := f.convolvePairs()
	return must(p, err)
}

func TestComputedPIsNearThatOfEveryArrangement(t *testing.T) {
	t.Setenv("EVALNB_MAX_ARRANGEMENTS", fmt.Sprint(int64(1)<<60))
	// Tenths have few distinct sums, so 2^40 arrangements can be enumerated.
	for measure, c := range map[string]struct {
		items     int
		tolerance float64
	}{"ap": {18, 0.15}, "cost": {40, 1e-9}, "F": {20, 0.35}} {
		results, worst, logRatios := simulate(90, c.items, 0.004, 1), 0.0, 0.0
		comparison := must(Compare(results, measure))
		if !strings.Contains(comparison.Method, "computed over all arrangements") || strings.Contains(comparison.Method, "linear approximation of F") != (measure == "F") {
			t.Error(comparison.Method)
		}
		pairs := comparison.Pairs(measure)
		for k := 0; k < len(pairs); k += 175 {
			p := pairs[k]
			exact := max(1e-12, must(Randomization{Exact: true}.Paired(results.Scores(p.A, measure), results.Scores(p.B, measure))).P)
			worst, logRatios = max(worst, math.Abs(math.Log(p.P/exact))), logRatios+math.Log(p.P/exact)/23
		}
		if t.Logf("%s: at worst %.1f%% off, on average %+.1f%%", measure, 100*math.Expm1(worst), 100*math.Expm1(logRatios)); worst > c.tolerance {
			t.Errorf("%s is too far off", measure)
		}
	}
}

// Two systems swap each subset of their items in turn, so the share is the level itself and no estimate.
func TestComputedPKeepsItsLevelForAPooledMeasure(t *testing.T) {
	const items = 10
	results := simulate(2, items, 0.2, 3)
	var all []float64
	for swaps := range 1 << items {
		sides := [2]evallib.Counts{results.Scores("s0", "F").Counts(), results.Scores("s1", "F").Counts()}
		for i := range items {
			for name := range sides[0] {
				if swaps>>i&1 == 1 {
					sides[0][name][i], sides[1][name][i] = sides[1][name][i], sides[0][name][i]
				}
			}
		}
		swapped := must(evallib.NewResults(evallib.Evaluation{Items: results.Items(), Measures: []evallib.Measure{fMeasure()},
			Systems: []evallib.SystemCounts{{Name: "a", Counts: sides[0]}, {Name: "b", Counts: sides[1]}}}))
		all = append(all, computed(must(Comparer{}.newFamily(swapped, "F")))...)
	}
	slices.Sort(all)
	for i, p := range all {
		if share := float64(i+1) / float64(len(all)); share > p {
			t.Fatalf("%v of all arrangements have p ≤ %v", share, p)
		}
	}
	if rejected, _ := slices.BinarySearch(all, 0.05); float64(rejected) < 0.04*float64(len(all)) {
		t.Errorf("only %d of all arrangements are rejected", rejected)
	}
}

func TestALargeFamilyKeepsItsLevel(t *testing.T) {
	const trials = 100
	for _, measure := range []string{"ap", "F"} {
		var families, pairs float64
		for seed := range uint64(trials) {
			f := must(Comparer{Level: 0.05}.newFamily(simulate(46, 25, 0, seed), measure))
			p := computed(f)
			if slices.Min(must(Adjust(p, Holm))) <= 0.05 {
				families += 1.0 / trials
			}
			pairs += float64(len(slices.DeleteFunc(p, func(p float64) bool { return p > 0.05 }))) / float64(trials*f.pairs.len())
		}
		if t.Logf("%s: %.1f%% of the pairs, %.1f%% of the families", measure, 100*pairs, 100*families); math.Abs(pairs-0.05) > 0.006 || families > 0.1 {
			t.Errorf("%s doesn't keep its level", measure)
		}
	}
}

// Precision is far from a sum where one system gives ten times as many answers as another.
func TestAPoorApproximationIsAvoidedOrNoticed(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	e := evallib.Evaluation{Measures: []evallib.Measure{{Name: "precision", Pooling: evallib.Ratio("right", "given")}}}
	for i := range 30 {
		e.Items = append(e.Items, fmt.Sprint(i))
	}
	for s := range 90 {
		counts := evallib.Counts{}
		for range e.Items {
			given := 1 + random.IntN(2+s%2*20)
			counts["given"], counts["right"] = append(counts["given"], float64(given)), append(counts["right"], float64(random.IntN(given+1)))
		}
		e.Systems = append(e.Systems, evallib.SystemCounts{Name: fmt.Sprint("s", s), Counts: counts})
	}
	results := must(evallib.NewResults(e))
	if _, misfits, err := must(Comparer{}.newFamily(results, "precision")).convolvePairs(); err != nil || len(misfits) < 500 {
		t.Errorf("90 systems: %d misfits, %v", len(misfits), err)
	}
	c := must(Compare(results.Select(results.Systems()[:46]...)))
	want := must(Randomization{Shuffles: 109_999}.Paired(results.Scores("s0", "precision"), results.Scores("s1", "precision"))).P
	near(t, "46 systems", c.Pair("s0", "s1", "precision").P, want)
	if _, misfits, err := must(Comparer{}.newFamily(simulate(90, 50, 0.004, 1), "F")).convolvePairs(); err != nil || len(misfits) > 40 {
		t.Errorf("F of systems of like size: %d misfits, %v", len(misfits), err)
	}
}

func TestManySystemsStayReadable(t *testing.T) {
	c := must(Compare(simulate(330, 40, 0.002, 2), "cost"))
	beats, losses := map[string]float64{}, map[string]float64{}
	for _, p := range c.Pairs("cost") {
		if p.Significant {
			beats[p.A]++
			losses[p.B]++
		}
	}
	table := c.Table()
	for _, system := range []string{"s0", "s150", "s329"} {
		near(t, system+" beats", table.Value(system, "cost beats"), beats[system])
		near(t, system+" loses to", table.Value(system, "cost loses to"), losses[system])
	}
	if beats["s329"] < 50 || c.Warnings != nil || !strings.Contains(c.String(), "54,285 pairs") {
		t.Error(c)
	}
}

func TestTooFewItemsForAnySignificanceWarn(t *testing.T) {
	// 2/2^5 is above 0.05; 2/2^15 × 1,035 is too, and 2/2^16 × 1,035 is not.
	for size, want := range map[[2]int]string{{2, 5}: "takes 6 topics", {2, 6}: "", {46, 15}: "takes 16 topics", {46, 16}: ""} {
		if c := must(Compare(simulate(size[0], size[1], 0.01, 1), "ap")); !warns(c.Warnings, want) || (want == "" && c.Warnings != nil) {
			t.Errorf("%v: %q", size, c.Warnings)
		}
	}
}

func TestPairListNumbersEachPairOnce(t *testing.T) {
	for baseline := -1; baseline < 6; baseline++ {
		list, k := pairList{6, baseline}, 0
		for a := range 6 {
			for b := range 6 {
				want := -1
				if (baseline < 0 && a < b) || (b == baseline && a != b) {
					if x, y := list.at(k); x != a || y != b {
						t.Errorf("%+v: pair %d is %d and %d", list, k, x, y)
					}
					want, k = k, k+1
				}
				near(t, fmt.Sprint(list, a, b), float64(list.index(a, b)), float64(want))
			}
		}
		near(t, "pairs", float64(list.len()), float64(k))
	}
}

func TestSelectingEqualsSorting(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		random, levels := rand.New(rand.NewPCG(rapid.Uint64().Draw(t, "seed"), 0)), rapid.IntRange(1, 1000).Draw(t, "levels")
		values, share := make([]float64, rapid.IntRange(1, 400).Draw(t, "values")), rapid.Float64Range(0, 1).Draw(t, "share")
		for i := range values {
			values[i] = float64(random.IntN(levels))
		}
		if want := quantile(slices.Sorted(slices.Values(values)), share); selectQuantile(values, share) != want {
			t.Fatalf("the quantile is not %v", want)
		}
	})
}

func TestMediansWithoutEachValue(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		values := rapid.SliceOfN(rapid.SampledFrom([]float64{0, 1, 2, 3, 5, 8}), 2, 9).Draw(t, "values")
		got := make([]float64, len(values))
		addMediansWithout(got, values, 1)
		for i := range values {
			if want := median(slices.Concat(values[:i], values[i+1:])); got[i] != want {
				t.Fatalf("without value %d: %v, want %v", i, got[i], want)
			}
		}
	})
}
