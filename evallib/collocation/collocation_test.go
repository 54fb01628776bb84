package collocation_test

import (
	"fmt"
	"maps"
	"math"
	"math/big"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"evalnb/evallib"
	"evalnb/evallib/collocation"
	"evalnb/evallib/internal/texttest"
	"evalnb/internal/testenv"
)

func goldOf(text string) (*collocation.Gold, error) {
	return collocation.ReadGold(strings.NewReader(text))
}

func systemOf(text string) ([]*collocation.System, error) {
	s, err := collocation.ReadSystem("s", strings.NewReader(text))
	return []*collocation.System{s}, err
}

func wantText(t *testing.T, got any, part string) {
	t.Helper()
	if !strings.Contains(fmt.Sprint(got), part) {
		t.Errorf("got %v, want it to have %q", got, part)
	}
}

func failure[T any](_ T, err error) error { return err }

func TestFisherAgainstExactFractions(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	choose := func(n, k int64) *big.Int { return new(big.Int).Binomial(n, k) }
	for range 300 {
		a, b, c, d := random.Int64N(60), random.Int64N(60), random.Int64N(60), 1+random.Int64N(300)
		ways := new(big.Int)
		for k := a; k <= min(a+b, a+c); k++ {
			ways.Add(ways, new(big.Int).Mul(choose(a+b, k), choose(c+d, a+c-k)))
		}
		p, _ := new(big.Rat).SetFrac(ways, choose(a+b+c+d, a+c)).Float64()
		counts := collocation.Counts{F: float64(a), F1: float64(a + b), F2: float64(a + c), N: float64(a + b + c + d)}
		near(t, fmt.Sprint(counts), counts.Score("Fisher"), -math.Log10(p), 1e-11)
	}
}

func TestFormsOfFiles(t *testing.T) {
	table := [][]string{{"word1", "word2", "label", "f", "f1", "f2", "N", "score"}, {"café", "noir", "1", "5", "10", "20", "1000", "2.5"}, {"le", "café", "0", "6", "300", "10", "1000", "-0.25"}}
	const clean = "adj\tnoun\tlabel\tf\tf1\tf2\tN\tscore\ncafé\tnoir\t1\t5\t10\t20\t1000\t2.5\nle\tcafé\t0\t6\t300\t10\t1000\t-0.25\n"
	forms := texttest.SavedForms(t, clean)
	maps.Copy(forms, texttest.TableForms(t, table))
	forms["cells"] = testenv.WriteFile(t, "cells.csv", "id,pair,good,O11,O12,O21,O22,score\n1,café noir,TRUE,5,5,15,975,25e-1\n2,le café,FALSE,6,294,4,696,-.25\n")
	want := []collocation.Candidate{{ID: "café noir", True: true, F: 5, F1: 10, F2: 20, N: 1000}, {ID: "le café", F: 6, F1: 300, F2: 10, N: 1000}}
	for name, path := range forms {
		t.Run(name, func(t *testing.T) {
			gold := must(collocation.LoadGold(path))
			if !slices.Equal(gold.Candidates(), want) {
				t.Errorf("got %v", gold.Candidates())
			}
			for _, s := range slices.Concat(must(collocation.LoadSystems(path)), must(collocation.RankByColumn(gold, "score"))) {
				if !maps.Equal(s.Scores(), map[string]float64{"café noir": 2.5, "le café": -0.25}) {
					t.Errorf("got %v", s.Scores())
				}
			}
		})
	}
	for name, path := range texttest.BrokenForms(t, clean) {
		if failure(collocation.LoadGold(path)) == nil || failure(collocation.LoadSystems(path)) == nil {
			t.Errorf("%s was accepted", name)
		}
	}
}

const labelled = "pair,label,idiom,f,mine\na b,1,0,9,NA\nc d,0,0,7,1\ne f,1,1,7,Inf\ng h,0,0,2,3\n"

func TestRefusals(t *testing.T) {
	gold := must(goldOf(labelled))
	byFrequency := must(collocation.Rank(gold, "frequency"))
	res := must(collocation.Evaluate(gold, byFrequency))
	for cause, err := range map[string]error{
		"gold:3: the label":         failure(goldOf("pair,label\na,1\nb,maybe\n")),
		"(first on line 2)":         failure(goldOf("pair,label\na,1\na,0\n")),
		"LoadSystems":               failure(goldOf("pair,score\na,1\nb,0\n")),
		"several columns":           failure(goldOf("pair,x,y\na,1,0\nb,0,0\n")),
		"must name the columns":     failure(goldOf("a,1\nb,0\n")),
		"gold:2: the pair's":        failure(goldOf("pair,label,f,f1,f2,N\na,1,5,4,9,100\n")),
		"not a count":               failure(goldOf("pair,label,f\na,1,0.5\n")),
		"LoadGold":                  failure(systemOf(labelled)),
		"RankByColumn":              failure(collocation.Rank(gold, "mine")),
		"lacks some":                failure(collocation.Rank(gold, "t")),
		`did you mean "dice"`:       failure(collocation.Rank(gold, "dyce")),
		"pass it to Rank":           failure(collocation.Evaluate(gold, byFrequency, "t-score")),
		"no 5-best list":            failure(collocation.Evaluate(gold, byFrequency, "P_5")),
		"no 0-best list":            failure(collocation.NBest(res, 0)),
		"unknown system":            failure(collocation.Compare(res, "frequency", "t", 1)),
		"frequency of 10 or more":   failure(collocation.Scorer{MinFrequency: 10}.Evaluate(gold, byFrequency)),
		"differ only by case":       failure(collocation.Evaluate(gold, must(systemOf("pair,score\nA B,1\n")))),
		"NaN":                       failure(collocation.NewSystem("s", map[string]float64{"a": math.NaN()})),
		"sample size N = 5 is too ": failure(collocation.NewGold(collocation.Candidate{ID: "a", F: 1, F1: 4, F2: 4, N: 5})),
	} {
		wantText(t, err, cause)
	}
}

func TestListsAndTheirWarnings(t *testing.T) {
	gold := must(goldOf(labelled))
	for _, c := range []struct {
		systems []*collocation.System
		ap      float64
		warning string
	}{
		{must(collocation.Rank(gold, "f")), (1 + 2.0/3) / 2, "other orders 1 to 2"},
		{must(collocation.Rank(gold, "f")), (1 + 2.0/3) / 2, "AP from 0.8333 to 1.0000"},
		{must(collocation.RankByColumn(gold, "mine")), (1 + 2.0/4) / 2, "ranked last"},
		{must(systemOf("pair,score\ne f,1\nc d,1\nnew,5\na b,0\ng h,0\n")), (1 + 2.0/3) / 2, "doesn't label (new)"},
		{must(systemOf("pair,rank\ng h,2\nc d,1\n")), (1.0/3 + 2.0/4) / 2, "ranked last"},
		{must(systemOf("pair,rank,score\na b,1,0.01\ne f,2,0.02\nc d,3,0.5\ng h,4,0.9\n")), (1.0/3 + 2.0/4) / 2, "against the rank column"},
		{[]*collocation.System{must(collocation.NewSystem("s", map[string]float64{"a b": 1, "c d": 1, "e f": 1, "g h": 1}))}, (1 + 2.0/3) / 2, "same score"},
	} {
		res := must(collocation.Evaluate(gold, c.systems, "AP", "P_2"))
		near(t, c.warning, res.Value(c.systems[0].Name(), "AP"), c.ap, 1e-15)
		wantText(t, res.Warnings(), c.warning)
	}
	own := collocation.Scorer{Custom: map[string]func([]bool) float64{"first": func(labels []bool) float64 { return float64(slices.Index(labels, true) + 1) }}}
	res := must(own.Evaluate(must(gold.WithLabels("idiom")), must(collocation.Rank(gold, "f")), "first", "F@3", "Rprec"))
	near(t, "the idiom's rank", res.Value("f", "first"), 3, 0)
	near(t, "F", res.Value("f", "f1_3"), 0.5, 0)
	near(t, "interpolated precision", must(res.InterpolatedCurve("f")).Y[10], 1.0/3, 0)
	wantText(t, res.Explain("f", "e f"), "at 3 of 4")
}

func TestSimulatedCandidates(t *testing.T) {
	gold := must(collocation.Simulator{Seed: 1}.Simulate())
	if !slices.Equal(gold.Candidates(), must(collocation.Simulator{Seed: 1}.Simulate()).Candidates()) {
		t.Error("one seed gave two samples")
	}
	must(collocation.NewGold(gold.Candidates()...))
	own := must(collocation.RankBy(gold, "<script>", func(c collocation.Counts) float64 { return (c.F - c.Expected()) / math.Sqrt(c.F) }))
	res := must(collocation.Evaluate(gold, append(must(collocation.Rank(gold)), own)))
	near(t, "the baseline", res.Value("t", "baseline"), 0.12, 4*math.Sqrt(0.12*0.88/3000))
	near(t, "a user's t", res.Value("<script>", "AP"), res.Value("t", "AP"), 1e-9)

	path := filepath.Join(t.TempDir(), "results.json")
	if err := res.Save(path); err != nil {
		t.Fatal(err)
	}
	test := must(collocation.Compare(must(evallib.LoadResults(path)), "<script>", "MI", 100))
	if test.Observed <= 0 || test.P > 0.001 {
		t.Errorf("t should beat MI at the top: %v", test)
	}
	for _, shown := range []evallib.View{res, test, must(collocation.NBest(res, 100)), res.Explain("<script>", "pair1")} {
		if wantText(t, shown, "simulated"); strings.Contains(string(must(shown.MIMEBundle())["text/html"]), "<script>") {
			t.Errorf("a name became markup in %v", shown)
		}
	}
}

func FuzzReaders(f *testing.F) {
	f.Add(labelled)
	f.Add("w1 w2 label O11 O12 O21 O22 score rank\na b 1 1 2 3 4 0.5 1\nc d 0 0 0 3 4 -Inf 2\n")
	f.Fuzz(func(t *testing.T, text string) {
		systems, systemErr := systemOf(text)
		gold, err := goldOf(text)
		if err != nil {
			return
		} else if systemErr != nil {
			systems = nil
		}
		ranked, _ := collocation.Rank(gold, "t", "log_likelihood", "chisq_yates")
		if res, err := collocation.Evaluate(gold, append(systems, ranked...), "P_1", "AP"); err == nil {
			if k := must(collocation.NBest(res, 1)).Column("true")[0]; k != 0 && k != 1 {
				t.Errorf("%v true among 1", k)
			}
		}
	})
}
