package agreement

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/stat/combin"

	"evalnb/evallib"
	"evalnb/evallib/progress"
)

type coefficientFunc = func(*Ratings) (*Coefficient, error)

func coefficients() map[string]coefficientFunc {
	all := map[string]coefficientFunc{"pairwise": Pairwise, "unanimous": Unanimous, "majority": WithMajority, "Cohen": Cohen, "Scott": Scott,
		"Fleiss": Fleiss, "Bennett": Bennett, "Gwet": Gwet, "Conger": Conger, "Light": Light,
		"expert": func(r *Ratings) (*Coefficient, error) { return WithExpert(r, r.coders[0]) },
		"T":      func(r *Ratings) (*Coefficient, error) { return TinsleyWeiss(r, 5, 1) }}
	for _, m := range []BuiltinDistance{Nominal, Ordinal, Interval, Linear, Ratio, MASI} {
		all["alpha "+string(m)] = func(r *Ratings) (*Coefficient, error) { return Alpha(r, m) }
		all["kappa "+string(m)] = func(r *Ratings) (*Coefficient, error) { return WeightedCohen(r, m) }
		all["AC2 "+string(m)] = func(r *Ratings) (*Coefficient, error) { return WeightedGwet(r, m) }
	}
	for _, form := range []ICCForm{ICC1, ICC2, ICC3, ICC1k, ICC2k, ICC3k} {
		all[string(form)] = func(r *Ratings) (*Coefficient, error) { return ICC(r, form) }
	}
	return all
}

func checkSane(t *testing.T, name string, c *Coefficient) {
	t.Helper()
	if undefined := math.IsNaN(c.Value) || math.IsNaN(c.Low); (undefined && !warns(c.Warnings, "undefined") && !warns(c.Warnings, "no interval")) ||
		c.Value > 1+1e-9 || math.IsInf(c.Value, 0) || c.Low > c.High+1e-9 {
		t.Errorf("%s: %v", name, c)
	}
}

// smallTables yields tiny ratings, which are often degenerate.
func smallTables(yield func(map[string][]string, *Ratings) bool) {
	random := rand.New(rand.NewPCG(1, 2))
	for i := range 400 {
		byCoder := simulate(random, 1+random.IntN(7), 2+random.IntN(3), 1+random.IntN(5), random.Float64(), 0.25*float64(i%2))
		if r, err := NewRatings(byCoder); err == nil && r.checkPairs() == nil && !yield(byCoder, r) {
			return
		}
	}
}

func TestCoefficientsAreSaneOrSayWhyNot(t *testing.T) {
	for byCoder, r := range smallTables {
		for name, coefficient := range coefficients() {
			c, err := coefficient(r)
			if err != nil {
				continue
			}
			checkSane(t, fmt.Sprint(name, byCoder), c)
			if !math.IsNaN(c.Value) && name != "Light" && !strings.Contains(c.Method, "not corrected") {
				near(t, fmt.Sprint(name, byCoder), (c.Observed-c.Expected)/(1-c.Expected), c.Value)
			}
		}
	}
}

func itemsOf(byCoder map[string][]string) (items [][]string) {
	for i := range byCoder["c0"] {
		var labels []string
		for _, own := range byCoder {
			if own[i] != "" {
				labels = append(labels, own[i])
			}
		}
		if len(labels) > 1 {
			items = append(items, labels)
		}
	}
	return items
}

func bruteAlpha(items [][]string, d Distance) float64 {
	pairs := func(labels []string) (sum float64) {
		for _, a := range labels {
			for _, b := range labels {
				sum += d.Between(a, b)
			}
		}
		return sum / float64(len(labels)-1)
	}
	observed := 0.0
	for _, labels := range items {
		observed += pairs(labels)
	}
	return 1 - observed/pairs(slices.Concat(items...))
}

func TestAlphaAndItsJackknifeEqualBruteForce(t *testing.T) {
	for byCoder, r := range smallTables {
		for _, m := range []BuiltinDistance{Nominal, Interval, Linear, Ratio} {
			c, items := must(Alpha(r, m)), itemsOf(byCoder)
			near(t, fmt.Sprint(m, byCoder), c.Value, bruteAlpha(items, m))
			near(t, "as a function", must(Alpha(r, DistanceFunc(m.Between))).Value, c.Value)
			var without []float64
			for i := range items {
				without = append(without, bruteAlpha(slices.Concat(items[:i], items[i+1:]), m))
			}
			n := float64(len(items))
			near(t, fmt.Sprint("error of ", m, byCoder), c.StandardError, math.Sqrt((n-1)/n*squares(without)))
		}
	}
}

func TestRatioShortcutEqualsEveryPair(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	byCoder := map[string][]float64{"a": {0, 0}, "b": {0, 1e-6}}
	for range 550 {
		v := math.Exp(4 * random.NormFloat64())
		byCoder["a"], byCoder["b"] = append(byCoder["a"], v), append(byCoder["b"], v*(1+5*random.Float64()))
	}
	r := must(NewNumericRatings(byCoder))
	got, want := must(Alpha(r, Ratio)), must(Alpha(r, DistanceFunc(Ratio.Between)))
	near(t, "De", got.ExpectedDisagreement, want.ExpectedDisagreement)
	near(t, "standard error", got.StandardError, want.StandardError)
}

func TestOddManOutEqualsRecomputing(t *testing.T) {
	fleiss := func(byCoder map[string][]string) float64 {
		if r, err := NewRatings(byCoder); err == nil && r.checkPairs() == nil {
			return must(Fleiss(r)).Value
		}
		return math.NaN()
	}
	without := func(table *evallib.Table, row string) float64 {
		if !slices.Contains(table.Columns(), "kappa without") {
			return math.NaN()
		}
		return table.Value(row, "kappa without")
	}
	for byCoder, r := range smallTables {
		for _, coder := range r.coders {
			others := maps.Clone(byCoder)
			delete(others, coder)
			near(t, fmt.Sprint("without ", coder, byCoder), without(must(ByCoder(r)), coder), fleiss(others))
		}
		for _, label := range r.labels {
			rest := map[string][]string{}
			for i := range byCoder["c0"] {
				if !slices.ContainsFunc(r.coders, func(c string) bool { return byCoder[c][i] == label }) {
					for coder, own := range byCoder {
						rest[coder] = append(rest[coder], own[i])
					}
				}
			}
			near(t, fmt.Sprint("without ", label, byCoder), without(must(ByLabel(r)), label), fleiss(rest))
		}
		pairs := must(ByPair(r))
		for row, kappa := range pairs.Column("kappa") {
			a, b := pairs.Cell(row, "coder").Text, pairs.Cell(row, "other").Text
			near(t, "pair", kappa, must(Cohen(r.Select(a, b))).Value)
			near(t, "through a matrix", must(Cohen(throughMatrix(r.Select(b, a)))).Value, kappa)
		}
	}
}

func TestItemsWithManyLabelsAreLeftOutAlike(t *testing.T) {
	for byCoder, r := range smallTables {
		byLabel, byName := make([][]place, len(r.labels)), make([][]place, len(r.coders))
		for item, p := range r.profiles {
			for _, label := range p.labels {
				byLabel[label] = append(byLabel[label], place{item, -1})
			}
			for _, x := range r.of(item) {
				byName[x.coder] = append(byName[x.coder], place{item, x.label})
			}
		}
		for _, places := range slices.Concat(byLabel, byName) {
			for few := range 3 {
				near(t, fmt.Sprint(few, places, byCoder), newFleissSums(r, few).without(places), newFleissSums(r, 99).without(places))
			}
		}
	}
}

func throughMatrix(r *Ratings) *Ratings {
	matrix, counts := must(ConfusionMatrix(r)), make([][]int, len(r.labels))
	for row := range counts {
		for _, column := range r.labels {
			counts[row] = append(counts[row], int(matrix.Cell(row, column).Value))
		}
	}
	return must(NewRatingsFromMatrix(r.labels, counts))
}

func TestWithConfidence(t *testing.T) {
	// Two items leave t one degree of freedom, where it is Cauchy: its quartiles are ±1.
	pairwise := must(Pairwise(read("item,a,b,c\n1,x,x,y\n2,x,x,x\n")))
	near(t, "t", must(pairwise.WithConfidence(0.5)).Low, 2.0/3-1.0/3)
	near(t, "the 95% interval stays, and begins at 0", pairwise.Low, 0)
	near(t, "binomial", must(must(Unanimous(read("item,a,b\n1,x,x\n2,y,y\n"))).WithConfidence(0.5)).Low, math.Sqrt(0.25))
	r := must(NewRatings(simulate(rand.New(rand.NewPCG(1, 1)), 60, 2, 5, 0.6, 0)))
	for name, coefficient := range coefficients() {
		c := must(coefficient(r))
		if wider := must(c.WithConfidence(0.99)); wider.Value != c.Value || !(wider.Low < c.Low && wider.High > c.High) || !strings.Contains(wider.String(), "99% interval") {
			t.Errorf("%s: %v, but %v", name, c, wider)
		}
	}
}

func TestWorkedExamples(t *testing.T) {
	lecture := read("item,a,b,c\n1,C1,C1,C2\n")
	near(t, "C1", must(ByLabel(lecture)).Value("C1", "agreement"), 0.5)
	near(t, "C2", must(ByLabel(lecture)).Value("C2", "agreement"), 0)

	r := read("item,gold,b,c\n1,x,x,y\n2,y,y,y\n3,x,y,\n4,,x,x\n")
	near(t, "majority", must(WithMajority(r)).Value, (2.0/3+1+0.5+1)/4)
	near(t, "expert", must(WithExpert(r, "gold")).Value, (0.5+1+0)/3)
	near(t, "expert by chance", must(WithExpert(r, "gold")).Expected, 2.0/3*1/6+1.0/3*5/6)
	near(t, "b with the majority", must(ByCoder(r)).Value("b", "with majority"), 3.5/4)
	near(t, "b's agreement", must(ByCoder(r)).Value("b", "agreement"), 4.0/6)
	if worst := must(Disagreements(r, Nominal, 0)); worst.Len() != 2 || worst.Cell(1, "ratings").Text != "x (gold, b); y (c)" {
		t.Error(worst)
	}
	// Of the 27 ways to give three labels, 3 are unanimous and 6 all differ.
	near(t, "majority by chance", must(WithMajority(read("item,a,b,c\n1,x,y,z\n"))).Expected, (3*3+18*2+6)/27.0/3)
	// Among 2n fair coins the majority exceeds n by n·C(2n, n)/4^n on average.
	crowd := map[string][]string{}
	for c, coder := range numbered(400) {
		crowd[coder] = []string{fmt.Sprint(c % 2)}
	}
	near(t, "a crowd's majority by chance", must(WithMajority(must(NewRatings(crowd)))).Expected, 0.5+math.Exp(combin.LogGeneralizedBinomial(400, 200)-400*math.Ln2)/2)
	for _, table := range []*evallib.Table{must(ByLabel(r)), must(ByCoder(r.Select("b", "c")))} {
		if strings.Contains(table.String(), "undefined") || strings.Contains(table.String(), "odd man") {
			t.Errorf("two have no odd man out:\n%v", table)
		}
	}

	words := must(read("item,a,b\n1,poor,poor\n2,good,fair\n3,good,good\n4,poor,fair\n").OnScale("poor", "fair", "good", "great"))
	near(t, "words on a scale", must(Alpha(words, Interval)).Value, bruteAlpha([][]string{{"1", "1"}, {"3", "2"}, {"3", "3"}, {"1", "2"}}, Interval))
	near(t, "an unused label", must(Bennett(words)).Value, (0.5-0.25)/0.75)
}

func TestIntervalsCoverTheTruth(t *testing.T) {
	const trials = 400
	random := rand.New(rand.NewPCG(5, 6))
	sample := func(items int) *Ratings { return must(NewRatings(simulate(random, items, 3, 4, 0.75, 0))) }
	population, all := sample(100_000), coefficients()
	for _, name := range []string{"pairwise", "majority", "Fleiss", "Gwet", "Conger", "Light", "alpha nominal", "alpha ordinal", "alpha interval", "T"} {
		truth, covered := must(all[name](population)).Value, 0.0
		for range trials {
			if c := must(all[name](sample(100))); c.Low <= truth && truth <= c.High {
				covered += 1.0 / trials
			}
		}
		if t.Logf("%s: %.1f%%", name, 100*covered); covered < 0.915 || covered > 0.985 {
			t.Errorf("the 95%% interval of %s covers %v", name, covered)
		}
	}
}

func TestICCIntervalsCoverTheTruth(t *testing.T) {
	const trials, coders = 1000, 4
	// Items and error have the variance 1, and the coders' levels the square of bias.
	for form, c := range map[ICCForm]struct{ bias, truth float64 }{ICC1: {0, 0.5}, ICC1k: {0, 0.8}, ICC2: {0.5, 1 / 2.25}, ICC2k: {0.5, 1 / (1 + 1.25/coders)},
		ICC3: {2, 0.5}, ICC3k: {2, 0.8}} {
		covered := 0.0
		random := rand.New(rand.NewPCG(7, 8))
		for range trials {
			byCoder, truths := map[string][]float64{}, make([]float64, 20)
			for i := range truths {
				truths[i] = random.NormFloat64()
			}
			for _, coder := range numbered(coders) {
				level := c.bias * random.NormFloat64()
				for _, truth := range truths {
					byCoder[coder] = append(byCoder[coder], truth+level+random.NormFloat64())
				}
			}
			if icc := must(ICC(must(NewNumericRatings(byCoder)), form)); icc.Low <= c.truth && c.truth <= icc.High {
				covered += 1.0 / trials
			}
		}
		if t.Logf("%s: %.1f%%", form, 100*covered); math.Abs(covered-0.95) > 0.025 {
			t.Errorf("the 95%% interval of %s covers %v", form, covered)
		}
	}
}

// simulateUnits has each coder find most of the true units, with sloppy edges, one in every 20 steps.
func simulateUnits(random *rand.Rand, count, coders int) (*Units, Continuum) {
	var units []Unit
	for i := range count {
		start, length := 20*i+random.IntN(8), 3+random.IntN(5)
		for _, coder := range numbered(coders) {
			if random.Float64() < 0.8 {
				units = append(units, Unit{coder, "x", start + random.IntN(2), length + random.IntN(3)})
			}
		}
	}
	return must(NewUnits(units...)), Continuum{Length: 20 * count, Coders: coders}
}

func TestUnitizingIntervalCoversTheTruth(t *testing.T) {
	const trials = 300
	random := rand.New(rand.NewPCG(9, 10))
	truth, covered := must(UnitizingAlpha(simulateUnits(random, 20_000, 3))).Value, 0.0
	for range trials {
		if c := must(UnitizingAlpha(simulateUnits(random, 60, 3))); c.Low <= truth && truth <= c.High {
			covered += 1.0 / trials
		}
	}
	if t.Logf("%.1f%%", 100*covered); covered < 0.9 || covered > 0.99 {
		t.Errorf("the 95%% interval covers %v", covered)
	}
}

func TestUnitizingSweepEqualsEveryPair(t *testing.T) {
	const coders, length = 4, 40
	random := rand.New(rand.NewPCG(11, 12))
	for range 200 {
		var units []Unit
		for _, coder := range numbered(coders) {
			for start := random.IntN(10); start < length-12; start += random.IntN(4) {
				units = append(units, Unit{coder, "x", start, 1 + random.IntN(12)})
				start += units[len(units)-1].Length
			}
		}
		cost := 0
		for _, u := range units {
			met := map[string]bool{}
			for _, v := range units {
				if u.Start < v.end() && v.Start < u.end() {
					met[v.Coder], cost = true, cost+(u.Start-v.Start)*(u.Start-v.Start)+(u.end()-v.end())*(u.end()-v.end())
				}
			}
			cost += 2 * (coders - len(met)) * u.Length * u.Length
		}
		c := must(UnitizingAlpha(must(NewUnits(units...)), Continuum{Length: length}))
		near(t, fmt.Sprint(units), c.ObservedDisagreement, float64(cost)/(coders*(coders-1)*length*length))
	}
}

func TestInterrupt(t *testing.T) {
	random := rand.New(rand.NewPCG(13, 14))
	r := must(NewRatings(simulate(random, 300, 3, 200, 0.5, 0)))
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	defer progress.Watch(ctx, nil)()
	for i, err := range []error{second(Alpha(r, Ratio)), second(Alpha(r, MASI)), second(Light(r)), second(WithMajority(r)), second(ByCoder(r)), second(ByPair(r)),
		second(UnitizingAlpha(simulateUnits(random, 20, 2)))} {
		if !errors.Is(err, context.Canceled) {
			t.Errorf("call %d ended with %v", i+1, err)
		}
	}
}
