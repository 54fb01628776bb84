package ner

import (
	"bytes"
	"cmp"
	"html"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"evalnb/evallib/internal/textfile"
	"evalnb/evallib/progress"
)

// MUC's files are SGML, with bare ampersands and unclosed paragraphs, so an XML parser won't do.
var (
	markupTag = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^(?s:<[?!][^<>]*>|<(/?)([A-Za-z][\w.:-]*)((?:\s(?:"[^"<]*"|[^<>])*)?)/?>)`)
	})
	markupAttribute = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`([\w-]+)\s*=\s*(?:"([^"]*)"|'([^']*)'|([^\s"']+))`)
	})
	markupSign = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?i)<(ENAMEX|TIMEX|NUMEX|EM)\s+\w+\s*=|^\s*<(\?xml|!DOCTYPE|DOC\b|colHAREM)|(?-i:<EM>.*</EM>)`)
	})
)

func isMarkup(start []byte) bool {
	// Looking only near each < keeps the expression off a large file of columns.
	for at := 0; ; at++ {
		next := bytes.IndexByte(start[at:], '<')
		if next < 0 {
			return false
		}
		at += next
		if near := start[at:min(at+200, len(start))]; len(near) > 1 && near[1] > ' ' && markupSign().Match(near) {
			line, _, _ := bytes.Cut(start[at:], []byte("\n"))
			fields := textfile.Fields(nil, string(line))
			return len(fields) < 2 || !isTag(fields[len(fields)-1]) || bytes.Contains(line, []byte("</"))
		}
	}
}

// An element is one whose end matters: an entity, ALT, OMITIDO or DOC.
type element struct {
	name       string
	attributes map[string]string
	line       int
	start      int // its first token
	firstSpan  int
}

type markupReader struct {
	*corpus
	file            *textfile.File
	line, firstLine int
	open            []element
	hasDocuments    bool
	idLines         map[string]int
	documentID      string
	inDocumentID    bool
	alternatives    *alternatives
}

// alternatives is an ALT being read. Each reading is written after the text so far, and all but
// the first are then taken back.
type alternatives struct {
	choice
	depth, firstSpan int
}

func (c *corpus) parseMarkup(f *textfile.File, text string) error {
	c.running = true
	r := markupReader{corpus: c, file: f, line: 1, firstLine: 1, idLines: map[string]int{}}
	r.hasDocuments = regexp.MustCompile(`(?i)<DOC[\s>]`).MatchString(text)
	task := progress.Start("reading markup", int64(len(text)))
	defer task.Finish()
	for text != "" {
		plain, match := nextTag(text)
		r.write(plain)
		if text = text[len(plain):]; match == nil {
			break
		}
		if strings.HasPrefix(match[0], "<!--") && !strings.HasSuffix(match[0], "-->") {
			return f.Errorf(r.line, "a comment is never closed; is the file cut off?")
		}
		if err := cmp.Or(task.Add(int64(len(plain)+len(match[0]))), r.readTag(match[1] == "/", strings.ToUpper(match[2]), match[3])); err != nil {
			return err
		}
		r.line += strings.Count(match[0], "\n")
		text = text[len(match[0]):]
	}
	if n := len(r.open); n > 0 {
		return f.Errorf(r.open[n-1].line, "<%s> is never closed; is the file cut off?", r.open[n-1].name)
	}
	if c.endSentence(r.firstLine); len(c.sentences) == 0 {
		return f.Errorf(0, "there is markup but no text")
	}
	sortSpans(c.spans)
	preview := textfile.Preview{Headings: []string{"entity", "type"}}
	for _, s := range c.spans[:min(len(c.spans), 5)] {
		preview.Rows = append(preview.Rows, []string{c.text.Brief(s.start, s.end), s.shownLabel()})
	}
	f.Describe(textfile.Reading{Preview: preview})
	return nil
}

// nextTag gives the text before the next tag, and that tag's parts; a < that begins none is text.
func nextTag(text string) (plain string, match []string) {
	const longestTag = 1 << 16
	for at := 0; ; at++ {
		next := strings.IndexByte(text[at:], '<')
		if next < 0 {
			return text, nil
		}
		at += next
		if strings.HasPrefix(text[at:], "<!--") {
			_, after, _ := strings.Cut(text[at:], "-->")
			return text[:at], []string{text[at : len(text)-len(after)], "", "", ""}
		}
		near := text[at:min(at+longestTag, len(text))]
		if end := strings.IndexByte(near[1:], '<'); end >= 0 {
			near = near[:end+1]
		}
		if match := markupTag().FindStringSubmatch(near); match != nil {
			return text[:at], match
		}
	}
}

func (r *markupReader) write(plain string) {
	if r.inDocumentID {
		r.documentID += plain
	}
	for line := range strings.Lines(plain) {
		if r.hasDocuments && len(r.open) == 0 || r.inDocumentID {
			r.warnOfSkipped(strings.TrimSpace(line))
			line = line[len(strings.TrimRight(line, "\n")):]
		}
		for r.alternatives != nil && r.alternatives.depth == len(r.open) && strings.Contains(line, "|") {
			var reading string
			reading, line, _ = strings.Cut(line, "|")
			r.writeWords(reading)
			r.endReading()
		}
		if r.writeWords(line); strings.HasSuffix(line, "\n") {
			if r.line++; len(r.open) == 0 {
				r.endSentence(r.firstLine)
				r.firstLine = r.line
			}
		}
	}
}

func (r *markupReader) warnOfSkipped(text string) {
	switch {
	case text == "" || text[0] == '#' || r.inDocumentID:
	case len(r.idLines) == 0:
		r.file.WarnOfTitle(r.line, text)
	default:
		r.file.Warnf(r.line, "skipped, since it is outside every <DOC>: %s", textfile.Excerpt(text))
	}
}

var characterReference = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`&#?\w+;`) })

func (r *markupReader) writeWords(text string) {
	if strings.Contains(text, "&") {
		text = textfile.Composed(characterReference().ReplaceAllStringFunc(text, html.UnescapeString))
	}
	r.text.Write(text, true)
}

func (r *markupReader) readTag(closing bool, name, attributes string) error {
	switch name {
	case "DOCNO", "DOCID":
		r.inDocumentID = !closing && r.hasDocuments && strings.TrimSpace(r.documentID) == ""
	case "ENAMEX", "TIMEX", "NUMEX", "EM", "ALT", "OMITIDO", "DOC":
		if closing {
			return r.close(name)
		}
		return r.begin(name, attributes)
	default:
		r.text.Space()
	}
	return nil
}

func (r *markupReader) begin(name, attributes string) error {
	e := element{name, map[string]string{}, r.line, r.text.Len(), len(r.spans)}
	for _, a := range markupAttribute().FindAllStringSubmatch(attributes, -1) {
		e.attributes[strings.ToUpper(a[1])] = html.UnescapeString(a[2] + a[3] + a[4])
	}
	switch {
	case int64(len(r.open)) >= textfile.NestingLimit.Value():
		return r.file.Errorf(r.line, "the markup is nested deeper than %v", textfile.NestingLimit)
	case name == "DOC" && len(r.open) > 0:
		return r.file.Errorf(r.line, "<DOC> begins while <%s> of line %d is open", r.open[len(r.open)-1].name, r.open[len(r.open)-1].line)
	case name != "DOC" && r.hasDocuments && len(r.open) == 0:
		return r.file.Errorf(r.line, "<%s> is outside every <DOC>", name)
	case (name == "ALT" || name == "OMITIDO") && r.alternatives != nil:
		return r.file.Errorf(r.line, "<%s> can't be inside <ALT>", name)
	case name == "DOC":
		r.documentID = cmp.Or(e.attributes["DOCID"], e.attributes["DOCNO"], e.attributes["ID"])
	case name == "ALT":
		r.alternatives = &alternatives{choice{extent: extent{e.start, e.start}}, len(r.open) + 1, e.firstSpan}
	}
	r.open = append(r.open, e)
	return nil
}

func (r *markupReader) close(name string) error {
	if len(r.open) == 0 {
		return r.file.Errorf(r.line, "</%s> closes nothing", name)
	}
	e := r.open[len(r.open)-1]
	if r.open = r.open[:len(r.open)-1]; e.name != name {
		return r.file.Errorf(r.line, "</%s> comes where <%s> of line %d should close", name, e.name, e.line)
	}
	covered := extent{e.start, r.text.Len()}
	switch name {
	case "DOC":
		return r.endDocument(e)
	case "ALT":
		r.endReading()
		r.addChoice(r.alternatives.choice)
		r.alternatives = nil
	case "OMITIDO":
		for len(r.omitted) > 0 && r.omitted[len(r.omitted)-1].start >= e.start {
			r.omitted = r.omitted[:len(r.omitted)-1]
		}
		if covered.end > covered.start {
			r.omitted = append(r.omitted, covered)
		}
	default:
		if covered.end == covered.start {
			return r.file.Errorf(e.line, "<%s> has no text", name)
		}
		r.addEntity(e, covered)
	}
	return nil
}

func (r *markupReader) endDocument(e element) error {
	id := cmp.Or(strings.Clone(strings.TrimSpace(r.documentID)), strconv.Itoa(len(r.idLines)+1))
	if first, ok := r.idLines[id]; ok {
		return r.file.Errorf(e.line, "document %s appears twice (first on line %d); remove one", id, first)
	}
	if r.idLines[id], r.inDocumentID = e.line, false; r.endSentence(e.line) {
		r.ids, r.unit = append(r.ids, id), "document"
	}
	return nil
}

func (r *markupReader) addEntity(e element, covered extent) {
	a := e.attributes
	classes := parseClasses(cmp.Or(a["CATEG"], a["TYPE"]), a["TIPO"], a["SUBTIPO"])
	entity := classified(covered.start, covered.end, classes)
	r.spans = append(r.spans, entity)
	if r.alternatives != nil {
		return
	}
	// MUC's keys allow a shorter string with ALT, and no entity at all with STATUS="OPT".
	inner := r.spans[e.firstSpan : len(r.spans)-1]
	var others [][]span
	if shorter, ok := r.find(a["ALT"], covered); ok {
		others = append(others, append(slices.Clone(inner), classified(shorter.start, shorter.end, classes)))
	} else if a["ALT"] != "" {
		r.file.Warnf(e.line, "ALT=%s is not part of its entity, so it earns nothing", textfile.Excerpt(a["ALT"]))
	}
	if strings.EqualFold(a["STATUS"], "OPT") {
		others = append(others, slices.Clone(inner))
	}
	if others != nil {
		r.addChoice(choice{covered, append([][]span{slices.Clone(r.spans[e.firstSpan:])}, others...)})
	}
}

// addChoice lets a choice replace those inside it, so that choices never overlap.
func (r *markupReader) addChoice(c choice) {
	for len(r.choices) > 0 && r.choices[len(r.choices)-1].start >= c.start {
		r.file.Warnf(r.line, "an optional or alternative entity lies inside another; only the outer one has a choice, and the inner must be found as it is marked")
		r.choices = r.choices[:len(r.choices)-1]
	}
	for _, reading := range c.readings {
		sortSpans(reading)
	}
	r.choices = append(r.choices, c)
}

// find gives the tokens within e that spell text.
func (r *markupReader) find(text string, e extent) (extent, bool) {
	want := []byte(strings.Join(strings.Fields(text), ""))
	for start := e.start; start < e.end && len(want) > 0; start++ {
		if from := r.text.Offset(start); bytes.HasPrefix(r.text.Bytes[from:r.text.Offset(e.end)], want) {
			if last, whole := slices.BinarySearch(r.text.Ends, from+len(want)); whole {
				return extent{start, last + 1}, true
			}
		}
	}
	return extent{}, false
}

// endReading records the spans of one alternative, on the tokens of the first.
func (r *markupReader) endReading() {
	a := r.alternatives
	if a.readings == nil {
		a.end, a.readings = r.text.Len(), [][]span{slices.Clone(r.spans[a.firstSpan:])}
		a.firstSpan = len(r.spans)
		return
	}
	from, to := r.text.Offset(a.start), r.text.Offset(a.end)
	if !bytes.Equal(r.text.Bytes[from:to], r.text.Bytes[to:]) {
		r.file.Warnf(r.line, "the alternative %s doesn't have the text of the first, %s, and earns nothing",
			textfile.Excerpt(r.text.Words(a.end, r.text.Len())), textfile.Excerpt(r.text.Words(a.start, a.end)))
	} else {
		var reading []span
		for _, s := range r.spans[a.firstSpan:] {
			s.extent, _ = r.covering(r.text.Offset(s.start)-(to-from), r.text.Offset(s.end)-(to-from))
			reading = append(reading, s)
		}
		a.readings = append(a.readings, reading)
	}
	r.text.Truncate(a.end)
	r.spans = r.spans[:a.firstSpan]
}
