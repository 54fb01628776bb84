package alignment

import (
	"encoding/binary"
	"fmt"
	"math"
	"slices"
	"strings"
)

// first is the lowest sentence number on either side.
func (b bead) first() int {
	lowest := math.MaxInt
	for _, side := range b {
		if len(side) > 0 {
			lowest = min(lowest, side[0])
		}
	}
	return lowest
}

func (b bead) isNull() bool { return len(b[sourceSide]) == 0 || len(b[targetSide]) == 0 }

func (b bead) leadingSide() int {
	if len(b[sourceSide]) == 0 {
		return targetSide
	}
	return sourceSide
}

func (b bead) String() string {
	return strings.ReplaceAll(fmt.Sprintf("%v:%v", b[sourceSide], b[targetSide]), " ", ", ")
}

// appendKey spells some lists of numbers for a map.
func appendKey(key []byte, lists ...[]int) []byte {
	for _, list := range lists {
		key = binary.AppendVarint(key, int64(len(list)))
		for _, n := range list {
			key = binary.AppendVarint(key, int64(n))
		}
	}
	return key
}

// An index finds the beads that hold a sentence.
type index struct {
	beads   []bead
	holders [2]map[int][]int
	extent  [2]int // the number of sentences that the beads reach
}

func newIndex(beads []bead) *index {
	x := &index{beads: beads, holders: [2]map[int][]int{make(map[int][]int, len(beads)), make(map[int][]int, len(beads))}}
	for i, b := range beads {
		for side, sentences := range b {
			for _, n := range sentences {
				x.holders[side][n] = append(x.holders[side][n], i)
				x.extent[side] = max(x.extent[side], n+1)
			}
		}
	}
	return x
}

// near gives the beads that share a source sentence with b, or a target sentence if it has no source.
func (x *index) near(b bead) (found []int) {
	side := b.leadingSide()
	for _, n := range b[side] {
		found = append(found, x.holders[side][n]...)
	}
	slices.Sort(found)
	return slices.Compact(found)
}

// firstNear is the first of [index.near].
func (x *index) firstNear(b bead) (first int, ok bool) {
	first, side := len(x.beads), b.leadingSide()
	for _, n := range b[side] {
		if holders := x.holders[side][n]; holders != nil {
			first = min(first, holders[0])
		}
	}
	return first, first < len(x.beads)
}

// judge reports whether b is among the beads, and whether it is that or overlaps one on both sides.
// Such a bead shares a sentence on either side, so it looks on the side where fewer do.
func (x *index) judge(b bead) (strict, lax bool) {
	var rivals [2]int
	for side, sentences := range b {
		for _, n := range sentences {
			rivals[side] += len(x.holders[side][n])
		}
	}
	side := b.leadingSide()
	if !b.isNull() && rivals[targetSide] < rivals[sourceSide] {
		side = targetSide
	}
	var room [8]int
	candidates := room[:0]
	for _, n := range b[side] {
		candidates = append(candidates, x.holders[side][n]...)
	}
	slices.Sort(candidates)
	for _, i := range slices.Compact(candidates) {
		other := x.beads[i]
		if slices.Equal(b[sourceSide], other[sourceSide]) && slices.Equal(b[targetSide], other[targetSide]) {
			return true, true
		}
		lax = lax || len(common(b[1-side], other[1-side])) > 0
	}
	return false, lax
}

// common intersects sorted lists, in time that depends on the shorter.
func common(a, b []int) (shared []int) {
	if len(a) > len(b) {
		a, b = b, a
	}
	for _, n := range a {
		if _, ok := slices.BinarySearch(b, n); ok {
			shared = append(shared, n)
		}
	}
	return shared
}
