package temporal

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"evalnb/evallib"
	"evalnb/evallib/internal/names"
	"evalnb/evallib/internal/task"
)

// A Scorer holds the settings of an evaluation. The zero Scorer is the default.
type Scorer struct {
	// Custom adds measures by name. Each scores one document as it was annotated, and the scores are averaged.
	Custom map[string]func(gold, system *Annotation) float64
}

func catalog() task.Catalog {
	share := func(name, meaning string) task.Definition {
		return task.Proportion(name, "the share of documents where "+meaning, evallib.Mean(name))
	}
	return slices.Concat(task.Catalog{
		{Measure: evallib.Measure{Name: "distance", Pooling: evallib.Ratio("unshared", "shared"), LowerIsBetter: true},
			Meaning: "relations that only one of the two closures has / relations that both have"},
		share("equivalent", "the system and the gold have the same models"),
		share("consistent", "some model satisfies both"),
		share("subsumes", "all that the system says follows from the gold"),
		share("subsumed", "all that the gold says follows from the system"),
	}, task.PRF("", "relations after closure", evallib.Ratio("shared", "system"), evallib.Ratio("shared", "gold")),
	).Usually("distance", "equivalent", "consistent", "f1")
}

// Measures lists the measures that [Evaluate] knows.
func Measures() *evallib.Table { return catalog().Table("temporal") }

// Evaluate compares each system with the gold as [Compare] does, and pools the counts of all documents.
// A document that a system lacks, or annotates inconsistently, earns nothing. An inconsistent gold is an error.
func Evaluate(gold *Gold, systems []*System, measures ...string) (*evallib.Results, error) {
	return Scorer{}.Evaluate(gold, systems, measures...)
}

// Evaluate is the package's [Evaluate] with these settings.
func (s Scorer) Evaluate(gold *Gold, systems []*System, measures ...string) (*evallib.Results, error) {
	known, err := task.WithCustom(catalog(), s.Custom)
	if err = cmp.Or(task.CheckArguments(gold, systems), err); err != nil {
		return nil, err
	}
	e := evallib.Evaluation{Task: "temporal", ItemName: "document", Items: gold.ids, Notes: []string{distanceMethod}}
	if e.Measures, err = known.Select(measures); err != nil {
		return nil, err
	}
	e.Warnings = names.LookAlikes("document", gold.ids)
	closures := make([]*Annotation, len(gold.ids))
	for i, id := range gold.ids {
		if closures[i], err = gold.documents[id].Closure(); err != nil {
			return nil, fmt.Errorf("%s, document %s: %w%s", cmp.Or(gold.source.Path, "gold"), id, err, swapHint(err, id, systems))
		}
		for _, warning := range names.LookAlikes("interval", gold.documents[id].intervals()) {
			e.Warnings = append(e.Warnings, "the gold, document "+id+": "+warning)
		}
	}
	task.AddInput(&e, "gold", gold.source)
	e.Warnings = append(e.Warnings, task.SwapSigns(systems, gold.swapSign)...)
	tallies := make([]map[relation]task.Tally, len(systems))
	for i, system := range systems {
		if tallies[i], err = addSystem(&e, gold, closures, system); err != nil {
			return nil, err
		}
	}
	systems = slices.Clone(systems)
	output := func(system, item int) *Annotation {
		return cmp.Or(systems[system].documents[gold.ids[item]], &Annotation{})
	}
	err = task.CountCustom(&e, s.Custom, func(measure func(gold, system *Annotation) float64, system, item int) float64 {
		return measure(gold.documents[gold.ids[item]], output(system, item))
	})
	if err != nil {
		return nil, err
	}
	e.Explain = func(system, item int) evallib.View {
		return explain(systems[system].name+", document "+gold.ids[item], closures[item], systems[system].documents[gold.ids[item]])
	}
	e.Breakdown = func(system int) *evallib.Table {
		named := map[string]task.Tally{}
		for r, tally := range tallies[system] {
			named[r.String()] = tally
		}
		return task.TableOfTallies(systems[system].name+" by relation after closure, each with its inverse", "relation", named)
	}
	return evallib.NewResults(e)
}

func addSystem(e *evallib.Evaluation, gold *Gold, closures []*Annotation, system *System) (map[relation]task.Tally, error) {
	task.AddInput(e, system.name, system.source)
	_, warnings, err := names.Pair(system.name, "document", gold.ids, system.ids)
	if err != nil {
		return nil, err
	}
	e.Warnings = append(append(e.Warnings, warnings...), cutWarnings(gold, system)...)
	counts, tallies := evallib.Counts{}, map[relation]task.Tally{}
	var inconsistent, systemOnly []string
	hint := ""
	err = task.Serial("comparing annotations", len(gold.ids), func(i int) error {
		id := gold.ids[i]
		truth, output := gold.documents[id], cmp.Or(system.documents[id], &Annotation{})
		var c Comparison
		closure, err := output.Closure()
		credited := err == nil && system.documents[id] != nil
		if errors.Is(err, errInconsistent) {
			inconsistent, closure, err = append(inconsistent, id), output, nil
		}
		if credited {
			c, err = compare(truth, output, closures[i], closure)
		}
		if err != nil {
			return fmt.Errorf("%s, document %s: %w", system.name, id, err)
		}
		addCounts(counts, c, closures[i].size(), closure.size())
		addTallies(tallies, closures[i], closure, credited)
		inGold := truth.intervals()
		unknown := without(output.intervals(), inGold)
		if systemOnly = append(systemOnly, unknown...); hint == "" && len(unknown) > 0 {
			hint = names.Likeness("interval", inGold, unknown)
		}
		return nil
	})
	if inconsistent != nil {
		e.Warnings = append(e.Warnings, fmt.Sprintf("%s contradicts itself in %s (%s), where it earns nothing", system.name, names.Count(len(inconsistent), "document"), names.List(inconsistent, 3)))
	}
	if systemOnly != nil {
		warning := fmt.Sprintf("%s has %s that the gold lacks (%s), whose relations are unshared", system.name, names.Count(len(systemOnly), "interval"), names.List(systemOnly, 3))
		if hint != "" {
			warning += "; " + hint
		}
		e.Warnings = append(e.Warnings, warning)
	}
	e.Systems = append(e.Systems, evallib.SystemCounts{Name: system.name, Counts: counts})
	return tallies, err
}

// addCounts takes a comparison in which the gold is A.
func addCounts(counts evallib.Counts, c Comparison, inGold, inSystem int) {
	one := map[bool]int{true: 1}
	for name, n := range map[string]int{
		"gold": inGold, "system": inSystem, "shared": c.Shared, "unshared": inGold + inSystem - 2*c.Shared,
		"equivalent": one[c.Equivalent], "consistent": one[c.Consistent], "subsumes": one[c.BSubsumesA], "subsumed": one[c.ASubsumesB],
	} {
		counts[name] = append(counts[name], float64(n))
	}
}

// addTallies books a relation together with its inverse, since only the intervals' names decide which is stored.
func addTallies(tallies map[relation]task.Tally, gold, system *Annotation, credited bool) {
	add := func(own, other *Annotation, with func(task.Tally, bool) task.Tally) {
		for p, r := range own.stated {
			if label := min(r, r.inverse()); r != anyRelation {
				tallies[label] = with(tallies[label], credited && r == other.between(p))
			}
		}
	}
	add(gold, system, task.Tally.WithGold)
	add(system, gold, task.Tally.WithSystem)
}
