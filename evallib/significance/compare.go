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
	"evalnb/evallib/internal/private"
	"evalnb/evallib/internal/task"
	"evalnb/evallib/progress"
	"evalnb/evallib/significance/internal/signflip"
)

// A Comparer holds the settings of [Compare].
//
//	significance.Comparer{Baseline: "bm25"}.Compare(res)
type Comparer struct {
	Baseline   string // test each other system against this one, in place of all pairs
	Correction Correction
	Level      float64 // a pair differs if its adjusted p is at most this; 0 means 0.05

	// Shuffles is at least 9,999 by default, and grows with the number of pairs so that the
	// correction can still reject. With over 1,000 pairs (100 with a Baseline), the default
	// computes p for a mean without shuffling, from the items' rounded differences; so it does
	// for other measures from about 80 systems. A pair whose verdict is within sampling error
	// gets up to 100 times as many shuffles, unless you set their number.
	Shuffles int
	Seed     uint64

	CommonItems bool // use only the items that all systems scored, with a warning

	// Test replaces the randomization test, as in Test: significance.PairedT.
	Test func(a, b evallib.Scores) (*Test, error)
}

// Compare tests every pair of systems under each measure, or under those named, with
// the two-sided paired randomization test. Each measure's pairs are one family for
// Holm's correction, at the 0.05 level. Among very many systems p is computed, not sampled,
// and the caption says so. [Comparer] has the settings.
//
//	significance.Compare(res, "map").Pair("dense", "bm25", "map").AdjustedP
func Compare(results *evallib.Results, measures ...string) (*Comparison, error) {
	return Comparer{}.Compare(results, measures...)
}

// Compare is the function [Compare] with these settings.
func (c Comparer) Compare(results *evallib.Results, measures ...string) (*Comparison, error) {
	return c.compare(results, []part{{results: results}}, measures)
}

// A part is some results whose pairs are tested: all the items, or a slice.
type part struct {
	results *evallib.Results
	where   string // begins a warning about a slice
}

// compare corrects each measure's tests over all the parts of whole.
func (c Comparer) compare(whole *evallib.Results, parts []part, measures []string) (*Comparison, error) {
	if err := c.check(whole); err != nil {
		return nil, err
	}
	chosen, err := measureNames(whole, measures)
	if err != nil {
		return nil, err
	}
	o := originOfAll(whole, chosen)
	comparison := &Comparison{Baseline: c.Baseline, Level: c.Level, Warnings: o.warnings(), Diagnostics: o.diagnostics(), notes: whole.Notes()}
	mayShuffleMore := c.Test == nil && c.Shuffles == 0
	if c.Test == nil {
		comparison.Warnings = append(comparison.Warnings, c.chooseShuffles(len(parts)*c.pairCount(len(whole.Systems())))...)
	}
	var leftOut []error
	for _, measure := range chosen {
		families, skipped, err := c.newFamilies(parts, measure)
		if err == nil {
			err = c.testFamilies(families, mayShuffleMore)
		}
		if errors.As(err, new(untestable)) && len(measures) == 0 {
			leftOut, comparison.Warnings = append(leftOut, err), append(comparison.Warnings, err.Error()+"; it is left out")
			continue
		}
		if err != nil {
			return nil, err
		}
		comparison.Warnings = joinWarnings(comparison.Warnings, append(skipped, warningsOf(families)...))
		comparison.families = append(comparison.families, families...)
	}
	if len(comparison.families) == 0 {
		return nil, fmt.Errorf("no measure can be compared: %w", errors.Join(leftOut...))
	}
	method := c.describe(comparison.families, len(parts))
	comparison.plainMethod, comparison.method = method.Naming(c.Baseline), private.BaselineText(o.mark(string(method)))
	comparison.Method = o.mark(comparison.plainMethod)
	comparison.origin, comparison.data = o, task.DataName(whole)
	comparison.briefMethod = c.describeBriefly(comparison.families, len(parts))
	return comparison, nil
}

// newFamilies gives a measure's family in each part. It is an error only if no part can be tested.
func (c Comparer) newFamilies(parts []part, measure string) (families []*family, skipped []string, err error) {
	var last error
	for i, part := range parts {
		f, err := c.newFamily(part.results, measure)
		if errors.As(err, new(untestable)) {
			last, skipped = err, append(skipped, part.where+err.Error())
			continue
		}
		if err != nil {
			return nil, nil, err
		}
		f.part, f.where = i, part.where
		families = append(families, f)
	}
	if families == nil {
		return nil, nil, last
	}
	return families, skipped, nil
}

// warningsOf says once what holds for several slices.
func warningsOf(families []*family) (warnings []string) {
	where := map[string][]string{}
	for _, f := range families {
		for _, warning := range f.warnings {
			if where[warning] == nil {
				warnings = append(warnings, warning)
			}
			where[warning] = append(where[warning], f.where)
		}
	}
	for i, warning := range warnings {
		warnings[i] = where[warning][0] + warning
		if others := len(where[warning]) - 1; others > 0 {
			warnings[i] += " (and so in " + counted(others, "other slice") + ")"
		}
	}
	return warnings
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
	c.Level, err = proportion("Level", c.Level, usualLevel)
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

const mostShuffles = 1_000_000

// drawsNeeded is one more than the fewest shuffles with which a pair can be significant.
func (c Comparer) drawsNeeded(pairs int) float64 {
	return math.Ceil(c.Correction.penalty(pairs)/c.Level - 1e-6)
}

func (c Comparer) usualShuffles(pairs int) int {
	const headroom, step = 5, 10_000
	return int(min(math.Ceil(headroom*c.drawsNeeded(pairs)/step)*step, mostShuffles)) - 1
}

// chooseShuffles sets the default, but leaves 0 where p is better computed than sampled:
// the shuffles that are needed grow with the pairs, so their work grows with the pairs' square.
func (c *Comparer) chooseShuffles(pairs int) (warnings []string) {
	mostPairs := 1000
	if c.Baseline != "" { // these pairs can't share their shuffles' sums, so each costs more
		mostPairs = 100
	}
	needed := c.drawsNeeded(pairs)
	if c.Shuffles == 0 && c.Correction != Tukey && (pairs > mostPairs || needed > mostShuffles) {
		if needed > 1/signflip.LeastP {
			return []string{fmt.Sprintf("no p is given as less than %g, so with %s, %s", signflip.LeastP, counted(pairs, "pair"), c.Correction.noneSignificant())}
		}
		return nil
	}
	if c.Shuffles == 0 {
		c.Shuffles = c.usualShuffles(pairs)
	}
	if float64(c.Shuffles+1) < needed {
		return []string{fmt.Sprintf("with %s and %s, %s; that takes %s shuffles or more",
			counted(c.Shuffles, "shuffle"), counted(pairs, "pair"), c.Correction.noneSignificant(), commas(int(min(needed, 1e18))-1))}
	}
	return nil
}

// testFamilies tests one measure's families, and corrects their p-values together.
func (c Comparer) testFamilies(families []*family, mayShuffleMore bool) error {
	first, pairs := families[0], 0
	for _, f := range families {
		pairs += f.pairs.len()
	}
	// For a measure that is no mean, computing p takes an approximation, so shuffling is worth some seconds.
	// A rule on rows has no such approximation.
	const mostPoolings = 1e9
	isAffordable := c.drawsNeeded(pairs) <= mostShuffles && float64(pairs)*float64(c.usualShuffles(pairs)) <= mostPoolings
	if c.Shuffles == 0 && !first.samples[0].isMonotone() && (isAffordable || first.samples[0].isOnRows()) {
		c.Shuffles = c.usualShuffles(pairs)
	}
	if mayShuffleMore {
		if err := c.checkRowsToShuffle(families); err != nil {
			return err
		}
	}
	for _, f := range families {
		if err := c.testPairs(f); err != nil {
			return err
		}
	}
	if err := c.settleVerdicts(families, mayShuffleMore); err != nil {
		return err
	}
	p, _ := joined(families)
	adjusted, err := c.adjust(p)
	if err != nil {
		return err
	}
	for _, f := range families {
		f.adjusted, adjusted = adjusted[:len(f.p)], adjusted[len(f.p):]
		c.warnOfFewUnits(f, pairs)
		f.warnOfContraryPairs()
		if err := f.prepareIntervals(c.Seed); err != nil {
			return err
		}
	}
	return nil
}

// checkRowsToShuffle refuses at once what would take the better part of an hour.
func (c Comparer) checkRowsToShuffle(families []*family) error {
	const mostRows = 1e11
	rows := 0.0
	for _, f := range families {
		rows += float64(f.pairs.len()) * float64(f.length()) * float64(c.Shuffles)
	}
	if first := families[0]; first.samples[0].isOnRows() && rows > mostRows {
		return untestable{fmt.Errorf("%s is computed again for each pair in each shuffle, which here would read %.0g rows, more than %g; "+
			"set a Baseline, Shuffles, or a Test with a formula, such as Williams or DeLong", first.measure.Name, rows, float64(mostRows))}
	}
	return nil
}

// warnOfFewUnits says if no pair can be significant: swapping no unit, or all, is always as extreme as the data.
func (c Comparer) warnOfFewUnits(f *family, pairs int) {
	first, needed := f.samples[0], 1+math.Ceil(math.Log2(c.Correction.penalty(pairs)/c.Level))
	if c.Test == nil && c.Correction != Tukey && float64(first.unitCount()) < needed {
		f.warn(fmt.Sprintf("with %s and %s, %s; that takes %s or more",
			f.items, counted(pairs, "pair"), c.Correction.noneSignificant(), counted(int(min(needed, 1e4)), first.unitName())))
	}
}

func (c Comparer) testPairs(f *family) (err error) {
	f.p = make([]float64, f.pairs.len())
	switch {
	case c.Test != nil:
		return c.testEachPair(f)
	case c.Correction == Tukey:
		return c.tukey(f, c.Shuffles)
	case c.Shuffles == 0:
		var misfits []int
		if f.p, misfits, err = f.convolvePairs(); err != nil {
			return err
		}
		return f.shuffleMisfits(misfits, c.Seed)
	}
	f.test = fmt.Sprintf("paired randomization test, two-sided, %s, seed %d", counted(c.Shuffles, "shuffle"), c.Seed)
	return f.shufflePairs(upTo(f.pairs.len()), c.Shuffles, c.Seed)
}

// detached gives the systems' scores without their results, whose warnings each test would otherwise sift again.
func (f *family) detached() (scores []evallib.Scores, err error) {
	scores = make([]evallib.Scores, len(f.samples))
	for i, s := range f.samples {
		if s.clusters != nil { // only results can give clusters
			scores[i] = s.Scores
		} else if scores[i], err = evallib.NewCountScores(s.System(), s.Items(), s.Counts(), s.Measure()); err != nil {
			return nil, err
		}
	}
	return scores, nil
}

func (c Comparer) testEachPair(f *family) error {
	const mostWarnings = 5
	scores, err := f.detached()
	if err != nil {
		return err
	}
	task := progress.Start("Testing pairs", int64(f.pairs.len()))
	defer task.Finish()
	f.tallies, f.leanings = make([]tally, len(f.p)), make([]float64, len(f.p))
	var undefined, warnings []string
	for k := range f.p {
		a, b := f.pairs.at(k)
		t, err := c.Test(scores[a], scores[b])
		if err = cmp.Or(err, task.Add(1)); err != nil {
			return err
		}
		if err := c.checkOwnTest(t); err != nil {
			return err
		}
		if k == 0 {
			f.test = t.brief()
		}
		f.p[k], f.tallies[k], f.leanings[k] = t.P, t.tally(), t.leaning
		if math.IsNaN(t.P) {
			f.p[k], undefined = 1, append(undefined, f.pairName(k))
		} else if len(warnings) < mostWarnings {
			warnings = joinWarnings(warnings, t.warningsInFamily())
		}
	}
	if f.warnings = append(f.warnings, warnings...); undefined != nil {
		f.warnings = append(f.warnings, fmt.Sprintf("%s: p is undefined for %s, and is taken as 1", f.measure.Name, names.List(undefined, 3)))
	}
	return nil
}

func (c Comparer) checkOwnTest(t *Test) error {
	if t == nil {
		return errors.New("the Test returned neither a result nor an error")
	}
	if t.Alternative != TwoSided && c.Baseline == "" {
		return errors.New("a one-sided Test needs a Baseline: among all pairs the data would pick its direction, which halves p unfairly")
	}
	return nil
}

// brief names a test and its settings, without its items.
func (t *Test) brief() string {
	return strings.TrimSuffix(fmt.Sprintf("%s, %v, %s", cmp.Or(t.Name, "your test"), t.Alternative, t.settings), ", ")
}

// distinctOf joins the different things that the families say.
func distinctOf(families []*family, of func(*family) string) string {
	var all []string
	for _, f := range families {
		if !slices.Contains(all, of(f)) {
			all = append(all, of(f))
		}
	}
	return strings.Join(all, " or ")
}

func haveOnePair(families []*family) bool {
	return !slices.ContainsFunc(families, func(f *family) bool { return f.pairs.len() != 1 })
}

// correctionOfOnePair words the correction for two systems, where only slices make a family of tests.
func (c Comparer) correctionOfOnePair(parts int) string {
	if parts == 1 {
		return "one pair, so no correction"
	}
	return c.Correction.name() + " over each measure's " + counted(parts, "slice")
}

func (c Comparer) describe(families []*family, parts int) private.BaselineText {
	scope := distinctOf(families, func(f *family) string { return counted(f.pairs.len(), "pair") })
	if c.Baseline != "" {
		scope += " with " + private.TheBaseline
	}
	items := distinctOf(families, func(f *family) string { return f.items })
	if parts > 1 {
		scope, items = scope+" in each slice, all as one family", "each of "+counted(parts, "slice")
	}
	correction := fmt.Sprintf("%v over each measure's %s", c.Correction.name(), scope)
	if c.Correction == Tukey {
		correction = "it allows for all pairs of a measure"
	} else if haveOnePair(families) {
		correction = c.correctionOfOnePair(parts)
	}
	test := capital(distinctOf(families, func(f *family) string { return f.test })) + ", on " + items
	var linearised []string
	var misfits, mostShuffles int
	for _, f := range families {
		misfits, mostShuffles = misfits+f.shuffledMisfits, max(mostShuffles, f.mostShuffles)
		if f.isLinearised && !slices.Contains(linearised, f.measure.Name) {
			linearised = append(linearised, f.measure.Name)
		}
	}
	if linearised != nil {
		test += ", with a linear approximation of " + strings.Join(linearised, ", ")
	}
	if misfits > 0 {
		test += fmt.Sprintf("; %s that this fits poorly shuffled, seed %d", counted(misfits, "pair"), c.Seed)
	}
	if mostShuffles > 0 {
		test += "; up to " + counted(mostShuffles, "shuffle") + " where the verdict was close"
	}
	return private.BaselineText(fmt.Sprintf("%s; %s; significant at p ≤ %g", test, correction, c.Level))
}
