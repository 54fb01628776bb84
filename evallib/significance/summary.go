package significance

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"evalnb/evallib"
	"evalnb/evallib/internal/private"
	"evalnb/evallib/internal/task"
)

// Beyond manySystems, a list of those that one beats is too long for a cell.
const manySystems = 45

const differenceNote private.BaselineText = "Δ is the difference from " + private.TheBaseline +
	", and p the adjusted p-value. † significant."

// A column of the summary has a cell for each system that its measure compared.
type column struct {
	heading string
	cells   map[string]evallib.Cell
}

// Table has a row per system, ordered by the first measure. Beside each value are the
// system's groups, or its test against the baseline. With over 26 groups it shows which systems
// each one beats, or among over 45 systems how many. [Comparison.CompactTable] is narrower.
func (c *Comparison) Table() *evallib.Table {
	systems := c.rankedSystems()
	row := map[string]int{}
	for i, system := range systems {
		row[system] = i + 1
	}
	groups, lettered := c.letterGroups()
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
			note = differenceNote.Naming(c.Baseline)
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
	task.Follow(t, c.remarks(c.method+".", differenceNote))
	return t
}

// rankedSystems are in the order of the first measure that compared them.
func (c *Comparison) rankedSystems() (systems []string) {
	isListed := map[string]bool{}
	for _, f := range c.families {
		for _, system := range f.systems {
			if !isListed[system] {
				systems, isListed[system] = append(systems, system), true
			}
		}
	}
	return systems
}

// letterGroups gives each family's groups, unless one has more than there are letters.
func (c *Comparison) letterGroups() (groups [][][]int, ok bool) {
	const letters = 26
	for _, f := range c.families {
		own := f.groups(letters + 1)
		if len(own) > letters {
			return nil, false
		}
		groups = append(groups, own)
	}
	return groups, true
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
