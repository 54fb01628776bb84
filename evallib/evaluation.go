package evallib

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"

	"evalnb/evallib/internal/diag"
	"evalnb/evallib/internal/names"
	"evalnb/evallib/internal/private"
	"evalnb/internal/version"
	"evalnb/internal/wording"
)

// An Evaluation is what a task has counted. [NewResults] turns it into Results;
// you need it only for a task of your own.
type Evaluation struct {
	Task     string   // "retrieval"
	ItemName string   // "topic"
	Items    []string // the gold's ids, in its order
	Measures []Measure
	Systems  []SystemCounts

	Inputs   []Input
	Settings map[string]string // every setting that affects the numbers
	Notes    []string          // shown under the table, such as which definition was used
	Warnings []string

	// Interpolation names the definition behind each Ranking's Interpolated.
	Interpolation string

	// Explain and Breakdown may be nil. They get positions in Systems and Items.
	Explain   func(system, item int) View
	Breakdown func(system int) *Table
}

// SystemCounts is what a task has counted for one system.
type SystemCounts struct {
	Name    string
	Counts  Counts // a row for each of the Evaluation's Items
	Skipped []bool // the items that the scorer left out; nil if none

	// Values gives, by name, the value of each measure that has no Pooling rule.
	// A count of the same name, if there is one, holds each item's own value.
	Values map[string]float64

	Ranking *Ranking // nil unless the task ranks
}

// An Input is a file, or a value from a cell, that results were computed from.
type Input struct {
	Role   string // "gold", or the name of a system
	Name   string // the path as it was given
	SHA256 string // of the file as stored; "" for a value built in a cell
}

// NewResults checks and copies e, and adds a warning for each value that is
// undefined or rests on a convention for 0/0.
func NewResults(e Evaluation) (*Results, error) {
	e = e.clone()
	var x extras
	for s := range e.Systems {
		var d detail
		if e.Explain != nil {
			d.Explain = func(_ string, item int) private.View { return e.Explain(s, item) }
		}
		x.Details = append(x.Details, d)
	}
	r, err := newResults(e, x)
	if err != nil || e.Breakdown == nil {
		return r, err
	}
	for s := range r.kept {
		r.kept[s].wholeBreakdown = func() *Table { return e.Breakdown(s) }
	}
	return r, nil
}

func newResults(e Evaluation, x extras) (*Results, error) {
	r := unbuilt(e, x)
	if err := checkItems(r.e.ItemName, e.Items); err != nil {
		return nil, err
	}
	if err := r.build(); err != nil {
		return nil, err
	}
	r.findCaveats()
	return r, nil
}

// unbuilt moves what e says in words and functions to where Results keep it.
func unbuilt(e Evaluation, x extras) *Results {
	r := &Results{version: version.Number, checksums: x.Checksums}
	r.said = slices.Concat(x.Diagnostics, fromTexts(e.Notes, e.Warnings))
	e.Notes, e.Warnings, e.Explain, e.Breakdown = nil, nil, nil, nil
	e.ItemName = cmp.Or(e.ItemName, "item")
	r.e = e
	if r.checksums == nil {
		r.checksums = mapSlice(e.Inputs, func(i Input) func() string { return func() string { return i.SHA256 } })
	}
	for _, a := range x.Attributes {
		r.attributes = append(r.attributes, attribute{Attribute: a})
	}
	all := upTo(len(e.Items))
	for s, d := range x.Details {
		r.kept = append(r.kept, kept{detail: d, items: all, position: s})
		r.countedTogether = r.countedTogether || d.Narrow != nil || e.Systems[s].Ranking.isOneList()
	}
	return r
}

// fromTexts takes plain notes and warnings to be about all systems.
func fromTexts(notes, warnings []string) []diag.Diagnostic {
	all := diag.Warnings(diag.Other, warnings...)
	for _, note := range notes {
		kind := diag.Method
		if wording.SaysSimulated(note) {
			kind = diag.Simulated
		}
		all = append(all, diag.Notef(kind, "%s", note))
	}
	return all
}

func upTo(n int) []int {
	numbers := make([]int, n)
	for i := range numbers {
		numbers[i] = i
	}
	return numbers
}

// checkItems spares the millions of items that are just numbered a search for repeats.
func checkItems(itemName string, items []string) error {
	if names.AreNumbered(items) {
		return nil
	}
	return checkDistinct(itemName, items)
}

// build checks the counts, and makes the Scores from them.
func (r *Results) build() error {
	if err := r.checkNames(); err != nil {
		return err
	}
	index, clusters := &itemIndex{}, r.clusters()
	r.scores = make([][]Scores, len(r.e.Systems))
	for s, system := range r.e.Systems {
		row, err := r.scoresOf(s)
		if err != nil {
			return fmt.Errorf("system %s: %w", system.Name, err)
		}
		for m := range row {
			row[m].index, row[m].clusters = index, clusters
		}
		r.scores[s] = row
	}
	return nil
}

func (r *Results) findCaveats() {
	r.caveats = nil
	for _, row := range r.scores {
		for _, s := range row {
			r.caveats = append(r.caveats, s.caveats()...)
		}
	}
}

func (e Evaluation) clone() Evaluation {
	e.Items, e.Inputs, e.Settings = slices.Clone(e.Items), slices.Clone(e.Inputs), maps.Clone(e.Settings)
	e.Notes, e.Warnings = slices.Clone(e.Notes), slices.Clone(e.Warnings)
	e.Measures, e.Systems = slices.Clone(e.Measures), slices.Clone(e.Systems)
	for i, m := range e.Measures {
		e.Measures[i] = m.clone()
	}
	for i, s := range e.Systems {
		e.Systems[i] = SystemCounts{s.Name, s.Counts.clone(), slices.Clone(s.Skipped), maps.Clone(s.Values), s.Ranking.clone()}
	}
	return e
}

func (r *Results) checkNames() error {
	switch {
	case len(r.e.Systems) == 0:
		return errors.New("there is no system to evaluate")
	case len(r.e.Measures) == 0:
		return errors.New("there is no measure to compute")
	case len(r.e.Items) == 0:
		return fmt.Errorf("there is no %s to score", r.e.ItemName)
	}
	return cmp.Or(checkDistinct("system", r.Systems()), checkDistinct("measure", r.Measures()))
}

func (r *Results) scoresOf(s int) ([]Scores, error) {
	system, items := r.e.Systems[s], len(r.e.Items)
	if system.Skipped != nil && len(system.Skipped) != items {
		return nil, fmt.Errorf("%s for %s", names.Count(len(system.Skipped), "skip mark"), names.Count(items, "item"))
	}
	if err := cmp.Or(system.Counts.checkLength(items), system.Ranking.check(items)); err != nil {
		return nil, err
	}
	row := make([]Scores, len(r.e.Measures))
	for i, m := range r.e.Measures {
		columns, err := system.Counts.columns(m.Pooling)
		if err != nil {
			return nil, fmt.Errorf("measure %s: %w", m.Name, err)
		}
		row[i] = Scores{
			system: system.Name, measure: m, itemName: r.e.ItemName, length: items, ids: r.e.Items,
			skipped: system.Skipped, columns: columns, origin: r,
		}
		if m.Pooling.CanPool() {
			continue
		}
		value, isGiven := system.Values[m.Name]
		if !isGiven && !m.Pooling.onRows() {
			return nil, fmt.Errorf("measure %s has neither a pooling rule nor a value", m.Name)
		}
		if !isGiven {
			value = row[i].valueOfRows()
		}
		row[i].value, row[i].values = value, system.Counts[m.Name]
		if values, ok := r.kept[s].itemValues[m.Name]; ok {
			row[i].values = values
		}
	}
	return row, nil
}
