package tabular

import (
	"strings"

	"evalnb/evallib/internal/textfile"
)

// Skim is [Table.Each] for a caller that keeps no row's Fields slice, which the next row may overwrite.
// It is several times as fast on a large file of tokens.
func (t *Table) Skim(use func(Line) error) error {
	isUnquoted := !t.Quoted && (t.Separator == textfile.Tab || t.Separator == textfile.Spaces)
	if !t.spec.Tokens || !isUnquoted || !t.IsPlain() {
		return t.Each(use)
	}
	var fields []string
	for block, ok := t.file.NextBlock(nil); ok; block, ok = t.file.NextBlock(block.Data) {
		for rest, number := string(block.Data), block.FirstLine; rest != ""; number++ {
			var text string
			var isEven bool
			if fields, text, isEven = firstLine(fields[:0], rest); !isEven && t.Separator == textfile.Tab {
				fields, _ = t.splitLine(fields[:0], text)
			}
			rest = rest[len(text)+1:]
			line := Line{Row: Row{Line: number, Fields: fields}}
			if len(fields) != t.Width || t.needsCare(fields[0]) {
				line = t.withCare(line, text)
			}
			if err := use(line); err != nil {
				return err
			}
		}
	}
	return nil
}

// firstLine splits the first line at its blanks, in one pass. isEven is true if single tabs part all its fields.
func firstLine(dst []string, text string) (fields []string, line string, isEven bool) {
	start, isEven := 0, true
	for i := 0; ; i++ {
		c := text[i]
		if c > ' ' || c != ' ' && c != '\t' && c != '\n' {
			continue
		}
		if i > start {
			dst = append(dst, text[start:i])
		}
		isEven = isEven && c != ' ' && (i > start || i == 0 && c == '\n')
		if start = i + 1; c == '\n' {
			return dst, text[:i], isEven
		}
	}
}

// needsCare is true of a first field that may begin a comment, an empty row or the header again.
func (t *Table) needsCare(first string) bool {
	return first == "" || first[0] == '#' || t.HasHeader() && first == t.Header.Fields[0] ||
		strings.HasPrefix(first, "sep=")
}

func (t *Table) withCare(line Line, text string) Line {
	_, declaresSeparator := textfile.DeclaredSeparator(text)
	switch {
	case filled(line.Fields) == 0 || declaresSeparator:
		line.Fields = nil
	case t.layout.IsComment(text) && !t.isHashRow(line.Row, t.usualWidth, false):
		line.Fields, line.Comment = nil, text
	default:
		if t.trim(&line.Row); t.repeatsHeader(line.Row) {
			line.Fields = nil
		}
	}
	return line
}
