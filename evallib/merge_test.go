package evallib_test

import (
	"fmt"
	"path/filepath"
	"testing"

	"evalnb/evallib"
)

func TestMergingSystems(t *testing.T) {
	res := sentences()
	backwards := res.Select("b").Subset("s6", "s5", "s4", "s3", "s2", "s1")
	merged := must(evallib.Merge(res.Select("a"), backwards, res.Select("a").Rename("a", "again")))
	wantEqual(t, "systems", merged.Systems(), []string{"a", "b", "again"})
	wantEqual(t, "items", merged.Scores("b", "errors").Values(), res.Scores("b", "errors").Values())
	wantEqual(t, "a slice", merged.Where("genre", "news").Value("b", "f1"), 20.0/22)
	wantEqual(t, "position", merged.Position("again"), 2)
}

func otherTool(setting string, systems ...string) *evallib.Results {
	e := evallib.Evaluation{
		Task: "other", Items: []string{"s2", "s1", "s3", "s4", "s5", "s6"}, Settings: map[string]string{"Depth": setting},
		Measures: []evallib.Measure{{Name: "judge", Pooling: evallib.Mean("matched")}},
	}
	for _, name := range systems {
		e.Systems = append(e.Systems, evallib.SystemCounts{Name: name, Counts: evallib.Counts{"matched": {1, 0, 1, 1, 0, 0}}})
	}
	return must(evallib.NewResults(e))
}

func TestMergingMeasuresKeepsCountsOfOneNameApart(t *testing.T) {
	path := filepath.Join(t.TempDir(), "merged.json")
	if err := must(evallib.Merge(sentences(), otherTool("10", "b"), otherTool("10", "a"))).Save(path); err != nil {
		t.Fatal(err)
	}
	merged := must(evallib.LoadResults(path))
	wantEqual(t, "values", []float64{merged.Value("a", "f1"), merged.Value("a", "judge"), merged.Scores("b", "judge").Item("s2")}, []float64{0.6, 0.5, 1})
	wantEqual(t, "warnings", merged.Warnings(), nil)
}

func TestWhatCannotBeMerged(t *testing.T) {
	res := sentences()
	for want, other := range map[string]*evallib.Results{
		`Rename("a", …)`:                res,
		"lack 5 sentences of the first": res.Rename("a", "c").Subset("s1"),
		"none has judge for b":          otherTool("10", "a"),
	} {
		_, err := evallib.Merge(res, other)
		wantContains(t, fmt.Sprint(err), want)
	}
	merged := must(evallib.Merge(otherTool("10", "a"), otherTool("100", "b")))
	wantEqual(t, "warnings", merged.Warnings(), []string{"the merged results differ in Depth: 10 (a); 100 (b)"})
}

func TestTableVerbs(t *testing.T) {
	table := evallib.NewTable("old", "system", "map", "n")
	table.Add("b", 0.25, 10)
	table.Add("none", nan, 9)
	table.Add("a", 0.375, 10)
	before := table.String()
	wantEqual(t, "highest first", column(table.SortBy("-map"), "system"), []string{"a", "b", "none"})
	wantEqual(t, "ties", column(table.SortBy("n", "system"), "system"), []string{"none", "a", "b"})
	shaped := table.SortBy("map").Head(1).Keep("system", "n", "map").Rename("map", "MAP").Rename("b", "BM25").Digits(2).Titled("new")
	wantEqual(t, "all verbs", shaped.String(), "new\nsystem   n   MAP\nBM25    10  0.25")
	wantEqual(t, "the original", table.String(), before)
	wantContains(t, panicOf(func() { table.Keep("mpa") }), "unknown column", "system, map, n")
	wantContains(t, panicOf(func() { table.Rename("c", "d") }), "unknown heading")
}

func TestDigitsKeepsABoundTrue(t *testing.T) {
	table := evallib.NewTable("", "p")
	table.Add(evallib.Cell{Value: 0.0014, Format: "<%.4f"})
	wantEqual(t, "the bound", table.Digits(3).Cell(0, "p").String(), "<0.0014")
}

func TestMergingListsOfUnequalDepth(t *testing.T) {
	shallow := ranked("shallow", 100, []int{1}, []int{2})
	merged := must(evallib.Merge(shallow, ranked("deep", 1000, []int{1, 700}, []int{2})))
	wantContains(t, fmt.Sprint(merged.Warnings()), "shallow has lists of at most 100", "Scorer{Depth: 100}")
	wantEqual(t, "alone", merged.Select("shallow").Warnings(), nil)
	wantEqual(t, "nothing gained", must(evallib.Merge(shallow, ranked("deep", 1000, []int{1}, []int{9}))).Warnings(), nil)
}

func TestARenamedSystemKeepsItsLayout(t *testing.T) {
	readAs := func(layout string) *evallib.Results {
		return must(evallib.NewResults(evallib.Evaluation{
			Items: []string{"1"}, Measures: []evallib.Measure{{Name: "m", Pooling: evallib.Mean("x")}},
			Systems: []evallib.SystemCounts{{Name: "a", Counts: evallib.Counts{"x": {1}}}},
			Inputs:  []evallib.Input{{Role: "a"}}, Settings: map[string]string{"layout of a": layout},
		}))
	}
	merged := must(evallib.Merge(readAs("csv"), readAs("json").Rename("a", "b")))
	wantEqual(t, "warnings", merged.Warnings(), nil)
	wantContains(t, merged.Provenance().CSV(), "layout of b,json")
}
