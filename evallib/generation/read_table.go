package generation

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"evalnb/evallib/internal/tabular"
	"evalnb/evallib/internal/task"
	"evalnb/evallib/internal/textfile"
)

var (
	itemRole = tabular.Role{
		Name: "Item", ID: true, Optional: true,
		Headings: append(tabular.IDHeadings(), "segment", "segment id", "seg id", "utterance id", "utt id", "doc id"),
	}
	textRole = tabular.Role{
		Name: "Text", Answer: true,
		Headings: []string{"translation", "summary", "transcript", "transcription", "text"},
		Gold:     []string{"reference", "references", "ref", "refs", "target", "highlights"},
		System:   []string{"hypothesis", "hyp", "prediction", "output", "mt", "generation", "response"},
		Vague:    []string{"sentence"},
	}
)

// beginWithHeader reports whether the first line names columns, or one under a title names the id and the text.
// One heading is not enough where it may begin a text, as in "Summary" and "Text, they said".
func beginWithHeader(lines []string) bool {
	for i, line := range lines[:min(len(lines), textfile.MostTitleLines+1)] {
		for _, separator := range []string{"\t", ",", ";"} {
			row := textfile.Row{Fields: strings.Split(strings.ReplaceAll(line, `"`, ""), separator)}
			for f, field := range row.Fields {
				row.Fields[f] = strings.TrimSpace(field)
			}
			hasItem := row.Find(itemRole.Headings...) >= 0
			hasText := namesText(row)
			isUnlikeText := !strings.Contains(line, " ") || separator == "\t"
			holdsReferences := hasText && areReferences(row)
			beginsWithID := hasDigit(row.Fields[0]) && !holdsReferences
			mayBeHeader := i == 0 && len(row.Fields) > 1 && isUnlikeText && !beginsWithID
			if hasItem && hasText || mayBeHeader && (hasItem || hasText) {
				return true
			}
		}
	}
	return false
}

func areReferences(row textfile.Row) bool {
	isOther := func(field string) bool { return !strings.HasPrefix(strings.ToLower(field), "ref") }
	return !slices.ContainsFunc(row.Fields, isOther)
}

func namesText(row textfile.Row) bool {
	firstOfSeveral := []string{"ref 1", "reference 1"}
	return row.Find(slices.Concat(textRole.Headings, textRole.Gold, textRole.System, firstOfSeveral)...) >= 0
}

func tableSpec(author textfile.Author) tabular.Spec {
	text := textRole
	if author == textfile.Annotators {
		text.Several, text.Numbered = true, []string{"ref", "reference"}
	}
	beginWithIDs := func(rows []tabular.Row) bool {
		return !slices.ContainsFunc(rows, func(row tabular.Row) bool { return !isID(row.Fields[0]) })
	}
	return tabular.Spec{
		Roles: []tabular.Role{itemRole, text},
		Orders: []tabular.Order{
			tabular.In("Text"),
			{Roles: []string{"Item", "Text"}, When: beginWithIDs},
			{Roles: []string{"Item", tabular.More}, When: beginWithIDs},
		},
	}
}

func (c *content) readTable(f *textfile.File) error {
	// In a table of one column, the spaces within a text separate nothing.
	top := firstLines(f)
	if f.Layout.Separator == "" && f.Layout.Format == "" && len(top) > 0 && !strings.ContainsAny(top[0], ",;\t") {
		f.Layout.Format = map[string]string{".csv": textfile.CSV, ".tsv": textfile.TSV}[extension(f)]
	}
	if len(top) > 0 && !f.Layout.NoHeader && namesText(textfile.Row{Fields: top[:1]}) {
		f.Layout.Header = true
	}
	table, err := tabular.Read(f, tableSpec(f.Call.Author))
	if err != nil && slices.ContainsFunc(top, textfile.Layout{}.IsComment) {
		return fmt.Errorf("%w; if # begins a comment, use %s", err,
			f.Call.With(textfile.Settings{"Layout.Comment": "#"}))
	} else if err != nil {
		return err
	}
	item := table.Column("Item")
	c.hasIDs = item.Found()
	rows := table.Rows
	if !c.hasIDs && table.Width == 1 {
		rows = withEmptyRows(table)
	}
	for _, row := range rows {
		if err := c.addID(f, row.Line, item.Text(row)); err != nil {
			return err
		}
	}
	c.texts = make([][]string, len(rows))
	for _, column := range table.Several("Text") {
		if err := c.addTexts(table, column, rows); err != nil {
			return err
		}
	}
	if slices.ContainsFunc(table.Spare(), mayHoldIDs) {
		task.DoubtUnnamed(table, "Item", "the segments go by their order")
	}
	if len(rows) == len(table.Rows) {
		c.attributes = task.SpareColumns(table, item)
	}
	return nil
}

func mayHoldIDs(column tabular.Column) bool {
	looksLikeID := func(field string) bool { return kaldiID.MatchString(path.Base(field)) }
	return column.Share(looksLikeID) == 1 && column.IsDistinct()
}

// withEmptyRows puts back the empty rows among a table's rows, since each is a segment.
func withEmptyRows(table *tabular.Table) (rows []tabular.Row) {
	if table.Format != textfile.Text && table.Format != textfile.XLSX || table.File().Layout.Comment != textfile.None {
		return table.Rows
	}
	line := max(table.Header.Line, table.File().Layout.Skip) + 1
	for _, row := range table.Rows {
		for ; line < row.Line; line++ {
			rows = append(rows, tabular.Row{Line: line})
		}
		rows = append(rows, row)
		line++
		if table.Format == textfile.Text {
			line += strings.Count(row.Fields[0], "\n")
		}
	}
	return rows
}

// addTexts adds a column's text to each segment or, if every field is a list, the texts in it.
func (c *content) addTexts(table *tabular.Table, column tabular.Column, rows []tabular.Row) error {
	f := table.File()
	holdsLists := !slices.ContainsFunc(rows, func(row tabular.Row) bool {
		_, isList := column.List(row)
		return !isList
	})
	for i, row := range rows {
		texts := []string{column.Value(row)}
		if holdsLists {
			texts, _ = column.List(row)
		}
		if len(texts) > 1 && f.Call.Author == textfile.System {
			return f.Errorf(row.Line, "%v holds %d outputs for one segment; to score the first, use %s",
				column, len(texts), table.With("Text", column.Name()+".0"))
		}
		if len(texts) == 0 {
			texts = []string{""}
		}
		c.texts[i] = append(c.texts[i], texts...)
	}
	return nil
}
