package evallib

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"evalnb/evallib/internal/textfile"
)

// LoadResults opens what [Results.Save] wrote, in this or an earlier release.
// A measure with a custom pooling rule comes back as values only, which tests refuse.
func LoadResults(path string) (*Results, error) {
	text, err := textfile.LoadUnsplit(path)
	if err != nil {
		return nil, err
	}
	var saved savedResults
	err = json.Unmarshal(text, &saved)
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		if namesTable(path) && !bytes.HasPrefix(text, []byte("{")) {
			return nil, fmt.Errorf("%s: a table can't be opened as results; save them under a name that ends in .json", path)
		}
		line := 1 + bytes.Count(text[:min(int(syntax.Offset), len(text))], []byte("\n"))
		return nil, fmt.Errorf("%s:%d: these are not saved results, or they are cut off: %w", path, line, err)
	}
	switch {
	case saved.Format != savedFormat:
		return nil, fmt.Errorf("%s: this JSON was not written by Results.Save", path)
	case saved.Version > latestVersion:
		return nil, fmt.Errorf("%s: evalnb %s wrote this in format %d; update evalnb to open it", path, saved.Evalnb, saved.Version)
	}
	var r *Results
	if err == nil {
		r, err = saved.results()
	}
	if err != nil {
		return nil, fmt.Errorf("%s: the saved results are damaged: %w", path, err)
	}
	return r, nil
}

func (saved savedResults) results() (*Results, error) {
	e := Evaluation{
		Task: saved.Task, ItemName: saved.ItemName, Items: saved.Items, Interpolation: saved.Interpolation,
		Settings: saved.Settings, Notes: saved.Notes, Warnings: saved.Warnings,
		Inputs: mapSlice(saved.Inputs, func(i savedInput) Input { return Input(i) }),
	}
	for _, m := range saved.Measures {
		measure := Measure{Name: m.Name, Aliases: m.Aliases, Unit: m.Unit, LowerIsBetter: m.LowerIsBetter, Descriptive: m.Descriptive}
		if m.Pooling != nil {
			if err := m.Pooling.check(); err != nil {
				return nil, fmt.Errorf("measure %s: %w", m.Name, err)
			}
			measure.Pooling = newPooling(m.Pooling)
		}
		e.Measures = append(e.Measures, measure)
	}
	for _, s := range saved.Systems {
		system, err := s.counts()
		if err != nil {
			return nil, fmt.Errorf("system %s: %w", s.Name, err)
		}
		e.Systems = append(e.Systems, system)
	}
	r := unbuilt(e, extras{Details: make([]detail, len(e.Systems))})
	r.version = saved.Evalnb
	if saved.Diagnostics != nil || saved.Caveats != nil {
		r.said, r.caveats = saved.Diagnostics, saved.Caveats
	}
	r.countedTogether = r.countedTogether || saved.CountedTogether || restsOnAllItems(e)
	for s, system := range saved.Systems {
		if err := r.restore(s, system); err != nil {
			return nil, err
		}
	}
	if err := cmp.Or(checkItems(r.e.ItemName, e.Items), r.restoreAttributes(saved)); err != nil {
		return nil, err
	}
	return r, r.build()
}

// restsOnAllItems tells, for a file of the first release, what its key counted_together would say. Such a file's
// harem measures count the labels of all the items, and its weighted ones have the whole gold's weights in their rules.
func restsOnAllItems(e Evaluation) bool {
	rests := func(m Measure) bool {
		r := m.Pooling.rule
		hasFixedWeights := m.Pooling.is(orZeroRule) && r.Parts[0].Kind == weightedMeanRule
		return hasFixedWeights && strings.HasPrefix(m.Name, "weighted_") || slices.Contains(m.Pooling.counts, "harem_credit")
	}
	return e.Task == "translation" || e.Task == "ner" && slices.ContainsFunc(e.Measures, rests)
}

func (r *Results) restore(s int, system savedSystem) error {
	kept := &r.kept[s]
	if system.Breakdown != nil {
		kept.wholeBreakdown = system.Breakdown.table
	}
	kept.itemValues = map[string][]float64{}
	for _, measure := range r.e.Measures {
		values, ok := system.ItemValues[measure.Name]
		if !ok {
			continue
		}
		if len(values) != len(r.e.Items) || measure.Pooling.CanPool() {
			return fmt.Errorf("system %s: the item values of %s don't fit", system.Name, measure.Name)
		}
		kept.itemValues[measure.Name] = values
	}
	return nil
}

func (r *Results) restoreAttributes(saved savedResults) error {
	for _, a := range saved.Attributes {
		if len(a.Values) != len(r.e.Items) {
			return fmt.Errorf("the attribute %s has %d values for %d items", a.Name, len(a.Values), len(r.e.Items))
		}
		r.attributes = append(r.attributes, listedAttribute(a.Name, a.Values))
	}
	r.clusteredBy = saved.ClusteredBy
	if r.clusteredBy != "" && !slices.Contains(r.Attributes(), r.clusteredBy) {
		return fmt.Errorf("the attribute %s, which gives the clusters, is missing", r.clusteredBy)
	}
	return nil
}

func (s savedSystem) counts() (SystemCounts, error) {
	system := SystemCounts{Name: s.Name, Skipped: s.Skipped, Counts: Counts{}, Values: map[string]float64{}}
	for name, column := range s.Counts {
		system.Counts[name] = column
	}
	for name, value := range s.Values {
		system.Values[name] = float64(value)
	}
	if k := s.Ranking; k != nil {
		system.Ranking = &Ranking{Hits: k.Hits, Depth: k.Depth, Order: k.Order}
		for _, levels := range k.Interpolated {
			if len(levels) != recallLevels {
				return system, fmt.Errorf("a list has %d recall levels, not %d", len(levels), recallLevels)
			}
			system.Ranking.Interpolated = append(system.Ranking.Interpolated, [recallLevels]float64(levels))
		}
	}
	return system, s.Breakdown.check()
}
