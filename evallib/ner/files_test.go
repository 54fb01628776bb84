package ner_test

import (
	"maps"
	"strings"
	"testing"

	"evalnb/evallib/internal/texttest"
	"evalnb/evallib/ner"
)

const (
	cleanGold   = "José B-PER\nSá I-PER\n, O\n#1 O\n\nÉvora B-LOC\nsleeps O\n"
	cleanSystem = "José B-PER\nSá I-PER\n, O\n#1 O\n\nÉvora B-PER\nsleeps O\n"
	cleanMarkup = "<ENAMEX TYPE=\"PER\">José Sá</ENAMEX>, #1\n<ENAMEX TYPE=\"LOC\">Évora</ENAMEX> sleeps\n"
)

func TestSavedForms(t *testing.T) {
	forms := texttest.TableForms(t, [][]string{{"Token", "Tag"}, {"José", "B-PER"}, {"Sá", "I-PER"}, {",", "O"}, {"#1", "O"}, {"Évora", "B-LOC"}, {"sleeps", "O"}})
	maps.Copy(forms, texttest.SavedForms(t, cleanGold))
	for name, path := range texttest.SavedForms(t, cleanMarkup) {
		forms["markup "+name] = path
	}
	systems := []*ner.System{must(ner.ReadSystem("s", strings.NewReader(cleanSystem)))}
	for name, path := range forms {
		gold, err := ner.LoadGold(path)
		if err != nil {
			t.Errorf("%s: %v", name, err)
			continue
		}
		res, err := ner.Evaluate(gold, systems)
		if err != nil || strings.Contains(strings.Join(res.Warnings(), ""), "spells") {
			t.Errorf("%s: %v %v", name, res, err)
			continue
		}
		// An empty row inside a name is a sentence break, which the warning reports.
		if res.Value("s", "f1") != 0.5 && !strings.Contains(strings.Join(res.Warnings(), ""), "breaks its sentences") {
			t.Errorf("%s: %v", name, res)
		}
	}
	for name, path := range texttest.BrokenForms(t, cleanGold) {
		if _, err := ner.LoadGold(path); err == nil {
			t.Errorf("%s was accepted", name)
		}
	}
}

func TestLayouts(t *testing.T) {
	for name, gold := range map[string]string{
		"CoNLL-2003":             "-DOCSTART- -X- O O\n\nJosé NNP I-NP I-PER\nSá NNP I-NP I-PER\n, , O O\n#1 CD I-NP O\n\nÉvora NNP I-NP I-LOC\nsleeps VBZ I-VP O\n",
		"numbered, comments":     "# text = Plan B\n1\tJosé\tB-PER\t-\t-\n2\tSá\tI-PER\t-\t-\n3\t,\tO\t-\t-\n4\t#1\tO\t-\t-\n\n\n# id = 2\n1\tÉvora\tB-LOC\t-\t-\n2\tsleeps\tO\t-\t-\n",
		"joint":                  "José B-PER O\nSá I-PER B-PER\n, O O\n#1 O O\n\nÉvora B-LOC B-LOC\nsleeps O O\n",
		"tags only":              "B-PER\nI-PER\nO\nO\n\nB-LOC\nO\n",
		"sentence a line":        "B-PER I-PER O O\nB-LOC O\n",
		"suffixes":               "José PER-B\nSá PER-I\n, O\n#1 O\n\nÉvora LOC-B\nsleeps O\n",
		"no prefixes":            "José PER\nSá PER\n, O\n#1 O\n\nÉvora LOC\nsleeps O\n",
		"sentence ids":           "sentence_id,words,labels\n0,José,B-PER\n0,Sá,I-PER\n0,\",\",O\n0,#1,O\n1,Évora,B-LOC\n1,sleeps,O\n",
		"ids last, an empty row": "word tag sent_id\nJosé B-PER 1\n\nSá I-PER 1\n, O 1\n#1 O 1\nÉvora B-LOC 2\nsleeps O 2\n",
		"ids on first rows":      "Sentence #,Word,POS,Tag\nSentence: 1,José,NNP,B-PER\n,Sá,NNP,I-PER\n,\",\",PUNCT,O\n,#1,CD,O\nSentence: 2,Évora,NNP,B-LOC\n,sleeps,VBZ,O\n",
		"tags first":             "tag,token\nB-PER,José\nI-PER,Sá\nO,\",\"\nO,#1\n,\nB-LOC,Évora\nO,sleeps\n",
		"the gold last":          "token y_pred y_true\nJosé O B-PER\nSá B-PER I-PER\n, O O\n#1 O O\n\nÉvora B-LOC B-LOC\nsleeps O O\n",
		"empty rows":             "José;B-PER\nSá;I-PER\n,;O\n#1;O\n;\nÉvora;B-LOC\nsleeps;O\n",
	} {
		res, err := score(gold, cleanSystem)
		if err != nil {
			t.Errorf("%s: %v", name, err)
		} else if res.Value("s", "f1") != 0.5 || len(res.Warnings()) > 0 && name != "no prefixes" {
			t.Errorf("%s: %v", name, res)
		}
	}
}

func TestMistakesAreNamed(t *testing.T) {
	edit := func(old, new string) string { return strings.Replace(cleanSystem, old, new, 1) }
	files.Mistakes(t, [][3]string{
		{cleanGold, edit(", O\n", ""), "the sentence at s:1 has 3 tokens, and the one at gold:1 has 4"},
		{cleanGold, edit("sleeps O\n", ""), "cut off"},
		{cleanGold, edit("sleeps O\n", "sleeps"), "s:7: a token or a tag is missing"},
		{cleanGold, edit(", O", ", 0"), `s:3: "0" is not a tag`},
		{cleanGold, edit("I-PER", "PER"), `s:2: "PER" is not a tag`},
		{cleanGold, edit("Évora B-PER", "Évora B-loc"), "differ only by case"},
		{cleanGold, edit("sleeps", "wakes"), `s:7 has "wakes" where gold:7 has "sleeps"`},
		{cleanGold, edit("\n\n", "\n"), "breaks its sentences elsewhere"},
		{cleanGold, "Évora B-PER\nsleeps O\n\nJosé B-PER\nSá I-PER\n, O\n#1 O\n", "not in its order"},
		{edit("Évora B-PER", "Évora I-PER"), cleanGold, "swapped"},
		{cleanGold, cleanGold, "same as the gold"},
		{cleanGold, "José 1\nSá 2\n", "no column holds tags"},
		{cleanMarkup, strings.Replace(cleanMarkup, "sleeps", "wakes", 1), `s:2: the text is not the gold's`},
		{cleanMarkup, cleanMarkup[:25], "never closed"},
		{cleanMarkup, `<EM ID="1"><ALT>a</EM></ALT>`, "should close"},
		{cleanMarkup, strings.Repeat(`<EM ID="1">`, 10_001), "EVALNB_MAX_NESTING"},
		{`<DOC DOCID="a"><EM ID="1">x</EM></DOC><DOC DOCID="b">y</DOC>`, `<DOC DOCID="a"><EM ID="1">x</EM></DOC>`, "lacks 1 document"},
		{`<DOC DOCID="a"><EM ID="1">x</EM></DOC>`, `<DOC DOCID="A"><EM ID="1">x</EM></DOC>`, "differ only by case"},
		{cleanGold, edit("Évora B-PER", "Évora B-LOC."), "differ only by punctuation"},
		{cleanGold, "José Sá\tB-PER I-PER\nÉvora sleeps\tB-LOC O\n", "a line holds a whole sentence"},
		{cleanGold, "José\tB-PER\nYes\tO\nÉvora sleeps\tB-LOC O\n", "a line holds a whole sentence"},
		{cleanGold, "José Sá , #1\tB-PER I-PER O O\nÉvora sleeps\tB-LOC O\n", "a line holds a whole sentence"},
		{cleanMarkup, "<!-- " + cleanMarkup, "a comment is never closed"},
		{`<DOC ID="a">x</DOC><DOC ID="A">y</DOC>`, `<DOC ID="a">x</DOC><DOC ID="A">y</DOC>`, "differ only by case"},
		{`<DOC>x</DOC>`, `<DOC>x</DOC> y`, `outside every <DOC>: "y"`},
		{`<ENAMEX TYPE="A" STATUS="OPT">a <ENAMEX TYPE="B" STATUS="OPT">b</ENAMEX></ENAMEX>`, `<ENAMEX TYPE="A">a</ENAMEX> b`, "only the outer one has a choice"},
	})
}

func checkSane(t *testing.T, gold *ner.Gold, system *ner.System) {
	res, err := ner.Evaluate(gold, []*ner.System{system}, allMeasures()...)
	if err != nil {
		return
	}
	for _, measure := range []string{"f1", "strict_f1", "macro_f1", "token_f1", "muc_f1", "partial_f1", "harem_id_precision", "harem_id_recall"} {
		near(t, measure, res.Value("s", measure), 0.5, 0.5+1e-9)
	}
	must(res.Explain("s", res.Items()[0]).MIMEBundle())
	must(res.Breakdown("s").MIMEBundle())
}

func FuzzRead(f *testing.F) {
	const choices = `<DOC ID="a"><ALT><EM CATEG="A|B" TIPO="x|y">a b</EM>|<EM CATEG="A">a</EM> b</ALT><OMITIDO>c</OMITIDO><ENAMEX TYPE="A" ALT="d" STATUS="OPT">d e</ENAMEX></DOC>`
	f.Add(cleanGold, cleanSystem)
	f.Add(cleanMarkup, cleanSystem)
	f.Add(choices, choices)
	f.Add("Title\ntag word sent_id\nB-A a 1\nO b 2\n", "| token | pred | gold |\n|---|---|---|\n| a | B-A | O |\n| b | O | O |\n")
	f.Add("word tag\n\"1\" a B-A\n\"2\" b O\n", "sentence,word,tag,score\n1,a,B-A,0.5\n,b,O,0.5\n")
	f.Add("word,tag\na,B-A\n,\nb,S-A\n", "-DOCSTART- O O\na B-A O\nb O E-A\n")
	f.Fuzz(func(t *testing.T, gold, system string) {
		g, goldErr := ner.ReadGold(strings.NewReader(gold))
		s, systemErr := ner.ReadSystem("s", strings.NewReader(system))
		if goldErr == nil {
			checkSane(t, g, must(ner.ReadSystem("s", strings.NewReader(gold))))
		}
		if goldErr == nil && systemErr == nil {
			checkSane(t, g, s)
		}
	})
}

func FuzzBrackets(f *testing.F) {
	f.Add(muc, harem)
	f.Fuzz(func(t *testing.T, gold, system string) {
		g, goldErr := ner.NewGold(gold)
		if s, err := ner.NewSystem("s", system); goldErr == nil && err == nil {
			checkSane(t, g, s)
		}
	})
}
