package agreement

import (
	"io"
	"slices"
	"strings"

	"evalnb/evallib/internal/names"
	"evalnb/evallib/internal/task"
	"evalnb/evallib/internal/textfile"
)

// A Loader holds the settings of [LoadRatings], for a file whose headings don't speak for themselves.
//
//	agreement.Loader{Label: "severity"}.LoadRatings("labels.csv")
type Loader struct {
	// These name columns. Setting Coder or Label says that the table is long.
	Item, Coder, Label string

	// Coders names the columns of a wide table that hold ratings; the others are ignored.
	// If the first column is among them, the items are numbered.
	Coders []string

	// Missing lists what means no rating, in place of NA, N/A, NaN and null. An empty cell always does.
	// A number matches however it is spelt: -99 and -99.0.
	Missing []string
}

// LoadRatings reads a table of ratings from a CSV, TSV or .xlsx file. It may be wide, with a
// row per item, or long, with a row per rating. An empty cell or NA is a missing rating.
//
//	item,ann,bob        item,coder,label
//	1,yes,no            1,ann,yes
//	2,no,               1,bob,no
func LoadRatings(path string) (*Ratings, error) { return Loader{}.LoadRatings(path) }

// ReadRatings is [LoadRatings] from a reader, such as strings.NewReader(text).
func ReadRatings(r io.Reader) (*Ratings, error) { return Loader{}.ReadRatings(r) }

// LoadRatings is the function [LoadRatings] with these settings.
func (l Loader) LoadRatings(path string) (*Ratings, error) { return l.read(task.File(path)) }

// ReadRatings is the function [ReadRatings] with these settings.
func (l Loader) ReadRatings(r io.Reader) (*Ratings, error) { return l.read(task.Reader("ratings", r)) }

func (l Loader) read(open task.Opener) (*Ratings, error) {
	var r *Ratings
	source, err := open(func(f *textfile.File) error {
		table, err := f.ReadTable()
		if err == nil {
			r, err = (&reading{l, newBuilder(f, l.Missing), table.Rows[0], table.Rows[1:]}).ratings()
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	r.warnings = slices.Concat(source.Warnings(), r.warnings)
	return r, nil
}

// A reading is a table on its way to being Ratings.
type reading struct {
	Loader
	*builder
	header textfile.Row
	rows   []textfile.Row
}

// findAny gives the column with one of these headings, perhaps followed by "id" or "name", or -1.
func findAny(header textfile.Row, headings ...string) int {
	var all []string
	for _, heading := range headings {
		all = append(all, heading, heading+"id", heading+"name")
	}
	return header.Find(all...)
}

func coderColumn(header textfile.Row) int {
	at := findAny(header, "coder", "annotator", "rater", "judge", "assessor", "worker", "observer", "labeler", "labeller")
	if at < 0 && header.Find("label", "rating") >= 0 { // elsewhere, users may be the items
		return findAny(header, "user")
	}
	return at
}

func itemColumn(header textfile.Row) int {
	return findAny(header, "item", "unit", "subject", "instance", "example", "document", "doc", "sentence", "task", "case", "id")
}

// itemColumnWhere chooses among several columns of ids: a long table's items repeat, and a wide one's don't.
func (t *reading) itemColumnWhere(repeats bool) int {
	usual := itemColumn(t.header)
	if usual < 0 || t.hasRepeats(usual) == repeats {
		return usual
	}
	for column, heading := range t.header.Fields {
		words := textfile.WordsOf(heading)
		if words.EndIn("id") && (repeats || len(words) == 1) && column != coderColumn(t.header) && column != t.labelColumn() && t.hasRepeats(column) == repeats {
			return column
		}
	}
	return usual
}

func (t *reading) fail(format string, args ...any) error {
	return t.file.Errorf(t.header.Line, format, args...)
}

// column gives the column that a setting names, or else the guess.
func (t *reading) column(setting string, guess int) (int, error) {
	if setting == "" {
		return guess, nil
	}
	setting = textfile.Composed(setting)
	if i := slices.Index(t.header.Fields, setting); i >= 0 {
		return i, nil
	}
	if i := t.header.Find(setting); i >= 0 {
		return i, nil
	}
	return 0, t.fail("%w", names.Unknown("column", setting, t.header.Fields))
}

func (t *reading) ratings() (*Ratings, error) {
	isLong := t.Coder != "" || t.Label != ""
	switch {
	case len(t.header.Fields) < 2:
		return nil, t.fail("the table has one column; it needs an item and a column per coder, or item, coder and label")
	case len(t.rows) == 0:
		return nil, t.fail("there are no rows under the header")
	case isLong && t.Coders != nil:
		return nil, t.fail("Coders is for a wide table, and Coder and Label for a long one; set one or the other")
	case t.Coders == nil && (isLong || t.isHeadedLong()):
		return t.longByHeadings()
	case t.Coders == nil && t.looksLong():
		if t.occursIn(1, t.header.Fields[1]) {
			t.keepFirstRow()
		}
		t.file.Warnf(0, "read as a long table with the columns item, coder and label, in that order; a header with those names makes it certain")
		return t.long(0, 1, 2)
	}
	return t.wide()
}

// isHeadedLong tells a column of coders' names from a coder who is called "annotator".
func (t *reading) isHeadedLong() bool {
	coder := coderColumn(t.header)
	if coder < 0 {
		return false
	}
	return coder == 0 || t.labelColumn() >= 0 || t.hasRepeats(max(itemColumn(t.header), 0))
}

func (t *reading) labelColumn() int {
	at := findAny(t.header, "label", "rating", "category", "code", "annotation", "judgment", "judgement", "class", "tag", "score", "grade", "value", "answer")
	if at >= 0 && textfile.WordsOf(t.header.Fields[at]).EndIn("id") && !t.hasRepeats(at) { // annotation_id numbers the rows
		return -1
	}
	return at
}

func (t *reading) distinct(column int) map[string]bool {
	seen := map[string]bool{}
	for _, row := range t.rows {
		seen[row.Fields[column]] = true
	}
	return seen
}

func (t *reading) hasRepeats(column int) bool { return len(t.distinct(column)) < len(t.rows) }

func (t *reading) occursIn(column int, text string) bool {
	return slices.ContainsFunc(t.rows, func(row textfile.Row) bool { return row.Fields[column] == text })
}

// looksLong reports whether three columns have items that repeat, and then names that are not labels.
func (t *reading) looksLong() bool {
	if len(t.header.Fields) != 3 || t.Item != "" || itemColumn(t.header) > 0 || 4*len(t.distinct(0)) > 3*len(t.rows) {
		return false
	}
	coders := t.distinct(1)
	return !slices.ContainsFunc(t.rows, func(row textfile.Row) bool { return coders[row.Fields[2]] })
}

func (t *reading) keepFirstRow() {
	t.rows = slices.Concat([]textfile.Row{t.header}, t.rows)
	t.file.Warnf(t.header.Line, "this line looks like ratings and was read as such; if it is a header, call its first column item")
}

func (t *reading) longByHeadings() (*Ratings, error) {
	settings := []string{t.Item, t.Coder, t.Label}
	columns := []int{t.itemColumnWhere(true), coderColumn(t.header), t.labelColumn()}
	for i, setting := range settings {
		column, err := t.column(setting, columns[i])
		if err != nil {
			return nil, err
		}
		if other := slices.Index(columns, column); setting != "" && other >= 0 && other != i {
			if settings[other] != "" && other < i {
				return nil, t.fail("the column %q can't play two roles", setting)
			}
			columns[other] = -1
		}
		columns[i] = column
	}
	var spare, remarks []string
	lastSpare := 0
	for column, heading := range t.header.Fields {
		switch {
		case slices.Contains(columns, column), column == 0 && heading == "" && columns[0] >= 0: // row numbers
		case isRemarks(heading) && len(t.header.Fields) > 3 && columns[0] >= 0:
			remarks = append(remarks, heading)
		default:
			spare, lastSpare = append(spare, heading), column
		}
	}
	if len(t.header.Fields) == 3 && len(spare) == 2 && columns[1] == 1 {
		columns, spare = []int{0, 1, 2}, nil
	}
	for i, role := range []string{"Item", "Coder", "Label"} {
		switch {
		case columns[i] >= 0:
		case len(spare) == 1:
			columns[i], spare = lastSpare, nil
		case len(spare) == 0:
			return nil, t.fail("a long table needs the columns item, coder and label, but there is no %s", strings.ToLower(role))
		default:
			return nil, t.fail("the table has a row per rating, but which column is the %s: %s? Say so, as in agreement.Loader{%s: %q}.LoadRatings(path). (A wide table needs a row per item, not per coder.)",
				strings.ToLower(role), names.List(spare, 8), role, spare[0])
		}
	}
	if spare = append(spare, remarks...); len(spare) > 0 && t.Label == "" {
		t.file.Warnf(t.header.Line, "the labels were read from the column %s, and not from %s; Loader.Label picks another", t.header.Fields[columns[2]], names.List(spare, 5))
	}
	return t.long(columns[0], columns[1], columns[2])
}

// skipsHeader finds the header again where files were joined end to end.
func (t *reading) skipsHeader(row textfile.Row) bool {
	repeats := row.Line != t.header.Line && slices.Equal(row.Fields, t.header.Fields) && t.rows[0].Line != t.header.Line
	if repeats {
		t.file.WarnOfRepeatedHeader(row.Line)
	}
	return repeats
}

func (t *reading) long(item, coder, label int) (*Ratings, error) {
	t.entries = make([]entry, 0, len(t.rows))
	items, coders := make([]int32, 0, len(t.rows)), make([]int32, 0, len(t.rows)) // of every row, with a rating or not
	for _, row := range t.rows {
		switch fields := row.Fields; {
		case t.skipsHeader(row):
		case fields[item] == "" || fields[coder] == "":
			return nil, t.file.Errorf(row.Line, "the item or the coder is empty; every row needs both")
		default:
			i, c := t.items.index(fields[item]), t.coders.index(fields[coder])
			t.add(i, c, fields[label], row.Line)
			items, coders = append(items, i), append(coders, c)
		}
	}
	if last := t.rows[len(t.rows)-1]; endsEarly(items, coders) {
		t.file.Warnf(last.Line, "the last item, %s, has fewer rows than any other; if the file was cut off, ratings are lost", last.Fields[item])
	} else if endsEarly(coders, items) {
		t.file.Warnf(last.Line, "the last coder, %s, has fewer rows than any other; if the file was cut off, ratings are lost", last.Fields[coder])
	}
	return t.finish()
}
