package formats

import (
	"encoding/binary"
	"math"
	"math/bits"
	"unicode/utf8"

	"evalnb/evallib/internal/textfile"
)

// A shape is the form of the rest of a line after its document, such as " 999 99.999999 xxx\n".
// A file has few, so checking a line against a known one replaces looking for its fields.
type shape struct {
	words  []pattern
	length int

	rank      digitGroup
	value     []digitGroup // nil if the value is unusual, such as 1e-5
	divisor   uint64       // the power of ten that the decimals call for
	sign      uint64       // the value's sign bit
	from, to  int          // where the value is
	valueRoom [3]digitGroup
}

// A pattern is for eight bytes. Each is flipped so that those allowed are the lowest values,
// and then raised so that any other sets its high bit. A zero in matters allows anything.
type pattern struct{ flip, raise, matters uint64 }

// noShape fits no line.
func noShape() *shape {
	s := &shape{}
	s.forget()
	return s
}

func (s *shape) forget() { s.words = append(s.words[:0], pattern{raise: 0x80, matters: 0x80}) }

func (s *shape) fits(w *window, at int) bool {
	var wrong uint64
	for i := range s.words {
		p := &s.words[i]
		word := w.word(at+8*i) ^ p.flip
		wrong |= ((word + p.raise) | word) & p.matters
	}
	return wrong == 0
}

// allow lets byte i be one of the n that are lowest when flipped.
func (s *shape) allow(i int, flip, n byte) {
	p, shift := &s.words[i/8], 8*(i%8)
	p.flip = p.flip&^(0xff<<shift) | uint64(flip)<<shift
	p.raise = p.raise&^(0xff<<shift) | uint64(0x80-n)<<shift
	p.matters |= 0x80 << shift
}

// allowText lets a field be any that is as long, and has no quote.
func (s *shape) allowText(text []byte, from, to int) {
	for i := from; i < to; i++ {
		if text[i] > '"' && text[i] < utf8.RuneSelf {
			s.allow(i, 0x7f, 0x7f-'"')
		}
	}
}

// learn takes the shape of text, which ends in a line end. It fails unless the fields
// are plain, and are the ones that the layout has after the document.
func (s *shape) learn(text []byte, l *layout) bool {
	*s = shape{words: append(s.words[:0], make([]pattern, (len(text)+7)/8)...), length: len(text)}
	for i, c := range text {
		s.allow(i, c, 1)
	}
	end := 0
	for column := l.document + 1; column < l.width; column++ {
		from := skipBlanks(text, end)
		if !l.isOneGap(text[end:from]) {
			return false
		}
		for end = from; text[end] > ' '; {
			end++
		}
		switch {
		case end == from || text[from] == '"':
			return false
		case column == l.rank:
			if end-from > 8 || s.allowDigits(text, from) != end {
				return false
			}
			s.rank = groupOf(from, end, end)
		case column == l.value:
			s.learnValue(text, from, end)
		default:
			s.allowText(text, from, end)
		}
	}
	return text[skipBlanks(text, end)] == '\n'
}

// isOneGap reports whether blanks part two neighbouring fields. Between tabs, a space belongs to
// a field and two tabs hold an empty one.
func (l *layout) isOneGap(blanks []byte) bool {
	return l.separator != textfile.Tab || string(blanks) == "\t"
}

func skipBlanks(text []byte, i int) int {
	for text[i] == ' ' || text[i] == '\t' {
		i++
	}
	return i
}

func (s *shape) allowDigits(text []byte, from int) (end int) {
	for end = from; text[end]-'0' <= 9; end++ {
		s.allow(end, '0', 10)
	}
	return end
}

// A number of up to this many digits is read to the same bits as strconv gives.
const mostExactDigits = 19

func (s *shape) learnValue(text []byte, from, to int) {
	s.from, s.to, s.divisor = from, to, 1
	if text[from] == '-' {
		from, s.sign = from+1, 1<<63
	}
	point := s.allowDigits(text, from)
	end, digits := point, point-from
	if text[point] == '.' {
		end = s.allowDigits(text, point+1)
		digits = end - from - 1
	}
	if end != to || digits == 0 || digits > mostExactDigits {
		s.allowText(text, s.from, to)
		return
	}
	for range digits - (point - from) {
		s.divisor *= 10
	}
	// The first group has the odd digits, so that each later one has eight.
	s.value = s.valueRoom[:0]
	for n := (digits-1)%8 + 1; digits > 0; digits, n = digits-n, 8 {
		s.value = append(s.value, groupOf(from, from+n, point))
		from += n
	}
}

// A digitGroup is up to eight digits, of which those after a point lie one byte later.
type digitGroup struct {
	at            int
	before, after uint64 // the digits' low bits, on each side of the point
	shift         uint
}

func groupOf(from, to, point int) digitGroup {
	lowBits := func(n int) uint64 { return (1<<uint(8*n) - 1) & (0x0f * everyByte) }
	before := lowBits(max(0, min(to, point)-from))
	return digitGroup{from, before, lowBits(to-from) &^ before, uint(64 - 8*(to-from))}
}

func (g *digitGroup) digits(w *window, at int) uint64 {
	text := w[uint8(at+g.at):]
	return (binary.LittleEndian.Uint64(text)&g.before | binary.LittleEndian.Uint64(text[1:])&g.after) << (g.shift & 63)
}

// joined makes a number of eight digits, by joining neighbours into pairs, fours and the whole.
func joined(digits uint64) uint64 {
	digits = (digits * (10<<8 + 1) >> 8) & 0x00ff00ff00ff00ff
	digits = (digits * (100<<16 + 1) >> 16) & 0x0000ffff0000ffff
	return digits * (10000<<32 + 1) >> 32
}

// divide rounds correctly: it takes some 62 bits of the quotient, and lets the last say whether anything remains.
func divide(mantissa, divisor uint64) float64 {
	up, down := bits.LeadingZeros64(mantissa), bits.LeadingZeros64(divisor)
	quotient, remainder := bits.Div64(mantissa<<up>>2, mantissa<<up<<62, divisor<<down)
	const bias, exponentAt = 1023, 52
	return float64(int64(quotient|min(remainder, 1))) * math.Float64frombits(uint64(bias+down-up-62)<<exponentAt)
}
