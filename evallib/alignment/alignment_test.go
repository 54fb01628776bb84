package alignment_test

import (
	"encoding/base64"
	"encoding/xml"
	"fmt"
	"log"
	"math/rand/v2"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"evalnb/evallib"
	"evalnb/evallib/alignment"
	"evalnb/evallib/internal/tasktest"
	"evalnb/evallib/internal/texttest"
	"evalnb/internal/testenv"
)

func Example() {
	gold, err := alignment.NewGold("the green house ||| la maison verte ||| 0-0 1-2 2-1 0p1")
	if err != nil {
		log.Fatal(err)
	}
	diagonal, err := alignment.NewSystem("diagonal", "0-0 0-1 1-1 2-2")
	if err != nil {
		log.Fatal(err)
	}
	res, err := alignment.Evaluate(gold, []*alignment.System{diagonal})
	if err != nil {
		log.Fatal(err)
	}
	for _, measure := range res.Measures() {
		fmt.Printf("%s %.3f\n", measure, res.Value("diagonal", measure))
	}
	// Output:
	// precision 0.500
	// recall 0.333
	// aer 0.571
}

var files = tasktest.Task[alignment.Gold, alignment.System]{
	LoadGold: alignment.LoadGold, ReadGold: alignment.ReadGold, LoadSystems: alignment.LoadSystems, ReadSystem: alignment.ReadSystem, Evaluate: alignment.Evaluate,
}

var score = files.Score

// The gold has the pairs of Santos's ESSLLI 2007 course, slide 54: (s1, t1), (s2, t2), (s2, t3).
func TestSimard(t *testing.T) {
	gold := must(must(alignment.NewGold("[0]:[0]", "[1]:[1, 2]")).WithText([]string{"Già", "0123456789"}, []string{"Yes.", "No", "01234567 "}))
	res := must(alignment.Evaluate(gold, []*alignment.System{must(alignment.NewSystem("s", "[0]:[0, 1]", "[1]:[2]"))}, "pair_recall", "char_precision", "char_recall", "strict_f1", "lax_f1"))
	for measure, want := range map[string]float64{"pair_recall": 2.0 / 3, "char_precision": 92.0 / 98, "char_recall": 92.0 / 112, "strict_f1": 0, "lax_f1": 1} {
		near(t, measure, res.Value("s", measure), want, 1e-15)
	}
	near(t, "1-2 beads", res.Breakdown("s").Value("1-2", "lax_recall"), 1, 0)
}

func TestPairsEqualBruteForce(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	const sentences = 12
	text := strings.Fields(tasktest.Lines(sentences, func(i int) string { return strings.Repeat("a", i+1) }))
	draw := func() (lines []string, areas map[[2]int]float64) {
		lines, areas = []string{"[1]:[1]", "[0]:[0]"}, map[[2]int]float64{{0, 0}: 1, {1, 1}: 4}
		for range 4 {
			source, target := random.Perm(sentences)[:random.IntN(6)], random.Perm(sentences)[:random.IntN(sentences)]
			lines = append(lines, fmt.Sprintf("%v:%v", source, target))
			for _, i := range source {
				for _, j := range target {
					areas[[2]int{i, j}] = float64((i + 1) * (j + 1))
				}
			}
		}
		return lines, areas
	}
	for i := range 200 {
		goldLines, gold := draw()
		systemLines, system := draw()
		var pairs, area, systemArea float64
		for pair, size := range system {
			pairs, area, systemArea = pairs+min(gold[pair], 1), area+gold[pair], systemArea+size
		}
		res := must(alignment.Scorer{PerBead: i%2 == 0}.Evaluate(must(must(alignment.NewGold(goldLines...)).WithText(text, text)),
			[]*alignment.System{must(alignment.NewSystem("s", systemLines...))}, "pair_recall", "char_precision"))
		near(t, "pair_recall", res.Value("s", "pair_recall"), pairs/float64(len(gold)), 1e-15)
		near(t, "char_precision", res.Value("s", "char_precision"), area/systemArea, 1e-15)
	}
}

const (
	cleanLinks  = "a é ||| à b ||| 0-0 1-1 0p1\n\nc ||| d e ||| 0-0 0-1\n"
	systemLinks = "0-0 0-1 1-0\n\n0-1\n" // 2 sure and 1 possible of its 4; the gold has 4 sure
	cleanBeads  = "# é\n[0]:[0]\n[1]:[1, 2]\n"
)

func TestSavedForms(t *testing.T) {
	for clean, output := range map[string]string{cleanLinks: systemLinks, cleanBeads: "[0]:[0]:0.13\n\n[1] : [1]\n"} {
		systems := []*alignment.System{must(alignment.ReadSystem("s", strings.NewReader(output)))}
		for name, path := range texttest.SavedForms(t, clean) {
			near(t, name, must(alignment.Evaluate(must(alignment.LoadGold(path)), systems)).Value("s", "recall"), 0.5, 0)
		}
		for name, path := range texttest.BrokenForms(t, clean) {
			if _, err := alignment.LoadGold(path); err == nil {
				t.Errorf("%s was accepted", name)
			}
		}
	}
	for name, gold := range map[string]string{
		"question marks, comments": "# gold\n0-0\t1-1\t0?1\n\n0-0 0-1 0-1\n\n\n",
		"suffixes and commas":      "0-0-S, 1-1, 0-1-P\n\n0-0, 0-1\n",
		"numbered lines":           "1\t0-0 1-1 0p1\n2\t\n3\t0-0 0-1\n",
		"tabs around the words":    "a b\tc d\t0-0 1-1 0p1\nx\ty\t\nc\td e\t0-0 0-1\n",
		"NAACL":                    "\n0003 1 1 S\n0001 1 1\n0001 2 2 S 0.9\n0001 1 2 P\n0002 0 1 S\n\n0003 1 2 1\n",
		"NAACL with row names":     ",sentence,en,fr,mark\n0,1,1,1,S\n1,1,2,2,S\n2,1,1,2,P\n3,3,1,1,S\n4,3,1,2,S\n",
		"NAACL with points":        "sentence,source,target,type\n1.0,1.0,1.0,S\n1.0,2.0,2.0,S\n1.0,1.0,2.0,P\n3.0,1.0,1.0,S\n3.0,1.0,2e0,S\n",
		"NAACL with a header":      "sentence,source,target,type\n1,1,1,S\n1,2,2,S\n1,1,2,P\n3,1,1,S\n3,1,2,S\n",
	} {
		res, err := score(gold, systemLinks)
		if err != nil || res.Value("s", "aer") != 3.0/8 {
			t.Errorf("%s: %v %v", name, res, err)
		}
	}
	near(t, "a NAACL system", must(score(cleanLinks, "1 1 1\n1 1 2\n1 2 1\n3 1 2\n")).Value("s", "aer"), 3.0/8, 0)
}

func TestMistakesAreNamed(t *testing.T) {
	files.Mistakes(t, [][3]string{
		{cleanLinks, "0-0\n0-0\n", "s has 2 lines and the gold has 3"},
		{cleanLinks, systemLinks + "0-0\n", "s has 4 lines"},
		{cleanLinks, "0-0\n\n0-1 0-", `s:3: "0-" is not a link`},
		{cleanLinks, "0-0\n\n1-0\n", "s:3: a link goes to source word 2"},
		{cleanLinks, "1-1\n\n\n", "has no 0 but was read as counting from 0"},
		{cleanLinks, "1 1 1\n1 x 1\n", "s:2: \"1 x 1\" doesn't begin with three whole numbers"},
		{cleanLinks, "1 1 1\n", "lacks 2 sentences"},
		{cleanLinks, cleanBeads, "don't align the same things"},
		{systemLinks, cleanLinks, "may be swapped: only the system marks possible links"},
		{strings.Repeat("0-1 1-2\n", 20), strings.Repeat("1-0 2-1\n", 20), "source and target swapped"},
		{cleanBeads, "[0]:[0]\n[1]:[1,", "is not a bead"},
		{cleanBeads, "[0]:[0]\n[9]:[9]\n[0]:[0]\n", "s:3: the numbers start again"},
		{"[0]:[0]\n[50]:[50]\n", cleanBeads, "is it cut off"},
		{cleanLinks, "sentence,source,target,type\n1,1,1,1\n", `s:2: "1" is not S or P`},
	})
	if _, err := score(cleanBeads, cleanBeads, "char_f1"); !strings.Contains(fmt.Sprint(err), "WithTextFiles") {
		t.Errorf("char_f1 without text gave %v", err)
	}
}

func TestCustomMeasure(t *testing.T) {
	scorer := alignment.Scorer{GoldBase: alignment.FromOne, Custom: map[string]func(sure, possible, system []alignment.Link) float64{
		"sizes": func(sure, possible, system []alignment.Link) float64 {
			return float64(1000*sure[0].Target + 100*len(sure) + 10*len(possible) + len(system))
		},
	}}
	res := must(scorer.Evaluate(must(alignment.NewGold("1-5 2p2")), []*alignment.System{must(alignment.NewSystem("s", "0-0 1-1 2-2"))}))
	near(t, "sizes", res.Value("s", "sizes"), 4123, 0)
}

func checkViews(t *testing.T, res *evallib.Results) {
	must(res.Breakdown("s").MIMEBundle())
	html := string(must(res.Explain("s", res.Items()[0]).MIMEBundle())["text/html"])
	if strings.Contains(html, "<script") || strings.Contains(html, "\a") {
		t.Errorf("unescaped text in %s", html)
	}
	if image := regexp.MustCompile(`;base64,([^"]+)">`).FindStringSubmatch(html); image != nil {
		if svg := must(base64.StdEncoding.DecodeString(image[1])); xml.Unmarshal(svg, new(struct{})) != nil || strings.Contains(string(svg), "<script") {
			t.Errorf("bad SVG: %s", svg)
		}
	}
}

func FuzzRead(f *testing.F) {
	f.Add(cleanLinks, systemLinks)
	f.Add("<script> & ||| 北京\a \" ||| 0-0 1p1", "0-1")
	f.Add("1 1 1 S\n2 0 1 P\n", "0-0\n1-1\n")
	f.Add(",sentence,source,target,type,score\n0,1,1,1,S,0.5\n1,2,1.0,2,P,\n", "sent;en;fr\n1;1;1\n")
	f.Add(cleanBeads, "[0,1]:[]\n[]:[0]\n")
	f.Fuzz(func(t *testing.T, gold, system string) {
		res, err := score(gold, system)
		if err != nil {
			return
		}
		for _, measure := range res.Measures() {
			if value := res.Value("s", measure); value < 0 || value > 1 {
				t.Errorf("%s = %v", measure, value)
			}
		}
		checkViews(t, res)
	})
}

func BenchmarkScaleEvaluate(b *testing.B) {
	same := func(line func(i int) string) func(n int) (gold, system string) {
		return func(n int) (string, string) { text := tasktest.Lines(n, line); return text, text }
	}
	pharaoh := func(int) string { return "0-0 1-2 2-1 3-3 4p4" }
	files.ScaleTexts(b, "pharaoh", 5000, same(pharaoh))
	files.ScaleTexts(b, "naacl", 10_000, same(func(i int) string { return fmt.Sprint(1+i%(1+i/10), 1+i%30, 1+i%29, " S") }))
	files.ScaleTexts(b, "table", 10_000, same(func(i int) string {
		if i == 0 {
			return "sentence,source,target"
		}
		return fmt.Sprintf("%d,%d,%d", 1+i/20, 1+i%20, 1+i%19)
	}))
	files.ScaleTexts(b, "one-sentence", 10_000, func(n int) (string, string) {
		text := strings.ReplaceAll(tasktest.Lines(n, func(i int) string { return fmt.Sprintf("%d-%d", i, i*7%1000) }), "\n", " ")
		return text, text
	})
	files.ScaleTexts(b, "one-document", 5000, same(func(i int) string { return fmt.Sprintf("[%d]:[%d, %d]", i, 2*i, 2*i+1) }), "lax_f1", "pair_f1")
	files.ScaleTexts(b, "one-sentence-in-every-bead", 5000, same(func(i int) string { return fmt.Sprintf("[0]:[%d]", i) }), "lax_f1", "pair_f1")
	files.ScaleTexts(b, "one-bead-over-all", 5000, func(n int) (string, string) {
		all := strings.ReplaceAll(tasktest.Lines(n, strconv.Itoa), "\n", " ")
		diagonal := tasktest.Lines(n, func(i int) string { return fmt.Sprintf("[%d]:[%d]", i, i) })
		return fmt.Sprintf("[%s]:[%s]\n%s", all, all, diagonal), diagonal
	}, "lax_f1", "pair_f1")
	files.ScaleSystems(b, "systems", tasktest.Lines(400, pharaoh), tasktest.Lines(400, pharaoh))
	beads := tasktest.Lines(200, func(i int) string { return fmt.Sprintf("[%d]:[%d]", i, i) })
	files.ScaleSystems(b, "systems-of-beads", beads, beads)
	tasktest.Scale(b, "text-files", 5000, func(n int) func() error {
		gold := must(alignment.ReadGold(strings.NewReader(tasktest.Lines(n, pharaoh))))
		path := testenv.WriteFile(b, "text", strings.Repeat("a b c d e ||| v w x y z\n", n))
		return func() error { _, err := gold.WithTextFiles(path); return err }
	})
}

func TestCustomMeasureOfBeads(t *testing.T) {
	gold := must(alignment.NewGold("[0]:[0]", "[1, 2]:[1]", "[3]:[]"))
	systems := []*alignment.System{must(alignment.NewSystem("s", "[0]:[0]", "[1]:[1]", "[2]:[]", "[3]:[]"))}
	scorer := alignment.Scorer{CustomBeads: map[string]func(gold, system []alignment.Bead) float64{
		"sizes": func(gold, system []alignment.Bead) float64 {
			gold[0].Source[0] = 9 // which must change nothing
			return float64(100*len(gold[0].Source) + 10*len(gold) + len(system))
		},
	}}
	res := must(scorer.Evaluate(gold, systems, "sizes", "strict_recall"))
	near(t, "sizes of the document", res.Value("s", "sizes"), 134, 0)
	scorer.PerBead = true
	res = must(scorer.Evaluate(gold, systems, "sizes", "strict_recall"))
	near(t, "sizes of the beads", res.Value("s", "sizes"), (111+212+111)/3.0, 1e-12)
	near(t, "recall", res.Value("s", "strict_recall"), 0.5, 0)
	scorer.PerBead, systems = false, []*alignment.System{must(alignment.NewSystem("s", "0-0"))}
	if _, err := scorer.Evaluate(must(alignment.NewGold("0-0")), systems); !strings.Contains(fmt.Sprint(err), "CustomBeads") {
		t.Errorf("measures of beads gave %v for words", err)
	}
}
