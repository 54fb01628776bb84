package significance

import (
	"compress/gzip"
	"encoding/csv"
	"encoding/json"
	"fmt"
	"maps"
	"math"
	"math/rand/v2"
	"os"
	"slices"
	"testing"

	"evalnb/evallib"
	"evalnb/internal/testenv"
)

// annotated gives each item a value of the attribute "group".
func annotated(results *evallib.Results, group func(item int) string) *evallib.Results {
	table := evallib.NewTable("", "id", "group")
	for i, id := range results.Items() {
		table.Add(id, group(i))
	}
	return must(results.Annotate(table))
}

func clustered(results *evallib.Results, group func(item int) int) *evallib.Results {
	return annotated(results, func(i int) string { return fmt.Sprint("g", group(i)) }).Clustered("group")
}

func expectedValues(t *testing.T, path string) (r reference) {
	if err := json.Unmarshal(must(os.ReadFile(testenv.Shared(t, path))), &r.expected); err != nil {
		t.Fatal(err)
	}
	return r
}

func TestClusteredMeansEqualStatsmodels(t *testing.T) {
	r := expectedValues(t, "data/samples/clusters/expected.json")
	file := must(os.Open(testenv.Shared(t, "data/generation/squad2/expected-per-question.tsv.gz")))
	defer func() { _ = file.Close() }()
	rows := csv.NewReader(must(gzip.NewReader(file)))
	rows.Comma = '\t'
	r.records = must(rows.ReadAll())
	m := meanOf("m")
	m.Unit = evallib.Proportion
	results := resultsOf(m, evallib.Counts{"m": r.numbers("bert_exact")}, evallib.Counts{"m": r.numbers("bert_f1")}, evallib.Counts{"m": r.numbers("nlnet_f1")})
	for _, by := range []string{"paragraph", "article"} {
		groups := r.text(by)
		res := annotated(results, func(i int) string { return groups[i] }).Clustered("group")
		b, c := res.Scores("b", "m"), res.Scores("c", "m")
		for name, i := range map[string]*Interval{"bert_exact": must(ConfidenceInterval(res.Scores("a", "m"))),
			"bert_f1": must(ConfidenceInterval(b)), "bert_f1 - nlnet_f1": must(DifferenceInterval(b, c))} {
			r.check(t, "by_"+by+"/"+name+"/ci_95_t/0", i.Low)
			r.check(t, "by_"+by+"/"+name+"/ci_95_t/1", i.High)
			if warns(i.Warnings, "only 16 clusters") != (by == "article") {
				t.Error(i)
			}
		}
		path := "by_" + by + "/bert_f1 - nlnet_f1/"
		r.check(t, path+"p_t", must(PairedT(b, c)).P)
		pair := must(Comparer{Test: PairedT}.Compare(res)).Pair("b", "c", "m")
		r.check(t, path+"p_t", pair.P)
		r.check(t, path+"ci_95_t/0", pair.Low)
	}
}

// repeated gives results in which each item occurs a number of times, as a cluster.
func repeated(results *evallib.Results, measure string, times int) *evallib.Results {
	var systems []evallib.Counts
	for _, system := range results.Systems() {
		counts := results.Scores(system, measure).Counts()
		for name, column := range counts {
			counts[name] = slices.Repeat(column, times)
		}
		systems = append(systems, counts)
	}
	items := len(results.Items())
	return clustered(resultsOf(results.Scores(results.Systems()[0], measure).Measure(), systems...), func(i int) int { return i % items })
}

func TestCopiesInAClusterAddNoEvidence(t *testing.T) {
	median := Randomization{Statistic: Median, Shuffles: 199}
	for measure, results := range map[string]*evallib.Results{"ap": simulate(3, 14, 0.05, 1), "F": simulate(3, 14, 0.05, 2), "pearson": correlated(3, 14, 0.2, 1)} {
		once, thrice := repeated(results, measure, 1), repeated(results, measure, 3)
		outcomes := func(res *evallib.Results) map[string]float64 {
			a, b := res.Scores(res.Systems()[0], measure), res.Scores(res.Systems()[1], measure)
			bootstrap := Bootstrap{Replicates: 199, Kind: BCa}
			pair := must(Comparer{Shuffles: 199}.Compare(res, measure)).Pair(a.System(), b.System(), measure)
			all := map[string]float64{
				"exact": must(Randomization{Exact: true}.Paired(a, b)).P, "sampled": must(Randomization{Shuffles: 199}.Paired(a, b)).P,
				"shift": must(bootstrap.Shift(a, b)).P, "BCa": must(bootstrap.ConfidenceInterval(a)).Low,
				"difference": must(DifferenceInterval(a, b)).Low, "interval": must(ConfidenceInterval(a)).High,
				"Compare's p": pair.P, "Compare's interval": pair.Low,
			}
			if measure != "pearson" {
				all["Tukey"] = must(Comparer{Shuffles: 199, Correction: Tukey}.Compare(res, measure)).Pairs(measure)[0].P
				all["median"] = must(median.Paired(a, b)).P
				all["bootstrap median"] = must(Bootstrap{Replicates: 199, Statistic: Median}.ConfidenceInterval(a)).Low
			}
			if measure == "ap" {
				all["computed"] = computed(must(Comparer{}.newFamily(res, measure)))[0]
			}
			return all
		}
		want := outcomes(results)
		for _, res := range []*evallib.Results{once, thrice} {
			got := outcomes(res)
			for _, name := range slices.Sorted(maps.Keys(want)) {
				near(t, measure+": "+name, got[name], want[name])
			}
		}
		first, rest := once.Where("group", "g0", "g1", "g2", "g3", "g4"), once.Where("group", "g5", "g6", "g7", "g8", "g9")
		p := must(Randomization{Exact: true}.Unpaired(first.Scores("a", measure), rest.Scores("b", measure))).P
		first, rest = thrice.Where("group", "g0", "g1", "g2", "g3", "g4"), thrice.Where("group", "g5", "g6", "g7", "g8", "g9")
		near(t, measure+": unpaired", must(Randomization{Exact: true}.Unpaired(first.Scores("a", measure), rest.Scores("b", measure))).P, p)
	}
}

// Clusters hold 1 to 9 items, and a third of the variance is shared within them.
func TestClusteredTestsKeepTheirLevel(t *testing.T) {
	const trials = 600
	for _, groups := range []int{10, 60} {
		random, rates := rand.New(rand.NewPCG(1, uint64(groups))), map[string]float64{}
		for seed := range uint64(trials) {
			var groupOf []int
			var x []float64
			for g := range groups {
				shared := random.NormFloat64()
				for range 1 + random.IntN(9) {
					groupOf, x = append(groupOf, g), append(x, shared+math.Sqrt2*random.NormFloat64())
				}
			}
			flat := resultsOf(meanOf("m"), evallib.Counts{"m": x}, evallib.Counts{"m": make([]float64, len(x))})
			res := clustered(flat, func(i int) int { return groupOf[i] })
			a, b := res.Scores("a", "m"), res.Scores("b", "m")
			drawn := must(Bootstrap{Replicates: 199, Seed: seed}.DifferenceInterval(a, b))
			for name, rejects := range map[string]bool{
				"unclustered":   must(PairedT(flat.Scores("a", "m"), flat.Scores("b", "m"))).P <= 0.05,
				"t":             must(PairedT(a, b)).P <= 0.05,
				"randomization": must(Randomization{Shuffles: 199, Seed: seed}.Paired(a, b)).P <= 0.05,
				"bootstrap":     drawn.Low > 0 || drawn.High < 0,
			} {
				if rejects {
					rates[name] += 100.0 / trials
				}
			}
		}
		t.Logf("%d clusters: randomization %.1f%%, t %.1f%%, bootstrap %.1f%%, unclustered %.1f%%",
			groups, rates["randomization"], rates["t"], rates["bootstrap"], rates["unclustered"])
		if math.Abs(rates["randomization"]-5) > 2.7 || rates["unclustered"] < 15 || (groups == 60 && max(rates["t"], rates["bootstrap"]) > 8.5) {
			t.Error(rates)
		}
	}
}

func TestWhatCannotMoveClustersRefusesThem(t *testing.T) {
	flat := discordant(8, 4, 8)
	res := clustered(flat, func(i int) int { return i % 4 })
	a, b := res.Scores("a", "m"), res.Scores("b", "m")
	for _, run := range []func(a, b evallib.Scores) (*Test, error){Sign, Wilcoxon, McNemar, Pearson, Spearman, Kendall, Williams,
		Randomization{}.Independence, MonteCarlo{}.Test} {
		wantError(t, second(run(a, b)), "are Clustered")
	}
	wantError(t, second(WelchT(a, b)), "in both")
	wantError(t, second(PairedT(a, clustered(flat, func(i int) int { return i % 5 }).Scores("b", "m"))), "clustered differently")
	wantError(t, second(ConfidenceInterval(res.Where("group", "g0").Scores("a", "m"))), "one cluster")
	near(t, "one side clustered", must(PairedT(flat.Scores("a", "m"), b)).P, must(PairedT(a, b)).P)
	for _, warnings := range [][]string{must(Randomization{}.Paired(a, b)).Warnings, must(PairedT(a, b)).Warnings,
		must(Bootstrap{}.ConfidenceInterval(a)).Warnings, must(Compare(res)).Warnings} {
		if !warns(warnings, "4 clusters") {
			t.Errorf("%q", warnings)
		}
	}
	lopsided := clustered(simulate(1, 100, 0, 1), func(i int) int { return max(i, 60) })
	if i := must(ConfidenceInterval(lopsided.Scores("s0", "ap"))); !warns(i.Warnings, "40 clusters, so unequal that they count as 2") {
		t.Error(i)
	}
}
