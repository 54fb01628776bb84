package evallib

import (
	"encoding/json"
	"fmt"
	"io"

	"evalnb/evallib/internal/diag"
	"evalnb/internal/atomicfile"
)

const savedFormat = "evalnb-results"

// A reader of the first format passes over keys that it doesn't know. The second is written
// only where that would lose something that changes the numbers: clusters, or a formula.
const (
	firstVersion  = 1
	latestVersion = 2
)

// The saved types are the file format. They are apart from the public ones so that
// a change to those can't alter it by accident.
type savedResults struct {
	savedHeader
	Task          string            `json:"task"`
	ItemName      string            `json:"item_name"`
	Inputs        []savedInput      `json:"inputs,omitempty"`
	Settings      map[string]string `json:"settings,omitempty"`
	Notes         []string          `json:"notes,omitempty"`
	Warnings      []string          `json:"warnings,omitempty"`
	Interpolation string            `json:"interpolation,omitempty"`
	Measures      []savedMeasure    `json:"measures"`
	Items         []string          `json:"items"`
	Systems       []savedSystem     `json:"systems"`

	// Notes and Warnings are these in words.
	Diagnostics []diag.Diagnostic `json:"diagnostics,omitempty"`
	Caveats     []diag.Diagnostic `json:"caveats,omitempty"`

	Attributes      []savedAttribute `json:"attributes,omitempty"`
	ClusteredBy     string           `json:"clustered_by,omitempty"`
	CountedTogether bool             `json:"counted_together,omitempty"`
}

type savedHeader struct {
	Format  string `json:"format"`
	Version int    `json:"version"`
	Evalnb  string `json:"evalnb"`
}

type savedInput struct {
	Role   string `json:"role"`
	Name   string `json:"name"`
	SHA256 string `json:"sha256,omitempty"`
}

type savedAttribute struct {
	Name   string   `json:"name"`
	Values []string `json:"values"`
}

type savedMeasure struct {
	Name          string   `json:"name"`
	Aliases       []string `json:"aliases,omitempty"`
	Unit          string   `json:"unit,omitempty"`
	Pooling       *rule    `json:"pooling,omitempty"`
	LowerIsBetter bool     `json:"lower_is_better,omitempty"`
	Descriptive   bool     `json:"descriptive,omitempty"`
}

type savedSystem struct {
	Name       string                  `json:"name"`
	Counts     map[string]savedNumbers `json:"counts"`
	Skipped    []bool                  `json:"skipped,omitempty"`
	Values     map[string]savedNumber  `json:"values,omitempty"`
	ItemValues map[string]savedNumbers `json:"item_values,omitempty"`
	Ranking    *savedRanking           `json:"ranking,omitempty"`
	Breakdown  *savedTable             `json:"breakdown,omitempty"`
}

type savedRanking struct {
	Hits         [][]int        `json:"hits"`
	Depth        int            `json:"depth"`
	Order        []int          `json:"order,omitempty"`
	Interpolated []savedNumbers `json:"interpolated"`
}

// Save writes the results as JSON, with their counts, curves and provenance, so that a reader can
// rerun tests and plots without the data; see [LoadResults]. The file holds the ids of items, labels,
// and the attributes that were annotated or sliced by, but no documents and no text.
//
// A name that ends in .csv, .tex, .md or .html gets the [Results.Table] instead. With .gz, .bz2
// or .zst at its end, the file is compressed.
func (r *Results) Save(path string) error {
	if namesTable(path) {
		return r.Table().Save(path)
	}
	switch atomicfile.Format(path) {
	case ".tsv", ".xlsx", ".xls", ".ods", ".parquet", ".npy", ".xml", ".htm", ".docx", ".pdf", ".png", ".svg":
		return fmt.Errorf("results can't be saved as %s: end it in .json to open them again, or in .csv, .tex, .md or .html for their table", path)
	}
	saved := r.saved()
	return atomicfile.Save(path, func(w io.Writer) error { return json.NewEncoder(w).Encode(saved) })
}

// namesTable is true of a path to which [Results.Save] writes only the table.
func namesTable(path string) bool {
	switch atomicfile.Format(path) {
	case ".csv", ".tex", ".md", ".html":
		return true
	}
	return false
}

func (r *Results) saved() savedResults {
	saved := savedResults{
		savedHeader: savedHeader{savedFormat, firstVersion, r.version},
		Task:        r.e.Task, ItemName: r.e.ItemName, Items: r.e.Items, Interpolation: r.e.Interpolation,
		Settings: r.e.Settings, Notes: r.Notes(), Warnings: r.Warnings(), Diagnostics: r.said, Caveats: r.caveats,
		ClusteredBy: r.clusteredBy, CountedTogether: r.countedTogether,
	}
	if r.clusteredBy != "" {
		saved.Version = latestVersion
	}
	for i, input := range r.e.Inputs {
		saved.Inputs = append(saved.Inputs, savedInput{input.Role, input.Name, r.checksums[i]()})
	}
	for _, a := range r.attributes {
		if a.isSaved {
			saved.Attributes = append(saved.Attributes, savedAttribute{a.Name, r.valuesOf(a)})
		}
	}
	for _, m := range r.e.Measures {
		if m.Pooling.IsCustom() {
			m.Pooling = Pooling{}
		}
		if m.Pooling.rule.hasFormula() {
			saved.Version = latestVersion
		}
		saved.Measures = append(saved.Measures, savedMeasure{m.Name, m.Aliases, m.Unit, m.Pooling.rule, m.LowerIsBetter, m.Descriptive})
	}
	for s := range r.e.Systems {
		saved.Systems = append(saved.Systems, r.savedSystem(s))
	}
	return saved
}

func (r *Results) savedSystem(s int) savedSystem {
	system := r.e.Systems[s]
	saved := savedSystem{
		Name: system.Name, Skipped: system.Skipped,
		Counts: map[string]savedNumbers{}, Values: map[string]savedNumber{}, ItemValues: map[string]savedNumbers{},
	}
	for name, column := range system.Counts {
		saved.Counts[name] = column
	}
	for _, scores := range r.scores[s] {
		if m := scores.measure; m.Pooling.IsCustom() || m.Pooling.rule == nil {
			saved.Values[m.Name] = savedNumber(scores.Value())
			if m.Pooling.IsCustom() || scores.values != nil {
				saved.ItemValues[m.Name] = scores.Values()
			}
		}
	}
	if k := system.Ranking; k != nil {
		interpolated := mapSlice(k.Interpolated, func(levels [recallLevels]float64) savedNumbers { return levels[:] })
		saved.Ranking = &savedRanking{k.Hits, k.Depth, k.Order, interpolated}
	}
	if t := r.breakdown(s); t != nil {
		saved.Breakdown = t.saved()
	}
	return saved
}
