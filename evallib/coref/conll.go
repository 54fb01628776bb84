package coref

import (
	"bytes"
	"cmp"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"evalnb/evallib/internal/diag"
	"evalnb/evallib/internal/marked"
	"evalnb/evallib/internal/names"
	"evalnb/evallib/internal/textfile"
	"evalnb/internal/wording"
)

type conllReader struct {
	*corpus
	file    *textfile.File
	idLines map[string]int
	preview textfile.Preview
	fields  [][]byte

	wordColumn, chainColumn int // from 1, or 0 unless stated
	idField                 int // the place of the entity among the fields of a CorefUD bracket

	// These belong to the open document; their room is reused for the next.
	document *document
	text     marked.Text
	mentions []found
	sizes    []int // by entity
	entities map[string]int
	open     [][]opening // by entity
	depth    int
	deepest  int
	brackets []bracket
}

type opening struct{ token, line int }

type found struct {
	mention
	entity int
}

type bracket struct {
	id            []byte
	opens, closes bool
}

func (c *corpus) readColumns(f *textfile.File, isCorefUD bool) error {
	r := conllReader{corpus: c, file: f, idLines: map[string]int{}, deepest: int(textfile.NestingLimit.Value())}
	r.preview.Headings, c.isCoNLL = []string{"Item", "Token", "Chains"}, !isCorefUD
	if err := r.obey(isCorefUD); err != nil {
		return err
	}
	read, layout := r.readLine, "CoNLL-2012"
	if isCorefUD {
		read, layout = r.readCorefUD, "CorefUD"
		f.Report(0,
			diag.Notef(diag.Method, "Mentions match by their exact words, and not by their heads as in the CorefUD shared tasks."))
	}
	for f.Scan() {
		if err := read(r.withTabs(f.Bytes())); err != nil {
			return err
		}
	}
	f.Describe(textfile.Reading{Layout: layout, Preview: r.preview})
	switch {
	case r.document != nil && isCorefUD:
		return r.end()
	case r.document != nil:
		return f.Errorf(r.document.line, `document %s has no "#end document"; is the file cut off?`, r.document.id)
	case len(c.documents) == 0:
		return f.Errorf(0,
			`there is no "#begin document" line, so this is not a CoNLL-2012 file, nor is it CorefUD or jsonlines`)
	}
	return nil
}

// obey refuses what the notation has no place for.
func (r *conllReader) obey(isCorefUD bool) error {
	call := r.file.Call
	for role, column := range map[string]*int{"Token": &r.wordColumn, "Chains": &r.chainColumn} {
		if stated := call.Stated(role); stated != nil {
			if *column, _ = strconv.Atoi(stated[0]); *column < 1 || isCorefUD {
				return r.file.Errorf(0,
					"CoNLL-2012's columns are named by their numbers from 1, and CorefUD's are fixed")
			}
		}
	}
	if call.Stated("Item") != nil {
		return r.file.Errorf(0, "this notation names its documents in comments; use %s",
			call.With(textfile.Settings{"Item": ""}))
	}
	return nil
}

// withTabs puts tabs in the place of a stated separator.
func (r *conllReader) withTabs(line []byte) []byte {
	if stated := r.file.Layout.Separator; stated != "" && stated != " " && stated != "\t" {
		return bytes.ReplaceAll(line, []byte(stated), []byte("\t"))
	}
	return line
}

func (r *conllReader) isComment(line []byte) bool {
	return r.file.Layout.Comment != "" && r.file.Layout.IsComment(string(line))
}

// show keeps the first words for the preview.
func (r *conllReader) show(word, cell []byte) {
	if len(r.preview.Rows) < 5 {
		r.preview.Rows = append(r.preview.Rows, []string{r.document.id, string(word), string(cell)})
	}
}

// statedField gives a column by its number from 1, or else the usual one.
func (r *conllReader) statedField(line []byte, column int, usual []byte) []byte {
	if column == 0 {
		return usual
	}
	if r.fields = textfile.Fields(r.fields[:0], line); column > len(r.fields) {
		return nil
	}
	return r.fields[column-1]
}

func (r *conllReader) readLine(line []byte) error {
	for len(line) > 0 && isSpace(line[0]) {
		line = line[1:]
	}
	if len(line) == 0 {
		return nil
	}
	if line[0] == '#' {
		directive := bytes.TrimLeft(line[1:], " \t")
		if name, ok := bytes.CutPrefix(directive, []byte("begin document")); ok {
			return r.begin(string(name))
		}
		if bytes.HasPrefix(directive, []byte("end document")) {
			return r.end()
		}
	}
	before, cell := splitLast(line)
	cell = r.statedField(line, r.chainColumn, cell)
	isWord := len(cell) > 0 && r.splitCell(cell)
	switch {
	case r.isComment(line), line[0] == '#' && (r.document == nil || !isWord): // and not the word #
		return nil
	case len(r.documents) == 0 && r.document == nil && (!isWord || cell[0] == '(') &&
		r.file.SkipsAsTitle(r.file.Line(), string(line)):
		return nil
	case r.document == nil:
		return r.file.Errorf(r.file.Line(), `this line is outside every document; each must open with `+
			`"#begin document (name); part 000", and %s passes over lines above the first`, wording.Cure("Layout.Skip", "--read skip=N"))
	case !isWord:
		column := "the last column"
		if r.chainColumn > 0 {
			column = fmt.Sprint("column ", r.chainColumn)
		}
		return r.file.Errorf(r.file.Line(),
			"%s is %s; it must be - or brackets such as (3, 3) and (3), after a tab or a space%s",
			column, textfile.Excerpt(cell), r.otherColumn(line))
	}
	if r.columns == 0 {
		r.columns = len(textfile.Fields(nil, line))
	}
	word := r.statedField(line, r.wordColumn, wordIn(before))
	r.show(word, cell)
	if len(word) > 2 && word[0] == '(' && bytes.IndexByte(line, '\t') < 0 {
		r.readWordAsBracket(word)
	}
	if r.text.Add(word); len(r.brackets) == 0 {
		return nil
	}
	return r.applyBrackets()
}

// otherColumn gives the call that takes the last column in which this line could have brackets.
func (r *conllReader) otherColumn(line []byte) string {
	for i, field := range slices.Backward(textfile.Fields(nil, line)) {
		if r.splitCell(field) {
			return fmt.Sprintf("; if they are in column %d, use %s", i+1,
				r.file.Call.With(textfile.Settings{"Chains": strconv.Itoa(i + 1)}))
		}
	}
	return ""
}

func isSpace(c byte) bool { return c == ' ' || c == '\t' }

// splitLast parts a line's last column from those before it.
func splitLast(line []byte) (before, last []byte) {
	end := len(line)
	for end > 0 && isSpace(line[end-1]) {
		end--
	}
	start := end
	for start > 0 && !isSpace(line[start-1]) {
		start--
	}
	return line[:start], line[start:end]
}

// wordIn gives the fourth column, or the last if there are fewer.
func wordIn(columns []byte) (word []byte) {
	const wordColumn = 4
	for i, n := 0, 0; i < len(columns) && n < wordColumn; i++ {
		start := i
		for i < len(columns) && !isSpace(columns[i]) {
			i++
		}
		if i > start {
			word, n = columns[start:i], n+1
		}
	}
	return word
}

// readWordAsBracket follows the reference scorer, which searches the whole of a line that has no tabs.
func (r *conllReader) readWordAsBracket(word []byte) {
	if id, ok := bytes.CutSuffix(word[1:], []byte(")")); ok && len(bytes.Trim(id, "0123456789")) == 0 {
		r.brackets = append([]bracket{{id, true, true}}, r.brackets...)
		r.file.Warnf(r.file.Line(), "the word %s counts as a mention, as in the reference scorer, since the columns are parted by spaces; use tabs to keep it a word", word)
	}
}

// splitCell reads brackets with or without bars between them, and reports whether the cell is well formed.
func (r *conllReader) splitCell(cell []byte) bool {
	r.brackets = r.brackets[:0]
	if len(cell) == 1 && (cell[0] == '-' || cell[0] == '_') {
		return true
	}
	for len(cell) > 0 {
		var b bracket
		cell, b.opens = bytes.CutPrefix(cell, []byte("("))
		end := 0
		for end < len(cell) && cell[end] != '(' && cell[end] != ')' && cell[end] != '|' {
			end++
		}
		b.id = cell[:end]
		cell, b.closes = bytes.CutPrefix(cell[end:], []byte(")"))
		if len(b.id) == 0 || !b.opens && !b.closes || bytes.IndexByte(b.id, '*') >= 0 {
			return false
		}
		// The reference scorer leaves out a mention with two antecedents, written (1+2).
		if !b.opens || !b.closes || bytes.IndexByte(b.id, '+') < 0 {
			r.brackets = append(r.brackets, b)
		}
		cell = bytes.TrimPrefix(cell, []byte("|"))
	}
	return true
}

// applyBrackets takes one-word mentions, then openings, then closings, whatever their written order.
func (r *conllReader) applyBrackets() error {
	token := r.text.Len() - 1
	for _, b := range r.brackets {
		if b.opens && b.closes {
			r.add(r.entity(b.id), mention{token, token + 1})
		}
	}
	for _, b := range r.brackets {
		if b.opens && !b.closes {
			e := r.entity(b.id)
			r.open[e] = append(r.open[e], opening{token, r.file.Line()})
			if r.depth++; r.depth > r.deepest {
				return r.file.Errorf(r.file.Line(), "mentions are nested deeper than %v", textfile.NestingLimit)
			}
		}
	}
	for _, b := range r.brackets {
		if !b.opens {
			e := r.entity(b.id)
			last := len(r.open[e]) - 1
			if last < 0 {
				return r.file.Errorf(r.file.Line(), "a mention of entity %s closes, but none is open", textfile.Excerpt(b.id))
			}
			r.add(e, mention{r.open[e][last].token, token + 1})
			r.open[e], r.depth = r.open[e][:last], r.depth-1
		}
	}
	return nil
}

func (r *conllReader) add(entity int, m mention) {
	r.mentions = append(r.mentions, found{m, entity})
	r.sizes[entity]++
}

func (r *conllReader) entity(id []byte) int {
	e, ok := r.entities[string(id)]
	if !ok {
		e = len(r.sizes)
		r.entities[string(id)], r.sizes = e, append(r.sizes, 0)
		if e == len(r.open) {
			r.open = append(r.open, nil)
		}
	}
	return e
}

var documentHeading = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^\((.*)\);?\s*(?:part\s+0*(\d+))?$`) })

func (r *conllReader) begin(heading string) error {
	if r.document != nil {
		return r.file.Errorf(r.file.Line(), `a document begins before the "#end document" of %s (line %d)`, r.document.id, r.document.line)
	}
	id := strings.TrimSpace(heading)
	if match := documentHeading().FindStringSubmatch(id); match != nil {
		if id = match[1]; match[2] != "" && match[2] != "0" {
			id = fmt.Sprint(id, " part ", match[2])
		}
	}
	id = cmp.Or(id, strconv.Itoa(len(r.documents)+1))
	if first, ok := r.idLines[id]; ok {
		return r.file.Errorf(r.file.Line(), "document %s appears twice (first on line %d); remove one", id, first)
	}
	r.idLines[id] = r.file.Line()
	r.document = &document{id: id, line: r.file.Line()}
	r.entities, r.mentions, r.sizes = make(map[string]int, len(r.sizes)), r.mentions[:0], r.sizes[:0]
	r.text.Truncate(0)
	return nil
}

// warnOfLookAlikes passes over plain numbers, the usual ids, unless one is padded.
func (r *conllReader) warnOfLookAlikes() {
	for id := range r.entities {
		if len(id) > 1 && id[0] == '0' || strings.ContainsFunc(id, func(c rune) bool { return c < '0' || c > '9' }) {
			for _, warning := range names.LookAlikes("entity", slices.Collect(maps.Keys(r.entities))) {
				r.file.Report(r.document.line, diag.Warnf(diag.LookAlike, "%s", warning))
			}
			return
		}
	}
}

func (r *conllReader) end() error {
	if r.document == nil {
		return r.file.Errorf(r.file.Line(), `"#end document" comes without a "#begin document"`)
	}
	for _, open := range r.open[:len(r.sizes)] {
		if len(open) > 0 {
			return r.file.Errorf(open[0].line, "a mention opens here and is never closed")
		}
	}
	r.warnOfLookAlikes()
	d := r.document
	d.text = marked.Text{Bytes: slices.Clone(r.text.Bytes), Ends: slices.Clone(r.text.Ends)}
	d.chains = make([]chain, len(r.sizes))
	room := make(chain, len(r.mentions))
	for e, size := range r.sizes {
		d.chains[e], room = room[:0:size], room[size:]
	}
	for _, m := range r.mentions {
		d.chains[m.entity] = append(d.chains[m.entity], m.mention)
	}
	r.documents, r.document = append(r.documents, d), nil
	return nil
}
