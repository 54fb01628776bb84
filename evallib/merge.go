package evallib

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"

	"evalnb/evallib/internal/names"
	"evalnb/internal/version"
)

// Merge joins results on the same items: of other systems under the same measures, as when a new
// system comes in, or of the same systems under other measures, as when scores come from another tool.
//
// To set one system beside itself under other settings, [Results.Rename] it in one of them first.
// Settings or gold standards that differ get a warning.
func Merge(results ...*Results) (*Results, error) {
	if len(results) == 0 || slices.Contains(results, nil) {
		return nil, errors.New("there are no results to merge, or some are nil")
	}
	first := results[0]
	merged := &Results{version: version.Number, e: Evaluation{ItemName: first.e.ItemName, Items: first.e.Items}}
	m := &merger{Results: merged, prefixes: map[string]string{}}
	for i, r := range results {
		part, err := r.inOrderOf(first)
		if err == nil {
			err = cmp.Or(m.addMeasures(part, i), m.addSystems(part), m.addAttributes(part))
		}
		if err != nil {
			return nil, fmt.Errorf("the results in place %d can't be merged: %w", i+1, err)
		}
	}
	if err := m.checkComplete(); err != nil {
		return nil, err
	}
	merged.describeMerged(results)
	if err := merged.build(); err != nil {
		return nil, err
	}
	merged.findCaveats()
	return merged, nil
}

type merger struct {
	*Results
	// prefixes has, by measure, what sets its counts apart from other results' counts of the same names.
	prefixes map[string]string
	has      []map[string]bool // the measures that each system has so far
}

func (r *Results) inOrderOf(other *Results) (*Results, error) {
	if slices.Equal(r.e.Items, other.e.Items) {
		return r, nil
	}
	position := positions(r.e.Items)
	var rows []int
	var missing []string
	for _, id := range other.e.Items {
		if row, found := position[id]; found {
			rows = append(rows, row)
		} else {
			missing = append(missing, id)
		}
		delete(position, id)
	}
	if missing == nil && len(position) == 0 {
		part := r.reordered(rows)
		return part, part.build()
	}
	extra := slices.Sorted(maps.Keys(position))
	return nil, fmt.Errorf("they lack %s of the first (%s) and have %d more (%s); %s",
		names.Count(len(missing), other.e.ItemName), cmp.Or(names.List(missing, 3), "none"), len(extra), cmp.Or(names.List(extra, 3), "none"),
		cmp.Or(names.NearMissBetween("the first's", missing, "their", extra), "Subset can make their items the same"))
}

func (m *merger) addMeasures(part *Results, place int) error {
	taken := map[string]bool{}
	for _, measure := range m.e.Measures {
		for _, count := range measure.Pooling.counts {
			taken[count] = true
		}
	}
	for _, measure := range part.e.Measures {
		known := slices.Index(m.Measures(), measure.Name)
		if known < 0 && slices.ContainsFunc(measure.Pooling.counts, func(count string) bool { return taken[count] }) {
			m.prefixes[measure.Name] = strconv.Itoa(place+1) + ":"
		}
		if prefix := m.prefixes[measure.Name]; prefix != "" {
			measure.Pooling = measure.Pooling.renameCounts(func(count string) string { return prefix + count })
		}
		if known < 0 {
			m.e.Measures = append(m.e.Measures, measure)
		} else if err := m.e.Measures[known].checkSame(measure); err != nil {
			return err
		}
	}
	return nil
}

func (m Measure) checkSame(other Measure) error {
	p, q := m.Pooling, other.Pooling
	// A rule of one count needn't agree on its name. With more, the names say which label each is for.
	sameCounts := len(p.counts) == 1 || slices.Equal(p.counts, q.counts)
	switch {
	case m.LowerIsBetter != other.LowerIsBetter:
		return fmt.Errorf("lower is better for %s in only one of them", m.Name)
	case p.rule == nil && q.rule == nil, p.SameRule(q) && sameCounts:
		return nil
	}
	return fmt.Errorf("they pool %s as %v, and the earlier ones as %v; evaluate the systems together, or leave that measure out", m.Name, q, p)
}

func (m *merger) addSystems(part *Results) error {
	for from, system := range part.e.Systems {
		to := slices.Index(m.Systems(), system.Name)
		if to < 0 {
			to = m.addSystem(system, part.kept[from])
		} else if err := m.addToSystem(to, part, from); err != nil {
			return err
		}
		for _, scores := range part.scores[from] {
			if err := m.addScores(to, scores); err != nil {
				return err
			}
		}
	}
	m.countedTogether = m.countedTogether || part.countedTogether
	return nil
}

func (m *merger) addSystem(system SystemCounts, k kept) int {
	system.Counts, system.Values = maps.Clone(system.Counts), map[string]float64{}
	k.position, k.itemValues = len(m.kept), map[string][]float64{}
	m.e.Systems, m.kept, m.has = append(m.e.Systems, system), append(m.kept, k), append(m.has, map[string]bool{})
	return k.position
}

// addToSystem joins two results of one system. The first that can explain it does.
func (m *merger) addToSystem(to int, part *Results, from int) error {
	system, k, more := &m.e.Systems[to], &m.kept[to], part.kept[from]
	skipped := make([]bool, len(m.e.Items))
	copy(skipped, system.Skipped)
	if !slices.Equal(skipped, part.scores[from][0].Skipped()) {
		return fmt.Errorf("%s skipped other %s in them; Subset can keep those that it scored in both", system.Name, names.Plural(m.e.ItemName))
	}
	system.Ranking = cmp.Or(system.Ranking, part.e.Systems[from].Ranking)
	if k.Explain == nil && k.wholeBreakdown == nil {
		k.detail, k.items, k.wholeBreakdown = more.detail, more.items, more.wholeBreakdown
	}
	k.Narrow = nil // it would count the measures of only one of them
	return nil
}

func (m *merger) addScores(to int, scores Scores) error {
	system, name := &m.e.Systems[to], scores.measure.Name
	if m.has[to][name] {
		return fmt.Errorf("the earlier ones have %s too; give one a new name with Rename(%q, …), or leave it out with Select", scores.Name(), system.Name)
	}
	m.has[to][name] = true
	measure := m.e.Measures[slices.Index(m.Measures(), name)]
	for c, count := range measure.Pooling.counts {
		if other, exists := system.Counts[count]; exists && m.isPooled(to, count, name) && !slices.EqualFunc(other, scores.columns[c], sameNumber) {
			return fmt.Errorf("they differ from the earlier ones in the count %q of %s", count, system.Name)
		}
		system.Counts[count] = scores.columns[c]
	}
	if !measure.Pooling.CanPool() {
		m.kept[to].itemValues[name] = scores.values
		if scores.values == nil {
			delete(m.kept[to].itemValues, name)
		}
		system.Values[name] = scores.value
	}
	return nil
}

// isPooled reports whether another measure of the system already reads the count.
func (m *merger) isPooled(system int, count, except string) bool {
	return slices.ContainsFunc(m.e.Measures, func(other Measure) bool {
		return other.Name != except && m.has[system][other.Name] && slices.Contains(other.Pooling.counts, count)
	})
}

func sameNumber(a, b float64) bool { return a == b || math.IsNaN(a) && math.IsNaN(b) }

func (m *merger) addAttributes(part *Results) error {
	for _, a := range part.attributes {
		i := slices.Index(m.Attributes(), a.Name)
		switch {
		case i < 0:
			m.attributes = append(m.attributes, a)
		case a.isSaved && !m.attributes[i].isSaved:
			m.attributes[i] = a
		case a.isSaved && !slices.Equal(m.valuesOf(a), m.valuesOf(m.attributes[i])):
			return fmt.Errorf("their attribute %s differs from the earlier ones'; annotate after merging", a.Name)
		}
	}
	if m.clusteredBy != "" && part.clusteredBy != "" && m.clusteredBy != part.clusteredBy {
		return fmt.Errorf("they are clustered by %s, and the earlier ones by %s", part.clusteredBy, m.clusteredBy)
	}
	m.clusteredBy = cmp.Or(m.clusteredBy, part.clusteredBy)
	return nil
}

func (m *merger) checkComplete() error {
	for s, system := range m.e.Systems {
		for _, measure := range m.e.Measures {
			if !m.has[s][measure.Name] {
				return fmt.Errorf("the results can't be merged: none has %s for %s; they need the same measures, or the same systems under the same names",
					measure.Name, system.Name)
			}
		}
	}
	return nil
}
