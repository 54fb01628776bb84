package evallib_test

import (
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"pgregory.net/rapid"

	"evalnb/evallib"
)

var (
	nan  = math.NaN()
	near = cmp.Options{cmpopts.EquateApprox(0, 1e-12), cmpopts.EquateNaNs()}

	precision = evallib.Ratio("matched", "system")
	recall    = evallib.Ratio("matched", "gold")
	f1        = evallib.F(precision, recall, 1)
)

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func wantEqual[T any](t *testing.T, what string, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got, near); diff != "" {
		t.Errorf("%s (-want +got):\n%s", what, diff)
	}
}

func wantContains(t *testing.T, got string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(got, part) {
			t.Errorf("%q lacks %q", got, part)
		}
	}
}

func panicOf(call func()) (message string) {
	defer func() { message = fmt.Sprint(recover()) }()
	call()
	return ""
}

func pooled(counts evallib.Counts, p evallib.Pooling) evallib.Scores {
	return must(evallib.NewCountScores("s", nil, counts, evallib.Measure{Name: "m", Pooling: p}))
}

func TestPoolingRules(t *testing.T) {
	counts := evallib.Counts{
		"matched": {3, 1}, "system": {3, 5}, "gold": {4, 1}, "none": {0, 0},
		"log": {math.Log(0.1), math.Log(0.4)},
	}
	undefined := evallib.Ratio("none", "none")
	for name, c := range map[string]struct {
		rule evallib.Pooling
		want float64
	}{
		"mean":                 {evallib.Mean("system"), 4},
		"sum":                  {evallib.Sum("gold"), 5},
		"geometric mean":       {evallib.GeometricMean("log"), 0.2},
		"F1":                   {f1, 2.0 * 4 / (8 + 5)},
		"F2":                   {evallib.F(precision, recall, 2), 5.0 * 4 / (8 + 4*5)},
		"mean of three":        {evallib.MeanOf(precision, recall, f1), (0.5 + 0.8 + 8.0/13) / 3},
		"weighted":             {evallib.WeightedMeanOf([]float64{3, 1}, precision, recall), (1.5 + 0.8) / 4},
		"0/0":                  {undefined, nan},
		"0/0 by convention":    {undefined.OrZero(), 0},
		"F without output":     {evallib.F(undefined, evallib.Ratio("none", "gold"), 1), 0},
		"F of nothing":         {evallib.F(undefined, undefined, 1), nan},
		"mean with undefined":  {evallib.MeanOf(precision, undefined), nan},
		"mean of defined ones": {evallib.MeanOfDefined(precision, undefined, recall.Where("none")), 0.5},
		"custom":               {evallib.MeanOf(recall, evallib.CustomPooling(func(t []float64, n float64) float64 { return (t[0] - t[1]) / n }, "system", "gold")), (0.8 + 1.5) / 2},
	} {
		wantEqual(t, name, pooled(counts, c.rule).Value(), c.want)
	}
	wantEqual(t, "F per item", pooled(counts, f1).Values(), []float64{6.0 / 7, 2.0 / 6})
}

func TestPooledFIsTheDiceOfTheTotals(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		counts := evallib.Counts{}
		var matched, both float64
		for range rapid.IntRange(1, 8).Draw(t, "items") {
			gold, system := rapid.IntRange(0, 3).Draw(t, "gold"), rapid.IntRange(0, 3).Draw(t, "system")
			m := rapid.IntRange(0, min(gold, system)).Draw(t, "matched")
			for name, n := range map[string]int{"gold": gold, "system": system, "matched": m} {
				counts[name] = append(counts[name], float64(n))
			}
			matched, both = matched+float64(m), both+float64(gold+system)
		}
		if got := pooled(counts, f1).Value(); !cmp.Equal(got, 2*matched/both, near) {
			t.Fatalf("got %v, want %v", got, 2*matched/both)
		}
	})
}

func TestSameRuleIgnoresNamesButNotShape(t *testing.T) {
	separateNumerators := evallib.F(precision, evallib.Ratio("found", "gold"), 1)
	wantEqual(t, "same rule", []bool{
		evallib.Mean("a").SameRule(evallib.Mean("b")),
		evallib.Mean("a").SameRule(evallib.Sum("a")),
		f1.SameRule(evallib.F(precision, recall, 2)),
		f1.SameRule(separateNumerators),
		evallib.Pooling{}.SameRule(evallib.Pooling{}),
	}, []bool{true, false, false, false, false})
}

func TestScoresShareNothingWithTheCaller(t *testing.T) {
	values, ids := []float64{1, 3}, []string{"a", "b"}
	plain, byID := evallib.NewScores("s", values), must(evallib.NewItemScores("s", ids, values))
	values[0], ids[0] = 100, "z"
	byID.Values()[0], byID.Items()[0], byID.Counts()["value"][0] = 100, "z", 100
	wantEqual(t, "values", []float64{plain.Value(), byID.Value(), byID.Item("a"), byID.Subset("b").Value()}, []float64{2, 2, 1, 3})
}

func TestBadScoresAreRefused(t *testing.T) {
	_, err := evallib.NewItemScores("s", []string{"a", "a"}, []float64{1, 2})
	wantContains(t, fmt.Sprint(err), `"a" appears twice`)
	_, err = evallib.NewItemScores("s", []string{"a"}, []float64{1, 2})
	wantContains(t, fmt.Sprint(err), "2 values for 1 item")
	_, err = evallib.NewCountScores("s", nil, evallib.Counts{"matched": {1}, "sytem": {1}}, evallib.Measure{Pooling: precision})
	wantContains(t, fmt.Sprint(err), `unknown count "system"`)
	wantContains(t, panicOf(func() { evallib.F(precision, recall, 0) }), "β above 0")
}

func TestAlignPairsByID(t *testing.T) {
	a := must(evallib.NewItemScores("a", []string{"x", "y", "z"}, []float64{1, 2, 3}))
	b := must(evallib.NewItemScores("b", []string{"z", "x", "y"}, []float64{30, 10, 20}))
	wantEqual(t, "reordered", must(evallib.Align(a, b))[1].Values(), []float64{10, 20, 30})

	for _, pair := range [][]evallib.Scores{{a, b.Subset("z", "x")}, {b.Subset("x", "z"), a}} {
		_, err := evallib.Align(pair...)
		wantContains(t, fmt.Sprint(err), "same items", "(y)")
		common, loss, err := evallib.AlignCommon(pair...)
		if err != nil {
			t.Fatal(err)
		}
		wantEqual(t, "common items", common[1].Items(), []string{"x", "z"})
		wantContains(t, loss, "2 items scored for all, and 1 only for some")
	}

	plain := evallib.NewScores("plain", []float64{1, 2, 3})
	_, err := evallib.Align(a, plain)
	wantContains(t, fmt.Sprint(err), "has item ids")
	_, err = evallib.Align(plain, evallib.NewScores("short", []float64{1}))
	wantContains(t, fmt.Sprint(err), "3 values")
}

func ExampleNewCountScores() {
	counts := evallib.Counts{"matched": {3, 1}, "system": {3, 5}, "gold": {4, 1}}
	f1 := evallib.F(evallib.Ratio("matched", "system"), evallib.Ratio("matched", "gold"), 1)
	scores, err := evallib.NewCountScores("parser", nil, counts, evallib.Measure{Name: "f1", Pooling: f1})
	if err != nil {
		panic(err)
	}
	fmt.Println(scores)
	fmt.Printf("%.3f\n", scores.Values())
	// Output:
	// parser f1 = 0.6154 over 2 items
	// [0.857 0.333]
}

func TestAColumnOfCountsHasOneFormat(t *testing.T) {
	counts := evallib.Counts{"credit": {9, 2.5}, "possible": {10, 3}}
	scores, err := evallib.NewCountScores("x", nil, counts, evallib.Measure{Name: "recall", Pooling: evallib.Ratio("credit", "possible")})
	if err != nil {
		t.Fatal(err)
	}
	for column, want := range map[string]string{"credit": "9.0000", "possible": "10"} {
		if got := scores.Table().Cell(0, column).String(); got != want {
			t.Errorf("%s reads %q, want %q", column, got, want)
		}
	}
}

func TestEveryKindOfScoresFindsItsItems(t *testing.T) {
	res := must(evallib.NewResults(largeEvaluation(3, 4)))
	byID := must(evallib.NewItemScores("s", []string{"a", "b", "c"}, []float64{1, 2, 3}))
	wantEqual(t, "look-ups", []float64{
		byID.Item("b"), byID.Subset("c", "b").Item("c"), evallib.NewScores("s", []float64{4, 5}).Item("2"),
		res.BySystem("f1").Item("system 2"), res.Select("system 1").Scores("system 1", "f1").Item("item 3"),
	}, []float64{2, 3, 5, 1, 1})
}
