package lists

import (
	"bytes"
	"encoding/binary"
	"math/bits"
	"math/rand/v2"
	"slices"
	"sync"
)

// hashSeed differs between processes, so that no file can be made to collide. No result depends on it.
var hashSeed = sync.OnceValue(rand.Uint64)

// padding follows the last row of a chunk, since hashOf reads whole words and touch reads ahead.
const padding = 24

// odd spreads the bits of what it multiplies.
const odd = 0x9e3779b97f4a7c15

// hashOf hashes the first length bytes of padded.
func hashOf(padded []byte, length int, seed uint64) uint32 {
	for ; length > 8; padded, length = padded[8:], length-8 {
		high, low := bits.Mul64(seed^binary.LittleEndian.Uint64(padded), odd)
		seed = high ^ low
	}
	return lastHash(binary.LittleEndian.Uint64(padded)<<(uint(64-8*length)&63), seed)
}

func lastHash(word, seed uint64) uint32 {
	high, low := bits.Mul64(seed^word, odd)
	return uint32((high ^ low) * odd >> (64 - hashBits))
}

// An Index finds documents in a list. It is an open-addressed table of positions,
// sparse enough that most searches for an absent document end at their first slot.
type Index struct {
	list  List
	slots []uint32 // position + 1, or 0

	filter     filter
	likenesses func() *likenessIndex
}

// A filter has a bit for each hash that it was given, among some sixty times as many.
type filter []uint64

func newFilter(hashes int) filter { return make(filter, min(hashes+1, 1<<hashBits/64)) }

func (f filter) add(hash uint32) { f[home(hash, len(f))] |= 1 << (hash & 63) }

func (f filter) mayHave(hash uint32) bool { return f[home(hash, len(f))]&(1<<(hash&63)) != 0 }

// NewIndex indexes a list.
func NewIndex(list List) *Index {
	x := &Index{filter: newFilter(list.Len()), likenesses: sync.OnceValue(func() *likenessIndex { return newLikenessIndex(list) })}
	x.fill(list)
	for _, r := range list.refs {
		x.filter.add(r.hash())
	}
	return x
}

// home is the first slot to try.
func home(hash uint32, slots int) int { return int(uint64(hash) * uint64(slots) >> hashBits) }

// search goes on from a slot to the one that has the document, or to an empty one.
func (x *Index) search(at int, hash uint32, document func() []byte) int {
	for x.slots[at] != 0 {
		if r := x.list.refs[x.slots[at]-1]; r.hash() == hash && bytes.Equal(x.list.chunks.document(r), document()) {
			break
		}
		at = (at + 1) & (len(x.slots) - 1)
	}
	return at
}

// fill stops at a document that the list has twice, and gives its positions; else they are -1.
func (x *Index) fill(list List) (first, second int) {
	size := 1 << bits.Len(uint(4*list.Len()+8))
	slots := slices.Grow(x.slots[:0], size)[:size]
	clear(slots)
	x.list, x.slots = list, slots
	for i, r := range list.refs {
		at := home(r.hash(), size)
		if slots[at] != 0 {
			if at = x.search(at, r.hash(), func() []byte { return list.Document(i) }); slots[at] != 0 {
				return int(slots[at] - 1), i
			}
		}
		slots[at] = uint32(i + 1)
	}
	return -1, -1
}

// A Pair is a document's positions in another list and in an index's own.
type Pair struct{ There, Here int }

// Match appends, in other's order, the documents that both have.
func (x *Index) Match(both []Pair, other List) []Pair {
	kept := len(both)
	for i, r := range other.refs {
		if x.filter.mayHave(r.hash()) {
			both = append(both, Pair{There: i})
		}
	}
	// Touching scattered rows in a loop of their own lets the cache misses overlap.
	for i := kept; i < len(both); i++ {
		both[i].Here = int(other.chunks.row(other.refs[both[i].There])[headerSize])
	}
	for _, pair := range both[kept:] {
		hash := other.refs[pair.There].hash()
		at := x.search(home(hash, len(x.slots)), hash, func() []byte { return other.Document(pair.There) })
		if x.slots[at] != 0 {
			both[kept] = Pair{pair.There, int(x.slots[at] - 1)}
			kept++
		}
	}
	return both[:kept]
}

// Search gives a document's position among the first n, or -1. It needs no index.
func (l List) Search(document string, n int) int {
	var room [64]byte
	padded := append(append(room[:0], document...), make([]byte, padding)...)
	hash := hashOf(padded, len(document), hashSeed())
	for i, r := range l.refs[:min(n, len(l.refs))] {
		if r.hash() == hash && string(l.chunks.document(r)) == document {
			return i
		}
	}
	return -1
}

// Find gives a document's position in the list, or -1.
func (x *Index) Find(document string) int {
	padded := append([]byte(document), make([]byte, padding)...)
	hash := hashOf(padded, len(document), hashSeed())
	return int(x.slots[x.search(home(hash, len(x.slots)), hash, func() []byte { return padded[:len(document)] })]) - 1
}
