package gramrel

import "slices"

// A Scheme says when two relations with the same words match. Each relation is used once.
type Scheme int

// The schemes of Carroll's scorer. All but the first turn (passive v) into obj in the last slot of v's ncsubj.
const (
	// Original accepts the gold's name, any more specific one, or mod, subj, obj or clausal for one of their children.
	Original Scheme = iota
	// Hierarchical gives credit from the lowest relation that subsumes both, upwards.
	// Its totals add all rows of the table, so each relation counts once per level.
	Hierarchical
	// Exact accepts only the gold's name.
	Exact
	// Subsumed accepts the gold's name or a more specific one.
	Subsumed
	// Unlabelled accepts any name.
	Unlabelled
)

// String names the scheme.
func (s Scheme) String() string {
	if s < Original || s > Unlabelled {
		return "unknown"
	}
	return [...]string{"original", "hierarchical", "exact", "subsumed", "unlabelled"}[s]
}

// An entry is a relation in the course of matching.
type entry struct {
	Relation
	kind     int
	selected bool
	partner  int // on the other side, or none
	level    int // the lowest relation at which the two agree
}

type matcher struct {
	*Hierarchy
	scheme            Scheme
	headDependentOnly bool
}

func (m matcher) entries(facts []fact, selected []bool) []entry {
	passive := map[string]bool{}
	entries := make([]entry, 0, len(facts))
	for i, f := range facts {
		if f.Name == "passive" && m.scheme != Original {
			passive[f.slot(0)] = true
		} else {
			entries = append(entries, entry{f.Relation, m.byName[f.Name], selected[i], none, none})
		}
	}
	for i, e := range entries {
		if e.Name == "ncsubj" && passive[e.slot(0)] && e.slot(2) == emptySlot {
			entries[i].Slots = []string{e.slot(0), e.slot(1), "obj"}
		}
	}
	return entries
}

func (m matcher) compares(slot string) bool {
	return !m.headDependentOnly || slot == "head" || slot == "dependent"
}

func (k *kind) isOpen(slot string) bool { return k.openType && slot == "type" }

func (m matcher) sameSlots(system, gold entry) bool {
	systemKind := &m.kinds[system.kind]
	for i, slot := range m.kinds[gold.kind].slots {
		j := slices.Index(systemKind.slots, slot)
		if j < 0 || !m.compares(slot) {
			continue
		}
		s, g := system.slot(j), gold.slot(i)
		if open := systemKind.isOpen(slot) && (s == emptySlot || g == emptySlot); !open && !sameWord(s, g) {
			return false
		}
	}
	return true
}

// levelOfKinds is where two names agree under the scheme, or none.
func (m matcher) levelOfKinds(system, gold int) int {
	switch {
	case m.scheme == Hierarchical || m.scheme == Unlabelled:
		return m.meeting(gold, system)
	case system == gold, m.scheme != Exact && m.subsumes(gold, system):
		return gold
	case m.scheme == Original && slices.Contains(m.kinds[gold].standIns, system):
		return system
	}
	return none
}

// level is where two relations agree under the scheme, or none.
func (m matcher) level(system, gold entry) int {
	if level := m.levelOfKinds(system.kind, gold.kind); level != none && m.sameSlots(system, gold) {
		return level
	}
	return none
}
