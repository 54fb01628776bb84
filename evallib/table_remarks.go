package evallib

import (
	"slices"
	"strings"

	"evalnb/evallib/internal/diag"
	"evalnb/evallib/internal/names"
	"evalnb/evallib/internal/private"
	"evalnb/evallib/internal/textfile"
)

// remarks are the notes and warnings of a table that name its systems and measures, as data.
// The verbs word them again, so that a caption speaks of the rows and columns that are left, by their new names.
type remarks private.Remarks

// systemHeading heads the column of the systems that remarks are about, until it is renamed.
const systemHeading = "system"

func (r remarks) notes() (notes []string) {
	if r.Baseline != "" {
		notes = append(notes, "The baseline is "+r.Baseline+".")
	}
	if len(r.LowerIsBetter) > 0 {
		notes = append(notes, "Lower is better for "+names.List(r.LowerIsBetter, len(r.LowerIsBetter))+".")
	}
	return append(notes, notesOf(r.Diagnostics)...)
}

// follow tells t which of its notes and warnings are remarks.
func (t *Table) follow(r private.Remarks) {
	t.remarks, t.systemColumn = remarks(r), systemHeading
	t.forgetAbsentSystems()
}

func (t *Table) reword(r remarks) {
	warnings := func(r remarks) []string { return diag.Render(r.Diagnostics, diag.Warning) }
	t.notes = replaced(t.notes, t.remarks.notes(), r.notes())
	t.warnings = replaced(t.warnings, warnings(t.remarks), warnings(r))
	t.remarks = r
}

// replaced puts the lines that only after has where those that only before has were.
func replaced(lines, before, after []string) []string {
	isGone := isIn(slices.DeleteFunc(slices.Clone(before), isIn(after)))
	at := slices.IndexFunc(lines, isGone)
	if at < 0 {
		return lines
	}
	lines = slices.DeleteFunc(slices.Clone(lines), isGone)
	return slices.Insert(lines, at, slices.DeleteFunc(after, isIn(before))...)
}

func isIn(lines []string) func(string) bool {
	set := make(map[string]bool, len(lines))
	for _, line := range lines {
		set[line] = true
	}
	return func(line string) bool { return set[line] }
}

func (t *Table) forgetAbsentSystems() {
	c := slices.Index(t.columns, t.systemColumn)
	if c < 0 || t.remarks.Diagnostics == nil {
		return
	}
	r := t.remarks
	// The marks rest on the baseline, even if its row is gone.
	shown := []string{r.Baseline}
	for _, row := range t.rows {
		if name := row[c].Text; name != shown[len(shown)-1] {
			shown = append(shown, name)
		}
	}
	r.Diagnostics = diag.About(r.Diagnostics, shown...)
	t.reword(r)
}

func (t *Table) forgetAbsentMeasures() {
	isAbsent := func(measure string) bool {
		isOfMeasure := func(heading string) bool { return heading == measure || strings.HasPrefix(heading, measure+" ") }
		return measure != "" && !slices.ContainsFunc(t.columns, isOfMeasure)
	}
	r := t.remarks
	r.LowerIsBetter = slices.DeleteFunc(slices.Clone(r.LowerIsBetter), isAbsent)
	r.Diagnostics = slices.DeleteFunc(slices.Clone(r.Diagnostics), func(d diag.Diagnostic) bool { return isAbsent(d.Measure) })
	t.reword(r)
}

func (r remarks) withSystemRenamed(old, new string) remarks {
	if old == "" {
		return r
	}
	if r.Baseline == old {
		r.Baseline = new
	}
	r.Diagnostics = diag.Renamed(r.Diagnostics, old, new)
	return r
}

func (r remarks) withMeasureRenamed(old, new string) remarks {
	r.LowerIsBetter, r.Diagnostics = slices.Clone(r.LowerIsBetter), slices.Clone(r.Diagnostics)
	if i := slices.Index(r.LowerIsBetter, old); i >= 0 {
		r.LowerIsBetter[i] = new
	}
	for i, d := range r.Diagnostics {
		if d.Measure == old && old != "" {
			r.Diagnostics[i].Measure = new
		}
	}
	return r
}

func (r *Results) remarks() private.Remarks {
	said := private.Remarks{Diagnostics: r.diagnostics()}
	for _, measure := range r.e.Measures {
		if measure.LowerIsBetter {
			said.LowerIsBetter = append(said.LowerIsBetter, measure.Name)
		}
	}
	return said
}

// dataName names the gold's file, or the one file of scores, without its folder. It is "" if there is none.
func (r *Results) dataName() string {
	if len(r.e.Inputs) == 0 {
		return ""
	}
	first := r.e.Inputs[0]
	isData := first.Role == "gold" || (first.Role == "scores" && len(r.e.Inputs) == 1)
	// A reader is named after its role.
	isFile := first.Name != first.Role && first.Name != (textfile.Source{}).Name()
	if !isData || !isFile {
		return ""
	}
	return diag.FileName(first.Name)
}
