package textfile_test

import (
	"fmt"
	"io"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/xuri/excelize/v2"

	"evalnb/evallib/internal/tabular"
	"evalnb/evallib/internal/textfile"
	"evalnb/evallib/internal/texttest"
)

func TestAnOrdinaryStartDoesNotHideAnEndlessArchive(t *testing.T) {
	var start strings.Builder
	random := rand.New(rand.NewPCG(1, 1))
	for range 300_000 {
		fmt.Fprintf(&start, "%x\n", random.Uint64())
	}
	megabyte := texttest.Compress(t, "zstd", strings.Repeat("a b c d\n", 1<<17))
	archive := texttest.Compress(t, "zstd", start.String()) + strings.Repeat(megabyte, 20_000)
	requireEarlyRefusal(t, strings.NewReader(archive))
}

func parsedBytes(r io.Reader) (parsed int, err error) {
	_, err = textfile.Read("archive", r, func(f *textfile.File) error {
		for block, ok := f.NextBlock(nil); ok; block, ok = f.NextBlock(block.Data) {
			parsed += len(block.Data)
		}
		return nil
	})
	return parsed, err
}

func requireEarlyRefusal(t *testing.T, r io.Reader) {
	t.Helper()
	if parsed, err := parsedBytes(r); err == nil || !strings.Contains(err.Error(), "EVALNB_MAX_FILE") || parsed > 100<<20 {
		t.Errorf("after %d MiB: %v", parsed>>20, err)
	}
}

// A loop gives its text again and again.
type loop struct {
	text string
	at   int
}

func (l *loop) Read(p []byte) (int, error) {
	n := copy(p, l.text[l.at:])
	l.at = (l.at + n) % len(l.text)
	return n, nil
}

func TestAStreamOfUnknownSize(t *testing.T) {
	const megabytes = 40
	for _, method := range []string{"gzip", "bzip2", "zstd"} {
		t.Run(method, func(t *testing.T) {
			megabyte := texttest.Compress(t, method, strings.Repeat("a b c d\n", 1<<17))
			requireEarlyRefusal(t, &loop{text: megabyte})
			finite := io.LimitReader(&loop{text: megabyte}, int64(megabytes*len(megabyte)))
			if parsed, err := parsedBytes(finite); err != nil || parsed != megabytes<<20 {
				t.Errorf("an archive within the limit gave %d bytes, %v; want %d", parsed, err, megabytes<<20)
			}
		})
	}
}

func TestAFarAwayCellCostsOneColumn(t *testing.T) {
	book := excelize.NewFile()
	defer book.Close()
	for cell, text := range map[string]string{"A1": "item", "B1": "ann", "A2": "1", "B2": "x", "A3": "2", "XFD3": "stray"} {
		if err := book.SetCellStr("Sheet1", cell, text); err != nil {
			t.Fatal(err)
		}
	}
	content, err := book.WriteToBuffer()
	if err != nil {
		t.Fatal(err)
	}
	var table *tabular.Table
	_, err = textfile.Read("book", content, func(f *textfile.File) (err error) {
		table, err = tabular.Read(f, tabular.Spec{})
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	if last := table.Rows[len(table.Rows)-1].Fields; !slices.Equal(last, []string{"2", "", "stray"}) {
		t.Errorf("the last row has %d fields", len(last))
	}
}

func TestAnArchiveUnderTheSizeLimitThatExpandsAHundredfold(t *testing.T) {
	archive := strings.Repeat(texttest.Compress(t, "zstd", strings.Repeat("a,b\n", 1<<18)), 3000)
	if parsed, err := parsedBytes(strings.NewReader(archive)); err == nil || !strings.Contains(err.Error(), "EVALNB_MAX_EXPANSION") || parsed > 256<<20 {
		t.Errorf("after %d MiB: %v", parsed>>20, err)
	}
}
