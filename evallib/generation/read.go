package generation

// Text can hold anything, so a file is plain lines unless its name, its first line or the user says that it is not.

import (
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"evalnb/evallib/internal/tabular"
	"evalnb/evallib/internal/task"
	"evalnb/evallib/internal/textfile"
)

// content is what one file holds.
type content struct {
	segments
	texts  [][]string // for each segment; only a gold has more than one
	lineOf map[string]int
}

func readFile(open task.Opener) (*content, error) {
	c := &content{}
	source, err := open(c.parse)
	if err != nil {
		return nil, err
	}
	if !c.hasIDs {
		c.ids = numbered(len(c.texts)).ids
	}
	c.source, c.lineOf = source, nil
	return c, nil
}

func (c *content) parse(f *textfile.File) error {
	f.Verbatim = true
	if f.Layout.Comment == "" {
		f.Layout.Comment = textfile.None
	}
	isNamedTable := slices.Contains([]string{".csv", ".json", ".jsonl"}, extension(f)) && f.Layout.Separator == "" &&
		f.Layout.Format == ""
	if isStatedTable(f) || isNamedTable || f.BinaryFormat() != "" {
		return c.readTable(f)
	}
	switch top := firstLines(f); {
	case f.Layout.Separator == " ":
		return c.readLines(f, " \t")
	case f.Layout.Separator == textfile.None || len(top) == 0:
		return c.readLines(f, "")
	case tabular.FormatOf(f) == textfile.JSON:
		return c.readLikelyTable(f)
	case !f.Layout.NoHeader && beginWithHeader(top):
		return c.readTable(f)
	case extension(f) == ".tsv" && namesText(textfile.Row{Fields: top[:1]}):
		return c.readTable(f)
	case f.Layout.Separator != "" || areIDsAndTabs(top, extension(f) == ".tsv"):
		if haveSeveralTabs(top) {
			return c.readLikelyTable(f)
		}
		doubtQuotes(f, top)
		doubtHeader(f, top)
		return c.readLines(f, "\t")
	case f.Layout.Format == "" && areKaldiLines(top):
		return f.Errorf(0, "each line begins with what may be an id, such as %s; if so, use %s, and if it is text, %s",
			textfile.Excerpt(strings.Fields(top[0])[0]), withSeparator(f, " "), withSeparator(f, textfile.None))
	case f.Layout.Format == "":
		doubtIDs(f, top)
		doubtTabs(f, top)
	}
	return c.readLines(f, "")
}

// readLikelyTable is for a file that only looks like a table.
func (c *content) readLikelyTable(f *textfile.File) error {
	if err := c.readTable(f); err != nil {
		return fmt.Errorf("%w; if each line is one text, use %s", err, withSeparator(f, textfile.None))
	}
	return nil
}

func withSeparator(f *textfile.File, separator string) string {
	return f.Call.With(textfile.Settings{"Layout.Separator": separator})
}

func isStatedTable(f *textfile.File) bool {
	l := f.Layout
	namesColumn := f.Call.Stated("Text") != nil || f.Call.Stated("Item") != nil && !ignoresIDs(f)
	splitsLines := slices.Contains([]string{"", textfile.None, " ", "\t"}, l.Separator)
	return namesColumn || l.Header || l.Transposed || !splitsLines || l.Format != "" && l.Format != textfile.Text
}

func ignoresIDs(f *textfile.File) bool {
	return slices.Equal(f.Call.Stated("Item"), []string{textfile.None})
}

// extension is that of the file under any compression.
func extension(f *textfile.File) string {
	name := strings.ToLower(f.Name)
	if slices.Contains([]string{".gz", ".bz2", ".zst", ".zstd"}, filepath.Ext(name)) {
		name = strings.TrimSuffix(name, filepath.Ext(name))
	}
	return filepath.Ext(name)
}

// firstLines gives the first lines that aren't blank, and leaves the file unread.
func firstLines(f *textfile.File) (lines []string) {
	const enough = 200
	for line := range strings.Lines(string(f.Peek().Data)) {
		if len(lines) == enough {
			break
		}
		if strings.TrimSpace(line) != "" && !f.Layout.IsComment(line) {
			lines = append(lines, strings.TrimSuffix(line, "\n"))
		}
	}
	return lines
}

// readLines reads a segment from each line. Unless separators is empty, an id stands before the first of them.
func (c *content) readLines(f *textfile.File, separators string) error {
	var texts, labels []string
	c.hasIDs = separators != "" && !ignoresIDs(f)
	for f.Scan() {
		text, label := f.Text(), strconv.Itoa(len(texts)+1)
		if f.Layout.IsComment(text) || separators != "" && strings.TrimSpace(text) == "" {
			continue
		}
		if separators != "" {
			label, text = cutAny(strings.TrimLeft(text, " "), separators)
		}
		if separators == "\t" && !isID(label) && !strings.Contains(f.Text(), "\t") {
			return f.Errorf(f.Line(),
				"the line has no tab after an id, as others have; if each line is only text, use %s",
				withSeparator(f, textfile.None))
		}
		if err := c.addID(f, f.Line(), label); err != nil {
			return err
		}
		texts, labels = append(texts, text), append(labels, label)
	}
	if len(texts) == 0 {
		return f.Errorf(0, "the file has no segments")
	}
	c.texts = slices.Collect(slices.Chunk(texts, 1))
	f.Describe(describeLines(separators, labels, texts))
	return nil
}

func cutAny(line, separators string) (before, after string) {
	at := strings.IndexAny(line, separators)
	if at < 0 {
		return line, ""
	}
	return line[:at], line[at+1:]
}

func describeLines(separators string, labels, texts []string) textfile.Reading {
	const rowsShown, longest = 5, 120
	reading := textfile.Reading{Layout: "text, one segment a line"}
	reading.Preview.Headings = []string{"segment", "Text"}
	if separators != "" {
		reading.Layout = "text, an id and a segment on each line"
		reading.Preview.Headings[0] = "Item"
	}
	for i, text := range texts[:min(len(texts), rowsShown)] {
		if len(text) > longest {
			text = strings.ToValidUTF8(text[:longest], "") + "…"
		}
		reading.Preview.Rows = append(reading.Preview.Rows, []string{labels[i], text})
	}
	return reading
}

// addID records the next segment's id, if the file has ids.
func (c *content) addID(f *textfile.File, line int, id string) error {
	if !c.hasIDs {
		return nil
	}
	id = textfile.Composed(strings.TrimSpace(id))
	if id == "" {
		return f.Errorf(line, "the segment has no id")
	}
	if first, seen := c.lineOf[id]; seen {
		return f.Errorf(line, "segment %s appears twice (first on line %d); remove one, or go by the order with %s",
			textfile.Excerpt(id), first, f.Call.With(textfile.Settings{"Item": textfile.None}))
	}
	if c.lineOf == nil {
		c.lineOf = map[string]int{}
	}
	c.lineOf[id] = line
	c.ids = append(c.ids, id)
	return nil
}
