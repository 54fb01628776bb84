package ner

import (
	"slices"
	"strings"

	"evalnb/evallib/internal/names"
	"evalnb/evallib/internal/tabular"
	"evalnb/evallib/internal/textfile"
)

// This file reads tables with a sentence or a document in each row, as Hugging Face's data sets have them.

// listIn gives the elements of a field as they are written, so that renaming tags leaves tokens alone.
func listIn(t *tabular.Table, column tabular.Column, row tabular.Row) (elements []string, isList bool) {
	field, joiner := column.Text(row), t.File().Layout.ListSeparator
	if elements, isList = tabular.List(field); isList || joiner == "" {
		return elements, isList
	}
	return slices.DeleteFunc(strings.Split(field, joiner), func(element string) bool { return element == "" }), true
}

// listLayer is nil unless a column holds lists.
func listLayer(t *tabular.Table, column tabular.Column) *layer {
	const enoughValues = 5000
	var values []string
	hasLists, parts := false, partsOf(t, column)
	for _, row := range t.Sample() {
		elements, isList := listIn(t, column, row)
		if parts != nil && isList {
			elements = entitiesIn(column, parts, row)
		}
		if !isList && !hasLists && column.Text(row) != "" {
			return nil
		}
		if values, hasLists = append(values, elements...), hasLists || isList; len(values) > enoughValues {
			break
		}
	}
	if !hasLists {
		return nil
	}
	if len(values) == 0 {
		return &layer{Column: column, offsets: true}
	}
	if _, isEntity := parseEntity(values[0]); !isEntity {
		return newLayer(column, values, t.File().Layout)
	}
	l := &layer{Column: column, offsets: true, types: map[string]bool{}, marked: len(values)}
	for _, value := range values {
		e, _ := parseEntity(value)
		l.types[e.label] = true
	}
	return l
}

// listLayers gives the columns that hold lists of tags or entities, or that are headed so and hold any list.
// It is nil if the rows are tokens.
func listLayers(t *tabular.Table) (layers []*layer) {
	columns := t.Columns()[:min(t.Width, 50)]
	named := []tabular.Column{t.Column("Tag"), t.Column("Entities"), t.Column("GoldTag")}
	for _, column := range named {
		if column.Found() && !slices.ContainsFunc(columns, (&layer{Column: column}).is) {
			columns = append(columns, column)
		}
	}
	for _, column := range columns {
		l := listLayer(t, column)
		parts := partsOf(t, column)
		if l == nil || l.is(t.Column("Token")) || parts != nil && !l.is(parts[2]) {
			continue
		}
		isOfASide := l.author() != textfile.Anyone || t.Width == 1
		isHeaded := slices.ContainsFunc(named, l.is) || isOfASide && (l.offsets || l.holdsNumbers())
		holdsEntities := parts != nil || l.offsets && !l.types[""] && l.marked > 0
		if holdsEntities || l.holdsTags() || isHeaded {
			layers = append(layers, l)
		}
	}
	return layers
}

func (l *layer) holdsNumbers() bool {
	isOther := func(value string) bool { return strings.Trim(strings.TrimSuffix(value, ".0"), "-0123456789") != "" }
	return !slices.ContainsFunc(l.values, isOther)
}

func (c *corpus) readRecords(t *tabular.Table, layers []*layer) error {
	role, otherRole := "Tag", "Entities"
	hasTags := slices.ContainsFunc(layers, func(l *layer) bool { return !l.offsets })
	if t.IsStated("Entities") || !t.IsStated("Tag") && !hasTags {
		role, otherRole = otherRole, role
	}
	layers = slices.DeleteFunc(layers, func(l *layer) bool { return l.offsets != (role == "Entities") })
	own, beside := chooseLayer(t, role, layers, func(column tabular.Column) *layer {
		if l := listLayer(t, column); l != nil {
			return l
		}
		return &layer{Column: column, offsets: role == "Entities"}
	})
	if own == nil {
		return t.Lacks(role)
	}
	t.Assign(otherRole)
	if parts := partsOf(t, own.Column); parts != nil {
		t.Assign(role, parts...)
	}
	assignOthers(t, own.offsets)
	ids, spares, items := t.Column("Item"), sparesOf(t), 0
	var read func(tabular.Row) (isItem bool, err error)
	var finish func()
	if own.offsets {
		read, finish = c.offsetReader(t, own)
	} else {
		read, finish = c.listReader(t, own, beside)
	}
	err := t.Each(func(line tabular.Line) error {
		if line.Fields == nil {
			return nil
		}
		isItem, err := read(line.Row)
		if isItem {
			spares.See(items, line.Row)
			items++
		}
		if isItem && ids.Found() {
			c.ids = append(c.ids, textfile.Composed(strings.Clone(strings.TrimSpace(ids.Text(line.Row)))))
		}
		return err
	})
	if err != nil {
		return err
	}
	finish()
	c.spare, c.lineEach = spares.Attributes(), true
	if id, repeats := names.Duplicate(c.ids); repeats && t.IsStated("Item") {
		return t.File().Errorf(0, "the id %q appears twice; to pair the rows in their order, use %s", id,
			t.With("Item", textfile.None))
	} else if repeats {
		t.File().Doubtf(0, "the id %q appears twice, so the rows are paired in their order; to be sure of it, use %s",
			id, t.With("Item", textfile.None))
	}
	c.keepDistinctIDs()
	return nil
}

// assignOthers finds the id and the words of a record, whose usual headings are not those of a token's row.
func assignOthers(t *tabular.Table, hasOffsets bool) {
	assign := func(role string, headings ...string) {
		if column := t.Find(headings...); !t.IsStated(role) && column.Found() {
			t.Assign(role, column)
		} else if !t.IsStated(role) {
			t.Assign(role)
		}
	}
	assign("Item", "id", "sentence id", "sent id", "uid", "doc key", "idx")
	if hasOffsets {
		assign("Token")
		assign("Text", "text", "sentence", "content", "data.text", "input")
		if isOfSpaCy := t.Column("Entities").Heading == "value.1.entities"; isOfSpaCy {
			assign("Text", "value.0")
		}
		return
	}
	assign("Token", "tokens", "words", "token", "word", "text", "sentence")
	if tags := t.Column("Tag").At; !t.HasHeader() && !t.IsStated("Token") && tags > 0 {
		holdsList := func(c tabular.Column) bool { return tabular.MayBeList(c.Text(t.Rows[0])) }
		t.Assign("Token", t.At(max(slices.IndexFunc(t.Columns()[:min(tags, t.Width)], holdsList), 0)))
	}
}

// listReader reads a list of tags, beside the list of tokens or the text that spaces split into them.
func (c *corpus) listReader(t *tabular.Table, own, beside *layer) (read func(tabular.Row) (bool, error), finish func()) {
	r, words := c.newTagReader(t, own, beside), t.Column("Token")
	var others []*layer
	for _, column := range t.Spare() {
		if l := listLayer(t, column); l != nil && !l.offsets {
			others = append(others, l)
		}
	}
	c.doubtDisguised(t, own, others)
	addAll := func(to *layerTags, from *layer, row tabular.Row, tokens int) error {
		tags, isList := listIn(t, from.Column, row)
		if !isList {
			return t.File().Errorf(row.Line, "%s is %s, and no list of tags", from.label(),
				textfile.Excerpt(from.Text(row)))
		}
		if len(tags) != tokens {
			return t.File().Errorf(row.Line, "the row has %s for %s; if the tags alone are to be read, use %s",
				names.Count(len(tags), "tag"), names.Count(tokens, "token"), t.With("Token", textfile.None))
		}
		for _, field := range tags {
			if err := r.add(to, field, row.Line); err != nil {
				return err
			}
		}
		return nil
	}
	return func(row tabular.Row) (bool, error) {
		tokens, isList := listIn(t, words, row)
		if !words.Found() {
			tags, _ := listIn(t, own.Column, row)
			tokens = make([]string, len(tags))
		} else if !isList {
			tokens = strings.Fields(words.Text(row))
		}
		for _, token := range tokens {
			r.addToken(token)
		}
		err := addAll(&c.layerTags, own, row, len(tokens))
		if err == nil && c.otherSide != nil {
			err = addAll(c.otherSide, beside, row, len(tokens))
		}
		return c.endSentence(row.Line), err
	}, r.finish
}
