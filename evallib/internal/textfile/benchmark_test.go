package textfile_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"evalnb/evallib/internal/tabular"
	"evalnb/evallib/internal/tasktest"
	"evalnb/evallib/internal/textfile"
	"evalnb/evallib/internal/texttest"
)

func scaleReading(b *testing.B, job string, usual int, parse func(*textfile.File) error, content func(size int) string) {
	tasktest.Scale(b, job, usual, func(size int) func() error {
		text := content(size)
		return func() error {
			_, err := textfile.Read(job, strings.NewReader(text), parse)
			return err
		}
	})
}

func BenchmarkScaleDecoding(b *testing.B) {
	ignore := func(*textfile.File) error { return nil }
	lines := func(n int, word, end string) string {
		return tasktest.Lines(n, func(i int) string { return fmt.Sprint(i/1000, " Q0 ", word, i*7919%100_003, " 1 12.5 run", end) })
	}
	for job, content := range map[string]func(int) string{
		"ASCII":      func(n int) string { return lines(n, "FT", "") },
		"CRLF":       func(n int) string { return lines(n, "FT", "\r") },
		"Latin-1":    func(n int) string { return lines(n, "caf\xe9", "") },
		"decomposed": func(n int) string { return lines(n, "cafe\u0301", "") },
		"one line":   func(n int) string { return strings.Repeat("word ", n) },
		"gzip":       func(n int) string { return texttest.Compress(b, "gzip", lines(n, "FT", "")) },
		"bzip2":      func(n int) string { return texttest.Compress(b, "bzip2", lines(n, "FT", "")) },
		"zstd":       func(n int) string { return texttest.Compress(b, "zstd", lines(n, "FT", "")) },
		"UTF-16": func(n int) string {
			text, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(lines(n, "FT", ""))
			return text
		},
	} {
		scaleReading(b, job, 50_000, ignore, content)
	}
}

func BenchmarkScaleTables(b *testing.B) {
	read := func(f *textfile.File) error {
		_, err := tabular.Read(f, tabular.Spec{})
		return err
	}
	rows := func(height, width int) [][]string {
		all := [][]string{slices.Repeat([]string{"heading"}, width)}
		for i := range height {
			all = append(all, slices.Repeat([]string{fmt.Sprint(i % 7)}, width))
		}
		return all
	}
	quoted := texttest.Dialect{Separator: ",", Quoted: true}
	scaleReading(b, "rows", 50_000, read, func(n int) string { return quoted.Write(rows(n, 4)) })
	scaleReading(b, "columns", 1000, read, func(n int) string { return quoted.Write(rows(50, n)) })
	scaleReading(b, "open quotes", 5000, read, func(n int) string { return strings.Repeat("a,\"b\n", n) + "c,d\n" })
	scaleReading(b, "xlsx", 2000, read, func(n int) string { return texttest.Workbook(b, rows(n, 4)) })
}
