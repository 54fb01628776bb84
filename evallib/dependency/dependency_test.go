package dependency

import (
	"strings"
	"testing"

	"evalnb/evallib"
	"evalnb/evallib/constituency"
	. "evalnb/evallib/internal/peertest"
	"evalnb/evallib/internal/texttest"
	"evalnb/internal/testenv"
)

const cafe = "1\tCafés\tcafé\tNOUN\t_\t_\t2\tnsubj\t_\t_\n2\tclose\tclose\tVERB\t_\t_\t0\troot\t_\t_\n\n"

func score(s Scorer, gold, system string, measures ...string) *evallib.Results {
	return Must(s.Evaluate(Must(ReadGold(strings.NewReader(gold))), []*System{Must(ReadSystem("s", strings.NewReader(system)))}, measures...))
}

func scoreTyped(s Scorer, gold, system string, measures ...string) *evallib.Results {
	return Must(s.Evaluate(Must(NewGold(gold)), []*System{Must(NewSystem("s", system))}, measures...))
}

func TestOrdinaryFiles(t *testing.T) {
	clean := cafe + cafe
	forms := texttest.SavedForms(t, clean)
	for name, text := range map[string]string{
		"blank lines":   "\n\n" + cafe + " \n\t\t\t\n" + strings.TrimSpace(cafe),
		"comments":      "# a title\n\n# text = Cafés close\n" + clean + "# the end\n",
		"header":        "id\tform\tlemma\tupos\txpos\tfeats\thead\tdeprel\tdeps\tmisc\n" + clean,
		"spaces":        strings.ReplaceAll(clean, "\t", "   "),
		"commas":        strings.ReplaceAll(clean, "\t", ","),
		"semicolons":    strings.ReplaceAll(strings.ReplaceAll(clean, "\t", ";"), "Cafés", `"Cafés"`),
		"eight columns": strings.ReplaceAll(clean, "\t_\t_\n", " \n"),
		"trailing tabs": strings.ReplaceAll(clean, "_\n", "_\t\n"),
	} {
		forms[name] = testenv.WriteFile(t, "gold", text)
	}
	system := Must(ReadSystem("s", strings.NewReader(cafe+strings.Replace(cafe, "nsubj", "obj", 1))))
	for name, path := range forms {
		Near(t, name, Must(Evaluate(Must(LoadGold(path)), []*System{system})).Value("s", "BLEX"), 0.75, 1e-12)
	}
	for name, path := range texttest.BrokenForms(t, clean) {
		if _, err := LoadGold(path); err == nil {
			t.Errorf("%s was read", name)
		}
	}
}

func TestBadInput(t *testing.T) {
	for text, want := range map[string]string{
		strings.Replace(cafe, "\t0\t", "\t1\t", 1):       "gold:1: the heads make a cycle",
		strings.Replace(cafe, "\t2\t", "\t3\t", 1):       "gold:1: the head is 3, but the sentence has 2 words",
		strings.Replace(cafe, "\t2\t", "\t_\t", 1):       "gold:1: the head, in column 7",
		strings.Replace(cafe, "\n\n", "\n", 1) + cafe:    "gold:3: this word has the number 1 where 3 is due",
		strings.Replace(cafe, "root", "root\t_\t_\t", 1): "gold:2: the line has 13 columns",
		strings.Replace(cafe, "Cafés", " ", 1):           "gold:1: the form",
		"1-3\tx\t_\t_\t_\t_\t_\t_\t_\t_\n" + cafe:        "inside a multiword token",
		cafe + "Treebank\n" + cafe:                       "gold:4: \"Treebank\" doesn't begin",
		cafe + "1\tCaf":                                  "cut off",
		"# nothing\n":                                    "no sentence",
	} {
		_, err := ReadGold(strings.NewReader(text))
		Refused(t, err, strings.ReplaceAll(want, `\t`, " "))
	}
	_, err := NewGold("a/0", "She left")
	Refused(t, err, "gold, sentence 2")
	gold, short := Must(ReadGold(strings.NewReader(cafe+cafe))), Must(ReadSystem("s", strings.NewReader(cafe)))
	_, err = Evaluate(gold, []*System{short})
	Refused(t, err, "cut off")
	_, err = Scorer{Relations: []string{"nsubjj"}}.Evaluate(gold, []*System{short})
	Refused(t, err, "nsubjj")
	_, err = Evaluate(&Gold{}, []*System{short})
	Refused(t, err, "load it first")
}

func TestPlausibleMistakesAreWarnedOf(t *testing.T) {
	Warned(t, score(Scorer{}, cafe, strings.Replace(cafe, "root", "ROOT", 1)), "differ only by case")
	Warned(t, scoreTyped(Scorer{}, "eat/0/root it/1/obj", "eat/0/root it/1/dobj"), "different versions")
	Warned(t, scoreTyped(Scorer{}, "eat/0/root", "eat/0/root", "Lemmas"), "only _ in column 3")
	Warned(t, scoreTyped(Scorer{}, "eat/0/Pred", "eat/0/Pred", "CLAS"), "misses content words")
	Warned(t, score(Scorer{MinDistance: 9}, cafe, cafe), "the gold has no words that")
}

func TestCoNLLX(t *testing.T) {
	gold, system := "Jan/2/su:a slaapt/0/ROOT nu/2/mod ./0/punct", "Jan/2/su:b slaapt/0/ROOT nu/2/mod ./2/punct"
	Near(t, "LAS", scoreTyped(Scorer{}, gold, system).Value("s", "LAS"), 0.5, 0)
	Near(t, "LAS without punctuation", scoreTyped(Scorer{IgnorePunctuation: true}, gold, system).Value("s", "LAS"), 2.0/3, 1e-12)
}

func TestSelection(t *testing.T) {
	gold := "He/2/nsubj:outer saw/0/root 1/2/2/obj with/5/case it/2/obl"
	system := "He/2/nsubj saw/0/root 1/2/2/nsubj with/5/case it/3/nmod"
	for _, c := range []struct {
		scorer            Scorer
		measure           string
		precision, recall float64
	}{
		{Scorer{Relations: []string{"nsubj"}}, "LAS", 0.5, 1},
		{Scorer{Relations: []string{"nsubj"}}, "UAS", 1, 1},
		{Scorer{MinDistance: 2}, "UAS", 0, 0},
		{Scorer{MaxDistance: 1}, "LAS", 2.0 / 3, 2.0 / 3},
		{Scorer{Filter: func(w Word) bool { return w.HeadForm == "saw" }}, "UAS", 1, 2.0 / 3},
		{Scorer{CompareSubtypes: true}, "LAS", 0.4, 0.4},
	} {
		res := scoreTyped(c.scorer, gold, system, c.measure+"_precision", c.measure+"_recall")
		Near(t, c.scorer.describeSelection(), res.Value("s", c.measure+"_precision"), c.precision, 1e-12)
		Near(t, c.scorer.describeSelection(), res.Value("s", c.measure+"_recall"), c.recall, 1e-12)
	}
	res := scoreTyped(Scorer{Custom: map[string]func(Sentence) float64{"last": func(s Sentence) float64 { return float64(s.System[4].Head) }}}, gold, system)
	Near(t, "own measure", res.Value("s", "last"), 3, 0)
	Near(t, "breakdown", res.Breakdown("s").Value("nsubj", "precision"), 0.5, 0)
}

func TestSystemWordsBelongWhereTheyBegin(t *testing.T) {
	res := Must(Evaluate(Must(NewGold("a/0 b/1", "c/0 d/1")), []*System{Must(NewSystem("s", "a/0 bc/1 d/1"))}, "Words_precision"))
	Near(t, "first", res.Scores("s", "Words_precision").Item("1"), 0.5, 0)
	Near(t, "second", res.Scores("s", "Words_precision").Item("2"), 1, 0)
}

func TestSwappingSidesSwapsPrecisionAndRecall(t *testing.T) {
	plain := func(seed uint64) string { return randomAnalysis(seed, 200) }
	for seed := range uint64(4) {
		forth, back := score(Scorer{}, plain(seed), plain(seed+1), "Tokens_precision", "Sentences"), score(Scorer{}, plain(seed+1), plain(seed), "Tokens_recall", "Sentences")
		Near(t, "tokens", forth.Value("s", "Tokens_precision"), back.Value("s", "Tokens_recall"), 0)
		Near(t, "sentences", forth.Value("s", "Sentences"), back.Value("s", "Sentences"), 1e-12)
		Near(t, "itself", score(Scorer{}, plain(seed), plain(seed)).Value("s", "MLAS"), 1, 0)
		for _, item := range forth.Items() {
			StaysText(t, forth.Explain("s", item))
		}
	}
}

func TestFromTrees(t *testing.T) {
	const parse = "(ROOT (S (NP (PRP I)) (VP (VBD saw) (NP (NP (DT a) (NN man)) (PP (IN in) (NP (NNP Rome))))) (. .)))"
	const merged = "( (S (NP-SBJ (PRP I)) (VP (VBD saw) (NP (DT a) (NN man)) (NP (-NONE- *)) (PP-LOC (IN in) (NP (NNP Rome)))) (. .)))"
	gold, systems, err := FromTrees(Must(constituency.NewGold(merged, merged)), []*constituency.System{Must(constituency.NewSystem("s", parse, ""))}, nil)
	if err != nil {
		t.Fatal(err)
	}
	const byHand = "I/2/NP saw/0/root a/4/DT man/2/NP in/2/PP Rome/5/NP ./2/."
	Near(t, "the conversion", Must(Evaluate(gold, []*System{Must(NewSystem("s", byHand, byHand))})).Value("s", "LAS"), 1, 0)
	res := Must(Evaluate(gold, systems))
	Near(t, "one error", res.Scores("s", "LAS").Item("1"), 6.0/7, 1e-12)
	Near(t, "no parse", res.Scores("s", "UAS").Item("2"), 0, 0)
	Warned(t, res, "no parse")
	StaysText(t, res.Explain("s", "2"))
	_, _, err = FromTrees(Must(constituency.NewGold(merged)), nil, constituency.HeadTable{"S": "VP"})
	Refused(t, err, "left or right")
}

func TestLabelsStayText(t *testing.T) {
	res := scoreTyped(Scorer{}, "<script>$&\x07/0/root 猫/1/<script>", "<script>$&\x07/2/x 猫/0/root")
	if svg := StaysText(t, res.Explain("s", "1")); !strings.Contains(svg, "&lt;script&gt;") || !strings.Contains(svg, "猫") {
		t.Error(svg)
	}
	StaysText(t, res.Breakdown("s"))
}

func FuzzCoNLLU(f *testing.F) {
	f.Add(cafe, strings.ReplaceAll(cafe, "\t", " "))
	f.Add(randomAnalysis(1, 6), randomAnalysis(2, 6))
	f.Add("id,form,head,deprel\n1,a,0,root\n# sent_id = b\n1,b,0,root\n", "head;id;form;deprel\n0;1;ab;root\n")
	f.Add("a/0 b/1/x", "ab/0")
	f.Fuzz(func(t *testing.T, goldText, systemText string) {
		gold, goldErr := ReadGold(strings.NewReader(goldText))
		system, systemErr := ReadSystem("s", strings.NewReader(systemText))
		if goldErr != nil {
			gold, goldErr = NewGold(goldText)
			system, systemErr = NewSystem("s", systemText)
		}
		if goldErr != nil || systemErr != nil {
			return
		}
		if res, err := (Scorer{AllowSeveralRoots: true}).Evaluate(gold, []*System{system}); err == nil {
			if uas, las := res.Value("s", "UAS"), res.Value("s", "LAS"); las < 0 || las > uas || uas > 1 {
				t.Errorf("UAS %v, LAS %v", uas, las)
			}
			StaysText(t, res.Explain("s", res.Items()[0]))
		}
	})
}
