package meta

import (
	"fmt"
	"math"

	"evalnb/evallib"
	"evalnb/evallib/internal/formula"
	"evalnb/evallib/internal/names"
	"evalnb/evallib/internal/task"
)

// A panel is all systems' counts under one measure, ready to be pooled over any set of units.
// A unit is a cluster if the results were Clustered, and else an item.
type panel struct {
	measure  evallib.Measure
	itemName string
	unitName string
	unitOf   []int     // by item
	sizes    []float64 // each unit's number of items

	systems int
	rows    [][]float64        // by unit: each system's counts, side by side
	byRows  []formula.Weighted // by system, for a measure such as AUC that no totals give

	warnings []string
}

// unpoolable is the error for a measure that has no value on some of the items, as opposed to faulty input.
type unpoolable struct{ error }

func (s Study) newPanel(res *evallib.Results, measure string) (*panel, error) {
	p := &panel{measure: measureOf(res, measure)}
	ofRows := task.OfRows(p.measure.Pooling)
	if ofRows == nil && !p.measure.Pooling.CanPool() {
		return nil, unpoolable{fmt.Errorf("%s is not pooled from its items, so it has no value on some of them", measure)}
	}
	var scores []evallib.Scores
	for _, system := range res.Systems() {
		if own := res.Scores(system, measure); isNumber(own.Value()) {
			scores = append(scores, own)
		} else {
			p.warnings = append(p.warnings, own.Name()+" is undefined, so it is left out")
		}
	}
	if len(scores) < 2 {
		return nil, unpoolable{fmt.Errorf("%s is defined for fewer than 2 systems", measure)}
	}
	scores, loss, err := evallib.AlignCommon(scores...)
	switch {
	case err != nil:
		return nil, err
	case loss != "" && !s.CommonItems:
		return nil, fmt.Errorf("the systems don't cover the same items: %s; "+
			"use meta.Study{CommonItems: true} for those that all have", loss)
	case loss != "":
		p.warnings = append(p.warnings, "only the common items are used: "+loss)
	}
	p.systems = len(scores)
	p.findUnits(scores[0])
	if p.units() < 2 {
		return nil, fmt.Errorf("this needs 2 %s or more, but the results have %d", names.Plural(p.unitName), p.units())
	}
	p.rows = make([][]float64, p.units())
	for _, own := range scores {
		counts := own.Counts()
		var columns [][]float64
		for _, name := range p.measure.Pooling.Counts() {
			columns = append(columns, counts[name])
		}
		if ofRows != nil {
			p.byRows = append(p.byRows, ofRows(columns))
		} else {
			p.addColumns(columns)
		}
	}
	return p, nil
}

func (p *panel) findUnits(s evallib.Scores) {
	p.itemName, p.unitName = s.ItemName(), s.ItemName()
	clusters, number := s.Clusters(), map[string]int{}
	for item := range s.Len() {
		unit := item
		if clusters != nil {
			if _, seen := number[clusters[item]]; !seen {
				number[clusters[item]] = len(number)
			}
			unit, p.unitName = number[clusters[item]], "cluster"
		}
		if unit == len(p.sizes) {
			p.sizes = append(p.sizes, 0)
		}
		p.unitOf = append(p.unitOf, unit)
		p.sizes[unit]++
	}
}

func (p *panel) addColumns(columns [][]float64) {
	for _, column := range columns {
		last := len(p.rows[0])
		for unit := range p.rows {
			p.rows[unit] = append(p.rows[unit], 0)
		}
		for item, count := range column {
			p.rows[p.unitOf[item]][last] += count
		}
	}
}

func (p *panel) units() int { return len(p.sizes) }

func (p *panel) describe() string {
	text := names.Count(p.systems, "system") + " on " + names.Count(len(p.unitOf), p.itemName)
	if p.unitName != p.itemName {
		text += " in " + names.Count(p.units(), p.unitName)
	}
	return text
}

// A selection is a set of a panel's units that can grow and shrink.
type selection struct {
	*panel
	totals []float64
	held   []float64 // by unit: 1 or 0
	items  float64
}

func (p *panel) selectNone() *selection {
	return &selection{panel: p, totals: make([]float64, len(p.rows[0])), held: make([]float64, p.units())}
}

// add puts a unit in with the sign 1, and takes it out with -1.
func (s *selection) add(unit int, sign float64) {
	for i, count := range s.rows[unit] {
		s.totals[i] += sign * count
	}
	s.held[unit] += sign
	s.items += sign * s.sizes[unit]
}

// values pools each system's counts. A total is given per item, so that sets of any size are on one scale.
func (s *selection) values() []float64 {
	values := make([]float64, s.systems)
	if s.byRows != nil {
		weights := make([]float64, len(s.unitOf))
		for item, unit := range s.unitOf {
			weights[item] = s.held[unit]
		}
		for system, valueOf := range s.byRows {
			values[system] = valueOf(weights)
		}
		return values
	}
	width := len(s.totals) / s.systems
	for system := range values {
		values[system] = s.measure.Pooling.Pool(s.totals[system*width:][:width], s.items)
		if s.measure.Pooling.IsSum() {
			values[system] /= s.items
		}
	}
	return values
}

func isNumber(v float64) bool { return !math.IsNaN(v) && !math.IsInf(v, 0) }
