package ner

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"unicode"

	"evalnb/evallib/internal/diag"
	"evalnb/evallib/internal/names"
	"evalnb/evallib/internal/tabular"
	"evalnb/evallib/internal/textfile"
)

// This file reads entities by character offsets, as doccano, spaCy, Prodigy and Label Studio write them.
// Offsets count code points from 0 and leave out the end, as Python's slices do.

// A statedEntity is one as its file has it.
type statedEntity struct {
	extent
	label, text string
}

// A record is a row's entities, before they are found in its text.
type record struct {
	line     int
	entities []statedEntity
}

// entityKeys are the usual names of an entity's start, end and type.
func entityKeys() [3][]string {
	return [3][]string{
		{"start", "start offset", "start char", "char start", "begin"},
		{"end", "end offset", "end char", "char end"},
		{"label", "labels", "entity group", "entity type", "type", "tag", "entity"},
	}
}

// partsOf is nil unless a column is one of three lists such as spans.start, spans.end and spans.label,
// which is how Parquet and Hugging Face keep a list of entities.
func partsOf(t *tabular.Table, column tabular.Column) (parts []tabular.Column) {
	dot := strings.LastIndexByte(column.Heading, '.')
	if dot < 0 {
		return nil
	}
	for _, keys := range entityKeys() {
		for i := range keys {
			keys[i] = column.Heading[:dot+1] + keys[i]
		}
		if at := t.Header.Find(keys...); at >= 0 {
			parts = append(parts, t.At(at))
		} else {
			return nil
		}
	}
	return parts
}

// entitiesIn gives the elements for [parseEntity].
func entitiesIn(column tabular.Column, parts []tabular.Column, row tabular.Row) (elements []string) {
	if parts == nil {
		elements, isList := tabular.List(column.Text(row))
		if !isList && column.Text(row) != "" {
			return []string{column.Text(row)}
		}
		return elements
	}
	starts, _ := tabular.List(parts[0].Text(row))
	ends, _ := tabular.List(parts[1].Text(row))
	labels, _ := tabular.List(parts[2].Text(row))
	if len(starts) != len(ends) || len(starts) != len(labels) {
		return []string{parts[0].Text(row) + parts[1].Text(row) + parts[2].Text(row) + " (of unequal lengths)"}
	}
	for i := range starts {
		elements = append(elements, fmt.Sprintf("[%s, %s, %q]", starts[i], ends[i], labels[i]))
	}
	return elements
}

// parseEntity reads [0, 9, "PER"] or {"start": 0, "end": 9, "label": "PER"}.
func parseEntity(element string) (e statedEntity, ok bool) {
	fields, isList := tabular.List(element)
	if keys, values, isObject := tabular.Members(element); isObject {
		get := func(names ...string) string {
			if at := (textfile.Row{Fields: keys}).Find(names...); at >= 0 {
				return values[at]
			}
			return ""
		}
		if inner := get("value"); strings.HasPrefix(inner, "{") {
			return parseEntity(inner)
		}
		for _, keys := range entityKeys() {
			fields = append(fields, get(keys...))
		}
		e.text = get("text")
	} else if !isList || len(fields) < 3 {
		return e, false
	}
	if e.label = fields[2]; isList && textfile.IsNumber(e.label) && len(fields) > 3 {
		return e, false // a box on a page
	}
	if labels, isList := tabular.List(e.label); isList {
		e.label = strings.Join(labels, "|")
	}
	start, hasStart := textfile.ParseNumber(fields[0])
	end, hasEnd := textfile.ParseNumber(fields[1])
	e.extent = extent{int(start), int(end)}
	return e, hasStart && hasEnd && start == math.Trunc(start) && end == math.Trunc(end)
}

// offsetReader keeps the records of a file without texts, until the gold's are at hand.
func (c *corpus) offsetReader(t *tabular.Table, own *layer) (read func(tabular.Row) (bool, error), finish func()) {
	f, texts, w := t.File(), t.Column("Text"), offsetWriter{corpus: c}
	parts := partsOf(t, own.Column)
	c.running = true
	read = func(row tabular.Row) (bool, error) {
		if !texts.Found() && f.Call.Author == textfile.Annotators {
			return false, t.Lacks("Text")
		}
		r := record{line: row.Line}
		for _, element := range entitiesIn(own.Column, parts, row) {
			e, ok := parseEntity(element)
			if e.label = f.Layout.Renamed(textfile.Composed(e.label)); ok {
				r.entities = append(r.entities, e)
			} else if tabular.At(element, "type") != "relation" {
				return false, f.Errorf(row.Line,
					`%s is no entity, such as [0, 9, "PER"] or {"start": 0, "end": 9, "label": "PER"}`,
					textfile.Excerpt(element))
			}
		}
		if !texts.Found() {
			c.unplaced = append(c.unplaced, r)
			return true, nil
		}
		isItem, err := w.write(texts.Text(row), r)
		if isItem && f.Call.Author == textfile.Annotators {
			c.texts = append(c.texts, strings.Clone(texts.Text(row)))
		}
		return isItem, err
	}
	return read, func() {
		for _, d := range w.finish() {
			f.Report(d.Line, d)
		}
	}
}

// An offsetWriter adds texts to a corpus, with a break between tokens wherever an entity begins or ends.
type offsetWriter struct {
	*corpus
	cutting int // entities that cut a word
	said    []diag.Diagnostic
	example diag.Diagnostic
}

func (w *offsetWriter) write(text string, r record) (isItem bool, err error) {
	letters, cuts := []rune(text), []int{0}
	for _, e := range r.entities {
		if e.start < 0 || e.end > len(letters) || e.start >= e.end ||
			strings.TrimSpace(string(letters[e.start:e.end])) == "" {
			return false, fmt.Errorf("%s:%d: the entity from %d to %d has no words, or is not within the text's %s; "+
				"offsets count characters from 0, and leave out the end",
				w.origin, r.line, e.start, e.end, names.Count(len(letters), "character"))
		}
		w.check(letters, e, r.line)
		cuts = append(cuts, e.start, e.end)
	}
	slices.Sort(cuts)
	cuts = slices.Compact(append(cuts, len(letters)))
	tokenAt := make([]int, len(cuts))
	w.text.Space()
	for i, cut := range cuts {
		if i > 0 {
			w.text.Write(textfile.Composed(string(letters[cuts[i-1]:cut])), true)
		}
		tokenAt[i] = w.text.Len()
	}
	for _, e := range r.entities {
		start, _ := slices.BinarySearch(cuts, e.start)
		end, _ := slices.BinarySearch(cuts, e.end)
		w.spans = append(w.spans, classified(tokenAt[start], tokenAt[end], parseClasses(e.label, "", "")))
	}
	return w.endSentence(r.line), nil
}

// check looks for signs that the offsets count something else: bytes, tokens, or from 1.
func (w *offsetWriter) check(letters []rune, e statedEntity, line int) {
	covered := string(letters[e.start:e.end])
	if e.text != "" && w.said == nil && !slices.Equal(strings.Fields(e.text), strings.Fields(covered)) {
		w.said = append(w.said,
			diag.Warnf(diag.OddContent, "the offsets %d to %d cover %s, but the entity's text is %s; %s",
				e.start, e.end, textfile.Excerpt(covered), textfile.Excerpt(e.text), offsetRule).At(w.origin, line))
	}
	isSpelt := func(at int) bool {
		return at >= 0 && at < len(letters) && (unicode.IsLower(letters[at]) || unicode.IsUpper(letters[at]))
	}
	if isSpelt(e.start-1) && isSpelt(e.start) || isSpelt(e.end-1) && isSpelt(e.end) {
		if w.cutting++; w.cutting == 1 {
			w.example = diag.Diagnostic{Text: textfile.Excerpt(covered), Line: line}
		}
	}
}

const offsetRule = "offsets must count characters from 0, and leave out the end"

func (w *offsetWriter) finish() []diag.Diagnostic {
	sortSpans(w.spans)
	if w.said == nil && 5*w.cutting > len(w.spans) {
		return []diag.Diagnostic{diag.Warnf(diag.OddContent, "%d of %s cut a word, as %s does; %s", w.cutting,
			names.Count(len(w.spans), "entity"), w.example.Text, offsetRule).At(w.origin, w.example.Line)}
	}
	return w.said
}

// withGoldTexts finds the entities of a system that has offsets alone in the gold's texts.
func (p *pairing) withGoldTexts() error {
	gold, system := p.gold, p.system
	if gold.texts == nil {
		return fmt.Errorf("%s has offsets but no texts, and the gold's file has no offsets that they could count in; "+
			"if the texts are there, use %s", system.origin, system.source.Call.With(textfile.Settings{"Text": "text"}))
	}
	positions, err := p.positions(len(system.unplaced))
	w := offsetWriter{corpus: &corpus{origin: system.origin, running: true, lineEach: true, ids: gold.ids}}
	for i := 0; err == nil && i < len(positions); i++ {
		r := record{}
		if positions[i] >= 0 {
			r = system.unplaced[positions[i]]
		}
		_, err = w.write(gold.texts[i], r)
	}
	p.report.Add(w.finish()...)
	p.system = w.corpus
	return err
}
