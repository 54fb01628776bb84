package gramrel

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"

	"evalnb/evallib"
	. "evalnb/evallib/internal/peertest"
	"evalnb/evallib/internal/tasktest"
	"evalnb/evallib/internal/texttest"
	"evalnb/evallib/progress"
	"evalnb/internal/testenv"
)

func score(s Scorer, gold, system string, measures ...string) *evallib.Results {
	return Must(s.Evaluate(Must(NewGold(gold)), []*System{Must(NewSystem("s", system))}, measures...))
}

func TestOrdinaryFiles(t *testing.T) {
	const clean = "1\n(dobj like café)\n(ncmod _ café ,)\n\n2\n(det cat the)\n"
	forms := texttest.SavedForms(t, clean)
	for name, text := range map[string]string{
		"comments": "%LB (\n%RB )\n; a title\n\n001 ; first\n  (dobj like\n café) (ncmod\t_ café \\,)\n\n\n2 { (det cat the) }",
		"Prolog":   ":- dynamic dobj/3.\n/* a\ntitle */\ndobj( like, 'café', 1 ). % she likes it\ndet(cat, the, 2).\nncmod(_G12, café, ',', 1).\n",
		"as slide": "dobj(like,café,1).\nncmod(, café, \",\",1).\ndet (cat, the, 2)\n",
	} {
		forms[name] = testenv.WriteFile(t, "gold", text)
	}
	for name, path := range forms {
		gold := Must(LoadGold(path))
		if got := fmt.Sprint(gold.Relations("1"), gold.Relations("2")); got != "[(dobj like café) (ncmod _ café ,)] [(det cat the)]" {
			t.Errorf("%s: %s", name, got)
		}
	}
	for name, path := range texttest.BrokenForms(t, clean) {
		if _, err := LoadGold(path); err == nil {
			t.Errorf("%s was read", name)
		}
	}
	if got := fmt.Sprint(Must(NewGold("ncmod('s, hat, 'O''Hara', (->)). ncmod(num, $, 550).")).Relations("1")); got != "[(ncmod 's hat O'Hara (->)) (ncmod num $ 550)]" {
		t.Error(got)
	}
}

func TestBadInput(t *testing.T) {
	for text, want := range map[string]string{
		"1\n(dobj a b\n(det a b)\n":                  "gold:2: the relation that begins here is not closed",
		"dobj(a, b, 1\ndet(a, b, 1).\n":              "gold:1: the relation that begins here is not closed",
		"1\n(dobj a b)\n1\n":                         "gold:3: sentence 1 appears twice",
		"1\nMy relations\n":                          "gold:2: \"My relations\" is neither",
		"1 { 0.8 (dobj a b) }":                       "weight",
		"(dobj a b)\n2\n":                            "before the first sentence number",
		"det(a, b, 1).\ndet(a, c, 1).\ndet(a, d).\n": "gold:3: (det a d) doesn't end in a sentence number",
		"; nothing":                                  "there is no relation",
	} {
		_, err := ReadGold(strings.NewReader(text))
		Refused(t, err, want)
	}
	for text, want := range map[string]string{
		"1\n(aux a b)\n(dobjj a b)": `s:3: the RASP hierarchy has no relation "dobjj"`,
		"1\n(det a b c)":            "det has 2: head, dependent",
		"7\n(det a b)":              "no sentence in common",
	} {
		_, err := Evaluate(Must(NewGold("(det a b)")), []*System{Must(ReadSystem("s", strings.NewReader(text)))})
		Refused(t, err, want)
	}
	for outline, want := range map[string]string{"a head\n b head\n  a": "under itself", "a": "no slots", "": "empty", "a head\na head": "already"} {
		_, err := NewHierarchy(outline)
		Refused(t, err, want)
	}
	for text, want := range map[string]string{
		"subj(H, D)": "-> is missing", "subj(h, d) -> ncsubj(h, d)": "shares no variable", "subj(H, D) -> ncsubj(H, D) or cmod": "shares no variable",
		"subj(H, D) -> ncsubj(H, D) and T = x": "T is tested before", "not subj(H) -> x(H)": "must begin", "subj(H, -> x": "is missing",
	} {
		_, err := parseRule(text)
		Refused(t, err, want)
	}
}

func TestPlausibleMistakesAreWarnedOf(t *testing.T) {
	res := score(Scorer{}, "1 (det a b) 2 (det c d)", "2 (det c d) (det NIL d) 3 (det e f)")
	Near(t, "recall", res.Value("s", "recall"), 0.5, 0)
	Near(t, "precision", res.Value("s", "precision"), 1, 0)
	for _, want := range []string{"lacks 1 sentence", "that the gold lacks", "NIL"} {
		Warned(t, res, want)
	}
	Warned(t, score(Scorer{}, "(dobj see Cuba)", "(dobj see cuba)"), "capitals")
	Warned(t, score(Scorer{Only: "dobjj"}, "(dobj a b)", "(dobj a b)"), "no dobjj")
	backwards := Mapping{Name: "subject", Precision: []string{"ncsubj(H, D) -> subj(H, D)"}}
	Warned(t, score(Scorer{Mappings: []Mapping{backwards}}, "(ncsubj a b _)", "(subj a b)"), "s has no ncsubj")
}

func TestTheLecturesFactsChooseItsHierarchy(t *testing.T) {
	const facts = `ncmod(_, flag, red). xmod(without, eat, ask). arg_mod(by, kill, Brutus). ncsubj(eat, she, _). dobj(mail, Mary, iobj).
		iobj(in, arrive, Spain). obj2(give, present, _). xcomp(to, intend, leave). ccomp(that, say, leave).`
	res := score(Scorer{Scheme: Hierarchical}, facts, strings.Replace(facts, "iobj(in", "ncmod(in", 1))
	if !strings.Contains(res.Notes()[0], "Susanne") {
		t.Error(res.Notes())
	}
	Near(t, "dependent", res.Breakdown("s").Value("dependent", "recall"), 1, 0)
	Near(t, "obj", res.Breakdown("s").Value("obj", "recall"), 2.0/3, 1e-12)
	Near(t, "arg_mod is a leaf", res.Breakdown("s").Value("arg_mod", "gold"), 1, 0)
}

// Carroll's scorer meets the system's relations last to first, and keeps subj_dobj though obj is deeper.
func TestLevelsThatAreNotOneAboveTheOther(t *testing.T) {
	table := score(Scorer{Scheme: Hierarchical}, "(dobj a b)", "(iobj a b) (ncsubj a b _)").Breakdown("s")
	Near(t, "subj_dobj", table.Value("subj_dobj", "right"), 1, 0)
	Near(t, "obj", table.Value("obj", "right"), 0, 0)
}

func TestOwnHierarchy(t *testing.T) {
	h := Must(NewHierarchy("link head dependent\n\t~core head dependent\n\tother dependent head"))
	Near(t, "stand-in", score(Scorer{Hierarchy: h}, "(core a b) (other d c)", "(link a b) (link c d)").Value("s", "f1"), 0.5, 0)
	Near(t, "unlabelled", score(Scorer{Hierarchy: h, Scheme: Unlabelled}, "(core a b) (other d c)", "(link a b) (link c d)").Value("s", "f1"), 1, 0)
}

// schneider has the mappings of the lecture's slides 12 and 13.
func schneider() Scorer {
	return Scorer{Mappings: []Mapping{
		{"subject",
			[]string{"subj(V, N) or modpart(N, V) -> ncsubj(V, N) or cmod(T, N, V) and T in (who, which, that)"},
			[]string{"ncsubj(V, N) -> subj(V, N) OR modpart(N, V)"}},
		{"object",
			[]string{"obj(V, N) | obj2(V, N) -> dobj(V, N) | obj2(V, N)"},
			[]string{"dobj(V, N) or obj2(V, N) -> obj(V, N) or obj2(V, N)"}},
		{"noun_pp",
			[]string{"modpp(H, N, P) -> (ncmod(P, H, N) or xmod(P, H, N)) and P != _"},
			[]string{"(ncmod(P, H, N) or xmod(P, H, N)) and P != _ and not ncsubj(H) -> modpp(H, N, P)"}},
		{"verb_pp",
			[]string{"pobj(V, N, P) -> iobj(P, V, N) or arg_mod(P, V, N) or ncmod(P, V, N) or ncmod(prt, V, P) and dobj(V, N) or xcomp(P, V, N) or xmod(P, V, N)"},
			[]string{"iobj(P, V, N) or arg_mod(P, V, N) -> pobj(V, N, P)"}},
	}}
}

func TestSchneidersMappings(t *testing.T) {
	const gold = `ncsubj(leave, nothing, obj, 71). dobj(prove, one, _, 48). ncmod(from, response, audience, 11). ncmod(in, blunder, cuba, 51).
		cmod(who, man, sing, 1). cmod(because, eat, be, 1). ncmod(_, flag, red, 1). ncmod(on, flag, roof, 1). ncmod(prt, look, up, 1). dobj(look, word, _, 1).
		arg_mod(by, kill, Brutus, subj, 1).`
	const system = `modpart(nothing, leave, _, (->), 71). obj(prove, problem, _, ->, 48). pobj(bring, audience, from, (->), 11). pobj(make, cuba, in, ->, 51).
		subj(sing, man, _, <-, 1). subj(be, eat, _, <-, 1). modpp(flag, roof, on, ->, 1). pobj(look, word, up, ->, 1). pobj(kill, Brutus, by, ->, 1).`
	res := score(schneider(), gold, system)
	for name, want := range map[string][4]float64{"subject": {2, 3, 1, 1}, "object": {0, 1, 0, 2}, "noun_pp": {1, 1, 1, 4}, "verb_pp": {2, 4, 1, 1}} {
		for i, column := range []string{"right", "system", "found", "gold"} {
			Near(t, name+" "+column, res.Breakdown("s").Value(name, column), want[i], 0)
		}
		Near(t, name, res.Value("s", name+"_precision"), want[0]/want[1], 1e-12)
	}
	Near(t, "precision", res.Value("s", "precision"), 5.0/9, 1e-12)
	Near(t, "slide 22", res.Scores("s", "verb_pp_precision").Item("11"), 0, 0)
}

// Slide 14 has 828 of 946 subjects right and 767 of 956 found. These relations are simulated to give those counts.
func TestPrecisionAndRecallHaveDifferentNumerators(t *testing.T) {
	var gold, system strings.Builder
	for i := range 956 {
		if i < 767 {
			fmt.Fprintf(&system, "subj(v, n%d). ", i)
		} else if i < 828 {
			fmt.Fprintf(&system, "subj(v, r%d). ", i)
			fmt.Fprintf(&gold, "cmod(who, r%d, v). ", i)
		} else if i < 946 {
			fmt.Fprintf(&system, "subj(v, x%d). ", i)
		}
		fmt.Fprintf(&gold, "ncsubj(v, n%d, _). ", i)
	}
	res := score(schneider(), gold.String(), system.String())
	Near(t, "precision", res.Value("s", "subject_precision"), 0.875, 0.0005)
	Near(t, "recall", res.Value("s", "subject_recall"), 0.802, 0.0005)
}

func TestSelection(t *testing.T) {
	gold := "(ncsubj want he _) (xcomp to want leave) (ncsubj leave he _) (xcomp to leave eat) (ncsubj eat he _) (det a b)"
	system := "(ncsubj want he _) (xcomp to want leave) (ncsubj leave he _) (det a c)"
	res := score(Scorer{Only: "ncsubj(V, S) and xcomp(_, Main, V) and ncsubj(Main, S)"}, gold, system)
	Near(t, "precision", res.Value("s", "precision"), 1, 0)
	Near(t, "recall", res.Value("s", "recall"), 0.5, 0)
	res = score(Scorer{
		Filter: func(r Relation) bool { return r.Name != "det" },
		Custom: map[string]func(Sentence) float64{"size": func(s Sentence) float64 { return float64(len(s.System)) }},
	}, gold, system)
	Near(t, "filtered", res.Value("s", "recall"), 0.6, 1e-12)
	Near(t, "own measure", res.Value("s", "size"), 4, 0)
}

// randomRelations draws on few words, so that many relations compete for a match.
func randomRelations(r *rand.Rand, n int) string {
	kinds, words := RASPHierarchy().kinds, strings.Fields("a b c a b c a b c a_b ellip")
	var text strings.Builder
	for range n {
		k := kinds[r.IntN(len(kinds))]
		text.WriteString("(" + k.name)
		for _, slot := range k.slots {
			if slot == "type" || slot == "initial" {
				text.WriteString([]string{" _", " _", " obj"}[r.IntN(3)])
			} else {
				text.WriteString(" " + words[r.IntN(len(words))])
			}
		}
		text.WriteString(")\n")
	}
	return text.String()
}

func TestLookingUpMatchesAsTryingEachDoes(t *testing.T) {
	r, work := rand.New(rand.NewPCG(1, 2)), progress.Start("", 0)
	defer work.Finish()
	for round := range 270 {
		m := matcher{RASPHierarchy(), Scheme(round % 5), round%7 == 0}
		entries := func() []entry {
			facts := Must(NewGold(randomRelationsOf(r, 1+r.IntN(120), round))).sentences["1"]
			return m.entries(facts, make([]bool, len(facts)))
		}
		gold, system := entries(), entries()
		wantGold, wantSystem := slices.Clone(gold), slices.Clone(system)
		if err := cmp.Or(m.match(gold, system, true, work), m.match(wantGold, wantSystem, false, work)); err != nil || !reflect.DeepEqual(gold, wantGold) {
			t.Fatalf("%v scheme: got %v, want %v (%v)", m.scheme, gold, wantGold, err)
		}
	}
}

// randomRelationsOf puts names and their parts in any slot, from a vocabulary that grows with the round.
func randomRelationsOf(r *rand.Rand, n, round int) string {
	words := strings.Fields("a b _ ellip a_b ab b_a a_b_a c a_1 a_2 a_3 a_4 a_5 a_6 a_7 a_8 a_ellip")
	kinds := RASPHierarchy().kinds
	return tasktest.Lines(n, func(int) string {
		k := kinds[r.IntN(len(kinds))]
		relation := Relation{Name: k.name}
		for range k.slots {
			relation.Slots = append(relation.Slots, words[r.IntN(1+round%len(words))])
		}
		return relation.String()
	})
}

func TestRulesInALongSentenceAgainstBruteForce(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	s := Scorer{
		Mappings: []Mapping{{Name: "m", Recall: []string{"dobj(V, N) -> iobj(V, X) and det(X, N) or ncmod(ellip, N, V) or ncsubj(V, N, a)"}}},
		Custom: map[string]func(Sentence) float64{"found": func(s Sentence) (found float64) {
			has := func(name string, fits func(slots []string) bool) bool {
				return slices.ContainsFunc(s.System, func(r Relation) bool { return r.Name == name && fits(r.Slots) })
			}
			for _, g := range s.Gold {
				v, n := g.slot(0), g.slot(1)
				if g.Name == "dobj" && (has("iobj", func(i []string) bool {
					return sameWord(v, i[0]) && has("det", func(d []string) bool { return sameWord(i[1], d[0]) && sameWord(n, d[1]) })
				}) || has("ncmod", func(m []string) bool { return m[0] == "ellip" && sameWord(n, m[1]) && sameWord(v, m[2]) }) ||
					has("ncsubj", func(m []string) bool { return sameWord(v, m[0]) && sameWord(n, m[1]) && m[2] == "a" })) {
					found++
				}
			}
			return found
		}},
	}
	for round := range 54 {
		res := score(s, randomRelationsOf(r, 300, round), randomRelationsOf(r, 2*worthIndexing, round), "m_recall", "found")
		Near(t, "found", res.Counts("s")["found"][0], res.Value("s", "found"), 0)
	}
}

func TestWordsStayText(t *testing.T) {
	for _, s := range []Scorer{{}, schneider()} {
		explanation := score(s, "(ncsubj <script> 猫$&\x07 _)", "(subj <script> b _)").Explain("s", "1")
		if StaysText(t, explanation); !strings.Contains(explanation.String(), "<script> 猫$&") {
			t.Error(explanation)
		}
	}
}

func FuzzRelations(f *testing.F) {
	f.Add("1\n(ncsubj a\\; b _)\n(passive a)", "ncsubj('a;', b, _G1, 1). /* c */", "subj(H, D) or x -> not ncsubj(H, D) and H in (a, 'b')")
	f.Add("(a b c)", "(d b c)", "a head dependent\n ~d type? head [x]")
	f.Fuzz(func(t *testing.T, goldText, systemText, setting string) {
		gold, goldErr := ReadGold(strings.NewReader(goldText))
		system, systemErr := NewSystem("s", systemText)
		if goldErr != nil || systemErr != nil {
			return
		}
		h, _ := NewHierarchy(setting)
		for _, s := range []Scorer{{Scheme: Scheme(len(setting) % 5), Hierarchy: h}, {Only: setting}, {Mappings: []Mapping{{"m", []string{setting}, []string{setting}}}}} {
			if res, err := s.Evaluate(gold, []*System{system}); err == nil {
				if f1 := res.Value("s", "f1"); f1 < 0 || f1 > 1 {
					t.Errorf("f1 = %v", f1)
				}
				StaysText(t, res.Explain("s", res.Items()[0]))
			}
		}
	})
}
