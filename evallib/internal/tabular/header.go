package tabular

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"evalnb/evallib/internal/textfile"
)

// isHeading reports whether a field is a role's heading, perhaps with a word for a side, as pred_label has.
func (t *Table) isHeading(field string) bool {
	if field == "" || len(field) > 100 {
		return false
	}
	author := textfile.AuthorOf(field)
	isOwn := func(role Role) bool { return Row{Fields: []string{field}}.FindBy(author, role.ownHeadings()...) == 0 }
	return t.isListed(field) || author != textfile.Anyone && slices.ContainsFunc(t.spec.Roles, isOwn)
}

// isListed reports whether a field is stated for a role, or is one of its usual headings.
func (t *Table) isListed(field string) bool {
	if t.listed == nil {
		t.listed = map[string]bool{}
		for _, role := range t.spec.Roles {
			stated := slices.DeleteFunc(slices.Clone(t.file.Call.Stated(role.Name)), isPosition)
			for _, heading := range slices.Concat(role.Headings, role.Gold, role.System, role.Vague, stated) {
				t.listed[textfile.FoldHeading(textfile.Composed(heading))] = true
			}
		}
	}
	isNumbered := func(role Role) bool { return role.Numbered != nil && role.isNumbered(field) }
	return t.listed[textfile.FoldHeading(field)] || slices.ContainsFunc(t.spec.Roles, isNumbered)
}

// isPosition is true of a stated column that needs no header.
func isPosition(stated string) bool {
	_, err := strconv.Atoi(stated)
	return err == nil || stated == textfile.None
}

// named counts the headings in a row.
func (t *Table) named(row Row) (n int) {
	const mostColumns = 200
	for _, field := range row.Fields[:min(len(row.Fields), mostColumns)] {
		if t.isHeading(field) {
			n++
		}
	}
	return n
}

func (t *Table) namesRoles(row Row) bool { return !t.isSureRow(row) && t.named(row) > 0 }

// isPlainlyHeader asks for more than one usual heading, which could be a label such as "question".
func (t *Table) isPlainlyHeader(row Row) bool {
	startsWithID := len(row.Fields) > 1 && Row{Fields: row.Fields[:1]}.Find(IDHeadings()...) == 0
	return !hasNumber(row) && (startsWithID || t.named(row) > 1)
}

// isSureHeading leaves out the headings that may well be values, such as gold, class and system.
func isSureHeading(field string) bool {
	return textfile.WordsOf(field).EndIn("label labels pred preds prediction predictions predicted") && !hasDigit(field) ||
		textfile.FoldHeading(field) == "ytrue"
}

// statesNumbers reports whether the user named a column by its number, and none by a heading.
func (t *Table) statesNumbers() (states bool) {
	for _, role := range t.spec.Roles {
		for _, stated := range t.file.Call.Stated(role.Name) {
			if !isPosition(stated) {
				return false
			}
			states = states || stated != textfile.None
		}
	}
	return states
}

func (t *Table) statesHeadings() bool {
	return slices.ContainsFunc(t.spec.Roles, func(role Role) bool {
		return slices.ContainsFunc(t.file.Call.Stated(role.Name), func(stated string) bool { return !isPosition(stated) })
	})
}

// hasHeader decides whether the first row names the columns.
func (t *Table) hasHeader() bool {
	first := t.Rows[0]
	mayLackOne := t.spec.Orders != nil || t.spec.IsRow != nil || t.statesNumbers()
	switch {
	case t.headings == headerPresent: // the keys of JSON are never a row
		return true
	case t.layout.Header || t.layout.NoHeader:
		return t.layout.Header
	case t.headings == headerAbsent:
		return false
	case t.spec.AnyHeadings && t.spec.IsRow != nil:
		return !t.isSureRow(first) || t.statesHeadings() && t.named(first) > 0
	case t.spec.AnyHeadings:
		return t.hasHeaderOfAnyNames()
	case !mayLackOne || t.statesHeadings() && t.named(first) > 0:
		return true
	case len(t.Rows) > 1 && first.IsNameless(t.Rows[1]):
		t.file.Doubtf(first.Line, "this line was skipped as a header without names; if it is a row, use %s",
			t.With("Layout.NoHeader", true))
		return true
	case t.isSureRow(first):
		return false
	case t.spec.Matrices && t.hasNamesOverMatrix():
		return true
	case t.named(first) > 0:
		return t.isHeaderByItsNames()
	case t.statesHeadings() && !t.recurs(first):
		return true
	case t.isUnlikeTheRows():
		if first.Fields[0] != "" {
			t.doubtHeader()
		}
		return true
	case t.mayHavePandasHeader():
		t.file.Doubtf(first.Line, "this line was read as an item; "+
			"if it is the header that pandas gives columns without names, use %s", t.With("Layout.Header", true))
	}
	return false
}

// mayHavePandasHeader reports a first row of 0 and 1 that begins no count, or a 0 above fractions or texts.
func (t *Table) mayHavePandasHeader() bool {
	const fewestRows = 4
	first, rest := t.Rows[0].Fields, t.Rows[1:min(len(t.Rows), sampleRows)]
	if slices.Equal(first, []string{"0", "1"}) {
		return len(rest) > 0 && rest[0].Fields[0] != "1"
	}
	isLikeFirst := func(row Row) bool {
		if len(row.Fields) > 0 && IsNumber(row.Fields[0]) {
			return !strings.ContainsAny(row.Fields[0], ".,eE")
		}
		return !t.file.Verbatim // 0 may be a label among words, but it is hardly a text
	}
	return slices.Equal(first, []string{"0"}) && len(t.Rows) >= fewestRows && !slices.ContainsFunc(rest, isLikeFirst)
}

// hasNamesOverMatrix reports that only the first row lacks numbers. One or two columns of
// whole numbers are no matrix: they are a list of labels, perhaps with ids.
func (t *Table) hasNamesOverMatrix() bool {
	isMatrix := t.Width > 2 && len(t.Rows) > 1
	for _, row := range t.Rows[1:min(len(t.Rows), sampleRows)] {
		if slices.ContainsFunc(row.Fields, func(field string) bool { return !IsNumber(field) }) {
			return false
		}
		first, _ := textfile.ParseNumber(row.Fields[0])
		isMatrix = isMatrix || first < 1 && first != math.Trunc(first)
	}
	return isMatrix && !slices.ContainsFunc(t.Rows[0].Fields[min(1, t.Width-1):], IsNumber) && !hasNumber(t.Rows[0])
}

// hasHeaderOfAnyNames is true unless the first row reads like data. If it has the stated columns, they are headings.
func (t *Table) hasHeaderOfAnyNames() bool {
	first := t.Rows[0]
	if len(t.Rows) == 1 || t.statesHeadings() || !t.readsLikeData(first) {
		return true
	}
	holdsStated := t.statesNumbers()
	for _, role := range t.spec.Roles {
		for _, stated := range t.file.Call.Stated(role.Name) {
			holdsStated = holdsStated && (stated == textfile.None || slices.Contains(first.Fields, stated))
		}
	}
	if holdsStated || first.IsNameless(t.Rows[1]) {
		t.doubtHeader()
		return true
	}
	mayBeNames := len(slices.Compact(slices.Sorted(slices.Values(first.Fields)))) == len(first.Fields)
	if mayBeNames && !t.statesNumbers() {
		t.file.Doubtf(first.Line, "this line looks like data and was read as such; if it is a header, use %s",
			t.With("Layout.Header", true))
	}
	return false
}

// readsLikeData reports whether a row has numbers where names would be, or values that the rows under it have.
func (t *Table) readsLikeData(first Row) bool {
	id, values := first.Fields[0], first.Fields[1:]
	isOverNumbers := !textfile.IsNumber(id) && textfile.IsNumber(t.Rows[1].Fields[0]) && !t.layout.IsMissing(id)
	if id == "" || isOverNumbers || first.Find(t.spec.Roles[0].Headings...) >= 0 || t.isPlainlyHeader(first) && !t.recurs(first) {
		return false
	}
	isValue := map[string]bool{}
	for _, value := range values {
		isValue[value] = value != ""
	}
	for _, row := range t.Rows[1:min(len(t.Rows), sampleRows)] {
		if slices.ContainsFunc(row.Fields[1:], func(field string) bool { return isValue[field] }) && !slices.Equal(row.Fields, first.Fields) {
			return true
		}
	}
	return textfile.IsNumber(id) || !slices.ContainsFunc(values, func(value string) bool { return !IsNumber(value) })
}

func (t *Table) doubtHeader() {
	t.file.Doubtf(t.Rows[0].Line, "this line was read as a header; if it is an item, use %s",
		t.With("Layout.NoHeader", true))
}

// isHeaderByItsNames is for a first row with a usual heading, which may also be a value, as "system" may.
func (t *Table) isHeaderByItsNames() bool {
	first := t.Rows[0]
	last := first.Fields[len(first.Fields)-1]
	switch {
	case t.isPlainlyHeader(first) || t.named(first) > 1:
		return true
	case t.Width == 1 && isSureHeading(last) && t.Rows[min(1, len(t.Rows)-1)].Fields[0] != last:
		return true
	case t.Width == 1 && !t.isListed(last):
		return false
	case t.recurs(first) && (t.Width < 3 || hasNumber(first)):
		return false
	case t.Width < 3 && !t.isUnlikeTheRows() && !slices.ContainsFunc(first.Fields, isSureHeading) && t.mayBeRow(first):
		t.doubtHeader()
	}
	return true
}

// mayBeRow is false of words above numbers, and of a row that begins with no id.
func (t *Table) mayBeRow(first Row) bool {
	overNumbers := len(t.Rows) > 1 && !hasNumber(first) && hasNumber(t.Rows[1])
	return first.Fields[0] != "" && !overNumbers && (t.Width == 1 || !t.isHeading(first.Fields[0]))
}

// isUnlikeTheRows finds a header of unknown names: it has no id, as data frames write it, or the only one without
// a digit, or it is the only row without a number.
func (t *Table) isUnlikeTheRows() bool {
	first, below := t.Rows[0], t.Rows[1:min(len(t.Rows), sampleRows)]
	if t.spec.IsRow != nil {
		isAboveRows := len(below) > 0 && len(first.Fields) == t.Width && t.isSureRow(below[0])
		return isAboveRows && !hasNumber(first) && !t.recurs(first)
	}
	if t.Width < 2 || len(below) < 2 || hasDigit(first.Fields[0]) || first.Fields[0] != "" && t.recurs(first) {
		return false
	}
	haveIDs := !slices.ContainsFunc(below, func(row Row) bool { return !hasDigit(row.Fields[0]) })
	haveNumbers := !slices.ContainsFunc(below, func(row Row) bool { return !hasNumber(row) })
	return haveIDs || t.Width > 2 && haveNumbers && !hasNumber(first)
}

func (t *Table) takeHeader() {
	t.Header, t.top = t.Rows[0], t.Rows[0].Line
	t.Rows = t.Rows[1:]
	if t.Format == textfile.Text || t.Format == textfile.XLSX {
		t.Rows = slices.DeleteFunc(t.Rows, t.repeatsHeader)
	}
}

// repeatsHeader finds the header again where files were joined, and warns of it.
func (t *Table) repeatsHeader(row Row) bool {
	repeats := t.HasHeader() && len(row.Fields) > 1 && slices.Equal(row.Fields, t.Header.Fields)
	if repeats {
		t.file.WarnOfRepeatedHeader(row.Line)
	}
	return repeats
}

// heading is "" for a column without one, or with the one that pandas and R make up for an index.
func (t *Table) heading(column int) string {
	if column >= len(t.Header.Fields) {
		return ""
	}
	heading := t.Header.Fields[column]
	isMadeUp := heading == "Unnamed: 0" || heading == "...1" || heading == "__index_level_0__" || heading == "_row"
	if isMadeUp && t.Width > 1 {
		return ""
	}
	return heading
}
