package generation_test

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"evalnb/evallib"
	"evalnb/evallib/generation"
)

func simulatedResults(t *testing.T, s generation.Simulator, quality map[string]float64) *evallib.Results {
	t.Helper()
	gold, systems, err := s.Simulate(quality)
	if err != nil {
		t.Fatal(err)
	}
	res, err := generation.Evaluate(gold, systems, "bleu", "wer")
	if err != nil {
		t.Fatal(err)
	}
	return res
}

func TestSimulatedQualityOrdersTheSystems(t *testing.T) {
	res := simulatedResults(t, generation.Simulator{Seed: 1}, map[string]float64{"a": 0, "b": 0.5, "c": 0.8, "d": 1})
	if bleu := res.BySystem("bleu").Values(); !slices.IsSorted(bleu) || bleu[3] > 60 {
		t.Errorf("BLEU should rise with quality, and synonyms keep it well below 100; got %v", bleu)
	}
	if !slices.Contains(res.Notes(), "The data is simulated.") {
		t.Errorf("the notes are %q", res.Notes())
	}
	if table, err := generation.Substitutions(res, "b", 1); err != nil || !slices.Contains(table.Notes(), "The data is simulated.") {
		t.Errorf("the substitutions are %v, %v", table, err)
	}
}

// A segment's errors are those against its nearest reference, so they can only fall if the rest stays as it is.
func TestMoreSimulatedReferencesChangeNothingElse(t *testing.T) {
	one := simulatedResults(t, generation.Simulator{Seed: 2}, map[string]float64{"b": 0.8}).Scores("b", "wer")
	three := simulatedResults(t, generation.Simulator{Seed: 2, References: 3}, map[string]float64{"a": 1, "b": 0.8}).Scores("b", "wer")
	before := one.Values()
	for i, after := range three.Values() {
		if after > before[i] {
			t.Fatalf("segment %d rose from %v to %v", i+1, before[i], after)
		}
	}
	if three.Value() >= one.Value() {
		t.Errorf("WER went from %v to %v", one.Value(), three.Value())
	}
}

func TestBadSimulatorSettings(t *testing.T) {
	for cause, s := range map[string]generation.Simulator{
		"Segments is -1":        {Segments: -1},
		"References is 101":     {References: 101},
		"Segments × References": {Segments: 1_000_000, References: 100},
		"quality of a is NaN":   {},
	} {
		if _, _, err := s.Simulate(map[string]float64{"a": math.NaN()}); !strings.Contains(fmt.Sprint(err), cause) {
			t.Errorf("%s: got %v", cause, err)
		}
	}
}
