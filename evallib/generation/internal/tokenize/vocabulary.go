package tokenize

import (
	"hash/maphash"
	"unicode/utf8"
)

// byteNumbers is how many numbers are set aside for tokens of one byte, which need no look-up.
const byteNumbers = 256

// A Vocabulary numbers the tokens of one segment, so that the measures compare
// small numbers and can use them as indexes. Its zero value is ready to use.
//
// It is a hash table of its own, since a map hashes each new token twice and is slow to clear.
type Vocabulary struct {
	slots   []int32 // a token's number, or 0; never more than a quarter full
	entries []entry
}

type entry struct {
	token string
	slot  int
}

var seed = maphash.MakeSeed()

// Reset forgets all tokens.
func (v *Vocabulary) Reset() {
	for _, e := range v.entries {
		v.slots[e.slot] = 0
	}
	v.entries = v.entries[:0]
}

// Size is above every number given since the last Reset.
func (v *Vocabulary) Size() int { return byteNumbers + len(v.entries) }

func (v *Vocabulary) number(token string) int32 {
	if len(token) == 1 {
		return int32(token[0])
	}
	if 4*len(v.entries) >= len(v.slots) {
		v.grow()
	}
	mask := len(v.slots) - 1
	for slot := int(maphash.String(seed, token)) & mask; ; slot = (slot + 1) & mask {
		if v.slots[slot] == 0 {
			v.slots[slot] = int32(v.Size())
			v.entries = append(v.entries, entry{token, slot})
			return v.slots[slot]
		}
		if number := v.slots[slot]; v.entries[number-byteNumbers].token == token {
			return number
		}
	}
}

func (v *Vocabulary) grow() {
	const fewestSlots = 2048
	old := v.entries
	v.slots, v.entries = make([]int32, max(fewestSlots, 2*len(v.slots))), nil
	for _, e := range old {
		v.number(e.token)
	}
}

// Tokens appends the number of each token.
func (v *Vocabulary) Tokens(numbers []int32, tokens []string) []int32 {
	for _, token := range tokens {
		numbers = append(numbers, v.number(token))
	}
	return numbers
}

// Characters appends the number of each character, with or without the spaces.
func (v *Vocabulary) Characters(numbers []int32, text string, withSpaces bool) []int32 {
	for i := 0; i < len(text); {
		if b := text[i]; b < utf8.RuneSelf {
			if b > ' ' || withSpaces || !IsSpace(rune(b)) {
				numbers = append(numbers, int32(b))
			}
			i++
			continue
		}
		r, size := utf8.DecodeRuneInString(text[i:])
		if withSpaces || !IsSpace(r) {
			numbers = append(numbers, v.number(text[i:i+size]))
		}
		i += size
	}
	return numbers
}
