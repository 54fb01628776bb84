package significance

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"

	"evalnb/evallib"
	"evalnb/evallib/significance/internal/resample"
	"evalnb/internal/limit"
)

// Randomization tests shuffle the data in the ways that the null hypothesis says make
// no difference, and count the shuffles whose statistic is at least as extreme as the
// real one (nge). Then p = (nge + 1) / (shuffles + 1). The zero value is a two-sided
// test with 9,999 shuffles, and up to 999,999 while p is within sampling error of 0.05.
type Randomization struct {
	Shuffles int
	Seed     uint64

	// Exact tries every arrangement in place of a sample, and p = nge / arrangements.
	// More than 2^30 are refused, unless EVALNB_MAX_ARRANGEMENTS raises that limit.
	Exact bool

	Alternative Alternative
	CommonItems bool // pair only the items that both sides scored, with a warning

	// Statistic picks a built-in statistic, and Custom gives your own, which gets the
	// two sides' item scores after each shuffle. Set one at most. If yours
	// only grows with an effect, as an absolute value does, set Alternative to Greater.
	Statistic Statistic
	Custom    func(x, y []float64) float64

	// Strata holds the variables to control for, each with a label per item. Items are
	// shuffled only among those that agree on all of them. For Unpaired, a's items come first.
	Strata [][]string
}

func (r Randomization) check() (shuffles int, err error) {
	switch {
	case r.Exact && r.Shuffles != 0:
		return 0, errors.New("an Exact test tries every arrangement; leave out either Shuffles or Exact")
	case r.Statistic != "" && r.Custom != nil:
		return 0, errors.New("set either Statistic or Custom, not both")
	}
	shuffles, err = draws("Shuffles", r.Shuffles)
	return shuffles, cmp.Or(err, r.Alternative.check())
}

func (r Randomization) isPooled() bool { return r.Statistic == "" && r.Custom == nil }

// checkArrangements refuses an exact test of more than the limit, given their number's log₂.
func checkArrangements(log2 float64) error {
	most := limit.Limit{Variable: "EVALNB_MAX_ARRANGEMENTS", Default: 1 << 30}
	if allowed := math.Log2(float64(most.Value())); log2 > allowed+1e-11 {
		return fmt.Errorf("an exact test would try 2^%.4g arrangements, more than 2^%.4g, %v; leave out Exact to sample them", log2, allowed, most)
	}
	return nil
}

func (r Randomization) newTest(name, items string, shuffles int) *Test {
	how := fmt.Sprintf("%s, seed %d", counted(shuffles, "shuffle"), r.Seed)
	if r.Exact {
		how = "exact, over all arrangements"
	}
	return &Test{Name: name, Alternative: r.Alternative, Exact: r.Exact, settings: how, Method: method(name, r.Alternative, items, how)}
}

func method(name string, alternative Alternative, items, how string) string {
	return fmt.Sprintf("%s, %v, on %s; %s", capital(name), alternative, items, how)
}

func capital(text string) string {
	if text != "" && text[0] >= 'a' && text[0] <= 'z' {
		return string(text[0]-'a'+'A') + text[1:]
	}
	return text
}

// Paired tests whether two systems differ on the same items. A shuffle swaps each
// item's counts between a and b with chance 1/2 and pools them again, so it suits F
// as well as a mean. Observed is a's value minus b's; two-sided, both tails count.
// Clusters are swapped whole. For AUC or a correlation, each system's scores are first
// put on a common scale, such as ranks, which leaves its value as it is.
//
// If a beats b on each of 5 items, 2 of the 32 arrangements are as extreme: the exact p is 0.0625.
func (r Randomization) Paired(a, b evallib.Scores) (result *Test, _ error) {
	defer func() { result.inherit(a, b) }()
	return r.settled(func(r Randomization) (*Test, error) { return r.paired(a, b) })
}

// settled runs a test with more shuffles while its verdict is in doubt.
func (r Randomization) settled(test func(Randomization) (*Test, error)) (*Test, error) {
	return untilSettled("Shuffles", r.Shuffles, func(shuffles int) (*Test, error) {
		r.Shuffles = shuffles
		return test(r)
	})
}

func (r Randomization) paired(a, b evallib.Scores) (*Test, error) {
	shuffles, err := r.check()
	if err != nil {
		return nil, err
	}
	if r.Strata != nil {
		return nil, errors.New("a paired test swaps only within an item, which already controls for any Strata; leave them out")
	}
	p, err := pair(a, b, r.CommonItems)
	if err != nil {
		return nil, err
	}
	if !r.isPooled() {
		_, warnings, err := keepDefined(p.a, p.b)
		if err != nil {
			return nil, err
		}
		p.warnings = append(p.warnings, warnings...)
	}
	t := r.newTest("paired randomization test", p.a.items(), shuffles)
	t.Items, t.Warnings = p.a.Len(), append(p.warnings, p.a.fewClustersToSwap()...)
	if !r.isPooled() {
		return r.pairedStatistic(t, p, shuffles)
	}
	t.Statistic, t.Observed = p.label(), p.difference()
	t.drawCost = int(p.a.swapCost(1, 1)) + 2
	gains, tallies := p.gains(), t.tallies(p.tolerance(), true)
	switch {
	case p.a.isOnRows() && r.Exact:
		err = p.swapRows(0, 0, tallies)
	case p.a.isOnRows():
		err = p.swapRows(r.Seed, shuffles, tallies)
	case r.Exact:
		differing := differingItems(gains)
		if err := checkArrangements(float64(len(differing))); err != nil {
			return nil, err
		}
		if len(differing) < p.a.unitCount() {
			t.Method += fmt.Sprintf(" of the %d that differ", len(differing))
		}
		err = p.enumerateSwaps(gains, differing, tallies)
	default:
		err = p.sampleSwaps(gains, r.Seed, shuffles, tallies)
	}
	if err != nil {
		return nil, err
	}
	t.count(tallies, true)
	return t, nil
}

// gains is what a gains of each count when a unit is swapped.
func (p pairing) gains() [][]float64 {
	gains := make([][]float64, len(p.a.columns))
	for c := range gains {
		gains[c] = subtract(p.b.units[c], p.a.units[c])
	}
	return gains
}

func differingItems(gains [][]float64) []int {
	var items []int
	for i := range gains[0] {
		if slices.ContainsFunc(gains, func(column []float64) bool { return column[i] != 0 }) {
			items = append(items, i)
		}
	}
	return items
}

func (p pairing) sampleSwaps(gains [][]float64, seed uint64, shuffles int, tallies *resample.Tallies) error {
	job := resample.Job{Label: "Shuffling", Steps: shuffles, Batch: resample.SwapBatch(len(gains)), Serial: p.a.pooling.IsCustom()}
	return resample.Swap(job, gains, seed, func(batch resample.Batch, moved [][]float64) error {
		tallies.Add(batch.Lane, p.swapped(moved), nil, 1)
		return nil
	})
}

// enumerateSwaps joins each subset of one part of the items with each subset of the rest.
func (p pairing) enumerateSwaps(gains [][]float64, items []int, tallies *resample.Tallies) error {
	inner, outer, err := resample.AllSubsets(gains, items)
	if err != nil {
		return err
	}
	job := resample.Job{Label: "Trying every arrangement", Steps: len(outer.Ways), Serial: p.a.pooling.IsCustom(),
		Batch: resample.BatchSize(len(inner.Ways) * len(gains))}
	return job.Run(func(batch resample.Batch) error {
		moved := resample.Grid(len(gains), len(inner.Ways))
		for i := batch.From; i < batch.To; i++ {
			for c, sums := range inner.Sums {
				row, offset := moved[c], outer.Sums[c][i]
				for j, sum := range sums {
					row[j] = sum + offset
				}
			}
			tallies.Add(batch.Lane, p.swapped(moved), inner.Ways, outer.Ways[i])
		}
		return nil
	})
}

// swapped gives a − b for each shuffle, given what a gains and b loses of each
// count. It writes over moved[0].
func (p pairing) swapped(moved [][]float64) []float64 {
	statistics, items := moved[0], float64(p.a.Len())
	if p.a.isLinear() {
		gap, scale := p.a.totals[0]-p.b.totals[0], p.a.pooling.Pool([]float64{1}, items)
		for s, gain := range statistics {
			statistics[s] = (gap + 2*gain) * scale
		}
		return statistics
	}
	a, b := make([]float64, len(moved)), make([]float64, len(moved))
	for s := range statistics {
		for c, gains := range moved {
			// A total that should be 0 must be, or a rule would divide by rounding error.
			noise := roundoff * (p.a.sizes[c] + p.b.sizes[c])
			a[c], b[c] = settle(p.a.totals[c]+gains[s], noise), settle(p.b.totals[c]-gains[s], noise)
		}
		statistics[s] = p.a.pooling.Pool(a, items) - p.a.pooling.Pool(b, items)
	}
	return statistics
}
