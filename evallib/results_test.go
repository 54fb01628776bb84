package evallib_test

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"evalnb/evallib"
)

// sampleEvaluation has a measure of every kind, and a system that skips an item.
func sampleEvaluation() evallib.Evaluation {
	system := func(name string, skipped []bool, matched, found []float64, hits ...[]int) evallib.SystemCounts {
		return evallib.SystemCounts{
			Name: name, Skipped: skipped, Values: map[string]float64{"whole": 0.25},
			Counts:  evallib.Counts{"matched": matched, "system": found, "gold": {4, 2, 2}, "crossing": found, "odd": {1.0 / 3, nan, math.Inf(-1)}},
			Ranking: &evallib.Ranking{Hits: hits, Depth: 4, Interpolated: [][11]float64{{1, 0.5}, {0.5, 0.5}, {}}},
		}
	}
	twice := evallib.CustomPooling(func(t []float64, _ float64) float64 { return 2 * t[0] }, "matched")
	return evallib.Evaluation{
		Task: "sample", ItemName: "sentence", Items: []string{"s1", "s2", "s3"}, Interpolation: "textbook",
		Measures: []evallib.Measure{
			{Name: "f1", Aliases: []string{"F_1"}, Unit: evallib.Proportion, Pooling: f1},
			{Name: "precision", Pooling: precision},
			{Name: "crossing", Unit: "brackets", Pooling: evallib.Mean("crossing"), LowerIsBetter: true},
			{Name: "gold", Pooling: evallib.Sum("gold"), Descriptive: true},
			{Name: "twice", Pooling: twice},
			{Name: "whole"},
			{Name: "macro", Pooling: evallib.WeightedMeanOf([]float64{1, 3}, recall, evallib.MeanOfDefined(precision.OrZero().Where("gold")))},
			{Name: "geometric", Pooling: evallib.GeometricMean("matched")},
		},
		Systems: []evallib.SystemCounts{
			system("a", nil, []float64{3, 1, 2}, []float64{3, 5, 2}, []int{1, 2}, []int{2}, []int{}),
			system("silent", nil, []float64{0, 0, 0}, []float64{0, 0, 0}, []int{4}, []int{}, []int{1}),
			system("skipper", []bool{false, true, false}, []float64{2, 9, 1}, []float64{2, 9, 2}, []int{1}, []int{1}, []int{2}),
		},
		Inputs:   []evallib.Input{{Role: "gold", Name: "gold.txt", SHA256: strings.Repeat("ab", 32)}},
		Settings: map[string]string{"cut-off": "40"},
		Notes:    []string{"Made-up counts."},
		Breakdown: func(system int) *evallib.Table {
			t := evallib.NewTable("by label", "label", "f1")
			t.Add("NP", evallib.Cell{Value: float64(system) / 3, Format: "%.2f", Best: true, Mark: "†", Indent: 1, Tone: evallib.Good})
			return t
		},
	}
}

func checkSample(t *testing.T, r *evallib.Results) {
	t.Helper()
	wantEqual(t, "F", []float64{r.Value("a", "F@1"), r.Value("silent", "F1"), r.Value("skipper", "f1")}, []float64{12.0 / 18, 0, 6.0 / 10})
	wantEqual(t, "other rules",
		[]float64{r.Value("a", "twice"), r.Value("a", "whole"), r.Value("a", "macro"), r.Value("a", "geometric"), r.Value("silent", "precision")},
		[]float64{12, 0.25, (0.75 + 3*0.6) / 4, math.Exp(2), nan})
	wantEqual(t, "skipped item", r.Scores("skipper", "twice").Values(), []float64{4, nan, 2})
	wantEqual(t, "by system", r.BySystem("crossing").Values(), []float64{10.0 / 3, 0, 2})
	wantEqual(t, "counts", r.Counts("a")["odd"], []float64{1.0 / 3, nan, math.Inf(-1)})
	wantEqual(t, "curve", must(r.PrecisionCurve("a", 2)).Y, []float64{1.0 / 3, 0.5})
	wantEqual(t, "levels", must(r.InterpolatedCurve("skipper")).Y[:3], []float64{0.5, 0.25, 0})
	wantEqual(t, "breakdown", r.Select("skipper", "a").Breakdown("skipper").Cell(0, "f1"),
		evallib.Cell{Value: 2.0 / 3, Format: "%.2f", Best: true, Mark: "†", Indent: 1, Tone: evallib.Good})

	table := r.Table()
	best := func(column string) []bool {
		return []bool{table.Cell(0, column).Best, table.Cell(1, column).Best, table.Cell(2, column).Best}
	}
	wantEqual(t, "best", slices.Concat(best("f1"), best("crossing"), best("gold")), []bool{true, false, false, false, true, false, false, false, false})
	wantContains(t, r.String(), "undefined", "Lower is better for crossing", "Made-up counts.")
	wantEqual(t, "warnings", r.Warnings(), []string{
		"silent precision is undefined: it divides by a total of 0 (system)",
		"silent macro divides by a total of 0 (system); by convention that counts as 0",
	})
	wantContains(t, r.Provenance().String(), "gold.txt", "abab", "cut-off")
	wantContains(t, r.Explain("skipper", "s2").String(), "matched", "skipped")
}

func TestResults(t *testing.T) {
	e := sampleEvaluation()
	r := must(evallib.NewResults(e))
	e.Systems[0].Counts["matched"][0], e.Systems[0].Ranking.Hits[0][0] = 99, 3
	checkSample(t, r)

	_, err := evallib.Align(r.Scores("a", "f1"), r.Scores("skipper", "f1"))
	wantContains(t, fmt.Sprint(err), "(s2)")
	wantEqual(t, "equally skipped", must(evallib.Align(r.Scores("skipper", "f1"), r.Scores("skipper", "gold")))[1].Items(), []string{"s1", "s3"})
}

func TestUnknownNamesPanicWithTheKnownOnes(t *testing.T) {
	r := must(evallib.NewResults(sampleEvaluation()))
	wantContains(t, panicOf(func() { r.Value("skiper", "f1") }), `did you mean "skipper"`, "a, silent, skipper")
	wantContains(t, panicOf(func() { r.Scores("a", "map") }), `unknown measure "map"`, "f1, precision")
	wantContains(t, panicOf(func() { r.Explain("a", "s9") }), `unknown sentence "s9"`)
}

func TestAnInconsistentEvaluationIsRefused(t *testing.T) {
	for want, damage := range map[string]func(*evallib.Evaluation){
		`system "a" appears twice`: func(e *evallib.Evaluation) { e.Systems[1].Name = "a" },
		"1 value for 3 items":      func(e *evallib.Evaluation) { e.Systems[1].Counts["gold"] = []float64{1} },
		`unknown count "gold"`:     func(e *evallib.Evaluation) { delete(e.Systems[1].Counts, "gold") },
		"neither a pooling rule":   func(e *evallib.Evaluation) { e.Systems[1].Values = nil },
		"must ascend":              func(e *evallib.Evaluation) { e.Systems[1].Ranking.Hits[0] = []int{2, 2} },
	} {
		e := sampleEvaluation()
		damage(&e)
		_, err := evallib.NewResults(e)
		wantContains(t, fmt.Sprint(err), want)
	}
}

func TestBandsAreTIntervals(t *testing.T) {
	// Precision at rank 4 is (2, 1, 0)/4 for a, and (1, 0, 1)/4 for silent.
	r := must(evallib.NewResults(sampleEvaluation()))
	criticalT := 0.95 * math.Sqrt(2/(1-0.95*0.95)) // the closed form for 2 degrees of freedom
	curve := must(r.PrecisionCurve("a", 100))
	wantEqual(t, "ranks", curve.X, []float64{1, 2, 3, 4})
	wantEqual(t, "band", []float64{curve.Low[3], curve.High[3]}, []float64{0, 0.25 + criticalT*0.25/math.Sqrt(3)})
	difference := must(r.DifferenceCurve("a", "silent", 0))
	wantEqual(t, "paired band", []float64{difference.Y[3], difference.Low[3]}, []float64{1.0 / 12, 1.0/12 - criticalT/6})
	_, err := r.DifferenceCurve("a", "skipper", 0)
	wantContains(t, fmt.Sprint(err), "same items")
}

func TestCurvesOfOneList(t *testing.T) {
	// Of 8 candidates the first 4 are true. One list has them on top, the other at the bottom.
	list := func(name string, order, hits []int) evallib.SystemCounts {
		ranking := &evallib.Ranking{Hits: [][]int{hits}, Depth: 8, Order: order, Interpolated: make([][11]float64, 1)}
		return evallib.SystemCounts{Name: name, Values: map[string]float64{"m": 0}, Ranking: ranking}
	}
	r := must(evallib.NewResults(evallib.Evaluation{
		Items: strings.Fields("a b c d e f g h"), Measures: []evallib.Measure{{Name: "m"}},
		Systems: []evallib.SystemCounts{
			list("good", []int{0, 1, 2, 3, 4, 5, 6, 7}, []int{1, 2, 3, 4}),
			list("bad", []int{7, 6, 5, 4, 3, 2, 1, 0}, []int{5, 6, 7, 8}),
		},
	}))
	curve := must(r.PrecisionCurve("good", 0))
	wantEqual(t, "4 of 4", []float64{curve.Y[3], curve.Low[3], curve.High[3], curve.Baseline}, []float64{1, math.Pow(0.025, 0.25), 1, 0.5})
	// With 4 unshared candidates each p is 2/70; with 3 it is 2/20.
	wantEqual(t, "differs", must(r.DifferenceCurve("good", "bad", 0)).Differs, []bool{false, false, false, true, false, false, false, false})
}
