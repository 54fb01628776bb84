package significance

// A difference between two systems rests on the items on which they differ, however many others tie.
// With few of those, t and the bootstrap give intervals that are too narrow.

import (
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat/distuv"

	"evalnb/evallib/internal/names"
)

// fewDiscordant is the number of items, right for only one of two systems, from which t keeps its level.
const fewDiscordant = 20

func isBinary(values []float64) bool {
	return !slices.ContainsFunc(values, func(v float64) bool { return v != 0 && v != 1 })
}

// fewDiscordantInterval is Bonett and Price's interval for the difference of two proportions of the same
// items: Wald's, after adding an item that only x got right and one that only y did.
// It reports false unless all scores are 0 or 1 and few differ.
func fewDiscordantInterval(x, y []float64, confidence float64) (low, high float64, ok bool) {
	if !isBinary(x) || !isBinary(y) {
		return 0, 0, false
	}
	s := countSigns(x, y, nil)
	items := float64(len(x) + 2)
	onlyX, onlyY := float64(s.greater+1)/items, float64(s.less+1)/items
	centre := onlyX - onlyY
	margin := distuv.UnitNormal.Quantile((1+confidence)/2) * math.Sqrt((onlyX+onlyY-centre*centre)/items)
	return max(-1, centre-margin), min(1, centre+margin), s.greater+s.less < fewDiscordant
}

// mayBeProportion reports whether the value is a share of independent items, if their scores are 0 or 1.
func (s *sample) mayBeProportion() bool { return s.pooling.IsMean() && s.clusters == nil }

// fewDiffer warns where most items tie and the rest are too few for t or the bootstrap.
func (p pairing) fewDiffer() []string {
	const few = 10
	differing := len(differingItems(p.gains()))
	if p.a.isOnRows() || differing == 0 || differing >= few || 2*differing > p.a.unitCount() {
		return nil
	}
	return []string{fmt.Sprintf("the systems differ on only %d of the %s, so this method overstates the evidence; "+
		"Randomization{Exact: true}.Paired doesn't", differing, names.Plural(p.a.unitName()))}
}

// againstMcNemar warns where an interval of two proportions' difference excludes 0 and the exact test doesn't.
func (p pairing) againstMcNemar(i *Interval) []string {
	x, y := p.a.columns[0], p.b.columns[0]
	if (i.Low <= 0 && i.High >= 0) || p.a.clusters != nil || !isBinary(x) || !isBinary(y) {
		return nil
	}
	s := countSigns(x, y, nil)
	exact, err := McNemarCounts(s.greater, s.less)
	if err != nil || exact.P <= 1-i.Confidence {
		return nil
	}
	return []string{fmt.Sprintf("this approximate interval excludes 0, but McNemar's exact test gives p = %.4f", exact.P)}
}
