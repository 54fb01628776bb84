package plots

import (
	"cmp"
	"errors"
	"fmt"
	"image/color"
	"math"
	"slices"
	"strings"

	"gonum.org/v1/plot/vg"

	"evalnb/evallib"
	"evalnb/plots/internal/layer"
)

// ConfusionMatrix draws a table of counts, such as a classifier's or two annotators'. A cell
// is darker the more of its row it holds: blue where row and column agree, else orange.
//
// The table's first column names the rows, and a heading such as `gold \ system` names
// the two axes. A last row or column of totals is left out.
//
//	t := evallib.NewTable("", `gold \ system`, "spam", "ham")
//	t.Add("spam", 40, 10)
//	t.Add("ham", 5, 45)
//	plots.ConfusionMatrix(t)
func ConfusionMatrix(counts *evallib.Table) *Figure {
	m, err := matrixOf(counts)
	if err != nil {
		return failed("ConfusionMatrix", err)
	}
	corner := counts.Columns()[0]
	rowsAre, columnsAre, spaced := strings.Cut(corner, ` \ `) // a name may have a backslash of its own
	if !spaced {
		rowsAre, columnsAre, _ = strings.Cut(corner, `\`)
	}
	f := matrixFigure("Confusion matrix", m.rows, m.columns)
	f.plot.Y.Label.Text, f.plot.X.Label.Text = strings.TrimSpace(rowsAre), strings.TrimSpace(columnsAre)
	totals := make([]float64, len(m.rows))
	for _, column := range m.cells {
		for row, n := range column {
			totals[row] += n
		}
	}
	f.plot.Add(layer.Cells{
		Rows: len(m.rows), Columns: len(m.columns),
		Color: func(row, column int) color.NRGBA {
			n, hue := m.cells[column][row], layer.Vermilion
			if n == 0 {
				return layer.Tint(layer.Grey, 0.12)
			}
			if m.rows[row] == m.columns[column] {
				hue = layer.Blue
			}
			return layer.Tint(hue, 0.04+0.96*math.Sqrt(n/totals[row]))
		},
		Text: func(row, column int) string { return readable(m.cells[column][row]) },
	})
	f.note = "A cell is darker the more of its row it holds."
	if columnsAre == "" && counts.Caption() != "" { // it may be all that says which side is which
		f.note = counts.Caption() + ". " + f.note
	}
	f.numbers = func(*Figure) *evallib.Table {
		t := evallib.NewTable(f.kind, slices.Concat([]string{corner}, m.columns)...)
		for row, name := range m.rows {
			values := []any{name}
			for _, column := range m.cells {
				values = append(values, exact(column[row]))
			}
			t.Add(values...)
		}
		return t
	}
	return f.inherit(counts.Notes(), counts.Warnings(), false)
}

type countMatrix struct {
	rows, columns []string
	cells         [][]float64 // by column, then row
}

func matrixOf(t *evallib.Table) (countMatrix, error) {
	if t == nil || t.Len() == 0 || len(t.Columns()) < 2 {
		return countMatrix{}, errors.New("the table needs a column of labels, and a column of counts for each label")
	}
	headings := t.Columns()
	m := countMatrix{columns: headings[1:]}
	if len(slices.Compact(slices.Sorted(slices.Values(headings)))) < len(headings) {
		return m, errors.New("two of the table's columns have the same heading")
	}
	for row := range t.Len() {
		m.rows = append(m.rows, t.Cell(row, headings[0]).String())
	}
	for _, name := range m.columns {
		column := t.Column(name)
		if row := slices.IndexFunc(column, func(n float64) bool { return !(n >= 0) || math.IsInf(n, 0) }); row >= 0 {
			return m, fmt.Errorf("row %q, column %q holds %q, which is not a count", m.rows[row], name, t.Cell(row, name))
		}
		m.cells = append(m.cells, column)
	}
	lastRow, lastColumn := len(m.rows)-1, len(m.columns)-1
	if isTotal(m.columns, len(m.rows), func(i, row int) float64 { return m.cells[i][row] }) {
		m.columns, m.cells = m.columns[:lastColumn], m.cells[:lastColumn]
	}
	if isTotal(m.rows, len(m.columns), func(i, column int) float64 { return m.cells[column][i] }) {
		m.rows = m.rows[:lastRow]
		for i, column := range m.cells {
			m.cells[i] = column[:lastRow]
		}
	}
	return m, nil
}

// isTotal reports whether the last of some rows or columns is called a total, and is one.
func isTotal(names []string, length int, cell func(i, along int) float64) bool {
	last := len(names) - 1
	if last == 0 || !slices.Contains([]string{"total", "sum", "all"}, strings.ToLower(names[last])) {
		return false
	}
	for along := range length {
		sum := 0.0
		for i := range last {
			sum += cell(i, along)
		}
		if (pair{a: sum, b: cell(last, along)}).difference() != 0 {
			return false
		}
	}
	return true
}

// matrixFigure has a named row and column for each thing, and grows with their number.
func matrixFigure(kind string, rows, columns []string) *Figure {
	f := newFigure(kind, "", "")
	f.nameAxis(&f.plot.X, columns)
	f.nameAxis(&f.plot.Y, rows)
	f.plot.X.Padding, f.plot.Y.Padding = 2, 1
	f.aspect = max(float64(len(columns)), min(2, float64(len(rows)))) / float64(len(rows))
	side := func(cells int) vg.Length {
		return min(180+22*vg.Length(cells), max(usualWidth, min(90+14*vg.Length(cells), 10*vg.Inch)))
	}
	f.width, f.height = side(len(columns)), side(len(rows))
	f.rowsHeight = 70 + 18*vg.Length(len(rows))
	return f
}

// KappaByPrevalence draws kappa against how common a class is, with a line for each fixed
// share of agreement: KappaByPrevalence(0.8, 0.9, 0.95).
//
// Two coders use two classes, and both give the first to a share p of the items. Chance
// agreement is then E = p² + (1−p)², and kappa is (agreement − E) / (1 − E). At 90%
// agreement it is 0.8 for p = 0.5, but 0.44 for p = 0.1. A line ends where p is too small
// or too large for the coders to disagree so often.
func KappaByPrevalence(agreements ...float64) *Figure {
	const steps = 200
	if len(agreements) == 0 {
		return failed("KappaByPrevalence", errors.New("give a share of agreement, such as 0.9"))
	}
	var all []series
	span := extentOf([]float64{0, 1})
	for i, agreement := range agreements {
		if !(agreement > 0 && agreement <= 1) {
			return failed("KappaByPrevalence", fmt.Errorf("the agreement is %v; give a fraction above 0 and up to 1, such as 0.9", agreement))
		}
		c := evallib.Curve{Name: fmt.Sprintf("%.6g%% agreement", 100*agreement), XLabel: "prevalence", YLabel: "kappa"}
		rarest := cmp.Or((1-agreement)/2, 1.0/steps) // at p = 0 kappa is 0/0
		c.X = []float64{rarest}
		for step := 1.0; step < steps; step++ {
			if p := step / steps; min(p, 1-p) > rarest+1e-9 {
				c.X = append(c.X, p)
			}
		}
		c.X = append(c.X, 1-rarest)
		for _, p := range c.X {
			c.Y = append(c.Y, 1-(1-agreement)/(2*p*(1-p)))
		}
		span.add(c.Y...)
		all = append(all, series{Curve: c, position: i, smooth: true})
	}
	f := newFigure("Kappa against prevalence", "prevalence of the first class", "kappa")
	f.spanAxes([]float64{0, 0.5, 1}, span)
	f.plot.Add(layer.Rule{Look: layer.Guide()})
	f.addSeries(curveSet{all: all})
	f.note = "Two coders and two classes; both coders use the first class equally often."
	f.numbers = func(*Figure) *evallib.Table { return curveTable(f.kind, "agreement", all, nil) }
	return f
}
