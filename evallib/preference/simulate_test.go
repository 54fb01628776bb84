package preference

import (
	"fmt"
	"math"
	"strings"
	"testing"
)

func TestSimulatedRatingsAndAdvantageAreFoundAgain(t *testing.T) {
	truth := map[string]float64{"a": 1150, "b": 1000, "large": 850} // two names that are also positions
	for _, advantage := range []float64{0, -80} {
		battles, err := Simulator{Battles: 30000, Advantage: advantage, Seed: 1}.Simulate(truth)
		if err != nil {
			t.Fatal(err)
		}
		bias, err := PositionBias(battles)
		if err != nil || math.Abs(bias.Advantage-advantage) > 8 || len(bias.Warnings) > 0 {
			t.Errorf("advantage %v: got %v, %v", advantage, bias, err)
		}
		ratings, err := BradleyTerry(battles)
		if err != nil {
			t.Fatal(err)
		}
		for system, want := range truth {
			if got := ratings.Rating(system); advantage == 0 && math.Abs(got-want) > 8 {
				t.Errorf("%s has the rating %v, want %v", system, got, want)
			}
		}
		res, err := Evaluate(battles.Select("a", "b"), "b")
		if err != nil {
			t.Fatal(err)
		}
		for _, shown := range []fmt.Stringer{bias, ratings, ratings.Interval("a"), res} {
			if !strings.Contains(shown.String(), "simulated") {
				t.Errorf("this doesn't say that it is simulated:\n%v", shown)
			}
		}
	}
}

func TestBadSimulatorSettings(t *testing.T) {
	for cause, s := range map[string]Simulator{
		"Battles is -1": {Battles: -1}, "Advantage is +Inf": {Advantage: math.Inf(1)}, "rating of y is NaN": {},
	} {
		if _, err := s.Simulate(map[string]float64{"x": 1000, "y": math.NaN()}); !strings.Contains(fmt.Sprint(err), cause) {
			t.Errorf("%s: got %v", cause, err)
		}
	}
	if _, err := (Simulator{}).Simulate(map[string]float64{"x": 1000}); !strings.Contains(fmt.Sprint(err), "two or more") {
		t.Errorf("got %v", err)
	}
}
