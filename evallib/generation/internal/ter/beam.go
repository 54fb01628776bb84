package ter

// The edit distance within a beam around the diagonal. Row i is for the first i words of the output,
// and column j for the first j of the reference. Distances are kept both from the start and
// to the end, so that trying a shift recomputes only the rows of the words that it moves.

import (
	"math"
	"slices"

	"evalnb/evallib/generation/internal/edit"
)

const (
	beamWidth   = 25
	unreachable = 1 << 29
)

// A row holds the columns from low up to, but not including, high.
type row struct{ low, high, offset int }

func (r row) of(cells []int32) []int32 { return cells[r.offset : r.offset+r.high-r.low] }

// at is the distance in column j, given the row's own cells.
func (r row) at(own []int32, j int) int32 {
	if k := j - r.low; uint(k) < uint(len(own)) {
		return own[k]
	}
	return unreachable
}

type beam struct {
	reference        []int32
	rows             []row
	fromStart, toEnd []int32
	scratch          [2][]int32
}

func (b *beam) layOut(reference []int32, words int) {
	b.reference = reference
	columns := len(reference) + 1
	slope := float64(len(reference)) / float64(max(words, 1))
	width := beamWidth
	if slope/2 > beamWidth { // so that neighbouring rows still overlap
		width = int(math.Ceil(slope/2 + beamWidth))
	}
	b.rows = append(b.rows[:0], row{high: columns})
	size := columns
	for i := 1; i <= words; i++ {
		diagonal := int(float64(i) * slope)
		r := row{max(0, diagonal-width), min(columns, diagonal+width), size}
		b.rows = append(b.rows, r)
		size += r.high - r.low
	}
	b.fromStart, b.toEnd = resized(b.fromStart, size), resized(b.toEnd, size)
	b.scratch = [2][]int32{resized(b.scratch[0], columns), resized(b.scratch[1], columns)}
	for j := range columns {
		b.fromStart[j] = int32(j)
	}
	last := b.rows[words]
	for j := last.low; j < last.high; j++ {
		last.of(b.toEnd)[j-last.low] = int32(len(reference) - j)
	}
}

// forward computes row i from the row above it.
func (b *beam) forward(cells, above []int32, i int, word int32) {
	r, rowAbove := b.rows[i], b.rows[i-1]
	left, diagonal := int32(unreachable), rowAbove.at(above, r.low-1)
	for k := range cells {
		j := r.low + k
		up := rowAbove.at(above, j)
		if j > 0 && b.reference[j-1] == word {
			diagonal--
		}
		left = min(diagonal, up, left) + 1
		cells[k] = left
		diagonal = up
	}
}

// backward computes row i of the distances to the end from the row below it.
func (b *beam) backward(i int, word int32) {
	r, rowBelow := b.rows[i], b.rows[i+1]
	cells, below := r.of(b.toEnd), rowBelow.of(b.toEnd)
	right, diagonal := int32(unreachable), rowBelow.at(below, r.high)
	for j := r.high - 1; j >= r.low; j-- {
		down := rowBelow.at(below, j)
		if j < len(b.reference) && b.reference[j] == word {
			diagonal--
		}
		right = min(diagonal, down, right) + 1
		cells[j-r.low] = right
		diagonal = down
	}
}

// fill brings the tables up to date after the words from start up to end have changed, and gives the distance.
func (b *beam) fill(output []int32, start, end int) int {
	for i := start + 1; i <= len(output); i++ {
		b.forward(b.rows[i].of(b.fromStart), b.rows[i-1].of(b.fromStart), i, output[i-1])
	}
	for i := end - 1; i >= 0; i-- {
		b.backward(i, output[i])
	}
	return int(b.fromStart[len(b.fromStart)-1])
}

// distanceWith is the distance if words stood in the output from position start.
func (b *beam) distanceWith(words []int32, start int) int {
	cells := b.rows[start].of(b.fromStart)
	for k, word := range words {
		r := b.rows[start+k+1]
		next := b.scratch[k%2][:r.high-r.low]
		b.forward(next, cells, start+k+1, word)
		cells = next
	}
	best := int32(unreachable)
	for k, rest := range b.rows[start+len(words)].of(b.toEnd) {
		best = min(best, cells[k]+rest)
	}
	return int(best)
}

// trace reads the alignment back from the end. On a tie it pairs two words, else it drops the output's.
func (b *beam) trace(ops []edit.Op, output []int32) []edit.Op {
	cell := func(i, j int) int32 { return b.rows[i].at(b.rows[i].of(b.fromStart), j) }
	for i, j := len(output), len(b.reference); i > 0 || j > 0; {
		here, canPair := cell(i, j), i > 0 && j > 0
		op := edit.Deletion
		switch {
		case canPair && output[i-1] == b.reference[j-1] && cell(i-1, j-1) == here:
			op = edit.Hit
		case canPair && output[i-1] != b.reference[j-1] && cell(i-1, j-1)+1 == here:
			op = edit.Substitution
		case i > 0 && cell(i-1, j)+1 == here:
			op = edit.Insertion
		}
		if op != edit.Deletion {
			i--
		}
		if op != edit.Insertion {
			j--
		}
		ops = append(ops, op)
	}
	slices.Reverse(ops)
	return ops
}
