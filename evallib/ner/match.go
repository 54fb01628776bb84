package ner

import "slices"

const unpaired = -1

// A matching pairs the spans of one sentence one to one. Its slices are reused from one to the next.
type matching struct {
	gold, system     []span
	ofGold, ofSystem []int // the partner of each span
}

// match pairs equal spans, then equal extents. Each remaining system span, in order, then takes
// the first free gold span that it overlaps, as in nervaluate. Both lists must be sorted.
func (m *matching) match(gold, system []span) {
	m.gold, m.system = gold, system
	m.ofGold, m.ofSystem = allUnpaired(m.ofGold, len(gold)), allUnpaired(m.ofSystem, len(system))
	m.pairEqual(compareSpans)
	m.pairEqual(compareExtents)
	g := 0
	for s := range system {
		for g < len(gold) && (m.ofGold[g] != unpaired || gold[g].end <= system[s].start) {
			g++
		}
		if m.ofSystem[s] == unpaired && g < len(gold) && gold[g].start < system[s].end {
			m.ofGold[g], m.ofSystem[s] = s, g
		}
	}
}

func allUnpaired(partners []int, n int) []int {
	partners = slices.Grow(partners[:0], n)[:n]
	for i := range partners {
		partners[i] = unpaired
	}
	return partners
}

func (m *matching) pairEqual(compare func(a, b *span) int) {
	for g, s := 0, 0; g < len(m.gold) && s < len(m.system); {
		switch order := compare(&m.gold[g], &m.system[s]); {
		case m.ofGold[g] != unpaired || order < 0:
			g++
		case m.ofSystem[s] != unpaired || order > 0:
			s++
		default:
			m.ofGold[g], m.ofSystem[s] = s, g
		}
	}
}

// agreement says what gold span g and its partner have in common.
func (m *matching) agreement(g int) (sameExtent, sameType bool) {
	if m.ofGold[g] == unpaired {
		return false, false
	}
	a, b := &m.gold[g], &m.system[m.ofGold[g]]
	return compareExtents(a, b) == 0, a.label == b.label
}

// A tally counts the pairs of a matching.
type tally struct{ matched, sameExtent, sameType, overlapping float64 }

func (m *matching) tally() (t tally) {
	for g := range m.gold {
		if m.ofGold[g] == unpaired {
			continue
		}
		sameExtent, sameType := m.agreement(g)
		t.overlapping++
		t.sameExtent += one(sameExtent)
		t.sameType += one(sameType)
		t.matched += one(sameExtent && sameType)
	}
	return t
}

func one(is bool) float64 {
	if is {
		return 1
	}
	return 0
}

func (t tally) muc() float64     { return (t.sameExtent + t.sameType) / 2 }
func (t tally) partial() float64 { return (t.sameExtent + t.overlapping) / 2 }

// A sweep finds the sorted spans that overlap each of some extents, which must come in the order of their starts.
// It forgets a span once it is passed, so one long span doesn't make it look at all those inside again.
type sweep struct {
	spans []span
	next  int   // the first that begins at or after the latest extent's start
	open  []int // those before it that reach that start
	found []int
}

// overlapping gives positions in order. They are overwritten by the next call.
func (w *sweep) overlapping(e extent) []int {
	for ; w.next < len(w.spans) && w.spans[w.next].start < e.start; w.next++ {
		w.open = append(w.open, w.next)
	}
	w.open = slices.DeleteFunc(w.open, func(i int) bool { return w.spans[i].end <= e.start })
	w.found = append(w.found[:0], w.open...)
	for i := w.next; i < len(w.spans) && w.spans[i].start < e.end; i++ {
		w.found = append(w.found, i)
	}
	return w.found
}
