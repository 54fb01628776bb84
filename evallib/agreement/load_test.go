package agreement

import (
	"bytes"
	"fmt"
	"math"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"

	"evalnb/evallib"
	"evalnb/evallib/internal/texttest"
)

// triples lists who gave what to which item, in any order of items and coders.
func triples(r *Ratings) []string {
	var all []string
	for item, id := range r.items {
		for _, x := range r.of(item) {
			all = append(all, id+"/"+r.coders[x.coder]+"/"+r.labels[x.label])
		}
	}
	slices.Sort(all)
	return all
}

func forms(t *testing.T, clean string) map[string]string {
	var rows [][]string
	for line := range strings.Lines(clean) {
		rows = append(rows, strings.Split(strings.TrimSuffix(line, "\n"), ","))
	}
	all := texttest.SavedForms(t, clean)
	for name, path := range texttest.TableForms(t, rows) {
		all["table, "+name] = path
	}
	return all
}

func TestEverySavedFormOfRatings(t *testing.T) {
	for _, clean := range []string{
		"item,José,bob\nd1,né,né\nd2,oui,né\nd3,oui,oui\nd4,né,NA\n",
		"item,ann,bob,cy\n1,1.5,1.5,2\n2,2,2,2\n3,0.25,1.5,0.25\n4,2,0.25,2\n",
		"item,coder,label\n1,José,né\n1,bob,oui\n2,José,oui\n2,bob,oui\n3,bob,né\n",
	} {
		want := triples(read(clean))
		for name, path := range forms(t, clean) {
			if r, err := LoadRatings(path); err != nil || !slices.Equal(triples(r), want) {
				t.Errorf("%s: got %v, %v; want %v", name, r, err, want)
			}
		}
		for name, path := range texttest.BrokenForms(t, clean) {
			if r, err := LoadRatings(path); err == nil {
				t.Errorf("%s was read as %v", name, r)
			}
		}
	}
}

func TestSettingsHoldInEveryForm(t *testing.T) {
	const want = "d1/José/né d1/bob/oui d2/José/oui d2/bob/oui d3/José/NA"
	for clean, loader := range map[string]Loader{
		"humeur,qui,durée,numéro\nné,José,1.5,d1\noui,bob,2,d1\noui,José,2,d2\noui,bob,3,d2\nNA,José,1,d3\nécarté,bob,1,d3\n": {
			Item: "numéro", Coder: "qui", Label: "humeur", Missing: []string{"e\u0301carte\u0301"}},
		"José,numéro,durée,bob\nné,d1,1.5,oui\noui,d2,2,oui\nNA,d3,1,-9.5\n": {
			Item: "nume\u0301ro", Coders: []string{"José", "bob"}, Missing: []string{"-9.50"}},
	} {
		for name, path := range forms(t, clean) {
			for _, r := range []*Ratings{must(loader.LoadRatings(path)), must(loader.ReadRatings(bytes.NewReader(must(os.ReadFile(path)))))} {
				if got := strings.Join(triples(r), " "); !strings.EqualFold(got, want) || !warns(r.Warnings(), `"NA" counts as a label`) {
					t.Errorf("%s: got %s with %q", name, got, r.Warnings())
				}
			}
		}
	}
}

func TestACutAtALineEndIsNoticed(t *testing.T) {
	rows := func(groups, members int, format string) (lines []string) {
		for group := range groups {
			for member := range members {
				lines = append(lines, fmt.Sprintf(format, group, member, 10*member))
			}
		}
		return lines
	}
	ratings := func(lines []string) []string { return read("item,coder,label\n" + strings.Join(lines, "")).Warnings() }
	units := func(lines []string) []string {
		return must(ReadUnits(strings.NewReader("coder,start,length\n" + strings.Join(lines, "")))).source.Warnings()
	}
	var crowd []string // each item has coders of its own, and 3 to 5 of them
	for item := range 40 {
		for c := range 3 + item%3 {
			crowd = append(crowd, fmt.Sprintf("%d,w%d,x\n", item, item+c))
		}
	}
	for _, c := range []struct {
		lines    []string
		lost     int
		warnings func([]string) []string
		want     string
	}{
		{rows(5, 3, "%[1]d,c%[2]d,x\n"), 1, ratings, "ratings:15: the last item, 4,"},
		{rows(2, 9, "%[2]d,c%[1]d,x\n"), 3, ratings, "the last coder, c1,"},
		{crowd, 1, ratings, "the last item, 39,"},
		{rows(3, 12, "c%[1]d,%[3]d,4\n"), 8, units, "the last coder, c2,"},
	} {
		if got := c.warnings(c.lines); got != nil {
			t.Errorf("the whole file warns %q", got)
		}
		if got := c.warnings(c.lines[:len(c.lines)-c.lost]); !warns(got, c.want) {
			t.Errorf("got %q, want %q", got, c.want)
		}
	}
	if got := ratings(append(rows(5, 3, "%[1]d,c%[2]d,x\n")[:14], "4,c2,NA\n")); got != nil {
		t.Errorf("a rating that is marked as missing warns %q", got)
	}
}

func TestAWarningGoesWithItsCoder(t *testing.T) {
	r := read("item,word,a,b\n1,The,x,x\n2,cat,y,Y\n3,sat,x,y\n4,down,x,x\n")
	if got := r.Select("a", "b").Warnings(); !warns(r.Warnings(), "of word") || len(got) != 1 || !warns(got, "ratings: these labels differ only by case") {
		t.Errorf("%q become %q", r.Warnings(), got)
	}
}

func TestAMatrixWithItsTotalsWarns(t *testing.T) {
	if r := must(NewRatingsFromMatrix([]string{"y", "n", "all"}, [][]int{{20, 5, 25}, {10, 15, 25}, {30, 20, 50}})); !warns(r.Warnings(), "leave the totals out") {
		t.Error(r)
	}
}

func TestEverySavedFormOfUnits(t *testing.T) {
	const clean = "coder,category,start,length\nJosé,é,2,8\nbob,é,4,4\nbob,x,14,1\n"
	want := []Unit{{"José", "é", 2, 8}, {"bob", "é", 4, 4}, {"bob", "x", 14, 1}}
	for name, path := range forms(t, clean) {
		if u, err := LoadUnits(path); err != nil || !reflect.DeepEqual(u.units, want) {
			t.Errorf("%s: got %v, %v", name, u, err)
		}
	}
	for name, path := range texttest.BrokenForms(t, clean) {
		if u, err := LoadUnits(path); err == nil {
			t.Errorf("%s was read as %v", name, u)
		}
	}
}

func TestLayouts(t *testing.T) {
	const want = "1/a/5 1/b/5 2/a/6 2/b/5 3/a/6"
	for _, c := range []struct {
		text    string
		loader  Loader
		warning string
	}{
		{text: "item,a,b\n1,5,5.0\n2,6,5.0\n3,6,N/A\n"},
		{text: ",a,b\n1,5,5\n2,6,5\n3,6,\n"},
		{text: ",id,a,b\n0,1,5,5\n1,2,6,5\n2,3,6,\n"},
		{text: "a,b,Item ID\n5,5,1\n6,5,2\n6,,3\n"},
		{text: "item,a,b\n1,5,5\nitem,a,b\n2,6,5\n3,6,\n", warning: "header"},
		{text: "Label,Annotator,ITEM\n5,a,1\n5,b,1\n6,a,2\n5,b,2\n6,a,3\nNA,b,3\n"},
		{text: "tweet,worker_id,mood\n1,a,5\n1,b,5\n2,a,6\n2,b,5\n3,a,6\n"},
		{text: "tweet,who,mood\n1,a,5\n1,b,5\n2,a,6\n2,b,5\n3,a,6\n", warning: "read as a long table"},
		{text: "1,a,5\n1,b,5\n2,a,6\n2,b,5\n3,a,6\n", warning: "looks like data"},
		{text: "item,coder,label,note\n1,a,5,\n1,b,5,\n2,a,6,\n2,b,5,hm\n3,a,6,\n"},
		{text: "item,a,Notes,b\n1,5,,5\n2,6,hard,5\n3,6,,\n"},
		{text: "item;a;b\n1;5;5\n2;6;5\n3;6;-99,0\n", loader: Loader{Missing: []string{"-99"}}},
		{text: "item,coder,mood,Remarks\n1,a,5,\n1,b,5,\n2,a,6,\n2,b,5,hm\n3,a,6,\n"},
		{text: "m,w,t,s\n5,a,1,0\n5,b,1,0\n6,a,2,0\n5,b,2,0\n6,a,3,0\n", loader: Loader{Item: "t", Coder: "w", Label: "m"}},
		{text: "a,b,text\n5,5,x\n6,5,y\n6,-,z\n", loader: Loader{Coders: []string{"a", "b"}, Missing: []string{"-"}}},
	} {
		r, err := c.loader.ReadRatings(strings.NewReader(c.text))
		if err != nil || strings.Join(triples(r), " ") != want || !warns(r.Warnings(), c.warning) || (c.warning == "" && r.Warnings() != nil) {
			t.Errorf("%q gives %v, %v", c.text, r, err)
		}
	}
}

func TestPlausibleMistakesWarn(t *testing.T) {
	for text, want := range map[string]string{
		"item,a,b\n1,Yes,yes\n2,no,no\n":                                    "only by case",
		"item,coder,label\n1,Ann,x\n1,bob,x\n2,ann,y\n2,bob,y\n":            "coders differ only by case",
		"item,coder,label\n1,a,x\n1,b,x\n02,a,y\n2,b,y\n":                   `the id "02" and the id "2" differ only by zero padding`,
		"item,a,b\n1,x,x.\n2,y,y\n":                                         "punctuation",
		"item,a,b\n1,1,1\n2,2,2\n3,1,2\n4,2,2\n5,1,#REF!\n":                 "labels too: #REF!",
		"item,a,b\n1,yes,<b>yes</b>\n2,no,no\n":                             "markup",
		"item,a,b\n1,yes,**yes**\n2,no,no\n":                                "markup",
		"item,a,b\n1,O.5,1\n2,2,2\n":                                        "labels too: O.5",
		"item,a,b,Majority\n1,x,x,x\n2,y,x,y\n":                             "Majority counts as a coder",
		"ann,bob,cy\n3.5,3,4\n1.5,1,2\n4.5,5,4\n2,2,2.5\n":                  "looks like ratings; if it is a coder's",
		"item,coder,label\n1,a,x\n1,b,x\n1,c,x\n2,a,y\n2,b,y\n２,c,y\n":      "items differ only by",
		"item,coder,label\n1,a,x\n1,b,x\n1,c,x\n2,a,y\n2,b,y\n2.0,c,y\n":    `"2.0"`,
		"item,coder,label\n1,a,x\n1,b,x\nNA,a,y\nNA,b,x\n":                  `whose item is "NA"`,
		"item,a,b\n1,x,?\n2,y,y\n":                                          `Loader{Missing: []string{"?"}}`,
		"item,word,a,b\n1,The,x,x\n2,cat,y,y\n3,sat,x,y\n4,down,x,x\n":      "most labels of word",
		"item,yes,no\n1,3,0\n2,2,1\n3,0,3\n4,3,0\n":                         "count the coders who chose",
		"1,x,y\n2,y,x\n3,y,y\n":                                             "looks like data",
		"item,a,b\n1,1.1,1.10\n2,2,2\n":                                     "the same number",
		"item,a,b\n1,p|q,q|p\n2,p,p\n":                                      "are one set",
		"item,a,b,c\n1,x,x,\n2,y,y,\n":                                      "no ratings by c",
		"item,a,b\n1,1,0\n2,1,1\nTotal,2,1\n":                               "sums up the others",
		"item,coder,label\n1,a,x\n1,b,x\ndoc2,a,y\n2,b,y\n3,a,x\n3,b,y\n":   "a prefix",
		"item,a,b\n1,yes,1\n2,no,0\n3,yes,1\n4,no,0\n5,yes,1\n6,no,1\n7,,1": "most labels of a, b",
	} {
		if c := must(Fleiss(read(text))); !warns(c.Warnings, want) {
			t.Errorf("%q gives the warnings %q, want %q", text, c.Warnings, want)
		}
	}
}

func TestRefusals(t *testing.T) {
	load := func(text string) error { return second(ReadRatings(strings.NewReader(text))) }
	units := func(text string) error { return second(ReadUnits(strings.NewReader("coder,start,length\n" + text))) }
	words, gaps := read("item,a,b,c\n1,x,x,y\n2,y,y,y\n"), read("item,a,b,c\n1,-1,2,\n2,3,3,1\n")
	marked := must(NewUnits(Unit{"a", "x", 2, 5}, Unit{"b", "x", 3, 9}))
	for want, err := range map[string]error{
		"ratings:4: item 1 appears twice (first on line 2)": load("item,a,b\n1,x,x\n2,y,y\n1,x,y\n"),
		"ratings:3: the item is empty":                      load("item,a,b\n1,x,x\n,y,y\n"),
		"has two columns":                                   load("item,a,a\n1,x,x\n"),
		"which column is the label: sense, tone?":           load("item,coder,sense,tone\n1,a,x,p\n1,b,x,q\n"),
		"a row per item, not per coder":                     load("coder,i1,i2,i3\na,x,y,x\nb,x,y,y\n"),
		"every label is missing":                            load("item,a,b\n1,NA,NA\n"),
		"no rows under the header":                          load("item,a,b\n"),
		"units:3: the unit at 4 overlaps":                   units("a,2,5\na,4,1\n"),
		"give the length in its place":                      second(ReadUnits(strings.NewReader("coder,start,end\na,1,2\n"))),
		"EVALNB_MAX_MATRIX_ITEMS":                           second(NewRatingsFromMatrix([]string{"x"}, [][]int{{math.MaxInt}})),
		"units:2: the length is 0.5":                        units("a,2,0.5\nb,1,1\n"),
		"a has 1":                                           second(NewRatings(map[string][]string{"a": {"x"}, "b": {"x", "y"}})),
		"is infinite":                                       second(NewNumericRatings(map[string][]float64{"a": {math.Inf(1)}})),
		"row 2 of the matrix":                               second(NewRatingsFromMatrix([]string{"x", "y"}, [][]int{{1, 2}, {3}})),
		"they are nil":                                      second(Fleiss(nil)),
		"2 coders or more":                                  second(Alpha(words.Select("a"), Nominal)),
		"no item was rated by two":                          second(Fleiss(read("item,a,b\n1,x,\n2,,y\n"))),
		`ratings.Select("a", "b")`:                          second(Cohen(words)),
		`one label is "x"`:                                  second(Alpha(words, Ordinal)),
		"from 0 up":                                         second(Alpha(gaps, Ratio)),
		"not on the scale":                                  second(words.OnScale("x", "z")),
		"item 1 has 2 of 3":                                 second(ICC(gaps, ICC3)),
		"more than 2 points":                                second(TinsleyWeiss(gaps.Complete(), 2, 0)),
		"not a similarity":                                  second(Alpha(words, DistanceFunc(func(_, _ string) float64 { return 1 }))),
		"the other way":                                     second(Alpha(words, DistanceFunc(func(a, b string) float64 { return indicator(a < b) }))),
		"distance is nil":                                   second(Alpha(words, nil)),
		"a, b, c":                                           second(WithExpert(words, "gold")),
		"confidence is 95":                                  second(must(Fleiss(words)).WithConfidence(95)),
		"outside the continuum":                             second(UnitizingAlpha(marked, Continuum{Length: 10})),
		"needs the Length":                                  second(UnitizingAlpha(marked, Continuum{})),
	} {
		wantError(t, err, want)
	}
}

func TestLabelsStayText(t *testing.T) {
	r := must(NewRatings(map[string][]string{"<script>": {"<script>&", "系\a", "$x$"}, "b": {"系\a", "系\a", "$x$"}}))
	for _, view := range []evallib.View{r, must(ConfusionMatrix(r)), must(WithExpert(r, "<script>")), must(ByLabel(r)), must(ByCoder(r)),
		must(ByPair(r)), must(Disagreements(r, Nominal, 0))} {
		if html := string(must(view.MIMEBundle())["text/html"]); strings.Contains(html, "<script>") || strings.Contains(html, "\a") || !strings.Contains(html, "&lt;script&gt;") {
			t.Error(html)
		}
	}
}

func FuzzReadRatings(f *testing.F) {
	for _, seed := range []string{"item,a,b\n1,1,2\n2,3,3\n3,0,\n", "item;coder;label\n1;a;1,5\n1;b;2\n", "1\tx|y\tx\n2\t{}\ty\n", "r1,r2\n1,2\n2,5\n"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		r, err := ReadRatings(strings.NewReader(text))
		if err != nil {
			return
		}
		must(r.MIMEBundle())
		for name, coefficient := range coefficients() {
			if c, err := coefficient(r); err == nil {
				checkSane(t, name, c)
			}
		}
		if _, err := ByLabel(r); fmt.Sprint(err) != fmt.Sprint(second(ByCoder(r))) {
			t.Error("only one breakdown fits these ratings")
		}
	})
}

func FuzzReadUnits(f *testing.F) {
	f.Add("coder,category,start,length\na,x,2,8\nb,x,4,4\nb,y,20,1\n")
	f.Fuzz(func(t *testing.T, text string) {
		if units, err := ReadUnits(strings.NewReader(text)); err == nil {
			if c, err := UnitizingAlpha(units, Continuum{Length: 100}); err == nil {
				checkSane(t, "unitizing", c)
			}
		}
	})
}
