package significance

import (
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/mathext"

	"evalnb/evallib"
	"evalnb/evallib/internal/names"
	"evalnb/evallib/internal/numeric"
)

// McNemar tests two systems that get each item right (1) or wrong (0). Only the items on
// which they differ count, and Observed is the number that only a got right. P is
// exact binomial: 9 against 2 gives 0.065, and systems that never differ give 1.
func McNemar(a, b evallib.Scores) (*Test, error) { return Classical{}.McNemar(a, b) }

// McNemarCounts is [McNemar] from the numbers of items that only a, and only b, got right.
func McNemarCounts(onlyA, onlyB int) (*Test, error) { return Classical{}.McNemarCounts(onlyA, onlyB) }

// Fisher is Fisher's exact test of a table with the rows (a, b) and (c, d), such as the
// right and wrong answers of two systems on different items. Observed is a. Two-sided,
// P sums the tables with these margins that are no more likely than this one.
func Fisher(a, b, c, d int) (*Test, error) { return Classical{}.Fisher(a, b, c, d) }

// McNemar is the function [McNemar] with these settings.
func (c Classical) McNemar(a, b evallib.Scores) (result *Test, _ error) {
	defer func() { result.inherit(a, b) }()
	if err := refuseClusters("McNemar's test", usePaired, a, b); err != nil {
		return nil, err
	}
	v, err := pairVariables(a, b, c.CommonItems)
	if err != nil {
		return nil, err
	}
	for _, value := range slices.Concat(v.x, v.y) {
		if value != 0 && value != 1 {
			return nil, fmt.Errorf("scores for McNemar's test must be 1 (right) or 0 (wrong), but %s include %v; use Sign or Randomization", v.names, value)
		}
	}
	s := countSigns(v.x, v.y, nil)
	t, err := c.McNemarCounts(s.greater, s.less)
	if err != nil {
		return nil, err
	}
	t.Statistic = fmt.Sprintf("%s right for %s but not for %s", names.Plural(a.ItemName()), a.Name(), b.Name())
	t.Items, t.Warnings = len(v.x), v.warnings
	return t, nil
}

// McNemarCounts is the function [McNemarCounts] with these settings.
func (c Classical) McNemarCounts(onlyA, onlyB int) (*Test, error) {
	if err := checkCounts(onlyA, onlyB); err != nil {
		return nil, err
	}
	t, err := c.coinTest("McNemar's test", fmt.Sprintf("the items that only one system got right (%d and %d)", onlyA, onlyB), onlyA, onlyB)
	if err != nil {
		return nil, err
	}
	t.Statistic, t.Items = "items right only for a", onlyA+onlyB
	return t, nil
}

func checkCounts(counts ...int) error {
	for _, count := range counts {
		if count < 0 || int64(count) > 1e12 {
			return fmt.Errorf("a count must lie between 0 and 10^12, not %d", count)
		}
	}
	return nil
}

// coinTest asks whether heads and tails could come from a fair coin.
func (c Classical) coinTest(name, items string, heads, tails int) (*Test, error) {
	if err := c.check(); err != nil {
		return nil, err
	}
	if heads+tails == 0 {
		c.Approximation = 0
	}
	how, continuity := c.Approximation.describe()
	t := c.newTest(name, items, how)
	t.Observed, t.Exact = float64(heads), c.Approximation == 0
	atLeast := func(these, others int) float64 {
		if these == 0 {
			return 1
		}
		return mathext.RegIncBeta(float64(these), float64(others+1), 0.5)
	}
	if t.Exact {
		t.P = c.Alternative.p(atLeast(tails, heads), atLeast(heads, tails))
	} else {
		t.P = c.normalP(float64(heads-tails)/2, math.Sqrt(float64(heads+tails))/2, continuity)
	}
	return t, nil
}

// Fisher is the function [Fisher] with these settings. Greater looks for a large top left cell.
func (c Classical) Fisher(topLeft, topRight, bottomLeft, bottomRight int) (*Test, error) {
	if err := c.check(); err != nil {
		return nil, err
	}
	if err := checkCounts(topLeft, topRight, bottomLeft, bottomRight); err != nil {
		return nil, err
	}
	t := c.newTest("Fisher's exact test", fmt.Sprintf("the table (%d, %d), (%d, %d)", topLeft, topRight, bottomLeft, bottomRight), "margins fixed")
	t.Statistic, t.Observed, t.Items, t.Exact = "first cell", float64(topLeft), topLeft+topRight+bottomLeft+bottomRight, true
	less, greater, both := numeric.Fisher(topLeft, topRight, bottomLeft, bottomRight)
	if t.P = min(1, both); c.Alternative != TwoSided {
		t.P = c.Alternative.p(less, greater)
	}
	return t, nil
}
