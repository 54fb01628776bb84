package ner

import (
	"slices"
	"strings"

	"evalnb/evallib/internal/tabular"
)

// CoNLL-U has ten columns, of which the first numbers the words and the last, MISC, holds pairs such as NER=B-PER.
const miscColumn = 9

func isCoNLLU(fields []string) bool {
	return len(fields) > miscColumn && fields[0] != "" && strings.Trim(fields[0], "0123456789.-") == ""
}

// A miscReader finds the tags in MISC. A word without one is outside every entity.
type miscReader struct {
	*layer
	table    *tabular.Table
	key      string
	isStated bool
	hasTags  bool
	lastWord string // of a multiword token that was tagged as a whole
}

// newMiscReader is nil unless the file is CoNLL-U with no column of plain tags to read, or a Key is stated.
func newMiscReader(t *tabular.Table, rows []tabular.Row, layers []*layer) *miscReader {
	m, column := &miscReader{table: t}, t.At(miscColumn)
	if key := t.File().Call.Stated("Key"); key != nil {
		m.key, m.isStated = key[0], true
	}
	if t.IsStated("Tag") {
		column = t.Column("Tag")
	} else if m.isStated && t.Width <= miscColumn {
		column = t.At(t.Width - 1)
	}
	isPlain := slices.ContainsFunc(layers, func(l *layer) bool { return l.At == column.At || !t.IsStated("Tag") })
	if !m.isStated && (isPlain || len(rows) == 0 || !isCoNLLU(rows[0].Fields) || column.At != miscColumn) {
		return nil
	}
	m.layer = &layer{Column: column}
	return m
}

// tagIn passes over empty nodes, and over a multiword token or its words, whichever has no tag.
func (m *miscReader) tagIn(row tabular.Row) (tag string, isToken bool) {
	tag = m.valueIn(row)
	if !isCoNLLU(row.Fields) {
		return orOutside(tag), true
	}
	id := row.Fields[0]
	_, lastWord, isMultiword := strings.Cut(id, "-")
	switch {
	case isMultiword && tag != "":
		m.lastWord = lastWord
	case isMultiword || strings.Contains(id, "."):
		return "", false
	case m.lastWord != "":
		if id == m.lastWord {
			m.lastWord = ""
		}
		return "", false
	}
	return orOutside(tag), true
}

func orOutside(tag string) string {
	if tag == "" {
		return "O"
	}
	return tag
}

// valueIn keeps to the first key that has a tag.
func (m *miscReader) valueIn(row tabular.Row) (tag string) {
	for pair := range strings.SplitSeq(m.Text(row), "|") {
		key, value, _ := strings.Cut(pair, "=")
		isOfEntities := strings.EqualFold(key, "NER") || strings.EqualFold(key, "NE")
		mayBeTag := !m.isStated && (isOfEntities || isPrefixed(value) && value[0] < 'a' && !holdsWords(key))
		if m.key == "" && (mayBeTag || strings.EqualFold(key, "name") && value == "O") {
			m.key = strings.Clone(key)
		}
		if key == m.key && key != "" {
			tag, m.hasTags = value, true
		} else if mayBeTag {
			m.table.File().Doubtf(0, "the tags were read from %s=, and not from %s=; for those, use %s",
				m.key, key, m.table.With("Key", key))
		}
	}
	return tag
}

// holdsWords knows the keys of Universal Dependencies under which U-Bahn is no tag.
func holdsWords(key string) bool {
	return slices.Contains([]string{"Translit", "LTranslit", "Gloss", "CorrectForm", "MSeg", "MGloss"}, key)
}

func (m *miscReader) check() error {
	if m == nil || m.hasTags {
		return nil
	}
	return m.table.File().Errorf(0, "no word has a tag such as NER=B-PER in %v; name the key before the tags, as in %s",
		m.Column, m.table.With("Key", "name"))
}
