package dependency

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"evalnb/evallib/internal/names"
	"evalnb/evallib/internal/textfile"
	"evalnb/evallib/progress"
)

type errorMaker func(line int, format string, args ...any) error

type parser struct {
	*corpus
	errorf errorMaker
	line   int
	atEnd  bool // of a text without a last blank line

	current    sentence
	document   string // the last that a comment began
	wordLines  []int  // of the current sentence
	inToken    int    // how many words of a multiword token are still to come
	visitedBy  []int32
	classes    map[string]relationClass
	foreigners int
}

// parse needs every line to end in "\n".
func (c *corpus) parse(text string, errorf errorMaker) error {
	p := c.newParser(text, len(text), errorf)
	if err := p.advance(text); err != nil {
		return err
	}
	return p.finish()
}

// newParser makes room for a text of about some size, going by its start.
func (c *corpus) newParser(start string, size int, errorf errorMaker) *parser {
	const shortestLine, mostAhead = 16, 1 << 22
	lines := min(strings.Count(start, "\n"), len(start)/shortestLine+1)
	if size > len(start) {
		lines = int(min(float64(lines)*float64(size)/float64(len(start)), mostAhead))
	}
	c.words, c.tokens, c.characters = make([]word, 0, lines), make([]span, 0, lines), make([]byte, 0, 6*lines)
	return &parser{corpus: c, errorf: errorf, classes: map[string]relationClass{}}
}

// advance reads the lines that text has beyond those of the last call.
func (p *parser) advance(text string) error {
	at := len(p.text)
	p.text = text
	work := progress.Start("reading sentences", int64(len(text)-at))
	defer work.Finish()
	for reported := at; at < len(text); {
		line := text[at : at+strings.IndexByte(text[at:], '\n')]
		p.line++
		var err error
		if line != "" && line[0] >= '0' && line[0] <= '9' {
			err = p.token(at, line)
		} else {
			err = p.otherLine(line)
		}
		if at += len(line) + 1; err == nil && at-reported > 1<<20 {
			err, reported = work.Add(int64(at-reported)), at
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (p *parser) finish() error {
	if err := p.endLastSentence(); err != nil {
		return err
	}
	if len(p.words) == 0 {
		return p.errorf(0, "there is no sentence")
	}
	p.universal = 10*p.foreigners <= len(p.words)
	p.relations = slices.Sorted(maps.Keys(p.classes))
	return nil
}

func (p *parser) otherLine(line string) error {
	switch line = strings.TrimSpace(line); {
	case line == "":
		return p.endSentence()
	case line[0] == '#':
		p.comment(strings.TrimLeft(line, "# \t"))
		return nil
	case isHeader(line):
		return nil
	}
	return p.errorf(p.line, "%s doesn't begin with a word's number; begin a title or comment with #", textfile.Excerpt(line))
}

func (p *parser) comment(text string) {
	end := strings.IndexAny(text+" ", " \t=:")
	if len(p.wordLines) > 0 {
		return
	}
	switch text[:end] {
	case "sent_id":
		p.current.id = strings.Trim(text[end:], " \t=:")
	case "newdoc":
		_, id, _ := strings.Cut(text, "=")
		p.document = cmp.Or(strings.TrimSpace(id), strconv.Itoa(len(p.sentences)+1))
	case "generator", "parser", "udpipe_model":
		p.generator = cmp.Or(p.generator, text)
	}
}

func (p *parser) token(at int, line string) error {
	w := word{at: at, sentence: int32(len(p.sentences))}
	if err := p.split(&w, line); err != nil {
		return err
	}
	id, next := p.field(&w, idColumn), len(p.wordLines)+1
	if n, ok := wholeNumber(id); !ok {
		return p.specialToken(&w, id, next)
	} else if n != next {
		return p.errorf(p.line, "this word has the number %d where %d is due; is a line lost, or the blank line between two sentences?", n, next)
	}
	if w.multiword = p.inToken > 0; w.multiword {
		p.inToken--
	} else if err := p.addToken(&w); err != nil {
		return err
	}
	w.span = p.tokens[len(p.tokens)-1]
	head, ok := wholeNumber(p.field(&w, headColumn))
	if !ok {
		return p.errorf(p.line, "the head, in column 7, is %s; it must be a word's number, or 0 for the root", textfile.Excerpt(p.field(&w, headColumn)))
	}
	w.head = int32(head)
	relation := p.field(&w, relationColumn)
	if w.class, ok = p.classes[relation]; !ok {
		w.class = classify(withoutSubtype(relation))
		p.classes[relation] = w.class
	}
	if w.class == foreign {
		p.foreigners++
	}
	p.words, p.wordLines = append(p.words, w), append(p.wordLines, p.line)
	return nil
}

// split accepts ten columns, or the first eight, which is all that CoNLL-X requires.
func (p *parser) split(w *word, line string) error {
	at, column := 0, 0
	for ; column < keptColumns && at <= len(line); column++ {
		n := strings.IndexByte(line[at:], '\t')
		if n < 0 {
			n = len(strings.TrimRight(line[at:], " "))
			line = line[:at+n]
		}
		w.ends[column] = int32(at + n)
		at += n + 1
	}
	if column < keptColumns || at < len(line) && strings.Count(strings.TrimRight(line[at:], "\t "), "\t") > 1 {
		return p.errorf(p.line, "the line has %s, where CoNLL-U and CoNLL-X have 10, set apart by tabs", names.Count(strings.Count(line, "\t")+1, "column"))
	}
	return nil
}

// specialToken takes a range, such as 2-3, or an empty node, such as 2.1.
func (p *parser) specialToken(w *word, id string, next int) error {
	if _, err := strconv.ParseFloat(id, 64); err == nil && strings.Contains(id, ".") && !strings.HasSuffix(id, ".0") {
		p.hasEmptyNodes = true
		return nil
	}
	from, to, _ := strings.Cut(id, "-")
	first, _ := wholeNumber(from)
	last, ok := wholeNumber(to)
	if !ok || first != next || last < first || p.inToken > 0 {
		return p.errorf(p.line, "the id is %s where %d, or a range from it, is due", textfile.Excerpt(id), next)
	}
	p.inToken = last - first + 1
	return p.addToken(w)
}

func (p *parser) addToken(w *word) error {
	form := withoutSpaces(p.field(w, formColumn))
	if form == "" {
		return p.errorf(p.line, "the form, in column 2, is empty")
	} else if len(p.characters) > math.MaxInt32-len(form) {
		return p.errorf(p.line, "the words come to more than 2 GiB; split the file")
	}
	start := int32(len(p.characters))
	p.characters = append(p.characters, form...)
	p.tokens = append(p.tokens, span{start, int32(len(p.characters))})
	return nil
}

func withoutSpaces(form string) string {
	for i := range len(form) {
		if c := form[i]; c == ' ' || c == 0xC2 || c >= 0xE1 && c <= 0xE3 { // every space begins with one of these
			return strings.Map(func(r rune) rune {
				if unicode.Is(unicode.Zs, r) {
					return -1
				}
				return r
			}, form)
		}
	}
	return form
}

func wholeNumber(text string) (n int, ok bool) {
	for i := range len(text) {
		if text[i] < '0' || text[i] > '9' {
			return 0, false
		}
		n = 10*n + int(text[i]-'0')
	}
	return n, len(text) > 0 && len(text) < 10
}

// endLastSentence is for a text that doesn't end in a blank line, and so may have been cut inside a sentence.
func (p *parser) endLastSentence() error {
	if n := len(p.words); len(p.wordLines) > 0 && n > 1 && p.endsLine(&p.words[n-1]) && !p.endsLine(&p.words[n-2]) {
		return p.errorf(p.wordLines[len(p.wordLines)-1], "this last word stops in column 8, and the one before it doesn't, so its relation may be cut short")
	}
	p.atEnd = true
	return p.endSentence()
}

func (c *corpus) endsLine(w *word) bool { return c.text[w.at+int(w.ends[relationColumn])] == '\n' }

func (p *parser) endSentence() error {
	if p.inToken > 0 {
		return p.errorf(p.line, "the sentence ends inside a multiword token%s", p.hintOfCut())
	} else if len(p.wordLines) == 0 {
		return nil
	}
	s := p.current
	s.document = p.document
	s.first, s.after, s.line = int32(len(p.words)-len(p.wordLines)), int32(len(p.words)), p.wordLines[0]
	words := p.words[s.first:]
	s.span = span{words[0].start, words[len(words)-1].end}
	if err := p.checkHeads(words); err != nil {
		return err
	}
	roots := 0
	for i := range words {
		if w := &words[i]; w.head == 0 {
			w.head, roots = root, roots+1
		} else {
			w.head += s.first - 1
		}
	}
	if roots > 1 {
		p.manyRoots = append(p.manyRoots, int32(len(p.sentences)))
	}
	p.sentences, p.current, p.wordLines = append(p.sentences, s), sentence{}, p.wordLines[:0]
	return nil
}

func (p *parser) hintOfCut() string {
	if p.atEnd {
		return "; the file ends here, so it may be cut off"
	}
	return ""
}

// checkHeads walks up from each word until it meets the root or an earlier walk.
func (p *parser) checkHeads(words []word) error {
	p.visitedBy = append(p.visitedBy[:0], make([]int32, len(words)+1)...)
	for start := int32(1); int(start) <= len(words); start++ {
		at := start
		for ; at != 0 && p.visitedBy[at] == 0; at = words[at-1].head {
			if p.visitedBy[at] = start; int(words[at-1].head) > len(words) {
				return p.errorf(p.wordLines[at-1], "the head is %d, but the sentence has %s%s", words[at-1].head, names.Count(len(words), "word"), p.hintOfCut())
			}
		}
		if p.visitedBy[at] == start {
			return p.errorf(p.wordLines[at-1], "the heads make a cycle through word %d", at)
		}
	}
	return nil
}
