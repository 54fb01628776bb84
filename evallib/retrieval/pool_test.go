package retrieval_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/stat"

	"evalnb/evallib/retrieval"
)

func simulate(t testing.TB, s retrieval.Simulator, quality map[string]float64) (*retrieval.Gold, []*retrieval.System) {
	t.Helper()
	gold, runs, err := s.Simulate(quality)
	if err != nil {
		t.Fatal(err)
	}
	return gold, runs
}

func TestPool(t *testing.T) {
	gold := must(retrieval.NewGold(values{"1": {"a": 2, "b": 0, "c": 1}, "2": {"a": 1}}))
	runs := []*retrieval.System{
		must(retrieval.NewSystem("x", map[string][]string{"1": {"a", "new", "c"}, "9": {"a"}})),
		must(retrieval.NewSystem("y", map[string][]string{"1": {"b", "a"}})),
	}
	wantEqual(t, "the pool", gradesIn(must(retrieval.Pool(gold, runs, 2))), values{"1": {"a": 2, "b": 0, "new": -1}})
	_, err := retrieval.Pool(gold, runs, 0)
	wantError(t, err, "depth")
}

func TestLeaveOneOutEqualsPoolingTheOthers(t *testing.T) {
	random := rand.New(rand.NewPCG(9, 10))
	for range 20 {
		var grades, scores values
		var runs []*retrieval.System
		for i := range 3 {
			grades, scores = randomCollection(random)
			runs = append(runs, must(retrieval.NewScoredSystem(fmt.Sprint(i), scores)))
		}
		gold, depth := must(retrieval.NewGold(grades)), 1+random.IntN(10)
		scorer := retrieval.Scorer{JudgedOnly: random.IntN(2) == 0, Depth: random.IntN(20)}
		for _, measure := range []string{"map", "bpref", "ndcg", "infAP", "num_rel"} {
			table := must(scorer.LeaveOneOut(gold, runs, depth, measure))
			for i, run := range runs {
				value := func(pooled []*retrieval.System) float64 {
					return must(scorer.Evaluate(must(retrieval.Pool(gold, pooled, depth)), runs, measure)).Value(run.Name(), measure)
				}
				all, others := value(runs), value(slices.Delete(slices.Clone(runs), i, i+1))
				near(t, measure+" pooled", table.Value(run.Name(), "pooled"), all, 1e-12)
				near(t, measure+" left out", table.Value(run.Name(), "left out"), others, 1e-12)
				if measure == "num_rel" {
					near(t, "unique", table.Value(run.Name(), "unique relevant"), all-others, 0)
				}
			}
		}
	}
}

func TestSimulatedSystemsHaveTheirQuality(t *testing.T) {
	quality := map[string]float64{"a": 0.05, "b": 0.3, "c": 0.3, "d": 0.7, "odd": 0.3}
	gold, runs := simulate(t, retrieval.Simulator{Topics: 1500, Documents: 400, Relevant: 10, Depth: 50, TopGrade: 3, Unusual: []string{"odd"}, Seed: 1}, quality)
	res := must(retrieval.Evaluate(gold, runs, "map"))
	for name, want := range quality {
		scores := res.Scores(name, "map").Values()
		near(t, name, res.Value(name, "map"), want, 4*stat.StdDev(scores, nil)/math.Sqrt(1500))
	}
	if r := stat.Correlation(res.Scores("b", "map").Values(), res.Scores("c", "map").Values(), nil); r < 0.6 || r > 0.95 {
		t.Errorf("two systems correlate at %v over topics", r)
	}
	bias := must(retrieval.LeaveOneOut(gold, runs, 10, "map"))
	if bias.Value("odd", "change") >= min(0, bias.Value("b", "change"), bias.Value("c", "change")) {
		t.Errorf("the unusual system should lose most:\n%v", bias)
	}
	for _, shown := range []fmt.Stringer{gold, runs[0], res, bias, res.Explain("a", "1")} {
		if !strings.Contains(shown.String(), "simulated") {
			t.Errorf("not called simulated: %v", shown)
		}
	}
}

func TestSimulationIsSeeded(t *testing.T) {
	s := retrieval.Simulator{Topics: 3, Documents: 100}
	gold, alone := simulate(t, s, map[string]float64{"b": 0.3})
	again, together := simulate(t, s, map[string]float64{"a": 0.2, "b": 0.3})
	wantEqual(t, "the gold", gradesIn(again), gradesIn(gold))
	wantEqual(t, "the system", scoresIn(together[1]), scoresIn(alone[0]))
	s.Seed++
	if _, other := simulate(t, s, map[string]float64{"b": 0.3}); slices.Equal(other[0].Documents("1"), alone[0].Documents("1")) {
		t.Error("another seed gave the same run")
	}
	for cause, s := range map[string]retrieval.Simulator{"raise Depth": {Depth: 2}, "negative": {Topics: -1}, "unknown system": {Unusual: []string{"z"}}, "EVALNB_MAX_SIMULATED_JUDGMENTS": {Topics: 1e6}} {
		_, _, err := s.Simulate(map[string]float64{"a": 0.5})
		wantError(t, err, cause)
	}
}
