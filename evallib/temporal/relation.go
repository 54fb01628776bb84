package temporal

import (
	"cmp"
	"fmt"
	"math/bits"
	"strings"
	"sync"
	"sync/atomic"

	"evalnb/evallib/internal/textfile"
)

// A relation is a disjunction, with a bit for each of Allen's basic relations.
type relation uint16

const (
	basicCount           = 13
	anyRelation relation = 1<<basicCount - 1
	equals      relation = 1 << (basicCount / 2)
)

// A basic relation is defined by an example: how its interval lies to the interval from 2 to 5.
type basic struct {
	name, aliases string
	example       [2]int
}

// basics read backwards are their own inverses.
func basics() [basicCount]basic {
	return [...]basic{
		{"before", "< b precedes", [2]int{0, 1}},
		{"meets", "m", [2]int{0, 2}},
		{"overlaps", "o", [2]int{0, 3}},
		{"finished_by", "fi", [2]int{0, 5}},
		{"contains", "di", [2]int{0, 6}},
		{"starts", "s", [2]int{2, 3}},
		{"equals", "= e eq equal", [2]int{2, 5}},
		{"started_by", "si", [2]int{2, 6}},
		{"during", "d", [2]int{3, 4}},
		{"finishes", "f", [2]int{3, 5}},
		{"overlapped_by", "oi", [2]int{3, 6}},
		{"met_by", "mi", [2]int{5, 6}},
		{"after", "> bi follows", [2]int{6, 7}},
	}
}

var spellings = sync.OnceValue(func() map[string]relation {
	all := map[string]relation{"any": anyRelation}
	for i, b := range basics() {
		for _, spelling := range append(strings.Fields(b.aliases), strings.ReplaceAll(b.name, "_", "")) {
			all[spelling] = 1 << i
		}
	}
	return all
})

func parseRelation(text string) (r relation, err error) {
	for part := range strings.SplitSeq(text, "|") {
		words := strings.FieldsFunc(strings.ToLower(part), func(c rune) bool { return strings.ContainsRune(" _-", c) })
		one, ok := spellings()[strings.Join(words, "")]
		if !ok {
			return 0, fmt.Errorf("%s is not a relation; write any, or one or more of %s", textfile.Excerpt(part), anyRelation.spelt())
		}
		r |= one
	}
	return r, nil
}

func (r relation) spelt() string {
	var parts []string
	for i, b := range basics() {
		if r&(1<<i) != 0 {
			parts = append(parts, b.name)
		}
	}
	return strings.Join(parts, "|")
}

func (r relation) String() string {
	if r == anyRelation {
		return "any"
	}
	return cmp.Or(r.spelt(), "none")
}

func (r relation) inverse() relation { return relation(bits.Reverse16(uint16(r)) >> (16 - basicCount)) }

// then gives the relations that a can have to c, where a has r to b and b has s to c.
func (r relation) then(s relation) (composed relation) {
	table := compositions()
	for ; r != 0; r &= r - 1 {
		for rest := s; rest != 0; rest &= rest - 1 {
			composed |= table[bits.TrailingZeros16(uint16(r))][bits.TrailingZeros16(uint16(rest))]
		}
	}
	return composed
}

// compositions is Allen's table, derived from the order of the ends.
var compositions = sync.OnceValue(func() *[basicCount][basicCount]relation {
	var table [basicCount][basicCount]relation
	for i := range table {
		for j := range table[i] {
			o := newOrder(3)
			o.assume(0, 1, 1<<i)
			o.assume(1, 2, 1<<j)
			table[i][j] = o.possible(0, 2)
		}
	}
	return &table
})

// A split sorts the basic relations by how one end of the first interval lies to one end of the second.
type split struct {
	first, second        int // 0 is the start and 1 the end
	earlier, same, later relation
}

var splits = sync.OnceValue(func() []split {
	all := []split{{first: 0, second: 0}, {first: 0, second: 1}, {first: 1, second: 0}, {first: 1, second: 1}}
	for k := range all {
		s := &all[k]
		for i, b := range basics() {
			switch cmp.Compare(b.example[s.first], [2]int{2, 5}[s.second]) {
			case -1:
				s.earlier |= 1 << i
			case 0:
				s.same |= 1 << i
			default:
				s.later |= 1 << i
			}
		}
	}
	return all
})

// hull is the least relation around r that is convex: one that < and ≤ between ends can express.
func (r relation) hull() relation {
	hull := anyRelation
	for _, s := range splits() {
		for _, side := range [...]relation{s.earlier, s.later} {
			if r&(side|s.same) == 0 {
				hull &^= s.same
			}
			if r&side == 0 {
				hull &^= side
			}
		}
	}
	return hull
}

// knownParts spares a search the same division at each of its steps.
var knownParts [anyRelation + 1]atomic.Pointer[[]relation]

// convexParts divides r into convex relations. The result is shared.
func (r relation) convexParts() []relation {
	if known := knownParts[r].Load(); known != nil {
		return *known
	}
	parts := r.dividedGreedily()
	knownParts[r].Store(&parts)
	return parts
}

func (r relation) dividedGreedily() (parts []relation) {
	for r != 0 {
		var part relation
		for i := range basicCount {
			if wider := (part | 1<<i).hull(); wider&^r == 0 {
				part = wider
			}
		}
		parts, r = append(parts, part), r&^part
	}
	return parts
}
