package alignment

import (
	"bytes"
	"slices"
	"strconv"
	"strings"

	"evalnb/evallib/internal/textfile"
)

// linkColumns finds the sentence, the source and the target. The last two may have the names of
// their languages, so unless both are plainly named they are the two after the sentence.
func linkColumns(header textfile.Row) (columns []int, named bool) {
	find := func(starts ...string) int {
		return slices.IndexFunc(header.Fields, func(heading string) bool {
			return slices.ContainsFunc(starts, func(start string) bool {
				return strings.HasPrefix(strings.ToLower(strings.TrimLeft(heading, "# ")), start)
			})
		})
	}
	sentence, source, target := find("sent", "snum"), find("source", "src"), find("target", "tgt", "trg")
	switch {
	case min(sentence, source, target) >= 0:
		return []int{sentence, source, target}, true
	case sentence >= 0 && sentence+2 < len(header.Fields) && max(source, target) < 0:
		return []int{sentence, sentence + 1, sentence + 2}, false
	}
	return nil, false
}

// hasHeader reports whether the first line of three or more numbers has a header above it.
func hasHeader(start []byte) bool {
	const mostLines = 3 * textfile.MostTitleLines
	headed, number := false, 0
	for line := range bytes.Lines(start) {
		if number++; number > mostLines || bytes.Contains(line, []byte("|||")) {
			break
		}
		fields := naaclFields(strings.ReplaceAll(strings.TrimSpace(string(line)), "|", " "))
		if len(slices.DeleteFunc(slices.Clone(fields), func(field string) bool { return !textfile.IsNumber(field) })) >= 3 {
			return headed && !bytes.ContainsRune(line, '[')
		}
		// Words parted by spaces alone may be a title.
		columns, named := linkColumns(textfile.Row{Fields: fields})
		isComment := len(fields) > 0 && fields[0] == "#"
		headed = headed || columns != nil && !isComment && (named || !bytes.ContainsRune(line, ' ') || bytes.ContainsRune(line, '\t') || bytes.HasPrefix(line, []byte("Unnamed")))
	}
	return false
}

// readTable reads NAACL's links from columns that have headings.
func (r *reader) readTable(f *textfile.File, first textfile.Block) error {
	rest, err := f.ReadAll()
	if err != nil {
		return err
	}
	text := string(first.Data) + rest
	table, err := f.TableOf(text, textfile.DetectSeparator(text))
	if err != nil {
		return err
	}
	header, err := table.TakeHeader()
	if err != nil {
		return err
	}
	columns, _ := linkColumns(header)
	if columns == nil {
		return f.Errorf(header.Line, "the first row must name the columns sentence, source and target, but it is %s", textfile.Excerpt(strings.Join(header.Fields, " ")))
	}
	isMark := func(field string) bool { return strings.EqualFold(field, "S") || strings.EqualFold(field, "P") }
	kind, confidence := header.Find("type", "kind", "label"), header.Find("confidence", "score", "probability")
	for at, heading := range header.Fields {
		switch {
		case slices.Contains(columns, at):
		case at == kind || at == confidence || slices.ContainsFunc(table.Rows, func(row textfile.Row) bool { return isMark(row.Fields[at]) }):
			columns = append(columns, at)
		case heading != "":
			f.Warnf(header.Line, "the scores ignore the column %s; a possible link is marked P", textfile.Excerpt(heading))
		}
	}
	var fields []string
	for _, row := range table.Rows {
		fields = fields[:0]
		for i, at := range columns {
			field := row.Fields[at]
			if at == kind && field != "" && !isMark(field) {
				return f.Errorf(row.Line, "%s is not S or P", textfile.Excerpt(field))
			}
			if at == confidence {
				field = strings.Replace(field, ",", ".", 1)
			}
			if _, isPlain := parseIndex(field); !isPlain && i < 3 {
				n, err := table.Number(row, at) // pandas writes 1.0
				if err != nil {
					return err
				}
				field = strconv.FormatFloat(n, 'f', -1, 64)
			}
			if i < 3 || field != "" {
				fields = append(fields, field)
			}
		}
		if err := r.readNumberedLink(fields, row.Line); err != nil {
			return f.Errorf(row.Line, "%w", err)
		}
	}
	return nil
}
