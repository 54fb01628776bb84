package textfile

import (
	"bytes"
	"strings"
	"unicode/utf8"
)

// A Separator is what lies between the fields of a line.
type Separator byte

// The separators. Spaces is any run of spaces and tabs.
const (
	Spaces    Separator = ' '
	Tab       Separator = '\t'
	Semicolon Separator = ';'
	Comma     Separator = ','
	Bar       Separator = '|'
	WholeLine Separator = '\n' // a line is one field
)

func (s Separator) String() string {
	switch s {
	case Spaces:
		return "spaces"
	case Tab:
		return "tabs"
	case Semicolon:
		return "semicolons"
	case Comma:
		return "commas"
	case Bar:
		return "bars"
	case WholeLine:
		return "line ends"
	}
	return string(rune(s))
}

// Fields appends to dst the parts of line between runs of spaces and tabs. Quotes are not special.
func Fields[Text string | []byte](dst []Text, line Text) []Text {
	for i := 0; i < len(line); i++ {
		if isBlank(line[i]) {
			continue
		}
		start := i
		for i < len(line) && !isBlank(line[i]) {
			i++
		}
		dst = append(dst, line[start:i])
	}
	return dst
}

func isBlank(b byte) bool { return b == ' ' || b == '\t' }

// Split appends to dst the fields of line, trimmed and unquoted. A quote that doesn't enclose
// a whole field is ordinary text; open reports one that began a field and never closed.
func (s Separator) Split(dst []string, line string) (fields []string, open bool) {
	if s == Spaces {
		if isPlainASCII(line) {
			return Fields(dst, line), false
		}
		if line = strings.Trim(line, " \t"); line == "" {
			return dst, false
		}
	} else if strings.IndexByte(line, '"') < 0 && strings.IndexByte(line, '\n') < 0 {
		return s.splitUnquoted(dst, line), false
	}
	for {
		line = s.trimPadding(line)
		field, rest, quoted := "", "", false
		if strings.HasPrefix(line, `"`) {
			var closed bool
			field, rest, closed = s.unquote(line)
			open = open || !closed
			if s != Spaces {
				rest = s.trimPadding(rest)
			}
			quoted = closed && (rest == "" || s.index(rest) == 0)
		}
		if !quoted {
			end := s.index(line)
			if end < 0 {
				end = len(line)
			}
			open = open || strings.Contains(line[:end], "\n")
			field, rest = line[:end], line[end:]
		}
		dst = append(dst, strings.TrimSpace(field))
		if rest == "" {
			return dst, open
		}
		line = rest[1:]
	}
}

func (s Separator) splitUnquoted(dst []string, line string) []string {
	for {
		end := strings.IndexByte(line, byte(s))
		if end < 0 {
			return append(dst, strings.TrimSpace(line))
		}
		dst, line = append(dst, strings.TrimSpace(line[:end])), line[end+1:]
	}
}

// isPlainASCII is true of a line with nothing to unquote or trim.
func isPlainASCII(line string) bool {
	for i := range len(line) {
		if c := line[i]; c < '#' && c != ' ' && c != '\t' || c >= utf8.RuneSelf {
			return false
		}
	}
	return true
}

func (s Separator) trimPadding(text string) string {
	for text != "" && (text[0] == ' ' || (text[0] == '\t' && s != Tab)) {
		text = text[1:]
	}
	return text
}

func (s Separator) index(text string) int {
	if s == Spaces {
		for i := range len(text) { // on short fields, twice as fast as strings.IndexAny
			if text[i] == ' ' || text[i] == '\t' {
				return i
			}
		}
		return -1
	}
	return strings.IndexByte(text, byte(s))
}

// unquote knows CSV's "" for a quote and, between spaces or tabs, the \" of R's write.table.
func (s Separator) unquote(text string) (field, rest string, closed bool) {
	escaped := false
	for i := 1; i < len(text); i++ {
		switch {
		case text[i] != '"':
		case text[i-1] == '\\' && s.escapesQuote(text, i):
			escaped = true
		case i+1 < len(text) && text[i+1] == '"':
			i++
		case escaped:
			return strings.ReplaceAll(text[1:i], `\"`, `"`), text[i+1:], true
		default:
			return strings.ReplaceAll(text[1:i], `""`, `"`), text[i+1:], true
		}
	}
	return "", "", false
}

// escapesQuote tells R's escape, before the quote at i, from a backslash that ends the field.
func (s Separator) escapesQuote(text string, i int) bool {
	after := text[i+1:]
	if s != Spaces && s != Tab || after == "" || after[0] == '\t' || after[0] == '\n' {
		return false
	}
	isWholeField := i == len(`"\`) && after[0] == ' '
	return !isWholeField && strings.Contains(after, `"`)
}

// IsBlank reports whether a line holds only spaces and tabs.
func IsBlank(line []byte) bool { return len(bytes.TrimLeft(line, " \t")) == 0 }

// SplitAcrossLines reads on past the first line's end until its quotes close. Between spaces
// a lone quote is more likely a word.
func (s Separator) SplitAcrossLines(text string) (fields []string, rowEnd int, ok bool) {
	const mostLines = 100
	if s == Spaces {
		return nil, 0, false
	}
	ends := string(rune(s)) + "\n"
	for rest := text; ; rest = rest[1:] {
		if rest = s.trimPadding(rest); rest[0] == '"' {
			field, after, closed := s.unquote(rest)
			if after = s.trimPadding(after); closed && strings.ContainsAny(after[:1], ends) {
				rest = after
			} else if !closed || strings.Contains(field, "\n") {
				return nil, 0, false
			}
		}
		if rest = rest[strings.IndexAny(rest, ends):]; rest[0] == '\n' {
			row := text[:len(text)-len(rest)]
			fields, open := s.Split(nil, row)
			return fields, len(row), !open && strings.Count(row, "\n") < mostLines
		}
	}
}
