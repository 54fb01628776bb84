package textfile

import (
	"bufio"
	"bytes"
	"compress/bzip2"
	"context"
	"errors"
	"fmt"
	"io"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/encoding/unicode/utf32"
	"golang.org/x/text/transform"
)

const sniffLength = 512

var (
	errTooLarge = errors.New("too large")
	errExpands  = errors.New("expands")
)

// unpack tells the kind of file by its content, and returns its text.
func (f *File) unpack(stored *storedReader) (text io.Reader, release func(), err error) {
	release = func() {}
	limit := SizeLimit.Value()
	if stored.size > limit {
		return nil, nil, errTooLarge
	}
	ahead := &lookahead{source: stored}
	in := bufio.NewReader(ahead)
	head, err := peek(in)
	if err != nil {
		return nil, nil, err
	}
	var content io.Reader = in
	switch {
	case bytes.HasPrefix(head, []byte("\x1f\x8b")):
		content, err = gzip.NewReader(in)
	case len(head) >= 10 && string(head[:3]) == "BZh" && (string(head[4:10]) == "1AY&SY" || string(head[4:10]) == "\x17rE8P\x90"):
		content = bzip2.NewReader(in)
	case bytes.HasPrefix(head, []byte("\x28\xb5\x2f\xfd")):
		var decoder *zstd.Decoder
		if decoder, err = zstd.NewReader(in, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxWindow(128<<20)); err == nil {
			content, release = decoder, decoder.Close
		}
	}
	if err != nil {
		return nil, nil, err
	}
	guarded := bufio.NewReader(&sizeGuard{content: content, stored: stored, ahead: ahead, unread: in.Buffered, limit: limit, expansionLimit: ExpansionLimit.Value()})
	if text, err = f.decode(guarded); err != nil {
		release()
	}
	return text, release, err
}

func peek(in *bufio.Reader) ([]byte, error) {
	head, err := in.Peek(sniffLength)
	if errors.Is(err, io.EOF) {
		err = nil
	}
	return head, err
}

func (f *File) decode(in *bufio.Reader) (io.Reader, error) {
	head, err := peek(in)
	if err != nil {
		return nil, err
	}
	if bytes.HasPrefix(head, []byte("PK\x03\x04")) {
		return f.spreadsheetText(in)
	}
	if kind := foreignKind(head); kind != "" {
		return nil, errors.New("this is " + kind)
	}
	if wide := wideEncoding(head); wide != nil {
		return transform.NewReader(in, wide.NewDecoder()), nil
	}
	return in, nil
}

func foreignKind(head []byte) string {
	for _, kind := range []struct{ magic, description string }{
		{"%PDF-", "a PDF document, not a text file"},
		{"\xd0\xcf\x11\xe0", "an old Office file (.xls or .doc); save it as .xlsx or CSV"},
		{"\xfd7zXZ\x00", "compressed with xz; unpack it, or use gzip, bzip2 or zstd"},
		{"7z\xbc\xaf", "a 7-Zip archive; unpack it first"},
		{"\x1f\x8b", "compressed twice; unpack it once"},
		{"PAR1\x15", "a Parquet file; save it as CSV"},
		{`{\rtf`, "a rich text document; save it as plain text"},
		{"version https://git-lfs", "a Git LFS pointer, not the data; run git lfs pull"},
	} {
		if bytes.HasPrefix(head, []byte(kind.magic)) {
			return kind.description
		}
	}
	const tarMagicAt = 257
	if len(head) > tarMagicAt && bytes.HasPrefix(head[tarMagicAt:], []byte("ustar")) && head[tarMagicAt-1] == 0 {
		return "a tar archive; unpack it first"
	}
	return ""
}

// wideEncoding finds UTF-16 or UTF-32 by its mark or, without one, by the zero half of Latin letters.
func wideEncoding(head []byte) encoding.Encoding {
	var zeros [2]int
	for i, b := range head {
		if b == 0 {
			zeros[i%2]++
		}
	}
	mostly := func(half int) bool { return zeros[half] > len(head)/4 && zeros[1-half] <= len(head)/50 }
	switch {
	case bytes.HasPrefix(head, []byte("\xff\xfe\x00\x00")), bytes.HasPrefix(head, []byte("\x00\x00\xfe\xff")):
		return utf32.UTF32(utf32.LittleEndian, utf32.UseBOM)
	case bytes.HasPrefix(head, []byte("\xff\xfe")), bytes.HasPrefix(head, []byte("\xfe\xff")), mostly(1):
		return unicode.UTF16(unicode.LittleEndian, unicode.UseBOM)
	case mostly(0):
		return unicode.UTF16(unicode.BigEndian, unicode.UseBOM)
	}
	return nil
}

func (f *File) readFailure(err error) error {
	switch {
	case errors.Is(err, context.Canceled):
		return err
	case errors.Is(err, errTooLarge):
		return fmt.Errorf("%s: unpacked, the file is larger than %v", f.Name, SizeLimit)
	case errors.Is(err, errExpands):
		return fmt.Errorf("%s: the archive expands over a hundredfold, as real data doesn't, and past %v", f.Name, ExpansionLimit)
	case errors.Is(err, io.ErrUnexpectedEOF):
		return fmt.Errorf("%s: the archive is cut off; copy or download it again", f.Name)
	case errors.Is(err, gzip.ErrChecksum), errors.Is(err, gzip.ErrHeader), errors.Is(err, zstd.ErrCRCMismatch):
		return fmt.Errorf("%s: the archive is damaged (%w); copy or download it again", f.Name, err)
	}
	return fmt.Errorf("%s: %w", f.Name, err)
}
