package significance

import (
	"fmt"
	"math"
	"slices"

	"evalnb/evallib"
	"evalnb/evallib/internal/names"
	"evalnb/evallib/internal/private"
	"evalnb/evallib/internal/task"
	"evalnb/evallib/internal/view"
)

// A Comparison holds the tests between systems under each measure. It shows as one
// table; [Comparison.PairTable] has the details, and [Comparison.CompactTable] is for a paper.
type Comparison struct {
	Baseline string  // "" if all pairs were tested
	Level    float64 // a pair differs if its adjusted p is at most this

	Method   string // the test and its settings, for a caption
	Warnings []string

	Diagnostics []evallib.Diagnostic // what the results said, as data

	families []*family
	notes    []string
	origin   origin

	plainMethod       string               // without the words on simulated data
	data, briefMethod string               // for the compact table's caption
	method            private.BaselineText // Method, for a table in which the baseline is renamed
}

// A Pair is the test of system A against system B under one measure.
type Pair struct {
	A, B       string
	Difference float64 // A's value minus B's
	Low, High  float64 // its interval, at 1 − Level, not corrected for the number of pairs

	P           float64 // before the correction; with Tukey there is only the adjusted one
	AdjustedP   float64
	Significant bool
	AtFloor     bool // P is the least that the shuffles could give, so both are only bounds, and show with "<"

	// Wins counts the items on which A is better, whether that means higher or lower. Where neither
	// system has anything right, so that each score is 0 or undefined, the one with fewer errors wins.
	// Any other item with an undefined score is not counted.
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
func (c *Comparison) Pairs(measure string) []Pair {
	f := c.family(measure)
	return f.describe(0, f.pairs.len())
}

// Pair gives the test of a against b under a measure, with a as A.
func (c *Comparison) Pair(a, b, measure string) Pair {
	f := c.family(measure)
	i, j := names.Index("system", a, f.systems), names.Index("system", b, f.systems)
	if k := f.pairs.index(i, j); k >= 0 {
		return f.describe(k, k+1)[0]
	}
	k := f.pairs.index(j, i)
	if k < 0 {
		panic(fmt.Errorf("%s was not tested against %s; Pairs lists the pairs that were", a, b))
	}
	return f.describe(k, k+1)[0].reversed()
}

func (p Pair) reversed() Pair {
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
	for _, members := range f.groups(math.MaxInt) {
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
	task.Follow(t, c.pairRemarks(private.BaselineText(f.measure.Name+". ")+c.method+"."))
	return t
}

// remarks let a table's verbs keep its warnings true, and those of its texts that name the baseline.
func (c *Comparison) remarks(onBaseline ...private.BaselineText) private.Remarks {
	return private.Remarks{Diagnostics: c.origin, Baseline: c.Baseline, OnBaseline: onBaseline}
}

// pairRemarks are for a table with a row for each pair.
func (c *Comparison) pairRemarks(caption private.BaselineText) private.Remarks {
	remarks := c.remarks(caption)
	remarks.SystemColumns = []string{"A", "B"}
	return remarks
}

func (f *family) pairTable(caption string) *evallib.Table {
	t := evallib.NewTable(caption, "A", "B", "A − B", "low", "high", "p", "adjusted p", "wins", "ties", "losses")
	pairs := f.describe(0, f.pairs.len())
	for _, p := range pairs {
		t.Add(p.A, p.B, p.Difference, p.Low, p.High, task.PCell(p.P, p.AtFloor), f.adjustedCell(p), p.Wins, p.Ties, p.Losses)
	}
	t.Note(f.intervals + ". † significant.")
	if f.samples[0].isOnRows() && !slices.ContainsFunc(pairs, func(p Pair) bool { return p.Wins+p.Ties+p.Losses > 0 }) {
		t.Note("An item has no " + f.measure.Name + " of its own, so there are no wins, ties or losses.")
	} else if slices.ContainsFunc(pairs, func(p Pair) bool { return p.Wins+p.Ties+p.Losses < f.length() }) {
		t.Note("Wins, ties and losses leave out the items on which a score is undefined, unless errors tell the systems apart.")
	}
	return t
}

func (f *family) adjustedCell(p Pair) evallib.Cell {
	cell := task.PCell(p.AdjustedP, p.AtFloor)
	if p.Significant {
		if cell.Mark, cell.Tone = "†", evallib.Bad; (p.Difference > 0) != f.measure.LowerIsBetter {
			cell.Tone = evallib.Good
		}
	}
	return cell
}

func (c *Comparison) page() *view.Page {
	const fewPairs = 12
	var page view.Page
	t, pairs := c.Table(), 0
	for _, f := range c.families {
		pairs += f.pairs.len()
	}
	switch f := c.families[0]; {
	case len(f.systems) > manySystems:
		a, b := f.pairs.at(0)
		t.Note(fmt.Sprintf("Pair(%q, %q, %q) gives one pair's p-value, interval, wins, ties and losses, and Pairs(%[3]q) those of all.", f.systems[a], f.systems[b], f.measure.Name))
	case pairs > fewPairs:
		t.Note(fmt.Sprintf("PairTable(%q) lists each pair with its p-value, interval, wins, ties and losses.", f.measure.Name))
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
