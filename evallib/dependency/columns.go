package dependency

import (
	"math"
	"slices"
	"strings"
	"unicode"

	"evalnb/evallib/internal/textfile"
)

// read parses plain CoNLL while the rest is still being read, and any other form once it is whole.
func (c *corpus) read(f *textfile.File, author textfile.Author) error {
	var p *parser
	decided := false
	text, err := f.ReadAhead(func(text string) error {
		if !decided && isPlain(text) {
			p = c.newParser(text, int(min(f.Size, math.MaxInt32)), f.Errorf)
		}
		if decided = true; p == nil {
			return nil
		}
		return p.advance(text)
	})
	if err != nil {
		return err
	} else if p != nil {
		return p.finish()
	}
	if header := headerOf(text); header != "" && (!isStandardHeader(header) || isDataFrame(text)) {
		return c.readTable(f, text, author)
	}
	return c.parse(withTabs(f.UnderTitle(text, nil)), f.Errorf)
}

// isPlain reports whether the first line that is no comment is a first word, in columns that can be read as they stand.
func isPlain(text string) bool {
	for line := range strings.Lines(text) {
		if isData(line) {
			_, plain := separatorOf(line)
			return plain && line[0] == '1'
		}
	}
	return false
}

// headings are CoNLL-U's names for a column, CoNLL-X's, and those of data frames from UDPipe and Stanza.
func headings(column int) []string {
	return strings.Fields([...]string{
		"token_id id", "form token word text", "lemma", "upos upostag cpostag pos", "xpos xpostag postag tag", "feats features morph", "head head_token_id", "deprel dep_rel relation dep",
	}[column])
}

// headerOf finds a line above the words that names their ids, heads and relations.
func headerOf(text string) string {
	seen := 0
	for line := range strings.Lines(text) {
		if !isData(line) {
			continue
		}
		if (line[0] < '0' || line[0] > '9') && namesColumns(line) {
			return line
		} else if seen++; seen > textfile.MostTitleLines+1 {
			break
		}
	}
	return ""
}

func namesColumns(line string) bool {
	row := textfile.Row{Fields: strings.FieldsFunc(line, func(r rune) bool { return r != '_' && !unicode.IsLetter(r) })}
	return row.Find(headings(idColumn)...) >= 0 && row.Find(headings(headColumn)...) >= 0 && row.Find(headings(relationColumn)...) >= 0
}

// isStandardHeader is true above lines that are plain CoNLL, in which quotes are words.
func isStandardHeader(line string) bool {
	row := textfile.Row{Fields: strings.Split(strings.TrimRight(line, " \t\n"), "\t")}
	for column := range keptColumns {
		if row.Find(headings(column)...) != column {
			return false
		}
	}
	return len(row.Fields) <= 10 && !slices.ContainsFunc(row.Fields, func(heading string) bool { return textfile.AuthorOf(heading) != textfile.Anyone })
}

// isDataFrame is true of text with no blank line between its sentences, and no quote that stands bare.
func isDataFrame(text string) bool {
	return !strings.Contains(strings.TrimSpace(text), "\n\n") && !strings.Contains(text, "\t\"\t")
}

// readTable takes the columns by their names. A sentence begins where the ids begin again.
func (c *corpus) readTable(f *textfile.File, text string, author textfile.Author) error {
	table, err := f.TableOf(text, textfile.DetectSeparator(text))
	if err != nil {
		return err
	}
	header, err := table.TakeHeader()
	if err != nil {
		return err
	}
	var at [keptColumns]int
	for column := range at {
		if at[column] = header.FindBy(author, headings(column)...); at[column] < 0 {
			at[column] = header.Find(headings(column)...)
		}
		if at[column] < 0 && (column <= formColumn || column >= headColumn) {
			return f.Errorf(header.Line, "the first row must name a column %s", strings.Join(headings(column), " or "))
		}
	}
	for column, heading := range header.Fields {
		if !slices.Contains(at[:], column) && textfile.WordsOf(heading).Has("head deprel relation") && !textfile.WordsOf(heading).Has("text form pos upos lemma") {
			f.Warnf(header.Line, "heads were read from the column %s and relations from %s; %s is ignored",
				textfile.Excerpt(header.Fields[at[headColumn]]), textfile.Excerpt(header.Fields[at[relationColumn]]), textfile.Excerpt(heading))
			break
		}
	}
	var plain strings.Builder
	var origins []int
	write := func(origin int, line string) {
		plain.WriteString(line + "\n")
		origins = append(origins, origin)
	}
	lines, next, previous := strings.Split(text, "\n"), 0, ""
	for _, row := range table.Rows {
		fields := inStandardOrder(row, at)
		if id := fields[idColumn]; strings.HasPrefix(id, "1-") || id == "1" && !strings.HasPrefix(previous, "1-") {
			write(row.Line, "")
		}
		for ; next < row.Line-1; next++ {
			if strings.HasPrefix(lines[next], "# ") {
				write(next+1, strings.TrimRight(lines[next], ",;\t"))
			}
		}
		write(row.Line, strings.Join(fields[:], "\t"))
		next, previous = row.Line, fields[idColumn]
	}
	return c.parse(plain.String(), func(line int, format string, args ...any) error {
		if line > 0 {
			line = origins[line-1]
		}
		return f.Errorf(line, format, args...)
	})
}

func inStandardOrder(row textfile.Row, at [keptColumns]int) (fields [keptColumns]string) {
	for column, from := range at {
		if from >= 0 {
			fields[column] = strings.Join(strings.FieldsFunc(row.Fields[from], func(r rune) bool { return r == '\t' || r == '\n' }), " ")
		}
		switch field := fields[column]; {
		case column == formColumn:
		case field != "" && (column == idColumn || column == headColumn):
			fields[column] = strings.TrimSuffix(field, ".0")
		case slices.Contains([]string{"", "NA", "NaN"}, field) && (column != lemmaColumn || !strings.EqualFold(field, fields[formColumn])):
			fields[column] = "_"
		}
	}
	return fields
}

func isData(line string) bool { return line[0] != '#' && strings.TrimSpace(line) != "" }

// separatorOf tells from the first word's line what the columns are set apart by, and whether they can be read as they stand.
func separatorOf(text string) (separator textfile.Separator, plain bool) {
	for line := range strings.Lines(text) {
		if !isData(line) {
			continue
		} else if columns := strings.SplitN(line, "\t", keptColumns+1); len(columns) > 1 {
			// A form may be a quote, but no relation begins with one, unless all text is quoted, as R writes it.
			return textfile.Tab, len(columns) < keptColumns || !strings.HasPrefix(columns[relationColumn], `"`)
		}
		after := strings.TrimLeft(line, `0123456789-" `)
		if !strings.ContainsAny(line[:len(line)-len(after)], "0123456789") {
			continue
		}
		if mark := after[:1]; (mark == "," || mark == ";") && (len(strings.Fields(line)) < keptColumns || len(strings.Split(line, mark)) >= keptColumns) {
			return textfile.Separator(mark[0]), false
		}
		break
	}
	return textfile.Spaces, false
}

// withTabs rewrites a file whose columns are quoted, or set apart by spaces, commas or semicolons.
func withTabs(text string) string {
	separator, plain := separatorOf(text)
	if plain {
		return text
	}
	var tabbed strings.Builder
	for line := range strings.Lines(text) {
		if strings.HasPrefix(line, "sep=") { // Excel's hint
			line = "\n"
		} else if isData(line) {
			fields := textfile.Fields(nil, line[:len(line)-1])
			if separator != textfile.Spaces {
				fields, _ = separator.Split(nil, line[:len(line)-1])
			}
			line = strings.Join(fields, "\t") + "\n"
		}
		tabbed.WriteString(line)
	}
	return tabbed.String()
}
