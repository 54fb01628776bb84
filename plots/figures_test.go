package plots

import (
	"bufio"
	"compress/gzip"
	"context"
	"errors"
	"fmt"
	"math"
	"os"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"pgregory.net/rapid"

	"evalnb/evallib"
	"evalnb/evallib/agreement"
	"evalnb/evallib/progress"
	"evalnb/evallib/significance"
	"evalnb/internal/testenv"
	"evalnb/plots/internal/layer"
)

func wantColumn(t *testing.T, f *Figure, column string, want ...float64) {
	t.Helper()
	if diff := cmp.Diff(want, f.Table().Column(column), cmpopts.EquateApprox(0, 1e-9)); diff != "" {
		t.Errorf("%s, column %q (−want +got):\n%s", f.kind, column, diff)
	}
}

func wantTexts(t *testing.T, f *Figure, want ...string) {
	t.Helper()
	texts := strings.Join(textsOf(t, svgOf(t, f)), "\n")
	for _, text := range want {
		if !strings.Contains(texts, text) {
			t.Errorf("%s lacks %q in:\n%s", f.kind, text, texts)
		}
	}
}

// resultsOf gives systems called a, b, … with these scores under a measure called m.
func resultsOf(lowerIsBetter bool, scores ...[]float64) *evallib.Results {
	e := evallib.Evaluation{Task: "test", ItemName: "topic", Measures: []evallib.Measure{{Name: "m", Pooling: evallib.Mean("m"), LowerIsBetter: lowerIsBetter}}}
	for i := range scores[0] {
		e.Items = append(e.Items, fmt.Sprint("t", i+1))
	}
	for i, values := range scores {
		e.Systems = append(e.Systems, evallib.SystemCounts{Name: string(rune('a' + i)), Counts: evallib.Counts{"m": values}})
	}
	return must(evallib.NewResults(e))
}

func TestPrecisionAtRankEqualsTrecEval(t *testing.T) {
	table := PrecisionAtRank(robust(t).Select("rutcor03100"), 100).Table()
	file := must(os.Open(testenv.Shared(t, "data", "retrieval", "robust03", "expected", "rutcor03100.txt.gz")))
	defer file.Close()
	checked := 0
	for lines := bufio.NewScanner(must(gzip.NewReader(file))); lines.Scan(); {
		fields := strings.Fields(lines.Text())
		if rank, err := strconv.Atoi(strings.TrimPrefix(fields[0], "P_")); err == nil && rank <= 100 && fields[1] == "all" {
			if checked++; table.Cell(rank-1, "precision").String() != fields[2] {
				t.Errorf("at rank %d: %v, want %s", rank, table.Cell(rank-1, "precision"), fields[2])
			}
		}
	}
	if checked < 2 {
		t.Errorf("only %d ranks were checked", checked)
	}
}

func TestCurveAndBandAreDrawnWhereTheTableSays(t *testing.T) {
	f := InterpolatedPR(simulated("a"))
	table, at := f.Table(), colorsOf(f)
	const row = 3
	y, low, high := table.Column("interpolated precision")[row], table.Column("low")[row], table.Column("high")[row]
	band := layer.Tint(layer.Blue, 0.2)
	if at(0.3, y) != layer.Blue || !near(at(0.3, low+0.008), band) || !near(at(0.3, high-0.008), band) {
		t.Errorf("the line is %v, and its band %v and %v", at(0.3, y), at(0.3, low+0.008), at(0.3, high-0.008))
	}
	if at(0.3, low-0.008).B < band.B+5 && at(0.3, low-0.008).R < band.R+5 || at(0.3, high+0.008).R < band.R+5 {
		t.Error("the band spills over its edges")
	}
	if p := f.Plot(); p.X.Min != 0 || p.X.Max != 1 || p.Y.Min != 0 || p.Y.Max != 1 {
		t.Error("the axes don't run from 0 to 1")
	}
	wantTexts(t, f, "0.0\n0.2\n0.4\n0.6\n0.8\n1.0", "Textbook interpolation", "simulated")
}

func TestASystemKeepsItsLook(t *testing.T) {
	res := simulated(strings.Split("abcdefghi", "")...)
	lookOf := func(f *Figure, system string) layer.Look {
		return f.legend[slices.IndexFunc(f.legend, func(e entry) bool { return e.name == system })].key.(layer.Look)
	}
	want := lookOf(PrecisionAtRank(res, 5), "c")
	for _, f := range []*Figure{InterpolatedPR(res), PrecisionAtRank(res.Select("e", "c"), 5), InterpolatedPR(res.Select("c", "b").Select("c"))} {
		got := lookOf(f, "c")
		if got.Width = want.Width; !reflect.DeepEqual(got, want) {
			t.Errorf("got %v, want %v", got, want)
		}
	}
	// a and h have one colour among the nine.
	all, two := PrecisionAtRank(res, 5), PrecisionAtRank(res.Select("h", "a"), 5)
	if a, h := lookOf(two, "a"), lookOf(two, "h"); a.Color == h.Color || a.Color != lookOf(all, "a").Color || h.Marker != lookOf(all, "h").Marker {
		t.Errorf("two systems look like %v and %v", a, h)
	}
}

func TestCandidateListsShowBaselineAndDifferences(t *testing.T) {
	res := candidates("t", "MI")
	f := PrecisionAtRank(res, 0)
	table, at := f.Table(), colorsOf(f)
	all := must(res.PrecisionCurve("t", 0))
	wantTexts(t, f, "baseline, "+readable(all.Y[len(all.Y)-1]), "ranks with p < 0.05", "Fisher")
	difference, seen := must(res.DifferenceCurve("t", "MI", 0)), map[bool]bool{}
	const around = 30
	for i := around; i+around < len(difference.X); i++ {
		differs := difference.Differs[i]
		if table.Cell(i, "differs").Text != strconv.FormatBool(differs) {
			t.Fatalf("the table is wrong at rank %v", difference.X[i])
		}
		if !slices.Contains(difference.Differs[i-around:i+around], !differs) {
			if seen[differs] = true; (at(difference.X[i], 0.025) == layer.Dark) != differs {
				t.Fatalf("the mark is wrong at rank %v", difference.X[i])
			}
		}
	}
	if len(seen) != 2 {
		t.Error("the lists don't both differ and agree")
	}
}

func TestRankScatter(t *testing.T) {
	// 4 concordant pairs, 1 discordant, and 1 tied in a: τ-b = 3/√(5·6). The ranks give ρ = 3/√(4.5·5).
	res := resultsOf(false, []float64{0.9, 0.1 + 0.2, 0.3, 0.1}, []float64{0.8, 0.7, 0.1, 0.2})
	f := RankScatter(res.Scores("a", "m"), res.Scores("b", "m"))
	wantColumn(t, f, "rank by a", 1, 2.5, 2.5, 4)
	wantColumn(t, f, "rank by b", 1, 2, 4, 3)
	wantTexts(t, f, "τ-b = 0.548", "ρ = 0.632", "t3")

	errors := resultsOf(true, []float64{1, 2, 3, 4})
	f = RankScatter(errors.Scores("a", "m"), res.Scores("b", "m"))
	wantColumn(t, f, "rank by a", 1, 2, 3, 4)
	wantTexts(t, f, "τ-b = 0.667")

	f = RankScatter(evallib.NewScores("flat", []float64{1, 1, 1, 1}), evallib.NewScores("rising", []float64{1, 2, 3, 4}))
	if wantTexts(t, f, "τ-b = undefined"); len(f.Warnings()) != 1 {
		t.Errorf("the warnings are %q", f.Warnings())
	}
}

// Of the 6 pairs of items, 5 are ordered oppositely by the two lists of numbers.
func TestRankScatterAndKendallFollowOneRuleWhereLowerIsBetter(t *testing.T) {
	rising, falling := []float64{1, 2, 3, 4}, []float64{0.8, 0.7, 0.1, 0.2}
	errors, gains := resultsOf(true, rising).Scores("a", "m"), resultsOf(false, falling).Scores("a", "m")
	for name, c := range map[string]struct {
		a, b evallib.Scores
		want string
	}{
		"the first":     {errors, gains, "0.667"},
		"the second":    {gains, errors, "0.667"},
		"both":          {errors, resultsOf(true, falling).Scores("a", "m"), "−0.667"},
		"plain numbers": {errors, must(evallib.NewItemScores("plain", errors.Items(), falling)), "−0.667"},
	} {
		if got := coefficient(must(significance.Kendall(c.a, c.b)).Observed); got != c.want {
			t.Errorf("%s: Kendall gives %s, want %s", name, got, c.want)
		}
		wantTexts(t, RankScatter(c.a, c.b), "τ-b = "+c.want)
	}
}

func TestRankScatterAgreesWithTheTestsAndNamesTheFarthest(t *testing.T) {
	res := robust(t)
	for _, system := range res.Systems() {
		a, b := res.Scores(system, "map"), res.Scores(system, "P_10")
		f := RankScatter(a, b)
		table, worst, gap := f.Table(), "", 0.0
		for i := range table.Len() {
			if d := math.Abs(table.Cell(i, "rank by map").Value - table.Cell(i, "rank by P_10").Value); d > gap {
				worst, gap = table.Cell(i, "topic").Text, d
			}
		}
		wantTexts(t, f, fmt.Sprintf("τ-b = %.3f", must(significance.Kendall(a, b)).Observed), fmt.Sprintf("ρ = %.3f", must(significance.Spearman(a, b)).Observed), worst)
	}
}

func TestShadedBinsAreTheShufflesThatPCounts(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		n, seed := rapid.IntRange(1, 60).Draw(t, "items"), rapid.Uint64().Draw(t, "seed")
		grain := rapid.SampledFrom([]float64{1, 10, 1e9}).Draw(t, "grain")
		a, b := normal(n, seed), normal(n, seed+1)
		for i := range a {
			a[i], b[i] = math.Round(a[i]*grain)/grain, math.Round(b[i]*grain)/grain
		}
		r := significance.Randomization{Alternative: significance.Alternative(rapid.IntRange(0, 2).Draw(t, "side")), Exact: n <= 10}
		if !r.Exact {
			r.Shuffles = 999
		}
		run := r.Paired
		if !r.Exact && rapid.Bool().Draw(t, "unpaired") {
			run = r.Unpaired
		}
		test := must(run(evallib.NewScores("a", a), evallib.NewScores("b", b)))
		null, total, shaded, end := test.Null, 0.0, 0.0, math.Inf(-1)
		for _, bin := range nullBins(null) {
			if !(bin.From < bin.To) || bin.From < end-1e-7 {
				t.Fatalf("the bin %v is empty, or overlaps one that ends at %v", bin, end)
			}
			middle := (bin.From + bin.To) / 2
			if inTail := middle <= null.Below+1e-7 || middle >= null.Above-1e-7; inTail != bin.tail {
				t.Fatalf("the bin %v is on the wrong side of %v or %v", bin, null.Below, null.Above)
			}
			if total, end = total+bin.share, bin.To; bin.tail {
				shaded += bin.share
			}
		}
		if want := float64(test.Extreme) / float64(test.Shuffles); math.Abs(total-1) > 1e-9 || math.Abs(shaded-want) > 1e-9 {
			t.Fatalf("the bins hold %v, and the shaded ones %v; want 1 and %v", total, shaded, want)
		}
	})
}

func TestNullDistribution(t *testing.T) {
	// Five gains of 1: the mean difference is binomial, and 2 of the 32 arrangements reach ±1.
	ones, zeros := evallib.NewScores("a", []float64{1, 1, 1, 1, 1}), evallib.NewScores("b", make([]float64, 5))
	f := NullDistribution(must(significance.Randomization{Exact: true}.Paired(ones, zeros)))
	wantColumn(t, f, "share", 1.0/32, 5.0/32, 10.0/32, 10.0/32, 5.0/32, 1.0/32)
	wantTexts(t, f, "p = 0.0625", "2 of 32 arrangements", "observed, 1", "−0.5")
	if at := colorsOf(f); at(-1.1, 0.02) != layer.Vermilion || at(0.9, 0.02) != layer.Vermilion || at(0.6, 0.02) != layer.Grey {
		t.Error("the wrong bars are shaded")
	}
	if top := f.Plot().Y.Max; top < 10.0/32*1.05 {
		t.Errorf("no headroom below %v", top)
	}

	// The shading begins at the observed value, not at the edge of its bin.
	test := must(significance.Randomization{}.Paired(evallib.NewScores("a", normal(80, 1)), evallib.NewScores("b", normal(80, 2))))
	cut := math.Abs(test.Observed)
	if at := colorsOf(NullDistribution(test)); at(cut+0.006, 0.003) != layer.Vermilion || at(cut-0.006, 0.003) != layer.Grey {
		t.Errorf("beside %v the bars are %v and %v", cut, at(cut-0.006, 0.003), at(cut+0.006, 0.003))
	}
}

func TestDifferences(t *testing.T) {
	scores := [][]float64{{0.5, 0.1 + 0.2, 0.2, 0.9}, {0.1, 0.3, 0.4, 0.8}, {0, 1, 1, 0}, {0.3, 0.5, 0.6, 0.2}}
	res := resultsOf(false, scores...)
	f := Differences(res.Scores("a", "m"), res.Scores("b", "m"))
	wantColumn(t, f, "difference", 0.4, 0.1, 0, -0.2)
	wantTexts(t, f, "a better: 2", "b better: 1", "equal: 1", "t1\nt4\nt2\nt3")
	if at := colorsOf(f); at(0, 0.39) != layer.Blue || at(3, -0.19) != layer.Vermilion || at(1, 0.13) != layer.White {
		t.Error("the bars don't show the differences")
	}
	errors := resultsOf(true, scores...)
	wantTexts(t, Differences(errors.Scores("a", "m"), errors.Scores("b", "m")), "b better: 2", "a better: 1")
	wantColumn(t, DifferenceFromMedian(res, "a", "m"), "median", 0.2, 0.4, 0.5, 0.5)
	wantColumn(t, DifferenceFromMedian(res.Select("c", "b", "a"), "b", "m"), "difference", 0, 0, 0, 0)
}

func TestIntervals(t *testing.T) {
	// Each has a standard deviation of 1, and t(2) is √(2·0.95²/(1−0.95²)).
	margin := math.Sqrt(2*0.95*0.95/(1-0.95*0.95)) / math.Sqrt(3)
	scores := [][]float64{{4, 5, 6}, {14, 15, 16}}
	f := Intervals(resultsOf(false, scores...), "m").Baseline(-7).Ceiling(30)
	wantColumn(t, f, "low", 15-margin, 5-margin)
	wantTexts(t, f, "baseline, −7", "ceiling, 30", "95% t interval")
	if at, x := colorsOf(f), f.Plot().X; at(15, 0) != layer.Vermilion || at(5, 1) != layer.Blue || x.Min > -7 || x.Max < 30 {
		t.Error("a system is off its row, or a level is off the axis")
	}
	wantColumn(t, Intervals(resultsOf(true, scores...), "m"), "m", 5, 15)
	wantColumn(t, IntervalsOf(&significance.Interval{Name: "x", Value: 1, Low: 0, High: 3}), "high", 3)
}

func TestSignificanceMatrix(t *testing.T) {
	noise := normal(30, 1)
	shifted := func(by float64, seed uint64) (values []float64) {
		for i, v := range normal(30, seed) {
			values = append(values, by+noise[i]+v/10)
		}
		return values
	}
	worse, alike := layer.Tint(layer.Orange, 0.75), layer.Tint(layer.Grey, 0.22)
	for _, lowerIsBetter := range []bool{false, true} {
		sign := map[bool]float64{false: 1, true: -1}[lowerIsBetter]
		res := resultsOf(lowerIsBetter, shifted(0, 2), shifted(sign, 3), shifted(0, 2))
		f := SignificanceMatrix(must(significance.Compare(res)), "m")
		wantTexts(t, f, "b\na\nc")
		if at := colorsOf(f); at(1.3, 0.3) != layer.Blue || at(0.3, 1.3) != worse || at(2.3, 1.3) != alike || at(0.3, 0.3) != layer.White {
			t.Errorf("lower is better: %v; a cell has the wrong colour", lowerIsBetter)
		}
		at := colorsOf(SignificanceMatrix(must(significance.Comparer{Baseline: "a"}.Compare(res)), "m"))
		if at(0.4, 0.3) != layer.Blue || at(0.4, 1.3) != layer.White || at(0.4, 2.3) != alike {
			t.Errorf("lower is better: %v; against a baseline, a cell has the wrong colour", lowerIsBetter)
		}
	}
	for p, want := range map[float64]string{0.05: ".050", 0.0501: ".051", 0.0009: "<.001", 0.001: ".001", 0.234: ".24", 1: "1"} {
		if got := shortP(p); got != want {
			t.Errorf("%v reads %s, want %s", p, got, want)
		}
	}
}

func TestConfusionMatrix(t *testing.T) {
	f := ConfusionMatrix(must(agreement.ConfusionMatrix(must(agreement.NewRatingsFromMatrix([]string{"yes", "Yes"}, [][]int{{2000, 0}, {10, 15}})))))
	wantColumn(t, f, "yes", 2000, 10)
	wantColumn(t, f, "Yes", 0, 15)
	wantTexts(t, f, "2,000\n0\n10\n15")
	if at := colorsOf(f); len(f.Table().Columns()) != 3 || at(0.3, 0.3) != layer.Blue || at(0.3, 1.3).R <= at(0.3, 1.3).B {
		t.Error("the totals are drawn, or a cell has the wrong colour")
	}
	wantColumn(t, ConfusionMatrix(confusions("a", "total")), "total", 5, 170) // a label, since it is no sum
	wantTexts(t, ConfusionMatrix(confusions("a", "b")), "gold", "system")
}

func TestKappaByPrevalenceEqualsCohensKappa(t *testing.T) {
	table := KappaByPrevalence(0.9).Table()
	prevalence, kappa := table.Column("prevalence"), table.Column("kappa")
	for i, p := range prevalence {
		// Cohen's kappa of the 2 × 2 table (a, b; c, d) for 1,000 items.
		a, b, c, d := 1000*p-50, 50.0, 50.0, 950-1000*p
		if want := 2 * (a*d - b*c) / ((a+b)*(b+d) + (a+c)*(c+d)); math.Abs(kappa[i]-want) > 1e-9 {
			t.Errorf("at %v: %v, want %v", p, kappa[i], want)
		}
	}
	if math.Abs(prevalence[0]-0.05) > 1e-9 || math.Abs(prevalence[len(prevalence)-1]-0.95) > 1e-9 {
		t.Errorf("prevalence runs over %v", prevalence)
	}
}

func TestHistogram(t *testing.T) {
	wantColumn(t, Histogram([]float64{1, 3, 3, 4}), "count", 1, 0, 2, 1)
	wantColumn(t, Histogram([]float64{0, 0.1, 0.2, 0.3, 0.3, 0.4, 0.5, 0.6, 0.7}), "count", 1, 1, 1, 2, 1, 1, 2)
	rapid.Check(t, func(t *rapid.T) {
		values := rapid.SliceOfN(rapid.Float64Range(-1e300, 1e300), 1, 50).Draw(t, "values")
		table, total := Histogram(values).Table(), 0.0
		for _, n := range table.Column("count") {
			total += n
		}
		if int(total) != len(values) || table.Len() > 200 {
			t.Fatalf("%d bins hold %v of %d values", table.Len(), total, len(values))
		}
	})
}

func TestSweep(t *testing.T) {
	if got := Steps(0, 0.3, 0.1); !slices.Equal(got, []float64{0, 0.1, 0.2, 0.3}) {
		t.Errorf("the steps are %v", got)
	}
	f := Sweep([]float64{9, 1, 4}, math.Sqrt, math.Abs).XLabel("n").Legend("root")
	wantColumn(t, f, "n", 1, 4, 9)
	wantColumn(t, f, "root", 1, 2, 3)
	wantColumn(t, f, "line 2", 1, 4, 9)

	ctx, cancel := context.WithCancel(t.Context())
	defer progress.Watch(ctx, nil)()
	stopped := Sweep(Steps(1, 1e6, 1), func(x float64) float64 { cancel(); return x })
	if err := stopped.Err(); !errors.Is(err, context.Canceled) {
		t.Errorf("an interrupted sweep gives %v", err)
	}
}
