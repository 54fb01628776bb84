package textfile

import (
	"bytes"
	"errors"
	"io"
	"slices"
	"strings"
	"sync/atomic"
)

const blockSize = 512 << 10

// A Block is a run of whole lines, each ending in "\n".
type Block struct {
	Data      []byte
	FirstLine int
}

type blockReader struct {
	text        io.Reader
	lineLimit   int
	size        int
	carry       []byte // the start of a line that the last read cut
	scanBuffer  []byte
	lines       int
	ended       bool
	hasContent  bool
	unendedLine atomic.Int64 // the last line's number, if it has no line end
	signOfCut   string
	encodings   encodingsSeen
}

func newBlockReader(text io.Reader, storedSize int64) blockReader {
	size := int64(blockSize)
	if storedSize > 0 {
		size = min(size, 8*storedSize+sniffLength)
	}
	return blockReader{text: text, lineLimit: int(LineLimit.Value()), size: int(size)}
}

// NextBlock reads about half a megabyte of lines, for parsers that work on several
// cores. It reuses buffer, which may be nil; the caller owns the block that it gets.
func (f *File) NextBlock(buffer []byte) (Block, bool) {
	if block := f.unread; len(block.Data) > 0 {
		f.unread = Block{}
		return block, true
	}
	b := &f.blocks
	if b.ended || f.err != nil {
		return Block{}, false
	}
	data, err := b.readLines(buffer)
	if errors.Is(err, errLongLine) {
		return f.fail(f.longLine(b.lines + 1))
	} else if err != nil {
		return f.fail(f.readFailure(err))
	}
	unended := false
	if b.ended {
		data = bytes.TrimSuffix(data, []byte("\x1a")) // the end mark of DOS
		if unended = len(data) > 0 && !isLineEnd(data[len(data)-1]); unended {
			data = append(data, '\n')
		}
	}
	block := Block{FirstLine: b.lines + 1}
	if block.Data, err = f.normalize(data, block.FirstLine); err != nil {
		return f.fail(err)
	}
	b.lines += bytes.Count(block.Data, []byte("\n"))
	if unended {
		b.unendedLine.Store(int64(b.lines))
		b.signOfCut = signOfCut(block.Data)
	}
	countsBlankLines := f.Verbatim && len(block.Data) > 0
	b.hasContent = b.hasContent || countsBlankLines || len(bytes.TrimSpace(block.Data)) > 0
	if b.ended && !b.hasContent {
		return f.fail(f.Errorf(0, "the file is empty"))
	}
	return block, len(block.Data) > 0
}

func (f *File) fail(err error) (Block, bool) {
	f.err = err
	return Block{}, false
}

var errLongLine = errors.New("long line")

func (f *File) longLine(line int) error {
	return f.Errorf(line, "the line is longer than %v", LineLimit)
}

func isLineEnd(b byte) bool { return b == '\n' || b == '\r' }

// readLines reads until it has at least one whole line, and holds back what follows the last.
func (b *blockReader) readLines(buffer []byte) ([]byte, error) {
	data := append(buffer[:0], b.carry...)
	b.carry = b.carry[:0]
	for {
		start := len(data)
		data = slices.Grow(data, max(b.size-start, start, sniffLength))
		for len(data) < cap(data) && len(data) < start+max(b.size, start) {
			n, err := b.text.Read(data[len(data):min(cap(data), start+max(b.size, start))])
			data = data[:len(data)+n]
			if errors.Is(err, io.EOF) {
				b.ended = true
				return data, nil
			} else if err != nil {
				return nil, err
			}
		}
		if end := endOfWholeLines(data); end > 0 {
			b.carry = append(b.carry, data[end:]...)
			return data[:end], nil
		}
		if bytes.IndexByte(data, 0) >= 0 {
			return data, nil // to be refused as binary
		}
		if len(data) > b.lineLimit+2 {
			return nil, errLongLine
		}
	}
}

// endOfWholeLines doesn't count a "\r" at the very end, since "\n" may follow it.
func endOfWholeLines(data []byte) int {
	if end := bytes.LastIndexByte(data, '\n'); end >= 0 {
		return end + 1
	}
	return bytes.LastIndexByte(bytes.TrimRight(data, "\r"), '\r') + 1
}

// ReadAll returns the whole text.
func (f *File) ReadAll() (string, error) {
	var text strings.Builder
	text.Grow(int(min(f.Size+1, 64<<20)))
	for block, ok := f.NextBlock(nil); ok; block, ok = f.NextBlock(block.Data) {
		text.Write(block.Data)
	}
	return text.String(), f.err
}
