package textfile

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"regexp"
	"strings"
	"sync"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/encoding/unicode/utf32"
	"golang.org/x/text/transform"
)

// decode gives the unpacked bytes as UTF-8. A format that isn't text is kept whole, for [File.Binary].
func (f *File) decode(in *bufio.Reader) (io.Reader, error) {
	head, err := peek(in)
	if err != nil {
		return nil, err
	}
	f.binaryFormat = binaryFormat(head)
	if err := f.checkFormat(); err != nil {
		return nil, err
	}
	if f.binaryFormat != "" {
		f.binary, err = io.ReadAll(in)
		return &sheetText{file: f}, err
	}
	if kind := foreignKind(head); kind != "" {
		return nil, errors.New("this is " + kind)
	}
	f.startsAsJSON = jsonStart().Match(head)
	coding := wideEncoding(head)
	if f.Layout.Encoding != "" {
		if coding, err = namedEncoding(f.Layout.Encoding); err != nil {
			return nil, err
		}
	}
	if coding == nil || coding == unicode.UTF8 {
		return in, nil
	}
	return transform.NewReader(in, coding.NewDecoder()), nil
}

var jsonStart = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^\x{FEFF}?\s*(\[\s*)*[\[{]\s*"`) })

// StartsAsJSON reports, before any line is read, whether the text opens an object or a list of strings.
func (f *File) StartsAsJSON() bool { return f.startsAsJSON }

func binaryFormat(head []byte) string {
	switch {
	case bytes.HasPrefix(head, []byte("PK\x03\x04")):
		return XLSX
	case bytes.HasPrefix(head, []byte("PAR1\x15")):
		return Parquet
	case bytes.HasPrefix(head, []byte("\x93NUMPY")):
		return Npy
	}
	return ""
}

// checkFormat refuses a stated format that the first bytes rule out.
func (f *File) checkFormat() error {
	stated := f.Layout.Format
	switch {
	case stated == "" || stated == f.binaryFormat:
		return nil
	case f.binaryFormat != "":
		return fmt.Errorf("the Layout's Format is %q, but the file is %s", stated, f.binaryFormat)
	case stated == XLSX || stated == Parquet || stated == Npy:
		return fmt.Errorf("the Layout's Format is %q, but the file doesn't begin as such a file does", stated)
	}
	return nil
}

// BinaryFormat is [XLSX], [Parquet] or [Npy], or "" for text.
func (f *File) BinaryFormat() string { return f.binaryFormat }

// Binary gives the whole of a file that isn't text, and leaves nothing to read.
func (f *File) Binary() []byte {
	f.blocks.ended = true
	return f.binary
}

// namedEncoding takes the names of the web, and Python's spellings of them, such as latin-1 and euc_kr.
func namedEncoding(name string) (encoding.Encoding, error) {
	dashed := strings.TrimSuffix(strings.ReplaceAll(strings.ToLower(name), "_", "-"), "-sig")
	joined := strings.ReplaceAll(dashed, "-", "")
	if joined == "utf16" {
		return unicode.UTF16(unicode.LittleEndian, unicode.UseBOM), nil
	}
	for _, spelling := range []string{name, dashed, joined} {
		if coding, err := htmlindex.Get(spelling); err == nil {
			return coding, nil
		}
	}
	return nil, fmt.Errorf("unknown Encoding %q; write a name such as utf-8, utf-16, windows-1251, shift_jis or gbk", name)
}

func foreignKind(head []byte) string {
	for _, kind := range []struct{ magic, description string }{
		{"%PDF-", "a PDF document, not a text file"},
		{"\xd0\xcf\x11\xe0", "an old Office file (.xls or .doc); save it as .xlsx or CSV"},
		{"\xfd7zXZ\x00", "compressed with xz; unpack it, or use gzip, bzip2 or zstd"},
		{"7z\xbc\xaf", "a 7-Zip archive; unpack it first"},
		{"\x1f\x8b", "compressed twice; unpack it once"},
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
