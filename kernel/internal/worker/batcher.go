package worker

import (
	"fmt"
	"sync"
	"time"
	"unicode/utf8"

	"evalnb/internal/limit"
	"evalnb/kernel/internal/output"
)

var printLimit = limit.Limit{Variable: "EVALNB_MAX_OUTPUT", Default: 32 << 20, Bytes: true}

const (
	batchDelay = 50 * time.Millisecond
	batchSize  = 64 << 10
)

// A batcher makes few outputs of many: it joins what is printed to one stream
// and keeps only the last of a run of updates. It never changes their order.
// While emit blocks, so does the cell that prints.
type batcher struct {
	mu      sync.Mutex
	emit    func(output.Output)
	room    int64          // how much more the cell may print; negative once it has been told
	pending *output.Output // for a stream, the text is in text
	text    []byte
	partial map[string][]byte // for each stream, the start of a character whose end is still to come
	timer   *time.Timer
}

func newBatcher() *batcher {
	b := &batcher{emit: func(output.Output) {}, room: printLimit.Value(), partial: map[string][]byte{}}
	b.timer = time.AfterFunc(time.Hour, b.flush)
	b.timer.Stop()
	return b
}

// begin starts a cell's output, and returns where output went before.
func (b *batcher) begin(emit func(output.Output)) (before func(output.Output)) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.release(false)
	before = b.emit
	b.emit, b.room = emit, printLimit.Value()
	clear(b.partial)
	return before
}

func (b *batcher) print(stream string, text []byte) {
	if len(text) == 0 {
		return
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.room < 0 {
		return
	}
	allowed := text[:min(int64(len(text)), b.room)]
	b.room -= int64(len(text))
	for len(allowed) > 0 {
		n := min(len(allowed), batchSize)
		b.join(stream, allowed[:n])
		allowed = allowed[n:]
	}
	if b.room < 0 {
		b.release(true)
		b.emit(output.Notice(fmt.Sprintf("This cell has printed more than %s. It runs on, but what it prints from here is not shown.", printLimit)))
	}
}

func (b *batcher) join(stream string, text []byte) {
	if b.pending == nil || b.pending.Name != stream {
		b.hold(output.Output{Kind: output.Stream, Name: stream})
		b.text = append(b.text, b.partial[stream]...)
	}
	if b.text = append(b.text, text...); len(b.text) >= batchSize {
		b.release(true)
	}
}

func (b *batcher) add(o output.Output) {
	b.mu.Lock()
	defer b.mu.Unlock()
	switch {
	case o.Kind == output.Update && b.pending != nil && b.pending.ID == o.ID:
		*b.pending = o
	case o.Kind == output.Update || o.Kind == output.Clear:
		b.hold(o)
	default:
		b.release(true)
		b.emit(o)
	}
}

func (b *batcher) flush() {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.release(false)
}

func (b *batcher) hold(o output.Output) {
	b.release(true)
	b.pending = &o
	b.timer.Reset(batchDelay)
}

// release emits what is pending. If more follows at once, clearing waits for it, so that nothing flickers.
func (b *batcher) release(moreFollows bool) {
	if b.pending == nil {
		return
	}
	o := *b.pending
	b.pending = nil
	b.timer.Stop()
	switch o.Kind {
	case output.Clear:
		o.Wait = moreFollows
	case output.Stream:
		whole := wholeCharacters(b.text)
		o.Text, b.partial[o.Name] = string(b.text[:whole]), append([]byte(nil), b.text[whole:]...)
		if b.text = b.text[:0]; whole == 0 {
			return
		}
	}
	b.emit(o)
}

// wholeCharacters is the length of text without a character that is cut off at its end.
func wholeCharacters(text []byte) int {
	for i := len(text) - 1; i >= 0 && i > len(text)-utf8.UTFMax; i-- {
		if utf8.RuneStart(text[i]) && !utf8.FullRune(text[i:]) {
			return i
		}
	}
	return len(text)
}
