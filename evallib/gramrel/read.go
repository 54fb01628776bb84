package gramrel

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"evalnb/evallib/internal/diag"
	"evalnb/evallib/internal/names"
	"evalnb/evallib/internal/textfile"
	"evalnb/evallib/progress"
)

type errorMaker func(line int, format string, args ...any) error

func (c *corpus) read(f *textfile.File) error {
	text, err := f.ReadAll()
	if err != nil {
		return err
	}
	text = f.UnderTitle(text, nil)
	c.hasRASPHeader = strings.HasPrefix(strings.TrimSpace(text), "%LB")
	if err := c.parse(text, "", f.Errorf); err != nil {
		return err
	}
	if len(c.ids) == 0 {
		return f.Errorf(0, "there is no relation; write one as (dobj eat cake) or dobj(eat, cake, 1).")
	}
	f.DescribeNotation("relations", []string{"sentence", "relations"}, len(c.ids), func(i int) []string {
		return []string{c.ids[i], strings.Trim(fmt.Sprint(export(c.sentences[c.ids[i]])), "[]")}
	})
	return nil
}

type reader struct {
	*corpus
	text     string
	at, line int
	errorf   errorMaker

	sentence string // the last number that stood alone
	loose    []fact // the relations before any such number
	prolog   bool   // those are Prolog facts
	withNil  int

	unclosedMark string
	unclosedLine int
}

// parse adds the relations in text. Those without a sentence number go to the sentence fallback, or to "1".
func (c *corpus) parse(text, fallback string, errorf errorMaker) error {
	r := reader{corpus: c, text: text, line: 1, errorf: errorf}
	work := progress.Start("reading relations", int64(len(text)))
	defer work.Finish()
	for r.skipSpaceAndComments(); r.at < len(text); r.skipSpaceAndComments() {
		start := r.at
		if err := cmp.Or(r.item(), work.Add(int64(r.at-start))); err != nil {
			return err
		}
	}
	if r.unclosedMark != "" {
		return errorf(r.unclosedLine, "this %s is never closed: is the rest cut off?", r.unclosedMark)
	}
	if r.withNil > 0 {
		c.warn(diag.Warnf(diag.Convention, "has NIL in %s; as in Carroll's scorer, they are ignored", names.Count(r.withNil, "relation")))
	}
	return r.placeLoose(fallback)
}

func (r *reader) skipTo(end string) {
	n := strings.Index(r.text[r.at:], end)
	if n < 0 {
		n = len(r.text) - r.at - len(end)
	}
	r.line += strings.Count(r.text[r.at:r.at+n+len(end)], "\n")
	r.at += n + len(end)
}

func isSpace(c byte) bool { return c == ' ' || c == '\t' || c == '\n' }

func (r *reader) skipSpaceAndComments() {
	for r.at < len(r.text) {
		switch c, rest := r.text[r.at], r.text[r.at:]; {
		case c == '\n' || c == ';' || c == '%' || c == '#' || strings.HasPrefix(rest, ":-"):
			r.skipTo("\n")
		case strings.HasPrefix(rest, "/*"):
			if !strings.Contains(rest, "*/") {
				r.unclosedMark, r.unclosedLine = "/*", r.line
			}
			r.skipTo("*/")
		case c == '{':
			r.unclosedMark, r.unclosedLine, r.at = "{", r.line, r.at+1
		case c == '}':
			r.unclosedMark, r.at = "", r.at+1
		case isSpace(c) || c == '.':
			r.at++
		default:
			return
		}
	}
}

func isNumber(text string) bool { return text != "" && strings.Trim(text, "0123456789") == "" }

func sentenceID(number string) string { return cmp.Or(strings.TrimLeft(number, "0"), "0") }

func (r *reader) item() error {
	rest := r.text[r.at:]
	name := rest
	if end := strings.IndexAny(rest, " \t\n(;%{"); end >= 0 {
		name = rest[:end]
	}
	f := fact{line: r.line}
	var err error
	switch after := strings.TrimLeft(rest[len(name):], " \t"); {
	case isNumber(name):
		r.at += len(name)
		return r.startSentence(sentenceID(name))
	case name == "":
		f.Relation, err = r.lispRelation()
	case isNumber(strings.Replace(name, ".", "", 1)):
		return r.errorf(r.line, "the relation has the weight %s, and weighted relations are not scored; keep those above a threshold, without weights", name)
	case strings.HasPrefix(after, "(") && !strings.Contains(name, ")"):
		r.at, r.prolog = len(r.text)-len(after), true
		f.Name = name
		f.Slots, err = r.prologArguments()
	default:
		line, _, _ := strings.Cut(rest, "\n")
		return r.errorf(r.line, "%s is neither a sentence number nor a relation; begin a title or comment with ; or %%", textfile.Excerpt(line))
	}
	switch {
	case err != nil:
		return err
	case slices.Contains(f.Slots, "NIL") && name == "":
		r.withNil++
	case r.sentence == "":
		r.loose = append(r.loose, f)
	default:
		r.sentences[r.sentence] = append(r.sentences[r.sentence], f)
	}
	return nil
}

func (r *reader) startSentence(id string) error {
	if len(r.loose) > 0 {
		return r.errorf(r.loose[0].line, "%v comes before the first sentence number", r.loose[0].Relation)
	} else if _, seen := r.sentences[id]; seen {
		return r.errorf(r.line, "sentence %s appears twice", id)
	}
	r.sentence = id
	r.add(id)
	return nil
}

func (c *corpus) add(id string, facts ...fact) {
	if _, seen := c.sentences[id]; !seen {
		c.ids = append(c.ids, id)
	}
	c.sentences[id] = append(c.sentences[id], facts...)
}

func (r *reader) unclosed(line int) error {
	return r.errorf(line, `the relation that begins here is not closed; as part of a word, write ( as \(`)
}

// lispRelation reads (name slot …). A slot may hold balanced brackets, and anything after a backslash.
func (r *reader) lispRelation() (Relation, error) {
	line, depth, escaped := r.line, 0, false
	words := make([]string, 0, 4)
	r.at++
	for start := r.at; r.at < len(r.text); r.at++ {
		switch c := r.text[r.at]; {
		case c == '\\':
			r.at, escaped = r.at+1, true
		case c == '(' && r.at == start && r.line > line:
			return Relation{}, r.unclosed(line)
		case c == '(':
			depth++
		case c == ')' && depth > 0:
			depth--
		case c == ')' || isSpace(c):
			if word := r.text[start:r.at]; escaped {
				words = append(words, unescape(word))
			} else if word != "" {
				words = append(words, word)
			}
			if start, escaped = r.at+1, false; c == '\n' {
				r.line++
			} else if c == ')' && len(words) < 2 {
				return Relation{}, r.errorf(line, "a relation needs a name and a slot")
			} else if c == ')' {
				r.at++
				return Relation{words[0], words[1:]}, nil
			}
		}
	}
	return Relation{}, r.unclosed(line)
}

func unescape(word string) string {
	var plain strings.Builder
	for i := 0; i < len(word); i++ {
		if word[i] == '\\' && i+1 < len(word) {
			i++
		}
		plain.WriteByte(word[i])
	}
	return plain.String()
}

// prologArguments reads (a, 'b c', _, (->)). An empty argument or an unbound variable is an empty slot.
func (r *reader) prologArguments() ([]string, error) {
	line, depth := r.line, 0
	var slots []string
	r.at++
	for start, begun := r.at, false; r.at < len(r.text); r.at++ {
		c := r.text[r.at]
		switch {
		case c == '\n' && depth > 0:
			return nil, r.unclosed(line)
		case c == '\n':
			r.line++
		case c == '\\':
			r.at++
		case (c == '\'' || c == '"') && !begun:
			r.at += quotedLength(r.text[r.at:])
		case c == '(' && r.line > line && begun:
			return nil, r.unclosed(line)
		case c == '(':
			depth++
		case c == ')' && depth > 0:
			depth--
		case (c == ',' || c == ')') && depth == 0:
			if slots = append(slots, prologAtom(strings.TrimSpace(r.text[start:r.at]))); c == ')' {
				r.at++
				return slots, nil
			}
			start, begun = r.at+1, false
			continue
		}
		begun = begun || !isSpace(c)
	}
	return nil, r.unclosed(line)
}

// quotedLength is the position of the quote that closes an argument, or 0 for a bare 's.
func quotedLength(text string) int {
	for i := 1; i < len(text) && text[i] != '\n'; i++ {
		if text[i] == '\\' || text[i] == text[0] && i+1 < len(text) && text[i+1] == text[0] {
			i++
		} else if text[i] == text[0] {
			if after := strings.TrimLeft(text[i+1:], " \t"); after != "" && (after[0] == ',' || after[0] == ')') {
				return i
			}
			break
		}
	}
	return 0
}

func prologAtom(text string) string {
	if n := len(text); n > 1 && (text[0] == '\'' || text[0] == '"') && text[n-1] == text[0] {
		return cmp.Or(unescape(strings.ReplaceAll(text[1:n-1], text[:1]+text[:1], text[:1])), emptySlot)
	}
	if variable, ok := strings.CutPrefix(text, "_"); text == "" || ok && isNumber(strings.TrimPrefix(variable, "G")) {
		return emptySlot
	}
	return unescape(text)
}

// placeLoose takes the last argument for the sentence number if every fact ends in a number.
func (r *reader) placeLoose(fallback string) error {
	numbered := 0
	isNumbered := func(f fact) bool { return r.prolog && len(f.Slots) > 1 && isNumber(f.Slots[len(f.Slots)-1]) }
	for _, f := range r.loose {
		if isNumbered(f) {
			numbered++
		}
	}
	switch {
	case numbered > 0 && numbered == len(r.loose):
		for _, f := range r.loose {
			id := sentenceID(f.Slots[len(f.Slots)-1])
			f.Slots = f.Slots[:len(f.Slots)-1]
			r.add(id, f)
		}
	case 2*numbered > len(r.loose):
		f := r.loose[slices.IndexFunc(r.loose, func(f fact) bool { return !isNumbered(f) })]
		return r.errorf(f.line, "%v doesn't end in a sentence number, as the other facts do", f.Relation)
	case len(r.loose) > 0 || fallback != "" && r.sentence == "":
		if fallback == "" {
			r.warn(diag.Warnf(diag.OddContent, "has no sentence numbers, so all its relations are taken for sentence 1"))
		}
		r.add(cmp.Or(fallback, "1"), r.loose...)
	}
	return nil
}
