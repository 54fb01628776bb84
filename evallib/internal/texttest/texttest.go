// Package texttest writes one input in the many ways that people save files, for readers' tests.
// Each function returns the path of a temporary file by the name of its form.
package texttest

import (
	"bytes"
	"fmt"
	"io"
	"math/rand/v2"
	"strconv"
	"strings"
	"testing"

	"github.com/dsnet/compress/bzip2"
	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"
	"github.com/xuri/excelize/v2"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/unicode/norm"

	"evalnb/internal/testenv"
)

// SavedForms gives the same text in other encodings, line ends and compressions.
// Every reader must give the clean text's result for each.
func SavedForms(tb testing.TB, clean string) map[string]string {
	tb.Helper()
	crlf := strings.ReplaceAll(clean, "\n", "\r\n")
	forms := map[string]string{
		"clean":            clean,
		"BOM":              "\uFEFF" + clean,
		"decomposed":       norm.NFD.String(clean),
		"CRLF":             crlf,
		"CR":               strings.ReplaceAll(clean, "\n", "\r"),
		"CRCRLF":           strings.ReplaceAll(clean, "\n", "\r\r\n"),
		"no final newline": strings.TrimSuffix(clean, "\n"),
	}
	for name, enc := range map[string]encoding.Encoding{
		"UTF-16LE":             unicode.UTF16(unicode.LittleEndian, unicode.UseBOM),
		"UTF-16BE":             unicode.UTF16(unicode.BigEndian, unicode.UseBOM),
		"UTF-16 without a BOM": unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM),
		"Latin-1":              charmap.ISO8859_1,
		"Windows-1252":         charmap.Windows1252,
	} {
		if encoded, err := enc.NewEncoder().String(crlf); err == nil {
			forms[name] = encoded
		}
	}
	for _, method := range []string{"gzip", "bzip2", "zstd"} {
		forms[method] = Compress(tb, method, clean)
	}
	return write(tb, forms)
}

// BrokenForms gives files that every reader must refuse.
func BrokenForms(tb testing.TB, clean string) map[string]string {
	tb.Helper()
	forms := map[string]string{
		"empty":      "",
		"only blank": "\n \n\n",
		"binary":     "\x7fELF\x02\x01\x01\x00\x00\x00" + clean,
		"PDF":        "%PDF-1.7\n" + clean,
	}
	for _, method := range []string{"gzip", "bzip2", "zstd"} {
		packed := Compress(tb, method, clean)
		forms["cut-off "+method] = packed[:len(packed)-5]
	}
	return write(tb, forms)
}

// TableForms gives the same table in other dialects and as a workbook. rows[0] is its header.
// A reader of tables must give the same result for each.
func TableForms(tb testing.TB, rows [][]string) map[string]string {
	tb.Helper()
	csv, semicolons := Dialect{Separator: ","}.Write(rows), Dialect{Separator: ";"}.Write(rows)
	forms := map[string]string{
		"commas":            csv,
		"semicolons":        semicolons,
		"commas and spaces": strings.ReplaceAll(Dialect{Separator: "\x00", Quoted: true}.Write(rows), "\x00", ", "),
		"sep line":          "sep=;\n" + semicolons,
		"blank lines":       "\n" + strings.ReplaceAll(csv, "\n", "\n\n"),
		"xlsx":              Workbook(tb, rows),
	}
	for name, dialect := range map[string]Dialect{
		"tabs":                  {Separator: "\t"},
		"spaces":                {Separator: " "},
		"quoted":                {Separator: ",", Quoted: true},
		"decimal commas":        {Separator: ";", DecimalCommas: true},
		"quoted decimal commas": {Separator: ",", Quoted: true, DecimalCommas: true},
		"empty rows":            {Separator: ",", EmptyRows: true},
		"trailing separators":   {Separator: ",", TrailingSeparator: true},
		"comments":              {Separator: ",", Comments: true},
		"title":                 {Separator: ",", Title: "Second round of the study", GapUnderTitle: true},
		"padded title":          {Separator: ",", Title: "Second round", PaddedTitle: true, EmptyRows: true},
	} {
		forms[name] = dialect.Write(rows)
	}
	return write(tb, forms)
}

// Workbook gives an .xlsx file with the rows from cell B2 on.
func Workbook(tb testing.TB, rows [][]string) string {
	tb.Helper()
	book := excelize.NewFile()
	defer book.Close()
	for r, row := range rows {
		cells := make([]any, len(row))
		for c, field := range row {
			cells[c] = field
			if v, err := strconv.ParseFloat(field, 64); err == nil && fmt.Sprint(v) == field {
				cells[c] = v
			}
		}
		if err := book.SetSheetRow("Sheet1", fmt.Sprint("B", r+2), &cells); err != nil {
			tb.Fatal(err)
		}
	}
	content, err := book.WriteToBuffer()
	if err != nil {
		tb.Fatal(err)
	}
	return content.String()
}

// SavedAtRandom combines an encoding, a line end and a compression, and names them.
func SavedAtRandom(tb testing.TB, random *rand.Rand, text string) (content, name string) {
	tb.Helper()
	end := []string{"\n", "\r\n", "\r"}[random.IntN(3)]
	content, name = strings.ReplaceAll(text, "\n", end), fmt.Sprintf("line end %q", end)
	if random.IntN(3) == 0 {
		content, name = strings.TrimSuffix(content, end), name+", no final newline"
	}
	switch random.IntN(4) {
	case 0:
		content, name = "\uFEFF"+norm.NFD.String(content), name+", BOM, decomposed"
	case 1:
		content, _ = unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(content)
		name += ", UTF-16"
	case 2:
		if encoded, err := charmap.Windows1252.NewEncoder().String(content); err == nil {
			content, name = encoded, name+", Windows-1252"
		}
	}
	if method := []string{"gzip", "bzip2", "zstd", "", "", ""}[random.IntN(6)]; method != "" {
		content, name = Compress(tb, method, content), name+", "+method
	}
	return content, name
}

// Compress packs text with "gzip", "bzip2" or "zstd".
func Compress(tb testing.TB, method, text string) string {
	tb.Helper()
	var packed bytes.Buffer
	var w io.WriteCloser
	var err error
	switch method {
	case "gzip":
		w = gzip.NewWriter(&packed)
	case "bzip2":
		w, err = bzip2.NewWriter(&packed, nil)
	default:
		w, err = zstd.NewWriter(&packed)
	}
	if err == nil {
		_, err = io.WriteString(w, text)
	}
	if err == nil {
		err = w.Close()
	}
	if err != nil {
		tb.Fatal(err)
	}
	return packed.String()
}

// write gives every form the same file name, since content alone must tell them apart.
func write(tb testing.TB, forms map[string]string) map[string]string {
	tb.Helper()
	paths := make(map[string]string, len(forms))
	for name, content := range forms {
		paths[name] = testenv.WriteFile(tb, "input.txt", content)
	}
	return paths
}
