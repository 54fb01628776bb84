package significance

// A measure such as AUC or a correlation has a rule on rows: no totals give it, so each shuffle
// and each bootstrap sample computes it again, from a weight for each item's row.

import (
	"math"
	"slices"

	"evalnb/evallib/internal/formula"
	"evalnb/evallib/internal/task"
	"evalnb/evallib/significance/internal/resample"
)

func (s *sample) isOnRows() bool { return s.ofRows != nil }

// rowCost is the work of computing a rule on rows once, in the steps of roundBudget.
func (s *sample) rowCost() int { return 2 * s.Len() * max(len(s.columns)/2, 1) }

// sideBySide prepares a rule on a's rows followed by b's.
func (p pairing) sideBySide(a, b [][]float64) formula.Weighted {
	stacked := make([][]float64, len(a))
	for c := range stacked {
		stacked[c] = slices.Concat(a[c], b[c])
	}
	return p.a.ofRows(stacked)
}

// differenceOfSides returns a function that gives the value of the rows that weigh 1, minus that of those that weigh 0.
// It changes the weights.
func differenceOfSides(valueOf formula.Weighted) func(weights []float64) float64 {
	return func(weights []float64) float64 {
		first := valueOf(weights)
		for i, w := range weights {
			weights[i] = 1 - w
		}
		return first - valueOf(weights)
	}
}

// swapRows tallies a − b with the rows of some units swapped between the systems: in each of a number
// of shuffles or, if that is 0, in every way. Two systems may score on different scales, which a rule
// such as a correlation ignores but a mix of their rows would not, so each is standardised first.
func (p pairing) swapRows(seed uint64, shuffles int, tallies *resample.Tallies) error {
	a, b := task.Standardize(p.a.pooling, p.a.columns), task.Standardize(p.b.pooling, p.b.columns)
	difference, items := differenceOfSides(p.sideBySide(a, b)), p.a.Len()
	job := resample.Job{Label: "Shuffling", Steps: shuffles, Batch: resample.BatchSize(16 * p.a.rowCost())}
	units := p.a.unitCount()
	var differing []int
	if shuffles == 0 {
		differing = p.unitsWhoseRowsDiffer(a, b)
		if err := checkArrangements(float64(len(differing))); err != nil {
			return err
		}
		job.Label, job.Steps = "Trying every arrangement", 1<<len(differing)
	}
	return job.RunWith(func() func(resample.Batch) error {
		tosses, weights := make([]uint64, (units+63)/64), make([]float64, 2*items)
		return func(batch resample.Batch) error {
			values := make([]float64, batch.Len())
			for i := range values {
				if shuffles > 0 {
					resample.Toss(seed, batch.From+i, tosses)
				} else {
					clear(tosses)
					for bit, unit := range differing {
						tosses[unit/64] |= uint64((batch.From+i)>>bit&1) << (unit % 64)
					}
				}
				for item := range items {
					unit := uint(p.a.clusters.unitOf(item))
					swapped := float64(int(tosses[unit/64] >> (unit % 64) & 1))
					weights[item], weights[items+item] = 1-swapped, swapped
				}
				values[i] = difference(weights)
			}
			tallies.Add(batch.Lane, values, nil, 1)
			return nil
		}
	})
}

func (p pairing) unitsWhoseRowsDiffer(a, b [][]float64) []int {
	gaps := make([][]float64, len(a))
	for c := range gaps {
		gap := subtract(a[c], b[c])
		for i, d := range gap {
			gap[i] = math.Abs(d)
		}
		gaps[c] = p.a.clusters.sum(gap)
	}
	return differingItems(gaps)
}

// regroupRows is [pairing.regrouper] for a rule on rows.
func (p pairing) regroupRows() func() func(labels []int) float64 {
	difference := differenceOfSides(p.sideBySide(p.a.columns, p.b.columns))
	unitOf := p.unitsApart()
	return func() func([]int) float64 {
		weights := make([]float64, len(unitOf))
		return func(labels []int) float64 {
			for item, unit := range unitOf {
				weights[item] = float64(1 - labels[unit])
			}
			return difference(weights)
		}
	}
}

// weighed prepares each sample's rule.
func weighed(samples []*sample) []formula.Weighted {
	values := make([]formula.Weighted, len(samples))
	for i, s := range samples {
		values[i] = s.ofRows(s.columns)
	}
	return values
}

// drawRows passes visit, for each of the job's bootstrap samples of the units, how often each item is in it.
func (s *sample) drawRows(job resample.Job, seed uint64, visit func(replicate int, weights []float64)) error {
	return job.RunWith(func() func(resample.Batch) error {
		drawn, weights := make([]int32, s.unitCount()), make([]float64, s.Len())
		return func(batch resample.Batch) error {
			for replicate := batch.From; replicate < batch.To; replicate++ {
				resample.Draw(seed, replicate, drawn)
				clear(weights)
				for _, item := range s.clusters.itemsOf(drawn) {
					weights[item]++
				}
				visit(replicate, weights)
			}
			return nil
		}
	})
}

// jackknifeRows gives a statistic without each unit in turn. So that its time is not quadratic,
// over 1,000 units are dealt into 1,000 groups, which show the same skew.
func (s *sample) jackknifeRows(statistic func(weights []float64) float64) ([]float64, error) {
	const mostGroups = 1000
	without := make([]float64, min(s.unitCount(), mostGroups))
	place, stream := upTo(s.unitCount()), resample.NewStream(0, 0)
	resample.Shuffle(&stream, place)
	job := resample.Job{Label: "Leaving out each " + s.unitName(), Steps: len(without), Batch: resample.BatchSize(8 * s.rowCost())}
	return without, job.Run(func(batch resample.Batch) error {
		weights := make([]float64, s.Len())
		for group := batch.From; group < batch.To; group++ {
			for item := range weights {
				weights[item] = 1
				if place[s.clusters.unitOf(item)]%len(without) == group {
					weights[item] = 0
				}
			}
			without[group] = statistic(weights)
		}
		return nil
	})
}

// swapRowsOfPairs is [family.shufflePairs] for a rule on rows, whose pairs can share no work.
func (f *family) swapRowsOfPairs(pairs []int, shuffles int, seed uint64) error {
	for _, k := range pairs {
		a, b := f.pairs.at(k)
		t := Test{Observed: f.difference(a, b)}
		tallies := t.tallies(f.tolerance(a, b), true)
		if err := (pairing{a: f.samples[a], b: f.samples[b]}).swapRows(seed, shuffles, tallies); err != nil {
			return err
		}
		t.count(tallies, true)
		f.record(k, t.Extreme, t.Shuffles, shuffles)
	}
	return nil
}
