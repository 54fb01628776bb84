package alignment

import (
	"slices"

	"evalnb/evallib/progress"
)

// targets are the sentences that a source sentence is paired with: those of its widest bead,
// and any that its other beads add.
type targets struct {
	widest      int // a position in the beads
	main, added []int
}

func (x *index) targetsOf(holders []int) (t targets) {
	t.widest = slices.MaxFunc(holders, func(a, b int) int { return len(x.beads[a][targetSide]) - len(x.beads[b][targetSide]) })
	t.main = x.beads[t.widest][targetSide]
	for _, i := range holders {
		if i != t.widest {
			t.added = append(t.added, x.beads[i][targetSide]...)
		}
	}
	slices.Sort(t.added)
	t.added = slices.DeleteFunc(slices.Compact(t.added), func(n int) bool { _, found := slices.BinarySearch(t.main, n); return found })
	return t
}

// A size counts target sentences and their characters.
type size struct{ sentences, characters float64 }

func (t *trial) grown(s size, targets []int) size {
	for _, n := range targets {
		s = size{s.sentences + 1, s.characters + t.length(targetSide, n)}
	}
	return s
}

// countPairs counts Simard's pairs source by source, without listing them: a bead of n sentences
// on each side has n² pairs. So what two wide beads share is measured once.
func (t *trial) countPairs(owners []int, work *progress.Task, add func(goldBead int, count string, n float64)) error {
	const none, wide = -1, 8
	known := map[[2]int]size{}
	shared := func(gold, system int, a, b []int) size {
		if min(len(a), len(b)) < wide {
			return t.grown(size{}, common(a, b))
		}
		s, ok := known[[2]int{gold, system}]
		if !ok {
			s = t.grown(size{}, common(a, b))
			known[[2]int{gold, system}] = s
		}
		return s
	}
	book := func(owner, source int, pairs, area string, s size) {
		add(owner, pairs, s.sentences)
		add(owner, area, s.characters*t.length(sourceSide, source))
	}
	for source, holders := range t.gold.holders[sourceSide] {
		g := t.gold.targetsOf(holders)
		book(holders[0], source, "gold_pairs", "gold_area", t.grown(shared(g.widest, none, g.main, g.main), g.added))
		if err := work.Add(1); err != nil {
			return err
		}
	}
	for source, holders := range t.system.holders[sourceSide] {
		owner, s := owners[holders[0]], t.system.targetsOf(holders)
		book(owner, source, "system_pairs", "system_area", t.grown(shared(none, s.widest, s.main, s.main), s.added))
		if inGold := t.gold.holders[sourceSide][source]; inGold != nil {
			g := t.gold.targetsOf(inGold)
			rest := slices.Concat(common(g.added, s.main), common(g.main, s.added), common(g.added, s.added))
			book(owner, source, "shared_pairs", "shared_area", t.grown(shared(g.widest, s.widest, g.main, s.main), rest))
		}
		if err := work.Add(1); err != nil {
			return err
		}
	}
	return nil
}
