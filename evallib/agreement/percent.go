package agreement

import (
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat/distuv"

	"evalnb/evallib/internal/diag"
	"evalnb/evallib/internal/names"
	"evalnb/evallib/internal/textfile"
	"evalnb/evallib/progress"
	"evalnb/internal/limit"
)

// percentage averages a share over the items. chance gives its mean for an item of some
// size whose labels are drawn at random, with the shares of all ratings.
func percentage(name string, r *Ratings, share func(*profile) float64, chance func(shares []float64, size int, task *progress.Task) (float64, error)) (*Coefficient, error) {
	if err := r.checkPairs(); err != nil {
		return nil, err
	}
	task := progress.Start("Measuring agreement", 0)
	defer task.Finish()
	c, shares := r.start(name), r.shares()
	values, bySize, expected := make([]float64, 0, c.Items), map[int]float64{}, 0.0
	for _, p := range r.profiles {
		if size := int(p.size); size > 1 {
			if _, known := bySize[size]; !known && !math.IsNaN(expected) {
				var err error
				if bySize[size], err = chance(shares, size, task); err != nil {
					return nil, err
				}
			}
			values, expected = append(values, share(p)), expected+bySize[size]
		}
	}
	c.average(values, expected/float64(c.Items))
	return c, nil
}

func (c *Coefficient) average(values []float64, expected float64) {
	c.Value = total(values) / float64(len(values))
	c.Observed, c.Expected, c.ObservedDisagreement, c.ExpectedDisagreement = c.Value, expected, 1-c.Value, 1-expected
	c.note("not corrected for chance")
	if math.IsNaN(expected) {
		c.warn(diag.Limit, "the agreement expected by chance was not computed: with so many coders and labels it takes more steps than %v", majorityLimit)
	}
	if allWhole(values) {
		c.binomial(values, 0)
		return
	}
	c.sample.isMeanOf(values)
	c.sample.chanceIsSteady = true
	c.surroundFrom(0, errorOfMean(values), len(values), "the items' standard error")
}

// Pairwise is percentage agreement, as a fraction: the share of pairs of coders that agree
// on an item, averaged over the items with two ratings or more. x, x and y give 1/3.
// It is not corrected for chance; Expected shows what that would give.
func Pairwise(ratings *Ratings) (*Coefficient, error) {
	return percentage("Pairwise agreement", ratings,
		func(p *profile) float64 { return p.agreeing() / p.pairs() },
		func(shares []float64, _ int, _ *progress.Task) (float64, error) { return dot(shares, shares), nil })
}

func indicator(is bool) float64 {
	if is {
		return 1
	}
	return 0
}

// Unanimous is the share of items on which all who rated them agree, among those with two ratings or more.
func Unanimous(ratings *Ratings) (*Coefficient, error) {
	return percentage("Agreement of all coders", ratings,
		func(p *profile) float64 { return indicator(len(p.labels) == 1) },
		func(shares []float64, size int, task *progress.Task) (chance float64, _ error) {
			for _, share := range shares {
				chance += math.Pow(share, float64(size))
			}
			return chance, task.Add(1)
		})
}

// WithMajority is the share of an item's ratings that give its commonest label, averaged over
// the items with two ratings or more. x, x and y give 2/3. With two labels it is never below 1/2.
func WithMajority(ratings *Ratings) (*Coefficient, error) {
	return percentage("Agreement with the majority", ratings,
		func(p *profile) float64 { return slices.Max(p.counts) / p.size }, expectedMajority)
}

var majorityLimit = limit.Limit{Variable: "EVALNB_MAX_MAJORITY_STEPS", Default: 100_000_000}

// expectedMajority is the mean share of the commonest label among size random ratings, or NaN if
// that takes too many steps. The labels' counts are independent Poisson numbers, given that they sum
// to size. So the chance that none is above most is that of this sum with each count cut off at most.
func expectedMajority(shares []float64, size int, task *progress.Task) (float64, error) {
	shares = slices.DeleteFunc(slices.Clone(shares), func(share float64) bool { return share == 0 })
	n, first := float64(size), (size+len(shares)-1)/len(shares) // the commonest has at least its even part
	expected, steps, terms, product := float64(first), float64(majorityLimit.Value()), make([]float64, size), make([]float64, size+1)
	for most, above := first, 1.0; most < size && above > 1e-12; most++ {
		if steps -= float64(len(shares)) * n * float64(most); steps < 0 {
			return math.NaN(), nil
		}
		clear(product)
		product[0] = 1
		for _, share := range shares {
			for count := range most + 1 {
				terms[count] = distuv.Poisson{Lambda: n * share}.Prob(float64(count))
			}
			for degree := size; degree >= 0; degree-- {
				sum := 0.0
				for count, term := range terms[:min(most, degree)+1] {
					sum += product[degree-count] * term
				}
				product[degree] = sum
			}
		}
		above = 1 - product[size]/distuv.Poisson{Lambda: n}.Prob(n)
		expected += above
		if err := task.Add(1); err != nil {
			return 0, err
		}
	}
	return expected / n, nil
}

// WithExpert is the share of the other coders who agree with the expert, averaged over the
// items that the expert and another rated. [ByPair] has each coder's own figure.
func WithExpert(ratings *Ratings, expert string) (*Coefficient, error) {
	if err := ratings.checkCoders("agreement with an expert"); err != nil {
		return nil, err
	}
	coder := slices.Index(ratings.coders, textfile.Composed(expert))
	if coder < 0 {
		return nil, names.Unknown("coder", expert, ratings.coders)
	}
	var values []float64
	var items []int
	own, others := make([]float64, len(ratings.labels)), make([]float64, len(ratings.labels))
	for item, p := range ratings.profiles {
		all := ratings.of(item)
		at := slices.IndexFunc(all, func(x rating) bool { return int(x.coder) == coder })
		if at < 0 || len(all) < 2 {
			continue
		}
		values = append(values, (p.count(all[at].label)-1)/(p.size-1))
		items = append(items, item)
		own[all[at].label]++
		for i, x := range all {
			others[x.label] += indicator(i != at) / (p.size - 1)
		}
	}
	if values == nil {
		return nil, fmt.Errorf("no other coder rated an item that %s rated", expert)
	}
	c, n := newCoefficient("Agreement with "+expert, len(values), len(ratings.coders), ratings.diagnostics()), float64(len(values))
	c.Method = fmt.Sprintf("%s, %s", names.Count(c.Items, "item"), names.Count(c.Coders-1, "other coder"))
	c.sample = ratings.sampleOf(items)
	c.average(values, dot(own, others)/(n*n))
	return c, nil
}
