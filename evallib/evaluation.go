package evallib

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"

	"evalnb/evallib/internal/names"
	"evalnb/internal/version"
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
	r, err := assemble(e)
	if err != nil {
		return nil, err
	}
	for _, row := range r.scores {
		for _, s := range row {
			r.e.Warnings = append(r.e.Warnings, s.caveats()...)
		}
	}
	return r, nil
}

func assemble(e Evaluation) (*Results, error) {
	r := &Results{e: e.clone(), version: version.Number}
	r.e.ItemName = cmp.Or(e.ItemName, "item")
	if err := r.checkNames(); err != nil {
		return nil, err
	}
	index := &itemIndex{}
	for _, system := range r.e.Systems {
		row, err := r.scoresOf(system, index)
		if err != nil {
			return nil, fmt.Errorf("system %s: %w", system.Name, err)
		}
		r.scores = append(r.scores, row)
	}
	return r, nil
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
	return cmp.Or(checkDistinct("system", r.Systems()), checkDistinct("measure", r.Measures()), checkDistinct(r.e.ItemName, r.e.Items))
}

func (r *Results) scoresOf(system SystemCounts, index *itemIndex) ([]Scores, error) {
	items := len(r.e.Items)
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
		row[i] = Scores{system: system.Name, measure: m, itemName: r.e.ItemName, length: items, ids: r.e.Items, index: index, skipped: system.Skipped, columns: columns, origin: &r.e}
		if !m.Pooling.CanPool() {
			value, ok := system.Values[m.Name]
			if !ok {
				return nil, fmt.Errorf("measure %s has neither a pooling rule nor a value", m.Name)
			}
			row[i].value, row[i].values = value, system.Counts[m.Name]
		}
	}
	return row, nil
}
