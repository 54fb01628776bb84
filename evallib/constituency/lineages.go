package constituency

import (
	"fmt"
	"slices"
	"unicode/utf8"

	"evalnb/evallib/internal/tree"
	"evalnb/evallib/progress"
)

// A lineage is a node in a trie that grows down from the root, so equal lineages are one number
// and a word costs no time for the depth that it shares with its neighbours. 0 is the empty one.
type lineage int32

type step struct {
	above lineage
	label string
}

// lineages holds those of one sentence, for both sides.
type lineages struct {
	steps     []step
	lengths   []int32
	known     map[step]lineage
	distances map[[2]lineage]float64

	// Working space.
	before         []int32
	ofPhrase       []lineage
	passed         [][2]lineage
	gold, system   []string
	previous, next []float64
}

func (l *lineages) reset() {
	const quicklyCleared = 1024
	if l.known == nil || len(l.known)+len(l.distances) > quicklyCleared {
		l.known, l.distances = map[step]lineage{}, map[[2]lineage]float64{}
	}
	clear(l.known)
	clear(l.distances)
	l.steps, l.lengths = append(l.steps[:0], step{}), append(l.lengths[:0], 0)
}

func (l *lineages) under(above lineage, label string) lineage {
	s := step{above, label}
	below, ok := l.known[s]
	if !ok {
		below = lineage(len(l.steps))
		l.known[s], l.steps, l.lengths = below, append(l.steps, s), append(l.lengths, l.lengths[above]+1)
	}
	return below
}

// labels lists a lineage from its word up.
func (l *lineages) labels(at lineage) (labels []string) {
	for ; at != 0; at = l.steps[at].above {
		labels = append(labels, l.steps[at].label)
	}
	return labels
}

// of appends the lineage of each compared word: its labels, with [ before the highest
// phrase that starts at it and ] after the highest that ends at it.
func (l *lineages) of(dst []lineage, s *side, compared []int32, label func(*side, tree.Label) string) []lineage {
	l.before, l.ofPhrase = l.before[:0], append(l.ofPhrase[:0], 0) // by phrase + 1, so that None gives the empty lineage
	n := 0
	for word := range int32(len(s.tree.Words)) + 1 {
		l.before = append(l.before, int32(n))
		for n < len(compared) && compared[n] == word {
			n++
		}
	}
	for _, p := range s.tree.Phrases {
		own := l.ofPhrase[p.Parent+1]
		if !s.deletes(p) {
			own = l.under(own, label(s, p.Label))
		}
		l.ofPhrase = append(l.ofPhrase, own)
	}
	var edge []string // the phrases that start or end at the word, from the word up
	for _, word := range compared {
		at, opens, closes := s.tree.Words[word].Parent, -1, -1
		for edge = edge[:0]; at != tree.None; at = s.tree.Phrases[at].Parent {
			p := s.tree.Phrases[at]
			starts, ends := l.before[p.Start] == l.before[word], l.before[p.End] == l.before[word+1]
			if !starts && !ends {
				break
			} else if s.deletes(p) {
				continue
			}
			if starts {
				opens = len(edge)
			}
			if ends {
				closes = len(edge)
			}
			edge = append(edge, label(s, p.Label))
		}
		own := l.ofPhrase[at+1]
		for i, phrase := range slices.Backward(edge) {
			if i == closes {
				own = l.under(own, "]")
			}
			if own = l.under(own, phrase); i == opens {
				own = l.under(own, "[")
			}
		}
		dst = append(dst, own)
	}
	return dst
}

// gradedCost is Sampson and Babarczy's: related categories share their first letter.
func gradedCost(gold, system string) float64 {
	a, _ := utf8.DecodeRuneInString(gold)
	b, _ := utf8.DecodeRuneInString(system)
	if a == b {
		return 0.5
	}
	return 2
}

// distance is the edit distance. Labels on which both begin make no difference to it, so the words under a faulty phrase share one.
func (l *lineages) distance(gold, system lineage, replace func(gold, system string) float64, work *progress.Task) (d float64, err error) {
	if gold == system {
		return 0, nil
	}
	if len(l.distances) > 4*len(l.steps) {
		clear(l.distances)
	}
	for l.passed = l.passed[:0]; ; gold, system = l.steps[gold].above, l.steps[system].above {
		var known bool
		if d, known = l.distances[[2]lineage{gold, system}]; known {
			break
		}
		l.passed = append(l.passed, [2]lineage{gold, system})
		if gold == 0 || system == 0 || l.steps[gold].label != l.steps[system].label {
			l.listUpToFork(gold, system)
			d, err = l.edit(replace, work)
			break
		}
	}
	for _, pair := range l.passed {
		l.distances[pair] = d
	}
	return d, err
}

// listUpToFork leaves out the labels on which both lineages end.
func (l *lineages) listUpToFork(gold, system lineage) {
	for l.gold, l.system = l.gold[:0], l.system[:0]; gold != system; {
		if l.lengths[gold] >= l.lengths[system] {
			l.gold, gold = append(l.gold, l.steps[gold].label), l.steps[gold].above
		} else {
			l.system, system = append(l.system, l.steps[system].label), l.steps[system].above
		}
	}
}

func (l *lineages) edit(replace func(gold, system string) float64, work *progress.Task) (float64, error) {
	previous, next := l.previous[:0], l.next
	for j := range len(l.system) + 1 {
		previous = append(previous, float64(j))
	}
	for i, g := range l.gold {
		next = append(next[:0], float64(i+1))
		for j, s := range l.system {
			cost := 0.0
			if g != s {
				if cost = replace(g, s); !(cost >= 0) {
					return 0, fmt.Errorf("ReplacementCost(%q, %q) is %v; it must be 0 or more", g, s, cost)
				}
			}
			next = append(next, min(previous[j]+cost, previous[j+1]+1, next[j]+1))
		}
		previous, next = next, previous
		if err := work.Add(0); err != nil {
			return 0, err
		}
	}
	l.previous, l.next = previous, next
	return previous[len(l.system)], nil
}
