package collocation

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"evalnb/evallib/internal/names"
	"evalnb/evallib/internal/tabular"
	"evalnb/evallib/internal/textfile"
	"evalnb/internal/wording"
)

// A table is a file of candidates. A gold keeps it, so that any column can be used later.
type table struct{ *tabular.Table }

func readTable(f *textfile.File, spec tabular.Spec) (*table, error) {
	read, err := tabular.Read(f, spec)
	if err != nil {
		return nil, err
	}
	t := &table{read}
	if !f.Layout.Header && slices.ContainsFunc(t.Header.Fields, textfile.IsNumber) {
		return nil, t.errorf(t.Header, "the first row must name the columns, but it holds a number; if it does name them, use %s, and if it is data, set %s and number the columns",
			t.With("Layout.Header", true), wording.Cure("Layout.NoHeader", "--read no-header"))
	}
	if name, found := names.Duplicate(slices.DeleteFunc(slices.Clone(t.Header.Fields), func(h string) bool { return h == "" })); found {
		return nil, t.errorf(t.Header, "two columns are called %q", name)
	}
	if !t.IsStated("Candidate") {
		t.Assign("Candidate", t.candidateColumns()...)
	}
	return t, nil
}

func (t *table) errorf(row tabular.Row, format string, args ...any) error {
	return t.File().Errorf(row.Line, format, args...)
}

func isLabel(field string) bool {
	_, ok := parseLabel(field)
	return ok
}

func isScore(field string) bool {
	_, isInfinite := parseInfinity(field)
	return isInfinite || tabular.IsNumber(field)
}

func isWord(field string) bool { return !isLabel(field) && !isScore(field) }

// candidateColumns finds what names a candidate: columns with the usual headings, else the
// first columns of words, else a column "id".
func (t *table) candidateColumns() (columns []tabular.Column) {
	for _, pair := range [][2]string{{"word1", "word2"}, {"w1", "w2"}, {"l1", "l2"}} {
		if first, second := t.Find(pair[0]), t.Find(pair[1]); first.Found() && second.Found() {
			return []tabular.Column{first, second}
		}
	}
	if column := t.Find("candidate", "pair", "bigram"); column.Found() {
		return []tabular.Column{column}
	}
	for _, column := range t.Columns() {
		// Most fields are enough, so that one slip is reported as a slip.
		if (column.IsIndex() || column.IsSpare()) && column.Share(isWord) > 0.5 {
			columns = append(columns, column)
		} else if columns != nil {
			break
		}
	}
	if column := t.Find("id"); columns == nil && column.Found() {
		return []tabular.Column{column}
	}
	return columns
}

func (t *table) ids() ([]string, error) {
	return t.IDs("candidate", "remove one", t.Several("Candidate")...)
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

func (t *table) labelColumn() (tabular.Column, error) {
	if column := t.Column("Label"); column.Found() {
		return column, nil
	}
	ranking := t.Find("score", "rank")
	fitting := slices.DeleteFunc(t.Fitting("Label"), func(c tabular.Column) bool { return c.At == ranking.At })
	switch len(fitting) {
	case 0:
		return tabular.Column{}, t.errorf(t.Header, `no column holds labels; add one called "label", with 1 or 0 for each candidate (if this is a system's list, load it with LoadSystems)`)
	case 1:
		t.Assign("Label", fitting[0])
		return fitting[0], nil
	}
	return tabular.Column{}, t.errorf(t.Header, "several columns may hold the labels; use %s", t.Cures("Label", fitting...))
}

func (t *table) labels(column tabular.Column) ([]bool, error) {
	labels := make([]bool, len(t.Rows))
	for i, row := range t.Rows {
		var ok bool
		if labels[i], ok = parseLabel(column.Value(row)); !ok {
			return nil, t.errorf(row, "the label in column %q is %s; write 1 or 0, true or false, or yes or no", column.Name(), textfile.Excerpt(column.Value(row)))
		}
	}
	return labels, nil
}

// countColumns gives the four cells, or else f, f1, f2 and N, or else f alone, or none.
func (t *table) countColumns() (columns []tabular.Column, areCells bool) {
	isLacking := func(c tabular.Column) bool { return !c.Found() }
	cells := []tabular.Column{t.Find("o11"), t.Find("o12"), t.Find("o21"), t.Find("o22")}
	if t.IsStated("Cells") {
		cells = t.Several("Cells")
	}
	margins := []tabular.Column{t.Column("F"), t.Column("F1"), t.Column("F2"), t.Column("N")}
	switch {
	case len(cells) > 0 && !slices.ContainsFunc(cells, isLacking) && !t.IsStated("F"):
		for _, role := range []string{"F", "F1", "F2", "N"} {
			t.Assign(role)
		}
		t.Assign("Cells", cells...)
		return cells, true
	case !margins[0].Found():
		return nil, false
	case slices.ContainsFunc(margins, isLacking):
		return margins[:1], false
	}
	return margins, false
}

// counts gives nil if there are no frequencies, and only F unless complete.
func (t *table) counts() (counts []Counts, complete bool, err error) {
	columns, areCells := t.countColumns()
	complete = len(columns) == 4
	if areCells && !complete {
		return nil, false, t.errorf(t.Header, "Cells needs the four columns O11, O12, O21 and O22, not %d", len(columns))
	} else if columns == nil {
		return nil, false, nil
	}
	counts = make([]Counts, len(t.Rows))
	for i, row := range t.Rows {
		var n [4]float64
		for k, column := range columns {
			if n[k], err = countIn(column, row); err != nil {
				return nil, false, t.errorf(row, "column %q: %w", column.Name(), err)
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

// countIn refuses 2.000, which is more likely two thousand than two.
func countIn(column tabular.Column, row tabular.Row) (float64, error) {
	field := column.Value(row)
	n, err := column.ParseNumber(field)
	if err != nil {
		return 0, err
	}
	mark := len(field) - len(".000")
	hasThreeDecimals := mark >= 1 && mark <= 3 && strings.Contains(".,", field[mark:mark+1]) && !strings.ContainsAny(field, "eE")
	if hasThreeDecimals && field[0] != '0' {
		return 0, fmt.Errorf("%q may be a number of thousands; write counts without a separator or decimals", field)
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
func (t *table) scores(column tabular.Column) (scores []float64, err error) {
	scores = make([]float64, len(t.Rows))
	for i, row := range t.Rows {
		field := column.Value(row)
		if infinity, ok := parseInfinity(field); ok {
			scores[i] = infinity
		} else if column.IsMissing(row) {
			scores[i] = math.NaN()
		} else if scores[i], err = column.ParseNumber(field); err != nil {
			return nil, t.errorf(row, "column %q: %w", column.Name(), err)
		}
	}
	return scores, nil
}
