package retrieval

import (
	"math"

	"evalnb/evallib/retrieval/internal/lists"
)

// A standing is where a document is in a list that has been read down to some depth.
type standing int

const (
	notReached standing = iota
	inTie               // among the equal scores at that depth, so it counts in part
	passed
	notListed
	standings
)

// A descent is one list, as far as it has been read.
type descent struct {
	list       lists.List
	standingOf []standing
	inOther    []int   // each document's position in the other list, or -1
	start, end int     // of the present tie
	part       float64 // what each document of that tie counts for
}

// A listPair reads two lists side by side. It counts their documents by standing,
// so that each depth takes constant time.
type listPair struct {
	short, long descent
	ties        OverlapTies
	counts      [standings][standings]float64 // by standing in the short list, then in the long one
}

func newListPair(short, long lists.List, ties OverlapTies) *listPair {
	begin := func(list lists.List) descent {
		d := descent{list: list, standingOf: make([]standing, list.Len()), inOther: make([]int, list.Len())}
		for i := range d.inOther {
			d.inOther[i] = -1
		}
		return d
	}
	p := &listPair{short: begin(short), long: begin(long), ties: ties}
	for _, both := range lists.NewIndex(short).Match(nil, long) {
		p.short.inOther[both.Here], p.long.inOther[both.There] = both.There, both.Here
	}
	return p
}

// descend reads both lists down to a depth, which must be the next one.
func (p *listPair) descend(depth int) {
	p.short.descend(depth, p.ties, &p.long, func(own, other standing) *float64 { return &p.counts[own][other] })
	p.long.descend(depth, p.ties, &p.short, func(own, other standing) *float64 { return &p.counts[other][own] })
}

func (d *descent) descend(depth int, ties OverlapTies, other *descent, count func(own, other standing) *float64) {
	if depth > d.list.Len() {
		return
	}
	moveTie := func(to standing) {
		for i := d.start; i < d.end; i++ {
			there := notListed
			if d.inOther[i] >= 0 {
				there = other.standingOf[d.inOther[i]]
			}
			*count(d.standingOf[i], there)--
			*count(to, there)++
			d.standingOf[i] = to
		}
	}
	if depth > d.end {
		moveTie(passed)
		d.start, d.end = d.end, d.end+1
		for ties != TiesBroken && d.end < d.list.Len() && d.list.Value(d.end) == d.list.Value(d.start) {
			d.end++
		}
		moveTie(inTie)
	}
	d.part = float64(depth-d.start) / float64(d.end-d.start)
	if ties == TiesEqual {
		d.part = 1
	}
}

// shared counts the documents that both lists have reached.
func (p *listPair) shared() float64 {
	return p.counts[passed][passed] + p.short.part*p.counts[inTie][passed] +
		p.long.part*(p.counts[passed][inTie]+p.short.part*p.counts[inTie][inTie])
}

// onlyInLong counts the documents that the short list lacks: those passed, and those that count in part.
func (p *listPair) onlyInLong() (whole, partly, part float64) {
	return p.counts[notListed][passed], p.counts[notListed][inTie], p.long.part
}

// possible is what the documents in common are a share of.
func (p *listPair) possible(depth int) float64 {
	switch p.ties {
	case TiesEqual:
		return (p.short.squares(depth) + p.long.squares(depth)) / 2
	case TiesCorrected:
		return math.Sqrt(p.short.squares(depth) * p.long.squares(depth))
	}
	return float64(depth)
}

// squares sums the squares of what each document counts for. A list is taken to go on without ties past its end.
func (d *descent) squares(depth int) float64 {
	if depth > d.list.Len() {
		return float64(depth)
	}
	return float64(d.start) + float64(d.end-d.start)*d.part*d.part
}
