package significance

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"evalnb/evallib"
	"evalnb/evallib/internal/names"
	"evalnb/evallib/internal/view"
)

// A Comparison holds the tests between systems under each measure. It shows as one
// table; [Comparison.PairTable] has the details.
type Comparison struct {
	Baseline string  // "" if all pairs were tested
	Level    float64 // a pair differs if its adjusted p is at most this

	Method   string // the test and its settings, for a caption
	Warnings []string

	families []*family
	notes    []string
}

// A Pair is the test of system A against system B under one measure.
type Pair struct {
	A, B       string
	Difference float64 // A's value minus B's
	Low, High  float64 // its interval, at 1 − Level, not corrected for the number of pairs

	P           float64 // before the correction; with Tukey there is only the adjusted one
	AdjustedP   float64
	Significant bool

	// Wins counts the items on which A is better, whether that means higher or lower.
	// An item on which either score is undefined is not counted.
	Wins, Ties, Losses int
}

// Measures names the measures that were tested.
func (c *Comparison) Measures() []string {
	measures := make([]string, len(c.families))
	for i, f := range c.families {
		measures[i] = f.measure.Name
	}
	return measures
}

func (c *Comparison) family(measure string) *family {
	same := func(name string) bool { return names.MeasureKey(name) == names.MeasureKey(measure) }
	for _, f := range c.families {
		if same(f.measure.Name) || slices.ContainsFunc(f.measure.Aliases, same) {
			return f
		}
	}
	panic(names.Unknown("measure", measure, c.Measures()))
}

// Systems names the systems that were compared under a measure, best first.
func (c *Comparison) Systems(measure string) []string { return slices.Clone(c.family(measure).systems) }

// Pairs gives the tests under a measure. B is the baseline, or else the worse of the two.
func (c *Comparison) Pairs(measure string) []Pair { return slices.Clone(c.family(measure).pairs) }

// Pair gives the test of a against b under a measure, with a as A.
func (c *Comparison) Pair(a, b, measure string) Pair {
	f := c.family(measure)
	i, j := names.Index("system", a, f.systems), names.Index("system", b, f.systems)
	if k := slices.Index(f.indices, [2]int{i, j}); k >= 0 {
		return f.pairs[k]
	}
	k := slices.Index(f.indices, [2]int{j, i})
	if k < 0 {
		panic(fmt.Errorf("%s was not tested against %s; Pairs lists the pairs that were", a, b))
	}
	p := f.pairs[k]
	p.A, p.B, p.Wins, p.Losses = p.B, p.A, p.Losses, p.Wins
	p.Difference, p.Low, p.High = -p.Difference, -p.High, -p.Low
	return p
}

// Groups gives Chinchor's groups of systems that can't be told apart under a measure,
// best first. They may overlap: two systems share a group exactly when they don't
// differ significantly. With a Baseline there are none.
func (c *Comparison) Groups(measure string) [][]string {
	f := c.family(measure)
	var groups [][]string
	for _, members := range f.groups {
		group := make([]string, len(members))
		for i, s := range members {
			group[i] = f.systems[s]
		}
		groups = append(groups, group)
	}
	return groups
}

// PairTable lists a measure's pairs with their differences, intervals, p-values, wins, ties and losses.
func (c *Comparison) PairTable(measure string) *evallib.Table {
	f := c.family(measure)
	t := f.pairTable(f.measure.Name + ". " + c.Method + ".")
	t.Warn(c.Warnings...)
	return t
}

func (f *family) pairTable(caption string) *evallib.Table {
	t := evallib.NewTable(caption, "A", "B", "A − B", "low", "high", "p", "adjusted p", "wins", "ties", "losses")
	for _, p := range f.pairs {
		t.Add(p.A, p.B, p.Difference, p.Low, p.High, pCell(p.P), f.adjustedCell(p), p.Wins, p.Ties, p.Losses)
	}
	t.Note(f.intervals + ". † significant.")
	if slices.ContainsFunc(f.pairs, func(p Pair) bool { return p.Wins+p.Ties+p.Losses < f.length }) {
		t.Note("Wins, ties and losses leave out the items on which either score is undefined.")
	}
	return t
}

func (f *family) adjustedCell(p Pair) evallib.Cell {
	cell := pCell(p.AdjustedP)
	if p.Significant {
		if cell.Mark, cell.Tone = "†", evallib.Bad; (p.Difference > 0) != f.measure.LowerIsBetter {
			cell.Tone = evallib.Good
		}
	}
	return cell
}

// A column of the summary has a cell for each system that its measure compared.
type column struct {
	heading string
	cells   map[string]evallib.Cell
}

// Table has a row per system, ordered by the first measure. Beside each value are the
// system's groups, or its test against the baseline. Save it for a paper with Table().Save.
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
	lettered := !slices.ContainsFunc(c.families, func(f *family) bool { return len(f.groups) > letters })
	var columns []column
	note := "Systems that share a letter in a column can't be told apart; those that share none differ significantly."
	if !lettered {
		note = "A system is significantly better than those whose numbers (#) it beats."
		columns = append(columns, column{"#", map[string]evallib.Cell{}})
		for system, number := range row {
			columns[0].cells[system] = evallib.Cell{Value: float64(number), Format: "%.0f"}
		}
	}
	for _, f := range c.families {
		columns = append(columns, f.valueColumn())
		switch {
		case c.Baseline != "":
			note = "Δ is the difference from " + c.Baseline + ", and p the adjusted p-value. † significant."
			columns = append(columns, f.baselineColumns()...)
		case lettered:
			columns = append(columns, f.letterColumn())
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
	for _, p := range f.pairs {
		cell := number(p.Difference)
		cell.Format = "%+" + cell.Format[1:]
		difference.cells[p.A], adjusted.cells[p.A] = cell, f.adjustedCell(p)
	}
	return []column{difference, adjusted}
}

func (f *family) letterColumn() column {
	c := column{f.measure.Name + " groups", map[string]evallib.Cell{}}
	for g, members := range f.groups {
		for _, s := range members {
			c.cells[f.systems[s]] = evallib.Cell{Text: c.cells[f.systems[s]].Text + string(rune('a'+g))}
		}
	}
	return c
}

func (f *family) beatsColumn(row map[string]int) column {
	beaten := map[string][]int{}
	for _, p := range f.pairs {
		if p.Significant {
			beaten[p.A] = append(beaten[p.A], row[p.B])
		}
	}
	c := column{f.measure.Name + " beats", map[string]evallib.Cell{}}
	for system, rows := range beaten {
		c.cells[system] = evallib.Cell{Text: ranges(rows)}
	}
	return c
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

func (c *Comparison) page() *view.Page {
	const fewPairs = 12
	var page view.Page
	t, pairs := c.Table(), 0
	for _, f := range c.families {
		pairs += len(f.pairs)
	}
	if pairs > fewPairs {
		t.Note(fmt.Sprintf("PairTable(%q) lists each pair with its p-value, interval, wins, ties and losses.", c.families[0].measure.Name))
	}
	page.Add(t)
	for i := 0; pairs <= fewPairs && i < len(c.families); i++ {
		page.Add(c.families[i].pairTable(c.families[i].measure.Name))
	}
	return &page
}

// String gives the table as text, and the pairs too if they are few.
func (c *Comparison) String() string { return c.page().String() }

// MIMEBundle shows the comparison in a notebook.
func (c *Comparison) MIMEBundle() (map[string][]byte, error) { return c.page().MIMEBundle() }
