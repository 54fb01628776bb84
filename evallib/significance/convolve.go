package significance

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"evalnb/evallib/significance/internal/resample"
	"evalnb/evallib/significance/internal/signflip"
)

// convolvePairs gives each pair's p without shuffling, in time that doesn't depend on how small it must be.
// A measure that is no mean is tested by the sum of what each item adds to the difference.
func (f *family) convolvePairs() ([]float64, error) {
	first := f.samples[0]
	f.test = "paired randomization test, two-sided, computed over all arrangements of the items' rounded differences"
	f.isLinearised = !first.isMonotone()
	cost := 64 * f.length() * len(first.columns)
	p := make([]float64, f.pairs.len())
	job := resample.Job{Label: "Comparing " + f.measure.Name, Steps: len(p), Batch: resample.BatchSize(cost), Serial: first.pooling.IsCustom()}
	return p, job.RunWith(func() func(resample.Batch) error {
		var test signflip.Test
		parts, totals := make([]float64, f.length()), resample.Grid(2, len(first.columns))
		return func(batch resample.Batch) error {
			for k := batch.From; k < batch.To; k++ {
				a, b := f.pairs.at(k)
				observed := f.difference(a, b)
				if pair := (pairing{a: f.samples[a], b: f.samples[b]}); f.isLinearised {
					pair.contributions(parts, totals, f.tolerance(a, b))
				} else if itemDifferences(parts, pair.a.columns[0], pair.b.columns[0]); observed != 0 {
					observed = floats.Sum(parts)
				}
				p[k] = test.P(parts, observed)
				// A miss matters beside the difference itself, or beside what chance would give.
				if test.IsCoarse || f.isLinearised && math.Abs(floats.Sum(parts)-observed) > 0.1*max(math.Abs(observed), 2*floats.Norm(parts, 2)) {
					f.misfits.Add(1)
				}
			}
			return nil
		}
	})
}

// contributions sets parts to the difference that each item would make if the two systems were
// halfway between each other on all the rest. Swapping an item then only turns its own part's sign.
// totals is working space.
func (p pairing) contributions(parts []float64, totals [][]float64, tolerance float64) {
	items, withA, withB := float64(len(parts)), totals[0], totals[1]
	for i := range parts {
		differs := false
		for c := range withA {
			middle, half := (p.a.totals[c]+p.b.totals[c])/2, (p.a.columns[c][i]-p.b.columns[c][i])/2
			noise := roundoff * (p.a.sizes[c] + p.b.sizes[c])
			withA[c], withB[c], differs = settle(middle+half, noise), settle(middle-half, noise), differs || half != 0
		}
		if parts[i] = 0; differs {
			if part := p.a.pooling.Pool(withA, items) - p.a.pooling.Pool(withB, items); !isUndefined(part) {
				parts[i] = settle(part, tolerance)
			}
		}
	}
}
