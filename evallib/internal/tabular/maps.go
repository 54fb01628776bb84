package tabular

import (
	"math"
	"slices"

	"evalnb/evallib/internal/textfile"
)

// This file reads JSON such as {"q1": {"d1": 2, "d2": 0}, "q2": ["d3"]} for a Spec with Listed.
// There may be millions of entries, so [Open] makes each one's row only when it is used.

// areMaps tells such an object from a table's columns, from its records by index, and from a wrapper around them.
func (t *Table) areMaps(members []node) bool {
	const keysSeen = 50
	keysOf := func(nodes []node) (row Row) {
		for _, n := range nodes[:min(len(nodes), keysSeen)] {
			row.Fields = append(row.Fields, n.key)
		}
		return row
	}
	if t.spec.Listed == nil || slices.ContainsFunc(members, isSingle) || t.named(keysOf(members)) > 1 {
		return false
	}
	first := members[0]
	if isObject(first.text) {
		inner := keysOf(firstMembersOf(nil, first, keysSeen))
		areNumbered := func(keys Row) bool { return keys.IsNameless(Row{Fields: []string{""}}) }
		isDataFrame := (areNumbered(inner) || areNumbered(keysOf(members))) && holdWords(members)
		return t.named(inner) < 2 && first.key != "schema" && !isDataFrame
	}
	record := keysOf(membersOf(nil, node{text: valueAt(first.text, []string{"0"})}))
	return record.Find(t.spec.Roles[0].Headings...) < 0
}

// mapsOfLines joins JSON Lines such as {"q1": {"d1": 2}}, which each have a key of their own. It is nil for records.
func (t *Table) mapsOfLines(lines []node) (members []node) {
	for i := 0; t.spec.Listed != nil && i < len(lines); i++ {
		if members = membersOf(members, lines[i]); !isObject(lines[i].text) || len(members) != i+1 {
			return nil
		}
	}
	if len(members) < 2 || members[0].key == members[1].key || !t.areMaps(members) {
		return nil
	}
	return members
}

// isMap reports whether a column of objects maps the second role to the third, as "run" does in
// {"qid": "q1", "run": {"d1": 2}}. It can't if another column has that role.
func (b *builder) isMap(at int) bool {
	holdsObject := func(row Row) bool { return at < len(row.Fields) && isObject(row.Fields[at]) }
	if b.spec.Listed == nil || !slices.ContainsFunc(b.rows, holdsObject) {
		return false
	}
	first := b.rows[slices.IndexFunc(b.rows, holdsObject)].Fields
	role := b.spec.Roles[1]
	if stated := b.file.Call.Stated(role.Name); stated != nil {
		return textfile.FoldHeading(stated[0]) == textfile.FoldHeading(b.headings[at])
	}
	others := Row{Fields: slices.Delete(slices.Clone(b.headings), at, at+1)}
	isOfRecord := func(m node) bool { return !IsNumber(fieldOf(m.text)) || b.isListed(m.key) }
	members := firstMembersOf(nil, node{text: first[at]}, mostKeys)
	return others.Find(role.Headings...) < 0 && !slices.ContainsFunc(members, isOfRecord)
}

// wrapperOfMaps gives "run" for {"name": "bm25", "run": {"q1": {"d1": 2}}}, and "" for any other shape.
func (t *Table) wrapperOfMaps(members []node) string {
	if t.spec.Listed == nil {
		return ""
	}
	nested := slices.DeleteFunc(slices.Clone(members), isSingle)
	if len(nested) != 1 || !isObject(nested[0].text) {
		return ""
	}
	if first := firstMembersOf(nil, nested[0], 1); len(first) == 0 || isSingle(first[0]) {
		return ""
	}
	return nested[0].key
}

// holdWords reports whether the first objects have a value that is no number, as a data frame's ids may be.
func holdWords(objects []node) bool {
	const few = 8
	isWord := func(n node) bool { return !IsNumber(fieldOf(n.text)) }
	return slices.ContainsFunc(objects[:min(len(objects), few)], func(object node) bool {
		return slices.ContainsFunc(membersOf(nil, object), isWord)
	})
}

func (t *Table) readMaps(members []node) error {
	header, seen, holdRecords := Row{}, map[string]bool{}, false
	for _, role := range t.spec.Roles[:3] {
		header.Fields = append(header.Fields, role.Headings[0])
	}
	for _, m := range members {
		if seen[m.key] {
			return t.file.Errorf(m.line, "%s %s appears twice", header.Fields[0], m.key)
		}
		seen[m.key] = true
		holdRecords = holdRecords || isList(m.text) && startsWithObject(m.text)
	}
	if holdRecords {
		return t.readRecordsByKey(members, header.Fields[0])
	}
	t.Rows = []Row{header}
	wanted := math.MaxInt
	if t.mayStream {
		t.maps, wanted = members, sampleRows
	}
	for i := 0; i < len(members) && wanted > 0; i++ {
		for _, entry := range t.entriesOf(nil, members[i], wanted) {
			t.Rows = append(t.Rows, Row{Line: entry.line, Fields: []string{t.clean(members[i].key), entry.key, entry.text}})
			wanted--
		}
	}
	return nil
}

func startsWithObject(list string) bool {
	for _, element := range parts(list) {
		return isObject(element)
	}
	return false
}

func (t *Table) readRecordsByKey(members []node, heading string) error {
	b := newBuilder(t)
	for _, m := range members {
		for _, record := range membersOf(nil, m) {
			b.addRecord(record, []node{{key: heading, text: quoted(m.key)}})
		}
	}
	return b.finish()
}

// entriesOf gives the keys and values, as fields, of a map, of a list of pairs, or of a list of keys.
func (t *Table) entriesOf(dst []node, m node, most int) []node {
	entries := firstMembersOf(dst[:0], m, most)
	for i, entry := range entries {
		key, value := entry.key, fieldOf(entry.text)
		if isList(m.text) {
			key, value = value, t.spec.Listed(i+1)
			if pair, ok := List(entry.text); ok && len(pair) == 2 {
				key, value = pair[0], pair[1]
			}
		}
		entries[i].key, entries[i].text = t.clean(key), value
	}
	return entries
}

func (t *Table) eachOfMaps(use func(Line) error) error {
	var entries []node
	for _, m := range t.maps {
		key := t.clean(m.key)
		entries = t.entriesOf(entries, m, math.MaxInt)
		for _, entry := range entries {
			if err := use(Line{Row: Row{Line: entry.line, Fields: []string{key, entry.key, entry.text}}}); err != nil {
				return err
			}
		}
	}
	return nil
}
