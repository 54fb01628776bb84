package agreement

import (
	"fmt"
	"slices"
	"strings"

	"evalnb/evallib/internal/diag"
	"evalnb/evallib/internal/names"
	"evalnb/evallib/internal/tabular"
	"evalnb/evallib/internal/textfile"
)

// isLong reports whether the table has a row per rating, and then has found what columns it can.
func (t *reading) isLong() bool {
	user := t.Find(headings("user")...)
	if user.IsSpare() && !t.Column("Coder").Found() && !t.IsStated("Coder") && t.Find("label", "rating").Found() {
		t.Assign("Coder", user) // elsewhere, users may be the items
	}
	coder, label := t.Column("Coder"), t.Column("Label")
	first := t.At(max(t.Column("Item").At, 0))
	switch {
	case t.IsStated("Coder") || t.IsStated("Label") || t.IsStated("Labels"):
		return true
	case coder.At == 0 && t.file.Layout.Transposed && !label.Found(): // the corner of a table with coders in rows
		return false
	case coder.Found(): // unless a wide table's coder is called "judge"
		return coder.At == 0 || label.Found() || !first.IsDistinct()
	case t.Width != 3 || t.IsStated("Item") || first.At > 0 || !areTriples(t.Rows):
		return false
	}
	t.Assign("Item", t.At(0))
	t.Assign("Coder", t.At(1))
	t.Assign("Label", t.At(2))
	t.file.Doubtf(0, "read as a long table of item, coder and label; %s makes that certain",
		t.with(textfile.Settings{"Item": t.At(0).Name(), "Coder": t.At(1).Name(), "Label": t.At(2).Name()}))
	return true
}

// areTriples reports whether three columns have items that repeat, and then names that are not labels.
func areTriples(rows []tabular.Row) bool {
	coders := map[string]bool{}
	for _, row := range rows {
		coders[row.Fields[1]] = true
	}
	isLabelOrItem := func(row tabular.Row) bool {
		return coders[row.Fields[2]] || coders[row.Fields[0]] && !textfile.IsNumber(row.Fields[0])
	}
	if slices.ContainsFunc(rows, isLabelOrItem) {
		return false
	}
	var items vocabulary
	for _, row := range rows {
		items.index(row.Fields[0])
	}
	return 4*len(items.names) <= 3*len(rows)
}

func isID(column tabular.Column) bool { return textfile.WordsOf(column.Heading).EndIn("id") }

// settleLong gives a role that has no column the only one that is left.
func (t *reading) settleLong() error {
	if label := t.Column("Label"); !t.IsStated("Label") && isID(label) && label.IsDistinct() {
		t.Assign("Label") // annotation_id numbers the rows
	}
	repeating := keep(t.Spare(), func(c tabular.Column) bool { return isID(c) && !c.IsDistinct() })
	if item := t.Column("Item"); len(repeating) > 0 && item.Found() && !t.IsStated("Item") && item.IsDistinct() {
		t.Assign("Item", repeating[0]) // and so does id, beside tweet_id
	}
	if t.Width == 3 && t.Column("Coder").At == 1 && len(t.Spare()) == 2 {
		t.Assign("Item", t.At(0))
	}
	for _, role := range []string{"Item", "Coder", "Label"} {
		isSettled := role == "Coder" && t.IsStated(role) || role == "Label" && t.IsStated("Labels")
		if isSettled || t.Column(role).Found() {
			continue
		}
		left := t.Spare()
		if t.Width > 3 && role != "Item" {
			left = slices.DeleteFunc(left, isRemarks)
		}
		if len(left) == 0 && role == "Item" && t.At(0).IsIndex() {
			left = []tabular.Column{t.At(0)}
		}
		if len(left) != 1 {
			return t.lacks(role, left)
		}
		t.Assign(role, left...)
	}
	return nil
}

// lacks is the error for a role of a long table that several columns could play, or none.
func (t *reading) lacks(role string, left []tabular.Column) error {
	coder, line := t.Column("Coder"), t.Header.Line
	if role == "Item" && coder.Found() && coder.IsDistinct() && len(left) > 1 && !t.IsStated("Label") {
		return t.file.Errorf(line, "a wide table needs a row per item, not per coder; use %s", t.turned(coder))
	}
	problem := fmt.Sprintf("a long table needs the columns item, coder and label, but there is no %s",
		strings.ToLower(role))
	if len(left) > 0 {
		const mostCures = 6
		if item := t.Column("Item"); len(left) > mostCures && item.Found() {
			left = keep(left, func(c tabular.Column) bool { return !isOfItem(t.Sample(), item, c) })
		}
		problem = fmt.Sprintf("the table has a row per rating, but which column is the %s: %s? Use %s",
			strings.ToLower(role), names.List(namesOf(left), 8), t.Cures(role, left...))
	}
	flags := keep(left, func(c tabular.Column) bool { return c.Share(isFlag) == 1 })
	switch {
	case role == "Label" && len(flags) > 1:
		problem += "; or, for several labels a rating, " + t.With("Labels", namesOf(flags))
	case role == "Coder":
		problem += "; if the coders are unknown, use " + t.With("Coder", textfile.None)
	}
	return t.file.Errorf(line, "%s", problem)
}

// isOfItem reports whether a column has one value for each item.
func isOfItem(rows []tabular.Row, item, column tabular.Column) bool {
	values := map[string]string{}
	for _, row := range rows {
		if first, seen := values[item.Text(row)]; seen && first != column.Text(row) {
			return false
		}
		values[item.Text(row)] = column.Text(row)
	}
	return true
}

func (t *reading) long() (*Ratings, error) {
	if err := t.settleLong(); err != nil {
		return nil, err
	}
	item, group, coder, label := t.Column("Item"), t.Column("Group"), t.Column("Coder"), t.Column("Label")
	flags := t.Several("Labels")
	flagged := t.labelsOf("Labels")
	t.entries, t.anonymous = make([]entry, 0, len(t.Rows)), !coder.Found()
	items, coders := make([]int32, len(t.Rows)), make([]int32, len(t.Rows)) // of every row, with a rating or not
	for i, row := range t.Rows {
		var err error
		if items[i], err = t.itemOf(i, item, group); err != nil {
			return nil, err
		}
		if coder.Found() && coder.Text(row) == "" {
			return nil, t.file.Errorf(row.Line, "the coder is empty; every row needs one")
		}
		coders[i] = t.coders.index(coder.Text(row))
		if flags == nil {
			t.rate(items[i], coders[i], &label, row)
		} else if err := t.rateByFlags(items[i], coders[i], flags, flagged, row); err != nil {
			return nil, err
		}
	}
	last := t.Rows[len(t.Rows)-1]
	const cutOff = "the last %s, %s, has fewer rows than any other; if the file was cut off, ratings are lost"
	if endsEarly(items, coders) {
		t.file.Report(last.Line, diag.Warnf(diag.CutOff, cutOff, "item", item.Text(last)))
	} else if endsEarly(coders, items) {
		t.file.Report(last.Line, diag.Warnf(diag.CutOff, cutOff, "coder", coder.Text(last)))
	}
	t.sortOutSpare(items)
	return t.finish()
}

// sortOutSpare makes attributes of the columns that have one value for each item. Another may hold
// the labels that were meant, or tell apart a coder's ratings of one item.
func (t *reading) sortOutSpare(items []int32) {
	var ofItems, ofRatings []tabular.Column
	for _, column := range t.Spare() {
		varies := false
		for i := 0; i < len(items) && !varies; i++ {
			varies = column.Text(t.Rows[i]) != column.Text(t.firstRows[items[i]])
		}
		if varies {
			ofRatings = append(ofRatings, column)
		} else {
			ofItems = append(ofItems, column)
		}
	}
	t.describeItems(ofItems)
	if len(ofRatings) > 0 && !t.IsStated("Group") {
		t.cureOfRepeats = ". If a column tells the two apart, use " + t.Cures("Group", ofRatings...)
	}
	rivals := keep(ofRatings, func(c tabular.Column) bool { return !isRemarks(c) && t.holdsLabels(c) })
	if len(rivals) > 0 && !t.IsStated("Label") && !t.IsStated("Labels") {
		t.file.Doubtf(t.Header.Line, "the labels were read from %v, and not from %s; for those, use %s",
			t.Column("Label"), names.List(namesOf(rivals), 5), t.Cures("Label", rivals...))
	}
}

// labelsOf gives the labels that head a role's columns: joy for is_joy, if "is_*" was stated.
func (t *reading) labelsOf(role string) []string {
	labels := namesOf(t.Several(role))
	for i, heading := range labels {
		labels[i] = canonical(t.file.Layout.Renamed(tabular.WithoutPattern(heading, t.file.Call.Stated(role))))
	}
	return labels
}

func isFlag(field string) bool {
	return isSet(field) || canonical(field) == "0" || strings.EqualFold(field, "false")
}

func isSet(field string) bool { return canonical(field) == "1" || strings.EqualFold(field, "true") }

// rateByFlags adds the set of the labels whose columns hold 1. A row that leaves all of them out is no rating.
func (t *reading) rateByFlags(item, coder int32, columns []tabular.Column, labels []string, row tabular.Row) error {
	if !slices.ContainsFunc(columns, func(c tabular.Column) bool { return !t.isMissing(c.Value(row)) }) {
		return nil
	}
	var set []string
	for i, column := range columns {
		if field := column.Value(row); isSet(field) {
			set = append(set, labels[i])
		} else if !isFlag(field) {
			return t.file.Errorf(row.Line, "%v holds %s; a label's column holds 0 or 1", column, textfile.Excerpt(field))
		}
	}
	label, err := setOf(set)
	if err != nil {
		return t.file.Errorf(row.Line, "%w", err)
	}
	t.entries = append(t.entries, entry{rating{coder, t.labels.index(label)}, item, int32(row.Line)})
	return nil
}
