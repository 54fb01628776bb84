package significance

import (
	"math/big"
	"slices"
)

// differing yields the systems of each pair that differs significantly.
func (f *family) differing(yield func(a, b int) bool) {
	for k := range f.p {
		if f.isSignificant(k) && !yield(f.pairs.at(k)) {
			return
		}
	}
}

// groups covers the pairs that don't differ with groups in which no pair does, but stops at most of them.
// Each grows from a pair not yet covered, so two systems share a group exactly when
// they don't differ, even if a system that lies between them differs from one.
func (f *family) groups(most int) (groups [][]int) {
	if f.pairs.baseline >= 0 {
		return nil
	}
	n := len(f.systems)
	differ, covered := make([]big.Int, n), make([]big.Int, n) // each is a set of systems
	for a, b := range f.differing {
		differ[a].SetBit(&differ[a], b, 1)
		differ[b].SetBit(&differ[b], a, 1)
	}
	grow := func(a, b int) (group []int) {
		var members, barred big.Int
		barred.Or(&differ[a], &differ[b])
		for step := range n {
			if s := (a + step) % n; barred.Bit(s) == 0 {
				group = append(group, s)
				members.SetBit(&members, s, 1)
				barred.Or(&barred, &differ[s])
			}
		}
		for _, s := range group {
			covered[s].Or(&covered[s], &members)
		}
		slices.Sort(group)
		return group
	}
	for a := range n {
		for b := a; b < n && len(groups) < most; b++ {
			if differ[a].Bit(b) == 0 && covered[a].Bit(b) == 0 {
				groups = append(groups, grow(a, b))
			}
		}
	}
	slices.SortFunc(groups, slices.Compare)
	return groups
}
