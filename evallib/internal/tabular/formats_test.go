package tabular_test

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/parquet-go/parquet-go"
	"github.com/xuri/excelize/v2"

	"evalnb/evallib"
	. "evalnb/evallib/internal/peertest"
	"evalnb/evallib/internal/tabular"
	"evalnb/evallib/internal/textfile"
)

func parquetOf[Row any](t *testing.T, rows []Row) string {
	t.Helper()
	var file bytes.Buffer
	if err := parquet.Write(&file, rows); err != nil {
		t.Fatal(err)
	}
	return file.String()
}

type hit struct {
	Document string  `parquet:"doc"`
	Score    float32 `parquet:"score"`
}

type query struct {
	ID    string    `parquet:"id,dict"`
	Grade *int      `parquet:"grade,optional"`
	Best  hit       `parquet:"best"`
	Hits  []hit     `parquet:"hits,list"`
	Spans [][]int32 `parquet:"spans,list"`
}

func queries() []query {
	return []query{{"007", new(2), hit{"d1", 0.1}, []hit{{`d"1`, 0.5}, {"d2", 2}}, [][]int32{{1, 2}, {}, {3}}}, {ID: "008"}}
}

func TestParquetKeepsItsListsAndStructs(t *testing.T) {
	want := [][]string{
		{"id", "grade", "best.doc", "best.score", "hits.doc", "hits.score", "spans"},
		{"007", "2", "d1", "0.10000000149011612", `["d\"1","d2"]`, "[0.5,2]", "[[1,2],[],[3]]"},
		{"008", "", "", "0", "[]", "[]", "[]"},
	}
	if got, _, err := readTable(parquetOf(t, queries())); err != nil || !cmp.Equal(got, want) {
		t.Errorf("got %q, %v; want %q", got, err, want)
	}
}

// npyOf follows NumPy's description of format 1.0.
func npyOf(kind, fortran, shape, data string) string {
	header := fmt.Sprintf("{'descr': '%s', 'fortran_order': %s, 'shape': %s, }\n", kind, fortran, shape)
	return string(binary.LittleEndian.AppendUint16([]byte("\x93NUMPY\x01\x00"), uint16(len(header)))) + header + data
}

func TestNpy(t *testing.T) {
	for file, want := range map[string]string{
		npyOf("|u1", "False", "(3,)", "\x01\x00\x02"):                                             "=1 =0 =2",
		npyOf(">f4", "False", "(1,)", "\x3f\x00\x00\x00"):                                         "=0.5",
		npyOf("<U2", "False", "(2,)", "n\x00\x00\x00o\x00\x00\x00\xe9"+strings.Repeat("\x00", 7)): "=no =é",
		npyOf("|i1", "False", "(2, 2)", "\x01\x02\x03\x04"):                                       "1=2 3=4",
		npyOf("|i1", "True", "(2, 2)", "\x01\x02\x03\x04"):                                        "1=3 2=4",
	} {
		if got, said := read(Loader{}, file); got != want || said != "" {
			t.Errorf("%q: got %q and %q; want %q", file, got, said, want)
		}
	}
}

func TestASmallFileThatClaimsAHugeSizeIsRefused(t *testing.T) {
	type constant struct {
		Label string `parquet:"label,dict"`
	}
	t.Setenv("EVALNB_MAX_EXPANSION", "64KiB")
	long := make([]constant, 1000)
	for i := range long {
		long[i].Label = strings.Repeat("a", 2000)
	}
	for file, want := range map[string]string{
		npyOf("<f8", "False", "(9000000000000,)", "12345678"):     "it claims 9000000000000 × 1 values",
		npyOf("<f8", "False", "(4294967296, 4294967296)", "1234"): "it claims",
		npyOf("<U999999999", "False", "(1,)", "1234"):             "it claims",
		npyOf("|O", "False", "(1,)", "1234"):                      "astype(str)",
		"\x93NUMPY\x02\x00\xff\xff\xff\xff":                       "header is longer than the file",
		parquetOf(t, make([]constant, 100_000)):                   "EVALNB_MAX_EXPANSION",
		parquetOf(t, long):                                        "EVALNB_MAX_EXPANSION",
	} {
		if _, said := read(Loader{}, file); !strings.Contains(said, want) {
			t.Errorf("%.70q: got %q; want %q", file, said, want)
		}
	}
}

func TestDamageGivesAnErrorWithTheFile(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for _, whole := range []string{
		parquetOf(t, queries()), npyOf("<i2", "False", "(2, 2)", "12345678"),
		`{"columns":["a","b"],"data":[[1,{"c":["\"",2]}],[3,null]]}`, `[{"id":"a","x":{"y":[1,2]}},{"id":"b"}]`,
	} {
		for end := 12; end < len(whole); end += 1 + len(whole)/100 {
			if rows, _, err := readTable(whole[:end]); err == nil || !strings.HasPrefix(err.Error(), "t:") {
				t.Fatalf("%.20q cut at %d: got %q, %v", whole, end, rows, err)
			}
		}
		for range 300 {
			changed := []byte(whole)
			changed[random.IntN(len(changed))] = byte(random.IntN(128))
			if rows, _, err := readTable(string(changed)); err == nil && len(rows) < 2 || err != nil && !strings.HasPrefix(err.Error(), "t:") {
				t.Fatalf("%q: got %q, %v", changed, rows, err)
			}
		}
	}
}

func TestAStatedSheetAndItsColumns(t *testing.T) {
	book := excelize.NewFile()
	defer book.Close()
	Must(book.NewSheet("May"))
	format := "yyyy-mm"
	month := Must(book.NewStyle(&excelize.Style{CustomNumFmt: &format}))
	for _, err := range []error{
		book.SetSheetRow("Sheet1", "A1", &[]string{"id", "label"}), book.SetSheetRow("Sheet1", "A2", &[]string{"a", "old"}),
		book.SetSheetRow("May", "B2", &[]any{"a", nil, 45415}), book.SetCellStyle("May", "D2", "D2", month),
	} {
		if err != nil {
			t.Fatal(err)
		}
	}
	file := Must(book.WriteToBuffer()).String()
	if got, said := read(Loader{}, file); got != "a=old" || !strings.Contains(said, `Layout{Sheet: "May"}`) {
		t.Errorf("got %q and %q; want the first sheet, and the call for the second", got, said)
	}
	for _, sheet := range []string{"May", "2"} {
		if got, said := read(Loader{"2", "4", evallib.Layout{Sheet: sheet}}, file); got != "a=2024-05" || said != "" {
			t.Errorf("sheet %s: got %q and %q; want a=2024-05", sheet, got, said)
		}
	}
}

func TestASecondArrayInAnNpyFileIsNamed(t *testing.T) {
	batch := npyOf("|u1", "False", "(2,)", "\x01\x02")
	if got, said := read(Loader{}, batch+batch); got != "=1 =2" || !strings.Contains(said, "first array") {
		t.Errorf("got %q and %q", got, said)
	}
}

func TestTheIndexOfATableWithASchemaIsNoSpareColumn(t *testing.T) {
	const text = `{"schema":{"primaryKey":["index"]},"data":[{"index":0,"id":"a","label":"x"}]}`
	_, err := textfile.Read("t", strings.NewReader(text), func(f *textfile.File) error {
		table, err := tabular.Read(f, labels)
		if err == nil && len(table.Spare()) > 0 {
			t.Errorf("got the spare columns %v", table.Spare())
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
}
