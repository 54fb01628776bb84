package task

import "evalnb/evallib"

// PCell shows a p-value, after "<" if it is only a bound.
func PCell(p float64, atFloor bool) evallib.Cell {
	// With its width stated, Table.Digits leaves it: 0.003 would read as 0.00, and 0.054 as significant.
	cell := evallib.Cell{Value: p, Format: "%6.4f"}
	if p < 0.0001 {
		cell.Format = "%.1e"
	}
	if atFloor && p < 1 {
		cell.Format = "<" + cell.Format
	}
	return cell
}
