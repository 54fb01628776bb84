package task

// Files without ids pair by position. A column that both have, such as a file's name or the source text,
// shows whether their rows are in one order.

import (
	"hash/maphash"
	"slices"

	"evalnb/evallib/internal/diag"
	"evalnb/evallib/internal/names"
	"evalnb/evallib/internal/textfile"
)

// A Side is a file's columns that have no role.
type Side struct {
	Source textfile.Source
	Spare  []Attribute
}

// CheckOrder warns if two sides of as many rows have a column with the same values in different orders.
func (r *Report) CheckOrder(rows int, gold, system Side) {
	if gold.Spare == nil || system.Spare == nil {
		return
	}
	seed := maphash.MakeSeed()
	ofSystem := system.keyColumns(rows, seed)
	for _, ours := range gold.keyColumns(rows, seed) {
		for _, theirs := range ofSystem {
			// Two columns of numbers under different headings may be two rankings.
			areAlike := ours.Name == theirs.Name || !textfile.IsNumber(ours.Value(0))
			if !areAlike || ours.sum != theirs.sum {
				continue
			}
			moved := slices.DeleteFunc(Positions(rows), func(row int) bool { return ours.Value(row) == theirs.Value(row) })
			if len(moved) == 0 {
				continue
			}
			cure := "put both files in one order, or give them a column of ids"
			switch different := countValues(ours.Attribute, rows); {
			case different == rows:
				cure = "pair them by that column, with " + gold.Source.Call.With(textfile.Settings{"Item": ours.Name}) +
					" and " + system.Source.Call.With(textfile.Settings{"Item": theirs.Name})
			case different < fewestKeys:
				continue
			}
			r.Warnf(diag.LayoutDoubt, "has %s paired with another %s than their own, such as %s with the gold's %s; %s",
				names.Count(len(moved), "row"), theirs.Name, textfile.Excerpt(theirs.Value(moved[0])),
				textfile.Excerpt(ours.Value(moved[0])), cure)
			return
		}
	}
}

// fewestKeys is how many different values a column with repeats needs. With fewer it may be a predicted class,
// whose counts equal the gold's by chance.
const fewestKeys = 10

// A keyColumn may say which item a row is about.
type keyColumn struct {
	Attribute
	sum uint64 // of the values' hashes, which is the same in any order
}

func (s Side) keyColumns(rows int, seed maphash.Seed) (columns []keyColumn) {
	const mostColumns = 8
	for _, a := range s.Spare[:min(len(s.Spare), mostColumns)] {
		if textfile.WordsOf(a.Name).Has("rank ranking") {
			continue
		}
		column := keyColumn{Attribute: a}
		for row := range rows {
			column.sum += maphash.String(seed, a.Value(row))
		}
		columns = append(columns, column)
	}
	return columns
}

func countValues(a Attribute, rows int) int {
	seen := map[string]bool{}
	for row := range rows {
		seen[a.Value(row)] = true
	}
	return len(seen)
}
