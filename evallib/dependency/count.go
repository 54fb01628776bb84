package dependency

import (
	"math/bits"

	"evalnb/evallib"
)

// A tally counts one system, by gold sentence. A system's word, token or sentence belongs where it begins.
type tally struct {
	*judgement
	goldSelected, systemSelected []bool
	counts                       evallib.Counts
}

func (t *tally) column(name string) []float64 {
	if t.counts[name] == nil {
		t.counts[name] = make([]float64, len(t.gold.sentences))
	}
	return t.counts[name]
}

// locator finds the gold sentence of offsets that come in order.
func (t *tally) locator() func(offset int32) int {
	at := 0
	return func(offset int32) int {
		for t.gold.sentences[at].end <= offset {
			at++
		}
		return at
	}
}

func (t *tally) countSpans(name, unit string, gold, system []span) {
	same, inGold, inSystem := t.column(name), t.column("gold_"+unit), t.column("system_"+unit)
	locate := t.locator()
	for _, g := range gold {
		inGold[locate(g.start)]++
	}
	locate = t.locator()
	for _, s := range system {
		for len(gold) > 0 && gold[0].start < s.start {
			gold = gold[1:]
		}
		sentence := locate(s.start)
		if inSystem[sentence]++; len(gold) > 0 && gold[0] == s {
			same[sentence]++
		}
	}
}

func (c *corpus) sentenceSpans() []span {
	spans := make([]span, len(c.sentences))
	for i, s := range c.sentences {
		spans[i] = s.span
	}
	return spans
}

type criterionColumns [criteria][]float64

func (c *criterionColumns) add(sentence int, v verdict) {
	for ; v != 0; v &= v - 1 {
		c[bits.TrailingZeros16(uint16(v))][sentence]++
	}
}

func (t *tally) countWords(s Scorer) {
	var found, right criterionColumns
	for c := range criteria {
		found[c], right[c] = t.column(c.name()), t.column(s.rightCount(c))
	}
	words, contentWords, alignedContent := t.column("gold_words"), t.column("gold_content_words"), t.column("aligned_content_words")
	for g, selected := range t.goldSelected {
		if w := &t.gold.words[g]; selected {
			found.add(int(w.sentence), t.verdicts[g])
			if words[w.sentence]++; w.class == content {
				contentWords[w.sentence]++
				alignedContent[w.sentence] += float64(t.verdicts[g] >> wordsRight & 1)
			}
		}
	}
	t.counts["aligned_words"] = found[wordsRight]
	systemWords, contentWords, locate, selects := t.column("system_words"), t.column("system_content_words"), t.locator(), s.selects()
	for i, selected := range t.systemSelected {
		if w := &t.system.words[i]; selected {
			sentence := locate(w.start)
			if systemWords[sentence]++; w.class == content {
				contentWords[sentence]++
			}
			if selects {
				right.add(sentence, t.ofSystem(i))
			}
		}
	}
	exact := t.column("exact_match")
	for i := range exact {
		if found[arcRight][i] == words[i] && right[arcRight][i] == systemWords[i] {
			exact[i] = 1
		}
	}
}

func (t *tally) sentence(item int) (both Sentence) {
	s := t.gold.sentences[item]
	for g := s.first; g < s.after; g++ {
		both.Gold = append(both.Gold, t.gold.export(int(g)))
	}
	for w, end := t.system.wordsIn(s.span); w < end; w++ {
		both.System = append(both.System, t.system.export(w))
	}
	return both
}
