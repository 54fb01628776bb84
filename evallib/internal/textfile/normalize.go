package textfile

import (
	"bytes"
	"encoding/binary"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/unicode/norm"

	"evalnb/evallib/internal/diag"
)

// encodingsSeen holds the first line of each kind that has letters beyond ASCII.
type encodingsSeen struct{ utf8Line, legacyLine int }

const byteOrderMark = "\uFEFF"

// normalize turns whole lines into composed UTF-8 with "\n" ends. Plain ASCII costs three quick scans.
func (f *File) normalize(data []byte, firstLine int) ([]byte, error) {
	lineAt := func(offset int) int { return firstLine + bytes.Count(data[:offset], []byte("\n")) }
	if bytes.IndexByte(data, '\r') >= 0 {
		data = unifyLineEnds(data, f.Verbatim && hasInnerLineFeed(data))
	}
	data = blankLines(data, f.Layout.Skip-firstLine+1)
	if at := bytes.IndexByte(data, 0); at >= 0 {
		return nil, f.Errorf(0, "this is a binary file, not text (there is a zero byte on line %d)", lineAt(at))
	}
	if limit := f.blocks.lineLimit; len(data) > limit {
		offset := 0
		for line := range bytes.Lines(data) {
			if len(line) > limit+1 {
				return nil, f.longLine(lineAt(offset))
			}
			offset += len(line)
		}
	}
	wide := firstBeyondASCII(data)
	switch seen := &f.blocks.encodings; {
	case wide < 0:
		return data, nil
	case !utf8.Valid(data):
		data = seen.decodeLegacyLines(data, firstLine)
		if f.Layout.Encoding != "" {
			return nil, f.Errorf(seen.legacyLine, "the line is not %s, which the Layout states", f.Layout.Encoding)
		}
	case seen.utf8Line == 0:
		seen.utf8Line = lineAt(wide)
	}
	// Files that were joined have a mark at the start of each part.
	if bytes.Contains(data, []byte(byteOrderMark)) {
		data = bytes.ReplaceAll(data, []byte("\n"+byteOrderMark), []byte("\n"))
		data = bytes.TrimPrefix(data, []byte(byteOrderMark))
	}
	if !f.Verbatim && mayNeedComposing(data) {
		data = norm.NFC.Bytes(data)
	}
	return data, nil
}

// blankLines empties the first n lines in place, so that those below keep their numbers.
func blankLines(data []byte, n int) []byte {
	out, rest := data[:0], data
	for ; n > 0 && len(rest) > 0; n-- {
		_, rest, _ = bytes.Cut(rest, []byte("\n"))
		out = append(out, '\n')
	}
	if len(out) == 0 {
		return data
	}
	return append(out, rest...)
}

// unifyLineEnds works in place. "\r\r\n", which a CSV writer on Windows leaves, is one line end.
// A "\r" that no "\n" follows is one too, unless keepsLone.
func unifyLineEnds(data []byte, keepsLone bool) []byte {
	out, lone := data[:0], byte('\n')
	if keepsLone {
		lone = '\r'
	}
	for {
		at := bytes.IndexByte(data, '\r')
		if at < 0 {
			return append(out, data...)
		}
		rest := bytes.TrimLeft(data[at:], "\r")
		returns := len(data) - at - len(rest)
		out = append(out, data[:at]...)
		if len(rest) == 0 || rest[0] != '\n' {
			for range returns {
				out = append(out, lone)
			}
		}
		data = rest
	}
}

// hasInnerLineFeed tells lines that end in "\n" from a block that does only because its last line was given one.
func hasInnerLineFeed(data []byte) bool {
	return data[len(data)-1] == '\n' && bytes.IndexByte(data[:len(data)-1], '\n') >= 0
}

func firstBeyondASCII(data []byte) int {
	const highBits = 0x8080808080808080
	order, i := binary.LittleEndian, 0
	for ; i+64 <= len(data); i += 64 {
		c := (*[64]byte)(data[i:])
		first := order.Uint64(c[0:]) | order.Uint64(c[8:]) | order.Uint64(c[16:]) | order.Uint64(c[24:])
		second := order.Uint64(c[32:]) | order.Uint64(c[40:]) | order.Uint64(c[48:]) | order.Uint64(c[56:])
		if (first|second)&highBits != 0 {
			break
		}
	}
	for ; i < len(data); i++ {
		if data[i] >= utf8.RuneSelf {
			return i
		}
	}
	return -1
}

// mayNeedComposing looks only at the runs from U+0300 on: no character below that joins or passes an earlier one.
func mayNeedComposing(data []byte) bool {
	for at := firstFromU0300(data); at >= 0; at = firstFromU0300(data) {
		end := at
		for end < len(data) && data[end] >= utf8.RuneSelf {
			end++
		}
		if norm.NFC.QuickSpan(data[at:end]) < end-at {
			return true
		}
		data = data[end:]
	}
	return false
}

func firstFromU0300(data []byte) int {
	const firstByte, ones = 0xCC, 0x0101010101010101
	i := 0
	for ; i+8 <= len(data); i += 8 {
		if w := binary.LittleEndian.Uint64(data[i:]); w&(w&(0x7F*ones)+(0x100-firstByte)*ones)&(0x80*ones) != 0 {
			break
		}
	}
	for ; i < len(data); i++ {
		if data[i] >= firstByte {
			return i
		}
	}
	return -1
}

// decodeLegacyLines reads each line that isn't UTF-8 as Windows-1252, which includes Latin-1's letters.
func (e *encodingsSeen) decodeLegacyLines(data []byte, number int) []byte {
	out := make([]byte, 0, len(data)+len(data)/8)
	for line := range bytes.Lines(data) {
		if utf8.Valid(line) {
			if e.utf8Line == 0 && firstBeyondASCII(line) >= 0 {
				e.utf8Line = number
			}
			out = append(out, line...)
		} else {
			if e.legacyLine == 0 {
				e.legacyLine = number
			}
			for _, b := range line {
				r := charmap.Windows1252.DecodeByte(b)
				if r == utf8.RuneError {
					r = rune(b) // five bytes have no letter; keep them distinct
				}
				out = utf8.AppendRune(out, r)
			}
		}
		number++
	}
	return out
}

func (f *File) warnOfEncoding() {
	seen := f.blocks.encodings
	switch {
	case seen.legacyLine > 0 && seen.utf8Line > 0:
		f.Report(seen.legacyLine, diag.Warnf(diag.Encoding,
			"this line is not UTF-8, though line %d is; such lines were read as Windows-1252, so check their accents",
			seen.utf8Line))
	case seen.legacyLine > 0:
		f.Report(seen.legacyLine, diag.Warnf(diag.Encoding,
			"the file is not UTF-8, and was read as Windows-1252 (Latin-1); state its encoding, as in %s",
			f.Call.With(Settings{"Layout.Encoding": "windows-1252"})))
	}
}

// Composed gives text typed in a cell the form that text from a file has.
func Composed(text string) string { return norm.NFC.String(text) }
