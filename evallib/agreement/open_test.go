package agreement

import (
	"fmt"
	"maps"
	"math"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"evalnb/evallib"
	"evalnb/evallib/classification"
	"evalnb/internal/testenv"
)

func panicOf(use func()) (err error) {
	defer func() { err, _ = recover().(error) }()
	use()
	return nil
}

func TestASliceEqualsACutDownFile(t *testing.T) {
	random := rand.New(rand.NewPCG(2, 3))
	for trial := range 20 {
		byCoder := simulate(random, 30, 2+trial%2, 5, 0.6, 0.1*float64(trial%3))
		whole, part, lengths := "item,coder,label,genre\n", "item,coder,label\n", evallib.NewTable("", "id", "length")
		for item := range 30 {
			lengths.Add(fmt.Sprint("d", item), item)
			for _, coder := range slices.Sorted(maps.Keys(byCoder)) {
				row := fmt.Sprintf("d%d,%s,%s", item, coder, byCoder[coder][item])
				if whole += fmt.Sprintf("%s,g%d\n", row, item%2); item%2 == 1 && item >= 8 {
					part += row + "\n"
				}
			}
		}
		slice := must(read(whole).Annotate(lengths)).Where("genre", "g1").Where("length", ">= 8")
		for name, coefficient := range coefficients() {
			got, err := coefficient(slice)
			if want, wantErr := coefficient(read(part)); (err == nil) != (wantErr == nil) {
				t.Errorf("%s: got %v, want %v", name, err, wantErr)
			} else if err == nil {
				near(t, name, got.Value, want.Value)
				near(t, name, got.Low, want.Low)
			}
		}
	}
	r := read("item,a,b,notes\n1,x,x,hard\n2,x,y,\n")
	wantError(t, panicOf(func() { r.Where("note", "hard") }), "notes")
	wantError(t, panicOf(func() { r.Where("notes", "easy") }), "no item has that notes")
	twice := evallib.NewTable("", "item", "set")
	twice.Add("1", "a")
	twice.Add("1", "b")
	wantError(t, second(r.Annotate(twice)), "rows 1 and 2")
}

func TestRecode(t *testing.T) {
	r := read("item,a,b\n1,0,1\n2,2,3\n3,9,9\n4,3,9\n")
	recoded := must(r.Recode(map[string]string{"0": "no", "1.0": "no", "2": "yes", "3": "yes", "9": ""}))
	if got := labelsByItem(recoded); got != "nono yesyes yes" || labelsByItem(r) != "01 23 99 39" {
		t.Errorf("got %s from %s", got, labelsByItem(r))
	}
	scale := must(read("item,a,b\n1,poor,good\n").OnScale("poor", "fair", "good", "great"))
	if got := must(scale.Recode(map[string]string{"great": "good", "fair": ""})).Labels(); !slices.Equal(got, []string{"poor", "good"}) {
		t.Error(got)
	}
	if got := labelsByItem(must(read("item,a,b\n1,p|q,r\n").Recode(map[string]string{"p": "q", "r": ""}))); got != "q{}" {
		t.Error(got)
	}
	wantError(t, second(r.Recode(map[string]string{"7": "x"})), `unknown label "7"`)
}

func TestRatingsCanBeReadBack(t *testing.T) {
	r := read("item,a,b,text\n007,-1,0.25,\"Fine, really\"\n8,NA,2,Poor\n")
	if got := r.LabelsOf("a"); !slices.Equal(got, []string{"-1", ""}) {
		t.Error(got)
	}
	path := filepath.Join(t.TempDir(), "long.csv")
	if err := r.Table().Save(path); err != nil {
		t.Fatal(err)
	}
	if back := must(LoadRatings(path)); !slices.Equal(triples(back), triples(r)) || len(back.Where("text", "Poor").items) != 1 {
		t.Errorf("got %v", triples(back))
	}
}

func TestMajority(t *testing.T) {
	r := read("id,a,b,c,text\nd1,x,x,y,p\nd2,x,y,z,p\nd3,y,y,y,q\nd4,,y,y,q\n")
	system := must(classification.ReadSystem("s", strings.NewReader("id,label\nd4,x\nd3,y\nd2,x\nd1,x\n")))
	for _, s := range []*classification.System{system, must(classification.NewSystem("s", "x", "x", "y", "x"))} {
		res := must(classification.Evaluate(must(r.Majority()), []*classification.System{s}, "accuracy"))
		near(t, "accuracy", res.Value("s", "accuracy"), 2.0/3)
		near(t, "in a slice", res.Where("text", "q").Value("s", "accuracy"), 0.5)
		if len(res.Warnings()) != 1 || !warns(res.Warnings(), "1 item on which labels tie (d2)") {
			t.Errorf("%q", res.Warnings())
		}
	}
	sets := must(read("id,a,b,c\n1,p|q,p,q|r\n2,p,q,{}\n").Majority())
	right := must(classification.NewMultiLabelSystem("s", [][]string{{"p", "q"}, {}}))
	near(t, "sets", must(classification.Evaluate(sets, []*classification.System{right}, "accuracy")).Value("s", "accuracy"), 1)
	wantError(t, second(read("id,a,b\n1,x,y\n").Majority()), "no item has a majority")
}

func TestWeightedByCoderEqualsRecomputing(t *testing.T) {
	for _, r := range smallTables {
		for _, distance := range []Distance{Nominal, Ordinal, Interval, MASI} {
			table := must(WeightedByCoder(r, distance))
			for i, coder := range r.coders {
				want, got := math.NaN(), math.NaN()
				if c, err := Alpha(r.Select(slices.Delete(r.Coders(), i, i+1)...), distance); err == nil {
					want = c.Value
				}
				if slices.Contains(table.Columns(), "alpha without") {
					got = table.Value(coder, "alpha without")
				}
				near(t, fmt.Sprint(distance, triples(r)), got, want)
			}
			if distance == Nominal {
				near(t, "agreement", table.Value("c0", "agreement"), must(ByCoder(r)).Value("c0", "agreement"))
			}
		}
	}
	// a is 1 and 4 from the others, on a scale of length 4.
	near(t, "linear", must(WeightedByCoder(read("item,a,b,c\n1,1,2,5\n"), Linear)).Value("a", "agreement"), 1-2.5/4)
}

func TestByLabelOnSetsGoesBySingleLabels(t *testing.T) {
	table := must(ByLabel(read("item,a,b,c\n1,p|q,p,p|r\n2,q,q|r,\n3,{},p,{}\n4,r,,\n")))
	p := read("item,a,b,c\n1,y,y,y\n2,n,n,\n3,n,y,n\n4,n,,\n")
	near(t, "labels", float64(table.Len()), 3)
	near(t, "kappa", table.Value("p", "kappa"), must(Fleiss(p)).Value)
	near(t, "agreement", table.Value("p", "agreement"), 6.0/8)
}

func TestOrdinalDisagreementsRunFromZeroToOne(t *testing.T) {
	// The labels' mid-ranks are 1000, 2500 and 3500.
	r := must(NewRatingsFromMatrix([]string{"1", "2", "3"}, [][]int{{0, 1000, 1000}, {0, 0, 0}, {0, 0, 0}}))
	values := must(Disagreements(r, Ordinal, 0)).Column("disagreement")
	near(t, "widest", values[0], 1)
	near(t, "narrowest", values[1999], 0.6*0.6)
}

func TestAFileForEachCoder(t *testing.T) {
	load := func(a, b string) (*Ratings, error) {
		return LoadCoders(testenv.WriteFile(t, "a.qrels", a), testenv.WriteFile(t, "b.txt", b))
	}
	for want, files := range map[string][2]string{
		"d1/a/x d2/a/y d2/b/x d3/b/y":     {"id,topic,label\nd1,t,x\nd2,t,y\n", `{"d3": "y", "d2": "x"}`},
		"1/a/x 1/b/x 2/a/y 2/b/x":         {"x\ny\n", "x\nx\n"},
		"1 d/a/2 1 d/b/1 2 d/a/0 2 d/b/0": {"1 0 d 2\n2 0 d 0\n", "qid,docid,rel\n2,d,0\n1,d,1\n"},
	} {
		if r, err := load(files[0], files[1]); err != nil || strings.Join(triples(r), " ") != want {
			t.Errorf("%q give %v, %v", files, r, err)
		}
	}
	wantError(t, second(load("x\ny\n", "x\nx\ny\n")), "pair by position")
	wantError(t, second(load("id,label\n1,x\n2,y\n", "x\nx\n")), `Loader{Item: "none"}.LoadCoders(`)
	wantError(t, second(load("id,label\n1,x\n", "id,label\n1,x\n1,y\n")), "b.txt:3: item 1 appears twice")
}

func TestAJudgeAgainstPeople(t *testing.T) {
	folder := testenv.Shared(t, "data/preferences/llmjudge")
	const human, judge = "llmjudge_test_qrel_idx", "willia-umbrela1"
	all := must(LoadCoders(filepath.Join(folder, "*.txt")))
	r := all.Select(human, judge)
	binary := must(r.Recode(map[string]string{"1": "0", "2": "1", "3": "1"}))
	if len(r.items) != 4423 || all.Warnings() != nil {
		t.Error(all)
	}
	want := readNumbers(filepath.Join(folder, "expected.json"))
	for key, ratings := range map[string]*Ratings{"grade": r, "grade_ge_2": binary} {
		mean := total(ratings.Select(judge).Table().Column("label")) / 4423
		near(t, key, mean, want["judges/"+judge+"/"+key+"_every_10/judge_mean_all_rows"])
	}
	// scikit-learn's cohen_kappa_score.
	near(t, "kappa", must(Cohen(r)).Value, 0.286272017219)
	near(t, "quadratic", must(WeightedCohen(r, Quadratic)).Value, 0.504355667243)
	near(t, "binary", must(Cohen(binary)).Value, 0.398530084809)
	near(t, "one topic", must(Cohen(r.Where("topic", "q49"))).Value, 0.352177326810)
	t.Log(must(Compare(must(Cohen(r)), must(Cohen(all.Select(human, "Olz-gpt4o"))))), "\n", must(WeightedByCoder(all, Ordinal)))
}
