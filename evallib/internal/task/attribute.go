package task

import (
	"slices"
	"strconv"
	"strings"

	"evalnb/evallib/internal/private"
	"evalnb/evallib/internal/tabular"
	"evalnb/evallib/internal/textfile"
)

// An Attribute describes each item, for slicing. Its function is called only when a user asks for it.
type Attribute = private.Attribute

// Column makes an attribute from the value that a file gives each item.
func Column(name string, values []string) Attribute {
	return Attribute{Name: name, Value: func(item int) string { return values[item] }, IsGiven: true}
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
func SpareColumns(t *tabular.Table, id tabular.Column) []Attribute {
	spares, itemOf := SparesOf(t.Spare()), map[string]int{}
	for i := 0; i < len(t.Rows) && len(spares) > 0; i++ {
		item, seen := itemOf[id.Text(t.Rows[i])]
		if !id.Found() {
			item = i
		} else if !seen {
			item = len(itemOf)
			itemOf[id.Text(t.Rows[i])] = item
		}
		spares.See(item, t.Rows[i])
	}
	return spares.Attributes()
}

// Spares are the columns that have shown one value for each item so far.
type Spares []*spare

type spare struct {
	tabular.Column
	values []string
}

// SparesOf starts with these columns.
func SparesOf(columns []tabular.Column) (all Spares) {
	for _, column := range columns {
		all = append(all, &spare{Column: column})
	}
	return all
}

// See takes a row of an item, and drops the columns that differ within it. One that is filled on only some rows stays.
func (all *Spares) See(item int, row tabular.Row) {
	*all = slices.DeleteFunc(*all, func(s *spare) bool {
		for len(s.values) <= item {
			s.values = append(s.values, "")
		}
		if s.IsMissing(row) {
			return false
		}
		value := s.Text(row)
		if s.values[item] == "" {
			s.values[item] = strings.Clone(value)
		}
		return value != s.values[item]
	})
}

// Attributes gives the columns that are left.
func (all Spares) Attributes() (attributes []Attribute) {
	for _, s := range all {
		attributes = append(attributes, Column(s.Name(), s.values))
	}
	return attributes
}

// DoubtUnnamed warns that an optional role has no column, if a spare one may have been meant for it.
// effect says what follows, as in "all rows are one document".
func DoubtUnnamed(t *tabular.Table, role, effect string) {
	if spare := t.Spare(); !t.Column(role).Found() && !t.IsStated(role) && len(spare) > 0 {
		t.File().Doubtf(t.Header.Line, "no column is headed %q, so %s; if that is wrong, use %s, and if it is right, %s",
			strings.ToLower(role), effect, t.Cures(role, spare...), t.With(role, textfile.None))
	}
}
