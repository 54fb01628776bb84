package temporal

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"evalnb/evallib"
	"evalnb/evallib/internal/diag"
	"evalnb/evallib/internal/names"
	"evalnb/evallib/internal/task"
	"evalnb/evallib/internal/textfile"
)

// A Scorer holds the settings of an evaluation. The zero Scorer is the default.
type Scorer struct {
	// Custom adds measures by name. Each scores one document as it was annotated, and the scores are averaged.
	Custom map[string]func(gold, system *Annotation) float64

	// CustomMeasures says that a function of Custom is lower-is-better, or pools several as counts:
	//
	//	{Name: "error_rate", Pooling: evallib.Ratio("errors", "words"), LowerIsBetter: true}
	CustomMeasures []evallib.Measure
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

func init() { task.Document("temporal", "Measures", catalog) }

// Evaluate compares each system with the gold as [Compare] does, and pools the counts of all documents.
// A document that a system lacks, or annotates inconsistently, earns nothing. An inconsistent gold is an error.
func Evaluate(gold *Gold, systems []*System, measures ...string) (*evallib.Results, error) {
	return Scorer{}.Evaluate(gold, systems, measures...)
}

// Evaluate is the package's [Evaluate] with these settings.
func (s Scorer) Evaluate(gold *Gold, systems []*System, measures ...string) (*evallib.Results, error) {
	return task.Evaluate(gold, systems, measures, func(report *task.Report) (task.Plan[System, *trial], error) {
		closures, err := gold.closures(systems, report)
		intervals := func(item int) int { return len(gold.documents[gold.ids[item]].intervals()) }
		return task.Plan[System, *trial]{
			Task: "temporal", ItemName: "document", Items: gold.ids, Gold: gold.source,
			Attributes: append(slices.Clone(gold.spare), task.Number("intervals", intervals)),
			Identify:   func(system *System) (string, textfile.Source) { return system.name, system.source },
			Pair: func(system *System, report *task.Report) (*trial, error) {
				t := &trial{gold: gold, system: system, closures: closures, counts: evallib.Counts{}}
				return t, t.compareAll(report)
			},
			Menu: func([]*trial) task.Menu { return catalog() },
			Count: func(t *trial, _ []evallib.Measure, _ *task.Report) (evallib.SystemCounts, error) {
				return evallib.SystemCounts{Counts: t.counts}, nil
			},
			Custom:    task.PerItem(s.Custom, s.CustomMeasures, callCustom),
			SwapSign:  gold.swapSign,
			Explain:   (*trial).explain,
			Breakdown: (*trial).breakdown,
		}, err
	})
}

func (g *Gold) closures(systems []*System, report *task.Report) (closures []*Annotation, err error) {
	report.Notef("%s", distanceMethod)
	report.Add(diag.Warnings(diag.LookAlike, names.LookAlikes("document", g.ids)...)...)
	closures = make([]*Annotation, len(g.ids))
	for i, id := range g.ids {
		if closures[i], err = g.documents[id].Closure(); err != nil {
			return nil, fmt.Errorf("%s, document %s: %w%s", cmp.Or(g.source.Path, "gold"), id, err, swapHint(err, id, systems))
		}
		for _, alike := range names.LookAlikes("interval", g.documents[id].intervals()) {
			report.Add(diag.Warnf(diag.LookAlike, "the gold, document %s: %s", id, alike).On([]string{id}))
		}
	}
	return closures, nil
}

// A trial is a system beside the gold. Its lists have an entry for each of the gold's documents.
type trial struct {
	gold     *Gold
	system   *System
	closures []*Annotation // the gold's
	counts   evallib.Counts
	tallies  []map[relation]task.Tally
}

// annotations gives an empty one for a document that the system lacks.
func (t *trial) annotations(item int) (gold, system *Annotation) {
	id := t.gold.ids[item]
	return t.gold.documents[id], cmp.Or(t.system.documents[id], &Annotation{})
}

func callCustom(measure func(gold, system *Annotation) float64, t *trial, item int) float64 {
	return measure(t.annotations(item))
}

func (t *trial) compareAll(report *task.Report) error {
	if _, err := report.PairIDs("document", t.gold.ids, t.system.ids, "costs recall"); err != nil {
		return err
	}
	checkForCut(t.gold, t.system, report)
	var inconsistent []string
	err := task.Serial("comparing annotations", len(t.gold.ids), func(item int) error {
		consistent, err := t.compare(item)
		if err != nil {
			return fmt.Errorf("%s, document %s: %w", t.system.name, t.gold.ids[item], err)
		}
		if !consistent {
			inconsistent = append(inconsistent, t.gold.ids[item])
		}
		return nil
	})
	if inconsistent != nil {
		report.Add(diag.Warnf(diag.OddContent, "contradicts itself in %s (%s), where it earns nothing",
			names.Count(len(inconsistent), "document"), names.List(inconsistent, 3)).On(inconsistent))
	}
	t.checkIntervals(report)
	return err
}

// compare counts the next document.
func (t *trial) compare(item int) (consistent bool, err error) {
	truth, output := t.annotations(item)
	closure, err := output.Closure()
	consistent = !errors.Is(err, errInconsistent)
	if !consistent {
		closure, err = output, nil
	}
	var c Comparison
	credited := err == nil && consistent && t.system.documents[t.gold.ids[item]] != nil
	if credited {
		c, err = compare(truth, output, t.closures[item], closure)
	}
	if err != nil {
		return false, err
	}
	addCounts(t.counts, c, t.closures[item].size(), closure.size())
	t.tallies = append(t.tallies, talliesOf(t.closures[item], closure, credited))
	return consistent, nil
}

func (t *trial) breakdown(name string, items []int) *evallib.Table {
	named := map[string]task.Tally{}
	for _, item := range items {
		for r, tally := range t.tallies[item] {
			named[r.String()] = named[r.String()].Plus(tally)
		}
	}
	return task.TableOfTallies(name+" by relation after closure, each with its inverse", "relation", named)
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

// talliesOf books a relation together with its inverse, since only the intervals' names decide which is stored.
func talliesOf(gold, system *Annotation, credited bool) map[relation]task.Tally {
	tallies := map[relation]task.Tally{}
	add := func(own, other *Annotation, with func(task.Tally, bool) task.Tally) {
		for p, r := range own.stated {
			if label := min(r, r.inverse()); r != anyRelation {
				tallies[label] = with(tallies[label], credited && r == other.between(p))
			}
		}
	}
	add(gold, system, task.Tally.WithGold)
	add(system, gold, task.Tally.WithSystem)
	return tallies
}
