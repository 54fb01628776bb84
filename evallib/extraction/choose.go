package extraction

import "evalnb/evallib/progress"

// Arrays of two hold the gold's side, then the system's.
const ofGold, ofSystem = 0, 1

// An option allows a thing of the gold's to pair with a thing of the system's.
type option struct {
	ends  [2]int
	worth worth
	alike bool // any member of each thing's group may stand in for it
}

// A market has the things on each side that may pair: templates, or the values in two templates.
type market struct {
	options []option
	copies  func(side, thing int) int
	groups  [2]map[int][]int // the members, by the first of them
}

// choose gives the pairs, one for each copy, whose worth has the greatest sum.
func (m market) choose(work *progress.Task) (pairs []option, err error) {
	if len(m.options) > 1 || len(m.options) == 1 && m.options[0].alike {
		if things, contested := m.number(); contested {
			return m.contest(things, work)
		}
	}
	for _, o := range m.options {
		for range min(m.copies(ofGold, o.ends[ofGold]), m.copies(ofSystem, o.ends[ofSystem])) {
			pairs = append(pairs, o)
		}
	}
	return pairs, nil
}

// An end is a thing, or the group that it leads.
type end struct {
	side, thing int
	group       bool
}

// nodes numbers the ends for a network.
type nodes struct {
	ends []end
	of   map[end]int
}

func (m market) number() (all nodes, contested bool) {
	all.of = map[end]int{}
	isNew := func(e end) bool {
		if all.of[e] > 0 {
			return false
		}
		all.of[e], all.ends = sink+1+len(all.ends), append(all.ends, e)
		return true
	}
	for _, o := range m.options {
		for side, thing := range o.ends {
			fresh := isNew(end{side, thing, o.alike})
			if contested = contested || !fresh || o.alike; fresh && o.alike {
				for _, member := range m.groups[side][thing] {
					isNew(end{side, member, false})
				}
			}
		}
	}
	return all, contested
}

func (m market) contest(all nodes, work *progress.Task) (pairs []option, err error) {
	const plenty = 1 << 30
	n := newNetwork(sink+1+len(all.ends), 2*len(all.ends)+len(m.options))
	each := func(side int, group bool, visit func(e end)) {
		for _, e := range all.ends {
			if e.side == side && e.group == group {
				visit(e)
			}
		}
	}
	links := map[end]int{} // the arc between a thing and its group
	join := func(group end) {
		for _, thing := range m.groups[group.side][group.thing] {
			member := end{group.side, thing, false}
			along := [2]int{all.of[member], all.of[group]}
			links[member] = n.add(along[group.side], along[1-group.side], 1, worth{})
		}
	}
	each(ofGold, false, func(e end) { n.add(source, all.of[e], m.copies(ofGold, e.thing), worth{}) })
	each(ofGold, true, join)
	arcs := make([]int, len(m.options))
	for i, o := range m.options {
		arcs[i] = n.add(all.of[end{ofGold, o.ends[ofGold], o.alike}], all.of[end{ofSystem, o.ends[ofSystem], o.alike}], plenty, o.worth)
	}
	each(ofSystem, true, join)
	each(ofSystem, false, func(e end) { n.add(all.of[e], sink, m.copies(ofSystem, e.thing), worth{}) })
	if err := n.solve(work); err != nil {
		return nil, err
	}
	passed := map[end]int{}
	nextMember := func(group end) int {
		for {
			thing := m.groups[group.side][group.thing][passed[group]]
			if passed[group]++; n.flow(links[end{group.side, thing, false}]) > 0 {
				return thing
			}
		}
	}
	for i, o := range m.options {
		for range n.flow(arcs[i]) {
			pair := o
			if o.alike {
				pair.ends = [2]int{nextMember(end{ofGold, o.ends[ofGold], true}), nextMember(end{ofSystem, o.ends[ofSystem], true})}
			}
			pairs = append(pairs, pair)
		}
	}
	return pairs, nil
}
