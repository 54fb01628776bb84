// Package lcs finds longest common subsequences for ROUGE-L, 64 cells of the table at a time, by the
// bit-vector method of Crochemore, Iliopoulos, Pinzon and Reid (2001).
//
// The reference is cut into strips of 64 tokens. In a column of a strip, bit i is 0 where
// token i of the strip makes the common subsequence longer.
package lcs

import (
	"math/bits"
	"slices"
)

const stripSize = 64

// A Finder holds the memory that the search needs. Its zero value is ready to use.
// Tokens are numbers from 0 up to, but not including, symbols.
type Finder struct {
	places  []uint64 // for each token, where the strip has it; all 0 between strips
	carries []uint64 // a bit for each token of the output, passed from one strip to the next
	columns []uint64
}

func (f *Finder) prepare(output []int32, symbols, carryRows int) (rowSize int) {
	if len(f.places) < symbols {
		f.places = make([]uint64, 2*symbols)
	}
	rowSize = (len(output) + 63) / 64
	f.carries = slices.Grow(f.carries[:0], carryRows*rowSize)[:carryRows*rowSize]
	clear(f.carries)
	f.columns = slices.Grow(f.columns[:0], len(output))[:len(output)]
	return rowSize
}

// sweep fills the columns of one strip and gives the last. It replaces the carries by the next strip's.
func (f *Finder) sweep(strip, output []int32, carries []uint64) uint64 {
	for i, token := range strip {
		f.places[token] |= 1 << i
	}
	column := ^uint64(0)
	for from := 0; from < len(output); from += 64 {
		in, out := carries[from/64], uint64(0)
		for j, token := range output[from:min(from+64, len(output))] {
			matches := column & f.places[token]
			sum, carry := bits.Add64(column, matches, in>>(j&63)&1)
			column = sum | (column - matches)
			out |= carry << (j & 63)
			f.columns[from+j] = column
		}
		carries[from/64] = out
	}
	for _, token := range strip {
		f.places[token] = 0
	}
	return column
}

// Length is the length of a longest common subsequence.
func (f *Finder) Length(reference, output []int32, symbols int) int {
	f.prepare(output, symbols, 1)
	length := 0
	for strip := range slices.Chunk(reference, stripSize) {
		length += bits.OnesCount64(^f.sweep(strip, output, f.carries))
	}
	return length
}

// Trace calls found with the positions of each pair in a longest common subsequence, last pair first.
// Of several that are as long it takes rouge_score's, on which ROUGE-Lsum depends: going back
// from the end, it takes a match where there is one, and on a tie drops the reference's token.
func (f *Finder) Trace(reference, output []int32, symbols int, found func(inReference, inOutput int)) {
	strips := (len(reference) + stripSize - 1) / stripSize
	rowSize := f.prepare(output, symbols, strips)
	carriesInto := func(s int) []uint64 { return f.carries[s*rowSize : (s+1)*rowSize] }
	// Only the carries are kept, a 64th of the table. A strip is swept again when the way back reaches it.
	for s := 1; s < strips; s++ {
		copy(carriesInto(s), carriesInto(s-1))
		f.sweep(reference[(s-1)*stripSize:s*stripSize], output, carriesInto(s))
	}
	i, j := len(reference)-1, len(output)-1
	for s := strips - 1; s >= 0 && j >= 0; s-- {
		top := s * stripSize
		f.sweep(reference[top:i+1], output[:j+1], carriesInto(s))
		for i >= top && j >= 0 {
			switch {
			case reference[i] == output[j]:
				found(i, j)
				i--
				j--
			case f.columns[j]>>(i-top)&1 == 0:
				j--
			default:
				i--
			}
		}
	}
}
