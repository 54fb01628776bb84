package significance

import (
	"math"
	"math/rand/v2"
	"testing"

	"evalnb/evallib"
)

type pairedTest func(a, b evallib.Scores, seed uint64) (*Test, error)

const nullTrials = 2000

// margin is three standard errors of a rate of 5%.
var margin = 3 * math.Sqrt(0.05*0.95/nullTrials)

// falsePositives is the share of true null hypotheses, on normal scores, that a test rejects at the 5% level.
func falsePositives(items int, test pairedTest) float64 {
	random, rejected := rand.New(rand.NewPCG(5, uint64(items))), 0.0
	for trial := range uint64(nullTrials) {
		a, b := make([]float64, items), make([]float64, items)
		for i := range a {
			a[i], b[i] = random.NormFloat64(), random.NormFloat64()
		}
		if must(test(plain(a...), plain(b...), trial)).P <= 0.05 {
			rejected++
		}
	}
	return rejected / nullTrials
}

func TestRandomizationKeepsItsLevel(t *testing.T) {
	for name, test := range map[string]pairedTest{
		"exact": func(a, b evallib.Scores, _ uint64) (*Test, error) { return Randomization{Exact: true}.Paired(a, b) },
		"sampled": func(a, b evallib.Scores, seed uint64) (*Test, error) {
			return Randomization{Shuffles: 199, Seed: seed}.Paired(a, b)
		},
		"unpaired": func(a, b evallib.Scores, seed uint64) (*Test, error) {
			return Randomization{Shuffles: 199, Seed: seed}.Unpaired(a, b)
		},
		"independence": func(a, b evallib.Scores, seed uint64) (*Test, error) {
			return Randomization{Shuffles: 199, Seed: seed}.Independence(a, b)
		},
		"pooled F": func(_, _ evallib.Scores, seed uint64) (*Test, error) {
			results := simulate(2, 10, 0, seed)
			return Randomization{Shuffles: 199, Seed: seed}.Paired(results.Scores("s0", "F"), results.Scores("s1", "F"))
		},
	} {
		rate := falsePositives(10, test)
		t.Logf("%s, 10 items: %.1f%%", name, 100*rate)
		if math.Abs(rate-0.05) > margin {
			t.Errorf("%s rejects %v of true null hypotheses", name, rate)
		}
	}
}

func TestBootstrapRejectsTooOftenOnFewItemsAndWarns(t *testing.T) {
	for name, method := range map[string]func(Bootstrap, evallib.Scores, evallib.Scores) (*Test, error){"shift": Bootstrap.Shift, "normal": Bootstrap.Normal} {
		for items, want := range map[int][2]float64{10: {0.08, 0.12}, 50: {0.05 - margin, 0.06 + margin}} {
			rate := falsePositives(items, func(a, b evallib.Scores, seed uint64) (*Test, error) {
				test, err := method(Bootstrap{Replicates: 399, Seed: seed}, a, b)
				if warns(test.Warnings, "rejects too often") != (items < 50) {
					t.Fatal(test)
				}
				return test, err
			})
			t.Logf("%s, %d items: %.1f%%", name, items, 100*rate)
			if rate < want[0] || rate > want[1] {
				t.Errorf("%s rejects %v of true null hypotheses with %d items, want %v", name, rate, items, want)
			}
		}
	}
}

func TestCorrectionsKeepTheFamilysLevel(t *testing.T) {
	const trials = 500
	for _, correction := range []Correction{Holm, Tukey, Uncorrected} {
		rate := 0.0
		for seed := range uint64(trials) {
			c := must(Comparer{Correction: correction, Shuffles: 399, Seed: seed}.Compare(simulate(5, 15, 0, seed), "ap"))
			if len(c.Groups("ap")) > 1 {
				rate += 1.0 / trials
			}
		}
		t.Logf("%v: %.1f%%", correction.name(), 100*rate)
		if (rate > 0.08) != (correction == Uncorrected) || rate < 0.01 {
			t.Errorf("with %v, %v of the families have a false positive", correction.name(), rate)
		}
	}
}
