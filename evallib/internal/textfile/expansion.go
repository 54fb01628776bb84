package textfile

import (
	"bytes"
	"io"
)

// A sizeGuard enforces the limit on a file's unpacked size.
type sizeGuard struct {
	content         io.Reader
	stored          *storedReader
	ahead           *lookahead
	unread          func() int
	produced, limit int64
	expansionLimit  int64

	markProduced, markConsumed int64 // where the current stretch began
}

func (g *sizeGuard) Read(p []byte) (int, error) {
	n, err := g.content.Read(p)
	if g.produced += int64(n); g.produced > g.limit || g.headsPastLimit() {
		return 0, errTooLarge
	}
	if g.produced > g.expansionLimit && g.produced > suspiciousRatio*g.consumed() {
		return 0, errExpands
	}
	// A small archive can expand for long without a read of the file.
	if stop := g.stored.task.Add(0); stop != nil {
		return 0, stop
	}
	return n, err
}

// Real text shrinks far less than a hundredfold.
const suspiciousRatio = 100

func (g *sizeGuard) consumed() int64 { return g.stored.consumed - int64(g.ahead.held.Len()+g.unread()) }

// headsPastLimit spots an archive that will expand past the limit before a parser has
// filled the memory with it.
func (g *sizeGuard) headsPastLimit() bool {
	const sample, stretch = 8 << 20, 32 << 20
	if g.produced < sample {
		return false
	}
	consumed := g.consumed()
	overshoots := func(out, in int64) bool {
		ratio := float64(out) / float64(max(1, in))
		return ratio > suspiciousRatio && g.hasMoreThan(consumed+int64(float64(g.limit-g.produced)/ratio))
	}
	// The latest stretch is judged alone too, or an ordinary start would hide what follows.
	if out, in := g.produced-g.markProduced, consumed-g.markConsumed; out >= stretch && in > 0 {
		if g.markProduced, g.markConsumed = g.produced, consumed; overshoots(out, in) {
			return true
		}
	}
	return overshoots(g.produced, consumed)
}

// hasMoreThan reads ahead in a stream of unknown size, which costs under a hundredth of the limit.
func (g *sizeGuard) hasMoreThan(size int64) bool {
	if g.stored.size > 0 {
		return g.stored.size > size
	}
	g.ahead.fill(size + 1 - g.stored.consumed)
	return g.stored.consumed > size
}

// A lookahead is a reader that can be asked to read early.
type lookahead struct {
	source io.Reader
	held   bytes.Buffer
	err    error // what ended the early reading
}

func (l *lookahead) fill(n int64) {
	if n > 0 && l.err == nil {
		_, l.err = io.CopyN(&l.held, l.source, n)
	}
}

func (l *lookahead) Read(p []byte) (int, error) {
	switch {
	case l.held.Len() > 0:
		return l.held.Read(p)
	case l.err != nil:
		return 0, l.err
	}
	return l.source.Read(p)
}
