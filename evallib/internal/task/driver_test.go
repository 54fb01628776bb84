package task

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"evalnb/evallib"
	"evalnb/evallib/internal/diag"
	"evalnb/evallib/internal/textfile"
)

// guesses are a toy task's gold or system: a number for each id.
type guesses struct {
	name   string
	ids    []string
	source textfile.Source
}

type scoring = func(item int) float64

func evaluate(custom map[string]scoring, described []evallib.Measure, wanted ...string) (*evallib.Results, error) {
	titled := textfile.Source{Path: "c.txt", Simulated: true}.With(diag.Warnf(diag.SkippedLines, "a title").At("c.txt", 1))
	gold := &guesses{ids: []string{"1", "2", "3"}}
	systems := []*guesses{{name: "a", ids: gold.ids[:2]}, {name: "the", ids: gold.ids[:2]}, {name: "c", ids: gold.ids, source: titled}}
	later := Catalog{Proportion("later", "", evallib.Sum("answered"))}.Yielding()
	return Evaluate(gold, systems, wanted, func(*Report) (Plan[guesses, []int], error) {
		return Plan[guesses, []int]{
			Items:    gold.ids,
			Identify: func(s *guesses) (string, textfile.Source) { return s.name, s.source },
			Pair: func(s *guesses, report *Report) ([]int, error) {
				return report.PairIDs("item", gold.ids, s.ids, "costs recall")
			},
			Menu: func([][]int) Menu {
				return append(Catalog{Proportion("recall", "", evallib.Mean("answered"))}.Usually("recall"), later...)
			},
			Count: func(positions []int, _ []evallib.Measure, _ *Report) (evallib.SystemCounts, error) {
				counts := evallib.Counts{}
				for _, at := range positions {
					counts["answered"] = append(counts["answered"], float64(min(at+1, 1)))
				}
				return evallib.SystemCounts{Counts: counts}, nil
			},
			Custom: PerItem(custom, described, func(f scoring, _ []int, item int) float64 { return f(item) }),
		}, nil
	})
}

func TestDiagnosticsFollowSystemsAndItems(t *testing.T) {
	res, err := evaluate(nil, nil)
	if err != nil {
		t.Fatal(err)
	}
	const lacks = " lacks 1 item of the gold (3), which costs recall"
	for _, c := range []struct{ got, want []string }{
		{res.Warnings(), []string{"each of a, the" + lacks, "c.txt:1: a title"}},
		{res.Select("the").Warnings(), []string{"the" + lacks}},
		{res.Rename("a", "z").Scores("z", "recall").Warnings(), []string{"z" + lacks}},
		{res.Subset("1", "2").Warnings(), []string{"c.txt:1: a title"}},
		{res.Notes(), []string{"c is simulated."}},
		{res.Select("a").Notes(), nil},
	} {
		if !slices.Equal(c.got, c.want) {
			t.Errorf("got %q, want %q", c.got, c.want)
		}
	}
	if d := res.Diagnostics()[0]; d.Kind != "missing items" || d.System != "a" || !slices.Equal(d.Items, []string{"3"}) {
		t.Errorf("got %#v", d)
	}
}

func TestCustomMeasures(t *testing.T) {
	position, two := func(item int) float64 { return float64(item) }, func(int) float64 { return 2 }
	res, err := evaluate(map[string]scoring{"answered": position, "words": two, "later": two}, []evallib.Measure{
		{Name: "rate", Pooling: evallib.Ratio("answered", "words")}, {Name: "later", LowerIsBetter: true},
	})
	if err != nil {
		t.Fatal(err)
	}
	got := fmt.Sprint(res.Measures(), res.Value("c", "recall"), res.Value("c", "rate"), res.Value("c", "later"), res.Scores("c", "later").Measure().LowerIsBetter)
	if want := "[recall later rate] 1 0.5 2 true"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
	for want, described := range map[string]evallib.Measure{
		`unknown function "word"`:     {Name: "rate", Pooling: evallib.Sum("word")},
		"needs a Pooling":             {Name: "rate"},
		"the name of another measure": {Name: "Recall", Pooling: evallib.Sum("words")},
	} {
		if _, err := evaluate(map[string]scoring{"words": two}, []evallib.Measure{described}); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
