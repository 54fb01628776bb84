package classification

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"evalnb/evallib"
)

func resultsOfSimulator(t *testing.T, s ScoreSimulator) *evallib.Results {
	t.Helper()
	gold, systems, err := s.Simulate(map[string]float64{"chance": 0.5, "good": 0.85})
	if err != nil {
		t.Fatal(err)
	}
	res, err := Evaluate(gold, systems, "auc", "ece", "brier")
	if err != nil {
		t.Fatal(err)
	}
	return res
}

func TestSimulatedScoresHaveTheirAUCAndAreCalibrated(t *testing.T) {
	for _, prevalence := range []float64{0.1, 0.5} {
		res := resultsOfSimulator(t, ScoreSimulator{Items: 40000, Prevalence: prevalence, Seed: 1})
		if auc, ece := res.Value("good", "auc"), res.Value("good", "ece"); math.Abs(auc-0.85) > 0.012 || ece > 0.012 {
			t.Errorf("prevalence %v: AUC %v, ECE %v", prevalence, auc, ece)
		}
		// Always giving the prevalence p has the Brier score p(1 − p).
		if brier := res.Value("chance", "brier"); math.Abs(brier-prevalence*(1-prevalence)) > 0.005 {
			t.Errorf("prevalence %v: chance has the Brier score %v", prevalence, brier)
		}
		if !slices.Contains(res.Notes(), "The data is simulated.") {
			t.Errorf("the notes are %q", res.Notes())
		}
	}
}

func TestBoldnessSpoilsOnlyTheCalibration(t *testing.T) {
	plain := resultsOfSimulator(t, ScoreSimulator{Items: 5000})
	for _, boldness := range []float64{0.4, 2.5} {
		bold := resultsOfSimulator(t, ScoreSimulator{Items: 5000, Boldness: boldness})
		if bold.Value("good", "auc") != plain.Value("good", "auc") || bold.Value("good", "ece") < 3*plain.Value("good", "ece") {
			t.Errorf("boldness %v gives\n%v\nfor\n%v", boldness, bold, plain)
		}
	}
}

func TestBadScoreSimulatorSettings(t *testing.T) {
	for cause, s := range map[string]ScoreSimulator{
		"Items is -1": {Items: -1}, "Prevalence is 30": {Prevalence: 30}, "Boldness is NaN": {Boldness: math.NaN()},
		"give an AUC from 0.5": {},
	} {
		if _, _, err := s.Simulate(map[string]float64{"a": 1}); !strings.Contains(fmt.Sprint(err), cause) {
			t.Errorf("%s: got %v", cause, err)
		}
	}
}
