package scores_test

import (
	"slices"
	"testing"

	"evalnb/evallib/internal/peertest"
	"evalnb/evallib/scores"
	"evalnb/internal/testenv"
)

// A prediction-powered interval pairs people's grades of a sample with a judge's grades of all.
func TestASampleOfQrelsHasTheIDsOfTheWhole(t *testing.T) {
	const sample = "q1 0 d1 2\nq1 0 d2 0\nq2 0 d3 1\n"
	idsOf := func(text string) []string {
		loader := scores.Loader{Task: "1", Item: "3", Value: "4"}
		return peertest.Must(loader.Load(testenv.WriteFile(t, "qrels.txt", text))).Items()
	}
	want := []string{"q1/d1", "q1/d2", "q2/d3", "q2/d1"}
	if some, all := idsOf(sample), idsOf(sample+"q2 0 d1 3\n"); !slices.Equal(some, want[:3]) || !slices.Equal(all, want) {
		t.Errorf("the ids are %q and %q, want %q", some, all, want)
	}
}
