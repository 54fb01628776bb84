package tabular

import (
	"slices"
	"strconv"
	"strings"

	"evalnb/evallib/internal/names"
	"evalnb/evallib/internal/textfile"
)

// A Column reads one field of each row. If the file lacks it, At is -1 and every field is empty.
type Column struct {
	At      int    // its place among a row's Fields
	Heading string // "" if it has none

	path  []string // into the JSON that the field holds
	table *Table
}

// Found reports whether the file has the column.
func (c Column) Found() bool { return c.At >= 0 }

// Name is what states the column in a Loader: its heading or, if that wouldn't tell it from another, its number.
func (c Column) Name() string {
	t := c.table
	if t.firstHeaded == nil {
		t.firstHeaded = map[string]int{}
		for at, heading := range slices.Backward(t.Header.Fields) {
			t.firstHeaded[heading] = at
		}
	}
	if c.Heading != "" && (c.path != nil || t.firstHeaded[c.Heading] == c.At) {
		return c.Heading
	}
	return strconv.Itoa(c.Number())
}

// Title is the column's heading or, if it has none, its number.
func (c Column) Title() string {
	if c.Heading != "" {
		return c.Heading
	}
	return strconv.Itoa(c.Number())
}

// Number counts the file's columns from 1, empty margins included.
func (c Column) Number() int {
	t := c.table
	switch {
	case t.numbering != nil:
		return t.numbering[c.At+t.margin] + 1
	case t.Separator == textfile.Bar && t.layout.Separator == "":
		return c.At + 1
	}
	return c.At + t.margin + 1
}

// String names the column in a message: column 3, "label".
func (c Column) String() string {
	if c.Heading == "" {
		return "column " + strconv.Itoa(c.Number())
	}
	return "column " + strconv.Itoa(c.Number()) + ", " + textfile.Excerpt(c.Heading)
}

// Text is the field as the file has it, which suits an id. A nested list is JSON.
func (c Column) Text(row Row) string {
	switch {
	case c.At < 0 || c.At >= len(row.Fields):
		return ""
	case c.path != nil:
		return c.table.clean(fieldOf(valueAt(row.Fields[c.At], c.path)))
	}
	return row.Fields[c.At]
}

// Value is the field under its stated new name, or "" if it is stated to be missing.
// NA and its kin stay as they are unless stated, since they may be labels: see [Column.IsMissing].
func (c Column) Value(row Row) string { return c.table.value(c.Text(row)) }

func (t *Table) value(field string) string {
	if t.layout.Missing != nil && t.layout.IsMissing(field) {
		return ""
	}
	return t.layout.Renamed(field)
}

// IsMissing reports whether the field is empty or a mark for that: a stated one, or else NA or its kin.
func (c Column) IsMissing(row Row) bool { return c.table.layout.IsMissing(c.Value(row)) }

// Float reads the field as a finite number, with the table's decimal mark. Its error has the file and line.
func (c Column) Float(row Row) (float64, error) {
	value, err := c.ParseNumber(c.Value(row))
	if err != nil {
		return 0, c.table.file.Errorf(row.Line, "column %d: %w", c.Number(), err)
	}
	return value, nil
}

// ParseNumber reads text from this column as a finite number, with the table's decimal mark.
func (c Column) ParseNumber(field string) (float64, error) {
	if value, ok := textfile.ParseNumber(field); ok && !textfile.MayGroupThousands(field) {
		return value, nil
	}
	t := c.table
	if t.numbers == nil {
		t.numbers = &textfile.NumberStyle{}
		for i := 0; i < len(t.Rows) && (t.Format == textfile.Text || t.Format == textfile.XLSX); i++ {
			for _, field := range t.Rows[i].Fields {
				t.numbers.Observe(field)
			}
		}
	}
	return t.numbers.Parse(field)
}

// List gives the values in a field that is a list of JSON, a list, tuple or set of Python, or is joined by the stated
// ListSeparator. Each is as by [Column.Value]. Any other field is one value, or none if it is empty.
func (c Column) List(row Row) (values []string, isList bool) {
	field, joiner := c.Text(row), c.table.layout.ListSeparator
	values, isList = List(asList(field))
	for i, value := range values {
		values[i] = c.table.value(c.table.clean(value))
	}
	if isList {
		return values, true
	}
	parts := []string{field}
	if joiner != "" {
		parts = strings.Split(field, joiner)
	}
	for _, part := range parts {
		if value := c.table.value(strings.TrimSpace(part)); value != "" {
			values = append(values, value)
		}
	}
	return values, joiner != ""
}

// clean gives a string of JSON or Parquet the form that a field of text has.
func (t *Table) clean(text string) string {
	if t.file.Verbatim {
		return text
	}
	return textfile.Composed(strings.TrimSpace(text))
}

// Texts gives the field of each of the table's Rows.
func (c Column) Texts() []string {
	texts := make([]string, len(c.table.Rows))
	for i, row := range c.table.Rows {
		texts[i] = c.Text(row)
	}
	return texts
}

// IDs names each row by its fields in these columns, joined by spaces, or by its number if there is no column.
// It refuses an empty id, and one that appears twice, for which it gives the cure.
func (t *Table) IDs(noun, cure string, columns ...Column) ([]string, error) {
	if len(columns) == 0 {
		return names.Numbered(len(t.Rows)), nil
	}
	ids, lines := columns[0].Texts(), make(map[string]int, len(t.Rows))
	for i, row := range t.Rows {
		for _, c := range columns[1:] {
			ids[i] += " " + c.Text(row)
		}
		if strings.TrimSpace(ids[i]) == "" {
			return nil, t.file.Errorf(row.Line, "the %s has no id", noun)
		}
		if first, seen := lines[ids[i]]; seen {
			return nil, t.file.Errorf(row.Line, "%s %s appears twice (first on line %d); %s",
				noun, textfile.Excerpt(ids[i]), first, cure)
		}
		lines[ids[i]] = row.Line
	}
	return ids, nil
}

// Share is the share of a sample of rows whose field passes a test.
func (c Column) Share(test func(field string) bool) float64 {
	passed, sample := 0, c.table.Sample()
	for _, row := range sample {
		if test(c.Value(row)) {
			passed++
		}
	}
	return float64(passed) / float64(len(sample))
}

// IsDistinct reports whether no two of the table's Rows have the same field.
func (c Column) IsDistinct() bool { return c.differsIn(c.table.Rows) }

func (c Column) differsIn(rows []Row) bool {
	seen := map[string]struct{}{}
	for i, row := range rows {
		if seen[c.Text(row)] = struct{}{}; len(seen) <= i {
			return false
		}
	}
	return true
}

// IsIndex reports whether the column is the index that pandas and R write without a heading.
func (c Column) IsIndex() bool {
	t := c.table
	if !c.Found() || !t.HasHeader() || c.Heading != "" || t.Width == 1 {
		return false
	}
	return c.At == 0 || c.At < len(t.Header.Fields) && t.Header.Fields[c.At] != ""
}

// At gives the column at a place among a row's Fields.
func (t *Table) At(place int) Column {
	if place < 0 {
		return Column{At: -1, table: t}
	}
	return Column{At: place, Heading: t.heading(place), table: t}
}

// Columns gives all columns.
func (t *Table) Columns() []Column {
	columns := make([]Column, t.Width)
	for i := range columns {
		columns[i] = t.At(i)
	}
	return columns
}

// Find gives the column with the first of these headings or dotted paths that the file has.
// Case, spaces, hyphens and underscores matter only where they tell two columns apart.
func (t *Table) Find(headings ...string) Column {
	for _, heading := range headings {
		at := slices.Index(t.Header.Fields, heading)
		if at < 0 && textfile.FoldHeading(heading) != "" {
			at = t.Header.Find(heading)
		}
		if at >= 0 && at < t.Width {
			return t.At(at)
		}
		if nested := t.nested(heading); nested.Found() {
			return nested
		}
	}
	return t.At(-1)
}

// Confidences is the column in which a system says how sure it is, if there is one.
func (t *Table) Confidences() Column { return t.Find("confidence", "score", "probability") }

// nested follows a dotted path into the JSON that a column holds: "choices.0.text", or "hits.docid" for a list.
func (t *Table) nested(path string) Column {
	for end := strings.LastIndexByte(path, '.'); end > 0; end = strings.LastIndexByte(path[:end], '.') {
		at := t.Header.Find(path[:end])
		if at < 0 {
			continue
		}
		c := Column{At: at, Heading: path, path: strings.Split(path[end+1:], "."), table: t}
		leadsToValue := func(row Row) bool { return at < len(row.Fields) && hasValueAt(row.Fields[at], c.path) }
		if slices.ContainsFunc(t.Rows, leadsToValue) {
			return c
		}
	}
	return t.At(-1)
}

// Lookup gives the columns that a user's name stands for. A heading wins over a dotted path, and that over
// a number from 1. Several columns are those under a path, as "probs" has probs.pos, or a pattern such as "p_*".
func (t *Table) Lookup(name string) []Column {
	name = textfile.Composed(name)
	if c := t.Find(name); c.Found() {
		return []Column{c}
	}
	number, err := strconv.Atoi(name)
	prefix, isPattern := strings.CutSuffix(name, "*")
	if !isPattern {
		prefix += "."
	}
	return slices.DeleteFunc(t.Columns(), func(c Column) bool {
		return (err != nil || c.Number() != number) && (c.Heading == "" || !strings.HasPrefix(c.Heading, prefix))
	})
}

// WithoutPattern gives "joy" for the heading is_joy if "is_*" was stated, and for flags.joy if "flags" was.
func WithoutPattern(heading string, stated []string) string {
	for _, name := range stated {
		prefix, isPattern := strings.CutSuffix(name, "*")
		if !isPattern {
			prefix += "."
		}
		if label, ok := strings.CutPrefix(heading, prefix); ok && label != "" {
			return label
		}
	}
	return heading
}
