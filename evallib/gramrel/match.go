package gramrel

import (
	"slices"

	"evalnb/evallib/progress"
)

// match is greedy, so the orders, which are those of Carroll's scorer, affect the counts.
func (m matcher) match(gold, system []entry, indexed bool, work *progress.Task) error {
	closest := m.scheme == Hierarchical || m.scheme == Unlabelled
	choosers, o := gold, offers{matcher: m, entries: system}
	if m.systemChooses() {
		choosers, o.entries = system, gold
	}
	if indexed {
		o.buildIndex()
	}
	type fit struct{ offer, level int }
	var fitting []fit
	for turn := range choosers {
		i := inOrder(turn, len(choosers), m.systemChooses())
		chooser := &choosers[i]
		for _, turn := range o.candidates(*chooser) {
			offer := o.at(turn)
			if o.entries[offer].partner != none {
				continue
			}
			if level := m.level(sides(m, *chooser, o.entries[offer])); level != none && (!closest || level == chooser.kind) {
				fitting = append(fitting[:0], fit{offer, level})
				break
			} else if level != none {
				fitting = append(fitting, fit{offer, level})
			}
		}
		// Of two levels that are not one above the other, such as obj and subj_dobj, the first found stays.
		for _, f := range slices.Backward(fitting) {
			if chooser.level == none || m.subsumes(chooser.level, f.level) {
				chooser.partner, chooser.level = f.offer, f.level
			}
		}
		fitting = fitting[:0]
		if chooser.partner != none {
			o.entries[chooser.partner].partner, o.entries[chooser.partner].level = i, chooser.level
		}
		if err := work.Add(0); err != nil {
			return err
		}
	}
	return nil
}

func (m matcher) systemChooses() bool { return m.scheme == Original || m.scheme == Unlabelled }

func sides[T any](m matcher, chooser, offer T) (system, gold T) {
	if m.systemChooses() {
		return chooser, offer
	}
	return offer, chooser
}

func inOrder(i, n int, forwards bool) int {
	if forwards {
		return i
	}
	return n - 1 - i
}

// offers are the relations that the other side chooses from. They take turns, from the one that wins a tie.
type offers struct {
	matcher
	entries []entry
	turns   []int

	index   *index
	present []int          // the kinds
	untaken map[*int][]int // of each group, by its first element
}

func (o *offers) at(turn int) int {
	return inOrder(turn, len(o.entries), o.scheme == Original || o.scheme == Hierarchical)
}

func (o *offers) buildIndex() {
	relations := make([]Relation, len(o.entries))
	for turn := range relations {
		relations[turn] = o.entries[o.at(turn)].Relation
	}
	o.index, o.untaken = newIndex(relations), map[*int][]int{}
	for name := range o.index.byName {
		o.present = append(o.present, o.byName[name])
	}
}

// candidates gives turns in order. Of offers that match in the same way, only the first and the last can affect the choice.
func (o *offers) candidates(chooser entry) []int {
	if o.index == nil {
		for turn := len(o.turns); turn < len(o.entries); turn++ {
			o.turns = append(o.turns, turn)
		}
		return o.turns
	}
	o.turns = o.turns[:0]
	for _, k := range o.present {
		if o.levelOfKinds(sides(o.matcher, chooser.kind, k)) == none {
			continue
		}
		o.index.groups(o.kinds[k].name, o.demands(chooser, k), func(group []int) bool {
			if group = o.withoutTakenEnds(group); len(group) > 0 {
				o.turns = append(o.turns, group[0], group[len(group)-1])
			}
			return false
		})
	}
	slices.Sort(o.turns)
	return slices.Compact(o.turns)
}

func (o *offers) withoutTakenEnds(group []int) []int {
	if len(group) == 1 {
		return group
	}
	rest, seen := o.untaken[&group[0]]
	if !seen {
		rest = group
	}
	taken := func(turn int) bool { return o.entries[o.at(turn)].partner != none }
	for len(rest) > 0 && taken(rest[0]) {
		rest = rest[1:]
	}
	for len(rest) > 0 && taken(rest[len(rest)-1]) {
		rest = rest[:len(rest)-1]
	}
	o.untaken[&group[0]] = rest
	return rest
}

// demands are what sameSlots asks of an offer of some kind.
func (o *offers) demands(chooser entry, offered int) []demand {
	systemKind, _ := sides(o.matcher, chooser.kind, offered)
	demands := make([]demand, 0, len(o.kinds[offered].slots))
	for j, slot := range o.kinds[offered].slots {
		i := slices.Index(o.kinds[chooser.kind].slots, slot)
		if i < 0 || !o.compares(slot) {
			continue
		}
		word, open := chooser.slot(i), o.kinds[systemKind].isOpen(slot)
		if !open || word != emptySlot {
			demands = append(demands, demand{slot: j, word: word, fits: func(other string) bool {
				return open && other == emptySlot || sameWord(sides(o.matcher, word, other))
			}})
		}
	}
	return demands
}
