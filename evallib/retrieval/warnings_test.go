package retrieval_test

import (
	"crypto/sha256"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"evalnb/evallib"
	"evalnb/evallib/retrieval"
)

func runOfDepth(name string, depth int) *retrieval.System {
	text := grid(10, depth, func(topic, rank int) string { return fmt.Sprint(topic, " Q0 d", rank, " ", rank, " ", -rank, " x") })
	return must(retrieval.ReadSystem(name, strings.NewReader(text)))
}

func TestUnequalDepths(t *testing.T) {
	gold := must(goldOf(grid(10, 20, func(topic, i int) string { return fmt.Sprint(topic, " 0 d", 7*i, " 1") })))
	runs := []*retrieval.System{runOfDepth("deep", 200), runOfDepth("nearly", 195), runOfDepth("a", 50), runOfDepth("b", 50)}
	res := must(retrieval.Evaluate(gold, runs, "map"))
	wantEqual(t, "warnings", len(res.Warnings()), 1)
	wantWarning(t, res.Warnings(), "each of a, b lists about 50 documents")
	wantWarning(t, res.Select("a", "nearly").Warnings(), "Scorer{Depth: 50}")
	for name, fair := range map[string]*evallib.Results{
		"the shallow ones":    res.Select("a", "b"),
		"the deep ones":       res.Select("deep", "nearly"),
		"at equal depth":      must(retrieval.Scorer{Depth: 50}.Evaluate(gold, runs, "map")),
		"measures of the top": must(retrieval.Evaluate(gold, runs, "P_10", "recip_rank", "num_ret", "set_P")),
	} {
		wantEqual(t, name, len(fair.Warnings()), 0)
	}
}

// everyOrder calls visit with each order of the grades that keeps the scores falling.
func everyOrder(scores, grades []float64, from int, visit func()) {
	if from == len(grades) {
		visit()
	}
	for i := from; i < len(grades) && scores[i] == scores[from]; i++ {
		grades[from], grades[i] = grades[i], grades[from]
		everyOrder(scores, grades, from+1, visit)
		grades[from], grades[i] = grades[i], grades[from]
	}
}

func TestTheRangeOfTiesIsThatOfEveryOrder(t *testing.T) {
	random, scores := rand.New(rand.NewPCG(1, 9)), []float64{3, 2, 2, 2, 1, 1, 1}
	warned := 0
	for range 8 {
		grades := make([]float64, len(scores))
		for i := range grades {
			grades[i] = float64(random.IntN(4) - 1)
		}
		for name, scorer := range map[string]retrieval.Scorer{"map": {Depth: 5}, "ndcg_cut_3": {}, "bpref": {}, "P_2": {JudgedOnly: true}} {
			low, high := math.Inf(1), math.Inf(-1)
			everyOrder(scores, grades, 0, func() {
				gold, runs := oneTopic(falling(len(grades)), grades)
				value := must(scorer.Evaluate(gold, runs, name)).Value(runs[0].Name(), name)
				low, high = min(low, value), max(high, value)
			})
			if high-low > 0.06 {
				gold, runs := oneTopic(scores, grades)
				wantWarning(t, must(scorer.Evaluate(gold, runs, name)).Warnings(), fmt.Sprintf("%s could be %.4f to %.4f", name, low, high))
				warned++
			}
		}
	}
	if warned < 10 {
		t.Errorf("only %d cases had a range", warned)
	}
}

func TestScoresThatTieOnlyAsFloat32(t *testing.T) {
	for second, noted := range map[float64]bool{16.0000001: true, 16.0001: false, 16: false} {
		gold, runs := oneTopic([]float64{second, 16}, []float64{0, 1})
		notes := strings.Join(must(retrieval.Evaluate(gold, runs, "map")).Notes(), " ")
		wantEqual(t, fmt.Sprint(second), strings.Contains(notes, "float32"), noted)
	}
}

func TestDroppingOwnDocumentsEqualsARunWithoutThem(t *testing.T) {
	random := rand.New(rand.NewPCG(2, 9))
	grades, without := randomCollection(random)
	gold, with := must(retrieval.NewGold(grades)), values{}
	for topic, scores := range without {
		with[topic] = map[string]float64{topic: 1e6}
		for document, score := range scores {
			if with[topic][document] = score; score > 0 && topic == gold.Topics()[0] {
				with[topic][topic] = score
			}
		}
	}
	score := func(scorer retrieval.Scorer, scores values) *evallib.Results {
		scorer.Custom = map[string]func(retrieval.Ranking) float64{"ids": func(r retrieval.Ranking) float64 {
			return float64(len(strings.Join(r.Documents, "")) + slices.Index(r.Documents, r.Topic))
		}}
		return must(scorer.Evaluate(gold, []*retrieval.System{must(retrieval.NewScoredSystem("run", scores))}, "all_trec", "inex_gen", "ids"))
	}
	wantWarning(t, score(retrieval.Scorer{}, with).Warnings(), "DropOwnDocument: true")
	for _, scorer := range []retrieval.Scorer{{}, {Depth: 4}, {Depth: 9, JudgedOnly: true}} {
		want := score(scorer, without)
		scorer.DropOwnDocument = true
		got := score(scorer, with)
		wantEqual(t, "text", retrieval.TrecEvalText(got, "run", true), retrieval.TrecEvalText(want, "run", true))
		wantEqual(t, "warnings", len(got.Warnings()), len(want.Warnings()))
	}
}

func TestProvenanceIsOfTheRunThatWasScored(t *testing.T) {
	qrels, run := writeCollection(t, 50, 1000, false)
	want := fmt.Sprintf("%x", sha256.Sum256([]byte(readText(run))))
	gold, runs := must(retrieval.LoadGold(qrels)), must(retrieval.LoadSystems(run))
	if err := os.WriteFile(run, []byte("1 Q0 a 1 1 x\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	res, saved := must(retrieval.Evaluate(gold, runs)), filepath.Join(t.TempDir(), "results.json")
	if err := res.Save(saved); err != nil {
		t.Fatal(err)
	}
	for _, text := range []string{res.Provenance().String(), readText(saved)} {
		if !strings.Contains(text, want) {
			t.Errorf("no %s in %.600s", want, text)
		}
	}
}
