package coref_test

import (
	"fmt"
	"log"
	"strings"
	"testing"

	"evalnb/evallib"
	"evalnb/evallib/coref"
	"evalnb/evallib/internal/tasktest"
	"evalnb/evallib/internal/texttest"
)

func Example() {
	gold, err := coref.NewGold("A-B B-C B-D")
	if err != nil {
		log.Fatal(err)
	}
	system, err := coref.NewSystem("halves", "A-B C-D")
	if err != nil {
		log.Fatal(err)
	}
	res, err := coref.Evaluate(gold, []*coref.System{system}, "muc_recall", "b3_recall")
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("MUC %.3f, B³ %.3f\n", res.Value("halves", "muc_recall"), res.Value("halves", "b3_recall"))
	// Output: MUC 0.667, B³ 0.500
}

func typed(scorer coref.Scorer, gold, system string, measures ...string) *evallib.Results {
	return must(scorer.Evaluate(must(coref.NewGold(gold)), []*coref.System{must(coref.NewSystem("s", system))}, measures...))
}

// The examples are from Santos's ESSLLI 2007 course, slides 86 and 87.
func TestVilain(t *testing.T) {
	for _, key := range []string{"<A-B B-C B-D>", "A-B-C-D", "C-D, A-B, D-B"} {
		for response, recall := range map[string]float64{"A-B": 1.0 / 3, "A-B, C-D": 2.0 / 3, "D-A C-A B-A": 1} {
			res := typed(coref.Scorer{}, key, response, "muc_recall", "muc_precision")
			near(t, key+" against "+response, res.Value("s", "muc_recall"), recall, 1e-15)
			near(t, "precision", res.Value("s", "muc_precision"), 1, 0)
		}
	}
}

func TestMarkedTextEqualsLinks(t *testing.T) {
	text := typed(coref.Scorer{}, "[a Mary]'s lost [b [a her] keys], and [a she] wants [b them].", "[1 Mary]'s lost [2 her keys], and [2 she] [3 wants] [2 them].", allMeasures()...)
	links := typed(coref.Scorer{}, "Mary-her-she keys-them", "Mary keys-she-them wants", allMeasures()...)
	for _, measure := range allMeasures() {
		near(t, measure, text.Value("s", measure), links.Value("s", measure), 1e-15)
	}
	if got, want := links.Explain("s", "1").String(), "S1 {Mary} · absent {her} · S2 {she}"; !strings.Contains(got, want) {
		t.Errorf("%s\nlacks %q", got, want)
	}
	near(t, "b3_recall of pairs", links.Breakdown("s").Value("2", "b3_recall"), 1, 0)
}

func TestCustomMeasure(t *testing.T) {
	scorer := coref.Scorer{Custom: map[string]func(gold, system [][]coref.Mention) float64{"first": func(gold, system [][]coref.Mention) float64 {
		if gold[0][1] == system[0][0] && system[0][0].Text == "B" {
			return 1
		}
		return 0
	}}}
	near(t, "first", typed(scorer, "A-B", "B-C").Value("s", "first"), 1, 0)
}

func TestAnaphora(t *testing.T) {
	gold := []coref.Anaphor{
		{ID: "she", Antecedents: []string{"Mary"}, Candidates: 1, Agreeing: 1},
		{ID: "her", Antecedents: []string{"Mary", "she"}, Candidates: 3, Agreeing: 1},
		{ID: "he", Antecedents: []string{"John"}, Candidates: 3, Agreeing: 2},
		{ID: "him", Antecedents: []string{"Bill"}, Candidates: 3, Agreeing: 2},
		{ID: "his", Antecedents: []string{"Bill"}, Candidates: 3, Agreeing: 2},
		{ID: "it1"}, {ID: "it2"}, {ID: "it3"},
	}
	answers := map[string]string{"she": "Mary", "her": "she", "he": "John", "him": "John", "it1": "rain", "it2": "snow"}
	want := map[string]float64{
		"precision": 3.0 / 6, "anaphor_precision": 3.0 / 4, "recall": 3.0 / 5, "success_rate": 3.0 / 5,
		"nontrivial_success_rate": 2.0 / 4, "critical_success_rate": 1.0 / 3, "false_anaphors": 2,
	}
	for measure, value := range want {
		res := must(coref.EvaluateAnaphora(gold, []coref.Resolver{{Name: "s", Answers: answers}}, measure))
		near(t, measure, res.Value("s", measure), value, 1e-15)
		near(t, "critical ones attempted", res.Breakdown("s").Value("critical", "attempted"), 2, 0)
	}
	answers["She"] = "Mary"
	if _, err := coref.EvaluateAnaphora(gold, []coref.Resolver{{Name: "s", Answers: answers}}); err == nil || !strings.Contains(err.Error(), `"She"`) {
		t.Errorf("an unknown anaphor gave %v", err)
	}
}

const clean = "#begin document (bc/é); part 000\nd\t0\t0\tJosé\t(1\nd\t0\t1\tSá\t1)\n\nd\t0\t0\the\t(1)\nd\t0\t1\t#\t-\n#end document\n" +
	"#begin document (bc/é); part 001\nd\t1\t0\tit\t(1)\nd\t1\t1\titself\t(1)\n#end document\n"

var files = tasktest.Task[coref.Gold, coref.System]{
	LoadGold: coref.LoadGold, ReadGold: coref.ReadGold, LoadSystems: coref.LoadSystems, ReadSystem: coref.ReadSystem, Evaluate: coref.Evaluate,
}

func score(gold, system string) (*evallib.Results, error) {
	return files.Score(gold, system, allMeasures()...)
}

func TestSavedForms(t *testing.T) {
	systems := []*coref.System{must(coref.ReadSystem("s", strings.NewReader(clean)))}
	for name, path := range texttest.SavedForms(t, clean) {
		near(t, name, must(coref.Evaluate(must(coref.LoadGold(path)), systems)).Value("s", "conll"), 1, 0)
	}
	for name, path := range texttest.BrokenForms(t, clean) {
		if _, err := coref.LoadGold(path); err == nil {
			t.Errorf("%s was accepted", name)
		}
	}
	for name, r := range map[string]*strings.Replacer{
		"OntoNotes' columns": strings.NewReplacer("\t(1\n", "   NNP  (TOP(S(NP*  -  -  Speaker#1  (PERSON*  (ARG0*  (1\n", "\t", "   "),
		"comments":           strings.NewReplacer("#begin document (bc/é); part 000", "# Test set\n# begin document (bc/é); part 0\n# a comment"),
		"words and brackets": strings.NewReplacer("d\t0\t0\t", "", "d\t0\t1\t", "", "\t-", "\t_"),
		"named entities":     strings.NewReplacer("(1", "(person-1", "\t1)", "\tperson-1)"),
	} {
		if res := must(score(r.Replace(clean), clean)); res.Value("s", "conll") != 1 || len(res.Warnings()) > 0 || res.Items()[1] != "bc/é part 1" {
			t.Errorf("%s: %v", name, res)
		}
	}
}

func TestMistakesAreNamed(t *testing.T) {
	for _, c := range [][3]string{
		{"\t1)", "\t-", "s:2: a mention opens here and is never closed"},
		{"\t(1\n", "\t-\n", "s:3: a mention of entity \"1\" closes"},
		{"\t(1\n", "\t1\n", "s:2: the last column is \"1\""},
		{"\t(1\n", "\t(ARG0*\n", "s:2: the last column"},
		{"\t(1\n", "\t" + strings.Repeat("(1", 10_001) + "\n", "EVALNB_MAX_NESTING"},
		{"itself\t(1)\n#end document\n", "itself\t(1)\n", "cut off"},
		{"part 001", "part 000", "appears twice"},
		{"d\t0\t1\t#\t-\n", "", "it has 3 tokens and the gold has 4"},
		{"Sá", "Silva", "other words than the gold"},
		{"(bc/é); part 000", "(BC/é); part 000", "differ only by case"},
		{"#begin document (bc/é); part 000\n", "", "outside every document"},
	} {
		files.Mistakes(t, [][3]string{{clean, strings.Replace(clean, c[0], c[1], 1), c[2]}})
	}
}

func TestSwappedFiles(t *testing.T) {
	output := strings.Replace(clean, "he\t(1)", "he\t-", 1)
	files.SwappedFileNames(t, clean, output)
	annotated := strings.ReplaceAll(clean, "José\t", "José\tNNP\t(TOP(S(NP*\t-\t-\t-\tSpeaker#1\t(PERSON*\t")
	files.Mistakes(t, [][3]string{
		{annotated, output, ""},
		{output, annotated, "may be swapped: only the system has CoNLL-2012's columns"},
		{strings.Replace(clean, "he\t(1)", "he\t(1)|(2)", 1), clean, "are the gold and the system swapped?"},
	})
}

func TestEveryCutIsNoticed(t *testing.T) {
	output := strings.Replace(clean, "he\t(1)", "he\t-", 1)
	for _, whole := range []string{clean, output} {
		for end := range len(whole) - 1 {
			if whole == clean && files.Complaints(whole[:end], output) == "" || whole == output && files.Complaints(clean, whole[:end]) == "" {
				t.Errorf("%q went unnoticed", whole[:end])
			}
		}
	}
}

func TestLookAlikes(t *testing.T) {
	named := strings.NewReplacer("(1", "(person-1", "\t1)", "\tperson-1)").Replace(clean)
	files.Mistakes(t, [][3]string{
		{clean, named, ""},
		{clean, strings.Replace(named, "he\t(person", "he\t(Person", 1), `s:1: these entities differ only by case or spacing, and count as different: "Person-1" and "person-1"`},
		{clean, strings.Replace(clean, "he\t(1)", "he\t(01)", 1), `"01" and "1"`},
	})
	for _, c := range [][2]string{{"A-B a-C", "A-B"}, {"A-B-C", "a-B-C"}, {"[x Mary] saw [x her]", "[x Mary] saw [X her]"}} {
		if got := fmt.Sprint(typed(coref.Scorer{}, c[0], c[1]).Warnings()); !strings.Contains(got, "only by case") {
			t.Errorf("%q: %s", c, got)
		}
	}
	gold := []coref.Anaphor{{ID: "she", Antecedents: []string{"Mary"}}}
	res := must(coref.EvaluateAnaphora(gold, []coref.Resolver{{Name: "s", Answers: map[string]string{"she": "**Mary**"}}}))
	if got := fmt.Sprint(res.Warnings()); !strings.Contains(got, "only by punctuation") {
		t.Errorf("an answer in bold: %s", got)
	}
	if _, err := coref.EvaluateAnaphora(append(gold, gold...), []coref.Resolver{{Name: "s"}}); !strings.Contains(fmt.Sprint(err), "two anaphors have the ID") {
		t.Errorf("a repeated ID gave %v", err)
	}
}

func TestViewsKeepTextAsText(t *testing.T) {
	for _, document := range []string{"[1 <img> & 北京\a] [1 $x$]", "a&b-\a"} {
		html := string(must(typed(coref.Scorer{}, document, document).Explain("s", "1").MIMEBundle())["text/html"])
		for _, raw := range []string{"<img", "\a", " & ", "a&b"} {
			if strings.Contains(html, raw) {
				t.Errorf("%q is not escaped in %s", raw, html)
			}
		}
	}
}

func checkSane(t *testing.T, res *evallib.Results, err error) {
	if err != nil {
		return
	}
	for _, measure := range []string{"muc_f1", "b3_f1", "blanc_f1", "lea_f1", "mention_f1"} {
		near(t, measure, res.Value("s", measure), 0.5, 0.5+1e-9)
	}
	must(res.Explain("s", res.Items()[0]).MIMEBundle())
	must(res.Breakdown("s").MIMEBundle())
}

func FuzzRead(f *testing.F) {
	f.Add(clean, strings.Replace(clean, "(1)", "(2)|(1)(3)", 1))
	f.Fuzz(func(t *testing.T, gold, system string) {
		for _, pair := range [][2]string{{gold, system}, {system, system}} {
			res, err := score(pair[0], pair[1])
			checkSane(t, res, err)
		}
	})
}

func FuzzTyped(f *testing.F) {
	f.Add("A-B B-C D", "C-D-E")
	f.Add("[1 a [2 b]] [1 c]", "[1 a] b [1 c]")
	f.Fuzz(func(t *testing.T, gold, system string) {
		g, goldErr := coref.NewGold(gold)
		if s, err := coref.NewSystem("s", system); goldErr == nil && err == nil {
			res, err := coref.Evaluate(g, []*coref.System{s}, allMeasures()...)
			checkSane(t, res, err)
		}
	})
}
