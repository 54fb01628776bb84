package ner

import (
	"bytes"
	"math"
	"slices"

	"evalnb/evallib/internal/textfile"
)

const documentStart = "-DOCSTART-"

// A layout is what the start of a file shows of its columns.
type layout struct {
	separator  textfile.Separator // 0 for runs of spaces and tabs, without quotes
	width      int
	token      int // from the left; -1 if there are only tags
	tag        int // from the right, since tokens may hold spaces; 1 is the last column
	twoTags    bool
	earlierTag int      // from the right too, if there are two
	unread     []string // the headings of further columns of tags
	bare       bool     // tags such as PER, with no prefix
	// sentencePerLine is a file of tags only, with a line for each sentence.
	sentencePerLine bool
	headerLine      int // lines up to this one are a title and a header
	header          []string
	sentenceID      int  // the column that numbers the sentences, counted from 1; 0 if there is none
	scored          bool // a confidence follows the tag
	// taggedSentences is a file with a sentence and then all its tags on each line, which is not read.
	taggedSentences bool
}

func (l *layout) split(dst [][]byte, line []byte) [][]byte {
	if len(line) > 0 && line[0] == '|' && bytes.Contains(line, []byte("---")) && len(bytes.Trim(line, "|-: ")) == 0 {
		return dst // the rule under a Markdown table's header
	}
	if l.separator == 0 {
		return textfile.Fields(dst, line)
	}
	if len(bytes.Trim(line, " \t\""+string(rune(l.separator)))) == 0 {
		return dst
	}
	fields, _ := l.separator.Split(nil, string(line))
	for _, field := range fields {
		dst = append(dst, []byte(field))
	}
	return dst
}

func isTag(field []byte) bool {
	_, ok := parseTag(string(field))
	return ok
}

// detectLayout takes the separator under which a column holds the most tags.
func detectLayout(start []byte) (layout, bool) {
	var best layout
	most := 0
	separators := []textfile.Separator{0, textfile.Tab, textfile.Comma, textfile.Semicolon, textfile.Spaces}
	if top := start[:min(len(start), 4<<10)]; bytes.Contains(top, []byte("---")) && textfile.DetectSeparator(top) == textfile.Bar {
		separators = []textfile.Separator{textfile.Bar}
	}
	for _, separator := range separators {
		l := layout{separator: separator}
		rows := l.sample(start)
		tags := l.fit(rows)
		if l.taggedSentences {
			return l, false
		}
		if tags > most {
			if best, most = l, tags; tags == len(rows) {
				break
			}
		}
	}
	return best, most > 0
}

// sample splits the first lines that hold tokens, and notes a header.
func (l *layout) sample(start []byte) (rows [][][]byte) {
	const enoughRows = 2000
	number, entities, tagged := 0, 0, false
	for line := range bytes.Lines(start) {
		number++
		row := l.split(nil, bytes.TrimSuffix(line, []byte("\n")))
		if len(row) == 0 || l.repeatsHeader(row) || string(row[0]) == documentStart || bytes.HasPrefix(row[0], []byte("#")) && !isTag(row[len(row)-1]) {
			continue
		}
		tagged = tagged || slices.ContainsFunc(row, func(field []byte) bool { return string(field) == "O" || len(field) > 1 && isTag(field) })
		if !tagged && len(rows) <= textfile.MostTitleLines && isHeader(row) {
			rows, l.header, l.headerLine = nil, nil, number
			for _, field := range row {
				l.header = append(l.header, string(field))
			}
			continue
		}
		if string(row[len(row)-1]) != "O" {
			entities++
		}
		if rows = append(rows, row); len(rows) >= enoughRows && entities > 0 {
			break
		}
	}
	return rows
}

// fit finds the columns of l in rows, and returns the number of rows that then have a tag.
func (l *layout) fit(rows [][][]byte) int {
	widths := map[int]int{}
	onlyTags := true
	for _, row := range rows {
		if widths[len(row)]++; widths[len(row)] > widths[l.width] {
			l.width = len(row)
		}
		onlyTags = onlyTags && !slices.ContainsFunc(row, func(field []byte) bool { return !isTag(field) })
	}
	if onlyTags && (len(widths) > 1 || l.width > 2) {
		l.sentencePerLine = true
		return len(rows)
	}
	l.taggedSentences = len(widths) > 1 && endInRunsOfTags(rows)
	count := func(fromRight int, is func([]byte) bool) (n int) {
		for _, row := range rows {
			if len(row) >= fromRight && is(row[len(row)-fromRight]) {
				n++
			}
		}
		return n
	}
	for l.tag = 1; l.tag <= l.width; l.tag++ {
		tags := count(l.tag, isTag)
		outside := count(l.tag, func(field []byte) bool { return string(field) == "O" })
		l.bare = tags == outside && outside < len(rows)
		if 2*tags < len(rows) && (!l.bare || 5*outside < len(rows)) {
			continue
		}
		l.twoTags = !l.bare && l.tag < l.width && 10*count(l.tag+1, isTag) >= 9*len(rows) &&
			(l.tag+1 < l.width || count(l.tag+1, func(field []byte) bool { return len(field) > 1 }) > 0)
		l.scored = l.tag > 1 && 10*count(l.tag-1, isFraction) >= 9*len(rows)
		l.token = l.tokenColumn(rows)
		l.earlierTag = l.tag + 1
		l.followHeader()
		l.followAuthors(rows)
		return tags
	}
	return 0
}

func isFraction(field []byte) bool {
	return bytes.ContainsAny(field, ".,") && textfile.IsNumber(string(field))
}

// lastItem takes a tag out of the quotes and brackets of a list, and from behind the column before.
func lastItem(field []byte) []byte {
	field = bytes.TrimRight(field, `"',]`)
	return field[bytes.LastIndexAny(field, `"',;[`)+1:]
}

// endInRunsOfTags reports whether rows end in any number of tags, where columns would give most the same number.
func endInRunsOfTags(rows [][][]byte) bool {
	runs, commonest, shortest, longest := map[int]int{}, 0, math.MaxInt, 0
	for _, row := range rows {
		run := 0
		for run < len(row) && isTag(lastItem(row[len(row)-1-run])) {
			run++
		}
		if run > 0 {
			runs[run]++
			commonest, shortest, longest = max(commonest, runs[run]), min(shortest, run), max(longest, run)
		}
	}
	return longest >= 3 && longest-shortest >= 2 && 2*commonest <= len(rows)
}

// tokenColumn is the first column, or the second if the first numbers the tokens.
func (l *layout) tokenColumn(rows [][][]byte) int {
	before := l.width - l.tag
	if l.twoTags {
		before--
	}
	numbered := !slices.ContainsFunc(rows, func(row [][]byte) bool { return len(bytes.Trim(row[0], "0123456789")) > 0 && row[0][0] != '#' })
	switch {
	case before == 0:
		return -1
	case before > 1 && numbered:
		return 1
	}
	return 0
}
