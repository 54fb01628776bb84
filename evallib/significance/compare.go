package significance

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"evalnb/evallib"
	"evalnb/evallib/internal/names"
	"evalnb/evallib/progress"
)

// A Comparer holds the settings of [Compare].
//
//	significance.Comparer{Baseline: "bm25"}.Compare(res)
type Comparer struct {
	Baseline   string // test each other system against this one, in place of all pairs
	Correction Correction
	Level      float64 // a pair differs if its adjusted p is at most this; 0 means 0.05

	// Shuffles is at least 9,999 by default, and grows with the number of pairs so that
	// the correction can still reject.
	Shuffles int
	Seed     uint64

	CommonItems bool // use only the items that all systems scored, with a warning

	// Test replaces the randomization test, as in Test: significance.PairedT.
	Test func(a, b evallib.Scores) (*Test, error)
}

// Compare tests every pair of systems under each measure, or under those named, with
// the two-sided paired randomization test. Each measure's pairs are one family for
// Holm's correction, at the 0.05 level. [Comparer] has the settings.
func Compare(results *evallib.Results, measures ...string) (*Comparison, error) {
	return Comparer{}.Compare(results, measures...)
}

// Compare is the function [Compare] with these settings.
func (c Comparer) Compare(results *evallib.Results, measures ...string) (*Comparison, error) {
	if err := c.check(results); err != nil {
		return nil, err
	}
	chosen, err := measureNames(results, measures)
	if err != nil {
		return nil, err
	}
	pairs := c.pairCount(len(results.Systems()))
	comparison := &Comparison{Baseline: c.Baseline, Level: c.Level, Warnings: results.Warnings(), notes: results.Notes()}
	if c.Test == nil {
		if err := c.chooseShuffles(pairs, comparison); err != nil {
			return nil, err
		}
	}
	var leftOut []error
	for _, measure := range chosen {
		f, err := c.newFamily(results, measure)
		if errors.As(err, new(untestable)) && len(measures) == 0 {
			leftOut, comparison.Warnings = append(leftOut, err), append(comparison.Warnings, err.Error()+"; it is left out")
			continue
		}
		if err == nil {
			err = c.testFamily(f)
		}
		if err != nil {
			return nil, err
		}
		for _, warning := range f.warnings {
			if !slices.Contains(comparison.Warnings, warning) {
				comparison.Warnings = append(comparison.Warnings, warning)
			}
		}
		f.samples = nil
		comparison.families = append(comparison.families, f)
	}
	if len(comparison.families) == 0 {
		return nil, fmt.Errorf("no measure can be compared: %w", errors.Join(leftOut...))
	}
	comparison.Method = c.describe(comparison.families)
	return comparison, nil
}

// untestable is the error for a measure that has no test, as opposed to faulty input.
type untestable struct{ error }

func (c *Comparer) check(results *evallib.Results) (err error) {
	switch {
	case results == nil:
		return errors.New("there are no results to compare: they are nil")
	case len(results.Systems()) < 2:
		return fmt.Errorf("a comparison needs 2 systems or more, but the results have %d", len(results.Systems()))
	case c.Baseline != "" && !slices.Contains(results.Systems(), c.Baseline):
		return names.Unknown("system", c.Baseline, results.Systems())
	case c.Test != nil && (c.Correction == Tukey || c.Shuffles != 0 || c.Seed != 0):
		return errors.New("a Test of your own can't be combined with Tukey, Shuffles or Seed; give it its own settings")
	}
	_, badShuffles := draws("Shuffles", c.Shuffles)
	c.Level, err = proportion("Level", c.Level, 0.05)
	return cmp.Or(badShuffles, err, c.Correction.check())
}

// measureNames gives each measure asked for once, as the results spell it.
func measureNames(results *evallib.Results, asked []string) (chosen []string, err error) {
	if len(asked) == 0 {
		return results.Measures(), nil
	}
	defer func() {
		if unknown := recover(); unknown != nil { // only the look-up knows all spellings
			err = fmt.Errorf("%v", unknown)
		}
	}()
	for _, name := range asked {
		if name = results.Scores(results.Systems()[0], name).Measure().Name; !slices.Contains(chosen, name) {
			chosen = append(chosen, name)
		}
	}
	return chosen, nil
}

func (c Comparer) pairCount(systems int) int {
	if c.Baseline != "" {
		return systems - 1
	}
	return systems * (systems - 1) / 2
}

func (c *Comparer) chooseShuffles(pairs int, comparison *Comparison) error {
	const headroom, step, most = 5, 10_000, 1_000_000
	needed := math.Ceil(c.Correction.penalty(pairs)/c.Level - 1e-6) // shuffles + 1
	switch {
	case c.Shuffles == 0 && needed > most:
		return fmt.Errorf("%s with %v need over a million shuffles each; set a Baseline, use Correction: significance.Tukey or Test: significance.PairedT, or set Shuffles to %.0f or more",
			counted(pairs, "pair"), c.Correction.name(), needed)
	case c.Shuffles == 0:
		c.Shuffles = min(int(math.Ceil(headroom*needed/step))*step, most) - 1
	case float64(c.Shuffles+1) < needed:
		effect := "no pair can be significant"
		if c.Correction == BenjaminiHochberg || c.Correction == BenjaminiYekutieli {
			effect = "no pair can be significant on its own"
		}
		comparison.Warnings = append(comparison.Warnings, fmt.Sprintf("with %s and %s, %s under %v; that takes %s shuffles or more",
			counted(c.Shuffles, "shuffle"), counted(pairs, "pair"), effect, c.Correction.name(), commas(int(needed)-1)))
	}
	return nil
}

// A family is the tests of one measure.
type family struct {
	measure evallib.Measure
	systems []string // best first
	values  []float64
	samples []*sample
	length  int      // the number of items compared
	indices [][2]int // each pair's systems
	pairs   []Pair
	groups  [][]int

	items, test, intervals string // for the caption
	warnings               []string
}

func (c Comparer) newFamily(results *evallib.Results, measure string) (*family, error) {
	var scores []evallib.Scores
	f := &family{measure: results.Scores(results.Systems()[0], measure).Measure()}
	switch {
	case f.measure.Descriptive:
		return nil, untestable{fmt.Errorf("%s describes the data and doesn't rank systems, so it has no test", measure)}
	case !f.measure.Pooling.CanPool():
		return nil, untestable{fmt.Errorf("%s is not pooled from its items, so they can't be shuffled", measure)}
	}
	for _, system := range results.Systems() {
		switch s := results.Scores(system, measure); {
		case !isUndefined(s.Value()):
			scores = append(scores, s)
		case system == c.Baseline:
			return nil, untestable{fmt.Errorf("%s is undefined for the baseline, so it has no test", measure)}
		default:
			f.warnings = append(f.warnings, s.Name()+" is undefined, so it is compared with no other")
		}
	}
	if len(scores) < 2 {
		return nil, untestable{fmt.Errorf("%s is defined for fewer than 2 systems, so it has no test", measure)}
	}
	scores, loss, err := align(c.CommonItems, scores...)
	if err != nil {
		return nil, err
	}
	for _, s := range scores {
		x, err := newSample(s)
		if err == nil {
			err = x.checkDefined()
		}
		if err != nil {
			return nil, err
		}
		f.samples = append(f.samples, x)
	}
	slices.SortStableFunc(f.samples, func(a, b *sample) int {
		if f.measure.LowerIsBetter {
			a, b = b, a
		}
		return cmp.Compare(b.value(), a.value())
	})
	for _, s := range f.samples {
		f.systems, f.values = append(f.systems, s.System()), append(f.values, s.value())
	}
	f.items, f.warnings = f.samples[0].items(), append(f.warnings, loss...)
	f.choosePairs(slices.Index(f.systems, c.Baseline))
	return f, nil
}

func (f *family) choosePairs(baseline int) {
	for a := range f.systems {
		if baseline >= 0 && a != baseline {
			f.indices = append(f.indices, [2]int{a, baseline})
		}
		for b := a + 1; baseline < 0 && b < len(f.systems); b++ {
			f.indices = append(f.indices, [2]int{a, b})
		}
	}
}

func (f *family) pairing(k int) pairing {
	return pairing{a: f.samples[f.indices[k][0]], b: f.samples[f.indices[k][1]]}
}

func (c Comparer) testFamily(f *family) error {
	test := c.shufflePairs
	if c.Test != nil {
		test = c.testEachPair
	} else if c.Correction == Tukey {
		test = c.tukey
	}
	p, err := test(f)
	if err != nil {
		return err
	}
	adjusted := p
	if c.Correction != Tukey {
		if adjusted, err = Adjust(p, c.Correction); err != nil {
			return err
		}
	}
	f.pairs = make([]Pair, len(p))
	for k, index := range f.indices {
		// The margin keeps 3 × (1/60) from missing 0.05.
		f.pairs[k] = Pair{A: f.systems[index[0]], B: f.systems[index[1]], P: p[k], AdjustedP: adjusted[k], Significant: adjusted[k] <= c.Level*(1+roundoff)}
	}
	if c.Baseline == "" {
		f.findGroups()
	}
	return c.describePairs(f)
}

func (c Comparer) testEachPair(f *family) ([]float64, error) {
	task := progress.Start("Testing pairs", int64(len(f.indices)))
	defer task.Finish()
	p := make([]float64, len(f.indices))
	var undefined []string
	for k := range p {
		pair := f.pairing(k)
		t, err := c.Test(pair.a.Scores, pair.b.Scores)
		if err = cmp.Or(err, task.Add(1)); err != nil {
			return nil, err
		}
		if t == nil {
			return nil, errors.New("the Test returned neither a result nor an error")
		}
		if t.Alternative != TwoSided && c.Baseline == "" {
			return nil, errors.New("a one-sided Test needs a Baseline: among all pairs the data would pick its direction, which halves p unfairly")
		}
		f.test = fmt.Sprintf("%s, %v", cmp.Or(t.Name, "your test"), t.Alternative)
		if t.settings != "" {
			f.test += ", " + t.settings
		}
		if p[k] = t.P; math.IsNaN(t.P) {
			p[k], undefined = 1, append(undefined, pair.sides())
		} else if k == 0 {
			f.warnings = append(f.warnings, t.Warnings...)
		}
	}
	if undefined != nil {
		f.warnings = append(f.warnings, fmt.Sprintf("%s: p is undefined for %s, and is taken as 1", f.measure.Name, names.List(undefined, 3)))
	}
	return p, nil
}

func (c Comparer) describe(families []*family) string {
	distinct := func(of func(*family) string) string {
		var all []string
		for _, f := range families {
			if !slices.Contains(all, of(f)) {
				all = append(all, of(f))
			}
		}
		return strings.Join(all, " or ")
	}
	scope := distinct(func(f *family) string { return counted(len(f.pairs), "pair") })
	if c.Baseline != "" {
		scope += " with " + c.Baseline
	}
	correction := fmt.Sprintf("%v over each measure's %s", c.Correction.name(), scope)
	if c.Correction == Tukey {
		correction = "it allows for all pairs of a measure"
	}
	return fmt.Sprintf("%s, on %s; %s; significant at p ≤ %g", capital(distinct(func(f *family) string { return f.test })),
		distinct(func(f *family) string { return f.items }), correction, c.Level)
}
