package tabular

import (
	"fmt"
	"slices"
	"strings"

	"evalnb/evallib/internal/textfile"
)

// standIn takes the place of a separator of several letters. It is ASCII's unit separator.
const standIn textfile.Separator = 0x1f

func (t *Table) settleSeparator(text string) {
	const sampleLines = 200
	var lines []string
	for line := range strings.Lines(text) {
		if len(lines) == sampleLines {
			break
		}
		if line = strings.TrimSuffix(line, "\n"); !textfile.IsEmptyRow(line) && !isFence(line) && !t.layout.IsComment(line) {
			lines = append(lines, line)
		}
	}
	switch stated := t.layout.Separator; {
	case stated == textfile.None || stated == "\n":
		t.Separator = textfile.WholeLine
	case stated == "tab" || stated == `\t` || stated == "" && t.layout.Format == textfile.TSV:
		t.Separator = textfile.Tab
	case len(stated) > 1:
		t.Separator, t.longSeparator = standIn, stated
	case stated != "":
		t.Separator = textfile.Separator(stated[0])
	case t.layout.Format == textfile.CSV:
		t.Separator = textfile.Comma
	default:
		t.guessSeparator(lines)
	}
	t.settleQuotes(lines)
	t.origin = fmt.Sprintf("text, separated by %v", t.Separator)
	if t.longSeparator != "" {
		t.origin = fmt.Sprintf("text, separated by %q", t.longSeparator)
	}
}

// guessSeparator takes the one that splits the lines most evenly, unless another makes more of them rows.
func (t *Table) guessSeparator(lines []string) {
	best := textfile.DetectSeparator(lines)
	if t.spec.IsRow != nil && best != textfile.Bar && !t.splitsAHeader(best, lines) {
		most := t.rowsUnder(best, lines)
		for _, other := range []textfile.Separator{textfile.Spaces, textfile.Tab, textfile.Comma, textfile.Semicolon} {
			if most == len(lines) {
				break
			}
			if rows := t.rowsUnder(other, lines); rows > most {
				best, most = other, rows
			}
		}
	}
	if len(lines) > 1 && (t.spec.IsRow == nil || !t.spec.Tokens && !hasDigit(lines[0])) {
		best = t.separatorOfHeader(lines[0], lines[1], best)
	}
	t.Separator = best
	if best == textfile.Spaces && t.spec.IsRow == nil && t.allowsOneColumn() && t.arePhrases(lines) {
		t.Separator = textfile.WholeLine
	}
}

// separatorOfHeader overrules the evenest separator where that leaves a header in one piece, as the
// commas, spaces and line breaks in quoted texts can.
func (t *Table) separatorOfHeader(first, next string, evenest textfile.Separator) textfile.Separator {
	if fields, _ := evenest.Split(nil, first); len(fields) > 1 || t.isListed(first) {
		return evenest
	}
	for _, s := range []textfile.Separator{textfile.Tab, textfile.Comma, textfile.Semicolon, textfile.Bar, textfile.Spaces} {
		header, _ := s.Split(nil, first)
		row, open := s.Split(nil, next)
		fits := len(row) > 1 || open
		if s == textfile.Spaces { // which a title has too
			fits = strings.Contains(next, `"`) && (len(row) == len(header) || len(row) == len(header)+1)
		}
		if fits && len(header) > 1 && t.named(Row{Fields: header}) > 0 {
			return s
		}
	}
	return evenest
}

// splitsAHeader is true where the first line names roles between marks, which a few rows with spaces mustn't outvote.
func (t *Table) splitsAHeader(separator textfile.Separator, lines []string) bool {
	if t.spec.Tokens || separator == textfile.Spaces || len(lines) == 0 || hasDigit(lines[0]) {
		return false
	}
	header, _ := separator.Split(nil, lines[0])
	return t.named(Row{Fields: header}) > 1
}

func (t *Table) rowsUnder(separator textfile.Separator, lines []string) (rows int) {
	t.Separator = separator
	t.settleQuotes(lines)
	var fields []string
	for _, line := range lines {
		if fields, _ = t.splitLine(fields[:0], line); len(fields) > 0 && t.spec.IsRow(fields) {
			rows++
		}
	}
	return rows
}

// settleQuotes lets a quote among tokens be a word, unless fields are quoted as R or pandas write them.
func (t *Table) settleQuotes(lines []string) {
	if t.file.Verbatim && t.Separator == textfile.Tab {
		t.Quoted = !slices.ContainsFunc(lines, hasBareQuote)
		return
	}
	isBlank := t.Separator == textfile.Tab || t.Separator == textfile.Spaces
	needsQuotes := t.layout.ListSeparator == string(rune(t.Separator))
	if t.Quoted = !t.spec.Tokens || !isBlank || needsQuotes; t.Quoted {
		return
	}
	isEnclosed := func(field string) bool { return len(field) > 2 && field[0] == '"' && field[len(field)-1] == '"' }
	enclosing := 0
	for _, line := range lines {
		fields := textfile.Fields(nil, line)
		t.Quoted = t.Quoted || slices.Contains(fields, `""""`)
		if slices.ContainsFunc(fields, isEnclosed) {
			enclosing++
		}
	}
	t.Quoted = t.Quoted || 2*enclosing > len(lines)
}

// hasBareQuote finds a quote that no program that quotes its fields would write, so that the file's quotes are text.
// It passes over the first field, which may go on from the line above.
func hasBareQuote(line string) bool {
	for _, field := range strings.Split(line, "\t")[1:] {
		inner, isOpened := strings.CutPrefix(strings.TrimSpace(field), `"`)
		if isOpened {
			inner = strings.TrimSuffix(strings.ReplaceAll(inner, `""`, ""), `"`)
		}
		if strings.Contains(inner, `"`) {
			return true
		}
		if isOpened && strings.Count(field, `"`)%2 == 1 { // what follows is within the quotes
			return false
		}
	}
	return false
}

func (t *Table) allowsOneColumn() bool {
	required := 0
	for _, role := range t.spec.Roles {
		if !role.Optional {
			required++
		}
	}
	isSingle := func(order Order) bool { return len(order.Roles) == 1 }
	return slices.ContainsFunc(t.spec.Orders, isSingle) || t.spec.Orders == nil && t.spec.IsRow == nil && required == 1
}

// arePhrases tells a list of values that hold spaces from ids and values with a space between them.
func (t *Table) arePhrases(lines []string) bool {
	firstWords, headerStart := map[string]int{}, ""
	for i, line := range lines {
		row := Row{Fields: strings.Fields(line)}
		if len(row.Fields) == 0 {
			continue
		}
		if strings.Contains(line, "\t") || strings.ContainsAny(row.Fields[0], `0123456789"`) || t.statesNumbers() {
			return false
		}
		if headerStart == "" && i < textfile.MostTitleLines && len(row.Fields) > 1 && t.named(row) > 0 {
			headerStart = row.Fields[0]
		}
		firstWords[row.Fields[0]]++
	}
	// "system error" may be a label, but then it recurs; a repeated header leaves most ids different.
	if firstWords[headerStart] == 1 || headerStart != "" && 3*len(firstWords) > 2*len(lines) {
		return false
	}
	if len(firstWords) < len(lines) {
		t.file.Doubtf(0, "each line was read as one label, spaces included, since its first words repeat and can't be ids; "+
			"to be sure of it, use %s, or else %s", t.With("Layout.Separator", textfile.None), t.With("Layout.Separator", " "))
		return true
	}
	t.file.Doubtf(0, "the first word of each line was read as an id; if it is part of the label, use %s",
		t.With("Layout.Separator", textfile.None))
	return false
}
