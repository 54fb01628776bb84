// Package edit aligns an output with its reference by the fewest substitutions, deletions and insertions.
//
// Alignments of equal cost can differ in their counts of each kind, and so in MER and WIL. This package chooses
// the one that RapidFuzz 3 does, and with it jiwer: it sets aside a common start and end, halves a large
// problem by Hirschberg's method, and reads a small one back from its end.
package edit

import "slices"

// An Op is one step of an alignment.
type Op uint8

// The steps. A deletion is a token of the reference that the output lacks.
const (
	Hit Op = iota
	Substitution
	Deletion
	Insertion
)

// An Aligner holds the memory that aligning needs. Its zero value is ready to use.
type Aligner struct {
	ops []Op
	table
}

// Align gives the steps from the start of both texts. They are valid until the next call.
// Tokens are numbers from 0 up to, but not including, symbols.
// The time grows with the length times the number of edits, and the memory with the length.
func (a *Aligner) Align(reference, output []int32, symbols int) []Op {
	if len(a.places) < symbols {
		a.places = make([]uint64, 2*symbols)
	}
	a.ops = a.ops[:0]
	a.align(reference, output, max(len(reference), len(output)), false)
	return a.ops
}

func (a *Aligner) repeat(op Op, times int) {
	for range times {
		a.ops = append(a.ops, op)
	}
}

// align needs at most bound edits, and exactly so many if isExact.
func (a *Aligner) align(reference, output []int32, bound int, isExact bool) {
	prefix, suffix := commonEnds(reference, output)
	reference = reference[prefix : len(reference)-suffix]
	output = output[prefix : len(output)-suffix]
	bound = min(bound, max(len(reference), len(output)))

	// RapidFuzz's rule, which decides among alignments of equal cost.
	tableBytes := int64(min(len(reference), 2*bound+1)) * int64(len(output)) / 4
	isSmall := tableBytes < 1<<20 || len(reference) <= stripSize || len(output) < 10

	a.repeat(Hit, prefix)
	if isSmall {
		a.trace(reference, output, bound)
	} else {
		cut := a.halve(reference, output, bound, isExact)
		a.align(reference[:cut.at], output[:len(output)/2], cut.before, true)
		a.align(reference[cut.at:], output[len(output)/2:], cut.after, true)
	}
	a.repeat(Hit, suffix)
}

func commonEnds(a, b []int32) (prefix, suffix int) {
	shorter := min(len(a), len(b))
	for prefix < shorter && a[prefix] == b[prefix] {
		prefix++
	}
	for prefix+suffix < shorter && a[len(a)-1-suffix] == b[len(b)-1-suffix] {
		suffix++
	}
	return prefix, suffix
}

// trace reads the alignment back from the end of a table that is kept whole.
func (a *Aligner) trace(reference, output []int32, bound int) {
	a.fill(reference, output, bandFor(len(reference), len(output), bound))
	start := len(a.ops)
	i, j := len(reference), len(output)
	for i > 0 && j > 0 {
		op := Substitution
		switch {
		case a.step(i, j) > 0:
			op = Deletion
		case a.step(i, j-1) < 0:
			op = Insertion
		case reference[i-1] == output[j-1]:
			op = Hit
		}
		if op != Insertion {
			i--
		}
		if op != Deletion {
			j--
		}
		a.ops = append(a.ops, op)
	}
	a.repeat(Deletion, i)
	a.repeat(Insertion, j)
	slices.Reverse(a.ops[start:])
}

// A cut is a place in the reference, with the number of edits on each side.
type cut struct{ at, before, after int }

// halve finds the first place in the reference where a best alignment passes the middle of the output.
func (a *Aligner) halve(reference, output []int32, bound int, isExact bool) cut {
	middle := len(output) / 2
	referenceBack, outputBack := reversed(reference), reversed(output[middle:])
	guess := bound
	if !isExact {
		// Most outputs are close to their reference, and a narrow band is quick.
		guess = min(bound, max(len(reference)-len(output), len(output)-len(reference))+4*stripSize)
	}
	for {
		within := bandFor(len(reference), len(output), guess)
		before := a.lastColumn(reference, output[:middle], within)
		after := a.lastColumn(referenceBack, outputBack, within)
		best := cut{before: unreachable, after: unreachable}
		for at := range before {
			if c := (cut{at, before[at], after[len(reference)-at]}); c.before+c.after < best.before+best.after {
				best = c
			}
		}
		edits := best.before + best.after
		if edits <= guess {
			return best
		}
		guess = min(edits, 4*guess)
	}
}

func reversed(tokens []int32) []int32 {
	tokens = slices.Clone(tokens)
	slices.Reverse(tokens)
	return tokens
}
