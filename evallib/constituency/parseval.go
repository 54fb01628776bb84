package constituency

import (
	"fmt"
	"slices"

	"evalnb/evallib/internal/tree"
)

type status int8

const (
	paired status = iota
	noParse
	wordsDiffer
	nothingToScore // the gold too is all punctuation
	tooLong
)

// A comparison holds one system against the gold, a sentence at a time.
type comparison struct {
	Scorer
	gold, system side
	ignoreLabels bool

	// Of the sentence in hand.
	status                       status
	matched, sameSpan, crossing  int
	rightTags                    int
	innermostStart, innermostEnd []int32
	enclosing                    []bracket
	lineages                     lineages
	goldLineages, systemLineages []lineage
	goldSpoken, systemSpoken     []int32
}

// compare needs the Parameters to be set.
func (s Scorer) compare(gold, system *tree.Bank) *comparison {
	return &comparison{
		Scorer: s, gold: newSide(gold, s.Parameters), system: newSide(system, s.Parameters),
		ignoreLabels: s.Parameters.IgnoreLabels || gold.Notation == tree.Unlabelled || system.Notation == tree.Unlabelled,
	}
}

// turnTo scores a sentence by Parseval.
func (c *comparison) turnTo(sentence int) {
	c.gold.start(sentence)
	c.system.start(sentence)
	c.matched, c.sameSpan, c.crossing, c.rightTags = 0, 0, 0, 0
	c.status = c.pairWords()
	if c.MaxLength > 0 && c.gold.length() > c.MaxLength {
		c.status = tooLong
	}
	if c.GEIG && c.status == paired {
		removeAuxiliaries(&c.gold, &c.system)
	} else if c.GEIG {
		removeAuxiliaries(&c.gold, &c.gold)
		removeAuxiliaries(&c.system, &c.system)
	}
	for _, s := range []*side{&c.gold, &c.system} {
		if s.findBrackets(); c.GEIG {
			s.mergeRepeats()
		}
	}
	if c.status != paired {
		return
	}
	c.matchBrackets()
	c.findCrossing()
	for i, word := range c.gold.words {
		if equal(c.Parameters.EqualLabels, c.gold.tag(word), c.system.tag(c.system.words[i])) {
			c.rightTags++
		}
	}
}

func (c *comparison) pairWords() status {
	gold, system := &c.gold, &c.system
	if goldTagged, systemTagged := gold.bank.Notation == tree.Tagged, system.bank.Notation == tree.Tagged; goldTagged && !systemTagged {
		system.borrowDeletions(gold)
	} else if systemTagged && !goldTagged {
		gold.borrowDeletions(system)
	}
	switch {
	case len(system.words) == 0 && len(gold.words) == 0:
		return nothingToScore
	case len(system.words) == 0:
		return noParse
	case len(system.words) != len(gold.words):
		restoreQuotes(gold, system)
	}
	if !c.sameWords(gold.words, system.words) {
		return wordsDiffer
	}
	return paired
}

func (c *comparison) sameWords(gold, system []int32) bool {
	return slices.EqualFunc(gold, system, func(g, s int32) bool {
		return equal(c.Parameters.EqualWords, c.gold.tree.Text(int(g)), c.system.tree.Text(int(s)))
	})
}

// difference says where the words of the two sides part.
func (c *comparison) difference() string {
	i := 0
	for i < len(c.gold.words) && i < len(c.system.words) && equal(c.Parameters.EqualWords, c.gold.word(i), c.system.word(i)) {
		i++
	}
	at := func(s *side) string {
		if i == len(s.words) {
			return "the end"
		}
		return fmt.Sprintf("%.40q", s.word(i))
	}
	return fmt.Sprintf("%s in the gold, %s in the parse", at(&c.gold), at(&c.system))
}

func compareSpans(a, b *bracket) int {
	if a.start != b.start {
		return int(a.start - b.start)
	}
	return int(b.end - a.end)
}

// sameSpanRun splits off the leading brackets that cover the same words.
func sameSpanRun(brackets []bracket) (run, rest []bracket) {
	n := 1
	for n < len(brackets) && compareSpans(&brackets[0], &brackets[n]) == 0 {
		n++
	}
	return brackets[:n], brackets[n:]
}

func (c *comparison) matchBrackets() {
	gold, system := c.gold.brackets, c.system.brackets
	for len(gold) > 0 && len(system) > 0 {
		switch order := compareSpans(&gold[0], &system[0]); {
		case order < 0:
			gold = gold[1:]
		case order > 0:
			system = system[1:]
		default:
			var goldRun, systemRun []bracket
			goldRun, gold = sameSpanRun(gold)
			systemRun, system = sameSpanRun(system)
			c.sameSpan += min(len(goldRun), len(systemRun))
			if len(goldRun)+len(systemRun) == 2 && goldRun[0].category == systemRun[0].category {
				goldRun[0].verdict, systemRun[0].verdict = matched, matched
				c.matched++
				continue
			}
			const longRun = 16
			if len(systemRun) > longRun && !c.ignoreLabels {
				c.matched += pairOffByLabel(goldRun, systemRun, c.Parameters.EqualLabels)
			} else {
				c.matched += pairOff(goldRun, systemRun, matched, func(a, b string) bool { return c.ignoreLabels || equal(c.Parameters.EqualLabels, a, b) })
			}
			pairOff(goldRun, systemRun, mislabelled, func(_, _ string) bool { return true })
		}
	}
}

// pairOff gives each free gold bracket the first free system bracket that fits, and both the verdict.
func pairOff(gold, system []bracket, v verdict, fits func(a, b string) bool) (pairs int) {
	for i := range gold {
		for len(system) > 0 && system[0].verdict != misplaced {
			system = system[1:]
		}
		for j := 0; j < len(system) && gold[i].verdict == misplaced; j++ {
			if system[j].verdict == misplaced && fits(gold[i].category, system[j].category) {
				gold[i].verdict, system[j].verdict = v, v
				pairs++
			}
		}
	}
	return pairs
}

// pairOffByLabel makes the pairs that pairOff would, in linear time on a long unary chain.
func pairOffByLabel(gold, system []bracket, equalLabels [][2]string) (pairs int) {
	free := map[string][]int{}
	for j, b := range system {
		free[b.category] = append(free[b.category], j)
	}
	for i, b := range gold {
		first := len(system)
		try := func(label string) {
			if list := free[label]; len(list) > 0 && equal(equalLabels, b.category, label) {
				first = min(first, list[0])
			}
		}
		try(b.category)
		for _, labels := range equalLabels {
			try(labels[0])
			try(labels[1])
		}
		if first < len(system) {
			label := system[first].category
			gold[i].verdict, system[first].verdict, free[label] = matched, matched, free[label][1:]
			pairs++
		}
	}
	return pairs
}

// findCrossing marks the system brackets that cross a gold one. Gold brackets nest,
// so it is enough to look at the innermost one around each end.
func (c *comparison) findCrossing() {
	n := int32(len(c.gold.words))
	starts, ends, open, next := c.innermostStart[:0], c.innermostEnd[:0], append(c.enclosing[:0], bracket{start: -1, end: n + 1}), c.gold.brackets
	for gap := range n + 1 {
		for open[len(open)-1].end <= gap {
			open = open[:len(open)-1]
		}
		starts, ends = append(starts, open[len(open)-1].start), append(ends, open[len(open)-1].end)
		for ; len(next) > 0 && next[0].start == gap; next = next[1:] {
			open = append(open, next[0])
		}
	}
	for i, b := range c.system.brackets {
		if ends[b.start] < b.end || starts[b.end] > b.start {
			c.system.brackets[i].verdict = crosses
			c.crossing++
		}
	}
	c.innermostStart, c.innermostEnd, c.enclosing = starts, ends, open
}
