// Package private lets the library's own packages reach what package evallib doesn't export.
// Whatever evallib exports is kept for good, and these are no part of that promise.
//
// evallib imports this package, so its types appear here as type parameters.
// Use them through package task.
package private

import (
	"strings"

	"evalnb/evallib/internal/diag"
	"evalnb/evallib/internal/formula"
)

// Evallib is the [Access] that evallib sets at its start.
var Evallib any

// Access holds the unexported functions of evallib that tasks and tests need.
type Access[Evaluation, Results, Counts, Table, Pooling any] struct {
	// NewResults takes over e without copying it.
	NewResults func(e Evaluation, extras Extras[Counts, Table]) (*Results, error)
	// Trial gives a system's [Detail.Trial], and where the results' items are among the trial's.
	Trial func(r *Results, system string) (trial any, items []int)
	// Describe gives the task, the items, the settings and the inputs with their checksums.
	Describe func(r *Results) Evaluation
	// WithChosenAttributes keeps only the attributes that were annotated, sliced or clustered by.
	WithChosenAttributes func(r *Results) *Results
	// Join gives the items' values in each column of a table that has a row for each id.
	Join func(t *Table, itemName string, items []string) ([]string, [][]string, []diag.Diagnostic, error)
	// Abridge puts lines above a table's rows, and shows each fold in place of its rows.
	Abridge func(t *Table, lead []string, folds []Fold)

	// Follow tells a table which of its notes and warnings its verbs must keep true.
	Follow   func(t *Table, r Remarks)
	NotesOf  func(r Remarks) []string
	DataName func(r *Results) string

	Formula      func(name string, parameters []float64, counts []string) Pooling
	Parameters   func(p Pooling) []float64 // of a formula
	OfRows       func(p Pooling) func(columns [][]float64) formula.Weighted
	Standardize  func(p Pooling, columns [][]float64) [][]float64
	RenameCounts func(p Pooling, rename func(count string) string) Pooling
}

// A Fold is shown in place of a table's rows from Start up to End.
type Fold struct {
	Start, End int
	Texts      []string // of its first cells
}

// Extras are what a task of the library gives beyond an evallib.Evaluation.
type Extras[Counts, Table any] struct {
	Diagnostics []diag.Diagnostic
	Checksums   []func() string // the SHA-256 of each input, which may take a while
	Attributes  []Attribute
	Details     []Detail[Counts, Table] // one for each system
}

// Remarks are what a table says of its systems and measures by name.
type Remarks struct {
	Diagnostics   []diag.Diagnostic
	LowerIsBetter []string // measures
	SystemColumns []string // the headings over systems' names; "system" unless set

	Baseline   string
	OnBaseline []BaselineText // the caption and notes that name it
}

// A BaselineText has [TheBaseline] in place of the baseline's name, which may change.
type BaselineText string

// TheBaseline is no part of any name.
const TheBaseline = "\x00baseline\x00"

// Naming gives the text with the baseline's name.
func (t BaselineText) Naming(baseline string) string {
	return strings.ReplaceAll(string(t), TheBaseline, baseline)
}

// An Attribute describes each item, for slicing. Its value is "" where it is unknown.
type Attribute struct {
	Name  string
	Value func(item int) string
	// IsGiven is set where the user's files hold the values, and not where the task works them out.
	IsGiven bool
}

// A Detail is what a task keeps of one system beyond its counts. Any field may be nil.
// Its functions get the system's present name, and positions among the items that were evaluated.
type Detail[Counts, Table any] struct {
	Explain   func(system string, item int) View
	Breakdown func(system string, items []int) *Table
	// PooledOnly reports whether a measure's value on one item would mislead.
	PooledOnly func(measure string) bool
	// Narrow counts some items again, for a task in which an item's counts depend on the other items.
	Narrow func(items []int) (Counts, Detail[Counts, Table], error)
	Trial  any
	// Ties holds what counting again said of equal scores. It is set on what Narrow gives.
	Ties []diag.Diagnostic
}

// A View is an evallib.View.
type View interface {
	String() string
	MIMEBundle() (map[string][]byte, error)
}

// NewGold is the func(Labelled) *classification.Gold that classification sets at its start.
var NewGold any

// Labelled is a gold standard that another package has worked out.
type Labelled struct {
	Name        string
	IDs         []string
	Labels      [][]string // nil for an item that is left out
	AreSets     bool
	Attributes  []Attribute
	Diagnostics []diag.Diagnostic
}

// LayoutSetting names the setting that says how the gold's or a system's file was read.
func LayoutSetting(role string) string { return "layout of " + role }

// GoldPart names the setting that says which part of a gold was kept, as by a shallow pool.
const GoldPart = "judgments"
