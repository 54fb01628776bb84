package lists

import (
	"encoding/binary"
	"math"
	"slices"
)

// A Writer adds rows from one goroutine.
type Writer struct {
	builder *Builder
	numbers map[string]numbered
	latest  numbered
	counts  []int // of rows, by topic
	line    int   // of the next row
	pending part
	size    int // of the rows in pending.data, which is scratch space beyond that

	// The open span, which has no rows at the start of a chunk.
	topic      Topic
	rows, from int

	_ [64]byte // keeps two writers off one cache line
}

// A Topic stands for a topic's id while a set is built.
type Topic int32

type numbered struct {
	id    string
	topic Topic
}

// Number gives the Topic for an id, which must not be empty.
func (w *Writer) Number(id []byte) Topic {
	if string(id) != w.latest.id {
		var ok bool
		if w.latest, ok = w.numbers[string(id)]; !ok {
			name := string(id)
			n := w.builder.number(name)
			w.latest, w.counts = numbered{name, n}, append(w.counts, make([]int, max(0, int(n)+1-len(w.counts)))...)
			w.numbers[name] = w.latest
		}
	}
	return w.latest.topic
}

// Turn sets the topic of the rows that follow.
func (w *Writer) Turn(topic Topic) {
	if w.rows > 0 {
		w.pending.spans = appendSpan(w.pending.spans, w.topic, w.rows, w.size-w.from)
		w.counts[w.topic] += w.rows
	}
	w.topic, w.rows, w.from = topic, 0, w.size
}

// Seek sets the line of the next row; those after it are counted on from there.
// It is 0 if there is no file, and then the Builder must have no other writer.
func (w *Writer) Seek(line int) {
	if w.size == 0 {
		w.pending.jumps = append(w.pending.jumps[:0], jump{0, line})
	} else if line != w.line && line > 0 {
		w.pending.jumps = append(w.pending.jumps, jump{w.size, line})
	}
	w.line = line
}

// shortID is the length up to which an id is copied as a few whole words.
const shortID = 32

// Put copies a row of the current topic and line. rank is the file's rank column, or 0.
// It is quickest for a document that has spare capacity.
func (w *Writer) Put(document []byte, value float64, rank int) {
	const most = headerSize + 1 + shortID
	if len(document) > shortID || cap(document) < shortID || w.size+most > len(w.pending.data) {
		w.putAny(document, value, rank)
		return
	}
	row, id := (*[most]byte)(w.pending.data[w.size:]), (*[shortID]byte)(document[:shortID])
	putHeader(row[:], value, rank)
	row[headerSize] = byte(len(document))
	*(*[16]byte)(row[headerSize+1:]) = [16]byte(id[:])
	*(*[16]byte)(row[headerSize+17:]) = [16]byte(id[16:])
	w.size, w.rows, w.line = w.size+headerSize+1+len(document), w.rows+1, w.line+1
}

func putHeader(row []byte, value float64, rank int) {
	binary.LittleEndian.PutUint64(row, math.Float64bits(value))
	binary.LittleEndian.PutUint32(row[valueSize:], uint32(rank))
}

func (w *Writer) putAny(document []byte, value float64, rank int) {
	const fullChunk = 1<<offsetBits - 2*shortID
	if w.size >= fullChunk {
		line := w.line * min(1, w.pending.jumps[0].line) // without a file, it stays 0
		w.Flush()
		w.Seek(line)
	}
	if most := w.size + headerSize + binary.MaxVarintLen32 + max(len(document), shortID); cap(w.pending.data) < most {
		w.pending.data = slices.Grow(w.pending.data[:w.size], most)
	}
	row := w.pending.data[w.size:cap(w.pending.data)]
	putHeader(row, value, rank)
	start := headerSize + binary.PutUvarint(row[headerSize:], uint64(len(document)))
	w.size, w.rows, w.line = w.size+start+copy(row[start:], document), w.rows+1, w.line+1
	// Put stays within the length, and so within the offsets that a ref can hold.
	w.pending.data = w.pending.data[:min(cap(w.pending.data), fullChunk)]
}

// Add is Turn, Seek and Put. The ids must not be empty.
func (w *Writer) Add(line int, topic, document []byte, value float64, rank int) {
	if n := w.Number(topic); n != w.topic {
		w.Turn(n)
	}
	w.Seek(line)
	w.Put(document, value, rank)
}

// Append is Add for a row without a rank.
func (w *Writer) Append(line int, topic, document string, value float64) {
	w.Add(line, []byte(topic), []byte(document), value, 0)
}

// Flush ends a chunk. A writer must call it before it skips lines that another one takes.
func (w *Writer) Flush() {
	if w.size == 0 {
		return
	}
	w.Turn(w.topic)
	w.builder.keep(part{w.pending.data[:w.size], w.pending.spans, w.pending.jumps})
	w.pending.spans, w.pending.jumps, w.size, w.from = w.pending.spans[:0], nil, 0, 0
}
