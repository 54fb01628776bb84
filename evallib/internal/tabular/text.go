package tabular

import (
	"slices"
	"strings"

	"evalnb/evallib/internal/diag"
	"evalnb/evallib/internal/textfile"
)

// A scanner splits delimited text into lines of fields.
type scanner struct {
	*Table
	text       string
	line       int
	readsOn    bool // the file has more blocks
	widthAbove int
	fields     []string
	store      []string
}

// next gives the next line and its text. A comment has both its Comment and its Fields, since it may yet be a row.
func (s *scanner) next() (line Line, text string, ok bool) {
	if s.text == "" && !s.topUp() {
		return Line{}, "", false
	}
	s.line++
	line.Line, text = s.line, s.text[:strings.IndexByte(s.text, '\n')]
	if s.layout.IsComment(text) {
		line.Comment = text
	}
	var open bool
	s.fields, open = s.splitLine(s.fields[:0], text)
	if open && line.Comment == "" && !s.spec.Tokens {
		text = s.joinLines(text)
	}
	s.text = s.text[len(text)+1:]
	if filled(s.fields) == 0 || s.isFurniture(text) {
		return line, text, true
	}
	if line.Comment == "" {
		s.widthAbove = len(s.fields)
	}
	if cap(s.store)-len(s.store) < len(s.fields) {
		s.store = make([]string, 0, max(len(s.fields), min(1<<14, 64+2*cap(s.store))))
	}
	s.store = append(s.store, s.fields...)
	line.Fields = slices.Clip(s.store[len(s.store)-len(s.fields):])
	return line, text, true
}

func (s *scanner) topUp() bool {
	if !s.readsOn {
		return false
	}
	block, ok := s.file.NextBlock(nil)
	s.text += string(block.Data)
	s.readsOn, s.room = ok, s.room+4*len(block.Data)
	return ok
}

// isFurniture finds Excel's sep= line, the fences around a chat's answer, and the rule of a Markdown table.
func (s *scanner) isFurniture(line string) bool {
	if s.widthAbove == 0 {
		if _, declares := textfile.DeclaredSeparator(line); declares {
			return true
		}
	}
	return isFence(line) || s.Separator == textfile.Bar && textfile.IsMarkdownRule(line)
}

func isFence(line string) bool {
	language, ok := strings.CutPrefix(line, "```")
	return ok && !strings.ContainsFunc(language, func(c rune) bool { return c < 'a' || c > 'z' })
}

func (t *Table) splitLine(dst []string, line string) (fields []string, open bool) {
	if t.longSeparator != "" {
		line = strings.ReplaceAll(line, t.longSeparator, string(rune(t.Separator)))
	}
	switch {
	case t.Quoted:
		return t.Separator.Split(dst, line)
	case t.Separator == textfile.Spaces:
		return textfile.Fields(dst, line), false
	}
	for field := range strings.SplitSeq(line, string(rune(t.Separator))) {
		dst = append(dst, strings.Trim(field, " "))
	}
	return dst, false
}

// joinLines gives the lines of a row whose first line leaves a quote open, or that line alone if the quote is stray.
func (s *scanner) joinLines(first string) string {
	const enoughText = 64 << 10
	if len(s.text) < len(first)+enoughText {
		s.topUp()
	}
	fields, end, ok := s.Separator.SplitAcrossLines(s.text)
	if !ok || s.longSeparator != "" || s.areWholeRows(s.text[:end]) {
		return first
	}
	s.fields = fields
	s.line += strings.Count(s.text[:end], "\n")
	return s.text[:end]
}

// areWholeRows tells tab-separated rows with stray quotes, which are common, from one row with a quoted line break.
func (s *scanner) areWholeRows(lines string) bool {
	if s.Separator != textfile.Tab {
		return false
	}
	first, _, _ := strings.Cut(lines, "\n")
	tabs := strings.Count(first, "\t")
	fitsAbove := tabs+1 == s.widthAbove
	for line := range strings.Lines(lines) {
		if strings.Count(line, "\t") != tabs && !textfile.IsEmptyRow(strings.TrimSuffix(line, "\n")) {
			return fitsAbove && strings.Count(lines, "\t") > tabs
		}
	}
	return s.widthAbove == 0 || fitsAbove
}

func filled(fields []string) (n int) {
	for _, field := range fields {
		if field != "" {
			n++
		}
	}
	return n
}

// split fills t.Rows with up to most rows of the text.
func (t *Table) split(text string, most int) {
	t.settleSeparator(text)
	t.room += 4 * len(text)
	t.Rows = make([]Row, 0, min(most, strings.Count(text[:min(len(text), 64<<20)], "\n")))
	t.topLines = map[int]string{}
	s := scanner{Table: t, text: text}
	var comments []Line
	for len(t.Rows) < most {
		line, text, ok := s.next()
		switch {
		case !ok:
			most = 0
		case line.Comment != "":
			comments = append(comments, line)
		case line.Fields != nil:
			if len(t.Rows) < textfile.MostTitleLines+3 {
				t.topLines[line.Line] = text
			}
			t.Rows = append(t.Rows, line.Row)
		}
	}
	if t.streams && s.text == "" && len(t.Rows) > 2 && t.endsInsideQuotes(text) {
		t.Rows = t.Rows[:len(t.Rows)/2]
	}
	t.restoreRows(comments)
}

// endsInsideQuotes reports whether a file's first block may end in the middle of a row.
func (t *Table) endsInsideQuotes(text string) bool {
	const shortestBlock = 64 << 10
	return t.Quoted && len(text) > shortestBlock && strings.Count(text, `"`)%2 == 1
}

func (t *Table) eachOfText(use func(Line) error) error {
	s := scanner{Table: t, line: t.top, readsOn: true}
	if t.HasHeader() {
		s.widthAbove = t.fileWidth
	}
	for line, _, ok := s.next(); ok; line, _, ok = s.next() {
		if line.Comment != "" && t.isHashRow(line.Row, t.usualWidth, false) {
			line.Comment = ""
		} else if line.Comment != "" {
			line.Fields = nil
		}
		if line.Fields != nil {
			if err := t.square(&line.Row); err != nil {
				return err
			}
			if t.trim(&line.Row); t.repeatsHeader(line.Row) {
				line.Fields = nil
			}
		}
		if line.Fields == nil && !t.spec.Tokens {
			continue
		}
		if err := use(line); err != nil {
			return err
		}
	}
	return nil
}

// restoreRows puts back among the rows the comments that are none.
func (t *Table) restoreRows(comments []Line) {
	if len(t.Rows) == 0 {
		return
	}
	width, firstLine, rows := t.commonWidth(), t.Rows[0].Line, len(t.Rows)
	for _, line := range comments {
		if t.isHashRow(line.Row, width, line.Line < firstLine) {
			t.Rows = append(t.Rows, line.Row)
		} else if t.spec.Tokens {
			t.comments = append(t.comments, line)
		}
	}
	if len(t.Rows) > rows {
		slices.SortFunc(t.Rows, func(a, b Row) int { return a.Line - b.Line })
	}
}

// isHashRow tells comments from rows such as "#metoo,1,0", and from a first column headed "#".
func (t *Table) isHashRow(row Row, width int, isAboveRows bool) bool {
	if t.layout.Comment != "" || len(row.Fields) != width {
		return false
	}
	start := row.Fields[0]
	isWord := !strings.ContainsAny(start, " \t")
	switch {
	case isAboveRows && isWord && width > 1 && t.namesRoles(row) && (start != "#" || t.Separator != textfile.Spaces):
		return true
	case t.spec.HashComments:
		t.WarnOfHiddenRow(row)
		return false
	case t.spec.IsRow != nil && (t.spec.Tokens || !t.spec.IsRow(row.Fields)):
		return isWord && t.spec.IsRow(row.Fields)
	case width == 1 && isWord && (!isAboveRows || len(textfile.WordsOf(start)) > 0):
		t.file.Doubtf(row.Line, "%s was skipped as a comment; if it is a label, use %s",
			textfile.Excerpt(start), t.With("Layout.Comment", textfile.None))
		return false
	case filled(row.Fields) < 2 || start == "#" && t.Separator == textfile.Spaces:
		return false
	case start == "#" && isAboveRows:
		return true
	case strings.HasPrefix(start, "# "):
		t.file.Report(row.Line, diag.Warnf(diag.SkippedLines,
			"this line was skipped as a comment, though it has as many fields as a row; to have it read, use %s",
			t.With("Layout.Comment", textfile.None)))
		return false
	}
	if !t.warnedOfHash {
		t.warnedOfHash = true
		t.file.Doubtf(row.Line, "this line begins with # but was read as a row, as are any like it; to skip them, use %s",
			t.With("Layout.Comment", "#"))
	}
	return true
}

// WarnOfHiddenRow is for a comment that is as wide as the table. A word such as #N/A or #metoo may begin a row.
func (t *Table) WarnOfHiddenRow(comment Row) {
	start := comment.Fields[0]
	if start != "#" && !strings.HasPrefix(start, "# ") && hasNumber(comment) {
		t.file.Report(comment.Line, diag.Warnf(diag.SkippedLines,
			"this line begins with # and was skipped as a comment, though it looks like a row; to have it read, use %s",
			t.With("Layout.Comment", textfile.None)))
	}
}
