package alignment

import (
	"fmt"
	"slices"
	"strings"

	"evalnb/evallib/internal/diag"
	"evalnb/evallib/internal/names"
	"evalnb/evallib/internal/task"
)

// swapSign says what suggests that a system is the gold standard.
func (g *Gold) swapSign(s *System) string {
	const enough = 3
	goldSure, goldAll, _ := g.size()
	switch sure, all, _ := s.size(); {
	case g.hasScores && !s.hasScores:
		return "only the gold has an aligner's scores"
	case sure < all && goldSure == goldAll:
		return "only the system marks possible links, and all its links count alike"
	case g.isDirectional() && !s.isDirectional() && !s.isEmpty():
		return "only the gold gives each word of one language at most one link, as aligners do"
	case g.countBeads(bead.hasGap) == 0 && s.countBeads(bead.hasGap) >= enough:
		return "only the system has beads that skip a sentence, which aligners don't make"
	case g.countBeads(bead.isNull) == 0 && s.countBeads(bead.isNull) >= enough && g.leavesOutSentences():
		return "the gold leaves sentences out, and only the system lists those without a translation, which count as wrong"
	}
	return ""
}

// isDirectional reports whether, in many sentences, the words of one side have one link at most
// while those of the other often have more.
func (c *corpus) isDirectional() bool {
	const enough = 50
	var extra [2]int
	for _, p := range c.pairs {
		for side, words := range linkedWords(p.all) {
			extra[side] += len(p.all) - words
		}
		if min(extra[0], extra[1]) > 0 {
			return false
		}
	}
	return max(extra[0], extra[1]) >= enough
}

// linkedWords counts the words on each side that have a link.
func linkedWords(links []Link) (words [2]int) {
	positions := make([]int, len(links))
	for side := range words {
		for i, l := range links {
			positions[i] = [2]int{l.Source, l.Target}[side]
		}
		slices.Sort(positions)
		words[side] = len(slices.Compact(positions))
	}
	return words
}

func (b bead) hasGap() bool {
	return slices.ContainsFunc(b[:], func(side []int) bool { return len(side) > 0 && side[len(side)-1]-side[0] >= len(side) })
}

func (c *corpus) countBeads(is func(bead) bool) (n int) {
	for _, d := range c.documents {
		for _, b := range d.beads {
			if is(b) {
				n++
			}
		}
	}
	return n
}

func (c *corpus) leavesOutSentences() bool {
	return slices.ContainsFunc(c.documents, func(d document) bool {
		x := newIndex(d.beads)
		return len(x.holders[sourceSide]) < x.extent[sourceSide]-1 || len(x.holders[targetSide]) < x.extent[targetSide]-1
	})
}

// checkLinks looks for the mistakes that still give a plausible number.
func checkLinks(gold, system *corpus, links [][]Link, report *task.Report) {
	const sample, clearGain = 500, 10
	hits := func(move func(Link) Link) (n int) {
		for i, p := range gold.pairs[:min(sample, len(gold.pairs))] {
			for _, l := range links[i] {
				if has(p.all, move(l)) {
					n++
				}
			}
		}
		return n
	}
	best, advice := hits(func(l Link) Link { return l })+clearGain, ""
	for _, other := range []struct {
		advice string
		move   func(Link) Link
	}{
		{"with source and target swapped; check its direction", func(l Link) Link { return Link{l.Target, l.Source} }},
		{"with 1 added to each position; check GoldBase and SystemBase", func(l Link) Link { return Link{l.Source + 1, l.Target + 1} }},
		{"with 1 taken from each position; check GoldBase and SystemBase", func(l Link) Link { return Link{l.Source - 1, l.Target - 1} }},
	} {
		if n := hits(other.move); n > best {
			best, advice = n, other.advice
		}
	}
	if advice != "" {
		report.Warnf(diag.OddContent, "would match more gold links %s", advice)
	}
	report.Add(lastSentenceDoubts(gold, system, links)...)
}

// lastSentenceDoubts notices a file that links a smaller share of its last sentence, beside the other file, than of any other.
func lastSentenceDoubts(gold, system *corpus, links [][]Link) []diag.Diagnostic {
	const enoughSentences, clearGap = 20, 4
	if len(links) < enoughSentences || !gold.mayLackLinks && !system.mayLackLinks {
		return nil
	}
	words := func(links []Link) float64 { n := linkedWords(links); return float64(n[sourceSide] + n[targetSide] + 1) }
	last := len(links) - 1
	short, inGold, inSystem := system, words(gold.pairs[last].all), words(links[last])
	if inGold < inSystem {
		short = gold
	}
	if !short.mayLackLinks || links[last] == nil || max(inGold-inSystem, inSystem-inGold) < clearGap {
		return nil
	}
	for i, p := range gold.pairs[:last] {
		ratio := words(links[i]) / words(p.all)
		if short == system && ratio <= inSystem/inGold || short == gold && ratio >= inSystem/inGold {
			return nil
		}
	}
	warning := diag.Warnf(diag.CutOff, "links unusually few words of its last sentence, %d; is it cut off?", gold.pairs[last].number)
	if short == gold {
		warning.Text = "is scored against a gold that may be cut off: " + gold.origin + " " + warning.Text
	}
	return []diag.Diagnostic{warning}
}

// textDoubts notices a text file with a line too many, such as a title, which shifts every sentence.
func textDoubts(gold *corpus, indexes []*index) []string {
	for i, d := range gold.documents {
		for side, sentences := range d.sentences {
			n := len(sentences)
			for n > 0 && strings.TrimSpace(sentences[n-1]) == "" {
				n--
			}
			if aligned := indexes[i].extent[side]; gold.texts != nil && n > aligned {
				return []string{fmt.Sprintf("the %s text of document %s has %s, and the gold aligns the first %d; every line is a sentence, so has it a title or a comment, or is the gold cut off?",
					sideName(side), d.name, names.Count(n, "line"), aligned)}
			}
		}
	}
	return nil
}

// checkBeads notices files that are cut off, are for another text, or go the other way.
func checkBeads(trials []trial, outputs []document, report *task.Report) {
	var doubts []diag.Diagnostic
	for i, t := range trials {
		if doubt, found := t.doubt(outputs[i].file); found {
			doubts = append(doubts, doubt)
		}
	}
	if len(doubts) > 1 {
		doubts[0].Text += fmt.Sprintf(" (and the like in %s more)", names.Count(len(doubts)-1, "document"))
	}
	report.Add(doubts[:min(1, len(doubts))]...)
}

func (t *trial) doubt(systemPath string) (d diag.Diagnostic, found bool) {
	const sample, clearGain = 500, 10
	gain := 0
	for _, b := range t.system.beads[:min(sample, len(t.system.beads))] {
		if strict, _ := t.gold.judge(b); strict {
			gain--
		}
		if strict, _ := t.gold.judge(bead{b[targetSide], b[sourceSide]}); strict {
			gain++
		}
	}
	switch {
	case gain > clearGain:
		return diag.Warnf(diag.OddContent, "would match more gold beads of document %s with source and target swapped; check its direction", t.name), true
	case t.system.stopsShortOf(t.gold, systemPath != ""):
		return diag.Warnf(diag.CutOff, "aligns %s of document %s, and the gold %s; is it cut off, or for another text?",
			reach(t.system.extent), t.name, reach(t.gold.extent)), true
	case t.gold.stopsShortOf(t.system, t.file != ""):
		return diag.Warnf(diag.CutOff, "aligns %s of document %s, but the gold aligns %s; is the gold cut off, or for another text?",
			reach(t.system.extent), t.name, reach(t.gold.extent)), true
	}
	return d, false
}

func reach(extent [2]int) string {
	return fmt.Sprintf("the first %d source and %d target sentences", extent[sourceSide], extent[targetSide])
}

// stopsShortOf allows for an aligner that leaves out the sentences without a translation: it may fall short on
// one side. Typed beads can't have been cut off, so they must fall far short.
func (x *index) stopsShortOf(other *index, isFile bool) bool {
	var gaps [2]int
	for side := range gaps {
		if gaps[side] = other.extent[side] - x.extent[side]; gaps[side] > 5 && 10*gaps[side] > other.extent[side] {
			return true
		}
	}
	least, most := min(gaps[0], gaps[1]), max(gaps[0], gaps[1])
	return isFile && (least > 0 || most > 0 && slices.ContainsFunc(x.beads, bead.isNull))
}
