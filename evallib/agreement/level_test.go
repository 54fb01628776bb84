package agreement

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

// rare has coders say "2" of a share of the items. Each reports the truth, or else draws a label anew,
// which makes every kappa the square of the accuracy.
func rare(random *rand.Rand, items, coders int, prevalence, accuracy float64) *Ratings {
	byCoder, everyone := map[string][]string{}, numbered(coders)
	draw := func() string { return []string{"1", "2"}[int(indicator(random.Float64() < prevalence))] }
	for range items {
		truth := draw()
		for _, coder := range everyone {
			label := truth
			if random.Float64() >= accuracy {
				label = draw()
			}
			byCoder[coder] = append(byCoder[coder], label)
		}
	}
	return must(NewRatings(byCoder))
}

func TestIntervalsCoverTheTruthOfARareLabel(t *testing.T) {
	const trials = 400
	random, all := rand.New(rand.NewPCG(15, 16)), coefficients()
	for _, c := range []struct {
		items, coders     int
		prevalence, kappa float64
	}{
		{100, 2, 0.03, 0.2}, {100, 2, 0.03, 0.5}, {100, 2, 0.03, 0.8}, {100, 3, 0.03, 0.5}, {100, 6, 0.03, 0.5},
		{100, 2, 0.1, 0.6}, {400, 2, 0.03, 0.7}, {50, 2, 0.5, 0.93},
	} {
		spread := 2 * c.prevalence * (1 - c.prevalence)
		disagreement := spread * (1 - c.kappa)
		truths := map[string]float64{"Cohen": c.kappa, "Fleiss": c.kappa, "Light": c.kappa, "Conger": c.kappa, "alpha nominal": c.kappa,
			"ICC(1,1)": c.kappa, "pairwise": 1 - disagreement, "Bennett": 1 - 2*disagreement, "Gwet": 1 - disagreement/(1-spread)}
		shown, missed, silent := map[string]float64{}, map[string]float64{}, map[string]float64{}
		for range trials {
			r := rare(random, c.items, c.coders, c.prevalence, math.Sqrt(c.kappa))
			for name, truth := range truths {
				if got, err := all[name](r); err == nil && !math.IsNaN(got.Low) {
					misses := indicator(truth < got.Low || truth > got.High)
					shown[name], missed[name] = shown[name]+1, missed[name]+misses
					silent[name] += misses * indicator(!warns(got.Warnings, "interval"))
				}
			}
		}
		line := fmt.Sprint(c)
		for _, name := range []string{"Cohen", "Fleiss", "Light", "Conger", "alpha nominal", "pairwise", "Bennett", "Gwet", "ICC(1,1)"} {
			covered := 1 - missed[name]/shown[name]
			line += fmt.Sprintf(" %s %.1f", name, 100*covered)
			if covered < 0.915 && name != "ICC(1,1)" || silent[name] > 0.085*trials {
				t.Errorf("%v: the 95%% interval of %s covers %.3f, and misses %v times without a warning", c, name, covered, silent[name])
			}
		}
		t.Log(line)
	}
	c := must(Cohen(must(NewRatingsFromMatrix([]string{"no", "yes"}, [][]int{{96, 2}, {2, 0}}))))
	if t.Log(c); c.High < 0.3 || !warns(c.Warnings, "rough") {
		t.Error("no agreement on the rare label doesn't show that there is none")
	}
}

func TestCompareKeepsItsLevel(t *testing.T) {
	const trials = 500
	random, all := rand.New(rand.NewPCG(17, 18)), coefficients()
	rejected := map[string]float64{}
	for range trials {
		byCoder := simulate(random, 150, 3, 4, 0.7, 0)
		part := func(other string, from, to int) *Ratings {
			labels := slices.Repeat([]string{""}, 150)
			copy(labels[from:to], byCoder[other][from:to])
			return must(NewRatings(map[string][]string{"c0": byCoder["c0"], other: labels})).Complete()
		}
		for design, pair := range map[string][2]*Ratings{
			"paired": {part("c1", 0, 100), part("c2", 0, 100)}, "overlapping": {part("c1", 0, 100), part("c2", 50, 150)},
			"unpaired": {part("c1", 0, 75), part("c2", 75, 150)},
		} {
			for _, name := range []string{"Cohen", "Fleiss", "Gwet", "alpha ordinal", "ICC(2,1)", "pairwise"} {
				comparison := must(Compare(must(all[name](pair[0])), must(all[name](pair[1]))))
				rejected[design+" "+name] += indicator(comparison.P < 0.05) / trials
			}
		}
	}
	t.Log(rejected)
	for name, share := range rejected {
		if share < 0.02 || share > 0.08 {
			t.Errorf("%s rejects %.3f of true hypotheses at 0.05", name, share)
		}
	}
}

func TestCompareEqualsTheJackknife(t *testing.T) {
	const items = 200
	byCoder := simulate(rand.New(rand.NewPCG(19, 20)), items, 3, 5, 0.6, 0)
	without := func(item int) *Ratings {
		rest := map[string][]string{}
		for coder, labels := range byCoder {
			rest[coder] = slices.Delete(slices.Clone(labels), item, min(item+1, items))
		}
		return must(NewRatings(rest))
	}
	all, differences := coefficients(), map[string][]float64{}
	both := func(name string, r *Ratings) (a, b *Coefficient) {
		return must(all[name](r.Select("c0", "c1"))), must(Cohen(r.Select("c0", "c2")))
	}
	for item := range items {
		r := without(item)
		for name := range all {
			a, b := both(name, r)
			differences[name] = append(differences[name], a.Value-b.Value)
		}
	}
	for name := range all {
		got, want := must(Compare(both(name, without(items)))), jackknifeError(differences[name])
		if math.Abs(got.StandardError/want-1) > 0.03 || got.SharedItems != items {
			t.Errorf("%s: the standard error is %v, and the jackknife's %v", name, got.StandardError, want)
		}
	}
	matrix := func(agreed int) *Coefficient {
		return must(Cohen(must(NewRatingsFromMatrix([]string{"y", "n"}, [][]int{{agreed, 10}, {10, 30}}))))
	}
	a, b := matrix(30), matrix(31)
	if got := must(Compare(a, b)); got.SharedItems != 0 || math.Abs(got.StandardError/math.Hypot(a.StandardError, b.StandardError)-1) > 0.01 {
		t.Errorf("two matrices share no items: %v", got)
	}
	near(t, "with itself", must(Compare(a, a)).P, 1)
	wantError(t, second(Compare(a, must(Fleiss(read("item,a,b\n1,x,x\n2,x,x\n"))))), "undefined")
}
