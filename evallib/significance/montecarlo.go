package significance

import (
	"cmp"
	"errors"
	"fmt"
	"math/rand/v2"

	"evalnb/evallib"
	"evalnb/evallib/significance/internal/resample"
)

// MonteCarlo tests whether a sample was drawn at random from a known population, by drawing
// others and counting those whose statistic is at least as extreme (nge). Then
// p = (nge + 1) / (samples + 1), doubled if two-sided. The zero value draws 9,999 samples,
// and up to 999,999 while p is within sampling error of 0.05.
type MonteCarlo struct {
	Samples     int
	Seed        uint64
	Alternative Alternative
	Replacement bool // an item may be drawn again within one sample

	// Statistic may be Median, and Custom gives your own function of the item scores.
	// Set one at most; without either, the statistic is the measure's pooled value.
	Statistic Statistic
	Custom    func(values []float64) float64
}

// Test draws samples as large as sample from population.
//
//	significance.MonteCarlo{Alternative: significance.Greater}.Test(tenPicked, allStocks)
func (m MonteCarlo) Test(sample, population evallib.Scores) (result *Test, _ error) {
	defer func() { result.inherit(sample, population) }()
	return untilSettled("Samples", m.Samples, func(samples int) (*Test, error) {
		m.Samples = samples
		return m.test(sample, population)
	})
}

func (m MonteCarlo) test(sample, population evallib.Scores) (*Test, error) {
	if err := refuseClusters("a Monte Carlo test", "draw whole clusters with Simulate", sample, population); err != nil {
		return nil, err
	}
	p, err := separate(sample, population)
	if err = cmp.Or(m.check(), err); err != nil {
		return nil, err
	}
	if m.Statistic != "" || m.Custom != nil {
		if _, err := p.keepDefinedApart(); err != nil {
			return nil, err
		}
	}
	size, available := p.a.Len(), p.b.Len()
	how := "with replacement"
	if !m.Replacement {
		if how = "without replacement"; size > available {
			return nil, fmt.Errorf("the sample has %s but the population only %d; give the sample first, or set Replacement", p.a.items(), available)
		}
	}
	t := m.newTest(fmt.Sprintf("%s drawn from %s %s", p.a.items(), commas(available), how))
	t.Items, t.Warnings, t.Statistic, t.Observed = size, p.warnings, p.a.quantity()+" of "+sample.System(), p.a.value()
	statistic, dataSize := p.b.poolItems, magnitude(p.b.columns[0])
	if name, of := oneSampleStatistic(m.Statistic, m.Custom); of != nil {
		own, all := p.a.Values(), p.b.Values()
		t.Statistic, t.Observed, dataSize = name+" of "+sample.Name(), of(own), magnitude(all)
		statistic = func(items []int32) float64 { return of(pick(all, items)) }
	}
	cost := 8 * size * len(p.b.columns)
	return m.run(t, dataSize, cost, m.Custom != nil || p.b.pooling.IsCustom(), func() func(*resample.Stream) float64 {
		drawn, moved := make([]int32, size), map[int]int{}
		return func(stream *resample.Stream) float64 {
			if !m.Replacement {
				stream.Distinct(available, drawn, moved)
				return statistic(drawn)
			}
			for i := range drawn {
				drawn[i] = int32(stream.Below(available))
			}
			return statistic(drawn)
		}
	})
}

// Simulate is for a population that you describe with a function: draw makes one random
// sample and returns its statistic, and observed is that of the real sample.
//
//	heads := func(r *rand.Rand) float64 { … } // toss 100 fair coins
//	significance.MonteCarlo{Seed: 1}.Simulate(61, heads)
func (m MonteCarlo) Simulate(observed float64, draw func(r *rand.Rand) float64) (*Test, error) {
	return untilSettled("Samples", m.Samples, func(samples int) (*Test, error) {
		m.Samples = samples
		return m.simulate(observed, draw)
	})
}

func (m MonteCarlo) simulate(observed float64, draw func(r *rand.Rand) float64) (*Test, error) {
	switch err := m.check(); {
	case err != nil:
		return nil, err
	case draw == nil || m.Statistic != "" || m.Custom != nil || m.Replacement:
		return nil, errors.New("a simulation needs a function that draws a sample and computes its statistic, and takes no Statistic, Custom or Replacement")
	}
	t := m.newTest("your simulation")
	t.Statistic, t.Observed = "your statistic", observed
	return m.run(t, 0, 64, true, func() func(*resample.Stream) float64 {
		return func(stream *resample.Stream) float64 { return draw(rand.New(stream)) }
	})
}

func (m *MonteCarlo) check() (err error) {
	m.Samples, err = draws("Samples", m.Samples)
	return cmp.Or(err, m.Alternative.check(), checkOneSample(m.Statistic, m.Custom))
}

func (m MonteCarlo) newTest(items string) *Test {
	const name = "Monte Carlo test"
	how := fmt.Sprintf("%s, seed %d", counted(m.Samples, "sample"), m.Seed)
	return &Test{Name: name, Alternative: m.Alternative, Method: method(name, m.Alternative, items, how), drawName: "sample"}
}

func (m MonteCarlo) run(t *Test, dataSize float64, cost int, custom bool, newDraw func() func(*resample.Stream) float64) (*Test, error) {
	if isUndefined(t.Observed) {
		return nil, fmt.Errorf("%s is %v on the real sample", t.Statistic, number(t.Observed))
	}
	if custom {
		cost *= interpretedCost
	}
	t.drawCost = cost / 4
	job := resample.Job{Label: "Sampling", Steps: m.Samples, Batch: resample.BatchSize(cost), Serial: custom}
	drawBatch := func(draw func(*resample.Stream) float64, from, to int) []float64 {
		values := make([]float64, to-from)
		for i := range values {
			stream := resample.NewStream(m.Seed, from+i)
			values[i] = draw(&stream)
		}
		return values
	}
	first := drawBatch(newDraw(), 0, min(job.Batch, m.Samples))
	tallies := t.tallies(statisticTolerance(t.Observed, first, dataSize), false)
	err := job.RunWith(func() func(resample.Batch) error {
		draw := newDraw()
		return func(batch resample.Batch) error {
			values := first
			if batch.From > 0 {
				values = drawBatch(draw, batch.From, batch.To)
			}
			tallies.Add(batch.Lane, values, nil, 1)
			return nil
		}
	})
	if err != nil {
		return nil, err
	}
	t.count(tallies, false)
	return t, nil
}

func (s *sample) poolItems(items []int32) float64 {
	if s.isOnRows() {
		drawn := make([][]float64, len(s.columns))
		for c, column := range s.columns {
			drawn[c] = pick(column, items)
		}
		return s.ofRows(drawn)(nil)
	}
	totals := make([]float64, len(s.columns))
	for c, column := range s.columns {
		for _, item := range items {
			totals[c] += column[item]
		}
	}
	return s.pooling.Pool(totals, float64(len(items)))
}
