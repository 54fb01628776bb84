package coref

import (
	"strconv"
	"strings"

	"evalnb/evallib/internal/names"
	"evalnb/evallib/internal/tabular"
	"evalnb/evallib/internal/task"
	"evalnb/evallib/internal/textfile"
)

// This file reads OntoNotes' jsonlines, which neural resolvers read and write:
//
//	{"doc_key": "d1", "sentences": [["Mira", "said", "she", "left"]], "clusters": [[[0, 0], [2, 2]]]}

func (c *corpus) readRecords(f *textfile.File) error {
	isOfGold := f.Call.Author == textfile.Annotators
	t, err := tabular.Read(f, tabular.Spec{Roles: []tabular.Role{
		{Name: "Item", Headings: []string{"doc key", "document id", "doc id", "id"}, ID: true, Optional: true},
		{Name: "Token", Headings: []string{"sentences", "tokens", "words", "document"}, Optional: !isOfGold},
		{Name: "Chains", Headings: []string{"clusters", "chains", "coref chains"}, Answer: true},
	}})
	if err != nil {
		return err
	}
	ids, err := t.IDs("document", "remove one", t.Several("Item")...)
	if err != nil {
		return err
	}
	for i, row := range t.Rows {
		d := &document{id: strings.Clone(ids[i]), line: row.Line, wordless: !t.Column("Token").Found()}
		if err := d.readRecord(t, row); err != nil {
			return err
		}
		c.documents = append(c.documents, d)
	}
	for _, column := range t.Spare() {
		if isOfGold && !strings.HasPrefix(column.Text(t.Rows[0]), "[") {
			c.spare = append(c.spare, task.Column(column.Heading, column.Texts()))
		}
	}
	return nil
}

func (d *document) readRecord(t *tabular.Table, row tabular.Row) error {
	f := t.File()
	words, isList := wordsIn(t.Column("Token").Text(row))
	if !isList && !d.wordless {
		return f.Errorf(row.Line, "%v is no list of words; if only the gold has them, use %s",
			t.Column("Token"), t.With("Token", textfile.None))
	}
	wordOf := d.addWords(words, t.Find("subtoken map").Text(row))
	chains, isList := tabular.List(t.Column("Chains").Text(row))
	if !isList {
		return f.Errorf(row.Line, "%v is no list of chains, such as [[[0, 0], [2, 2]]]", t.Column("Chains"))
	}
	for _, listed := range chains {
		mentions, isList := tabular.List(listed)
		if !isList {
			mentions = []string{listed}
		}
		var c chain
		for _, written := range mentions {
			m, ok := parseMention(written)
			switch {
			case !ok:
				return f.Errorf(row.Line, "%s is no mention; give its first and last token, as in [3, 4]",
					textfile.Excerpt(written))
			case m.end > len(words) && !d.wordless:
				return f.Errorf(row.Line,
					"the mention %s is past the document's %s; tokens count from 0, and the last is included",
					written, names.Count(len(words), "token"))
			case m.end <= len(wordOf):
				m = mention{wordOf[m.start], wordOf[m.end-1] + 1}
			}
			c = append(c, m)
		}
		if c != nil {
			d.chains = append(d.chains, c)
		}
	}
	return nil
}

// wordsIn reads a list of words, or of sentences that are such lists.
func wordsIn(field string) (words []string, isList bool) {
	elements, isList := tabular.List(field)
	if !isList || !strings.HasPrefix(strings.TrimSpace(field[1:]), "[") {
		return elements, isList
	}
	for _, sentence := range elements {
		inSentence, _ := tabular.List(sentence)
		words = append(words, inSentence...)
	}
	return words, true
}

// addWords joins BERT's pieces into words again, if there is a map for that, and then gives the word of each piece.
func (d *document) addWords(pieces []string, subtokenMap string) (wordOf []int) {
	numbers, _ := tabular.List(subtokenMap)
	isMapped := len(numbers) == len(pieces)
	for i, piece := range pieces {
		if !isMapped {
			d.text.Add([]byte(textfile.Composed(piece)))
			continue
		}
		if i == 0 || numbers[i] != numbers[i-1] {
			d.text.Add(nil)
		}
		if piece != "[CLS]" && piece != "[SEP]" {
			d.text.Bytes = append(d.text.Bytes, textfile.Composed(strings.TrimPrefix(piece, "##"))...)
			d.text.Ends[d.text.Len()-1] = len(d.text.Bytes)
		}
		wordOf = append(wordOf, d.text.Len()-1)
	}
	return wordOf
}

func parseMention(written string) (m mention, ok bool) {
	ends, _ := tabular.List(written)
	if len(ends) != 2 {
		return m, false
	}
	first, firstErr := strconv.ParseInt(ends[0], 10, 32)
	last, lastErr := strconv.ParseInt(ends[1], 10, 32)
	return mention{int(first), int(last) + 1}, firstErr == nil && lastErr == nil && first >= 0 && first <= last
}

// keyOf is a CoNLL document's id as jsonlines has it: "name part 1" is name_1, and "name" is name_0.
func keyOf(id string) string {
	if name, part, isLater := strings.Cut(id, " part "); isLater {
		return name + "_" + part
	}
	return id + "_0"
}

// idsBeside gives the ids as the gold writes them, where one side is CoNLL and the other jsonlines.
func (c *corpus) idsBeside(gold *corpus) []string {
	ids := c.ids()
	if c.isCoNLL == gold.isCoNLL {
		return ids
	}
	asInGold := map[string]string{}
	for _, id := range gold.ids() {
		if asInGold[id] = id; gold.isCoNLL && asInGold[keyOf(id)] == "" {
			asInGold[keyOf(id)] = id
		}
	}
	for i, id := range ids {
		if known, ok := asInGold[id]; ok {
			ids[i] = known
		} else if known, ok := asInGold[keyOf(id)]; ok && c.isCoNLL {
			ids[i] = known
		}
	}
	return ids
}
