package significance

import (
	"context"
	"errors"
	"math"
	"math/rand/v2"
	"reflect"
	"runtime"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"evalnb/evallib"
	"evalnb/evallib/progress"
)

// Tenths far from 0 tie in decimal but not in binary; the brute force counts in integers.
func TestExactPairedEqualsBruteForce(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		n := rapid.IntRange(1, 10).Draw(t, "items")
		offset, unit := rapid.SampledFrom([]int{0, 9, 100_000}).Draw(t, "offset"), rapid.SampledFrom([]float64{1e-30, 0.1, 1e20}).Draw(t, "unit")
		var a, b []float64
		var differences []int
		for range n {
			x, y := rapid.IntRange(0, 6).Draw(t, "a"), rapid.IntRange(0, 6).Draw(t, "b")
			a, b, differences = append(a, float64(x+offset)*unit), append(b, float64(y+offset)*unit), append(differences, x-y)
		}
		signed := func(flips int) (sum int) {
			for i, d := range differences {
				sum += d * (1 - 2*(flips>>i&1))
			}
			return sum
		}
		var want [3]float64
		for flips := range 1 << n {
			s, observed := signed(flips), signed(0)
			for side, extreme := range []bool{s*s >= observed*observed, s >= observed, s <= observed} {
				if extreme {
					want[side] += 1 / float64(int(1)<<n)
				}
			}
		}
		for side := range want {
			test := must(Randomization{Exact: true, Alternative: Alternative(side)}.Paired(plain(a...), plain(b...)))
			if test.P != want[side] || math.Abs(shaded(test.Null)-want[side]) > 1e-12 {
				t.Fatalf("%v: p = %v with %v shaded, want %v", Alternative(side), test.P, shaded(test.Null), want[side])
			}
		}
	})
}

func shaded(null *NullDistribution) (share float64) {
	for i, v := range null.Values {
		if v <= null.Below || v >= null.Above {
			share += null.Shares[i]
		}
	}
	return share
}

func TestNullIsBoundedAndMatchesTheCount(t *testing.T) {
	results := simulate(2, 22, 0.05, 1)
	a, b := results.Scores("s0", "ap"), results.Scores("s1", "ap")
	for _, test := range []*Test{must(Randomization{Exact: true}.Paired(a, b)), must(Randomization{Shuffles: 200_000}.Paired(a, b)),
		must(Randomization{}.Unpaired(a, b)), must(Bootstrap{}.Shift(a, b))} {
		if n := len(test.Null.Values); n > 2100 || n < 500 || !slices.IsSorted(test.Null.Values) {
			t.Errorf("%s keeps %d values", test.Method, n)
		}
		near(t, test.Method, shaded(test.Null), float64(test.Extreme)/float64(test.Shuffles))
	}
}

func TestKendallEqualsItsDefinition(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		values := rapid.SliceOfN(rapid.SampledFrom([]float64{0, 1, 2, 3, 5, 8}), 12, 12)
		x, y := values.Draw(t, "x"), values.Draw(t, "y")
		sign := func(v float64) float64 { return min(1, max(-1, v)) }
		var xy, xx, yy float64
		for i := range x {
			for j := range i {
				dx, dy := sign(x[i]-x[j]), sign(y[i]-y[j])
				xy, xx, yy = xy+dx*dy, xx+dx*dx, yy+dy*dy
			}
		}
		got, want := must(Kendall(plain(x...), plain(y...))), xy/math.Sqrt(xx*yy)
		if math.Abs(got.Observed-want) > 1e-12 || math.IsNaN(want) != warns(got.Warnings, "undefined") {
			t.Fatalf("got %v, want %v", got, want)
		}
	})
}

func TestSeveralStrataEqualTheirCombination(t *testing.T) {
	x, y := plain(1, 0, 1, 0, 0, 1, 0, 1, 1), plain(3, 1, 7, 4, 2, 9, 5, 6, 4)
	teacher, sex := strings.Split("aaaabbbbb", ""), strings.Split("ffmmffmmm", "")
	test := must(Randomization{Exact: true, Alternative: Greater, Strata: [][]string{teacher, sex}}.Independence(x, y))
	// In three strata of two the 1 has the higher value. In the last, 6+4 is beaten by 6+5, by less than any other swap loses.
	near(t, "arrangements", float64(test.Shuffles), 2*2*2*3)
	near(t, "p", test.P, 2.0/24)
}

func TestUndefinedShufflesAreLeftOutOpenly(t *testing.T) {
	precision := func(matched, system []float64) evallib.Scores {
		return must(evallib.NewCountScores("x", nil, evallib.Counts{"m": matched, "s": system}, evallib.Measure{Pooling: evallib.Ratio("m", "s")}))
	}
	test := must(Randomization{Exact: true}.Paired(precision([]float64{0.1, 0}, []float64{0.3, 0}), precision([]float64{0, 0.7}, []float64{0, 0.7})))
	if test.P != 1 || test.Shuffles != 2 || !warns(test.Warnings, "undefined in 50%") {
		t.Error(test)
	}
}

func TestSimulateAndMedian(t *testing.T) {
	heads := func(r *rand.Rand) (n float64) {
		for range 20 {
			n += float64(r.IntN(2))
		}
		return n
	}
	sampledNear(t, "15 heads of 20", must(MonteCarlo{}.Simulate(15, heads)), 2*21700.0/(1<<20))
	// Of the 10 ways to pick 3 of 1…5, three have the median 4.
	sampledNear(t, "median", must(MonteCarlo{Statistic: Median, Alternative: Greater}.Test(plain(1, 4, 5), plain(1, 2, 3, 4, 5))), 0.3)
	// Of the 20 ways to split 1…6 in two, {4, 5, 6} and {3, 5, 6} have medians 5 and 2.
	near(t, "medians", must(Randomization{Exact: true, Statistic: Median, Alternative: Greater}.Unpaired(plain(4, 5, 6), plain(1, 2, 3))).P, 0.1)
}

func TestClassicalExamples(t *testing.T) {
	near(t, "tea tasting", must(Fisher(3, 1, 1, 3)).P, 34.0/70)
	near(t, "exact table", must(Randomization{Exact: true}.Contingency([][]int{{3, 1}, {1, 3}})).P, 34.0/70)
	sampledNear(t, "shuffled table", must(Randomization{}.Contingency([][]int{{3, 1}, {1, 3}})), 34.0/70)
	near(t, "no successes", must(BinomialInterval(0, 10)).High, 1-math.Pow(0.025, 0.1))
	near(t, "mean of two", must(ConfidenceInterval(plain(0, 2))).High, 1+math.Tan(0.475*math.Pi))
	geometric := func(values ...float64) evallib.Scores {
		return must(evallib.NewCountScores("x", nil, evallib.Counts{"log": values}, evallib.Measure{Pooling: evallib.GeometricMean("log")}))
	}
	near(t, "t on logs", must(PairedT(geometric(-1, -2, -1), geometric(-2, -4, -4))).Observed, 2*math.Sqrt(3))
}

// everyKind runs each kind of resampling.
func everyKind() map[string]func() (any, error) {
	results := simulate(3, 150, 0.01, 2)
	a, b, f, g := results.Scores("s0", "ap"), results.Scores("s1", "ap"), results.Scores("s0", "F"), results.Scores("s1", "F")
	few := results.Items()[:19]
	return map[string]func() (any, error){
		"paired":       func() (any, error) { return Randomization{Seed: 1, Shuffles: 150_000}.Paired(a, b) },
		"pooled":       func() (any, error) { return Randomization{Seed: 1}.Paired(f, g) },
		"exact":        func() (any, error) { return Randomization{Exact: true}.Paired(a.Subset(few...), b.Subset(few...)) },
		"unpaired":     func() (any, error) { return Randomization{Seed: 1}.Unpaired(f, g) },
		"independence": func() (any, error) { return Randomization{Seed: 1}.Independence(a, b) },
		"table":        func() (any, error) { return Randomization{Exact: true}.Contingency([][]int{{5, 2}, {3, 9}}) },
		"bootstrap":    func() (any, error) { return Bootstrap{Kind: BCa}.DifferenceInterval(f, g) },
		"monte carlo":  func() (any, error) { return MonteCarlo{}.Test(a.Subset(few...), a) },
		"compare":      func() (any, error) { return Compare(results) },
		"many systems": func() (any, error) { return Compare(simulate(46, 30, 0.005, 2), "ap") },
		"tukey":        func() (any, error) { return Comparer{Correction: Tukey}.Compare(results, "ap") },
	}
}

func TestAnyNumberOfCoresGivesOneAnswer(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	outcome := func(run func() (any, error), cores int) any {
		runtime.GOMAXPROCS(cores)
		result := must(run())
		if c, ok := result.(*Comparison); ok {
			return c.Pairs("ap")
		}
		return result
	}
	for name, run := range everyKind() {
		if one := outcome(run, 1); !reflect.DeepEqual(one, outcome(run, 2)) || !reflect.DeepEqual(one, outcome(run, 8)) {
			t.Errorf("%s depends on the number of cores", name)
		}
	}
}

func TestInterrupt(t *testing.T) {
	kinds := everyKind()
	ctx, cancel := context.WithCancel(t.Context())
	defer progress.Watch(ctx, func(progress.Report) { cancel() })()
	if _, err := (Randomization{Shuffles: 1 << 50}).Paired(plain(1, 2), plain(2, 4)); !errors.Is(err, context.Canceled) {
		t.Errorf("an endless test ended with %v", err)
	}
	for name, run := range kinds {
		if _, err := run(); !errors.Is(err, context.Canceled) {
			t.Errorf("%s ended with %v", name, err)
		}
	}
}

func TestRefusals(t *testing.T) {
	results := simulate(2, 40, 0, 3)
	a, b, f := results.Scores("s0", "ap"), results.Scores("s1", "ap"), results.Scores("s0", "F")
	for want, err := range map[string]error{
		"EVALNB_MAX_ARRANGEMENTS":   second(Randomization{Exact: true}.Paired(a, b)),
		"EVALNB_MAX_REPLICATES":     second(Bootstrap{Replicates: 1e9}.ConfidenceInterval(a)),
		"EVALNB_MAX_SHUFFLED_ITEMS": second(Randomization{}.Contingency([][]int{{1e7, 1}, {1, 1}})),
		"2^76.5":                    second(Randomization{Exact: true}.Unpaired(a, b)),
		"2^159":                     second(Randomization{Exact: true}.Independence(a, b)),
		"either Shuffles or Exact":  second(Randomization{Exact: true, Shuffles: 9}.Paired(a, b)),
		"Shuffles is -1":            second(Randomization{Shuffles: -1}.Paired(a, b)),
		"scores of one measure":     second(Randomization{}.Paired(a, f)),
		"CommonItems":               second(Randomization{}.Paired(a, b.Subset("1", "2"))),
		"pair by position":          second(Randomization{}.Paired(plain(1), plain(1, 2))),
		"no items":                  second(Randomization{}.Paired(evallib.Scores{}, evallib.Scores{})),
		"undefined for item 2":      second(Randomization{}.Paired(plain(1, math.NaN()), plain(1, 2))),
		"one label for each":        second(Randomization{Strata: [][]string{{"x"}}}.Unpaired(a, b)),
		"doesn't fit":               second(Randomization{Statistic: Median}.Independence(a, b)),
		"one value throughout":      second(Randomization{}.Independence(plain(1, 1, 1), plain(1, 2, 3))),
		"the t test needs a mean":   second(PairedT(f, f)),
		"Wilcoxon's test needs":     second(Wilcoxon(f, f)),
		"1 (right) or 0 (wrong)":    second(McNemar(a, b)),
		"Confidence is 95":          second(Bootstrap{Confidence: 95}.ConfidenceInterval(a)),
		"give the successes first":  second(BinomialInterval(10, 8)),
		"give the sample first":     second(MonteCarlo{}.Test(a, a.Subset("1"))),
		"p-value 2 is 1.5":          second(Adjust([]float64{0.5, 1.5}, Holm)),
		"row 2 of the table":        second(ChiSquared([][]int{{1, 2}, {3}})),
		"2 systems or more":         second(Compare(results.Select("s0"))),
		"ap, F, cost":               second(Compare(results, "recall")),
		"s0, s1":                    second(Comparer{Baseline: "bm25"}.Compare(results)),
		"one-sided Test needs a Ba": second(Comparer{Test: Classical{Alternative: Greater}.Sign}.Compare(results, "ap")),
	} {
		wantError(t, err, want)
	}
	if test := must(Randomization{CommonItems: true}.Paired(a, b.Subset("2", "1"))); test.Items != 2 || !warns(test.Warnings, "38 only for some") {
		t.Error(test)
	}
}

func TestAnUnpairedTestOfTheSameItemsWarns(t *testing.T) {
	results := simulate(2, 4, 0, 3)
	a, b := results.Scores("s0", "ap"), results.Scores("s1", "ap")
	for _, run := range []func(a, b evallib.Scores) (*Test, error){Randomization{}.Unpaired, WelchT} {
		if same, apart := must(run(a, b)), must(run(a.Subset("1", "2"), b.Subset("3", "4"))); !warns(same.Warnings, "the same topics") || apart.Warnings != nil {
			t.Error(same, apart)
		}
	}
}

func TestNamesStayText(t *testing.T) {
	a, b := evallib.NewScores("<script>$x$\a", []float64{1, 2, 4}), evallib.NewScores("系&", []float64{0, 3, 1})
	for _, view := range []evallib.View{must(Randomization{}.Paired(a, b)), must(PairedT(a, b)), must(DifferenceInterval(a, b))} {
		if html := string(must(view.MIMEBundle())["text/html"]); strings.ContainsAny(html, "\a") || !strings.Contains(html, "&lt;script&gt;") || !strings.Contains(html, "系&amp;") {
			t.Error(html)
		}
	}
}
