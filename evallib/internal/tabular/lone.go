package tabular

import (
	"fmt"
	"slices"
	"strings"

	"evalnb/evallib/internal/names"
	"evalnb/evallib/internal/textfile"
)

// This file is for JSON that is one object with a usual heading among its keys. It may be JSON Lines with a single
// record. More often it wraps the rows, as {"model": "bert", "predictions": […]} does, and one item would be wrong.

func isSingle(m node) bool { return !isObject(m.text) && !isList(m.text) }

// isMapOfWords finds id → value whose ids are words, of which one happens to be "class" or "label".
func (t *Table) isMapOfWords(members []node) bool {
	const usualFields = 10 // of a record
	isOfRecord := func(m node) bool { return !isSingle(m) || Row{Fields: []string{m.key}}.Find(IDHeadings()...) == 0 }
	return len(members) > mostKeys || len(members) > usualFields && !slices.ContainsFunc(members, isOfRecord)
}

// readLoneRecord makes one row of an object, and says so if the rows may lie inside it.
func (t *Table) readLoneRecord(object node, members []node) error {
	var keys, sizes, ofRecords []string
	hasOwnField, holdsAnswers := false, false
	for _, m := range members {
		if isSingle(m) {
			hasOwnField = hasOwnField || t.isHeading(m.key)
			continue
		}
		inner := membersOf(nil, m)
		if len(inner) < 2 {
			continue
		}
		keys, sizes = append(keys, m.key), append(sizes, fmt.Sprintf("%d values in %q", len(inner), m.key))
		holdsAnswers = holdsAnswers || t.isHeading(m.key) && isSingle(inner[0])
		if !t.isHeading(m.key) && t.hasAnswer(inner[0]) {
			ofRecords = append(ofRecords, m.key)
		}
	}
	asRecord := t.With("Layout.Format", textfile.JSONLines)
	switch {
	case t.spec.Tokens: // a sentence is such an object
	case holdsAnswers && !hasOwnField:
		return t.file.Errorf(0, "the JSON is one object, with %s; say which holds the rows: %s; or, if it is one item, use %s",
			names.List(sizes, mostCures), t.rowsAt(keys), asRecord)
	case ofRecords != nil:
		t.file.Doubtf(0, "the JSON was read as one item; to be sure of it, use %s, or for the records inside it, %s",
			asRecord, t.rowsAt(ofRecords))
	}
	return t.readValues([]node{object})
}

// hasAnswer reports whether a value is a record with a key for the role that is scored.
func (t *Table) hasAnswer(value node) bool {
	if !isObject(value.text) {
		return false
	}
	var keys Row
	for _, m := range membersOf(nil, value) {
		keys.Fields = append(keys.Fields, m.key)
	}
	return slices.ContainsFunc(t.spec.Roles, func(role Role) bool {
		return role.Answer && max(keys.Find(role.Headings...), keys.FindBy(t.file.Call.Author, role.ownHeadings()...)) >= 0
	})
}

// rowsAt gives the call that reads the rows under each of these keys.
func (t *Table) rowsAt(keys []string) string {
	var calls []string
	for _, key := range keys[:min(len(keys), mostCures)] {
		calls = append(calls, t.With("Layout.Rows", key))
	}
	return strings.Join(calls, " or ")
}
