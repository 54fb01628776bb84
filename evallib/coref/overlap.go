package coref

import (
	"encoding/binary"
	"slices"
)

// An overlap says how the gold's chains and a system's share the mentions of one document.
// Every measure is computed from it.
//
// Repeated mentions are treated as the reference scorer treats them. A gold mention that the
// system repeats stays in the system's first chain only; every other repeat counts each time.
type overlap struct {
	gold, system []chain
	cells        []cell
	inGold       map[mention]*membership
	notInGold    map[mention]*membership // the system's other mentions
	found        int                     // distinct mentions that both have

	dropped, systemRepeats int
	// rivals holds, for each system chain, those of its mentions that are in several gold chains.
	rivals map[int][]*membership
	room   []membership // allocated at once, for join to hand out
}

// A cell counts the mentions that a gold chain and a system chain share.
type cell struct {
	gold, system int
	shared       int
	// These differ from shared only if the gold repeats mentions. They count each repeat within
	// the chain, the mentions whose last chain this is, and those that are in no other.
	listed, owned, only int
}

// A membership lists the chains that hold a mention, in order, once for each time.
type membership struct {
	chains []int
	first  [1]int // room for the usual single chain
	found  bool
}

func (m *membership) distinct() []int {
	if len(m.chains) == 1 {
		return m.chains
	}
	return slices.Compact(slices.Clone(m.chains))
}

// join records that a chain holds a mention, and reports whether that is a repeat.
func (o *overlap) join(memberships map[mention]*membership, m mention, chain int) bool {
	known, repeat := memberships[m]
	if !repeat {
		known, o.room = &o.room[0], o.room[1:]
		known.chains, memberships[m] = known.first[:0], known
	}
	known.chains = append(known.chains, chain)
	return repeat
}

func newOverlap(gold, system []chain) *overlap {
	inGold, inSystem := mentionsIn(gold), mentionsIn(system)
	o := &overlap{
		gold: gold, system: make([]chain, 0, len(system)), cells: make([]cell, 0, min(inGold, inSystem)),
		inGold: make(map[mention]*membership, inGold), notInGold: make(map[mention]*membership, inSystem/4),
		rivals: map[int][]*membership{}, room: make([]membership, inGold+inSystem),
	}
	kept := make(chain, 0, inSystem)
	for g, c := range gold {
		for _, m := range c {
			o.join(o.inGold, m, g)
		}
	}
	latest := make([]int, len(gold)) // each gold chain's latest cell, plus one
	for _, c := range system {
		kept = kept[len(kept):]
		for _, m := range c {
			switch known := o.inGold[m]; {
			case known == nil:
				if o.join(o.notInGold, m, len(o.system)) {
					o.systemRepeats++
				}
			case known.found:
				o.dropped++
				continue
			default:
				o.share(known, latest)
			}
			kept = append(kept, m)
		}
		if len(kept) > 0 {
			o.system = append(o.system, kept)
		}
	}
	return o
}

// share counts a gold mention for the system chain being built.
func (o *overlap) share(m *membership, latest []int) {
	s := len(o.system)
	m.found = true
	o.found++
	inOneChain := m.chains[0] == m.chains[len(m.chains)-1]
	if !inOneChain {
		o.rivals[s] = append(o.rivals[s], m)
	}
	for i, g := range m.chains {
		if latest[g] == 0 || o.cells[latest[g]-1].system != s {
			o.cells = append(o.cells, cell{gold: g, system: s})
			latest[g] = len(o.cells)
		}
		c := &o.cells[latest[g]-1]
		if c.listed++; i == 0 || m.chains[i-1] != g {
			c.shared++
		}
		if i == len(m.chains)-1 {
			if c.owned++; inOneChain {
				c.only++
			}
		}
	}
}

func pairs(n int) float64 { return float64(n) * float64(n-1) / 2 }

// links counts the distinct pairs of mentions that some chain joins, and those that two chains part.
// sizes holds the number of each chain's mentions that are not in memberships, none of them repeated.
func links(sizes []int, memberships map[mention]*membership) (coreferent, separate float64) {
	only := slices.Clone(sizes)
	mentions := len(memberships)
	for _, n := range sizes {
		mentions += n
	}
	var inSeveral []*membership
	for _, m := range memberships {
		distinct := m.distinct()
		for _, c := range distinct {
			sizes[c]++
		}
		// A repeated mention is linked to itself, or parted from itself.
		if len(distinct) < len(m.chains) {
			coreferent++
		}
		if len(distinct) == 1 {
			only[distinct[0]]++
		} else {
			separate, inSeveral = separate+1, append(inSeveral, m)
		}
	}
	separate += pairs(mentions)
	for c := range sizes {
		coreferent += pairs(sizes[c])
		separate -= pairs(only[c])
	}
	return coreferent - countedTwice(inSeveral), separate
}

// countedTwice is how often pairs of these mentions are counted beyond once when each chain counts its own.
func countedTwice(mentions []*membership) (excess float64) {
	type group struct {
		chains []int
		size   int
	}
	var groups []group
	positions := map[string]int{}
	for _, m := range mentions {
		var key []byte
		for _, c := range m.distinct() {
			key = binary.AppendVarint(key, int64(c))
		}
		if _, ok := positions[string(key)]; !ok {
			positions[string(key)], groups = len(groups), append(groups, group{chains: m.distinct()})
		}
		groups[positions[string(key)]].size++
	}
	groupsOf := map[int][]int{}
	for i, g := range groups {
		excess += pairs(g.size) * float64(len(g.chains)-1)
		met := map[int]bool{}
		for _, c := range g.chains {
			for _, earlier := range groupsOf[c] {
				if met[earlier] {
					excess += float64(g.size) * float64(groups[earlier].size)
				}
				met[earlier] = true
			}
			groupsOf[c] = append(groupsOf[c], i)
		}
	}
	return excess
}
