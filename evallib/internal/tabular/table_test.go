package tabular_test

import (
	"encoding/csv"
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"evalnb/evallib"
	"evalnb/evallib/internal/tabular"
	"evalnb/evallib/internal/textfile"
)

type Loader struct {
	Item, Label string
	Layout      evallib.Layout
}

var labels = tabular.Spec{
	Roles: []tabular.Role{
		{Name: "Item", Headings: []string{"id"}, ID: true, Optional: true},
		{Name: "Label", Headings: []string{"label"}, Answer: true, Classes: true},
	},
	Orders: []tabular.Order{tabular.In("Label"), tabular.In("Item", "Label")},
}

// read gives each row as its item and label, and everything that was said of the file.
func read(loader Loader, text string) (rows, said string) {
	var all []string
	call := textfile.Call{Loader: loader, Method: "Load", Author: textfile.System}
	source, err := call.Read("t", strings.NewReader(text), func(f *textfile.File) error {
		table, err := tabular.Open(f, labels)
		if err != nil {
			return err
		}
		return table.Each(func(line tabular.Line) error {
			values, _ := table.Column("Label").List(line.Row)
			all = append(all, table.Column("Item").Text(line.Row)+"="+strings.Join(values, "+"))
			return nil
		})
	})
	if err != nil {
		return "", err.Error()
	}
	return strings.Join(all, " "), strings.Join(source.Warnings(), "\n")
}

func layout(l evallib.Layout) Loader { return Loader{Layout: l} }

func TestWhatIsStatedIsObeyed(t *testing.T) {
	const want = "a=x b=y"
	for text, loader := range map[string]Loader{
		`{"a":"x","b":"y"}`:              layout(evallib.Layout{NoHeader: true}),
		"a|x\nb|y\n":                     layout(evallib.Layout{Separator: "|"}),
		"a::x\nb::y\n":                   layout(evallib.Layout{Separator: "::"}),
		"1,2,3\n4\na,x\nb,y\n":           layout(evallib.Layout{Skip: 2}),
		"p,q\na,x\nb,y\n":                layout(evallib.Layout{Header: true}),
		"%c,d\na,x\nb,y\n":               layout(evallib.Layout{Comment: "%"}),
		"id,a,b\nlabel,x,y\n":            layout(evallib.Layout{Transposed: true}),
		"a,1.0\nb,y\n":                   layout(evallib.Layout{Rename: map[string]string{"1": "x", "a": "z"}}),
		"a,x#-\nb,y\n":                   layout(evallib.Layout{ListSeparator: "#", Missing: []string{"-"}}),
		"x,so,a\ny,no,b\n":               {Item: "3", Label: "1"},
		"2,1\nx,a\ny,b\n":                {Item: "1", Label: "2", Layout: evallib.Layout{Header: true}},
		"key,label,mood\na,p,x\nb,q,y\n": {Item: "key", Label: "Mood"},
		`{"d":{"n":"a"},"r":[["x"]]}{"d":{"n":"b"},"r":[["y"]]}`: {Item: "d.n", Label: "r.0.0"},
		`{"old":[{"id":1}],"new":{"a":"x","b":"y"}}`:             layout(evallib.Layout{Rows: "new"}),
	} {
		if got, said := read(loader, text); got != want || said != "" {
			t.Errorf("%q: got %q and %q; want %q", text, got, said, want)
		}
	}
	russian := layout(evallib.Layout{Encoding: "cp1251", NoHeader: true})
	if got, said := read(russian, "id,\xe4\xe0\n"); got != "id=да" || said != "" {
		t.Errorf("got %q and %q", got, said)
	}
}

func TestTheShapesOfJSON(t *testing.T) {
	for text, want := range map[string]string{
		"{\"id\":\"a\",\"label\":\"x\"}\n{\"label\":\"y\",\"id\":\"b\",\"p\":NaN}\n": "a=x b=y",
		`[{"id":"a","label":["x","z"]},{"id":"b","label":null}]`:                     "a=x+z b=",
		`{"id":{"0":"a","1":"b"},"label":{"0":"x","1":"y"}}`:                         "a=x b=y",
		`{"a":{"label":"x"},"b":{"label":"y"}}`:                                      "a=x b=y",
		`{"id":["a","b"],"label":["x","y"]}`:                                         "a=x b=y",
		`{"columns":["label"],"index":["a","b"],"data":[["x"],["y"]]}`:               "a=x b=y",
		`{"schema":{"v":1},"data":[{"id":"a","label":"x"}]}`:                         "a=x",
		"id,label\na,\"('x', 'z')\"\nb,\"('y',)\"\nc,()\n":                           "a=x+z b=y c=",
		"id,label\na,\"{'x', 'z'}\"\nb,set()\nc,\"(0, 1)\"\n":                        "a=x+z b= c=(0, 1)",
		"id,label\na,\"[np.str_('x'), 'np.f(z)']\"\nb,\"(np.int64(3),)\"\n":          "a=x+np.f(z) b=3",
		"id,label,p\na,0,0.0\nb,1,0.0\nc,0,0.0\nd,1,0.7\n":                           "a=0 b=1 c=0 d=1",
		`{"a":1,"b":1,"c":1,"d":1,"e":1,"f":1,"g":1,"h":1,"i":1,"j":1,"label":2}`:    "a=1 b=1 c=1 d=1 e=1 f=1 g=1 h=1 i=1 j=1 label=2",
		`{"id":"a","label":["x","z"]}`:                                               "a=x+z",
		`[["a","x"],["b","y"]]`:                                                      "a=x b=y",
		"{\n \"a\": \"x\",\n \"b\": \"caf\\u0065\\u0301\"\n}":                        "a=x b=café",
		`{"a":["x","z"],"b":[]}`:                                                     "a=x+z b=",
		`{"id":"a","label":"x"}`:                                                     "a=x",
		"[1, 0, true]\n":                                                             "=1 =0 =true",
		"```json\n// by a model\n{\"a\": \"x\"}\n```\n":                              "a=x",
		"```csv\nid,label\na,x\n```\n":                                               "a=x",
		"[CLS]\n[SEP]\n":                                                             "=[CLS] =[SEP]",
		"id,label\na,\"['x', \"\"it's\"\"]\"\nb,[1 2]\n":                             "a=x+it's b=1+2",
	} {
		if got, said := read(Loader{}, text); got != want || said != "" {
			t.Errorf("%s: got %q and %q; want %q", text, got, said, want)
		}
	}
}

func TestADoubtOrAnErrorGivesItsCause(t *testing.T) {
	var sparse strings.Builder
	for i := range 5000 {
		fmt.Fprintf(&sparse, "{\"k%d\":1}\n", i)
	}
	for text, want := range map[string]string{
		"id,a,b\n1,x,y\n":                                        `tabular_test.Loader{Label: "a"}.Load(`,
		"id,label,output\n1,x,X\n2,y,X\n":                        `Loader{Label: "output", Layout: evallib.Layout{Rename: map[string]string{"X":"x"}}}`,
		"id,label\n1,x\n2,x,y\n3,x\n":                            "t:3: the row has 3 fields, but line 1 has 2",
		"{\"id\":1}\n{\"id\":2,}\n":                              "t:2: this is not valid JSON",
		"[{\"id\":1},\n{\"id\":2":                                "t:2: the JSON ends before",
		`{"v":1,"a":[{"id":1}],"b":[{"id":1}]}`:                  `Layout{Rows: "b"}`,
		`{"id":` + strings.Repeat("[", 20000):                    "EVALNB_MAX_NESTING",
		`{"model":"m","predictions":["x","y"]}`:                  `Layout{Rows: "predictions"}`,
		`{"id":["a","b","c"],"label":["x","y"]}`:                 `3 values in "id", 2 values in "label"`,
		`{"label":"test","items":[{"label":"x"},{"label":"y"}]}`: `Layout{Rows: "items"}`,
		`{"label":{"a":"x","b":"y","a":"z"}}`:                    `the id "a" appears twice`,
		"{'id': 1, 'label': 'x'}\n":                              "t:1: this is not valid JSON",
		sparse.String():                                          "is no table",
		"id,label,p,q\n1,x,3\n2,y,4\n":                           "t:2: the row has 3 fields of 4",
	} {
		if _, said := read(Loader{}, text); !strings.Contains(said, want) {
			t.Errorf("%.60q: got %q; want %q", text, said, want)
		}
	}
}

func TestTokensKeepTheirBlankLinesCommentsAndQuotes(t *testing.T) {
	isTag := func(field string) bool { return field == "O" || strings.HasPrefix(field, "B-") }
	spec := tabular.Spec{
		Roles:  []tabular.Role{{Name: "Token", Headings: []string{"token"}}, {Name: "Tag", Headings: []string{"tag"}}},
		Orders: []tabular.Order{tabular.In("Token", "Tag")},
		IsRow:  func(fields []string) bool { return isTag(fields[len(fields)-1]) },
		Tokens: true,
	}
	const body = "# id = 1\n\" O\n#1 B-X\n\" O\n\n, O\n"
	for _, top := range []string{"", "Second round\n", "Second round\ntoken tag\n"} {
		for _, open := range []func(*textfile.File, tabular.Spec) (*tabular.Table, error){tabular.Open, tabular.Read} {
			var got []string
			_, err := textfile.Read("t", strings.NewReader(top+body), func(f *textfile.File) error {
				table, err := open(f, spec)
				if err != nil {
					return err
				}
				return table.Each(func(line tabular.Line) error {
					got = append(got, line.Comment+strings.Join(line.Fields, "|"))
					return nil
				})
			})
			if want := []string{"# id = 1", `"|O`, "#1|B-X", `"|O`, "", ",|O"}; err != nil || !cmp.Equal(got, want) {
				t.Errorf("%q: got %q, %v; want %q", top, got, err, want)
			}
		}
	}
}

func TestTablesAgreeWithEncodingCSV(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		field := rapid.StringMatching(`[a-c]([a-c ,;"\n]{0,4}[a-c"])?`)
		width := rapid.IntRange(2, 4).Draw(t, "width")
		rows := rapid.SliceOfN(rapid.SliceOfN(field, width, width), 1, 5).Draw(t, "rows")
		var text strings.Builder
		text.WriteString("sep=,\n" + "w,x,y,z"[:2*width-1] + "\n")
		if err := csv.NewWriter(&text).WriteAll(rows); err != nil {
			t.Fatal(err)
		}
		got, _, err := readTable(text.String())
		if err != nil || !cmp.Equal(rows, got[1:]) {
			t.Fatal(got, err)
		}
	})
}

func TestQuotedLineBreaksMayCrossBlocks(t *testing.T) {
	const rows = 4000
	text := "id,label\n" + strings.Repeat("a,\""+strings.Repeat("some words\n", 30)+"end\"\n", rows)
	if got, said := read(Loader{}, text); strings.Count(got, "a=some") != rows || strings.Count(got, "end") != rows {
		t.Errorf("got %d rows, and %q; want %d", strings.Count(got, "a=some"), said, rows)
	}
}

// readTable gives the header and the rows of a table that has no roles.
func readTable(text string) (rows [][]string, warnings []string, err error) {
	source, err := textfile.Read("t", strings.NewReader(text), func(f *textfile.File) error {
		table, err := tabular.Read(f, tabular.Spec{})
		if err != nil {
			return err
		}
		rows = append(rows, table.Header.Fields)
		for _, row := range table.Rows {
			rows = append(rows, row.Fields)
		}
		return nil
	})
	return rows, source.Warnings(), err
}
