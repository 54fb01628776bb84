package task

import (
	"evalnb/evallib"
	"evalnb/evallib/internal/diag"
	"evalnb/evallib/internal/formula"
	"evalnb/evallib/internal/private"
)

type (
	extras = private.Extras[evallib.SystemCounts, evallib.Table]
	detail = private.Detail[evallib.SystemCounts, evallib.Table]
)

var core = private.Evallib.(private.Access[evallib.Evaluation, evallib.Results, evallib.SystemCounts, evallib.Table, evallib.Pooling])

// Abridge puts lines above a table's rows, and shows each fold in place of its rows. The table keeps them all as data.
func Abridge(t *evallib.Table, lead []string, folds []private.Fold) { core.Abridge(t, lead, folds) }

// Formula pools these counts by one of package formula's.
func Formula(name string, parameters []float64, counts ...string) evallib.Pooling {
	return core.Formula(name, parameters, counts)
}

// Parameters gives those of a [Formula].
func Parameters(p evallib.Pooling) []float64 { return core.Parameters(p) }

// OfRows is nil unless p is a rule on rows. What it gives takes a column for each of p.Counts().
func OfRows(p evallib.Pooling) func(columns [][]float64) formula.Weighted { return core.OfRows(p) }

// Standardize applies the formula.Formula's Standardize of a rule on rows, if it has one.
func Standardize(p evallib.Pooling, columns [][]float64) [][]float64 {
	return core.Standardize(p, columns)
}

// TrialOf gives the trial behind a system's results, and where res.Items() are among the trial's items.
// It fails for another task's results, and for those from a file.
func TrialOf[Trial any](res *evallib.Results, system string) (trial Trial, items []int, ok bool) {
	kept, items := core.Trial(res, system)
	trial, ok = kept.(Trial)
	return trial, items, ok
}

// Describe gives the task, the items, the settings and the inputs of some results. None of it may be changed.
func Describe(res *evallib.Results) evallib.Evaluation { return core.Describe(res) }

// WithChosenAttributes keeps only the attributes that a saved file would, since the others may hold private text.
func WithChosenAttributes(res *evallib.Results) *evallib.Results {
	return core.WithChosenAttributes(res)
}

// DiagnosticsOf gives what concerns these scores when they stand side by side, ready for diag.Render.
func DiagnosticsOf(scores ...evallib.Scores) []diag.Diagnostic {
	var all []diag.Diagnostic
	var systems []string
	for _, s := range scores {
		own := []string{s.System()}
		if s.System() == "" { // its items are the systems
			own = s.Items()
		}
		systems = append(systems, own...)
		for _, d := range s.Diagnostics() {
			all = append(all, diag.Diagnostic(d))
		}
	}
	return diag.About(all, systems...)
}

// NotesOf words the notes among a table's remarks.
func NotesOf(r private.Remarks) []string { return core.NotesOf(r) }

// Follow makes a table's Head, Keep and Rename word again the notes and warnings that came from these remarks.
func Follow(t *evallib.Table, r private.Remarks) { core.Follow(t, r) }

// DataName names the results' data for a caption. It is "" for data that came from no file.
func DataName(res *evallib.Results) string { return core.DataName(res) }

// Join gives the items' values in each column of a table that has a row for each id, as Results.Annotate finds them.
func Join(t *evallib.Table, itemName string, items []string) (columns []string, values [][]string, said []diag.Diagnostic, err error) {
	return core.Join(t, itemName, items)
}
