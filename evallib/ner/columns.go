package ner

import (
	"bytes"
	"slices"
	"strings"

	"evalnb/evallib/internal/textfile"
)

const outside = 0 // the position of O in every tagSet

type columnReader struct {
	layout
	*corpus
	file           *textfile.File
	known          map[string]uint32
	fields         [][]byte
	lastSentenceID string
	firstLine      int // of the sentence being read; 0 between sentences
}

func (c *corpus) parseColumns(f *textfile.File, block textfile.Block) error {
	l, ok := detectLayout(block.Data)
	switch first, _, _ := bytes.Cut(bytes.TrimSpace(block.Data), []byte("\n")); {
	case isJSON(first) || l.taggedSentences:
		return f.Errorf(0, "a line holds a whole sentence or a list, as in %s; write a token and its tag on each line, and a blank line after each sentence", textfile.Excerpt(first))
	case !ok:
		return f.Errorf(0, "no column holds tags such as B-PER and O, and there is no ENAMEX or EM markup; the file begins %s", textfile.Excerpt(first))
	}
	c.tagSet = []tag{outside: {prefix: 'O'}}
	r := columnReader{layout: l, corpus: c, file: f, known: map[string]uint32{}}
	r.skipTitle(block)
	r.reserve(block.Data)
	for more := true; more; block, more = f.NextBlock(block.Data) {
		for rest, number := block.Data, block.FirstLine; len(rest) > 0; number++ {
			end := bytes.IndexByte(rest, '\n')
			if err := r.readLine(rest[:end], number); err != nil {
				return err
			}
			rest = rest[end+1:]
		}
	}
	c.unclosed, c.hasScores = c.endSentence(r.firstLine), r.scored
	c.takeHeadings(r.layout)
	if len(c.sentences) == 0 {
		return f.Errorf(0, "there are no tokens")
	}
	if r.unread != nil {
		f.Warnf(r.headerLine, "the tags were read from the columns %s and %s, and not from %s", textfile.Excerpt(c.earlierHeading), textfile.Excerpt(c.heading), strings.Join(r.unread, ", "))
	}
	if r.bare {
		f.Warnf(0, "the tags have no B- or I-, so neighbouring tokens of one type count as one entity")
	}
	return nil
}

// isJSON also knows a list as Python prints it.
func isJSON(line []byte) bool {
	start := bytes.TrimLeft(line, "[{")
	return len(start) < len(line) && len(start) > 2 && (start[0] == '"' || start[0] == '\'') && start[1] > ' ' && bytes.ContainsAny(line[len(line)-1:], "]},")
}

// skipTitle passes over the lines above the header or, without one, over first lines of words that have no tag.
func (r *columnReader) skipTitle(block textfile.Block) {
	headed := r.headerLine > 0
	if r.bare && !headed {
		return
	}
	var below []byte
	for rest, number, titles := block.Data, block.FirstLine, 0; len(rest) > 0 && titles < textfile.MostTitleLines; number++ {
		var line []byte
		line, rest, _ = bytes.Cut(rest, []byte("\n"))
		fields := r.split(nil, line)
		hasTag := slices.ContainsFunc(fields, isTag)
		if headed && (number > r.headerLine || number == r.headerLine && r.header != nil) {
			return
		}
		if len(fields) == 0 || bytes.HasPrefix(fields[0], []byte("#")) && !hasTag || bytes.HasPrefix(bytes.TrimLeft(line, `"`), []byte("sep=")) {
			continue
		}
		isWide := len(textfile.Fields(nil, line)) > r.width && string(fields[0]) != documentStart
		if !headed && (hasTag || !isWide && !textfile.IsTitle(string(line))) {
			break
		}
		if r.file.WarnOfTitle(number, string(line)); !headed {
			r.headerLine, below, titles = number, rest, titles+1
		}
	}
	// In a short file, the title's words may have outvoted a column.
	if l, ok := detectLayout(below); ok {
		l.headerLine += r.headerLine
		r.layout = l
	}
}

// reserve makes room for as many tokens as the first block suggests.
func (r *columnReader) reserve(first []byte) {
	size := int(min(r.file.Size, 64<<20))
	tokens := int(float64(bytes.Count(first, []byte("\n"))) / float64(len(first)) * float64(size) * 1.05)
	r.tags, r.text.Ends = slices.Grow(r.tags, tokens), slices.Grow(r.text.Ends, tokens)
	r.text.Bytes = slices.Grow(r.text.Bytes, min(size, 6*tokens))
}

func (r *columnReader) readLine(line []byte, number int) error {
	r.fields = r.split(r.fields[:0], line)
	fields := r.fields
	switch {
	case number <= r.headerLine || len(fields) > 0 && r.isComment(fields):
		return nil
	case len(fields) == 0:
		if r.lastSentenceID == "" { // ids, where there are any, part the sentences
			r.breakSentence()
		}
		return nil
	case r.repeatsHeader(fields):
		r.file.WarnOfRepeatedHeader(number)
		r.breakSentence()
		return nil
	case string(fields[0]) == documentStart:
		r.breakSentence()
		r.beginDocument("")
		r.text.Add(fields[0])
		if r.tags = append(r.tags, outside); r.twoTags {
			r.earlierTags = append(r.earlierTags, outside)
		}
		r.endSentence(number)
		return nil
	case r.sentencePerLine:
		return r.readSentence(fields, number)
	}
	if column := r.sentenceID - 1; column >= 0 && len(fields) >= r.width {
		if column > r.token { // which may hold spaces
			column += len(fields) - r.width
		}
		// Some tables give the id on a sentence's first row only.
		if id := fields[column]; len(id) > 0 && string(id) != r.lastSentenceID {
			r.breakSentence()
			r.lastSentenceID = string(id)
		}
	}
	if r.firstLine == 0 {
		r.firstLine = number
	}
	at := len(fields) - r.tag
	// A token that is itself a space leaves a line that begins with one.
	blankToken := len(fields) == r.width-1 && (line[0] == ' ' || line[0] == '\t')
	lacksToken := at <= r.token && r.token < r.width-r.tag || r.token >= len(fields)
	if at < 0 || r.twoTags && (len(fields) < r.earlierTag || len(fields) < r.width && !blankToken) || lacksToken && !blankToken {
		return r.file.Errorf(number, "a token or a tag is missing in %s; other lines have %d columns", textfile.Excerpt(line), r.width)
	}
	if r.token >= 0 && !blankToken {
		r.text.Add(fields[r.token])
	} else {
		r.text.Add(nil)
	}
	if r.twoTags {
		if err := r.addTag(&r.earlierTags, fields[len(fields)-r.earlierTag], number); err != nil {
			return err
		}
	}
	return r.addTag(&r.tags, fields[at], number)
}

// isComment tells a comment from a token that begins with #, as hashtags do.
func (r *columnReader) isComment(fields [][]byte) bool {
	if len(fields[0]) == 0 || fields[0][0] != '#' {
		return false
	}
	return len(fields) != r.width || r.sentencePerLine || !r.bare && !isTag(fields[len(fields)-r.tag])
}

func (r *columnReader) breakSentence() {
	r.endSentence(r.firstLine)
	r.firstLine = 0
}

func (r *columnReader) readSentence(fields [][]byte, number int) error {
	for _, field := range fields {
		r.text.Add(nil)
		if err := r.addTag(&r.tags, field, number); err != nil {
			return err
		}
	}
	r.endSentence(0)
	return nil
}

func (r *columnReader) addTag(column *[]uint32, field []byte, number int) error {
	if len(field) == 1 && field[0] == 'O' {
		*column = append(*column, outside)
		return nil
	}
	position, ok := r.known[string(field)]
	if !ok {
		text := string(field)
		t, ok := parseTag(text)
		if r.bare && !ok && text != "" && text != "0" && text != "o" {
			t, ok = tag{'I', text}, true
		}
		if !ok {
			return r.file.Errorf(number, "%s is not a tag; write the letter O, or a prefix and a type as in B-PER", textfile.Excerpt(field))
		}
		position = uint32(len(r.tagSet))
		r.tagSet, r.known[text] = append(r.tagSet, t), position
	}
	*column = append(*column, position)
	return nil
}
