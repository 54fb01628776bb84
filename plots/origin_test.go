package plots

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"evalnb/evallib"
	"evalnb/evallib/classification"
	"evalnb/evallib/retrieval"
	"evalnb/evallib/significance"
	"evalnb/internal/testenv"
)

// everyFigureOf draws results of the systems a and b in every way.
func everyFigureOf(res *evallib.Results) []*Figure {
	a, b := res.Scores("a", "map"), res.Scores("b", "map")
	return []*Figure{
		PrecisionAtRank(res, 2), InterpolatedPR(res), PrecisionDifference(res, "a", "b", 2), RankScatter(a, b),
		RankScatter(res.BySystem("map"), res.BySystem("P_10")), Differences(a, b), DifferenceFromMedian(res, "a", "map"), Intervals(res, "map"),
		IntervalsOf(must(significance.ConfidenceInterval(a))), NullDistribution(must(significance.Randomization{}.Paired(a, b))),
		SignificanceMatrix(must(significance.Compare(res)), "map"), Grid(2, Differences(a, b), simple()),
	}
}

func TestFiguresOfSimulatedDataSaySo(t *testing.T) {
	gold, systems, err := classification.Simulator{}.Simulate(map[string]float64{"a": 0.5})
	matrix := ConfusionMatrix(must(classification.ConfusionMatrix(gold, must(systems, err)[0])))
	for _, f := range append(everyFigureOf(simulated("a", "b")), matrix) {
		if saved := strings.Join(textsOf(t, svgOf(t, f)), " "); !strings.Contains(saved, "simulated") {
			t.Errorf("%s shows only %q", f.kind, saved)
		}
	}
}

func TestIntervalsSayOnceThatTheDataIsSimulated(t *testing.T) {
	f := Intervals(simulated("a", "b"), "map")
	if want := "The data is simulated. 95% t interval over 20 topics."; f.note != want {
		t.Errorf("the note is %q, want %q", f.note, want)
	}
}

func TestANoteKeepsTheSpellingOfTheMeasureThatOpensIt(t *testing.T) {
	gold, systems, err := classification.ScoreSimulator{}.Simulate(map[string]float64{"a": 0.8})
	f := Calibration(must(classification.Evaluate(gold, must(systems, err), "ece")))
	if !strings.Contains(f.note, ". ece puts") {
		t.Errorf("the note is %q", f.note)
	}
}

func TestNullDistributionNamesTheDrawsWhateverTheMethodSays(t *testing.T) {
	res := simulated("a", "b")
	test := must(significance.Bootstrap{}.Shift(res.Scores("a", "map"), res.Scores("b", "map")))
	test.Method = "my own caption, on 20 samples"
	wantTexts(t, NullDistribution(test), "share of replicates")
}

func TestFiguresShowTheWarningsOfTheirResults(t *testing.T) {
	gold := must(retrieval.LoadGold(testenv.WriteFile(t, "qrels", "1 0 x 1\n2 0 y 1\n3 0 z 1\n")))
	run := func(name, text string) *retrieval.System {
		return must(retrieval.ReadSystem(name, strings.NewReader(text)))
	}
	res := must(retrieval.Evaluate(gold, []*retrieval.System{
		run("a", "A stray title\n1 Q0 x 1 9 a\n2 Q0 x 1 9 a\n2 Q0 y 2 8 a\n3 Q0 z 1 9 a\n"),
		run("b", "1 Q0 y 1 9 b\n1 Q0 x 2 8 b\n2 Q0 y 1 9 b\n3 Q0 x 1 9 b\n"),
	}, "map", "P_10"))
	for _, f := range everyFigureOf(res) {
		shown := strings.Join(textsOf(t, must(f.MIMEBundle())["image/svg+xml"]), " ")
		if strings.Count(shown, "stray") != 1 || strings.Contains(shown, "simulated") {
			t.Errorf("%s shows %q", f.kind, shown)
		}
	}
	if warnings := PrecisionAtRank(res.Select("b"), 2).Warnings(); strings.Contains(fmt.Sprint(warnings), "stray") {
		t.Errorf("a figure of b warns of a: %q", warnings)
	}
}

func TestWarningsThatDoNotFitAreCounted(t *testing.T) {
	counts := confusions("a", "b")
	counts.Warn(numbered(9)...)
	f := ConfusionMatrix(counts).Size(6, 4)
	shown := textsOf(t, must(f.MIMEBundle())["image/svg+xml"])
	if !slices.Contains(shown, "Warning: system 6") || !strings.Contains(fmt.Sprint(shown), "And 3 more warnings") || len(f.Warnings()) != 9 {
		t.Errorf("shown: %q", shown)
	}
}
