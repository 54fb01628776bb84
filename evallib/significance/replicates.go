package significance

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"evalnb/evallib"
	"evalnb/evallib/significance/internal/resample"
)

// A resampling is the bootstrap distribution of one sample's statistic, or of the difference of two.
type resampling struct {
	Bootstrap
	samples []*sample
	name    string

	// A pooled statistic is a function of the totals of columns, or of the items' weights; any other, of their values.
	columns   [][]float64 // by unit
	ofTotals  func(totals []float64, items float64) float64
	ofWeights func(weights []float64) float64
	values    [][]float64

	observed, tolerance float64
	replicates          []float64 // ascending, without the undefined ones
	drawCost            int       // the work of one replicate
	warnings            []string
}

func (b Bootstrap) resampleOne(s evallib.Scores) (*resampling, error) {
	x, err := single(s)
	if err != nil {
		return nil, err
	}
	var warnings []string
	if !b.isPooled() {
		if _, warnings, err = keepDefined(x); err != nil {
			return nil, err
		}
	}
	r := &resampling{Bootstrap: b, samples: []*sample{x}, name: s.Name(), warnings: warnings,
		columns: x.units, ofTotals: x.pooling.Pool, observed: x.value(), tolerance: x.tolerance()}
	if !r.isPooled() {
		r.name = r.statisticName() + " of " + s.Name()
	}
	return r, r.run()
}

func (b Bootstrap) resamplePair(x, y evallib.Scores) (*resampling, error) {
	p, err := pair(x, y, b.CommonItems)
	if err != nil {
		return nil, err
	}
	if !b.isPooled() {
		_, warnings, err := keepDefined(p.a, p.b)
		if err != nil {
			return nil, err
		}
		p.warnings = append(p.warnings, warnings...)
	}
	p.warnings = append(p.warnings, p.fewDiffer()...)
	r := &resampling{Bootstrap: b, samples: []*sample{p.a, p.b}, name: p.label(), warnings: p.warnings,
		observed: p.difference(), tolerance: p.tolerance()}
	if pool, half := p.a.pooling.Pool, len(p.a.columns); p.a.isLinear() {
		r.columns, r.ofTotals = [][]float64{subtract(p.a.units[0], p.b.units[0])}, pool
	} else {
		r.columns = slices.Concat(p.a.units, p.b.units)
		r.ofTotals = func(totals []float64, items float64) float64 {
			return pool(totals[:half], items) - pool(totals[half:], items)
		}
	}
	if !r.isPooled() {
		r.name = fmt.Sprintf("difference in %s (%s)", r.statisticName(), p.sides())
	}
	return r, r.run()
}

func (b Bootstrap) isPooled() bool { return b.Statistic == "" && b.Custom == nil }

func (b Bootstrap) statisticName() string {
	name, _ := oneSampleStatistic(b.Statistic, b.Custom)
	return name
}

// ofUnits is a statistic that is not pooled, on some of the units.
func (r *resampling) ofUnits(units []int32) float64 {
	items := r.samples[0].clusters.itemsOf(units)
	var sides [2]float64
	_, of := oneSampleStatistic(r.Statistic, r.Custom)
	for side, values := range r.values {
		sides[side] = of(pick(values, items))
	}
	return sides[0] - sides[1]
}

func (r *resampling) allUnits() []int32 {
	units := make([]int32, r.samples[0].unitCount())
	for i := range units {
		units[i] = int32(i)
	}
	return units
}

func (r *resampling) job(label string, steps, cost int) resample.Job {
	if r.Custom != nil {
		cost *= interpretedCost
	}
	r.drawCost = cost / 4
	return resample.Job{Label: label, Steps: steps, Batch: resample.BatchSize(cost), Serial: r.Custom != nil || r.samples[0].pooling.IsCustom()}
}

// interpretedCost is how much slower a user's function may be than a built-in one.
const interpretedCost = 256

func (r *resampling) run() error {
	if err := r.check(); err != nil {
		return err
	}
	if err := r.samples[0].checkSeveral(); err != nil {
		return err
	}
	r.replicates = make([]float64, r.Replicates)
	draw := r.drawTotals
	if !r.isPooled() {
		draw = r.drawValues
	} else if r.samples[0].isOnRows() {
		draw = r.drawRows
	}
	if err := draw(); err != nil {
		return err
	}
	r.replicates = sortedDefined(r.replicates)
	if len(r.replicates) < 2 {
		return errors.New(r.name + " is undefined in nearly every bootstrap sample")
	}
	if undefined := r.Replicates - len(r.replicates); undefined > 0 {
		r.warnings = append(r.warnings, fmt.Sprintf("%s is undefined in %s of the replicates; they are left out", r.name, commas(undefined)))
	}
	return nil
}

func isUndefined(v float64) bool { return math.IsNaN(v) || math.IsInf(v, 0) }

func sortedDefined(values []float64) []float64 {
	values = slices.DeleteFunc(values, isUndefined)
	slices.Sort(values)
	return values
}

func (r *resampling) drawTotals() error {
	if err := r.samples[0].checkDefined(); err != nil {
		return err
	}
	newJob := func(cost int) resample.Job { return r.job("Resampling", r.Replicates, cost) }
	return r.samples[0].drawTotals(r.columns, newJob, r.Seed, func(i int, totals []float64, items float64) {
		r.replicates[i] = r.ofTotals(totals, items)
	})
}

// drawTotals passes visit the totals of some columns by unit over each bootstrap sample, and its number of items.
func (s *sample) drawTotals(columns [][]float64, newJob func(cost int) resample.Job, seed uint64,
	visit func(replicate int, totals []float64, items float64)) error {
	width, items := len(columns), float64(s.Len())
	if s.clusters != nil {
		columns = append(slices.Clip(columns), s.unitSizes())
	}
	sampler := resample.NewSampler(columns)
	return sampler.Run(newJob(sampler.Cost()), seed, func(i int, totals []float64) {
		if s.clusters != nil {
			visit(i, totals[:width], totals[width])
		} else {
			visit(i, totals, items)
		}
	})
}

func (r *resampling) drawRows() error {
	first, sides := r.samples[0], weighed(r.samples)
	if err := first.checkDefined(); err != nil {
		return err
	}
	r.ofWeights = sides[0]
	if len(sides) == 2 {
		r.ofWeights = func(weights []float64) float64 { return sides[0](weights) - sides[1](weights) }
	}
	job := r.job("Resampling", r.Replicates, 8*first.rowCost())
	return first.drawRows(job, r.Seed, func(i int, weights []float64) { r.replicates[i] = r.ofWeights(weights) })
}

func (r *resampling) drawValues() error {
	for _, s := range r.samples {
		r.values = append(r.values, s.Values())
	}
	if r.observed = r.ofUnits(r.allUnits()); isUndefined(r.observed) {
		return fmt.Errorf("%s is %v on the real data", r.name, number(r.observed))
	}
	items := r.samples[0].Len()
	err := r.job("Resampling", r.Replicates, 16*items).Run(func(batch resample.Batch) error {
		drawn := make([]int32, r.samples[0].unitCount())
		for i := batch.From; i < batch.To; i++ {
			resample.Draw(r.Seed, i, drawn)
			r.replicates[i] = r.ofUnits(drawn)
		}
		return nil
	})
	r.tolerance = statisticTolerance(r.observed, r.replicates, magnitude(slices.Concat(r.values...)))
	return err
}

// statisticTolerance is the rounding error to allow in a statistic that we can't see into.
// It follows the size of the data, but stays far below the statistic's own spread,
// which may be on another scale.
func statisticTolerance(observed float64, others []float64, dataSize float64) float64 {
	typical := 0.0
	if defined := sortedDefined(slices.Clone(others)); len(defined) > 0 {
		typical = max(math.Abs(quantile(defined, 0.1)), math.Abs(quantile(defined, 0.9)))
	}
	typical = max(typical, math.Abs(observed))
	return max(roundoff*typical, min(2*roundoff*dataSize, 1e-7*typical))
}

// jackknife gives the statistic without each unit in turn.
func (r *resampling) jackknife() ([]float64, error) {
	first := r.samples[0]
	if r.ofWeights != nil {
		return first.jackknifeRows(r.ofWeights)
	}
	all := r.allUnits()
	without := make([]float64, len(all))
	if r.Statistic == Median && first.clusters == nil {
		for side, values := range r.values {
			addMediansWithout(without, values, float64(1-2*side))
		}
		return without, nil
	}
	if !r.isPooled() {
		return without, r.job("Leaving out each "+first.unitName(), len(all), 16*first.Len()).Run(func(batch resample.Batch) error {
			for i := batch.From; i < batch.To; i++ {
				without[i] = r.ofUnits(slices.Concat(all[:i], all[i+1:]))
			}
			return nil
		})
	}
	totals, rest := make([]float64, len(r.columns)), make([]float64, len(r.columns))
	for c, column := range r.columns {
		for _, count := range column {
			totals[c] += count
		}
	}
	for i, size := range first.unitSizes() {
		for c, column := range r.columns {
			rest[c] = totals[c] - column[i]
		}
		without[i] = r.ofTotals(rest, float64(first.Len())-size)
	}
	return without, nil
}
