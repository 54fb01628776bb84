package agreement

import (
	"slices"
	"strconv"
	"strings"

	"evalnb/evallib/internal/tabular"
	"evalnb/evallib/internal/task"
	"evalnb/evallib/internal/textfile"
)

const (
	itemWords  = "item unit subject instance example document doc sentence task case hit id"
	coderWords = "coder annotator rater judge assessor worker observer labeler labeller"
	labelWords = "label labels rating category code annotation judgment judgement class tag score grade value answer"
)

// headings gives each of the words, alone and before "id" and "name".
func headings(words string) (all []string) {
	for word := range strings.FieldsSeq(words) {
		all = append(all, word, word+" id", word+" name")
	}
	return all
}

// spec has the roles of the kind of table that the Loader states. If it states none, it has those of a long one.
func (l Loader) spec(call textfile.Call) (tabular.Spec, error) {
	item := tabular.Role{Name: "Item", Headings: headings(itemWords), Optional: true}
	coder := tabular.Role{Name: "Coder", Headings: headings(coderWords), Optional: true}
	label := tabular.Role{Name: "Label", Headings: headings(labelWords), Optional: true}
	group := tabular.Role{Name: "Group", Optional: true}
	several := func(name string) tabular.Role { return tabular.Role{Name: name, Several: true} }
	table, roles := "a table of ratings", []tabular.Role{item, group, coder, label}
	switch {
	case len(l.Coders) > 0:
		table, roles = "a wide table, which Coders is for", []tabular.Role{item, group, several("Coders")}
	case len(l.Counts) > 0:
		table, roles = "a table of Counts", []tabular.Role{item, group, several("Counts")}
	case len(l.Items) > 0:
		table, roles = "a table with columns of Items", []tabular.Role{coder, several("Items")}
	case len(l.Labels) > 0:
		table, roles = "a table with columns of Labels", []tabular.Role{item, group, coder, several("Labels")}
	}
	var own []string
	for _, role := range roles {
		own = append(own, role.Name)
	}
	if slices.Contains(l.Coders, l.Item) { // it is then a coder's, and the items are numbered
		roles = roles[1:]
	}
	return tabular.Spec{Roles: roles, AnyHeadings: true}, checkRoles(call, table, own...)
}

func (l Loader) ratings(open task.Opener) (r *Ratings, err error) {
	source, err := open(func(f *textfile.File) error {
		spec, err := l.spec(f.Call)
		if err != nil {
			return err
		}
		table, err := tabular.Read(f, spec)
		if err == nil {
			r, err = (&reading{Table: table, builder: newBuilder(f, l.missing()), file: f}).ratings()
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	r.said = slices.Concat(source.Diagnostics, r.said)
	return r, nil
}

// A reading is a table on its way to being Ratings.
type reading struct {
	*tabular.Table
	*builder
	file      *textfile.File
	firstRows []textfile.Row // of each item
}

func (t *reading) ratings() (*Ratings, error) {
	switch {
	case t.Width < 2:
		return nil, t.file.Errorf(t.Header.Line,
			"the table has one column; it needs an item and a column per coder, or item, coder and label")
	case t.IsStated("Items"):
		return t.coderRows()
	case t.IsStated("Counts"):
		return t.counts()
	case !t.IsStated("Coders") && t.isLong():
		return t.long()
	}
	return t.wide()
}

// with gives the user's call with these settings changed.
func (t *reading) with(settings textfile.Settings) string { return t.file.Call.With(settings) }

// itemOf numbers a row's item. A row without a column of ids is named by its position.
func (t *reading) itemOf(position int, item, group tabular.Column) (int32, error) {
	row := t.Rows[position]
	id := item.Text(row)
	switch {
	case !item.Found():
		id = strconv.Itoa(position + 1)
	case id == "":
		return 0, t.file.Errorf(row.Line, "the item is empty; give it an id, or remove the row if it holds totals")
	}
	if group.Found() {
		id = group.Text(row) + " " + id
	}
	index := t.items.index(id)
	if int(index) == len(t.firstRows) {
		t.firstRows = append(t.firstRows, row)
	}
	return index, nil
}

// rate adds the rating in a field, which may be a list of labels.
func (t *reading) rate(item, coder int32, column *tabular.Column, row tabular.Row) {
	label, known := column.Value(row), len(t.labels.names)
	t.add(item, coder, label, row.Line)
	isNew := len(t.labels.names) > known
	if isNew && (tabular.MayBeList(label) || t.file.Layout.ListSeparator != "") {
		if values, isList := column.List(row); isList {
			t.lists[known] = values
		}
	}
}

// describeItems makes attributes of these columns, with each item's value in its first row.
func (t *reading) describeItems(columns []tabular.Column) {
	if group := t.Column("Group"); group.Found() {
		columns = append([]tabular.Column{group}, columns...)
	}
	for _, column := range columns {
		values := make([]string, len(t.firstRows))
		for item, row := range t.firstRows {
			values[item] = strings.Clone(column.Text(row))
		}
		t.attributes = append(t.attributes, attribute{column.Title(), values})
	}
}

// holdsLabels reports whether most of a column's fields are labels that the ratings have.
func (t *reading) holdsLabels(column tabular.Column) bool {
	isLabel := func(field string) bool {
		_, known := t.labels.position[field]
		return known
	}
	return 2*column.Share(isLabel) > 1-column.Share(t.isMissing)
}

func namesOf(columns []tabular.Column) []string {
	all := make([]string, len(columns))
	for i, column := range columns {
		all[i] = column.Title()
	}
	return all
}

// keep gives the values that pass a test.
func keep[T any](values []T, passes func(T) bool) []T {
	return slices.DeleteFunc(slices.Clone(values), func(v T) bool { return !passes(v) })
}
