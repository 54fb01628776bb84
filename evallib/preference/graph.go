package preference

// Whether ratings exist depends only on who has beaten whom: the likelihood has a finite maximum exactly
// if a chain of wins or ties leads from every system to every other.

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"evalnb/evallib/internal/names"
)

// A pairing sums the votes between two systems in one order.
type pairing struct {
	a, b             int32
	battles          float64
	aScore, bScore   float64 // each is summed on its own, so that 0 is exact
	squaredScoresOfA float64
}

// pairings needs memory for the square of the number of systems.
func (b *Battles) pairings() (pairings []pairing) {
	n := len(b.systems)
	place := make([]int32, n*n) // from 1
	for _, v := range b.votes {
		at := &place[int(v.a)*n+int(v.b)]
		if *at == 0 {
			pairings = append(pairings, pairing{a: v.a, b: v.b})
			*at = int32(len(pairings))
		}
		p := &pairings[*at-1]
		p.battles++
		p.aScore += v.score
		p.bScore += 1 - v.score
		p.squaredScoresOfA += v.score * v.score
	}
	return pairings
}

// A graph lists each system's neighbours.
type graph [][]int32

// reach marks the systems that a chain leads to from start, and gives those that weren't marked before.
func (g graph) reach(start int32, isMarked []bool) []int32 {
	found := []int32{start}
	isMarked[start] = true
	for i := 0; i < len(found); i++ {
		for _, next := range g[found[i]] {
			if !isMarked[next] {
				isMarked[next], found = true, append(found, next)
			}
		}
	}
	return found
}

// closedGroup finds a group that no edge leaves, and whose members all reach one another.
// In the reversed graph, the last start that reaches anything new is reached from no other group.
func (g graph) closedGroup(reversed graph) []int32 {
	isMarked, last := make([]bool, len(g)), int32(0)
	for system := range int32(len(g)) {
		if !isMarked[system] {
			reversed.reach(system, isMarked)
			last = system
		}
	}
	return g.reach(last, make([]bool, len(g)))
}

// checkRateable says why the battles give no finite ratings, if they don't.
func checkRateable(systems []string, pairings []pairing) error {
	n := len(systems)
	met, beat, lostTo := make(graph, n), make(graph, n), make(graph, n)
	link := func(system, other int32, score float64) {
		met[system] = append(met[system], other)
		if score > 0 {
			beat[system], lostTo[other] = append(beat[system], other), append(lostTo[other], system)
		}
	}
	for _, p := range pairings {
		link(p.a, p.b, p.aScore)
		link(p.b, p.a, p.bScore)
	}
	if err := checkConnected(systems, met); err != nil {
		return err
	}
	top, bottom := lostTo.closedGroup(beat), beat.closedGroup(lostTo)
	if len(top) == n {
		return nil
	}
	if unbeaten := withoutNeighbours(lostTo); unbeaten != nil {
		return unrateable(systems, unbeaten, "is unbeaten: it won every battle", "are unbeaten: they won every battle", "above")
	}
	if winless := withoutNeighbours(beat); winless != nil {
		return unrateable(systems, winless, "never won or tied a battle", "never won or tied a battle", "below")
	}
	if len(bottom) < len(top) {
		return unrateable(systems, bottom, "", "never won or tied a battle with the other systems", "below")
	}
	return unrateable(systems, top, "", "are unbeaten by the other systems", "above")
}

func withoutNeighbours(g graph) (systems []int32) {
	for system, neighbours := range g {
		if neighbours == nil {
			systems = append(systems, int32(system))
		}
	}
	return systems
}

func unrateable(systems []string, group []int32, ofOne, ofSeveral, side string) error {
	cause, them := ofSeveral, "them"
	if len(group) == 1 {
		cause, them = ofOne, "it"
	}
	cure := "add battles, or see WinRates"
	if len(systems)-len(group) > 1 {
		cure = fmt.Sprintf("add battles, see WinRates, or leave %s out with battles.Without(%s)", them, arguments(systems, group))
	}
	return fmt.Errorf("%s %s, so no finite rating says how far %s the others to put %s; %s",
		names.List(namesOf(systems, group), 5), cause, side, them, cure)
}

func checkConnected(systems []string, met graph) error {
	const mostShown = 4
	var parts [][]int32
	isMarked := make([]bool, len(met))
	for system := range int32(len(met)) {
		if !isMarked[system] {
			parts = append(parts, met.reach(system, isMarked))
		}
	}
	if len(parts) == 1 {
		return nil
	}
	slices.SortStableFunc(parts, func(a, b []int32) int { return len(b) - len(a) })
	var shown []string
	for _, part := range parts {
		shown = append(shown, "("+names.List(namesOf(systems, part), 3)+")")
	}
	return fmt.Errorf("the battles are disconnected: the systems fall into %d groups that never meet, %s, "+
		"so their ratings can't be compared; add battles between the groups, or rate the largest with battles.Without(%s)",
		len(parts), names.List(shown, mostShown), arguments(systems, slices.Concat(parts[1:]...)))
}

func namesOf(systems []string, group []int32) []string {
	named := make([]string, len(group))
	for i, system := range group {
		named[i] = systems[system]
	}
	return named
}

// arguments writes the names of a group as Go source.
func arguments(systems []string, group []int32) string {
	const mostShown = 40
	quoted := namesOf(systems, group[:min(len(group), mostShown)])
	for i, name := range quoted {
		quoted[i] = strconv.Quote(name)
	}
	if len(group) > mostShown {
		quoted = append(quoted, "…")
	}
	return strings.Join(quoted, ", ")
}

// boundsAdvantage reports whether the votes put a limit on the advantage of the first position (sign 1) or of
// the second (sign -1). They do if, in some circle of wins, more were won from the other position. With the
// sign as a win's length that is a negative cycle, which Bellman and Ford's method finds.
func boundsAdvantage(systems int, pairings []pairing, sign int) bool {
	distance := make([]int, systems)
	for hasChanged := true; hasChanged; {
		hasChanged = false
		relax := func(from, to int32, length int) {
			if distance[from]+length < distance[to] {
				distance[to], hasChanged = distance[from]+length, true
			}
		}
		for _, p := range pairings {
			if p.aScore > 0 {
				relax(p.a, p.b, sign)
			}
			if p.bScore > 0 {
				relax(p.b, p.a, -sign)
			}
		}
		if slices.Min(distance) <= -systems { // no path without a cycle is that short
			return true
		}
	}
	return false
}
