package constituency

import (
	"slices"

	"evalnb/evallib/internal/tree"
)

// labelFacts is what the parameters say of one label, worked out once.
type labelFacts struct {
	category                    string
	deletesWord, deletesBracket bool
	addsToLength, isQuote       bool
}

type verdict int8

const (
	misplaced verdict = iota
	matched
	mislabelled
	crosses
)

type bracket struct {
	category   string
	start, end int32 // among the scored words
	phrase     int32
	verdict    verdict
}

// A side is the gold's or the system's trees, with working space for the sentence in hand.
type side struct {
	bank                 *tree.Bank
	facts                []labelFacts
	deleteUnlabelledRoot bool

	tree     *tree.Tree
	scored   []bool  // by word
	words    []int32 // the scored ones
	before   []int32 // by word: how many scored ones precede it
	brackets []bracket

	// restored lists the quotes that were put back. Among adjacent quotes EVALB can put one back twice, and then counts it twice.
	restored []int32
}

func newSide(bank *tree.Bank, p *Parameters) side {
	s := side{bank: bank, facts: make([]labelFacts, len(bank.Labels)), deleteUnlabelledRoot: p.DeleteUnlabelledRoot && bank.Notation != tree.Unlabelled}
	for i, label := range bank.Labels {
		category := tree.Category(label)
		s.facts[i] = labelFacts{
			category:       category,
			deletesWord:    slices.Contains(p.Delete, label),
			deletesBracket: slices.ContainsFunc(p.Delete, func(d string) bool { return equal(p.EqualLabels, d, category) }),
			addsToLength:   !slices.Contains(p.DeleteForLength, label),
			isQuote:        slices.Contains(p.Quotes, label),
		}
	}
	return s
}

// start turns to a sentence, and deletes words by this side's own tags.
func (s *side) start(sentence int) {
	s.tree = &s.bank.Trees[sentence]
	s.scored, s.brackets, s.restored = s.scored[:0], s.brackets[:0], s.restored[:0]
	for _, w := range s.tree.Words {
		s.scored = append(s.scored, !s.facts[w.Tag].deletesWord)
	}
	s.number()
}

// number must follow any change to scored.
func (s *side) number() {
	s.words, s.before = s.words[:0], s.before[:0]
	for i, scored := range s.scored {
		s.before = append(s.before, int32(len(s.words)))
		if scored {
			s.words = append(s.words, int32(i))
		}
		if first := slices.Index(s.restored, int32(i)); first >= 0 {
			for _, again := range s.restored[first+1:] {
				if again == int32(i) {
					s.words = append(s.words, again)
				}
			}
		}
	}
	s.before = append(s.before, int32(len(s.words)))
}

func (s *side) word(scored int) string { return s.tree.Text(int(s.words[scored])) }

func (s *side) tag(word int32) string { return s.bank.Labels[s.tree.Words[word].Tag] }

// length counts punctuation but not traces.
func (s *side) length() int {
	n := 0
	for _, w := range s.tree.Words {
		if s.facts[w.Tag].addsToLength {
			n++
		}
	}
	return n
}

// spoken lists the words that count in the length.
func (s *side) spoken(dst []int32) []int32 {
	for i, w := range s.tree.Words {
		if s.facts[w.Tag].addsToLength {
			dst = append(dst, int32(i))
		}
	}
	return dst
}

func (s *side) deletes(p tree.Phrase) bool {
	return s.facts[p.Label].deletesBracket || s.deleteUnlabelledRoot && p.Label == 0 && p.Parent == tree.None
}

// findBrackets lists the brackets that count: by start, and the longer first.
func (s *side) findBrackets() {
	s.brackets = s.brackets[:0]
	for i, p := range s.tree.Phrases {
		if start, end := s.before[p.Start], s.before[p.End]; start < end && !s.deletes(p) {
			s.brackets = append(s.brackets, bracket{category: s.facts[p.Label].category, start: start, end: end, phrase: int32(i)})
		}
	}
}

// borrowDeletions gives a side without tags the other's idea of what is punctuation.
func (s *side) borrowDeletions(tagged *side) {
	from := tagged.spoken(nil)
	if len(from) != len(s.scored) {
		return
	}
	for i, word := range from {
		s.scored[i] = tagged.scored[word]
	}
	s.number()
}

type quote struct {
	word, position int32
}

func (s *side) quotes() []quote {
	const most = 20 // as in EVALB
	var quotes []quote
	for i, w := range s.tree.Words {
		if text := s.tree.Text(i); s.facts[w.Tag].isQuote && (text == "'" || text == `"` || text == "/") && len(quotes) < most {
			quotes = append(quotes, quote{int32(i), s.before[i]})
		}
	}
	return quotes
}

// restoreQuotes puts back a quote that one side deleted as punctuation and the other kept as a word.
func restoreQuotes(gold, system *side) {
	restore := func(s *side, rest []quote) {
		s.scored[rest[0].word], s.restored = true, append(s.restored, rest[0].word)
		for i := range rest {
			rest[i].position++
		}
	}
	goldQuotes, systemQuotes := gold.quotes(), system.quotes()
	for i, q := range systemQuotes {
		for j := range goldQuotes {
			if goldQuotes[j].position != q.position {
				continue
			}
			goldDeletes := gold.facts[gold.tree.Words[goldQuotes[j].word].Tag].deletesWord
			systemDeletes := system.facts[system.tree.Words[q.word].Tag].deletesWord
			if goldDeletes && !systemDeletes {
				restore(gold, goldQuotes[j:])
			} else if systemDeletes && !goldDeletes {
				restore(system, systemQuotes[i:])
			}
		}
	}
	gold.number()
	system.number()
}
