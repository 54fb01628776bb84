package significance

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"evalnb/evallib"
)

// Beyond manySystems, a list of those that one beats is too long for a cell.
const manySystems = 45

// A column of the summary has a cell for each system that its measure compared.
type column struct {
	heading string
	cells   map[string]evallib.Cell
}

// Table has a row per system, ordered by the first measure. Beside each value are the
// system's groups, or its test against the baseline. With over 26 groups it shows which systems
// each one beats, or among over 45 systems how many. Save it for a paper with Table().Save.
func (c *Comparison) Table() *evallib.Table {
	const letters = 26
	var systems []string
	row := map[string]int{}
	for _, f := range c.families {
		for _, system := range f.systems {
			if row[system] == 0 {
				systems = append(systems, system)
				row[system] = len(systems)
			}
		}
	}
	groups, lettered := make([][][]int, len(c.families)), true
	for i := 0; i < len(groups) && lettered; i++ {
		groups[i] = c.families[i].groups(letters + 1)
		lettered = len(groups[i]) <= letters
	}
	var columns []column
	note := "Systems that share a letter in a column can't be told apart; those that share none differ significantly."
	switch {
	case lettered:
	case len(systems) > manySystems:
		note = "A system is significantly better than as many as it beats, and significantly worse than as many as it loses to."
	default:
		note = "A system is significantly better than those whose numbers (#) it beats."
		columns = append(columns, column{"#", map[string]evallib.Cell{}})
		for system, number := range row {
			columns[0].cells[system] = evallib.Cell{Value: float64(number), Format: "%.0f"}
		}
	}
	for i, f := range c.families {
		columns = append(columns, f.valueColumn())
		switch {
		case c.Baseline != "":
			note = "Δ is the difference from " + c.Baseline + ", and p the adjusted p-value. † significant."
			columns = append(columns, f.baselineColumns()...)
		case lettered:
			columns = append(columns, f.letterColumn(groups[i]))
		case len(systems) > manySystems:
			columns = append(columns, f.countColumns()...)
		default:
			columns = append(columns, f.beatsColumn(row))
		}
	}
	headings := []string{"system"}
	for _, column := range columns {
		headings = append(headings, column.heading)
	}
	t := evallib.NewTable(c.Method+".", headings...)
	for _, system := range systems {
		cells := []any{system}
		for _, column := range columns {
			cells = append(cells, column.cells[system])
		}
		t.Add(cells...)
	}
	t.Note(note)
	t.Note(c.notes...)
	t.Warn(c.Warnings...)
	return t
}

func (f *family) valueColumn() column {
	c := column{f.measure.Name, map[string]evallib.Cell{}}
	for s, value := range f.values {
		cell := number(value)
		cell.Best = math.Abs(value-f.values[0]) <= 10*roundoff*math.Abs(value)
		if f.measure.Pooling.IsSum() && value == math.Trunc(value) {
			cell.Format = "%.0f"
		}
		c.cells[f.systems[s]] = cell
	}
	return c
}

func (f *family) baselineColumns() []column {
	difference := column{f.measure.Name + " Δ", map[string]evallib.Cell{}}
	adjusted := column{f.measure.Name + " p", map[string]evallib.Cell{}}
	for k := range f.p {
		p := f.verdict(k)
		cell := number(p.Difference)
		cell.Format = "%+" + cell.Format[1:]
		difference.cells[p.A], adjusted.cells[p.A] = cell, f.adjustedCell(p)
	}
	return []column{difference, adjusted}
}

func (f *family) letterColumn(groups [][]int) column {
	c := column{f.measure.Name + " groups", map[string]evallib.Cell{}}
	for g, members := range groups {
		for _, s := range members {
			c.cells[f.systems[s]] = evallib.Cell{Text: c.cells[f.systems[s]].Text + string(rune('a'+g))}
		}
	}
	return c
}

func (f *family) beatsColumn(row map[string]int) column {
	beaten := map[string][]int{}
	for a, b := range f.differing {
		beaten[f.systems[a]] = append(beaten[f.systems[a]], row[f.systems[b]])
	}
	c := column{f.measure.Name + " beats", map[string]evallib.Cell{}}
	for system, rows := range beaten {
		c.cells[system] = evallib.Cell{Text: ranges(rows)}
	}
	return c
}

func (f *family) countColumns() []column {
	beats, losses := make([]float64, len(f.systems)), make([]float64, len(f.systems))
	for a, b := range f.differing {
		beats[a]++
		losses[b]++
	}
	columns := []column{{f.measure.Name + " beats", map[string]evallib.Cell{}}, {f.measure.Name + " loses to", map[string]evallib.Cell{}}}
	for i, counts := range [][]float64{beats, losses} {
		for s, count := range counts {
			columns[i].cells[f.systems[s]] = evallib.Cell{Value: count, Format: "%.0f"}
		}
	}
	return columns
}

// ranges writes 2, 4, 5 and 6 as "2, 4–6".
func ranges(numbers []int) string {
	slices.Sort(numbers)
	var parts []string
	for from, to := 0, 0; from < len(numbers); from = to + 1 {
		for to = from; to+1 < len(numbers) && numbers[to+1] == numbers[to]+1; {
			to++
		}
		part := strconv.Itoa(numbers[from])
		if to > from {
			part += "–" + strconv.Itoa(numbers[to])
		}
		parts = append(parts, part)
	}
	return strings.Join(parts, ", ")
}
