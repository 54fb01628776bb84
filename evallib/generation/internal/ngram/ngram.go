// Package ngram counts the n-grams that an output shares with its references.
//
// No n-gram is ever built. Each gets a number from the number of its first n-1 tokens and its last token,
// and only those that both sides have are extended to the next order. So the time is linear in the texts.
package ngram

import (
	"math/bits"
	"slices"
)

// Total is the number of n-grams in a text of so many tokens.
func Total(tokens, n int) int { return max(0, tokens-n+1) }

// A Matcher holds the memory that counting needs. Its zero value is ready to use.
type Matcher struct {
	short direct

	slots []int32 // a hash table of the output's n-grams: 1 + an index in grams, or 0
	shift int
	grams []gram
	live  [][]occurrence // of the output, then of each reference
}

type gram struct {
	key         uint64
	inOutput    int32
	inReference int32 // in the reference being read
	matched     int32 // the most that any reference matches
}

// An occurrence is an n-gram in a text.
type occurrence struct {
	next int32 // the position after it
	gram int32
}

// Match sets matches[n-1] to the number of the output's n-grams that the references have. Counts are
// clipped: an n-gram is matched at most as often as it occurs in the one reference that has it most.
func (m *Matcher) Match(matches []int, output []int32, references ...[]int32) {
	if len(references) == 1 && m.short.match(matches, output, references[0]) {
		return
	}
	for len(m.live) <= len(references) {
		m.live = append(m.live, nil)
	}
	m.live[0] = everywhere(m.live[0], len(output))
	for r, reference := range references {
		m.live[r+1] = everywhere(m.live[r+1], len(reference))
	}
	for order := range matches {
		m.live[0] = m.extendOutput(m.live[0], output)
		matches[order] = 0
		for r, reference := range references {
			var gained int
			m.live[r+1], gained = m.extendReference(m.live[r+1], reference)
			matches[order] += gained
			if r+1 < len(references) {
				for _, o := range m.live[r+1] {
					m.grams[o.gram].inReference = 0
				}
			}
		}
		m.live[0] = m.keepMatched(m.live[0])
	}
}

// everywhere is the empty n-gram at each position.
func everywhere(live []occurrence, length int) []occurrence {
	live = slices.Grow(live[:0], length)[:length]
	for i := range live {
		live[i] = occurrence{next: int32(i)}
	}
	return live
}

func keyOf(o occurrence, text []int32) uint64 { return uint64(o.gram)<<32 | uint64(text[o.next]) }

// slot is where the key is, or else where it belongs.
func (m *Matcher) slot(key uint64) *int32 {
	const golden = 0x9e3779b97f4a7c15 // Fibonacci hashing
	for i := int(key * golden >> (m.shift & 63)); ; i = (i + 1) & (len(m.slots) - 1) {
		if slot := &m.slots[i]; *slot == 0 || m.grams[*slot-1].key == key {
			return slot
		}
	}
}

// extendOutput adds a token to each occurrence, and makes the table of the n-grams that result.
func (m *Matcher) extendOutput(live []occurrence, text []int32) []occurrence {
	// A sentence's table is kept sparse, for few collisions; a long text's is kept small.
	size := bits.Len(uint(max(2*len(live), min(8*len(live), 4096), 1)))
	m.shift = 64 - size
	m.slots = zeroed(m.slots, 1<<size)
	m.grams = m.grams[:0]
	kept := live[:0]
	for _, o := range live {
		if int(o.next) == len(text) {
			break
		}
		key := keyOf(o, text)
		slot := m.slot(key)
		if *slot == 0 {
			m.grams = append(m.grams, gram{key: key})
			*slot = int32(len(m.grams))
		}
		m.grams[*slot-1].inOutput++
		kept = append(kept, occurrence{o.next + 1, *slot - 1})
	}
	return kept
}

// extendReference adds a token to each occurrence and keeps those that the output has.
// It also gives how many it matches beyond the references before it.
func (m *Matcher) extendReference(live []occurrence, text []int32) (kept []occurrence, gained int) {
	kept = live[:0]
	for _, o := range live {
		if int(o.next) == len(text) {
			break
		}
		number := *m.slot(keyOf(o, text)) - 1
		if number < 0 {
			continue
		}
		g := &m.grams[number]
		g.inReference++
		matched := max(g.matched, min(g.inReference, g.inOutput))
		gained += int(matched - g.matched)
		g.matched = matched
		kept = append(kept, occurrence{o.next + 1, number})
	}
	return kept, gained
}

func (m *Matcher) keepMatched(live []occurrence) []occurrence {
	kept := 0
	for _, o := range live {
		live[kept] = o
		kept += int(min(m.grams[o.gram].matched, 1))
	}
	return live[:kept]
}

// Longest gives, for each token of a text, the length of the longest matched n-gram that covers it,
// up to order, or 0. Where clipping leaves some occurrences unmatched, those are matched that lie
// within a longer match, and then the first.
func Longest(text []int32, order int, others ...[]int32) []int {
	longest := make([]int, len(text))
	for n := order; n >= 1; n-- {
		allowed := map[string]int{}
		for _, other := range others {
			seen := map[string]int{}
			for i := range Total(len(other), n) {
				key := spelling(other[i : i+n])
				seen[key]++
				allowed[key] = max(allowed[key], seen[key])
			}
		}
		var outside []int
		for i := range Total(len(text), n) {
			if slices.Min(longest[i:i+n]) > n {
				allowed[spelling(text[i:i+n])]--
			} else {
				outside = append(outside, i)
			}
		}
		for _, i := range outside {
			key := spelling(text[i : i+n])
			if allowed[key] <= 0 {
				continue
			}
			allowed[key]--
			for j := i; j < i+n; j++ {
				longest[j] = max(longest[j], n)
			}
		}
	}
	return longest
}

func spelling(tokens []int32) string {
	key := make([]byte, 0, 4*len(tokens))
	for _, token := range tokens {
		key = append(key, byte(token), byte(token>>8), byte(token>>16), byte(token>>24))
	}
	return string(key)
}
