package meta

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"evalnb/evallib"
	"evalnb/evallib/internal/names"
	"evalnb/evallib/internal/task"
	"evalnb/evallib/significance"
)

// A CorrelationMatrix says how alike each two measures rank the systems.
type CorrelationMatrix struct {
	Method   string
	Warnings []string

	res      *evallib.Results
	measures []string
	taus     [][]float64
}

// Correlations gives Kendall's τ-b between the rankings of the systems under each two measures, or those named.
// +1 means that they agree on what is better, even if for one of them that is the lower value.
//
//	meta.Correlations(res).Tau("map", "P_10")
func Correlations(res *evallib.Results, measures ...string) (*CorrelationMatrix, error) {
	chosen, err := chooseMeasures(res, measures)
	if err != nil {
		return nil, err
	}
	if len(chosen) < 2 {
		return nil, errors.New("correlations need 2 measures or more; " +
			"ask Evaluate for several, or join results with evallib.Merge")
	}
	c := &CorrelationMatrix{res: res, measures: chosen, taus: make([][]float64, len(chosen))}
	c.Method = "Kendall's τ-b over " + names.Count(len(res.Systems()), "system")
	var lowerIsBetter []string
	rankings := make([]evallib.Scores, len(chosen))
	for m, measure := range chosen {
		rankings[m], c.taus[m] = res.BySystem(measure), make([]float64, len(chosen))
		if rankings[m].Measure().LowerIsBetter {
			lowerIsBetter = append(lowerIsBetter, measure)
		}
	}
	if lowerIsBetter != nil {
		c.Method += "; lower is better for " + names.List(lowerIsBetter, 10) +
			", and +1 means that two measures agree on what is better"
	}
	err = task.Serial("Correlating measures", len(chosen), func(a int) error {
		for b := range a + 1 {
			tau, err := kendall(rankings[a], rankings[b])
			if err != nil {
				return err
			}
			c.taus[a][b], c.taus[b][a] = tau, tau
		}
		c.Warnings = append(c.Warnings, doubtsOfRanking(rankings[a], c.taus[a][a])...)
		return nil
	})
	if err != nil {
		return nil, err
	}
	c.Warnings = withNew(c.Warnings, warningsOf(res, chosen...)...)
	return c, nil
}

// kendall is τ-b over the systems that have both values, and NaN if those are too few.
func kendall(x, y evallib.Scores) (float64, error) {
	defined, others := 0, y.Values()
	for system, value := range x.Values() {
		if !math.IsNaN(value) && !math.IsNaN(others[system]) {
			defined++
		}
	}
	if defined < 2 {
		return math.NaN(), nil
	}
	test, err := significance.Kendall(x, y)
	if err != nil {
		return math.NaN(), err
	}
	return test.Observed, nil
}

func doubtsOfRanking(ranking evallib.Scores, tauWithItself float64) []string {
	switch {
	case math.IsNaN(tauWithItself):
		return []string{ranking.Name() + " ranks no system above another, so its τ-b is undefined"}
	case slices.ContainsFunc(ranking.Values(), math.IsNaN):
		return []string{fmt.Sprintf("the systems for which %s is undefined are left out of its τ-b", ranking.Name())}
	}
	return nil
}

// Measures names the measures, in the order of the table.
func (c *CorrelationMatrix) Measures() []string { return slices.Clone(c.measures) }

// Tau is Kendall's τ-b between the rankings under two measures.
func (c *CorrelationMatrix) Tau(a, b string) float64 {
	index := func(name string) int { return names.Index("measure", measureOf(c.res, name).Name, c.measures) }
	return c.taus[index(a)][index(b)]
}

// Table has a row and a column for each measure.
func (c *CorrelationMatrix) Table() *evallib.Table {
	t := evallib.NewTable("How alike the measures rank the systems", append([]string{"measure"}, c.measures...)...)
	for m, measure := range c.measures {
		row := []any{measure}
		for _, tau := range c.taus[m] {
			row = append(row, tau)
		}
		t.Add(row...)
	}
	return finish(t, c.res, c.Method, c.Warnings)
}

// String gives the table as text.
func (c *CorrelationMatrix) String() string { return c.Table().String() }

// MIMEBundle shows the table.
func (c *CorrelationMatrix) MIMEBundle() (map[string][]byte, error) { return c.Table().MIMEBundle() }
