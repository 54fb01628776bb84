package evallib

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"evalnb/evallib/internal/diag"
	"evalnb/evallib/internal/groups"
	"evalnb/evallib/internal/names"
	"evalnb/evallib/internal/private"
)

type attribute struct {
	private.Attribute
	// A spare column may hold a document's text, which saved results promise not to.
	// So only an attribute that the user has asked for is saved.
	isSaved bool
}

func listedAttribute(name string, values []string) attribute {
	value := func(item int) string { return values[item] }
	return attribute{private.Attribute{Name: name, Value: value, IsGiven: true}, true}
}

// Attributes names what is known of the items, for [Results.By], [Results.Where] and [Results.Clustered]:
// what the task knows, such as their length, the gold's spare columns, and what [Results.Annotate] added.
func (r *Results) Attributes() []string {
	return mapSlice(r.attributes, func(a attribute) string { return a.Name })
}

// attributeIndex panics for an unknown name.
func (r *Results) attributeIndex(name string) int { return groups.Attribute(name, r.Attributes()) }

func (r *Results) valuesOf(a attribute) []string {
	values := make([]string, len(r.e.Items))
	for i := range values {
		values[i] = a.Value(i)
	}
	return values
}

// using gives a copy that saves the attribute, and the attribute under its own spelling.
func (r *Results) using(name string) (*Results, attribute) {
	i := r.attributeIndex(name)
	copied := r.copied()
	copied.attributes[i].isSaved = true
	return copied, copied.attributes[i]
}

func (r *Results) withChosenAttributes() *Results {
	chosen := r.copied()
	chosen.attributes = slices.DeleteFunc(chosen.attributes, func(a attribute) bool { return !a.isSaved })
	return chosen
}

// excerpt gives an item's value on one line, and cuts it to so many bytes.
func (a attribute) excerpt(item, bytes int) (text string, isCut bool) {
	text = a.Value(item)
	if isCut = len(text) > bytes; isCut {
		text = wholeCharacters(text, bytes) + "…"
	}
	return strings.Join(strings.Fields(text), " "), isCut
}

// copied gives Results whose attributes, diagnostics and Scores can be changed.
func (r *Results) copied() *Results {
	copied := *r
	copied.attributes, copied.said = slices.Clone(r.attributes), slices.Clone(r.said)
	copied.scores = mapSlice(r.scores, slices.Clone)
	return copied.adopt()
}

// Clustered makes tests and intervals shuffle and draw whole groups of items: those with the same value
// of an attribute. Use it where items are not independent, as the questions on one article are.
// The scores stay as they are.
func (r *Results) Clustered(attribute string) *Results {
	clustered, a := r.using(attribute)
	clustered.clusteredBy = a.Name
	clusters := clustered.clusters()
	if i := slices.Index(clusters, ""); i >= 0 {
		panic(fmt.Errorf("%s %s has no %s, so its cluster is unknown; annotate it, or leave it out with Subset",
			r.e.ItemName, r.e.Items[i], a.Name))
	}
	for _, row := range clustered.scores {
		for m := range row {
			row[m].clusters = clusters
		}
	}
	clustered.said = slices.DeleteFunc(clustered.said, func(d diag.Diagnostic) bool { return d.Kind == diag.Clusters })
	clustered.said = append(clustered.said, diag.Notef(diag.Clusters, "Tests and intervals treat %s with the same %s as one cluster.",
		names.Plural(r.e.ItemName), a.Name))
	return clustered
}

func (r *Results) clusters() []string {
	if r.clusteredBy == "" {
		return nil
	}
	return r.valuesOf(r.attributes[r.attributeIndex(r.clusteredBy)])
}

// Annotate gives the results with an attribute for each column of a table that has a row per item:
//
//	res = res.Annotate(evallib.LoadTable("topics.csv"))
//
// The items' ids are in the column that is named after them, such as topic, or else in the column
// id or item, or else in the first. Rows of other items are passed over. A column replaces an attribute of its name.
func (r *Results) Annotate(table *Table) (*Results, error) {
	columns, values, said, err := table.join(r.e.ItemName, r.e.Items)
	if err != nil {
		return nil, err
	}
	annotated := r.copied()
	for i, name := range columns {
		annotated.attributes = slices.DeleteFunc(annotated.attributes, func(a attribute) bool { return a.Name == name })
		annotated.attributes = append(annotated.attributes, listedAttribute(name, values[i]))
	}
	annotated.said = append(annotated.said, said...)
	if r.clusteredBy != "" && slices.Contains(table.columns, r.clusteredBy) {
		return annotated.Clustered(r.clusteredBy), nil
	}
	return annotated, nil
}

// join gives each item's value in every column but that of the ids, and what there is to say of the table.
func (t *Table) join(itemName string, items []string) (columns []string, values [][]string, said []diag.Diagnostic, err error) {
	if t == nil || len(t.columns) < 2 {
		return nil, nil, nil, errors.New("Annotate needs a table with a column of ids and a column for each attribute")
	}
	key, err := t.idColumn(itemName, items)
	if err != nil {
		return nil, nil, nil, err
	}
	rows, lacking, err := t.rowsOf(key, itemName, items)
	if err != nil {
		return nil, nil, nil, err
	}
	for c, name := range t.columns {
		if c == key || name == "" {
			continue
		}
		column := make([]string, len(rows))
		for i, row := range rows {
			if row >= 0 {
				column[i] = t.rows[row][c].asAttribute()
			}
		}
		columns, values = append(columns, name), append(values, column)
	}
	return columns, values, append(diag.Warnings(diag.Other, t.warnings...), lacking...), nil
}

// idColumn passes over a heading such as "sentence" where it stands over the text, and another over the ids.
func (t *Table) idColumn(itemName string, items []string) (int, error) {
	isItem := positions(items)
	idsIn := func(column int) int {
		found := map[string]bool{}
		for _, row := range t.rows {
			id := row[column].exact()
			if _, ok := isItem[id]; ok {
				found[id] = true
			}
		}
		return len(found)
	}
	var named []int
	for _, heading := range []string{itemName, itemName + "_id", "id", "item", "item_id"} {
		for c, column := range t.columns {
			if strings.EqualFold(column, heading) {
				named = append(named, c)
			}
		}
	}
	if named != nil {
		return slices.MaxFunc(named, func(a, b int) int { return idsIn(a) - idsIn(b) }), nil
	}
	// pandas and R number the rows in a first column without a heading. Those numbers may be the ids, or just look like them.
	if !slices.Contains([]string{"", "1", "Unnamed: 0"}, t.columns[0]) {
		return 0, nil
	}
	inFirst := idsIn(0)
	for c := 1; c < len(t.columns) && inFirst > 0; c++ {
		differs := func(row []Cell) bool { return row[c].exact() != row[0].exact() }
		if idsIn(c) >= inFirst && slices.ContainsFunc(t.rows, differs) {
			return 0, fmt.Errorf("both the table's first column and %q could hold the ids of the %s; say which: table.Rename(%q, %q) or table.Rename(%q, %[4]q)",
				t.columns[c], names.Plural(itemName), t.columns[c], itemName, t.columns[0])
		}
	}
	return 0, nil
}

// rowsOf finds each item's row, or -1, by the ids in a column.
func (t *Table) rowsOf(column int, itemName string, items []string) (rows []int, lacking []diag.Diagnostic, err error) {
	ids := mapSlice(t.rows, func(row []Cell) string { return row[column].exact() })
	rowOf := make(map[string]int, len(ids))
	for row, id := range ids {
		if first, seen := rowOf[id]; seen {
			return nil, nil, fmt.Errorf("the %s %q is in rows %d and %d of the table (column %q); keep one row for each",
				itemName, id, first+1, row+1, t.columns[column])
		}
		rowOf[id] = row
	}
	var missing []string
	for _, id := range items {
		row, found := rowOf[id]
		if !found {
			row = -1
			missing = append(missing, id)
		}
		rows = append(rows, row)
		delete(rowOf, id)
	}
	if missing == nil {
		return rows, nil, nil
	}
	unused := slices.DeleteFunc(slices.Clone(ids), func(id string) bool { _, ok := rowOf[id]; return !ok })
	hint := names.NearMissBetween("the id", missing, "the table's", unused)
	if hint == "" && slices.Contains(unused, "0") && len(missing) == 1 && missing[0] == strconv.Itoa(len(items)) {
		return nil, nil, fmt.Errorf("the table's column %q counts from 0, and the %s count from 1; give the table their ids",
			t.columns[column], names.Plural(itemName))
	}
	if hint != "" {
		hint = "; " + hint
	}
	if len(missing) == len(items) {
		return nil, nil, fmt.Errorf("the table's column %q (%s) has none of the %s (%s)%s; if another column has the ids, say so: table.Rename(\"its heading\", %q)",
			t.columns[column], names.List(ids, 3), names.Plural(itemName), names.List(items, 3), hint, itemName)
	}
	warning := diag.Warnf(diag.MissingItems, "the table of attributes lacks %s (%s), which then have the value %s%s",
		names.Count(len(missing), itemName), names.List(missing, 3), groups.NoValue, hint)
	return rows, []diag.Diagnostic{warning.On(missing)}, nil
}

// exact is a cell's text, or all the digits of its number. It is "" for NaN.
func (c Cell) exact() string {
	switch {
	case c.Format == "" || c.Text != "":
		return c.Text
	case math.IsNaN(c.Value):
		return ""
	}
	return strconv.FormatFloat(c.Value, 'f', -1, 64)
}

// asAttribute is [Cell.exact], but "" for an NA among numbers, and with a point for a decimal comma.
func (c Cell) asAttribute() string {
	switch {
	case math.IsNaN(c.Value):
		return ""
	case c.Format != "" && strings.Contains(c.Text, ","):
		c.Text = ""
	}
	return c.exact()
}
