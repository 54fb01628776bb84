package retrieval_test

import (
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"evalnb/evallib"
	"evalnb/evallib/retrieval"
	"evalnb/internal/testenv"
)

func TestExplainLeadsWithHitsThatAreFarDown(t *testing.T) {
	data := testenv.Shared(t, "data", "retrieval", "robust03")
	qrels, run := filepath.Join(data, "qrels.txt.gz"), filepath.Join(data, "runs-full", "*rutcor03100*")
	explanation := must(scoreFiles(retrieval.Scorer{}, qrels, run, "map", "num_rel_ret")).Explain("rutcor03100", "610")
	lines := strings.Split(string(must(explanation.MIMEBundle())["text/plain"]), "\n")
	wantEqual(t, "the hits", lines[2], "Ranks of the relevant documents: 333, 885, 887")
	if !strings.HasPrefix(lines[1], "Scores: map 0.") || !strings.HasSuffix(lines[1], "num_rel_ret 3") || len(lines) > 25 {
		t.Errorf("got\n%s", explanation)
	}
	wantEqual(t, "the rows kept as data", explanation.(*evallib.Table).Len(), 1000)
}

func TestFoldedRanksCoverTheRankingAndHideNoHit(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 50 {
		grades := make([]float64, 1+random.IntN(120))
		grades[random.IntN(len(grades))] = 1
		for range random.IntN(8) {
			grades[random.IntN(len(grades))] = 2
		}
		gold, runs := oneTopic(falling(len(grades)), grades)
		res := must(retrieval.Evaluate(gold, runs, "map"))
		shown := res.Explain(res.Systems()[0], res.Items()[0]).String()
		next := 1
		for line := range strings.Lines(shown) {
			from, to, isFold := strings.Cut(strings.Fields(line)[0], "–")
			first, err := strconv.Atoi(from)
			if err != nil {
				continue
			}
			last := first
			if isFold {
				last = must(strconv.Atoi(to))
			}
			if first != next || (isFold && slices.Max(grades[first-1:last]) > 0) {
				t.Fatalf("grades %v, at rank %d:\n%s", grades, first, shown)
			}
			next = last + 1
		}
		wantEqual(t, "the last rank", next-1, len(grades))
	}
}

func TestExplainRoundsScores(t *testing.T) {
	for want, scores := range map[string][]float64{
		" 12.3457 ": {12.3456789012, 1}, " 1.235e-07 ": {1.23456e-7, 1e-9}, " 1000 ": {1000, 999},
	} {
		gold, runs := oneTopic(scores, []float64{1, 0})
		res := must(retrieval.Evaluate(gold, runs, "map"))
		if shown := res.Explain(res.Systems()[0], res.Items()[0]).String(); !strings.Contains(shown, want) {
			t.Errorf("no %q in\n%s", want, shown)
		}
	}
}
