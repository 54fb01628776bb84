package coref

import (
	"bytes"
	"slices"
	"strings"

	"evalnb/evallib/internal/diag"
	"evalnb/evallib/internal/textfile"
)

// This file reads CorefUD, which is CoNLL-U with brackets in its last column, MISC:
//
//	1	Mira	…	Entity=(e1-person-1
//	2	Holt	…	Entity=e1)|SpaceAfter=No

func (r *conllReader) readCorefUD(line []byte) error {
	const columns, wordColumn = 10, 1
	if line = bytes.TrimSpace(line); len(line) == 0 {
		return nil
	}
	if line[0] == '#' {
		return r.readUDComment(string(line[1:]))
	}
	if r.fields = slices.AppendSeq(r.fields[:0], bytes.SplitSeq(line, []byte("\t"))); len(r.fields) == 1 {
		r.fields = textfile.Fields(r.fields[:0], line)
	}
	if len(r.fields) != columns {
		if r.isComment(line) || r.document == nil && r.file.SkipsAsTitle(r.file.Line(), string(line)) {
			return nil
		}
		return r.file.Errorf(r.file.Line(), "CorefUD has 10 columns, and this line has %d", len(r.fields))
	}
	if isMultiword := bytes.IndexByte(r.fields[0], '-') >= 0; isMultiword {
		return nil
	}
	if r.document == nil {
		if err := r.begin(""); err != nil {
			return err
		}
	}
	r.text.Add(r.fields[wordColumn])
	for pair := range bytes.SplitSeq(r.fields[columns-1], []byte("|")) {
		if cell, ok := bytes.CutPrefix(pair, []byte("Entity=")); ok {
			r.show(r.fields[wordColumn], cell)
			if !r.splitEntities(cell) {
				return r.file.Errorf(r.file.Line(), "%s is not brackets such as (e1-person-1 and e1)",
					textfile.Excerpt(pair))
			}
			return r.applyBrackets()
		}
	}
	r.show(r.fields[wordColumn], nil)
	return nil
}

func (r *conllReader) readUDComment(comment string) error {
	key, value, _ := strings.Cut(comment, "=")
	switch key, value = strings.TrimSpace(key), strings.TrimSpace(value); key {
	case "global.Entity":
		isID := func(name string) bool { return name == "eid" || name == "GRP" }
		r.idField = max(slices.IndexFunc(strings.Split(value, "-"), isID), 0)
	case "newdoc", "newdoc id":
		if r.document != nil {
			if err := r.end(); err != nil {
				return err
			}
		}
		return r.begin(value)
	}
	return nil
}

// splitEntities reads the brackets of one word, and reports whether they are well formed.
// The parts of a mention with gaps, e1[1/2] and e1[2/2], become one mention from the first to the last.
func (r *conllReader) splitEntities(cell []byte) bool {
	r.brackets = r.brackets[:0]
	for len(cell) > 0 {
		var b bracket
		cell, b.opens = bytes.CutPrefix(cell, []byte("("))
		end := bytes.IndexAny(cell, "()")
		if end < 0 {
			end = len(cell)
		}
		fields := bytes.SplitN(cell[:end], []byte("-"), r.idField+2)
		cell, b.closes = bytes.CutPrefix(cell[end:], []byte(")"))
		id, parts, hasGaps := bytes.Cut(fields[min(r.idField, len(fields)-1)], []byte("["))
		if b.id = id; len(id) == 0 || !b.opens && !b.closes {
			return false
		}
		if hasGaps {
			part, last, _ := strings.Cut(strings.TrimSuffix(string(parts), "]"), "/")
			b.opens, b.closes = b.opens && part == "1", b.closes && part == last
			r.file.Report(0,
				diag.Notef(diag.Convention, "A mention with gaps is taken to run from its first word to its last."))
		}
		if b.opens || b.closes {
			r.brackets = append(r.brackets, b)
		}
	}
	return true
}
