package dependency

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"
	"unicode/utf8"

	"golang.org/x/text/cases"
	"golang.org/x/text/language"

	"evalnb/evallib/internal/textfile"
	"evalnb/evallib/progress"
	"evalnb/internal/limit"
)

var overlapLimit = limit.Limit{Variable: "EVALNB_MAX_WORD_PAIRS", Default: 1 << 24}

// An alignment pairs the words of two analyses of one text.
type alignment struct {
	gold             *Gold
	system           *System
	goldOf, systemOf []int32 // each word's partner, or unaligned
	lower            cases.Caser
}

func (s *System) place(sentence int32) string {
	if s.source.Path == "" {
		return fmt.Sprintf("%s, sentence %d", s.name, sentence+1)
	}
	return fmt.Sprint(s.source.Path, ":", s.sentences[sentence].line)
}

func sameText(gold *Gold, system *System) error {
	g, s := gold.characters, system.characters
	if bytes.Equal(g, s) {
		return nil
	}
	at := 0
	for at < len(g) && at < len(s) && g[at] == s[at] {
		at++
	}
	for at < len(g) && !utf8.RuneStart(g[at]) {
		at--
	}
	name, goldSentence := cmp.Or(system.source.Path, system.name), gold.ids()[gold.sentenceAt(at)]
	switch at {
	case len(s):
		return fmt.Errorf("%s ends at sentence %s of the gold standard, with text still to come: is it cut off?", name, goldSentence)
	case len(g):
		return fmt.Errorf("%s: the text goes on after the gold standard's has ended: is the gold cut off?", system.place(system.sentenceAt(at)))
	}
	const shown = 24
	excerpt := func(text []byte) string {
		return textfile.Excerpt(bytes.ToValidUTF8(text[at:min(len(text), at+shown)], nil))
	}
	return fmt.Errorf("%s: the text has %s where sentence %s of the gold standard has %s; only spaces may differ",
		system.place(system.sentenceAt(at)), excerpt(s), goldSentence, excerpt(g))
}

func (c *corpus) sentenceAt(offset int) int32 {
	i, _ := slices.BinarySearchFunc(c.sentences, offset+1, func(s sentence, end int) int { return cmp.Compare(int(s.end), end) })
	return int32(min(i, len(c.sentences)-1))
}

// align pairs words that cover the same characters, and those in multiword tokens by their forms.
func align(gold *Gold, system *System, work *progress.Task) (*alignment, error) {
	if err := sameText(gold, system); err != nil {
		return nil, err
	}
	a := &alignment{
		gold: gold, system: system, lower: cases.Lower(language.Und),
		goldOf: slices.Repeat([]int32{unaligned}, len(system.words)), systemOf: slices.Repeat([]int32{unaligned}, len(gold.words)),
	}
	for g, s := 0, 0; g < len(gold.words) && s < len(system.words); {
		switch gw, sw := &gold.words[g], &system.words[s]; {
		case gw.multiword || sw.multiword:
			reach := sw.end
			if gw.multiword {
				reach = gw.end
			}
			// A plain word that begins before the multiword token has no part in it.
			if !sw.multiword && sw.start < gw.start {
				s++
			} else if !gw.multiword && gw.start < sw.start {
				g++
			}
			goldEnd, systemEnd := a.endOfRegion(g, s, reach)
			if err := a.pairByForm(g, goldEnd, s, systemEnd, work); err != nil {
				return nil, err
			}
			g, s = goldEnd, systemEnd
		case gw.span == sw.span:
			a.pair(g, s)
			g, s = g+1, s+1
		case gw.start <= sw.start:
			g++
		default:
			s++
		}
	}
	return a, nil
}

func (a *alignment) pair(g, s int) { a.systemOf[g], a.goldOf[s] = int32(s), int32(g) }

// endOfRegion passes the words up to a character, which moves on with each multiword token that overlaps it.
func (a *alignment) endOfRegion(g, s int, reach int32) (int, int) {
	gold, system := a.gold.words, a.system.words
	within := func(words []word, i int) bool {
		return i < len(words) && (words[i].end <= reach || words[i].multiword && words[i].start < reach)
	}
	for within(gold, g) || within(system, s) {
		var taken *word
		if g < len(gold) && (s == len(system) || gold[g].start <= system[s].start) {
			taken, g = &gold[g], g+1
		} else {
			taken, s = &system[s], s+1
		}
		if taken.multiword {
			reach = max(reach, taken.end)
		}
	}
	return g, s
}

func (a *alignment) lowerForms(c *corpus, first, end int) []string {
	forms := make([]string, end-first)
	for i := range forms {
		w := &c.words[first+i]
		if forms[i] = c.field(w, formColumn); !w.multiword {
			forms[i] = withoutSpaces(forms[i])
		}
		forms[i] = a.lower.String(forms[i])
	}
	return forms
}

// pairByForm pairs a longest common subsequence of lower-cased forms.
func (a *alignment) pairByForm(g, goldEnd, s, systemEnd int, work *progress.Task) error {
	for g < goldEnd && s < systemEnd && a.gold.words[g].multiword == a.system.words[s].multiword &&
		a.gold.field(&a.gold.words[g], formColumn) == a.system.field(&a.system.words[s], formColumn) {
		a.pair(g, s)
		g, s = g+1, s+1
	}
	if g == goldEnd || s == systemEnd {
		return nil
	} else if int64(goldEnd-g)*int64(systemEnd-s) > overlapLimit.Value() {
		return fmt.Errorf("%s: multiword tokens overlap across %d gold and %d system words, which make more pairs to align than %v",
			a.system.place(a.system.words[s].sentence), goldEnd-g, systemEnd-s, overlapLimit)
	}
	gold, system := a.lowerForms(&a.gold.corpus, g, goldEnd), a.lowerForms(&a.system.corpus, s, systemEnd)
	width := len(system) + 1
	longest := make([]int32, (len(gold)+1)*width) // of what follows each pair of positions
	for i := len(gold) - 1; i >= 0; i-- {
		for j := len(system) - 1; j >= 0; j-- {
			if at := i*width + j; gold[i] == system[j] {
				longest[at] = longest[at+width+1] + 1
			} else {
				longest[at] = max(longest[at+width], longest[at+1])
			}
		}
		if err := work.Add(0); err != nil {
			return err
		}
	}
	for i, j := 0, 0; i < len(gold) && j < len(system); {
		switch at := i*width + j; {
		case gold[i] == system[j]:
			a.pair(g+i, s+j)
			i, j = i+1, j+1
		case longest[at] == longest[at+width]:
			i++
		default:
			j++
		}
	}
	return nil
}
