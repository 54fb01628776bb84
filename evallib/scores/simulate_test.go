package scores_test

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"evalnb/evallib/scores"
)

func TestSimulatedModelsHaveTheirAccuracyAndClusters(t *testing.T) {
	const items = 40000
	for _, size := range []int{1, 2} {
		simulator := scores.Simulator{Items: items, ClusterSize: size, Seed: 1}
		res, err := simulator.Simulate(map[string]float64{"a": 0.5, "b": 0.5, "c": 0.8, "never": 0, "always": 1})
		if err != nil {
			t.Fatal(err)
		}
		for system, want := range map[string]float64{"a": 0.5, "c": 0.8, "never": 0, "always": 1} {
			if got := res.Value(system, "acc"); math.Abs(got-want) > 0.01 {
				t.Errorf("size %d: %s has the accuracy %v", size, system, got)
			}
		}
		// By Sheppard's formula, the signs of normal draws with the correlation r have the correlation 2 asin(r) / π.
		signs := func(r float64) float64 { return 2 * math.Asin(r) / math.Pi }
		want := map[int]float64{1: 0, 2: signs(0.3) / (1 - signs(0.5))}[size]
		differences := res.Scores("a", "acc").Values()
		floats.Sub(differences, res.Scores("b", "acc").Values())
		var first, second []float64
		for pair := range slices.Chunk(differences, 2) {
			first, second = append(first, pair[0]), append(second, pair[1])
		}
		if got := stat.Correlation(first, second, nil); math.Abs(got-want) > 0.03 {
			t.Errorf("size %d: neighbours' differences have the correlation %v, want %v", size, got, want)
		}
		if got := len(slices.Compact(res.Clustered("passage").Scores("a", "acc").Clusters())); got != items/size {
			t.Errorf("size %d: %d passages", size, got)
		}
		if !slices.Contains(res.Notes(), "The data is simulated.") {
			t.Errorf("the notes are %q", res.Notes())
		}
	}
}

func TestBadSimulatorSettings(t *testing.T) {
	for cause, quality := range map[string]map[string]float64{
		"give each model a name": nil, "needs a name": {" ": 0.5}, "between 0 and 1": {"a": 70},
	} {
		if _, err := (scores.Simulator{}).Simulate(quality); !strings.Contains(fmt.Sprint(err), cause) {
			t.Errorf("%s: got %v", cause, err)
		}
	}
	if _, err := (scores.Simulator{ClusterSize: -1}).Simulate(nil); !strings.Contains(fmt.Sprint(err), "ClusterSize is -1") {
		t.Errorf("got %v", err)
	}
}
