package significance

import (
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"evalnb/evallib/significance/internal/resample"
	"evalnb/evallib/significance/internal/signflip"
)

// convolvePairs gives each pair's p without shuffling, in time that doesn't depend on how small it must be.
// A measure that is no mean is tested by the sum of what each item adds to the difference.
// The misfits are the pairs for which that p is a poor guide.
func (f *family) convolvePairs() (p []float64, misfits []int, err error) {
	first := f.samples[0]
	f.test = "paired randomization test, two-sided, computed over all arrangements of the items' rounded differences"
	f.isLinearised = !first.isMonotone()
	cost := 64 * first.unitCount() * len(first.columns)
	p, isMisfit := make([]float64, f.pairs.len()), make([]bool, f.pairs.len())
	job := resample.Job{Label: "Comparing " + f.measure.Name, Steps: len(p), Batch: resample.BatchSize(cost), Serial: first.pooling.IsCustom()}
	err = job.RunWith(func() func(resample.Batch) error {
		var test signflip.Test
		parts := make([]float64, first.unitCount())
		return func(batch resample.Batch) error {
			for k := batch.From; k < batch.To; k++ {
				a, b := f.pairs.at(k)
				pair, observed := pairing{a: f.samples[a], b: f.samples[b]}, f.difference(a, b)
				if f.isLinearised {
					contribution := pair.contributor(pair.a.units, pair.b.units)
					for i := range parts {
						parts[i] = contribution(i)
					}
				} else if itemDifferences(parts, pair.a.units[0], pair.b.units[0]); observed != 0 {
					observed = floats.Sum(parts)
				}
				p[k] = test.P(parts, observed)
				isMisfit[k] = test.IsCoarse || (f.isLinearised && !pair.isNearlySum(parts, observed))
			}
			return nil
		}
	})
	for k := range p {
		if isMisfit[k] {
			misfits = append(misfits, k)
		}
	}
	return p, misfits, err
}

// contributor returns a function that gives the difference that an item would make if the two systems
// were halfway between each other on all the rest. Swapping an item then only turns its own part's sign.
// a and b are the sides' columns, by item or by unit.
func (p pairing) contributor(a, b [][]float64) func(item int) float64 {
	items, tolerance := float64(p.a.Len()), p.tolerance()
	withA, withB := make([]float64, len(p.a.columns)), make([]float64, len(p.a.columns))
	return func(i int) float64 {
		differs := false
		for c := range withA {
			middle, half := (p.a.totals[c]+p.b.totals[c])/2, (a[c][i]-b[c][i])/2
			noise := roundoff * (p.a.sizes[c] + p.b.sizes[c])
			withA[c], withB[c] = settle(middle+half, noise), settle(middle-half, noise)
			differs = differs || half != 0
		}
		if !differs {
			return 0
		}
		part := p.a.pooling.Pool(withA, items) - p.a.pooling.Pool(withB, items)
		if isUndefined(part) {
			return 0
		}
		return settle(part, tolerance)
	}
}

// isNearlySum reports whether the items' parts add up to the pooled difference, on the real data and
// in a few shuffles. A miss matters beside the difference itself, or beside what chance would give.
func (p pairing) isNearlySum(parts []float64, observed float64) bool {
	const probes = 2
	allowed := 0.1 * max(math.Abs(observed), 2*floats.Norm(parts, 2))
	if math.Abs(floats.Sum(parts)-observed) > allowed {
		return false
	}
	moved, sums := resample.Grid(len(p.a.columns), probes), make([]float64, probes)
	for probe := range probes {
		stream := resample.NewStream(0, probe)
		for i, part := range parts {
			if stream.Uint64()&1 == 0 {
				sums[probe] += part
				continue
			}
			sums[probe] -= part
			for c := range moved {
				moved[c][probe] += p.b.units[c][i] - p.a.units[c][i]
			}
		}
	}
	for probe, difference := range p.swapped(moved) {
		if math.Abs(difference-sums[probe]) > allowed {
			return false
		}
	}
	return true
}

// shuffleMisfits replaces computed p-values that are a poor guide by sampled ones. Most pairs need
// few shuffles. One that no shuffle reaches keeps its computed p, if that is smaller still.
func (f *family) shuffleMisfits(misfits []int, seed uint64) error {
	const enoughExtreme = 25 // for a standard error of a fifth of p
	computed := slices.Clone(f.p)
	for _, shuffles := range []int{199, 999, usualDraws} {
		if len(misfits) == 0 || float64(shuffles)*f.shuffleCost(misfits) > 4*roundBudget {
			break
		}
		if err := f.shufflePairs(misfits, shuffles, seed); err != nil {
			return err
		}
		f.shuffledMisfits = max(f.shuffledMisfits, len(misfits))
		var unsettled []int
		for _, k := range misfits {
			switch t := f.tallies[k]; {
			case t.isAtFloor() && computed[k] < f.p[k] && shuffles >= 999:
				f.p[k], f.tallies[k] = computed[k], tally{}
			case t.extreme < enoughExtreme:
				unsettled = append(unsettled, k)
			}
		}
		misfits = unsettled
	}
	if f.shuffledMisfits == 0 && len(misfits) > 0 {
		f.warn(fmt.Sprintf("%s: the approximation is poor for %s, too many to shuffle, so their p may be "+
			"far from that of Randomization.Paired; compare fewer systems, or with a Baseline, or set Shuffles",
			f.measure.Name, counted(len(misfits), "pair")))
	}
	return nil
}
