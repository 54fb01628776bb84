package significance_test

import (
	"path/filepath"
	"testing"

	"evalnb/evallib/retrieval"
	"evalnb/evallib/significance"
	"evalnb/internal/testenv"
)

// With 9,999 shuffles this pair's adjusted p runs from 0.041 to 0.078 over eight seeds; 999,999 give 0.056.
func TestACloseVerdictOnRobust03IsTheSameForAnySeed(t *testing.T) {
	folder := testenv.Shared(t, "data/retrieval/robust03")
	gold, err := retrieval.LoadGold(filepath.Join(folder, "qrels.txt.gz"))
	if err != nil {
		t.Fatal(err)
	}
	runs, err := retrieval.LoadSystems(filepath.Join(folder, "runs", "*.gz"))
	if err != nil {
		t.Fatal(err)
	}
	res, err := retrieval.Evaluate(gold, runs, "P_10")
	if err != nil {
		t.Fatal(err)
	}
	for seed := range uint64(8) {
		c, err := significance.Comparer{Baseline: "InexpC2", Seed: seed}.Compare(res)
		if err != nil {
			t.Fatal(err)
		}
		p := c.Pair("aplrob03a", "InexpC2", "P_10")
		if t.Logf("seed %d: %.4f", seed, p.AdjustedP); p.Significant {
			t.Errorf("seed %d: %+v", seed, p)
		}
	}
}
