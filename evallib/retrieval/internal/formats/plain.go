package formats

import (
	"bytes"
	"encoding/binary"
	"math"
	"math/bits"
	"unicode/utf8"

	"evalnb/evallib/internal/textfile"
	"evalnb/evallib/retrieval/internal/lists"
)

// A window is the start of the unread text. Its fixed size lets the fast path read
// eight bytes at a time without bounds checks; a longer line takes the slow path.
type window [longestPlainLine + 1 + 9]byte

const (
	longestPlainLine = 255
	everyByte        = 0x0101010101010101
	highBits         = 0x80 * everyByte
)

// mayBePlain reports whether the columns are between blanks and in TREC's order.
func (l layout) mayBePlain() bool {
	// Where commas are decimal, 1.234 may be thousands.
	_, err := l.numbers.Parse("1.234")
	next := l.document + 1
	if l.rank == next {
		next++
	}
	return err == nil && l.valueRole != distanceRole && (l.separator == textfile.Spaces || l.separator == textfile.Tab) &&
		l.topic == 0 && l.rank < next && (l.rank < 0 || l.rank > l.document) && (l.value < 0 || l.value == next)
}

// plainRows is the fast path. It reads lines of unquoted fields with ordinary numbers,
// and stops at the first line that is anything else, which anyRow then takes.
func (p *parser) plainRows(data []byte, line int) (rest []byte, restLine int) {
	p.out.Seek(line)
	p.out.Turn(p.head.topic)
	for ; len(data) >= len(window{}); line++ {
		length := p.plainRow((*window)(data))
		if length == 0 {
			break
		}
		data = data[length:]
	}
	return data, line
}

// plainRow gives the length of the line that it read, or 0. Most lines begin as the one before
// did, and have its shape.
func (p *parser) plainRow(w *window) int {
	if !p.head.isAt(w) {
		if next := p.head.next; next.isAt(w) {
			p.head = next
		} else if !p.findHead(w) {
			return 0
		}
		p.out.Turn(p.head.topic)
	}
	start := p.head.length
	end := w.fieldEnd(start)
	if first := w.at(start); (first <= '"' || (first|w.at(end-1)) >= utf8.RuneSelf) && !w.isPlainID(start, end) {
		return 0
	}
	if !p.shape.fits(w, end) && !p.findShape(w, end) {
		return 0
	}
	s := p.shape
	if end+s.length > longestPlainLine {
		return 0
	}
	rank := int(joined(w.word(end+s.rank.at) & s.rank.before << (s.rank.shift & 63)))
	var value float64
	switch {
	case s.value != nil:
		var mantissa uint64
		for i := range s.value {
			mantissa = mantissa*1e8 + joined(s.value[i].digits(w, end))
		}
		if mantissa < 1<<53 && s.divisor < 1<<63 {
			value = float64(int64(mantissa)) / float64(int64(s.divisor)) // both are exact
		} else {
			value = divide(mantissa, s.divisor)
		}
		value = math.Float64frombits(math.Float64bits(value) | s.sign)
	case p.value < 0:
		value = -float64(rank)
	default:
		var ok bool
		if value, ok = textfile.ParseNumber(w[end+s.from : end+s.to]); !ok {
			return 0
		}
	}
	p.out.Put(w[uint8(start):uint8(end)], value, rank)
	return end + s.length
}

// findShape tries the latest shape of the same length, and else learns this one.
func (p *parser) findShape(w *window, at int) bool {
	text := w[min(at, longestPlainLine):longestPlainLine]
	text = text[:bytes.IndexByte(text, '\n')+1]
	if len(text) == 0 {
		return false
	}
	s := p.shapes[len(text)]
	if s == nil {
		s = noShape()
		p.shapes[len(text)] = s
	}
	if !s.fits(w, at) && !s.learn(text, &p.layout) {
		s.forget()
		return false
	}
	p.shape = s
	return true
}

// A head is what came before the document on a topic's latest line.
type head struct {
	literal
	topic lists.Topic
	next  *head // the one that last followed it; interleaved topics tend to come in turn
}

func newHead(topic lists.Topic) *head {
	h := &head{literal: noLiteral(), topic: topic}
	h.next = h
	return h
}

// findHead reads the start of a line that was not foreseen, if that is plain.
func (p *parser) findHead(w *window) bool {
	topicEnd := w.fieldEnd(0)
	if w[0] == '#' || !w.isPlainID(0, topicEnd) {
		return false
	}
	start := 0
	for range p.document {
		end := w.fieldEnd(start)
		if start = w.nextField(end); start >= longestPlainLine || !p.isOneGap(w[end:start]) {
			return false
		}
	}
	topic := p.out.Number(w[:topicEnd])
	for len(p.heads) <= int(topic) {
		p.heads = append(p.heads, newHead(lists.Topic(len(p.heads))))
	}
	h := p.heads[topic]
	h.set(w, start)
	p.head.next = h
	p.head = h
	return true
}

// isPlainID is false for a field that is empty or quoted, or has a space such as U+00A0 to trim.
func (w *window) isPlainID(start, end int) bool {
	return start < end && end < longestPlainLine && w[start] != '"' && len(bytes.TrimSpace(w[start:end])) == end-start
}

// A literal is up to 16 bytes to expect at the start of a line. A longer one is never found.
type literal struct {
	first, second, firstMask, secondMask uint64
	length                               int
}

func noLiteral() literal { return literal{first: 1} }

func (l *literal) set(w *window, length int) {
	if l.length = length; l.length > 16 {
		l.first, l.firstMask = 1, 0
		return
	}
	l.firstMask, l.secondMask = 1<<uint(8*l.length)-1, 1<<uint(8*max(0, l.length-8))-1
	l.first, l.second = w.word(0)&l.firstMask, w.word(8)&l.secondMask
}

func (l *literal) isAt(w *window) bool {
	return w.word(0)&l.firstMask == l.first && w.word(8)&l.secondMask == l.second
}

// A position past the longest line wraps around. Positions never fall, so the line's end shows it.
func (w *window) at(i int) byte { return w[uint8(i)] }

func (w *window) word(i int) uint64 { return binary.LittleEndian.Uint64(w[uint8(i):]) }

// fieldEnd finds the next byte that is a space or below.
func (w *window) fieldEnd(i int) int {
	for ; i < longestPlainLine; i += 8 {
		word := w.word(i)
		if low := (word - (' '+1)*everyByte) &^ word & highBits; low != 0 {
			return i + bits.TrailingZeros64(low)>>3
		}
	}
	return i
}

func (w *window) nextField(i int) int {
	for i < longestPlainLine && (w.at(i) == ' ' || w.at(i) == '\t') {
		i++
	}
	return i
}
