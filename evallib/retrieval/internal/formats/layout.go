package formats

import (
	"bytes"
	"errors"
	"math"
	"slices"
	"strings"

	"evalnb/evallib/internal/names"
	"evalnb/evallib/internal/textfile"
)

// A layout says which column holds what. A column that the file lacks is -1.
type layout struct {
	kind                         kind
	separator                    textfile.Separator
	numbers                      textfile.NumberStyle
	width                        int
	topic, document, rank, value int
	header                       []string // nil if there is none
	rowNames                     bool     // a header without names showed that they come first
}

const (
	judgmentColumns = `"topic 0 document grade" or "topic document grade"`
	runColumns      = `"topic Q0 document rank score tag" or "topic document rank"`
)

// detectLayout reads the start of a file, and returns the block without its title and header.
func detectLayout(f *textfile.File, block textfile.Block, k kind) (layout, textfile.Block, error) {
	l := layout{kind: k, separator: textfile.DetectSeparator(block.Data)}
	rows := l.sample(block)
	if l.width = commonWidth(rows); l.width < 3 && l.separator != textfile.Spaces {
		if spaced := (&layout{separator: textfile.Spaces}).sample(block); commonWidth(spaced) >= 3 {
			l.separator, l.width, rows = textfile.Spaces, commonWidth(spaced), spaced // tabs mixed with spaces, or commas inside ids
		}
	}
	if len(rows) == 0 {
		return l, block, f.Errorf(0, "the file has no rows, only comments")
	}
	rows, err := l.takeHeading(f, rows)
	if err != nil {
		return l, block, err
	} else if len(rows) == 0 {
		return l, block, f.Errorf(0, "there are no rows under the header")
	}
	for ; block.FirstLine < rows[0].Line; block.FirstLine++ {
		var line []byte
		if line, block.Data, _ = bytes.Cut(block.Data, []byte("\n")); l.isHiddenRow(line) {
			warnOfHiddenRow(f, block.FirstLine)
		}
	}
	if l.mayHoldTexts() {
		rows = l.sample(block) // now with each text in one piece
	}
	if l.header != nil && hasRowNames(rows, l.width) {
		f.Warnf(rows[0].Line-1, "the header is one name short, so the first column was taken for row names")
		l.shift()
	}
	rows = slices.DeleteFunc(rows, func(row textfile.Row) bool {
		return len(row.Fields) > l.width || len(row.Fields) < l.width && (l.header == nil || len(row.Fields) <= l.value)
	})
	if len(rows) == 0 {
		return l, block, f.Errorf(block.FirstLine, "the rows don't have the header's %s", names.Count(l.width, "field"))
	}
	isQ0 := func(row textfile.Row) bool { return len(row.Fields) > 2 && row.Fields[2] == "Q0" }
	if l.rowNames = l.rowNames || l.header == nil && l.width == 7 && isQ0(rows[0]); l.rowNames {
		for i := range rows {
			rows[i].Fields = rows[i].Fields[1:]
		}
		l.width--
	}
	switch {
	case l.header != nil && k == judgments && l.rank >= 0:
		err = f.Errorf(0, "%w", errRanksInJudgments)
	case l.header != nil:
	case k == judgments:
		err = l.placeJudgments(f, rows)
	default:
		err = l.placeRun(f, rows)
	}
	if err == nil && l.value >= 0 {
		for _, row := range rows {
			l.numbers.Observe(row.Fields[l.value])
		}
	}
	if l.rowNames {
		l.shift()
	}
	return l, block, err
}

var errRanksInJudgments = errors.New("this looks like a run, with a column of ranks and none of grades; are the gold and the system swapped?")

// isHiddenRow is true of a table's row that begins with #, such as a hashtag or a spreadsheet's #N/A.
func (l *layout) isHiddenRow(line []byte) bool {
	if len(line) < 2 || line[0] != '#' || line[1] == ' ' {
		return false
	}
	fields := split(nil, l.separator, line, len(l.header))
	return len(fields) == l.width && slices.ContainsFunc(fields[1:], textfile.IsNumber)
}

func warnOfHiddenRow(f *textfile.File, line int) {
	f.Warnf(line, "this line begins with # and was skipped as a comment, though it looks like a row; to have it read, put its first field in quotes")
}

// hasRowNames is for R, which writes no heading over them.
func hasRowNames(rows []textfile.Row, headings int) bool {
	seen := map[string]bool{}
	for _, row := range rows {
		if len(row.Fields) != headings+1 || seen[row.Fields[0]] {
			return false
		}
		seen[row.Fields[0]] = true
	}
	return true
}

// shift makes room for a column in front.
func (l *layout) shift() {
	for _, column := range []*int{&l.topic, &l.document, &l.rank, &l.value, &l.width} {
		if *column >= 0 {
			*column++
		}
	}
}

func (l *layout) sample(block textfile.Block) (rows []textfile.Row) {
	const sampleRows = 1000
	number, width := block.FirstLine, 0
	for data := block.Data; len(data) > 0 && len(rows) < sampleRows; {
		line := data[:l.rowEnd(data)+1]
		if !isSkipped(line) && (len(rows) > 0 || !bytes.HasPrefix(bytes.TrimLeft(line, `"`), []byte("sep="))) {
			fields := split(make([]string, 0, width), l.separator, line[:len(line)-1], 0)
			rows, width = append(rows, textfile.Row{Line: number, Fields: fields}), len(fields)
		}
		data, number = data[len(line):], number+bytes.Count(line, []byte("\n"))
	}
	return rows
}

// split drops the empty fields that a spreadsheet leaves at the end of a row, but for the first few.
func split(dst []string, separator textfile.Separator, line []byte, kept int) []string {
	fields, _ := separator.Split(dst, string(line))
	for len(fields) > kept && fields[len(fields)-1] == "" {
		fields = fields[:len(fields)-1]
	}
	return fields
}

// commonWidth is the commonest number of fields in rows that have a number; on a tie, the earlier.
func commonWidth(rows []textfile.Row) (width int) {
	counts := map[int]int{}
	for _, row := range rows {
		n := len(row.Fields)
		if slices.ContainsFunc(row.Fields, textfile.IsNumber) {
			counts[n]++
		}
		if width == 0 || counts[n] > counts[width] {
			width = n
		}
	}
	return width
}

func (l *layout) placeJudgments(f *textfile.File, rows []textfile.Row) error {
	l.document, l.rank, l.value = l.width-2, -1, l.width-1
	switch {
	case l.width == 5 || l.width == 6:
		return f.Errorf(rows[0].Line, "this looks like a run, with %d fields, not like judgments (%s); are the gold and the system swapped?", l.width, judgmentColumns)
	case l.width != 3 && l.width != 4:
		return f.Errorf(rows[0].Line, "the line has %s; judgments are %s", names.Count(l.width, "field"), judgmentColumns)
	case countsUp(rows, l.value) || l.width == 4 && countsUp(rows, 2) && !isConstant(rows, 1):
		return f.Errorf(rows[0].Line, "this looks like a run, with ranks that count up, not like judgments; are the gold and the system swapped? If not, add a header that names the topic, document and grade")
	}
	return nil
}

func (l *layout) placeRun(f *textfile.File, rows []textfile.Row) error {
	switch {
	case l.width >= 5:
		l.document, l.rank, l.value = 2, 3, 4
	case l.width == 4 && countsUp(rows, 2) && !isConstant(rows, 1):
		l.document, l.rank, l.value = 1, 2, 3
	case l.width == 4:
		return f.Errorf(rows[0].Line, "this looks like judgments, with 4 fields, not like a run (%s); are the gold and the system swapped? If not, add a header that names the topic, document and score", runColumns)
	case l.width != 3:
		return f.Errorf(rows[0].Line, "the line has %s; a run is %s", names.Count(l.width, "field"), runColumns)
	case slices.ContainsFunc(rows, func(row textfile.Row) bool {
		_, ok := parseRank(row.Fields[2])
		return !ok && textfile.IsNumber(row.Fields[2])
	}):
		l.document, l.rank, l.value = 1, -1, 2
	case onlyFalls(rows, 2):
		return f.Errorf(rows[0].Line, `the last column holds whole numbers that fall, which may be ranks or scores; add the header "topic document rank" or "topic document score"`)
	default:
		l.document, l.rank, l.value = 1, 2, -1
	}
	return nil
}

func isConstant(rows []textfile.Row, column int) bool {
	return !slices.ContainsFunc(rows, func(row textfile.Row) bool { return row.Fields[column] != rows[0].Fields[column] })
}

// countsUp reports whether a column begins 1, 2, 3 … or 0, 1, 2 …, for longer than grades do.
func countsUp(rows []textfile.Row, column int) bool {
	const longEnough = 10
	start, ok := parseRank(rows[0].Fields[column])
	if !ok || start > 1 || len(rows) < longEnough {
		return false
	}
	for i, row := range rows[:longEnough] {
		if rank, ok := parseRank(row.Fields[column]); !ok || rank != start+i {
			return false
		}
	}
	return true
}

// onlyFalls reports whether a column falls, and never rises, within each topic.
func onlyFalls(rows []textfile.Row, column int) (falls bool) {
	last := map[string]int{}
	for _, row := range rows {
		n, _ := parseRank(row.Fields[column])
		if before, seen := last[row.Fields[0]]; seen && n > before {
			return false
		} else if seen && n < before {
			falls = true
		}
		last[row.Fields[0]] = n
	}
	return falls
}

// parseRank accepts the "3.0" that data frames write.
func parseRank(field string) (int, bool) {
	n, ok := textfile.ParseNumber(strings.Replace(field, ",", ".", 1))
	if !ok || n < 0 || n > math.MaxInt32 || n != math.Trunc(n) {
		return 0, false
	}
	return int(n), true
}
