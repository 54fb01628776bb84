package agreement

import (
	"cmp"
	"math"
	"slices"

	"evalnb/evallib/internal/names"
)

// shares gives each label's share of an item's ratings, averaged over the items.
func (r *Ratings) shares() []float64 {
	shares := make([]float64, len(r.labels))
	for _, p := range r.profiles {
		for i, label := range p.labels {
			shares[label] += p.counts[i] / p.size
		}
	}
	divide(shares, float64(len(r.items)))
	return shares
}

// A chanceModel gives the chance disagreement as seen from one item. Its mean is the expected disagreement.
type chanceModel func(item int, p *profile) float64

// pooled corrects the items' mean pairwise disagreement for chance. The standard error is
// that of a mean of each item's contribution to first order.
func pooled(name string, r *Ratings, distance Distance, chanceIsSteady bool, model func(*space) chanceModel) (*Coefficient, error) {
	if err := r.checkPairs(); err != nil {
		return nil, err
	}
	return withSpace(r, distance, func(space *space) *Coefficient {
		c, chanceOf := r.start(name), model(space)
		if metric, _ := distance.(BuiltinDistance); metric != Nominal {
			c.note(space.name)
		}
		n, pairable := float64(len(r.items)), float64(c.Items)
		seen, chance := make([]float64, len(r.items)), make([]float64, len(r.items))
		for item, p := range r.profiles {
			if chance[item] = chanceOf(item, p); p.size > 1 && space.err == nil {
				seen[item] = space.within(p) / p.pairs()
			}
		}
		expected := total(chance) / n
		if len(r.labels) == 1 {
			expected = 0
		}
		if !c.correct(total(seen)/pairable, expected, space.agreement) {
			return c
		}
		contributions := make([]float64, len(r.items))
		for item := range contributions {
			if contributions[item] = 2 * (1 - c.Value) * (chance[item]/expected - 1); len(r.of(item)) > 1 {
				contributions[item] += n / pairable * (1 - seen[item]/expected)
			}
		}
		c.sample.items, c.sample.chanceIsSteady = nil, chanceIsSteady
		c.sample.isMeanOf(contributions)
		c.surround(errorOfMean(contributions), c.Items, "the large-sample standard error")
		return c
	})
}

// Fleiss is Fleiss' kappa, which is Carletta's K, for any number of coders. Observed
// agreement is [Pairwise], and chance agreement Σ p² over the labels' shares among all
// coders. With missing ratings every item weighs the same, as in Gwet's generalisation.
func Fleiss(ratings *Ratings) (*Coefficient, error) {
	return fleiss("Fleiss' kappa", ratings)
}

// Scott is Scott's pi: [Fleiss] for two coders. Unlike [Cohen], it takes both to share
// one distribution of labels, so a coder's bias counts against agreement.
func Scott(ratings *Ratings) (*Coefficient, error) {
	if err := ratings.checkTwoCoders("Scott's pi", "Fleiss"); err != nil {
		return nil, err
	}
	return fleiss("Scott's pi", ratings)
}

func fleiss(name string, r *Ratings) (*Coefficient, error) {
	var shares []float64
	c, err := pooled(name, r, Nominal, false, func(space *space) chanceModel {
		shares = r.shares()
		reach := space.reach(shares)
		return func(_ int, p *profile) float64 { return p.sum(reach) / p.size }
	})
	if err != nil || math.IsNaN(c.Value) {
		return c, err
	}
	for item := 0; item < len(r.items) && !r.isComplete(); item++ {
		if len(r.of(item)) != len(r.of(0)) {
			return c, nil
		}
	}
	skew, spread := 0.0, c.ExpectedDisagreement
	for _, p := range shares {
		skew += p * (1 - p) * (1 - 2*p)
	}
	c.NullStandardError = math.Sqrt(2*(spread*spread-skew)/float64(len(r.ratings)*(len(r.of(0))-1))) / spread
	return c, nil
}

// Bennett is Bennett's S, whose chance agreement is 1 / the number of labels. Only the
// labels in use count, unless [Ratings.OnScale] declares more.
func Bennett(ratings *Ratings) (*Coefficient, error) {
	return ratings.noteLabels(pooled("Bennett's S", ratings, Nominal, true, func(*space) chanceModel {
		return func(int, *profile) float64 { return 1 - 1/float64(len(ratings.labels)) }
	}))
}

// noteLabels states the number of labels, for a coefficient that depends on it.
func (r *Ratings) noteLabels(c *Coefficient, err error) (*Coefficient, error) {
	if err == nil {
		where := " in use"
		if r.hasScale {
			where = " on the scale"
		}
		c.note(names.Count(len(r.labels), "label") + where)
	}
	return c, err
}

// Gwet is Gwet's AC1, whose chance agreement is Σ p(1−p) / (labels − 1). It stays high when
// one label prevails, where kappa falls. Labels count as in [Bennett].
func Gwet(ratings *Ratings) (*Coefficient, error) { return WeightedGwet(ratings, Nominal) }

// WeightedGwet is Gwet's AC2: AC1 where two labels agree by 1 − distance / the largest distance.
func WeightedGwet(ratings *Ratings, distance Distance) (*Coefficient, error) {
	name := "Gwet's AC2"
	if metric, _ := distance.(BuiltinDistance); metric == Nominal {
		name = "Gwet's AC1"
	}
	return ratings.noteLabels(pooled(name, ratings, distance, true, func(space *space) chanceModel {
		shares, q := ratings.shares(), float64(len(ratings.labels))
		credit := (q*q*space.largest - total(space.reach(slices.Repeat([]float64{1}, len(shares))))) / (q * (q - 1))
		return func(_ int, p *profile) float64 { return space.largest - credit*(1-p.sum(shares)/p.size) }
	}))
}

// Conger is Conger's (and Davies and Fleiss') kappa: [Cohen] for any number of coders, with
// chance agreement averaged over their pairs. No rating may be missing.
func Conger(ratings *Ratings) (*Coefficient, error) {
	if err := cmp.Or(ratings.checkCoders("Conger's kappa"), ratings.checkComplete("Conger's kappa")); err != nil {
		return nil, err
	}
	return pooled("Conger's kappa", ratings, Nominal, false, func(*space) chanceModel {
		byAll, byCoder := ratings.pairableCounts(), map[rating]float64{}
		for _, x := range ratings.ratings {
			byCoder[x]++
		}
		return func(item int, p *profile) float64 {
			matches := 0.0
			for _, x := range ratings.of(item) {
				matches += byAll[x.label] - byCoder[x]
			}
			return 1 - matches/(p.pairs()*float64(len(ratings.items)))
		}
	})
}
