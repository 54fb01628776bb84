// Package lists stores, for each topic, documents in descending order of a value:
// a run by its scores, or judgments by their grades.
//
// A row is written once, into the chunk of the block that it was read from, and never
// moves; a list is references to rows. So millions of rows leave no garbage and no
// pointers to scan, in whatever order their topics come.
package lists

import (
	"encoding/binary"
	"math"
)

// A Set holds a list for each topic, in the order that the topics first appear.
type Set struct {
	Topics []string
	Rows   int
	// Interleaved says that most rows had another topic than the row before.
	Interleaved bool

	position  map[string]int
	refs      [][]ref
	spellings []spelling
	chunks    chunks
}

// A ref packs a row's chunk, its offset there, and a hash of its document.
// So looking a run's documents up reads no row unless it is likely to match.
type ref uint64

const (
	hashBits   = 24
	offsetBits = 21
)

func refAt(chunk, offset int) ref { return (ref(chunk)<<offsetBits | ref(offset)) << hashBits }

func (r ref) chunk() int   { return int(r >> (offsetBits + hashBits)) }
func (r ref) offset() int  { return int(r>>hashBits) & (1<<offsetBits - 1) }
func (r ref) hash() uint32 { return uint32(r) & (1<<hashBits - 1) }

// chunks hold rows: eight bytes of value, four of rank, and
// the document after its length, which is a varint.
type chunks [][]byte

const (
	valueSize  = 8
	headerSize = valueSize + 4
)

func (c chunks) row(r ref) []byte { return c[r.chunk()][r.offset():] }

// touch reads from scattered rows in a short loop, so that their cache misses overlap.
func (c chunks) touch(refs []ref) (sum byte) {
	for _, r := range refs {
		if r != follows {
			row := (*[headerSize + padding]byte)(c.row(r))
			sum += row[0] + row[len(row)-1]
		}
	}
	return sum
}

func valueOf(row []byte) float64 { return math.Float64frombits(binary.LittleEndian.Uint64(row)) }

func rankOf(row []byte) uint32 { return binary.LittleEndian.Uint32(row[valueSize:]) }

// extent gives where a row's document starts, and where it and the row end.
func extent(row []byte) (start, end int) {
	length, start := numberAt(row, headerSize)
	return start, start + length
}

func numberAt(data []byte, at int) (n, next int) {
	for shift := uint(0); ; shift += 7 {
		b := data[at]
		at++
		if n |= int(b&0x7f) << (shift & 63); b < 0x80 {
			return n, at
		}
	}
}

func (c chunks) document(r ref) []byte {
	row := c.row(r)
	start, end := extent(row)
	return row[start:end]
}

// Find gives a topic's position in Topics.
func (s *Set) Find(topic string) (int, bool) {
	i, ok := s.position[topic]
	return i, ok
}

// At gives the list of the topic at a position.
func (s *Set) At(position int) List { return List{s.refs[position], s.chunks, s.spellings[position]} }

// Of gives a topic's list, which is empty if the set lacks the topic.
func (s *Set) Of(topic string) List {
	if i, ok := s.position[topic]; ok {
		return s.At(i)
	}
	return List{}
}

// A List is one topic's documents: highest value first, then by id, bytewise descending.
type List struct {
	refs     []ref
	chunks   chunks
	spelling spelling
}

// Len is the number of documents.
func (l List) Len() int { return len(l.refs) }

// Value is the score or grade of the document at a position, counted from 0.
func (l List) Value(i int) float64 { return valueOf(l.chunks.row(l.refs[i])) }

// Document is the id at a position. It must not be changed.
func (l List) Document(i int) []byte { return l.chunks.document(l.refs[i]) }

// Documents copies the first n ids, or all if there are fewer.
func (l List) Documents(n int) []string {
	documents := make([]string, min(n, l.Len()))
	for i := range documents {
		documents[i] = string(l.Document(i))
	}
	return documents
}
