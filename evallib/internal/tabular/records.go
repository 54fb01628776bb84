package tabular

import (
	"slices"
	"strings"
)

// A builder makes rows of JSON records. Each key is a column, and so is each key of a nested object: doc.id.
type builder struct {
	*Table
	columns  map[string]int
	headings []string
	rows     []Row
	members  []node
	cells    int
	err      error
}

func newBuilder(t *Table) *builder { return &builder{Table: t, columns: map[string]int{}} }

// descend adds a row for each element of the lists at a path. above holds the members of the objects passed.
func (b *builder) descend(value node, path []string, above []node) {
	switch {
	case b.err != nil:
	case len(path) == 0:
		b.addRecord(value, above)
	case isObject(value.text):
		members := membersOf(nil, value)
		at := slices.IndexFunc(members, func(m node) bool { return m.key == path[0] })
		if at < 0 {
			b.err = b.file.Errorf(value.line, "the record has no %q", path[0])
			return
		}
		children := []node{members[at]}
		if isList(members[at].text) {
			children = membersOf(nil, members[at])
		}
		above = slices.Concat(above, slices.Delete(members, at, at+1))
		for _, child := range children {
			b.descend(child, path[1:], above)
		}
	}
}

// addRecord adds a row with the members above, and then the value's own, which win.
func (b *builder) addRecord(value node, above []node) {
	b.members = append(b.members[:0], above...)
	if isObject(value.text) {
		b.members = membersOf(b.members, value)
	} else {
		b.members = append(b.members, node{key: b.valueHeading(), text: value.text})
	}
	b.addRow(value.line, b.members)
}

func (b *builder) addRow(line int, members []node) {
	if b.err != nil {
		return
	}
	row := Row{Line: line, Fields: make([]string, len(b.headings))}
	for _, m := range members {
		b.set(&row, m.key, m.text)
	}
	b.rows = append(b.rows, row)
	if b.cells = len(b.rows) * len(b.headings); b.cells > b.room {
		b.err = b.file.Errorf(line, "the JSON is no table: its first %d records have %d different keys",
			len(b.rows), len(b.headings))
	}
}

// set keeps a value as JSON, so that a string that looks like an object is not taken apart.
func (b *builder) set(row *Row, heading, value string) {
	at, ok := b.columns[heading]
	if !ok {
		at, b.columns[heading] = len(b.headings), len(b.headings)
		b.headings = append(b.headings, heading)
	}
	for len(row.Fields) <= at {
		row.Fields = append(row.Fields, "")
	}
	row.Fields[at] = value
}

func (b *builder) finish() error {
	if b.err != nil {
		return b.err
	}
	isSplit := map[int]bool{}
	for at := 0; at < len(b.headings); at++ {
		isSplit[at] = b.splitObjects(at)
	}
	var kept []int
	header := Row{Fields: []string{}}
	for at, heading := range b.headings {
		if !isSplit[at] {
			kept, header.Fields = append(kept, at), append(header.Fields, b.clean(heading))
		}
	}
	if len(kept) == 0 {
		return b.file.Errorf(0, "the JSON has no rows")
	}
	b.Rows = append(make([]Row, 0, len(b.rows)+1), header)
	// The fields of the objects above a list repeat, and may be long.
	lastValues, lastFields := make([]string, len(kept)), make([]string, len(kept))
	for _, row := range b.rows {
		fields := slices.Grow(row.Fields[:0], len(kept))
		for i, at := range kept {
			value := ""
			if at < len(row.Fields) {
				value = row.Fields[at]
			}
			if value != lastValues[i] {
				lastValues[i], lastFields[i] = value, b.clean(fieldOf(value))
			}
			fields = append(fields, lastFields[i])
		}
		b.Rows = append(b.Rows, Row{Line: row.Line, Fields: fields})
	}
	return nil
}

// mostKeys is the most that a record has. An object with more is a map.
const mostKeys = 200

// splitObjects gives each key of a column of objects a column of its own. Objects with very many keys
// are maps, such as document → score, and stay whole, as do very deep ones. A dotted path still reaches into them.
func (b *builder) splitObjects(at int) bool {
	const mostLevels = 5
	if strings.Count(b.headings[at], ".") >= mostLevels || b.isMap(at) {
		return false
	}
	membersIn := func(row Row) []node {
		b.members = membersOf(b.members[:0], node{text: row.Fields[at]})
		return b.members
	}
	hasValue := func(row Row) bool { return at < len(row.Fields) && row.Fields[at] != "" && row.Fields[at] != "null" }
	headings := map[string]string{}
	for _, row := range b.rows {
		if !hasValue(row) {
			continue
		}
		if !isObject(row.Fields[at]) || len(headings) > mostKeys {
			return false
		}
		for _, m := range membersIn(row) {
			if headings[m.key] == "" {
				headings[m.key] = b.headings[at] + "." + m.key
			}
		}
	}
	cells := b.cells + len(headings)*len(b.rows)
	if len(headings) == 0 || len(headings) > mostKeys || cells > b.room {
		return false
	}
	b.cells = cells
	for i, row := range b.rows {
		if hasValue(row) {
			for _, m := range membersIn(row) {
				b.set(&b.rows[i], headings[m.key], m.text)
			}
		}
	}
	return true
}
