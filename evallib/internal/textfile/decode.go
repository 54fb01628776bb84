package textfile

import (
	"bufio"
	"bytes"
	"errors"
	"io"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/encoding/unicode/utf32"
	"golang.org/x/text/transform"
)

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
