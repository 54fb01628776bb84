package constituency

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"evalnb/evallib"
	. "evalnb/evallib/internal/peertest"
	"evalnb/evallib/progress"
	"evalnb/internal/testenv"
	"evalnb/plots"
)

func TestNoMeasureDependsOnTheOthers(t *testing.T) {
	gold, system := randomTreebanks(300)
	for _, s := range []Scorer{{}, {CountFailures: true}, {GEIG: true, MaxLength: 9}} {
		var all []string
		for _, m := range s.catalog() {
			all = append(all, m.Name)
		}
		together := score(s, gold, system, all...)
		Warned(t, together, "tagged as punctuation")
		for _, measure := range all {
			got, want := score(s, gold, system, measure).Scores("s", measure), together.Scores("s", measure)
			if fmt.Sprint(got, got.Values()) != fmt.Sprint(want, want.Values()) {
				t.Errorf("alone %v, with the others %v", got, want)
			}
		}
		Must(evallib.Align(together.Scores("s", "f1"), together.Scores("s", "leaf_ancestor")))
	}
}

func TestPunctuationTagsAndLeafAncestor(t *testing.T) {
	const dots = "(S (. ...))\n"
	gold, system := rain+"\n"+rain+"\n"+dots, rain+"\n(S (NP (NN Rain)) (XP (VBD fell)) (NN .))\n"+dots
	res := score(Scorer{}, gold, system, "leaf_ancestor")
	Near(t, "left out", res.Value("s", "leaf_ancestor"), 1, 0)
	Warned(t, res, "leaf_ancestor leaves out the same sentences")
	Warned(t, res, "only punctuation in 1 sentence (3)")
	p := DefaultParameters()
	p.Delete = []string{"TOP", "ROOT", "-NONE-"}
	const second = (1 + (1 - 2.0/8) + 1) / 3 // "[ VP ] S" against "[ XP ] S"
	Near(t, "punctuation kept", score(Scorer{Parameters: p}, gold, system, "LA").Value("s", "LA"), (1+second+1)/3, 1e-12)
	res = score(Scorer{CountFailures: true}, gold, system, "LA")
	Near(t, "failures counted", res.Value("s", "LA"), (1+second)/2, 1e-12)
	Warned(t, res, "except by leaf_ancestor")
}

func TestParsevalIsRankedAgainstLeafAncestorOnGUM(t *testing.T) {
	dir := testenv.Shared(t, "data/language/constituency/gum")
	res := evaluateFiles(Scorer{}, dir+"/gold.trees", dir+"/system-*.trees", "f1", "leaf_ancestor")
	for _, s := range res.Systems() {
		if text := plots.RankScatter(res.Scores(s, "f1"), res.Scores(s, "leaf_ancestor")).String(); !strings.Contains(text, "260 sentences") {
			t.Error(text)
		}
	}
}

func chain(label string, depth, words int) string {
	return strings.Repeat("["+label+" ", depth) + strings.Repeat("w ", words) + strings.Repeat("]", depth)
}

func TestLongChainsPairOffAsShortOnesDo(t *testing.T) {
	r, equalLabels := rand.New(rand.NewPCG(1, 2)), [][2]string{{"A", "B"}, {"C", "B"}}
	run := func() []bracket {
		brackets := make([]bracket, r.IntN(30))
		for i := range brackets {
			brackets[i].category = string(rune('A' + r.IntN(5)))
		}
		return brackets
	}
	for range 500 {
		gold, system := run(), run()
		wantGold, wantSystem := slices.Clone(gold), slices.Clone(system)
		want := pairOff(wantGold, wantSystem, matched, func(a, b string) bool { return equal(equalLabels, a, b) })
		if got := pairOffByLabel(gold, system, equalLabels); got != want || !slices.Equal(gold, wantGold) || !slices.Equal(system, wantSystem) {
			t.Fatalf("got %v and %v, want %v and %v", gold, system, wantGold, wantSystem)
		}
	}
}

func TestInterruptStopsWithinAWord(t *testing.T) {
	const depth = 500
	ctx, cancel := context.WithCancel(t.Context())
	defer progress.Watch(ctx, nil)()
	calls := 0
	s := Scorer{Notation: Untagged, ReplacementCost: func(_, _ string) float64 { calls++; cancel(); return 1 }}
	_, err := s.Evaluate(Must(NewGold(chain("NP", depth, 2))), []*System{Must(NewSystem("s", chain("VP", depth, 2)))}, "LA")
	if !errors.Is(err, context.Canceled) || calls > 2*depth {
		t.Errorf("%v after %d comparisons", err, calls)
	}
}

func TestWordsOfOnePhraseShareAnEditDistance(t *testing.T) {
	const depth, words = 50, 100
	calls := 0
	s := Scorer{Notation: Untagged, ReplacementCost: func(_, _ string) float64 { calls++; return 1 }}
	res := score(s, chain("NP", depth, words), chain("VP", depth, words), "LA")
	Near(t, "score", res.Value("s", "LA"), ((words-2)*0.5+2*(1-depth/(2*depth+2.0)))/words, 1e-12)
	if calls > 4*depth*depth {
		t.Errorf("%d comparisons", calls)
	}
}

// plainDistance is the textbook recurrence, on whole lineages.
func plainDistance(gold, system []string) float64 {
	d := make([][]float64, len(gold)+1)
	for i := range d {
		d[i] = make([]float64, len(system)+1)
		for j := range d[i] {
			if d[i][j] = float64(i + j); i > 0 && j > 0 {
				d[i][j] = min(d[i-1][j]+1, d[i][j-1]+1, d[i-1][j-1]+gradedCost(gold[i-1], system[j-1]))
			}
			if i > 0 && j > 0 && gold[i-1] == system[j-1] {
				d[i][j] = min(d[i][j], d[i-1][j-1])
			}
		}
	}
	return d[len(gold)][len(system)]
}

func TestLeafAncestorAgainstThePlainRecurrence(t *testing.T) {
	goldText, systemText := randomTreebanks(200)
	gold, system, words := Must(ReadGold(strings.NewReader(goldText))), Must(ReadSystem("s", strings.NewReader(systemText))), 0
	for sentence := 1; sentence <= 200; sentence++ {
		table := Must(Lineages(gold, system, fmt.Sprint(sentence)))
		for i := range table.Len() {
			g, s := strings.Fields(table.Cell(i, "gold lineage").Text), strings.Fields(table.Cell(i, "system lineage").Text)
			Near(t, fmt.Sprint(g, s), table.Cell(i, "score").Value, 1-plainDistance(g, s)/float64(max(len(g)+len(s), 1)), 1e-12)
			words++
		}
	}
	if words < 1000 {
		t.Errorf("only %d words were compared", words)
	}
}
