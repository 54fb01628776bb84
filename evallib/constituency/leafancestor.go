package constituency

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"evalnb/evallib"
	"evalnb/evallib/internal/names"
	"evalnb/evallib/internal/tree"
	"evalnb/evallib/progress"
)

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
	l, replace := &c.lineages, c.ReplacementCost
	if l.reset(); replace == nil {
		replace = gradedCost
	}
	c.goldLineages = l.of(c.goldLineages[:0], &c.gold, c.goldSpoken, c.lineageLabel)
	c.systemLineages = l.of(c.systemLineages[:0], &c.system, c.systemSpoken, c.lineageLabel)
	sum := 0.0
	for i, word := range c.goldSpoken {
		gold, system := c.goldLineages[i], c.systemLineages[i]
		distance, err := l.distance(gold, system, replace, work)
		if err = cmp.Or(err, work.Add(0)); err != nil {
			return 0, err
		}
		score := 1 - distance/float64(max(l.lengths[gold]+l.lengths[system], 1))
		if sum += score; visit != nil {
			visit(c.gold.tree.Text(int(word)), l.labels(gold), l.labels(system), score)
		}
	}
	return sum, nil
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
