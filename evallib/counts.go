package evallib

import (
	"fmt"
	"maps"
	"slices"

	"evalnb/evallib/internal/names"
)

// Counts holds named columns of numbers with one row per item:
//
//	evallib.Counts{"matched": {3, 1}, "gold": {4, 2}, "system": {3, 3}}
type Counts map[string][]float64

func (c Counts) names() []string { return slices.Sorted(maps.Keys(c)) }

func (c Counts) clone() Counts {
	copied := make(Counts, len(c))
	for name, column := range c {
		copied[name] = slices.Clone(column)
	}
	return copied
}

func (c Counts) checkLength(items int) error {
	for _, name := range c.names() {
		if len(c[name]) != items {
			return fmt.Errorf("the count %q has %s for %s", name, names.Count(len(c[name]), "value"), names.Count(items, "item"))
		}
	}
	return nil
}

// columns returns the counts that p reads, in its order.
func (c Counts) columns(p Pooling) ([][]float64, error) {
	columns := make([][]float64, len(p.counts))
	for i, name := range p.counts {
		column, ok := c[name]
		if !ok {
			return nil, names.Unknown("count", name, c.names())
		}
		columns[i] = column
	}
	return columns, nil
}

func (c Counts) take(rows []int) Counts {
	taken := make(Counts, len(c))
	for name, column := range c {
		taken[name] = pick(column, rows)
	}
	return taken
}
