package evallib

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"evalnb/evallib/internal/diag"
	"evalnb/evallib/internal/names"
	"evalnb/evallib/internal/private"
)

// Results hold the [Scores] of each system under each measure. Every task's Evaluate
// returns them, and they show as a table. Measure names ignore case in look-ups.
type Results struct {
	e       Evaluation // without its notes, warnings and functions
	version string
	scores  [][]Scores // by system, then measure
	kept    []kept     // by system

	said      []diag.Diagnostic // by the task
	caveats   []diag.Diagnostic // about the values, so a slice has its own
	checksums []func() string   // by input

	attributes  []attribute
	clusteredBy string // the name of an attribute, or ""

	// countedTogether means that an item's counts depend on the other items, as a rank does.
	countedTogether bool
}

// kept is what Results hold of a system beside its counts.
type kept struct {
	detail
	items    []int // where the results' items are among the detail's
	position int   // among the systems before Select

	wholeBreakdown func() *Table        // for one that can't follow a slice
	itemValues     map[string][]float64 // of the measures that lost their rule in saving
}

// Systems names the systems, in the order given.
func (r *Results) Systems() []string {
	systems := make([]string, len(r.e.Systems))
	for i, s := range r.e.Systems {
		systems[i] = s.Name
	}
	return systems
}

// Measures names the measures, in the order asked for.
func (r *Results) Measures() []string {
	measures := make([]string, len(r.e.Measures))
	for i, m := range r.e.Measures {
		measures[i] = m.Name
	}
	return measures
}

// Items gives the ids of the gold's topics, sentences or documents, in its order.
func (r *Results) Items() []string { return slices.Clone(r.e.Items) }

// Value is a system's pooled value under a measure: res.Value("bm25", "map").
func (r *Results) Value(system, measure string) float64 { return r.Scores(system, measure).Value() }

// Scores gives a system's counts for each item under a measure, for tests and plots.
func (r *Results) Scores(system, measure string) Scores {
	return r.scores[r.systemIndex(system)][r.measureIndex(measure)]
}

// BySystem gives each system's pooled value under a measure, as Scores whose items
// are the systems: for comparing how two measures rank systems.
func (r *Results) BySystem(measure string) Scores {
	m := r.measureIndex(measure)
	across := r.e.Measures[m]
	across.Pooling = Mean("value")
	return Scores{measure: across, itemName: "system", length: len(r.scores), ids: r.Systems(), index: &itemIndex{}, columns: [][]float64{r.values(m)}, origin: r}
}

// Counts gives all that was counted for a system, with a row for each of [Results.Items].
func (r *Results) Counts(system string) Counts {
	return r.e.Systems[r.systemIndex(system)].Counts.clone()
}

// Select keeps only these systems, in this order, and the warnings that concern them.
func (r *Results) Select(systems ...string) *Results {
	rows := mapSlice(systems, r.systemIndex)
	selected := *r
	selected.e.Systems, selected.kept = pick(r.e.Systems, rows), pick(r.kept, rows)
	selected.said, selected.caveats = diag.About(r.said, systems...), diag.About(r.caveats, systems...)
	selected.scores = mapSlice(pick(r.scores, rows), slices.Clone)
	if err := selected.checkNames(); err != nil {
		panic(err)
	}
	return selected.adopt()
}

// adopt points Scores that were copied from other Results to these.
func (r *Results) adopt() *Results {
	for _, row := range r.scores {
		for m := range row {
			row[m].origin = r
		}
	}
	return r
}

// Rename gives the results with a system under a new name: res.Rename("run-final2", "BM25").
func (r *Results) Rename(old, new string) *Results {
	s := r.systemIndex(old)
	if strings.TrimSpace(new) == "" {
		panic(fmt.Errorf("the new name of %s is empty", old))
	}
	renamed := *r
	renamed.e.Systems = slices.Clone(r.e.Systems)
	renamed.e.Systems[s].Name = new
	if err := renamed.checkNames(); err != nil {
		panic(err)
	}
	renamed.e.Inputs = slices.Clone(r.e.Inputs)
	for i, input := range renamed.e.Inputs {
		isTheGold := i == 0 && input.Role == "gold"
		if input.Role == old && !isTheGold {
			renamed.e.Inputs[i].Role = new
			renamed.e.Settings = withKeyRenamed(r.e.Settings, private.LayoutSetting(old), private.LayoutSetting(new))
		}
	}
	renamed.said, renamed.caveats = diag.Renamed(r.said, old, new), diag.Renamed(r.caveats, old, new)
	renamed.scores = mapSlice(r.scores, slices.Clone)
	for m := range renamed.scores[s] {
		renamed.scores[s][m].system = new
	}
	return renamed.adopt()
}

func withKeyRenamed(settings map[string]string, old, new string) map[string]string {
	settings = maps.Clone(settings)
	if value, isSet := settings[old]; isSet {
		delete(settings, old)
		settings[new] = value
	}
	return settings
}

// Position is a system's place, from 0, among all that were evaluated. Select doesn't
// change it, so figures take a system's colour from it.
func (r *Results) Position(system string) int { return r.kept[r.systemIndex(system)].position }

// Breakdown gives a system's scores by label, type or relation. It panics for a task that has none.
func (r *Results) Breakdown(system string) *Table {
	t := r.breakdown(r.systemIndex(system))
	if t == nil {
		panic(fmt.Errorf("these %s results have no breakdown by label; saved results lose theirs when they are sliced", r.e.Task))
	}
	return t
}

func (r *Results) breakdown(s int) *Table {
	switch kept := r.kept[s]; {
	case kept.Breakdown != nil:
		return kept.Breakdown(r.e.Systems[s].Name, kept.items)
	case kept.wholeBreakdown != nil:
		return kept.wholeBreakdown()
	}
	return nil
}

// Provenance shows what the numbers came from: each input's name and SHA-256,
// the settings, and the version of evalnb that computed them.
func (r *Results) Provenance() *Table {
	t := NewTable("Provenance", "what", "value", "SHA-256")
	t.Add("evalnb", r.version, "")
	t.Add("task", r.e.Task, "")
	for _, name := range slices.Sorted(maps.Keys(r.e.Settings)) {
		t.Add(name, r.e.Settings[name], "")
	}
	for i, input := range r.e.Inputs {
		t.Add(input.Role, input.Name, r.checksums[i]())
	}
	return t
}

func (r *Results) systemIndex(name string) int {
	i := slices.IndexFunc(r.e.Systems, func(s SystemCounts) bool { return s.Name == name })
	if i < 0 {
		panic(names.Unknown("system", name, r.Systems()))
	}
	return i
}

func (r *Results) measureIndex(name string) int {
	i := slices.IndexFunc(r.e.Measures, func(m Measure) bool { return m.Name == name })
	if i < 0 {
		i = slices.IndexFunc(r.e.Measures, func(m Measure) bool { return m.answersTo(name) })
	}
	if i < 0 {
		panic(fmt.Errorf("%w; ask Evaluate for any other", names.Unknown("measure", name, r.Measures())))
	}
	return i
}

func (r *Results) values(measure int) []float64 {
	values := make([]float64, len(r.scores))
	for s, row := range r.scores {
		values[s] = row[measure].Value()
	}
	return values
}

// Table has a row per system and a column per measure, with the best values marked.
func (r *Results) Table() *Table {
	caption := fmt.Sprintf("%s on %s", names.Count(len(r.scores), "system"), names.Count(len(r.e.Items), r.e.ItemName))
	t := NewTable(caption, append([]string{"system"}, r.Measures()...)...)
	for _, s := range r.e.Systems {
		t.rows = append(t.rows, []Cell{{Text: s.Name}})
	}
	for m := range r.e.Measures {
		for s, cell := range r.valueCells(m) {
			t.rows[s] = append(t.rows[s], cell)
		}
	}
	t.Note(r.tableNotes()...)
	t.Warn(r.Warnings()...)
	t.follow(r.remarks())
	return t
}

// valueCells has each system's value under a measure, with the best marked.
func (r *Results) valueCells(m int) []Cell {
	measure, values := r.e.Measures[m], r.values(m)
	cells := mapSlice(values, measure.cell)
	for s, best := range measure.best(values) {
		cells[s].Best = best
	}
	return cells
}

func (r *Results) tableNotes() []string { return remarks(r.remarks()).notes() }

// shown turns a table of many measures and few systems on its side.
func (r *Results) shown() *Table {
	const widest = 10
	if len(r.e.Measures) > max(widest, len(r.scores)) {
		return r.Table().transposed("measure")
	}
	return r.Table()
}

// String gives the table as text, with its warnings.
func (r *Results) String() string { return r.shown().String() }

// MIMEBundle shows the table, with its warnings.
func (r *Results) MIMEBundle() (map[string][]byte, error) { return r.shown().MIMEBundle() }
