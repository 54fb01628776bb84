package significance

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
)

// A Correction allows for the number of tests in a family: among 20 true null
// hypotheses, one is expected to reach p ≤ 0.05.
type Correction int

const (
	// Holm keeps the chance of any false positive at the level. It multiplies the smallest
	// of m p-values by m, the next by m−1, and so on, and rejects all that Bonferroni does.
	Holm Correction = iota
	// Bonferroni multiplies each p-value by m.
	Bonferroni
	// BenjaminiHochberg keeps the expected share of false positives among the rejections
	// at the level, for independent or positively dependent tests: the kth smallest is multiplied by m/k.
	BenjaminiHochberg
	// BenjaminiYekutieli does so under any dependence, with a further factor 1 + 1/2 + … + 1/m.
	BenjaminiYekutieli
	// Tukey is the randomised Tukey HSD test, for [Comparer] only. It shuffles each item's
	// scores among all systems, and sets each difference against the largest one of each shuffle.
	Tukey
	// Uncorrected leaves the p-values as they are.
	Uncorrected
)

func (c Correction) name() string {
	return [...]string{"Holm's correction", "Bonferroni's correction", "the Benjamini-Hochberg correction",
		"the Benjamini-Yekutieli correction", "the randomised Tukey HSD test", "no correction"}[c]
}

func (c Correction) check() error {
	if c < Holm || c > Uncorrected {
		return fmt.Errorf("unknown Correction %d: use one such as significance.Holm", int(c))
	}
	return nil
}

// Adjust corrects a family of p-values, and returns them in the order given.
// With Holm, 0.01, 0.04 and 0.03 become 0.03, 0.06 and 0.06.
func Adjust(p []float64, correction Correction) ([]float64, error) {
	if correction == Tukey {
		return nil, errors.New("the Tukey test needs the scores, not p-values: use significance.Comparer{Correction: significance.Tukey}")
	}
	order := make([]int, len(p))
	for i, value := range p {
		if order[i] = i; !(value >= 0 && value <= 1) {
			return nil, fmt.Errorf("p-value %d is %v; it must lie between 0 and 1", i+1, value)
		}
	}
	slices.SortFunc(order, func(i, j int) int { return cmp.Compare(p[i], p[j]) })
	adjusted, m := slices.Clone(p), float64(len(p))
	switch correction {
	case Holm:
		floor := 0.0
		for k, i := range order {
			floor = max(floor, min(1, p[i]*(m-float64(k))))
			adjusted[i] = floor
		}
	case Bonferroni:
		for i := range p {
			adjusted[i] = min(1, p[i]*m)
		}
	case BenjaminiHochberg, BenjaminiYekutieli:
		if correction == BenjaminiYekutieli {
			m *= harmonic(len(p))
		}
		ceiling := 1.0
		for k, i := range slices.Backward(order) {
			ceiling = min(ceiling, p[i]*m/float64(k+1))
			adjusted[i] = ceiling
		}
	}
	return adjusted, correction.check()
}

// noneSignificant words what follows when no p can be small enough.
func (c Correction) noneSignificant() string {
	if c == BenjaminiHochberg || c == BenjaminiYekutieli {
		return "no pair can be significant on its own under " + c.name()
	}
	return "no pair can be significant under " + c.name()
}

func harmonic(n int) float64 {
	sum := 0.0
	for k := range n {
		sum += 1 / float64(k+1)
	}
	return sum
}

// penalty is the factor on a p-value that alone is small, in a family of m.
func (c Correction) penalty(m int) float64 {
	switch c {
	case Tukey, Uncorrected:
		return 1
	case BenjaminiYekutieli:
		return float64(m) * harmonic(m)
	}
	return float64(m)
}
