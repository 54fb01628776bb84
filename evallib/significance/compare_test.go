package significance

import (
	"math"
	"slices"
	"strings"
	"testing"

	"evalnb/evallib"
)

func TestCompareEqualsItsParts(t *testing.T) {
	results := simulate(5, 70, 0.04, 4)
	c := must(Comparer{Seed: 7, Shuffles: 9999}.Compare(results))
	for _, measure := range c.Measures() {
		var raw []float64
		for _, p := range c.Pairs(measure) {
			a, b := results.Scores(p.A, measure), results.Scores(p.B, measure)
			test, interval := must(Randomization{Seed: 7, Shuffles: 9999}.Paired(a, b)), must(DifferenceInterval(a, b))
			if measure == "F" {
				interval = must(Bootstrap{Seed: 7, Replicates: 1999}.DifferenceInterval(a, b))
			}
			near(t, measure+" p", p.P, test.P)
			near(t, measure+" difference", p.Difference, a.Value()-b.Value())
			near(t, measure+" low", p.Low, interval.Low)
			near(t, measure+" high", c.Pair(p.B, p.A, measure).Low, -interval.High)
			raw = append(raw, p.P)
			if measure == "cost" {
				near(t, "wins", float64(p.Wins), must(Sign(b, a)).Observed)
			}
			if (p.Difference < 0) != (measure == "cost") || p.Wins+p.Ties+p.Losses != 70 {
				t.Errorf("%s: A is not the better one in %+v", measure, p)
			}
		}
		for k, adjusted := range must(Adjust(raw, Holm)) {
			near(t, "adjusted", c.Pairs(measure)[k].AdjustedP, adjusted)
		}
	}
}

func TestSystemsShareAGroupExactlyWhenTheyDontDiffer(t *testing.T) {
	c := must(Compare(simulate(17, 40, 0.02, 5), "ap", "cost"))
	for _, measure := range c.Measures() {
		groups, significant := c.Groups(measure), 0
		for _, p := range c.Pairs(measure) {
			shared := slices.ContainsFunc(groups, func(g []string) bool { return slices.Contains(g, p.A) && slices.Contains(g, p.B) })
			if shared == p.Significant {
				t.Errorf("%+v, but they share a group: %v", p, shared)
			}
			if p.Significant {
				significant++
			}
		}
		if significant == 0 || significant == 136 {
			t.Errorf("%d pairs differ, so the test shows nothing", significant)
		}
	}
}

func TestShufflesGrowWithTheFamily(t *testing.T) {
	results := simulate(33, 30, 0.02, 6)
	if c := must(Compare(results, "ap")); !c.Pair("s32", "s0", "ap").Significant || warns(c.Warnings, "no pair can") {
		t.Error(c)
	}
	if c := must(Comparer{Shuffles: 9999}.Compare(results, "ap")); len(c.Groups("ap")) != 1 || !warns(c.Warnings, "takes 10,559 shuffles") {
		t.Error(c)
	}
}

func TestBaselineAndOwnTest(t *testing.T) {
	results := simulate(4, 30, 0.08, 7)
	c := must(Comparer{Baseline: "s1", Test: PairedT, Correction: Bonferroni}.Compare(results, "AP"))
	want := min(1, 3*must(PairedT(results.Scores("s3", "ap"), results.Scores("s1", "ap"))).P)
	near(t, "adjusted p", c.Table().Value("s3", "ap p"), want)
	if want := "Paired t test, two-sided, on 30 topics; Bonferroni's correction over each measure's 3 pairs with s1"; !strings.HasPrefix(c.Table().Caption(), want) {
		t.Errorf("the caption is %q", c.Table().Caption())
	}
}

func TestTukeyEqualsEnumeration(t *testing.T) {
	scores := [][3]float64{{1, 4, 6}, {2, 2, 7}, {0, 5, 4}, {3, 1, 6}}
	e := evallib.Evaluation{Items: []string{"1", "2", "3", "4"}, Measures: []evallib.Measure{{Name: "m", Pooling: evallib.Mean("m")}}}
	for s, name := range []string{"a", "b", "c"} {
		e.Systems = append(e.Systems, evallib.SystemCounts{Name: name, Counts: evallib.Counts{"m": {scores[0][s], scores[1][s], scores[2][s], scores[3][s]}}})
	}
	const shuffles, arrangements = 99_999, 6 * 6 * 6 * 6
	orders := [][3]int{{0, 1, 2}, {0, 2, 1}, {1, 0, 2}, {1, 2, 0}, {2, 0, 1}, {2, 1, 0}}
	for _, p := range must(Comparer{Correction: Tukey, Shuffles: shuffles}.Compare(must(evallib.NewResults(e)))).Pairs("m") {
		exact := 0.0
		for code := range arrangements {
			var totals [3]float64
			for _, row := range scores {
				for s, from := range orders[code%6] {
					totals[s] += row[from]
				}
				code /= 6
			}
			if slices.Max(totals[:])-slices.Min(totals[:]) >= 4*p.Difference {
				exact += 1.0 / arrangements
			}
		}
		sampledNear(t, p.A+p.B, &Test{P: p.AdjustedP, Shuffles: shuffles, Null: &NullDistribution{}}, exact)
	}
}

func TestUntestableMeasuresAreLeftOutOpenly(t *testing.T) {
	system := func(name string, v ...float64) evallib.SystemCounts {
		return evallib.SystemCounts{Name: name, Counts: evallib.Counts{"m": v}, Values: map[string]float64{"whole": 1}}
	}
	results := must(evallib.NewResults(evallib.Evaluation{
		Items:    []string{"1", "2"},
		Measures: []evallib.Measure{{Name: "m", Pooling: evallib.Mean("m")}, {Name: "size", Pooling: evallib.Sum("m"), Descriptive: true}, {Name: "whole"}},
		Systems:  []evallib.SystemCounts{system("a", 1, 2), system("b", 1, 2), system("c", 1, math.NaN())},
	}))
	c := must(Compare(results))
	if len(c.Measures()) != 1 || c.Pair("a", "b", "m").P != 1 ||
		!warns(c.Warnings, "size describes the data") || !warns(c.Warnings, "whole is not pooled") || !warns(c.Warnings, "c m is undefined, so it is compared with no other") {
		t.Error(c)
	}
	wantError(t, second(Compare(results, "whole")), "not pooled")
}

func TestRanges(t *testing.T) {
	if got := ranges([]int{9, 4, 2, 6, 5}); got != "2, 4–6, 9" {
		t.Error(got)
	}
}

func TestAnUndefinedScoreIsNoTie(t *testing.T) {
	// The items are a win, a tie, undefined for both, and undefined for b.
	results := must(evallib.NewResults(evallib.Evaluation{
		Items:    []string{"1", "2", "3", "4"},
		Measures: []evallib.Measure{{Name: "precision", Pooling: evallib.Ratio("right", "given")}},
		Systems: []evallib.SystemCounts{
			{Name: "a", Counts: evallib.Counts{"right": {2, 1, 0, 1}, "given": {2, 2, 0, 1}}},
			{Name: "b", Counts: evallib.Counts{"right": {1, 1, 0, 0}, "given": {2, 2, 0, 0}}},
		},
	}))
	c := must(Compare(results))
	if p := c.Pair("a", "b", "precision"); p.Wins != 1 || p.Ties != 1 || p.Losses != 0 || !strings.Contains(c.PairTable("precision").String(), "leave out") {
		t.Errorf("%+v\n%v", p, c.PairTable("precision"))
	}
}
