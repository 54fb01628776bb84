package significance

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"evalnb/evallib"
	"evalnb/evallib/internal/formula"
	"evalnb/evallib/internal/task"
)

func pearsonMeasure() evallib.Measure {
	return evallib.Measure{Name: "pearson", Pooling: task.Formula(formula.Pearson, nil, "gold", "system")}
}

// correlated simulates systems that follow the gold, each more closely than the last by step, and on a scale of its own.
func correlated(systems, items int, step float64, seed uint64) *evallib.Results {
	random, gold := rand.New(rand.NewPCG(seed, 9)), make([]float64, items)
	for i := range gold {
		gold[i] = random.NormFloat64()
	}
	var all []evallib.Counts
	for s := range systems {
		values := make([]float64, items)
		for i, truth := range gold {
			values[i] = float64(1+9*s) * (3 + (1+step*float64(s))*truth + random.NormFloat64())
		}
		all = append(all, evallib.Counts{"gold": gold, "system": values})
	}
	return resultsOf(pearsonMeasure(), all...)
}

func TestARuleOnRowsIsSwappedAsByHand(t *testing.T) {
	const items = 8
	results := correlated(2, items, 2, 1)
	standard := func(system string) []float64 {
		values := results.Counts(system)["system"]
		centre, spread := mean(values), deviation(values)
		for i := range values {
			values[i] = (values[i] - centre) / spread
		}
		return values
	}
	gold, x, y := results.Counts("a")["gold"], standard("a"), standard("b")
	observed, extreme := math.Abs(pearson(gold, x)-pearson(gold, y)), 0.0
	for swaps := range 1 << items {
		x, y := slices.Clone(x), slices.Clone(y)
		for i := range items {
			if swaps>>i&1 == 1 {
				x[i], y[i] = y[i], x[i]
			}
		}
		if math.Abs(pearson(gold, x)-pearson(gold, y)) >= observed-1e-12 {
			extreme++
		}
	}
	a, b := results.Scores("a", "pearson"), results.Scores("b", "pearson")
	near(t, "exact p", must(Randomization{Exact: true}.Paired(a, b)).P, extreme/(1<<items))
	sampled := must(Randomization{}.Paired(a, b))
	sampledNear(t, "sampled p", sampled, extreme/(1<<items))
	near(t, "Compare", must(Compare(results)).Pair("a", "b", "pearson").P, sampled.P)
	near(t, "a system against itself", must(Randomization{}.Paired(a, a)).P, 1)

	// The same draws of the items' positions give the bootstrap by hand.
	byHand := Bootstrap{Kind: BCa, Replicates: 499, Custom: func(positions []float64) float64 {
		var g, s []float64
		for _, at := range positions {
			g, s = append(g, gold[int(at)]), append(s, x[int(at)])
		}
		return pearson(g, s)
	}}
	want := must(byHand.ConfidenceInterval(plain(0, 1, 2, 3, 4, 5, 6, 7)))
	near(t, "BCa", must(Bootstrap{Kind: BCa, Replicates: 499}.ConfidenceInterval(a)).Low, want.Low)

	wantError(t, second(PairedT(a, b)), "needs a mean")
	wantError(t, second(Sign(a, b)), "no item with a score of its own")
	wantError(t, second(Comparer{Correction: Tukey}.Compare(results)), "another Correction")
}

func TestTestsOfCorrelationsKeepTheirLevel(t *testing.T) {
	const trials = 1000
	rates := map[string]float64{}
	for seed := range uint64(trials) {
		results := correlated(2, 50, 0, seed)
		a, b := results.Scores("a", "pearson"), results.Scores("b", "pearson")
		for name, test := range map[string]*Test{"Williams": must(Williams(a, b)), "randomization": must(Randomization{Shuffles: 99, Seed: seed}.Paired(a, b))} {
			if test.P <= 0.05 {
				rates[name] += 100.0 / trials
			}
		}
	}
	t.Logf("Williams %.1f%%, randomization %.1f%%", rates["Williams"], rates["randomization"])
	if math.Abs(rates["Williams"]-5) > 2.1 || math.Abs(rates["randomization"]-5) > 2.1 {
		t.Error(rates)
	}
}

func TestWilliams(t *testing.T) {
	// Case A of Steiger (1980), as R's psych::r.test gives it.
	if got := williams(0.4, 0.5, 0.1, 103); math.Abs(got+0.89) > 0.005 {
		t.Errorf("t = %v, want −0.89", got)
	}
	a := correlated(1, 20, 0, 1).Scores("a", "pearson")
	near(t, "a system against itself", must(Williams(a, a)).P, 1)
	wantError(t, second(Williams(a, correlated(1, 20, 0, 2).Scores("a", "pearson"))), "different gold")
	wantError(t, second(Williams(plain(1, 2, 3, 4), plain(1, 2, 4, 3))), "pearson or spearman")
}
