package agreement

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"evalnb/evallib"
	"evalnb/evallib/internal/diag"
	"evalnb/evallib/internal/faulttest"
	"evalnb/evallib/internal/textfile"
)

// shownAlpha is what a cell shows of nominal alpha.
func shownAlpha(r *Ratings, err error) string {
	if err != nil {
		return err.Error()
	}
	c := must(Alpha(r, Nominal))
	return fmt.Sprintf("%.4f\n%v", c.Value, c)
}

func TestFaultCases(t *testing.T) {
	transposed := Loader{Layout: evallib.Layout{Transposed: true}}
	for name, c := range map[string]struct {
		file         string
		loader       Loader
		isCure       bool
		stated       Loader
		statedResult string // NLTK's, from why.txt
	}{
		"agree-coders-in-rows-a": {file: "ratings.csv", loader: transposed, isCure: true},
		"agree-coders-in-rows-c": {file: "responses.csv", loader: transposed, isCure: true},
		"agree-no-item-column":   {file: "ratings.csv", loader: Loader{Item: "none"}, isCure: true},
		"agree-set-order-a":      {file: "ratings.csv", loader: Loader{Layout: evallib.Layout{ListSeparator: "#"}}, isCure: true},
		"agree-json-a":           {file: "ratings.jsonl"},
		"agree-mturk-short-rows": {file: "batch.csv", loader: Loader{Item: "HITId", Coder: "WorkerId", Label: "Answer.sentiment.label"}},
		"agree-two-questions":    {file: "ratings.csv", stated: Loader{Coders: []string{"ann_fluency", "bob_fluency"}}, statedResult: "0.5983"},
		"agree-vote-counts":      {file: "votes.csv", stated: Loader{Counts: []string{"hateful", "rude", "neither"}}, statedResult: "0.5740"},
	} {
		t.Run(name, func(t *testing.T) {
			fault := faulttest.Open(t, name)
			r := must(c.loader.LoadRatings(c.file))
			fault.Holds(shownAlpha(r, nil))
			if c.isCure {
				fault.IsCuredBy(shownAlpha(LoadRatings(c.file)), c.loader, shownAlpha(r, nil))
			}
			if r.Warnings() != nil && name != "agree-mturk-short-rows" {
				t.Errorf("needless warnings: %q", r.Warnings())
			}
			if got := shownAlpha(c.stated.LoadRatings(c.file)); c.statedResult != "" && !strings.HasPrefix(got, c.statedResult) {
				t.Errorf("want %s; got %s", c.statedResult, got)
			}
		})
	}
}

// labelsByItem forgets what the items and coders are called.
func labelsByItem(r *Ratings) string {
	items := make([]string, len(r.items))
	for item := range r.items {
		for _, x := range r.of(item) {
			items[item] += r.labels[x.label]
		}
	}
	return strings.Join(items, " ")
}

func TestADoubtPrintsACureThatWorks(t *testing.T) {
	const words, sets = "xx xy yy yy", "p|qp|q pq {}{} qq"
	layout := func(l evallib.Layout) Loader { return Loader{Layout: l} }
	transposed := layout(evallib.Layout{Transposed: true})
	for _, c := range []struct {
		text, want string
		cure       Loader
	}{
		{"coder,i1,i2,i3,i4\na,x,x,y,y\nb,x,y,y,y\n", words, transposed},
		{",cat,dog,eel,fox\nann,x,x,y,y\nbob,x,y,y,y\n", words, transposed},
		{",1,2,3,4\nA,x,x,y,y\nB,x,y,y,y\n", words, transposed},
		{"who,doc1,doc2\nann,x,x\nbob,x,y\ncy,x,y\n", "xxx xyy", transposed},
		{"id,s1,s2\nrater A,x,x\nrater B,x,y\nrater C,x,y\n", "xxx xyy", transposed},
		{"Q1,Q2,Q3,Q4\nx,x,y,y\nx,y,y,y\n", words, Loader{Items: []string{"Q1", "Q2", "Q3", "Q4"}}},
		{"Timestamp,Your name,A,B,C,D\n10:15,ann,x,x,y,y\n10:16,bob,x,y,y,y\n", words, Loader{Items: []string{"A", "B", "C", "D"}}},
		{"ann,bob\nx,x\nx,y\ny,y\ny,y\n", words, Loader{Item: "none"}},
		{"ann,bob,cy\nx,x,x\ny,y,x\n", "xxx xyy", Loader{Item: "none"}},
		{"ann,bob,cy\n,x,x\nx,,y\ny,y,\ny,y,\n", words, Loader{Item: "none"}},
		{`[{"a":"x","b":"x"},{"a":"x","b":"y"},{"a":"y","b":"y"},{"a":"y","b":"y"}]`, words, Loader{Item: "none"}},
		{"ann,bob,tweet\nx,x,t1\nx,y,t2\ny,y,t3\ny,y,t4\n", words, Loader{Item: "tweet"}},
		{"item,x,y\n1,2,0\n2,1,1\n3,0,2\n4,0,2\n", words, Loader{Counts: []string{"x", "y"}}},
		{"item,genre,a,b\n1,news,x,x\n2,news,x,y\n3,blog,y,y\n4,blog,y,y\n", words, Loader{Coders: []string{"a", "b"}}},
		{"item,a,b,majority\n1,x,x,x\n2,x,y,x\n3,y,y,y\n4,y,y,y\n", words, Loader{Coders: []string{"a", "b"}}},
		{"item,a,b,c\n1,x,x,-\n2,x,NA,y\n3,y,y,?\n4,y,y,\n", words, Loader{Missing: []string{"NA", "-", "?"}}},
		{"item,a,b\n1,p;q,q; p\n2,p,q\n3,[],[]\n4,q,q\n", sets, layout(evallib.Layout{ListSeparator: ";"})},
		{"item,a,b\n1,p|q,q|p\n2,p,q\n3,{},{}\n4,q,q\n", sets, layout(evallib.Layout{ListSeparator: "|"})},
		{"item,coder,p,q\n1,a,1,1\n1,b,1,1\n2,a,1,0\n2,b,0,1\n3,a,0,0\n3,b,0,0\n4,a,0,1\n4,b,0,1\n", sets, Loader{Labels: []string{"p", "q"}}},
		{"item,coder,label,second\n1,a,y,x\n1,b,x,x\n2,a,x,x\n2,b,x,y\n", "xx xy", Loader{Label: "second"}},
		{"item,aspect,coder,label\n1,f,a,x\n1,f,b,x\n1,g,a,x\n1,g,b,y\n", "xx xy", Loader{Group: "aspect"}},
		{`{"id":1,"votes":["x","x"]}` + "\n" + `{"id":2,"votes":["y","x"]}`, "xx xy",
			Loader{Coder: "none", Label: "value", Layout: evallib.Layout{Rows: "votes"}}},
		{`{"id":1,"all":[{"worker":"a","label":"x"},{"worker":"b","label":"x"}]}` + "\n" +
			`{"id":2,"all":[{"worker":"a","label":"x"},{"worker":"c","label":"y"}]}`, "xx xy", layout(evallib.Layout{Rows: "all"})},
	} {
		r, err := ReadRatings(strings.NewReader(c.text))
		call := textfile.Call{Loader: c.cure, Method: "ReadRatings", Arguments: "r"}.With(nil)
		if shown := fmt.Sprint(r, err); !strings.Contains(shown, call) || err == nil && len(r.Warnings()) > 1 {
			t.Errorf("%q: want %s, said once; got %s", c.text, call, shown)
		}
		cured, err := c.cure.ReadRatings(strings.NewReader(c.text))
		if err != nil || labelsByItem(cured) != c.want || cured.Warnings() != nil {
			t.Errorf("%q: %s gives %v, %v", c.text, call, cured, err)
		}
	}
}

func TestRightFilesDrawNoWarning(t *testing.T) {
	for text, want := range map[string]string{
		"id,text,ann,bob\n1,Fine,x,x\n2,Poor,x,y\n":                      "xx xy",
		"tweet,ann,bob\nFine,x,x\nPoor,x,y\n":                            "xx xy",
		"rater1,rater2\nx,x\nx,y\n":                                      "xx xy",
		"item,1,2\na,1,1\nb,1,2\n":                                       "11 12",
		"item,human,judge\na,+,+\nb,+,-\n":                               "++ +-",
		"item,a,b,c,d\n1,x,x,x,x\n2,x,y,y,y\n":                           "xxxx xyyy",
		",rater1,rater2,rater3\n1,x,x,x\n2,x,y,y\n":                      "xxx xyy",
		"item,coder,label,gold,seconds\n1,a,x,x,3\n1,b,y,x,9\n":          "xy",
		"item,a,b\n1,\"['q', 'p']\",\"['p', 'q']\"\n2,['p'],[]\n":        "p|qp|q p{}",
		`{"id":1,"a":[0,1,1],"b":[0,1,1]} {"id":2,"a":[1,0,0],"b":null}`: "1|21|2 0",
	} {
		if r, err := ReadRatings(strings.NewReader(text)); err != nil || labelsByItem(r) != want || r.Warnings() != nil {
			t.Errorf("%q gives %v, %v", text, r, err)
		}
	}
	if c := must(Alpha(read("item,a,b\n1,p|q,q|p\n2,p,p\n"), MASI)); warns(c.Warnings, "one set") {
		t.Errorf("the order of a set doesn't matter to MASI: %v", c)
	}
}

func TestWhatIsStatedIsObeyed(t *testing.T) {
	for _, c := range []struct {
		text, want string
		loader     Loader
	}{
		{"item,coder,2,1\nd,a,x,p\nd,b,y,q\n", "d/a/x d/b/y", Loader{Label: "2"}},
		{"3,2,1\nd,x,y\n", "d/1/y d/2/x", Loader{Coders: []string{"1", "2"}}},
		{"x|a|7\ny|b|7\n", "7/a/x 7/b/y", Loader{Item: "3", Coder: "2", Label: "1", Layout: evallib.Layout{NoHeader: true, Separator: "|"}}},
		{"a,b\nx,y\n", "1/a/x 1/b/y", Loader{Item: "a", Coders: []string{"a", "b"}}},
		{"id,r_a,n,r_b\nd,X,1,-9\n", "d/r_a/x", Loader{Coders: []string{"r_*"}, Layout: evallib.Layout{Missing: []string{"-9"}, Rename: map[string]string{"X": "x"}}}},
		{`{"doc":{"n":4},"by":"a","out":[{"v":"x"}]}`, "4/a/x", Loader{Item: "doc.n", Coder: "by", Label: "out.0.v", Layout: evallib.Layout{Format: "jsonl"}}},
	} {
		if r, err := c.loader.ReadRatings(strings.NewReader(c.text)); err != nil || strings.Join(triples(r), " ") != c.want {
			t.Errorf("%q gives %v, %v", c.text, r, err)
		}
	}
	units := must(Loader{Coder: "by", Label: "none", Start: "from", End: "to"}.ReadUnits(strings.NewReader("by,from,to,x\na,2,5,?\n")))
	if !slices.Equal(units.units, []Unit{{"a", "", 2, 3}}) {
		t.Error(units.units)
	}
	load := func(l Loader, text string) error { return second(l.ReadRatings(strings.NewReader(text))) }
	counts := Loader{Counts: []string{"x", "y"}}
	wantError(t, load(Loader{Coders: []string{"a"}, Label: "b"}, "a,b\n1,2\n"), "Label has no place in a wide table")
	wantError(t, load(counts, "item,x,y\n1,2,0.5\n"), "ratings:2: column 3")
	wantError(t, load(counts, "item,x,y\n1,2,1e12\n"), "EVALNB_MAX_MATRIX_ITEMS")
	wantError(t, second(Cohen(must(counts.ReadRatings(strings.NewReader("item,x,y\n1,1,1\n"))))), "these coders are unknown")
}

func TestCoefficientsSayWhichColumnsWereCoders(t *testing.T) {
	r := read("item,ann,bob,notes\n1,1,1,\n2,2,3,hard\n3,5,5,\n")
	for name, coefficient := range coefficients() {
		if c := must(coefficient(r)); !strings.Contains(c.String(), `Coders from "ann", "bob"; not "notes"`) || c.Diagnostics[0].Kind != diag.Columns {
			t.Errorf("%s: %v", name, c)
		}
	}
	derived := read("item,a,b,mean\n1,1,1,1\n2,2,4,3\n")
	if got := derived.Select("a", "b"); derived.Warnings() == nil || got.Warnings() != nil {
		t.Errorf("%q become %q", derived.Warnings(), got.Warnings())
	}
}
