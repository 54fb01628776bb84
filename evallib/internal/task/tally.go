package task

import (
	"cmp"
	"maps"
	"math"
	"slices"

	"evalnb/evallib"
	"evalnb/evallib/internal/numeric"
)

// A Tally is a row of a breakdown: Found of the Gold items were found, and Right of the System's are right.
// The two differ where a match may join different labels.
type Tally struct{ Gold, Found, System, Right int }

// WithGold counts one more gold item.
func (t Tally) WithGold(found bool) Tally {
	if t.Gold++; found {
		t.Found++
	}
	return t
}

// WithSystem counts one more system item.
func (t Tally) WithSystem(right bool) Tally {
	if t.System++; right {
		t.Right++
	}
	return t
}

// NewTallyTable starts a table for [Tally.AddTo].
func NewTallyTable(caption, firstColumn string) *evallib.Table {
	return evallib.NewTable(caption, firstColumn, "precision", "recall", "f1", "right", "system", "found", "gold")
}

// AddTo appends the tally's row.
func (t Tally) AddTo(table *evallib.Table, label evallib.Cell) {
	share := func(part, whole int) float64 {
		if whole == 0 {
			return math.NaN()
		}
		return float64(part) / float64(whole)
	}
	precision, recall := share(t.Right, t.System), share(t.Found, t.Gold)
	cell := func(v float64) evallib.Cell { return evallib.Cell{Value: v, Format: "%.4f"} }
	table.Add(label, cell(precision), cell(recall), cell(numeric.F(precision, recall, 1)), t.Right, t.System, t.Found, t.Gold)
}

// TableOfTallies has a row for each label, the commonest in the gold first.
func TableOfTallies(caption, firstColumn string, tallies map[string]Tally) *evallib.Table {
	table := NewTallyTable(caption, firstColumn)
	commonestFirst := func(a, b string) int { return cmp.Or(tallies[b].Gold-tallies[a].Gold, cmp.Compare(a, b)) }
	for _, label := range slices.SortedFunc(maps.Keys(tallies), commonestFirst) {
		tallies[label].AddTo(table, evallib.Cell{Text: cmp.Or(label, "(no label)")})
	}
	return table
}

// Plus adds two tallies.
func (t Tally) Plus(u Tally) Tally {
	return Tally{t.Gold + u.Gold, t.Found + u.Found, t.System + u.System, t.Right + u.Right}
}
