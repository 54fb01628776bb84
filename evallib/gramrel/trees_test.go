package gramrel

import (
	"fmt"
	"strings"
	"testing"

	"evalnb/evallib/constituency"
	. "evalnb/evallib/internal/peertest"
	"evalnb/evallib/internal/tasktest"
)

const passive = `( (S (NP-SBJ-1 (PRP$ Her) (JJ old) (NN cat))
	(VP (VBD was) (VP (VBN seen) (NP (-NONE- *-1)) (PP (IN in) (NP (NNP Rome))))) (. .)))`

func TestPatterns(t *testing.T) {
	treebank := Must(constituency.NewGold(passive))
	for pattern, want := range map[string]string{
		"NP=X":                        "cat Rome", // the trace stands for its antecedent
		"@NP=X > S":                   "cat",
		"NP=X > S":                    "",
		"VP=X < VBN|VBZ":              "seen",
		"VP=X << NNP":                 "was seen",
		"VP=X !< VP":                  "seen",
		"/^NN/=X >> VP":               "Rome",
		"@NP <, PRP$=X":               "Her",
		"@NP <- __=X > S":             "cat",
		"NP=X <: NNP":                 "Rome",
		"S <# __=X":                   "was",
		"!VP=X ># VP":                 "was seen",
		"S <<, /^P/=X":                "Her",
		"PP <<- NNP=X":                "Rome",
		"NNP >>- VP=X":                "seen was",
		"__=X >, PP":                  "in",
		"JJ $ __=X":                   "Her cat",
		"PRP$ $. __=X":                "old",
		"PRP$ $.. __=X":               "old cat",
		"NN $, __=X":                  "old",
		"NN $,, __=X":                 "Her old",
		"NN . /^VB/=X":                "was",
		"NN .. /^VB/=X":               "was seen",
		"VBD , /^(NN|JJ)/=X":          "cat",
		"VBD ,, /^(NN|JJ)/=X":         "old cat",
		"S <+(VP) IN|VBN=X":           "seen",
		"VBN >+(VP) S=X":              "was",
		"VP [< VBD=X | < PP=X]":       "was in",
		"VP=X < (VBD < was) & < VP":   "was",
		`__=X < "."`:                  "was .", // S has the tag, and the tag has the word
		"VP=V << (IN=X > (PP > =V))":  "in",
		"VP=X ![< VBD | < VBZ] << IN": "seen",
		"VP=V << (NNP=X >> =V)":       "Rome",
		"NP=X < -NONE-":               "cat",
	} {
		gold, _, err := FromTrees(treebank, nil, nil, "r(X): "+pattern)
		if err != nil {
			t.Error(err)
			continue
		}
		var words []string
		for _, r := range gold.Relations("1") {
			words = append(words, r.Slots[0])
		}
		if got := strings.Join(words, " "); got != want {
			t.Errorf("%s gave %q, want %q", pattern, got, want)
		}
	}
	for pattern, want := range map[string]string{
		"NP < NN": "the relation is missing", "r(X): NP": "captured as X", "r(X): NP !< NN=X": "captured as X", "r(X): NP [< NN=X | < JJ]": "captured as X",
		"r(x): NP=x": "capital", "r(X): (NP=X": ") is missing", "r(X): /(/=X": "regexp", "r(X): NP=X <2 NN": "no link", "r(X): NP | PP=X": "without spaces",
	} {
		_, _, err := FromTrees(treebank, nil, nil, pattern)
		Refused(t, err, want)
	}
}

func TestExtractedRelationsAreScored(t *testing.T) {
	parse := "(S (NP (PRP$ Her) (JJ old) (NN cat)) (VP (VBD was) (VP (VBN seen)) (PP (IN in) (NP (NNP Rome)))) (. .))"
	gold, systems, err := FromTrees(Must(constituency.NewGold(passive, passive)), []*constituency.System{Must(constituency.NewSystem("s", parse, ""))}, nil,
		"subject(V, N): @S < @NP=N <+(VP) (VP=V !< VP)", "pobj(V, N, P): VP=V < (PP=P < NP=N)", "pobj(V, N, _): VP=V < SBAR=N")
	if err != nil {
		t.Fatal(err)
	}
	res := Must(Evaluate(gold, systems))
	Near(t, "precision", res.Value("s", "precision"), 0.5, 0)
	Near(t, "recall", res.Value("s", "recall"), 0.25, 0)
	Warned(t, res, "no match for the pattern")
	Warned(t, res, "no parse of 1 sentence")

	respelt := Must(constituency.NewSystem("s", strings.Replace(parse, "Rome", "Roma", 1)))
	gold, systems, err = FromTrees(Must(constituency.NewGold(passive)), []*constituency.System{respelt}, nil, "name(N): NNP=N")
	Warned(t, Must(Evaluate(Must(gold, err), systems)), "other words than the gold in 1 sentence (1)")
}

func FuzzPatterns(f *testing.F) {
	f.Add(passive, "r(X, _): VP=V [<+(VP) @NP=X | $.. /N/=X] !< (PP > =V)")
	f.Fuzz(func(t *testing.T, trees, pattern string) {
		const longest = 80 // each link may multiply the matches
		if treebank, err := constituency.NewGold(trees); err == nil && len(pattern) <= longest {
			if gold, _, err := FromTrees(treebank, nil, nil, pattern); err == nil {
				if _, err := Evaluate(gold, []*System{{gold.corpus}}); err != nil {
					t.Error(err)
				}
			}
		}
	})
}

func TestLinksAmongManySisters(t *testing.T) {
	filler := strings.Repeat("(X x) ", 20)
	treebank := Must(constituency.NewGold("(S (B first) " + filler + "(A a) " + filler + "(B last))"))
	for pattern, want := range map[string]string{
		"S < B=W": "[(r first) (r last)]", "A $ B=W": "[(r first) (r last)]", "A $.. B=W": "[(r last)]", "A $,, B=W": "[(r first)]", "A=W > (S < =W)": "[(r a)]", "A=W $ =W": "[]",
	} {
		gold, _, err := FromTrees(treebank, nil, nil, "r(W): "+pattern)
		if got := fmt.Sprint(Must(gold, err).Relations("1")); got != want {
			t.Errorf("%s gave %s, want %s", pattern, got, want)
		}
	}
}

func TestChainsOfTraces(t *testing.T) {
	chain := tasktest.Lines(30, func(i int) string { return fmt.Sprintf("(NP-%d (-NONE- *-%d))", i+2, i+1) })
	const circle = "(X-40 (-NONE- *-41)) (X-41 (-NONE- *-40))"
	gold, _, err := FromTrees(Must(constituency.NewGold("(S (NP-1=9 (NN cat)) "+chain+circle+")")), nil, nil, "last(W): NP-31=W", "circle(W): @X=W")
	if got := fmt.Sprint(Must(gold, err).Relations("1")); got != "[(last cat)]" {
		t.Error(got)
	}
}
