package ner

import (
	"errors"
	"fmt"
	"slices"

	"evalnb/evallib"
	"evalnb/evallib/internal/diag"
	"evalnb/evallib/internal/task"
	"evalnb/evallib/internal/textfile"
)

// ByEntity gives results whose items are the gold's entities, so that they can be sliced and tested as
// sentences are. The attributes are type, length, text and the sentence or document. The measures are recall,
// and the shares of the entities that have a wrong_type, a wrong_extent, or were missed.
// Spurious entities have no place here; [Errors] lists them. Clustered results give entities in the same clusters.
//
//	ner.ByEntity(res).By("length")
//	significance.Compare(ner.ByEntity(res).Where("type", "ORG").Clustered("sentence"))
func ByEntity(res *evallib.Results) (*evallib.Results, error) {
	outputs, err := outputsOf(res)
	if err != nil {
		return nil, err
	}
	all := goldEntities{positions: map[string]int{}}
	systems := make([]*fates, len(outputs))
	for i, o := range outputs {
		systems[i] = all.add(o)
	}
	if all.ids == nil {
		return nil, errors.New("the gold has no entity in these results")
	}
	gold := outputs[0].gold
	plan := task.Plan[fates, *fates]{
		Task: "ner entities", ItemName: "entity", Items: all.ids, Gold: gold.source,
		Attributes: []task.Attribute{
			{Name: "type", Value: func(i int) string { return all.spans[i].label }},
			task.Number("length", func(i int) int { return all.spans[i].length() }),
			{Name: "text", Value: func(i int) string { return gold.text.Words(all.spans[i].start, all.spans[i].end) }},
			task.Column(gold.itemName(), all.items),
		},
		Identify: func(f *fates) (string, textfile.Source) { return f.name, textfile.Source{} },
		Pair: func(f *fates, report *task.Report) (*fates, error) {
			passOn(res, f.name, report)
			return f, nil
		},
		Menu: func([]*fates) task.Menu { return entityCatalog() },
		Count: func(f *fates, _ []evallib.Measure, _ *task.Report) (evallib.SystemCounts, error) {
			return f.counts(len(all.ids)), nil
		},
		Explain: func(f *fates, system string, entity int) evallib.View {
			return f.explain(system, slices.Index(f.ids, all.items[entity]))
		},
	}
	plan.Gold.Diagnostics, plan.Gold.Simulated = nil, false // the results have passed them on
	clusters := clustersOf(res, all.items)
	if clusters != nil {
		plan.Attributes = append(plan.Attributes, task.Column("cluster", clusters))
	}
	entities, err := task.Evaluate(&all, systems, nil, func(report *task.Report) (task.Plan[fates, *fates], error) {
		report.Notef("An item is an entity of the gold, so spurious entities cost nothing.")
		passOn(res, "", report)
		return plan, nil
	})
	if err != nil || clusters == nil {
		return entities, err
	}
	return entities.Clustered("cluster"), nil
}

// clustersOf gives the cluster of each of these items, or nil if the results have none.
func clustersOf(res *evallib.Results, items []string) (clusters []string) {
	all := res.Scores(res.Systems()[0], res.Measures()[0]).Clusters()
	if all == nil {
		return nil
	}
	clusterOf := map[string]string{}
	for i, id := range res.Items() {
		clusterOf[id] = all[i]
	}
	for _, id := range items {
		clusters = append(clusters, clusterOf[id])
	}
	return clusters
}

// passOn repeats what the results say of a system or of all, apart from what concerns their measures.
func passOn(res *evallib.Results, system string, report *task.Report) {
	for _, d := range res.Diagnostics() {
		if d.System == system && d.Measure == "" && d.Kind != diag.Clusters {
			report.Add(diag.Diagnostic(d).On(nil))
		}
	}
}

func entityCatalog() task.Catalog {
	share := func(name string, isError bool) task.Definition {
		d := task.Proportion(name, "", evallib.Mean(name))
		d.Usual, d.LowerIsBetter = true, isError
		return d
	}
	return task.Catalog{share("recall", false), share("wrong_type", true), share("wrong_extent", true),
		share("missed", true)}
}

// goldEntities are those that any system was scored on. They differ only where the gold has alternatives.
type goldEntities struct {
	ids, items []string
	spans      []span
	positions  map[string]int
}

// fates says, for each of the gold's entities that a system was scored on, which measure counts it.
type fates struct {
	output
	measures map[int]string
}

func (g *goldEntities) add(o output) *fates {
	f := &fates{o, map[int]string{}}
	for item, v := range o.verdictsOn(o.positions) {
		if v.gold == nil {
			continue
		}
		id := o.idOf(item, v.gold)
		at, isKnown := g.positions[id]
		for repeat := 2; isKnown && f.measures[at] != ""; repeat++ { // the gold has it twice
			id = fmt.Sprint(o.idOf(item, v.gold), ":", repeat)
			at, isKnown = g.positions[id]
		}
		if !isKnown {
			at, g.positions[id] = len(g.ids), len(g.ids)
			g.ids, g.items, g.spans = append(g.ids, id), append(g.items, o.ids[item]), append(g.spans, *v.gold)
		}
		switch {
		case v.system == nil:
			f.measures[at] = "missed"
		case v.isCorrect():
			f.measures[at] = "recall"
		case v.gold.label != v.system.label:
			f.measures[at] = "wrong_type"
		default:
			f.measures[at] = "wrong_extent"
		}
	}
	return f
}

func (f *fates) counts(entities int) evallib.SystemCounts {
	result := evallib.SystemCounts{Counts: evallib.Counts{}, Skipped: make([]bool, entities)}
	for _, d := range entityCatalog() {
		result.Counts[d.Name] = make([]float64, entities)
	}
	for i := range entities {
		if measure, isScored := f.measures[i]; isScored {
			result.Counts[measure][i] = 1
		} else {
			result.Skipped[i] = true
		}
	}
	return result
}
