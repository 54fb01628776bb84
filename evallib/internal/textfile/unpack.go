package textfile

import (
	"bufio"
	"bytes"
	"cmp"
	"compress/bzip2"
	"context"
	"errors"
	"fmt"
	"io"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"

	"evalnb/internal/limit"
)

const sniffLength = 512

var (
	errTooLarge = errors.New("too large")
	errExpands  = errors.New("expands")
)

// WindowLimit is the most memory that a zstd archive may ask for. The default is zstd's own.
var WindowLimit = limit.Limit{Variable: "EVALNB_MAX_WINDOW", Default: 128 << 20, Bytes: true}

// unpack gives a file's text, within the limits on its size.
func (f *File) unpack(stored *storedReader) (text io.Reader, release func(), err error) {
	guard := &sizeGuard{
		stored: stored, ahead: &lookahead{source: stored},
		limit: SizeLimit.Value(), expansionLimit: ExpansionLimit.Value(),
	}
	if stored.size > guard.limit {
		return nil, nil, errTooLarge
	}
	in := bufio.NewReaderSize(guard.ahead, int(min(max(stored.size, 4<<10), 64<<10)))
	content, err := decompress(in)
	if err != nil {
		return nil, nil, err
	}
	release = func() { _ = content.Close() } // it only frees memory
	guard.content, guard.unread = content, in.Buffered
	if text, err = f.decode(bufio.NewReader(guard)); err != nil {
		release()
	}
	return text, release, err
}

// decompress goes by the first bytes, since a file's name may say anything.
func decompress(in *bufio.Reader) (io.ReadCloser, error) {
	head, err := peek(in)
	switch {
	case err != nil:
		return nil, err
	case bytes.HasPrefix(head, []byte("\x1f\x8b")):
		member, err := gzip.NewReader(in)
		return io.NopCloser(paddedGzip{member, in}), err
	case isBzip2(head):
		return io.NopCloser(bzip2.NewReader(in)), nil
	case isZstd(head):
		window := uint64(max(WindowLimit.Value(), zstd.MinWindowSize))
		decoder, err := zstd.NewReader(in, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxWindow(window))
		if err != nil {
			return nil, err
		}
		return decoder.IOReadCloser(), nil
	}
	return io.NopCloser(in), nil
}

// isBzip2 looks past "BZh", with which text may begin, to the mark of a block or of the end.
func isBzip2(head []byte) bool {
	if len(head) < 10 || string(head[:3]) != "BZh" {
		return false
	}
	mark := string(head[4:10])
	return mark == "1AY&SY" || mark == "\x17rE8P\x90"
}

// isZstd knows a frame of data, and the skippable frame with which pzstd begins.
func isZstd(head []byte) bool {
	isSkippable := len(head) >= 4 && head[0]>>4 == 5 && string(head[1:4]) == "\x2a\x4d\x18"
	return isSkippable || bytes.HasPrefix(head, []byte("\x28\xb5\x2f\xfd"))
}

// A paddedGzip passes over the zeros with which tapes and dd fill a block after a member.
type paddedGzip struct {
	member *gzip.Reader
	in     *bufio.Reader
}

func (g paddedGzip) Read(p []byte) (int, error) {
	g.member.Multistream(false)
	n, err := g.member.Read(p)
	if !errors.Is(err, io.EOF) {
		return n, err
	}
	for {
		next, err := g.in.ReadByte()
		if err != nil {
			return n, err
		}
		if next != 0 {
			return n, cmp.Or(g.in.UnreadByte(), g.member.Reset(g.in))
		}
	}
}

func peek(in *bufio.Reader) ([]byte, error) {
	head, err := in.Peek(sniffLength)
	if errors.Is(err, io.EOF) {
		err = nil
	}
	return head, err
}

func (f *File) readFailure(err error) error {
	switch {
	case errors.Is(err, context.Canceled):
		return err
	case errors.Is(err, errTooLarge):
		return fmt.Errorf("%s: unpacked, the file is larger than %v", f.Name, SizeLimit)
	case errors.Is(err, errExpands):
		return fmt.Errorf("%s: the archive expands over a hundredfold, as real data doesn't, and past %v", f.Name, ExpansionLimit)
	case errors.Is(err, zstd.ErrWindowSizeExceeded), errors.Is(err, zstd.ErrDecoderSizeExceeded):
		return fmt.Errorf("%s: the zstd archive asks for a window of more than %v", f.Name, WindowLimit)
	case errors.Is(err, io.ErrUnexpectedEOF):
		return fmt.Errorf("%s: the archive is cut off; copy or download it again", f.Name)
	case errors.Is(err, gzip.ErrChecksum), errors.Is(err, gzip.ErrHeader), errors.Is(err, zstd.ErrCRCMismatch):
		return fmt.Errorf("%s: the archive is damaged (%w); copy or download it again", f.Name, err)
	}
	return fmt.Errorf("%s: %w", f.Name, err)
}
