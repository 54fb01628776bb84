package significance

import (
	"fmt"
	"math"
	"slices"
	"testing"

	"evalnb/evallib"
	"evalnb/evallib/significance/internal/resample"
)

func TestPairedReferences(t *testing.T) {
	t.Setenv("EVALNB_MAX_ARRANGEMENTS", fmt.Sprint(int64(1)<<60))
	for _, file := range []string{"paired_no_ties.csv", "paired_ties_zeros.csv", "paired_float_near_ties.csv", "paired_60.csv"} {
		t.Run(file, func(t *testing.T) {
			r := resampled(t, file)
			a, b := r.scores("a"), r.scores("b")
			for name, side := range map[string]Alternative{"two-sided": TwoSided, "greater": Greater, "less": Less} {
				exact := must(Randomization{Exact: true, Alternative: side}.Paired(a, b))
				r.check(t, "permutation_exact/"+name, exact.P)
				r.check(t, "mean_difference", exact.Observed)
				sampledNear(t, name, must(Randomization{Shuffles: 99_999, Alternative: side}.Paired(a, b)), exact.P)
			}
			student := must(PairedT(a, b))
			r.check(t, "paired_t/t", student.Observed)
			r.check(t, "paired_t/p", student.P)
			r.check(t, "paired_t/ci95/0", student.Interval.Low)
			r.check(t, "paired_t/ci95/1", must(DifferenceInterval(a, b)).High)
			r.check(t, "sign_test/positive", must(Sign(a, b)).Observed)
			r.check(t, "sign_test/p", must(Sign(a, b)).P)
			checkWilcoxon(t, r, "wilcoxon_zeros_dropped/", false)
			if file == "paired_ties_zeros.csv" {
				checkWilcoxon(t, r, "wilcoxon_pratt/", true)
			}
		})
	}
}

func checkWilcoxon(t *testing.T, r reference, prefix string, pratt bool) {
	t.Helper()
	for name, approximation := range map[string]Approximation{"p_exact": 0, "p_normal": Normal, "p_normal_continuity": NormalWithContinuity} {
		c := Classical{Approximation: approximation, Pratt: pratt}
		test := must(c.Wilcoxon(r.scores("a"), r.scores("b")))
		r.check(t, prefix+name, test.P)
		r.check(t, prefix+"w_plus", test.Observed)
		r.check(t, prefix+"w_minus", must(c.Wilcoxon(r.scores("b"), r.scores("a"))).Observed)
	}
}

func TestUnpairedReferences(t *testing.T) {
	for _, c := range []struct {
		file, prefix string
		stratified   bool
	}{{"unpaired.csv", "", false}, {"stratified.csv", "ignoring_strata/", false}, {"stratified.csv", "within_strata/", true}} {
		r := resampled(t, c.file)
		values, strata := map[string][]float64{}, map[string][]string{}
		var inA []float64
		for i, group := range r.text("group") {
			values[group], strata[group] = append(values[group], r.numbers("value")[i]), append(strata[group], r.records[i+1][0])
			inA = append(inA, map[string]float64{"a": 1}[group])
		}
		a, b := plain(values["a"]...), plain(values["b"]...)
		for name, side := range map[string]Alternative{"two_sided_doubled": TwoSided, "greater": Greater, "less": Less} {
			grouped, byItem := Randomization{Exact: true, Alternative: side}, Randomization{Exact: true, Alternative: side}
			if c.stratified {
				grouped.Strata, byItem.Strata = [][]string{slices.Concat(strata["a"], strata["b"])}, [][]string{r.text("stratum")}
			}
			test := must(grouped.Unpaired(a, b))
			r.check(t, c.prefix+name, test.P)
			r.check(t, c.prefix+"arrangements", float64(test.Shuffles))
			r.check(t, c.prefix+"mean_a_minus_mean_b", test.Observed)
			r.check(t, c.prefix+name, must(byItem.Independence(plain(inA...), r.scores("value"))).P)
			grouped.Exact = false
			sampledNear(t, c.prefix+name, must(grouped.Unpaired(a, b)), test.P)
			if side == Greater {
				grouped.Exact, grouped.Custom = true, func(x, y []float64) float64 { return math.Abs(mean(x) - mean(y)) }
				r.check(t, c.prefix+"two_sided_absolute", must(grouped.Unpaired(a, b)).P)
			}
		}
		if !c.stratified {
			r.check(t, c.prefix+"welch_t_p", must(WelchT(a, b)).P)
		}
	}
}

func TestPooledCountReferences(t *testing.T) {
	recall, precision := evallib.Ratio("correct", "possible"), evallib.Ratio("correct", "actual")
	for _, file := range []string{"muc_style_16.csv", "muc_style_100.csv"} {
		r := resampled(t, file)
		for name, pooling := range map[string]evallib.Pooling{"recall": recall, "precision": precision, "f1": evallib.F(precision, recall, 1)} {
			system := func(s string) evallib.Scores {
				counts := evallib.Counts{"possible": r.numbers("possible"), "correct": r.numbers(s + "_correct"), "actual": r.numbers(s + "_actual")}
				return must(evallib.NewCountScores(s, nil, counts, evallib.Measure{Name: name, Pooling: pooling}))
			}
			a, b, want := system("a"), system("b"), r.want(name+"/p_absolute_difference")
			r.check(t, name+"/a", a.Value())
			sampledNear(t, name, must(Randomization{Shuffles: 199_999}.Paired(a, b)), want)
			if a.Len() == 16 {
				near(t, name, must(Randomization{Exact: true}.Paired(a, b)).P, want)
				continue
			}
			// No setting raises the limit this far, but whole counts keep the enumeration small.
			p := must(pair(a, b, false))
			test := &Test{Observed: p.difference(), Exact: true}
			tallies := test.tallies(p.tolerance(), true)
			if err := p.enumerateSwaps(p.gains(), differingItems(p.gains()), tallies); err != nil {
				t.Fatal(err)
			}
			test.count(tallies, true)
			near(t, name, test.P, want)
		}
	}
}

func TestMcNemarReferences(t *testing.T) {
	r := resampled(t, "mcnemar.csv")
	for i, onlyA := range r.numbers("only_a") {
		onlyB := r.numbers("only_b")[i]
		for name, approximation := range map[string]Approximation{"p_exact": 0, "p_chisq": Normal, "p_chisq_continuity": NormalWithContinuity} {
			want := r.want(fmt.Sprint(i, "/", name))
			if onlyA+onlyB == 0 {
				want = trap(t, "mcnemar_no_discordant_pairs").want("p")
			}
			near(t, name, must(Classical{Approximation: approximation}.McNemarCounts(int(onlyA), int(onlyB))).P, want)
		}
		a := slices.Concat(repeat(1, 3+int(onlyA)), repeat(0, int(onlyB)+2))
		b := slices.Concat(repeat(1, 3), repeat(0, int(onlyA)), repeat(1, int(onlyB)), repeat(0, 2))
		r.check(t, fmt.Sprint(i, "/p_exact"), must(McNemar(plain(a...), plain(b...))).P)
	}
}

func repeat(v float64, n int) []float64 { return slices.Repeat([]float64{v}, n) }

func TestCorrectionReferences(t *testing.T) {
	r := resampled(t, "pvalues.csv")
	for name, correction := range map[string]Correction{"bonferroni": Bonferroni, "holm": Holm, "BH": BenjaminiHochberg, "BY": BenjaminiYekutieli} {
		for i, p := range must(Adjust(r.numbers("p"), correction)) {
			r.check(t, fmt.Sprint(name, "/", i), p)
		}
	}
}

func TestCorrelationReferences(t *testing.T) {
	for file, columns := range map[string][2]string{"ranks_ties.csv": {"x", "y"}, "ranks_no_ties.csv": {"x", "y"}, "election_1844.csv": {"Participation", "Spread"}} {
		r := resampled(t, file)
		x, y := r.scores(columns[0]), r.scores(columns[1])
		rough := Classical{Approximation: Normal}
		for name, test := range map[string]*Test{"pearson": must(Pearson(x, y)), "spearman": must(rough.Spearman(x, y)), "kendall_tau_b": must(rough.Kendall(x, y))} {
			r.check(t, name, test.Observed)
			r.check(t, name+"_p_asymptotic", test.P)
		}
		if x.Len() > 8 {
			sampledNear(t, file, must(Randomization{Shuffles: 199_999, Alternative: Less}.Independence(x, y)), r.want("permutation_p_less"))
			continue
		}
		for name, statistic := range map[string]Statistic{"kendall_p_exact": KendallTau, "spearman_p_exact": SpearmanRho} {
			r.check(t, name+"/two_sided_doubled", must(Randomization{Exact: true, Statistic: statistic}.Independence(x, y)).P)
			r.check(t, name+"/greater", must(Randomization{Exact: true, Statistic: statistic, Alternative: Greater}.Independence(x, y)).P)
			r.check(t, name+"/two_sided_doubled", must(Classical{}.correlate(statistic, x, y)).P)
		}
	}
}

func TestSecession(t *testing.T) {
	r := resampled(t, "secession_1861_reconstructed.csv")
	var table [][]int
	for i, yes := range r.numbers("secession") {
		table = append(table, []int{int(yes), int(r.numbers("union")[i])})
	}
	exact := must(Randomization{Exact: true, Statistic: AbsoluteDeviation}.Contingency(table))
	r.check(t, "sum_abs_deviation", exact.Observed)
	r.check(t, "p_exact", exact.P)
	sampled := must(Randomization{Shuffles: 999, Statistic: AbsoluteDeviation}.Contingency(table))
	r.check(t, "sum_abs_deviation", sampled.Observed)
	r.check(t, "published/p", sampled.P)
	r.check(t, "chisq", must(ChiSquared(table)).Observed)
	r.check(t, "chisq_p", must(ChiSquared(table)).P)
}

func TestNoreensConfidence(t *testing.T) {
	r := resampled(t, "noreen_counts.csv")
	for i, extreme := range r.numbers("nge") {
		shuffles := r.numbers("shuffles")[i]
		r.check(t, fmt.Sprint("values/", i, "/p"), sampledP(extreme, shuffles))
		for _, level := range []float64{0.01, 0.05, 0.1} {
			test := Test{Extreme: int(extreme), Shuffles: int(shuffles)}
			r.check(t, fmt.Sprint("values/", i, "/confidence_true_p_below/", level), test.NoreenConfidence(level))
		}
	}
}

func TestSpeakers(t *testing.T) {
	r := resampled(t, "noreen_speakers.csv")
	lot, drawn := plain(slices.Concat(repeat(1, 20), repeat(0, 980))...), plain(slices.Concat(repeat(1, 4), repeat(0, 96))...)
	for name, replacement := range map[string]bool{"p_without_replacement": false, "p_with_replacement": true} {
		sampledNear(t, name, must(MonteCarlo{Samples: 99_999, Alternative: Greater, Replacement: replacement}.Test(drawn, lot)), r.want(name))
	}
	r.check(t, "p_without_replacement", must(Classical{Alternative: Greater}.Fisher(4, 96, 16, 884)).P)
}

// fromReplicates gives the interval that these replicates lead to.
func fromReplicates(s evallib.Scores, kind IntervalKind, sorted []float64) *Interval {
	r := must(Bootstrap{Kind: kind, Replicates: 9}.resampleOne(s))
	r.replicates = sorted
	return must(r.interval())
}

func TestBootstrapReferences(t *testing.T) {
	seven, forty := resampled(t, "bootstrap_7.csv"), resampled(t, "bootstrap_40.csv")
	all := []float64{0}
	for range 7 {
		var longer []float64
		for _, v := range seven.numbers("value") {
			for _, sum := range all {
				longer = append(longer, sum+v)
			}
		}
		all = longer
	}
	for i := range all {
		all[i] /= 7
	}
	all, given := sortedDefined(all), sortedDefined(resampled(t, "bootstrap_40_replicates.csv").numbers("mean"))
	for _, kind := range []IntervalKind{Percentile, Basic, BCa} {
		complete, partial := fromReplicates(seven.scores("value"), kind, all), fromReplicates(forty.scores("value"), kind, given)
		seven.check(t, fmt.Sprint("ci95/", kind.name(), "/0"), complete.Low)
		seven.check(t, fmt.Sprint("ci95/", kind.name(), "/1"), complete.High)
		forty.check(t, fmt.Sprint("from_given_replicates/ci95/", kind.name(), "/0"), partial.Low)
		forty.check(t, fmt.Sprint("from_given_replicates/ci95/", kind.name(), "/1"), partial.High)
	}
	for _, b := range []Bootstrap{{Kind: BCa}, {Kind: BCa, Custom: mean}} {
		i := must(b.ConfidenceInterval(forty.scores("value")))
		for end, got := range []float64{i.Low, i.High} {
			want, spread := forty.want(fmt.Sprint("bca95_over_100_seeds_of_10000/mean/", end)), forty.want(fmt.Sprint("bca95_over_100_seeds_of_10000/sd/", end))
			if math.Abs(got-want) > 4*spread {
				t.Errorf("an end of the BCa interval is %v, but scipy's is %v ± %v", got, want, spread)
			}
		}
	}
}

func TestTraps(t *testing.T) {
	exact := func(r reference) float64 {
		return must(Randomization{Exact: true}.Paired(r.scores("a"), r.scores("b"))).P
	}
	for _, name := range []string{"float_near_ties", "identical_systems"} {
		r := trap(t, name)
		r.check(t, "p_two_sided", exact(r))
		sampledNear(t, name, must(Randomization{}.Paired(r.scores("a"), r.scores("b"))), r.want("p_two_sided"))
		own := Randomization{Exact: true, Custom: func(x, y []float64) float64 { return mean(x) - mean(y) }}
		r.check(t, "p_two_sided", must(own.Paired(r.scores("a"), r.scores("b"))).P)
	}
	r := trap(t, "identical_systems")
	if test := must(PairedT(r.scores("a"), r.scores("b"))); !math.IsNaN(test.P) || !warns(test.Warnings, "undefined") {
		t.Errorf("t of identical systems: %v", test)
	}
	checkWilcoxon(t, trap(t, "wilcoxon_float_ranks"), "", false)

	r = trap(t, "seed_and_threads")
	r.check(t, "p_two_sided_exact", exact(r))
	sampledNear(t, "seed", must(Randomization{Shuffles: resample.Lanes * 5000}.Paired(r.scores("a"), r.scores("b"))), exact(r))

	r = trap(t, "bca_flat_jackknife")
	i := must(Bootstrap{Kind: BCa, Statistic: Median}.ConfidenceInterval(r.scores("value")))
	if i.Low != r.want("percentile95/0") || i.High != r.want("percentile95/1") || !warns(i.Warnings, "this is the percentile interval") {
		t.Errorf("BCa with a flat jackknife: %v", i)
	}

	r = trap(t, "p_is_never_zero")
	r.check(t, "p_two_sided_absolute_999_shuffles", must(Randomization{Shuffles: 999}.Paired(r.scores("a"), r.scores("b"))).P)
	wantError(t, second(Randomization{Exact: true}.Paired(r.scores("a"), r.scores("b"))), "2^40 arrangements, more than 2^30")
	t.Setenv("EVALNB_MAX_ARRANGEMENTS", fmt.Sprint(int64(1)<<40))
	r.check(t, "p_two_sided_exact", exact(r))
}
