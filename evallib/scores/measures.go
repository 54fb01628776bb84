package scores

// This file finds the measures in the files' rows, and keeps those that the Loader names.

import (
	"fmt"
	"slices"
	"strings"

	"evalnb/evallib"
	"evalnb/evallib/internal/names"
	"evalnb/evallib/internal/task"
	"evalnb/evallib/internal/textfile"
	"evalnb/internal/wording"
)

// A measure has the trials of every system on every item.
type measure struct {
	evallib.Measure
	base string // its name in the files, without a filter
	rule rule

	sums, trials [][]float64 // by system and item
	isGraded     bool        // some score is neither 0 nor 1
}

func (m *measure) add(system, item int, value float64) {
	m.sums[system][item] += value
	m.trials[system][item]++
	m.isGraded = m.isGraded || value != 0 && value != 1
}

func (m *measure) allocate(systems, items int) {
	for range systems {
		m.sums, m.trials = append(m.sums, make([]float64, items)), append(m.trials, make([]float64, items))
	}
}

// answersTo takes a measure's name with or without its filter.
func (m *measure) answersTo(name string) bool {
	return slices.ContainsFunc(append([]string{m.Name, m.base}, m.Aliases...), func(own string) bool {
		return names.MeasureKey(own) == names.MeasureKey(name)
	})
}

func (m *measure) isEmpty() bool {
	return !slices.ContainsFunc(m.trials, func(trials []float64) bool { return slices.Max(trials) > 0 })
}

func (j *join) measureFor(s score, r *row) *measure {
	return j.measureOf[series{measure: s.measure, filter: r.filter}]
}

// findMeasures keeps filters apart where one item has several: "exact_match,strict" and "exact_match,flexible".
func (j *join) findMeasures() error {
	var found index[series]
	var sheetOf []*sheet
	scores := 0
	j.eachRow(func(s *sheet, r *row) {
		for _, score := range r.scores {
			if scores++; found.add(series{measure: score.measure, filter: r.filter}) == len(sheetOf) {
				sheetOf = append(sheetOf, s)
			}
		}
	})
	hasFilters := j.measuresWithFilters(found.keys)
	byName := map[string]*measure{}
	j.measureOf = map[series]*measure{}
	for i, of := range found.keys {
		name := of.measure
		if hasFilters[name] {
			name = withFilter(name, of.filter)
		}
		m := byName[name]
		if m == nil {
			m = j.newMeasure(name, of.measure, sheetOf[i])
			byName[name], j.measures = m, append(j.measures, m)
			if full := withFilter(of.measure, of.filter); full != name {
				m.Aliases = []string{full}
			}
		} else {
			m.Aliases = nil // it joins the filters of several tasks, and is none of them
		}
		j.measureOf[of] = m
	}
	if err := j.keepWanted(); err != nil {
		return err
	}
	systems, items := len(j.systems.keys), len(j.items.keys)
	if cells := float64(systems) * float64(items) * float64(len(j.measures)); cells > 1e7+200*float64(scores) {
		return fmt.Errorf("%s: %s, %s and %s have only %s among them; state the right columns in %s",
			j.sheets[0].source.Path, names.Count(systems, "system"), names.Count(items, j.itemName),
			names.Count(len(j.measures), "measure"), names.Count(scores, "score"), wording.Cure("a Loader", "--read"))
	}
	for _, m := range j.measures {
		m.allocate(systems, items)
	}
	return nil
}

// measuresWithFilters finds the measures under which some item has several filters.
func (j *join) measuresWithFilters(all []series) map[string]bool {
	filters, has := map[string]int{}, map[string]bool{}
	for _, of := range all {
		filters[of.measure]++
	}
	filterOf := map[[2]string]string{}
	j.eachRow(func(_ *sheet, r *row) {
		for _, s := range r.scores {
			if key := [2]string{s.measure, r.item}; filters[s.measure] > 1 && !has[s.measure] {
				other, ok := filterOf[key]
				filterOf[key], has[s.measure] = r.filter, ok && other != r.filter
			}
		}
	})
	return has
}

func (j *join) newMeasure(name, base string, s *sheet) *measure {
	m := &measure{Measure: evallib.Measure{Name: name}, base: base, rule: s.rules[base]}
	if !slices.Contains(j.LowerIsBetter, textfile.None) {
		isLower, isSaid := s.lowerIsBetter[base]
		m.LowerIsBetter = isLower || !isSaid && task.IsLowerBetter(base)
	}
	m.Descriptive = m.rule == total && !strings.HasPrefix(textfile.FoldHeading(base), "numrelret")
	return m
}

// keepWanted keeps the Loader's Measures, in its order.
func (j *join) keepWanted() error {
	if j.wanted == nil {
		return nil
	}
	var kept index[*measure]
	for _, name := range j.wanted {
		matches := slices.DeleteFunc(slices.Clone(j.measures), func(m *measure) bool { return !m.answersTo(name) })
		if len(matches) == 0 { // a column's number, or a pattern
			matches = slices.DeleteFunc(slices.Clone(j.measures), func(m *measure) bool {
				return !slices.ContainsFunc(j.sheets, func(s *sheet) bool {
					return slices.Contains(s.chosen, [2]string{name, m.base}) && !strings.Contains(name, ",")
				})
			})
		}
		if len(matches) == 0 {
			return fmt.Errorf("%s: %w", j.sheets[0].source.Path, names.Unknown("measure", name, j.measureNames()))
		}
		for _, m := range matches {
			kept.add(m)
		}
	}
	j.measures = kept.keys
	for of, m := range j.measureOf {
		if _, isKept := kept.positions[m]; !isKept {
			delete(j.measureOf, of)
		}
	}
	return nil
}

func (j *join) measureNames() (all []string) {
	for _, m := range j.measures {
		all = append(all, m.Name)
	}
	return all
}
