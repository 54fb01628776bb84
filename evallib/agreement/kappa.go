package agreement

import (
	"cmp"
	"fmt"
	"math"

	"evalnb/evallib/internal/diag"
	"evalnb/evallib/progress"
)

// Cohen is Cohen's kappa for two coders, on the items that both rated. Chance agreement is
// Σ p₁·p₂ over the labels, from each coder's own shares. With 70% observed and 54% expected it is 0.348.
func Cohen(ratings *Ratings) (*Coefficient, error) {
	return WeightedCohen(ratings, Nominal)
}

// WeightedCohen is Cohen's kappa with partial credit: 1 − the coders' mean distance over the
// one that chance would give. [Linear] and [Quadratic] weights follow the labels' values,
// so unused points of a scale make no difference.
func WeightedCohen(ratings *Ratings, distance Distance) (*Coefficient, error) {
	if err := ratings.checkTwoCoders("Cohen's kappa", "Fleiss or Alpha"); err != nil {
		return nil, err
	}
	metric, _ := distance.(BuiltinDistance)
	return withSpace(ratings, distance, func(space *space) *Coefficient {
		c := ratings.start("Cohen's kappa")
		if metric != Nominal {
			c.Name = "Cohen's weighted kappa"
			c.note(space.name)
		}
		k := newKappa(ratings.labelPairs(), space)
		if !c.correct(k.observed, k.expected, space.agreement) {
			return c
		}
		n := float64(c.Items)
		c.sample.isMeanOf(k.influences())
		c.surround(math.Sqrt(squares(c.sample.pulls))/n, c.Items, "the large-sample standard error")
		meanSquare := k.expected
		if metric != Nominal {
			if meanSquare = k.meanSquareDistance(); math.IsNaN(meanSquare) {
				c.note(fmt.Sprintf("no NullStandardError, with more labels than %v", matrixLabels))
			}
		}
		variance := meanSquare + k.expected*k.expected
		for coder, shares := range k.shares {
			for l, share := range shares {
				variance -= share * k.reach[coder][l] * k.reach[coder][l]
			}
		}
		c.NullStandardError = math.Sqrt(max(variance, 0)/n) / k.expected
		return c
	})
}

// A kappa is the working of Cohen's kappa, in disagreements.
type kappa struct {
	pairs              [][2]int32
	space              *space
	shares             [2][]float64 // of each label, for each coder
	reach              [2][]float64 // each label's mean distance to the other coder's ratings
	observed, expected float64
}

func newKappa(pairs [][2]int32, space *space) kappa {
	k, n := kappa{pairs: pairs, space: space}, float64(len(pairs))
	for coder := range k.shares {
		k.shares[coder] = make([]float64, len(space.all))
		for _, pair := range pairs {
			k.shares[coder][pair[coder]]++
		}
		divide(k.shares[coder], n)
		k.reach[1-coder] = space.reach(k.shares[coder])
	}
	for _, pair := range pairs {
		k.observed += space.between(pair[0], pair[1])
	}
	k.observed, k.expected = k.observed/n, dot(k.shares[0], k.reach[0])
	return k
}

func divide(values []float64, by float64) {
	for i := range values {
		values[i] /= by
	}
}

// influences gives each item's pull on kappa, but for a constant.
func (k kappa) influences() []float64 {
	pulls := make([]float64, len(k.pairs))
	for i, pair := range k.pairs {
		pulls[i] = (k.observed/k.expected*(k.reach[0][pair[0]]+k.reach[1][pair[1]]) - k.space.between(pair[0], pair[1])) / k.expected
	}
	return pulls
}

// meanSquareDistance is that between the coders by chance, or NaN if there are too many pairs of labels.
func (k kappa) meanSquareDistance() float64 {
	if int64(len(k.space.all)) > matrixLabels.Value() {
		return math.NaN()
	}
	sum := 0.0
	for a, first := range k.shares[0] {
		for b, second := range k.shares[1] {
			d := k.space.between(int32(a), int32(b))
			sum += first * second * d * d
		}
		if k.space.err = cmp.Or(k.space.err, k.space.task.Add(1)); k.space.err != nil {
			break
		}
	}
	return sum
}

// Light is Light's kappa: the mean of Cohen's over all pairs of coders. No rating may be missing.
func Light(ratings *Ratings) (*Coefficient, error) {
	if err := cmp.Or(ratings.checkCoders("Light's kappa"), ratings.checkComplete("Light's kappa")); err != nil {
		return nil, err
	}
	grid := ratings.grid()
	count := float64(len(grid) * (len(grid) - 1) / 2)
	task := progress.Start("Comparing coders", int64(count))
	defer task.Finish()
	return withSpace(ratings, Nominal, func(space *space) *Coefficient {
		c := ratings.start("Light's kappa")
		pairs, pulls := make([][2]int32, c.Items), make([]float64, c.Items)
		for a := range grid {
			for b := 0; b < a && space.err == nil; b++ {
				for i := range pairs {
					pairs[i] = [2]int32{grid[a][i], grid[b][i]}
				}
				k := newKappa(pairs, space)
				c.Value += (1 - k.observed/k.expected) / count
				c.ObservedDisagreement += k.observed / count
				c.ExpectedDisagreement += k.expected / count
				for i, pull := range k.influences() {
					pulls[i] += pull / count
				}
				space.err = task.Add(1)
			}
		}
		c.Observed, c.Expected = 1-c.ObservedDisagreement, 1-c.ExpectedDisagreement
		c.note("the value and both agreements are means over the pairs of coders")
		if math.IsNaN(c.Value) {
			c.warn(diag.Undefined, "Light's kappa is undefined: two coders gave one and the same label throughout, so their kappa is 0/0")
		} else {
			c.sample.isMeanOf(pulls)
			c.surround(math.Sqrt(squares(pulls))/float64(c.Items), c.Items, "the large-sample standard error")
		}
		return c
	})
}

// grid gives the labels of complete ratings by coder and item.
func (r *Ratings) grid() [][]int32 {
	grid := make([][]int32, len(r.coders))
	for coder := range grid {
		grid[coder] = make([]int32, len(r.items))
	}
	for item := range r.items {
		for _, x := range r.of(item) {
			grid[x.coder][item] = x.label
		}
	}
	return grid
}
