package task

import (
	"strconv"
	"strings"

	"evalnb/evallib/internal/private"
	"evalnb/evallib/internal/tabular"
	"evalnb/evallib/internal/textfile"
)

// An Attribute describes each item, for slicing. Its function is called only when a user asks for it.
type Attribute = private.Attribute

// Column makes an attribute from a value for each item.
func Column(name string, values []string) Attribute {
	return Attribute{Name: name, Value: func(item int) string { return values[item] }}
}

// Number makes an attribute such as an item's length.
func Number(name string, of func(item int) int) Attribute {
	return Attribute{Name: name, Value: func(item int) string { return strconv.Itoa(of(item)) }}
}

// firstOfEachName lets a user's column hide the task's attribute of that name.
func firstOfEachName(attributes []Attribute) (kept []Attribute) {
	seen := map[string]bool{"": true}
	for _, a := range attributes {
		if !seen[a.Name] {
			seen[a.Name] = true
			kept = append(kept, a)
		}
	}
	return kept
}

// SpareColumns makes an attribute of each column without a role. Rows with the same id are one item, in the
// order of their first rows, and a column that differs within an item is left out. Without ids each row is an item.
func SpareColumns(t *tabular.Table, id tabular.Column) (attributes []Attribute) {
	for _, column := range t.Spare() {
		if values, ok := valuesByItem(t.Rows, id, column); ok {
			attributes = append(attributes, Column(column.Name(), values))
		}
	}
	return attributes
}

func valuesByItem(rows []tabular.Row, id, column tabular.Column) (values []string, ok bool) {
	itemOf := map[string]int{}
	for _, row := range rows {
		value := column.Value(row)
		if column.IsMissing(row) {
			value = ""
		}
		if item, seen := itemOf[id.Text(row)]; !seen {
			values = append(values, value)
		} else if values[item] != value {
			return nil, false
		}
		if id.Found() && len(itemOf) < len(values) {
			itemOf[id.Text(row)] = len(values) - 1
		}
	}
	return values, true
}

// DoubtUnnamed warns that an optional role has no column, if a spare one may have been meant for it.
// effect says what follows, as in "all rows are one document".
func DoubtUnnamed(t *tabular.Table, role, effect string) {
	if spare := t.Spare(); !t.Column(role).Found() && !t.IsStated(role) && len(spare) > 0 {
		t.File().Doubtf(t.Header.Line, "no column is headed %q, so %s; if that is wrong, use %s, and if it is right, %s",
			strings.ToLower(role), effect, t.Cures(role, spare...), t.With(role, textfile.None))
	}
}
