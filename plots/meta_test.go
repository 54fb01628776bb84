package plots

import (
	"strings"
	"testing"

	"evalnb/evallib/meta"
	"evalnb/evallib/retrieval"
	"evalnb/evallib/significance"
)

func studied[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func TestFiguresOfStudies(t *testing.T) {
	gold, runs, err := retrieval.Simulator{Topics: 12, Seed: 1}.Simulate(map[string]float64{"a": 0.1, "b": 0.2, "c": 0.3})
	if err != nil {
		t.Fatal(err)
	}
	res := studied(retrieval.Evaluate(gold, runs, "map", "P_10"))
	shallow := studied(retrieval.Evaluate(studied(retrieval.Pool(gold, runs, 5)), runs, "map"))
	for want, f := range map[string]*Figure{
		"share of pairs told apart":    DiscriminativePower(studied(meta.DiscriminativePower(res))),
		"topics in each set":           SwapRate(studied(meta.SwapRate(res))),
		"τ-b between rankings":         Correlations(studied(meta.Correlations(res))),
		"dependability":                Generalizability(studied(meta.Generalizability(res, "map"))),
		"pool depth":                   Robustness(studied(meta.ByPoolDepth(gold, runs, "map"))),
		"left out of it":               LeaveOneOut(studied(retrieval.LeaveOneOut(gold, runs, 5, "map"))),
		"Power 0.8 takes":              Power(significance.Power{Difference: 0.05}, res.Scores("a", "map"), res.Scores("b", "map")),
		"pool of 3 systems to depth 5": RankScatter(res.BySystem("map"), shallow.BySystem("map")),
	} {
		if _, err := f.MIMEBundle(); err != nil {
			t.Errorf("%s: %v", want, err)
		}
		if text := f.String(); !strings.Contains(text, want) || !strings.Contains(text, "simulated") {
			t.Errorf("%q lacks %q, or doesn't say that the data is simulated", text, want)
		}
	}
	for _, f := range []*Figure{DiscriminativePower(nil), SwapRate(nil), Correlations(nil), Generalizability(nil), Robustness(nil), LeaveOneOut(nil)} {
		if f.Err() == nil {
			t.Errorf("%s of nil is no error", f.kind)
		}
	}
}
