package report

import (
	"cmp"
	"math"
	"slices"

	"evalnb/evallib"
	"evalnb/evallib/significance"
)

// A standing is how the systems rank under one measure, and which of them differ.
//
// There are two families of tests. The best system is picked by the data, so a claim about it must be
// corrected over all pairs. A baseline is named beforehand, so its pairs are a family of their own.
// A pair with the baseline takes its verdict from that family alone, and no pair has two verdicts.
type standing struct {
	measure  evallib.Measure
	baseline string

	ranked   []evallib.Scores // best first; on the items that all of them scored, as in the tests
	unranked []string         // their value is undefined or infinite
	leaders  []string         // the best system, and any with the same value
	common   int              // the number of items that all scored, if some scored more

	allPairs, withBaseline *family // nil where nothing was tested
	untested               error   // why allPairs is nil
	baselineUntested       error
}

func (r *Report) newStanding(measure evallib.Measure, comparer significance.Comparer) *standing {
	results := r.Results
	s := &standing{measure: measure, baseline: comparer.Baseline}
	if measure.Descriptive {
		return s
	}
	for _, system := range results.Systems() {
		if scores := results.Scores(system, measure.Name); isFinite(scores.Value()) {
			s.ranked = append(s.ranked, scores)
		} else {
			s.unranked = append(s.unranked, system)
		}
	}
	if len(s.ranked) > 1 {
		s.test(results, r.about.Task, comparer)
	}
	s.rank()
	return s
}

func isFinite(v float64) bool { return !math.IsNaN(v) && !math.IsInf(v, 0) }

func (s *standing) test(results *evallib.Results, task string, comparer significance.Comparer) {
	if s.baseline != "" {
		s.withBaseline, s.baselineUntested = newFamily(results, task, s.ranked, comparer)
	}
	comparer.Baseline = ""
	s.allPairs, s.untested = newFamily(results, task, s.ranked, comparer)
	if s.shown() == nil {
		return
	}
	// A system that skipped the hard items must not lead for that.
	if aligned, loss, err := evallib.AlignCommon(s.ranked...); err == nil && loss != "" {
		s.ranked, s.common = aligned, scoredItems(aligned[0])
	}
}

func scoredItems(s evallib.Scores) (n int) {
	for _, isSkipped := range s.Skipped() {
		if !isSkipped {
			n++
		}
	}
	return n
}

func (s *standing) rank() {
	s.ranked = bestFirst(s.ranked)
	for _, scores := range s.ranked {
		if isTie(scores.Value(), s.ranked[0].Value()) {
			s.leaders = append(s.leaders, scores.System())
		}
	}
}

// isTie allows for the order in which a sum was taken.
func isTie(a, b float64) bool { return math.Abs(a-b) <= 1e-12*math.Abs(b) }

// bestFirst puts the undefined last.
func bestFirst(scores []evallib.Scores) []evallib.Scores {
	merit := map[string]float64{}
	for _, s := range scores {
		merit[s.System()] = s.Value()
		if s.Measure().LowerIsBetter {
			merit[s.System()] *= -1
		}
	}
	return slices.SortedStableFunc(slices.Values(scores), func(a, b evallib.Scores) int {
		return cmp.Compare(merit[b.System()], merit[a.System()])
	})
}

// shown is the family that the table of differences shows, or nil.
func (s *standing) shown() *family { return cmp.Or(s.withBaseline, s.allPairs) }

// pairsWith tests each other ranked system against one, best first.
func (s *standing) pairsWith(f *family, reference string) (pairs []significance.Pair) {
	for _, scores := range s.ranked {
		if scores.System() != reference {
			pairs = append(pairs, f.pair(scores.System(), reference))
		}
	}
	return pairs
}

func (s *standing) isBetter(p significance.Pair) bool {
	return (p.Difference < 0) == s.measure.LowerIsBetter
}

// pair tests two ranked systems. It needs allPairs.
func (s *standing) pair(a, b string) significance.Pair {
	if s.withBaseline != nil && (a == s.baseline || b == s.baseline) {
		return s.withBaseline.pair(a, b)
	}
	return s.allPairs.pair(a, b)
}

// followers parts the systems behind the leaders: a beaten one is significantly worse than every leader.
func (s *standing) followers() (rivals, beaten []string) {
	if s.allPairs == nil {
		return nil, nil
	}
	for _, scores := range s.ranked[len(s.leaders):] {
		system := scores.System()
		if slices.ContainsFunc(s.leaders, func(leader string) bool { return !s.pair(leader, system).Significant }) {
			rivals = append(rivals, system)
		} else {
			beaten = append(beaten, system)
		}
	}
	return rivals, beaten
}

// againstBaseline parts the other systems by their verdict.
func (s *standing) againstBaseline() (better, alike, worse []string) {
	if s.withBaseline == nil {
		return nil, nil, nil
	}
	for _, p := range s.pairsWith(s.withBaseline, s.baseline) {
		switch {
		case !p.Significant:
			alike = append(alike, p.A)
		case s.isBetter(p):
			better = append(better, p.A)
		default:
			worse = append(worse, p.A)
		}
	}
	return better, alike, worse
}
