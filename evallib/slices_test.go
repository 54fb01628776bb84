package evallib_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"evalnb/evallib"
)

// sentences are two systems on six sentences. On s3 there is nothing to find: a leaves it alone, and b invents two entities.
func sentences() *evallib.Results {
	gold := []float64{10, 1, 0, 2, 4, 3}
	res := must(evallib.NewResults(evallib.Evaluation{
		Task: "sample", ItemName: "sentence", Items: []string{"s1", "s2", "s3", "s4", "s5", "s6"},
		Measures: []evallib.Measure{
			{Name: "f1", Unit: evallib.Proportion, Pooling: f1.OrZero()},
			{Name: "errors", Pooling: evallib.Mean("errors"), LowerIsBetter: true},
		},
		Systems: []evallib.SystemCounts{
			{Name: "a", Counts: evallib.Counts{"gold": gold, "matched": {4, 0, 0, 2, 3, 3}, "system": {10, 1, 0, 2, 4, 3}, "errors": {12, 2, 0, 0, 2, 0}}},
			{Name: "b", Counts: evallib.Counts{"gold": gold, "matched": {9, 1, 0, 2, 3, 0}, "system": {10, 1, 2, 2, 4, 0}, "errors": {2, 0, 2, 0, 2, 3}}},
		},
	}))
	t := evallib.NewTable("", "genre", "sentence", "length")
	for i, genre := range []string{"news", "news", "web", "web", "web", "mail"} {
		t.Add(genre, fmt.Sprint("s", i+1), 5*(i+1))
	}
	return must(res.Annotate(t))
}

func column(t *evallib.Table, name string) (texts []string) {
	for row := range t.Len() {
		texts = append(texts, t.Cell(row, name).String())
	}
	return texts
}

func TestSlicesPoolTheirOwnItems(t *testing.T) {
	res := sentences()
	wantEqual(t, "news", res.Where("genre", "news").Value("a", "f1"), 8.0/22)
	wantEqual(t, "two values", res.Where("Genre", "mail", "news").Items(), []string{"s1", "s2", "s6"})
	wantEqual(t, "a range", res.Where("length", "10 to 20").Items(), []string{"s2", "s3", "s4"})
	wantEqual(t, "a slice of a slice", res.Where("length", ">= 15").Where("genre", "web").Where("length", "20.0").Items(), []string{"s4"})
	wantEqual(t, "a subset", res.Subset("s6", "s1").Scores("b", "errors").Values(), []float64{3, 2})
	wantEqual(t, "cuts", res.By("length", 25, 10).Names(), []string{"5", "10 to 20", "25 to 30"})
	wantEqual(t, "the whole is unchanged", res.Value("a", "f1"), 24.0/40)
	wantContains(t, res.By("genre").String(), "news (n = 2)", "0.3636", "jackknife", "Lower is better")
	wantContains(t, res.Where("genre", "web").String(), "3 of 6 sentences, those whose genre is web")
	wantContains(t, fmt.Sprint(res.Subset("s3").Warnings()), "a f1 divides by a total of 0")
}

func TestMistakesWithSlicesAreNamed(t *testing.T) {
	res := sentences()
	wantContains(t, panicOf(func() { res.By("genr") }), `did you mean "genre"`, "length", "Annotate")
	wantContains(t, panicOf(func() { res.Where("genre", "blog") }), "no sentence has that genre", "mail, news, web")
	wantContains(t, panicOf(func() { res.Where("length", "> 99") }), "no sentence has that length")
	wantContains(t, panicOf(func() { res.By("genre", 3) }), `has the value "news"`)
	wantContains(t, panicOf(func() { res.Subset() }), "empty")
	wantContains(t, panicOf(func() { res.Subset("s1", "s1") }), "twice")
	wantContains(t, panicOf(func() { res.Rename("a", "b") }), "twice")

	annotate := func(ids ...string) (*evallib.Results, error) {
		table := evallib.NewTable("", "key", "set")
		for _, id := range ids {
			table.Add(id, "hard")
		}
		return res.Annotate(table)
	}
	_, err := annotate("s1", "s2", "s1")
	wantContains(t, fmt.Sprint(err), `"s1" is in rows 1 and 3`)
	_, err = annotate("S1", "S2")
	wantContains(t, fmt.Sprint(err), `column "key"`, "none of the sentences", "case")
	partly := must(annotate("s1", "s2", "other"))
	wantContains(t, fmt.Sprint(partly.Warnings()), "lacks 4 sentences")
	wantEqual(t, "slices", partly.By("set").Names(), []string{"hard", "(none)"})
	wantEqual(t, "warnings where all are known", partly.Where("set", "hard").Warnings(), nil)
	wantContains(t, panicOf(func() { partly.Clustered("set") }), "s3 has no set")
}

// meanOf gives the results of one system, with an attribute "key".
func meanOf(values []float64, keys []string) *evallib.Results {
	table, ids := evallib.NewTable("", "id", "key"), make([]string, len(values))
	for i := range values {
		ids[i] = strconv.Itoa(i + 1)
		table.Add(ids[i], keys[i])
	}
	return must(must(evallib.NewResults(evallib.Evaluation{
		Items: ids,
		Measures: []evallib.Measure{
			{Name: "mean", Unit: evallib.Proportion, Pooling: evallib.Mean("x")},
			{Name: "ratio", Pooling: evallib.Ratio("x", "one")},
		},
		Systems: []evallib.SystemCounts{{Name: "s", Counts: evallib.Counts{"x": values, "one": slices.Repeat([]float64{1}, len(values))}}},
	})).Annotate(table))
}

func TestEveryItemIsInOneSliceThatWhereFindsAgain(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		key := rapid.OneOf(rapid.Map(rapid.IntRange(-20, 40), strconv.Itoa), rapid.SampledFrom([]string{"", "1.0", "2.5", "1e2", "-0.0"}))
		keys := rapid.SliceOfN(key, 1, 60).Draw(t, "keys")
		res := meanOf(make([]float64, len(keys)), keys)
		by, items := res.By("key"), 0
		for _, name := range by.Names() {
			items += len(by.Slice(name).Items())
			if got, want := res.Where("key", name).Items(), by.Slice(name).Items(); !slices.Equal(got, want) {
				t.Fatalf("Where(%q) gives %v, and By %v", name, got, want)
			}
		}
		if items != len(keys) || len(by.Names()) > 9 {
			t.Fatalf("the slices %q hold %d of %d items", by.Names(), items, len(keys))
		}
	})
}

func TestIntervalsOfSlices(t *testing.T) {
	interval := func(measure string, values ...float64) []float64 {
		low, high := meanOf(values, slices.Repeat([]string{"all"}, len(values))).By("key").Interval("all", "s", measure)
		return []float64{low, high}
	}
	// The mean is 0.4 and s/√n is 0.1/√3; t is 4.302652729749 at 2 degrees of freedom. The jackknife of a mean is the same.
	margin := 4.302652729749 * 0.1 / math.Sqrt(3)
	for _, measure := range []string{"mean", "ratio"} {
		if got := interval(measure, 0.3, 0.4, 0.5); math.Abs(got[0]-0.4+margin)+math.Abs(got[1]-0.4-margin) > 1e-9 {
			t.Errorf("%s: got %v, want 0.4 ± %v", measure, got, margin)
		}
	}
	if got, want := interval("mean", 1, 1, 1, 1), math.Pow(0.025, 0.25); math.Abs(got[0]-want) > 1e-9 || got[1] != 1 {
		t.Errorf("four of four: got %v, want %v to 1", got, want)
	}
	wantEqual(t, "no variation", interval("mean", 0.1, 0.1, 0.1), []float64{nan, nan})
	wantEqual(t, "one item", interval("ratio", 0.5), []float64{nan, nan})
}

// Each simulated sentence has 0 to 3 entities, each found with a chance of 0.7, and a spurious one with a chance of 0.3.
func TestTheIntervalOfFKeepsItsLevel(t *testing.T) {
	const trials, items, truth = 400, 40, 2 * 1.05 / (1.5 + 1.35)
	random, covered := rand.New(rand.NewPCG(1, 1)), 0
	chance := func(p float64) float64 { return math.Floor(random.Float64() + p) }
	for range trials {
		counts, table := evallib.Counts{}, evallib.NewTable("", "id", "key")
		var ids []string
		for i := range items {
			gold, matched := random.IntN(4), 0.0
			for range gold {
				matched += chance(0.7)
			}
			counts["gold"], counts["matched"] = append(counts["gold"], float64(gold)), append(counts["matched"], matched)
			counts["system"], ids = append(counts["system"], matched+chance(0.3)), append(ids, strconv.Itoa(i))
			table.Add(i, "all")
		}
		res := must(evallib.NewResults(evallib.Evaluation{
			Items: ids, Measures: []evallib.Measure{{Name: "f1", Pooling: f1}}, Systems: []evallib.SystemCounts{{Name: "s", Counts: counts}},
		}))
		if low, high := must(res.Annotate(table)).By("key").Interval("all", "s", "f1"); low <= truth && truth <= high {
			covered++
		}
	}
	if share := float64(covered) / trials; share < 0.92 || share > 0.98 {
		t.Errorf("the 95%% interval covers %v", share)
	}
}

func TestItemsAreRankedByWhatTheyCost(t *testing.T) {
	res := sentences()
	wantEqual(t, "item F", []float64{res.Scores("a", "f1").Item("s3"), res.Scores("b", "f1").Item("s3")}, []float64{nan, 0})

	// s2 has the lowest F, but s1 weighs more. s3 has nothing to get wrong.
	worst := res.Worst("a", "f1", 0)
	wantEqual(t, "worst", column(worst, "sentence"), []string{"s1", "s2", "s5", "s4", "s6"})
	wantEqual(t, "cost", worst.Value("s1", "cost"), 16.0/20-24.0/40)
	wantEqual(t, "attribute", worst.Cell(0, "genre").Text, "news")
	wantEqual(t, "lower is better", column(res.Worst("b", "errors", 2), "sentence"), []string{"s6", "s1"})

	wantEqual(t, "differences", res.Disagreements("a", "b", "errors", 2).Column("difference"), []float64{10, -3})
	wantEqual(t, "a system named as a column", res.Rename("a", "difference").Disagreements("difference", "b", "errors", 1).Column("difference′"), []float64{10})
	differing := res.Disagreements("a", "b", "f1", 0)
	wantEqual(t, "differing", column(differing, "sentence"), []string{"s1", "s6", "s2", "s3"})
	wantEqual(t, "effect", differing.Value("s1", "effect"), (24.0/40-30.0/39-(34.0/40-20.0/39))/2)
}

func TestItemTable(t *testing.T) {
	lines := strings.Split(sentences().ItemTable().CSV(), "\n")
	wantEqual(t, "rows", []string{lines[0], lines[4], lines[3], lines[9]},
		[]string{"item,genre,length,system,f1,errors", "s4,web,20,a,1,0", "s3,web,15,a,NA,0", "s3,web,15,b,0,2"})
}

func TestAttributesAndClustersSurviveSaving(t *testing.T) {
	folder := t.TempDir()
	for version, res := range map[string]*evallib.Results{"1": sentences(), "2": sentences().Clustered("genre").Subset("s6", "s1", "s2")} {
		path := filepath.Join(folder, version+".json")
		if err := res.Save(path); err != nil {
			t.Fatal(err)
		}
		wantContains(t, string(must(os.ReadFile(path))), `"version":`+version)
		loaded := must(evallib.LoadResults(path))
		wantEqual(t, "slices", loaded.By("genre").String(), res.By("genre").String())
		wantEqual(t, "diagnostics", loaded.Diagnostics(), res.Diagnostics())
		wantEqual(t, "clusters", loaded.Scores("b", "f1").Clusters(), map[string][]string{"2": {"mail", "news", "news"}}[version])
	}
}

func TestResultsAreSavedAsTheNameSays(t *testing.T) {
	folder, res := t.TempDir(), sentences()
	for name, start := range map[string]string{"r.csv": "system,f1", "r.tex": `\begin{table}`, "r.json.gz": "\x1f\x8b", "r.results": `{"format"`} {
		path := filepath.Join(folder, name)
		if err := res.Save(path); err != nil {
			t.Fatal(err)
		}
		if content := string(must(os.ReadFile(path))); !strings.Contains(content[:min(len(content), 120)], start) {
			t.Errorf("%s begins %.40q", name, content)
		}
	}
	wantEqual(t, "unpacked", must(evallib.LoadResults(filepath.Join(folder, "r.json.gz"))).String(), res.String())
	for _, name := range []string{"r.xlsx", "r.xls", "r.htm", "r.xml.gz"} {
		wantContains(t, fmt.Sprint(res.Save(filepath.Join(folder, name))), "end it in .json")
	}
	for _, name := range []string{"r.csv", "r.tex"} {
		_, err := evallib.LoadResults(filepath.Join(folder, name))
		wantContains(t, fmt.Sprint(err), "a name that ends in .json")
	}

	misnamed := filepath.Join(folder, "released.csv")
	if err := os.WriteFile(misnamed, must(os.ReadFile(releasedFile)), 0o600); err != nil {
		t.Fatal(err)
	}
	checkSample(t, must(evallib.LoadResults(misnamed)))
}

func TestSlicesOfAReleasedFile(t *testing.T) {
	part := must(evallib.LoadResults(releasedFile)).Subset("s3", "s1")
	wantEqual(t, "F", part.Value("a", "f1"), 10.0/11)
	wantEqual(t, "curve", must(part.PrecisionCurve("a", 2)).Y, []float64{0.5, 0.5})
	wantEqual(t, "a value without a rule", part.Value("a", "whole"), nan)
	wantContains(t, fmt.Sprint(part.Warnings()), "is undefined in a slice: these results hold its value, but no rule")
	wantEqual(t, "its items", part.Scores("a", "twice").Values(), []float64{4, 6})
	wantContains(t, panicOf(func() { part.Breakdown("a") }), "no breakdown")
}

// ranked has one system, with a list of the given depth for each topic. Topics 2k−1 and 2k form a block.
func ranked(system string, depth int, hits ...[]int) *evallib.Results {
	e := evallib.Evaluation{ItemName: "topic", Measures: []evallib.Measure{{Name: "gm", Pooling: evallib.GeometricMean("log")}}}
	table, logs := evallib.NewTable("", "topic", "block", "all"), []float64{}
	for i := range hits {
		e.Items, logs = append(e.Items, strconv.Itoa(i+1)), append(logs, float64(i))
		table.Add(i+1, i/2, "all")
	}
	ranking := &evallib.Ranking{Hits: hits, Depth: depth, Interpolated: make([][11]float64, len(hits))}
	e.Systems = []evallib.SystemCounts{{Name: system, Counts: evallib.Counts{"log": logs}, Ranking: ranking}}
	return must(must(evallib.NewResults(e)).Annotate(table))
}

func TestTheBandsOfCurvesMoveWholeClusters(t *testing.T) {
	// The blocks' precisions at 10 are 0.4, 0.5 and 0.6, so the margin is that of three topics with those.
	top := []int{1, 2, 3, 4, 5, 6}
	res := ranked("a", 10, top[:4], top[:4], top[:5], top[:5], top, top)
	res = must(evallib.Merge(res, ranked("b", 10, make([][]int, 6)...))).Clustered("block")
	margin := 4.302652729749 * 0.1 / math.Sqrt(3)
	for _, c := range []evallib.Curve{must(res.PrecisionCurve("a", 10)), must(res.DifferenceCurve("a", "b", 10))} {
		if math.Abs(c.Low[9]-0.5+margin)+math.Abs(c.High[9]-0.5-margin) > 1e-9 {
			t.Errorf("%s: got %v to %v, want 0.5 ± %v", c.Name, c.Low[9], c.High[9], margin)
		}
		wantContains(t, c.Method, "6 topics in 3 clusters", "cluster-robust")
	}
	wantEqual(t, "the band of one cluster", must(res.Subset("1", "2").PrecisionCurve("a", 10)).Low, nil)
}

func TestTheIntervalOfAGeometricMeanIsThatOfItsLogarithms(t *testing.T) {
	low, high := ranked("a", 1, nil, nil, nil).By("all").Interval("all", "a", "gm")
	if margin := 4.302652729749 / math.Sqrt(3); math.Abs(math.Log(low)-1+margin)+math.Abs(math.Log(high)-1-margin) > 1e-9 {
		t.Errorf("got %v to %v, want exp(1 ± %v)", low, high, margin)
	}
}

func TestASlicesSizeLeavesOutWhatWasSkipped(t *testing.T) {
	counts := evallib.Counts{"x": {1, 2, 4}}
	res := must(evallib.NewResults(evallib.Evaluation{
		Items: []string{"1", "2", "3"}, Measures: []evallib.Measure{{Name: "m", Pooling: evallib.Mean("x")}},
		Systems: []evallib.SystemCounts{{Name: "a", Counts: counts}, {Name: "b", Counts: counts, Skipped: []bool{false, true, false}}},
	}))
	table := evallib.NewTable("", "id", "set")
	for _, id := range res.Items() {
		table.Add(id, "all")
	}
	wantContains(t, must(res.Annotate(table)).By("set").String(), "all (n = 2 to 3)", "2.5000")
}

// The first release kept the whole gold's weights in the rule of weighted_f1, and counted HAREM's labels over all sentences.
func TestReleasedResultsThatRestOnAllItemsAreNotSliced(t *testing.T) {
	const file = `{"format":"evalnb-results","version":1,"task":"ner","items":["1","2"],"measures":[%s],
		"systems":[{"name":"a","counts":{"x":[1,0],"harem_credit":[1,0]}}]}`
	for _, measure := range []string{
		`{"name":"harem_recall","pooling":{"kind":"mean","counts":["harem_credit"]}}`,
		`{"name":"weighted_f1","pooling":{"kind":"or_zero","parts":[
			{"kind":"weighted_mean","weights":[3],"parts":[{"kind":"mean","counts":["x"]}]}]}}`,
	} {
		path := filepath.Join(t.TempDir(), "released.json")
		if err := os.WriteFile(path, fmt.Appendf(nil, file, measure), 0o600); err != nil {
			t.Fatal(err)
		}
		res := must(evallib.LoadResults(path))
		wantEqual(t, "the whole", res.Value("a", res.Measures()[0]), 0.5)
		wantContains(t, panicOf(func() { res.Subset("1") }), "slice them before they are saved")
	}
}
