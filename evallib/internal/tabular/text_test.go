package tabular_test

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	. "evalnb/evallib/internal/peertest"
	"evalnb/evallib/internal/tabular"
	"evalnb/evallib/internal/textfile"
	"evalnb/evallib/internal/texttest"
)

func TestTableDialects(t *testing.T) {
	for _, c := range []struct{ text, want, warning string }{
		{"id a b\nx 0,5 0,3\ny 1,5 2\nz 1,5 2,5\n", "id|a|b x|0,5|0,3 y|1,5|2 z|1,5|2,5", ""},
		{"301 Q0 d1 1 12,5 run\n301 Q0 d2 2 11,5 run\n", "301|Q0|d1|1|12,5|run 301|Q0|d2|2|11,5|run", ""},
		{"1, 2, 3\n4, 5, 6\n", "1|2|3 4|5|6", ""},
		{"1,2\n3,4\n", "1|2 3|4", ""},
		{"a\tb c\n1 2\t3\n4\t5\t6\n", "a|b|c 1|2|3 4|5|6", ""},
		{"id,a\n#metoo,1\nx,0\n", "id|a #metoo|1 x|0", "t:2: this line begins with #"},
		{"#,a,b\n1,x,y\n", "#|a|b 1|x|y", ""},
		{"# by x, y\nid,a\n1,2\n", "id|a 1|2", "t:1: this line was skipped"},
		{"id,text\n1,\"two\nlines\"\n2,x\n", "id|text 1|two\nlines 2|x", ""},
		{"w\ttag\n\"\tO\nhi\tO\n\"\tO\n", `w|tag "|O hi|O "|O`, ""},
		{"\"a\" \"b\"\n\"r1\" 1 2\n\"r2\" 3 4\n", "|a|b r1|1|2 r2|3|4", ""},
		{"a b\nr1 1 2\nr2 3 4\n", "|a|b r1|1|2 r2|3|4", "one name short"},
		{`"id" "text"` + "\n" + `"1" "a" "a \"b\" c, d"` + "\n" + `"2" "b" "\""` + "\n", `|id|text 1|a|a "b" c, d 2|b|"`, ""},
		{"id\ta\tb\n1\tx\n2\tx\ty\n", "id|a|b 1|x| 2|x|y", "t:2: the row has 2 fields of 3"},
		{"Scores, second round\nid,a,b,c\n1,2,3,4\n5,6,7,8\n", "id|a|b|c 1|2|3|4 5|6|7|8", "t:1: skipped as a title"},
		{"Scores, second round\nid,a,b\n1,2,3\n5,6,7\n", "id|a|b 1|2|3 5|6|7", "t:1: skipped as a title"},
		{"Scores\nid,a\n1,2\n", "id|a 1|2", "t:1: skipped as a title"},
		{"label\nyes\nno\n", "label yes no", ""},
	} {
		rows, warnings, err := readTable(c.text)
		var got []string
		for _, row := range rows {
			got = append(got, strings.Join(row, "|"))
		}
		if err != nil || strings.Join(got, " ") != c.want || (c.warning == "") != (warnings == nil) || !strings.Contains(strings.Join(warnings, ""), c.warning) {
			t.Errorf("%q: got %q, %q, %v", c.text, got, warnings, err)
		}
	}
}

func TestAMarkdownTableInAFence(t *testing.T) {
	rows, _, err := readTable("```markdown\n| id | label |\n|---|:-:|\n| a | not sure |\n```\n")
	if want := [][]string{{"id", "label"}, {"a", "not sure"}}; err != nil || !cmp.Equal(rows, want) {
		t.Errorf("got %q, %v; want %q", rows, err, want)
	}
}

func TestARaggedRowIsAnError(t *testing.T) {
	for text, want := range map[string]string{
		"id,a,b\n1,x,y\n2,x\n3,x,y\n":     "t:3: the row has 2 fields, but line 1 has 3",
		"id,a,b\n1,x,y\n2,x,y,z\n3,x,y\n": "t:3: the row has 4 fields",
		"id\ta\tb\n1\tx\ty\n2\tx":         "cut off",
		"# only a comment\n":              "no rows",
	} {
		_, _, err := readTable(text)
		Refused(t, err, want)
	}
}

func TestQuotesBetweenTabs(t *testing.T) {
	for text, want := range map[string][][]string{
		"1\t\"one\ntwo\"\ta\n2\tx\tb\n":     {{"1", "one\ntwo", "a"}, {"2", "x", "b"}},
		"1\ta\t\"one\n\ntwo\"\n2\tb\tx\n":   {{"1", "a", "one\n\ntwo"}, {"2", "b", "x"}},
		"1\t\"He said\ta\n2\tno way\"\tb\n": {{"1", `"He said`, "a"}, {"2", `no way"`, "b"}},
		"1\t\"\ta\n\n2\tso\tb\n3\t\"\tc\n":  {{"1", `"`, "a"}, {"2", "so", "b"}, {"3", `"`, "c"}},
	} {
		if rows, _, err := readTable("id\ttext\tlabel\n" + text); err != nil || !cmp.Equal(rows[1:], want) {
			t.Errorf("%q: got %q, %v; want %q", text, rows, err, want)
		}
	}
}

func TestAFirstRowWithOnlyItsIDIsNoTitle(t *testing.T) {
	if rows, _, err := readTable("t10,\nt11,a\nt12,b\n"); err != nil || len(rows) != 3 {
		t.Errorf("got %q, %v; want three rows", rows, err)
	}
}

func FuzzReadTable(f *testing.F) {
	for _, seed := range []string{"a,b\n1,\"x\ny\"\n", "title\na\tb\r\n1\t2", "\xff\xfea\x00 \x00b\x00", "sep=|\n#a|b\n1|2\n", `{"a":{"b":[1,{"c":2}]}}`} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		rows, _, err := readTable(text)
		if err == nil && len(rows) == 0 {
			t.Error("no rows and no error")
		}
		for _, row := range rows {
			if len(row) != len(rows[0]) {
				t.Errorf("ragged: %q", rows)
			}
		}
	})
}

func TestTableFormsGiveTheCleanTable(t *testing.T) {
	rows := [][]string{{"Item ID", "label", "score"}, {"São Tomé", `a, "b"`, "0.5"}, {"2", "", "1.234"}, {"3", "x;y", "1e-3"}}
	for form, path := range texttest.TableForms(t, rows) {
		var labels []string
		var scores []float64
		_, err := textfile.Load(path, func(f *textfile.File) error {
			table, err := tabular.Read(f, tabular.Spec{})
			if err != nil {
				return err
			}
			header := table.Header
			if header.Find("nothing", "item_id") != 0 || header.Find("SCORE") != 2 {
				t.Errorf("%s: header %q", form, header.Fields)
				return nil
			}
			for _, row := range table.Rows {
				score, err := table.At(2).Float(row)
				if err != nil {
					return err
				}
				labels, scores = append(labels, row.Fields[:2]...), append(scores, score)
			}
			return nil
		})
		if err != nil || !cmp.Equal(labels, []string{"São Tomé", `a, "b"`, "2", "", "3", "x;y"}) || !cmp.Equal(scores, []float64{0.5, 1.234, 0.001}) {
			t.Errorf("%s: %q %v, %v", form, labels, scores, err)
		}
	}
}

func TestAHugeHeaderOverShortRows(t *testing.T) {
	_, _, err := readTable(strings.Repeat("c\t", 20_000) + "c\n" + strings.Repeat("a\tb\n", 20_000))
	if err == nil || !strings.Contains(err.Error(), "the row has 2 fields") {
		t.Errorf("got %v, want an error of a short row", err)
	}
}
