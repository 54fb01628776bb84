package collocation

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"evalnb/evallib/internal/names"
	"evalnb/evallib/internal/textfile"
)

// A table is a file of candidates. A gold keeps it, so that any column can be used later.
type table struct {
	name    string
	header  textfile.Row
	rows    []textfile.Row
	numbers textfile.NumberStyle
}

func readTable(f *textfile.File) (*table, error) {
	read, err := f.ReadTable()
	if err != nil {
		return nil, err
	}
	header, err := read.TakeHeader()
	if err != nil {
		return nil, err
	}
	t := &table{name: f.Name, header: header, rows: read.Rows}
	for _, row := range t.rows {
		for _, field := range row.Fields {
			t.numbers.Observe(field)
		}
	}
	if slices.ContainsFunc(header.Fields, textfile.IsNumber) {
		return nil, t.errorf(header, "the first row must name the columns, but it holds a number")
	}
	if name, found := names.Duplicate(slices.DeleteFunc(slices.Clone(header.Fields), func(h string) bool { return h == "" })); found {
		return nil, t.errorf(header, "two columns are called %q", name)
	}
	return t, nil
}

func (t *table) errorf(row textfile.Row, format string, args ...any) error {
	return fmt.Errorf("%s:%d: %w", t.name, row.Line, fmt.Errorf(format, args...))
}

// mostly reports whether over half of a column's first fields pass a test, so that
// one slip is reported as a slip and doesn't change what the column is taken for.
func (t *table) mostly(column int, test func(string) bool) bool {
	const sampleRows = 1000
	passed, sample := 0, t.rows[:min(len(t.rows), sampleRows)]
	for _, row := range sample {
		if test(row.Fields[column]) {
			passed++
		}
	}
	return 2*passed > len(sample)
}

func isWord(field string) bool {
	_, isLabel := parseLabel(field)
	_, isInfinite := parseInfinity(field)
	return !isLabel && !isInfinite && !textfile.IsNumber(field) && !textfile.IsMissing(field)
}

// idColumns finds what names a candidate: columns with the usual headings, else the
// first columns of words, else a column "id".
func (t *table) idColumns() (columns []int) {
	for _, pair := range [][2]string{{"word1", "word2"}, {"w1", "w2"}, {"l1", "l2"}} {
		if first, second := t.header.Find(pair[0]), t.header.Find(pair[1]); first >= 0 && second >= 0 {
			return []int{first, second}
		}
	}
	if column := t.header.Find("candidate", "pair", "bigram"); column >= 0 {
		return []int{column}
	}
	for column := range t.header.Fields {
		if t.mostly(column, isWord) {
			columns = append(columns, column)
		} else if columns != nil {
			break
		}
	}
	if column := t.header.Find("id"); columns == nil && column >= 0 {
		return []int{column}
	}
	return columns
}

// ids joins each row's id columns with spaces. Without any, rows are numbered.
func (t *table) ids(columns []int) ([]string, error) {
	ids, lines := make([]string, len(t.rows)), make(map[string]int, len(t.rows))
	words := make([]string, len(columns))
	for i, row := range t.rows {
		for w, column := range columns {
			words[w] = row.Fields[column]
		}
		if ids[i] = strings.Join(words, " "); columns == nil {
			ids[i] = strconv.Itoa(i + 1)
		}
		if strings.TrimSpace(ids[i]) == "" {
			return nil, t.errorf(row, "the row has no candidate")
		} else if first, seen := lines[ids[i]]; seen {
			return nil, t.errorf(row, "the candidate %q appears twice (first on line %d); remove one", ids[i], first)
		}
		lines[ids[i]] = row.Line
	}
	return ids, nil
}

func parseLabel(field string) (label, ok bool) {
	switch strings.ToLower(field) {
	case "1", "1.0", "1,0", "true", "t", "yes", "y", "+", "tp":
		return true, true
	case "0", "0.0", "0,0", "false", "f", "no", "n", "-", "fp":
		return false, true
	}
	value, isNumber := textfile.ParseNumber(field)
	return value == 1, isNumber && (value == 0 || value == 1)
}

func (t *table) labelColumn() (int, error) {
	isLabel := func(field string) bool { _, ok := parseLabel(field); return ok }
	if column := t.header.Find("label", "is_colloc", "is.colloc", "is_collocation", "b.TP", "TP", "gold"); column >= 0 {
		return column, nil
	}
	var found []string
	for column, heading := range t.header.Fields {
		if t.mostly(column, isLabel) && !t.isCountColumn(column) && t.header.Find("score", "rank") != column {
			found = append(found, heading)
		}
	}
	switch len(found) {
	case 0:
		return 0, t.errorf(t.header, `no column holds labels; add one called "label", with 1 or 0 for each candidate (if this is a system's list, load it with LoadSystems)`)
	case 1:
		return slices.Index(t.header.Fields, found[0]), nil
	}
	return 0, t.errorf(t.header, `several columns may hold the labels (%s); call one of them "label", and choose another later with WithLabels`, names.List(found, 5))
}

func (t *table) labels(column int) ([]bool, error) {
	labels := make([]bool, len(t.rows))
	for i, row := range t.rows {
		var ok bool
		if labels[i], ok = parseLabel(row.Fields[column]); !ok {
			return nil, t.errorf(row, "the label in column %q is %s; write 1 or 0, true or false, or yes or no", t.header.Fields[column], textfile.Excerpt(row.Fields[column]))
		}
	}
	return labels, nil
}

// countColumns gives the columns of f, f1, f2 and N, or else of the four cells; -1 for each that is absent.
func (t *table) countColumns() (columns [4]int, areCells bool) {
	h := t.header
	if cells := [4]int{h.Find("o11"), h.Find("o12"), h.Find("o21"), h.Find("o22")}; slices.Min(cells[:]) >= 0 {
		return cells, true
	}
	return [4]int{h.Find("f", "freq", "frequency", "f12", "o11", "count"), h.Find("f1", "freq1"), h.Find("f2", "freq2"), h.Find("N")}, false
}

func (t *table) isCountColumn(column int) bool {
	columns, _ := t.countColumns()
	return slices.Contains(columns[:], column)
}

// counts gives nil if there are no frequencies, and only F unless complete.
func (t *table) counts() (counts []Counts, complete bool, err error) {
	columns, areCells := t.countColumns()
	if columns[0] < 0 {
		return nil, false, nil
	}
	read := columns[:1]
	if complete = slices.Min(columns[:]) >= 0; complete {
		read = columns[:]
	}
	counts = make([]Counts, len(t.rows))
	for i, row := range t.rows {
		var n [4]float64
		for k, column := range read {
			n[k], err = t.count(row.Fields[column])
			if err != nil {
				return nil, false, t.errorf(row, "column %q: %w", t.header.Fields[column], err)
			}
		}
		if counts[i] = (Counts{n[0], n[1], n[2], n[3]}); areCells {
			counts[i] = Counts{n[0], n[0] + n[1], n[0] + n[2], n[0] + n[1] + n[2] + n[3]}
		}
		if complete {
			if err := counts[i].check(); err != nil {
				return nil, false, t.errorf(row, "%w", err)
			}
		}
	}
	return counts, complete, nil
}

// count refuses 2.000, which is more likely two thousand than two.
func (t *table) count(field string) (float64, error) {
	n, err := t.numbers.Parse(field)
	if mark := len(field) - len(".000"); err == nil && mark >= 1 && mark <= 3 && field[0] != '0' && strings.Contains(".,", field[mark:mark+1]) && !strings.ContainsAny(field, "eE") {
		return 0, fmt.Errorf("%q may be a number of thousands; write counts without a separator or decimals", field)
	} else if err != nil {
		return 0, err
	}
	return n, checkCount(n)
}

// parseInfinity accepts what R and Python write for a score such as the logarithm of 0.
func parseInfinity(field string) (float64, bool) {
	word, negative := strings.CutPrefix(strings.TrimPrefix(field, "+"), "-")
	if !strings.EqualFold(word, "inf") && !strings.EqualFold(word, "infinity") {
		return 0, false
	} else if negative {
		return math.Inf(-1), true
	}
	return math.Inf(1), true
}

// scores gives NaN for a missing one.
func (t *table) scores(column int) (scores []float64, err error) {
	scores = make([]float64, len(t.rows))
	for i, row := range t.rows {
		field := row.Fields[column]
		if infinity, ok := parseInfinity(field); ok {
			scores[i] = infinity
		} else if textfile.IsMissing(field) {
			scores[i] = math.NaN()
		} else if scores[i], err = t.numbers.Parse(field); err != nil {
			return nil, t.errorf(row, "column %q: %w", t.header.Fields[column], err)
		}
	}
	return scores, nil
}
