package significance

import (
	"slices"

	"evalnb/evallib"
	"evalnb/evallib/internal/diag"
	"evalnb/evallib/internal/task"
	"evalnb/internal/wording"
)

// An origin is what the results said of the systems and measures that are tested.
// Tests pass it on, since one who only tests never sees the results' table.
type origin []diag.Diagnostic

func originOf(scores ...evallib.Scores) origin {
	type identity struct {
		kind, system, measure, file, text string
		line                              int
	}
	seen := map[identity]bool{}
	return slices.DeleteFunc(task.DiagnosticsOf(scores...), func(d diag.Diagnostic) bool {
		id := identity{d.Kind, d.System, d.Measure, d.File, d.Text, d.Line}
		isRepeat := seen[id]
		seen[id] = true
		return isRepeat
	})
}

// originOfAll is the origin of all the systems under some measures.
func originOfAll(results *evallib.Results, measures []string) (o origin) {
	for _, d := range results.Diagnostics() {
		if d.Measure == "" || slices.Contains(measures, d.Measure) {
			o = append(o, diag.Diagnostic(d))
		}
	}
	return o
}

func (o origin) warnings() []string { return diag.Render(o, diag.Warning) }

func (o origin) diagnostics() (all []evallib.Diagnostic) {
	for _, d := range o {
		all = append(all, evallib.Diagnostic(d))
	}
	return all
}

// mark ends a method by saying that the data is simulated, if it is.
func (o origin) mark(method string) string {
	if diag.Has(o, diag.Simulated) {
		return method + wording.SimulatedMethod
	}
	return method
}

// inherit is for the function that hands a test to the user, which calls it once.
func (t *Test) inherit(scores ...evallib.Scores) {
	if t == nil {
		return
	}
	o := originOf(scores...)
	t.inherited = o.warnings()
	t.Method, t.Warnings, t.Diagnostics = o.mark(t.Method), joinWarnings(t.Warnings, t.inherited), o.diagnostics()
	t.Interval.inherit(scores...)
}

func (i *Interval) inherit(scores ...evallib.Scores) {
	if i == nil {
		return
	}
	o := originOf(scores...)
	i.plainMethod = i.Method
	i.Method, i.Warnings, i.Diagnostics = o.mark(i.Method), joinWarnings(i.Warnings, o.warnings()), o.diagnostics()
}

// warningsInFamily leaves out what a family of tests says for itself: the warnings of
// the results, and doubt about a verdict, which there is on the adjusted p.
func (t *Test) warningsInFamily() []string {
	return slices.DeleteFunc(slices.Clone(t.Warnings), func(warning string) bool {
		return warning == t.doubt || slices.Contains(t.inherited, warning)
	})
}

// joinWarnings appends those of more that are new.
func joinWarnings(warnings, more []string) []string {
	if len(more) == 0 {
		return warnings
	}
	seen := make(map[string]bool, len(warnings))
	for _, warning := range warnings {
		seen[warning] = true
	}
	for _, warning := range more {
		if !seen[warning] {
			seen[warning], warnings = true, append(warnings, warning)
		}
	}
	return warnings
}
