package significance

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat/distuv"

	"evalnb/evallib/significance/internal/resample"
	"evalnb/internal/limit"
)

// A contingency is a table of counts, without its empty rows and columns.
type contingency struct {
	cells, expected []float64 // row by row
	rows, columns   []int     // the margins
	total           int
}

func newContingency(table [][]int) (*contingency, error) {
	if len(table) == 0 {
		return nil, errors.New("the table is empty")
	}
	c := &contingency{rows: make([]int, len(table)), columns: make([]int, len(table[0]))}
	for i, row := range table {
		if len(row) != len(c.columns) {
			return nil, fmt.Errorf("row %d of the table has %s, but row 1 has %d", i+1, counted(len(row), "count"), len(c.columns))
		}
		if err := checkCounts(row...); err != nil {
			return nil, err
		}
		for j, count := range row {
			c.rows[i], c.columns[j], c.total = c.rows[i]+count, c.columns[j]+count, c.total+count
		}
	}
	for i, row := range table {
		for j, count := range row {
			if expected := float64(c.rows[i]) * float64(c.columns[j]) / float64(c.total); expected > 0 {
				c.cells, c.expected = append(c.cells, float64(count)), append(c.expected, expected)
			}
		}
	}
	isEmpty := func(margin int) bool { return margin == 0 }
	if c.rows, c.columns = slices.DeleteFunc(c.rows, isEmpty), slices.DeleteFunc(c.columns, isEmpty); min(len(c.rows), len(c.columns)) < 2 {
		return nil, errors.New("the table needs counts in 2 rows and 2 columns or more")
	}
	return c, nil
}

func (c *contingency) describe() string {
	return fmt.Sprintf("%s in %d rows and %d columns", counted(c.total, "item"), len(c.rows), len(c.columns))
}

func (c *contingency) statistic(kind Statistic, cells []float64) float64 {
	sum, squared := 0.0, kind == chiSquared
	for i, expected := range c.expected {
		if d := cells[i] - expected; squared {
			sum += d * d / expected
		} else {
			sum += math.Abs(d)
		}
	}
	return sum
}

// ChiSquared is Pearson's test that the rows and columns of a table of counts are unrelated.
// Observed is Σ(O−E)²/E, with no continuity correction. It warns if an expected count is below 5;
// [Randomization.Contingency] has no such need.
func ChiSquared(table [][]int) (*Test, error) {
	c, err := newContingency(table)
	if err != nil {
		return nil, err
	}
	degrees := (len(c.rows) - 1) * (len(c.columns) - 1)
	t := Classical{Alternative: Greater}.newTest("chi-squared test", c.describe(), counted(degrees, "degree")+" of freedom")
	t.Statistic, t.Observed, t.Items = string(chiSquared), c.statistic(chiSquared, c.cells), c.total
	t.P = distuv.ChiSquared{K: float64(degrees)}.Survival(t.Observed)
	if least := slices.Min(c.expected); least < 5 {
		t.Warnings = []string{fmt.Sprintf("an expected count is only %.2g, so p is rough; use Randomization.Contingency", least)}
	}
	return t, nil
}

// Contingency is [Randomization.Independence] for two categorical variables, given as a table of
// counts. The statistic is that of [ChiSquared], or [AbsoluteDeviation]. Any departure from independence
// makes it larger, so only the upper tail counts.
//
//	significance.Randomization{}.Contingency([][]int{{30, 10}, {20, 25}})
func (r Randomization) Contingency(table [][]int) (*Test, error) {
	return r.settled(func(r Randomization) (*Test, error) { return r.contingency(table) })
}

func (r Randomization) contingency(table [][]int) (*Test, error) {
	most := limit.Limit{Variable: "EVALNB_MAX_SHUFFLED_ITEMS", Default: 10_000_000}
	shuffles, badSetting := r.check()
	c, err := newContingency(table)
	kind := cmp.Or(r.Statistic, chiSquared)
	switch err = cmp.Or(badSetting, err); {
	case err != nil:
		return nil, err
	case r.Custom != nil || r.Strata != nil || r.Alternative == Less:
		return nil, errors.New("a table of counts takes no Custom, Strata or Less; give each item's two values to Independence")
	case kind != chiSquared && kind != AbsoluteDeviation:
		return nil, kind.misfit("a table of counts", "AbsoluteDeviation")
	case !r.Exact && int64(c.total) > most.Value():
		return nil, fmt.Errorf("the table counts %s, more to shuffle than %v; use ChiSquared", counted(c.total, "item"), most)
	}
	r.Alternative = Greater
	t := r.newTest("randomization test of independence", c.describe(), shuffles)
	t.Statistic, t.Observed, t.Items = string(kind), c.statistic(kind, c.cells), c.total
	tolerance := roundoff * (float64(c.total) + t.Observed)
	if r.Exact {
		return c.enumerate(t, kind, t.tallies(tolerance, false))
	}
	test := permutation{Randomization: r, shuffles: shuffles, tolerance: tolerance}
	for cell, count := range c.cells {
		test.Labels = append(test.Labels, slices.Repeat([]int{cell % len(c.columns)}, int(count))...)
	}
	test.Arrangement.Strata = r.stratify(t, t.Items)
	test.newStatistic = func() func([]int) float64 {
		cells := make([]float64, len(c.cells))
		return func(labels []int) float64 {
			clear(cells)
			for row, count := range c.rows {
				for _, column := range labels[:count] {
					cells[row*len(c.columns)+column]++
				}
				labels = labels[count:]
			}
			return c.statistic(kind, cells)
		}
	}
	return test.run(t)
}

// enumerate visits every table with these margins, weighted by the share of arrangements that give it.
func (c *contingency) enumerate(t *Test, kind Statistic, tallies *resample.Tallies) (*Test, error) {
	if err := checkArrangements(resample.Log2Tables(c.rows, c.columns)); err != nil {
		return nil, err
	}
	value := make([]float64, 1)
	err := resample.EachTable(c.rows, c.columns, func(cells []float64, share float64) {
		value[0] = c.statistic(kind, cells)
		tallies.Add(0, value, nil, share)
	})
	if err != nil {
		return nil, err
	}
	t.count(tallies, false)
	t.Shuffles, t.Extreme = 0, 0 // shares were tallied, not counts
	return t, nil
}
