package classification

import (
	"strings"

	"evalnb/evallib/internal/task"
	"evalnb/evallib/internal/textfile"
)

type reader struct {
	isGold bool
	labelling
}

func read(open task.Opener, isGold bool) (labelling, error) {
	r := reader{isGold: isGold}
	source, err := open(r.parse)
	r.source = source
	return r.labelling, err
}

func (r *reader) parse(f *textfile.File) error {
	text, err := f.ReadAll()
	if err != nil {
		return err
	}
	text = skipTitle(f, text)
	table, err := readTable(f, text)
	if err != nil {
		return err
	}
	id, label, hasHeader, err := r.columns(f, table.Rows)
	if err == nil && hasHeader {
		_, err = table.TakeHeader()
	}
	if err != nil {
		return err
	}
	if err := r.addRows(f, table.Rows, id, label); err != nil {
		return err
	}
	if r.firstLine = table.Rows[0].Line; len(table.Rows[0].Fields) == 1 {
		warnOfHashLabels(f, text, r.firstLine)
	}
	if !hasHeader {
		r.doubtFirstRow(f)
	}
	return nil
}

func (r *reader) addRows(f *textfile.File, rows []textfile.Row, id, label int) error {
	r.labels = make([]string, len(rows))
	for i, row := range rows {
		if r.labels[i] = row.Fields[label]; r.isGold && r.labels[i] == Abstain {
			return f.Errorf(row.Line, "the item has no label; only a system may abstain, so are the gold and the system swapped?")
		}
	}
	if id < 0 {
		return nil
	}
	r.ids = make([]string, len(rows))
	lines := make(map[string]int, len(rows))
	for i, row := range rows {
		item := row.Fields[id]
		if item == "" {
			return f.Errorf(row.Line, "the item has no id")
		}
		if first, ok := lines[item]; ok {
			return f.Errorf(row.Line, "item %s appears twice (first on line %d); a row is an id and then its one label", textfile.Excerpt(item), first)
		}
		lines[item], r.ids[i] = row.Line, item
	}
	return nil
}

// doubtFirstRow looks for a first label that occurs once, where labels usually recur.
// A system's list is judged later, beside the gold's.
func (r *reader) doubtFirstRow(f *textfile.File) {
	counts := frequencies(r.labels)
	if r.ids == nil {
		r.loners = countLoners(r.labels, counts)
	}
	if (r.isGold || r.ids != nil) && r.labels[0] != Abstain && counts[r.labels[0]] == 1 && len(r.labels) > 2*(len(counts)-1) && len(counts) > 1 {
		f.Warnf(r.firstLine, "no other row has the label %s; it was scored as an item, so if this is a header, call the column label", textfile.Excerpt(r.labels[0]))
	}
}

// readTable tells a list of labels that hold spaces from ids and labels with a space between them.
func readTable(f *textfile.File, text string) (*textfile.Table, error) {
	separator := textfile.DetectSeparator(text)
	if separator != textfile.Spaces || strings.Contains(text, "\t") {
		return f.TableOf(text, separator)
	}
	const headerWithin = 10
	firstWords, lines, headerStart := map[string]int{}, 0, ""
	for line := range strings.Lines(text) {
		row := textfile.Row{Fields: strings.Fields(line)}
		if len(row.Fields) == 0 || row.Fields[0] == "#" {
			continue
		}
		if strings.ContainsAny(row.Fields[0], `0123456789"`) {
			return f.TableOf(text, separator)
		}
		if headerStart == "" && lines < headerWithin && len(row.Fields) > 1 && row.Find("id", "item", "label", "gold", "prediction", "predicted", "pred", "system") >= 0 {
			headerStart = row.Fields[0]
		}
		firstWords[row.Fields[0]]++
		lines++
	}
	// "system error" may be a label, but then it recurs; a repeated header leaves most ids different.
	if firstWords[headerStart] == 1 || headerStart != "" && 3*len(firstWords) > 2*lines {
		return f.TableOf(text, separator)
	}
	if len(firstWords) < lines {
		f.Warnf(0, "each line was read as one label, spaces included, since its first words repeat and can't be ids")
		return f.TableOf(text, textfile.Tab)
	}
	f.Warnf(0, "the first word of each line was read as an id; if it is part of the label, put the header label above and quote the labels")
	return f.TableOf(text, separator)
}
