package signflip

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat/distuv"
)

// shapes draw one difference each.
func shapes(random *rand.Rand) map[string]func() float64 {
	return map[string]func() float64{
		"normal":           random.NormFloat64,
		"heavy tails":      func() float64 { return random.NormFloat64() * math.Exp(2*random.NormFloat64()) },
		"tenths":           func() float64 { return float64(random.IntN(11))/10 - float64(random.IntN(11))/10 },
		"reciprocal ranks": func() float64 { return 1/float64(1+random.IntN(5)) - 1/float64(1+random.IntN(9)) },
	}
}

func draw(n int, from func() float64) []float64 {
	differences := make([]float64, n)
	for i := range differences {
		differences[i] = from()
	}
	return differences
}

func everySign(differences []float64, visit func(signed []float64)) {
	signed := make([]float64, len(differences))
	for flips := range 1 << len(differences) {
		for i, d := range differences {
			signed[i] = d * float64(1-2*(flips>>i&1))
		}
		visit(signed)
	}
}

// Under the null hypothesis all signs are equally likely, so this is the level itself and no estimate.
func TestNoMoreThanAShareAlphaOfAllSignsHavePAtMostAlpha(t *testing.T) {
	var test Test
	for name, shape := range shapes(rand.New(rand.NewPCG(1, 1))) {
		for _, n := range []int{1, 2, 7, 12} {
			var all []float64
			everySign(draw(n, shape), func(signed []float64) { all = append(all, test.P(signed, floats.Sum(signed))) })
			slices.Sort(all)
			for i, p := range all {
				if share := float64(i+1) / float64(len(all)); share > p {
					t.Fatalf("%s, %d items: %v of all signs have p ≤ %v", name, n, share, p)
				}
			}
		}
	}
}

func TestPIsNearThatOfTheUnroundedDifferences(t *testing.T) {
	var test Test
	for _, name := range []string{"normal", "heavy tails", "tenths", "reciprocal ranks"} {
		shape := shapes(rand.New(rand.NewPCG(2, 2)))[name]
		for range 20 {
			differences := draw(14, shape)
			observed, want := floats.Sum(differences), 0.0
			everySign(differences, func(signed []float64) {
				if math.Abs(floats.Sum(signed)) >= math.Abs(observed)-1e-12 {
					want += 1.0 / (1 << 14)
				}
			})
			if got := test.P(differences, observed); math.Abs(got-want) > 0.1*want+0.001 || (name == "tenths" && got != want) {
				t.Errorf("%s: p = %v, want %v for %v", name, got, want, differences)
			}
		}
	}
}

func TestEqualSizesGiveTheSignTest(t *testing.T) {
	var test Test
	for _, n := range []int{30, 200, 201, 5000, 100_000} {
		for z := 0.0; z < 9; z += 0.7 {
			against := max(0, int((float64(n)-z*math.Sqrt(float64(n)))/2))
			differences := slices.Concat(slices.Repeat([]float64{-0.3}, against), slices.Repeat([]float64{0.3, 0}, n-against))
			want := min(1, max(LeastP, 2*distuv.Binomial{N: float64(n), P: 0.5}.CDF(float64(against))))
			if got := test.P(differences, floats.Sum(differences)); math.Abs(got-want) > 1e-7*want {
				t.Errorf("%d against among %d: p = %v, want %v", against, n, got, want)
			}
		}
	}
}

func TestInversionEqualsConvolution(t *testing.T) {
	var test Test
	for name, shape := range shapes(rand.New(rand.NewPCG(3, 3))) {
		for _, n := range []int{201, 900} {
			differences := draw(n, shape)
			step, differing := stepOf(differences)
			test.round(differences, step, differing)
			var mean, variance float64
			for _, w := range test.steps {
				mean, variance = mean+float64(w)/2, variance+float64(w*w)/4
			}
			for z := 0.0; z < 7.5; z += 1.2 {
				most := max(0, int(mean-z*math.Sqrt(variance)))
				if got, want := test.invert(most, mean, math.Sqrt(variance)), test.convolve(most); !(math.Abs(got-want) <= 1e-8*want+LeastP/10) {
					t.Errorf("%s, %d items, z = %.1f: %v, want %v", name, n, z, got, want)
				}
			}
		}
	}
}

func TestRoundingDoesNotAddUpOverManyItems(t *testing.T) {
	// The sum is 3 standard deviations, and is made of many small gains against a few large losses.
	const losses, loss = 1000, 10 * math.Pi
	gains := int(math.Floor(losses*loss)) + 3033
	differences := slices.Concat(slices.Repeat([]float64{-loss}, losses), slices.Repeat([]float64{1}, gains))
	z := floats.Sum(differences) / floats.Norm(differences, 2)
	if got, want := new(Test).P(differences, floats.Sum(differences)), math.Erfc(z/math.Sqrt2); math.Abs(got/want-1) > 0.05 {
		t.Errorf("p = %v, want about %v", got, want)
	}
}

func TestTheSumCountsForNoMoreThanWhatItStandsFor(t *testing.T) {
	ones := slices.Repeat([]float64{1}, 4)
	for observed, want := range map[float64]float64{9: 2.0 / 16, 4: 2.0 / 16, 1.9: 10.0 / 16, 0: 1, -4: 1} {
		if got := new(Test).P(ones, observed); got != want {
			t.Errorf("with %v observed p = %v, want %v", observed, got, want)
		}
	}
}

func TestSmallDifferencesCountBesideAHugeOne(t *testing.T) {
	differences := []float64{0.8}
	for i := range 19 {
		differences = append(differences, 5e-5+1e-7*math.Sqrt(float64(i)))
	}
	// Only the data and its mirror image are as extreme.
	var test Test
	if got, want := test.P(differences, floats.Sum(differences)), 2/math.Pow(2, 20); math.Abs(got/want-1) > 1e-9 || !test.IsCoarse {
		t.Errorf("got %v, want %v and a coarse rounding", got, want)
	}
}
