package textfile

import (
	"strings"
	"sync/atomic"
)

// ReadAhead is [File.ReadAll] for a parser that can begin early: use gets the whole lines
// read so far, again and again, while another goroutine reads on. It must not call [File.Warnf].
func (f *File) ReadAhead(use func(soFar string) error) (text string, err error) {
	const blocksAhead = 16
	var (
		abandoned atomic.Bool
		crash     any
	)
	texts := make(chan string, blocksAhead)
	go func() {
		defer close(texts)
		defer func() { crash = recover() }() // of a user's reader, which belongs on the caller's goroutine
		var all strings.Builder
		all.Grow(int(min(f.Size+1, 64<<20)))
		for block, ok := f.NextBlock(nil); ok && !abandoned.Load(); block, ok = f.NextBlock(block.Data) {
			all.Write(block.Data)
			texts <- all.String()
		}
	}()
	defer func() { // if use panics
		abandoned.Store(true)
		for more := true; more; {
			_, more = <-texts
		}
	}()
	// Reading goes on after an error, or which of two faults is reported would depend on timing.
	for text = range texts {
		if err == nil {
			err = use(text)
		}
	}
	if crash != nil {
		panic(crash)
	} else if f.err != nil {
		return text, f.err
	}
	return text, err
}
