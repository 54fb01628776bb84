package meta

// The swap method is that of Voorhees and Buckley (2002), over all pairs of systems.

import (
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"evalnb/evallib"
	"evalnb/evallib/internal/names"
	"evalnb/evallib/internal/task"
)

// Swaps say how often two sets of items disagree on which of two systems is better.
type Swaps struct {
	Method   string
	Warnings []string

	res      *evallib.Results
	measures []string
	sizes    []int
	unitName string
	tallies  [][]tally // by measure, then size
}

// A tally counts pairs of systems over some trials.
type tally struct {
	pairs, swapped, tied, undefined float64
	taus, ranked                    float64 // the sum of τ-b, and the trials in which it is defined
}

// SwapRate draws two sets of items with none in common, and counts the pairs of systems that they put in
// opposite orders. It does so 1,000 times for each size of set, under each measure or those named.
// A stable measure swaps few pairs. So does one that ties many, which the mean of Kendall's τ-b allows for.
// Clustered results are drawn by whole clusters.
//
//	meta.SwapRate(res, "map", "P_10").Rate("map", 25)
func SwapRate(res *evallib.Results, measures ...string) (*Swaps, error) {
	return Study{}.SwapRate(res, measures...)
}

// SwapRate is the package's [SwapRate] with these settings.
func (s Study) SwapRate(res *evallib.Results, measures ...string) (*Swaps, error) {
	chosen, err := chooseMeasures(res, measures)
	if err != nil {
		return nil, err
	}
	trials, err := s.trials(1000)
	if err != nil {
		return nil, err
	}
	swaps := &Swaps{res: res}
	var leftOut []error
	for _, measure := range chosen {
		p, err := s.newPanel(res, measure)
		if errors.As(err, new(unpoolable)) && len(measures) == 0 {
			leftOut, swaps.Warnings = append(leftOut, err), append(swaps.Warnings, err.Error()+"; it is left out")
			continue
		}
		if err != nil {
			return nil, err
		}
		if err := swaps.add(p, s, trials); err != nil {
			return nil, err
		}
	}
	if swaps.measures == nil {
		return nil, errors.Join(leftOut...)
	}
	swaps.Warnings = withNew(swaps.Warnings, warningsOf(res, swaps.measures...)...)
	return swaps, nil
}

func (w *Swaps) add(p *panel, s Study, trials int) error {
	if w.measures == nil {
		w.sizes, w.unitName = slices.Compact(slices.Sorted(slices.Values(s.Sizes))), p.unitName
		if len(w.sizes) == 0 {
			w.sizes = usualSizes(p.units() / 2)
		}
		w.Method = fmt.Sprintf("%s; %s of two sets with no %s in common, seed %d. "+
			"A pair that either set ties is not swapped, and a set that ties all has no τ-b",
			p.describe(), names.Count(trials, "draw"), p.unitName, s.Seed)
	}
	for _, size := range w.sizes {
		if size < 1 || size > p.units()/2 {
			return fmt.Errorf("two sets of %d can't be drawn from %s; give Sizes from 1 to %d",
				size, names.Count(p.units(), p.unitName), p.units()/2)
		}
	}
	tallies, err := p.drawSets(w.sizes, trials, s.Seed)
	if err != nil {
		return err
	}
	w.measures, w.tallies = append(w.measures, p.measure.Name), append(w.tallies, tallies)
	w.Warnings = withNew(w.Warnings, p.warnings...)
	if slices.ContainsFunc(tallies, func(t tally) bool { return t.undefined > 0 }) {
		w.Warnings = append(w.Warnings, p.measure.Name+" is undefined on some of the sets; those pairs are not counted")
	}
	const manyTied, fewUnranked = 0.2, 0.01
	if slices.ContainsFunc(tallies, func(t tally) bool { return t.tied > manyTied*t.pairs }) {
		w.Warnings = append(w.Warnings, p.measure.Name+" ties over a fifth of the pairs at some sizes, "+
			"which lowers its swap rate; compare the mean τ-b")
	}
	if slices.ContainsFunc(tallies, func(t tally) bool { return t.ranked < (1-fewUnranked)*float64(trials) }) {
		w.Warnings = append(w.Warnings, p.measure.Name+" ranks no system above another on some of the sets")
	}
	return nil
}

// usualSizes are 5, 10, 25, 50, 100, 250 and so on, and then most. Smaller sets give mostly ties.
func usualSizes(most int) []int {
	sizes := []int{5}
	if most < 10 {
		sizes = []int{1, 2, 5}
	}
	for decade := 10; decade < most; decade *= 10 {
		sizes = append(sizes, decade, decade*5/2, decade*5)
	}
	return append(slices.DeleteFunc(sizes, func(size int) bool { return size >= most }), most)
}

// drawSets gives a tally for each size. A trial's draw depends on its number alone, so all measures get the same ones.
func (p *panel) drawSets(sizes []int, trials int, seed uint64) ([]tally, error) {
	run := task.Parallel
	if p.measure.Pooling.IsCustom() || p.byRows != nil { // these may not be called from two goroutines
		run = task.Serial
	}
	byTrial := make([][]tally, trials)
	err := run("Drawing sets for "+p.measure.Name, trials, func(trial int) error {
		order := rand.New(rand.NewPCG(seed, uint64(trial))).Perm(p.units())
		first, second, drawn := p.selectNone(), p.selectNone(), 0
		for _, size := range sizes {
			for ; drawn < size; drawn++ {
				first.add(order[2*drawn], 1)
				second.add(order[2*drawn+1], 1)
			}
			byTrial[trial] = append(byTrial[trial], compareOrders(first.values(), second.values()))
		}
		return nil
	})
	sums := make([]tally, len(sizes))
	for _, tallies := range byTrial {
		for i, t := range tallies {
			s := sums[i]
			sums[i] = tally{s.pairs + t.pairs, s.swapped + t.swapped, s.tied + t.tied, s.undefined + t.undefined,
				s.taus + t.taus, s.ranked + t.ranked}
		}
	}
	return sums, err
}

// compareOrders tallies one trial. Both sides have one measure, so it doesn't matter whether lower is better.
func compareOrders(x, y []float64) (t tally) {
	var counts [3][3]int // by the pair's order in x and in y: below, tied, above
	for a := range x {
		if !isNumber(x[a]) || !isNumber(y[a]) {
			x[a], t.undefined = math.NaN(), t.undefined+1
			continue
		}
		for b := range a {
			if !math.IsNaN(x[b]) {
				counts[order(x[a], x[b])][order(y[a], y[b])]++
			}
		}
	}
	alike := float64(counts[0][0] + counts[2][2])
	tiedInX, tiedInY := float64(counts[1][0]+counts[1][2]), float64(counts[0][1]+counts[2][1])
	t.swapped, t.tied = float64(counts[0][2]+counts[2][0]), tiedInX+tiedInY+float64(counts[1][1])
	untied := alike + t.swapped
	t.pairs = untied + t.tied
	if tau := (alike - t.swapped) / math.Sqrt((untied+tiedInX)*(untied+tiedInY)); isNumber(tau) {
		t.taus, t.ranked = tau, 1
	}
	return t
}

// order is 0, 1 or 2 as a is below, equal to or above b. Values that differ only by rounding are equal.
func order(a, b float64) int {
	margin, n := 1e-12*math.Abs(a), 0
	if a-b >= -margin {
		n++
	}
	if a-b > margin {
		n++
	}
	return n
}

// Sizes gives the numbers of items, or of clusters, that each set had.
func (w *Swaps) Sizes() []int { return slices.Clone(w.sizes) }

func (w *Swaps) at(measure string, size int) tally {
	m := names.Index("measure", measureOf(w.res, measure).Name, w.measures)
	i := slices.Index(w.sizes, size)
	if i < 0 {
		panic(fmt.Errorf("no sets of %d were drawn, only of %v; "+
			"ask for them with meta.Study{Sizes: []int{%[1]d}}", size, w.sizes))
	}
	return w.tallies[m][i]
}

// Rate is the share of the pairs of systems that two sets of this size put in opposite orders.
func (w *Swaps) Rate(measure string, size int) float64 {
	t := w.at(measure, size)
	return t.swapped / t.pairs
}

// Tau is the mean of Kendall's τ-b between the rankings that two sets of this size give.
func (w *Swaps) Tau(measure string, size int) float64 {
	t := w.at(measure, size)
	return t.taus / t.ranked
}

// Curves gives each measure's swap rate by the size of the sets.
func (w *Swaps) Curves() (curves []evallib.Curve) {
	for _, measure := range w.measures {
		c := evallib.Curve{Name: measure, XLabel: names.Plural(w.unitName) + " in each set",
			YLabel: "swap rate", Baseline: math.NaN()}
		for _, size := range w.sizes {
			c.X, c.Y = append(c.X, float64(size)), append(c.Y, w.Rate(measure, size))
		}
		curves = append(curves, c)
	}
	return curves
}

// Table has a row for each measure and size.
func (w *Swaps) Table() *evallib.Table {
	units := names.Plural(w.unitName)
	t := evallib.NewTable("How two sets of "+units+" order the pairs of systems",
		"measure", units, "swapped", "tied", "mean τ-b")
	for m, measure := range w.measures {
		for i, own := range w.tallies[m] {
			t.Add(measure, w.sizes[i], fixed(own.swapped/own.pairs), fixed(own.tied/own.pairs), own.taus/own.ranked)
		}
	}
	return finish(t, w.res, w.Method, w.Warnings)
}

// String gives the table as text.
func (w *Swaps) String() string { return w.Table().String() }

// MIMEBundle shows the table.
func (w *Swaps) MIMEBundle() (map[string][]byte, error) { return w.Table().MIMEBundle() }
