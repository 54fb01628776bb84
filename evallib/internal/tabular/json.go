package tabular

import (
	"encoding/json"
	"slices"
	"strings"

	"evalnb/evallib/internal/textfile"
)

// readJSON makes rows of records, of columns, of id → value, or of a list.
func (t *Table) readJSON() error {
	text, err := t.file.ReadAll()
	if err != nil {
		return err
	}
	t.room += 4 * len(text)
	values, err := t.documents(t.withoutComments(text))
	if err != nil {
		return err
	}
	t.origin, t.headings = "JSON Lines", headerPresent
	if len(values) == 1 {
		t.origin = "JSON"
	}
	isWhole := len(values) == 1 && t.layout.Format != textfile.JSONLines
	if isWhole && isList(values[0].text) {
		values, isWhole = membersOf(nil, values[0]), false
	}
	switch path := t.listPath(values); {
	case len(values) == 0:
		return t.file.Errorf(0, "the JSON has no rows")
	case path != "":
		return t.readListAt(values, path)
	case isWhole && isObject(values[0].text):
		return t.readObject(values[0])
	}
	if members := t.mapsOfLines(values); members != nil {
		return t.readMaps(members)
	}
	return t.readValues(values)
}

// listPath is the stated path of the rows, or a usual one that the first record has.
func (t *Table) listPath(values []node) string {
	if t.layout.Rows != "" || len(values) == 0 {
		return t.layout.Rows
	}
	for _, path := range t.spec.Lists {
		first, _, _ := strings.Cut(path, ".")
		if isObject(values[0].text) && isList(valueAt(values[0].text, []string{first})) && leadsToList(values[0].text, path) {
			return path
		}
	}
	return ""
}

func leadsToList(text, path string) bool {
	for key := range strings.SplitSeq(path, ".") {
		if isList(text) {
			text = valueAt(text, []string{"0"})
		}
		text = valueAt(text, []string{key})
	}
	return isList(text)
}

// readListAt makes a row of each element of the lists at a path. It also has the fields of the objects above it.
func (t *Table) readListAt(values []node, path string) error {
	t.origin += ", the rows at " + path
	keys := strings.Split(path, ".")
	if len(values) == 1 {
		if whole := t.objectAt(values[0], keys); isObject(whole.text) {
			return t.readObject(whole)
		}
	}
	b := newBuilder(t)
	for _, value := range values {
		b.descend(value, keys, nil)
	}
	if len(b.rows) == 0 && b.err == nil {
		return t.file.Errorf(0, "the JSON has no rows at %q", path)
	}
	return b.finish()
}

// objectAt follows keys through objects only.
func (t *Table) objectAt(value node, keys []string) node {
	for _, key := range keys {
		if !isObject(value.text) {
			return node{}
		}
		members := membersOf(nil, value)
		at := slices.IndexFunc(members, func(m node) bool { return m.key == key })
		if at < 0 {
			return node{}
		}
		value = members[at]
	}
	return value
}

// readValues makes a row of each value: of an object's members, of a list's elements, or of the value alone.
func (t *Table) readValues(values []node) error {
	b := newBuilder(t)
	if t.areRowsOfFields(values) {
		t.headings = headerUnknown
		for _, value := range values {
			t.Rows = append(t.Rows, Row{Line: value.line, Fields: t.fieldsOf(value)})
		}
		return nil
	}
	for _, value := range values {
		b.addRecord(value, nil)
	}
	return b.finish()
}

// areRowsOfFields is true of lists that are all as long, as a matrix's rows are. Others are each one value, and so are
// lists of records. Lists of tokens may be as long by chance, so those are rows only if the user speaks of a header.
func (t *Table) areRowsOfFields(values []node) bool {
	areSentences := t.spec.Tokens && !t.layout.Header && !t.layout.NoHeader
	if areSentences || !isList(values[0].text) || startsWithObject(values[0].text) {
		return false
	}
	width := len(membersOf(nil, values[0]))
	return width > 1 && !slices.ContainsFunc(values, func(v node) bool {
		return !isList(v.text) || len(membersOf(nil, v)) != width
	})
}

func (t *Table) fieldsOf(list node) (fields []string) {
	for _, element := range parts(list.text) {
		fields = append(fields, t.clean(fieldOf(element)))
	}
	return fields
}

// readObject reads a file that is one object, in any of the orientations that pandas writes.
func (t *Table) readObject(object node) error {
	members := membersOf(nil, object)
	if len(members) == 0 {
		return t.file.Errorf(object.line, "the JSON has no rows")
	}
	all := func(test func(string) bool) bool {
		return !slices.ContainsFunc(members, func(m node) bool { return !test(m.text) })
	}
	var wrapped []string
	namesRole, emptyLists := false, 0
	for _, m := range members {
		if isList(m.text) && strings.HasPrefix(strings.TrimSpace(m.text[1:]), "{") {
			wrapped = append(wrapped, m.key)
			continue
		}
		if m.text == "[]" {
			emptyLists++
		}
		namesRole = namesRole || t.isHeading(m.key)
	}
	member := func(key string) node { return t.objectAt(object, []string{key}) }
	switch {
	case len(members) <= 4 && isList(member("columns").text) && isList(member("data").text):
		return t.readSplit(member("columns"), member("index"), member("data"))
	case len(members) == 2 && isObject(member("schema").text) && strings.Contains(member("data").text, "{") && isList(member("data").text):
		return t.readWithSchema(member("data"))
	case len(members) == 3 && member("name").text != "" && isList(member("index").text) && isList(member("data").text):
		index, data := member("index"), member("data") // of a Series
		index.key, data.key = "", t.valueHeading()
		return t.readColumns([]node{index, data})
	case t.wrapperOfMaps(members) != "":
		return t.file.Errorf(0, "the JSON nests one level too deep; to read what it wraps, use %s",
			t.With("Layout.Rows", t.wrapperOfMaps(members)))
	case t.areMaps(members):
		return t.readMaps(members)
	case all(isObject) && t.areColumns(members, namesRole), all(isList) && t.areListColumns(members, namesRole):
		return t.readColumns(members)
	case namesRole && !t.isMapOfWords(members):
		return t.readLoneRecord(object, members)
	case len(wrapped) == 1:
		return t.readListAt([]node{object}, wrapped[0])
	case len(wrapped) > 1 && len(wrapped)+emptyLists < len(members):
		return t.file.Errorf(0, "the JSON has several lists; say which holds the rows: %s", t.rowsAt(wrapped))
	}
	b := newBuilder(t)
	for _, m := range members {
		b.addRecord(m, []node{{key: t.keyHeading(m), text: quoted(m.key)}})
	}
	return b.finish()
}

// keyHeading heads the keys of id → value as the first role, and those of id → record as an index.
func (t *Table) keyHeading(m node) string {
	if isObject(m.text) {
		return ""
	}
	if len(t.spec.Roles) > 0 && len(t.spec.Roles[0].Headings) > 0 {
		return t.spec.Roles[0].Headings[0]
	}
	return "id"
}

// valueHeading heads values that have no key of their own as the answer.
func (t *Table) valueHeading() string {
	for _, role := range t.spec.Roles {
		if role.Answer && len(role.Headings) > 0 {
			return role.Headings[0]
		}
	}
	return "value"
}

// areColumns tells column → id → value from id → column → value.
func (t *Table) areColumns(members []node, namesRole bool) bool {
	inner := membersOf(nil, members[0])
	isNumbered := func(nodes []node) bool {
		return !slices.ContainsFunc(nodes, func(n node) bool { return !hasDigit(n.key) })
	}
	switch {
	case namesRole:
		return true
	case slices.ContainsFunc(inner[:min(len(inner), 200)], func(n node) bool { return t.isHeading(n.key) }):
		return false
	case isNumbered(members) != isNumbered(inner):
		return isNumbered(inner)
	}
	return len(members) < len(inner)
}

// areListColumns tells column → values from id → list.
func (t *Table) areListColumns(members []node, namesRole bool) bool {
	first := membersOf(nil, members[0])
	if len(first) == 0 || len(members) == 1 && isObject(first[0].text) {
		return false
	}
	if slices.ContainsFunc(members, func(m node) bool { return len(membersOf(nil, m)) != len(first) }) {
		return false
	}
	return namesRole || len(first) > len(members) && !hasDigit(members[0].key)
}

func (t *Table) readColumns(columns []node) error {
	var records [][]node
	positions := map[string]int{}
	for _, column := range columns {
		for i, cell := range membersOf(nil, column) {
			at, isKnown := i, i < len(records)
			if isObject(column.text) {
				if at, isKnown = positions[cell.key]; !isKnown {
					at, positions[cell.key] = len(records), len(records)
					records = append(records, []node{{text: quoted(cell.key), line: cell.line}})
				} else if records[at][len(records[at])-1].key == column.key {
					return t.file.Errorf(cell.line, "the id %q appears twice in %q; remove one", cell.key, column.key)
				}
			} else if !isKnown {
				records = append(records, nil)
			}
			records[at] = append(records[at], node{column.key, cell.text, cell.line})
		}
	}
	b := newBuilder(t)
	for _, record := range records {
		b.addRow(record[0].line, record)
	}
	return b.finish()
}

// readWithSchema reads pandas' orient="table", which calls an unnamed index "index".
func (t *Table) readWithSchema(data node) error {
	if err := t.readValues(membersOf(nil, data)); err != nil {
		return err
	}
	if header := t.Rows[0].Fields; len(header) > 1 && header[0] == "index" && !t.statesHeadings() {
		header[0] = ""
	}
	return nil
}

// readSplit reads pandas' orient="split": the headings, the index and the rows, each in a list.
func (t *Table) readSplit(columns, index, data node) error {
	headings, ids := t.fieldsOf(columns), membersOf(nil, index)
	b := newBuilder(t)
	for i, row := range membersOf(nil, data) {
		cells := membersOf(nil, row)
		if len(cells) != len(headings) {
			return t.file.Errorf(row.line, "row %d has %d values for %d columns", i+1, len(cells), len(headings))
		}
		for c := range cells {
			cells[c].key = headings[c]
		}
		if i < len(ids) {
			cells = slices.Insert(cells, 0, ids[i])
		}
		b.addRow(row.line, cells)
	}
	return b.finish()
}

func quoted(text string) string {
	if !strings.ContainsFunc(text, func(c rune) bool { return c == '"' || c == '\\' || c < ' ' }) {
		return `"` + text + `"`
	}
	encoded, _ := json.Marshal(text) // a string never fails
	return string(encoded)
}
