package lists

import (
	"encoding/binary"
	"slices"
	"sync"
)

// A Builder collects rows from one or more writers. Its zero value is ready.
type Builder struct {
	mu      sync.Mutex
	numbers map[string]Topic
	topics  []string // by number, which depends on the writers' timing
	writers []*Writer
	parts   []part

	rows, spans arena // apart, since only the rows live on
}

// A part is a chunk with what is needed to sort its rows into topics.
type part struct {
	data  []byte
	spans []byte // the stretches of rows that have one topic
	jumps []jump // the first is for the first row
}

// appendSpan writes three words: the number of rows above a zero byte, the topic, and the size.
// A lone short row, which is what interleaved topics give, takes one: the topic above the size.
func appendSpan(spans []byte, topic Topic, rows, size int) []byte {
	order := binary.LittleEndian
	if rows == 1 && size <= 0xff && topic < 1<<24 {
		return order.AppendUint32(spans, uint32(topic)<<8|uint32(size))
	}
	return order.AppendUint32(order.AppendUint32(order.AppendUint32(spans, uint32(rows)<<8), uint32(topic)), uint32(size))
}

// A jump gives the line of a row that doesn't follow on from the row before.
type jump struct{ offset, line int }

// NewWriter may be called from any goroutine.
func (b *Builder) NewWriter() *Writer {
	w := &Writer{builder: b, numbers: map[string]numbered{}}
	b.mu.Lock()
	defer b.mu.Unlock()
	b.writers = append(b.writers, w)
	return w
}

func (b *Builder) number(topic string) Topic {
	b.mu.Lock()
	defer b.mu.Unlock()
	n, ok := b.numbers[topic]
	if !ok {
		if b.numbers == nil {
			b.numbers = map[string]Topic{}
		}
		n = Topic(len(b.topics))
		b.numbers[topic], b.topics = n, append(b.topics, topic)
	}
	return n
}

// keep copies a part out of its writer's scratch space.
func (b *Builder) keep(p part) {
	b.mu.Lock()
	kept := part{b.rows.take(len(p.data) + padding), b.spans.take(len(p.spans)), p.jumps}
	b.parts = append(b.parts, kept)
	b.mu.Unlock()
	copy(kept.data, p.data)
	copy(kept.spans, p.spans)
}

// follows stands for the row after the one before it in the list. Chunk 0 is unused, so no row is there.
const follows ref = 0

// group makes each topic's list, in the order of the file. Only the first row of a span gets its
// reference here: the rest are left for the cores to share.
func (b *Builder) group() *Set {
	s := &Set{position: make(map[string]int, len(b.topics)), chunks: chunks{nil}}
	counts := make([]int, len(b.topics))
	for _, w := range b.writers {
		w.Flush()
		for n, rows := range w.counts {
			counts[n] += rows
			s.Rows += rows
		}
	}
	slices.SortStableFunc(b.parts, func(p, q part) int { return p.jumps[0].line - q.jumps[0].line })
	all := newRefs(s.Rows)
	next := slices.Repeat([]int{-1}, len(b.topics)) // where in all each topic's next row goes
	used, turns, order := 0, 0, binary.LittleEndian
	for _, p := range b.parts {
		r := refAt(len(s.chunks), 0)
		s.chunks = append(s.chunks, p.data)
		for spans := p.spans; len(spans) >= 4; spans = spans[4:] {
			word := order.Uint32(spans)
			n, rows, size := word>>8, 1, int(word&0xff)
			if size == 0 {
				n, rows, size, spans = order.Uint32(spans[4:]), int(word>>8), int(order.Uint32(spans[8:])), spans[8:]
			}
			if next[n] < 0 {
				s.position[b.topics[n]] = len(s.Topics)
				s.Topics, s.refs = append(s.Topics, b.topics[n]), append(s.refs, all[used:used+counts[n]])
				next[n], used = used, used+counts[n]
			}
			all[next[n]], turns = r, turns+1
			next[n], r = next[n]+rows, r+refAt(0, size)
		}
	}
	s.Interleaved = 2*turns > s.Rows
	return s
}

// line finds the line that a row was read from.
func (b *Builder) line(r ref) int {
	p := b.parts[r.chunk()-1]
	from := p.jumps[0]
	for _, j := range p.jumps {
		if j.offset <= r.offset() {
			from = j
		}
	}
	for ; from.line > 0 && from.offset < r.offset(); from.line++ {
		_, size := extent(p.data[from.offset:])
		from.offset += size
	}
	return from.line
}
