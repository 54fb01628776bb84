package ner

import (
	"slices"
	"strings"
	"unicode"

	"evalnb/evallib/internal/textfile"
)

const (
	goldHeadings   = "gold true truth reference key actual"
	systemHeadings = "system sys pred predicted prediction predictions guess guessed output"
)

// says reports whether a heading such as "gold_tag" has one of the words.
func says(heading, words string) bool {
	parts := strings.FieldsFunc(strings.ToLower(heading), func(r rune) bool { return !unicode.IsLetter(r) })
	return slices.ContainsFunc(strings.Fields(words), func(word string) bool { return slices.Contains(parts, word) })
}

func headsTokens(heading string) bool {
	return says(heading, "token tokens word words form text") && !says(heading, "id idx index no number sentence sent")
}

func headsSentences(heading string) bool {
	return textfile.Row{Fields: []string{heading}}.Find("sentence", "sentence id", "sentence no", "sentence number", "sentence idx", "sentence index", "sent", "sent id", "sent no") == 0
}

func isHeader(row [][]byte) bool {
	has := func(is func(string) bool) bool {
		return slices.ContainsFunc(row, func(field []byte) bool { return is(string(field)) })
	}
	return !isTag(row[len(row)-1]) && has(headsTokens) && has(func(heading string) bool {
		return says(heading, "tag tags label labels ne ner entity chunk") || authorOf(heading) != byAnyone
	})
}

// An author is who made a column of tags, going by its heading.
type author int

const (
	byAnyone author = iota
	byAnnotators
	bySystem
)

func authorOf(heading string) author {
	switch gold, system := says(heading, goldHeadings), says(heading, systemHeadings); {
	case gold && !system:
		return byAnnotators
	case system && !gold:
		return bySystem
	}
	return byAnyone
}

// followHeader finds the columns of tokens and of sentence ids by their headings.
func (l *layout) followHeader() {
	if len(l.header) == l.width-1 && l.token == 1 { // R writes no heading over its row names
		l.header = slices.Insert(l.header, 0, "")
	}
	if len(l.header) != l.width {
		l.header = nil
		return
	}
	if at := slices.IndexFunc(l.header, headsTokens); at >= 0 && at != l.width-l.tag {
		l.token, l.sentenceID = at, slices.IndexFunc(l.header, headsSentences)+1
	}
}

func (l *layout) repeatsHeader(fields [][]byte) bool {
	return l.header != nil && slices.EqualFunc(l.header, fields, func(heading string, field []byte) bool { return heading == string(field) })
}

// takeHeadings notes the headings of the tags, and puts the gold's column before the system's.
func (c *corpus) takeHeadings(l layout) {
	if l.header == nil {
		return
	}
	if c.heading = l.header[l.width-l.tag]; !l.twoTags {
		return
	}
	c.earlierHeading = l.header[l.width-l.tag-1]
	earlier, last := authorOf(c.earlierHeading), authorOf(c.heading)
	if earlier == bySystem && last != bySystem || last == byAnnotators && earlier != byAnnotators && c.earlierColumn() == sameTypes {
		c.tags, c.earlierTags, c.heading, c.earlierHeading = c.earlierTags, c.tags, c.earlierHeading, c.heading
	}
}
