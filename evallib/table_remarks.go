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

func (r remarks) notes() (notes []string) {
	if len(r.LowerIsBetter) > 0 {
		notes = append(notes, "Lower is better for "+names.List(r.LowerIsBetter, len(r.LowerIsBetter))+".")
	}
	return append(notes, notesOf(r.Diagnostics)...)
}

// follow tells t which of its notes and warnings are remarks.
func (t *Table) follow(r private.Remarks) {
	if r.SystemColumns == nil {
		r.SystemColumns = []string{"system"}
	}
	t.remarks = remarks(r)
	t.forgetAbsentSystems()
}

func (t *Table) reword(r remarks) {
	warnings := func(r remarks) []string { return diag.Render(r.Diagnostics, diag.Warning) }
	t.notes = replaced(t.notes, t.remarks.notes(), r.notes())
	t.warnings = replaced(t.warnings, warnings(t.remarks), warnings(r))
	for _, text := range r.OnBaseline {
		before, after := text.Naming(t.remarks.Baseline), text.Naming(r.Baseline)
		if t.caption == before {
			t.caption = after
		}
		t.notes = replaced(t.notes, []string{before}, []string{after})
	}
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

// systemColumns gives the positions of the columns that hold systems' names.
func (t *Table) systemColumns() []int {
	return slices.DeleteFunc(upTo(len(t.columns)), func(c int) bool {
		return !slices.Contains(t.remarks.SystemColumns, t.columns[c])
	})
}

func (t *Table) forgetAbsentSystems() {
	columns := t.systemColumns()
	// Where Keep has dropped such a column, the rows are about systems that they don't name.
	if len(columns) < len(t.remarks.SystemColumns) || t.remarks.Diagnostics == nil {
		return
	}
	r := t.remarks
	// The marks rest on the baseline, even if its row is gone.
	shown := []string{r.Baseline}
	for _, c := range columns {
		for _, row := range t.rows {
			if name := row[c].Text; name != shown[len(shown)-1] {
				shown = append(shown, name)
			}
		}
	}
	r.Diagnostics = diag.About(r.Diagnostics, shown...)
	t.reword(r)
}

// forgetAbsentMeasures forgets those that had a column among the former ones, and have none left.
func (t *Table) forgetAbsentMeasures(former []string) {
	isAbsent := func(measure string) bool {
		isOfMeasure := func(heading string) bool { return heading == measure || strings.HasPrefix(heading, measure+" ") }
		return measure != "" && slices.ContainsFunc(former, isOfMeasure) && !slices.ContainsFunc(t.columns, isOfMeasure)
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

// withColumnRenamed serves a measure's column, and one of systems.
func (r remarks) withColumnRenamed(old, new string) remarks {
	if i := slices.Index(r.SystemColumns, old); i >= 0 {
		r.SystemColumns = slices.Replace(slices.Clone(r.SystemColumns), i, i+1, new)
	}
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

// onWarnings gives the notes that speak of the warnings, and so belong wherever those go.
func (r remarks) onWarnings() []string {
	isOther := func(d diag.Diagnostic) bool { return d.Kind != diag.WarningScope }
	return notesOf(slices.DeleteFunc(slices.Clone(r.Diagnostics), isOther))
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
