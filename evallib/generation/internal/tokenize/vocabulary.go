package tokenize

import "unicode/utf8"

// byteNumbers is how many numbers are set aside for tokens of one byte, which need no look-up.
const byteNumbers = 256

// A Vocabulary numbers the tokens of one segment, so that the measures compare
// small numbers and can use them as indexes. Its zero value is ready to use.
type Vocabulary struct {
	numbers map[string]int32
}

// Reset forgets all tokens.
func (v *Vocabulary) Reset() {
	// Clearing takes as long as the map is large, so one long segment would slow all that follow.
	const mostKept = 1024
	if len(v.numbers) > mostKept {
		v.numbers = nil
	}
	clear(v.numbers)
}

// Size is above every number given since the last Reset.
func (v *Vocabulary) Size() int { return byteNumbers + len(v.numbers) }

func (v *Vocabulary) number(token string) int32 {
	if len(token) == 1 {
		return int32(token[0])
	}
	number, known := v.numbers[token]
	if !known {
		if v.numbers == nil {
			v.numbers = map[string]int32{}
		}
		number = int32(v.Size())
		v.numbers[token] = number
	}
	return number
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
