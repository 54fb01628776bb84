package tree

import (
	"cmp"
	"math"
	"runtime"
	"strings"

	"evalnb/evallib/internal/textfile"
	"evalnb/evallib/progress"
)

// failedParse is a line that stands for a sentence without a tree.
const failedParse = "null"

func isFailedParse(line string) bool {
	return line == failedParse || line == "SENTENCE_SKIPPED_OR_UNPARSABLE" || line == "(())"
}

type bareWordError struct {
	line int
	word string
}

func (e bareWordError) Error() string { return "the word " + textfile.Excerpt(e.word) + " has no tag" }

// openingBracket is the kind that the first tree uses. The other kind is then ordinary text.
func openingBracket(text string) byte {
	for line := range strings.Lines(text) {
		if line = strings.TrimLeft(line, " \t"); line != "" && (line[0] == '(' || line[0] == '[') {
			return line[0]
		}
	}
	return '('
}

type parser struct {
	bank        *Bank
	text        string
	at, line    int
	open, close byte
	ends        [256]bool // the bytes that end a word or label
	labels      map[string]Label
	recent      [1024]shortLabel
	errorf      errorMaker
	depthLimit  int

	// The trees share these, which saves two allocations each.
	phrases []Phrase
	words   []Word
}

func (b *Bank) parse(notation Notation, errorf errorMaker) error {
	const smallestPart = 1 << 20
	open := openingBracket(b.text)
	if !b.parseInParts(notation, open, min(runtime.GOMAXPROCS(0), len(b.text)/smallestPart)) {
		if _, err := b.parseWhole(notation, open, errorf); err != nil {
			return err
		}
	}
	if len(b.Trees) == 0 {
		return errorf(0, "there is no tree; a tree looks like (S (NP (NN Rain)) (VP (VBD fell)))")
	}
	return nil
}

func (b *Bank) parseWhole(notation Notation, open byte, errorf errorMaker) (lines int, err error) {
	b.Notation, b.Labels, b.Trees, b.blanks, b.indented = notation, []string{""}, nil, nil, false
	p := parser{bank: b, text: b.text, line: 1, open: open, close: ')', labels: map[string]Label{"": 0}, errorf: errorf}
	p.depthLimit = int(textfile.NestingLimit.Value())
	if open == '[' {
		p.close = ']'
	}
	for _, c := range []byte{' ', '\t', '\n', '\f', '\v', p.open, p.close} {
		p.ends[c] = true
	}
	b.Trees = make([]Tree, 0, 1+strings.Count(b.text, string([]byte{'\n', open})))
	work := progress.Start("reading trees", int64(len(p.text)))
	defer work.Finish()
	for p.at < len(p.text) {
		start := p.at
		if err := cmp.Or(p.sentenceOrComment(), work.Add(int64(p.at-start))); err != nil {
			return 0, err
		}
	}
	return p.line - 1, nil
}

func (p *parser) sentenceOrComment() error {
	rest, _, _ := strings.Cut(p.text[p.at:], "\n")
	switch line := strings.TrimSpace(rest); {
	case line == "":
		p.bank.blanks = append(p.bank.blanks, p.line)
	case line[0] == p.open:
		p.at += strings.IndexByte(rest, p.open)
		return p.sentence()
	case isFailedParse(line):
		p.bank.Trees = append(p.bank.Trees, Tree{Line: p.line})
	case line[0] == p.close:
		return p.errorf(p.line, "this %c closes nothing", p.close)
	case !strings.Contains("#;%*<", line[:1]): // the Penn Treebank has *x* notices, the Chinese one <S> tags
		return p.errorf(p.line, "%s is outside any tree; begin a tree with %c, or a title or comment with #", textfile.Excerpt(line), p.open)
	}
	p.at += len(rest) + 1
	p.line++
	return nil
}

// sentence reads up to the first line end at which all brackets are closed.
func (p *parser) sentence() error {
	const reserve, chunk = 256, 8192
	likely := min(chunk, 1+(len(p.text)-p.at)/len("(DT the)"))
	if cap(p.words) < min(reserve, likely/2+1) {
		p.words = make([]Word, 0, likely)
	}
	if cap(p.phrases) < min(reserve, likely/2+1) {
		p.phrases = make([]Phrase, 0, likely)
	}
	start, text := p.at, p.text
	t := Tree{Line: p.line, Words: p.words, Phrases: p.phrases}
	current, depth, emptyPair := int32(None), 0, 0
	for p.at < len(text) && (depth > 0 || text[p.at] != '\n') {
		if p.bank.Notation == Tagged && p.open == '(' {
			if current, depth = p.usualSpacing(&t, start, current, depth); depth == 0 && text[p.at] == '\n' {
				break
			}
		}
		if p.at-start > math.MaxInt32/2 {
			return p.errorf(t.Line, "the tree that begins here is longer than 1 GiB")
		}
		switch c := text[p.at]; {
		case c == ' ':
			p.at++
		case c == p.open:
			label, from, to := p.opening()
			if from < to {
				t.Words = append(t.Words, Word{label, current, int32(from - start), int32(to - start)})
				continue
			}
			if depth++; depth > p.depthLimit {
				return p.errorf(t.Line, "the tree that begins here is nested deeper than %v; is a %c missing?", textfile.NestingLimit, p.close)
			}
			t.Phrases = append(t.Phrases, Phrase{Label: label, Parent: current, Start: int32(len(t.Words))})
			current = int32(len(t.Phrases) - 1)
		case c == p.close:
			if depth--; depth < 0 {
				return p.errorf(p.line, "a %c closes nothing; as a word it must be written -RRB-", p.close)
			}
			if text[p.at-1] == p.open {
				emptyPair = p.line
			}
			t.Phrases[current].End = int32(len(t.Words))
			current = t.Phrases[current].Parent
			p.at++
		case c == '\n' && p.bank.Notation != Tagged && p.commentLength(p.at+1) > 0:
			return p.errorf(p.line+1, "in a tree without tags, # may begin a comment or be a word; move a comment above the tree, or a word to the line before")
		case p.ends[c]:
			p.skipSpace()
		default:
			from := p.at
			word := p.atom()
			if depth == 0 {
				return p.errorf(p.line, "%s is outside the tree; is there a %c too many?", textfile.Excerpt(word), p.close)
			} else if p.bank.Notation == Tagged {
				return bareWordError{p.line, word}
			}
			t.Words = append(t.Words, Word{0, current, int32(from - start), int32(p.at - start)})
		}
	}
	if depth > 0 {
		return p.errorf(t.Line, "the tree that begins here is never closed: a %c is missing, or the file is cut off", p.close)
	}
	if emptyPair > 0 && len(t.Words) > 0 {
		return p.errorf(emptyPair, "a pair of brackets is empty; as a word, %c must be written -LRB-", p.open)
	}
	p.words, p.phrases = t.Words[len(t.Words):], t.Phrases[len(t.Phrases):]
	t.text = text[start:p.at]
	p.bank.Trees = append(p.bank.Trees, t)
	p.bank.indented = p.bank.indented || p.line > t.Line
	p.at++
	p.line++
	return nil
}

// skipSpace passes one byte of white space, and a comment that it leads to.
// Only among tagged words can a line such as "# 200 million" be told from the sentence.
func (p *parser) skipSpace() {
	if p.at++; p.text[p.at-1] == '\n' {
		if p.line++; p.bank.Notation == Tagged {
			p.at += p.commentLength(p.at)
		}
	}
}

// commentLength is the length of a line that begins with # and leaves no bracket open or closed, or 0.
func (p *parser) commentLength(lineStart int) int {
	at := lineStart
	for at < len(p.text) && (p.text[at] == ' ' || p.text[at] == '\t') {
		at++
	}
	if at == len(p.text) || p.text[at] != '#' {
		return 0
	}
	line, _, _ := strings.Cut(p.text[lineStart:], "\n")
	if strings.Count(line, string(p.open)) != strings.Count(line, string(p.close)) {
		return 0
	}
	return len(line)
}

func (p *parser) skipSpaces() {
	for p.at < len(p.text) && p.ends[p.text[p.at]] && p.text[p.at] != p.open && p.text[p.at] != p.close {
		p.skipSpace()
	}
}

func (p *parser) atom() string {
	text, from, to := p.text, p.at, p.at
	for to < len(text) && !p.ends[text[to]] {
		to++
	}
	p.at = to
	return text[from:to]
}

// opening reads an opening bracket with its label, and the rest of "(TAG word)" if it is that.
func (p *parser) opening() (label Label, from, to int) {
	p.at++
	label = p.label()
	from, to = p.taggedWord(label)
	return label, from, to
}

func (p *parser) label() Label {
	if p.bank.Notation == Unlabelled {
		return 0
	}
	p.skipSpaces()
	return p.bank.intern(p.atom(), p.labels)
}

// taggedWord reads the "word)" that follows a tag, if that is what follows.
func (p *parser) taggedWord(tag Label) (from, to int) {
	if p.bank.Notation != Tagged || tag == 0 {
		return 0, 0
	}
	p.skipSpaces()
	from, line := p.at, p.line
	if p.atom() == "" {
		return 0, 0
	}
	to = p.at
	p.skipSpaces()
	if p.at < len(p.text) && p.text[p.at] == p.close {
		p.at++
		return from, to
	}
	p.at, p.line = from, line
	return 0, 0
}
