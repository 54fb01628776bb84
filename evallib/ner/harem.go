package ner

import (
	"maps"
	"slices"
	"sort"
	"strings"
)

// options holds the number of labels to choose from: categories under "", the types of a category
// under its name, and subtypes under "category/type".
type options map[string]int

func (c class) parent(level int) string { return strings.Join(c[:level], "/") }

func optionsIn(spans []span, given map[string]int) options {
	counted, seen := options{}, map[class]bool{}
	var classes []class
	for _, label := range labelsOf(spans) {
		classes = append(classes, span{label: label}.allClasses()...)
	}
	for i := range spans {
		classes = append(classes, spans[i].classes...)
	}
	for _, c := range classes {
		var upTo class
		for level := 0; level < len(c) && c[level] != ""; level++ {
			if upTo[level] = c[level]; !seen[upTo] {
				seen[upTo] = true
				counted[c.parent(level)]++
			}
		}
	}
	maps.Copy(counted, given)
	return counted
}

// classification is HAREM's value of a system's labels for an entity: 1 for finding it, plus
// weight × (1 − 1/options) for each right label, less weight/options for each wrong one.
// A type counts only under a right category, and a subtype under a right type.
func (o options) classification(gold, system span) float64 {
	weights := [...]float64{1, 0.5, 0.25}
	value := 1.0
	right, given := gold.allClasses(), system.allClasses()
	for i, c := range given {
		for level := 0; level < len(c) && c[level] != ""; level++ {
			agrees := func(other class) bool { return slices.Equal(other[:level+1], c[:level+1]) }
			if slices.ContainsFunc(given[:i], agrees) {
				if slices.ContainsFunc(right, agrees) {
					continue
				}
				break
			}
			chance := 1 / float64(max(o[c.parent(level)], 1))
			if !slices.ContainsFunc(right, agrees) {
				value -= weights[level] * chance
				break
			}
			value += weights[level] * (1 - chance)
		}
	}
	return max(value, 0)
}

// worth is what spans earn against themselves.
func (o options) worth(spans []span) (total float64) {
	for _, s := range spans {
		total += o.classification(s, s)
	}
	return total
}

// credit gives HAREM's identification and classification credit. An equal extent earns 1; among
// the other spans, each overlap earns half of the shared tokens over the tokens in either.
func (o options) credit(m *matching) (identified, classified float64) {
	const partial = 0.5
	var gold, system []span
	for g, s := range m.gold {
		if same, _ := m.agreement(g); same {
			identified++
			classified += o.classification(s, m.system[m.ofGold[g]])
		} else {
			gold = append(gold, s)
		}
	}
	for i, s := range m.system {
		if g := m.ofSystem[i]; g == unpaired || compareExtents(&m.gold[g], &s) != 0 {
			system = append(system, s)
		}
	}
	// Only nested entities can reach the cap of one half on a span's partial credit.
	earned := make([]float64, len(gold))
	inGold := sweep{spans: gold}
	for _, s := range system {
		own := 0.0
		for _, g := range inGold.overlapping(s.extent) {
			shared := gold[g].shared(s.extent)
			either := gold[g].end - gold[g].start + s.end - s.start - shared
			share := min(partial*float64(shared)/float64(either), partial-own, partial-earned[g])
			own, earned[g] = own+share, earned[g]+share
			identified += share
			classified += share * o.classification(gold[g], s)
		}
	}
	return identified, classified
}

// resolve gives the gold's spans as they stand for one system: of each choice the reading
// with the best classification F, and of each vague entity the category that the system gave.
func (o options) resolve(gold *corpus, system []span, scored func([]span) []span) []span {
	spans := gold.spans
	if len(gold.choices) > 0 {
		spans = o.chooseReadings(gold, system, scored)
	}
	if spans = scored(spans); !slices.ContainsFunc(spans, func(s span) bool { return len(s.classes) > 1 }) {
		return spans
	}
	spans = slices.Clone(spans)
	var m matching
	m.match(spans, system)
	for g, s := range m.ofGold {
		if s != unpaired && spans[g].allows(system[s].label) {
			spans[g].label = system[s].label
		}
	}
	sortSpans(spans)
	return spans
}

func (o options) chooseReadings(gold *corpus, system []span, scored func([]span) []span) []span {
	spans := slices.DeleteFunc(slices.Clone(gold.spans), func(s span) bool {
		i := sort.Search(len(gold.choices), func(i int) bool { return gold.choices[i].end > s.start })
		if i == len(gold.choices) {
			return false
		}
		_, listed := slices.BinarySearchFunc(gold.choices[i].readings[0], s, func(a, b span) int { return compareSpans(&a, &b) })
		return listed
	})
	var m matching
	inSystem := sweep{spans: system}
	var offered []span
	for _, c := range gold.choices {
		offered = offered[:0]
		for _, i := range inSystem.overlapping(c.extent) {
			offered = append(offered, system[i])
		}
		best, bestF := 0, -1.0
		for i, reading := range c.readings {
			m.match(scored(reading), offered)
			_, classified := o.credit(&m)
			f := 1.0
			if total := o.worth(m.gold) + o.worth(offered); total > 0 {
				f = 2 * classified / total
			}
			if f > bestF || f == bestF && len(reading) < len(c.readings[best]) {
				best, bestF = i, f
			}
		}
		spans = append(spans, c.readings[best]...)
	}
	sortSpans(spans)
	return spans
}
