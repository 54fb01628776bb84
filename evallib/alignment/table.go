package alignment

import (
	"slices"
	"strconv"
	"strings"

	"evalnb/evallib/internal/diag"
	"evalnb/evallib/internal/tabular"
	"evalnb/evallib/internal/task"
	"evalnb/evallib/internal/textfile"
	"evalnb/internal/wording"
)

var spec = tabular.Spec{
	Ragged: true,
	Roles: []tabular.Role{
		{Name: "Sentence", Headings: []string{"sentence", "sent", "sentence id", "sent id", "snum"}, Optional: true},
		{Name: "Source", Headings: []string{"source", "src"}, Optional: true},
		{Name: "Target", Headings: []string{"target", "tgt", "trg"}, Optional: true},
		{Name: "Type", Headings: []string{"type", "kind", "label"}, Optional: true},
	},
	Orders: []tabular.Order{tabular.In("Sentence", "Source", "Target", tabular.More)},
	IsRow:  hasThreeNumbers,
}

func hasThreeNumbers(fields []string) bool {
	numbers := 0
	for _, field := range fields {
		if textfile.IsNumber(field) {
			numbers++
		}
	}
	return numbers >= 3
}

func statesRoles(f *textfile.File) bool {
	return slices.ContainsFunc(spec.Roles, func(role tabular.Role) bool { return f.Call.Stated(role.Name) != nil })
}

// isTableOfLinks tells NAACL's notation, with a row for each link, from Pharaoh's and from beads.
func isTableOfLinks(f *textfile.File) bool {
	if statesRoles(f) || f.Layout.Separator != "" || f.Layout.Header || tabular.FormatOf(f) != textfile.Text {
		return true
	}
	for line := range strings.Lines(string(f.Peek().Data)) {
		fields := naaclFields(strings.ReplaceAll(strings.TrimSpace(line), "|", " "))
		isLink := func(field string) bool { _, _, ok := parseLink(field); return ok }
		switch {
		case strings.Contains(line, "|||") || strings.HasPrefix(line, "["):
			return false
		case f.Layout.IsComment(line) || textfile.IsTitle(line):
		case slices.ContainsFunc(fields, isLink):
			return false
		case hasThreeNumbers(fields):
			return true
		}
	}
	return false
}

func (r *reader) readTable(f *textfile.File) error {
	t, err := tabular.Open(f, spec)
	if err != nil {
		return err
	}
	fieldsOf := func(row tabular.Row) ([]string, error) { return naaclFields(strings.Join(row.Fields, " ")), nil }
	if t.HasHeader() || statesRoles(f) {
		if err := settleColumns(t); err != nil {
			return err
		}
		confidence := t.Confidences()
		fieldsOf = func(row tabular.Row) ([]string, error) { return linkFields(t, confidence, row) }
	} else {
		t.Assign("Type", t.Spare()...) // NAACL's S or P, and a confidence
	}
	rows, lastLine := 0, 0
	err = t.Each(func(line tabular.Line) error {
		rows++
		fields, err := fieldsOf(line.Row)
		if err != nil {
			return err
		}
		if err := r.readNumberedLink(fields, line.Line); err != nil {
			return f.Errorf(line.Line, "%w", err)
		}
		lastLine = line.Line
		return nil
	})
	const enoughRows = 5
	if f.EndsUnended() && r.bareLines == 1 && r.lastBareLine == lastLine && rows >= enoughRows {
		f.Report(lastLine, diag.Warnf(diag.CutOff, "this last line has no line end, and is the only one without S, P or a confidence: is the file cut off?"))
	}
	return err
}

// settleColumns finds the roles that have no usual heading. A heading may go on, as source_word does, and
// the source and the target may be named after their languages, if they follow the sentence.
func settleColumns(t *tabular.Table) error {
	if t.HasHeader() && t.Header.IsNameless(t.Rows[0]) && !statesRoles(t.File()) {
		return t.File().Errorf(t.Header.Line, "this looks like the header that pandas or R gives columns without names; if so, use %s, and if it is a row, %s",
			t.InOrder(true), t.With("Layout.NoHeader", true))
	}
	for _, role := range spec.Roles[:3] {
		begins := func(c tabular.Column) bool {
			return slices.ContainsFunc(role.Headings, func(start string) bool {
				return strings.HasPrefix(strings.ToLower(strings.TrimLeft(c.Heading, "# ")), start)
			})
		}
		if at := slices.IndexFunc(t.Spare(), begins); at >= 0 && !t.Column(role.Name).Found() {
			t.Assign(role.Name, t.Spare()[at])
		}
	}
	sentence := t.Column("Sentence")
	if sentence.Found() && !t.Column("Source").Found() && !t.Column("Target").Found() && sentence.At+2 < t.Width {
		t.Assign("Source", t.At(sentence.At+1))
		t.Assign("Target", t.At(sentence.At+2))
	}
	for _, role := range spec.Roles[:3] {
		if !t.Column(role.Name).Found() {
			return t.Lacks(role.Name)
		}
	}
	for _, column := range t.Spare() {
		if !t.Column("Type").Found() && !t.IsStated("Type") && column.Share(isMark) > 0 {
			t.Assign("Type", column)
		}
	}
	if len(t.Spare()) > 1 || !t.Confidences().Found() {
		task.DoubtUnnamed(t, "Type", "all links are sure")
	}
	return nil
}

func isMark(field string) bool { return strings.EqualFold(field, "S") || strings.EqualFold(field, "P") }

// linkFields gives a row as NAACL would write it.
func linkFields(t *tabular.Table, confidence tabular.Column, row tabular.Row) (fields []string, err error) {
	if len(row.Fields) < len(t.Header.Fields) {
		t.File().Report(row.Line, diag.Warnf(diag.CutOff, "this row has %d of the header's %d fields, and the rest are read as empty",
			len(row.Fields), len(t.Header.Fields)))
	}
	for _, role := range spec.Roles[:3] {
		n, err := t.Column(role.Name).Float(row) // pandas writes 1.0
		if err != nil {
			return nil, err
		}
		fields = append(fields, strconv.FormatFloat(n, 'f', -1, 64))
	}
	if mark := t.Column("Type").Value(row); isMark(mark) {
		fields = append(fields, mark)
	} else if mark != "" {
		return nil, t.File().Errorf(row.Line, "%s is not S or P; %s can make it one",
			textfile.Excerpt(mark), wording.Cure("Layout.Rename", "--read rename=OLD=NEW"))
	}
	if number := confidence.Value(row); number != "" {
		fields = append(fields, strings.Replace(number, ",", ".", 1))
	}
	return fields, nil
}
