package significance

import (
	"fmt"
	"math"
	"slices"
	"sync/atomic"

	"evalnb/evallib/significance/internal/resample"
)

// isMonotone reports whether the difference of two pooled values grows with that of
// one count's totals when items are swapped, so that the totals can be tested in their place.
func (s *sample) isMonotone() bool { return s.isLinear() || s.pooling.IsGeometricMean() }

// systemsOf numbers the systems that occur in some pairs, in order. place is by system.
func (f *family) systemsOf(pairs []int) (systems, place []int) {
	occurs := make([]bool, len(f.systems))
	for _, k := range pairs {
		a, b := f.pairs.at(k)
		occurs[a], occurs[b] = true, true
	}
	place = make([]int, len(f.systems))
	for s := range occurs {
		if occurs[s] {
			place[s], systems = len(systems), append(systems, s)
		}
	}
	return systems, place
}

// shuffleCost is the work of one shuffle of some pairs, in the steps of roundBudget.
func (f *family) shuffleCost(pairs []int) float64 {
	systems, _ := f.systemsOf(pairs)
	return f.samples[0].swapCost(len(systems)-1, len(pairs))
}

// swapCost is the work of summing some systems' swapped counts, and of pooling some pairs, for one shuffle.
func (s *sample) swapCost(systems, pairs int) float64 {
	pooling := 4.0
	switch {
	case s.isOnRows():
		return float64(pairs) * 4 * float64(s.rowCost())
	case s.isMonotone():
		pooling = 0.5
	case s.pooling.IsCustom():
		pooling = interpretedCost
	}
	return float64(len(s.columns)) * (float64(systems)*float64(s.unitCount()/64+1) + float64(pairs)*pooling)
}

// shufflePairs gives some pairs the p of [Randomization.Paired] with the same seed. All pairs
// swap the same items, so the sums over those items are needed only once per system.
func (f *family) shufflePairs(pairs []int, shuffles int, seed uint64) error {
	if f.samples[0].isOnRows() {
		return f.swapRowsOfPairs(pairs, shuffles, seed)
	}
	systems, place := f.systemsOf(pairs)
	first := f.samples[systems[0]]
	var columns [][]float64
	for _, s := range systems {
		for i, column := range f.samples[s].units {
			columns = append(columns, subtract(column, first.units[i])) // the zeros that this leaves cost nothing
		}
	}
	width := len(first.columns)
	extreme, undefined := make([]atomic.Int64, len(pairs)), make([]atomic.Int64, len(pairs))
	job := resample.Job{Label: "Comparing " + f.measure.Name, Steps: shuffles, Batch: resample.SwapBatch(4 * len(columns)), Serial: first.pooling.IsCustom()}
	err := resample.Swap(job, columns, seed, func(batch resample.Batch, sums [][]float64) error {
		var moved [][]float64
		if !first.isMonotone() {
			moved = resample.Grid(width, batch.Len())
		}
		for i, k := range pairs {
			a, b := f.pairs.at(k)
			pair, ofA, ofB := pairing{a: f.samples[a], b: f.samples[b]}, sums[place[a]*width:][:width], sums[place[b]*width:][:width]
			if moved == nil {
				extreme[i].Add(pair.extremeTotals(ofA[0], ofB[0]))
			} else {
				far, none := pair.extremePooled(ofA, ofB, moved, math.Abs(f.difference(a, b))-f.tolerance(a, b))
				extreme[i].Add(far)
				undefined[i].Add(none)
			}
			if moved != nil || i%1024 == 0 {
				if err := batch.Interrupted(); err != nil {
					return err
				}
			}
		}
		return nil
	})
	for i, k := range pairs {
		f.record(k, int(extreme[i].Load()), shuffles-int(undefined[i].Load()), shuffles)
	}
	return err
}

// record sets a pair's p from the shuffles that were extreme, among those that gave a statistic.
func (f *family) record(k, extreme, defined, shuffles int) {
	if f.tallies == nil {
		f.tallies = make([]tally, len(f.p))
	}
	f.p[k], f.tallies[k] = sampledP(float64(extreme), float64(defined)), tally{extreme: extreme, draws: defined}
	if defined < shuffles {
		f.warn(f.measure.Name + " is undefined in some shuffles; p counts only the others")
	}
}

// extremeTotals counts the shuffles that are as extreme as the data, given what each side gives up in each.
func (p pairing) extremeTotals(a, b []float64) int64 {
	half := (p.a.totals[0] - p.b.totals[0]) / 2
	cut := math.Abs(half) - roundoff*(p.a.sizes[0]+p.b.sizes[0])/2
	var within uint64
	b = b[:len(a)]
	for s := range a {
		within += math.Float64bits(math.Abs(half+b[s]-a[s])-cut) >> 63 // the sign, without a branch
	}
	return int64(len(a)) - int64(within)
}

func (p pairing) extremePooled(a, b, moved [][]float64, cut float64) (extreme, undefined int64) {
	for c, gains := range moved {
		for s := range gains {
			gains[s] = b[c][s] - a[c][s]
		}
	}
	for _, v := range p.swapped(moved) {
		if isUndefined(v) {
			undefined++
		} else if math.Abs(v) >= cut {
			extreme++
		}
	}
	return extreme, undefined
}

func (f *family) tukeyCost() float64 {
	return float64(f.samples[0].unitCount()) * float64(len(f.samples)) * float64(len(f.samples[0].columns))
}

// tukey sets each pair's difference against the range of all systems' values after
// each item's counts are shuffled among the systems.
func (c Comparer) tukey(f *family, shuffles int) error {
	f.test = fmt.Sprintf("randomised Tukey HSD test, %s, seed %d", counted(shuffles, "shuffle"), c.Seed)
	first, systems := f.samples[0], len(f.samples)
	width, items := len(first.columns), first.unitCount()
	rows := resample.Grid(items, systems*width)
	for s, sample := range f.samples {
		for i, column := range sample.units {
			for item, count := range column {
				rows[item][s*width+i] = count
			}
		}
	}
	cuts := make([]float64, f.pairs.len())
	for k := range cuts {
		a, b := f.pairs.at(k)
		cuts[k] = math.Abs(f.difference(a, b)) - f.tolerance(a, b)
	}
	sorted := slices.Clone(cuts)
	slices.Sort(sorted)
	byReach := make([]atomic.Int64, len(cuts)+1) // shuffles by the number of cuts that their range reaches
	job := resample.Job{Label: "Comparing " + f.measure.Name, Steps: shuffles, Batch: resample.BatchSize(items * systems * width), Serial: first.pooling.IsCustom()}
	err := job.RunWith(func() func(resample.Batch) error {
		totals, order := make([]float64, systems*width), make([]int, systems)
		return func(batch resample.Batch) error {
			for shuffle := batch.From; shuffle < batch.To; shuffle++ {
				dealRows(resample.NewStream(c.Seed, shuffle), rows, order, totals)
				low, high := math.Inf(1), math.Inf(-1)
				for own := range slices.Chunk(totals, width) {
					value := first.pooling.Pool(own, float64(first.Len()))
					low, high = min(low, value), max(high, value)
				}
				if spread := high - low; !isUndefined(spread) {
					reached, _ := slices.BinarySearch(sorted, math.Nextafter(spread, math.Inf(1)))
					byReach[reached].Add(1)
				}
			}
			return nil
		}
	})
	atLeast := make([]float64, len(cuts)+2)
	for reached := len(cuts); reached >= 0; reached-- {
		atLeast[reached] = atLeast[reached+1] + float64(byReach[reached].Load())
	}
	for k, cut := range cuts {
		position, _ := slices.BinarySearch(sorted, cut)
		f.record(k, int(atLeast[position+1]), int(atLeast[0]), shuffles)
	}
	return err
}

// dealRows totals each system's counts after dealing each row's to the systems at random.
func dealRows(stream resample.Stream, rows [][]float64, order []int, totals []float64) {
	width := len(totals) / len(order)
	clear(totals)
	for s := range order {
		order[s] = s * width
	}
	for _, row := range rows {
		resample.Shuffle(&stream, order)
		for s, from := range order {
			for i := range width {
				totals[s*width+i] += row[from+i]
			}
		}
	}
}
