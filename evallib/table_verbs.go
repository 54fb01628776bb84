package evallib

import (
	"cmp"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"evalnb/evallib/internal/names"
)

// copied gives a table that shares nothing with t.
func (t *Table) copied() *Table {
	copied := *t
	copied.columns, copied.rows = slices.Clone(t.columns), mapSlice(t.rows, slices.Clone)
	copied.folds = nil // a verb may move the rows and columns that they stand for
	copied.notes, copied.warnings = slices.Clone(t.notes), slices.Clone(t.warnings)
	return &copied
}

// Keep gives a table of only these columns, in this order.
func (t *Table) Keep(columns ...string) *Table {
	if len(columns) == 0 {
		panic(fmt.Errorf("name the columns to keep; they are %s", names.List(t.columns, 40)))
	}
	at := mapSlice(columns, func(column string) int { return names.Index("column", column, t.columns) })
	kept := t.copied()
	kept.columns = pick(t.columns, at)
	kept.rows = mapSlice(t.rows, func(row []Cell) []Cell { return pick(row, at) })
	kept.forgetAbsentMeasures(t.columns)
	return kept
}

// SortBy gives a table with the rows in the order of a column, from the lowest up. With a minus
// before its name, as in SortBy("-map"), it is from the highest down. Further columns settle ties.
// Empty and undefined cells come last.
func (t *Table) SortBy(columns ...string) *Table {
	sorted := t.copied()
	for _, column := range slices.Backward(columns) {
		direction := 1
		if name, ok := strings.CutPrefix(column, "-"); ok && !slices.Contains(t.columns, column) {
			column, direction = name, -1
		}
		c := names.Index("column", column, t.columns)
		slices.SortStableFunc(sorted.rows, func(a, b []Cell) int {
			x, y := a[c].sortKey(), b[c].sortKey()
			return cmp.Or(x.class-y.class, direction*cmp.Compare(x.number, y.number), direction*cmp.Compare(x.text, y.text))
		})
	}
	return sorted
}

// A sortKey puts numbers before text, and what is missing last.
type sortKey struct {
	class  int
	number float64
	text   string
}

func (c Cell) sortKey() sortKey {
	const number, text, missing = 0, 1, 2
	if c.Format == "" {
		// Ids and attributes are text, and 9 still comes before 10.
		value, err := strconv.ParseFloat(c.Text, 64)
		switch {
		case c.Text == "", math.IsNaN(c.Value):
			return sortKey{class: missing}
		case err != nil:
			return sortKey{class: text, text: c.Text}
		}
		c.Value = value
	}
	if math.IsNaN(c.Value) {
		return sortKey{class: missing}
	}
	return sortKey{class: number, number: c.Value}
}

// Head gives a table of the first n rows.
func (t *Table) Head(n int) *Table {
	if n < 0 {
		panic(fmt.Errorf("a table can't have %d rows", n))
	}
	head := *t
	head.rows = t.rows[:min(n, len(t.rows))]
	head.forgetAbsentSystems()
	return head.copied()
}

// Rename gives a table in which a column has a new heading. If no column has the old one,
// it renames the rows that begin with it, or a system wherever the table names it.
func (t *Table) Rename(old, new string) *Table {
	renamed := t.copied()
	if c := slices.Index(t.columns, old); c >= 0 {
		renamed.columns[c] = new
		renamed.reword(t.remarks.withColumnRenamed(old, new))
		return renamed
	}
	systemColumns := t.systemColumns()
	// A baseline is named in the notes, even if its row is gone.
	isSystem := old != "" && old == t.remarks.Baseline
	found, known := isSystem, slices.Clone(t.columns)
	for _, row := range renamed.rows {
		for c, cell := range row {
			holdsSystem := slices.Contains(systemColumns, c)
			if cell.Format != "" || (c > 0 && !holdsSystem) {
				continue
			}
			known = append(known, cell.Text)
			if cell.Text == old {
				row[c].Text, found, isSystem = new, true, isSystem || holdsSystem
			}
		}
	}
	if !found {
		panic(names.Unknown("heading", old, withoutRepeats(known)))
	}
	if isSystem {
		renamed.reword(t.remarks.withSystemRenamed(old, new))
	}
	return renamed
}

func withoutRepeats(texts []string) []string {
	seen := map[string]bool{}
	return slices.DeleteFunc(texts, func(text string) bool {
		isRepeat := seen[text]
		seen[text] = true
		return isRepeat
	})
}

// Digits gives a table that shows its fractions with that many decimals. Counts stay whole, a number with an
// exponent keeps it, a test's p-values keep their digits, and a CSV file has every digit.
func (t *Table) Digits(decimals int) *Table {
	const most = 17
	if decimals < 0 || decimals > most {
		panic(fmt.Errorf("a number can have 0 to %d decimals, not %d", most, decimals))
	}
	rounded := t.copied()
	for _, row := range rounded.rows {
		for c, cell := range row {
			isBound := strings.ContainsAny(cell.Format, "<>") // rounding could make it false
			if cell.Format != wholeFormat && !isBound {
				row[c].Format = fixedDecimals.ReplaceAllString(cell.Format, "%${1}."+strconv.Itoa(decimals)+"f")
			}
		}
	}
	return rounded
}

// fixedDecimals finds the verb in a format such as "%+.4f". It passes over one that states its width, as a p-value's does.
var fixedDecimals = regexp.MustCompile(`%(\+?)\.\d+f`)

// Titled gives a table with another caption. In LaTeX the notes follow it; [Table.Noted] replaces those.
func (t *Table) Titled(caption string) *Table {
	titled := t.copied()
	titled.caption = caption
	return titled
}

// Noted gives a table with these notes in place of its own, or with none. Its warnings stay.
func (t *Table) Noted(notes ...string) *Table {
	noted := t.copied()
	noted.notes = slices.Clone(notes)
	return noted
}

// Labelled gives a table that a LaTeX paper can refer to: Labelled("tab:main") for \ref{tab:main}.
func (t *Table) Labelled(label string) *Table {
	if !plainLabel.MatchString(label) {
		panic(fmt.Errorf(`the label %q can have only the letters a to z, digits and : - _ . /, as in "tab:main"`, label))
	}
	labelled := t.copied()
	labelled.label = label
	return labelled
}

// plainLabel has nothing that LaTeX could take for a command, since a label can't be escaped.
var plainLabel = regexp.MustCompile(`^[A-Za-z0-9:_./-]*$`)

// ForPage gives a table that spans both columns of a LaTeX paper, as table*.
func (t *Table) ForPage() *Table {
	wide := t.copied()
	wide.spansPage = true
	return wide
}
