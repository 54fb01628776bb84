package constituency

import (
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"strings"
	"testing"

	"evalnb/evallib"
	. "evalnb/evallib/internal/peertest"
	"evalnb/evallib/internal/texttest"
	"evalnb/internal/testenv"
)

const rain = "(S (NP (NN Rain)) (VP (VBD fell)) (. .))"

func score(s Scorer, gold, system string, measures ...string) *evallib.Results {
	return Must(s.Evaluate(Must(ReadGold(strings.NewReader(gold))), []*System{Must(ReadSystem("s", strings.NewReader(system)))}, measures...))
}

func TestLinsExampleAsTheLectureWritesIt(t *testing.T) {
	const gold = "[I [saw [[a man][with [[a dog] and [a cat]]]][in [the park]]]]"
	for parse, want := range map[string][3]float64{
		"[I [saw [[a man][with [[a dog] and [[a cat][in [the park]]]]]]]]": {7.0 / 11, 0.7, 3}, // the slide's recall of 6/10 is a slip
		"[I [saw [a man] with [a dog] and [a cat][in [the park]]]]":        {1, 0.7, 0},
	} {
		for _, round := range []*strings.Replacer{strings.NewReplacer(), strings.NewReplacer("[", "(", "]", ")")} {
			res := score(Scorer{}, round.Replace(gold), round.Replace(parse))
			for i, measure := range []string{"precision", "recall", "crossing"} {
				Near(t, measure, res.Value("s", measure), want[i], 1e-12)
			}
			if len(res.Warnings()) > 0 {
				t.Error(res.Warnings())
			}
		}
	}
}

func TestNotationIsToldFromBothSides(t *testing.T) {
	for _, c := range []struct {
		gold, system string
		f1           float64
	}{
		{"[S [N1 Ann] [V1 left]]", "[S [N1 Ann] left]", 0.8},
		{"[S [N1 Ann] left]", "[S [N1 Ann] [V1 left]]", 0.8},
		{"(S (NP Ann) (VP left))", "(S (PP Ann) (VP left))", 2.0 / 3},
		{"(I (saw (a man)))", "(I saw (a man))", 0.8},
		{"[I [saw [a man]]]", "[[I saw] [a man]]", 2.0 / 3},
		{rain, "(S (NP Rain) fell .)", 0.8},
		{rain, "[[Rain] [fell .]]", 1},
		{"(smain (np (noun Jan)) (verb slaapt))", "(smain (noun Jan) (verb slaapt))", 2.0 / 3},
		{"[S [NP [NN :)]] [VBD fell]]", "[S [NN :)] [VBD fell]]", 2.0 / 3},
	} {
		Near(t, c.gold+" against "+c.system, score(Scorer{}, c.gold, c.system).Value("s", "f1"), c.f1, 1e-12)
	}
	Near(t, "imposed", score(Scorer{Notation: Untagged}, "[S [N1 Ann] [V1 left]]", "[S [P1 Ann] [V1 left]]").Value("s", "f1"), 2.0/3, 1e-12)
}

func TestOrdinaryFiles(t *testing.T) {
	const (
		cafe   = "(S (NP (NN Café)) (VP (VBD closed)))"
		parses = rain + "\n(S (NN Café) (VP (VBD closed)))\n"
	)
	forms := texttest.SavedForms(t, rain+"\n"+cafe+"\n")
	for name, text := range map[string]string{
		"blank lines": "\n" + rain + "\n\n \t\n" + cafe + "\n\n",
		"comments":    "# gold\n*x* Copyright *x*\n<S ID=1>\n" + rain + "\n</S>\n; next\n" + cafe,
		"merged":      "( (S \n    (NP-SBJ (NN Rain) )\n\n    (VP (VBD fell) (NP (-NONE- *T*-1) ))\n    (. .) ))\n( " + cafe + " )\n",
		"spaced":      "( ROOT ( S ( NP ( NN Rain ) )\t( VP ( VBD fell ) ) ( . . ) ) )\n  (" + cafe + ")",
	} {
		forms[name] = testenv.WriteFile(t, "gold", text)
	}
	for name, path := range forms {
		res := Must(Evaluate(Must(LoadGold(path)), []*System{Must(ReadSystem("s", strings.NewReader(parses)))}))
		Near(t, name, res.Value("s", "recall"), 5.0/6, 1e-12)
	}
	for name, path := range texttest.BrokenForms(t, parses) {
		if _, err := LoadGold(path); err == nil {
			t.Errorf("%s was read", name)
		}
	}
	for name, path := range texttest.SavedForms(t, "# mine\nLABELED 0\n\nEQ_WORD café cafe\n") {
		if p := Must(LoadParameters(path)); !p.IgnoreLabels || p.EqualWords[0][0] != "café" {
			t.Errorf("%s: %v", name, p)
		}
	}
}

func TestBadInput(t *testing.T) {
	for text, want := range map[string]string{
		rain + "\n(S (NN a)\n" + rain: "gold:2: the tree that begins here is never closed",
		rain + ")":                    "gold:1: a ) closes nothing",
		rain + "\nMy trees\n":         "gold:2: \"My trees\" is outside any tree",
		"(S (NN a)) b":                "outside the tree",
		"(S (P () (NN a) (P )))":      "-LRB-",
		"# nothing":                   "there is no tree",
		strings.Repeat(rain+"\n", 20) + "(S (NN New York))": "gold:21: the word \"New\" has no tag",
		strings.Repeat("(S ", 10_001):                       "EVALNB_MAX_NESTING",
	} {
		_, err := ReadGold(strings.NewReader(text))
		Refused(t, err, want)
	}
	_, err := Evaluate(Must(NewGold(rain, "(S (NN a))", rain)), []*System{Must(NewSystem("s", rain, rain))})
	Refused(t, err, "s has 2 trees and the gold standard 3, and their words first differ in tree 2")
	_, err = Evaluate(&Gold{}, []*System{{}})
	Refused(t, err, "no trees")
	_, err = LoadParameters(testenv.WriteFile(t, "p.prm", "LABELLED 0\n"))
	Refused(t, err, "LABELED")
	_, err = Scorer{ReplacementCost: func(_, _ string) float64 { return math.NaN() }}.Evaluate(Must(NewGold("[S a b]")), []*System{Must(NewSystem("s", "[X a b]"))}, "LA")
	Refused(t, err, "ReplacementCost")
}

func TestPlausibleMistakesAreWarnedOf(t *testing.T) {
	Warned(t, score(Scorer{}, rain, strings.Replace(rain, "NP", "np", 1)), "differ only by case")
	Warned(t, score(Scorer{}, rain, "(S1 "+rain+")"), "root bracket S1")
	Warned(t, score(Scorer{}, rain, rain), "same as the gold")
	tagged := strings.Replace(rain, "NP", "NP-SBJ", 1)
	Warned(t, score(Scorer{}, tagged, rain, "leaf_ancestor"), "function tags")
	Near(t, "trimmed", score(Scorer{TrimLineages: true}, tagged, rain, "leaf_ancestor").Value("s", "leaf_ancestor"), 1, 0)
}

func TestFailedParses(t *testing.T) {
	gold := strings.Repeat(rain+"\n", 6)
	system := rain + "\n(())\n\nnull\n(ROOT ())\n" + strings.Replace(rain, "Rain", "Snow", 1) + "\n\n"
	res := score(Scorer{}, gold, system)
	Near(t, "recall", res.Value("s", "recall"), 1, 0)
	Warned(t, res, "no parse of 4 sentences")
	Warned(t, res, `"Rain" in the gold, "Snow" in the parse`)
	res = score(Scorer{CountFailures: true}, gold, system, "precision", "recall", "no_crossing", "leaf_ancestor")
	for measure, want := range map[string]float64{"precision": 3.0 / 6, "recall": 3.0 / 18, "no_crossing": 1.0 / 6, "leaf_ancestor": 1.0 / 6} {
		Near(t, measure, res.Value("s", measure), want, 1e-12)
	}
}

func TestGEIG(t *testing.T) {
	gold := "(S (NP (PRP She)) (VP (VBZ does) (RB not) (VP (VB have) (NP (NN time)))))"
	system := "(S (NP (PRP She)) (X (VBZ does) (RB not)) (VP (VB have) (NP (NN time))))"
	Near(t, "plain", score(Scorer{}, gold, system).Value("s", "f1"), 0.8, 1e-12)
	res := score(Scorer{GEIG: true}, gold, system)
	Near(t, "GEIG", res.Value("s", "f1"), 1, 0)
	Near(t, "words, with the main verb have", res.Counts("s")["words"][0], 3, 0)
}

func TestCustomMeasureAndBreakdown(t *testing.T) {
	s := Scorer{Custom: map[string]func(Sentence) float64{"gold": func(s Sentence) float64 { return float64(len(s.Words) + s.System[1].End) }}}
	res := score(s, rain, "(S (NP (NN Rain) (VBD fell)) (. .))")
	Near(t, "own measure", res.Value("s", "gold"), 4, 0)
	Near(t, "recall", res.Value("s", "recall"), 1.0/3, 1e-12)
	Near(t, "S", res.Breakdown("s").Value("S", "f1"), 1, 0)
	Near(t, "NP", res.Breakdown("s").Value("NP", "precision"), 0, 0)
}

func TestLabelsStayText(t *testing.T) {
	res := score(Scorer{}, "(S (<script> (NN <script>$&\x07)) (NN 猫))", "(S (NN <script>$&\x07) (<script> (NN 猫)))", "f1", "LA")
	if svg := StaysText(t, res.Explain("s", "1")); !strings.Contains(svg, "&lt;script&gt;") || !strings.Contains(svg, "猫") {
		t.Error(svg)
	}
	StaysText(t, res.Breakdown("s"))
}

// randomTree brackets the words at random, with traces, function tags and now and then another tag.
func randomTree(r *rand.Rand, words [][2]string) string {
	if len(words) == 1 && r.IntN(4) > 0 {
		tag := words[0][0]
		if r.IntN(30) == 0 {
			tag = []string{"POS", "''", "NN", "PRT", "ADVP"}[r.IntN(5)]
		}
		return "(" + tag + " " + words[0][1] + ")"
	}
	text := "(" + []string{"NP", "NP-SBJ", "VP=2", "PRT", "ADVP", "TOP", "S"}[r.IntN(7)]
	for rest := words; len(rest) > 0; {
		n := 1 + r.IntN(max(len(rest)*2/3, 1))
		text, rest = text+" "+randomTree(r, rest[:n]), rest[n:]
	}
	if r.IntN(10) == 0 {
		text += " (NP (-NONE- *))"
	}
	return text + ")"
}

func randomTreebanks(n int) (gold, system string) {
	r := rand.New(rand.NewPCG(1, 2))
	lexicon := [][2]string{{"NN", "cat"}, {"VB", "run"}, {"DT", "the"}, {"JJ", "old"}, {",", ","}, {"POS", "'"}, {"''", "'"}}
	var golds, systems []string
	for range n {
		words := make([][2]string, 1+r.IntN(14))
		for i := range words {
			words[i] = lexicon[r.IntN(len(lexicon))]
		}
		golds, systems = append(golds, "(TOP "+randomTree(r, words)+")\n"), append(systems, "(TOP "+randomTree(r, words)+")\n")
	}
	return strings.Join(golds, ""), strings.Join(systems, "")
}

func TestCrossingAgainstBruteForce(t *testing.T) {
	bruteForce := func(s Sentence) (n float64) {
		for _, b := range s.System {
			for _, g := range s.Gold {
				if g.Start < b.Start && b.Start < g.End && g.End < b.End || b.Start < g.Start && g.Start < b.End && b.End < g.End {
					n++
					break
				}
			}
		}
		return n
	}
	gold, system := randomTreebanks(2000)
	res := score(Scorer{Custom: map[string]func(Sentence) float64{"brute": bruteForce}}, gold, system)
	if got, want := res.Scores("s", "crossing").Values(), res.Scores("s", "brute").Values(); fmt.Sprint(got) != fmt.Sprint(want) || res.Value("s", "brute") == 0 {
		t.Errorf("got %v, want %v", got, want)
	}
}

func FuzzTrees(f *testing.F) {
	f.Add(rain, "( (S (NP-SBJ (NN Rain)\n (-NONE- *)) (VBD fell) (. .)))")
	f.Add("[I [saw [a man]]]\n\n[a]", "[[I saw] [a man]]\n(())")
	f.Add("(S (POS ') (VP (MD will) (VP (VB go))))", "(S ('' ') (MD will) (VB go))")
	f.Fuzz(func(t *testing.T, goldText, systemText string) {
		gold, goldErr := ReadGold(strings.NewReader(goldText))
		system, systemErr := ReadSystem("s", strings.NewReader(systemText))
		if goldErr != nil || systemErr != nil {
			return
		}
		p := DefaultParameters()
		p.Quotes = []string{"POS", "''"}
		res, err := Scorer{Parameters: p, GEIG: len(goldText)%2 == 0, CountFailures: len(systemText)%2 == 0}.Evaluate(gold, []*System{system}, "f1", "leaf_ancestor")
		if err != nil {
			return
		}
		for _, measure := range res.Measures() {
			if v := res.Value("s", measure); v < 0 || v > 1 {
				t.Errorf("%s = %v", measure, v)
			}
		}
		StaysText(t, res.Explain("s", "1"))
	})
}

func FuzzParameters(f *testing.F) {
	f.Add("LABELED 1\nEQ_LABEL A B\nCUTOFF_LEN 40 # words\n")
	path := testenv.WriteFile(f, "p.prm", "")
	f.Fuzz(func(t *testing.T, text string) {
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
		if p, err := LoadParameters(path); err == nil {
			score(Scorer{Parameters: p}, rain, rain)
		}
	})
}
