package task

import (
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	"evalnb/evallib"
	"evalnb/evallib/internal/names"
)

// Custom holds a user's measures: a Scorer's Custom and CustomMeasures.
//
// Each function is a measure, the mean of its items' scores. An evallib.Measure with a function's name
// and no Pooling describes that mean, as lower-is-better for one. An evallib.Measure with a Pooling takes
// functions for counts, as in Ratio("errors", "words"), and those are then not among the usual measures.
type Custom[Trial any] struct {
	functions map[string]func(t Trial, item int) float64 // a nil one stands for the user's nil
	measures  []evallib.Measure
	isWhole   bool
}

// PerItem wraps functions that score one item each; call passes an item to one.
func PerItem[Func, Trial any](functions map[string]Func, measures []evallib.Measure, call func(f Func, t Trial, item int) float64) Custom[Trial] {
	c := Custom[Trial]{functions: map[string]func(Trial, int) float64{}, measures: slices.Clone(measures)}
	for name, f := range functions {
		c.functions[name] = nil
		if !isNil(f) {
			c.functions[name] = func(t Trial, item int) float64 { return call(f, t, item) }
		}
	}
	return c
}

// PerSystem wraps functions that score a system as a whole. Their measures have no rule.
func PerSystem[Func, Trial any](functions map[string]Func, measures []evallib.Measure, call func(f Func, t Trial) float64) Custom[Trial] {
	c := PerItem(functions, measures, func(f Func, t Trial, _ int) float64 { return call(f, t) })
	c.isWhole = true
	return c
}

// catalog checks the user's measures against the task's, and gives their rules over the counts that [Custom.count] fills.
func (c Custom[Trial]) catalog(menu Menu) (Catalog, error) {
	functions := slices.Sorted(maps.Keys(c.functions))
	var pooled Catalog
	described, isCount := map[string]evallib.Measure{}, map[string]bool{}
	for _, m := range c.measures {
		if len(m.Pooling.Counts()) == 0 {
			if c.functions[m.Name] == nil {
				return nil, fmt.Errorf("the custom measure %q needs a Pooling, or a function of that name in Custom", m.Name)
			}
			described[m.Name] = m
			continue
		}
		for _, count := range m.Pooling.Counts() {
			if _, ok := c.functions[count]; !ok {
				return nil, fmt.Errorf("the custom measure %q pools what Custom lacks: %w", m.Name, names.Unknown("function", count, functions))
			}
			isCount[count] = true
		}
		m.Aliases, m.Pooling = slices.Clone(m.Aliases), core.RenameCounts(m.Pooling, CustomCount)
		pooled = append(pooled, Definition{Measure: m, Usual: true})
	}
	var all Catalog
	for _, name := range functions {
		if c.functions[name] == nil {
			return nil, fmt.Errorf("the custom measure %q needs a name and a function", name)
		}
		m, isDescribed := described[name]
		if isCount[name] && !isDescribed {
			continue
		}
		m.Name, m.Aliases, m.Pooling = name, slices.Clone(m.Aliases), evallib.Mean(CustomCount(name))
		all = append(all, Definition{Measure: m, Usual: true})
	}
	all = append(all, pooled...)
	for i, d := range all {
		if strings.TrimSpace(d.Name) == "" {
			return nil, fmt.Errorf("the custom measure %q needs a name and a function", d.Name)
		}
		if menu.Reserves(d.Name) || all[:i].Reserves(d.Name) {
			return nil, fmt.Errorf("the custom measure %q has the name of another measure; choose a different one", d.Name)
		}
	}
	return all, nil
}

// count calls the functions that the measures need, on the caller's goroutine, where a user's function may panic.
func (c Custom[Trial]) count(system *evallib.SystemCounts, t Trial, measures []evallib.Measure, items int) error {
	if c.isWhole {
		c.countWhole(system, t, measures)
		return nil
	}
	for _, m := range measures {
		for _, count := range m.Pooling.Counts() {
			if system.Counts[count] != nil {
				continue
			}
			score, values := c.functions[strings.TrimPrefix(count, customCount)], make([]float64, items)
			err := Serial("computing "+m.Name, items, func(item int) error {
				if system.Skipped == nil || !system.Skipped[item] {
					values[item] = score(t, item)
				}
				return nil
			})
			if err != nil {
				return err
			}
			system.Counts[count] = values
		}
	}
	return nil
}

func (c Custom[Trial]) countWhole(system *evallib.SystemCounts, t Trial, measures []evallib.Measure) {
	if system.Values == nil {
		system.Values = map[string]float64{}
	}
	for _, m := range measures {
		var totals []float64
		for _, count := range m.Pooling.Counts() {
			totals = append(totals, c.functions[strings.TrimPrefix(count, customCount)](t, 0))
		}
		system.Values[m.Name] = m.Pooling.Pool(totals, 1)
	}
}

const customCount = "custom:"

// CustomCount names the count that holds what a user's function gave.
func CustomCount(function string) string { return customCount + function }

func isNil[Func any](f Func) bool { return reflect.ValueOf(&f).Elem().IsZero() }
