package constituency

import (
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"evalnb/evallib"
	"evalnb/evallib/internal/names"
	"evalnb/evallib/internal/tree"
	"evalnb/evallib/progress"
)

// gradedCost is Sampson and Babarczy's: related categories share their first letter.
func gradedCost(gold, system string) float64 {
	a, _ := utf8.DecodeRuneInString(gold)
	b, _ := utf8.DecodeRuneInString(system)
	if a == b {
		return 0.5
	}
	return 2
}

// lineages gives the lineages of one side's words.
type lineages struct {
	before []int32 // by word: how many of the compared words precede it
	labels []string
}

func (l *lineages) start(s *side, compared []int32) {
	l.before = l.before[:0]
	n := 0
	for word := range int32(len(s.tree.Words)) + 1 {
		l.before = append(l.before, int32(n))
		for n < len(compared) && compared[n] == word {
			n++
		}
	}
}

// of lists the labels from a word up, with [ before the highest phrase that
// starts at it and ] after the highest that ends at it.
func (l *lineages) of(s *side, word int32, label func(*side, tree.Label) string) []string {
	l.labels = l.labels[:0]
	opens, closes := -1, -1
	for at := s.tree.Words[word].Parent; at != tree.None; at = s.tree.Phrases[at].Parent {
		p := s.tree.Phrases[at]
		if s.deletes(p) {
			continue
		}
		if l.before[p.Start] == l.before[word] {
			opens = len(l.labels)
		}
		if l.before[p.End] == l.before[word+1] {
			closes = len(l.labels)
		}
		l.labels = append(l.labels, label(s, p.Label))
	}
	if closes >= 0 {
		l.labels = slices.Insert(l.labels, closes+1, "]")
		if opens > closes {
			opens++
		}
	}
	if opens >= 0 {
		l.labels = slices.Insert(l.labels, opens, "[")
	}
	return l.labels
}

func (c *comparison) lineageLabel(s *side, l tree.Label) string {
	switch {
	case c.ignoreLabels:
		return "X"
	case c.TrimLineages:
		return s.facts[l].category
	}
	return s.bank.Labels[l]
}

// pairLeaves chooses the words whose lineages are compared: all but traces, or, where those differ, the scored ones.
func (c *comparison) pairLeaves() bool {
	c.goldSpoken, c.systemSpoken = c.gold.spoken(c.goldSpoken[:0]), c.system.spoken(c.systemSpoken[:0])
	if !c.sameWords(c.goldSpoken, c.systemSpoken) {
		if c.status != paired {
			return false
		}
		c.goldSpoken, c.systemSpoken = append(c.goldSpoken[:0], c.gold.words...), append(c.systemSpoken[:0], c.system.words...)
	}
	return len(c.goldSpoken) > 0
}

// leafAncestor sums the scores of the words that pairLeaves chose, and passes each to visit, if there is one.
func (c *comparison) leafAncestor(work *progress.Task, visit func(word string, gold, system []string, score float64)) (float64, error) {
	c.goldLineages.start(&c.gold, c.goldSpoken)
	c.systemLineages.start(&c.system, c.systemSpoken)
	sum := 0.0
	for i, word := range c.goldSpoken {
		gold := c.goldLineages.of(&c.gold, word, c.lineageLabel)
		system := c.systemLineages.of(&c.system, c.systemSpoken[i], c.lineageLabel)
		distance, err := c.editDistance(gold, system, work)
		if err != nil {
			return 0, err
		}
		score := 1 - distance/float64(max(len(gold)+len(system), 1))
		if sum += score; visit != nil {
			visit(c.gold.tree.Text(int(word)), gold, system, score)
		}
		if err := work.Add(0); err != nil {
			return 0, err
		}
	}
	return sum, nil
}

// An edit is kept because the words of a phrase mostly differ from the gold in the same way.
type edit struct {
	gold, system []string
	distance     float64
}

func (c *comparison) editDistance(gold, system []string, work *progress.Task) (float64, error) {
	for len(gold) > 0 && len(system) > 0 && gold[0] == system[0] {
		gold, system = gold[1:], system[1:]
	}
	for len(gold) > 0 && len(system) > 0 && gold[len(gold)-1] == system[len(system)-1] {
		gold, system = gold[:len(gold)-1], system[:len(system)-1]
	}
	last := &c.lastEdit
	if slices.Equal(gold, last.gold) && slices.Equal(system, last.system) {
		return last.distance, nil
	}
	replace := c.ReplacementCost
	if replace == nil {
		replace = gradedCost
	}
	previous, next := c.previousDistances[:0], c.nextDistances
	for j := range len(system) + 1 {
		previous = append(previous, float64(j))
	}
	for i, g := range gold {
		next = append(next[:0], float64(i+1))
		for j, s := range system {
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
	c.previousDistances, c.nextDistances = previous, next
	*last = edit{append(last.gold[:0], gold...), append(last.system[:0], system...), previous[len(system)]}
	return last.distance, nil
}

// Lineages gives the leaf-ancestor score of each word in a sentence, such as "1"; see [Scorer.Lineages].
func Lineages(gold *Gold, system *System, sentence string) (*evallib.Table, error) {
	return Scorer{}.Lineages(gold, system, sentence)
}

// Lineages lists each word of a sentence with its two lineages and its leaf-ancestor score:
// 1 − edit distance / (sum of the lineages' lengths). For "N1 [ S" against "NP [ S" that is 1 − 0.5/6 = 0.917.
func (s Scorer) Lineages(gold *Gold, system *System, sentence string) (*evallib.Table, error) {
	s, goldBank, banks, err := s.prepare(gold, []*System{system})
	if err != nil {
		return nil, err
	}
	i := slices.Index(goldBank.IDs(), sentence)
	if i < 0 {
		return nil, names.Unknown("sentence", sentence, goldBank.IDs())
	}
	c := s.compare(goldBank, banks[0])
	if c.turnTo(i); !c.pairLeaves() {
		return nil, fmt.Errorf("%s has no parse of the gold's words in sentence %s", system.Name(), sentence)
	}
	return c.lineageTable()
}

func (c *comparison) lineageTable() (*evallib.Table, error) {
	work := progress.Start("comparing lineages", 0)
	defer work.Finish()
	t := evallib.NewTable("Leaf-ancestor score of each word", "word", "gold lineage", "system lineage", "score")
	sum, err := c.leafAncestor(work, func(word string, gold, system []string, score float64) {
		cell := evallib.Cell{Value: score, Format: "%.3f"}
		if score < 1 {
			cell.Tone = evallib.Partial
		}
		t.Add(word, strings.Join(gold, " "), strings.Join(system, " "), cell)
	})
	if err != nil {
		return nil, err
	}
	t.Note(fmt.Sprintf("Mean: %.3f. [ precedes the highest phrase that starts at the word; ] follows the highest that ends there.", sum/float64(t.Len())))
	return t, nil
}
