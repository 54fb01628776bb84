package ngram

import "slices"

// mostCells bounds the direct table at 2 MB, which is enough for a paragraph.
const mostCells = 1 << 20

// direct counts as a Matcher does, for one reference and a short output. Its table has a cell for every
// n-gram followed by every token, so there is no hashing, and no branch that the processor can guess wrong.
//
// The output's tokens and n-grams are numbered from 1, and 0 stands for any that the output lacks.
type direct struct {
	numbers []uint16 // by token; all 0 between calls
	table   []uint16 // by shorter n-gram and last token; all 0 between orders
	cells   []int32  // those of table that are in use
	unused  []int32  // by n-gram: the output's occurrences that are not yet matched

	output, reference           []uint16
	outputGrams, referenceGrams []uint16 // the n-gram that begins at each position
}

// match reports false if the output is too long.
func (d *direct) match(matches []int, output, reference []int32) bool {
	const longest = 1<<16 - 1
	if len(output) > longest {
		return false
	}
	width := d.renumber(output, reference) + 1
	size := width * (len(output) + 1)
	if size > mostCells {
		return false
	}
	if len(d.table) < size {
		d.table = make([]uint16, min(2*size, mostCells))
	}
	d.outputGrams, d.referenceGrams = zeroed(d.outputGrams, len(output)), zeroed(d.referenceGrams, len(reference))
	d.cells = zeroed(d.cells, len(output))
	for order := range matches {
		matches[order] = 0
		if order < len(output) && order < len(reference) {
			matches[order] = d.extend(d.output[order:], d.reference[order:], int32(width))
		}
	}
	return true
}

// renumber gives the number of different tokens in the output.
func (d *direct) renumber(output, reference []int32) (different int) {
	highest := int32(0)
	for _, text := range [][]int32{output, reference} {
		for _, token := range text {
			highest = max(highest, token)
		}
	}
	if len(d.numbers) <= int(highest) {
		d.numbers = make([]uint16, 2*highest+1)
	}
	d.output, d.reference = zeroed(d.output, len(output)), zeroed(d.reference, len(reference))
	for i, token := range output {
		if d.numbers[token] == 0 {
			different++
			d.numbers[token] = uint16(different)
		}
		d.output[i] = d.numbers[token]
	}
	for i, token := range reference {
		d.reference[i] = d.numbers[token]
	}
	for _, token := range output {
		d.numbers[token] = 0
	}
	return different
}

// extend adds its next token to the n-gram at each position, and counts the matches.
func (d *direct) extend(output, reference []uint16, width int32) (matched int) {
	d.unused = zeroed(d.unused, len(output)+1)
	table, unused := d.table, d.unused
	grams, cells := d.outputGrams[:len(output)], d.cells[:len(output)]
	for i, token := range output {
		cell := int32(grams[i])*width + int32(token)
		cells[i] = cell
		table[cell] = uint16(i + 1) // an n-gram's number is its last position
	}
	for i, cell := range cells {
		gram := table[cell]
		grams[i] = gram
		unused[gram]++
	}
	grams = d.referenceGrams[:len(reference)]
	for i, token := range reference {
		gram := table[int32(grams[i])*width+int32(token)]
		grams[i] = gram
		left := unused[gram] - 1
		unused[gram] = left
		matched += int(^uint32(left) >> 31) // 1 unless it is negative
	}
	for _, cell := range cells {
		table[cell] = 0
	}
	return matched
}

func zeroed[T any](s []T, size int) []T {
	s = slices.Grow(s[:0], size)[:size]
	clear(s)
	return s
}
