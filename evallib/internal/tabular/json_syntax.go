package tabular

import (
	"bytes"
	"encoding/json"
	"errors"
	"regexp"
	"strings"
	"sync"

	"evalnb/evallib/internal/textfile"
)

// isJSON tells JSON from text whose first field is in brackets, such as [CLS] or [0]:[1].
func isJSON(f *textfile.File) bool {
	text := f.Peek().Data
	text = text[jsonStart(text):]
	if len(text) == 0 || text[0] != '[' && text[0] != '{' {
		return false
	}
	start := string(text[:min(len(text), 64<<10)])
	end, _ := valueEnd(start)
	after, _, _ := strings.Cut(start[end:], "\n")
	if end < len(start) && json.Valid([]byte(start[:end])) {
		return strings.Trim(after, " \t,") == "" || start[0] == '{' && strings.TrimSpace(after)[0] == '{'
	}
	return jsonOpening().MatchString(start[:min(len(start), 512)])
}

var jsonOpening = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(\[\s*)*(\{\s*["']|\[\s*("[^"\n]*"|-?[\d.]+|NaN|null|true|false)\s*,)`)
})

// jsonStart passes over the blank lines, comments and title that may stand above JSON.
func jsonStart(text []byte) (offset int) {
	titles := 0
	for line := range bytes.Lines(text) {
		content := bytes.TrimLeft(line, " \t\n")
		if len(content) > 0 && content[0] != '#' && !isRemark(string(content[:min(len(content), 20)])) {
			titles++
			isTitle := len(line) <= 1000 && textfile.IsTitle(string(bytes.TrimSpace(line)))
			if !isTitle || titles > textfile.MostTitleLines {
				return offset + len(line) - len(content)
			}
		}
		offset += len(line)
	}
	return offset
}

// isRemark finds a comment of JavaScript, or a Markdown fence, around JSON.
func isRemark(line string) bool {
	return strings.HasPrefix(line, "//") || isFence(strings.TrimSuffix(line, "\n"))
}

// withoutComments empties the lines that are comments. No string of JSON runs on into a line.
func (t *Table) withoutComments(text string) string {
	var kept strings.Builder
	copied, offset := 0, 0
	for line := range strings.Lines(text) {
		if t.layout.IsComment(line) || strings.HasPrefix(strings.TrimLeft(line, " \t"), "//") {
			kept.WriteString(text[copied:offset])
			copied = offset + len(line) - len("\n")
		}
		offset += len(line)
	}
	if copied == 0 {
		return text
	}
	return kept.String() + text[copied:]
}

// documents gives the values at the top of a file: one of JSON, or one a line of JSON Lines.
func (t *Table) documents(text string) (documents []node, err error) {
	var buffer []byte
	deepestAllowed := textfile.NestingLimit.Value()
	for line := 1; text != ""; {
		length := 1
		switch first, _, _ := strings.Cut(text[:min(len(text), 1000)], "\n"); {
		case strings.IndexByte(" \t\n,", text[0]) >= 0:
		case isRemark(first),
			documents == nil && t.layout.Format == "" && t.file.SkipsAsTitle(line, first):
			length = strings.IndexByte(text, '\n')
		default:
			var depth int
			if length, depth = valueEnd(text); int64(depth) > deepestAllowed {
				return nil, t.file.Errorf(line, "the JSON nests deeper than %v", textfile.NestingLimit)
			}
			document := node{text: text[:length], line: line}
			if buffer = append(buffer[:0], document.text...); !json.Valid(buffer) {
				if err := t.syntaxError(document, buffer); err != nil {
					return nil, err
				}
			}
			documents = append(documents, document)
		}
		line += strings.Count(text[:length], "\n")
		text = text[length:]
	}
	return documents, nil
}

// syntaxError places the fault in a document. It is nil if the only ones are the NaN and Infinity that Python writes.
func (t *Table) syntaxError(document node, text []byte) error {
	for i := 0; i < len(text); i++ {
		if text[i] == '"' {
			i += stringEnd(document.text[i:]) - 1
		} else if bytes.HasPrefix(text[i:], []byte("NaN")) {
			copy(text[i:], "0.0")
		} else if bytes.HasPrefix(text[i:], []byte("Infinity")) {
			copy(text[i:], "0.000000")
		}
	}
	var syntax *json.SyntaxError
	if !errors.As(json.Unmarshal(text, new(json.RawMessage)), &syntax) {
		return nil
	}
	before := bytes.TrimSpace(text[:syntax.Offset])
	line := document.line + bytes.Count(before, []byte("\n"))
	if int(syntax.Offset) == len(text) && !bytes.ContainsAny(text[len(text)-1:], "]}") {
		return t.file.Errorf(line, "the JSON ends before its brackets close; the file is cut off")
	}
	return t.file.Errorf(line, "this is not valid JSON: %w", syntax)
}
