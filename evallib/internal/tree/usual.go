package tree

import (
	"encoding/binary"
	"math"
	"math/bits"
)

// A shortLabel is found by its bytes, packed into one number, which is several times faster than a map.
type shortLabel struct {
	packed uint64
	label  Label
}

func eightBytes(text string, at int) uint64 {
	return binary.LittleEndian.Uint64([]byte(text[at : at+8]))
}

// plainBytes counts those of eight bytes that precede the first that may end a word: white space and round brackets are all below *.
func plainBytes(eight uint64) int {
	const ones = 0x0101010101010101
	return bits.TrailingZeros64((eight-'*'*ones)&^eight&(0x80*ones)) / 8
}

// usualSpacing reads as much of a tagged tree as is written (NP (DT a) (NN man)), eight bytes at a time.
// It stops before anything else, faults included, and gives the phrase and depth that it has reached.
func (p *parser) usualSpacing(t *Tree, start int, current int32, depth int) (int32, int) {
	const goldenRatio, lookAhead = 0x9E3779B97F4A7C15, 32
	text, at := p.text, p.at
	for last := min(len(text), start+math.MaxInt32/2) - lookAhead; at < last; {
		if text[at] == ')' && depth > 0 && text[at-1] != '(' {
			t.Phrases[current].End = int32(len(t.Words))
			current, depth, at = t.Phrases[current].Parent, depth-1, at+1
			continue
		}
		if text[at] == ' ' {
			at++
		}
		eight := eightBytes(text, at+1)
		n := plainBytes(eight)
		if text[at] != '(' || n == 0 || n == 8 || text[at+1+n] != ' ' {
			break
		}
		packed := eight & (1<<(8*n) - 1)
		recent := &p.recent[packed*goldenRatio>>54]
		if recent.packed != packed {
			*recent = shortLabel{packed, p.bank.intern(text[at+1:at+1+n], p.labels)}
		}
		from := at + n + 2
		if text[from] == '(' && depth < p.depthLimit {
			t.Phrases = append(t.Phrases, Phrase{Label: recent.label, Parent: current, Start: int32(len(t.Words))})
			current, depth, at = int32(len(t.Phrases)-1), depth+1, from
			continue
		}
		to := from + plainBytes(eightBytes(text, from))
		if to == from+8 {
			to += plainBytes(eightBytes(text, to))
		}
		if from == to || text[to] != ')' {
			break
		}
		t.Words = append(t.Words, Word{recent.label, current, int32(from - start), int32(to - start)})
		at = to + 1
	}
	p.at = at
	return current, depth
}
