package ner

import (
	"cmp"
	"slices"
	"strings"

	"evalnb/evallib/internal/tabular"
	"evalnb/evallib/internal/task"
	"evalnb/evallib/internal/textfile"
)

const documentStart = "-DOCSTART-"

// A columnReader reads a token from each row, as in CoNLL's files.
type columnReader struct {
	*tagReader
	grid
	item        tabular.Column
	own, beside *layer
	misc        *miscReader // nil unless the tags are in CoNLL-U's last column
	spares      task.Spares

	sentenceID string
	firstLine  int // of the sentence being read; 0 between sentences
}

func (c *corpus) readColumns(t *tabular.Table) error {
	rows := slices.DeleteFunc(slices.Clone(t.Rows[:min(len(t.Rows), 1000)]), func(row tabular.Row) bool {
		return row.Fields[0] == documentStart
	})
	isStated := t.IsStated("Tag") || t.IsStated("GoldTag")
	if !isStated && holdOnlyTags(rows, t.File().Layout) {
		return c.readTagLines(t)
	}
	if err := checkForSentences(t, rows, isStated); err != nil {
		return err
	}
	r := &columnReader{grid: newGrid(t, rows), item: t.Column("Item")}
	if err := r.settle(c, t, rows); err != nil {
		return err
	}
	r.reserve()
	if err := t.Skim(r.readLine); err != nil {
		return err
	}
	c.unclosed = r.breakSentence()
	c.spare = r.spares.Attributes()
	c.keepDistinctIDs()
	r.finish()
	return r.misc.check()
}

// settle finds the columns of tags and tokens that weren't stated.
func (r *columnReader) settle(c *corpus, t *tabular.Table, rows []tabular.Row) error {
	for i := range rows {
		rows[i].Fields = r.squared(rows[i].Fields)
	}
	layerOf := func(column tabular.Column) *layer {
		values := make([]string, len(rows))
		for i, row := range rows {
			values[i] = column.Text(row)
		}
		return newLayer(column, values, t.File().Layout)
	}
	var layers, others []*layer
	for _, column := range t.Columns()[:min(t.Width, 50)] {
		l := layerOf(column)
		isWords := l.is(t.Column("Token")) || column.At == 0 && t.Width > 1 && l.types[untyped]
		if l.holdsTags() && !isWords && !l.is(r.item) {
			layers = append(layers, l)
		} else {
			others = append(others, l)
		}
	}
	if r.misc = newMiscReader(t, rows, layers); r.misc != nil {
		r.own = r.misc.layer
		t.Assign("Tag", r.own.Column)
	} else if layers == nil && !t.IsStated("Tag") && !t.IsStated("GoldTag") {
		return noTags(t, others)
	} else {
		r.own, r.beside = chooseLayer(t, "Tag", layers, layerOf)
	}
	if r.own == nil {
		return t.Lacks("Tag")
	}
	others = slices.DeleteFunc(others, func(l *layer) bool { return l.is(r.own.Column) || l.is(r.item) })
	if !t.IsStated("Token") && !t.Column("Token").Found() {
		t.Assign("Token", tokenColumn(others, r.own)...)
	}
	r.token, r.tagColumns = t.Column("Token").At, []int{r.own.At}
	r.tagReader = c.newTagReader(t, r.own, r.beside)
	if c.otherSide != nil {
		r.tagColumns = append(r.tagColumns, r.beside.At)
	}
	others = slices.DeleteFunc(others, func(l *layer) bool { return l.At == r.token })
	c.doubtDisguised(t, r.own, others)
	c.hasScores = r.own.At+1 < t.Width && t.At(r.own.At+1).Share(isFraction) >= 0.9
	if r.spares = sparesOf(t, r.item); t.IsStated("Item") && r.item.Found() {
		c.ids = []string{}
	}
	return nil
}

// tokenColumn is the first before the tags, or the second if the first numbers the tokens.
func tokenColumn(others []*layer, tags *layer) []tabular.Column {
	before := slices.DeleteFunc(slices.Clone(others), func(l *layer) bool { return l.At > tags.At })
	isWord := func(value string) bool { return strings.Trim(value, "0123456789.-") != "" && value[0] != '#' }
	if len(before) > 1 && !slices.ContainsFunc(before[0].values, isWord) {
		before = before[1:]
	}
	if len(before) == 0 {
		return nil
	}
	return []tabular.Column{before[0].Column}
}

func isFraction(field string) bool {
	return strings.ContainsAny(field, ".,") && textfile.IsNumber(field)
}

func noTags(t *tabular.Table, columns []*layer) error {
	last, cure := columns[len(columns)-1], ""
	if at := slices.IndexFunc(columns, func(l *layer) bool { return l.is(t.Column("Tag")) }); at >= 0 {
		last = columns[at]
	}
	if at := slices.IndexFunc(last.values, func(value string) bool { return !isTag(value) }); at >= 0 && t.Width > 1 {
		cure = "; " + last.label() + " has " + textfile.Excerpt(last.values[at]) + ": " + namingCure(t,
			last.values[at]) +
			"; if it holds types without a prefix, use " + t.Cures("Tag", last.Column)
	}
	return t.File().Errorf(0,
		"no column holds tags such as B-PER and O, or entities with offsets, and there is no ENAMEX "+
			"or EM markup; the file begins %s%s", textfile.Excerpt(strings.Join(t.Rows[0].Fields, " ")), cure)
}

// reserve makes room for as many tokens as the first rows suggest.
func (r *columnReader) reserve() {
	size, length, rows := int(min(r.table.File().Size, 64<<20)), 1, r.table.Sample()
	for _, row := range rows {
		for _, field := range row.Fields {
			length += len(field) + 1
		}
	}
	tokens := int(1.05 * float64(size) * float64(len(rows)) / float64(length))
	r.tags, r.text.Ends = slices.Grow(r.tags, tokens), slices.Grow(r.text.Ends, tokens)
	r.text.Bytes = slices.Grow(r.text.Bytes, min(size, 6*tokens))
}

func (r *columnReader) readLine(line tabular.Line) error {
	row := line.Row
	switch {
	case line.Comment != "":
		if row.Fields = r.hashRow(line.Comment); row.Fields == nil {
			r.readComment(line.Comment)
			return nil
		}
	case row.Fields == nil:
		if r.sentenceID == "" { // ids, where there are any, part the sentences
			r.breakSentence()
		}
		return nil
	case row.Fields[0] == documentStart:
		r.readDocumentStart(row.Line)
		return nil
	}
	if len(row.Fields) != r.width {
		written := row.Fields
		if row.Fields = r.squared(written); len(row.Fields) <= slices.Max(r.tagColumns) {
			return r.table.File().Errorf(row.Line, "a token or a tag is missing in %s; other lines have %d columns",
				textfile.Excerpt(strings.Join(written, " ")), r.width)
		}
	}
	return r.readToken(row)
}

func (r *columnReader) readToken(row tabular.Row) error {
	field := r.own.Text(row)
	if r.misc != nil {
		var isToken bool
		if field, isToken = r.misc.tagIn(row); !isToken {
			return nil
		}
	}
	// Some tables give the id on a sentence's first row only.
	if id := r.item.Text(row); id != "" && id != r.sentenceID {
		r.breakSentence()
		r.sentenceID = strings.Clone(id)
	}
	r.firstLine = cmp.Or(r.firstLine, row.Line)
	if len(r.spares) > 0 {
		r.spares.See(len(r.sentences), row)
	}
	token := ""
	if r.token >= 0 && r.token < len(row.Fields) {
		token = row.Fields[r.token]
	}
	r.addToken(token)
	if r.otherSide != nil {
		if err := r.add(r.otherSide, r.beside.Text(row), row.Line); err != nil {
			return err
		}
	}
	return r.add(&r.layerTags, field, row.Line)
}

// hashRow gives the fields of a line that only looks like a comment, as a hashtag with its tag does.
func (r *columnReader) hashRow(line string) []string {
	if r.table.File().Layout.Comment != "" || r.misc != nil || !r.splitsAtSpaces {
		return nil
	}
	fields := r.withTypesJoined(textfile.Fields(nil, line))
	if len(fields) != r.width || r.own.At >= r.width {
		return nil
	}
	if tag := fields[r.own.At]; isTag(tag) || r.own.prefixed == 0 && (r.own.types[tag] || fields[0] != "#") {
		return fields
	}
	return nil
}

func (r *columnReader) readComment(line string) {
	key, value, _ := strings.Cut(strings.TrimLeft(line, "# \t"), "=")
	if key = textfile.FoldHeading(key); key == "newdoc" || key == "newdocid" || strings.HasSuffix(key, "documentid") {
		r.beginDocument(strings.Clone(strings.TrimSpace(value)))
	}
}

// readDocumentStart makes a sentence of the mark, as seqeval does.
func (r *columnReader) readDocumentStart(line int) {
	r.breakSentence()
	r.beginDocument("")
	r.addToken(documentStart)
	r.spares.See(len(r.sentences), tabular.Row{})
	if r.tags = append(r.tags, outside); r.otherSide != nil {
		r.otherSide.tags = append(r.otherSide.tags, outside)
	}
	r.firstLine = line
	r.breakSentence()
}

func (r *columnReader) breakSentence() bool {
	hasTokens := r.endSentence(r.firstLine)
	r.firstLine = 0
	if hasTokens && r.ids != nil {
		r.ids = append(r.ids, r.sentenceID)
	}
	return hasTokens
}

// holdOnlyTags is true of a file with the tags of a sentence on each line.
func holdOnlyTags(rows []tabular.Row, layout textfile.Layout) bool {
	isColumns := true
	for _, row := range rows {
		isOther := func(field string) bool { return !isTag(renamed(field, layout)) && !isPadding(field) }
		if slices.ContainsFunc(row.Fields, isOther) {
			return false
		}
		isColumns = isColumns && len(row.Fields) == len(rows[0].Fields) && len(row.Fields) <= 2
	}
	return !isColumns
}

func (c *corpus) readTagLines(t *tabular.Table) error {
	r := c.newTagReader(t, &layer{Column: t.At(0), prefixed: 1}, nil)
	t.File().Describe(textfile.Reading{Layout: "text, with the tags of a sentence on each line"})
	defer r.finish()
	return t.Each(func(line tabular.Line) error {
		for _, field := range line.Fields {
			c.text.Add(nil)
			if err := r.add(&c.layerTags, field, line.Line); err != nil {
				return err
			}
		}
		c.endSentence(0)
		return nil
	})
}
