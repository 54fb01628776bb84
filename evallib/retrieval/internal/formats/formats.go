// Package formats reads judgments and runs. The input layer finds their columns. A large text file is
// then parsed here on all cores, and any other row by row.
package formats

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"evalnb/evallib/internal/names"
	"evalnb/evallib/internal/tabular"
	"evalnb/evallib/internal/textfile"
	"evalnb/evallib/progress"
	"evalnb/evallib/retrieval/internal/lists"
)

// A layout says which column holds what. A column that the file lacks is -1.
type layout struct {
	table                        *tabular.Table
	valueRole                    string
	separator                    textfile.Separator
	numbers                      textfile.NumberStyle
	width                        int
	topic, document, rank, value int
	attributes                   []*Attribute
}

// An Attribute is a spare column that has one value for each topic, such as the query's text.
type Attribute struct {
	Name    string
	ByTopic map[string]string // nil once two rows of a topic have differed

	column tabular.Column
}

func (a *Attribute) add(topic string, row tabular.Row) {
	if a.ByTopic == nil {
		return
	}
	value := a.column.Value(row)
	if before, seen := a.ByTopic[topic]; !seen {
		a.ByTopic[strings.Clone(topic)] = strings.Clone(value)
	} else if before != value {
		a.ByTopic = nil
	}
}

func newLayout(t *tabular.Table, valueRole string) layout {
	l := layout{
		table: t, valueRole: valueRole, separator: t.Separator, width: t.Width,
		topic: t.Column(topicRole).At, document: t.Column(documentRole).At,
		rank: t.Column(rankRole).At, value: t.Column(valueRole).At,
	}
	if t.Format == textfile.Text || t.Format == textfile.XLSX {
		for _, row := range t.Sample() {
			l.numbers.Observe(field(row, l.value))
		}
	}
	return l
}

// isNameless is true where the columns were placed by their order.
func isNameless(t *tabular.Table) bool {
	heading := tabular.Row{Fields: []string{t.Column(topicRole).Heading}}
	return !t.HasHeader() || heading.Find(topicHeadings()...) < 0 && !t.IsStated(topicRole)
}

// holdsLists reports whether a row has all the documents of a topic.
func holdsLists(t *tabular.Table) bool {
	_, isList := t.Column(documentRole).List(t.Rows[0])
	return isList || holdsMaps(t, t.Column(documentRole))
}

// holdsMaps judges by the first row that lists anything, since a topic without documents may have [] or nothing.
func holdsMaps(t *tabular.Table, column tabular.Column) bool {
	for _, row := range t.Rows {
		if field := column.Text(row); field != "" && field != "[]" {
			return isMap(field)
		}
	}
	return false
}

// isMap is true of {"d1": 2.5}, but not of an id in braces.
func isMap(field string) bool {
	return field == "{}" || strings.HasPrefix(field, "{") && strings.HasSuffix(field, "}") && strings.Contains(field, ":")
}

// settleMaps takes a column that maps documents to their values for both, unless the user wants no values.
// Of two such columns, the one that is named for the values counts.
func settleMaps(t *tabular.Table, valueRole string) {
	documents, values := t.Column(documentRole), t.Column(valueRole)
	if !documents.Found() || !t.IsStated(documentRole) && holdsMaps(t, documents) && holdsMaps(t, values) {
		documents = values
	}
	if !holdsMaps(t, documents) {
		return
	}
	if t.Assign(documentRole, documents); !t.IsStated(valueRole) {
		t.Assign(valueRole, documents)
	}
}

func checkIDs(t *tabular.Table) error {
	if t.Width == 1 {
		return t.File().Errorf(t.Rows[0].Line, "the line has 1 field, and needs a topic and a document; "+
			"if something else lies between them, use a call like %s", t.With("Layout.Separator", "|"))
	}
	for _, role := range []string{topicRole, documentRole} {
		if !t.Column(role).Found() {
			return t.Lacks(role)
		}
	}
	return nil
}

// lacksValues is the error for spare columns of which none is known to hold the values.
func lacksValues(t *tabular.Table, role, ifNone string) error {
	return fmt.Errorf("%w; or, %s, %s", t.Lacks(role), ifNone, t.With(role, textfile.None))
}

func (l *layout) read() (set *lists.Set, steps lists.Steps, err error) {
	f := l.table.File()
	var b lists.Builder
	if l.hasARowOnEachLine() {
		err = readLines(*l, &b)
	} else {
		err = l.readRows(b.NewWriter())
	}
	if err != nil {
		return nil, steps, err
	}
	set, steps, err = b.Finish()
	if duplicate, ok := errors.AsType[*lists.DuplicateError](err); ok {
		err = f.Errorf(duplicate.Line, "%w", err)
	} else if err == nil && set.Rows == 0 {
		err = f.Errorf(0, "the file lists no document")
	}
	return set, steps, err
}

// hasARowOnEachLine reports whether any block of lines can be read without those before it.
// A spare column may be a passage with line breaks, unless it is always the same word, as Q0 and the tag are.
func (l *layout) hasARowOnEachLine() bool {
	t := l.table
	mayBeText := func(c tabular.Column) bool {
		return !isConstant(t.Rows, c.At) || strings.ContainsAny(c.Text(t.Rows[0]), " \n")
	}
	mayHoldTexts := t.HasHeader() && l.separator != textfile.Spaces && slices.ContainsFunc(t.Spare(), mayBeText)
	return t.IsPlain() && !mayHoldTexts && !holdsLists(t) && l.attributes == nil && max(l.rank, l.value) >= 0
}

// readRows takes the input layer's rows one by one.
func (l *layout) readRows(out *lists.Writer) error {
	t := l.table
	work := progress.Start("reading rows", 0)
	defer work.Finish()
	topics, documents := t.Column(topicRole), t.Column(documentRole)
	values, ranks := t.Column(l.valueRole), t.Column(rankRole)
	areLists, listed := holdsLists(t), map[string]int{}
	return t.Each(func(line tabular.Line) error {
		row := line.Row
		e := entry{topic: topics.Text(row), document: documents.Text(row), value: values.Value(row), rank: ranks.Text(row)}
		err := l.checkWidth(row.Fields)
		switch {
		case err != nil:
		case areLists:
			err = l.addList(out, row, e.topic)
		case e.value == "" && l.value >= 0 && t.File().Layout.Missing != nil:
		default:
			if l.rank < 0 && l.value < 0 {
				listed[e.topic]++
				e.place = listed[e.topic]
			}
			err = l.add(out, row.Line, e)
		}
		if err != nil {
			return t.File().Errorf(row.Line, "%w", err)
		}
		for _, a := range l.attributes {
			a.add(e.topic, row)
		}
		return work.Add(1)
	})
}

// addList reads a list of documents, and lists of their values and ranks if there are any.
func (l *layout) addList(out *lists.Writer, row tabular.Row, topic string) error {
	column := l.table.Column(documentRole)
	if isMap(column.Text(row)) {
		return l.addMap(out, row, topic)
	}
	documents, isList := tabular.List(column.Text(row))
	if !isList {
		documents, _ = column.List(row)
	}
	var beside [2][]string
	for i, role := range [2]string{l.valueRole, rankRole} {
		if other := l.table.Column(role); !other.Found() {
			beside[i] = make([]string, len(documents))
		} else if beside[i], _ = other.List(row); len(beside[i]) != len(documents) {
			return fmt.Errorf("the row has %s, and %s in %v; to do without those, use %s",
				names.Count(len(documents), "document"), names.Count(len(beside[i]), "value"),
				other, l.table.With(role, textfile.None))
		}
	}
	for i, document := range documents {
		if strings.HasPrefix(document, "{") || strings.HasPrefix(document, "[") {
			return fmt.Errorf("%s is no document's id; give the path to that, as in %s",
				textfile.Excerpt(document), l.pathInto(column, document))
		}
		e := entry{topic: topic, document: textfile.Composed(document), value: beside[0][i], rank: beside[1][i], place: i + 1}
		if err := l.add(out, row.Line, e); err != nil {
			return err
		}
	}
	return nil
}

func (l *layout) addMap(out *lists.Writer, row tabular.Row, topic string) error {
	column := l.table.Column(documentRole)
	documents, values, _ := tabular.Members(column.Text(row))
	isUnwanted := l.value < 0 && l.table.IsStated(l.valueRole)
	if len(documents) > 0 && l.value != l.document && !isUnwanted {
		return fmt.Errorf("%v maps documents to values here, but not in the first rows, or another column has the "+
			"values; give every row a map, or to do without values, use %s",
			column, l.table.With(l.valueRole, textfile.None))
	}
	for i, document := range documents {
		value := l.table.File().Layout.Renamed(values[i])
		e := entry{topic: topic, document: textfile.Composed(document), value: value}
		if isUnwanted { // else the order of a map's keys says nothing
			e.place = i + 1
		}
		if err := l.add(out, row.Line, e); err != nil {
			return err
		}
	}
	return nil
}

// pathInto gives the call that reads a list of records by their first key, or a list of pairs of id and value.
func (l *layout) pathInto(column tabular.Column, element string) string {
	if keys, _, _ := tabular.Members(element); len(keys) > 0 {
		return l.table.With(documentRole, column.Name()+"."+keys[0])
	}
	return l.table.File().Call.With(
		textfile.Settings{"Layout.Rows": column.Name(), documentRole: "value.0", l.valueRole: "value.1"})
}

// An entry is one document's fields. Its place in its list, from 1, stands in for a missing rank.
type entry struct {
	topic, document, value, rank string
	place                        int
}

func (l *layout) add(out *lists.Writer, line int, e entry) error {
	if e.topic == "" || e.document == "" {
		return fmt.Errorf("the topic or the document is empty: %s", textfile.Excerpt(e.topic+" "+e.document))
	}
	rank, isRank := e.place, true
	if l.rank >= 0 {
		rank, isRank = parseRank(e.rank)
	}
	value := -float64(rank)
	switch {
	case l.value >= 0:
		var err error
		if value, err = l.numbers.Parse(e.value); err != nil {
			return l.badValue(e.value, err)
		}
		if l.valueRole == distanceRole {
			value = -value
		}
	case l.valueRole == gradeRole:
		value = 1
	case !isRank:
		return fmt.Errorf("the rank %s is not a whole number", textfile.Excerpt(e.rank))
	}
	out.Add(line, []byte(e.topic), []byte(e.document), value, rank)
	return nil
}

func (l *layout) badValue(field string, err error) error {
	err = fmt.Errorf("the %s: %w", strings.ToLower(l.valueRole), err)
	const longestWord = 30
	if l.valueRole != gradeRole || textfile.IsMissing(field) || textfile.IsNumber(field) || len(field) > longestWord {
		return err
	}
	renaming := map[string]string{field: "1"}
	maps.Copy(renaming, l.table.File().Layout.Rename)
	return fmt.Errorf("%w; give each word its grade, as in %s", err, l.table.With("Layout.Rename", renaming))
}

// checkWidth lets a row end in the empty fields that a spreadsheet leaves, and a TREC run have anything after its tag.
func (l *layout) checkWidth(fields []string) error {
	n := len(fields)
	for n > l.width && fields[n-1] == "" {
		n--
	}
	if n == l.width || l.isTREC() && l.endsAfterTag(fields[:n]) {
		return nil
	}
	return fmt.Errorf("the line has %s, but the others have %d: %s",
		names.Count(n, "field"), l.width, textfile.Excerpt(strings.Join(fields, " ")))
}

const tagAt = 5

func (l *layout) isTREC() bool {
	return l.width > tagAt && l.document == 2 && l.valueRole != gradeRole && !l.table.HasHeader()
}

// endsAfterTag refuses what trec_eval would misread: an id with a space, which moves a number
// into the tag's place, and two lines that have run together.
func (l *layout) endsAfterTag(fields []string) bool {
	if len(fields) <= tagAt {
		return false
	}
	isTag := !textfile.IsNumber(fields[tagAt]) || fields[tagAt] == field(l.table.Rows[0], tagAt)
	return isTag && !slices.Contains(fields[tagAt:], "Q0")
}
