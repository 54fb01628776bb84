package lists

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"math/bits"
	"slices"
)

// A spelling sums up how a list writes its ids. It shows of most pairs of lists that they
// can't hold two spellings of one id, so that no id needs a second look.
type spelling struct {
	lengths   uint64 // a bit for each length, modulo 64
	nonDigits uint64 // high bits, for anything but a digit and for a leading zero
	capitals  uint64 // the top two bits of each byte, for capitals and letters beyond ASCII
}

const (
	everyByte = 0x0101010101010101
	highBits  = 0x80 * everyByte
)

// add takes in the first length bytes of padded.
func (s *spelling) add(padded []byte, length int) {
	s.addStart(padded[0], length)
	for ; length > 8; padded, length = padded[8:], length-8 {
		s.addWord(binary.LittleEndian.Uint64(padded), 0)
	}
	s.addWord(binary.LittleEndian.Uint64(padded), uint(64-8*length)&63)
}

func (s *spelling) addStart(first byte, length int) {
	if s.lengths |= 1 << (length & 63); first == '0' && length > 1 {
		s.nonDigits |= highBits
	}
}

func (s *spelling) addWord(word uint64, unusedBits uint) {
	digits := (word ^ '0'*everyByte) << unusedBits
	s.nonDigits |= digits | (digits + (0x80-10)*everyByte)
	s.capitals |= (word &^ (word << 1)) << unusedBits
}

// isUniform is true if all ids of both are plain numbers, or all are of one length and in lower case.
func (s spelling) isUniform(other spelling) bool {
	return (s.nonDigits|other.nonDigits)&highBits == 0 ||
		bits.OnesCount64(s.lengths|other.lengths) == 1 && (s.capitals|other.capitals)&(0xc0*everyByte) == 0
}

func isSeparator(c byte) bool { return c == '_' || c == '-' || c == ':' || c == '/' || c == '.' }

// likeness hashes what case, padding and a prefix leave alone: an id's numbers or, without any,
// its last word. tail is the same for what follows the first separator.
func likeness(id []byte) (whole, tail uint32) {
	if n := len(id) - 2; n > 0 && id[n] == '.' && id[n+1] == '0' {
		id = id[:n]
	}
	var all, later uint64
	separated := false
	for i := 0; i < len(id); {
		if c := id[i]; c-'0' > 9 {
			if i++; !separated && isSeparator(c) {
				later, separated = 0, true
			}
			continue
		}
		var number uint64
		for ; i < len(id) && id[i]-'0' <= 9; i++ {
			number = number*10 + uint64(id[i]-'0')
		}
		all, later = (all+number+1)*odd, (later+number+1)*odd
	}
	if later == 0 {
		for _, c := range id[bytes.LastIndexAny(id, "_-:/.")+1:] {
			if c |= 'a' - 'A'; c-'a' < 26 {
				later = (later + uint64(c)) * odd
			}
		}
	}
	return uint32(cmp.Or(all, later) >> (64 - hashBits)), uint32(later >> (64 - hashBits))
}

// asPrefixed marks a likeness as one for the tail of the other id: of two ids, only one may lose a prefix.
func asPrefixed(hash uint32) uint32 { return hash ^ 0x5a5a5a }

// A likenessIndex finds the positions of documents by their likeness.
type likenessIndex struct {
	filter  filter
	entries []uint64 // a likeness above a position, sorted
}

func newLikenessIndex(list List) *likenessIndex {
	x := &likenessIndex{newFilter(3 * list.Len()), make([]uint64, 0, 3*list.Len())}
	add := func(hash uint32, position int) {
		x.filter.add(hash)
		x.entries = append(x.entries, uint64(hash)<<32|uint64(position))
	}
	for i := range list.Len() {
		whole, tail := likeness(list.Document(i))
		add(whole, i)
		if add(asPrefixed(whole), i); tail != whole {
			add(tail, i)
		}
	}
	slices.Sort(x.entries)
	return x
}

// Similar narrows two lists down to the documents that may be one document spelt in two ways.
// It leaves out those that both have.
func (x *Index) Similar(other List, both []Pair) (here, there []string) {
	if len(both) == other.Len() || len(both) == x.list.Len() || x.list.spelling.isUniform(other.spelling) {
		return nil, nil
	}
	index := x.likenesses()
	taken, seen := make([]bool, x.list.Len()), map[uint32]bool{}
	for _, pair := range both {
		taken[pair.Here] = true
	}
	hasSimilar := func(hash uint32) bool {
		at, _ := slices.BinarySearch(index.entries, uint64(hash)<<32)
		from := at
		for ; !seen[hash] && at < len(index.entries) && uint32(index.entries[at]>>32) == hash; at++ {
			if position := uint32(index.entries[at]); !taken[position] {
				taken[position], here = true, append(here, string(x.list.Document(int(position))))
			}
		}
		if at > from {
			seen[hash] = true
		}
		return seen[hash]
	}
	for i := range other.Len() {
		if len(both) > 0 && both[0].There == i {
			both = both[1:]
			continue
		}
		whole, tail := likeness(other.Document(i))
		found := index.filter.mayHave(whole) && hasSimilar(whole)
		if (tail != whole && index.filter.mayHave(asPrefixed(tail)) && hasSimilar(asPrefixed(tail))) || found {
			there = append(there, string(other.Document(i)))
		}
	}
	return here, there
}
