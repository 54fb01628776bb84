package ner

import (
	"slices"

	"evalnb/evallib/internal/textfile"
)

func headsTokens(heading string) bool {
	return textfile.WordsOf(heading).Has("token tokens word words form text") && !textfile.WordsOf(heading).Has("id idx index no number sentence sent")
}

func headsSentences(heading string) bool {
	return textfile.Row{Fields: []string{heading}}.Find("sentence", "sentence id", "sentence no", "sentence number", "sentence idx", "sentence index", "sent", "sent id", "sent no") == 0
}

func isHeader(row [][]byte) bool {
	has := func(is func(string) bool) bool {
		return slices.ContainsFunc(row, func(field []byte) bool { return is(string(field)) })
	}
	return !isTag(row[len(row)-1]) && has(headsTokens) && has(func(heading string) bool {
		return textfile.WordsOf(heading).Has("tag tags label labels ne ner entity chunk") || textfile.AuthorOf(heading) != textfile.Anyone
	})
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

// followAuthors takes the tags from the columns that are headed as the gold's or a system's, wherever they stand.
func (l *layout) followAuthors(rows [][][]byte) {
	var tagged []int
	for column := range l.header {
		tags := 0
		for _, row := range rows {
			if at := len(row) - l.width + column; at >= 0 && isTag(row[at]) {
				tags++
			}
		}
		if column != l.token && (10*tags >= 9*len(rows) || l.bare && 5*tags >= len(rows)) {
			tagged = append(tagged, column)
		}
	}
	by := func(author textfile.Author) int {
		for _, column := range slices.Backward(tagged) {
			if textfile.AuthorOf(l.header[column]) == author {
				return column
			}
		}
		return -1
	}
	gold, system, last := by(textfile.Annotators), by(textfile.System), l.width-l.tag
	switch {
	case gold >= 0 && system >= 0:
	case system >= 0 && system != last:
		gold = last
	case gold >= 0 && gold != last:
		system = last
	default:
		return
	}
	l.tag, l.earlierTag, l.twoTags = l.width-system, l.width-gold, true
	for _, column := range tagged {
		if column > min(gold, system) && column != gold && column != system || column != system && textfile.AuthorOf(l.header[column]) == textfile.System {
			l.unread = append(l.unread, textfile.Excerpt(l.header[column]))
		}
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
	c.earlierHeading = l.header[l.width-l.earlierTag]
	earlier, last := textfile.AuthorOf(c.earlierHeading), textfile.AuthorOf(c.heading)
	if earlier == textfile.System && last != textfile.System || last == textfile.Annotators && earlier != textfile.Annotators && c.earlierColumn() == sameTypes {
		c.tags, c.earlierTags, c.heading, c.earlierHeading = c.earlierTags, c.tags, c.earlierHeading, c.heading
	}
}
