package ner_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"evalnb/evallib"
	"evalnb/evallib/internal/task"
	"evalnb/evallib/internal/tasktest"
	"evalnb/evallib/ner"
)

// randomSentences have a rare type, so that some slices lack it.
func randomSentences(random *rand.Rand) (gold, system []string) {
	tags := strings.Fields("O O O O O O O O B-PER B-PER I-PER B-LOC B-LOC I-LOC")
	for i := range 16 {
		var g, s string
		for token := range 2 + random.IntN(8) {
			truth := tags[random.IntN(len(tags))]
			if token == 0 {
				truth = map[bool]string{true: "B-RARE", false: "B-PER"}[i == 3]
			}
			guess := truth
			if token > 0 && random.IntN(3) == 0 {
				guess = tags[random.IntN(len(tags))]
			}
			g, s = g+fmt.Sprintf("w%d %s\n", token, truth), s+fmt.Sprintf("w%d %s\n", token, guess)
		}
		gold, system = append(gold, g), append(system, s)
	}
	return gold, system
}

func TestASliceEqualsCutDownFiles(t *testing.T) {
	gold, system := randomSentences(rand.New(rand.NewPCG(1, 1)))
	withoutHAREM := slices.DeleteFunc(allMeasures(), func(name string) bool { return strings.HasPrefix(name, "harem_") })
	for _, measures := range [][]string{withoutHAREM, allMeasures()} {
		cutDown := func(items []int) *evallib.Results {
			g := must(ner.ReadGold(strings.NewReader(strings.Join(task.Pick(gold, items), "\n"))))
			s := must(ner.ReadSystem("s", strings.NewReader(strings.Join(task.Pick(system, items), "\n"))))
			return must(ner.Scorer{Scheme: ner.IOB2}.Evaluate(g, []*ner.System{s}, measures...))
		}
		whole := cutDown(task.Positions(len(gold)))
		tasktest.SlicesEqualCutDown(t, whole, cutDown)
		near(t, "out of order", whole.Subset("9", "2").Value("s", "token_f1"), cutDown([]int{1, 8}).Value("s", "token_f1"), 1e-12)
	}
}

func twoTaggers() *evallib.Results {
	gold := must(ner.NewGold("[PER Ada Byron] met [PER Tom] in [LOC Oslo]", "[ORG Acme Steel] hired Eve"))
	a := must(ner.NewSystem("a", "[PER Ada] Byron met [PER Tom] in [ORG Oslo]", "Acme Steel hired [PER Eve]"))
	b := must(ner.NewSystem("b", "[PER Ada Byron] met [PER Tom] in [LOC Oslo]", "[PER Acme] Steel hired Eve"))
	return must(ner.Evaluate(gold, []*ner.System{a, b}))
}

func TestErrors(t *testing.T) {
	const want = `system,entity,sentence,verdict,type,text,system type,system text,start,length,correct
mine,1:0-2:PER,1,wrong extent,PER,Ada Byron,PER,Ada,0,2,0
mine,1:3-4:PER,1,correct,PER,Tom,PER,Tom,3,1,1
mine,1:5-6:LOC,1,wrong type,LOC,Oslo,ORG,Oslo,5,1,0
mine,2:0-2:ORG,2,missed,ORG,Acme Steel,,,0,2,0
mine,2:3-4:PER,2,spurious,PER,Eve,PER,Eve,3,1,0
`
	res := twoTaggers()
	if got := must(ner.Errors(res.Select("a").Rename("a", "mine"))).CSV(); strings.ReplaceAll(got, "\r", "") != want {
		t.Errorf("got\n%s", got)
	}
	if got := must(ner.Errors(res.Where("length", "< 5"))); got.Len() != 3 || got.Cell(2, "verdict").Text != "wrong type and extent" {
		t.Errorf("a slice gave\n%v", got)
	}
	path := t.TempDir() + "/saved.json"
	if err := res.Save(path); err != nil {
		t.Fatal(err)
	}
	if _, err := ner.Errors(must(evallib.LoadResults(path))); !strings.Contains(fmt.Sprint(err), "saved results keep no text") {
		t.Errorf("saved results gave %v", err)
	}
}

func TestTablesOfTypes(t *testing.T) {
	res := twoTaggers()
	matrix := must(ner.ConfusionMatrix(res, "a"))
	for cell, want := range map[[2]string]float64{
		{"PER", "PER"}: 1, {"PER", "(none)"}: 1, {"LOC", "ORG"}: 1, {"ORG", "(none)"}: 1, {"(none)", "PER"}: 2, {"LOC", "LOC"}: 0,
	} {
		near(t, fmt.Sprint(cell), matrix.Value(cell[0], cell[1]), want, 0)
	}
	byType := must(ner.ByType(res, "f1"))
	near(t, "a on PER", byType.Value("a", "PER"), 2.0/5, 1e-12)
	near(t, "b on PER", byType.Value("b", "PER"), 4.0/5, 1e-12)
	near(t, "b on all", must(ner.ByType(res, "R")).Value("b", "all types"), 3.0/4, 1e-12)
}

func TestEntitiesAreSlicedAsItems(t *testing.T) {
	entities := must(ner.ByEntity(twoTaggers()))
	near(t, "recall", entities.Value("a", "recall"), 1.0/4, 1e-12)
	near(t, "long ones missed", entities.Where("length", "2").Value("a", "missed"), 0.5, 1e-12)
	near(t, "people", entities.Where("type", "PER").Clustered("sentence").Value("b", "recall"), 1, 0)
	if shown := entities.Explain("a", "2:0-2:ORG").String(); !strings.Contains(shown, "Acme Steel") {
		t.Errorf("got %s", shown)
	}
}

func TestAttributes(t *testing.T) {
	for _, c := range []struct{ gold, attribute, value, items string }{
		{"-DOCSTART- O\n\na B-X\n\n-DOCSTART- O\n\nb B-X\n\nc O\n", "document", "2", "[3 4 5]"},
		{"# newdoc id = d1\na B-X\n\n# newdoc id = d2\nb B-X\nc O\n", "document", "d2", "[2]"},
		{"sentence,genre,pos,word,tag\n7,news,N,a,B-X\n7,news,V,b,O\n8,blog,N,c,B-X\n,,V,d,O\n", "genre", "blog", "[2]"},
		{`{"id":"p","tokens":["a"],"tags":["O"],"meta":{"lang":"pt"}}` + "\n" + `{"id":"q","tokens":["a","b"],"tags":["O","B-X"],"meta":{"lang":"en"}}`, "meta.lang", "en", "[q]"},
		{"a B-X\nb B-X\n\nc B-X\n", "entities", "2", "[1]"},
	} {
		res := must(score(c.gold, c.gold))
		if got := fmt.Sprint(res.Where(c.attribute, c.value).Items()); got != c.items || slices.Contains(res.Attributes(), "pos") {
			t.Errorf("%s of %q: got %s among %v", c.attribute, c.gold, got, res.Attributes())
		}
	}
}

func TestCustomRatio(t *testing.T) {
	res := typed(ner.Scorer{
		Custom: map[string]func(gold, system []ner.Entity) float64{
			"given": func(_, system []ner.Entity) float64 { return float64(len(system)) },
			"true":  func(gold, _ []ner.Entity) float64 { return float64(len(gold)) },
		},
		CustomMeasures: []evallib.Measure{{Name: "yield", Pooling: evallib.Ratio("given", "true")}},
	}, "[A a] [A b]", "[A a] b")
	wantValues(t, res, map[string]float64{"yield": 0.5})
}

func TestEntitiesStayInTheirSentencesClusters(t *testing.T) {
	const text = "a B-PER\nb B-LOC\n\nc O\n\nd B-PER\n\ne B-LOC\n"
	system := must(ner.ReadSystem("s", strings.NewReader(text)))
	res := must(ner.Evaluate(must(ner.ReadGold(strings.NewReader(text))), []*ner.System{system}))
	articles := evallib.NewTable("", "sentence", "article")
	for i, article := range []string{"x", "y", "y", "x"} {
		articles.Add(i+1, article)
	}
	entities := must(ner.ByEntity(must(res.Annotate(articles)).Clustered("article").Subset("3", "1", "4")))
	if got := entities.Scores("s", "recall").Clusters(); !slices.Equal(got, []string{"y", "x", "x", "x"}) {
		t.Errorf("the clusters are %q", got)
	}
}
