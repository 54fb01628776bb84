package ner_test

import (
	"math"
	"os"
	"testing"

	"evalnb/evallib"
	"evalnb/evallib/internal/tasktest"
	"evalnb/evallib/ner"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func contents(path string) string { return string(must(os.ReadFile(path))) }

func near(t testing.TB, what string, got, want, tolerance float64) {
	t.Helper()
	if !(math.Abs(got-want) <= tolerance) {
		t.Errorf("%s = %v, want %v", what, got, want)
	}
}

func total(res *evallib.Results, system, count string) (sum float64) {
	for _, n := range res.Counts(system)[count] {
		sum += n
	}
	return sum
}

var files = tasktest.Task[ner.Gold, ner.System]{
	LoadGold: ner.LoadGold, ReadGold: ner.ReadGold, LoadSystems: ner.LoadSystems, ReadSystem: ner.ReadSystem, Evaluate: ner.Evaluate,
}

var score = files.Score

func typed(scorer ner.Scorer, gold, system string, measures ...string) *evallib.Results {
	return must(scorer.Evaluate(must(ner.NewGold(gold)), []*ner.System{must(ner.NewSystem("s", system))}, measures...))
}

func wantValues(t *testing.T, res *evallib.Results, want map[string]float64) {
	t.Helper()
	for measure, value := range want {
		near(t, measure, res.Value("s", measure), value, 1e-12)
	}
}

func allMeasures() (names []string) {
	table := ner.Measures()
	for i := range table.Len() {
		names = append(names, table.Cell(i, "measure").Text)
	}
	return names
}
