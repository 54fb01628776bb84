package significance

// A sampled p is an estimate, so near the level another seed may give the other verdict.
// This file finds such verdicts, draws more for them, and warns of those that stay in doubt.

import (
	"fmt"
	"math"
	"slices"

	"evalnb/evallib/internal/names"
)

const (
	usualLevel = 0.05

	// A verdict in doubt gets ten times the draws, twice at most.
	furtherRounds = 2

	// roundBudget is the most work that such a round may take, in steps of a few nanoseconds.
	// It is a count and not a time, so that a seed gives the same result on any machine.
	roundBudget = 1e9
)

func tenTimes(draws int) int { return 10*(draws+1) - 1 }

// A tally is the draws behind a sampled p. The zero tally stands for a p that was not sampled.
type tally struct {
	extreme, draws int
	doubled        bool // p is twice the share
}

func (t tally) isAtFloor() bool { return t.draws > 0 && t.extreme == 0 }

// plausible gives the range in which the exact p lies: three standard errors to each side.
// They are taken on the count's square root, whose standard error is at most 1/2.
func (t tally) plausible() (low, high float64) {
	root, perDraw := math.Sqrt(float64(t.extreme)+0.5), 1/float64(t.draws+1)
	if t.doubled {
		perDraw *= 2
	}
	below, above := max(0, root-1.5), root+1.5
	return min(1, below*below*perDraw), min(1, above*above*perDraw)
}

func (t *Test) tally() tally {
	if t.Exact || math.IsNaN(t.P) {
		return tally{}
	}
	return tally{t.Extreme, t.Shuffles, t.Null != nil && t.Null.Doubled}
}

func (t *Test) isInDoubt() bool {
	low, high := t.tally().plausible()
	return t.tally().draws > 0 && low <= usualLevel && usualLevel < high
}

// untilSettled runs a test with the draws that a setting states. If it states none,
// the test is run again with more while its p is within sampling error of 0.05.
func untilSettled(setting string, stated int, run func(draws int) (*Test, error)) (*Test, error) {
	t, err := run(stated)
	draws := usualDraws
	for round := 0; err == nil && stated == 0 && round < furtherRounds && t.isInDoubt(); round++ {
		draws = tenTimes(draws)
		if float64(draws)*float64(t.drawCost) > roundBudget {
			break
		}
		t, err = run(draws)
	}
	if err == nil && t.isInDoubt() {
		t.doubt = fmt.Sprintf("p is within sampling error of %g, so another seed may put it on the other side; raise %s",
			usualLevel, setting)
		t.Warnings = append(t.Warnings, t.doubt)
	}
	return t, err
}

// adjust corrects p-values of the family.
func (c Comparer) adjust(p []float64) ([]float64, error) {
	if c.Correction == Tukey {
		return p, nil
	}
	return Adjust(p, c.Correction)
}

// inDoubt lists the sampled tests whose verdict is not the same with all p-values at the low
// end of their ranges as with all at the high end.
func (c Comparer) inDoubt(p []float64, tallies []tally) (doubtful []int, err error) {
	if tallies == nil {
		return nil, nil
	}
	low, high := slices.Clone(p), slices.Clone(p)
	for k, t := range tallies {
		if t.draws > 0 {
			low[k], high[k] = t.plausible()
		}
	}
	if low, err = c.adjust(low); err != nil {
		return nil, err
	}
	if high, err = c.adjust(high); err != nil {
		return nil, err
	}
	for k, t := range tallies {
		if t.draws > 0 && low[k] <= c.Level && c.Level < high[k] {
			doubtful = append(doubtful, k)
		}
	}
	return doubtful, nil
}

// joined lists the p-values of families that are corrected together. tallies is nil if none was sampled.
func joined(families []*family) (p []float64, tallies []tally) {
	if len(families) == 1 {
		return families[0].p, families[0].tallies
	}
	for _, f := range families {
		own := make([]tally, len(f.p))
		copy(own, f.tallies)
		p, tallies = append(p, f.p...), append(tallies, own...)
	}
	return p, tallies
}

// settleVerdicts shuffles the pairs whose verdict is in doubt again, and warns of those that stay so.
func (c Comparer) settleVerdicts(families []*family, mayShuffle bool) error {
	for round := 0; ; round++ {
		doubtful, err := c.inDoubt(joined(families))
		if err != nil || doubtful == nil {
			return err
		}
		byFamily := splitAmong(families, doubtful)
		shuffles, cost := c.nextRound(families, byFamily)
		isLast := !mayShuffle || round == furtherRounds || float64(shuffles)*cost > roundBudget
		for i, f := range families {
			switch pairs := byFamily[i]; {
			case pairs == nil:
			case isLast:
				f.warnOfDoubt(pairs)
			case c.Correction == Tukey:
				err = c.tukey(f, shuffles)
			default:
				f.mostShuffles = shuffles
				err = f.shufflePairs(pairs, shuffles, c.Seed)
			}
			if err != nil {
				return err
			}
		}
		if isLast {
			return nil
		}
	}
}

// splitAmong turns ascending places in the [joined] families into each family's own.
func splitAmong(families []*family, places []int) [][]int {
	own, start := make([][]int, len(families)), 0
	for i, f := range families {
		for ; len(places) > 0 && places[0] < start+len(f.p); places = places[1:] {
			own[i] = append(own[i], places[0]-start)
		}
		start += len(f.p)
	}
	return own
}

// nextRound gives the shuffles for each family's pairs in doubt, and the work of one shuffle of them all.
func (c Comparer) nextRound(families []*family, doubtful [][]int) (shuffles int, cost float64) {
	most := c.Shuffles
	for i, f := range families {
		for _, k := range doubtful[i] {
			most = max(most, f.tallies[k].draws)
		}
		if c.Correction == Tukey {
			cost += f.tukeyCost()
		} else if doubtful[i] != nil {
			cost += f.shuffleCost(doubtful[i])
		}
	}
	return tenTimes(most), cost
}

func (f *family) warnOfDoubt(doubtful []int) {
	pairs := make([]string, len(doubtful))
	for i, k := range doubtful {
		pairs[i] = f.pairName(k)
	}
	f.warn(fmt.Sprintf("%s: the verdict on %s is within sampling error, so another seed may change it; more Shuffles may settle it",
		f.measure.Name, names.List(pairs, 3)))
}
